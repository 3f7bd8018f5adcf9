//! The exact test of two paths.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{cast_shape_exactly, has_area, is_convex, parts_hit, pose_from_parts};
use jostle_narrow::{Pose, Shape, contact, separation};

use super::path::Path;
use crate::base::{Slot, aabb};
use crate::contacts::SweptHit;
use crate::scene::Scene;

/// When and where a body enters a target.
#[derive(Clone, Copy)]
pub(super) struct TimeOfImpact {
    pub fraction: f32,
    pub point: Vec2,
    /// Out of the target.
    pub normal: Vec2,
    /// The body's, and the target's.
    pub parts: [u32; 2],
}

impl TimeOfImpact {
    /// Leaves the tags at 0, to be read for all hits at once.
    #[inline]
    pub fn hit(self, scene: &Scene, body: Slot, target: Slot) -> SweptHit {
        let Self { fraction, point, normal, parts: [_, part] } = self;
        let point = scene.wrap().bring(point);
        SweptHit { ids: [body, target].map(|slot| scene.id(slot)), tags: [0; 2], fraction, point, normal, part }
    }

    /// Returns the time_of_impact as the target sees it.
    pub fn turned(self) -> Self {
        Self { normal: -self.normal, parts: [self.parts[1], self.parts[0]], ..self }
    }
}

/// Returns where one body enters another, unless they overlapped at the start. Both keep their final angles throughout.
#[inline]
pub(super) fn time_of_impact(scene: &Scene, body: &Path, target: &Path) -> Option<TimeOfImpact> {
    // Two swept bodies must agree, so both ask the same way round. A point goes first, to be cast as a ray.
    let rank = |slot: Slot| (scene.with_shape(slot, |shape, _| has_area(shape)), slot);
    let turn = scene.sets.swept.contains(target.slot) && rank(target.slot) < rank(body.slot);
    let (a, b) = if turn { (target, body) } else { (body, target) };
    let met = if scene.wrap().is_open() { cast_paths(scene, a, b) } else { first_image_met(scene, a, b) }?;
    Some(if turn { met.turned() } else { met })
}

/// A body that starts in one image of another enters none, so sliding over the seam of a floor is no hit.
#[inline(never)]
fn first_image_met(scene: &Scene, a: &Path, b: &Path) -> Option<TimeOfImpact> {
    let mut first = None::<TimeOfImpact>;
    let mut images = 0;
    let [own, other] = [a, b].map(|path| path.boxes(scene)[0]);
    let cast = |laps| {
        let met = cast_paths(scene, a, &b.image(scene.wrap(), laps));
        first = met.filter(|met| first.is_none_or(|first| met.fraction < first.fraction)).or(first);
        images += 1;
    };
    scene.wrap().each_image_along(own, a.translation() - b.translation(), || other, cast);
    first.filter(|_| images == 1 || !overlapped_at_start(scene, a, b))
}

#[inline(always)]
fn cast_paths(scene: &Scene, a: &Path, b: &Path) -> Option<TimeOfImpact> {
    scene.with_shape(a.slot, |shape_a, pose_a| {
        scene.with_shape(b.slot, |shape_b, pose_b| {
            let a = Traveler { path: a, shape: shape_a, rotation: pose_a.rotation() };
            cast(scene, &a, &Traveler { path: b, shape: shape_b, rotation: pose_b.rotation() })
        })
    })
}

/// Returns whether the bodies overlapped where their paths began, at the angles that they had then.
#[cold]
pub(super) fn overlapped_at_start(scene: &Scene, a: &Path, b: &Path) -> bool {
    let pose = |path: &Path| Pose::new(path.from, scene.start_angle(path.slot));
    scene.overlap_at([a.slot, b.slot], [pose(a), pose(b)])
}

struct Traveler<'a> {
    path: &'a Path,
    shape: &'a Shape,
    rotation: Vec2,
}

impl Traveler<'_> {
    #[inline(always)]
    fn start(&self) -> Pose {
        pose_from_parts(self.path.from, 0.0, self.rotation)
    }

    #[inline(always)]
    fn end(&self) -> Pose {
        pose_from_parts(self.path.to, 0.0, self.rotation)
    }
}

#[inline(always)]
fn cast(scene: &Scene, a: &Traveler<'_>, b: &Traveler<'_>) -> Option<TimeOfImpact> {
    let relative = a.path.translation() - b.path.translation();
    let has_turned = || scene.has_turned(a.path.slot) || scene.has_turned(b.path.slot);
    if relative == DVec2::ZERO {
        return has_turned().then(|| impact_by_turning(scene, a, b))?;
    }
    let length = relative.length() as f32;
    let met = match cast_shape_exactly(a.shape, a.start(), relative.to_array(), b.shape, b.start()) {
        Some(hit) => {
            // A turn that puts a body in the target has entered it: were that no hit, a spinning body could slip through.
            if hit.started_inside() && !has_turned() {
                return None;
            }
            let fraction = if hit.distance() < length { hit.distance() / length } else { 1.0 };
            let point = (hit.point().as_dvec2() + b.path.translation() * f64::from(fraction)).as_vec2();
            TimeOfImpact { fraction, point, normal: hit.normal(), parts: parts_hit(&hit) }
        }
        None => {
            let [bounds_a, bounds_b] = [a.path, b.path].map(|path| scene.bounds_at(path.slot, path.to));
            aabb::overlap(bounds_a, bounds_b).then(|| impact_at_the_end(a, b, relative, length))??
        }
    };
    (!has_turned() || !overlapped_at_start(scene, a.path, b.path)).then_some(met)
}

/// Catches bodies that keep their places relative to each other, and that a turn has made overlap.
fn impact_by_turning(scene: &Scene, a: &Traveler<'_>, b: &Traveler<'_>) -> Option<TimeOfImpact> {
    let contact = contact(a.shape, a.start(), b.shape, b.start())?;
    let met = TimeOfImpact { fraction: 0.0, point: contact.point(), normal: -contact.normal(), parts: contact.parts() };
    (!overlapped_at_start(scene, a.path, b.path)).then_some(met)
}

/// Looks back from the end of a path that missed.
///
/// The next step will judge from there, with other rounding. If it would find the body already in or past the target,
/// this step must report the hit, or neither would.
fn impact_at_the_end(a: &Traveler<'_>, b: &Traveler<'_>, relative: DVec2, length: f32) -> Option<TimeOfImpact> {
    let Some(hit) = cast_shape_exactly(a.shape, a.end(), (-relative).to_array(), b.shape, b.end()) else {
        return landing_on_an_edge(a, b, relative);
    };
    let normal = match hit.started_inside() {
        true => separation(b.shape, b.end(), a.shape, a.end())?.normal(),
        false => -hit.normal(),
    };
    // A hit farther back is on the surface that the path started from.
    (hit.distance() < 0.5 * length).then_some(TimeOfImpact {
        fraction: 1.0,
        point: hit.point(),
        normal,
        parts: parts_hit(&hit),
    })
}

/// Catches a path that, seen from its end, stops exactly on something flat. From there every direction leads away.
fn landing_on_an_edge(a: &Traveler<'_>, b: &Traveler<'_>, relative: DVec2) -> Option<TimeOfImpact> {
    let is_thick = |shape| is_convex(shape) && has_area(shape);
    if is_thick(a.shape) || is_thick(b.shape) {
        return None;
    }
    let touch = separation(b.shape, b.end(), a.shape, a.end()).filter(|touch| touch.distance() <= 0.0)?;
    let longer = cast_shape_exactly(a.shape, a.start(), (2.0 * relative).to_array(), b.shape, b.start())?;
    let next = cast_shape_exactly(a.shape, a.end(), relative.to_array(), b.shape, b.end());
    let is_left_to_next_step = next.is_some_and(|hit| hit.distance() == 0.0);
    (!is_left_to_next_step).then_some(TimeOfImpact {
        fraction: 1.0,
        point: touch.points()[0],
        normal: longer.normal(),
        parts: parts_hit(&longer),
    })
}
