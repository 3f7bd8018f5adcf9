//! The component that holds two bodies together.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;

use crate::sync::rejoin;

/// Holds two bodies together. Put it on any entity, such as one of its own or one of the two.
///
/// Anchors and axes are in the coordinates of `body1`, scale included, unless they say otherwise.
/// It takes hold once both bodies exist, where they then are: its angle and its travel are 0 there, and springs rest.
///
/// Its settings can be changed while it runs. Changing a body, an anchor or an axis makes it take hold afresh.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[component(summary_tick, on_insert = rejoin, on_remove = rejoin)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct Joint {
    /// The first body, or any of its colliders.
    #[entities]
    pub body1: Entity,
    /// The second. A target joint has only one body, which is both.
    #[entities]
    pub body2: Entity,
    /// What it holds, and where.
    pub kind: JointKind,
    /// The range of its angle, its travel or its length.
    pub limits: Option<JointLimits>,
    /// What drives it.
    pub motor: Option<JointMotor>,
    /// What pulls it back to rest.
    pub spring: Option<JointSpring>,
    /// The force above which it breaks: this component is then removed, with a [`JointBroken`](crate::JointBroken).
    pub break_force: f32,
    /// Whether the two bodies collide. By default they do not.
    pub contacts: bool,
}

/// The kinds of joint. [`Joint`]'s constructors say what each does, and what its fields mean.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum JointKind {
    #[non_exhaustive]
    Revolute { anchor: Vec2 },
    #[non_exhaustive]
    Prismatic { anchor: Vec2, axis: Vec2 },
    #[non_exhaustive]
    Wheel { anchor: Vec2, axis: Vec2 },
    #[non_exhaustive]
    Distance { anchor1: Vec2, anchor2: Vec2 },
    #[non_exhaustive]
    Weld { anchor: Vec2 },
    #[non_exhaustive]
    Target { anchor: Vec2, target: Vec2 },
}

/// The range of a [`Joint`]. Either end may be infinite.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct JointLimits {
    /// The least angle, travel or length.
    pub min: f32,
    /// The greatest.
    pub max: f32,
}

/// What drives a [`Joint`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct JointMotor {
    /// The speed that it aims for. At 0 it brakes.
    pub speed: f32,
    /// Its most torque or force, which may be infinite.
    pub max_effort: f32,
}

/// What pulls a [`Joint`] back to rest.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct JointSpring {
    /// The frequency at which the two bodies alone would ring.
    pub hertz: f32,
    /// At 0 it rings for ever, and at 1 it just does not overshoot.
    pub damping_ratio: f32,
}

impl Joint {
    /// Pins two bodies together at a point, about which they may turn. Limits, a motor and a spring act on the angle.
    pub fn revolute(body1: Entity, body2: Entity, anchor: impl Into<Vec2>) -> Self {
        Self::new(body1, body2, JointKind::Revolute { anchor: anchor.into() })
    }

    /// Lets `body2` slide along an axis, and not turn. Limits, a motor and a spring act on the travel.
    pub fn prismatic(body1: Entity, body2: Entity, anchor: impl Into<Vec2>, axis: impl Into<Vec2>) -> Self {
        Self::new(body1, body2, JointKind::Prismatic { anchor: anchor.into(), axis: axis.into() })
    }

    /// Lets the wheel `body2` turn about a point, and slide along an axis.
    ///
    /// Limits and a spring act on the travel, and a motor on the angle.
    pub fn wheel(body1: Entity, body2: Entity, anchor: impl Into<Vec2>, axis: impl Into<Vec2>) -> Self {
        Self::new(body1, body2, JointKind::Wheel { anchor: anchor.into(), axis: axis.into() })
    }

    /// Keeps a point of each body, each in its own coordinates, as far apart as they are.
    ///
    /// Limits, a motor or a spring free the length and act on it. Limits alone make a rope.
    pub fn distance(body1: Entity, body2: Entity, anchor1: impl Into<Vec2>, anchor2: impl Into<Vec2>) -> Self {
        Self::new(body1, body2, JointKind::Distance { anchor1: anchor1.into(), anchor2: anchor2.into() })
    }

    /// Holds two bodies together at a point, at their present angle. A spring lets both give.
    pub fn weld(body1: Entity, body2: Entity, anchor: impl Into<Vec2>) -> Self {
        Self::new(body1, body2, JointKind::Weld { anchor: anchor.into() })
    }

    /// Drags a point of a body to a target in the world's coordinates, by a spring of 5 Hz unless it is given another.
    pub fn target(body: Entity, anchor: impl Into<Vec2>, target: impl Into<Vec2>) -> Self {
        Self::new(body, body, JointKind::Target { anchor: anchor.into(), target: target.into() })
    }

    /// Sets [`limits`](Self::limits).
    #[must_use]
    pub fn with_limits(self, min: f32, max: f32) -> Self {
        Self { limits: Some(JointLimits { min, max }), ..self }
    }

    /// Sets [`motor`](Self::motor).
    #[must_use]
    pub fn with_motor(self, speed: f32, max_effort: f32) -> Self {
        Self { motor: Some(JointMotor { speed, max_effort }), ..self }
    }

    /// Sets [`spring`](Self::spring).
    #[must_use]
    pub fn with_spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { spring: Some(JointSpring { hertz, damping_ratio }), ..self }
    }

    /// Sets [`break_force`](Self::break_force).
    #[must_use]
    pub fn with_break_force(self, break_force: f32) -> Self {
        Self { break_force, ..self }
    }

    /// Sets [`contacts`](Self::contacts).
    #[must_use]
    pub fn with_contacts(self, contacts: bool) -> Self {
        Self { contacts, ..self }
    }

    /// Moves a target joint's target. Any other kind is left alone.
    pub fn set_target(&mut self, point: impl Into<Vec2>) {
        if let JointKind::Target { target, .. } = &mut self.kind {
            *target = point.into();
        }
    }

    fn new(body1: Entity, body2: Entity, kind: JointKind) -> Self {
        Self {
            body1,
            body2,
            kind,
            limits: None,
            motor: None,
            spring: None,
            break_force: f32::INFINITY,
            contacts: false,
        }
    }
}
