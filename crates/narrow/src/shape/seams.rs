//! The seams of a compound or a tile grid: the edges that two parts with area share from end to end.
//!
//! And the joints of a polyline, whose segments are stored in order, so that each one's neighbors lie beside it.

use alloc::vec;
use alloc::vec::Vec;

use glam::{DVec2, Vec2};

use super::Shape;
use super::mesh::Mesh;
use crate::convex::Part;
use crate::math::{Planar, Transform};

/// Yields the two ends of each edge of a part that has a core with area.
pub(super) fn solid_edges(part: Part<'_>) -> impl Iterator<Item = [DVec2; 2]> {
    let count = if part.corner_count() > 2 { part.corner_count() } else { 0 };
    (0..count).map(move |edge| [part.at(edge), part.at(part.after(edge))])
}

impl Mesh {
    /// Finds the edges that another runs back along, by sorting all edges by their ends.
    pub(super) fn with_seams(mut self) -> Self {
        let mut edges = Vec::new();
        for (stored, part) in self.parts.iter().zip(self.parts(Transform::IDENTITY)) {
            for (corner, ends) in (stored.first_corner..).zip(solid_edges(part)) {
                // Adding 0 turns -0 into 0.
                let [from, to] = ends.map(|end| (end + 0.0).to_array().map(f64::to_bits));
                edges.push(([from.min(to), from.max(to)], from < to, corner));
            }
        }
        edges.sort_unstable();
        self.seams = vec![false; self.corner_count()];
        for alike in edges.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike[0].1 != alike[alike.len() - 1].1) {
            alike.iter().for_each(|&(_, _, corner)| self.seams[corner as usize] = true);
        }
        self
    }

    /// Returns the far end of the segment that goes on from one end of another, in the frame of that one's corners.
    pub(super) fn beyond_joint(&self, part: u32, end: usize) -> Option<Vec2> {
        let count = self.part_count() as u32;
        // The last segment of a ring joins the first.
        let next = if end == 0 { part + count - 1 } else { part + 1 } % count;
        let [own, other] = [part, next].map(|index| self.part(index, Transform::IDENTITY));
        let are_alike = own.radius == other.radius && own.transform == other.transform;
        let (&[_, _], &[_, _]) = (own.local(), other.local()) else { return None };
        (are_alike && own.local()[end] == other.local()[1 - end]).then(|| other.local()[end])
    }

    #[inline]
    pub(super) fn is_seam(&self, part: u32, edge: usize) -> bool {
        self.seams.get(self.parts[part as usize].first_corner as usize + edge) == Some(&true)
    }
}

/// Returns whether another part of the shape lies against the whole of this edge of one of its parts, and so hides it.
#[inline]
pub fn is_seam(shape: &Shape, part: &Part, edge: usize) -> bool {
    match shape.as_tiles() {
        Some(tiles) => tiles.is_seam(part.index, edge),
        None => shape.mesh().is_some_and(|mesh| mesh.is_seam(part.index, edge)),
    }
}

/// Returns the way along the segment of a polyline that is joined to end 0 or 1 of this one, away from the joint.
#[inline]
pub fn onward(shape: &Shape, segment: &Part, end: usize) -> Option<DVec2> {
    let far = match shape.as_tiles() {
        Some(tiles) => tiles.beyond_joint(segment.index, end),
        None => shape.mesh()?.beyond_joint(segment.index, end),
    };
    Some((far?.as_dvec2() - segment.local()[end].as_dvec2()).turned(segment.transform.rotation))
}
