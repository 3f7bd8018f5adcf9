//! broccoli: a k-d tree with a sweep in each node, rebuilt every frame.

use super::Groups;
use crate::engine::{Engine, Started, Tally};
use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use broccoli::{Tree, TreeData};
use jostle_scenes::Scene;

type Leaf = (Rect<f32>, u32);

struct Broccoli {
    groups: Groups,
    leaves: Vec<Leaf>,
    still: Vec<Leaf>,
    still_tree: TreeData<f32>,
}

fn leaf(groups: &Groups, i: u32) -> Leaf {
    let [x0, y0, x1, y1] = groups.bounds(i);
    (broccoli::rect(x0, x1, y0, y1), i)
}

/// Visits each pair of the given bodies whose bounds overlap.
pub fn each_pair(groups: &Groups, ids: &[u32], mut visit: impl FnMut(u32, u32)) {
    let mut leaves: Vec<Leaf> = ids.iter().map(|&i| leaf(groups, i)).collect();
    Tree::new(&mut leaves).find_colliding_pairs(|a, b| visit(a.1, b.1));
}

pub fn start(scene: &Scene) -> Started<Scene> {
    let groups = Groups::new(scene.items());
    let mut still: Vec<Leaf> = groups.still.iter().map(|&i| leaf(&groups, i)).collect();
    let still_tree = Tree::new(&mut still).get_tree_data();
    let leaves = groups.indexed.iter().map(|&i| leaf(&groups, i)).collect();
    Some(Box::new(Broccoli { groups, leaves, still, still_tree }))
}

impl Engine<Scene> for Broccoli {
    fn frame(&mut self, scene: &Scene) -> Tally {
        self.groups.update(scene);
        let groups = &self.groups;
        let mut tally = groups.read_kept();
        let meet = |tally: &mut Tally, a: AabbPin<&mut Leaf>, b: AabbPin<&mut Leaf>| {
            groups.meet(a.1, b.1, tally);
        };
        // Last frame's order is kept, which makes the rebuild faster.
        self.leaves.iter_mut().for_each(|old| *old = leaf(groups, old.1));
        if !self.still.is_empty() {
            let mut tree = Tree::from_tree_data(&mut self.still, &self.still_tree);
            // Not `find_colliding_pairs_with`: in 6.3 it reports only boxes that lie wholly inside another.
            for mover in &mut self.leaves {
                tree.find_all_intersect_rect(AabbPin::new(mover), |a, b| meet(&mut tally, a, b));
            }
        }
        let mut tree = Tree::new(&mut self.leaves);
        if groups.mutual {
            tree.find_colliding_pairs(|a, b| meet(&mut tally, a, b));
        }
        for &i in &groups.probes {
            let mut probe = leaf(groups, i);
            tree.find_all_intersect_rect(AabbPin::new(&mut probe), |a, b| meet(&mut tally, a, b));
        }
        tally
    }
}
