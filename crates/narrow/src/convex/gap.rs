//! The signed distance between two parts, and the one place that picks a method for it.

use glam::DVec2;

use super::Part;
use super::closest_edge::minkowski_gap;
use super::direct::gap_from_point;
use super::sat::separating_axis_test;
use crate::kernel::MAX_CORNERS;
use crate::math::{least, most};

/// How far apart, or how deep in each other, two parts are.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Signed, between the surfaces.
    pub distance: f64,
    /// Signed, between the cores.
    pub core_distance: f64,
    /// From `a` toward `b`.
    pub normal: DVec2,
    /// The points on the two cores that are `core_distance` apart along the normal.
    pub on_cores: [DVec2; 2],
    pub radii: [f64; 2],
    /// Whether the distance is measured from a cut of `a`, and of `b`.
    pub cuts: [bool; 2],
}

/// Returns the signed distance. Points that coincide separate along +x.
pub fn gap(a: &Part, b: &Part) -> Gap {
    dispatch(a, b, f64::INFINITY)
}

/// Returns the signed distance if it is at most `margin`, which is not negative.
#[inline(always)]
pub fn gap_within(a: &Part, b: &Part, margin: f64) -> Option<Gap> {
    Some(dispatch(a, b, margin)).filter(|gap| gap.distance <= margin)
}

/// Tries the quickest method for these cores. The Minkowski difference serves the rest, and whatever rounding could
/// decide. Any method may answer [`Gap::OUT_OF_REACH`] once it knows that the distance is above `margin`.
#[inline(always)]
fn dispatch(a: &Part, b: &Part, margin: f64) -> Gap {
    let reach = (a.radius + b.radius) + margin;
    let quick = match (a.corner_count(), b.corner_count()) {
        (1, _) => gap_from_point(a, b, reach),
        (_, 1) => gap_from_point(b, a, reach).map(Gap::swapped),
        (..=MAX_CORNERS, ..=MAX_CORNERS) => separating_axis_test(a, b, reach),
        _ => None,
    };
    quick.unwrap_or_else(|| minkowski_gap(a, b, reach))
}

impl Gap {
    pub const OUT_OF_REACH: Self = Self {
        distance: f64::INFINITY,
        core_distance: f64::INFINITY,
        normal: DVec2::X,
        on_cores: [DVec2::ZERO; 2],
        radii: [0.0; 2],
        cuts: [false; 2],
    };

    #[inline(always)]
    pub fn between_points(on_cores: [DVec2; 2], radii: [f64; 2]) -> Self {
        let offset = on_cores[1] - on_cores[0];
        let core_distance = offset.length();
        let normal = if core_distance > 0.0 { offset / core_distance } else { DVec2::X };
        Self {
            distance: core_distance - (radii[0] + radii[1]),
            core_distance,
            normal,
            on_cores,
            radii,
            cuts: [false; 2],
        }
    }

    /// Returns the same gap with `a` and `b` exchanged.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        let ([on_a, on_b], [radius_a, radius_b], [cut_a, cut_b]) = (self.on_cores, self.radii, self.cuts);
        Self { normal: -self.normal, on_cores: [on_b, on_a], radii: [radius_b, radius_a], cuts: [cut_b, cut_a], ..self }
    }

    /// Returns the points on the two surfaces that are `distance` apart along the normal.
    #[inline(always)]
    pub fn on_surfaces(&self) -> [DVec2; 2] {
        [self.on_cores[0] + self.normal * self.radii[0], self.on_cores[1] - self.normal * self.radii[1]]
    }

    /// Is [`Self::shared_point`] for cores that do not overlap.
    #[inline(always)]
    pub fn middle(&self) -> DVec2 {
        let near = most(self.core_distance - self.radii[1], -self.radii[0]);
        let far = least(self.core_distance + self.radii[1], self.radii[0]);
        self.on_cores[0] + self.normal * ((near + far) * 0.5)
    }
}
