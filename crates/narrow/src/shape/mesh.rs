//! The convex pieces of a polygon, a polyline or a compound, and a tree of boxes over them.

use alloc::vec::Vec;
use core::cell::Cell;
use core::hint::select_unpredictable;

use glam::Vec2;

use crate::convex::Part;
use crate::wide::{Extent, Place, most};

/// At least one convex piece.
#[derive(Debug)]
pub struct Mesh {
    corners: Vec<Vec2>,
    /// For each corner, whether the edge that leaves it is a cut.
    cuts: Vec<bool>,
    pieces: Vec<Piece>,
    /// In preorder, so the root is first and a left child follows its parent.
    nodes: Vec<Node>,
    pub extent: Extent,
    /// How far the mesh reaches from its origin.
    pub radius: f64,
    /// The least width of the widest piece.
    pub widest_piece: f64,
}

/// A piece keeps its own place, since corners that were moved and rounded might no longer be convex.
#[derive(Clone, Copy, Debug)]
struct Piece {
    place: Place,
    radius: f32,
    first_corner: u32,
    corner_count: u32,
    /// The same for all pieces of one concave polygon, and `None` for a piece that has no cuts.
    outline: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    extent: Extent,
    content: Content,
}

#[derive(Clone, Copy, Debug)]
enum Content {
    Piece(u32),
    Branch { right: u32 },
}

impl Mesh {
    pub fn new() -> Self {
        let (corners, cuts, pieces, nodes) = Default::default();
        Self { corners, cuts, pieces, nodes, extent: Extent::EMPTY, radius: 0.0, widest_piece: 0.0 }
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
    pub fn finished(mut self) -> Self {
        let mut leaves = Vec::with_capacity(self.pieces.len());
        let (mut extent, mut radius, mut widest_piece) = (Extent::EMPTY, 0.0, 0.0);
        for part in self.parts(Place::IDENTITY) {
            leaves.push(Node { extent: part.extent(), content: Content::Piece(part.index) });
            extent = extent.join(part.extent());
            radius = part.corners().fold(radius, |radius, corner| most(radius, corner.length() + part.radius));
            widest_piece = most(widest_piece, part.width());
        }
        self.nodes.reserve_exact(2 * leaves.len() - 1);
        grow(&mut self.nodes, &mut leaves);
        Self { extent, radius, widest_piece, ..self }
    }

    #[inline]
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    pub fn corner_count(&self) -> usize {
        self.corners.len()
    }

    /// Returns which concave polygon a piece was cut from.
    pub fn outline_of(&self, piece: u32) -> Option<u32> {
        self.pieces[piece as usize].outline
    }

    #[inline(always)]
    pub fn part(&self, index: u32, place: Place) -> Part<'_> {
        let piece = &self.pieces[index as usize];
        let corners = piece.first_corner as usize..(piece.first_corner + piece.corner_count) as usize;
        let mut part = Part::shared(&self.corners[corners.clone()], piece.radius, place.then(piece.place));
        part.index = index;
        if piece.outline.is_some() {
            part.cuts = &self.cuts[corners];
        }
        part
    }

    pub fn parts(&self, place: Place) -> impl Iterator<Item = Part<'_>> {
        (0..self.pieces.len() as u32).map(move |index| self.part(index, place))
    }

    /// Visits each piece whose box costs at most `limit`, cheap branches first. The visitor may lower the limit.
    ///
    /// A box must cost no more than any box inside it, and never NaN.
    pub fn search(&self, cost: &impl Fn(Extent) -> f64, limit: &Cell<f64>, visit: &mut impl FnMut(u32, Extent)) {
        if cost(self.extent) <= limit.get() {
            self.descend(0, cost, limit, visit);
        }
    }

    fn descend(
        &self,
        mut node: usize,
        cost: &impl Fn(Extent) -> f64,
        limit: &Cell<f64>,
        visit: &mut impl FnMut(u32, Extent),
    ) {
        loop {
            let right = match self.nodes[node].content {
                Content::Piece(index) => return visit(index, self.nodes[node].extent),
                Content::Branch { right } => right as usize,
            };
            let [left, right] = [node + 1, right].map(|child| (child, cost(self.nodes[child].extent)));
            let (near, far) = select_unpredictable(right.1 < left.1, (right, left), (left, right));
            let mut next = near;
            if far.1 <= limit.get() {
                self.descend(near.0, cost, limit, visit);
                next = far;
            }
            if next.1 > limit.get() {
                return;
            }
            node = next.0;
        }
    }
}

/// Splits at the median, so the depth is the logarithm of the count whatever the layout.
fn grow(nodes: &mut Vec<Node>, leaves: &mut [Node]) {
    if let [leaf] = leaves {
        return nodes.push(*leaf);
    }
    let spread = Extent::around(leaves.iter().map(|leaf| leaf.extent.center())).half();
    let key = |leaf: &Node| if spread.x < spread.y { leaf.extent.center().y } else { leaf.extent.center().x };
    // A stable sort gives one tree on every platform, which a selection does not promise.
    leaves.sort_by(|a, b| key(a).total_cmp(&key(b)));
    let (parent, extent) = (nodes.len(), leaves.iter().fold(Extent::EMPTY, |extent, leaf| extent.join(leaf.extent)));
    nodes.push(Node { extent, content: Content::Branch { right: 0 } });
    let (left, right) = leaves.split_at_mut(leaves.len() / 2);
    grow(nodes, left);
    nodes[parent].content = Content::Branch { right: nodes.len() as u32 };
    grow(nodes, right);
}
