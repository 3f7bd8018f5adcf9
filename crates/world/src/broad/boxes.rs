//! Exact boxes in four arrays, so that one can be tested against a vector of others.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::items::Bounds;
use super::sink::{Overflow, SLOT, Search, Sink};
use crate::buffer::first;
use crate::simd::{MAX_LANES, first_lanes, load};

#[derive(Default)]
pub(super) struct Boxes {
    sides: [Vec<f32>; 4],
    /// A slot, under flags. Two boxes that share a flag are no pair.
    slots: Vec<u32>,
}

impl Boxes {
    pub fn fill(&mut self, boxes: impl ExactSizeIterator<Item = (Bounds, u32)>) {
        let room = boxes.len() + MAX_LANES;
        let (mut sides, slots) = (self.sides.each_mut().map(|side| first(side, room)), first(&mut self.slots, room));
        for (at, (bounds, slot)) in boxes.enumerate() {
            sides.iter_mut().zip(bounds).for_each(|(sides, side)| sides[at] = side);
            slots[at] = slot;
        }
    }

    pub fn slot(&self, at: usize) -> u32 {
        self.slots[at]
    }

    /// Tests one box against `others`, and returns how many it looked at.
    ///
    /// If they are `sorted` by their left sides, it stops once those lie beyond its right side.
    #[inline(always)]
    pub fn test<S: Simd>(
        &self,
        simd: S,
        search: &Search<'_>,
        at: usize,
        others: Range<usize>,
        sorted: bool,
        sink: &mut Sink,
    ) -> Result<usize, Overflow> {
        let ([min_x, min_y, max_x, max_y], slot, mut next) = (&self.sides, self.slots[at], others.start);
        while next < others.end {
            let started = load::<S, S::f32s>(simd, min_x, next).simd_le(max_x[at]);
            let across = started & load::<S, S::f32s>(simd, max_x, next).simd_ge(min_x[at]);
            let along = load::<S, S::f32s>(simd, min_y, next).simd_le(max_y[at])
                & load::<S, S::f32s>(simd, max_y, next).simd_ge(min_y[at]);
            let slots: S::u32s = load(simd, &self.slots, next);
            let hit = across & along & (slots & (slot & !SLOT)).simd_eq(0) & first_lanes(simd, others.end - next);
            sink.push_lanes::<S>(slot, slots, hit);
            next += S::u32s::LEN;
            if sorted && started.any_false() {
                break;
            }
        }
        sink.pause(search)?;
        Ok(next - others.start)
    }

    /// Tests each of the first `len` boxes against all that follow it.
    #[inline(always)]
    pub fn test_all<S: Simd>(&self, simd: S, search: &Search<'_>, len: usize, sink: &mut Sink) -> Result<(), Overflow> {
        for at in 0..len {
            self.test(simd, search, at, at + 1..len, false, sink)?;
        }
        Ok(())
    }
}
