//! A uniform grid over the whole plane, with its cells hashed into buckets.
//!
//! A body has an entry in each cell that it reaches: 12 bytes that hold its box to 1/128 of the cell, rounded outward.
//! Entries are sorted by cell in two passes, first into shards that each fit in the cache and can go to a thread.

mod entries;
mod hits;
mod lattice;
mod shard;

use std::iter::once;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::BATCH;
use super::index::Workspace;
use super::sink::Search;
use crate::base::buffer::{exactly, first};
use crate::base::simd::dispatch;
use crate::base::{counting_sort, parallel_for};
use entries::{Entries, Entry, Large};
use lattice::{CellSizer, Lattice};
use shard::{Layout, Shard};

/// The most entries that should share a bucket on average. More gained nothing in dense crowds.
const MOST_CROWDING: usize = 24;
/// How many should in a grid that is probed, where most buckets should fit in one vector.
const PROBED_CROWDING: usize = 5;
/// The entries that large bodies may add, for each body. Past that, having every body search a tree of them is quicker.
const LARGE_BUDGET: usize = 4;

#[derive(Default)]
pub(super) struct Grid {
    sizer: CellSizer,
    lattice: Lattice,
    /// All the entries, while the grid can be probed.
    whole: Shard,
    can_be_probed: bool,
}

/// The entries of each batch of bodies.
#[derive(Default)]
pub(super) struct Scatter {
    batches: Vec<Batch>,
    len: usize,
    /// A lone batch's entries, which need no grouping.
    lone: Entries,
}

#[derive(Default)]
struct Batch {
    /// Grouped by shard.
    entries: Vec<Entry>,
    /// Where each shard's entries start, and then where the last one's end.
    starts: Vec<u32>,
    left_out: Vec<u32>,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct GridScratch {
    entries: Entries,
    large: Vec<Large>,
    sorted: Vec<Entry>,
    shard: Shard,
}

impl Grid {
    pub fn is_empty(&self) -> bool {
        !self.can_be_probed
    }

    pub fn clear(&mut self) {
        self.can_be_probed = false;
    }

    /// Builds the grid to be probed, but for the bodies that it lists as left out.
    pub fn build(&mut self, search: &Search<'_>, slots: &[u32], workspace: &mut Workspace, tries: usize) {
        for attempt in 0..tries {
            let lattice = self.sizer.lattice(search.proxies, slots);
            if attempt > 0 && lattice.is_like(&self.lattice) {
                break;
            }
            self.scatter(search, lattice, slots, workspace);
            let sorted = &mut exactly(&mut workspace.threads, 1)[0].grid.sorted;
            let crowding = workspace.scatter.fill(search, None, PROBED_CROWDING, &mut self.whole, sorted);
            self.sizer.correct(crowding, workspace.scatter.entry_count(), PROBED_CROWDING);
        }
        self.can_be_probed = true;
    }

    /// Finds the pairs among `slots`, but for those that it lists as left out. It can then be probed, if `keep` is set.
    pub fn pair_up(&mut self, search: &Search<'_>, slots: &[u32], workspace: &mut Workspace, keep: bool) {
        if keep {
            self.build(search, slots, workspace, 1);
            return exactly(&mut workspace.threads, 1)[0].sink.collect(
                search,
                &mut workspace.candidates.outputs(1)[0],
                |sink| dispatch!(search.width.0, simd => self.whole.pair_up(simd, search, sink)),
            );
        }
        let lattice = self.sizer.lattice(search.proxies, slots);
        self.scatter(search, lattice, slots, workspace);
        let (Workspace { scatter, threads, candidates, .. }, crowding) = (workspace, AtomicUsize::new(0));
        let target = self.sizer.best_crowding(MOST_CROWDING);
        parallel_for(
            threads,
            candidates.outputs(scatter.shard_count()).iter_mut().enumerate(),
            true,
            |thread, (number, output)| {
                // Each shard is built where the last one was, which is still in the cache.
                let GridScratch { shard, sorted, .. } = &mut thread.grid;
                crowding.fetch_add(scatter.fill(search, Some(number), target, shard, sorted), Ordering::Relaxed);
                thread.sink.collect(
                    search,
                    output,
                    |sink| dispatch!(search.width.0, simd => shard.pair_up(simd, search, sink)),
                );
            },
        );
        self.sizer.correct(crowding.into_inner(), scatter.entry_count(), target);
    }

    /// Finds the pairs of a prober and one of the grid's `members` bodies, but for the probers that it lists as left out.
    pub fn probe(&self, search: &Search<'_>, probers: &[u32], members: usize, workspace: &mut Workspace) {
        let Workspace { scatter, threads, candidates, left_out, .. } = workspace;
        let batches = exactly(&mut scatter.batches, probers.len().div_ceil(BATCH));
        let budget = LARGE_BUDGET * (probers.len() + members) / batches.len().max(1);
        let tasks = probers.chunks(BATCH).zip(candidates.outputs(batches.len())).zip(batches.iter_mut());
        parallel_for(threads, tasks, true, |thread, ((slots, output), batch)| {
            let GridScratch { entries, large, .. } = &mut thread.grid;
            self.enter(search, slots, budget, entries, large, &mut batch.left_out);
            thread.sink.collect(
                search,
                output,
                |sink| dispatch!(search.width.0, simd => self.whole.probe(simd, search, entries, sink)),
            );
        });
        list_left_out(batches, left_out);
    }

    /// Makes each batch's entries.
    fn scatter(&mut self, search: &Search<'_>, lattice: Lattice, slots: &[u32], workspace: &mut Workspace) {
        let Workspace { scatter, threads, left_out, .. } = workspace;
        (self.lattice, self.can_be_probed) = (lattice, false);
        scatter.len = slots.len().div_ceil(BATCH);
        let (shard_count, budget) = (scatter.shard_count(), LARGE_BUDGET * slots.len().min(BATCH));
        if shard_count == 1 {
            return self.enter(
                search,
                slots,
                budget,
                &mut scatter.lone,
                &mut exactly(threads, 1)[0].grid.large,
                left_out,
            );
        }
        let batches = exactly(&mut scatter.batches, scatter.len);
        parallel_for(threads, slots.chunks(BATCH).zip(batches.iter_mut()), true, |thread, (slots, batch)| {
            let GridScratch { entries, large, .. } = &mut thread.grid;
            self.enter(search, slots, budget, entries, large, &mut batch.left_out);
            dispatch!(search.width.0, _simd => batch.group_by_shard(entries, shard_count));
        });
        list_left_out(batches, left_out);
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
        dispatch!(search.width.0, simd => entries.enter_small(simd, self.lattice, search.proxies, slots, large));
        entries.enter_large(large, budget, left_out);
    }
}

impl Scatter {
    fn shard_count(&self) -> usize {
        self.len.next_power_of_two()
    }

    fn entry_count(&self) -> usize {
        match self.shard_count() {
            1 => self.lone.len,
            shards => self.batches[..self.len].iter().map(|batch| batch.starts[shards] as usize).sum(),
        }
    }

    /// Fills `shard` with one shard's entries, or with `None` all. Returns the sum over them of their bucket's size.
    fn fill(
        &self,
        search: &Search<'_>,
        number: Option<usize>,
        crowding: usize,
        shard: &mut Shard,
        sorted: &mut Vec<Entry>,
    ) -> usize {
        let (proxies, shards) = (search.proxies, self.shard_count());
        // A few buckets to a cell, so that few get two.
        let layout =
            Layout { shard_bits: number.map_or(0, |_| shards.ilog2()), entries_per_bucket: (crowding / 3).max(2) };
        if shards == 1 {
            return dispatch!(search.width.0, _simd => shard.fill(proxies, once(self.lone.iter()), layout, sorted));
        }
        let numbers = number.map_or(0..shards, |number| number..number + 1);
        let runs = numbers.flat_map(|number| self.batches[..self.len].iter().map(move |batch| batch.run(number)));
        dispatch!(search.width.0, _simd => shard.fill(proxies, runs, layout, sorted))
    }
}

impl Batch {
    #[inline(always)]
    fn group_by_shard(&mut self, entries: &Entries, shard_count: usize) {
        let shift = 32 - shard_count.ilog2();
        let starts = exactly(&mut self.starts, shard_count + 1);
        counting_sort(
            entries.iter(),
            |entry| (entry[0] >> shift) as usize,
            starts,
            first(&mut self.entries, entries.len),
        );
    }

    #[inline(always)]
    fn run(&self, shard: usize) -> impl ExactSizeIterator<Item = Entry> + Clone {
        self.entries[self.starts[shard] as usize..self.starts[shard + 1] as usize].iter().copied()
    }
}

fn list_left_out(batches: &[Batch], left_out: &mut Vec<u32>) {
    left_out.clear();
    batches.iter().for_each(|batch| left_out.extend_from_slice(&batch.left_out));
}
