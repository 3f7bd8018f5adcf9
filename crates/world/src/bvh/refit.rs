//! Brings a whole tree up to date at once.

use glam::Vec4;

use super::build::Entry;
use super::edit::{DynamicTree, box_of};
use super::{LANES, LEAF, NO_NODE, box_cost};
use crate::base::Proxies;
use crate::base::simd::set_bits;

/// A tree is rebuilt once its nodes cover this many times the area that they first did, on average.
const MOST_SPREAD: f32 = 3.0;
/// A refit costs about a fifth of one move for each body, so this many moves for each body hide it.
const MOVES_PER_REFIT: usize = 4;
/// So many nodes stay in the first-level cache between being read and being written.
const NODES_AT_ONCE: usize = 32;

/// How far the nodes have spread.
#[derive(Default)]
struct Spread {
    sum: f32,
    nodes: usize,
}

impl DynamicTree {
    /// Returns whether single moves may have let the tree spread unnoticed.
    pub fn is_due_for_refit(&self) -> bool {
        self.moves > MOVES_PER_REFIT * self.len
    }

    /// Follows every body in the tree, and returns whether the tree is still worth keeping.
    pub fn refit(&mut self, proxies: Proxies<'_>) -> bool {
        let mut spread = Spread::default();
        if self.len > 0 {
            self.refit_leaves(proxies);
            self.refit_nodes(self.tree.root, &mut spread);
        }
        self.moves = 0;
        spread.sum <= MOST_SPREAD * spread.nodes as f32
    }

    /// Lists a few nodes' bodies and then fetches their bounds, so that no branch keeps the loads from overlapping.
    fn refit_leaves(&mut self, proxies: Proxies<'_>) {
        let mut leaves = [(0, 0); NODES_AT_ONCE * LANES];
        for nodes in self.tree.nodes.chunks_mut(NODES_AT_ONCE) {
            let mut count = 0;
            for (at, node) in nodes.iter().enumerate() {
                for (lane, child) in node.children.into_iter().enumerate() {
                    leaves[count % leaves.len()] = (child & !LEAF, (at * LANES + lane) as u32);
                    count += usize::from((child >= LEAF) & (lane < node.len as usize));
                }
            }
            for &(slot, place) in &leaves[..count] {
                nodes[place as usize / LANES].set_boxes(place as usize % LANES, [box_of(proxies, slot)]);
            }
        }
    }

    /// Returns the node's bounds.
    fn refit_nodes(&mut self, at: u32, spread: &mut Spread) -> Vec4 {
        let node = &self.tree.nodes[at as usize];
        let children = node.children;
        let inner = (0..LANES).fold(0, |bits, lane| bits | u32::from(children[lane] < LEAF) << lane) & node.lanes();
        for lane in set_bits(inner.into()) {
            let bounds = self.refit_nodes(children[lane % LANES], spread);
            self.tree.nodes[at as usize].set_boxes(lane % LANES, [bounds]);
        }
        let node = &self.tree.nodes[at as usize];
        let bounds = node.bounds();
        let growth = box_cost(bounds) / node.first_cost;
        (spread.sum, spread.nodes) = (spread.sum + growth * growth, spread.nodes + 1);
        bounds
    }

    pub fn clear(&mut self) {
        self.tree.nodes.clear();
        self.parents.clear();
        self.len = 0;
    }

    /// Builds the tree anew over the bodies in it and `newcomers`, which are not.
    pub fn rebuild(&mut self, newcomers: impl Iterator<Item = u32>, proxies: Proxies<'_>) {
        let (leaves, leaf) = (&mut self.leaves.0, |slot| Entry::new(slot | LEAF, [box_of(proxies, slot)]));
        leaves.clear();
        for node in &self.tree.nodes {
            leaves.extend(node.children().iter().filter(|&&child| child >= LEAF).map(|&child| leaf(child - LEAF)));
        }
        leaves.extend(newcomers.map(leaf));
        let end = leaves.iter().map(|leaf| leaf.slot() as usize + 1).max().unwrap_or(0);
        self.parents.resize(end.max(self.parents.len()), NO_NODE);
        self.tree.build(leaves, &|slot| proxies.filter(slot));
        let len = leaves.len();
        let cost_bits = self.adopt_leaves(0);
        self.begin_life(len, cost_bits);
    }

    /// Notes the parent of each leaf in the nodes from `first` on, and returns the sum of the bits of those parents' costs.
    pub(super) fn adopt_leaves(&mut self, first: usize) -> u64 {
        let mut cost_bits = 0;
        for (number, node) in (first as u32..).zip(&self.tree.nodes[first..]) {
            for &child in node.children().iter().filter(|&&child| child >= LEAF) {
                self.parents[(child - LEAF) as usize] = number;
                cost_bits += u64::from(node.first_cost.to_bits());
            }
        }
        cost_bits
    }

    pub(super) fn begin_life(&mut self, len: usize, cost_bits: u64) {
        self.len = len;
        [self.edits, self.moves] = [0; 2];
        self.root_splits = 0;
        // The mean of the bits of positive numbers is near their geometric mean, which giants do not sway.
        self.typical_cost = f32::from_bits((cost_bits / len.max(1) as u64) as u32);
    }
}
