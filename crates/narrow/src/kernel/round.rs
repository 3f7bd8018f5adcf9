//! A circle against a circle or a rect, by the closest point to its center.

use super::{Lanes, Solid, Touch, V2, overlap};
use crate::offset::Offset;

/// 2^-100. A smaller square may have lost digits to underflow, and its root would give no unit normal.
const SMALLEST_SQUARE: f32 = f32::from_bits((127 - 100) << 23);

/// Returns the length of `offset` and its direction, which is +x if it has none.
#[inline(always)]
fn polar<L: Lanes>(offset: V2<L>, length_squared: L) -> (L, V2<L>) {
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
pub fn circle_circle<L: Lanes>(center_a: V2<L>, radius_a: L, center_b: V2<L>, radius_b: L) -> Touch<L> {
    let offset = Offset::between(center_a, center_b).rounded;
    let reach = radius_a + radius_b;
    let distance_squared = offset.length_squared();
    let hit = distance_squared.below(reach * reach);
    if !L::any(hit) {
        return Touch::miss(reach);
    }
    let (distance, normal) = polar(offset, distance_squared);
    let (near, far) = ((distance - radius_b).most(-radius_a), (distance + radius_b).least(radius_a));
    let point = center_a + normal * ((near + far) * reach.constant(0.5));
    Touch { hit, normal, depth: depth_within(reach, distance), point }
}

/// Returns the contact from `a` toward `b`, where either is a rect and the other a circle.
#[inline(always)]
pub fn rect_and_circle<L: Lanes>(a: &Solid<L>, b: &Solid<L>) -> Touch<L> {
    let (zero, one) = (a.radius.constant(0.0), a.radius.constant(1.0));
    let (rect_center, circle_center) =
        (V2::select(a.is_rect, a.center, b.center), V2::select(a.is_rect, b.center, a.center));
    let (axis, half) = (V2::select(a.is_rect, a.axis, b.axis), V2::select(a.is_rect, a.half, b.half));
    let radius = L::select(a.is_rect, b.radius, a.radius);

    let Offset { rounded: offset, dropped } = Offset::between(rect_center, circle_center);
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
        return Touch::miss(radius);
    }

    let (corner_gap, corner_normal) = polar(beyond, corner_gap_squared);
    let face_normal = V2::select(beyond.x.below(beyond.y), V2::new(zero, one), V2::new(one, zero));
    let outward = V2::select(at_corner, corner_normal, face_normal);
    let outward = V2::new(outward.x * sides.x, outward.y * sides.y);
    let nearest = V2::new(center_in_rect.x.clamped(-half.x, half.x), center_in_rect.y.clamped(-half.y, half.y));
    Touch {
        hit,
        normal: outward.turned(axis) * L::select(a.is_rect, one, -one),
        depth: L::select(at_corner, depth_within(radius, corner_gap), face_depth),
        point: rect_center + nearest.turned(axis),
    }
}
