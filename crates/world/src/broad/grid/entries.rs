//! Cuts bodies into entries, one for each cell that they reach.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::lattice::{Lattice, TICK_BITS};
use crate::broad::Items;
use crate::buffer::make_room;
use crate::simd::{MAX_LANES, count_lanes, first_lanes, load, load_records, set_bits, store};

/// Set on an entry whose body starts in a column further left. Two such entries have already met there.
const FROM_LEFT: u32 = 1 << 30;
/// The same for rows.
const FROM_BELOW: u32 = 1 << 31;
/// A cell's key is its column and row times these: 2^32 over the plastic number and over its square, which spread
/// any patch of cells evenly over the top bits.
const COLUMN_STRIDE: u32 = 0xC13F_A9A9;
const ROW_STRIDE: u32 = 0x91E1_0DA5;
/// No body takes more columns or rows than this, and no two cells within twice as many have one key. So bodies that
/// overlap never meet a second time through a clash of keys.
const MAX_SPAN: u32 = 4096;
const LAST_TICK: u32 = (1 << TICK_BITS) - 1;
/// The top bit of each byte of a patch.
pub(super) const CARRIES: u32 = 0x8080_8080;
/// Bounds are gathered this many at a time, so that their stores land before they are loaded as vectors.
const BLOCK: usize = 128;

/// The buffers are longer than `len`.
#[derive(Default)]
pub(super) struct Entries {
    pub keys: Vec<u32>,
    /// The part of the box within the cell, as its gaps in ticks from the left, bottom, right and top, a byte each.
    /// Two patches miss if a gap and the other's opposite gap fill the cell, which shows as a carry in their sum.
    pub patches: Vec<u32>,
    /// The slot, under the flags.
    pub slots: Vec<u32>,
    pub len: usize,
}

/// Some of [`Entries`].
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub keys: &'a [u32],
    patches: &'a [u32],
    slots: &'a [u32],
}

impl<'a> Run<'a> {
    /// Yields the key, patch and slot of each.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (u32, u32, u32)> + use<'a> {
        self.keys.iter().zip(self.patches).zip(self.slots).map(|((&key, &patch), &slot)| (key, patch, slot))
    }
}

/// A body that takes more than two columns or rows, with its bounds in ticks.
#[derive(Clone, Copy)]
pub(super) struct Large {
    slot: u32,
    ticks: [u32; 4],
}

impl Large {
    /// Returns the power of two that its cells round down to, or one too large for any budget.
    fn rank(&self) -> usize {
        let [left, bottom, right, top] = self.ticks.map(|tick| tick >> TICK_BITS);
        let (columns, rows) = (right - left + 1, top - bottom + 1);
        if columns.max(rows) > MAX_SPAN { 31 } else { (columns * rows).ilog2() as usize }
    }
}

impl Entries {
    #[inline(always)]
    pub fn make_room(&mut self, len: usize) {
        make_room(&mut self.keys, len);
        make_room(&mut self.patches, len);
        make_room(&mut self.slots, len);
    }

    #[inline(always)]
    pub fn run(&self, range: Range<usize>) -> Run<'_> {
        Run { keys: &self.keys[range.clone()], patches: &self.patches[range.clone()], slots: &self.slots[range] }
    }

    /// Writes the entries of `runs` at the places that `place_of` gives for their keys.
    #[inline(always)]
    pub fn scatter<'a>(&mut self, runs: impl Iterator<Item = Run<'a>>, mut place_of: impl FnMut(u32) -> usize) {
        let (keys, patches, slots) =
            (&mut self.keys[..self.len], &mut self.patches[..self.len], &mut self.slots[..self.len]);
        for run in runs {
            for entry in run.iter() {
                let at = place_of(entry.0);
                (keys[at], patches[at], slots[at]) = entry;
            }
        }
    }

    /// Overwrites the entries with those of the bodies that take up to two columns and rows, and lists the rest.
    #[inline(always)]
    pub fn enter_small<S: Simd>(
        &mut self,
        simd: S,
        lattice: Lattice,
        items: Items<'_>,
        slots: &[u32],
        large: &mut Vec<Large>,
    ) {
        let (mut block_bounds, mut block_slots) = ([[0.0; 4]; BLOCK], [0; BLOCK]);
        self.len = 0;
        large.clear();
        large.reserve(BLOCK);
        for block in slots.chunks(BLOCK) {
            for ((bounds, copy), &slot) in block_bounds.iter_mut().zip(&mut block_slots).zip(block) {
                (*bounds, *copy) = (items.bounds(slot), slot);
            }
            self.make_room(self.len + 4 * BLOCK + MAX_LANES);
            for at in (0..block.len()).step_by(S::u32s::LEN) {
                let [left, bottom, right, top]: [S::f32s; 4] = load_records(simd, &block_bounds, at);
                let (left, right) = (lattice.ticks::<S>(left, 0), lattice.ticks::<S>(right, 0));
                let (bottom, top) = (lattice.ticks::<S>(bottom, 1), lattice.ticks::<S>(top, 1));
                let (column, row) = (left >> TICK_BITS, bottom >> TICK_BITS);
                let (more_columns, more_rows) = ((right >> TICK_BITS) - column, (top >> TICK_BITS) - row);
                let (slot, in_block) =
                    (load::<S, S::u32s>(simd, &block_slots, at), first_lanes(simd, block.len() - at));
                let small = ((more_columns | more_rows) >> 1).simd_eq(0) & in_block;
                for lane in set_bits((in_block & !small).to_bitmask()) {
                    large.push(Large { slot: slot[lane], ticks: [left[lane], bottom[lane], right[lane], top[lane]] });
                }

                let (wide, tall) = (small & more_columns.simd_eq(1), small & more_rows.simd_eq(1));
                let (second_x, second_y) = ((!right & LAST_TICK) << 16, (!top & LAST_TICK) << 24);
                let first_x = wide.select(left & LAST_TICK, (left & LAST_TICK) | second_x);
                let first_y = tall.select((bottom & LAST_TICK) << 8, ((bottom & LAST_TICK) << 8) | second_y);
                let key = column * COLUMN_STRIDE + row * ROW_STRIDE;
                self.push_lanes::<S>(small, key, first_x | first_y, slot);
                self.push_lanes::<S>(wide, key + COLUMN_STRIDE, second_x | first_y, slot | FROM_LEFT);
                self.push_lanes::<S>(tall, key + ROW_STRIDE, first_x | second_y, slot | FROM_BELOW);
                self.push_lanes::<S>(
                    wide & tall,
                    key + COLUMN_STRIDE + ROW_STRIDE,
                    second_x | second_y,
                    slot | (FROM_LEFT | FROM_BELOW),
                );
            }
        }
    }

    #[inline(always)]
    fn push_lanes<S: Simd>(&mut self, lanes: S::mask32s, key: S::u32s, patch: S::u32s, slot: S::u32s) {
        let at = self.len;
        store(key.compress(lanes), &mut self.keys, at);
        store(patch.compress(lanes), &mut self.patches, at);
        store(slot.compress(lanes), &mut self.slots, at);
        self.len = at + count_lanes::<S>(lanes);
    }

    /// Adds the entries of the large bodies, smallest first until they come to about `budget`, and lists the rest.
    pub fn enter_large(&mut self, large: &[Large], budget: usize, left_out: &mut Vec<u32>) {
        left_out.clear();
        let mut cells_by_rank = [0_u64; 32];
        large.iter().for_each(|body| cells_by_rank[body.rank()] += 1 << body.rank());
        let mut total = 0;
        let ranks = cells_by_rank[..31].iter().take_while(|&cells| (total += cells, total <= budget as u64).1).count();
        for body in large {
            if body.rank() < ranks {
                self.enter_one(body);
            } else {
                left_out.push(body.slot);
            }
        }
    }

    fn enter_one(&mut self, &Large { slot, ticks: [left, bottom, right, top] }: &Large) {
        // The gaps that a box leaves in one cell along one axis, and whether it began in an earlier cell.
        let cut = |low: u32, high: u32, cell: u32| {
            let start = cell << TICK_BITS;
            (low.saturating_sub(start) | (start + LAST_TICK).saturating_sub(high) << 16, u32::from(low < start))
        };
        let columns = left >> TICK_BITS..(right >> TICK_BITS) + 1;
        for row in bottom >> TICK_BITS..(top >> TICK_BITS) + 1 {
            let (gaps_y, from_below) = cut(bottom, top, row);
            self.make_room(self.len + columns.len());
            for (at, column) in (self.len..).zip(columns.clone()) {
                let (gaps_x, from_left) = cut(left, right, column);
                self.keys[at] = column.wrapping_mul(COLUMN_STRIDE).wrapping_add(row.wrapping_mul(ROW_STRIDE));
                self.patches[at] = gaps_x | gaps_y << 8;
                self.slots[at] = slot | (from_left * FROM_LEFT) | (from_below * FROM_BELOW);
            }
            self.len += columns.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_that_two_overlapping_bodies_can_reach_have_different_keys() {
        let reach = 2 * MAX_SPAN as i32;
        let columns: std::collections::HashSet<u32> =
            (-reach..=reach).map(|column| COLUMN_STRIDE.wrapping_mul(column as u32)).collect();
        assert_eq!(columns.len(), 2 * reach as usize + 1);
        assert!((1..=reach as u32).all(|row| !columns.contains(&ROW_STRIDE.wrapping_mul(row))));
    }
}
