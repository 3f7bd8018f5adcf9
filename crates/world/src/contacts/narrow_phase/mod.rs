//! The exact tests, a vector of pairs at a time: the narrow crate's kernel with one pair to a lane.
//!
//! Pairs are sorted by kind in blocks, so that no lane pays for the test of another. Shapes that the kernel does not
//! take, and pairs that it is unsure of, go one by one through `narrow::contact`.

mod batch;
mod gather;
mod manifolds;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use jostle_narrow::internal::{
    Attempt, LaneContact, Lanes, capsule_circle, circle_circle, hull_hull, polygon_circle, rect_circle, rect_rect,
};

use crate::base::simd::{
    Floats, MAX_LANES, VectorWidth, count_lanes, dispatch, first_lanes, lane_numbers, load, set_bits, store,
    store_interleaved, store_records,
};
use crate::base::{Slot, work};
use crate::bodies::Bodies;
use crate::contacts::page::{ContactList, Slots};
use batch::{BLOCK, Batch, Kind, ROOM};
use gather::CornerRoom;
pub(crate) use gather::{Side, padded_slots};
pub(crate) use manifolds::{PairManifold, has_manifold, manifolds};

/// Stands for the result of a pair that does not overlap.
const MISS: u32 = u32::MAX;

/// Overwrites `contacts` with those of the pairs that overlap, in the same order.
pub(super) fn test_pairs(width: VectorWidth, bodies: &Bodies, [a, b]: [&[Slot]; 2], contacts: &mut ContactList) {
    work::count(|work| work.parts_tested += a.len());
    contacts.clear();
    let blocks = a.chunks(BLOCK).zip(b.chunks(BLOCK));
    if bodies.sets.all_round() {
        for (a, b) in blocks {
            contacts.make_room(contacts.len + a.len() + MAX_LANES);
            dispatch!(width.0, simd => test_circles(simd, bodies, [a, b], contacts));
        }
    } else if !a.is_empty() {
        let mut batch = Batch::new();
        let mut results = Results::new();
        for (a, b) in blocks {
            dispatch!(width.0, simd => batch.sort(simd, bodies, [a, b]));
            results.by_place.fill(MISS);
            dispatch!(width.0, simd => results.test_basic(simd, bodies, &batch));
            if batch.has_more_than_basic() {
                dispatch!(width.0, simd => results.test_hulls(simd, bodies, &batch));
                batch.range(Kind::Others).for_each(|at| results.test_exactly(bodies, &batch, at));
            }
            contacts.make_room(contacts.len + a.len() + MAX_LANES);
            let first = contacts.len;
            dispatch!(width.0, simd => results.append(simd, [a, b], contacts));
            results.append_parts(batch.range(Kind::Others), first, contacts);
        }
    }
    if !bodies.wrap().is_open() {
        for [.., x, y] in &mut contacts.spots[..contacts.len] {
            [*x, *y] = bodies.wrap().bring([*x, *y].into()).into();
        }
    }
}

/// A world of circles needs no sorting, and writes each contact straight to its place.
#[inline(always)]
fn test_circles<S: Simd>(simd: S, bodies: &Bodies, [a, b]: [&[Slot]; 2], contacts: &mut ContactList) {
    let wrap = *bodies.wrap();
    let (pairs, spots, depths) = contacts.tail(a.len() + MAX_LANES);
    let (mut spare_a, mut spare_b) = ([0; MAX_LANES], [0; MAX_LANES]);
    let mut kept = 0;
    for at in (0..a.len()).step_by(S::f32s::LEN) {
        let slots = [padded_slots(&a[at..], &mut spare_a), padded_slots(&b[at..], &mut spare_b)];
        let first = Side::circles(simd, bodies, slots[0]);
        let mut second = Side::circles(simd, bodies, slots[1]);
        if !wrap.is_open() {
            // Of a circle's images the nearest is the deepest.
            second.go_round_to(&first, &wrap);
        }
        let contact = circle_circle(first.radius, second.radius, first.offset_to(&second).rounded);
        let LaneContact { hit, normal, depth, point } = contact.at(first.position);
        let hit = hit & first_lanes(simd, a.len() - at);
        keep_slots(simd, slots, hit, &mut pairs[kept..]);
        let (normal_x, normal_y) = (normal.x.0.compress(hit), normal.y.0.compress(hit));
        store_records([normal_x, normal_y, point.x.0.compress(hit), point.y.0.compress(hit)], spots, kept);
        store(depth.0.compress(hit), depths, kept);
        kept += count_lanes::<S>(hit);
    }
    contacts.len += kept;
}

/// Writes the slots of the lanes that hit.
#[inline(always)]
fn keep_slots<S: Simd>(simd: S, slots: [&[Slot; MAX_LANES]; 2], hit: S::mask32s, pairs: &mut [Slots]) {
    let (a, b): (S::u32s, S::u32s) = (load(simd, slots[0], 0), load(simd, slots[1], 0));
    store_interleaved(a.compress(hit), b.compress(hit), pairs.as_flattened_mut());
}

/// The contacts of one block, in the order of its batch.
struct Results {
    spots: [[f32; 4]; ROOM],
    depths: [f32; ROOM],
    /// Only for [`Kind::Others`].
    parts: [[u32; 2]; ROOM],
    /// For each pair in the order given, where its contact is.
    by_place: [u32; BLOCK],
}

impl Results {
    fn new() -> Self {
        Self { spots: [[0.0; 4]; ROOM], depths: [0.0; ROOM], parts: [[0; 2]; ROOM], by_place: [MISS; BLOCK] }
    }

    #[inline(always)]
    fn test_basic<S: Simd>(&mut self, simd: S, bodies: &Bodies, batch: &Batch) {
        for (at, count) in batch.vectors::<S>(Kind::Circles) {
            let a = Side::circles(simd, bodies, batch.slots(0, at));
            let b = Side::circles(simd, bodies, batch.slots(1, at));
            let contact = circle_circle(a.radius, b.radius, a.offset_to(&b).rounded);
            self.keep(simd, batch, at, count, contact.at(a.position));
            self.test_across(simd, bodies, batch, (at, count), [&a, &b]);
        }
        for (at, count) in batch.vectors::<S>(Kind::RectCircle) {
            let a = Side::shapes(simd, bodies, batch.slots(0, at));
            let b = Side::circles(simd, bodies, batch.slots(1, at));
            let contact = rect_circle(a.rect, b.radius, a.offset_to(&b));
            self.keep(simd, batch, at, count, contact.at(a.position).swapped(batch.swapped(simd, at)));
            self.test_across(simd, bodies, batch, (at, count), [&a, &b]);
        }
        for (at, count) in batch.vectors::<S>(Kind::Rects) {
            let a = Side::shapes(simd, bodies, batch.slots(0, at));
            let b = Side::shapes(simd, bodies, batch.slots(1, at));
            self.keep(simd, batch, at, count, rect_rect(a.rect, b.rect, a.offset_to(&b)).at(a.position));
            self.test_across(simd, bodies, batch, (at, count), [&a, &b]);
        }
    }

    #[inline(always)]
    fn test_hulls<S: Simd>(&mut self, simd: S, bodies: &Bodies, batch: &Batch) {
        let (mut room_a, mut room_b) = (CornerRoom::new(simd), CornerRoom::new(simd));
        for kind in [Kind::CapsuleCircle, Kind::PolygonCircle, Kind::Hulls] {
            for (at, count) in batch.vectors::<S>(kind) {
                let a = Side::shapes(simd, bodies, batch.slots(0, at));
                let b = Side::shapes(simd, bodies, batch.slots(1, at));
                let hull = a.hull(simd, bodies, batch.corner_counts(simd, 0, at), &mut room_a);
                let offset = a.offset_to(&b).rounded;
                let Attempt { contact, is_unsure, .. } = match kind {
                    Kind::CapsuleCircle => capsule_circle(&hull, b.radius, offset),
                    Kind::PolygonCircle => polygon_circle(&hull, b.radius, offset),
                    _ => hull_hull(&hull, &b.hull(simd, bodies, batch.corner_counts(simd, 1, at), &mut room_b), offset),
                };
                self.keep(simd, batch, at, count, contact.at(a.position).swapped(batch.swapped(simd, at)));
                if Floats::<S>::any(is_unsure) {
                    for lane in set_bits((is_unsure & first_lanes(simd, count)).to_bitmask()) {
                        self.test_exactly(bodies, batch, at + lane);
                    }
                }
                self.test_across(simd, bodies, batch, (at, count), [&a, &b]);
            }
        }
    }

    /// Tests again, over all their images, the pairs of a vector that may meet across an edge.
    #[inline(always)]
    fn test_across<S: Simd>(
        &mut self,
        simd: S,
        bodies: &Bodies,
        batch: &Batch,
        (at, count): (usize, usize),
        [a, b]: [&Side<S>; 2],
    ) {
        if !bodies.wrap().is_open() {
            for lane in set_bits((a.may_cross(b, bodies.wrap()) & first_lanes(simd, count)).to_bitmask()) {
                self.test_exactly(bodies, batch, at + lane);
            }
        }
    }

    /// Stores the contacts of the batch's `count` pairs from `at` on.
    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, batch: &Batch, at: usize, count: usize, contact: LaneContact<Floats<S>>) {
        let LaneContact { hit, normal, depth, point } = contact;
        store_records([normal.x.0, normal.y.0, point.x.0, point.y.0], &mut self.spots, at);
        store(depth.0, &mut self.depths, at);
        let results = hit.select(lane_numbers(simd) + at as u32, S::u32s::splat(simd, MISS));
        for (lane, &result) in results.as_slice().iter().enumerate().take(count) {
            self.by_place[batch.place(at + lane)] = result;
        }
    }

    #[inline(never)]
    fn test_exactly(&mut self, bodies: &Bodies, batch: &Batch, at: usize) {
        if let Some(contact) = bodies.contact(batch.pair_as_given(at)) {
            let (normal, point) = (contact.normal(), contact.point());
            self.spots[at] = [normal.x, normal.y, point.x, point.y];
            self.depths[at] = contact.depth();
            self.parts[at] = contact.parts();
            self.by_place[batch.place(at)] = at as u32;
        }
    }

    /// Appends the block's contacts in the order of its pairs.
    #[inline(always)]
    fn append<S: Simd>(&mut self, simd: S, [a, b]: [&[Slot]; 2], contacts: &mut ContactList) {
        let (pairs, spots, depths) = contacts.tail(a.len() + MAX_LANES);
        let (mut spare_a, mut spare_b) = ([0; MAX_LANES], [0; MAX_LANES]);
        let mut kept = 0;
        for at in (0..a.len()).step_by(S::u32s::LEN) {
            let results: S::u32s = load(simd, &self.by_place, at);
            let hit = !results.simd_eq(MISS);
            let slots = [padded_slots(&a[at..], &mut spare_a), padded_slots(&b[at..], &mut spare_b)];
            keep_slots(simd, slots, hit, &mut pairs[kept..]);
            store(results.compress(hit), &mut self.by_place, kept);
            kept += count_lanes::<S>(hit);
        }
        for ((&result, spot), depth) in self.by_place[..kept].iter().zip(spots).zip(depths) {
            *spot = self.spots[result as usize];
            *depth = self.depths[result as usize];
        }
        contacts.len += kept;
    }

    /// Gives the contacts that were appended from `first` on their parts. Only the batch's `others` can have any.
    fn append_parts(&self, others: Range<usize>, first: usize, contacts: &mut ContactList) {
        if !others.is_empty() {
            for (at, result) in (first..contacts.len).zip(self.by_place.iter().map(|&result| result as usize)) {
                if others.contains(&result) && self.parts[result] != [0; 2] {
                    contacts.set_parts(at, &[self.parts[result]]);
                }
            }
        }
    }
}
