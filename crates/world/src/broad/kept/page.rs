//! The kept pairs whose lower slot is on one page.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::base::buffer::make_room;
use crate::base::simd::{MAX_LANES, count_lanes, first_lanes, load, store};
use crate::base::{BitSet, Slot};

/// Sorted. The columns are at least a vector longer than `len`.
#[derive(Default)]
pub(crate) struct ListPage {
    pub(super) slots: [Vec<Slot>; 2],
    /// The first and the last step in which the pair's boxes may meet, in the low half and the high.
    pub(super) windows: Vec<u32>,
    pub(super) len: usize,
}

impl ListPage {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn pairs(&self) -> [&[Slot]; 2] {
        self.slots.each_ref().map(|slots| &slots[..self.len])
    }

    pub fn iter(&self) -> impl Iterator<Item = [Slot; 2]> {
        self.slots[0].iter().zip(&self.slots[1]).map(|(&a, &b)| [a, b]).take(self.len)
    }

    /// Copies out the pairs that may meet in a step, and returns how many they are. It writes up to a vector past them.
    #[inline(always)]
    pub fn copy_due<S: Simd>(&self, simd: S, step: u32, [out_a, out_b]: [&mut [Slot]; 2]) -> usize {
        let [a, b, windows] =
            [&self.slots[0], &self.slots[1], &self.windows].map(|column| &column[..self.len + MAX_LANES]);
        let mut count = 0;
        for at in (0..self.len).step_by(S::u32s::LEN) {
            let window: S::u32s = load(simd, windows, at);
            let is_due =
                (window & 0xFFFF).simd_le(step) & (window >> 16).simd_ge(step) & first_lanes(simd, self.len - at);
            store(load::<S, S::u32s>(simd, a, at).compress(is_due), out_a, count);
            store(load::<S, S::u32s>(simd, b, at).compress(is_due), out_b, count);
            count += count_lanes::<S>(is_due);
        }
        count
    }

    /// Makes room for `count` more pairs.
    pub(super) fn make_room(&mut self, count: usize) {
        let [a, b] = &mut self.slots;
        [a, b, &mut self.windows].into_iter().for_each(|column| make_room(column, self.len + count + MAX_LANES));
    }

    /// Drops every pair of some bodies.
    pub(super) fn forget(&mut self, slots: &BitSet) {
        let [a, b] = &mut self.slots;
        let [a, b, windows] = [a, b, &mut self.windows].map(|column| &mut column[..self.len]);
        let mut kept = 0;
        for at in 0..a.len() {
            let is_kept = !(slots.contains(a[at]) | slots.contains(b[at]));
            (a[kept], b[kept], windows[kept]) = (a[at], b[at], windows[at]);
            kept += usize::from(is_kept);
        }
        self.len = kept;
    }
}
