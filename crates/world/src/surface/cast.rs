//! What stops a body that moves in a straight line over a surface.

use std::cell::LazyCell;

use glam::{DVec2, Vec2};
use jostle_narrow::Hit;
use jostle_narrow::internal::{Part, Planar, least, part_cast, part_separation};

use super::piece::{Piece, SAME_FACE};
use super::seams::{Seams, Verdict, middle};
use super::{Surface, Touch, support};
use crate::base::{aabb, work};

/// 2^-18, or 32 ulps. A move that was projected onto a face still leans into it by a few.
pub(crate) const PARALLEL: f64 = 1.0 / (1 << 18) as f64;

/// How many skins deep a body can be in what it rests on: one on purpose, and one for rounding and settling.
pub(crate) const RESTING_DEPTH: f32 = 2.0;

/// In skins. So far from the tip of a corner of 4 degrees or more, its sides are more than a seam from its middle.
const LOOK_BACK: f64 = 16.0;

/// An open plane that a cast has been found to slide along.
///
/// A sunk body meets every seam that it crosses, and to search for the way out of each would cost the square of them.
#[derive(Clone, Copy)]
struct Slid<'p> {
    /// One that lies behind it.
    piece: &'p Piece<'p>,
    normal: DVec2,
}

impl Slid<'_> {
    /// Returns the plane's normal if it is a way out of another piece too.
    fn way_out(self, other: &Piece, tolerance: f64) -> Option<DVec2> {
        let Self { piece, normal } = self;
        let is_behind = support(&other.part, normal) <= support(&piece.part, normal) + tolerance;
        (is_behind && piece.can_hide(other) && other.can_hide(piece)).then_some(normal)
    }
}

impl Surface<'_> {
    /// Returns how far `body` goes along `translation`, as a length, and what stops it there.
    ///
    /// A part that it overlaps at the start stops it at 0 only if it would sink deeper. An internal edge stops it only if
    /// it is heading into the open surface there, and an undecided one-way part only from the side that blocks.
    pub fn cast(&self, body: &Part, translation: Vec2) -> Option<(f32, Touch)> {
        self.cast_if(body, translation, |_, _| true)
    }

    /// Is [`cast`](Self::cast) against the parts whose slot and distance pass `keep`. The others still hide faces.
    pub fn cast_if(&self, body: &Part, translation: Vec2, keep: impl Fn(u32, f32) -> bool) -> Option<(f32, Touch)> {
        self.cast_from(body, &[], translation, keep)
    }

    /// Is [`cast_if`](Self::cast_if) for a body that has these [`touches`](Self::touches), in their order. A part is not
    /// tested if the whole path stays outside the plane of its touch.
    pub fn cast_from(
        &self,
        body: &Part,
        touches: &[Touch],
        translation: Vec2,
        keep: impl Fn(u32, f32) -> bool,
    ) -> Option<(f32, Touch)> {
        let path = aabb::swept(body.bounds(), translation);
        // A touch's normal may be off by as much as makes it a face's.
        let least_gap = self.skin / 4.0 + (path[2] - path[0] + (path[3] - path[1])) * SAME_FACE as f32;
        let is_in_reach = |piece: &Piece| {
            let stays_clear = |at: usize| touches[at].gap + translation.dot(touches[at].normal).min(0.0) > least_gap;
            aabb::overlap(piece.bounds, path)
                && !touches
                    .binary_search_by_key(&piece.key(), |touch| (touch.slot, touch.part, touch.laps))
                    .is_ok_and(stays_clear)
        };
        let first = self.pieces.iter().position(is_in_reach)?;
        let mut hits = self.hits.take();
        hits.clear();
        for (at, piece) in self.pieces.iter().enumerate().skip(first).filter(|(_, piece)| is_in_reach(piece)) {
            work::count(|work| work.parts_tested += 1);
            let hit = part_cast(body, translation, &piece.part).filter(|hit| keep(piece.slot, hit.distance()));
            hits.extend(hit.map(|hit| (hit, at)));
        }
        // Judging costs more than casting, so nothing behind the first stop is judged. Distances sort as their bits do.
        hits.sort_unstable_by_key(|&(hit, at)| (hit.distance().abs().to_bits(), at));
        let start = LazyCell::new(|| Seams::new(self, body, 0.0));
        let mut slid = None;
        let first = hits.iter().find_map(|&(hit, at)| {
            Some((hit.distance(), self.stop(&start, translation, &self.pieces[at], hit, &mut slid)?))
        });
        self.hits.set(hits);
        first
    }

    /// Is [`cast`](Self::cast) with no seam filter, against the solid parts that `body` starts outside of.
    pub fn cast_raw(&self, body: &Part, translation: Vec2, keep: impl Fn(u32) -> bool) -> Option<(f32, Touch)> {
        self.entries(body, translation, keep).reduce(|first, hit| if hit.0 < first.0 { hit } else { first })
    }

    /// Returns whether a point that starts in the ground comes out of it and then enters more. Ground is the solid parts
    /// of the slots that pass `keep`.
    pub fn is_entered_from_the_open(&self, point: &Part, translation: Vec2, keep: impl Fn(u32) -> bool) -> bool {
        let (skin, heading) = (f64::from(self.skin), translation.as_dvec2().direction());
        self.entries(point, translation, &keep).any(|(distance, touch)| {
            // The first finds a narrow gap. In a wall's corner it lies on the other face, and the second is needed.
            let back = [touch.normal.as_dvec2() * skin, -heading * least(LOOK_BACK * skin, distance.into())];
            back.into_iter().any(|back| {
                let place = Part::point(touch.point.as_dvec2() + back);
                let is_ground = |at: usize| keep(self.pieces[at].slot) && self.is_solid_at(&self.pieces[at], &place);
                !self.index.any_in(&self.pieces, aabb::grown(place.bounds(), self.skin), is_ground)
            })
        })
    }

    /// Yields where `body` meets each solid part that it starts outside of.
    fn entries(
        &self,
        body: &Part,
        translation: Vec2,
        keep: impl Fn(u32) -> bool,
    ) -> impl Iterator<Item = (f32, Touch)> {
        let path = aabb::swept(body.bounds(), translation);
        let solids =
            self.pieces.iter().filter(move |piece| piece.one_way.is_none() && aabb::overlap(piece.bounds, path));
        solids.filter(move |piece| keep(piece.slot)).filter_map(move |piece| {
            let hit = part_cast(body, translation, &piece.part).filter(|hit| !hit.started_inside())?;
            Some((hit.distance(), piece.touch(hit.normal(), 0.0, hit.point())))
        })
    }

    /// Returns whether a move leads into a face by more than rounding explains.
    pub fn heads_into(&self, translation: Vec2, normal: Vec2) -> bool {
        let translation = translation.as_dvec2();
        // However long the move, what is let through stays well within the skin.
        -translation.dot(normal.into()) > least(translation.size() * PARALLEL, f64::from(self.skin) / 4.0)
    }

    fn stop<'p>(
        &self,
        start: &Seams,
        translation: Vec2,
        piece: &'p Piece<'p>,
        hit: Hit,
        slid: &mut Option<Slid<'p>>,
    ) -> Option<Touch> {
        let body = start.body.moved(translation.as_dvec2().direction() * f64::from(hit.distance()));
        let (gap, point) = if hit.started_inside() {
            let nearest = part_separation(&piece.part, &body);
            (nearest.distance(), nearest.points()[0])
        } else {
            (0.0, hit.point())
        };
        let raw = piece.touch(hit.normal(), gap, point);
        let known = slid.filter(|_| hit.distance() > 0.0).and_then(|slid| slid.way_out(piece, start.tolerance));
        let judge = |seams: &Seams| seams.judge_with(piece, raw.normal, gap, point, known);
        // A body deep in the ground meets many parts at distance 0, and they share one view's ranking.
        let verdict = if hit.distance() == 0.0 { judge(start) } else { judge(&Seams::new(self, &body, 0.0)) };
        let touch = match verdict {
            Verdict::Open(normal) => Touch { normal, ..raw },
            Verdict::Corrected(plane) => {
                let corrected = piece.touch(plane.normal, plane.gap, point);
                // Only a body that rests on the open surface may pass a seam in it.
                let is_shallow = -plane.gap <= RESTING_DEPTH * self.skin || -plane.gap <= 2.0 * start.sunk();
                if known.is_none() && is_shallow && !self.heads_into(translation, plane.normal) {
                    *slid = Some(Slid { piece, normal: plane.normal.into() });
                }
                if raw.one_way || is_shallow { corrected } else { raw }
            }
            Verdict::Internal => Touch { faces: false, ..raw },
        };
        if !touch.blocks(RESTING_DEPTH * self.skin) {
            return None;
        }
        if self.heads_into(translation, touch.normal) {
            return Some(touch);
        }
        // What starts behind a face is not sliding along it: it is on its way through something thin.
        let normal = touch.normal.as_dvec2();
        let slides = hit.started_inside() || middle(start.body).dot(normal) > support(&piece.part, normal);
        (!slides && !raw.one_way).then_some(raw)
    }
}
