//! Closed forms for a point or a circle, which are the commonest pairs: the closest point on a segment or a polygon,
//! and ray casts against a capsule and, by the slab test, a rect.

use core::hint::select_unpredictable;

use glam::{DVec2, Vec2};

use super::{Gap, Impact, Part, Path, impact};
use crate::math::{NOISE, Planar, Transform, least, most, sqrt, unit_clamp};

/// A segment as seen from the point or the circle that it is tested against. Its ends may be equal.
#[derive(Clone, Copy)]
pub struct Segment {
    ends: [DVec2; 2],
    span: DVec2,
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

/// Returns the gap from a part of one corner to any other, or `None` if rounding could decide it.
#[inline(always)]
pub fn gap_from_point(round: &Part, other: &Part, reach: f64) -> Option<Gap> {
    let center = round.at(0);
    let transform = Transform { position: other.transform.position - center, ..other.transform };
    let radii = [round.radius, other.radius];
    let gap = match *other.local() {
        [point] => Gap::between_points([DVec2::ZERO, transform.apply(point.into())], radii),
        [from, to] => Segment::new(from, to, transform).gap(radii, false),
        [_, _, half, _] if other.is_rect() => gap_to_rect(half.into(), transform, radii),
        _ => gap_to_polygon(other, transform, radii, reach)?,
    };
    Some(Gap { on_cores: [center, center + gap.on_cores[1]], ..gap })
}

#[inline(always)]
fn gap_to_rect(half: DVec2, transform: Transform, radii: [f64; 2]) -> Gap {
    let (center, half) = in_rect(half, transform);
    let beyond = center.abs() - half;
    let (outward, core_distance) = if least(beyond.x, beyond.y) > 0.0 {
        (beyond / beyond.length(), beyond.length())
    } else {
        (if beyond.x < beyond.y { DVec2::Y } else { DVec2::X }, most(beyond.x, beyond.y))
    };
    let normal = -outward.copysign(center).turned(transform.rotation);
    let on_cores = [DVec2::ZERO, normal * core_distance];
    Gap { distance: core_distance - (radii[0] + radii[1]), core_distance, normal, on_cores, radii, cuts: [false; 2] }
}

/// Returns the origin and the half size in a rect's frame. Turning back scales by the squared length of the rotation,
/// which is not quite 1, so the size is scaled alike.
#[inline(always)]
fn in_rect(half: DVec2, transform: Transform) -> (DVec2, DVec2) {
    (-transform.position.unturned(transform.rotation), half * transform.rotation.length_squared())
}

/// Measures from the origin to the nearest edge of a core that has area.
#[inline]
fn gap_to_polygon(polygon: &Part, transform: Transform, radii: [f64; 2], reach: f64) -> Option<Gap> {
    let corners = polygon.local();
    let center = transform.undo(DVec2::ZERO);
    let size = corners.iter().fold(0.0, |size, corner| most(corner.as_dvec2().size(), size));
    let noise = (center.size() + size) * NOISE;
    let (mut nearest, mut least_squared, mut is_inside) = (0, f64::INFINITY, true);
    let mut from = DVec2::from(*corners.last()?);
    for (end, to) in corners.iter().map(|&corner| corner.as_dvec2()).enumerate() {
        let (span, offset) = (to - from, center - from);
        let squared = (offset - span * unit_clamp(offset.dot(span) / span.length_squared())).length_squared();
        nearest = select_unpredictable(squared < least_squared, end, nearest);
        // By a clear margin, or rounding could put a point beyond a sliver's tip behind both its sides.
        is_inside &= span.perp_dot(offset) > span.size() * noise;
        least_squared = least(squared, least_squared);
        from = to;
    }

    let outer = reach + 4.0 * noise;
    if !is_inside & (least_squared * transform.rotation.length_squared() > outer * outer) {
        return Some(Gap::OUT_OF_REACH);
    }
    let edge = polygon.before(nearest);
    let gap = Segment::new(corners[edge], corners[nearest], transform).gap(radii, polygon.is_cut(edge));
    let side = select_unpredictable(is_inside, -1.0, 1.0);
    let distance = gap.core_distance * side - (radii[0] + radii[1]);
    let is_clear = least(gap.core_distance, distance.abs()) > 2.0 * noise;
    is_clear.then_some(Gap { distance, core_distance: gap.core_distance * side, normal: gap.normal * side, ..gap })
}

impl Segment {
    #[inline(always)]
    pub fn point(at: DVec2) -> Self {
        Self { ends: [at; 2], span: DVec2::ZERO }
    }

    #[inline(always)]
    pub fn new(a: Vec2, b: Vec2, transform: Transform) -> Self {
        let span = (b.as_dvec2() - a.as_dvec2()).turned(transform.rotation);
        Self { ends: [transform.apply(a.into()), transform.apply(b.into())], span }
    }

    /// Returns the gap from a circle at the origin, given the radii of both.
    #[inline(always)]
    fn gap(self, radii: [f64; 2], is_cut: bool) -> Gap {
        let Self { ends: [from, to], span } = self;
        let (along, length_squared) = (-from.dot(span), span.length_squared());
        if along < 0.0 || along > length_squared || length_squared == 0.0 {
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
            cuts: [false, is_cut],
        }
    }

    /// Casts a circle at the origin, or a ray if its radius is 0. The step may be zero.
    #[inline(always)]
    pub fn cast(self, path: Path, radii: [f64; 2]) -> DirectCast {
        let radius = radii[0] + radii[1];
        let crossing = match self.span {
            DVec2::ZERO => cross_circle(self.ends[0], radius, path),
            _ => cross_capsule(self.ends, self.span, radius, path),
        };
        match crossing {
            DirectCast::Hit(impact) if impact.steps < 0.0 => match self.gap(radii, false) {
                gap if gap.distance < 0.0 => DirectCast::Inside,
                gap if gap.distance > 0.0 && gap.normal.dot(path.step) < 0.0 => DirectCast::Miss,
                _ => DirectCast::Unsure,
            },
            DirectCast::Hit(impact) => along(path, Impact { point: impact.point + impact.normal * radii[1], ..impact }),
            _ => crossing,
        }
    }
}

/// Holds an impact that is not behind the start against the ends of the path.
#[inline(always)]
fn along(path: Path, impact: Impact) -> DirectCast {
    match impact.steps {
        steps if steps > path.steps => DirectCast::Miss,
        steps if steps > 0.0 && steps < path.steps => DirectCast::Hit(impact),
        _ => DirectCast::Unsure,
    }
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

/// Casts a ray from the origin at a rect that has area. The step may be zero.
#[inline(always)]
pub fn cast_at_rect(half: DVec2, transform: Transform, path: Path) -> DirectCast {
    let (start, reach) = in_rect(half, transform);
    let step = path.step.unturned(transform.rotation);
    let near = -reach.copysign(step);
    let (enter, leave) = ((near - start) / step, (-near - start) / step);
    let (first, last) = (most(enter.x, enter.y), least(leave.x, leave.y));
    // A path along a side divides 0 by 0.
    if enter.is_nan() | leave.is_nan() | (first == last) {
        return DirectCast::Unsure;
    }
    if (first > last) | (last < 0.0) {
        return DirectCast::Miss;
    }
    if (first < 0.0) & (last > 0.0) {
        return DirectCast::Inside;
    }
    let (at, axis) = (start + step * first, usize::from(enter.x < enter.y));
    let normal = [DVec2::new(-(1f64.copysign(step.x)), 0.0), DVec2::new(0.0, -(1f64.copysign(step.y)))][axis];
    let on_face = [DVec2::new(near.x, at.y), DVec2::new(at.x, near.y)][axis];
    let point = transform.apply(on_face / transform.rotation.length_squared());
    along(path, Impact { steps: first, normal: normal.turned(transform.rotation), point, cuts: [false; 2] })
}
