//! A search for many near bodies at once, which spends nothing on the order of a node's leaves.

use super::layers::Summary;
use super::{LANES, LEAF, Node, Probe, Tree, take_nearest};
use crate::base::simd::set_bits;
use crate::base::{Filter, work};

impl Tree<1> {
    /// Visits each slot whose box is no farther along the probe than `limit`, with that distance. Nearer nodes come first.
    ///
    /// `visit` may lower the limit, which holds from the next node on.
    #[inline]
    pub fn each_near(
        &self,
        probe: &impl Probe<1>,
        wanted: &impl Fn(&Filter) -> bool,
        limit: &mut f32,
        visit: &mut impl FnMut(u32, f32, &mut f32),
    ) {
        if let Some(root) = self.nodes.get(self.root as usize) {
            self.near_below(root, probe, &self.layers.sieve(wanted), limit, visit);
        }
    }

    fn near_below(
        &self,
        node: &Node<1>,
        probe: &impl Probe<1>,
        wanted: &impl Fn(Summary) -> bool,
        limit: &mut f32,
        visit: &mut impl FnMut(u32, f32, &mut f32),
    ) {
        work::count(|work| work.nodes_visited += 1);
        let lanes = if wanted(node.summary()) { node.lanes() } else { return };
        let (met, distances) = probe.test(&node.sides, *limit);
        let leaves = node.children.iter().rev().fold(0, |bits, child| bits << 1 | (child / LEAF));
        for lane in set_bits((met & lanes & leaves).into()) {
            visit(node.children[lane % LANES] & !LEAF, distances[lane % LANES], limit);
        }
        let mut waiting = met & lanes & !leaves;
        while let Some(lane) = take_nearest(&mut waiting, &distances, *limit) {
            self.near_below(&self.nodes[node.children[lane] as usize], probe, wanted, limit, visit);
        }
    }
}
