//! A circle against a capsule or a polygon, by the closest point to its center on the edge that it is highest above.

use super::gap::{Attempt, CoreGap, LaneManifold, Tolerance};
use super::round::polar;
use super::{Hull, HullLanes, SMALLEST_SQUARE, V2};

/// Returns the contact from a hull of two corners toward a circle at `offset`.
#[inline(always)]
pub fn capsule_circle<L: HullLanes>(capsule: &Hull<L>, radius: L, offset: V2<L>) -> Attempt<L> {
    let tolerance = capsule_tolerance(capsule, radius, offset);
    capsule_gap(capsule, offset, tolerance).attempt([capsule.radius, radius], offset, tolerance)
}

/// Returns the contact from a polygon toward a circle at `offset`.
#[inline(always)]
pub fn polygon_circle<L: HullLanes>(polygon: &Hull<L>, radius: L, offset: V2<L>) -> Attempt<L> {
    let tolerance = Tolerance::new(offset, polygon.reach + radius);
    polygon_gap(polygon, offset, tolerance).attempt([polygon.radius, radius], offset, tolerance)
}

/// Is [`capsule_circle`] for a manifold, at any distance.
#[inline(always)]
pub fn capsule_circle_manifold<L: HullLanes>(capsule: &Hull<L>, radius: L, offset: V2<L>) -> LaneManifold<L> {
    capsule_gap(capsule, offset, capsule_tolerance(capsule, radius, offset)).manifold([capsule.radius, radius])
}

/// Is [`polygon_circle`] for a manifold, at any distance.
#[inline(always)]
pub fn polygon_circle_manifold<L: HullLanes>(polygon: &Hull<L>, radius: L, offset: V2<L>) -> LaneManifold<L> {
    polygon_gap(polygon, offset, Tolerance::new(offset, polygon.reach + radius)).manifold([polygon.radius, radius])
}

/// Does without the capsule's `reach`, whose root would be a good part of this test's cost.
#[inline(always)]
fn capsule_tolerance<L: HullLanes>(capsule: &Hull<L>, radius: L, offset: V2<L>) -> Tolerance<L> {
    let core = L::corner(capsule.corners[0]).size().most(L::corner(capsule.corners[1]).size());
    Tolerance::new(offset, core + (capsule.radius + radius))
}

#[inline(always)]
fn capsule_gap<L: HullLanes>(capsule: &Hull<L>, offset: V2<L>, tolerance: Tolerance<L>) -> CoreGap<L> {
    let start = L::corner(capsule.corners[0]);
    let span = L::corner(capsule.corners[1]) - start;
    let from_start = offset.unturned(capsule.axis) - start;
    let is_beside = is_beside(from_start, span);
    let (distance, normal) = from_edge(from_start, span, is_beside);
    // Behind one side of the spine is in front of the other.
    let normal = V2::select(is_beside & from_start.dot(span.right()).below(distance.constant(0.0)), -normal, normal);
    let distance = distance.abs();
    turned_gap(capsule, offset, distance, normal, is_beside | tolerance.near_touch.below(distance))
}

#[inline(always)]
fn polygon_gap<L: HullLanes>(polygon: &Hull<L>, offset: V2<L>, tolerance: Tolerance<L>) -> CoreGap<L> {
    let (number, depth_squared) = polygon.best_face(None, offset);
    let [start, span] = polygon.edge(number);
    let center = offset.unturned(polygon.axis);
    let from_start = center - start;
    let is_inside = (tolerance.near_touch * tolerance.near_touch).below(depth_squared);
    let has_length = offset.x.constant(SMALLEST_SQUARE).below(span.length_squared());
    let at_face = (is_inside & has_length) | is_beside(from_start, span);
    let (distance, normal) = from_edge(from_start, span, at_face);
    let mut is_confirmed = at_face;
    if L::any(!at_face) {
        // Of two edges that are nearly in line, rounding may have picked the one that the center is not beside.
        let lower_bound = center.dot(normal) + polygon.lowest_along(-normal);
        is_confirmed =
            at_face | (tolerance.near_touch.below(distance) & (distance - tolerance.slack).below(lower_bound));
    }
    turned_gap(polygon, offset, distance, normal, is_confirmed)
}

/// Returns whether a point projects onto an edge that is long enough to have a normal.
#[inline(always)]
fn is_beside<L: HullLanes>(from_start: V2<L>, span: V2<L>) -> L::Mask {
    let along = from_start.dot(span);
    let length_squared = span.length_squared();
    !along.least(length_squared - along).below(along.constant(0.0))
        & along.constant(SMALLEST_SQUARE).below(length_squared)
}

/// Returns the distance and the direction to a point: from an edge's face, or else from the nearer of its ends.
#[inline(always)]
fn from_edge<L: HullLanes>(from_start: V2<L>, span: V2<L>, at_face: L::Mask) -> (L, V2<L>) {
    let from_end = V2::select(from_start.dot(span).below(span.x.constant(0.0)), from_start, from_start - span);
    let length_squared = L::select(at_face, span.length_squared(), from_end.length_squared());
    let (length, normal) = polar(V2::select(at_face, span.right(), from_end), length_squared);
    (L::select(at_face, from_start.dot(span.right()) / length, length), normal)
}

#[inline(always)]
fn turned_gap<L: HullLanes>(
    hull: &Hull<L>,
    offset: V2<L>,
    distance: L,
    normal: V2<L>,
    is_confirmed: L::Mask,
) -> CoreGap<L> {
    let normal = normal.turned(hull.axis);
    CoreGap { distance, normal, on_a: offset - normal * distance, is_confirmed }
}
