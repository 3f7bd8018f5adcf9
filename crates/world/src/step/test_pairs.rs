//! The exact tests: points, circles and rects a vector at a time, other shapes one by one.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use jostle_narrow::internal::{Solid, Touch, V2, circle_circle, rect_and_circle, rect_rect};

use crate::buffer::exactly;
use crate::frame::page::ContactList;
use crate::simd::{
    MAX_LANES, VectorWidth, Wide, count_lanes, first_lanes, lane_numbers, load, load_records, store, store_interleaved,
    store_records,
};
use crate::store::Bodies;
use crate::store::place::{self, Place, RECT, Turn};

/// Pairs are gathered this many at a time: enough to fill vectors of each kind, in a first-level cache.
const BLOCK: usize = 256;
const ROOM: usize = BLOCK + MAX_LANES;
/// Stands for the depth of a pair that does not overlap.
const MISS: f32 = -1.0;

// The kinds of pair.
const CIRCLES: usize = 0;
const RECT_AND_CIRCLE: usize = 1;
const RECTS: usize = 2;
const OTHERS: usize = 3;

#[derive(Default)]
pub(super) struct PairTester(Vec<Block>);

struct Block {
    sides: [Side; 2],
    /// The places in the block of the pairs of each kind.
    kinds: [[u32; ROOM]; 4],
    /// Each pair's result, at its place in the block.
    spots: [[f32; 4]; BLOCK],
    depths: [f32; BLOCK],
}

/// One body of each pair.
struct Side {
    places: [Place; BLOCK],
    turns: [Turn; BLOCK],
}

impl Default for Block {
    fn default() -> Self {
        let sides = [const { Side { places: [[0; 4]; BLOCK], turns: [[0.0; 4]; BLOCK] } }; 2];
        Self { sides, kinds: [[0; ROOM]; 4], spots: [[0.0; 4]; BLOCK], depths: [0.0; BLOCK] }
    }
}

impl PairTester {
    /// Overwrites `contacts` with those of the pairs that overlap, in the same order.
    pub fn test(&mut self, width: VectorWidth, bodies: &Bodies, [a, b]: [&[u32]; 2], contacts: &mut ContactList) {
        contacts.len = 0;
        contacts.make_room(a.len() + MAX_LANES);
        let block = &mut exactly(&mut self.0, 1)[0];
        for (a, b) in a.chunks(BLOCK).zip(b.chunks(BLOCK)) {
            if bodies.census.all_round() {
                dispatch!(width.0, simd => block.test_circles(simd, bodies, [a, b], contacts));
            } else {
                dispatch!(width.0, simd => block.test_by_kind(simd, bodies, [a, b], contacts));
            }
        }
    }
}

impl Block {
    #[inline(always)]
    fn test_circles<S: Simd>(&mut self, simd: S, bodies: &Bodies, slots: [&[u32]; 2], contacts: &mut ContactList) {
        let (len, [a, b]) = (slots[0].len(), &mut self.sides);
        gather(bodies.places(), slots[0].iter().copied(), &mut a.places);
        gather(bodies.places(), slots[1].iter().copied(), &mut b.places);
        self.kinds[0][..len].copy_from_slice(slots[0]);
        self.kinds[1][..len].copy_from_slice(slots[1]);
        let (pairs, spots, depths) = contacts.tail(len + MAX_LANES);
        let mut kept = 0;
        for at in (0..len).step_by(S::f32s::LEN) {
            let (a, b) = (a.solids(simd, at), b.solids(simd, at));
            let Touch { hit, normal, depth, point } = circle_circle(a.center, a.radius, b.center, b.radius);
            let hit = hit & first_lanes(simd, len - at);
            let (a, b): (S::u32s, S::u32s) = (load(simd, &self.kinds[0], at), load(simd, &self.kinds[1], at));
            store_interleaved(a.compress(hit), b.compress(hit), pairs[kept..].as_flattened_mut());
            let (normal, point) = (
                [normal.x.0.compress(hit), normal.y.0.compress(hit)],
                [point.x.0.compress(hit), point.y.0.compress(hit)],
            );
            store_records([normal[0], normal[1], point[0], point[1]], spots, kept);
            store(depth.0.compress(hit), depths, kept);
            kept += count_lanes::<S>(hit);
        }
        contacts.len += kept;
    }

    /// Sorts the pairs by kind first, so that no lane pays for the tests of the others.
    #[inline(always)]
    fn test_by_kind<S: Simd>(&mut self, simd: S, bodies: &Bodies, slots: [&[u32]; 2], contacts: &mut ContactList) {
        let counts = self.list_kinds(simd, bodies, slots);
        self.test_kind::<S, CIRCLES>(simd, bodies, slots, counts[CIRCLES]);
        self.test_kind::<S, RECT_AND_CIRCLE>(simd, bodies, slots, counts[RECT_AND_CIRCLE]);
        self.test_kind::<S, RECTS>(simd, bodies, slots, counts[RECTS]);
        self.test_others(bodies, slots, counts[OTHERS]);

        let ((pairs, spots, depths), mut kept) = (contacts.tail(slots[0].len()), 0);
        for (((&a, &b), &spot), &depth) in slots[0].iter().zip(slots[1]).zip(&self.spots).zip(&self.depths) {
            (pairs[kept], spots[kept], depths[kept]) = ([a, b], spot, depth);
            kept += usize::from(depth.to_bits() != MISS.to_bits());
        }
        contacts.len += kept;
    }

    /// Returns how many pairs there are of each kind.
    #[inline(always)]
    fn list_kinds<S: Simd>(&mut self, simd: S, bodies: &Bodies, slots: [&[u32]; 2]) -> [usize; 4] {
        // These are free until the tests write their results.
        let (radii_a, radii_b, places) = (&mut self.depths, self.spots.as_flattened_mut(), bodies.places());
        for (((&a, &b), radius_a), radius_b) in
            slots[0].iter().zip(slots[1]).zip(radii_a.iter_mut()).zip(radii_b.iter_mut())
        {
            (*radius_a, *radius_b) = (place::radius(&places[a as usize]), place::radius(&places[b as usize]));
        }
        let (len, mut counts) = (slots[0].len(), [0; 4]);
        for at in (0..len).step_by(S::f32s::LEN) {
            let (a, b): (S::f32s, S::f32s) = (load(simd, radii_a, at), load(simd, radii_b, at));
            let (least, most, in_block) = (a.min(b), a.max(b), first_lanes(simd, len - at));
            let (has_rect, has_circle) = (least.simd_eq(RECT), most.simd_gt(RECT));
            let kinds = [least.simd_gt(RECT), has_rect & has_circle, has_rect & !has_circle, least.simd_lt(RECT)];
            for kind in 0..kinds.len() {
                store(
                    (lane_numbers(simd) + at as u32).compress(kinds[kind] & in_block),
                    &mut self.kinds[kind],
                    counts[kind],
                );
                counts[kind] += count_lanes::<S>(kinds[kind] & in_block);
            }
        }
        counts
    }

    #[inline(always)]
    fn test_kind<S: Simd, const KIND: usize>(&mut self, simd: S, bodies: &Bodies, slots: [&[u32]; 2], count: usize) {
        let listed = &self.kinds[KIND][..count];
        for (side, slots) in self.sides.iter_mut().zip(slots) {
            let (places, turns) = (bodies.places(), &bodies.turns()[..bodies.places().len()]);
            for ((&at, place), turn) in listed.iter().zip(&mut side.places).zip(&mut side.turns) {
                let slot = slots[at as usize] as usize;
                *place = places[slot];
                if KIND != CIRCLES {
                    *turn = turns[slot];
                }
            }
        }
        // A vector's results take the place of its inputs, which it has no more use for.
        let [first, second] = &mut self.sides;
        for at in (0..count).step_by(S::f32s::LEN) {
            let (a, b) = (first.solids(simd, at), second.solids(simd, at));
            let Touch { hit, normal, depth, point } = match KIND {
                CIRCLES => circle_circle(a.center, a.radius, b.center, b.radius),
                RECT_AND_CIRCLE => rect_and_circle(&a, &b),
                _ => rect_rect(&a, &b),
            };
            store_records([normal.x.0, normal.y.0, point.x.0, point.y.0], &mut first.turns, at);
            store(hit.select(depth.0, S::f32s::splat(simd, MISS)), second.turns.as_flattened_mut(), at);
        }
        for ((&at, &spot), &depth) in listed.iter().zip(&first.turns).zip(second.turns.as_flattened()) {
            (self.spots[at as usize % BLOCK], self.depths[at as usize % BLOCK]) = (spot, depth);
        }
    }

    #[inline(never)]
    fn test_others(&mut self, bodies: &Bodies, slots: [&[u32]; 2], count: usize) {
        for at in self.kinds[OTHERS][..count].iter().map(|&at| at as usize) {
            let [a, b] = slots.map(|slots| slots[at]);
            self.depths[at] = MISS;
            if let Some(contact) =
                jostle_narrow::contact(bodies.shape(a), bodies.pose(a), bodies.shape(b), bodies.pose(b))
            {
                let (normal, point) = (contact.normal(), contact.point());
                (self.spots[at], self.depths[at]) = ([normal.x, normal.y, point.x, point.y], contact.depth());
            }
        }
    }
}

#[inline(always)]
fn gather<T: Copy>(records: &[T], slots: impl Iterator<Item = u32>, block: &mut [T; BLOCK]) {
    for (record, slot) in block.iter_mut().zip(slots) {
        *record = records[slot as usize];
    }
}

impl Side {
    /// The compiler drops the loads for whatever a test does not use.
    #[inline(always)]
    fn solids<S: Simd>(&self, simd: S, at: usize) -> Solid<Wide<S>> {
        let [x, y, radius, _]: [S::u32s; 4] = load_records(simd, &self.places, at);
        let (center, radius) = (V2::new(Wide(x.bitcast()), Wide(y.bitcast())), Wide::<S>(radius.bitcast()));
        let [cos, sin, half_x, half_y]: [S::f32s; 4] = load_records(simd, &self.turns, at);
        let (axis, half) = (V2::new(Wide(cos), Wide(sin)), V2::new(Wide(half_x), Wide(half_y)));
        Solid { is_rect: radius.0.simd_eq(RECT), center, radius, axis, half }
    }
}
