//! Where each body's path since the last step began.

use glam::Vec2;

use crate::base::buffer::{clone_in_place, make_room};
use crate::base::{BitSet, Slot};

#[derive(Default)]
pub(super) struct Paths {
    /// Only those of the changed bodies mean anything.
    pub starts: Vec<Vec2>,
    /// The bodies whose angle has been set since the last step.
    pub turned: BitSet,
    /// Their angles at the start. It ends near the highest slot that ever turned, so unused it costs nothing.
    angles: Vec<f32>,
    /// Whether `turned` has a member.
    pub any_turned: bool,
}
clone_in_place!(Paths { starts, turned, angles, any_turned });

impl Paths {
    #[inline]
    pub fn start_angle(&self, slot: Slot) -> Option<f32> {
        self.turned.contains(slot).then(|| self.angles[slot as usize])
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
        if self.turned.contains(slot) {
            self.angles[slot as usize] = angle;
        }
    }
}
