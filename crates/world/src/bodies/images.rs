//! Where two bodies are relative to each other, in a world that may wrap.

use std::iter::successors;

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Planar, local_bounds, offset, pose_from_parts};
use jostle_narrow::{Contact, Pose, contact, overlaps, separation};

use super::Bodies;
use crate::base::{Aabb, Laps, Slot, Wrap, aabb};

impl Bodies {
    #[inline(always)]
    pub fn wrap(&self) -> &Wrap {
        &self.wrap
    }

    /// Returns the shortest vector from one body's position to another's.
    #[inline]
    pub fn offset(&self, from: Slot, to: Slot) -> DVec2 {
        self.wrap.shortest(offset(self.position(from), self.position(to)))
    }

    /// Returns the vector to a body from the root of its family, which may be longer than half a period.
    pub fn arm_from_root(&self, slot: Slot) -> DVec2 {
        if self.wrap.is_open() {
            return self.offset(self.root(slot), slot);
        }
        let links = successors(self.forest().attachment(slot), |&(parent, _)| self.forest().attachment(parent));
        links.map(|(parent, local)| local.position.as_dvec2().turned(self.pose(parent).rotation().into())).sum()
    }

    /// Returns the laps of the image that a point is on or beside, were the body at `position`.
    #[inline]
    pub fn laps_to_reach(&self, slot: Slot, position: Vec2, point: DVec2) -> Laps {
        let [min_x, min_y, max_x, max_y] = self.local_bounds[slot as usize].map(f64::from);
        self.wrap.laps_toward(position.as_dvec2() + DVec2::new(min_x + max_x, min_y + max_y) / 2.0, point)
    }

    /// Returns the position of that image.
    #[inline(always)]
    pub fn image_at(&self, slot: Slot, position: Vec2, point: DVec2) -> Vec2 {
        if self.wrap.is_open() {
            position
        } else {
            self.wrap.image(position, self.laps_to_reach(slot, position, point))
        }
    }

    /// Returns the vector from a body's position to a point of the world that is on it or beside it.
    #[inline]
    pub fn arm_to(&self, slot: Slot, point: Vec2) -> DVec2 {
        let point = self.wrap.bring(point);
        offset(self.image_at(slot, self.position(slot), point.into()), point)
    }

    /// Visits each image that may meet a box, were the body at `pose`.
    #[inline(always)]
    pub fn each_image(&self, slot: Slot, pose: Pose, near: impl FnOnce() -> Aabb, mut visit: impl FnMut(Laps, Pose)) {
        let near = if self.wrap.is_open() { aabb::EVERYWHERE } else { near() };
        self.wrap.each_image(near, || self.bounds_in(slot, pose), |laps| visit(laps, self.image(pose, laps)));
    }

    #[inline(always)]
    pub fn image(&self, pose: Pose, laps: Laps) -> Pose {
        pose_from_parts(self.wrap.image(pose.position(), laps), pose.angle(), pose.rotation())
    }

    /// Returns the deepest contact of a body with the images of another. A tie goes to the nearest image.
    #[inline]
    pub fn contact(&self, [a, b]: [Slot; 2]) -> Option<Contact> {
        let [pose_a, pose_b] = [self.pose(a), self.pose(b)];
        let is_nearest = |laps| laps == self.wrap.laps_toward(pose_b.position().into(), pose_a.position().into());
        let mut deepest = None::<Contact>;
        self.each_image(
            b,
            pose_b,
            || self.proxies().bounds(a),
            |laps, image| {
                let is_deeper = |found: &Contact| {
                    deepest.is_none_or(|old| {
                        found.depth() > old.depth() || (found.depth() == old.depth() && is_nearest(laps))
                    })
                };
                deepest = contact(self.shape(a), pose_a, self.shape(b), image).filter(is_deeper).or(deepest);
            },
        );
        deepest
    }

    /// Returns whether two bodies would overlap at these poses.
    pub fn overlap_at(&self, [a, b]: [Slot; 2], [pose_a, pose_b]: [Pose; 2]) -> bool {
        let mut is_any = false;
        let test = |_, image| is_any = is_any || overlaps(self.shape(a), pose_a, self.shape(b), image);
        self.each_image(b, pose_b, || self.bounds_in(a, pose_a), test);
        is_any
    }

    pub fn overlap(&self, slots: [Slot; 2]) -> bool {
        self.overlap_at(slots, slots.map(|slot| self.pose(slot)))
    }

    /// Returns the signed distance between two bodies. Beyond `limit` it may be too large, or infinite.
    pub fn distance_within(&self, [a, b]: [Slot; 2], limit: f32) -> f32 {
        let mut least = f32::INFINITY;
        let measure = |_, image| {
            let nearest = separation(self.shape(a), self.pose(a), self.shape(b), image);
            least = nearest.map(|nearest| nearest.distance()).filter(|&distance| distance < least).unwrap_or(least);
        };
        // Whatever is further than half a period along an axis has a nearer image.
        let reach = (self.wrap.span() / 2.0).min(Vec2::splat(limit.max(0.0)));
        let near =
            || aabb::union(aabb::moved(self.proxies().bounds(a), -reach), aabb::moved(self.proxies().bounds(a), reach));
        self.each_image(b, self.pose(b), near, measure);
        least
    }

    fn bounds_in(&self, slot: Slot, pose: Pose) -> Aabb {
        let is_as_now = pose.rotation() == self.pose(slot).rotation();
        let local =
            if is_as_now { self.local_bounds[slot as usize] } else { local_bounds(self.shape(slot), pose.rotation()) };
        aabb::moved(local, pose.position())
    }
}
