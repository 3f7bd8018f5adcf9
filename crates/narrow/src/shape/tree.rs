//! A static bounding volume hierarchy, built by median splits and searched cheapest child first.
//!
//! Four children to a node halve the number of dependent loads in a descent.

use alloc::vec::Vec;
use core::cell::Cell;
use core::hint::select_unpredictable;

use crate::math::{DAabb, least};

#[derive(Debug, Default)]
pub struct Tree {
    /// Children come before their parent, so the root is last.
    pub(super) nodes: Vec<Node>,
}

#[derive(Debug)]
pub(super) struct Node {
    /// Empty where there is no child.
    pub aabbs: [DAabb; 4],
    pub children: [Child; 4],
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Child {
    Leaf(u32),
    Node(u32),
}

impl Tree {
    /// Returns a tree over at least one box. A box's number is its place in the list.
    pub fn new(aabbs: impl Iterator<Item = DAabb>) -> Self {
        let mut tree = Self::default();
        tree.grow(&mut (0..).zip(aabbs).collect::<Vec<_>>());
        tree.nodes.shrink_to_fit();
        tree
    }

    fn grow(&mut self, leaves: &mut [(u32, DAabb)]) -> Child {
        let mut node = Node { aabbs: [DAabb::EMPTY; 4], children: [Child::Leaf(0); 4] };
        for (slot, quarter) in halve(leaves).into_iter().flat_map(halve).enumerate() {
            node.aabbs[slot] = quarter.iter().fold(DAabb::EMPTY, |all, &(_, aabb)| all.join(aabb));
            match quarter {
                [] => {}
                [(number, _)] => node.children[slot] = Child::Leaf(*number),
                _ => node.children[slot] = self.grow(quarter),
            }
        }
        self.nodes.push(node);
        Child::Node(self.nodes.len() as u32 - 1)
    }

    /// Visits each box that costs at most `limit`, cheap branches first. The visitor may lower the limit.
    ///
    /// A box must cost no more than any box inside it, and an empty one infinity, which is never visited.
    #[inline(always)]
    pub fn search(&self, cost: &impl Fn(&DAabb) -> f64, limit: &Cell<f64>, visit: &mut impl FnMut(u32, DAabb)) {
        if let Some(root) = self.nodes.last() {
            self.descend(root, cost, limit, visit);
        }
    }

    fn descend(
        &self,
        node: &Node,
        cost: &impl Fn(&DAabb) -> f64,
        limit: &Cell<f64>,
        visit: &mut impl FnMut(u32, DAabb),
    ) {
        cheapest_first(node.aabbs.each_ref().map(cost), limit, |slot| match node.children[slot] {
            Child::Leaf(number) => visit(number, node.aabbs[slot]),
            Child::Node(child) => self.descend(&self.nodes[child as usize], cost, limit, visit),
        });
    }
}

/// Visits the places of the finite costs that are at most `limit`, in order of cost. The visitor may lower the limit.
#[inline(always)]
pub fn cheapest_first(mut costs: [f64; 4], limit: &Cell<f64>, mut visit: impl FnMut(usize)) {
    let cheaper = |a: (usize, f64), b: (usize, f64)| select_unpredictable(b.1 < a.1, b, a);
    loop {
        let (slot, lowest) = cheaper(cheaper((0, costs[0]), (1, costs[1])), cheaper((2, costs[2]), (3, costs[3])));
        if lowest > least(limit.get(), f64::MAX) {
            return;
        }
        costs[slot] = f64::INFINITY;
        visit(slot);
    }
}

/// Splits at the median, so the depth is the logarithm of the count whatever the layout.
fn halve(leaves: &mut [(u32, DAabb)]) -> [&mut [(u32, DAabb)]; 2] {
    let spread = DAabb::around(leaves.iter().map(|(_, aabb)| aabb.center())).half();
    let key = |aabb: DAabb| if spread.x < spread.y { aabb.center().y } else { aabb.center().x };
    // A stable sort gives one tree on every platform, which a selection does not promise.
    leaves.sort_by(|a, b| key(a.1).total_cmp(&key(b.1)));
    leaves.split_at_mut(leaves.len() / 2).into()
}
