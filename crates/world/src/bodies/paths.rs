//! Where each body's path since the last step began.

use glam::Vec2;

use super::last_paths::LastPaths;
use crate::base::buffer::{clone_in_place, make_room};
use crate::base::{BitSet, Laps, Slot};

#[derive(Default)]
pub(super) struct Paths {
    /// Only those of the changed bodies mean anything.
    pub starts: Vec<Vec2>,
    /// The bodies whose angle has been set since the last step.
    pub turned: BitSet,
    /// Their angles at the start. It ends near the highest slot that ever turned, so unused it costs nothing.
    pub angles: Vec<f32>,
    /// Whether `turned` has a member.
    pub any_turned: bool,
    /// The bodies whose path has restarted away from where they were when time last passed.
    pub carried: BitSet,
    /// Where they were then.
    carry_starts: Vec<Vec2>,
    /// The bodies that the step under way has taken further round than the shorter way.
    pub lapped: BitSet,
    /// The images of their starts that they came from.
    laps: Vec<Laps>,
    pub last: LastPaths,
}
clone_in_place!(Paths { starts, turned, angles, any_turned, carried, carry_starts, lapped, laps, last });

impl Paths {
    #[inline]
    pub fn start_angle(&self, slot: Slot) -> Option<f32> {
        self.turned.contains(slot).then(|| self.angles[slot as usize])
    }

    #[inline]
    pub fn carry_start(&self, slot: Slot) -> Option<Vec2> {
        self.carried.contains(slot).then(|| self.carry_starts[slot as usize])
    }

    pub fn carry_from(&mut self, slot: Slot, start: Vec2) {
        make_room(&mut self.carry_starts, slot as usize + 1);
        self.carry_starts[slot as usize] = start;
        self.carried.set(slot, true);
    }

    #[inline]
    pub fn laps(&self, slot: Slot) -> Option<Laps> {
        self.lapped.contains(slot).then(|| self.laps[slot as usize])
    }

    pub fn set_laps(&mut self, slot: Slot, laps: Option<Laps>) {
        self.lapped.set(slot, laps.is_some());
        if let Some(laps) = laps {
            make_room(&mut self.laps, slot as usize + 1);
            self.laps[slot as usize] = laps;
        }
    }

    pub fn map_positions(&mut self, map: &impl Fn(Vec2) -> Vec2) {
        self.starts.iter_mut().chain(&mut self.carry_starts).for_each(|start| *start = map(*start));
        self.last.map_positions(map);
    }

    /// Notes the angle that a body is turning from, unless it has turned already.
    #[inline]
    pub fn turn_from(&mut self, slot: Slot, angle: f32) {
        if !self.turned.contains(slot) {
            make_room(&mut self.angles, slot as usize + 1);
            self.angles[slot as usize] = angle;
            self.turned.set(slot, true);
            self.any_turned = true;
        }
    }

    /// Makes a body's path begin at this pose.
    pub fn restart(&mut self, slot: Slot, position: Vec2, angle: f32) {
        self.starts[slot as usize] = position;
        self.carried.set(slot, false);
        self.last.note_placed(slot);
        if self.turned.contains(slot) {
            self.angles[slot as usize] = angle;
        }
    }
}
