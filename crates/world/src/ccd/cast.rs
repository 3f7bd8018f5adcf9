//! The exact test of two paths.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{cast_shape_exactly, has_area, is_convex, parts_hit, pose_from_parts};
use jostle_narrow::{Pose, Shape, contact, separation};

use super::path::Path;
use crate::base::{Laps, Slot, aabb};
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

    /// Returns the impact as the target sees it.
    pub fn turned(self) -> Self {
        Self { normal: -self.normal, parts: [self.parts[1], self.parts[0]], ..self }
    }
}

/// What a path does to a target.
#[derive(Clone, Copy)]
pub(super) enum Cast {
    Misses,
    /// They overlapped at the start, so it is no hit. It tells where the body goes further in, if it does.
    StartsInside(Option<TimeOfImpact>),
    Enters(TimeOfImpact),
}

impl Cast {
    #[inline(always)]
    pub fn entry(self) -> Option<TimeOfImpact> {
        if let Self::Enters(met) = self { Some(met) } else { None }
    }

    #[inline(always)]
    pub fn press(self) -> Option<TimeOfImpact> {
        if let Self::StartsInside(met) = self { met } else { None }
    }
}

/// Casts one body at another in their relative motion. Both keep their final angles throughout.
#[inline]
pub(super) fn time_of_impact(scene: &Scene, body: &Path, target: &Path) -> Cast {
    // Two swept bodies must agree, so both ask the same way round. A point goes first, to be cast as a ray.
    let rank = |slot: Slot| (scene.with_shape(slot, |shape, _| has_area(shape)), slot);
    let turn = scene.sets.swept.contains(target.slot) && rank(target.slot) < rank(body.slot);
    let (a, b) = if turn { (target, body) } else { (body, target) };
    match if scene.wrap().is_open() { cast_paths(scene, a, b, b.translation()) } else { cast_at_images(scene, a, b) } {
        Cast::Enters(met) if turn => Cast::Enters(met.turned()),
        Cast::StartsInside(met) if turn => Cast::StartsInside(met.map(TimeOfImpact::turned)),
        cast => cast,
    }
}

/// A body that starts in one image of another enters none, so sliding over the seam of a floor is no hit.
///
/// Each end is judged with `a` where it is stored, and `b` at an image of where that is. So one step's end and the next
/// one's start round alike, and nothing passes between them.
#[inline(never)]
fn cast_at_images(scene: &Scene, a: &Path, b: &Path) -> Cast {
    let wrap = scene.wrap();
    let [(stored_a, laps_a), (stored_b, laps_b)] = [a, b].map(|path| path.as_stored(scene));
    let mut first = None::<TimeOfImpact>;
    let mut starts_inside = false;
    let cast = |laps: Laps| {
        let at = |end: usize| [0, 1].map(|axis| laps[axis].saturating_add(laps_b[end][axis] - laps_a[end][axis]));
        let image = Path { slot: b.slot, from: wrap.image(stored_b.from, at(0)), to: wrap.image(stored_b.to, at(1)) };
        let cast = cast_paths(scene, &stored_a, &image, b.translation());
        starts_inside |= matches!(cast, Cast::StartsInside(_));
        let met = cast.entry().or(cast.press());
        first = met.filter(|met| first.is_none_or(|first| met.fraction < first.fraction)).or(first);
    };
    let [own, other] = [a, b].map(|path| path.boxes(scene)[0]);
    wrap.each_image_along(own, a.translation() - b.translation(), || other, cast);
    if starts_inside { Cast::StartsInside(first) } else { first.map_or(Cast::Misses, Cast::Enters) }
}

#[inline(always)]
fn cast_paths(scene: &Scene, a: &Path, b: &Path, travel: DVec2) -> Cast {
    scene.with_shape(a.slot, |shape_a, pose_a| {
        scene.with_shape(b.slot, |shape_b, pose_b| {
            let a = Traveler { path: a, shape: shape_a, rotation: pose_a.rotation() };
            cast(scene, &a, &Traveler { path: b, shape: shape_b, rotation: pose_b.rotation() }, travel)
        })
    })
}

/// Returns whether the bodies overlapped where their paths began, at the angles that they had then.
#[cold]
pub(super) fn overlapped_at_start(scene: &Scene, a: &Path, b: &Path) -> bool {
    let pose = |path: &Path| Pose::new(path.starting_in_range(scene).from, scene.start_angle(path.slot));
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

/// `travel` is how far `b` really goes, which its two ends need not tell.
#[inline(always)]
fn cast(scene: &Scene, a: &Traveler<'_>, b: &Traveler<'_>, travel: DVec2) -> Cast {
    let relative = a.path.translation() - b.path.translation();
    let has_turned = || scene.has_turned(a.path.slot) || scene.has_turned(b.path.slot);
    let length = relative.length() as f32;
    let met = if relative == DVec2::ZERO {
        has_turned().then(|| impact_by_turning(a, b)).flatten()
    } else if let Some(hit) = cast_shape_exactly(a.shape, a.start(), relative.to_array(), b.shape, b.start()) {
        let fraction = if hit.distance() < length { hit.distance() / length } else { 1.0 };
        let point = (hit.point().as_dvec2() + travel * f64::from(fraction)).as_vec2();
        let met = TimeOfImpact { fraction, point, normal: hit.normal(), parts: parts_hit(&hit) };
        // A turn that puts a body in the target has entered it: were that no hit, a spinning body could slip through.
        if hit.started_inside() && !has_turned() {
            return Cast::StartsInside((relative.dot(met.normal.into()) < 0.0).then_some(met));
        }
        Some(met)
    } else {
        let [bounds_a, bounds_b] = [a.path, b.path].map(|path| scene.bounds_at(path.slot, path.to));
        aabb::overlap(bounds_a, bounds_b).then(|| impact_at_the_end(a, b, relative, length)).flatten()
    };
    match met {
        None => Cast::Misses,
        Some(_) if has_turned() && overlapped_at_start(scene, a.path, b.path) => Cast::StartsInside(met),
        Some(met) => Cast::Enters(met),
    }
}

/// Catches bodies that keep their places relative to each other, and that a turn has made overlap.
fn impact_by_turning(a: &Traveler<'_>, b: &Traveler<'_>) -> Option<TimeOfImpact> {
    let contact = contact(a.shape, a.start(), b.shape, b.start())?;
    Some(TimeOfImpact { fraction: 0.0, point: contact.point(), normal: -contact.normal(), parts: contact.parts() })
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
