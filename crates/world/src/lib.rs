//! A 2D collision world: insert bodies, step, and read what touches what.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod body;
mod body_ref;
mod broad;
mod buffer;
mod crew;
pub mod draw;
mod error;
mod filter;
mod frame;
mod mover;
mod query;
mod response;
#[cfg(feature = "serde")]
mod save;
mod simd;
mod stats;
mod step;
mod store;
mod surface;
mod sweep;
mod world;

pub use body::{Body, BodyId};
pub use body_ref::BodyRef;
pub use broad::BroadPhase;
pub use error::Error;
pub use frame::{Began, Contact, Contacts, ContactsOf, Ended, Frame, Pair};
pub use glam::Vec2;
pub use jostle_narrow as narrow;
pub use jostle_narrow::{Pose, Ray, Shape, ShapeView};
pub use mover::{Mover, Slide, SlideHit};
pub use query::{CastHit, Found, Nearby, Query};
pub use stats::{Stage, Stats};
pub use sweep::SweptHit;
pub use world::{World, WorldBuilder};

/// What jostle's own tests need. Not part of the API: it changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::simd::{VectorWidth, vector_widths};
}
