//! One convex part of a surface, and its faces.

use glam::{DVec2, Vec2};
use jostle_narrow::Shape;
use jostle_narrow::internal::{Part, Planar, is_seam, onward};

use super::{Role, Touch, one_way};
use crate::base::{Aabb, Laps, Slot};

/// 2^-20, a few `f32` ulps. Unit vectors that differ by less are one direction, rounded in two ways.
pub(crate) const SAME_DIRECTION: f64 = 1.0 / (1 << 20) as f64;

/// 2^-16, well above that. A normal this close to a face's is the face's, so none falls between the two tests.
pub(super) const SAME_FACE: f64 = 1.0 / (1 << 16) as f64;

/// A part, placed about the surface's origin.
pub(super) struct Piece<'a> {
    pub part: Part<'a>,
    pub bounds: Aabb,
    pub slot: Slot,
    /// Which of the body's images it is of.
    pub laps: Laps,
    pub one_way: Option<Vec2>,
    pub moves: bool,
    /// What the part is of.
    shape: &'a Shape,
}

impl<'a> Piece<'a> {
    pub fn new((slot, laps): (Slot, Laps), shape: &'a Shape, part: Part<'a>, Role { one_way, moves }: Role) -> Self {
        Self { part, bounds: part.bounds(), slot, laps, one_way, moves, shape }
    }

    /// Returns what tells it from every other piece.
    pub fn key(&self) -> (Slot, u32, Laps) {
        (self.slot, self.part.index(), self.laps)
    }

    pub fn touch(&self, normal: Vec2, gap: f32, point: Vec2) -> Touch {
        let faces = self.one_way.is_none_or(|direction| one_way::faces(&self.part, direction, normal));
        Touch {
            slot: self.slot,
            laps: self.laps,
            part: self.part.index(),
            number: self.part.number(),
            normal,
            gap,
            point,
            one_way: self.one_way.is_some(),
            faces,
        }
    }

    /// Returns whether its shape knows an edge to be internal, so that there is no need to probe.
    pub fn is_seam(&self, edge: usize) -> bool {
        is_seam(self.shape, &self.part, edge)
    }

    /// Returns the way along the next segment of its polyline, from the end that lies further along `normal`.
    pub fn onward(&self, normal: DVec2) -> Option<DVec2> {
        let end = (self.part.corner_count() == 2).then(|| usize::from(self.part.span(0).dot(normal) > 0.0))?;
        onward(self.shape, &self.part, end)
    }

    /// Returns whether this piece can hide a face of `other`. What the body may be passing through hides no solid,
    /// and what moves hides nothing that does not: it could press the body through it.
    pub fn can_hide(&self, other: &Self) -> bool {
        (self.one_way.is_none() || other.one_way.is_some()) && (!self.moves || other.moves)
    }
}

/// A flat stretch of a part's boundary.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub edge: usize,
    pub from: DVec2,
    pub span: DVec2,
    pub normal: DVec2,
}

impl Face {
    pub fn of(part: &Part, edge: usize) -> Self {
        let span = part.span(edge);
        let normal = span.right().direction();
        Self { edge, from: part.at(edge) + normal * f64::from(part.radius()), span, normal }
    }
}

fn edges(part: &Part) -> impl Iterator<Item = usize> {
    (0..if part.corner_count() > 1 { part.corner_count() } else { 0 }).filter(|&edge| !part.is_cut(edge))
}

/// Yields the faces, without the cuts inside a concave polygon and the seams that the shape knows of.
pub(super) fn faces(piece: &Piece) -> impl Iterator<Item = Face> {
    edges(&piece.part).filter(|&edge| !piece.is_seam(edge)).map(|edge| Face::of(&piece.part, edge))
}

/// Returns the face with this unit normal, if there is one.
pub(super) fn face_along(part: &Part, normal: DVec2) -> Option<Face> {
    let is_along = |&edge: &usize| {
        let outward = part.span(edge).right();
        outward.perp_dot(normal).abs() < outward.dot(normal) * SAME_FACE
    };
    edges(part).find(is_along).map(|edge| Face::of(part, edge))
}
