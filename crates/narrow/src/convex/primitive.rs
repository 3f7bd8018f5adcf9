//! Closed forms for a point or a circle at the origin against a circle, a capsule or a rect: the commonest pairs.

use glam::{DVec2, Vec2};

use super::{Gap, Impact, Path, impact};
use crate::math::{Planar, Transform, least, most, sqrt};

/// A placed core that has closed forms.
#[derive(Clone, Copy)]
pub enum Primitive {
    Point(DVec2),
    Segment {
        from: DVec2,
        to: DVec2,
        span: DVec2,
    },
    /// With area.
    Rect {
        half: DVec2,
        transform: Transform,
    },
}

/// What a direct cast found.
pub enum DirectCast {
    Miss,
    Hit(Impact),
    /// They overlap at the start.
    Inside,
    /// The path starts on the target, ends on it or grazes it, and the general cast must apply the touching rules.
    Unsure,
}

impl Primitive {
    #[inline(always)]
    pub fn segment(a: Vec2, b: Vec2, transform: Transform) -> Self {
        let (from, span) = (transform.apply(a.into()), (b.as_dvec2() - a.as_dvec2()).turned(transform.rotation));
        if a == b { Self::Point(from) } else { Self::Segment { from, to: transform.apply(b.into()), span } }
    }

    /// Returns the gap from a circle at the origin to this core, given the radii of both.
    #[inline(always)]
    pub fn gap(self, radii: [f64; 2]) -> Gap {
        match self {
            Self::Point(point) => Gap::between_points([DVec2::ZERO, point], radii),
            Self::Segment { from, to, span } => {
                let (along, length_squared) = (-from.dot(span), span.length_squared());
                if along < 0.0 || along > length_squared {
                    return Gap::between_points([DVec2::ZERO, if along < 0.0 { from } else { to }], radii);
                }
                let (behind, length) = (from.perp_dot(span), sqrt(length_squared));
                let height = behind.abs();
                let normal = span.right() / (if behind > 0.0 { length } else { -length });
                Gap {
                    // Subtracted before the division, so that an exact touch gives exactly zero.
                    distance: (height - (radii[0] + radii[1]) * length) / length,
                    core_distance: height / length,
                    normal,
                    on_cores: [DVec2::ZERO, normal * (height / length)],
                    radii,
                    cuts: [false; 2],
                }
            }
            Self::Rect { half, transform } => {
                let (center, half) = in_rect(half, transform);
                let beyond = DVec2::new(center.x.abs() - half.x, center.y.abs() - half.y);
                let (outward, distance) = if least(beyond.x, beyond.y) > 0.0 {
                    (beyond / beyond.length(), beyond.length())
                } else {
                    (if beyond.x < beyond.y { DVec2::new(0.0, 1.0) } else { DVec2::X }, most(beyond.x, beyond.y))
                };
                let normal =
                    -DVec2::new(outward.x.copysign(center.x), outward.y.copysign(center.y)).turned(transform.rotation);
                Gap {
                    distance: distance - (radii[0] + radii[1]),
                    core_distance: distance,
                    normal,
                    on_cores: [DVec2::ZERO, normal * distance],
                    radii,
                    cuts: [false; 2],
                }
            }
        }
    }

    /// Casts a circle at the origin, or a ray if its radius is 0, at this core. The step may be zero.
    #[inline(always)]
    pub fn cast(self, path: Path, radii: [f64; 2]) -> DirectCast {
        let radius = radii[0] + radii[1];
        let crossing = match self {
            Self::Point(center) => cross_circle(center, radius, path),
            Self::Segment { from, to, span } => cross_capsule([from, to], span, radius, path),
            Self::Rect { half, transform } if radius == 0.0 => cross_rect(half, transform, path.step),
            Self::Rect { .. } => DirectCast::Unsure,
        };
        match crossing {
            DirectCast::Hit(impact) if impact.steps > path.steps => DirectCast::Miss,
            DirectCast::Hit(impact) if impact.steps > 0.0 && impact.steps < path.steps => {
                DirectCast::Hit(Impact { point: impact.point + impact.normal * radii[1], ..impact })
            }
            DirectCast::Hit(impact) if impact.steps < 0.0 => match self.gap(radii) {
                gap if gap.distance < 0.0 => DirectCast::Inside,
                gap if gap.distance > 0.0 && gap.normal.dot(path.step) < 0.0 => DirectCast::Miss,
                _ => DirectCast::Unsure,
            },
            DirectCast::Miss => DirectCast::Miss,
            _ => DirectCast::Unsure,
        }
    }
}

/// Returns the origin and the half size in a rect's frame. Turning back scales by the squared length of the rotation,
/// which is not quite 1, so the size is scaled alike.
#[inline(always)]
fn in_rect(half: DVec2, transform: Transform) -> (DVec2, DVec2) {
    (-transform.position.unturned(transform.rotation), half * transform.rotation.length_squared())
}

#[inline(always)]
fn hit(steps: f64, normal: DVec2, on_core: DVec2) -> DirectCast {
    DirectCast::Hit(Impact { steps, normal, point: on_core, cuts: [false; 2] })
}

#[inline(always)]
fn cross_circle(center: DVec2, radius: f64, path: Path) -> DirectCast {
    let (side, reach) = (path.step.perp_dot(center), radius * path.step_length);
    if side.abs() >= reach {
        return if side.abs() > reach { DirectCast::Miss } else { DirectCast::Unsure };
    }
    let (steps, outward) = impact::cross_circle(center, side, radius, path);
    hit(steps, outward / (reach * path.step_length), center)
}

#[inline(always)]
fn cross_capsule(ends: [DVec2; 2], span: DVec2, radius: f64, path: Path) -> DirectCast {
    let (sides, reach) = (ends.map(|end| path.step.perp_dot(end)), radius * path.step_length);
    let (left, right) = (most(sides[0], sides[1]), least(sides[0], sides[1]));
    if (left < -reach) | (right > reach) {
        return DirectCast::Miss;
    }
    if (left == right) | (left == -reach) | (right == reach) {
        return DirectCast::Unsure;
    }
    // Indexed, not branched on, since which side faces the path is a coin toss.
    let flip = usize::from(sides[0] < sides[1]);
    let (from, to, span) = (ends[flip], ends[1 - flip], span * [1.0, -1.0][flip]);
    match impact::cross_edge(from, span, [left, right], radius, path.step) {
        Ok((steps, share)) => hit(steps, span.right().direction(), from + span * share),
        Err(passes_start) => match cross_circle(if passes_start { from } else { to }, radius, path) {
            DirectCast::Miss => DirectCast::Unsure,
            crossing => crossing,
        },
    }
}

#[inline(always)]
fn cross_rect(half: DVec2, transform: Transform, step: DVec2) -> DirectCast {
    let ((start, reach), step) = (in_rect(half, transform), step.unturned(transform.rotation));
    let near = DVec2::new(-reach.x.copysign(step.x), -reach.y.copysign(step.y));
    let enter = DVec2::new((near.x - start.x) / step.x, (near.y - start.y) / step.y);
    let leave = DVec2::new((-near.x - start.x) / step.x, (-near.y - start.y) / step.y);
    let (first, last) = (most(enter.x, enter.y), least(leave.x, leave.y));
    // A path along a side divides 0 by 0.
    if enter.x.is_nan() | enter.y.is_nan() | leave.x.is_nan() | leave.y.is_nan() | (first == last) {
        return DirectCast::Unsure;
    }
    if (first > last) | (last < 0.0) {
        return DirectCast::Miss;
    }
    let (at, axis) = (start + step * first, usize::from(enter.x < enter.y));
    let normal = [DVec2::new(-(1f64.copysign(step.x)), 0.0), DVec2::new(0.0, -(1f64.copysign(step.y)))][axis];
    let on_face = [DVec2::new(near.x, at.y), DVec2::new(at.x, near.y)][axis];
    hit(first, normal.turned(transform.rotation), transform.apply(on_face / transform.rotation.length_squared()))
}
