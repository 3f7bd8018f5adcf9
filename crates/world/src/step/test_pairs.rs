//! The exact tests: points, circles and rects a vector at a time, other shapes one by one.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use jostle_narrow::internal::{Solid, Touch, V2, circle_circle, touch};

use crate::frame::page::ContactList;
use crate::simd::{
    MAX_LANES, VectorWidth, Wide, count_lanes, first_lanes, load, load_records, set_bits, store, store_interleaved,
    store_records,
};
use crate::store::Bodies;
use crate::store::place::{self, Place, RECT, Turn};

/// Pairs are gathered this many at a time: enough for their loads to overlap, and their stores to land before use.
const BLOCK: usize = 128;

/// One body of each pair in a block.
struct Side {
    slots: [u32; BLOCK],
    places: [Place; BLOCK],
    turns: [Turn; BLOCK],
}

/// Overwrites `contacts` with those of the pairs that overlap. A key is one slot, then another in the low `slot_bits`.
pub(super) fn test_pairs(
    width: VectorWidth,
    bodies: &Bodies,
    keys: &[u64],
    slot_bits: u32,
    contacts: &mut ContactList,
) {
    contacts.len = 0;
    contacts.make_room(keys.len() + MAX_LANES);
    if !keys.is_empty() {
        dispatch!(width.0, simd => test_all(simd, bodies, keys, slot_bits, contacts));
    }
}

#[inline(always)]
fn test_all<S: Simd>(simd: S, bodies: &Bodies, keys: &[u64], slot_bits: u32, contacts: &mut ContactList) {
    let (mut a, mut b) = (Side::EMPTY, Side::EMPTY);
    for block in keys.chunks(BLOCK) {
        for ((&key, a), b) in block.iter().zip(&mut a.slots).zip(&mut b.slots) {
            (*a, *b) = ((key >> slot_bits) as u32, key as u32 & ((1 << slot_bits) - 1));
        }
        gather(bodies.places(), &a.slots[..block.len()], &mut a.places);
        gather(bodies.places(), &b.slots[..block.len()], &mut b.places);
        let all_round =
            a.places.iter().zip(&b.places).take(block.len()).all(|(a, b)| place::is_round(a) & place::is_round(b));
        if !all_round {
            gather(bodies.turns(), &a.slots[..block.len()], &mut a.turns);
            gather(bodies.turns(), &b.slots[..block.len()], &mut b.turns);
        }

        for at in (0..block.len()).step_by(S::f32s::LEN) {
            let in_block = first_lanes(simd, block.len() - at);
            let mut found = if all_round {
                let ((center_a, radius_a), (center_b, radius_b)) = (a.circles(simd, at), b.circles(simd, at));
                circle_circle(center_a, radius_a, center_b, radius_b)
            } else {
                let (solid_a, solid_b) = (a.solids(simd, at), b.solids(simd, at));
                let others = solid_a.radius.0.min(solid_b.radius.0).simd_lt(RECT) & in_block;
                let found = touch(&solid_a, &solid_b);
                if others.any_true() {
                    test_others(simd, bodies, [&a.slots[at..], &b.slots[at..]], others, found)
                } else {
                    found
                }
            };
            found.hit &= in_block;
            keep::<S>(load(simd, &a.slots, at), load(simd, &b.slots, at), &found, contacts);
        }
    }
}

#[inline(always)]
fn gather<T: Copy>(records: &[T], slots: &[u32], block: &mut [T; BLOCK]) {
    for (record, &slot) in block.iter_mut().zip(slots) {
        *record = records[slot as usize];
    }
}

impl Side {
    const EMPTY: Self = Self { slots: [0; BLOCK], places: [[0; 4]; BLOCK], turns: [[0.0; 4]; BLOCK] };

    #[inline(always)]
    fn circles<S: Simd>(&self, simd: S, at: usize) -> (V2<Wide<S>>, Wide<S>) {
        let [x, y, radius, _]: [S::u32s; 4] = load_records(simd, &self.places, at);
        (V2::new(Wide(x.bitcast()), Wide(y.bitcast())), Wide(radius.bitcast()))
    }

    #[inline(always)]
    fn solids<S: Simd>(&self, simd: S, at: usize) -> Solid<Wide<S>> {
        let (center, radius) = self.circles(simd, at);
        let [cos, sin, half_x, half_y]: [S::f32s; 4] = load_records(simd, &self.turns, at);
        let (axis, half) = (V2::new(Wide(cos), Wide(sin)), V2::new(Wide(half_x), Wide(half_y)));
        Solid { is_rect: radius.0.simd_eq(RECT), center, radius, axis, half }
    }
}

/// Fills in the lanes of `found` that hold a shape that the kernel does not handle.
#[inline(always)]
fn test_others<S: Simd>(
    simd: S,
    bodies: &Bodies,
    slots: [&[u32]; 2],
    others: S::mask32s,
    mut found: Touch<Wide<S>>,
) -> Touch<Wide<S>> {
    let mut hits = (found.hit & !others).to_bitmask();
    for lane in set_bits(others.to_bitmask()) {
        if let Some(contact) = test_one(bodies, slots[0][lane], slots[1][lane]) {
            hits |= 1 << lane;
            (found.normal.x.0[lane], found.normal.y.0[lane]) = contact.normal().into();
            (found.point.x.0[lane], found.point.y.0[lane]) = contact.point().into();
            found.depth.0[lane] = contact.depth();
        }
    }
    Touch { hit: S::mask32s::from_bitmask(simd, hits), ..found }
}

#[inline(never)]
fn test_one(bodies: &Bodies, a: u32, b: u32) -> Option<jostle_narrow::Contact> {
    jostle_narrow::contact(bodies.shape(a), bodies.pose(a), bodies.shape(b), bodies.pose(b))
}

/// Appends the lanes that hit.
#[inline(always)]
fn keep<S: Simd>(a: S::u32s, b: S::u32s, found: &Touch<Wide<S>>, contacts: &mut ContactList) {
    let (hit, Touch { normal, point, depth, .. }, at) = (found.hit, found, contacts.len);
    store_interleaved(a.compress(hit), b.compress(hit), contacts.slots[at..].as_flattened_mut());
    let spot = [normal.x.0.compress(hit), normal.y.0.compress(hit), point.x.0.compress(hit), point.y.0.compress(hit)];
    store_records(spot, &mut contacts.spots, at);
    store(depth.0.compress(hit), &mut contacts.depths, at);
    contacts.len += count_lanes::<S>(hit);
}
