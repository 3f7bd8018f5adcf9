//! A component for each property of a body or a collider. Removing one brings back its default.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

use crate::forces::Forces;
use crate::sync::{Link, redefine};

/// Makes the entity a body of its own, whose parts are its [`Collider`](crate::Collider) and those of its descendants.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(summary_tick, on_insert = redefine, on_remove = redefine)]
#[require(Transform, LinearVelocity, AngularVelocity, Forces, Link)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_jostle"]
pub enum RigidBody {
    /// It falls, and contacts and joints push and turn it.
    #[default]
    Dynamic,
    /// Only its velocity and its `Transform` move it. It pushes and carries dynamic bodies.
    Kinematic,
    /// Only its `Transform` moves it, and two static bodies never collide. It is the cheapest, and suits a level.
    Static,
}

/// The layers that a collider is on and those that it meets, one to a bit.
///
/// Two collide only if each one's `memberships` share a bit with the other's `filters`.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[component(summary_tick, on_insert = redefine, on_remove = redefine)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_jostle"]
pub struct CollisionLayers {
    /// The layers that it is on. The default is 1.
    pub memberships: u64,
    /// The layers that it meets. The default is all.
    pub filters: u64,
}

impl CollisionLayers {
    /// On no layer, and meeting none.
    pub const NONE: Self = Self::new(0, 0);

    /// Returns these layers.
    pub const fn new(memberships: u64, filters: u64) -> Self {
        Self { memberships, filters }
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u64::MAX)
    }
}

macro_rules! markers {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[component(on_insert = redefine, on_remove = redefine)]
        #[reflect(Component, Clone, Debug, Default, PartialEq)]
        #[type_path = "bevy_jostle"]
        pub struct $name;
    )*};
}

markers! {
    /// Makes a collider one that is reported like any other, but never pushes or blocks.
    Sensor;
    /// Has each step test a collider's whole path, or those of all a body's colliders, and report each
    /// [`SweptHit`](crate::SweptHit). A dynamic body then passes through no wall, at any speed.
    Swept;
    /// Keeps contacts and joints from turning a dynamic body.
    RotationLocked;
    /// Takes a collider out of every contact and query. Its body moves on.
    ColliderDisabled;
}

macro_rules! values {
    ($($(#[$doc:meta])* $name:ident($type:ty) = $default:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
        #[component(summary_tick, on_insert = redefine, on_remove = redefine)]
        #[reflect(Component, Clone, Debug, Default, PartialEq)]
        #[type_path = "bevy_jostle"]
        pub struct $name(pub $type);

        impl Default for $name {
            fn default() -> Self {
                Self($default)
            }
        }

        impl Deref for $name {
            type Target = $type;

            fn deref(&self) -> &$type {
                &self.0
            }
        }

        impl DerefMut for $name {
            fn deref_mut(&mut self) -> &mut $type {
                &mut self.0
            }
        }
    )*};
}

values! {
    /// A body's velocity in the world's coordinates. For a dynamic body it is that of the center of mass.
    LinearVelocity(Vec2) = Vec2::ZERO;
    /// How fast a body turns counterclockwise, in radians a second.
    AngularVelocity(f32) = 0.0;
    /// A dynamic body's mass, spread evenly. Without this it is the area of the solid colliders, or 1 if they have none.
    Mass(f32) = 1.0;
    /// A dynamic body's inertia about its center of mass. Without this it follows from the mass and the shape.
    AngularInertia(f32) = 1.0;
    /// A dynamic body's center of mass, in the entity's coordinates. Without this it is the centroid.
    CenterOfMass(Vec2) = Vec2::ZERO;
    /// The rate at which a dynamic body slows: its speed decays as `exp(-rate * t)`.
    LinearDamping(f32) = 0.0;
    /// The rate at which a dynamic body's spin decays.
    AngularDamping(f32) = 0.0;
    /// What [`Gravity`](crate::Gravity) is multiplied by for a body.
    GravityScale(f32) = 1.0;
    /// The coefficient of friction, 0.5 by default. A pair takes the geometric mean, so 0 on either side is none.
    Friction(f32) = 0.5;
    /// The share of its speed that a bounce keeps, from 0 (the default) to 1. A pair takes the larger.
    Restitution(f32) = 0.0;
    /// The coefficient of a torque against rolling, 0 by default. A pair takes the larger.
    RollingResistance(f32) = 0.0;
    /// Makes a collider a conveyor. A positive speed runs its +y face toward +x.
    SurfaceSpeed(f32) = 0.0;
    /// Makes a collider block from one side only. The direction turns with it and points out of that side, by default +y.
    OneWay(Vec2) = Vec2::Y;
    /// Makes a collider ignore the others of its group, such as a shooter and its shots. Group 0 is no group.
    CollisionGroup(u32) = 0;
}

impl LinearVelocity {
    /// At rest.
    pub const ZERO: Self = Self(Vec2::ZERO);
}

impl AngularVelocity {
    /// At rest.
    pub const ZERO: Self = Self(0.0);
}
