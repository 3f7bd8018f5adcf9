//! The signed distance between two parts.

use glam::DVec2;

use super::closest_edge::minkowski_gap;
use super::sat::{Finding, separating_axis_test};
use super::{Part, Primitive};
use crate::math::{Transform, least, most};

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
    simple_gap(a, b).unwrap_or_else(|| match separating_axis_test(a, b, f64::INFINITY) {
        Finding::Gap(gap) => gap,
        Finding::OutOfReach | Finding::Unsure => minkowski_gap(a, b, f64::INFINITY).0,
    })
}

/// Returns the signed distance if it is at most `margin`, which is not negative.
#[inline]
pub fn gap_within(a: &Part, b: &Part, margin: f64) -> Option<Gap> {
    simple_gap(a, b).or_else(|| general_gap(a, b, margin)).filter(|gap| gap.distance <= margin)
}

/// Serves a circle and a segment of a polyline, in either order.
#[inline(always)]
fn simple_gap(a: &Part, b: &Part) -> Option<Gap> {
    let (round, other, is_swapped) = if a.corner_count() == 1 { (a, b, false) } else { (b, a, true) };
    let (&[_], &[from, to]) = (round.local(), other.local()) else { return None };
    let center = round.at(0);
    let transform = Transform { position: other.transform.position - center, ..other.transform };
    let gap = Primitive::segment(from, to, transform).gap([round.radius, other.radius]);
    let gap = Gap { on_cores: [center, center + gap.on_cores[1]], ..gap };
    Some(if is_swapped { gap.swapped() } else { gap })
}

fn general_gap(a: &Part, b: &Part, margin: f64) -> Option<Gap> {
    let reach = (a.radius + b.radius) + margin;
    match separating_axis_test(a, b, reach) {
        Finding::Gap(gap) => Some(gap),
        Finding::OutOfReach => None,
        Finding::Unsure => {
            let (gap, search) = minkowski_gap(a, b, reach);
            search.is_continue().then_some(gap)
        }
    }
}

impl Gap {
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
