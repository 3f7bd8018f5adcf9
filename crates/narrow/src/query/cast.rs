//! What a ray, or a shape that moves in a straight line, meets first.

use core::cell::Cell;

use glam::{DVec2, Vec2};

use super::closest::{ClosestParts, Goal};
use super::contact::{contact, overlaps};
use super::placed::{Cost, Placed};
use crate::convex::{DirectCast, Impact, Part, Path, Segment, cast_at_rect, gap_within, impact};
use crate::math::{DAabb, NOISE, Planar, Transform};
use crate::shape::{Kind, has_area, is_convex};
use crate::{Pose, Ray, Shape};

/// Where a ray or a moving shape first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    distance: f32,
    point: Vec2,
    normal: Vec2,
    started_inside: bool,
    parts: [u32; 2],
}

impl Hit {
    #[inline]
    fn of(impact: &Impact, path: Path, origin: DVec2, parts: [u32; 2]) -> Self {
        Self {
            distance: (impact.steps * path.step_length) as f32,
            point: (origin + impact.point).as_vec2(),
            normal: impact.normal.as_vec2(),
            started_inside: false,
            parts,
        }
    }

    #[inline]
    fn inside(point: DVec2, normal: DVec2, parts: [u32; 2]) -> Self {
        Self { distance: 0.0, point: point.as_vec2(), normal: normal.as_vec2(), started_inside: true, parts }
    }

    /// Returns how far the ray or the shape traveled, as a length.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// Returns where they meet, on the surface of what was hit. After a start inside, it is a point in both.
    #[inline]
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// Returns the unit direction out of what was hit.
    ///
    /// After a start inside, it is against a ray's direction, or a shape's shortest way out.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Returns whether they overlapped before moving. A start that only touches is not inside.
    #[inline]
    pub fn started_inside(&self) -> bool {
        self.started_inside
    }

    /// Returns which part was hit: a compound's part as given, a polyline's segment, a tile grid's
    /// `row * columns + column`, and otherwise 0. Of parts that are met at once, it is the first.
    #[inline]
    pub fn part(&self) -> u32 {
        self.parts[1]
    }
}

/// Returns the part of the shape that moved, and then [`Hit::part`].
#[inline]
pub fn parts_hit(hit: &Hit) -> [u32; 2] {
    hit.parts
}

/// Returns the same hit at another point.
#[inline]
pub fn hit_at(hit: Hit, point: Vec2) -> Hit {
    Hit { point, ..hit }
}

/// Returns where the ray first meets the shape, whose boundary counts as part of it.
///
/// A ray that starts inside hits at 0. One that starts on the surface hits at 0 too, unless it points away.
#[inline]
pub fn cast_ray(shape: &Shape, pose: Pose, ray: Ray) -> Option<Hit> {
    let origin = ray.origin().as_dvec2();
    let steps = if ray.length() == f32::INFINITY { f64::INFINITY } else { 1.0 };
    let path = Path { step: ray.step, step_length: ray.step_length, steps };
    if !pose.is_finite() {
        return None;
    }
    let transform = Transform::relative_to(ray.origin(), pose);
    match direct_cast(0.0, path, shape, transform) {
        DirectCast::Miss => None,
        DirectCast::Hit(impact) => Some(Hit::of(&impact, path, origin, [0; 2])),
        DirectCast::Inside => Some(Hit::inside(origin, (-ray.direction()).into(), [0; 2])),
        DirectCast::Unsure => trace(origin, path, &Placed { shape, transform }),
    }
}

/// Returns where `a`, moved by `translation` without turning, begins to overlap `b`.
///
/// Shapes that overlap at the start hit at 0. From a touching start, `a` is free to move along or away from `b`, and
/// is stopped at 0 inward. A shape with no extent is cast as a ray. A translation that is not finite finds nothing.
#[inline]
pub fn cast_shape(a: &Shape, pose_a: Pose, translation: impl Into<Vec2>, b: &Shape, pose_b: Pose) -> Option<Hit> {
    let translation = translation.into();
    cast_shape_exactly(a, pose_a, [translation.x.into(), translation.y.into()], b, pose_b)
}

/// Is [`cast_shape`] for a translation that an `f32` would round, such as the difference of two positions.
pub fn cast_shape_exactly(a: &Shape, pose_a: Pose, translation: [f64; 2], b: &Shape, pose_b: Pose) -> Option<Hit> {
    let path = path_of(DVec2::new(translation[0], translation[1]))?;
    let (placed_a, placed_b) = Placed::pair(a, pose_a, b, pose_b)?;
    let origin = pose_a.position().as_dvec2();
    if let Some(radius) = a.round_radius() {
        // The kernel's rounding may find an overlap at a start that is just outside.
        let is_clear = || radius == 0.0 || !overlaps(a, pose_a, b, pose_b);
        match direct_cast(radius, path, b, placed_b.transform) {
            DirectCast::Miss if is_clear() => return None,
            DirectCast::Hit(impact) if is_clear() => return Some(Hit::of(&impact, path, origin, [0; 2])),
            _ => {}
        }
    }
    if passes_by(path, placed_b.transform.position, a.padded_radius() + b.padded_radius()) {
        return None;
    }
    if let Some(dot) = placed_a.only_part().filter(Part::is_point) {
        let transform = Transform { position: placed_b.transform.position - dot.at(0), ..placed_b.transform };
        let hit = trace(origin + dot.at(0), path, &Placed { shape: b, transform })?;
        return Some(Hit { parts: [dot.number, hit.part()], ..hit });
    }
    if let Some(contact) = contact(a, pose_a, b, pose_b) {
        return Some(Hit::inside(contact.point().into(), (-contact.normal()).into(), contact.parts()));
    }
    if path.step_length == 0.0 {
        return None;
    }
    first_impact(&placed_a, path, &placed_b).map(|(impact, parts)| Hit::of(&impact, path, origin, parts))
}

/// Is [`cast_shape`] for two parts. A cut counts as a face.
pub fn part_cast(a: &Part, translation: Vec2, b: &Part) -> Option<Hit> {
    let path = path_of(translation.into())?;
    if let Some(gap) = gap_within(a, b, 0.0).filter(|gap| gap.distance < 0.0) {
        return Some(Hit::inside(gap.shared_point(a, b), -gap.normal, [a.number, b.number]));
    }
    (path.step_length > 0.0)
        .then(|| impact(a, path, b))?
        .map(|impact| Hit::of(&impact, path, DVec2::ZERO, [a.number, b.number]))
}

/// Casts a circle at the origin, or a ray if its radius is 0, at a shape that has a closed form.
#[inline(always)]
fn direct_cast(radius: f64, path: Path, target: &Shape, transform: Transform) -> DirectCast {
    let round = |other: f32| Segment::point(transform.position).cast(path, [radius, other.into()]);
    let capsule = |a: Vec2, b: Vec2, other: f32| Segment::new(a, b, transform).cast(path, [radius, other.into()]);
    match target.0 {
        Kind::Point => round(0.0),
        Kind::Circle { radius } => round(radius),
        Kind::Capsule { a, b, radius } => capsule(a, b, radius),
        Kind::Segment { a, b } => capsule(a, b, 0.0),
        Kind::Rect { size } if radius == 0.0 && (size * 0.5).min_element() > 0.0 => {
            cast_at_rect((size * 0.5).into(), transform, path)
        }
        _ => DirectCast::Unsure,
    }
}

/// Returns whether the path stays further than `reach` from `center`.
#[inline]
fn passes_by(path: Path, center: DVec2, reach: f64) -> bool {
    let (reach, ahead) = (reach * path.step_length, path.step.dot(center));
    let end = path.steps * path.step.length_squared();
    (path.step.perp_dot(center).abs() > reach) | (ahead < -reach) | (ahead > end * (1.0 + NOISE) + reach)
}

#[inline]
fn path_of(step: DVec2) -> Option<Path> {
    let step_length = step.length();
    step_length.is_finite().then_some(Path { step, step_length, steps: 1.0 })
}

/// Casts a ray at a shape that is placed as seen from the ray's `origin`. The step may be zero.
fn trace(origin: DVec2, path: Path, target: &Placed) -> Option<Hit> {
    if passes_by(path, target.transform.position, target.shape.padded_radius()) {
        return None;
    }
    static POINT: Shape = Shape::point();
    let tip = Placed { shape: &POINT, transform: Transform::IDENTITY };
    let found = if path.step_length > 0.0 { Some(first_impact(&tip, path, target)) } else { None };
    // One convex part hits at 0 from inside. Among several, rounding may put the start between two.
    let may_be_inside = match found {
        Some(found) if is_convex(target.shape) || !has_area(target.shape) => {
            found.is_some_and(|(impact, _)| impact.steps == 0.0)
        }
        _ => true,
    };
    let read = |ClosestParts { a, b, gap, .. }: ClosestParts| Some((gap, [a.index, b.index], [0, b.number]));
    let start = if may_be_inside { ClosestParts::find(&tip, target, Goal::Deepest, read) } else { None };
    if let Some((_, _, numbers)) = start.filter(|(gap, ..)| gap.distance < 0.0) {
        return Some(Hit::inside(origin, -path.step.direction(), numbers));
    }
    let (impact, numbers) = found.unwrap_or_else(|| {
        let (gap, parts, numbers) = start?;
        let impact = Impact { steps: 0.0, normal: -gap.normal, point: DVec2::ZERO, cuts: gap.cuts };
        Some((hide_cuts(impact, &tip, DVec2::ZERO, target, parts), numbers))
    })?;
    Some(Hit::of(&impact, path, origin, numbers))
}

/// Returns the earliest entry of any part of `a` into any part of `b`, and their numbers. Ties go to the first parts.
#[inline(always)]
fn first_impact(a: &Placed, path: Path, b: &Placed) -> Option<(Impact, [u32; 2])> {
    match (a.only_part(), b.only_part()) {
        (Some(a), Some(b)) => Some((impact(&a, path, &b)?, [a.number, b.number])),
        _ => search_impacts(a, path, b),
    }
}

fn search_impacts(a: &Placed, path: Path, b: &Placed) -> Option<(Impact, [u32; 2])> {
    let (limit, mut first) = (Cell::new(path.steps), None::<(Impact, [u32; 2], [u32; 2])>);
    a.search_pairs(b, Cost::Steps(path.step), &limit, |part_a, part_b| {
        let Some(new) = impact(part_a, path, part_b).or_else(|| joint_impact(part_a, path, b, part_b)) else { return };
        let parts = [part_a.index, part_b.index];
        if first.as_ref().is_none_or(|(old, old_parts, _)| (new.steps, parts) < (old.steps, *old_parts)) {
            limit.set(new.steps);
            // A round shape meets a corner with its own normal, even if a cut happens to share it.
            let cuts = if part_a.radius + part_b.radius > 0.0 { [false; 2] } else { new.cuts };
            first = Some((Impact { cuts, ..new }, parts, [part_a.number, part_b.number]));
        }
    });
    first.map(|(impact, parts, numbers)| (hide_cuts(impact, a, path.step, b, parts), numbers))
}

/// Stops a segment that moves along its own line through a polyline's joint, where it only touches each neighbor.
#[inline]
fn joint_impact(segment: &Part, path: Path, b: &Placed, arriving: &Part) -> Option<Impact> {
    let is_bare_segment = |part: &Part| part.corner_count() == 2 && part.radius == 0.0;
    if !(is_bare_segment(segment) && is_bare_segment(arriving)) || segment.span(0).perp_dot(path.step) != 0.0 {
        return None;
    }
    let joint = arriving.at(1);
    let tip = segment.at(usize::from(segment.span(0).dot(path.step) > 0.0));
    if path.step.perp_dot(joint - tip) != 0.0 {
        return None;
    }
    let mut is_crossed = false;
    b.search((DAabb::around([DVec2::ZERO]), Transform::at(joint)), Cost::Overlap, &Cell::new(0.0), |leaving, _| {
        is_crossed |= is_bare_segment(&leaving)
            && leaving.at(0) == joint
            && path.step.perp_dot(arriving.span(0)) * path.step.perp_dot(leaving.span(0)) > 0.0;
    });
    is_crossed.then(|| impact(&Part::point(tip), path, arriving))?
}

/// From outside, a cut can be met only at its ends. Takes the normal of the outline there instead.
#[inline]
fn hide_cuts(impact: Impact, a: &Placed, step: DVec2, b: &Placed, [part_a, part_b]: [u32; 2]) -> Impact {
    let normal = match impact.cuts {
        [_, true] => b.nearest_on_outline(part_b, impact.point, step).map(|(_, normal)| normal),
        [true, _] => a.nearest_on_outline(part_a, impact.point - step * impact.steps, -step).map(|(_, normal)| -normal),
        [false, false] => None,
    };
    Impact { normal: normal.unwrap_or(impact.normal), ..impact }
}
