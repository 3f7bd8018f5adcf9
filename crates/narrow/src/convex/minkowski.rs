//! The edges of the Minkowski difference `b - a` of two cores, by merging their edges in order of angle.
//!
//! It takes time linear in their corners, and no storage.

use core::ops::ControlFlow;

use glam::{DVec2, Vec2};

use super::Part;
use crate::math::{Planar, least, most, unit_clamp};

/// A counter-clockwise edge of the difference. A difference of two points has one, of length zero.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: DVec2,
    pub to: DVec2,
    /// `to - from`, with less rounding.
    pub span: DVec2,
    pub features: Features,
}

/// The corners whose difference starts an edge, and which cores it runs along: both if their edges are parallel.
#[derive(Clone, Copy, Default)]
pub struct Features {
    pub corner_a: u32,
    pub corner_b: u32,
    pub along_a: bool,
    pub along_b: bool,
}

impl Features {
    /// Returns whether the edge runs along a cut of `a`, and of `b`.
    #[inline(always)]
    pub fn cuts(self, a: &Part, b: &Part) -> [bool; 2] {
        [self.along_a && a.is_cut(self.corner_a as usize), self.along_b && b.is_cut(self.corner_b as usize)]
    }

    /// Returns the points of the two cores whose difference lies `share` of the way along the edge.
    #[inline(always)]
    pub fn witnesses(self, a: &Part, b: &Part, share: f64) -> [DVec2; 2] {
        let (corner_a, corner_b) = (self.corner_a as usize, self.corner_b as usize);
        let (on_a, on_b) = (a.at(corner_a), b.at(corner_b));
        match (self.along_a, self.along_b) {
            (false, false) => [on_a, on_b],
            (true, false) => [on_a + a.span(corner_a) * share, on_b],
            (false, true) => [on_a, on_b + b.span(corner_b) * share],
            (true, true) => {
                // Parallel edges face each other along a stretch. Its middle is the point that users expect.
                let (span_a, span_b) = (a.span(corner_a), b.span(corner_b));
                let (size_a, size_b) = (span_a.size(), span_b.size());
                let travel = share * (size_a + size_b);
                let travel_a = (most(travel - size_b, 0.0) + least(travel, size_a)) * 0.5;
                let (share_a, share_b) = (unit_clamp(travel_a / size_a), unit_clamp((travel - travel_a) / size_b));
                [on_a + span_a * share_a, on_b + span_b * share_b]
            }
        }
    }
}

/// A walk around one core.
struct Walk<'a> {
    corners: &'a [Vec2],
    rotation: DVec2,
    corner: usize,
    next: usize,
    /// Where `corner` lies, from the core's own origin.
    at: DVec2,
    span: DVec2,
    edges_left: usize,
}

/// Splits directions into two half turns, so that a cross product can order those within each.
#[inline(always)]
fn descends(span: DVec2) -> bool {
    (span.y < 0.0) | ((span.y == 0.0) & (span.x < 0.0))
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn step(&mut self) {
        self.corner = self.next;
        self.next = if self.next + 1 == self.corners.len() { 0 } else { self.next + 1 };
        let from = DVec2::from(self.corners[self.corner]);
        self.at = from.turned(self.rotation);
        self.span = (DVec2::from(self.corners[self.next]) - from).turned(self.rotation);
    }

    /// Starts at the lowest corner, from which the edges' angles rise from 0 to a full turn.
    #[inline(always)]
    fn from_lowest(corners: &'a [Vec2], rotation: DVec2) -> Self {
        let last = corners.len() - 1;
        let falls = |from: Vec2, to: Vec2| descends((to.as_dvec2() - from.as_dvec2()).turned(rotation));
        let closing_falls = falls(corners[last], corners[0]);
        let (mut lowest, mut fell) = (0, closing_falls);
        for (corner, ends) in corners.windows(2).enumerate() {
            let falling = falls(ends[0], ends[1]);
            lowest = if fell & !falling { corner } else { lowest };
            fell = falling;
        }
        lowest = if fell & !closing_falls { last } else { lowest };
        let zero = DVec2::ZERO;
        let mut walk = Self { corners, rotation, corner: 0, next: lowest, at: zero, span: zero, edges_left: last + 1 };
        walk.step();
        walk
    }
}

/// Calls `visit` with each edge in order, until it breaks. Neighboring edges share an end to the bit.
#[inline(always)]
pub fn each_edge(a: &Part, b: &Part, mut visit: impl FnMut(&Edge) -> ControlFlow<()>) -> ControlFlow<()> {
    let offset = b.transform.position - a.transform.position;
    let (corners_a, corners_b) = (a.local(), b.local());
    // A half turn negates `a` and keeps it counter-clockwise.
    let (rotation_a, rotation_b) = (-a.transform.rotation, b.transform.rotation);

    if corners_a.len() == 1 || corners_b.len() == 1 {
        let along_b = corners_a.len() == 1;
        let (lone, ring, rotation) = match along_b {
            true => (DVec2::from(corners_a[0]).turned(rotation_a), corners_b, rotation_b),
            false => (DVec2::from(corners_b[0]).turned(rotation_b), corners_a, rotation_a),
        };
        let (offset, mut corner) = (offset + lone, ring.len() - 1);
        let mut local = DVec2::from(ring[corner]);
        let mut from = offset + local.turned(rotation);
        for (next, &next_local) in ring.iter().enumerate() {
            let next_local = next_local.as_dvec2();
            let (to, span) = (offset + next_local.turned(rotation), (next_local - local).turned(rotation));
            let (corner_a, corner_b) = if along_b { (0, corner as u32) } else { (corner as u32, 0) };
            visit(&Edge { from, to, span, features: Features { corner_a, corner_b, along_a: !along_b, along_b } })?;
            (corner, local, from) = (next, next_local, to);
        }
        return ControlFlow::Continue(());
    }

    let (mut a, mut b) = (Walk::from_lowest(corners_a, rotation_a), Walk::from_lowest(corners_b, rotation_b));
    let mut from = offset + (a.at + b.at);
    while a.edges_left + b.edges_left > 0 {
        let (along_a, along_b) = if a.edges_left == 0 || b.edges_left == 0 {
            (a.edges_left > 0, b.edges_left > 0)
        } else if descends(a.span) != descends(b.span) {
            (descends(b.span), descends(a.span))
        } else {
            let turn = a.span.perp_dot(b.span);
            (turn.is_nan() || turn >= 0.0, turn <= 0.0)
        };
        let features = Features { corner_a: a.corner as u32, corner_b: b.corner as u32, along_a, along_b };
        let mut span = DVec2::ZERO;
        if along_a {
            (span, a.edges_left) = (a.span, a.edges_left - 1);
            a.step();
        }
        if along_b {
            (span, b.edges_left) = (span + b.span, b.edges_left - 1);
            b.step();
        }
        let to = offset + (a.at + b.at);
        visit(&Edge { from, to, span, features })?;
        from = to;
    }
    ControlFlow::Continue(())
}
