//! obvhs's binary tree, built by locally ordered clustering (PLOC).

use super::{Groups, suits_period};
use crate::engine::{Engine, Started, Tally};
use jostle_scenes::Scene;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

struct Obvhs {
    groups: Groups,
    builder: PlocBuilder,
    tree: Bvh2,
    still: Bvh2,
    /// Frames from one rebuild to the next. Between them the tree is refitted.
    period: usize,
    frames: usize,
}

/// The tree has three dimensions. A unit of depth makes its cost of a box grow with the perimeter as well as the area.
fn aabb(groups: &Groups, i: u32) -> Aabb {
    let [x0, y0, x1, y1] = groups.bounds(i);
    Aabb::new([x0, y0, 0.0].into(), [x1, y1, 1.0].into())
}

/// Declines a period that can only lose on this scene.
pub fn start(scene: &Scene, period: usize) -> Started<Scene> {
    if !suits_period(scene, period) {
        return None;
    }
    let groups = Groups::new(scene.items());
    let mut builder = PlocBuilder::new();
    let mut build = |ids: &[u32]| {
        let boxes: Vec<_> = ids.iter().map(|&i| aabb(&groups, i)).collect();
        let mut tree =
            builder.build(PlocSearchDistance::Medium, &boxes, (0..ids.len() as u32).collect(), SortPrecision::U64, 0);
        // Each leaf holds one body, so it can name it without a table between.
        for leaf in tree.nodes.iter_mut().filter(|node| node.is_leaf()) {
            leaf.first_index = ids[tree.primitive_indices[leaf.first_index as usize] as usize];
        }
        tree
    };
    let [tree, still] = [&groups.indexed, &groups.still].map(|ids| build(ids));
    Some(Box::new(Obvhs { groups, builder, tree, still, period, frames: 0 }))
}

impl Engine<Scene> for Obvhs {
    fn frame(&mut self, scene: &Scene) -> Tally {
        self.groups.update(scene);
        let groups = &self.groups;
        for leaf in self.tree.nodes.iter_mut().filter(|node| node.is_leaf()) {
            leaf.set_aabb(aabb(groups, leaf.first_index));
        }
        self.frames += 1;
        if self.frames.is_multiple_of(self.period) {
            self.builder.full_rebuild(&mut self.tree, PlocSearchDistance::Minimum, SortPrecision::U64, 0);
        } else {
            self.tree.refit_all();
        }
        let mut tally = groups.read_kept();
        let mut meet = |a: u32, b: u32| groups.meet(a, b, &mut tally);
        let nodes = &self.tree.nodes[..];
        // The crate has no search for pairs, and these descents are faster than a query for each leaf.
        for parent in nodes.iter().filter(|node| groups.mutual && !node.is_leaf()) {
            let [left, right] = children(nodes, parent);
            descend([nodes; 2], left, right, &mut meet);
        }
        if let (Some(root), Some(still_root)) = (nodes.first(), self.still.nodes.first()) {
            descend([nodes, &self.still.nodes], root, still_root, &mut meet);
        }
        for &i in &groups.probes {
            self.tree.aabb_traverse(aabb(groups, i), |tree, leaf| {
                meet(i, tree.nodes[leaf as usize].first_index);
                true
            });
        }
        tally
    }
}

fn children<'a>(nodes: &'a [Bvh2Node], parent: &Bvh2Node) -> [&'a Bvh2Node; 2] {
    [0, 1].map(|side| &nodes[parent.first_index as usize + side])
}

/// Visits each pair of a leaf under `a` and a leaf under `b` whose boxes overlap.
#[inline]
fn descend(trees: [&[Bvh2Node]; 2], a: &Bvh2Node, b: &Bvh2Node, meet: &mut impl FnMut(u32, u32)) {
    if a.aabb().intersect_aabb(b.aabb()) {
        split(trees, a, b, meet);
    }
}

fn split(trees: [&[Bvh2Node]; 2], a: &Bvh2Node, b: &Bvh2Node, meet: &mut impl FnMut(u32, u32)) {
    match (a.is_leaf(), b.is_leaf()) {
        (true, true) => meet(a.first_index, b.first_index),
        (true, false) => children(trees[1], b).into_iter().for_each(|b| descend(trees, a, b, meet)),
        (false, true) => children(trees[0], a).into_iter().for_each(|a| descend(trees, a, b, meet)),
        (false, false) => {
            for a in children(trees[0], a) {
                children(trees[1], b).into_iter().for_each(|b| descend(trees, a, b, meet));
            }
        }
    }
}
