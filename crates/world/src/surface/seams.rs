//! The seam filter, against ghost collisions: whether a normal found against one part is a normal of the whole surface.
//!
//! A face is open if the body can see a point just off it. A corner is open if, besides, no neighbor that meets it
//! there stands further out along the normal. The normal of an internal edge is replaced by the open one along which
//! the body is least deep. Any direction separates two convex parts if they move far enough along it, so a replaced
//! normal with its own gap is still a true way out of the part.

use std::cell::{Cell, OnceCell};

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, Planar, least, most, part_cast, part_separation};

use super::piece::{Face, Piece, SAME_DIRECTION, face_along, faces};
use super::{Surface, skin, support};
use crate::base::{Aabb, aabb, work};

/// How many tolerances off a face it is probed: enough to clear a level neighbor that is itself grown by one.
const PROBE_HEIGHT: f64 = 2.0;

/// How many tolerances beyond the body a face is probed, so that a ramp's foot is judged by the ramp above it.
const PROBE_OVERHANG: f64 = 4.0;

/// A corner's normal must beat a face's by this share of a tolerance, so that a face wins where rounding decides.
const FACE_PREFERENCE: f64 = 1.0 / 16.0;

/// After so many searches for an open normal, the body is deep in the ground. Then it pays to find once which normals of
/// each piece are closed, and not again for every piece that is judged.
const FEW_SEARCHES: u32 = 4;

/// The bit for a piece's normal toward the body, in a set of its normals. Those below are for its first faces.
const NEAREST: u32 = 1 << 31;
/// All later faces share one.
const LAST_FACE: usize = 30;

pub(super) enum Verdict {
    /// With the normal, which is the face's own if it differed only by rounding.
    Open(Vec2),
    Corrected(Plane),
    /// An internal edge, with no open surface next to it.
    Internal,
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
    pub body: &'s Part<'s>,
    eye: DVec2,
    /// Parts closer than this are joined, and faces that differ by less are level.
    tolerance: f64,
    view: u32,
    searches: Cell<u32>,
    sunk: OnceCell<f32>,
}

/// Returns a point well inside a part.
pub(super) fn middle(part: &Part) -> DVec2 {
    part.corners().fold(DVec2::ZERO, |sum, corner| sum + corner) / part.corner_count() as f64
}

impl<'s> Seams<'s> {
    pub fn new(surface: &'s Surface, body: &'s Part) -> Self {
        let eye = middle(body);
        // At the end of a long path, rounding is no longer what it was at the origin.
        let rounding = skin(0.0, surface.origin.abs() + eye.as_vec2().abs());
        let tolerance = 0.5 * most(surface.skin.into(), rounding.into());
        surface.views.update(|views| views.wrapping_add(1));
        let view = surface.views.get();
        Self { pieces: &surface.pieces, body, eye, tolerance, view, searches: Cell::new(0), sunk: OnceCell::new() }
    }

    /// Returns how deep the body is in the solid part that it is deepest in, or 0.
    pub fn sunk(&self) -> f32 {
        *self.sunk.get_or_init(|| {
            let bounds = self.body.bounds();
            let near =
                self.pieces.iter().filter(|piece| piece.one_way.is_none() && aabb::overlap(piece.bounds, bounds));
            let depths = near.map(|piece| -part_separation(&piece.part, self.body).distance());
            depths.fold(0.0, |a, b| if b > a { b } else { a })
        })
    }

    /// Judges the `normal` out of `piece` at `point`, which is `gap` from the body.
    pub fn judge(&self, piece: &Piece, normal: Vec2, gap: f32, point: Vec2) -> Verdict {
        if self.pieces.len() == 1 {
            return Verdict::Open(normal);
        }
        if let Some(open) = self.open_normal(piece, normal.into(), point.into()) {
            return Verdict::Open(open.as_vec2());
        }
        let Some(normal) = self.best_open_normal(piece, most(gap.into(), 0.0)) else { return Verdict::Internal };
        let gap = -support(self.body, -normal) - support(&piece.part, normal);
        Verdict::Corrected(Plane { normal: normal.as_vec2(), gap: gap as f32 })
    }

    fn open_normal(&self, piece: &Piece, normal: DVec2, point: DVec2) -> Option<DVec2> {
        match face_along(&piece.part, normal) {
            Some(face) => self.is_face_open(piece, face).then_some(face.normal),
            None => {
                (!self.is_ghost(piece, normal, point, true) && self.is_in_view(piece, point, normal)).then_some(normal)
            }
        }
    }

    /// Returns whether any of the face can be seen where the body is: at either end of that stretch, or between.
    fn is_face_open(&self, piece: &Piece, Face { from, span, normal }: Face) -> bool {
        let along = DVec2::new(-normal.y, normal.x);
        let (start, length, overhang) = (from.dot(along), span.dot(along), PROBE_OVERHANG * self.tolerance);
        let is_open_at = |place: f64| {
            let point = from + along * place;
            // A neighbor that slopes away from the face's end covers it, though it leaves the probe clear.
            let is_at_end = least(place, length - place) < overhang / 2.0;
            !(is_at_end && self.is_ghost(piece, normal, point, false)) && self.is_in_view(piece, point, normal)
        };
        let low = most(least(-support(self.body, -along) - start, length) - overhang, 0.0);
        let high = least(most(support(self.body, along) - start, 0.0) + overhang, length);
        [(low + high) / 2.0, high, low].into_iter().any(is_open_at)
    }

    /// Returns whether a point just off the piece is clear of its neighbors, and not behind any part.
    fn is_in_view(&self, piece: &Piece, point: DVec2, normal: DVec2) -> bool {
        let probe = point + normal * (PROBE_HEIGHT * self.tolerance);
        if self.neighbors(piece, around(probe, probe)).any(|other| distance(other, probe) <= self.tolerance) {
            return false;
        }
        let (eye, sight, mut is_hidden) = (Part::point(self.eye), (probe - self.eye).as_vec2(), false);
        for other in self.near(piece, around(self.eye, probe), 0.0) {
            match part_cast(&eye, sight, &other.part) {
                // From inside the ground nothing can be seen, and any way out will do.
                Some(hit) if f64::from(hit.distance()) <= self.tolerance => return true,
                hit => is_hidden |= hit.is_some(),
            }
        }
        !is_hidden
    }

    /// Returns whether a neighbor that meets the piece at `point` goes on from there to stand out along `normal`.
    ///
    /// With `by_any_tilt`, it need not stand out by a whole tolerance.
    fn is_ghost(&self, piece: &Piece, normal: DVec2, point: DVec2, by_any_tilt: bool) -> bool {
        self.neighbors(piece, around(point, point)).any(|other| {
            let nearest = part_separation(&other.part, &Part::point(point));
            let on_core =
                DVec2::from(nearest.points()[0]) - nearest.normal().as_dvec2() * f64::from(other.part.radius());
            // A long neighbor shows the smallest tilt, where a height could not be told from rounding.
            let rises = |corner: DVec2| {
                let way = corner - on_core;
                way.size() > PROBE_OVERHANG * self.tolerance
                    && way.dot(normal) > (way.size() + on_core.size()) * SAME_DIRECTION
            };
            f64::from(nearest.distance()) <= self.tolerance
                && ((by_any_tilt && other.part.corners().any(rises))
                    || support(&other.part, normal) > point.dot(normal) + self.tolerance)
        })
    }

    /// Returns the open normal, of the piece or of a neighbor that it lies behind, with the widest gap.
    ///
    /// Neighbors are the parts that join the piece, or come within `reach` of the body.
    fn best_open_normal(&self, piece: &Piece, reach: f64) -> Option<DVec2> {
        let (mut best, mut widest) = (None, f64::NEG_INFINITY);
        let lies_behind = |normal: DVec2, height: f64| support(&piece.part, normal) <= height + self.tolerance;
        let body_bounds = aabb::grown(self.body.bounds(), (reach + self.tolerance) as f32);
        let joined = aabb::grown(piece.bounds, self.tolerance as f32);
        self.searches.update(|searches| searches.saturating_add(1));
        for other in self.pieces.iter().filter(|other| other.can_hide(piece)) {
            let is_at_body = aabb::overlap(other.bounds, body_bounds);
            if !is_at_body && !aabb::overlap(other.bounds, joined) {
                continue;
            }
            let candidates = self.maybe_open(other);
            if candidates == 0 {
                continue;
            }
            for (_, face) in faces(&other.part).enumerate().filter(|&(nth, _)| candidates & face_bit(nth) != 0) {
                let height = face.from.dot(face.normal);
                let gap = -support(self.body, -face.normal) - height;
                if gap > widest && lies_behind(face.normal, height) && self.is_face_open(other, face) {
                    (best, widest) = (Some(face.normal), gap);
                }
            }
            // The body may rest on a neighbor's corner or curve, which no face stands for.
            if is_at_body && candidates & NEAREST != 0 && !std::ptr::eq(other, piece) {
                let nearest = part_separation(&other.part, self.body);
                let (normal, point) = (nearest.normal().as_dvec2(), DVec2::from(nearest.points()[0]));
                let gap = f64::from(nearest.distance());
                if gap > widest + self.tolerance * FACE_PREFERENCE
                    && lies_behind(normal, support(&other.part, normal))
                    && self.open_normal(other, normal, point).is_some()
                {
                    (best, widest) = (Some(normal), gap);
                }
            }
        }
        best
    }

    /// Returns a set that holds all the open normals of a piece.
    fn maybe_open(&self, piece: &Piece) -> u32 {
        if self.searches.get() <= FEW_SEARCHES {
            return u32::MAX;
        }
        piece.openings.get_or(self.view, || {
            let nearest = part_separation(&piece.part, self.body);
            let is_open = self.open_normal(piece, nearest.normal().into(), nearest.points()[0].into()).is_some();
            let open = faces(&piece.part)
                .enumerate()
                .filter(|&(nth, face)| nth >= LAST_FACE || self.is_face_open(piece, face));
            open.fold(if is_open { NEAREST } else { 0 }, |set, (nth, _)| set | face_bit(nth))
        })
    }

    /// Yields the piece and those that can hide it, if they come within `margin` of a box.
    fn near(&self, piece: &Piece, bounds: Aabb, margin: f64) -> impl Iterator<Item = &Piece<'s>> {
        work::count(|work| work.boxes_compared += self.pieces.len());
        let bounds = aabb::grown(bounds, margin as f32);
        self.pieces.iter().filter(move |other| aabb::overlap(other.bounds, bounds) && other.can_hide(piece))
    }

    fn neighbors(&self, piece: &Piece, bounds: Aabb) -> impl Iterator<Item = &Piece<'s>> {
        self.near(piece, bounds, self.tolerance).filter(move |other| !std::ptr::eq(*other, piece))
    }
}

fn face_bit(nth: usize) -> u32 {
    1 << nth.min(LAST_FACE)
}

fn around(a: DVec2, b: DVec2) -> Aabb {
    [least(a.x, b.x), least(a.y, b.y), most(a.x, b.x), most(a.y, b.y)].map(|side| side as f32)
}

fn distance(piece: &Piece, point: DVec2) -> f64 {
    part_separation(&piece.part, &Part::point(point)).distance().into()
}
