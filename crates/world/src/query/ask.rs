//! The queries. Each finds candidates in the trees, and tests them exactly with the narrow crate.

use glam::Vec2;
use jostle_narrow::internal::{covers_point, distance_to_point, local_bounds, parts_near, pose_from_parts, ray_from};
use jostle_narrow::{Hit, Pose, Ray, Shape, ShapeView, cast_ray, cast_shape, overlaps};

use super::Query;
use super::found::{CastHit, Found, List, Nearby};
use crate::base::{Aabb, BodyId, Laps, NO_LAPS, Slot, aabb, slot_of};
use crate::bodies::BodyRef;
use crate::bvh::{Around, Beam, Inside, Probe};
use crate::scene::Tier;
use crate::surface::one_way;

/// 2^-20. The part that was hit lies within this share of its body's size of the rounded point.
const NEAR: f32 = 1.0 / (1 << 20) as f32;

/// A box that moves in a straight line.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub start: Aabb,
    /// Of unit length.
    pub direction: Vec2,
    pub length: f32,
}

impl<F: Fn(BodyRef<'_>) -> bool> Query<'_, F> {
    /// Yields, in order of id, the bodies that cover a point. A boundary counts.
    pub fn at_point(&self, point: impl Into<Vec2>) -> Found<BodyId> {
        let point = point.into();
        if !point.is_finite() {
            return Found::new(List::new());
        }
        let point = self.scene.wrap().bring(point);
        self.ids_in(box_at(point), |shape, pose| covers_point(shape, pose, point))
    }

    /// Yields, in order of id, the bodies that overlap a shape. Those that only touch it do not.
    pub fn overlapping(&self, shape: &Shape, pose: Pose) -> Found<BodyId> {
        if !pose.is_finite() {
            return Found::new(List::new());
        }
        let pose = self.in_range(pose);
        self.ids_in(box_around(shape, pose), |other, other_pose| overlaps(shape, pose, other, other_pose))
    }

    /// Returns the first body that a ray meets, by the rules of [`cast_ray`]. A tie goes to the lower id.
    pub fn ray(&self, ray: Ray) -> Option<CastHit> {
        let ray = ray_from(ray, self.scene.wrap().bring(ray.origin()));
        self.first_along(Sweep::of(ray), |shape, pose| cast_ray(shape, pose, ray))
    }

    /// Yields where a ray first meets each body, nearest first and then by id.
    pub fn ray_all(&self, ray: Ray) -> Found<CastHit> {
        let ray = ray_from(ray, self.scene.wrap().bring(ray.origin()));
        self.all_along(Sweep::of(ray), |shape, pose| cast_ray(shape, pose, ray))
    }

    /// Returns the first body that a shape runs into, by the rules of [`cast_shape`]. A tie goes to the lower id.
    pub fn cast(&self, shape: &Shape, pose: Pose, translation: impl Into<Vec2>) -> Option<CastHit> {
        let translation = translation.into();
        let pose = self.in_range(pose);
        let sweep = Sweep::by(shape, pose, translation)?;
        self.first_along(sweep, |other, other_pose| cast_shape(shape, pose, translation, other, other_pose))
    }

    /// Yields where a shape first runs into each body, nearest first and then by id.
    pub fn cast_all(&self, shape: &Shape, pose: Pose, translation: impl Into<Vec2>) -> Found<CastHit> {
        let translation = translation.into();
        let pose = self.in_range(pose);
        let Some(sweep) = Sweep::by(shape, pose, translation) else { return Found::new(List::new()) };
        self.all_along(sweep, |other, other_pose| cast_shape(shape, pose, translation, other, other_pose))
    }

    /// Yields the `count` bodies whose surfaces are nearest to a point, nearest first and then by id.
    pub fn nearest(&self, point: impl Into<Vec2>, count: usize) -> Found<Nearby> {
        let point = point.into();
        let mut found = match self.scene.wrap() {
            _ if !point.is_finite() || count == 0 => List::new(),
            wrap if wrap.is_open() => self.nearest_of_image(point, count, NO_LAPS),
            wrap => self.nearest_across(wrap.bring(point), count),
        };
        found.sort_unstable_by_key(|near| rank(near.distance, near.body));
        found.truncate(count);
        found.iter_mut().for_each(|near| near.tag = self.scene.cold(slot_of(near.body)).tag);
        Found::new(found)
    }

    /// Lists the `count` nearest bodies of one image of the world and perhaps a few more, in no order and with no tags.
    #[inline]
    pub(super) fn nearest_of_image(&self, point: Vec2, count: usize, laps: Laps) -> List<Nearby> {
        let mut found = List::<Nearby>::new();
        let order = |near: &Nearby| rank(near.distance, near.body);
        self.nearest_first(&Around(self.scene.wrap().view(box_at(point), laps)), |slot, limit| {
            let measure = |shape: &Shape, pose| distance_to_point(shape, self.scene.image(pose, laps), point);
            let distance = self.scene.with_shape(slot, measure);
            if distance <= *limit && (distance.is_finite() || !is_empty(self.scene.shape(slot))) {
                found.push(Nearby { body: self.scene.id(slot), tag: 0, distance });
                // Selecting only once a quarter too many have gathered keeps the total cost linear.
                if found.len() >= count.saturating_add(count / 4) {
                    *limit = found.select_nth_unstable_by_key(count - 1, order).1.distance;
                    found.truncate(count);
                }
            }
        });
        found
    }

    /// Leaves a pose that is not finite as it is.
    #[inline]
    fn in_range(&self, pose: Pose) -> Pose {
        let position = if pose.is_finite() { self.scene.wrap().bring(pose.position()) } else { pose.position() };
        pose_from_parts(position, pose.angle(), pose.rotation())
    }

    #[inline]
    fn first_along(&self, sweep: Sweep, cast: impl Fn(&Shape, Pose) -> Option<Hit>) -> Option<CastHit> {
        if self.scene.wrap().is_open() {
            self.first_hit(&sweep.beam(), cast)
        } else {
            self.first_hit_across(sweep, cast)
        }
    }

    #[inline]
    fn all_along(&self, sweep: Sweep, cast: impl Fn(&Shape, Pose) -> Option<Hit>) -> Found<CastHit> {
        let is_open = self.scene.wrap().is_open();
        let mut hits = if is_open { self.all_hits(&sweep.beam(), cast) } else { self.all_hits_across(sweep, cast) };
        hits.sort_unstable_by_key(|hit| rank(hit.distance(), hit.body));
        Found::new(hits)
    }

    #[inline]
    fn ids_in(&self, bounds: Aabb, test: impl Fn(&Shape, Pose) -> bool) -> Found<BodyId> {
        if !self.scene.wrap().is_open() {
            return Found::new(self.ids_across(bounds, test));
        }
        let mut ids = List::new();
        self.each(&Inside::new(bounds), |slot| {
            if self.scene.with_shape(slot, &test) {
                ids.push(self.scene.id(slot));
            }
        });
        ids.sort_unstable_by_key(|&id| slot_of(id));
        Found::new(ids)
    }

    #[inline]
    pub(super) fn first_hit(&self, beam: &Beam, cast: impl Fn(&Shape, Pose) -> Option<Hit>) -> Option<CastHit> {
        let mut first = None::<(u32, Hit)>;
        self.nearest_first(beam, |slot, limit| {
            if let Some(hit) = self.scene.with_shape(slot, &cast)
                && first.is_none_or(|(first_slot, _)| (hit.distance(), slot) < (*limit, first_slot))
                && self.is_stopped(slot, &hit)
            {
                (first, *limit) = (Some((slot, hit)), hit.distance());
            }
        });
        first.map(|(slot, hit)| self.label(slot, hit))
    }

    #[inline]
    pub(super) fn all_hits(&self, beam: &Beam, cast: impl Fn(&Shape, Pose) -> Option<Hit>) -> List<CastHit> {
        let mut hits = List::new();
        self.each(beam, |slot| {
            let hit = self.scene.with_shape(slot, &cast);
            hits.extend(hit.filter(|hit| self.is_stopped(slot, hit)).map(|hit| self.label(slot, hit)));
        });
        hits
    }

    /// Returns whether a hit counts, which one on a one-way body may not.
    #[inline]
    pub(super) fn is_stopped(&self, slot: Slot, hit: &Hit) -> bool {
        let Some(direction) = self.solid.then(|| one_way::direction(self.scene, slot)).flatten() else { return true };
        let [min_x, min_y, max_x, max_y] = self.scene.bounds_at(slot, Vec2::ZERO);
        let near = aabb::padded(aabb::grown(box_at(hit.point()), (max_x - min_x + max_y - min_y) * NEAR));
        let mut faces = false;
        let look = |_, image| {
            parts_near(self.scene.shape(slot), image, near, |part| {
                faces |= one_way::faces(&part, direction, hit.normal())
            });
        };
        self.scene.each_image(slot, self.scene.pose(slot), || near, look);
        // A query has no earlier pose to close from, so a one-way body that it starts inside never blocks it.
        one_way::blocks(faces, hit.started_inside().into(), 0.0)
    }

    #[inline]
    fn label(&self, slot: Slot, hit: Hit) -> CastHit {
        CastHit { body: self.scene.id(slot), tag: self.scene.cold(slot).tag, hit }
    }

    #[inline]
    pub(super) fn each(&self, probe: &impl Probe<1>, mut visit: impl FnMut(u32)) {
        for tier in Tier::ALL {
            self.scene.tree(tier).tree.each(probe, &|filter| self.may_keep(filter), &mut |slots| {
                self.scene.fetch_shapes(slots);
                slots.iter().filter(|&&slot| self.keeps(slot)).for_each(|&slot| visit(slot));
            });
        }
    }

    #[inline]
    fn nearest_first(&self, probe: &impl Probe<1>, mut visit: impl FnMut(u32, &mut f32)) {
        let mut limit = f32::INFINITY;
        for tier in Tier::ALL {
            let tree = &self.scene.tree(tier).tree;
            tree.nearest_first(probe, &|filter| self.may_keep(filter), &mut limit, &mut |slot, limit| {
                if self.keeps(slot) {
                    visit(slot, limit);
                }
            });
        }
    }
}

fn is_empty(shape: &Shape) -> bool {
    matches!(shape.view(), ShapeView::Tiles { tiles } if tiles.is_empty())
}

/// A distance is not negative, so its bits sort as it does.
#[inline]
pub(super) fn rank(distance: f32, id: BodyId) -> (u32, BodyId) {
    (distance.abs().to_bits(), id)
}

#[inline]
pub(super) fn box_at(point: Vec2) -> Aabb {
    [point.x, point.y, point.x, point.y]
}

#[inline]
fn box_around(shape: &Shape, pose: Pose) -> Aabb {
    aabb::moved(local_bounds(shape, pose.rotation()), pose.position())
}

impl Sweep {
    #[inline]
    fn of(ray: Ray) -> Self {
        Self { start: box_at(ray.origin()), direction: ray.direction(), length: ray.length() }
    }

    #[inline]
    fn by(shape: &Shape, pose: Pose, translation: Vec2) -> Option<Self> {
        let (direction, length) = Beam::heading(translation.to_array().map(f64::from));
        let sweep = || Self { start: aabb::padded(box_around(shape, pose)), direction, length };
        (pose.is_finite() && translation.is_finite()).then(sweep)
    }

    #[inline]
    fn beam(&self) -> Beam {
        Beam::new(self.start, self.direction, self.length)
    }
}
