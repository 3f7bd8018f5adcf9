//! The edits that concern the range of coordinates: crossing its edges, moving its origin, and changing it.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::offset;

use super::Scene;
use crate::base::{Slot, Wrap};

impl Scene {
    /// Has a step put a body at `to` by a path from `from`, however many edges that crosses.
    #[inline]
    pub fn set_path(&mut self, slot: Slot, [from, to]: [Vec2; 2]) {
        self.set_position(slot, to);
        if !self.wrap().is_open() {
            self.aim_paths(slot, offset(from, to));
        }
    }

    /// Has the paths of a body and its descendants go round as often as `travel` does.
    pub fn aim_paths(&mut self, top: Slot, travel: DVec2) {
        let mut aim = |scene: &mut Self, slot| {
            if scene.bodies.aim_path(slot, travel) {
                scene.note_moved(slot);
            }
        };
        aim(self, top);
        self.each_descendant(top, &mut aim);
    }

    /// Takes every path the shorter way again, as a refused step must.
    pub fn forget_laps(&mut self) {
        self.bodies.forget_laps();
    }

    /// Moves each body and all that it remembers of where it was, and wakes nothing.
    pub fn map_positions(&mut self, map: impl Fn(Vec2) -> Vec2) {
        self.bodies.map_positions(map);
        self.trails.stop();
        for slot in 0..self.slot_count() as Slot {
            if self.is_occupied(slot) {
                self.note_moved(slot);
            }
        }
    }

    /// Teleports every body into a new range, and has it find its pairs anew.
    pub fn set_wrap(&mut self, wrap: Wrap) {
        self.bodies.set_wrap(wrap);
        self.map_positions(|position| wrap.bring(position));
        for slot in 0..self.slot_count() as Slot {
            if self.is_occupied(slot) && self.forest().parent(slot).is_none() {
                self.each_descendant(slot, Self::follow_parent);
                self.restart_path(slot);
            }
        }
    }
}
