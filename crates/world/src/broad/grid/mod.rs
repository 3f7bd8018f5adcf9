//! A uniform grid over the whole plane, with its cells hashed into buckets.
//!
//! A body has an entry in each cell that it reaches: 12 bytes that hold its box to 1/128 of the cell, rounded outward.
//! Entries are sorted by cell in two passes, first into shards that each fit in the cache and can go to a thread.
//! A build is thus a list of tasks, which may be spread over several steps.

mod batch;
mod entries;
mod hits;
mod lattice;
mod shard;

use std::iter::once;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::BATCH;
use super::index::{Goal, Workspace};
use super::sink::Search;
use crate::base::buffer::exactly;
use crate::base::simd::dispatch;
use crate::base::{Slot, parallel_for, work};
use batch::Batch;
use entries::{Entries, Entry, Large};
use lattice::{CellSizer, Lattice};
use shard::{Layout, Shard};

/// The most entries that should share a bucket on average. More gained nothing in dense crowds.
const MOST_CROWDING: usize = 24;
/// How many should in a grid that is probed often, where most buckets should fit in one vector.
const PROBED_CROWDING: usize = 5;
/// The entries that large bodies may add, for each body. Past that, having every body search a tree of them is quicker.
const LARGE_BUDGET: usize = 4;
/// How many times a grid that will last may be built, in search of its cell size.
const TRIES: usize = 8;

#[derive(Default)]
pub(super) struct Grid {
    sizer: CellSizer,
    lattice: Lattice,
    /// The first `shard_count` hold the entries, if the grid is to be probed.
    shards: Vec<Shard>,
    shard_count: usize,
    /// The bodies that are too large for the cells, in the order in which they were given.
    pub left_out: Vec<Slot>,
    progress: Progress,
}

/// How far a build has come.
#[derive(Default)]
struct Progress {
    batches: usize,
    shards: usize,
    /// The sum over the entries so far of their bucket's size.
    crowding: usize,
    entries: usize,
    tries: usize,
}

/// The entries of a grid that is being built.
#[derive(Default)]
pub(super) struct Scatter {
    batches: Vec<Batch>,
    /// Those of a grid of one shard, which need no grouping.
    lone: Entries,
    /// For each batch of probers, those that are too large for the cells.
    left_out: Vec<Vec<Slot>>,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct GridScratch {
    entries: Entries,
    large: Vec<Large>,
    batch: Batch,
    sorted: Vec<Entry>,
    shard: Shard,
}

impl Grid {
    pub fn start_over(&mut self) {
        self.progress = Progress::default();
    }

    /// Goes on with the build for about `budget` bodies' worth of tasks, and returns whether it is done.
    ///
    /// A whole build takes twice the number of bodies. The workspace must be left alone between calls, but for probes.
    pub fn advance(
        &mut self,
        goal: Goal,
        search: &Search<'_>,
        slots: &[Slot],
        workspace: &mut Workspace,
        mut budget: usize,
    ) -> bool {
        let batch_count = slots.len().div_ceil(BATCH);
        while budget > 0 {
            if self.progress.batches == 0 {
                self.lattice = self.sizer.lattice(search.proxies, slots);
                self.shard_count = batch_count.next_power_of_two().max(goal.least_shards());
                self.left_out.clear();
            }
            let batches = take_tasks(&mut self.progress.batches, batch_count, slots.len(), &mut budget);
            self.scatter(search, slots, batches, workspace);
            let shards = take_tasks(&mut self.progress.shards, self.shard_count, slots.len(), &mut budget);
            let target = if goal.has_many_probes() { PROBED_CROWDING } else { self.sizer.best_crowding(MOST_CROWDING) };
            self.fill(goal, search, (batch_count, shards), target, workspace);
            if self.progress.shards == self.shard_count {
                let Progress { crowding, entries, tries, .. } = self.progress;
                self.sizer.correct(crowding, entries, target);
                if goal != Goal::Lasting
                    || tries + 1 == TRIES
                    || self.sizer.lattice(search.proxies, slots).is_like(&self.lattice)
                {
                    return true;
                }
                self.progress = Progress { tries: tries + 1, ..Progress::default() };
            }
        }
        false
    }

    /// Makes a grid that found only its pairs fit to be probed, from the same entries and in the buffers of a `retired` one.
    pub fn open(&mut self, retired: &mut Self, search: &Search<'_>, workspace: &mut Workspace) {
        std::mem::swap(&mut self.shards, &mut retired.shards);
        let target = self.sizer.best_crowding(MOST_CROWDING);
        self.fill(Goal::Probes, search, (self.progress.batches, 0..self.shard_count), target, workspace);
    }

    /// Finds the pairs of a prober and one of the grid's `members` bodies, but for the probers that it lists as left out.
    pub fn probe(&self, search: &Search<'_>, probers: &[Slot], members: usize, workspace: &mut Workspace) {
        let Workspace { scatter, threads, candidates, left_out, .. } = workspace;
        let lists = exactly(&mut scatter.left_out, probers.len().div_ceil(BATCH));
        let budget = LARGE_BUDGET * (probers.len() + members) / lists.len().max(1);
        let tasks = probers.chunks(BATCH).zip(candidates.outputs(lists.len())).zip(lists.iter_mut());
        parallel_for(threads, tasks, true, |thread, ((slots, output), left_out)| {
            let GridScratch { entries, large, batch, .. } = &mut thread.grid;
            self.enter(search, slots, budget, entries, large, left_out);
            if self.shard_count > 1 {
                batch.group_by_shard(entries, self.shard_count);
                dispatch!(search.width.0, _simd => entries.overwrite(batch.all()));
            }
            thread.sink.collect(search, output, |sink| {
                let run = |number| if self.shard_count > 1 { batch.range(number) } else { 0..entries.len };
                let runs =
                    self.shards[..self.shard_count].iter().enumerate().map(|(number, shard)| (shard, run(number)));
                dispatch!(search.width.0, simd => Shard::probe_each(simd, search, runs, entries, sink))
            });
        });
        left_out.clear();
        lists.iter().for_each(|list| left_out.extend_from_slice(list));
    }

    /// Makes the entries of some batches.
    fn scatter(&mut self, search: &Search<'_>, slots: &[Slot], numbers: Range<usize>, workspace: &mut Workspace) {
        let Workspace { scatter, threads, .. } = workspace;
        let budget = LARGE_BUDGET * slots.len().min(BATCH);
        let batches = &mut exactly(&mut scatter.batches, numbers.end)[numbers.start..];
        if let ([batch], 1) = (&mut *batches, self.shard_count) {
            let large = &mut exactly(threads, 1)[0].grid.large;
            self.enter(search, slots, budget, &mut scatter.lone, large, &mut batch.left_out);
        } else {
            let tasks = slots.chunks(BATCH).skip(numbers.start).zip(batches.iter_mut());
            parallel_for(threads, tasks, true, |thread, (slots, batch)| {
                let GridScratch { entries, large, .. } = &mut thread.grid;
                self.enter(search, slots, budget, entries, large, &mut batch.left_out);
                batch.group_by_shard(entries, self.shard_count);
            });
        }
        batches.iter().for_each(|batch| self.left_out.extend_from_slice(&batch.left_out));
    }

    /// Sorts the entries of some shards into buckets, and finds their pairs if those are wanted.
    fn fill(
        &mut self,
        goal: Goal,
        search: &Search<'_>,
        (batch_count, numbers): (usize, Range<usize>),
        target: usize,
        workspace: &mut Workspace,
    ) {
        let Workspace { scatter, threads, candidates, .. } = workspace;
        // A few buckets to a cell, so that few get two.
        let layout = Layout { shard_bits: self.shard_count.ilog2(), entries_per_bucket: (target / 3).max(2) };
        let [crowding, entries] = [0; 2].map(AtomicUsize::new);
        let shards = &mut exactly(&mut self.shards, numbers.end)[numbers.start..];
        let tasks = numbers.clone().zip(shards).zip(candidates.outputs(numbers.len()));
        parallel_for(threads, tasks, batch_count > 1, |thread, ((number, lasting), output)| {
            // A shard that nobody will probe is built where the last one was, which is still in the cache.
            let GridScratch { shard, sorted, .. } = &mut thread.grid;
            let shard = if matches!(goal, Goal::Pairs | Goal::KeptPairs) { shard } else { lasting };
            let sum = if layout.shard_bits == 0 {
                dispatch!(search.width.0, _simd => shard.fill(search.proxies, once(scatter.lone.iter()), layout, sorted))
            } else {
                let runs = scatter.batches[..batch_count].iter().map(|batch| batch.run(number));
                dispatch!(search.width.0, _simd => shard.fill(search.proxies, runs, layout, sorted))
            };
            crowding.fetch_add(sum, Ordering::Relaxed);
            entries.fetch_add(shard.len(), Ordering::Relaxed);
            thread.sink.collect(search, output, |sink| match goal.has_pairs() {
                true => dispatch!(search.width.0, simd => shard.pair_up(simd, search, sink)),
                false => Ok(()),
            });
        });
        self.progress.crowding += crowding.into_inner();
        self.progress.entries += entries.into_inner();
    }

    fn enter(
        &self,
        search: &Search<'_>,
        slots: &[Slot],
        budget: usize,
        entries: &mut Entries,
        large: &mut Vec<Large>,
        left_out: &mut Vec<Slot>,
    ) {
        work::count(|work| work.bodies_indexed += slots.len());
        dispatch!(search.width.0, simd => entries.enter_small(simd, self.lattice, search, slots, large));
        entries.enter_large(large, budget, left_out);
    }
}

/// Takes as many of `count` tasks as the budget pays for, the last perhaps in part. Together they cost `total`.
fn take_tasks(done: &mut usize, count: usize, total: usize, budget: &mut usize) -> Range<usize> {
    let cost = total.div_ceil(count);
    let taken = budget.div_ceil(cost).min(count - *done);
    *budget = budget.saturating_sub(taken * cost);
    *done += taken;
    *done - taken..*done
}
