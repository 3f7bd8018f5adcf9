//! The signed distance between two parts.

use core::ops::ControlFlow;

use super::difference::{Source, each_edge};
use super::{Part, Simple};
use crate::wide::{NOISE, Place, Wide, least, most, unit_clamp};

/// How far apart, or how deep in each other, two parts are.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Signed, between the surfaces.
    pub distance: f64,
    /// Signed, between the cores.
    pub core_distance: f64,
    /// From `a` toward `b`.
    pub normal: Wide,
    /// The points on the two cores that are `core_distance` apart along the normal.
    pub on_cores: [Wide; 2],
    pub radii: [f64; 2],
    /// Whether the distance is measured from a cut of `a`, and of `b`.
    pub cuts: [bool; 2],
}

/// Returns the signed distance. Points that coincide separate along +x.
pub fn gap(a: &Part, b: &Part) -> Gap {
    simple_gap(a, b).unwrap_or_else(|| Nearest::find(a, b, f64::INFINITY).0.gap(a, b))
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
    let place = Place { position: other.place.position - center, ..other.place };
    let gap = Simple::segment(from, to, place).gap([round.radius, other.radius]);
    let gap = Gap { on_cores: [center, center + gap.on_cores[1]], ..gap };
    Some(if is_swapped { gap.swapped() } else { gap })
}

fn general_gap(a: &Part, b: &Part, margin: f64) -> Option<Gap> {
    let (nearest, search) = Nearest::find(a, b, (a.radius + b.radius) + margin);
    search.is_continue().then(|| nearest.gap(a, b))
}

/// The edge of the difference that passes nearest the origin.
struct Nearest {
    distance_squared: f64,
    from: Wide,
    span: Wide,
    source: Source,
    /// Whether the difference has area, and the origin is behind each of its edges.
    enclosed: bool,
    /// Whether some edge alone shows that the parts are apart.
    cleared: bool,
}

impl Nearest {
    /// Gives up as soon as an edge shows that the cores are more than `reach` apart.
    #[inline(always)]
    fn find(a: &Part, b: &Part, reach: f64) -> (Self, ControlFlow<()>) {
        let (zero, source) = (Wide::ZERO, Source::default());
        let mut nearest =
            Self { distance_squared: f64::INFINITY, from: zero, span: zero, source, enclosed: true, cleared: false };
        // Widened, so that rounding in the squares leaves an exact touch to the exact test.
        let [reach_squared, radius_squared] =
            [reach, a.radius + b.radius].map(|length| length * length * (1.0 + NOISE));
        let mut edges = 0;
        let search = each_edge(a, b, |edge| {
            let (behind, length_squared) = (edge.from.cross(edge.span), edge.span.length_squared());
            let clears = |squared: f64| (behind < 0.0) & (behind * behind > squared * length_squared);
            if clears(reach_squared) {
                return ControlFlow::Break(());
            }
            nearest.cleared |= clears(radius_squared);
            edges += 1;
            nearest.enclosed &= behind > 0.0;
            let along = -edge.from.dot(edge.span);
            // Past its end, the next edge is at least as near.
            let distance_squared = match (along > 0.0, along < length_squared) {
                (false, _) => edge.from.length_squared(),
                (true, true) => behind * behind / length_squared,
                (true, false) => f64::INFINITY,
            };
            if distance_squared < nearest.distance_squared {
                nearest = Self { distance_squared, from: edge.from, span: edge.span, source: edge.source, ..nearest };
            }
            ControlFlow::Continue(())
        });
        nearest.enclosed &= edges > 2;
        (nearest, search)
    }

    #[inline(always)]
    fn gap(&self, a: &Part, b: &Part) -> Gap {
        let gap = self.measure(a, b);
        // A search with no margin would have given up. Whatever the rounding, the margin must not change the verdict.
        Gap { distance: if self.cleared { most(gap.distance, 0.0) } else { gap.distance }, ..gap }
    }

    #[inline(always)]
    fn measure(&self, a: &Part, b: &Part) -> Gap {
        let Self { from, span, source, enclosed, .. } = *self;
        let (radii, radius) = ([a.radius, b.radius], a.radius + b.radius);
        let (behind, along, length_squared) = (from.cross(span), -from.dot(span), span.length_squared());
        // Rounding can put a point that is inside just off an edge's start, and one beyond a sliver's tip behind it.
        let inside = enclosed && along > -behind;
        if length_squared > 0.0 && (along >= 0.0 || inside) {
            let length = libm::sqrt(length_squared);
            // A difference without area shows the origin its back as well as its front.
            let side = if behind > 0.0 && !inside { 1.0 } else { -1.0 };
            let height = behind * side;
            return Gap {
                // Subtracted before the division, so that an exact touch gives exactly zero.
                distance: (height - radius * length) / length,
                core_distance: height / length,
                normal: span.right() / (length * side),
                on_cores: source.witnesses(a, b, unit_clamp(along / length_squared)),
                radii,
                cuts: source.cuts(a, b),
            };
        }
        Gap { on_cores: source.witnesses(a, b, 0.0), ..Gap::between_points([Wide::ZERO, from], radii) }
    }
}

impl Gap {
    #[inline(always)]
    pub fn between_points(on_cores: [Wide; 2], radii: [f64; 2]) -> Self {
        let offset = on_cores[1] - on_cores[0];
        let core_distance = offset.length();
        let normal = if core_distance > 0.0 { offset / core_distance } else { Wide::X };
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
    pub fn on_surfaces(&self) -> [Wide; 2] {
        [self.on_cores[0] + self.normal * self.radii[0], self.on_cores[1] - self.normal * self.radii[1]]
    }

    /// Is [`Self::shared_point`] for cores that do not overlap.
    #[inline(always)]
    pub fn middle(&self) -> Wide {
        let near = most(self.core_distance - self.radii[1], -self.radii[0]);
        let far = least(self.core_distance + self.radii[1], self.radii[0]);
        self.on_cores[0] + self.normal * ((near + far) * 0.5)
    }

    /// Returns a point in both parts, or the middle of the gap if they are apart.
    #[inline]
    pub fn shared_point(&self, a: &Part, b: &Part) -> Wide {
        match (a.corner_count(), b.corner_count()) {
            _ if self.core_distance >= 0.0 => self.middle(),
            (1, _) => self.on_cores[0],
            (_, 1) => self.on_cores[1],
            _ => self.point_in_cores(a, b),
        }
    }

    /// The origin lies between the nearest edge and the one opposite. The same blend of their witnesses in `a` and
    /// in `b` therefore gives one point, and it is in both cores because they are convex.
    fn point_in_cores(&self, a: &Part, b: &Part) -> Wide {
        let mut opposite = None;
        let _ = each_edge(a, b, |edge| {
            let (side_from, side_to) = (self.normal.cross(edge.from), self.normal.cross(edge.to));
            if (side_from <= 0.0) & (side_to >= 0.0) & (side_from < side_to) {
                let share = side_from / (side_from - side_to);
                opposite = Some((edge.source, share, (edge.from + edge.span * share).dot(self.normal)));
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        let Some((source, share, beyond)) = opposite else { return self.on_cores[0] };
        let (near, far) = (self.on_cores[0], source.witnesses(a, b, share)[0]);
        near + (far - near) * unit_clamp(self.core_distance / (self.core_distance - beyond))
    }
}
