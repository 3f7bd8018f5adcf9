//! The paths of the latest step, which a rider's first move looks back on.
//!
//! They are the buffers that the step itself filled, swapped out when it ends, so keeping them takes no time. Nothing
//! announces a first move, so any world in which a pusher has had a path keeps them. Any other has no second set of buffers.

use glam::Vec2;
use jostle_narrow::Pose;

use super::Bodies;
use crate::base::buffer::clone_in_place;
use crate::base::simd::set_bits;
use crate::base::{BitSet, DirtySet, Slot};

#[derive(Default)]
pub(super) struct LastPaths {
    /// The bodies that changed in that step, and have been neither redefined nor placed since.
    changed: DirtySet,
    starts: Vec<Vec2>,
    turned: BitSet,
    angles: Vec<f32>,
    /// The bodies that have since been put somewhere with no path.
    placed: BitSet,
}
clone_in_place!(LastPaths { changed, starts, turned, angles, placed });

impl LastPaths {
    fn grow(&mut self, slot_count: usize) {
        self.changed.grow(slot_count);
        self.starts.resize(slot_count, Vec2::ZERO);
    }

    pub fn map_positions(&mut self, map: &impl Fn(Vec2) -> Vec2) {
        self.starts.iter_mut().for_each(|start| *start = map(*start));
    }

    fn contains(&self, slot: Slot) -> bool {
        (slot as usize) < self.starts.len() && self.changed.contains(slot)
    }

    pub fn forget(&mut self, slot: Slot) {
        if self.contains(slot) {
            self.changed.set(slot, false);
        }
    }

    pub fn note_placed(&mut self, slot: Slot) {
        self.forget(slot);
        self.placed.set(slot, true);
    }
}

impl Bodies {
    /// Makes the present paths the last ones, and leaves the buffers of those before to be cleared.
    pub(super) fn retire_paths(&mut self) {
        self.paths.last.placed.clear();
        if self.paths.last.starts.is_empty() && !self.any_pusher_has_path() {
            return;
        }
        let last = &mut self.paths.last;
        last.grow(self.records.len());
        std::mem::swap(&mut last.changed, &mut self.changed);
        std::mem::swap(&mut last.starts, &mut self.paths.starts);
        std::mem::swap(&mut last.turned, &mut self.paths.turned);
        std::mem::swap(&mut last.angles, &mut self.paths.angles);
    }

    fn any_pusher_has_path(&self) -> bool {
        let sets = &self.sets;
        self.changed.words().any(|(number, changed)| {
            let others = sets.awake.word(number) | sets.asleep.word(number) | sets.sensor.word(number);
            set_bits(changed & sets.enabled.word(number) & !others)
                .any(|bit| self.has_path((64 * number + bit) as Slot))
        })
    }

    /// Returns whether a body can push a mover along its path.
    pub fn is_pusher(&self, slot: Slot) -> bool {
        self.is_enabled(slot) && !self.is_dynamic(slot) && !self.sets.sensor.contains(slot)
    }

    /// Returns whether a body is away from where its path began, or has turned.
    pub fn has_path(&self, slot: Slot) -> bool {
        self.start(slot) != self.position(slot) || self.has_turned(slot)
    }

    /// Returns the pose at which a body's path began, within the range.
    pub fn path_start(&self, slot: Slot) -> Pose {
        let start = self.start_in_range(slot);
        if self.has_turned(slot) { Pose::new(start, self.start_angle(slot)) } else { self.pose_at(slot, start) }
    }

    /// Returns the position and the angle at which a pusher's path began in the latest step, if it had one.
    pub fn last_path_start(&self, slot: Slot) -> Option<(Vec2, f32)> {
        let last = &self.paths.last;
        if !(last.contains(slot) && self.is_pusher(slot)) {
            return None;
        }
        let end = (self.start_in_range(slot), self.start_angle(slot));
        let angle = if last.turned.contains(slot) { last.angles[slot as usize] } else { end.1 };
        // A turn from 0 to -0 is none, and is not saved. Adding 0 makes the two alike.
        Some((last.starts[slot as usize], angle + 0.0)).filter(|&start| start != end)
    }

    /// Yields each of those, in order of slot.
    pub fn last_path_starts(&self) -> impl Iterator<Item = (Slot, (Vec2, f32))> {
        self.paths.last.changed.iter().filter_map(|slot| Some((slot, self.last_path_start(slot)?)))
    }

    /// Returns whether a body has been inserted, teleported or slid since the latest step.
    pub fn is_newly_placed(&self, slot: Slot) -> bool {
        self.paths.last.placed.contains(slot)
    }

    /// Yields those bodies, unless there is no last path that it could matter to.
    pub fn newly_placed(&self) -> impl Iterator<Item = Slot> {
        let matters = self.last_path_starts().next().is_some();
        self.paths.last.placed.iter().take_while(move |_| matters).filter(|&slot| self.is_occupied(slot))
    }

    /// Replaces the last paths by those of a saved world.
    #[cfg(feature = "serde")]
    pub fn restore_last_paths(&mut self, starts: &[(Slot, (Vec2, f32))], placed: &[Slot]) {
        let last = &mut self.paths.last;
        last.placed.clear();
        placed.iter().for_each(|&slot| last.placed.set(slot, true));
        for &(slot, (position, angle)) in starts {
            last.grow(self.records.len());
            last.changed.set(slot, true);
            last.starts[slot as usize] = position;
            last.turned.set(slot, true);
            crate::base::buffer::make_room(&mut last.angles, slot as usize + 1);
            last.angles[slot as usize] = angle;
        }
    }
}
