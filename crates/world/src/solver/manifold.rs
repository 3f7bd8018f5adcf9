//! Contact manifolds: the one or two points at which two convex parts may press on each other.

use std::cmp::Ordering;

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, least, most};

use crate::base::Slot;
use crate::contacts::{PairManifold, pair_order};

/// The sine of 7°. An edge that stands more nearly along the normal than this touches only with its end.
const LEAST_FLATNESS: f64 = 1.0 / 8.0;

/// The load of a contact that took no impulse in the last step.
const UNPRESSED: [f32; 4] = [-1.0, 0.0, 0.0, 0.0];

/// It fills a cache line, and the last three quarters each load as one vector.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Manifold {
    /// The lower first.
    pub slots: [Slot; 2],
    /// The number of each body's convex part.
    pub parts: [u32; 2],
    /// From the first body toward the second.
    pub normal: Vec2,
    /// Negative in an overlap, and infinite for a second point that is not there.
    pub gaps: [f32; 2],
    /// From the position of the first dynamic body. Two are in order along the tangent.
    pub points: [Vec2; 2],
    /// Those of the last step. The first is negative if the contact took no impulse then.
    pub load: [f32; 4],
}

impl Manifold {
    /// What an empty lane holds.
    pub const NONE: Self = Self::single([0; 2], Vec2::ZERO, Vec2::ZERO, f32::INFINITY);

    #[inline]
    pub const fn single(slots: [Slot; 2], normal: Vec2, point: Vec2, gap: f32) -> Self {
        Self { slots, parts: [0; 2], normal, points: [point; 2], gaps: [gap, f32::INFINITY], load: UNPRESSED }
    }

    #[inline]
    pub fn has_second_point(&self) -> bool {
        self.gaps[1] < f32::INFINITY
    }

    #[inline]
    pub fn key(&self) -> (u64, u64) {
        (pair_order(self.slots), pair_order(self.parts))
    }

    /// Orders manifolds by their points, and then by the rest of their geometry.
    pub fn compare_places(&self, other: &Self) -> Ordering {
        let numbers =
            |each: &Self| [each.points[0], each.points[1], each.normal, each.gaps.into()].map(|at| at.to_array());
        let [own, others] = [numbers(self), numbers(other)];
        let orders = own.as_flattened().iter().zip(others.as_flattened()).map(|(a, b)| a.total_cmp(b));
        orders.fold(Ordering::Equal, Ordering::then)
    }

    /// Returns the middle of its points.
    #[inline]
    pub fn middle(&self) -> DVec2 {
        self.points[0].as_dvec2().midpoint(self.points[1].as_dvec2())
    }

    /// Takes two points only if `turns`, and otherwise their middle.
    #[inline]
    pub fn of_pair(slots: [Slot; 2], found: &PairManifold, turns: bool) -> Self {
        let [first, second] = found.points;
        let mut manifold = Self::single(slots, found.normal, first.anchor, first.separation);
        if found.count == 2 && turns {
            let is_in_order = found.normal.perp_dot(second.anchor - first.anchor) >= 0.0;
            let [low, high] = if is_in_order { [first, second] } else { [second, first] };
            manifold.points = [low.anchor, high.anchor];
            manifold.gaps = [low.separation, high.separation];
        } else if found.count == 2 {
            manifold.points = [first.anchor.midpoint(second.anchor); 2];
            manifold.gaps[0] = least(first.separation.into(), second.separation.into()) as f32;
        }
        manifold
    }

    /// Spreads the contact to the ends of the stretch in which the parts' facing edges lie against each other, if those
    /// are within `margin`. Points are put on the second part, since the first may only stand for a longer surface.
    pub fn clip(&mut self, [first, second]: [&Part; 2], margin: f32) {
        let normal = self.normal.as_dvec2();
        let base = Edge::facing(first, normal, 1.0);
        let edge = Edge::facing(second, normal, -1.0);
        let ends = base.ends.map(|end| least(most(end.x, edge.ends[0].x), edge.ends[1].x));
        let gaps = ends.map(|along| (edge.height(along) - base.height(along)) as f32);
        let points = ends.map(|along| (normal.perp() * along + normal * edge.height(along)).as_vec2());
        let deeper = usize::from(gaps[1] < gaps[0]);
        if ends[0] < ends[1] && gaps[1 - deeper] <= margin + most(gaps[deeper].into(), 0.0) as f32 {
            self.points = points;
            self.gaps = gaps;
        } else {
            self.points = [points[deeper]; 2];
            self.gaps = [gaps[deeper], f32::INFINITY];
        }
    }

    /// Returns the manifold as the second body sees it.
    #[inline]
    pub fn turned(mut self) -> Self {
        self.slots.reverse();
        self.parts.reverse();
        self.normal = -self.normal;
        if self.has_second_point() {
            self.points.reverse();
            self.gaps.reverse();
        }
        self
    }
}

/// A stretch of a part's boundary, as `[along the tangent, along the normal]`. The ends are in order, and may be one.
struct Edge {
    ends: [DVec2; 2],
}

impl Edge {
    /// Returns the flatter edge at the corner that reaches furthest along `side * normal`.
    fn facing(part: &Part, normal: DVec2, side: f64) -> Self {
        let count = part.corner_count();
        let corner = |number: usize| {
            let corner = part.at(number % count);
            DVec2::new(normal.perp_dot(corner), normal.dot(corner) + side * f64::from(part.radius()))
        };
        let further = |a: (usize, DVec2), b: (usize, DVec2)| if side * b.1.y > side * a.1.y { b } else { a };
        let (number, tip) = (1..count).map(|number| (number, corner(number))).fold((0, corner(0)), further);
        let [before, after] = [corner(number + count - 1), corner(number + 1)];
        let [back, on] = [(before - tip).abs(), (after - tip).abs()];
        let (other, span) = if back.x * on.y > on.x * back.y { (before, back) } else { (after, on) };
        let other = if span.x > LEAST_FLATNESS * span.y { other } else { tip };
        Self { ends: if other.x < tip.x { [other, tip] } else { [tip, other] } }
    }

    /// Beyond an end, it is that end's.
    fn height(&self, along: f64) -> f64 {
        let [low, high] = self.ends;
        if along <= low.x || along >= high.x {
            return if along <= low.x { low.y } else { high.y };
        }
        low.y + (high.y - low.y) * ((along - low.x) / (high.x - low.x))
    }
}
