//! The queries of a world that wraps. Each asks the plain question of every image of the world that it reaches.

use glam::Vec2;
use jostle_narrow::internal::hit_at;
use jostle_narrow::{Hit, Pose, Shape};

use super::Query;
use super::ask::{Sweep, box_at, rank};
use super::found::{CastHit, List, Nearby};
use crate::base::{Aabb, BodyId, Laps, NO_LAPS, Slot, aabb, slot_of};
use crate::bodies::BodyRef;
use crate::bvh::{Beam, Inside};
use crate::scene::Tier;

/// No two points of the world are further apart, so an endless ray may end here.
const LONGEST: f32 = 1e10;

impl<F: Fn(BodyRef<'_>) -> bool> Query<'_, F> {
    /// Lists, in order, the bodies that have an image in a box which passes `test`.
    pub(super) fn ids_across(&self, bounds: Aabb, test: impl Fn(&Shape, Pose) -> bool) -> List<BodyId> {
        let scene = self.scene;
        let mut ids = List::new();
        let search = |view| self.each(&Inside::new(view), |slot| ids.push(scene.id(slot)));
        scene.wrap().each_view(bounds, || self.hull(), search);
        ids.sort_unstable_by_key(|&id| slot_of(id));
        ids.dedup();
        let middle = Vec2::new(bounds[0] + bounds[2], bounds[1] + bounds[3]).as_dvec2() / 2.0;
        let passes = |slot: Slot, shape: &Shape, pose: Pose| {
            // A shape that covers the whole world has thousands of images in it, and any will do.
            let nearest = scene.laps_to_reach(slot, pose.position(), middle);
            let mut passes = test(shape, scene.image(pose, nearest));
            if !passes {
                scene.each_image(
                    slot,
                    pose,
                    || bounds,
                    |laps, image| passes = passes || (laps != nearest && test(shape, image)),
                );
            }
            passes
        };
        ids.retain(|&mut id| scene.with_shape(slot_of(id), |shape, pose| passes(slot_of(id), shape, pose)));
        ids
    }

    pub(super) fn first_hit_across(&self, sweep: Sweep, cast: impl Fn(&Shape, Pose) -> Option<Hit>) -> Option<CastHit> {
        let mut sweep = self.cut(sweep);
        let mut first = None::<CastHit>;
        let mut search = |sweep: &mut Sweep, laps| {
            let hit = self.first_hit(&self.beam(sweep, laps), |shape, pose| cast(shape, self.scene.image(pose, laps)));
            let is_earlier = |hit: &CastHit| {
                first.is_none_or(|first| rank(hit.distance(), hit.body) < rank(first.distance(), first.body))
            };
            first = hit.filter(|hit| hit.distance() <= sweep.length && is_earlier(hit)).or(first);
            sweep.length = first.map_or(sweep.length, |first| first.distance());
        };
        // As a rule this finds the hit, and so leaves few other images in reach.
        search(&mut sweep, NO_LAPS);
        self.each_other_image(sweep, |laps| search(&mut sweep, laps));
        first.map(|hit| self.brought(hit))
    }

    /// Lists each body's first hit, in no order.
    pub(super) fn all_hits_across(&self, sweep: Sweep, cast: impl Fn(&Shape, Pose) -> Option<Hit>) -> List<CastHit> {
        let sweep = self.cut(sweep);
        let mut hits = List::<CastHit>::new();
        let mut search = |laps| {
            let mut more =
                self.all_hits(&self.beam(&sweep, laps), |shape, pose| cast(shape, self.scene.image(pose, laps)));
            more.retain(|hit| hit.distance() <= sweep.length);
            merge(&mut hits, more, |hit| (hit.body, hit.distance()));
        };
        search(NO_LAPS);
        self.each_other_image(sweep, search);
        hits.iter_mut().for_each(|hit| *hit = self.brought(*hit));
        hits
    }

    /// Lists the `count` nearest bodies and perhaps some more, in no order.
    pub(super) fn nearest_across(&self, point: Vec2, count: usize) -> List<Nearby> {
        let wrap = self.scene.wrap();
        let mut found = self.nearest_of_image(point, count, NO_LAPS);
        let furthest = found.iter().map(|near| near.distance).fold(0.0, f32::max);
        // Whatever is further than half a period along an axis has a nearer image.
        let reach = (wrap.span() / 2.0).min(Vec2::splat(if found.len() < count { LONGEST } else { furthest }));
        let around = aabb::padded(aabb::moved([-reach.x, -reach.y, reach.x, reach.y], point));
        let search = |laps| {
            if laps != NO_LAPS {
                merge(&mut found, self.nearest_of_image(point, count, laps), |near| (near.body, near.distance));
            }
        };
        wrap.each_image(aabb::union(around, box_at(point)), || self.hull(), search);
        found
    }

    pub(super) fn hull(&self) -> Aabb {
        Tier::ALL.map(|tier| self.scene.tree(tier).tree.hull()).into_iter().fold(aabb::NOWHERE, aabb::union)
    }

    fn cut(&self, sweep: Sweep) -> Sweep {
        let length = f64::from(sweep.length.min(LONGEST));
        let share = self.scene.wrap().share_within_limit(sweep.direction.as_dvec2() * length);
        Sweep { length: (length * share) as f32, ..sweep }
    }

    fn beam(&self, sweep: &Sweep, laps: Laps) -> Beam {
        Beam::new(self.scene.wrap().view(sweep.start, laps), sweep.direction, sweep.length)
    }

    fn each_other_image(&self, sweep: Sweep, mut visit: impl FnMut(Laps)) {
        // The way's signs set the order, and so break ties, however short it is.
        let way = sweep.direction.as_dvec2() * f64::from(sweep.length.max(f32::MIN_POSITIVE));
        let others = |laps| {
            if laps != NO_LAPS {
                visit(laps);
            }
        };
        self.scene.wrap().each_image_along(sweep.start, way, || self.hull(), others);
    }

    fn brought(&self, hit: CastHit) -> CastHit {
        CastHit { hit: hit_at(hit.hit, self.scene.wrap().bring(hit.point())), ..hit }
    }
}

/// Adds answers from another image, and keeps the nearer of two for one body. A tie goes to the one that was there.
fn merge<T: Copy>(all: &mut List<T>, more: List<T>, key: impl Fn(&T) -> (BodyId, f32)) {
    all.sort_unstable_by_key(|each| key(each).0);
    let known = all.len();
    for answer in more {
        let (body, distance) = key(&answer);
        match all[..known].binary_search_by_key(&body, |each| key(each).0) {
            Ok(at) if distance < key(&all[at]).1 => all[at] = answer,
            Ok(_) => {}
            Err(_) => all.push(answer),
        }
    }
}
