//! A 2D collision world: insert bodies, step, and read what touches what.
//!
//! ```
//! use jostle::{Body, Shape, World};
//!
//! let mut world = World::new();
//! let wall = world.insert(Body::new(Shape::rect([1.0, 4.0])?).fixed())?;
//! let ball = world.insert(Body::new(Shape::circle(0.5)?).at([-2.0, 0.0]).with_velocity([5.0, 0.0]))?;
//!
//! let frame = world.step(0.25)?;
//! let contact = frame.contacts_of(ball).next().unwrap();
//! assert_eq!((contact.b(), contact.depth()), (wall, 0.25));
//! # Ok::<(), jostle::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Add, move and remove bodies | [`Shape`], [`Body`], [`World`] |
//! | Read contacts, events and the hits of fast bodies | [`World::step`], [`Frame`] |
//! | Cast rays and shapes, or find what is at or near a place | [`World::query`] |
//! | Hinge, slide, weld or drag bodies | [`Joint`], [`World::insert_joint`] |
//! | Walk a character | [`World::move_and_slide`], [`Mover`] |
//! | See the world | [`World::draw`], [`World::svg`] |
//! | Test two shapes with no world | [`narrow`] |
//!
//! The `parallel` feature runs large steps on rayon's ambient pool, with the same results. The `serde` feature saves and
//! loads shapes, bodies and whole worlds.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod base;
mod bodies;
mod broad;
mod bvh;
mod ccd;
mod contacts;
pub mod draw;
mod joints;
mod mover;
mod query;
#[cfg(feature = "serde")]
mod save;
mod scene;
mod solver;
mod surface;
mod world;

pub use base::{BodyId, Error, JointId};
pub use bodies::{Body, BodyRef};
pub use broad::BroadPhase;
pub use contacts::{Began, Contact, Contacts, ContactsOf, Ended, Frame, Hits, Impulse, Impulses, Pair, SweptHit};
pub use glam::Vec2;
pub use joints::{Joint, JointKind, JointRef};
pub use jostle_narrow as narrow;
pub use jostle_narrow::{Bounds, Pose, Ray, Shape, ShapeView, Tiles};
pub use mover::{Mover, Slide, SlideHit};
pub use query::{CastHit, Found, Nearby, Neighbors, Query};
pub use world::{Stage, Stats, World, WorldBuilder};

/// What jostle's own tests need. Not part of the API: it changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::base::simd::{VectorWidth, vector_widths};
    #[cfg(feature = "_instrument")]
    pub use crate::base::work::{Work, measure};
}
