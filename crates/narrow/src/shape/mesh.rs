//! The convex parts of a polygon, a polyline or a compound, and a tree of boxes over them.

use alloc::vec::Vec;

use glam::Vec2;

use super::tree::Tree;
use crate::convex::Part;
use crate::math::{DAabb, Transform, most};

/// At least one convex part.
#[derive(Debug)]
pub struct Mesh {
    pub(super) corners: Vec<Vec2>,
    /// For each corner, whether the edge that leaves it is a cut.
    pub(super) cuts: Vec<bool>,
    /// The same for seams. Only a compound has any.
    pub(super) seams: Vec<bool>,
    pub(super) parts: Vec<StoredPart>,
    pub tree: Tree,
    pub aabb: DAabb,
    /// How far the mesh reaches from its origin.
    pub radius: f64,
    /// The least width of the widest part.
    pub widest_part: f64,
}

/// A part keeps its own transform, since corners that were moved and rounded might no longer be convex.
#[derive(Clone, Copy, Debug)]
pub(super) struct StoredPart {
    transform: Transform,
    radius: f32,
    pub first_corner: u32,
    corner_count: u32,
    number: u32,
    /// The same for all parts of one concave polygon, and `None` for a part that has no cuts.
    pub outline: Option<u32>,
}

impl Mesh {
    pub fn new() -> Self {
        let (corners, cuts, seams, parts, tree) = Default::default();
        Self { corners, cuts, seams, parts, tree, aabb: DAabb::EMPTY, radius: 0.0, widest_part: 0.0 }
    }

    /// Adds a copy of a part. All parts with cuts and the same `outline` make up one concave polygon.
    pub fn push(&mut self, part: &Part, outline: u32) {
        self.parts.push(StoredPart {
            transform: part.transform,
            radius: part.radius(),
            first_corner: self.corners.len() as u32,
            corner_count: part.corner_count() as u32,
            number: part.number,
            outline: part.cuts.contains(&true).then_some(outline),
        });
        self.corners.extend_from_slice(part.local());
        self.cuts.extend((0..part.corner_count()).map(|edge| part.is_cut(edge)));
    }

    /// Measures the parts and builds the tree.
    pub fn finished(self) -> Self {
        let (mut aabb, mut radius, mut widest_part) = (DAabb::EMPTY, 0.0, 0.0);
        for part in self.parts(Transform::IDENTITY) {
            aabb = aabb.join(part.aabb());
            radius = part.corners().fold(radius, |radius, corner| most(radius, corner.length() + part.radius));
            widest_part = most(widest_part, part.width());
        }
        let tree = Tree::new(self.parts(Transform::IDENTITY).map(|part| part.aabb()));
        let mesh = Self { tree, aabb, radius, widest_part, ..self };
        debug_assert_eq!(mesh.validate(), Ok(()));
        mesh
    }

    #[inline]
    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub fn corner_count(&self) -> usize {
        self.corners.len()
    }

    /// Returns which concave polygon a part was cut from.
    pub fn outline_of(&self, part: u32) -> Option<u32> {
        self.parts[part as usize].outline
    }

    #[inline(always)]
    pub fn part(&self, index: u32, transform: Transform) -> Part<'_> {
        let stored = &self.parts[index as usize];
        let corners = stored.first_corner as usize..(stored.first_corner + stored.corner_count) as usize;
        let mut part = Part::shared(&self.corners[corners.clone()], stored.radius, transform.then(stored.transform));
        part.index = index;
        part.number = stored.number;
        if stored.outline.is_some() {
            part.cuts = &self.cuts[corners];
        }
        part
    }

    pub fn parts(&self, transform: Transform) -> impl Iterator<Item = Part<'_>> {
        (0..self.parts.len() as u32).map(move |index| self.part(index, transform))
    }
}
