//! Tests between two convex parts, each a core (a point, a segment or a polygon) grown by a radius.
//!
//! Moving `a` by `t` makes it overlap `b` exactly when `t` lies inside the difference `b - a` of the cores, grown by
//! both radii. So a distance is that of the origin from the difference, and a cast is a ray against it.

mod clip;
mod difference;
mod entry;
mod faces;
mod gap;
mod nearest;
mod part;
mod ring;
mod shared_point;
mod simple;
mod verdict;

pub use clip::clip;
pub use entry::{Entry, Path, entry};
pub use gap::{Gap, gap, gap_within};
pub use part::Part;
pub use ring::gap_to_ring;
pub use simple::{Quick, Simple};
pub use verdict::clear_verdict;
