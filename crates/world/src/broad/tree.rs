//! A packed tree of boxes, for whatever cells and strips cannot sort out: giants, and crowds of very small bodies.
//!
//! It is slower than they are, but assumes nothing about sizes or places. Bodies with different layers go under
//! different roots, so pairs that layers exclude cost nothing here.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8};

use super::items::{Bounds, Items};
use crate::filter::Filter;
use crate::simd::set_bits;

const BRANCHES: usize = 8;
/// 64 values of the layers, each fixed or not. Past that, roots would cost more than they save.
const MAX_ROOTS: usize = 128;
/// The most groups that get roots of their own. Each may cost a second root, for what lies between them.
const MAX_GROUPS: usize = 32;
/// So few bodies are as quickly tested as sorted by layers.
const FEW: usize = 32;
/// Set in a child that is a payload and not a node.
const LEAF: u32 = 1 << 31;
/// Enough for 2^31 leaves: each of 11 levels leaves at most 7 siblings waiting.
const STACK: usize = 80;
const NOWHERE: Bounds = [f32::INFINITY, f32::INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY];

#[derive(Clone, Copy)]
struct Leaf {
    bounds: Bounds,
    slot: u32,
    payload: u32,
}

struct Node {
    /// Each of the four sides of each child's bounds.
    sides: [[f32; BRANCHES]; 4],
    children: [u32; BRANCHES],
}

#[derive(Default)]
pub(super) struct Tree {
    leaves: Vec<Leaf>,
    nodes: Vec<Node>,
    /// Each root, with a filter that meets whatever a body under it meets.
    roots: Vec<(Filter, u32)>,
}

impl Tree {
    /// Yields each leaf's bounds and slot.
    pub fn leaves(&self) -> impl ExactSizeIterator<Item = (Bounds, u32)> {
        self.leaves.iter().map(|leaf| (leaf.bounds, leaf.slot))
    }

    /// Builds a tree whose searches give slots.
    pub fn build_over(&mut self, items: Items<'_>, slots: &[u32]) {
        self.build(items, slots.iter().map(|&slot| (slot, slot)));
    }

    /// Each leaf is a slot, and the number that a search gives for it.
    pub fn build(&mut self, items: Items<'_>, leaves: impl Iterator<Item = (u32, u32)>) {
        self.leaves.clear();
        self.nodes.clear();
        self.roots.clear();
        self.leaves.extend(leaves.map(|(slot, payload)| Leaf { bounds: items.bounds(slot), slot, payload }));
        if self.leaves.len() <= FEW {
            return self.plant(items, 0..self.leaves.len());
        }
        let class =
            |leaf: &Leaf| (items.filter(leaf.slot).fixed, items.filter(leaf.slot).member, items.filter(leaf.slot).mask);
        self.leaves.sort_unstable_by_key(|leaf| (class(leaf), items.filter(leaf.slot).group));
        let by_layers = self.leaves.chunk_by(|a, b| class(a) == class(b)).nth(MAX_ROOTS).is_none();
        let mut start = 0;
        while let Some(first) = self.leaves.get(start).map(class) {
            let together = |leaf: &Leaf| if by_layers { class(leaf) == first } else { class(leaf).0 == first.0 };
            let end = start + self.leaves[start..].partition_point(together);
            self.plant_by_group(items, start..end);
            start = end;
        }
    }

    /// Gives each large group a root of its own, which its members can skip.
    fn plant_by_group(&mut self, items: Items<'_>, Range { mut start, end }: Range<usize>) {
        let (large, mut at) = (FEW.max(self.leaves.len() / MAX_GROUPS), start);
        while at < end {
            let filter = items.filter(self.leaves[at].slot);
            let len = self.leaves[at..end].iter().take_while(|leaf| items.filter(leaf.slot) == filter).count();
            if filter.group != 0 && len > large {
                self.plant(items, start..at);
                self.plant(items, at..at + len);
                start = at + len;
            }
            at += len;
        }
        self.plant(items, start..end);
    }

    fn plant(&mut self, items: Items<'_>, leaves: Range<usize>) {
        let leaves = &mut self.leaves[leaves];
        if let Some(filter) = leaves.iter().map(|leaf| *items.filter(leaf.slot)).reduce(|all, one| all.union(&one)) {
            self.roots.push((filter, grow(&mut self.nodes, leaves).1));
        }
    }

    /// Gives the payload of each leaf whose box meets `bounds`. It may skip those that `filter` does not meet.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        stack: &mut Stack,
        bounds: Bounds,
        filter: &Filter,
        mut found: impl FnMut(u32),
    ) {
        for &(_, root) in self.roots.iter().filter(|(all, _)| all.meets(filter)) {
            let (mut node, mut waiting) = (&self.nodes[root as usize], 0);
            loop {
                let [min_x, min_y, max_x, max_y] = &node.sides;
                let across = f32x8::from_slice(simd, min_x).simd_le(bounds[2])
                    & f32x8::from_slice(simd, max_x).simd_ge(bounds[0]);
                let along = f32x8::from_slice(simd, min_y).simd_le(bounds[3])
                    & f32x8::from_slice(simd, max_y).simd_ge(bounds[1]);
                for branch in set_bits((across & along).to_bitmask()) {
                    let child = node.children[branch];
                    if child & LEAF != 0 {
                        found(child & !LEAF);
                    } else {
                        stack.0[waiting] = child;
                        waiting += 1;
                    }
                }
                let Some(last) = waiting.checked_sub(1) else { break };
                (node, waiting) = (&self.nodes[stack.0[last] as usize], last);
            }
        }
    }
}

/// The nodes that a search has yet to visit. One serves many searches, to save clearing it.
pub(super) struct Stack([u32; STACK]);

impl Stack {
    pub fn new() -> Self {
        Self([0; STACK])
    }
}

/// Adds a node over `leaves`, and returns its bounds and its number.
fn grow(nodes: &mut Vec<Node>, leaves: &mut [Leaf]) -> (Bounds, u32) {
    let per_branch = BRANCHES.pow((leaves.len() - 1).max(1).ilog(BRANCHES));
    if per_branch > 1 {
        partition(leaves, per_branch);
    }
    let (mut node, mut all) = (Node { sides: NOWHERE.map(|side| [side; BRANCHES]), children: [0; BRANCHES] }, NOWHERE);
    for (branch, leaves) in leaves.chunks_mut(per_branch).enumerate() {
        let (bounds, child) =
            if let [leaf] = leaves { (leaf.bounds, leaf.payload | LEAF) } else { grow(nodes, leaves) };
        node.children[branch] = child;
        node.sides.iter_mut().zip(bounds).for_each(|(sides, side)| sides[branch] = side);
        all = [all[0].min(bounds[0]), all[1].min(bounds[1]), all[2].max(bounds[2]), all[3].max(bounds[3])];
    }
    nodes.push(node);
    (all, nodes.len() as u32 - 1)
}

/// Orders `leaves` so that each run of `per_branch` holds boxes that are alike.
fn partition(leaves: &mut [Leaf], per_branch: usize) {
    let branches = leaves.len().div_ceil(per_branch);
    if branches > 1 {
        let (side, middle) = (most_telling_side(leaves), branches / 2 * per_branch);
        leaves.select_nth_unstable_by(middle, |a, b| a.bounds[side].total_cmp(&b.bounds[side]));
        let (low, high) = leaves.split_at_mut(middle);
        partition(low, per_branch);
        partition(high, per_branch);
    }
}

/// Returns the side that varies most against the boxes' own size, so that long planks are split across and not along.
fn most_telling_side(leaves: &[Leaf]) -> usize {
    use glam::{Vec4, Vec4Swizzles};
    let (mut low, mut high, mut sizes, mut count) = (Vec4::INFINITY, Vec4::NEG_INFINITY, Vec4::ZERO, 0.0);
    for bounds in leaves.iter().step_by(leaves.len() / 64 + 1).map(|leaf| Vec4::from_array(leaf.bounds)) {
        (low, high, sizes, count) =
            (low.min(bounds), high.max(bounds), sizes + bounds.zwzw() - bounds.xyxy(), count + 1.0);
    }
    // Points have no size, so their spread alone decides.
    let least_size = (high - low).max_element() / leaves.len() as f32 + f32::MIN_POSITIVE;
    ((high - low) / (sizes / count + least_size)).max_position()
}
