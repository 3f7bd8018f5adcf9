//! The direct answer for a point or a circle at the origin against a convex polygon.

use core::hint::select_unpredictable;

use glam::{DVec2, Vec2};

use super::{Gap, Primitive};
use crate::math::{NOISE, Planar, Transform, least, unit_clamp};

/// Returns the gap to a counter-clockwise ring of corners within `reach` of its origin.
///
/// It leaves to the general routines what rounding could decide, and what is so far off that they reject it sooner.
#[inline]
pub fn gap_to_ring(corners: &[Vec2], reach: f64, transform: Transform, radius: f64) -> Option<Gap> {
    if transform.position.length_squared() > (reach + radius) * (reach + radius) {
        return None;
    }
    let noise = (transform.position.size() + reach) * NOISE;
    let center = -transform.position.unturned(transform.rotation) / transform.rotation.length_squared();
    let (mut nearest, mut least_squared, mut is_inside) = (0, f64::INFINITY, true);
    let mut from = DVec2::from(*corners.last()?);
    for (end, to) in corners.iter().map(|&corner| corner.as_dvec2()).enumerate() {
        let (span, offset) = (to - from, center - from);
        let squared = (offset - span * unit_clamp(offset.dot(span) / span.length_squared())).length_squared();
        nearest = select_unpredictable(squared < least_squared, end, nearest);
        // By a clear margin, or rounding could put a point beyond a sliver's tip behind both its sides.
        is_inside &= span.perp_dot(offset) > span.size() * noise;
        (least_squared, from) = (least(squared, least_squared), to);
    }

    let start = nearest.checked_sub(1).unwrap_or(corners.len() - 1);
    let gap = Primitive::segment(corners[start], corners[nearest], transform).gap([radius, 0.0]);
    let side = select_unpredictable(is_inside, -1.0, 1.0);
    let distance = gap.core_distance * side - radius;
    (least(gap.core_distance, distance.abs()) > 2.0 * noise).then_some(Gap {
        distance,
        core_distance: gap.core_distance * side,
        normal: gap.normal * side,
        ..gap
    })
}
