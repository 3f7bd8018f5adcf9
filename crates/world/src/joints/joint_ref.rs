//! Reading a joint that is in a world.

use std::fmt;

use glam::Vec2;

use super::{Anchors, Joint, JointKind, PlacedJoint};
use crate::base::{BodyId, JointId};
use crate::bodies::Bodies;

/// A joint in a world, with its bodies where they are now.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    id: JointId,
    joint: &'a PlacedJoint,
    bodies: &'a Bodies,
}

impl<'a> JointRef<'a> {
    pub(crate) fn new(id: JointId, joint: &'a PlacedJoint, bodies: &'a Bodies) -> Self {
        Self { id, joint, bodies }
    }

    /// Returns its id.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// Returns its kind.
    pub fn kind(&self) -> JointKind {
        self.joint.kind
    }

    /// Returns the first body. A target joint has only one, which is both.
    pub fn a(&self) -> BodyId {
        self.joint.bodies[0]
    }

    /// Returns the second body.
    pub fn b(&self) -> BodyId {
        self.joint.bodies[1]
    }

    /// Returns where it holds `a` and `b`, in world coordinates. For a target joint the first is the target.
    ///
    /// In a world that wraps, the first lies within the range, and the second the shortest way from it.
    pub fn points(&self) -> [Vec2; 2] {
        let Anchors { first, gap, .. } = self.anchors();
        let wrap = self.bodies.wrap();
        let first = if wrap.contains(first.as_vec2()) { first } else { wrap.bring_exact(first).into() };
        [first.as_vec2(), (first + gap).as_vec2()]
    }

    /// Returns the unit direction in which a prismatic or a wheel joint slides, in world coordinates.
    pub fn axis(&self) -> Option<Vec2> {
        matches!(self.kind(), JointKind::Prismatic | JointKind::Wheel).then(|| self.anchors().axis.as_vec2())
    }

    /// Returns how far `b` has turned relative to `a` since insertion, whole turns included.
    pub fn angle(&self) -> f32 {
        self.anchors().angle as f32
    }

    /// Returns how far `b` has slid along the axis since insertion. With no axis, it is how much the length has grown.
    pub fn travel(&self) -> f32 {
        let Anchors { gap, axis, .. } = self.anchors();
        match self.kind() {
            JointKind::Prismatic | JointKind::Wheel => axis.dot(gap) as f32,
            _ => (gap.length() - f64::from(self.joint.rest_length)) as f32,
        }
    }

    /// Returns the distance between its two [`points`](Self::points).
    pub fn length(&self) -> f32 {
        self.anchors().gap.length() as f32
    }

    /// Returns the force that it put on `b` over the last step in which it was awake. `a` took the opposite one.
    pub fn force(&self) -> Vec2 {
        if self.joint.acts(self.bodies) { self.joint.state.force } else { Vec2::ZERO }
    }

    /// Returns the torque that it put on `b` then, about its point.
    pub fn torque(&self) -> f32 {
        if self.joint.acts(self.bodies) { self.joint.state.torque } else { 0.0 }
    }

    /// Returns the lower and the upper limit.
    pub fn limits(&self) -> Option<(f32, f32)> {
        self.joint.settings.limits.map(Into::into)
    }

    /// Returns the motor's speed and its most effort.
    pub fn motor(&self) -> Option<(f32, f32)> {
        self.joint.settings.motor.map(Into::into)
    }

    /// Returns the spring's frequency and damping ratio.
    pub fn spring(&self) -> Option<(f32, f32)> {
        self.joint.settings.has_spring().then(|| self.joint.settings.spring.into())
    }

    /// Returns where a target joint drags its body.
    pub fn target(&self) -> Option<Vec2> {
        (self.kind() == JointKind::Target).then_some(self.joint.anchors[0])
    }

    /// Returns the force above which it breaks. By default that is infinite.
    pub fn break_force(&self) -> f32 {
        self.joint.settings.break_force
    }

    /// Returns whether it lets its bodies be a pair.
    pub fn has_contacts(&self) -> bool {
        self.joint.settings.contacts
    }

    /// Returns a joint that holds the same points of the bodies, and rests where they now are.
    pub(crate) fn to_joint(self) -> Joint {
        let PlacedJoint { kind, bodies, settings, .. } = *self.joint;
        let [first, second] = self.points();
        let points = if kind == JointKind::Distance { [first, second] } else { [second; 2] };
        Joint { kind, bodies, points, axis: self.axis().unwrap_or(Vec2::X), settings }
    }

    fn anchors(&self) -> Anchors {
        Anchors::new(self.joint, self.bodies, |slot| self.bodies.position(slot))
    }
}

impl fmt::Debug for JointRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("JointRef");
        fields.field("id", &self.id).field("kind", &self.kind()).field("a", &self.a()).field("b", &self.b());
        fields.field("points", &self.points()).finish_non_exhaustive()
    }
}
