//! A body's straight path through one step.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::offset;
use smallvec::SmallVec;

use crate::base::{Aabb, Laps, Slot, Wrap, aabb};
use crate::bvh::Entry;
use crate::scene::Scene;

/// Visits once each the slots that a search gives, which in a world that wraps it may do for several images.
pub(super) fn each_once(wrap: &Wrap, search: impl FnOnce(&mut dyn FnMut(Slot)), mut visit: impl FnMut(Slot)) {
    if wrap.is_open() {
        return search(&mut visit);
    }
    let mut slots = SmallVec::<[Slot; 128]>::new();
    search(&mut |slot| slots.push(slot));
    slots.sort_unstable();
    slots.dedup();
    slots.into_iter().for_each(visit);
}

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

    /// Returns the path with each end where a step stores it, within the range, and the laps from there to its own ends.
    pub fn as_stored(&self, scene: &Scene) -> (Self, [Laps; 2]) {
        let wrap = scene.wrap();
        let start = scene.start_in_range(self.slot);
        let from = if wrap.nearest_image(start, self.from) == self.from { start } else { wrap.bring(self.from) };
        let to = wrap.bring(self.to);
        let laps = [(from, self.from), (to, self.to)].map(|(stored, own)| wrap.laps_toward(stored.into(), own.into()));
        (Self { slot: self.slot, from, to }, laps)
    }

    /// Returns the image of the path that begins within the range, where its start is exact.
    #[inline]
    pub fn starting_in_range(&self, scene: &Scene) -> Self {
        if scene.wrap().contains(self.from) {
            return *self;
        }
        let (Self { from, .. }, [laps, _]) = self.as_stored(scene);
        Self { slot: self.slot, from, to: scene.wrap().image(self.to, laps.map(|laps| -laps)) }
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
