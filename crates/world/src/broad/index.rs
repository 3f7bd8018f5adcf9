//! A set of bodies, arranged so as to find their pairs with each other or with other bodies.
//!
//! Bodies that are too large for the cells or strips go to a second index, and so on, the last being a tree.

use super::across::{EdgeScratch, Edges};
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

/// What an index is built for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// Finding the pairs among its members.
    Pairs,
    /// Being probed in this step.
    Probes,
    PairsAndProbes,
    /// Being probed for many steps, which makes it worth trying several cell sizes.
    Lasting,
    /// Finding the pairs over eight steps. It is then [opened](Index::open) to the probes of a few bodies.
    KeptPairs,
}

impl Goal {
    pub fn has_pairs(self) -> bool {
        matches!(self, Self::Pairs | Self::PairsAndProbes | Self::KeptPairs)
    }

    pub fn has_many_probes(self) -> bool {
        matches!(self, Self::Probes | Self::PairsAndProbes | Self::Lasting)
    }

    pub fn least_shards(self) -> usize {
        if self == Self::KeptPairs { 8 } else { 1 }
    }
}

/// Working space that every index shares.
#[derive(Default)]
pub(super) struct Workspace {
    pub candidates: Candidates,
    pub threads: Vec<ThreadScratch>,
    pub scatter: Scatter,
    pub strips: Strips,
    /// The bodies that the last probe, or use of strips, left out, in the order in which they were given.
    pub left_out: Vec<Slot>,
    spare_tree: SlotTree,
    pub edges: EdgeScratch,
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
    members: Vec<Slot>,
    /// Whether the grid holds the members, and not the tree.
    has_grid: bool,
    grid: Grid,
    tree: SlotTree,
    larger: Option<Box<Index>>,
    /// How many indexes lead to this one.
    level: u8,
    /// Only the first index has any use for them.
    edges: Edges,
}

impl Index {
    pub fn nested(level: u8) -> Self {
        Self { level, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.members.len() + self.larger.as_ref().map_or(0, |larger| larger.len())
    }

    #[cfg(feature = "_instrument")]
    pub fn each_member(&self, visit: &mut impl FnMut(Slot)) {
        self.members.iter().copied().for_each(&mut *visit);
        self.larger.iter().for_each(|larger| larger.each_member(visit));
    }

    /// Returns the members, all of them until the index is finished.
    pub fn members(&self) -> &[Slot] {
        &self.members
    }

    /// Empties the index, and returns the list of members to build it from next.
    pub fn start_over(&mut self) -> &mut Vec<Slot> {
        if let Some(larger) = &mut self.larger {
            larger.start_over();
        }
        self.grid.start_over();
        self.has_grid = false;
        self.members.clear();
        &mut self.members
    }

    /// Builds the index at once.
    pub fn build(&mut self, method: BroadPhase, goal: Goal, search: &Search<'_>, workspace: &mut Workspace) {
        if method == BroadPhase::SweepAndPrune && goal.has_pairs() && self.level == 0 {
            Strips::pair_up(search, &self.members, workspace);
            self.grid.left_out.clone_from(&workspace.left_out);
            self.finish(goal, search, workspace);
            // Strips only find the pairs within a set.
            if goal != Goal::Pairs {
                self.tree.build_over(search.proxies, &self.members);
            }
        } else {
            self.advance(goal, search, workspace, usize::MAX);
            self.finish(goal, search, workspace);
        }
    }

    /// Goes on building, as [`Grid::advance`] does, and returns whether only [`finish`](Self::finish) is left.
    pub fn advance(&mut self, goal: Goal, search: &Search<'_>, workspace: &mut Workspace, budget: usize) -> bool {
        self.has_grid = self.has_grid || self.suits_a_grid(search.proxies);
        if self.has_grid {
            return self.grid.advance(goal, search, &self.members, workspace, budget);
        }
        self.grid.left_out.clear();
        self.tree.build_over(search.proxies, &self.members);
        if goal.has_pairs() {
            debug_assert!(goal != Goal::KeptPairs, "each stage of a list's build would add the same pairs");
            self.tree.pair(search, &self.members, Keep::Ordered, &mut workspace.candidates, &mut workspace.threads);
        }
        true
    }

    /// Sees to the edges of a world that wraps, moves the bodies that were too large to the next index, and builds that.
    pub fn finish(&mut self, goal: Goal, search: &Search<'_>, workspace: &mut Workspace) {
        if self.level == 0 && !search.wrap.is_open() {
            self.edges.build(&self.members, goal, search, workspace);
        }
        if self.grid.left_out.is_empty() {
            return;
        }
        let larger = self.larger.get_or_insert_with(|| Box::new(Self::nested(self.level + 1)));
        larger.members.extend_from_slice(&self.grid.left_out);
        let mut left_out = self.grid.left_out.iter().peekable();
        self.members.retain(|slot| left_out.next_if_eq(&slot).is_none());
        if goal.has_pairs() {
            larger.build(BroadPhase::Grid, Goal::PairsAndProbes, search, workspace);
            larger.probe_directly(search, &self.members, workspace);
        } else {
            larger.build(BroadPhase::Grid, goal, search, workspace);
        }
    }

    /// See [`Grid::open`].
    pub fn open(&mut self, retired: &mut Self, search: &Search<'_>, workspace: &mut Workspace) {
        if self.has_grid {
            self.grid.open(&mut retired.grid, search, workspace);
        }
    }

    /// Finds the pairs across an edge among some bodies that are too few to be indexed.
    pub fn pair_across(&mut self, slots: &[Slot], search: &Search<'_>, workspace: &mut Workspace) {
        self.edges.build(slots, Goal::Pairs, search, workspace);
    }

    /// Finds the pairs of a prober and a member, in that order.
    pub fn probe(&self, search: &Search<'_>, probers: &[Slot], workspace: &mut Workspace) {
        self.probe_directly(search, probers, workspace);
        if !search.wrap.is_open() {
            self.edges.probe(self, search, probers, workspace);
        }
    }

    /// Is [`probe`](Self::probe) for the one image of the probers that the search names.
    pub fn probe_directly(&self, search: &Search<'_>, probers: &[Slot], workspace: &mut Workspace) {
        if self.has_grid {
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
            larger.probe_directly(search, probers, workspace);
        }
    }

    /// A cell that fits a long wall is too coarse to tell which small bodies are near it.
    fn suits_a_grid(&self, proxies: Proxies<'_>) -> bool {
        self.members.len() > FEW && (self.level == 0 || self.level < MAX_GRIDS && are_compact(proxies, &self.members))
    }
}
