//! Editing one cell of a tile grid, at a cost that does not follow the rest of the level.

use jostle_narrow::internal::{rect_bounds, tiles_mut};
use jostle_narrow::{ShapeView, Tiles};
use smallvec::SmallVec;

use super::{Scene, Tier};
use crate::base::{Aabb, Error, Slot, aabb};

impl Scene {
    /// Setting the tile that is already there changes nothing.
    pub fn set_tile(&mut self, slot: Slot, cell: [u32; 2], tile: Option<u16>) -> Result<(), Error> {
        let ShapeView::Tiles { tiles } = self.shape(slot).view() else {
            return Err(Error::UnsuitableShape { role: "set_tile", expected: "make it with Shape::tiles" });
        };
        let [columns, rows] = tiles.size();
        if cell[0] < columns && cell[1] < rows && tiles.get(cell) == tile {
            return Ok(());
        }
        if self.cold(slot).mass.is_some() {
            // Its mass is spread anew, and it may be left with no area.
            let mut cold = self.cold(slot).clone();
            tiles_mut(&mut cold.shape).map_or(Ok(()), |tiles| tiles.set(cell, tile))?;
            cold.check()?;
            self.redefine(slot, cold, *self.filter(slot));
            return Ok(());
        }
        let around = self.around_cell(slot, tiles, cell);
        self.bodies.set_tile(slot, cell, tile)?;
        self.note_replaced(slot);
        if !self.sets.asleep.is_empty() {
            self.disturb_sleepers(slot, around);
        }
        Ok(())
    }

    /// Returns a box around a cell and its neighbors, whose faces it may have hidden.
    fn around_cell(&self, slot: Slot, tiles: &Tiles, cell: [u32; 2]) -> Aabb {
        let pose = self.pose(slot);
        let local = rect_bounds(tiles.cell_size() * 1.5, pose.rotation());
        aabb::padded(aabb::moved(local, pose.transform_point(tiles.center(cell))))
    }

    /// Has the next step wake the sleepers in a box that may meet the body in `slot`.
    fn disturb_sleepers(&mut self, slot: Slot, bounds: Aabb) {
        let mut sleepers = SmallVec::<[Slot; 16]>::new();
        for tier in [Tier::Free, Tier::Swept] {
            self.visit_tier(tier, bounds, self.filter(slot), |other| {
                sleepers.extend(self.is_asleep(other).then_some(other));
            });
        }
        // The trees' order varies with their history.
        sleepers.sort_unstable();
        sleepers.into_iter().for_each(|sleeper| self.activity_mut().disturb(sleeper));
    }
}
