//! Shapes and exact tests between them.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod contact;
mod error;
#[allow(missing_docs, reason = "reachable only through `internal`")]
mod kernel;
mod pose;
mod ray;
mod shape;

pub use contact::{Contact, contact, overlaps};
pub use error::{Error, MAX_LENGTH};
pub use glam::Vec2;
pub use pose::Pose;
pub use ray::Ray;
pub use shape::{Shape, ShapeView};

/// What the `jostle` crate builds on. Not part of the API: it changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::kernel::{Lanes, Solid, Touch, V2, circle_circle, touch};
    pub use crate::pose::pose_from_parts;
    pub use crate::shape::{Basic, basic, has_area, is_convex, reach, smallest_extent};
}
