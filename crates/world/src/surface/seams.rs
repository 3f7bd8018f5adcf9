//! The seam filter: whether a normal found against one part is a normal of the whole surface, and if not, what is.
//!
//! A face is open if the body can see a point just off it. A corner is open if, besides, no neighbor that meets it
//! there stands further out along the normal. A buried normal is replaced by the open one that the body is least deep
//! along. Any direction separates two convex parts if they move far enough along it, so a replaced normal with its own
//! gap is still a true way out of the part.

use glam::Vec2;
use jostle_narrow::internal::{Part, Wide, least, most, part_cast, part_separation};

use super::piece::{Face, Piece, SAME_DIRECTION, bounds_meet, face_along, faces, padded};
use super::{Surface, skin, support};
use crate::broad::Bounds;

/// How many tolerances off a face it is probed: enough to clear a level neighbor that is itself grown by one.
const PROBE_HEIGHT: f64 = 2.0;

/// How many tolerances beyond the body a face is probed, so that a ramp's foot is judged by the ramp above it.
const PROBE_OVERHANG: f64 = 4.0;

pub(super) enum Verdict {
    Open,
    Corrected(Plane),
    /// Buried, with no open surface next to it.
    Buried,
}

/// A way out of a part, and the gap along it.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec2,
    pub gap: f32,
}

/// A surface as one convex body sees it.
pub(super) struct Seams<'s> {
    pieces: &'s [Piece<'s>],
    body: &'s Part<'s>,
    eye: Wide,
    /// Parts closer than this are joined, and faces that differ by less are level.
    tolerance: f64,
}

/// Returns a point well inside a part.
pub(super) fn middle(part: &Part) -> Wide {
    part.corners().fold(Wide::ZERO, |sum, corner| sum + corner) / part.corner_count() as f64
}

impl<'s> Seams<'s> {
    pub fn new(surface: &'s Surface, body: &'s Part) -> Self {
        let eye = middle(body);
        // At the end of a long path, rounding is no longer what it was at the origin.
        let rounding = skin(0.0, surface.origin.abs() + eye.rounded().abs());
        Self { pieces: &surface.pieces, body, eye, tolerance: 0.5 * most(surface.skin.into(), rounding.into()) }
    }

    /// Judges the `normal` out of `piece` at `point`.
    pub fn judge(&self, piece: &Piece, normal: Vec2, point: Vec2) -> Verdict {
        if self.pieces.len() == 1 || self.is_open(piece, normal.into(), point.into()) {
            return Verdict::Open;
        }
        let Some(normal) = self.best_open_normal(piece) else { return Verdict::Buried };
        let gap = -support(self.body, -normal) - support(&piece.part, normal);
        Verdict::Corrected(Plane { normal: normal.rounded(), gap: gap as f32 })
    }

    fn is_open(&self, piece: &Piece, normal: Wide, point: Wide) -> bool {
        match face_along(&piece.part, normal) {
            Some(face) => self.is_face_open(piece, face),
            None => !self.is_outflanked(piece, normal, point) && self.is_in_view(piece, point, normal),
        }
    }

    /// Returns whether any of the face can be seen where the body is: at either end of that stretch, or between.
    fn is_face_open(&self, piece: &Piece, Face { from, span, normal }: Face) -> bool {
        let along = Wide::new(-normal.y, normal.x);
        let (start, length, overhang) = (from.dot(along), span.dot(along), PROBE_OVERHANG * self.tolerance);
        let is_open_at =
            |place: f64| self.is_in_view(piece, from + along * least(most(place - start, 0.0), length), normal);
        is_open_at(self.eye.dot(along))
            || is_open_at(support(self.body, along) + overhang)
            || is_open_at(-support(self.body, -along) - overhang)
    }

    /// Returns whether a point just off the piece is clear of its neighbors, and not behind any part.
    fn is_in_view(&self, piece: &Piece, point: Wide, normal: Wide) -> bool {
        let probe = point + normal * (PROBE_HEIGHT * self.tolerance);
        if self.neighbors(piece, around(probe, probe)).any(|other| distance(other, probe) <= self.tolerance) {
            return false;
        }
        let (eye, sight, mut is_hidden) = (Part::point(self.eye), (probe - self.eye).rounded(), false);
        for other in self.near(piece, around(self.eye, probe), 0.0) {
            match part_cast(&eye, sight, &other.part) {
                // From inside the ground nothing can be seen, and any way out will do.
                Some(hit) if hit.started_inside() || hit.distance() == 0.0 => return true,
                hit => is_hidden |= hit.is_some(),
            }
        }
        !is_hidden
    }

    /// Returns whether a neighbor that meets the piece at `point` goes on from there to stand out along `normal`.
    fn is_outflanked(&self, piece: &Piece, normal: Wide, point: Wide) -> bool {
        self.neighbors(piece, around(point, point)).any(|other| {
            let nearest = part_separation(&other.part, &Part::point(point));
            let on_core = Wide::from(nearest.points()[0]) - Wide::from(nearest.normal()) * other.part.radius().into();
            // A long neighbor shows the smallest tilt, where a height could not be told from rounding.
            let rises = |corner: Wide| {
                let way = corner - on_core;
                way.size() > PROBE_OVERHANG * self.tolerance
                    && way.dot(normal) > (way.size() + on_core.size()) * SAME_DIRECTION
            };
            f64::from(nearest.distance()) <= self.tolerance
                && (other.part.corners().any(rises)
                    || support(&other.part, normal) > point.dot(normal) + self.tolerance)
        })
    }

    /// Returns the open normal, of the piece or of a neighbor that it lies behind, with the widest gap.
    fn best_open_normal(&self, piece: &Piece) -> Option<Wide> {
        let (mut best, mut widest) = (None, f64::NEG_INFINITY);
        let lies_behind = |normal: Wide, height: f64| support(&piece.part, normal) <= height + self.tolerance;
        let body_bounds = padded(self.body.bounds(), self.tolerance as f32);
        let joined = padded(piece.bounds, self.tolerance as f32);
        for other in self.pieces.iter().filter(|other| other.can_bury(piece)) {
            let is_at_body = bounds_meet(other.bounds, body_bounds);
            if !is_at_body && !bounds_meet(other.bounds, joined) {
                continue;
            }
            for face in faces(&other.part) {
                let height = face.from.dot(face.normal);
                let gap = -support(self.body, -face.normal) - height;
                if gap > widest && lies_behind(face.normal, height) && self.is_face_open(other, face) {
                    (best, widest) = (Some(face.normal), gap);
                }
            }
            // The body may rest on a neighbor's corner or curve, which no face stands for.
            if is_at_body && !std::ptr::eq(other, piece) {
                let nearest = part_separation(&other.part, self.body);
                let (normal, point) = (Wide::from(nearest.normal()), Wide::from(nearest.points()[0]));
                let gap = f64::from(nearest.distance());
                if gap > widest + self.tolerance
                    && lies_behind(normal, support(&other.part, normal))
                    && self.is_open(other, normal, point)
                {
                    (best, widest) = (Some(normal), gap);
                }
            }
        }
        best
    }

    /// Yields the piece and those that can bury it, if they come within `margin` of a box.
    fn near(&self, piece: &Piece, bounds: Bounds, margin: f64) -> impl Iterator<Item = &Piece<'s>> {
        let bounds = padded(bounds, margin as f32);
        self.pieces.iter().filter(move |other| bounds_meet(other.bounds, bounds) && other.can_bury(piece))
    }

    fn neighbors(&self, piece: &Piece, bounds: Bounds) -> impl Iterator<Item = &Piece<'s>> {
        self.near(piece, bounds, self.tolerance).filter(move |other| !std::ptr::eq(*other, piece))
    }
}

fn around(a: Wide, b: Wide) -> Bounds {
    [least(a.x, b.x), least(a.y, b.y), most(a.x, b.x), most(a.y, b.y)].map(|side| side as f32)
}

fn distance(piece: &Piece, point: Wide) -> f64 {
    part_separation(&piece.part, &Part::point(point)).distance().into()
}
