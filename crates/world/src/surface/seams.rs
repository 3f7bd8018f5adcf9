//! The seam filter, against ghost collisions: whether a normal found against one part is a normal of the whole surface.
//!
//! A face is open if the body can see a point just off it. A corner is open if, besides, no neighbor that meets it
//! there stands further out along the normal. The normal of an internal edge is replaced by the open one along which
//! the body is least deep. Any direction separates two convex parts if they move far enough along it, so a replaced
//! normal with its own gap is still a true way out of the part.
//!
//! Compounds and tile grids know the edges that their parts share, and polylines their joints. That settles what is
//! hidden within one shape. Any other body may hide the rest, so it is probed.

use std::cell::{Cell, OnceCell, RefCell};

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, Planar, least, most, part_cast, part_separation};

use super::index::around;
use super::piece::{Face, Piece, SAME_DIRECTION, face_along};
use super::way_out::Ranking;
use super::{Surface, skin, support};
use crate::base::{Aabb, aabb};

/// How many tolerances off a face it is probed: enough to clear a level neighbor that is itself grown by one.
const PROBE_HEIGHT: f64 = 2.0;

/// How many tolerances beyond the body a face is probed, so that a ramp's foot is judged by the ramp above it.
const PROBE_OVERHANG: f64 = 4.0;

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
    pub surface: &'s Surface<'s>,
    pub body: &'s Part<'s>,
    /// The body's.
    pub bounds: Aabb,
    /// No piece that is judged has a wider gap.
    pub reach: f64,
    /// Parts closer than this are joined, and faces that differ by less are level.
    pub tolerance: f64,
    /// How often a way out has been looked for.
    pub searches: Cell<u32>,
    pub ranking: RefCell<Option<Ranking>>,
    sunk: OnceCell<f32>,
}

/// Returns a point well inside a part.
pub(super) fn middle(part: &Part) -> DVec2 {
    part.corners().fold(DVec2::ZERO, |sum, corner| sum + corner) / part.corner_count() as f64
}

impl<'s> Seams<'s> {
    pub fn new(surface: &'s Surface, body: &'s Part, reach: f32) -> Self {
        Self::with_bounds(surface, body, body.bounds(), reach)
    }

    /// Is [`new`](Self::new) for a body whose bounds are known.
    #[inline]
    pub fn with_bounds(surface: &'s Surface, body: &'s Part, bounds: Aabb, reach: f32) -> Self {
        let center = Vec2::new(bounds[0] + bounds[2], bounds[1] + bounds[3]) * 0.5;
        // At the end of a long path, rounding is no longer what it was at the origin.
        let rounding = skin(0.0, surface.origin.abs() + center.abs());
        let tolerance = 0.5 * most(surface.skin.into(), rounding.into());
        Self {
            surface,
            body,
            bounds,
            reach: most(reach.into(), 0.0),
            tolerance,
            searches: Cell::new(0),
            ranking: RefCell::new(None),
            sunk: OnceCell::new(),
        }
    }

    /// Returns how deep the body is in the solid part that it is deepest in, or 0.
    pub fn sunk(&self) -> f32 {
        *self.sunk.get_or_init(|| {
            let solids = self.surface.pieces.iter().filter(|piece| piece.one_way.is_none());
            let near = solids.filter(|piece| aabb::overlap(piece.bounds, self.bounds));
            let depths = near.map(|piece| -part_separation(&piece.part, self.body).distance());
            depths.fold(0.0, |a, b| if b > a { b } else { a })
        })
    }

    /// Judges the `normal` out of `piece` at `point`, which is `gap` from the body.
    pub fn judge(&self, piece: &Piece, normal: Vec2, gap: f32, point: Vec2) -> Verdict {
        self.judge_with(piece, normal, gap, point, None)
    }

    /// Is [`judge`](Self::judge), but takes a way out that is `known` and does not search for one.
    pub fn judge_with(&self, piece: &Piece, normal: Vec2, gap: f32, point: Vec2, known: Option<DVec2>) -> Verdict {
        if self.surface.len() == 1 {
            return Verdict::Open(normal);
        }
        if let Some(open) = self.open_normal(piece, normal.into(), gap.into(), point.into()) {
            return Verdict::Open(open.as_vec2());
        }
        let Some(normal) = known.or_else(|| self.way_out(piece, gap.into())) else { return Verdict::Internal };
        let gap = -support(self.body, -normal) - support(&piece.part, normal);
        Verdict::Corrected(Plane { normal: normal.as_vec2(), gap: gap as f32 })
    }

    pub fn open_normal(&self, piece: &Piece, normal: DVec2, gap: f64, point: DVec2) -> Option<DVec2> {
        match face_along(&piece.part, normal) {
            Some(face) => (!piece.is_seam(face.edge) && self.is_face_open(piece, face)).then_some(face.normal),
            None => {
                let is_hidden = self.is_joint(piece, normal, gap) || self.is_ghost(piece, normal, point, true);
                (!is_hidden && self.is_in_view(piece, point, normal)).then_some(normal)
            }
        }
    }

    /// Returns whether any of the face can be seen where the body is: at either end of that stretch, or between.
    pub fn is_face_open(&self, piece: &Piece, Face { from, span, normal, .. }: Face) -> bool {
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
        // What is level with the point, or lower, needs no exact test.
        let stands_out = |other: &Piece| support(&other.part, normal) > point.dot(normal) + self.tolerance / 2.0;
        if self.any_neighbor(piece, probe, |other| stands_out(other) && distance(other, probe) <= self.tolerance) {
            return false;
        }
        let Surface { pieces, index, .. } = self.surface;
        let eye = middle(self.body);
        let sight = (probe - eye).as_vec2();
        let is_in_front = (eye - point).dot(normal) > self.tolerance;
        let may_hide = |other: &Piece| other.can_hide(piece) && (!is_in_front || stands_out(other));
        let hit = |other: &Piece| may_hide(other).then(|| part_cast(&Part::point(eye), sight, &other.part))?;
        let is_at_eye = |at: usize| hit(&pieces[at]).is_some_and(|hit| f64::from(hit.distance()) <= self.tolerance);
        !index.any_along(pieces, [eye, probe], |at| hit(&pieces[at]).is_some())
            // From inside the ground nothing can be seen, and any way out will do.
            || index.any_in(pieces, aabb::grown(around(eye, eye), 2.0 * self.tolerance as f32), is_at_eye)
    }

    /// Returns whether the piece's outermost corner along `normal` is also that of a neighbor which goes further out.
    ///
    /// No rounding lies between the two, so this holds however short the neighbor is. But a body that keeps clear of very
    /// short parts cannot snag, and their corners' normals lead it round a curve in far fewer turns than their faces do.
    fn is_joint(&self, piece: &Piece, normal: DVec2, gap: f64) -> bool {
        let rises = |way: DVec2| {
            way.dot(normal) > way.size() * SAME_DIRECTION
                && (way.size() > PROBE_OVERHANG * self.tolerance || gap <= 0.0 || self.sunk() > 0.0)
        };
        if let Some(way) = piece.onward(normal) {
            return rises(way);
        }
        let outer = |a: DVec2, b: DVec2| if b.dot(normal) > a.dot(normal) { b } else { a };
        piece.part.corners().reduce(outer).is_some_and(|joint| {
            self.any_neighbor(piece, joint, |Piece { part, .. }| {
                part.radius() >= piece.part.radius()
                    && part.corners().any(|corner| corner == joint)
                    && part.corners().any(|corner| rises(corner - joint))
            })
        })
    }

    /// Returns whether a neighbor that meets the piece at `point` goes on from there to stand out along `normal`.
    ///
    /// With `by_any_tilt`, it need not stand out by a whole tolerance.
    fn is_ghost(&self, piece: &Piece, normal: DVec2, point: DVec2, by_any_tilt: bool) -> bool {
        self.any_neighbor(piece, point, |other| {
            let stands_out = support(&other.part, normal) > point.dot(normal) + self.tolerance;
            if !(stands_out || by_any_tilt) {
                return false;
            }
            let nearest = part_separation(&other.part, &Part::point(point));
            let on_core =
                DVec2::from(nearest.points()[0]) - nearest.normal().as_dvec2() * f64::from(other.part.radius());
            // A long neighbor shows the smallest tilt, where a height could not be told from rounding.
            let rises = |corner: DVec2| {
                let way = corner - on_core;
                way.size() > PROBE_OVERHANG * self.tolerance
                    && way.dot(normal) > (way.size() + on_core.size()) * SAME_DIRECTION
            };
            f64::from(nearest.distance()) <= self.tolerance && (stands_out || other.part.corners().any(rises))
        })
    }

    /// Returns whether `test` passes any other piece that can hide this one, and whose box is a seam from a point.
    fn any_neighbor(&self, piece: &Piece, point: DVec2, test: impl Fn(&Piece) -> bool) -> bool {
        let Surface { pieces, index, .. } = self.surface;
        index.any_in(pieces, aabb::grown(around(point, point), self.tolerance as f32), |at| {
            !std::ptr::eq(&pieces[at], piece) && pieces[at].can_hide(piece) && test(&pieces[at])
        })
    }
}

fn distance(piece: &Piece, point: DVec2) -> f64 {
    part_separation(&piece.part, &Part::point(point)).distance().into()
}
