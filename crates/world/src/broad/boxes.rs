//! Exact boxes in four arrays, so that one can be tested against a vector of others.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::sink::{Overflow, SLOT, Search, Sink};
use crate::base::buffer::first;
use crate::base::simd::{MAX_LANES, first_lanes, load};
use crate::base::{Aabb, work};

#[derive(Default)]
pub(super) struct Boxes {
    sides: [Vec<f32>; 4],
    /// A slot, under flags. Two boxes that share a flag are no pair.
    slots: Vec<u32>,
}

impl Boxes {
    #[inline(always)]
    pub fn fill(&mut self, boxes: impl ExactSizeIterator<Item = (Aabb, u32)>) {
        let (len, room) = (boxes.len(), boxes.len() + MAX_LANES);
        let [min_x, min_y, max_x, max_y] = self.sides.each_mut().map(|side| &mut first(side, room)[..len]);
        let slots = &mut first(&mut self.slots, room)[..len];
        for (at, entry) in (0..len).zip(boxes) {
            ([min_x[at], min_y[at], max_x[at], max_y[at]], slots[at]) = entry;
        }
    }

    pub fn slot(&self, at: usize) -> u32 {
        self.slots[at]
    }

    /// Tests one box against `others`, gives `found` each vector of slots with a hit, and returns how many it looked at.
    ///
    /// If they are `sorted` by their left sides, it stops once those lie beyond its right side.
    #[inline(always)]
    pub fn test<S: Simd>(
        &self,
        simd: S,
        ([left, bottom, right, top], slot): (Aabb, u32),
        others: Range<usize>,
        sorted: bool,
        mut found: impl FnMut(S::u32s, S::mask32s),
    ) -> usize {
        let ([min_x, min_y, max_x, max_y], mut next) =
            (self.sides.each_ref().map(|side| &side[..others.end + MAX_LANES]), others.start);
        while next < others.end {
            let started = load::<S, S::f32s>(simd, min_x, next).simd_le(right);
            let hit = started
                & load::<S, S::f32s>(simd, max_x, next).simd_ge(left)
                & load::<S, S::f32s>(simd, min_y, next).simd_le(top)
                & load::<S, S::f32s>(simd, max_y, next).simd_ge(bottom);
            if hit.any_true() {
                let slots: S::u32s = load(simd, &self.slots, next);
                found(slots, hit & (slots & (slot & !SLOT)).simd_eq(0) & first_lanes(simd, others.end - next));
            }
            next += S::u32s::LEN;
            if sorted && started.any_false() {
                break;
            }
        }
        work::count(|work| work.boxes_compared += next - others.start);
        next - others.start
    }

    /// Pairs the box at `at` with those that follow it up to `end`, and returns how many it looked at.
    #[inline(always)]
    pub fn pair_onward<S: Simd>(
        &self,
        simd: S,
        search: &Search<'_>,
        Range { start: at, end }: Range<usize>,
        sorted: bool,
        sink: &mut Sink,
    ) -> Result<usize, Overflow> {
        let own = (self.sides.each_ref().map(|side| side[at]), self.slots[at]);
        let looks = self.test(
            simd,
            own,
            at + 1..end,
            sorted,
            #[inline(always)]
            |others, hit| sink.push_lanes::<S>(own.1, others, hit, false),
        );
        sink.pause(search).map(|()| looks)
    }

    /// Tests each of the first `len` boxes against all that follow it.
    #[inline(always)]
    pub fn test_all<S: Simd>(&self, simd: S, search: &Search<'_>, len: usize, sink: &mut Sink) -> Result<(), Overflow> {
        for at in 0..len {
            self.pair_onward(simd, search, at..len, false, sink)?;
        }
        Ok(())
    }
}
