//! Where a part that moves in a straight line first meets another.

use core::ops::ControlFlow;

use super::difference::{Edge, Source, each_edge};
use super::{Part, gap};
use crate::wide::{Wide, least, most};

/// 2^-20. At a smaller slope a path meets an edge's line too vaguely, so the hit is found along the edge instead.
const GLANCING: f64 = 1.0 / (1 << 20) as f64;

/// A straight move. Its step is never normalized, which would round a path along an edge off that edge.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Not zero.
    pub step: Wide,
    pub step_length: f64,
    /// How many steps it goes: 1, or infinity.
    pub steps: f64,
}

/// The first meeting along a path.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub steps: f64,
    /// Out of `b`.
    pub normal: Wide,
    /// On `b`.
    pub point: Wide,
    /// Whether the normal is that of a cut of `a`, and of `b`.
    pub cuts: [bool; 2],
}

/// Returns where `a` first meets `b`. A point meets what it touches; any other part only what it goes on to overlap.
///
/// The caller finds out whether they overlap at the start. If they do, a hit at 0 or none may come back.
#[inline]
pub fn entry(a: &Part, path: Path, b: &Part) -> Option<Entry> {
    let is_ray = a.is_point();
    let line = Line::cross(a, path, b);
    let first = line.first?;
    if !(is_ray || line.pierces) {
        return None;
    }
    if first.steps > 0.0 {
        // What has no area cannot be overlapped, so a path that ends on it must hit, or the next would start beyond.
        let reached = first.steps < path.steps || (first.steps == path.steps && (is_ray || line.is_flat));
        return reached.then(|| first.entry(a, b));
    }
    entry_at_start(a, path, b, first)
}

/// The line meets `b` at or before the start, so the path starts on it, in it or past it.
#[inline(never)]
fn entry_at_start(a: &Part, path: Path, b: &Part, first: Crossing) -> Option<Entry> {
    let last = -Line::cross(a, Path { step: -path.step, ..path }, b).first?.steps;
    let is_tangent_ray = a.is_point() && b.radius > 0.0 && first.steps == 0.0;
    if last <= 0.0 && !is_tangent_ray {
        return None;
    }
    if first.steps == 0.0 {
        return Some(Entry { steps: 0.0, ..first.entry(a, b) });
    }
    let gap = gap(a, b);
    let blocked = a.is_point() || gap.normal.dot(path.step) > 0.0 || gap.cuts.contains(&true);
    blocked.then(|| Entry { steps: 0.0, normal: -gap.normal, point: gap.on_surfaces(a, b)[1], cuts: gap.cuts })
}

/// How the endless line of a path crosses the grown difference.
struct Line {
    first: Option<Crossing>,
    /// Whether the line passes through, rather than along, the boundary.
    pierces: bool,
    is_flat: bool,
}

#[derive(Clone, Copy)]
struct Crossing {
    steps: f64,
    /// Out of the difference, at any length.
    outward: Wide,
    source: Source,
    /// How far along the edge, or `None` at the rounded corner where it starts.
    share: Option<f64>,
}

impl Crossing {
    #[inline(always)]
    fn entry(&self, a: &Part, b: &Part) -> Entry {
        let normal = self.outward.direction();
        Entry {
            steps: self.steps,
            normal,
            point: self.source.witnesses(a, b, self.share.unwrap_or(0.0))[1] + normal * b.radius,
            cuts: if self.share.is_some() { self.source.cuts(a, b) } else { [false; 2] },
        }
    }
}

impl Line {
    /// Every verdict comes from which side of the line a corner is on. Edges that share a corner agree on that, so no
    /// line slips between them.
    #[inline(always)]
    fn cross(a: &Part, path: Path, b: &Part) -> Self {
        let (radius, step) = (a.radius + b.radius, path.step);
        let reach = radius * path.step_length;
        let (mut face, mut corner) = (None, None);
        let (mut leftmost, mut rightmost, mut follows_cut, mut edges) = (f64::NEG_INFINITY, f64::INFINITY, false, 0);
        let _ = each_edge(a, b, |edge| {
            let sides = [step.cross(edge.from), step.cross(edge.to)];
            (leftmost, rightmost, edges) = (most(leftmost, sides[0]), least(rightmost, sides[0]), edges + 1);
            if (sides[0] >= -reach) & (sides[1] <= reach) & (sides[0] > sides[1]) {
                face = earlier(face, cross_face(edge, sides, radius, step));
            }
            if sides[0].abs() <= reach {
                corner = earlier(corner, Some(cross_corner(edge, sides[0], radius, path)));
                follows_cut |= sides == [0.0; 2] && edge.source.cuts(a, b).contains(&true);
            }
            ControlFlow::Continue(())
        });
        Self {
            // A sharp corner has no normal of its own, so it counts only when the line meets no face.
            first: if radius == 0.0 { face.or(corner) } else { earlier(face, corner) },
            pierces: (leftmost > -reach && rightmost < reach) || follows_cut,
            is_flat: radius == 0.0 && edges <= 2,
        }
    }
}

#[inline(always)]
fn earlier(old: Option<Crossing>, new: Option<Crossing>) -> Option<Crossing> {
    match (&old, &new) {
        (Some(first), Some(second)) if second.steps < first.steps => new,
        _ => old.or(new),
    }
}

/// Crosses an edge that faces the line, moved outward by `radius`.
#[inline(always)]
fn cross_face(edge: &Edge, sides: [f64; 2], radius: f64, step: Wide) -> Option<Crossing> {
    let (approach, drift) = (step.cross(edge.span), step.dot(edge.span));
    let (mut lift, mut shift) = (0.0, 0.0);
    if radius > 0.0 {
        let length = edge.span.length();
        (lift, shift) = (radius * length, radius * drift / length);
        if sides[0] < shift || sides[1] > shift {
            return None;
        }
    }
    let share = (sides[0] - shift) / (sides[0] - sides[1]);
    let steps = if -approach > GLANCING * drift.abs() {
        (edge.from.cross(edge.span) + lift) / approach
    } else {
        (edge.from + edge.span * share + edge.span.right().direction() * radius).dot(step) / step.length_squared()
    };
    Some(Crossing { steps, outward: edge.span.right(), source: edge.source, share: Some(share) })
}

/// Crosses the circle about an edge's start, which the line passes at `side` times the step's length.
#[inline(always)]
fn cross_corner(edge: &Edge, side: f64, radius: f64, path: Path) -> Crossing {
    let (center, step, reach) = (edge.from, path.step, radius * path.step_length);
    let (ahead, half_chord) = (center.dot(step), libm::sqrt((reach - side) * (reach + side)));
    // Arranged so that an end on the circle gives exactly 1, and a start on it exactly 0.
    let steps = if (center - step).length_squared() == radius * radius && (center - step).dot(step) >= 0.0 {
        1.0
    } else if ahead > 0.0 {
        (center.length_squared() - radius * radius) / (ahead + half_chord)
    } else {
        (ahead - half_chord) / step.length_squared()
    };
    let outward = if radius > 0.0 { step.right() * side - step * half_chord } else { -step };
    Crossing { steps, outward, source: edge.source, share: None }
}
