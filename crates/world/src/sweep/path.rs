//! A body's straight path through one step.

use glam::{DVec2, Vec2, Vec4};

use crate::query::tree::{Entry, padded};
use crate::store::Bodies;

#[derive(Clone, Copy)]
pub(super) struct Path {
    pub slot: u32,
    pub from: Vec2,
    pub to: Vec2,
}

impl Path {
    #[inline(always)]
    pub fn of(bodies: &Bodies, slot: u32) -> Self {
        Self { slot, from: bodies.start(slot), to: bodies.position(slot) }
    }

    /// An `f32` would round it, and leave a gap between this path's end and the next one's start.
    #[inline(always)]
    pub fn translation(&self) -> DVec2 {
        self.to.as_dvec2() - self.from.as_dvec2()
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
    pub fn leaf(&self, bodies: &Bodies) -> Entry<2> {
        Entry::leaf(self.slot, self.boxes(bodies))
    }

    /// Returns a box around the body at each end.
    #[inline(always)]
    pub fn boxes(&self, bodies: &Bodies) -> [Vec4; 2] {
        [self.from, self.to].map(|position| padded(Vec4::from_array(bodies.items().bounds_at(self.slot, position))))
    }
}
