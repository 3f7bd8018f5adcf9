//! The vector nearest to a wanted one that several half-planes all allow: a quadratic program in two variables.
//!
//! It is solved incrementally. If the best vector so far breaks the next constraint, the new best lies on that
//! constraint's line, where the earlier ones leave an interval.

use glam::DVec2;
use jostle_narrow::internal::{Planar, least, most};

use crate::base::work;

/// The vectors that reach at least `offset` along a unit `normal`.
#[derive(Clone, Copy)]
pub(crate) struct HalfPlane {
    pub normal: DVec2,
    pub offset: f64,
}

impl HalfPlane {
    /// A vector may fall short by `rounding`.
    pub fn allows(&self, vector: DVec2, rounding: f64) -> bool {
        vector.dot(self.normal) >= self.offset - rounding
    }
}

/// Returns the nearest vector, or `None` if the planes allow none.
///
/// A vector may fall short of a plane by the share `tolerance` of its size. Lines whose angle has a sine below
/// `parallel` have no corner.
pub(crate) fn nearest_allowed(
    planes: impl Iterator<Item = HalfPlane> + Clone,
    wanted: DVec2,
    [tolerance, parallel]: [f64; 2],
) -> Option<DVec2> {
    let rounding = |vector: DVec2| (vector.size() + wanted.size()) * tolerance;
    let mut best = wanted;
    for (at, plane) in planes.clone().enumerate() {
        work::count(|work| work.boxes_compared += 1);
        if plane.allows(best, rounding(best)) {
            continue;
        }
        work::count(|work| work.boxes_compared += at);
        let foot = plane.normal * plane.offset;
        let along = plane.normal.right();
        let [mut low, mut high] = [f64::NEG_INFINITY, f64::INFINITY];
        for earlier in planes.clone().take(at) {
            let lacking = earlier.offset - foot.dot(earlier.normal);
            let gain = along.dot(earlier.normal);
            if gain > parallel {
                low = most(low, lacking / gain);
            } else if gain < -parallel {
                high = least(high, lacking / gain);
            }
        }
        best = foot + along * least(most(wanted.dot(along) + 0.0, low), high);
    }
    planes.into_iter().all(|plane| plane.allows(best, rounding(best))).then_some(best)
}
