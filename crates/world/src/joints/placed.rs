//! A joint in a world: its anchors in its bodies' own coordinates, and what the last step left.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::offset;

use super::{Joint, JointKind, Settings};
use crate::base::{BodyId, Slot, slot_of};
use crate::bodies::Bodies;

/// Three that are locked or sprung, a motor, and two limits.
pub(crate) const MOST_ROWS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedJoint {
    pub kind: JointKind,
    /// A target joint has its one body twice, and the world in place of the first.
    pub bodies: [BodyId; 2],
    /// From each body's origin, in its own coordinates.
    pub anchors: [Vec2; 2],
    /// Of unit length, in the first body's coordinates.
    pub axis: Vec2,
    /// The bodies' angles at insertion.
    pub rest_angles: [f32; 2],
    /// The anchors' distance then.
    pub rest_length: f32,
    pub settings: Settings,
    pub state: JointState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct JointState {
    /// The joint's angle after its last solve. The bodies' own angles tell it only to within whole turns.
    pub angle: f32,
    /// On the second body, and about its anchor.
    pub force: Vec2,
    pub torque: f32,
    /// Each row's steady force, from which the next solve starts.
    pub loads: [f32; MOST_ROWS],
}

impl PlacedJoint {
    /// The joint must be valid, and its bodies there.
    pub fn new(joint: &Joint, bodies: &Bodies) -> Self {
        let poses = joint.bodies.map(|id| bodies.pose(slot_of(id)));
        let local = |side: usize, vector: DVec2| {
            let rotation = poses[side].rotation().as_dvec2();
            // Rounding leaves a rotation a little off unit length.
            DVec2::new(rotation.dot(vector), rotation.perp_dot(vector)) / rotation.length_squared()
        };
        let mut anchors =
            [0, 1].map(|side| local(side, bodies.arm_to(slot_of(joint.bodies[side]), joint.points[side])).as_vec2());
        let mut rest_angles = poses.map(|pose| pose.angle());
        if joint.kind == JointKind::Target {
            anchors[0] = bodies.wrap().bring(joint.points[0]);
            rest_angles[0] = 0.0;
        }
        Self {
            kind: joint.kind,
            bodies: joint.bodies,
            anchors,
            axis: local(0, joint.axis.as_dvec2()).normalize().as_vec2(),
            rest_angles,
            rest_length: bodies.wrap().shortest(offset(joint.points[0], joint.points[1])).length() as f32,
            settings: joint.settings,
            state: JointState::default(),
        }
    }

    #[inline]
    pub fn slots(&self) -> [Slot; 2] {
        [slot_of(self.bodies[0]), slot_of(self.bodies[1])]
    }

    /// Returns the body on one side, or `None` for the world.
    #[inline]
    pub fn body(&self, side: usize) -> Option<Slot> {
        (side == 1 || self.kind != JointKind::Target).then(|| slot_of(self.bodies[side]))
    }

    /// Yields each side that has a body, with that body.
    pub fn ends(&self) -> impl Iterator<Item = (usize, Slot)> + Clone + use<> {
        [0, 1].map(|side| Some((side, self.body(side)?))).into_iter().flatten()
    }

    /// Returns whether it keeps its bodies from being a pair.
    pub fn excludes_pair(&self) -> bool {
        !self.settings.contacts && self.kind != JointKind::Target
    }

    /// Returns whether it acts: both bodies are enabled, and one is dynamic.
    #[inline]
    pub fn acts(&self, bodies: &Bodies) -> bool {
        let [a, b] = self.slots();
        bodies.is_enabled(a) && bodies.is_enabled(b) && (bodies.is_dynamic(a) || bodies.is_dynamic(b))
    }
}
