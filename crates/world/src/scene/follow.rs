//! Keeps each attached body at its pose on its parent.

use std::f64::consts::TAU;

use jostle_narrow::internal::Planar;

use super::Scene;
use crate::base::Slot;
use crate::base::error::within_range;
use crate::bodies::LocalPose;

impl Scene {
    /// A body that gets a new parent has no path from where it was.
    pub fn attach(&mut self, child: Slot, parent: Slot, local: LocalPose) {
        let is_new = self.bodies.attach(child, parent, local);
        self.follow_parent(child);
        self.each_descendant(child, Self::follow_parent);
        if is_new {
            self.restart_path(child);
        }
    }

    /// Attaches a body where it is. Its saved pose may differ in the last bits from the one that `local` gives.
    #[cfg(feature = "serde")]
    pub fn attach_in_place(&mut self, child: Slot, parent: Slot, local: LocalPose) {
        self.bodies.attach(child, parent, local);
    }

    pub fn detach(&mut self, child: Slot) {
        self.bodies.detach(child);
    }

    /// Takes a body's descendants along to its new position. If it is attached, that becomes its place on its parent.
    #[inline(never)]
    pub(super) fn lead_by_position(&mut self, slot: Slot) {
        if let Some(parent) = self.forest().parent(slot) {
            let arm = self.offset(parent, slot);
            self.bodies.local_pose_mut(slot).position = within_range(arm.unturned(self.pose(parent).rotation().into()));
        }
        self.each_descendant(slot, Self::follow_parent);
    }

    /// Is [`lead_by_position`](Self::lead_by_position) for a new angle.
    #[inline(never)]
    pub(super) fn lead_by_angle(&mut self, slot: Slot) {
        if let Some(parent) = self.forest().parent(slot) {
            self.bodies.local_pose_mut(slot).angle = add_angles(self.motion(slot).angle, -self.motion(parent).angle);
        }
        self.each_descendant(slot, Self::follow_parent);
    }

    /// Visits each after its parent.
    #[inline]
    pub(super) fn each_descendant(&mut self, top: Slot, mut visit: impl FnMut(&mut Self, Slot)) {
        let mut slot = top;
        while let Some(next) = self.forest().next_under(top, slot) {
            visit(self, next);
            slot = next;
        }
    }

    pub(super) fn follow_parent(&mut self, child: Slot) {
        let Some((parent, local)) = self.forest().attachment(child) else { return };
        let pose = self.pose(parent);
        let position = within_range(pose.transform_point(local.position).into());
        self.set_own_pose(child, position, add_angles(pose.angle(), local.angle));
    }
}

/// Takes whole turns off a sum that would not be finite.
fn add_angles(a: f32, b: f32) -> f32 {
    let sum = a + b;
    if sum.is_finite() { sum } else { libm::remainder(f64::from(a) + f64::from(b), TAU) as f32 }
}
