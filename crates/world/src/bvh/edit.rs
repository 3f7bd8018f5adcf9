//! Changes a tree one body at a time, as in an R-tree: insertion by branch and bound, and a full node splits in two.

use glam::{Vec4, Vec4Swizzles};

use super::build::{Entry, cut_at_the_median};
use super::{LANES, LEAF, NO_NODE, NOWHERE, Node, Tree, box_cost, union};
use crate::base::buffer::{Scratch, clone_in_place};
use crate::base::{Proxies, Slot, aabb};

/// A node takes a body in, or keeps one that has moved, if that leaves it under this many times its cost.
const MOST_GROWTH: f32 = 2.0;
/// A body that moves farther than this share of its node's width or height likely has a better node by now.
const LONGEST_STEP: f32 = 0.5;
/// Where nodes overlap, the first way down may not be the best. After this many nodes an insertion takes what it has.
const NODES_TO_TRY: u32 = 512;
/// An insertion into a good tree tries fewer nodes than this. One that tries more counts as several edits.
const NODES_PER_EDIT: u32 = 32;
/// Each split of the root makes every search a level deeper. A tree that grows evenly is rebuilt long before this many.
const MOST_ROOT_SPLITS: u32 = 8;

/// A tree over bodies where they are now, and what is needed to keep it so.
#[derive(Default)]
pub(crate) struct DynamicTree {
    pub tree: Tree<1>,
    /// The node that holds each slot. It ends at the highest slot ever held.
    pub(super) parents: Vec<u32>,
    pub(super) len: usize,
    /// Insertions and removals since the tree was built.
    pub(super) edits: usize,
    pub(super) root_splits: u32,
    /// Single moves since the whole tree was last measured.
    pub(super) moves: usize,
    pub(super) typical_cost: f32,
    pub(super) leaves: Scratch<Vec<Entry<1>>>,
}
clone_in_place!(DynamicTree { tree, parents, len, edits, root_splits, moves, typical_cost, leaves });

#[inline(always)]
pub(super) fn box_of(proxies: Proxies<'_>, slot: Slot) -> Vec4 {
    aabb::padded(proxies.bounds(slot)).into()
}

impl Node<1> {
    #[inline(always)]
    pub(super) fn lane_box(&self, lane: usize) -> Vec4 {
        Vec4::from_array(self.sides[0].each_ref().map(|side| side[lane % LANES]))
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Vec4 {
        let [min_x, min_y, max_x, max_y] =
            self.sides[0].each_ref().map(|side| [Vec4::from_slice(side), Vec4::from_slice(&side[4..])]);
        let least = |[low, high]: [Vec4; 2]| low.min(high).min_element();
        let most = |[low, high]: [Vec4; 2]| low.max(high).max_element();
        Vec4::new(least(min_x), least(min_y), most(max_x), most(max_y))
    }

    /// The child must be there. Unused lanes come last, so a copy left in one is never the first.
    #[inline(always)]
    fn lane_of(&self, child: u32) -> usize {
        let matches = (0..LANES).fold(0, |bits, lane| bits | u32::from(self.children[lane] == child) << lane);
        matches.trailing_zeros() as usize % LANES
    }
}

impl DynamicTree {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns the cost of a common body's node: about five times the space between bodies.
    pub fn typical_cost(&self) -> f32 {
        self.typical_cost
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.parents.get(slot as usize).is_some_and(|&home| home != NO_NODE)
    }

    /// Returns whether edits have cost about as much as building the tree anew, which would undo their harm.
    pub fn is_worn(&self) -> bool {
        self.edits > self.len + 2 * LANES || self.root_splits > MOST_ROOT_SPLITS / 2
    }

    /// Returns whether it must be built anew at once. A large tree that is only worn can wait for its successor.
    pub fn is_spent(&self) -> bool {
        let patience = if self.len > super::successor::PIECE { 2 } else { 1 };
        self.edits > patience * self.len + 2 * LANES || self.root_splits > MOST_ROOT_SPLITS
    }

    pub fn insert(&mut self, slot: Slot, proxies: Proxies<'_>) {
        if self.len == 0 {
            self.tree.layers.clear();
        }
        let (bounds, summary) = (box_of(proxies, slot), self.tree.layers.enter(proxies.filter(slot)));
        if self.parents.len() <= slot as usize {
            self.parents.resize(slot as usize + 1, NO_NODE);
        }
        if self.len == 0 {
            self.tree.nodes.clear();
            self.tree.nodes.push(Node::new(summary));
            self.tree.root = 0;
        }
        let (root, mut budget) = (self.tree.root, NODES_TO_TRY);
        let mut best = (box_cost(union(self.tree.nodes[root as usize].bounds(), bounds)), root);
        self.find_parent(root, bounds, 0.0, &mut best, &mut budget);
        let mut at = best.1;
        while let Some(node) = self.tree.nodes.get_mut(at as usize) {
            node.admit(summary);
            at = node.parent;
        }
        self.add(best.1, Entry::new(slot | LEAF, [bounds]), proxies);
        (self.len, self.edits) = (self.len + 1, self.edits + 1 + ((NODES_TO_TRY - budget) / NODES_PER_EDIT) as usize);
    }

    /// Looks below a node for a cheaper parent than `best`. A parent costs its own box, and all that it and the nodes above
    /// it must grow; `growth` is that sum so far.
    fn find_parent(&self, at: u32, bounds: Vec4, growth: f32, best: &mut (f32, u32), budget: &mut u32) {
        let (node, mut options, mut count) = (&self.tree.nodes[at as usize], [(0.0, 0.0, 0); LANES], 0);
        for (lane, &child) in node.children().iter().enumerate() {
            let (before, after) = (box_cost(node.lane_box(lane)), box_cost(union(node.lane_box(lane), bounds)));
            options[count] = (growth + (after - before), after, child);
            count += usize::from(child < LEAF && after <= MOST_GROWTH * before);
        }
        options[..count].sort_unstable_by_key(|(growth, after, _)| (growth.to_bits(), after.to_bits()));
        for (tried, &(growth, after, child)) in options[..count].iter().enumerate() {
            // No parent is smaller than the body, so one that is nearly as small ends the search.
            let is_settled = *budget == 0 || growth + MOST_GROWTH * box_cost(bounds) > best.0;
            if growth > best.0 || (tried > 0 && is_settled) {
                return;
            }
            *budget = budget.saturating_sub(1);
            if growth + after <= best.0 {
                *best = (growth + after, child);
            }
            self.find_parent(child, bounds, growth, best, budget);
        }
    }

    /// Puts an entry in a node, splitting that if it is full.
    fn add(&mut self, at: u32, entry: Entry<1>, proxies: Proxies<'_>) {
        let node = self.tree.nodes[at as usize];
        if (node.len as usize) < LANES {
            return self.fill(at, &[entry]);
        }
        let mut entries = [entry; LANES + 1];
        for (lane, &child) in node.children().iter().enumerate() {
            entries[lane] = Entry::new(child, [node.lane_box(lane)]);
        }
        let cut = cut_at_the_median(&mut entries);
        let sibling = self.tree.add_node(&entries[cut..], &|slot| proxies.filter(slot));
        entries[cut..].iter().for_each(|entry| self.adopt(sibling.child, entry.child));
        self.tree.nodes[at as usize] = Node { parent: node.parent, ..Node::new(node.summary()) };
        self.fill(at, &entries[..cut]);
        if node.parent == NO_NODE {
            let rest = Entry::new(at, [self.tree.nodes[at as usize].bounds()]);
            self.tree.root = self.tree.add_node(&[rest, sibling], &|slot| proxies.filter(slot)).child;
            self.root_splits += 1;
        } else {
            self.add(node.parent, sibling, proxies);
        }
    }

    fn fill(&mut self, at: u32, entries: &[Entry<1>]) {
        for &entry in entries {
            self.tree.nodes[at as usize].push(entry);
            self.adopt(at, entry.child);
        }
        let node = &mut self.tree.nodes[at as usize];
        node.first_cost = box_cost(node.bounds());
        self.refit_above(at);
    }

    fn adopt(&mut self, parent: u32, child: u32) {
        match child {
            LEAF.. => self.parents[(child - LEAF) as usize] = parent,
            _ => self.tree.nodes[child as usize].parent = parent,
        }
    }

    /// Makes the boxes above a node fit it again.
    fn refit_above(&mut self, mut at: u32) {
        loop {
            let (bounds, above) = (self.tree.nodes[at as usize].bounds(), self.tree.nodes[at as usize].parent);
            let Some(parent) = self.tree.nodes.get_mut(above as usize) else { return };
            let lane = parent.lane_of(at);
            if parent.lane_box(lane) == bounds {
                return;
            }
            parent.set_boxes(lane, [bounds]);
            at = above;
        }
    }

    /// Does nothing if the slot is not in the tree. A node that it empties lies unused until the next build.
    pub fn remove(&mut self, slot: Slot) {
        if !self.contains(slot) {
            return;
        }
        let (mut at, mut child) = (std::mem::replace(&mut self.parents[slot as usize], NO_NODE), slot | LEAF);
        while let Some(node) = self.tree.nodes.get_mut(at as usize) {
            let (lane, last) = (node.lane_of(child), node.len as usize - 1);
            node.set_boxes(lane, [node.lane_box(last)]);
            node.set_boxes(last, [NOWHERE]);
            (node.children[lane], node.len) = (node.children[last], last as u8);
            if last > 0 {
                self.refit_above(at);
                break;
            }
            (at, child) = (node.parent, at);
        }
        (self.len, self.edits) = (self.len - 1, self.edits + 1);
    }

    /// Follows a body that has moved or turned, if it is in the tree.
    pub fn follow(&mut self, slot: Slot, proxies: Proxies<'_>) {
        if !self.contains(slot) {
            return;
        }
        let (at, bounds) = (self.parents[slot as usize], box_of(proxies, slot));
        let node = &mut self.tree.nodes[at as usize];
        let (lane, all) = (node.lane_of(slot | LEAF), node.bounds());
        let has_jumped = (bounds - node.lane_box(lane)).abs().cmpgt((all.zwzw() - all.xyxy()) * LONGEST_STEP).any();
        if node.parent != NO_NODE && (has_jumped || box_cost(union(all, bounds)) > MOST_GROWTH * node.first_cost) {
            self.remove(slot);
            self.insert(slot, proxies);
        } else {
            node.set_boxes(lane, [bounds]);
            self.refit_above(at);
            self.moves += 1;
        }
    }
}
