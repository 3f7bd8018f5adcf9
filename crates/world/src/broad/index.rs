//! A set of bodies, arranged so as to find their pairs with each other or with other bodies.
//!
//! Bodies that are too large for the cells or strips go to a second index, and so on, the last being a tree.

use super::boxes::Boxes;
use super::grid::{Grid, GridScratch, Scatter};
use super::sample::are_compact;
use super::sink::{Search, Sink};
use super::strips::Strips;
use super::tree_search::{Keep, SlotTree};
use super::{BroadPhase, Candidates};
use crate::base::{Proxies, Slot};

/// Up to this many bodies are quicker to test outright than to find in a grid.
const FEW: usize = 8;
/// Each grid takes sizes over a range of fifty or more, and costs every smaller body a probe.
const MAX_GRIDS: u8 = 3;
/// How many times an index that will last may be built, in search of its cell size.
const TRIES: usize = 8;

/// Working space that every index shares.
#[derive(Default)]
pub(super) struct Workspace {
    pub candidates: Candidates,
    pub threads: Vec<ThreadScratch>,
    pub scatter: Scatter,
    pub strips: Strips,
    /// The bodies that the last use of cells or strips left out, in the order in which they were given.
    pub left_out: Vec<u32>,
    spare_tree: SlotTree,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct ThreadScratch {
    pub sink: Sink,
    pub grid: GridScratch,
    pub tree: SlotTree,
    pub boxes: Boxes,
}

#[derive(Default)]
pub(super) struct Index {
    /// Once it is built, only those that are not in `larger`.
    members: Vec<u32>,
    /// Holds the members, or else the tree does.
    grid: Grid,
    tree: SlotTree,
    larger: Option<Box<Index>>,
    /// How many indexes lead to this one.
    level: u8,
}

impl Index {
    pub fn len(&self) -> usize {
        self.members.len() + self.larger.as_ref().map_or(0, |larger| larger.len())
    }

    #[cfg(feature = "_instrument")]
    pub fn each_member(&self, visit: &mut impl FnMut(Slot)) {
        self.members.iter().copied().for_each(&mut *visit);
        self.larger.iter().for_each(|larger| larger.each_member(visit));
    }

    /// Empties the index, and returns the list of members to build it from next.
    pub fn start_over(&mut self) -> &mut Vec<u32> {
        if let Some(larger) = &mut self.larger {
            larger.start_over();
        }
        self.grid.clear();
        self.members.clear();
        &mut self.members
    }

    /// Builds the index to be probed.
    pub fn build(&mut self, broad_phase: BroadPhase, search: &Search<'_>, workspace: &mut Workspace, lasting: bool) {
        if broad_phase == BroadPhase::Grid && self.suits_a_grid(search.proxies) {
            self.grid.build(search, &self.members, workspace, if lasting { TRIES } else { 1 });
            if let Some((larger, _)) = self.pass_on(&workspace.left_out) {
                larger.build(broad_phase, search, workspace, lasting);
            }
        } else {
            self.tree.build_over(search.proxies, &self.members);
        }
    }

    /// Finds the pairs among the members. Afterwards the index can be probed, if `keep` is set.
    pub fn pair_up(&mut self, broad_phase: BroadPhase, search: &Search<'_>, workspace: &mut Workspace, keep: bool) {
        match broad_phase {
            BroadPhase::Grid if self.suits_a_grid(search.proxies) => {
                self.grid.pair_up(search, &self.members, workspace, keep)
            }
            BroadPhase::SweepAndPrune if self.level == 0 => Strips::pair_up(search, &self.members, workspace),
            _ => {
                self.tree.build_over(search.proxies, &self.members);
                return self.tree.pair(
                    search,
                    &self.members,
                    Keep::Ordered,
                    &mut workspace.candidates,
                    &mut workspace.threads,
                );
            }
        }
        if let Some((larger, smaller)) = self.pass_on(&workspace.left_out) {
            larger.pair_up(broad_phase, search, workspace, true);
            larger.probe(search, smaller, workspace);
        }
        // Strips only find the pairs within a set.
        if keep && broad_phase == BroadPhase::SweepAndPrune {
            self.tree.build_over(search.proxies, &self.members);
        }
    }

    /// Finds the pairs of a prober and a member, in that order.
    pub fn probe(&self, search: &Search<'_>, probers: &[u32], workspace: &mut Workspace) {
        if !self.grid.is_empty() {
            self.grid.probe(search, probers, self.members.len(), workspace);
            // These cover more cells than there are members, so the members look for them.
            workspace.spare_tree.build_over(search.proxies, &workspace.left_out);
            workspace.spare_tree.pair(
                search,
                &self.members,
                Keep::Swapped,
                &mut workspace.candidates,
                &mut workspace.threads,
            );
        } else if !self.members.is_empty() {
            self.tree.pair(search, probers, Keep::All, &mut workspace.candidates, &mut workspace.threads);
        }
        if let Some(larger) = &self.larger {
            larger.probe(search, probers, workspace);
        }
    }

    /// A cell that fits a long wall is too coarse to tell which small bodies are near it.
    fn suits_a_grid(&self, proxies: Proxies<'_>) -> bool {
        self.members.len() > FEW && (self.level == 0 || self.level < MAX_GRIDS && are_compact(proxies, &self.members))
    }

    /// Moves some members, given in their order, to the next index. Returns that and the rest, unless there are none.
    fn pass_on(&mut self, left_out: &[u32]) -> Option<(&mut Self, &[u32])> {
        if left_out.is_empty() {
            return None;
        }
        let larger = self.larger.get_or_insert_with(|| Box::new(Self { level: self.level + 1, ..Self::default() }));
        larger.members.extend_from_slice(left_out);
        let mut left_out = left_out.iter().peekable();
        self.members.retain(|slot| left_out.next_if_eq(&slot).is_none());
        Some((larger, &self.members))
    }
}
