//! Where a joint holds its bodies at one moment.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use jostle_narrow::internal::most;

use super::PlacedJoint;
use crate::base::Slot;
use crate::bodies::Bodies;

/// All in the world's orientation.
#[derive(Clone, Copy)]
pub(crate) struct Anchors {
    /// From what each body turns about to its anchor.
    pub arms: [DVec2; 2],
    pub first: DVec2,
    /// The shortest way from the first to the second.
    pub gap: DVec2,
    pub axis: DVec2,
    /// The joint's.
    pub angle: f64,
    /// The size of the larger of the bodies' own, which tells how coarse they are.
    pub largest_angle: f64,
}

impl Anchors {
    #[inline(always)]
    pub fn new(joint: &PlacedJoint, bodies: &Bodies, position: impl Fn(Slot) -> Vec2) -> Self {
        let mut positions = [DVec2::ZERO; 2];
        let mut anchors = [joint.anchors[0].as_dvec2(), DVec2::ZERO];
        let mut arms = [DVec2::ZERO; 2];
        let mut turns = [0.0; 2];
        let mut axis = joint.axis.as_dvec2();
        let mut largest_angle = 0.0;
        for side in 0..2 {
            let Some(slot) = joint.body(side) else { continue };
            let pose = bodies.pose(slot);
            let rotation = pose.rotation().as_dvec2();
            positions[side] = position(slot).as_dvec2();
            anchors[side] = rotation.rotate(joint.anchors[side].as_dvec2());
            arms[side] = anchors[side];
            if bodies.is_dynamic(slot) {
                arms[side] -= bodies.dynamics(slot).arm(pose.rotation());
            }
            turns[side] = f64::from(pose.angle()) - f64::from(joint.rest_angles[side]);
            largest_angle = most(largest_angle, pose.angle().abs().into());
            if side == 0 {
                axis = rotation.rotate(axis);
            }
        }
        let last = f64::from(joint.state.angle);
        let since = turns[1] - turns[0] - last;
        Self {
            arms,
            first: positions[0] + anchors[0],
            gap: bodies.wrap().shortest((positions[1] - positions[0]) + (anchors[1] - anchors[0])),
            axis,
            angle: last + if since.abs() < TAU / 2.0 { since } else { libm::remainder(since, TAU) },
            largest_angle,
        }
    }
}
