//! The gap between any two parts: the distance from the origin to the closest edge of their Minkowski difference.

use core::ops::ControlFlow;

use glam::DVec2;

use super::minkowski::{Features, each_edge};
use super::{Gap, Part};
use crate::math::{NOISE, Planar, most, sqrt, unit_clamp};

/// Returns the gap, or [`Gap::OUT_OF_REACH`] if an edge shows that the cores are more than `reach` apart.
pub fn minkowski_gap(a: &Part, b: &Part, reach: f64) -> Gap {
    // Near a touch the verdict depends on where the walk starts, so both orders of a pair take the same walk.
    let is_swapped = rank(b).lt(rank(a));
    let (first, second) = if is_swapped { (b, a) } else { (a, b) };
    let Some((edge, is_cleared)) = ClosestEdge::find(first, second, reach) else { return Gap::OUT_OF_REACH };
    let mut gap = edge.gap(first, second);
    // A search with no margin would have given up. Whatever the rounding, the margin must not change the verdict.
    if is_cleared {
        gap.distance = most(gap.distance, 0.0);
    }
    if is_swapped { gap.swapped() } else { gap }
}

/// Orders cores in a way that neither moving nor scaling both changes.
fn rank<'a>(part: &'a Part) -> impl Iterator<Item = [f64; 2]> + 'a {
    let corners = part.local().iter().map(|&corner| corner.as_dvec2());
    [part.transform.position, part.transform.rotation].into_iter().chain(corners).map(|DVec2 { x, y }| [x, y])
}

/// The edge of the difference that passes nearest the origin.
#[derive(Clone, Copy, Default)]
pub struct ClosestEdge {
    pub from: DVec2,
    /// Zero if the closest point is a corner.
    pub span: DVec2,
    pub features: Features,
    /// Whether the difference has area, and the origin is behind each of its edges.
    pub enclosed: bool,
}

impl ClosestEdge {
    /// Returns the edge, and whether some edge alone shows that the parts are apart.
    #[inline(always)]
    fn find(a: &Part, b: &Part, reach: f64) -> Option<(Self, bool)> {
        let (mut nearest, mut least_squared) = (Self::default(), f64::INFINITY);
        let (mut enclosed, mut is_cleared) = (true, false);
        // Widened, so that rounding in the squares leaves an exact touch to the exact test.
        let [reach_squared, radius_squared] =
            [reach, a.radius + b.radius].map(|length| length * length * (1.0 + NOISE));
        let mut edges = 0;
        let search = each_edge(a, b, |edge| {
            let (behind, length_squared) = (edge.from.perp_dot(edge.span), edge.span.length_squared());
            let clears = |squared: f64| (behind < 0.0) & (behind * behind > squared * length_squared);
            if clears(reach_squared) {
                return ControlFlow::Break(());
            }
            is_cleared |= clears(radius_squared);
            edges += 1;
            enclosed &= behind > 0.0;
            let along = -edge.from.dot(edge.span);
            // Past its end, the next edge is at least as near.
            let distance_squared = match (along > 0.0, along < length_squared) {
                (false, _) => edge.from.length_squared(),
                (true, true) => behind * behind / length_squared,
                (true, false) => f64::INFINITY,
            };
            if distance_squared < least_squared {
                least_squared = distance_squared;
                nearest = Self { from: edge.from, span: edge.span, features: edge.features, enclosed: false };
            }
            ControlFlow::Continue(())
        });
        search.is_continue().then_some((Self { enclosed: enclosed && edges > 2, ..nearest }, is_cleared))
    }

    #[inline(always)]
    pub fn gap(&self, a: &Part, b: &Part) -> Gap {
        let Self { from, span, features, enclosed } = *self;
        let (radii, radius) = ([a.radius, b.radius], a.radius + b.radius);
        let (behind, along, length_squared) = (from.perp_dot(span), -from.dot(span), span.length_squared());
        // Rounding can put a point that is inside just off an edge's start, and one beyond a sliver's tip behind it.
        let inside = enclosed && along > -behind;
        if length_squared > 0.0 && (along >= 0.0 || inside) {
            let length = sqrt(length_squared);
            // A flat difference has each edge twice, in opposite directions, so the origin may be on either side.
            let side = if behind > 0.0 && !inside { 1.0 } else { -1.0 };
            let height = behind * side;
            return Gap {
                // Subtracted before the division, so that an exact touch gives exactly zero.
                distance: (height - radius * length) / length,
                core_distance: height / length,
                normal: span.right() / (length * side),
                on_cores: features.witnesses(a, b, unit_clamp(along / length_squared)),
                radii,
                cuts: features.cuts(a, b),
            };
        }
        Gap { on_cores: features.witnesses(a, b, 0.0), ..Gap::between_points([DVec2::ZERO, from], radii) }
    }
}
