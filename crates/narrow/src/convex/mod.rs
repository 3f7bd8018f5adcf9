//! Tests between two convex parts, each a core (a point, a segment or a polygon) grown by a radius.
//!
//! Moving `a` by `t` makes it overlap `b` exactly when `t` lies inside the Minkowski difference `b - a` of the cores,
//! grown by both radii. So a distance is that of the origin from the difference, and a cast is a ray against it.

mod clip;
mod closest_edge;
mod gap;
mod impact;
mod minkowski;
mod part;
mod primitive;
mod ring;
mod sat;
mod shared_point;
mod verdict;

pub use clip::clip;
pub use gap::{Gap, gap, gap_within};
pub use impact::{Impact, Path, impact};
pub use part::Part;
pub use primitive::{DirectCast, Primitive};
pub use ring::gap_to_ring;
pub use verdict::clear_verdict;
