//! A set of bodies, arranged so as to find their pairs with each other or with other bodies.
//!
//! Bodies that are too large for the cells or strips go to a second index, and so on, the last being a tree.

use super::boxes::Boxes;
use super::grid::{Grid, GridBench, Scatter};
use super::sample::are_compact;
use super::sink::{Search, Sink};
use super::strips::Strips;
use super::tree::Tree;
use super::tree_search::{Keep, search_tree};
use super::{BroadPhase, Found, Items};

/// Up to this many bodies are quicker to test outright than to find in a grid.
const FEW: usize = 8;
/// Each grid takes sizes over a range of fifty or more, and costs every smaller body a probe.
const MAX_GRIDS: u8 = 3;
/// How many times an index that will last may be built, in search of its cell size.
const TRIES: usize = 8;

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
    pub boxes: Boxes,
}

#[derive(Default)]
pub(crate) struct Index {
    /// Once it is built, only those that are not in `larger`.
    members: Vec<u32>,
    /// Holds the members, or else the tree does.
    grid: Grid,
    tree: Tree,
    larger: Option<Box<Index>>,
    /// How many indexes lead to this one.
    level: u8,
}

impl Index {
    pub fn len(&self) -> usize {
        self.members.len() + self.larger.as_ref().map_or(0, |larger| larger.len())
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
    pub(super) fn build(&mut self, broad_phase: BroadPhase, search: &Search<'_>, tools: &mut Tools, lasting: bool) {
        if broad_phase == BroadPhase::Grid && self.suits_a_grid(search.items) {
            self.grid.build(search, &self.members, tools, if lasting { TRIES } else { 1 });
            if let Some((larger, _)) = self.pass_on(&tools.left_out) {
                larger.build(broad_phase, search, tools, lasting);
            }
        } else {
            self.tree.build_over(search.items, &self.members);
        }
    }

    /// Finds the pairs among the members. Afterwards the index can be probed, if `keep` is set.
    pub(super) fn pair_up(&mut self, broad_phase: BroadPhase, search: &Search<'_>, tools: &mut Tools, keep: bool) {
        match broad_phase {
            BroadPhase::Grid if self.suits_a_grid(search.items) => {
                self.grid.pair_up(search, &self.members, tools, keep)
            }
            BroadPhase::SweepAndPrune if self.level == 0 => Strips::pair_up(search, &self.members, tools),
            _ => {
                self.tree.build_over(search.items, &self.members);
                return search_tree(
                    &self.tree,
                    search,
                    &self.members,
                    Keep::Ordered,
                    &mut tools.found,
                    &mut tools.benches,
                );
            }
        }
        if let Some((larger, smaller)) = self.pass_on(&tools.left_out) {
            larger.pair_up(broad_phase, search, tools, true);
            larger.probe(search, smaller, tools);
        }
        // Strips only find the pairs within a set.
        if keep && broad_phase == BroadPhase::SweepAndPrune {
            self.tree.build_over(search.items, &self.members);
        }
    }

    /// Finds the pairs of a prober and a member, in that order.
    pub(super) fn probe(&self, search: &Search<'_>, probers: &[u32], tools: &mut Tools) {
        if !self.grid.is_empty() {
            self.grid.probe(search, probers, self.members.len(), tools);
            // These cover more cells than there are members, so the members look for them.
            tools.spare_tree.build_over(search.items, &tools.left_out);
            search_tree(&tools.spare_tree, search, &self.members, Keep::Swapped, &mut tools.found, &mut tools.benches);
        } else if !self.members.is_empty() {
            search_tree(&self.tree, search, probers, Keep::All, &mut tools.found, &mut tools.benches);
        }
        if let Some(larger) = &self.larger {
            larger.probe(search, probers, tools);
        }
    }

    /// A cell that fits a long wall is too coarse to tell which small bodies are near it.
    fn suits_a_grid(&self, items: Items<'_>) -> bool {
        self.members.len() > FEW && (self.level == 0 || self.level < MAX_GRIDS && are_compact(items, &self.members))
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
