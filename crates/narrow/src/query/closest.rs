//! The pair of parts, one from each shape, with the least signed distance.

use core::cell::Cell;

use glam::DVec2;

use super::placed::{Cost, Placed};
use crate::convex::{Gap, Part, gap_within};
use crate::math::most;

pub struct ClosestParts<'a> {
    pub a: Part<'a>,
    pub b: Part<'a>,
    pub gap: Gap,
    /// Set if the gap was measured from this point to a concave polygon's outline, and not between the parts.
    pub probe: Option<DVec2>,
}

impl<'a> ClosestParts<'a> {
    /// Returns the deepest or nearest pair, if its distance is at most `margin`. Ties go to the first parts.
    #[inline(always)]
    pub fn find(a: &Placed<'a>, b: &Placed<'a>, margin: f64) -> Option<Self> {
        match (a.only_part(), b.only_part()) {
            (Some(a), Some(b)) => gap_within(&a, &b, margin).map(|gap| Self { a, b, gap, probe: None }),
            _ => Self::search(a, b, margin),
        }
    }

    fn search(a: &Placed<'a>, b: &Placed<'a>, margin: f64) -> Option<Self> {
        let (limit, noise, mut closest) = (Cell::new(margin), a.noise() + b.noise(), None::<Self>);
        let cost = if margin > 0.0 { Cost::Distance } else { Cost::Overlap };
        a.search_pairs(b, cost, &limit, |part_a, part_b| {
            // Rounding can put a point on a cut just outside the parts on both sides.
            let Some(gap) = gap_within(part_a, part_b, limit.get() + noise) else { return };
            let outline_gap = if part_a.cuts.is_empty() & part_b.cuts.is_empty() {
                None
            } else {
                let in_b = || {
                    gap_to_outline(b, part_b, part_a, gap.swapped(), noise).map(|gap| (gap.swapped(), gap.on_cores[1]))
                };
                gap_to_outline(a, part_a, part_b, gap, noise).map(|gap| (gap, gap.on_cores[1])).or_else(in_b)
            };
            let (gap, probe) = outline_gap.map_or((gap, None), |(gap, probe)| (gap, Some(probe)));
            let rank = (gap.distance, part_a.index, part_b.index);
            if closest.as_ref().is_none_or(|old| rank < (old.gap.distance, old.a.index, old.b.index)) {
                limit.set(most(gap.distance, 0.0));
                closest = Some(Self { a: *part_a, b: *part_b, gap, probe });
            }
        });
        closest.filter(|closest| closest.gap.distance <= margin)
    }

    #[inline]
    pub fn shared_point(&self) -> DVec2 {
        self.probe.unwrap_or_else(|| self.gap.shared_point(&self.a, &self.b))
    }
}

/// Measures from the outline of a concave polygon where a cut would show: for a point or a circle's center within
/// `part`, and for a segment that lies along a cut and so only touches the parts on either side.
fn gap_to_outline(polygon: &Placed, part: &Part, other: &Part, gap: Gap, noise: f64) -> Option<Gap> {
    let is_hidden = match other.corner_count() {
        1 => gap.core_distance <= noise,
        2 => gap.distance.abs() <= noise && other.radius == 0.0,
        _ => false,
    };
    if part.cuts.is_empty() || !is_hidden {
        return None;
    }
    let probe = gap.on_cores[1];
    let (foot, _) = polygon.nearest_on_outline(part.index, probe, DVec2::ZERO)?;
    let depth = (foot - probe).length();
    (depth > 2.0 * noise).then(|| Gap {
        distance: -depth - other.radius,
        core_distance: -depth,
        normal: (foot - probe) / depth,
        on_cores: [foot, probe],
        cuts: [false; 2],
        radii: gap.radii,
    })
}
