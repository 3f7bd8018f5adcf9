//! A share of the grid's entries, sorted into buckets, and the two searches over them.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::entries::{CARRIES, Entries, Run};
use crate::broad::Items;
use crate::broad::sink::{Overflow, SLOT, Search, Sink, Writer};
use crate::broad::tree::{Stack, Tree};
use crate::buffer::{exactly, first};
use crate::simd::{MAX_LANES, first_lanes, load};

/// A bucket with more entries than this is searched through a tree. Up to here, testing them all is quicker.
pub(super) const CROWD: usize = 256;
/// There are at least this many entries to a bucket. As a cell holds several, few buckets get two cells.
const ENTRIES_PER_BUCKET: usize = 4;

#[derive(Default)]
pub(super) struct Shard {
    entries: Entries,
    /// Where each bucket starts, and then where the last one ends.
    starts: Vec<u32>,
    /// A key's top bits pick the shard, and the next pick the bucket.
    shift: u32,
    mask: u32,
    /// The crowded buckets in order, and a tree over each.
    crowds: Vec<Range<usize>>,
    trees: Vec<Tree>,
}

impl Shard {
    /// Sorts in the entries, and returns the sum over them of their bucket's size.
    pub fn fill<'a>(
        &mut self,
        items: Items<'_>,
        runs: impl Iterator<Item = Run<'a>> + Clone,
        shard_bits: u32,
    ) -> usize {
        let len: usize = runs.clone().map(|run| run.keys.len()).sum();
        let bucket_bits = (len / ENTRIES_PER_BUCKET).max(2).next_power_of_two().ilog2().min(32 - shard_bits);
        let (shift, mask) = (32 - shard_bits - bucket_bits, u32::MAX >> (32 - bucket_bits));
        (self.shift, self.mask) = (shift, mask);
        // Room for the next power of two, which a few more entries may bring.
        let starts = &mut first(&mut self.starts, 2 * len / ENTRIES_PER_BUCKET + 4)[..mask as usize + 2];
        starts.fill(0);
        let ends = &mut starts[1..][..=mask as usize];
        for run in runs.clone() {
            run.keys.iter().for_each(|key| ends[(key >> shift & mask) as usize] += 1);
        }

        self.crowds.clear();
        let (mut total, mut crowding) = (0, 0);
        for end in ends.iter_mut() {
            let count = std::mem::replace(end, total as u32) as usize;
            if count > CROWD {
                self.crowds.push(total..total + count);
            }
            (total, crowding) = (total + count, count.saturating_mul(count.min(CROWD)).saturating_add(crowding));
        }
        self.entries.make_room(len + 2 * MAX_LANES);
        self.entries.len = len;
        self.entries.scatter(runs, |key| {
            let end = &mut ends[(key >> shift & mask) as usize];
            std::mem::replace(end, *end + 1) as usize
        });

        // What a vector reads past the end is in another bucket, and meets nothing.
        let other_key = !self.entries.keys[len.saturating_sub(1)];
        self.entries.keys[len..][..2 * MAX_LANES].fill(other_key);
        self.entries.patches[len..][..2 * MAX_LANES].fill(CARRIES);
        for (crowd, tree) in self.crowds.iter().zip(exactly(&mut self.trees, self.crowds.len())) {
            tree.build(items, crowd.clone().map(|at| (self.entries.slots[at] & SLOT, at as u32)));
        }
        crowding
    }

    /// Finds the pairs within each cell.
    #[inline(always)]
    pub fn pair_up<S: Simd>(&self, simd: S, search: &Search<'_>, sink: &mut Sink) -> Result<(), Overflow> {
        let mut start = 0;
        for number in 0..=self.crowds.len() {
            let crowd = self.crowds.get(number).cloned().unwrap_or(self.entries.len..self.entries.len);
            for at in (start..crowd.start).step_by(S::u32s::LEN) {
                let mut writer = sink.writer(CROWD * S::u32s::LEN);
                self.pair_lanes(simd, at, first_lanes(simd, crowd.start - at), &mut writer);
                let written = writer.finish();
                sink.written(written, search)?;
            }
            start = crowd.end;
            for at in crowd {
                self.search_crowd(simd, search, number, (self.entries.keys[at], self.entries.slots[at]), at + 1, sink)?;
            }
        }
        Ok(())
    }

    /// Tests a vector of entries against the one after each, then the one after that, until all have left their buckets.
    #[inline(always)]
    fn pair_lanes<S: Simd>(&self, simd: S, at: usize, mut in_bucket: S::mask32s, writer: &mut Writer<'_>) {
        let own = self.lanes(simd, at);
        let probe = Lanes::<S> { key: own.key, patch: own.patch << 16 | own.patch >> 16, slot: own.slot & !SLOT };
        let bucket_bits = u32::MAX << self.shift;
        for next in at + 1.. {
            let other = self.lanes(simd, next);
            in_bucket &= ((own.key ^ other.key) & bucket_bits).simd_eq(0);
            if !in_bucket.any_true() {
                break;
            }
            writer.push_lanes::<S>(own.slot, other.slot, in_bucket & probe.meets(&other));
        }
    }

    /// Tests an entry from outside against its bucket. Returns false, having done nothing, if that is crowded.
    #[inline(always)]
    pub fn probe<S: Simd>(&self, simd: S, (key, patch, slot): (u32, u32, u32), writer: &mut Writer<'_>) -> bool {
        let Range { mut start, end } = self.bucket(key);
        if end - start > CROWD {
            return false;
        }
        let splat = |value| S::u32s::splat(simd, value);
        let probe = Lanes::<S> { key: splat(key), patch: splat(patch.rotate_left(16)), slot: splat(slot & !SLOT) };
        // Lanes past the bucket's end have other keys, so an empty bucket needs no branch of its own.
        loop {
            let other = self.lanes(simd, start);
            writer.push_against::<S>(slot, other.slot, probe.meets(&other));
            start += S::u32s::LEN;
            if start >= end {
                return true;
            }
        }
    }

    #[inline(always)]
    pub fn probe_crowd<S: Simd>(
        &self,
        simd: S,
        search: &Search<'_>,
        key: u32,
        slot: u32,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        let number = self.crowds.partition_point(|crowd| crowd.start < self.bucket(key).start);
        self.search_crowd(simd, search, number, (key, slot), 0, sink)
    }

    /// Pairs an entry with those of a crowd from `from` on, by their exact bounds.
    #[inline(always)]
    fn search_crowd<S: Simd>(
        &self,
        simd: S,
        search: &Search<'_>,
        crowd: usize,
        (key, slot): (u32, u32),
        from: usize,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        let (bounds, filter) = (search.items.bounds(slot & SLOT), search.items.filter(slot & SLOT));
        self.trees[crowd].search(simd, &mut Stack::new(), bounds, filter, |at| {
            let (other_key, other) = (self.entries.keys[at as usize], self.entries.slots[at as usize]);
            if at as usize >= from && other_key == key && slot & other & !SLOT == 0 {
                sink.push(slot, other);
            }
        });
        sink.pause(search)
    }

    #[inline(always)]
    fn bucket(&self, key: u32) -> Range<usize> {
        let ends = &self.starts[(key >> self.shift & self.mask) as usize..][..2];
        ends[0] as usize..ends[1] as usize
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, at: usize) -> Lanes<S> {
        let Entries { keys, patches, slots, .. } = &self.entries;
        Lanes { key: load(simd, keys, at), patch: load(simd, patches, at), slot: load(simd, slots, at) }
    }
}

/// An entry in each lane.
struct Lanes<S: Simd> {
    key: S::u32s,
    patch: S::u32s,
    slot: S::u32s,
}

impl<S: Simd> Lanes<S> {
    /// `self` has the halves of its patches swapped, and only the flags of its slots.
    #[inline(always)]
    fn meets(&self, other: &Self) -> S::mask32s {
        let (other_cell, apart, met_before) =
            (self.key ^ other.key, (self.patch + other.patch) & CARRIES, self.slot & other.slot);
        (other_cell | apart | met_before).simd_eq(0)
    }
}
