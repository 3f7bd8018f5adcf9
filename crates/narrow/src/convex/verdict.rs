//! A quick yes or no for parts that clearly overlap or are clearly apart, by a few rounds of GJK.

use glam::DVec2;

use super::Part;
use crate::math::{Planar, unit_clamp};

/// Most pairs take two or three rounds. Past this many, finding the gap costs less than going on.
const ROUNDS: usize = 6;

/// Returns whether the parts overlap, or `None` if they are within `noise` of touching or it takes too long to tell.
#[inline]
pub fn clear_verdict(a: &Part, b: &Part, noise: f64) -> Option<bool> {
    let offset = b.transform.position - a.transform.position;
    let (outer, inner) = (a.radius + b.radius + noise, a.radius + b.radius - noise);
    let support = |direction: DVec2| offset + (furthest(b, direction) - furthest(a, -direction));
    let mut ends = [support(-offset); 2];
    let mut nearest = ends[0];
    for _ in 0..ROUNDS {
        let distance_squared = nearest.length_squared();
        if (inner > 0.0) & (distance_squared < inner * inner) {
            return Some(true);
        }
        let corner = support(-nearest);
        let lead = corner.dot(nearest);
        if (lead > 0.0) & (lead * lead > outer * outer * distance_squared) {
            return Some(false);
        }
        let sides = [(ends[0], ends[1]), (ends[1], corner), (corner, ends[0])];
        let winding = ends[0].perp_dot(ends[1]).signum();
        if sides
            .iter()
            .fold(true, |all, &(from, to)| all & (from.perp_dot(to) * winding > noise * (from.size() + to.size())))
        {
            return Some(true);
        }
        let feet = ends.map(|end| {
            let span = corner - end;
            end + span * unit_clamp(-end.dot(span) / span.length_squared())
        });
        let kept = usize::from(feet[1].length_squared() < feet[0].length_squared());
        (ends, nearest) = ([ends[kept], corner], feet[kept]);
    }
    None
}

/// Returns the corner furthest along `direction`, from the part's own origin.
#[inline(always)]
fn furthest(part: &Part, direction: DVec2) -> DVec2 {
    let (corners, direction) = (part.local(), direction.unturned(part.transform.rotation));
    let (mut best, mut best_reach) = (0, f64::NEG_INFINITY);
    for (index, &corner) in corners.iter().enumerate() {
        let reach = corner.as_dvec2().dot(direction);
        (best, best_reach) = core::hint::select_unpredictable(reach > best_reach, (index, reach), (best, best_reach));
    }
    DVec2::from(corners[best]).turned(part.transform.rotation)
}
