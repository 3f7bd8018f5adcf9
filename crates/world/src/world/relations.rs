//! Disabling bodies and ignoring pairs.

use super::World;
use crate::base::{BodyId, Error};

impl World {
    /// Takes a body out of every frame, query and move, or puts it back. It keeps its id, and can still be edited.
    ///
    /// No step moves a disabled body. The next one ends its contacts, and wakes what rested on it. A body that is enabled
    /// again has the velocity that it had, and no path behind it.
    pub fn set_enabled(&mut self, id: BodyId, enabled: bool) -> Result<(), Error> {
        self.scene.set_enabled(self.scene.find(id)?, enabled);
        Ok(())
    }

    /// Has two bodies pass through each other unreported, or stops that. It lasts until either is removed.
    ///
    /// The order of the ids does not matter. It is refused if either is stale, or if they are the same.
    pub fn set_pair_ignored(&mut self, a: BodyId, b: BodyId, ignored: bool) -> Result<(), Error> {
        let slots = [self.scene.find(a)?, self.scene.find(b)?];
        if a == b {
            return Err(Error::UnsuitableBody { id: a, role: "both bodies of a pair", expected: "give two bodies" });
        }
        self.scene.set_ignored(slots, ignored);
        Ok(())
    }

    /// Returns what [`set_pair_ignored`](Self::set_pair_ignored) last set for a pair, or false if an id is stale.
    pub fn is_pair_ignored(&self, a: BodyId, b: BodyId) -> bool {
        let [Ok(a), Ok(b)] = [a, b].map(|id| self.scene.find(id)) else { return false };
        self.scene.excluded_pairs().reasons([a, b]).is_ignored
    }
}
