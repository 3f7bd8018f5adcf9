//! A packed Hilbert R-tree, rebuilt each frame.

use super::Groups;
use crate::engine::{Engine, Started, Tally};
use jostle_scenes::Scene;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

struct Flatbush {
    groups: Groups,
    still: StaticAABB2DIndex<f32>,
}

fn pack(groups: &Groups, ids: &[u32]) -> StaticAABB2DIndex<f32> {
    let mut builder = StaticAABB2DIndexBuilder::new_with_node_size(ids.len(), 8);
    for &i in ids {
        let [x0, y0, x1, y1] = groups.bounds(i);
        builder.add(x0, y0, x1, y1);
    }
    builder.build().expect("as many boxes as announced")
}

/// Out of line, so that the crate's search has one caller and is inlined here, which measured up to twice as fast.
#[inline(never)]
fn search(
    tree: &StaticAABB2DIndex<f32>,
    groups: &Groups,
    i: u32,
    mut visit: impl FnMut(usize),
    stack: &mut Vec<usize>,
) {
    let [x0, y0, x1, y1] = groups.bounds(i);
    tree.visit_query_with_stack(x0, y0, x1, y1, &mut visit, stack);
}
pub fn start(scene: &Scene) -> Started<Scene> {
    let groups = Groups::new(scene.items());
    let still = pack(&groups, &groups.still);
    Some(Box::new(Flatbush { groups, still }))
}

impl Engine<Scene> for Flatbush {
    fn frame(&mut self, scene: &Scene) -> Tally {
        self.groups.update(scene);
        let groups = &self.groups;
        let mut tally = groups.read_kept();
        let mut stack = Vec::new();
        let mut query = |tree: &StaticAABB2DIndex<f32>, ids: &[u32], i: u32, from: usize| {
            let visit = |at: usize| {
                if at >= from {
                    groups.meet(i, ids[at], &mut tally);
                }
            };
            search(tree, groups, i, visit, &mut stack);
        };
        let tree = pack(groups, &groups.indexed);
        // Queries in the tree's own order stay in cache.
        for &at in tree.item_indices().iter().filter(|_| groups.mutual) {
            query(&tree, &groups.indexed, groups.indexed[at], at + 1);
            if !groups.still.is_empty() {
                query(&self.still, &groups.still, groups.indexed[at], 0);
            }
        }
        groups.probes.iter().for_each(|&i| query(&tree, &groups.indexed, i, 0));
        tally
    }
}
