#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod bounds;
mod classic;
mod convex;
mod error;
mod kernel;
mod math;
mod offset;
mod pose;
mod query;
mod ray;
#[cfg(feature = "serde")]
mod saved;
mod shape;

pub use bounds::Bounds;
pub use classic::{
    circle_circle, point_in_rect, point_in_rotated_rect, rect_circle, rect_rect, rotated_rect_circle, rotated_rect_rect,
};
pub use error::{Error, MAX_LENGTH};
pub use glam::Vec2;
pub use pose::Pose;
pub use query::{
    Contact, Hit, Manifold, ManifoldPoint, Separation, cast_ray, cast_shape, contact, manifold, overlaps, separation,
};
pub use ray::Ray;
pub use shape::{Shape, ShapeView, Tiles};

/// The geometry that the `jostle` crate builds on: the kernel, convex parts, and measures of a shape.
///
/// Not part of the API: it changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::convex::Part;
    pub use crate::kernel::{
        Attempt, Hull, HullLanes, LaneContact, LaneManifold, Lanes, MAX_CORNERS, PairLanes, Rect, V2, capsule_circle,
        capsule_circle_manifold, circle_circle, circle_circle_manifold, hull_hull, hull_hull_manifold, polygon_circle,
        polygon_circle_manifold, rect_circle, rect_rect,
    };
    pub use crate::math::{Planar, least, most};
    pub use crate::offset::{Offset, offset};
    pub use crate::pose::pose_from_parts;
    pub use crate::query::{
        cast_shape_exactly, covers_point, distance_to_point, hit_at, only_part, part_cast, part_manifold,
        part_separation, parts_hit, parts_near,
    };
    pub use crate::ray::ray_from;
    pub use crate::shape::{
        Basic, PaddedHull, basic, bounding_radius, has_area, hull_bounds, is_convex, is_seam, local_bounds, onward,
        padded_hull, rect_bounds, smallest_extent, tiles_digest, tiles_mut,
    };
}
