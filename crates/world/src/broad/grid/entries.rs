//! Cuts bodies into entries, one for each cell that they reach.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::lattice::{Lattice, TICK_BITS};
use crate::base::NO_LAPS;
use crate::base::buffer::make_room;
use crate::base::simd::{MAX_LANES, count_lanes, first_lanes, load, load_records, set_bits, store};
use crate::broad::sink::Search;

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
/// Boxes are gathered this many at a time, so that their stores land before they are loaded as vectors.
const BLOCK: usize = 256;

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

/// A key, a patch and a slot. Sorting moves these, which touches one cache line where [`Entries`] would touch three.
pub(super) type Entry = [u32; 3];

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
    fn make_room(&mut self, len: usize) {
        make_room(&mut self.keys, len);
        make_room(&mut self.patches, len);
        make_room(&mut self.slots, len);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entry> + Clone {
        let (keys, patches, slots) = (&self.keys[..self.len], &self.patches[..self.len], &self.slots[..self.len]);
        (0..self.len).map(move |at| [keys[at], patches[at], slots[at]])
    }

    /// Returns the keys, patches and slots from `start` on, at least `len` of each.
    #[inline(always)]
    pub fn columns(&mut self, start: usize, len: usize) -> [&mut [u32]; 3] {
        self.make_room(start + len);
        [&mut self.keys[start..][..len], &mut self.patches[start..][..len], &mut self.slots[start..][..len]]
    }

    #[inline(always)]
    pub fn overwrite(&mut self, entries: &[Entry]) {
        self.len = entries.len();
        let [keys, patches, slots] = self.columns(0, entries.len());
        unzip(entries, keys, patches, slots);
    }

    /// Overwrites the entries with those of the bodies that take up to two columns and rows, and lists the rest.
    #[inline(always)]
    pub fn enter_small<S: Simd>(
        &mut self,
        simd: S,
        lattice: Lattice,
        search: &Search<'_>,
        slots: &[u32],
        large: &mut Vec<Large>,
    ) {
        let (mut block_bounds, mut block_slots) = ([[0.0; 4]; BLOCK], [0; BLOCK]);
        self.len = 0;
        large.clear();
        large.reserve(BLOCK);
        for block in slots.chunks(BLOCK) {
            block_slots[..block.len()].copy_from_slice(block);
            search.proxies.gather(block, &mut block_bounds);
            if search.laps != NO_LAPS {
                block_bounds.iter_mut().zip(block).for_each(|(bounds, &slot)| *bounds = search.prober_bounds(slot));
            }
            let mut out = Block { columns: self.columns(self.len, 4 * BLOCK + MAX_LANES), len: 0 };
            for at in (0..block.len()).step_by(S::u32s::LEN) {
                let [left, bottom, right, top]: [S::f32s; 4] = load_records(simd, &block_bounds, at);
                let (left, right) = (lattice.ticks::<S>(left, 0), lattice.ticks::<S>(right, 0));
                let (bottom, top) = (lattice.ticks::<S>(bottom, 1), lattice.ticks::<S>(top, 1));
                let (column, row) = (left >> TICK_BITS, bottom >> TICK_BITS);
                let (more_columns, more_rows) = ((right >> TICK_BITS) - column, (top >> TICK_BITS) - row);
                let (slot, in_block) =
                    (load::<S, S::u32s>(simd, &block_slots, at), first_lanes(simd, block.len() - at));
                let small = ((more_columns | more_rows) >> 1).simd_eq(0) & in_block;

                let key = column * COLUMN_STRIDE + row * ROW_STRIDE;
                let gaps_x = (left & LAST_TICK) | (!right & LAST_TICK) << 16 | more_columns << 23;
                let gaps_y = (bottom & LAST_TICK) | (!top & LAST_TICK) << 16 | more_rows << 23;
                if small.all_true() {
                    out.push::<S>([key, gaps_x | gaps_y << 8, slot], S::u32s::LEN);
                } else {
                    out.push_lanes::<S>([key, gaps_x | gaps_y << 8, slot], small);
                    for lane in set_bits((in_block & !small).to_bitmask()) {
                        large.push(Large {
                            slot: slot[lane],
                            ticks: [left[lane], bottom[lane], right[lane], top[lane]],
                        });
                    }
                }
            }
            out.split(simd, 0, COLUMN_STRIDE, FROM_LEFT);
            out.split(simd, 8, ROW_STRIDE, FROM_BELOW);
            self.len += out.len;
        }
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

/// A function of its own, so that the compiler knows that the slices are apart and vectorises it.
#[inline(always)]
fn unzip(entries: &[Entry], keys: &mut [u32], patches: &mut [u32], slots: &mut [u32]) {
    for (((entry, key), patch), slot) in entries.iter().zip(keys).zip(patches).zip(slots) {
        [*key, *patch, *slot] = *entry;
    }
}

/// The entries of a block of bodies, while they are being cut.
struct Block<'a> {
    columns: [&'a mut [u32]; 3],
    len: usize,
}

impl Block<'_> {
    #[inline(always)]
    fn push<S: Simd>(&mut self, [key, patch, slot]: [S::u32s; 3], count: usize) {
        store(key, self.columns[0], self.len);
        store(patch, self.columns[1], self.len);
        store(slot, self.columns[2], self.len);
        self.len += count;
    }

    #[inline(always)]
    fn push_lanes<S: Simd>(&mut self, [key, patch, slot]: [S::u32s; 3], lanes: S::mask32s) {
        self.push::<S>([key.compress(lanes), patch.compress(lanes), slot.compress(lanes)], count_lanes::<S>(lanes));
    }

    /// Cuts in two the entries that reach the next cell along one axis, whose gaps lie `shift` bits up in a patch.
    ///
    /// Such an entry has the carry bit set on its far gap, and that gap is the one that it leaves in the next cell.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, shift: u32, stride: u32, flag: u32) {
        let (near_gap, far_gap, reaches_on) = (0xFF << shift, 0xFF_0000 << shift, 0x80_0000 << shift);
        let len = self.len;
        for at in (0..len).step_by(S::u32s::LEN) {
            let (key, slot): (S::u32s, S::u32s) = (load(simd, self.columns[0], at), load(simd, self.columns[2], at));
            let patch: S::u32s = load(simd, self.columns[1], at);
            let cut = (patch & reaches_on).simd_eq(reaches_on) & first_lanes(simd, len - at);
            store(cut.select(patch & !far_gap, patch), self.columns[1], at);
            self.push_lanes::<S>([key + stride, patch & !(near_gap | reaches_on), slot | flag], cut);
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
