//! 2D collisions, rigid bodies, joints and character movement for Bevy, by [`jostle`].
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_jostle::prelude::*;
//!
//! fn setup(mut commands: Commands) {
//!     commands.spawn((Collider::rectangle(10.0, 1.0), Transform::from_xyz(0.0, -3.0, 0.0)));
//!     commands.spawn((Collider::circle(0.5), RigidBody::Dynamic)).observe(|start: On<CollisionStart>| {
//!         println!("landed on {}", start.collider2);
//!     });
//! }
//!
//! App::new().add_plugins((MinimalPlugins, JostlePlugin::default())).add_systems(Startup, setup).update();
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Set up, and order your systems | [`JostlePlugin`], [`JostleSystems`] |
//! | Learn what touches what | [`Collider`], [`CollisionStart`], [`CollisionEnd`], [`SweptHit`], [`Impact`] |
//! | Make things fall, bounce and roll | [`RigidBody`], [`Gravity`], [`Forces`] |
//! | Walk a character | [`Mover`] |
//! | Hinge, slide, weld or drag bodies | [`Joint`] |
//! | Cast rays and shapes, or read the contacts | [`Jostle`] |
//! | Draw smoothly between steps | [`TransformInterpolation`] |
//!
//! The `gizmos` feature adds `JostleGizmosPlugin`. The `parallel` feature runs large steps on rayon's pool.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]
// Bevy's queries are types.
#![allow(clippy::type_complexity)]

mod collider;
mod events;
mod faults;
mod forces;
mod geometry;
#[cfg(feature = "gizmos")]
mod gizmos;
mod interpolation;
mod joint;
mod mover;
mod placement;
mod plugin;
mod properties;
mod query;
mod step;
mod sync;
mod world;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

pub use jostle;
pub use prelude::*;

/// Everything but the [`jostle`] crate itself. No name here is in Bevy's prelude.
pub mod prelude {
    pub use crate::collider::Collider;
    pub use crate::events::{CollisionEnd, CollisionStart, Impact, JointBroken, SweptHit};
    pub use crate::forces::Forces;
    #[cfg(feature = "gizmos")]
    pub use crate::gizmos::{JostleGizmos, JostleGizmosPlugin};
    pub use crate::interpolation::TransformInterpolation;
    pub use crate::joint::{Joint, JointKind, JointLimits, JointMotor, JointSpring};
    pub use crate::mover::{Mover, MoverHit, MoverOutput};
    pub use crate::plugin::{Gravity, JostlePlugin, JostleSystems};
    pub use crate::properties::{
        AngularDamping, AngularInertia, AngularVelocity, CenterOfMass, ColliderDisabled, CollisionGroup,
        CollisionLayers, Friction, GravityScale, LinearDamping, LinearVelocity, Mass, OneWay, Restitution, RigidBody,
        RollingResistance, RotationLocked, Sensor, SurfaceSpeed, Swept,
    };
    pub use crate::query::{CastHit, ColliderQuery, Neighbors};
    pub use crate::sync::{Teleport, sync_bodies};
    pub use crate::world::{Contact, Jostle, JostleWorld};
}
