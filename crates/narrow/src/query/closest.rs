//! The pair of parts, one from each shape, with the least signed distance.

use core::cell::Cell;

use glam::DVec2;

use super::placed::{Cost, Placed};
use crate::convex::{Gap, Part, gap_within};
use crate::math::most;
use crate::offset::offset;
use crate::{Pose, Shape};

/// What a search is for. All but the last find nothing if the shapes are apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Any pair that overlaps, or else one that touches.
    Any,
    /// The deepest pair that overlaps or touches.
    Deepest,
    /// The deepest pair, or else the nearest.
    Nearest,
}

/// What a search found. It is lent to a closure, since copying two parts costs more than testing a circle.
pub struct ClosestParts<'a> {
    pub a: &'a Part<'a>,
    pub b: &'a Part<'a>,
    pub gap: Gap,
    /// Set if the gap was measured from this point to a concave polygon's outline, and not between the parts.
    pub probe: Option<DVec2>,
}

/// Compares the circles around the shapes, which settles most misses.
#[inline(always)]
pub fn are_far_apart(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> bool {
    let reach = a.padded_radius() + b.padded_radius();
    offset(pose_a.position(), pose_b.position()).length_squared() > reach * reach
}

/// Returns what `read` makes of the pair, as seen from the position of `a`. Poses that are not finite have none.
#[inline(always)]
pub fn closest<T>(
    (a, pose_a): (&Shape, Pose),
    (b, pose_b): (&Shape, Pose),
    goal: Goal,
    read: impl FnOnce(ClosestParts) -> Option<T>,
) -> Option<T> {
    let (a, b) = Placed::pair(a, pose_a, b, pose_b)?;
    ClosestParts::find(&a, &b, goal, read)
}

impl ClosestParts<'_> {
    /// Ties go to the first parts.
    #[inline(always)]
    pub fn find<T>(a: &Placed, b: &Placed, goal: Goal, read: impl FnOnce(ClosestParts) -> Option<T>) -> Option<T> {
        let margin = if goal == Goal::Nearest { f64::INFINITY } else { 0.0 };
        // The same as below, but the compiler folds away all that two circles do not need, which halves their time.
        if let (Some(radius_a), Some(radius_b)) = (a.shape.round_radius(), b.shape.round_radius()) {
            let (a, b) = (&Part::round(radius_a as f32, a.transform), &Part::round(radius_b as f32, b.transform));
            return read(ClosestParts { a, b, gap: gap_within(a, b, margin)?, probe: None });
        }
        if let (Some(a), Some(b)) = (&a.only_part(), &b.only_part()) {
            return read(ClosestParts { a, b, gap: gap_within(a, b, margin)?, probe: None });
        }
        let (a, b, gap, probe) = Self::search(a, b, goal, margin)?;
        read(ClosestParts { a: &a, b: &b, gap, probe })
    }

    fn search<'a>(
        a: &Placed<'a>,
        b: &Placed<'a>,
        goal: Goal,
        margin: f64,
    ) -> Option<(Part<'a>, Part<'a>, Gap, Option<DVec2>)> {
        let (limit, mut closest) = (Cell::new(margin), None::<(Part, Part, Gap, _)>);
        let noise = a.noise() + b.noise();
        let cost = if goal == Goal::Nearest { Cost::Distance } else { Cost::Overlap };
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
            if closest.as_ref().is_none_or(|(a, b, gap, _)| rank < (gap.distance, a.index, b.index)) {
                let is_enough = goal == Goal::Any && gap.distance < 0.0;
                limit.set(if is_enough { f64::NEG_INFINITY } else { most(gap.distance, 0.0) });
                closest = Some((*part_a, *part_b, gap, probe));
            }
        });
        closest.filter(|(_, _, gap, _)| gap.distance <= margin)
    }

    #[inline]
    pub fn overlaps(&self) -> bool {
        self.gap.distance < 0.0
    }

    #[inline]
    pub fn shared_point(&self) -> DVec2 {
        self.probe.unwrap_or_else(|| self.gap.shared_point(self.a, self.b))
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
