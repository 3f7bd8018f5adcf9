//! The bounding volume hierarchy: a tree of boxes, eight to a node, that can be built, edited, refitted and searched.
//!
//! Each node also sums up the filters below it, so a search skips the bodies that its layers exclude.
//! A search may find more than it was asked for, never less, so the tree's shape never shows in a result.

mod build;
mod edit;
mod layers;
mod lazy;
mod near;
mod probe;
mod refit;
mod successor;
#[cfg(test)]
mod tests;
#[cfg(feature = "_instrument")]
mod validate;

use std::hint::black_box;

use glam::{Vec4, Vec4Swizzles};

use crate::base::buffer::clone_in_place;
use crate::base::simd::set_bits;
use crate::base::{Aabb, Filter, aabb, work};
pub(crate) use build::Entry;
pub(crate) use edit::DynamicTree;
use layers::{Layers, Summary};
pub(crate) use lazy::LazyTrees;
pub(crate) use probe::{Around, Beam, Flight, Inside, Probe};

const LANES: usize = 8;
/// Set in a child that is a slot and not a node.
const LEAF: u32 = 1 << 31;
const NO_NODE: u32 = u32::MAX;
/// The children of four nodes: about as many loads as a core keeps in flight.
const BATCH: usize = 4 * LANES;
/// The box of an unused lane, which adds nothing to a union.
const NOWHERE: Vec4 = Vec4::from_array(aabb::NOWHERE);

/// A little of a box's length counts toward its cost, or a row of points would seem to have none.
const LENGTH_SHARE: f32 = 1.0 / 256.0;

#[inline(always)]
fn union(a: Vec4, b: Vec4) -> Vec4 {
    aabb::union(a.into(), b.into()).into()
}

/// Returns the cost of a box: half the perimeter of a square with its area, so that planks count as thin.
#[inline(always)]
fn box_cost(bounds: Vec4) -> f32 {
    let size = bounds.zw() - bounds.xy();
    2.0 * (size.x * size.y).sqrt() + (size.x + size.y) * LENGTH_SHARE
}

/// One side of each lane's box, for each of the four sides.
type Sides = [[f32; LANES]; 4];

/// Each lane has `N` boxes: one for a body where it is, or one for each end of its path.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Node<const N: usize> {
    sides: [Sides; N],
    children: [u32; LANES],
    // The next four are the `Summary` of the bodies below. As one field, its padding would take a fourth cache line.
    values: u64,
    member: u64,
    group: u32,
    fixed: bool,
    len: u8,
    parent: u32,
    /// The node's cost when its children were chosen.
    first_cost: f32,
}

impl<const N: usize> Node<N> {
    fn new(Summary { values, member, group, fixed }: Summary) -> Self {
        let sides = [NOWHERE.to_array().map(|side| [side; LANES]); N];
        Self { sides, children: [0; LANES], values, member, group, fixed, parent: NO_NODE, first_cost: 0.0, len: 0 }
    }

    #[inline(always)]
    fn summary(&self) -> Summary {
        Summary { values: self.values, member: self.member, group: self.group, fixed: self.fixed }
    }

    #[inline(always)]
    fn admit(&mut self, summary: Summary) {
        Summary { values: self.values, member: self.member, group: self.group, fixed: self.fixed } =
            self.summary().union(summary);
    }

    /// Returns a bit for each lane in use.
    #[inline(always)]
    fn lanes(&self) -> u32 {
        (1 << self.len) - 1
    }

    /// Reads from each of the node's cache lines. Safe code has no other way to fetch them early.
    #[inline(always)]
    fn touch(&self) -> u32 {
        self.sides.iter().fold(self.len.into(), |sum, sides| sum ^ sides[0][0].to_bits() ^ sides[2][0].to_bits())
    }

    #[inline(always)]
    fn children(&self) -> &[u32] {
        &self.children[..self.len as usize]
    }

    #[inline(always)]
    fn set_boxes(&mut self, lane: usize, boxes: [Vec4; N]) {
        for (sides, bounds) in self.sides.iter_mut().zip(boxes) {
            sides.iter_mut().zip(bounds.to_array()).for_each(|(sides, side)| sides[lane] = side);
        }
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry<N>) {
        self.set_boxes(self.len as usize, entry.boxes());
        self.children[self.len as usize] = entry.child;
        self.len += 1;
    }
}

#[derive(Default)]
pub(crate) struct Tree<const N: usize> {
    nodes: Vec<Node<N>>,
    root: u32,
    layers: Layers,
}
type BoxTree = Tree<1>;
clone_in_place!(BoxTree { nodes, root, layers });

impl<const N: usize> Tree<N> {
    /// Visits, in any order and several at a time, the slots whose boxes the probe meets. It skips nodes with no filter
    /// below them that is `wanted`.
    #[inline]
    pub fn each(&self, probe: &impl Probe<N>, wanted: &impl Fn(&Filter) -> bool, visit: &mut impl FnMut(&[u32])) {
        if !self.nodes.is_empty() {
            self.each_below(&[self.root], probe, &self.layers.sieve(wanted), visit);
        }
    }

    /// Returns a box around all its boxes.
    pub fn hull(&self) -> Aabb {
        let Some(root) = self.nodes.get(self.root as usize) else { return aabb::NOWHERE };
        let boxes = root.sides.iter().flat_map(|sides| (0..root.len as usize).map(|lane| sides.map(|side| side[lane])));
        boxes.fold(aabb::NOWHERE, aabb::union)
    }

    /// Returns false if a look at the root alone shows that the probe meets nothing.
    #[inline(always)]
    pub fn may_meet(&self, probe: &impl Probe<N>) -> bool {
        self.nodes
            .get(self.root as usize)
            .is_some_and(|root| probe.test(&root.sides, f32::INFINITY).0 & root.lanes() != 0)
    }

    /// Goes down a level at a time, so that the waits for memory on one level overlap.
    fn each_below(
        &self,
        nodes: &[u32],
        probe: &impl Probe<N>,
        wanted: &impl Fn(Summary) -> bool,
        visit: &mut impl FnMut(&[u32]),
    ) {
        work::count(|work| work.nodes_visited += nodes.len());
        let (mut inner, mut leaves, mut inner_count, mut leaf_count) = ([0; BATCH], [0; BATCH], 0, 0);
        for node in nodes.iter().map(|&at| &self.nodes[at as usize]).filter(|node| wanted(node.summary())) {
            for lane in set_bits((probe.test(&node.sides, f32::INFINITY).0 & node.lanes()).into()) {
                let child = node.children[lane % LANES];
                (inner[inner_count % BATCH], leaves[leaf_count % BATCH]) = (child, child & !LEAF);
                inner_count += usize::from(child < LEAF);
                leaf_count += usize::from(child >= LEAF);
            }
        }
        black_box(inner[..inner_count].iter().fold(0, |sum, &at| sum ^ self.nodes[at as usize].touch()));
        if leaf_count > 0 {
            visit(&leaves[..leaf_count]);
        }
        inner[..inner_count].chunks(BATCH / LANES).for_each(|nodes| self.each_below(nodes, probe, wanted, visit));
    }

    /// Returns whether [`each`](Self::each) would visit anything.
    pub fn any(&self, probe: &impl Probe<N>, wanted: &impl Fn(&Filter) -> bool) -> bool {
        let mut limit = f32::INFINITY;
        self.nearest_first(probe, wanted, &mut limit, &mut |_, limit| *limit = -1.0);
        limit < 0.0
    }

    /// Visits the slots whose boxes are no farther along the probe than `limit`, nearer ones first on the whole.
    ///
    /// `visit` may lower the limit.
    #[inline]
    pub fn nearest_first(
        &self,
        probe: &impl Probe<N>,
        wanted: &impl Fn(&Filter) -> bool,
        limit: &mut f32,
        visit: &mut impl FnMut(u32, &mut f32),
    ) {
        if let Some(root) = self.nodes.get(self.root as usize) {
            self.nearest_below(root, probe, &self.layers.sieve(wanted), limit, visit);
        }
    }

    fn nearest_below(
        &self,
        node: &Node<N>,
        probe: &impl Probe<N>,
        wanted: &impl Fn(Summary) -> bool,
        limit: &mut f32,
        visit: &mut impl FnMut(u32, &mut f32),
    ) {
        work::count(|work| work.nodes_visited += 1);
        let lanes = if wanted(node.summary()) { node.lanes() } else { return };
        let (met, distances) = probe.test(&node.sides, *limit);
        let mut waiting = met & lanes;
        while let Some(lane) = take_nearest(&mut waiting, &distances, *limit) {
            match node.children[lane] {
                leaf @ LEAF.. => visit(leaf - LEAF, limit),
                child => self.nearest_below(&self.nodes[child as usize], probe, wanted, limit, visit),
            }
        }
    }
}

/// Takes the nearest of the `waiting` lanes, unless even that is beyond the limit.
#[inline(always)]
fn take_nearest(waiting: &mut u32, distances: &[f32; LANES], limit: f32) -> Option<usize> {
    // A distance is not negative, so its bits sort as it does. The lane takes the place of the lowest three.
    let rank = |lane: usize| distances[lane % LANES].abs().to_bits() & !(LANES as u32 - 1) | lane as u32;
    let nearest = set_bits((*waiting).into()).map(rank).min()?;
    let lane = nearest as usize % LANES;
    *waiting ^= 1 << lane;
    (f32::from_bits(nearest & !(LANES as u32 - 1)) <= limit).then_some(lane)
}
