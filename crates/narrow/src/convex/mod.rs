//! Tests between two convex parts, each a core (a point, a segment or a polygon) grown by a radius.
//!
//! Moving `a` by `t` makes it overlap `b` exactly when `t` lies inside the Minkowski difference `b - a` of the cores,
//! grown by both radii. So a distance is that of the origin from the difference, and a cast is a ray against it.

mod clip;
mod closest_edge;
mod direct;
mod gap;
mod impact;
mod minkowski;
mod part;
mod sat;
mod shared_point;

pub use clip::{clip, face_normal};
pub use direct::{DirectCast, Segment, cast_at_rect};
pub use gap::{Gap, gap, gap_within};
pub use impact::{Impact, Path, impact};
pub use part::Part;
