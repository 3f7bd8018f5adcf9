//! The one-way rule, for dynamic bodies, movers and queries alike.
//!
//! A one-way part blocks a body that meets it from the side that [`faces`] its direction, and that is no deeper in it
//! than they could have closed since they were last apart.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, Planar, most};
use jostle_narrow::{Shape, ShapeView};

use super::piece::face_along;
use crate::base::Slot;
use crate::bodies::Bodies;

/// About one degree. A face that leans less than this toward the direction is a side, whatever rounding says.
const LEAST_LEAN: f32 = 1.0 / 64.0;

/// The cosine of 60 degrees. A round body that meets a corner any further to the side walks through, as a box would.
const LEAST_LEAN_AT_CORNER: f32 = 0.5;

/// Returns a one-way body's direction in the world, as a unit vector.
pub(crate) fn direction(bodies: &Bodies, slot: Slot) -> Option<Vec2> {
    let local = DVec2::from(bodies.cold(slot).one_way?);
    Some(local.turned(bodies.pose(slot).rotation().into()).direction().as_vec2())
}

/// Returns the direction from which `solid` blocks `body`, if either is one-way. A body that is one-way itself is
/// stopped by what lies on the side that blocks.
pub(crate) fn direction_against(bodies: &Bodies, solid: Slot, body: Slot) -> Option<Vec2> {
    applies(bodies, [solid, body]).then(|| direction(bodies, solid).or(direction(bodies, body).map(|own| -own)))?
}

/// Returns whether each part of a one-way body decides for itself if it blocks a dynamic one, as separate bodies would.
pub(crate) fn is_by_part(bodies: &Bodies, [gate, visitor]: [Slot; 2]) -> bool {
    let is_assembly = |shape: &Shape| matches!(shape.view(), ShapeView::Compound { .. } | ShapeView::Tiles { .. });
    bodies.sets.one_way.contains(gate)
        && !bodies.sets.one_way.contains(visitor)
        && !bodies.is_dynamic(gate)
        && is_assembly(bodies.shape(gate))
}

/// Returns whether `normal`, which points out of `part`, is on the side that blocks.
pub(crate) fn faces(part: &Part, direction: Vec2, normal: Vec2) -> bool {
    let lean = normal.dot(direction);
    lean > LEAST_LEAN_AT_CORNER
        || (lean > LEAST_LEAN && (part.radius() > 0.0 || face_along(part, normal.into()).is_some()))
}

/// Returns whether a part blocks a body that is `depth` deep in it. `allowance` is how far they could have closed.
pub(crate) fn blocks(faces: bool, depth: f32, allowance: f32) -> bool {
    faces && depth <= allowance
}

/// Returns how the point of a body that is now at `point` got there. Each pose is a position and a rotation.
pub(crate) fn travel(point: DVec2, then: [Vec2; 2], now: [Vec2; 2]) -> DVec2 {
    let local = (point - now[0].as_dvec2()).unturned(now[1].into());
    let place = |[position, rotation]: [Vec2; 2]| position.as_dvec2() + local.turned(rotation.into());
    place(now) - place(then)
}

/// Returns how far a relative `travel` of the one-way body has brought it toward the other, along its `normal`.
pub(crate) fn approach(travel: DVec2, normal: Vec2) -> f32 {
    most(travel.dot(normal.into()), 0.0) as f32
}

/// Returns whether either of two bodies is one-way.
#[inline]
pub(crate) fn applies(bodies: &Bodies, [a, b]: [Slot; 2]) -> bool {
    bodies.sets.one_way.contains(a) || bodies.sets.one_way.contains(b)
}
