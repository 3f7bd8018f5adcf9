//! A uniform grid over the whole plane, with its cells hashed into buckets.
//!
//! A body has an entry in each cell that it reaches: 12 bytes that hold its box to 1/128 of the cell, rounded outward.
//! Entries are sorted by cell in two passes, first into shards that each fit in the cache and can go to a thread.

mod entries;
mod lattice;
mod shard;

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Simd, dispatch};

use super::BATCH;
use super::index::Tools;
use super::sink::{Overflow, Search, Sink};
use crate::buffer::{counts_to_starts, exactly};
use crate::crew;
use entries::{Entries, Large, Run};
use lattice::{CellSizer, Lattice};
use shard::{CROWD, Shard};

/// How many entries should share a bucket. Fewer means smaller cells and so more entries; more means more tests.
const CROWDING: f32 = 9.0;
/// The entries that large bodies may add, for each body. Past that, having every body search a tree of them is quicker.
const LARGE_BUDGET: usize = 4;

#[derive(Default)]
pub(super) struct Grid {
    sizer: CellSizer,
    lattice: Lattice,
    /// A power of two of them, or none.
    shards: Vec<Shard>,
    shard_count: usize,
}

/// The entries of each batch of bodies, grouped by shard.
#[derive(Default)]
pub(super) struct Scatter(Vec<Batch>);

#[derive(Default)]
struct Batch {
    entries: Entries,
    /// Where each shard's entries start, and then where the last one's end.
    starts: Vec<u32>,
    left_out: Vec<u32>,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct GridBench {
    entries: Entries,
    large: Vec<Large>,
    shard: Shard,
}

#[inline(always)]
fn shard_of(key: u32, shard_count: usize) -> usize {
    ((u64::from(key) * shard_count as u64) >> 32) as usize
}

impl Grid {
    /// So few bodies are one node of a tree, which is quicker to probe than any grid.
    pub const FEWEST: usize = 8;

    pub fn is_empty(&self) -> bool {
        self.shard_count == 0
    }

    pub fn clear(&mut self) {
        self.shard_count = 0;
    }

    /// Builds the grid to be probed, but for the bodies that it lists as left out.
    pub fn build(&mut self, search: &Search<'_>, slots: &[u32], tools: &mut Tools, tries: usize) {
        for _ in 0..tries {
            self.scatter(search, slots, tools);
            let (Tools { scatter, benches, .. }, crowding) = (&mut *tools, AtomicUsize::new(0));
            let (batches, shard_bits) = (&scatter.0[..slots.len().div_ceil(BATCH)], self.shard_count.ilog2());
            crew::run(benches, self.shards[..self.shard_count].iter_mut().enumerate(), true, |_, (number, shard)| {
                crowding.fetch_add(shard.fill(search.items, runs(batches, number), shard_bits), Ordering::Relaxed);
            });
            if self.correct_cells(batches, crowding) {
                break;
            }
        }
    }

    /// Finds the pairs among `slots`, but for those that it lists as left out. It can then be probed, if `keep` is set.
    pub fn pair_up(&mut self, search: &Search<'_>, slots: &[u32], tools: &mut Tools, keep: bool) {
        self.scatter(search, slots, tools);
        let (Tools { scatter, benches, found, .. }, crowding) = (tools, AtomicUsize::new(0));
        let (batches, shard_bits) = (&scatter.0[..slots.len().div_ceil(BATCH)], self.shard_count.ilog2());
        let tasks = self.shards.iter_mut().enumerate().zip(found.parcels(self.shard_count));
        crew::run(benches, tasks, true, |bench, ((number, shard), parcel)| {
            // A shard that is not kept is built where the last one was, which is still in the cache.
            let shard = if keep { shard } else { &mut bench.grid.shard };
            crowding.fetch_add(shard.fill(search.items, runs(batches, number), shard_bits), Ordering::Relaxed);
            bench.sink.collect(
                search,
                parcel,
                |sink| dispatch!(search.width.0, simd => shard.pair_up(simd, search, sink)),
            );
        });
        self.correct_cells(batches, crowding);
    }

    /// Finds the pairs of a prober and one of the grid's `members` bodies, but for the probers that it lists as left out.
    pub fn probe(&self, search: &Search<'_>, probers: &[u32], members: usize, tools: &mut Tools) {
        let Tools { scatter, benches, found, left_out, .. } = tools;
        let batches = exactly(&mut scatter.0, probers.len().div_ceil(BATCH));
        let budget = LARGE_BUDGET * (probers.len() + members) / batches.len().max(1);
        let tasks = probers.chunks(BATCH).zip(found.parcels(batches.len())).zip(batches.iter_mut());
        crew::run(benches, tasks, true, |bench, ((slots, parcel), batch)| {
            let GridBench { entries, large, .. } = &mut bench.grid;
            self.enter(search, slots, budget, entries, large, &mut batch.left_out);
            bench.sink.collect(
                search,
                parcel,
                |sink| dispatch!(search.width.0, simd => self.probe_all(simd, search, entries, sink)),
            );
        });
        list_left_out(batches, left_out);
    }

    #[inline(always)]
    fn probe_all<S: Simd>(
        &self,
        simd: S,
        search: &Search<'_>,
        entries: &Entries,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        const GROUP: usize = 32;
        let shard = |key| &self.shards[shard_of(key, self.shard_count)];
        for start in (0..entries.len).step_by(GROUP) {
            let (mut writer, mut crowded) = (sink.writer(GROUP * CROWD), 0);
            for (nth, entry) in entries.run(start..entries.len.min(start + GROUP)).iter().enumerate() {
                if !shard(entry.0).probe(simd, entry, &mut writer) {
                    crowded |= 1 << nth;
                }
            }
            let written = writer.finish();
            sink.written(written, search)?;
            for at in crate::simd::set_bits(crowded).map(|nth| start + nth) {
                shard(entries.keys[at]).probe_crowd(simd, search, entries.keys[at], entries.slots[at], sink)?;
            }
        }
        Ok(())
    }

    /// Lays out the cells, and makes each batch's entries.
    fn scatter(&mut self, search: &Search<'_>, slots: &[u32], tools: &mut Tools) {
        let batches = exactly(&mut tools.scatter.0, slots.len().div_ceil(BATCH));
        self.lattice = self.sizer.lattice(search.items, slots);
        self.shard_count = batches.len().next_power_of_two();
        exactly(&mut self.shards, self.shard_count);
        let budget = LARGE_BUDGET * slots.len().min(BATCH);
        crew::run(&mut tools.benches, slots.chunks(BATCH).zip(batches.iter_mut()), true, |bench, (slots, batch)| {
            let GridBench { entries, large, .. } = &mut bench.grid;
            if self.shard_count == 1 {
                self.enter(search, slots, budget, &mut batch.entries, large, &mut batch.left_out);
                batch.starts.clear();
                batch.starts.extend([0, batch.entries.len as u32]);
            } else {
                self.enter(search, slots, budget, entries, large, &mut batch.left_out);
                batch.group_by_shard(entries.run(0..entries.len), self.shard_count);
            }
        });
        list_left_out(batches, &mut tools.left_out);
    }

    fn enter(
        &self,
        search: &Search<'_>,
        slots: &[u32],
        budget: usize,
        entries: &mut Entries,
        large: &mut Vec<Large>,
        left_out: &mut Vec<u32>,
    ) {
        dispatch!(search.width.0, simd => entries.enter_small(simd, self.lattice, search.items, slots, large));
        entries.enter_large(large, budget, left_out);
    }

    fn correct_cells(&mut self, batches: &[Batch], crowding: AtomicUsize) -> bool {
        let entries: usize = batches.iter().map(|batch| batch.entries.len).sum();
        self.sizer.correct(crowding.into_inner() as f32 / entries.max(1) as f32, CROWDING)
    }
}

impl Batch {
    fn group_by_shard(&mut self, run: Run<'_>, shard_count: usize) {
        self.starts.clear();
        self.starts.resize(shard_count + 1, 0);
        let ends = &mut self.starts[1..];
        run.keys.iter().for_each(|&key| ends[shard_of(key, shard_count)] += 1);
        counts_to_starts(ends);
        self.entries.make_room(run.keys.len());
        self.entries.len = run.keys.len();
        self.entries.scatter(std::iter::once(run), |key| {
            let end = &mut ends[shard_of(key, shard_count)];
            std::mem::replace(end, *end + 1) as usize
        });
    }
}

fn runs(batches: &[Batch], shard: usize) -> impl Iterator<Item = Run<'_>> + Clone {
    batches.iter().map(move |batch| batch.entries.run(batch.starts[shard] as usize..batch.starts[shard + 1] as usize))
}

fn list_left_out(batches: &[Batch], left_out: &mut Vec<u32>) {
    left_out.clear();
    batches.iter().for_each(|batch| left_out.extend_from_slice(&batch.left_out));
}
