//! Where a shape's center of mass is, and how its mass is spread about it.
//!
//! A convex part is a polygon, a rectangle on each edge, and a sector at each corner. Their moments add up.

use std::f64::consts::TAU;

use glam::DVec2;
use jostle_narrow::internal::{Part, most, parts_near};
use jostle_narrow::{Pose, Shape};

use crate::base::aabb::EVERYWHERE;

/// 2^-24. A center nearer to the origin than this share of the shape's size is off it only by rounding.
const ROUNDING: f64 = 1.0 / (1 << 24) as f64;

/// The integrals of `1`, `r` and `r²` over a region.
#[derive(Clone, Copy, Default)]
struct Moments {
    area: f64,
    first: DVec2,
    second: f64,
}

impl Moments {
    /// Adds moments that were taken about `origin`.
    fn add(&mut self, origin: DVec2, other: Self) {
        self.area += other.area;
        self.first += other.first + origin * other.area;
        self.second += other.second + 2.0 * origin.dot(other.first) + origin.length_squared() * other.area;
    }

    /// About the corner from which the sides `a` and `b` lead.
    fn triangle(a: DVec2, b: DVec2) -> Self {
        let area = a.perp_dot(b) / 2.0;
        Self { area, first: (a + b) * (area / 3.0), second: (a.dot(a) + a.dot(b) + b.dot(b)) * (area / 6.0) }
    }

    /// About the corner from which the perpendicular sides `a` and `b` lead.
    fn rectangle(a: DVec2, b: DVec2) -> Self {
        let area = a.perp_dot(b).abs();
        Self { area, first: (a + b) * (area / 2.0), second: (a.dot(a) + b.dot(b)) * (area / 3.0) }
    }

    /// About the tip. `chord` leads from the start of its arc to the end.
    fn sector(radius: f64, angle: f64, chord: DVec2) -> Self {
        let area = angle * radius * radius / 2.0;
        Self { area, first: -chord.perp() * (radius * radius / 3.0), second: area * radius * radius / 2.0 }
    }

    /// About the part's first corner.
    fn of(part: &Part) -> Self {
        let radius = f64::from(part.radius());
        let count = part.corner_count();
        if count == 1 {
            return Self::sector(radius, TAU, DVec2::ZERO);
        }
        let outward = |edge: usize| -part.span(edge % count).perp().normalize_or_zero() * radius;
        let mut sum = Self::default();
        for edge in 0..count {
            let from = part.at(edge) - part.at(0);
            let to = from + part.span(edge);
            let [normal, next] = [outward(edge), outward(edge + 1)];
            sum.add(DVec2::ZERO, Self::triangle(from, to));
            if radius > 0.0 {
                sum.add(from, Self::rectangle(part.span(edge), normal));
                let angle = libm::atan2(normal.perp_dot(next).abs(), normal.dot(next));
                sum.add(to, Self::sector(radius, angle, next - normal));
            }
        }
        sum
    }
}

/// Returns the centroid, and the inertia about it of a unit of mass. Where parts overlap, each counts.
///
/// A shape with no area has its origin and 0.
pub(crate) fn centroid_and_inertia(shape: &Shape) -> (DVec2, f64) {
    let mut origin = None;
    let mut sum = Moments::default();
    // Taken about a corner, a small shape far from its origin loses no digits.
    parts_near(shape, Pose::IDENTITY, EVERYWHERE, |part| {
        sum.add(part.at(0) - *origin.get_or_insert(part.at(0)), Moments::of(&part));
    });
    let Some(origin) = origin.filter(|_| sum.area > 0.0) else { return (DVec2::ZERO, 0.0) };
    let mean = sum.first / sum.area;
    let inertia = most(sum.second / sum.area - mean.length_squared(), 0.0);
    let noise = inertia.sqrt() * ROUNDING;
    ((origin + mean).map(|axis| if axis.abs() < noise { 0.0 } else { axis }), inertia)
}

/// Returns how far the shape reaches from a point of its own.
pub(crate) fn radius_about(shape: &Shape, center: DVec2) -> f64 {
    let mut radius = 0.0;
    parts_near(shape, Pose::IDENTITY, EVERYWHERE, |part| {
        let farthest = part.corners().map(|corner| corner.distance(center)).fold(0.0, most);
        radius = most(radius, farthest + f64::from(part.radius()));
    });
    radius
}
