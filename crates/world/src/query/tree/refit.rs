//! Brings a whole tree up to date at once.

use glam::Vec4;

use super::build::Entry;
use super::edit::{LiveTree, box_of};
use super::{LEAF, NO_NODE, girth, union};
use crate::broad::Items;

/// A tree is rebuilt once its nodes cover this many times the area that they first did, on average.
const MOST_SPREAD: f32 = 3.0;
/// A refit costs about a fifth of one move for each body, so this many moves for each body hide it.
const MOVES_PER_REFIT: usize = 4;

/// How far the nodes have spread.
#[derive(Default)]
struct Spread {
    sum: f32,
    nodes: usize,
}

impl LiveTree {
    /// Returns whether single moves may have let the tree spread unnoticed.
    pub fn is_due_for_refit(&self) -> bool {
        self.moves > MOVES_PER_REFIT * self.len
    }

    /// Follows every body in the tree, and returns whether the tree is still worth keeping.
    pub fn refit(&mut self, items: Items<'_>) -> bool {
        let mut spread = Spread::default();
        if self.len > 0 {
            self.refit_below(self.tree.root, items, &mut spread);
        }
        self.moves = 0;
        spread.sum <= MOST_SPREAD * spread.nodes as f32
    }

    fn refit_below(&mut self, at: u32, items: Items<'_>, spread: &mut Spread) -> Vec4 {
        let mut all = Vec4::new(f32::INFINITY, f32::INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY);
        let node = &self.tree.nodes[at as usize];
        let (children, len, first_girth) = (node.children, node.len as usize, node.first_girth);
        for (lane, child) in children.into_iter().enumerate().take(len) {
            let bounds =
                if child >= LEAF { box_of(items, child - LEAF) } else { self.refit_below(child, items, spread) };
            self.tree.nodes[at as usize].set_boxes(lane, [bounds]);
            all = union(all, bounds);
        }
        let growth = girth(all) / first_girth;
        (spread.sum, spread.nodes) = (spread.sum + growth * growth, spread.nodes + 1);
        all
    }

    pub fn clear(&mut self) {
        self.tree.nodes.clear();
        self.homes.clear();
        self.len = 0;
    }

    /// Builds the tree anew over the bodies in it and `newcomers`, which are not.
    pub fn rebuild(&mut self, newcomers: impl Iterator<Item = u32>, items: Items<'_>) {
        let (leaves, leaf) = (&mut self.leaves.0, |slot| Entry::leaf(slot, [box_of(items, slot)]));
        leaves.clear();
        for node in &self.tree.nodes {
            leaves.extend(node.children().iter().filter(|&&child| child >= LEAF).map(|&child| leaf(child - LEAF)));
        }
        leaves.extend(newcomers.map(leaf));
        let end = leaves.iter().map(|leaf| leaf.slot() as usize + 1).max().unwrap_or(0);
        self.homes.resize(end.max(self.homes.len()), NO_NODE);
        (self.len, self.edits, self.root_splits, self.moves) = (leaves.len(), 0, 0, 0);
        self.tree.build(leaves, items);

        // The mean of the bits of positive numbers is near their geometric mean, which giants do not sway.
        let mut girth_bits = 0;
        for (number, node) in (0..).zip(&self.tree.nodes) {
            for &child in node.children().iter().filter(|&&child| child >= LEAF) {
                self.homes[(child - LEAF) as usize] = number;
                girth_bits += u64::from(node.first_girth.to_bits());
            }
        }
        self.typical_girth = f32::from_bits((girth_bits / self.len.max(1) as u64) as u32);
    }
}
