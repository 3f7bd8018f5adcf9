//! The time of impact of a part that moves in a straight line: a ray cast against the Minkowski difference.

use core::ops::ControlFlow;

use glam::DVec2;

use super::minkowski::{Features, each_edge};
use super::{DirectCast, Part, Segment, gap};
use crate::math::{NOISE, Planar, Transform, least, most, sqrt};

/// 2^-20. At a smaller slope a path meets an edge's line too vaguely, so the hit is found along the edge instead.
const GLANCING: f64 = 1.0 / (1 << 20) as f64;

/// A straight move. Its step is never normalized, which would round a path along an edge off that edge.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Not zero.
    pub step: DVec2,
    pub step_length: f64,
    /// How many steps it goes: 1, or infinity.
    pub steps: f64,
}

/// The time of impact, in steps along a path, and the contact there.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub steps: f64,
    /// Out of `b`.
    pub normal: DVec2,
    /// On `b`.
    pub point: DVec2,
    /// Whether the normal is that of a cut of `a`, and of `b`.
    pub cuts: [bool; 2],
}

/// Returns where `a` first meets `b`. A point meets what it touches; any other part only what it goes on to overlap.
///
/// The caller finds out whether they overlap at the start. If they do, a hit at 0 or none may come back.
#[inline]
pub fn impact(a: &Part, path: Path, b: &Part) -> Option<Impact> {
    if let (&[_], &[from, to]) = (a.local(), b.local()) {
        let center = a.at(0);
        let transform = Transform { position: b.transform.position - center, ..b.transform };
        match Segment::new(from, to, transform).cast(path, [a.radius, b.radius]) {
            DirectCast::Miss => return None,
            DirectCast::Hit(impact) => return Some(Impact { point: center + impact.point, ..impact }),
            DirectCast::Inside | DirectCast::Unsure => {}
        }
    }
    minkowski_impact(a, path, b)
}

fn minkowski_impact(a: &Part, path: Path, b: &Part) -> Option<Impact> {
    let is_ray = a.is_point();
    let line = Line::cross(a, path, b);
    let first = line.first?;
    if !(is_ray || line.pierces) {
        return None;
    }
    if first.steps > 0.0 {
        // What has no area cannot be overlapped, so a path that ends on it must hit, or the next would start beyond.
        let reached = first.steps < path.steps || (first.steps == path.steps && (is_ray || is_flat(a, b)));
        return reached.then(|| first.impact(a, b));
    }
    impact_at_start(a, path, b, first)
}

/// Returns whether the grown difference has no area.
fn is_flat(a: &Part, b: &Part) -> bool {
    let are_parallel = a.corner_count() <= 2 && b.corner_count() <= 2 && a.span(0).perp_dot(b.span(0)) == 0.0;
    are_parallel && a.radius + b.radius == 0.0
}

/// The line meets `b` at or before the start, so the path starts on it, in it or past it.
#[inline(never)]
fn impact_at_start(a: &Part, path: Path, b: &Part, first: Crossing) -> Option<Impact> {
    let last = -Line::cross(a, Path { step: -path.step, ..path }, b).first?.steps;
    let is_tangent_ray = a.is_point() && b.radius > 0.0 && first.steps == 0.0;
    if last <= 0.0 && !is_tangent_ray {
        return None;
    }
    if first.steps == 0.0 {
        return Some(Impact { steps: 0.0, ..first.impact(a, b) });
    }
    let gap = gap(a, b);
    let blocked = a.is_point() || gap.normal.dot(path.step) > 0.0 || gap.cuts.contains(&true);
    if blocked {
        return Some(Impact { steps: 0.0, normal: -gap.normal, point: gap.on_surfaces()[1], cuts: gap.cuts });
    }
    sinks(a, path.step * (last * 0.5), b, gap.distance).then(|| Impact { steps: 0.0, ..first.impact(a, b) })
}

/// Returns whether a move takes `a` deeper than it starts, or onto a cut. Within rounding of a corner, the normal at
/// the start may belong to either edge, so it cannot decide that.
fn sinks(a: &Part, by: DVec2, b: &Part, start: f64) -> bool {
    let later = gap(&a.moved(by), b);
    let noise = (a.aabb().magnitude() + b.aabb().magnitude()) * NOISE;
    later.distance < start - noise || later.cuts.contains(&true)
}

/// How the endless line of a path crosses the grown difference.
struct Line {
    first: Option<Crossing>,
    /// Whether the line passes through, rather than along, the boundary.
    pierces: bool,
}

#[derive(Clone, Copy)]
struct Crossing {
    steps: f64,
    /// Out of the difference, at any length.
    outward: DVec2,
    features: Features,
    /// How far along the edge, or `None` at the rounded corner where it starts.
    share: Option<f64>,
}

impl Crossing {
    #[inline(always)]
    fn impact(&self, a: &Part, b: &Part) -> Impact {
        let normal = self.outward.direction();
        Impact {
            steps: self.steps,
            normal,
            point: self.features.witnesses(a, b, self.share.unwrap_or(0.0))[1] + normal * b.radius,
            cuts: if self.share.is_some() { self.features.cuts(a, b) } else { [false; 2] },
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
        let (mut leftmost, mut rightmost, mut pierces) = (f64::NEG_INFINITY, f64::INFINITY, false);
        let _ = each_edge(a, b, |edge| {
            let (sides, features) = ([step.perp_dot(edge.from), step.perp_dot(edge.to)], edge.features);
            (leftmost, rightmost) = (most(leftmost, sides[0]), least(rightmost, sides[0]));
            if (sides[0] >= -reach) & (sides[1] <= reach) & (sides[0] > sides[1])
                && let Ok((steps, share)) = cross_edge(edge.from, edge.span, sides, radius, step)
            {
                face =
                    earlier(face, Some(Crossing { steps, outward: edge.span.right(), features, share: Some(share) }));
                if (sides[0] > -reach) & (sides[1] < reach) & (share > 0.0) & (share < 1.0) {
                    // A line enters a convex shape once.
                    (pierces, corner) = (true, None);
                    return ControlFlow::Break(());
                }
            }
            if sides[0].abs() <= reach {
                let (steps, outward) = cross_circle(edge.from, sides[0], radius, path);
                corner = earlier(corner, Some(Crossing { steps, outward, features, share: None }));
                // Along a cut, the line is inside the whole polygon.
                pierces |= sides == [0.0; 2] && features.cuts(a, b).contains(&true);
            }
            ControlFlow::Continue(())
        });
        Self {
            // A sharp corner has no normal of its own, so it counts only when the line meets no face.
            first: if radius == 0.0 { face.or(corner) } else { earlier(face, corner) },
            pierces: pierces || (leftmost > -reach && rightmost < reach),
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

/// Returns the steps to an edge that faces the line and is moved outward by `radius`, and how far along it they meet.
///
/// If the line passes beside the edge, the error says whether it does so at the edge's start.
#[inline(always)]
pub fn cross_edge(from: DVec2, span: DVec2, sides: [f64; 2], radius: f64, step: DVec2) -> Result<(f64, f64), bool> {
    let (approach, drift) = (step.perp_dot(span), step.dot(span));
    let (mut lift, mut shift) = (0.0, 0.0);
    if radius > 0.0 {
        let length = span.length();
        (lift, shift) = (radius * length, radius * drift / length);
        if (sides[0] < shift) | (sides[1] > shift) {
            return Err(sides[0] < shift);
        }
    }
    let share = (sides[0] - shift) / (sides[0] - sides[1]);
    let steps = if -approach > GLANCING * drift.abs() {
        (from.perp_dot(span) + lift) / approach
    } else {
        (from + span * share + span.right().direction() * radius).dot(step) / step.length_squared()
    };
    Ok((steps, share))
}

/// Returns the steps to a circle whose center is `side` over the step's length from the line, and the way out there.
#[inline(always)]
pub fn cross_circle(center: DVec2, side: f64, radius: f64, path: Path) -> (f64, DVec2) {
    let (step, reach) = (path.step, radius * path.step_length);
    let (ahead, half_chord) = (center.dot(step), sqrt((reach - side) * (reach + side)));
    // Arranged so that an end on the circle gives exactly 1, and a start on it exactly 0.
    let steps = if (center - step).length_squared() == radius * radius && (center - step).dot(step) >= 0.0 {
        1.0
    } else if ahead > 0.0 {
        (center.length_squared() - radius * radius) / (ahead + half_chord)
    } else {
        (ahead - half_chord) / step.length_squared()
    };
    (steps, if radius > 0.0 { step.right() * side - step * half_chord } else { -step })
}
