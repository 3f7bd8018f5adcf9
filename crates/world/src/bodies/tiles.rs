//! Editing a tile grid where it lies.

use jostle_narrow::internal::{local_bounds, tiles_mut};

use super::Bodies;
use crate::base::{Error, Slot};

impl Bodies {
    /// Edits the grid of a body that is not dynamic. Unlike [`redefine`](Self::redefine), it wakes nobody.
    pub fn set_tile(&mut self, slot: Slot, cell: [u32; 2], tile: Option<u16>) -> Result<(), Error> {
        let id = self.id(slot);
        tiles_mut(&mut self.cold[id].shape).map_or(Ok(()), |tiles| tiles.set(cell, tile))?;
        self.will_change(slot);
        self.paths.last.forget(slot);
        self.local_bounds[slot as usize] = local_bounds(self.shape(slot), self.pose(slot).rotation());
        self.replaced.set(slot, true);
        Ok(())
    }
}
