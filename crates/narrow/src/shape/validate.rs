//! Compares what a mesh and its tree store twice. A build with debug assertions runs it on every shape that it makes.

use alloc::vec;

use super::mesh::Mesh;
use super::outline::turn;
use super::tree::Child;
use crate::math::{DAabb, Transform};

fn ensure(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

impl Mesh {
    /// Names the first invariant that does not hold.
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        let mut next_corner = 0;
        for (stored, part) in self.parts.iter().zip(self.parts(Transform::IDENTITY)) {
            let (corners, count) = (part.local(), part.corner_count());
            let is_convex_at = |at: usize| turn(corners[part.before(at)], corners[at], corners[part.after(at)]).is_gt();
            let has_cuts = self.cuts[next_corner..][..count].contains(&true);
            ensure(stored.first_corner as usize == next_corner, "parts do not follow each other")?;
            ensure(count < 3 || (0..count).all(is_convex_at), "a part is not strictly convex")?;
            ensure(stored.outline.is_some() == has_cuts, "a part's outline and cuts disagree")?;
            ensure(part.corners().all(|at| at.length() + part.radius <= self.radius), "a part is beyond the radius")?;
            ensure(part.width() <= self.widest_part, "a part is wider than the widest")?;
            next_corner += count;
        }
        ensure([self.corners.len(), self.cuts.len()] == [next_corner; 2], "a corner belongs to no part")?;

        let mut visits = vec![0; self.part_count()];
        let root = Child::Node(self.tree.nodes.len() as u32 - 1);
        ensure(self.validate_subtree(root, &mut visits)? == self.aabb, "the mesh's box is not the root's")?;
        ensure(visits.iter().all(|&count| count == 1), "a part is not in the tree exactly once")
    }

    /// Returns the box around the parts below `child`, and counts a visit to each.
    fn validate_subtree(&self, child: Child, visits: &mut [u32]) -> Result<DAabb, &'static str> {
        let node = match child {
            Child::Node(index) => &self.tree.nodes[index as usize],
            Child::Leaf(index) => {
                visits[index as usize] += 1;
                return Ok(self.part(index, Transform::IDENTITY).aabb());
            }
        };
        let mut whole = DAabb::EMPTY;
        for (&aabb, &child) in node.aabbs.iter().zip(&node.children).filter(|(aabb, _)| **aabb != DAabb::EMPTY) {
            ensure(self.validate_subtree(child, visits)? == aabb, "a node's box is not that of its parts")?;
            whole = whole.join(aabb);
        }
        Ok(whole)
    }
}

#[test]
fn damage_to_a_mesh_is_named() {
    let fault = |damage: fn(&mut Mesh)| {
        let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 1.0], [0.0, 4.0]];
        let mut mesh = super::decompose::decompose(&corners.map(Into::into));
        damage(&mut mesh);
        mesh.validate().unwrap_err()
    };
    assert_eq!(fault(|mesh| mesh.radius = 1.0), "a part is beyond the radius");
    assert_eq!(fault(|mesh| mesh.cuts.fill(false)), "a part's outline and cuts disagree");
    assert_eq!(fault(|mesh| mesh.corners.swap(0, 1)), "a part is not strictly convex");
    assert_eq!(fault(|mesh| mesh.aabb.max.x = 5.0), "the mesh's box is not the root's");
    assert_eq!(fault(|mesh| mesh.tree.nodes[0].aabbs[1].min.x = -1.0), "a node's box is not that of its parts");
}
