//! The queries. Each finds candidates in the trees, and tests them exactly with the narrow crate.

use glam::Vec2;
use jostle_narrow::internal::{covers_point, distance_to_point, local_bounds, parts_near};
use jostle_narrow::{Hit, Pose, Ray, Shape, ShapeView, cast_ray, cast_shape, overlaps};

use super::Query;
use super::found::{CastHit, Found, List, Nearby};
use crate::base::{Aabb, BodyId, Slot, aabb, slot_of};
use crate::bodies::BodyRef;
use crate::bvh::{Around, Beam, Inside, Probe};
use crate::scene::Tier;
use crate::surface::one_way;

/// 2^-20. The part that was hit lies within this share of its body's size of the rounded point.
const NEAR: f32 = 1.0 / (1 << 20) as f32;

impl<F: Fn(BodyRef<'_>) -> bool> Query<'_, F> {
    /// Yields, in order of id, the bodies that cover a point. A boundary counts.
    pub fn at_point(&self, point: impl Into<Vec2>) -> Found<BodyId> {
        let point = point.into();
        self.ids_in(box_at(point), |shape, pose| covers_point(shape, pose, point))
    }

    /// Yields, in order of id, the bodies that overlap a shape. Those that only touch it do not.
    pub fn overlapping(&self, shape: &Shape, pose: Pose) -> Found<BodyId> {
        if !pose.is_finite() {
            return Found::new(List::new());
        }
        self.ids_in(box_around(shape, pose), |other, other_pose| overlaps(shape, pose, other, other_pose))
    }

    /// Returns the first body that a ray meets, by the rules of [`cast_ray`]. A tie goes to the lower id.
    pub fn ray(&self, ray: Ray) -> Option<CastHit> {
        self.first_hit(&beam_of(ray), |shape, pose| cast_ray(shape, pose, ray))
    }

    /// Yields where a ray first meets each body, nearest first and then by id.
    pub fn ray_all(&self, ray: Ray) -> Found<CastHit> {
        self.all_hits(&beam_of(ray), |shape, pose| cast_ray(shape, pose, ray))
    }

    /// Returns the first body that a shape runs into, by the rules of [`cast_shape`]. A tie goes to the lower id.
    pub fn cast(&self, shape: &Shape, pose: Pose, translation: impl Into<Vec2>) -> Option<CastHit> {
        let translation = translation.into();
        let beam = beam_by(shape, pose, translation)?;
        self.first_hit(&beam, |other, other_pose| cast_shape(shape, pose, translation, other, other_pose))
    }

    /// Yields where a shape first runs into each body, nearest first and then by id.
    pub fn cast_all(&self, shape: &Shape, pose: Pose, translation: impl Into<Vec2>) -> Found<CastHit> {
        let translation = translation.into();
        let Some(beam) = beam_by(shape, pose, translation) else { return Found::new(List::new()) };
        self.all_hits(&beam, |other, other_pose| cast_shape(shape, pose, translation, other, other_pose))
    }

    /// Yields the `count` bodies whose surfaces are nearest to a point, nearest first and then by id.
    pub fn nearest(&self, point: impl Into<Vec2>, count: usize) -> Found<Nearby> {
        let (point, mut found) = (point.into(), List::<Nearby>::new());
        let order = |near: &Nearby| rank(near.distance, near.body);
        if point.is_finite() && count > 0 {
            self.nearest_first(&Around(point), |slot, limit| {
                let distance = self.scene.with_shape(slot, |shape, pose| distance_to_point(shape, pose, point));
                if distance <= *limit && (distance.is_finite() || !is_empty(self.scene.shape(slot))) {
                    found.push(Nearby { body: self.scene.id(slot), tag: 0, distance });
                    // Selecting only once a quarter too many have gathered keeps the total cost linear.
                    if found.len() >= count.saturating_add(count / 4) {
                        *limit = found.select_nth_unstable_by_key(count - 1, order).1.distance;
                        found.truncate(count);
                    }
                }
            });
        }
        found.sort_unstable_by_key(order);
        found.truncate(count);
        found.iter_mut().for_each(|near| near.tag = self.scene.cold(slot_of(near.body)).tag);
        Found::new(found)
    }

    #[inline]
    fn ids_in(&self, bounds: Aabb, test: impl Fn(&Shape, Pose) -> bool) -> Found<BodyId> {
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
    fn first_hit(&self, beam: &Beam, cast: impl Fn(&Shape, Pose) -> Option<Hit>) -> Option<CastHit> {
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
    fn all_hits(&self, beam: &Beam, cast: impl Fn(&Shape, Pose) -> Option<Hit>) -> Found<CastHit> {
        let mut hits = List::new();
        self.each(beam, |slot| {
            let hit = self.scene.with_shape(slot, &cast);
            hits.extend(hit.filter(|hit| self.is_stopped(slot, hit)).map(|hit| self.label(slot, hit)));
        });
        hits.sort_unstable_by_key(|hit| rank(hit.distance(), hit.body));
        Found::new(hits)
    }

    /// Returns whether a hit counts, which one on a one-way body may not.
    #[inline]
    fn is_stopped(&self, slot: Slot, hit: &Hit) -> bool {
        let Some(direction) = self.solid.then(|| one_way::direction(self.scene, slot)).flatten() else { return true };
        let [min_x, min_y, max_x, max_y] = self.scene.bounds_at(slot, Vec2::ZERO);
        let near = aabb::padded(aabb::grown(box_at(hit.point()), (max_x - min_x + max_y - min_y) * NEAR));
        let mut faces = false;
        parts_near(self.scene.shape(slot), self.scene.pose(slot), near, |part| {
            faces |= one_way::faces(&part, direction, hit.normal());
        });
        // A query has no earlier pose to close from, so a one-way body that it starts inside never blocks it.
        one_way::blocks(faces, hit.started_inside().into(), 0.0)
    }

    #[inline]
    fn label(&self, slot: Slot, hit: Hit) -> CastHit {
        CastHit { body: self.scene.id(slot), tag: self.scene.cold(slot).tag, hit }
    }

    #[inline]
    fn each(&self, probe: &impl Probe<1>, mut visit: impl FnMut(u32)) {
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
fn rank(distance: f32, id: BodyId) -> (u32, BodyId) {
    (distance.abs().to_bits(), id)
}

#[inline]
fn box_at(point: Vec2) -> Aabb {
    [point.x, point.y, point.x, point.y]
}

#[inline]
fn box_around(shape: &Shape, pose: Pose) -> Aabb {
    aabb::moved(local_bounds(shape, pose.rotation()), pose.position())
}

#[inline]
fn beam_of(ray: Ray) -> Beam {
    Beam::new(box_at(ray.origin()), ray.direction(), ray.length())
}

#[inline]
fn beam_by(shape: &Shape, pose: Pose, translation: Vec2) -> Option<Beam> {
    let beam = || Beam::by(aabb::padded(box_around(shape, pose)), translation.to_array().map(f64::from));
    (pose.is_finite() && translation.is_finite()).then(beam)
}
