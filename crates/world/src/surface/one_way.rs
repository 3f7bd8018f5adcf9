//! From which side a one-way body blocks.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, Planar};

use super::piece::face_along;
use crate::store::Bodies;

/// About one degree. A face that leans less than this toward the direction is a side, whatever rounding says.
const LEAST_LEAN: f32 = 1.0 / 64.0;

/// The cosine of 60 degrees. A round body that meets a corner any further to the side walks through, as a box would.
const LEAST_LEAN_AT_CORNER: f32 = 0.5;

/// Returns a one-way body's direction in the world, as a unit vector.
pub(crate) fn one_way_direction(bodies: &Bodies, slot: u32) -> Option<Vec2> {
    let local = DVec2::from(bodies.traits(slot).one_way?);
    Some(local.turned(bodies.pose(slot).rotation().into()).direction().as_vec2())
}

/// Returns whether `normal`, which points out of `part`, is on the side that blocks.
pub(crate) fn faces(part: &Part, direction: Vec2, normal: Vec2) -> bool {
    let lean = normal.dot(direction);
    lean > LEAST_LEAN_AT_CORNER
        || (lean > LEAST_LEAN && (part.radius() > 0.0 || face_along(part, normal.into()).is_some()))
}
