//! The questions that can be asked of two placed shapes, one to a file.

mod cast;
mod closest;
mod contact;
mod manifold;
mod one_lane;
mod parts;
mod placed;
mod separation;

pub use cast::{Hit, cast_ray, cast_shape, cast_shape_exactly, hit_at, part_cast, parts_hit};
pub use contact::{Contact, contact, overlaps};
pub use manifold::{Manifold, ManifoldPoint, manifold, part_manifold};
pub(crate) use one_lane::basic_contact;
pub use parts::{only_part, parts_near};
pub use separation::{Separation, covers_point, distance_to_point, part_separation, separation};
