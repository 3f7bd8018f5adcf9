//! A point that lies in both of two overlapping parts.

use core::ops::ControlFlow;

use glam::DVec2;

use super::minkowski::each_edge;
use super::{Gap, Part};
use crate::math::unit_clamp;

impl Gap {
    /// Returns a point in both parts, or the middle of the gap if they are apart.
    #[inline]
    pub fn shared_point(&self, a: &Part, b: &Part) -> DVec2 {
        match (a.corner_count(), b.corner_count()) {
            _ if self.core_distance >= 0.0 => self.middle(),
            (1, _) => self.on_cores[0],
            (_, 1) => self.on_cores[1],
            _ => self.likely_point(a, b).unwrap_or_else(|| self.point_in_cores(a, b)),
        }
    }

    /// Tries the point that serves unless the overlap is deep. A segment has no inside, so the point must lie on it.
    #[inline(always)]
    fn likely_point(&self, a: &Part, b: &Part) -> Option<DVec2> {
        let [on_a, on_b] = self.on_cores;
        match (a.corner_count(), b.corner_count()) {
            (2, 2) => crossing(a, b),
            (2, _) => holds(b, on_a).then_some(on_a),
            (_, 2) => holds(a, on_b).then_some(on_b),
            _ => Some((on_a + on_b) * 0.5).filter(|&middle| holds(a, middle) & holds(b, middle)),
        }
    }

    /// The origin lies between the nearest edge and the one opposite. The same blend of their witnesses in `a` and
    /// in `b` therefore gives one point, and it is in both cores because they are convex.
    fn point_in_cores(&self, a: &Part, b: &Part) -> DVec2 {
        let mut opposite = None;
        let _ = each_edge(a, b, |edge| {
            let (side_from, side_to) = (self.normal.perp_dot(edge.from), self.normal.perp_dot(edge.to));
            if (side_from <= 0.0) & (side_to >= 0.0) & (side_from < side_to) {
                let share = side_from / (side_from - side_to);
                opposite = Some((edge.features, share, (edge.from + edge.span * share).dot(self.normal)));
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        let Some((features, share, beyond)) = opposite else { return self.on_cores[0] };
        let (near, far) = (self.on_cores[0], features.witnesses(a, b, share)[0]);
        near + (far - near) * unit_clamp(self.core_distance / (self.core_distance - beyond))
    }
}

/// Returns whether a core with area holds the point.
#[inline(always)]
fn holds(part: &Part, point: DVec2) -> bool {
    let (corners, point) = (part.local(), part.transform.undo(point));
    let (mut from, mut inside) = (DVec2::from(corners[corners.len() - 1]), true);
    for to in corners.iter().map(|&corner| corner.as_dvec2()) {
        inside &= (to - from).perp_dot(point - from) > 0.0;
        from = to;
    }
    inside
}

/// Returns where two segments cross, unless they are so nearly parallel that rounding puts it off one of them.
#[inline(always)]
fn crossing(a: &Part, b: &Part) -> Option<DVec2> {
    let (span_a, span_b, offset) = (a.span(0), b.span(0), b.at(0) - a.at(0));
    let share = offset.perp_dot(span_b) / span_a.perp_dot(span_b);
    let along_b = (span_a * share - offset).dot(span_b);
    ((0.0..=1.0).contains(&share) & (0.0..=span_b.length_squared()).contains(&along_b))
        .then(|| a.at(0) + span_a * share)
}
