//! A circle against a circle or a rect, by the closest point to its center.

use super::gap::{CoreGap, LaneManifold};
use super::{LaneContact, Lanes, Rect, SMALLEST_SQUARE, V2, overlap};
use crate::offset::Offset;

/// Returns the length of `offset` and its direction, which is +x if it has none.
#[inline(always)]
pub(super) fn polar<L: Lanes>(offset: V2<L>, length_squared: L) -> (L, V2<L>) {
    let (zero, one) = (offset.x.constant(0.0), offset.x.constant(1.0));
    let length = length_squared.sqrt();
    let has_direction = one.constant(SMALLEST_SQUARE).below(length_squared);
    (length, V2::select(has_direction, V2::new(offset.x / length, offset.y / length), V2::new(one, zero)))
}

/// The verdict comes from the squares, so the root's rounding must not leave a contact with no depth.
#[inline(always)]
fn depth_within<L: Lanes>(radius: L, distance: L) -> L {
    (radius - distance).most(radius * radius.constant(f32::EPSILON / 4.0))
}

/// Returns the contact between two circles. Circles with one center separate along +x.
#[inline(always)]
pub fn circle_circle<L: Lanes>(radius_a: L, radius_b: L, offset: V2<L>) -> LaneContact<L> {
    let reach = radius_a + radius_b;
    let distance_squared = offset.length_squared();
    let hit = distance_squared.below(reach * reach);
    if !L::any(hit) {
        return LaneContact::miss(reach);
    }
    let (distance, normal) = polar(offset, distance_squared);
    let (near, far) = ((distance - radius_b).most(-radius_a), (distance + radius_b).least(radius_a));
    let point = normal * ((near + far) * reach.constant(0.5));
    LaneContact { hit, normal, depth: depth_within(reach, distance), point }
}

/// Is [`circle_circle`] for a manifold, at any distance.
#[inline(always)]
pub fn circle_circle_manifold<L: Lanes>(radius_a: L, radius_b: L, offset: V2<L>) -> LaneManifold<L> {
    let (distance, normal) = polar(offset, offset.length_squared());
    let zero = distance.constant(0.0);
    CoreGap { distance, normal, on_a: V2::new(zero, zero), is_confirmed: !zero.below(zero) }
        .manifold([radius_a, radius_b])
}

/// Returns the contact from a rect toward a circle.
#[inline(always)]
pub fn rect_circle<L: Lanes>(rect: Rect<L>, radius: L, offset: Offset<L>) -> LaneContact<L> {
    let (zero, one) = (radius.constant(0.0), radius.constant(1.0));
    let Rect { axis, half } = rect;
    let Offset { rounded: offset, dropped } = offset;
    let (center_in_rect, dropped) = (offset.unturned(axis), dropped.unturned(axis));
    let sides = V2::new(center_in_rect.x.side(), center_in_rect.y.side());
    let beyond = V2::new(
        (center_in_rect.x.abs() - half.x) + dropped.x * sides.x,
        (center_in_rect.y.abs() - half.y) + dropped.y * sides.y,
    );
    let depths = V2::new(
        overlap(half.x, radius, center_in_rect.x, dropped.x),
        overlap(half.y, radius, center_in_rect.y, dropped.y),
    );
    let face_depth = depths.x.least(depths.y);
    let at_corner = zero.below(beyond.x.least(beyond.y));
    let corner_gap_squared = beyond.length_squared();
    let hit = zero.below(face_depth) & (!at_corner | corner_gap_squared.below(radius * radius));
    if !L::any(hit) {
        return LaneContact::miss(radius);
    }

    let (corner_gap, corner_normal) = polar(beyond, corner_gap_squared);
    let face_normal = V2::select(beyond.x.below(beyond.y), V2::new(zero, one), V2::new(one, zero));
    let outward = V2::select(at_corner, corner_normal, face_normal);
    let outward = V2::new(outward.x * sides.x, outward.y * sides.y);
    let nearest = V2::new(center_in_rect.x.clamped(-half.x, half.x), center_in_rect.y.clamped(-half.y, half.y));
    LaneContact {
        hit,
        normal: outward.turned(axis),
        depth: L::select(at_corner, depth_within(radius, corner_gap), face_depth),
        point: nearest.turned(axis),
    }
}
