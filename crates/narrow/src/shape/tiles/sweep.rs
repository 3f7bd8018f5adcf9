//! The cells that a moving box passes, row by row, by the slab test.

use core::ops::Range;

use glam::DVec2;

use super::Layout;
use super::chunk::SIDE;
use crate::math::{DAabb, least, most};

/// A box and its step, in columns and rows. It covers the cells whose tiles it may meet.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub aabb: DAabb,
    pub step: DVec2,
}

impl Sweep {
    /// Takes lengths in the grid's frame.
    #[inline]
    pub fn new(aabb: DAabb, step: DVec2, layout: &Layout) -> Self {
        let cell_size = layout.cell_size.as_dvec2();
        let min = (aabb.min - layout.palette.aabb.max) / cell_size - 0.5;
        let max = (aabb.max - layout.palette.aabb.min) / cell_size - 0.5;
        Self { aabb: DAabb { min, max }, step: step / cell_size }
    }

    /// Narrows a span of steps to those at which it covers any of `count` places from `first` on, along an axis.
    #[inline]
    pub fn when(&self, axis: usize, first: u32, count: u32, [enter, leave]: [f64; 2]) -> Option<[f64; 2]> {
        let near = f64::from(first) - self.aabb.max[axis];
        let far = f64::from(first + (count - 1)) - self.aabb.min[axis];
        if self.step[axis] == 0.0 {
            return (near <= 0.0 && far >= 0.0 && enter <= leave).then_some([enter, leave]);
        }
        let [near, far] = [near, far].map(|way| way / self.step[axis]);
        let span = [most(least(near, far), enter), least(most(near, far), leave)];
        (span[0] <= span[1]).then_some(span)
    }

    /// Returns the places that it covers in a span of steps, along an axis of the chunk that starts at `first`.
    #[inline]
    pub fn covered(&self, axis: usize, first: u32, span: [f64; 2]) -> Range<u32> {
        // An endless span times no step would be NaN.
        let [start, end] = if self.step[axis] == 0.0 { [0.0; 2] } else { span.map(|steps| steps * self.step[axis]) };
        let low = self.aabb.min[axis] + least(start, end) - f64::from(first);
        let high = self.aabb.max[axis] + most(start, end) - f64::from(first);
        round_up(low).min(SIDE)..((high + 1.0) as u32).min(SIDE)
    }
}

/// It saturates.
#[inline]
pub fn round_up(place: f64) -> u32 {
    (place as u32).saturating_add(u32::from(f64::from(place as u32) < place))
}
