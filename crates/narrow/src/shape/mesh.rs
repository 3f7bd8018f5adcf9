//! The convex pieces of a polygon, a polyline or a compound, and a tree of boxes over them.

use alloc::vec::Vec;

use glam::Vec2;

use super::tree::Tree;
use crate::convex::Part;
use crate::math::{DAabb, Transform, most};

/// At least one convex piece.
#[derive(Debug)]
pub struct Mesh {
    corners: Vec<Vec2>,
    /// For each corner, whether the edge that leaves it is a cut.
    cuts: Vec<bool>,
    pieces: Vec<Piece>,
    pub tree: Tree,
    pub extent: DAabb,
    /// How far the mesh reaches from its origin.
    pub radius: f64,
    /// The least width of the widest piece.
    pub widest_piece: f64,
}

/// A piece keeps its own place, since corners that were moved and rounded might no longer be convex.
#[derive(Clone, Copy, Debug)]
struct Piece {
    place: Transform,
    radius: f32,
    first_corner: u32,
    corner_count: u32,
    /// The same for all pieces of one concave polygon, and `None` for a piece that has no cuts.
    outline: Option<u32>,
}

impl Mesh {
    pub fn new() -> Self {
        let (corners, cuts, pieces, tree) = Default::default();
        Self { corners, cuts, pieces, tree, extent: DAabb::EMPTY, radius: 0.0, widest_piece: 0.0 }
    }

    /// Adds a copy of a part. All parts with cuts and the same `outline` make up one concave polygon.
    pub fn push(&mut self, part: &Part, outline: u32) {
        self.pieces.push(Piece {
            place: part.place,
            radius: part.radius(),
            first_corner: self.corners.len() as u32,
            corner_count: part.corner_count() as u32,
            outline: part.cuts.contains(&true).then_some(outline),
        });
        self.corners.extend_from_slice(part.local());
        self.cuts.extend((0..part.corner_count()).map(|edge| part.is_cut(edge)));
    }

    /// Measures the pieces and builds the tree.
    pub fn finished(self) -> Self {
        let (mut extent, mut radius, mut widest_piece) = (DAabb::EMPTY, 0.0, 0.0);
        for part in self.parts(Transform::IDENTITY) {
            extent = extent.join(part.extent());
            radius = part.corners().fold(radius, |radius, corner| most(radius, corner.length() + part.radius));
            widest_piece = most(widest_piece, part.width());
        }
        let tree = Tree::new(self.parts(Transform::IDENTITY).map(|part| part.extent()));
        Self { tree, extent, radius, widest_piece, ..self }
    }

    #[inline]
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// Returns the corners of the only piece, if there is one.
    #[inline(always)]
    pub fn only_ring(&self) -> Option<&[Vec2]> {
        (self.pieces.len() == 1).then_some(&self.corners)
    }

    pub fn corner_count(&self) -> usize {
        self.corners.len()
    }

    /// Returns which concave polygon a piece was cut from.
    pub fn outline_of(&self, piece: u32) -> Option<u32> {
        self.pieces[piece as usize].outline
    }

    #[inline(always)]
    pub fn part(&self, index: u32, place: Transform) -> Part<'_> {
        let piece = &self.pieces[index as usize];
        let corners = piece.first_corner as usize..(piece.first_corner + piece.corner_count) as usize;
        let mut part = Part::shared(&self.corners[corners.clone()], piece.radius, place.then(piece.place));
        part.index = index;
        if piece.outline.is_some() {
            part.cuts = &self.cuts[corners];
        }
        part
    }

    pub fn parts(&self, place: Transform) -> impl Iterator<Item = Part<'_>> {
        (0..self.pieces.len() as u32).map(move |index| self.part(index, place))
    }
}
