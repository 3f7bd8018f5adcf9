//! Editing a body's tile grid.

use super::World;
use crate::base::{BodyId, Error};

impl World {
    /// Puts the palette's shape of this index in a cell of a body's [`Tiles`](crate::Tiles), or with `None` empties it.
    ///
    /// Queries and moves see it at once. The next step begins and ends contacts, and wakes what sleeps within a cell of
    /// it. Snapshots and other bodies that share the grid keep theirs as it was.
    pub fn set_tile(&mut self, id: BodyId, cell: [u32; 2], tile: Option<u16>) -> Result<(), Error> {
        self.scene.set_tile(self.scene.find(id)?, cell, tile)
    }
}
