//! Pushing dynamic bodies.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use jostle::{BodyId, Error, World};

/// The pushes that a dynamic body gets at the next step, in the world's coordinates. Every `RigidBody` has one.
///
/// Each acts once, and they add up. So apply a steady force in `FixedUpdate`, and an impulse from anywhere.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(summary_tick)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "bevy_jostle"]
pub struct Forces(#[reflect(ignore)] pub(crate) Vec<Push>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Push {
    Force(Vec2),
    Torque(f32),
    Impulse(Vec2),
    ImpulseAt { impulse: Vec2, point: Vec2 },
}

impl Forces {
    /// Adds a force at the center of mass, which acts through the step.
    pub fn apply_force(&mut self, force: impl Into<Vec2>) {
        self.0.push(Push::Force(force.into()));
    }

    /// Adds a counterclockwise torque, which acts through the step.
    pub fn apply_torque(&mut self, torque: f32) {
        self.0.push(Push::Torque(torque));
    }

    /// Adds `impulse / mass` to the velocity.
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec2>) {
        self.0.push(Push::Impulse(impulse.into()));
    }

    /// Applies an impulse at a point, which also turns the body.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec2>, point: impl Into<Vec2>) {
        self.0.push(Push::ImpulseAt { impulse: impulse.into(), point: point.into() });
    }
}

impl Push {
    pub fn apply(self, world: &mut World, id: BodyId) -> Result<(), Error> {
        match self {
            Self::Force(force) => world.apply_force(id, force),
            Self::Torque(torque) => world.apply_torque(id, torque),
            Self::Impulse(impulse) => world.apply_impulse(id, impulse),
            Self::ImpulseAt { impulse, point } => world.apply_impulse_at(id, impulse, point),
        }
    }

    pub fn is_impulse(self) -> bool {
        matches!(self, Self::Impulse(_) | Self::ImpulseAt { .. })
    }
}
