//! Finds the open normal that stands in for a hidden one.
//!
//! A part that lies behind a plane is at least as far from the body as the plane is. So once a view's candidates are
//! sorted by their gaps, each part finds its own a short way below its own gap, and a closed one is tested only once.

use std::cmp::Ordering;

use glam::DVec2;
use jostle_narrow::internal::{most, part_separation};

use super::piece::{Face, Piece, SAME_DIRECTION, faces};
use super::seams::Seams;
use super::support;
use crate::base::{Aabb, aabb, work};

/// A corner's normal must beat a face's by this share of a tolerance, so that a face wins where rounding decides.
const FACE_PREFERENCE: f64 = 1.0 / 16.0;

/// Sorting a view's candidates takes about as long as this many searches through them.
const FEW_SEARCHES: u32 = 4;

/// A plane that touches a piece, and may be open.
#[derive(Clone, Copy)]
struct Candidate {
    /// The piece's place in the surface.
    piece: usize,
    /// Which of its edges, or `None` for its normal toward the body.
    edge: Option<usize>,
    normal: DVec2,
    /// On the plane.
    point: DVec2,
    /// Between the plane and the body, less any preference for a face.
    gap: f64,
}

impl Candidate {
    /// The widest gap comes first, and then the first piece and face.
    fn order(&self, other: &Self) -> Ordering {
        let place = |candidate: &Self| (candidate.piece, candidate.edge.unwrap_or(usize::MAX));
        (other.gap + 0.0).total_cmp(&(self.gap + 0.0)).then_with(|| place(self).cmp(&place(other)))
    }
}

#[derive(Clone, Copy)]
enum Openness {
    Unknown,
    Open,
    /// So are all candidates from here up to this place.
    ClosedUntil(usize),
}

/// The candidates of all the pieces within a view's reach, in order.
#[derive(Default)]
pub(super) struct Ranking(Vec<(Candidate, Openness)>);

impl Ranking {
    /// Returns the place of the first open candidate from `start` on, or the end.
    fn next_open(&mut self, start: usize, is_open: impl Fn(&Candidate) -> bool) -> usize {
        let mut end = start;
        while let Some((candidate, openness)) = self.0.get_mut(end) {
            work::count(|work| work.boxes_compared += 1);
            match *openness {
                Openness::Unknown if is_open(candidate) => *openness = Openness::Open,
                Openness::Unknown => *openness = Openness::ClosedUntil(end + 1),
                Openness::Open => break,
                Openness::ClosedUntil(next) => end = next,
            }
        }
        // Path compression, as in a union-find.
        let mut at = start;
        while let Some((_, Openness::ClosedUntil(next))) = self.0.get_mut(at).filter(|_| at < end) {
            at = std::mem::replace(next, end);
        }
        end
    }
}

impl Seams<'_> {
    /// Returns the open normal, of the piece or of a neighbor that it lies behind, with the widest gap.
    ///
    /// Neighbors are the parts that join the piece, or are as near to the body as its own `gap`.
    pub(super) fn way_out(&self, piece: &Piece, gap: f64) -> Option<DVec2> {
        let at_body = self.within(most(gap, 0.0));
        let joined = aabb::grown(piece.bounds, self.tolerance as f32);
        let is_at_body = |other: &Piece| aabb::overlap(other.bounds, at_body);
        let suits = |candidate: &Candidate| {
            let other = &self.surface.pieces[candidate.piece];
            let height = match candidate.edge {
                Some(_) => candidate.point.dot(candidate.normal),
                None if std::ptr::eq(other, piece) => return false,
                None => support(&other.part, candidate.normal),
            };
            support(&piece.part, candidate.normal) <= height + self.tolerance
        };

        self.searches.update(|searches| searches.saturating_add(1));
        let is_ranked = self.searches.get() > FEW_SEARCHES;
        let is_neighbor = |other: &Piece| is_at_body(other) && other.can_hide(piece);
        let wanted = |candidate: &Candidate| is_neighbor(&self.surface.pieces[candidate.piece]) && suits(candidate);
        let mut best = if is_ranked { self.first_ranked(gap, wanted) } else { None };

        let near = if is_ranked { joined } else { aabb::union(joined, at_body) };
        self.surface.each_in(near, |at, other| {
            let is_due = if is_at_body(other) { !is_ranked } else { aabb::overlap(other.bounds, joined) };
            if is_due && other.can_hide(piece) {
                let with_nearest = is_at_body(other) && !std::ptr::eq(other, piece);
                self.each_candidate(at, with_nearest, |candidate| {
                    let is_better = best.is_none_or(|best| candidate.order(&best).is_lt());
                    if is_better && suits(&candidate) && self.is_open(&candidate) {
                        best = Some(candidate);
                    }
                });
            }
        });
        best.map(|best| best.normal)
    }

    /// Returns the first open candidate that is `wanted` by a piece with this gap.
    fn first_ranked(&self, gap: f64, wanted: impl Fn(&Candidate) -> bool) -> Option<Candidate> {
        let mut ranking = self.ranking.borrow_mut();
        let ranking = ranking.get_or_insert_with(|| self.rank());
        // One tolerance for lying behind a plane, and the rest for the rounding of the gap.
        let size = f64::from(self.bounds[2] - self.bounds[0]) + f64::from(self.bounds[3] - self.bounds[1]);
        let widest = gap + 2.0 * self.tolerance + (gap.abs() + size) * SAME_DIRECTION;
        let mut at = ranking.0.partition_point(|(candidate, _)| candidate.gap > widest);
        loop {
            at = ranking.next_open(at, |candidate| self.is_open(candidate));
            let (candidate, _) = ranking.0.get(at)?;
            if wanted(candidate) {
                return Some(*candidate);
            }
            at += 1;
        }
    }

    fn rank(&self) -> Ranking {
        let Ranking(mut list) = self.surface.rankings.borrow_mut().pop().unwrap_or_default();
        list.clear();
        self.surface.each_in(self.within(self.reach), |at, _| {
            self.each_candidate(at, true, |candidate| list.push((candidate, Openness::Unknown)));
        });
        list.sort_unstable_by(|a, b| a.0.order(&b.0));
        Ranking(list)
    }

    fn within(&self, reach: f64) -> Aabb {
        aabb::grown(self.bounds, (reach + self.tolerance) as f32)
    }

    /// Visits a piece's faces that are not known to be internal, and if asked its normal toward the body.
    fn each_candidate(&self, at: usize, with_nearest: bool, mut visit: impl FnMut(Candidate)) {
        let piece = &self.surface.pieces[at];
        let mut is_enclosed = piece.part.corner_count() > 2;
        for Face { edge, from, normal, .. } in faces(piece) {
            let gap = -support(self.body, -normal) - from.dot(normal);
            visit(Candidate { piece: at, edge: Some(edge), normal, point: from, gap });
            is_enclosed = false;
        }
        // The body may rest on a corner or a curve, which no face stands for.
        if with_nearest && !is_enclosed {
            work::count(|work| work.parts_tested += 1);
            let nearest = part_separation(&piece.part, self.body);
            let gap = f64::from(nearest.distance()) - self.tolerance * FACE_PREFERENCE;
            visit(Candidate {
                piece: at,
                edge: None,
                normal: nearest.normal().into(),
                point: nearest.points()[0].into(),
                gap,
            });
        }
    }

    fn is_open(&self, candidate: &Candidate) -> bool {
        let piece = &self.surface.pieces[candidate.piece];
        match candidate.edge {
            Some(edge) => self.is_face_open(piece, Face::of(&piece.part, edge)),
            None => self.open_normal(piece, candidate.normal, candidate.gap, candidate.point).is_some(),
        }
    }
}

impl Drop for Seams<'_> {
    fn drop(&mut self) {
        if let Some(ranking) = self.ranking.take() {
            self.surface.rankings.borrow_mut().push(ranking);
        }
    }
}
