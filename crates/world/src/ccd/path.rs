//! A body's straight path through one step.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::offset;

use crate::base::{Aabb, Laps, Slot, Wrap, aabb};
use crate::bvh::Entry;
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Path {
    pub slot: Slot,
    pub from: Vec2,
    pub to: Vec2,
}

impl Path {
    #[inline(always)]
    pub fn of(scene: &Scene, slot: Slot) -> Self {
        Self { slot, from: scene.start(slot), to: scene.position(slot) }
    }

    pub fn image(&self, wrap: &Wrap, laps: Laps) -> Self {
        Self { slot: self.slot, from: wrap.image(self.from, laps), to: wrap.image(self.to, laps) }
    }

    /// Visits boxes at the two ends of the step, with which to search paths that `hull` holds for those whose images
    /// may meet this one's `boxes`.
    #[inline(always)]
    pub fn each_view(
        &self,
        wrap: &Wrap,
        boxes: [Aabb; 2],
        hull: impl FnOnce() -> Aabb,
        mut visit: impl FnMut([Aabb; 2]),
    ) {
        wrap.each_image_along(boxes[0], self.translation(), hull, |laps| visit(boxes.map(|end| wrap.view(end, laps))));
    }

    /// An `f32` would round it, and leave a gap between this path's end and the next one's start.
    #[inline(always)]
    pub fn translation(&self) -> DVec2 {
        offset(self.from, self.to)
    }

    /// Returns the longer of the distances covered along the two axes.
    #[inline(always)]
    pub fn stride(&self) -> f32 {
        (self.to - self.from).abs().max_element()
    }

    pub fn at(&self, fraction: f32) -> Vec2 {
        (self.from.as_dvec2() + self.translation() * f64::from(fraction)).as_vec2()
    }

    #[inline(always)]
    pub fn leaf(&self, scene: &Scene) -> Entry<2> {
        Entry::leaf(self.slot, self.boxes(scene))
    }

    /// Returns a box around the body at each end.
    #[inline(always)]
    pub fn boxes(&self, scene: &Scene) -> [Aabb; 2] {
        [self.from, self.to].map(|position| aabb::padded(scene.bounds_at(self.slot, position)))
    }
}
