//! A spare world, on which a call's edits are tried before any is made.

use jostle::World;

use crate::state::{State, empty_world};
use crate::table::Refusal;

/// It is made on first use, since a call with one row needs none.
#[derive(Default)]
pub struct Rehearsal(Option<World>);

impl Rehearsal {
    pub fn any(&mut self) -> &mut World {
        self.0.get_or_insert_default()
    }

    /// Returns one that wraps as a real world does, which limits the size of a shape. It starts afresh if that changes.
    pub fn like(&mut self, state: &State) -> Result<&mut World, Refusal> {
        let ranges = |world: &World| [world.wrap_x(), world.wrap_y()];
        if self.0.as_ref().is_none_or(|world| ranges(world) != ranges(&state.world)) {
            self.0 = Some(empty_world(state.periods())?);
        }
        Ok(self.any())
    }
}
