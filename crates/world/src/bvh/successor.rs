//! Builds a large tree's successor a piece at a time, paid for by the edits, so that no search waits for all of it.
//!
//! It lists the leaves, parts them into pieces, builds a subtree for each and a top over those, and last repeats the edits
//! that were made meanwhile.

use std::ops::Range;

use super::build::{Entry, LOPSIDED_CUTS, cut};
use super::edit::box_of;
use super::{DynamicTree, LEAF, NO_NODE};
use crate::base::{Proxies, Slot};

/// A tree over this many leaves takes about a quarter of a millisecond to build.
pub(super) const PIECE: usize = 4096;
// What each job takes, in units of one pass over a leaf.
const BUILDING_COST: usize = 10;
const REPEATING_COST: usize = 40;
/// What an edit pays: enough to be done long before the old tree is spent.
const PAYMENT: usize = 160;

#[derive(Default)]
pub(super) struct Successor {
    tree: DynamicTree,
    stage: Stage,
    /// The work that has been done and not yet paid for.
    debt: usize,
    /// The runs of leaves that are yet to be built, each with how many lopsided cuts it has left.
    runs: Vec<(Range<usize>, u32)>,
    subtrees: Vec<Entry<1>>,
    cost_bits: u64,
    /// The slots that have been edited since it began, and whether all have moved.
    edited: Vec<Slot>,
    all_moved: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Idle,
    /// From this slot on.
    Listing(usize),
    Building,
    Repeating,
}

impl Successor {
    pub fn cancel(&mut self) {
        self.stage = Stage::Idle;
    }

    /// Notes edits that the live tree is about to get.
    pub fn note(&mut self, replaced: &[Slot], moved: &[Slot], all_moved: bool) {
        if self.stage != Stage::Idle {
            self.all_moved |= all_moved;
            self.edited.extend_from_slice(replaced);
            self.edited.extend_from_slice(if self.all_moved { &[] } else { moved });
        }
    }

    /// Does what so many edits pay for, if `live` is worn, and takes its place once done. `live` must be up to date.
    pub fn advance(&mut self, live: &mut DynamicTree, edits: usize, proxies: Proxies<'_>) {
        if self.stage == Stage::Idle && live.is_worn() {
            self.begin(live);
        }
        let paid = edits.saturating_mul(PAYMENT);
        while self.stage != Stage::Idle && self.debt < paid {
            self.debt += self.do_task(live, proxies);
        }
        self.debt = self.debt.saturating_sub(paid);
    }

    fn begin(&mut self, live: &DynamicTree) {
        self.tree.clear();
        self.tree.tree.clear_for(live.len);
        self.tree.leaves.0.clear();
        self.tree.leaves.0.reserve(live.len + live.len / 4);
        self.runs.clear();
        self.subtrees.clear();
        self.edited.clear();
        self.all_moved = false;
        self.cost_bits = 0;
        self.stage = Stage::Listing(0);
    }

    /// Returns what the task cost.
    fn do_task(&mut self, live: &mut DynamicTree, proxies: Proxies<'_>) -> usize {
        match self.stage {
            Stage::Listing(first) if first < live.parents.len() => {
                let slots = (first as Slot..(first + PIECE) as Slot).filter(|&slot| live.contains(slot));
                self.tree.leaves.0.extend(slots.map(|slot| Entry::new(slot | LEAF, [box_of(proxies, slot)])));
                self.tree.parents.resize(first + PIECE, NO_NODE);
                self.stage = Stage::Listing(first + PIECE);
                return 2 * PIECE;
            }
            Stage::Listing(_) => {
                self.runs.extend(Some((0..self.tree.leaves.0.len(), LOPSIDED_CUTS)).filter(|run| !run.0.is_empty()));
                self.stage = Stage::Building;
            }
            Stage::Building => return self.build_a_run(proxies),
            Stage::Repeating | Stage::Idle => {
                if let Some(slot) = self.edited.pop() {
                    self.tree.remove(slot);
                    if live.contains(slot) {
                        self.tree.insert(slot, proxies);
                    }
                    // As when it is live, a tree that edits are ruining must not grow without bound.
                    self.stage = if self.tree.is_spent() { Stage::Idle } else { self.stage };
                    return REPEATING_COST;
                }
                if !self.all_moved || self.tree.refit(proxies) {
                    std::mem::swap(live, &mut self.tree);
                }
                self.stage = Stage::Idle;
            }
        }
        0
    }

    fn build_a_run(&mut self, proxies: Proxies<'_>) -> usize {
        let filters = &|slot| proxies.filter(slot);
        let Some((run, lopsided_cuts)) = self.runs.pop() else {
            if !self.subtrees.is_empty() {
                self.tree.tree.root = self.tree.tree.add_subtree(&mut self.subtrees, filters).child;
            }
            self.tree.begin_life(self.tree.leaves.0.len(), self.cost_bits);
            self.stage = Stage::Repeating;
            return BUILDING_COST * self.subtrees.len();
        };
        let leaves = &mut self.tree.leaves.0[run.clone()];
        if run.len() > PIECE {
            let (cut, lopsided_cuts) = cut(leaves, lopsided_cuts);
            self.runs.extend([run.start..run.start + cut, run.start + cut..run.end].map(|half| (half, lopsided_cuts)));
            return run.len();
        }
        let first = self.tree.tree.nodes.len();
        self.subtrees.push(self.tree.tree.add_subtree(leaves, filters));
        self.cost_bits += self.tree.adopt_leaves(first);
        BUILDING_COST * run.len()
    }
}
