//! A set of bodies, arranged so as to find their pairs with each other or with other bodies.

use fearless_simd::{Simd, dispatch};

use super::grid::{Grid, GridBench, Scatter};
use super::sink::{Overflow, Search, Sink};
use super::strips::Strips;
use super::tree::{Stack, Tree};
use super::{BATCH, BroadPhase, Found, Items};
use crate::crew;

/// Working space that every index shares.
#[derive(Default)]
pub(super) struct Tools {
    pub found: Found,
    pub benches: Vec<Bench>,
    pub scatter: Scatter,
    pub strips: Strips,
    /// The bodies that the last use of cells or strips left out, in the order in which they were given.
    pub left_out: Vec<u32>,
    spare_tree: Tree,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct Bench {
    pub sink: Sink,
    pub grid: GridBench,
    pub tree: Tree,
}

#[derive(Default)]
pub(crate) struct Index {
    members: Vec<u32>,
    /// Empty under sweep-and-prune, which can only find pairs within a set.
    grid: Grid,
    /// The members that are not in the grid.
    tree: Tree,
}

impl Index {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// After a change, the index must be built again.
    pub fn members_mut(&mut self) -> &mut Vec<u32> {
        &mut self.members
    }

    /// Builds the index to be probed. One that will last is worth a few tries at its cell size.
    pub(super) fn build(&mut self, broad_phase: BroadPhase, search: &Search<'_>, tools: &mut Tools, lasting: bool) {
        if broad_phase == BroadPhase::Grid && self.members.len() > Grid::FEWEST {
            self.grid.build(search, &self.members, tools, if lasting { 3 } else { 1 });
            plant(&mut self.tree, search.items, &tools.left_out);
        } else {
            self.grid.clear();
            plant(&mut self.tree, search.items, &self.members);
        }
    }

    /// Finds the pairs among the members. Afterwards the index can be probed, if `keep` is set.
    pub(super) fn pair_up(&mut self, broad_phase: BroadPhase, search: &Search<'_>, tools: &mut Tools, keep: bool) {
        match broad_phase {
            BroadPhase::Grid => self.grid.pair_up(search, &self.members, tools, keep),
            BroadPhase::SweepAndPrune => Strips::pair_up(search, &self.members, tools),
        }
        plant(&mut self.tree, search.items, &tools.left_out);
        let Tools { left_out, found, benches, .. } = tools;
        search_tree(&self.tree, search, left_out, &[], Keep::Ordered, found, benches);
        search_tree(&self.tree, search, &self.members, left_out, Keep::All, found, benches);
        if keep && broad_phase == BroadPhase::SweepAndPrune {
            self.build(broad_phase, search, tools, false);
        }
    }

    /// Finds the pairs of a prober and a member, in that order.
    pub(super) fn probe(&self, search: &Search<'_>, probers: &[u32], tools: &mut Tools) {
        tools.left_out.clear();
        if !self.grid.is_empty() {
            self.grid.probe(search, probers, self.members.len(), tools);
        }
        let Tools { left_out, found, benches, spare_tree, .. } = tools;
        search_tree(&self.tree, search, probers, left_out, Keep::All, found, benches);
        // These cover more cells than there are members, so the members look for them.
        plant(spare_tree, search.items, left_out);
        search_tree(spare_tree, search, &self.members, &[], Keep::Swapped, found, benches);
    }
}

fn plant(tree: &mut Tree, items: Items<'_>, slots: &[u32]) {
    tree.build(items, slots.iter().map(|&slot| (slot, slot)));
}

/// What becomes of a searching body and a leaf that it finds.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    All,
    /// The searching bodies are in the tree, so each pair is found twice.
    Ordered,
    /// The leaf comes first in the pair.
    Swapped,
}

/// Has `slots` search the tree, but for `skipped`, which are some of them in the same order.
fn search_tree(
    tree: &Tree,
    search: &Search<'_>,
    slots: &[u32],
    mut skipped: &[u32],
    keep: Keep,
    found: &mut Found,
    benches: &mut Vec<Bench>,
) {
    if tree.is_empty() {
        return;
    }
    let batches = slots.chunks(BATCH).map(|batch| {
        let count = batch.iter().fold(0, |count, slot| count + usize::from(skipped.get(count) == Some(slot)));
        (batch, skipped.split_off(..count).unwrap_or_default())
    });
    let tasks = batches.zip(found.parcels(slots.len().div_ceil(BATCH)));
    crew::run(benches, tasks, true, |bench, ((batch, skipped), parcel)| {
        bench.sink.collect(
            search,
            parcel,
            |sink| dispatch!(search.width.0, simd => search_batch(simd, tree, search, batch, skipped, keep, sink)),
        );
    });
}

#[inline(always)]
fn search_batch<S: Simd>(
    simd: S,
    tree: &Tree,
    search: &Search<'_>,
    slots: &[u32],
    skipped: &[u32],
    keep: Keep,
    sink: &mut Sink,
) -> Result<(), Overflow> {
    let (mut stack, mut skipped) = (Stack::new(), skipped.iter().peekable());
    for &slot in slots.iter().filter(|slot| skipped.next_if_eq(slot).is_none()) {
        tree.search(simd, &mut stack, search.items.bounds(slot), search.items.filter(slot), |leaf| match keep {
            Keep::Swapped => sink.push(leaf, slot),
            Keep::Ordered if leaf <= slot => {}
            _ => sink.push(slot, leaf),
        });
        sink.pause(search)?;
    }
    Ok(())
}
