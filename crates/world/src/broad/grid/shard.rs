//! A share of the grid's entries, sorted into buckets, and the two searches over them.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::entries::{CARRIES, Entries, Entry};
use super::hits::Hits;
use crate::base::buffer::{exactly, first};
use crate::base::simd::{MAX_LANES, first_lanes, lane_numbers, load, set_bits};
use crate::base::{Proxies, counting_sort, work};
use crate::broad::sink::{Overflow, SLOT, Search, Sink};
use crate::broad::tree_search::SlotTree;

/// A bucket with more entries than this is searched through a tree. Up to here, testing them all is quicker.
pub(super) const CROWD: usize = 256;
/// How many steps along the entries are tested between looks at whether the buckets have ended.
const STRIDE: usize = 4;
/// What a vector may read past the last entry.
const PADDING: usize = 2 * MAX_LANES + STRIDE;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// How many of a key's top bits all the entries share.
    pub shard_bits: u32,
    pub entries_per_bucket: usize,
}

#[derive(Default)]
pub(super) struct Shard {
    entries: Entries,
    /// Where each bucket starts, and then where the last one ends.
    starts: Vec<u32>,
    /// A key's top bits pick the shard, and the next pick the bucket.
    shift: u32,
    mask: usize,
    /// The crowded buckets in order, and a tree over each.
    crowds: Vec<Range<usize>>,
    trees: Vec<SlotTree>,
}

impl Shard {
    pub fn len(&self) -> usize {
        self.entries.len
    }

    /// Sorts in the entries of `runs`, and returns the sum over them of their bucket's size.
    #[inline(always)]
    pub fn fill<Run: ExactSizeIterator<Item = Entry> + Clone>(
        &mut self,
        proxies: Proxies<'_>,
        runs: impl Iterator<Item = Run> + Clone,
        layout: Layout,
        sorted: &mut Vec<Entry>,
    ) -> usize {
        let len: usize = runs.clone().map(|run| run.len()).sum();
        let least_buckets = (len / layout.entries_per_bucket).max(2);
        let bucket_bits = least_buckets.next_power_of_two().ilog2().min(32 - layout.shard_bits);
        let (shift, mask) = (32 - layout.shard_bits - bucket_bits, (1 << bucket_bits) - 1);
        (self.shift, self.mask) = (shift, mask);
        // Room for the next power of two, which a few more entries may bring.
        let starts = &mut first(&mut self.starts, 2 * least_buckets + 1)[..mask + 2];
        let sorted = first(sorted, len);
        counting_sort(runs, |entry| (entry[0] >> shift) as usize & mask, starts, sorted);
        let sizes = starts[1..].iter().zip(starts.iter()).map(|(end, start)| end - start);
        let crowding: u64 = sizes.clone().map(|size| u64::from(size) * u64::from(size.min(CROWD as u32))).sum();
        let largest = sizes.fold(0, u32::max);

        self.entries.overwrite(sorted);
        self.entries.columns(len, PADDING)[1].fill(CARRIES);
        self.crowds.clear();
        if largest as usize > CROWD {
            self.build_trees(proxies);
        }
        crowding.try_into().unwrap_or(usize::MAX)
    }

    #[cold]
    fn build_trees(&mut self, proxies: Proxies<'_>) {
        let buckets = self.starts[..self.mask + 2].windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        self.crowds.extend(buckets.filter(|bucket| bucket.len() > CROWD));
        for (crowd, tree) in self.crowds.iter().zip(exactly(&mut self.trees, self.crowds.len())) {
            tree.build(proxies, crowd.start as u32..crowd.end as u32, |at| self.entries.slots[at as usize] & SLOT);
        }
    }

    /// Finds the pairs within each cell.
    #[inline(always)]
    pub fn pair_up<S: Simd>(&self, simd: S, search: &Search<'_>, sink: &mut Sink) -> Result<(), Overflow> {
        let (columns, mut hits, mut start) = (self.columns(), Hits::new(), 0);
        for number in 0..=self.crowds.len() {
            let crowd = self.crowds.get(number).cloned().unwrap_or(self.entries.len..self.entries.len);
            for at in (start..crowd.start).step_by(S::u32s::LEN) {
                self.pair_lanes(simd, columns, at, crowd.start, &mut hits);
                hits.drain_if_full(columns.slots, search, sink)?;
            }
            start = crowd.end;
            for at in crowd {
                self.search_crowd(search, number, (columns.keys[at], columns.slots[at]), at + 1, sink)?;
            }
        }
        hits.drain(columns.slots, search, sink)
    }

    /// Tests a vector of entries against the one after each, then the one after that, until all have left their buckets.
    #[inline(always)]
    fn pair_lanes<S: Simd>(&self, simd: S, columns: Columns<'_>, at: usize, end: usize, hits: &mut Hits) {
        let (own, in_range) = (columns.lanes(simd, at), first_lanes(simd, end - at));
        let probe = Lanes::<S> { key: own.key, patch: own.patch << 16 | own.patch >> 16, slot: own.slot & !SLOT };
        let (bucket_bits, none) = (u32::MAX << self.shift, S::u32s::splat(simd, 0));
        let (mut next, mut goes_on) = (at + 1, true);
        while goes_on {
            let (from, mut met, mut bit) = (next, none, S::u32s::splat(simd, 1));
            while goes_on && next < from + 32 {
                let window = columns.window(next, S::u32s::LEN + STRIDE);
                for step in 0..STRIDE {
                    met |= probe.meets(&window.lanes(simd, step)).select(bit, none);
                    bit += bit;
                }
                next += STRIDE;
                work::count(|work| work.boxes_compared += STRIDE * S::u32s::LEN);
                let same_bucket = ((own.key ^ window.lanes(simd, STRIDE).key) & bucket_bits).simd_eq(0);
                goes_on = (same_bucket & in_range).any_true() && next < end;
            }
            hits.push_lanes::<S>(own.slot, lane_numbers(simd) + from as u32, in_range.select(met, none));
        }
    }

    /// Tests a run of `probes` against each shard.
    #[inline(always)]
    pub fn probe_each<'a, S: Simd>(
        simd: S,
        search: &Search<'_>,
        runs: impl Iterator<Item = (&'a Self, Range<usize>)>,
        probes: &Entries,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        let mut hits = Hits::new();
        for (shard, run) in runs.filter(|(_, run)| !run.is_empty()) {
            shard.probe(simd, search, Columns::of(probes, probes.len).window(run.start, run.len()), &mut hits, sink)?;
        }
        Ok(())
    }

    /// Tests entries from outside against their buckets.
    ///
    /// Most buckets fit in one vector, and lanes past a bucket's end have other keys, so that test needs no branch.
    #[inline(always)]
    fn probe<S: Simd>(
        &self,
        simd: S,
        search: &Search<'_>,
        probes: Columns<'_>,
        hits: &mut Hits,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        const BLOCK: usize = 128;
        let columns = self.columns();
        let [mut starts, mut ends, mut slots, mut patches, mut flags, mut met] = [[0; BLOCK]; 6];
        for first in (0..probes.keys.len()).step_by(BLOCK) {
            let len = BLOCK.min(probes.keys.len() - first);
            let block = probes.window(first, len);
            self.find_buckets(block.keys, &mut starts, &mut ends);
            for at in 0..len {
                (slots[at], patches[at], flags[at]) =
                    (block.slots[at], block.patches[at].rotate_left(16), block.slots[at] & !SLOT);
            }
            let probe = |at: usize| [block.keys[at], patches[at], flags[at]];
            for at in 0..len {
                met[at] =
                    Lanes::splat(simd, probe(at)).meets(&columns.lanes(simd, starts[at] as usize)).to_bitmask() as u32;
            }

            for at in (0..len).step_by(S::u32s::LEN) {
                let (start, in_block) = (load::<S, S::u32s>(simd, &starts, at), first_lanes(simd, len - at));
                let size = load::<S, S::u32s>(simd, &ends, at) - start;
                let bits =
                    (in_block & size.simd_le(CROWD as u32)).select(load(simd, &met, at), S::u32s::splat(simd, 0));
                hits.push_lanes::<S>(load(simd, &slots, at), start, bits);
                for at in set_bits((in_block & size.simd_gt(S::u32s::LEN as u32)).to_bitmask()).map(|lane| at + lane) {
                    let bucket = starts[at] as usize..ends[at] as usize;
                    if bucket.len() > CROWD {
                        let number = self.crowds.partition_point(|crowd| crowd.start < bucket.start);
                        self.search_crowd(search, number, (block.keys[at], slots[at]), 0, sink)?;
                        continue;
                    }
                    work::count(|work| work.boxes_compared += bucket.len());
                    for start in (bucket.start + S::u32s::LEN..bucket.end).step_by(S::u32s::LEN) {
                        let bits = Lanes::splat(simd, probe(at)).meets(&columns.lanes(simd, start)).to_bitmask();
                        hits.push(slots[at], start, bits as u32);
                    }
                    hits.drain_if_full(columns.slots, search, sink)?;
                }
                hits.drain_if_full(columns.slots, search, sink)?;
            }
        }
        hits.drain(columns.slots, search, sink)
    }

    #[inline(always)]
    fn find_buckets(&self, keys: &[u32], starts: &mut [u32], ends: &mut [u32]) {
        let (shift, mask) = (self.shift, self.mask);
        let (all_starts, all_ends) = (&self.starts[..mask + 1], &self.starts[1..][..mask + 1]);
        for ((key, start), end) in keys.iter().zip(starts).zip(ends) {
            let bucket = (key >> shift) as usize & mask;
            (*start, *end) = (all_starts[bucket], all_ends[bucket]);
        }
    }

    /// Pairs an entry with those of a crowd from `from` on, by their exact bounds.
    fn search_crowd(
        &self,
        search: &Search<'_>,
        crowd: usize,
        (key, slot): (u32, u32),
        from: usize,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        self.trees[crowd].near(search.proxies, slot & SLOT, search.prober_bounds(slot & SLOT), |at| {
            let (other_key, other) = (self.entries.keys[at as usize], self.entries.slots[at as usize]);
            if at as usize >= from && other_key == key && slot & other & !SLOT == 0 {
                sink.push(slot, other);
            }
        });
        sink.pause(search)
    }

    #[inline(always)]
    fn columns(&self) -> Columns<'_> {
        Columns::of(&self.entries, self.entries.len + PADDING)
    }
}

/// Slices of one length, so that one check covers all three.
#[derive(Clone, Copy)]
struct Columns<'a> {
    keys: &'a [u32],
    patches: &'a [u32],
    slots: &'a [u32],
}

impl<'a> Columns<'a> {
    #[inline(always)]
    fn of(Entries { keys, patches, slots, .. }: &'a Entries, len: usize) -> Self {
        Self { keys, patches, slots }.window(0, len)
    }

    #[inline(always)]
    fn window(self, at: usize, len: usize) -> Self {
        Self { keys: &self.keys[at..at + len], patches: &self.patches[at..at + len], slots: &self.slots[at..at + len] }
    }

    #[inline(always)]
    fn lanes<S: Simd>(self, simd: S, at: usize) -> Lanes<S> {
        Lanes { key: load(simd, self.keys, at), patch: load(simd, self.patches, at), slot: load(simd, self.slots, at) }
    }
}

/// An entry in each lane.
struct Lanes<S: Simd> {
    key: S::u32s,
    patch: S::u32s,
    slot: S::u32s,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn splat(simd: S, [key, patch, slot]: Entry) -> Self {
        Self { key: S::u32s::splat(simd, key), patch: S::u32s::splat(simd, patch), slot: S::u32s::splat(simd, slot) }
    }

    /// `self` has the halves of its patches swapped, and only the flags of its slots.
    #[inline(always)]
    fn meets(&self, other: &Self) -> S::mask32s {
        let (other_cell, apart, met_before) =
            (self.key ^ other.key, (self.patch + other.patch) & CARRIES, self.slot & other.slot);
        (other_cell | apart | met_before).simd_eq(0)
    }
}
