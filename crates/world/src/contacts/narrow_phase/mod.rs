//! The exact tests: points, circles and rects a vector at a time, other shapes one by one.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use jostle_narrow::internal::{Solid, Touch, V2, circle_circle, rect_and_circle, rect_rect};

use crate::base::buffer::exactly;
use crate::base::simd::{
    Floats, MAX_LANES, VectorWidth, count_lanes, dispatch, first_lanes, lane_numbers, load, load_records, store,
    store_interleaved, store_records,
};
use crate::base::{Slot, work};
use crate::bodies::Bodies;
use crate::bodies::record::{RECT, Record, Rotation};
use crate::contacts::page::{ContactList, Slots};

/// Pairs are gathered this many at a time: enough to fill vectors of each kind, in a first-level cache.
const BLOCK: usize = 256;
const ROOM: usize = BLOCK + MAX_LANES;
/// Stands for the result of a pair that does not overlap.
const MISS: u32 = u32::MAX;

// The kinds of pair, numbered as the sum of their bodies' forms.
const CIRCLES: usize = 0;
const RECT_AND_CIRCLE: usize = 1;
const RECTS: usize = 2;
const OTHERS: usize = 3;

#[derive(Default)]
pub(super) struct PairTester(Vec<Block>);

struct Block {
    /// Each pair's two slots.
    slots: [[u32; BLOCK]; 2],
    /// The records in the block of the pairs of each kind.
    kinds: [[u32; ROOM]; 4],
    sides: [Side; 2],
    /// The results, one kind after another.
    spots: [[f32; 4]; ROOM],
    depths: [f32; ROOM],
    /// Where each pair's result is.
    results: [u32; ROOM],
}

/// One body of each pair that is being tested.
struct Side {
    records: [Record; BLOCK],
    rotations: [Rotation; BLOCK],
}

impl Default for Block {
    fn default() -> Self {
        Self {
            slots: [[0; BLOCK]; 2],
            kinds: [[0; ROOM]; 4],
            sides: [const { Side { records: [[0; 4]; BLOCK], rotations: [[0.0; 4]; BLOCK] } }; 2],
            spots: [[0.0; 4]; ROOM],
            depths: [0.0; ROOM],
            results: [MISS; ROOM],
        }
    }
}

impl PairTester {
    /// Overwrites `contacts` with those of the pairs that overlap, in the same order.
    pub fn test(&mut self, width: VectorWidth, bodies: &Bodies, [a, b]: [&[u32]; 2], contacts: &mut ContactList) {
        work::count(|work| work.parts_tested += a.len());
        contacts.len = 0;
        contacts.make_room(a.len() + MAX_LANES);
        let block = &mut exactly(&mut self.0, 1)[0];
        for (a, b) in a.chunks(BLOCK).zip(b.chunks(BLOCK)) {
            block.slots[0][..a.len()].copy_from_slice(a);
            block.slots[1][..b.len()].copy_from_slice(b);
            if bodies.sets.all_round() {
                dispatch!(width.0, simd => block.test_circles(simd, bodies, a.len(), contacts));
            } else {
                dispatch!(width.0, simd => block.test_by_kind(simd, bodies, a.len(), contacts));
            }
        }
    }
}

impl Block {
    #[inline(always)]
    fn test_circles<S: Simd>(&mut self, simd: S, bodies: &Bodies, len: usize, contacts: &mut ContactList) {
        let [a, b] = &mut self.sides;
        gather(bodies.records(), &self.slots[0][..len], &mut a.records);
        gather(bodies.records(), &self.slots[1][..len], &mut b.records);
        let ((pairs, spots, depths), mut kept) = (contacts.tail(len + MAX_LANES), 0);
        for at in (0..len).step_by(S::f32s::LEN) {
            let (a, b) = (a.solids(simd, at), b.solids(simd, at));
            let Touch { hit, normal, depth, point } = circle_circle(a.center, a.radius, b.center, b.radius);
            let hit = hit & first_lanes(simd, len - at);
            keep_slots(simd, &self.slots, at, hit, &mut pairs[kept..]);
            let (normal_x, normal_y) = (normal.x.0.compress(hit), normal.y.0.compress(hit));
            store_records([normal_x, normal_y, point.x.0.compress(hit), point.y.0.compress(hit)], spots, kept);
            store(depth.0.compress(hit), depths, kept);
            kept += count_lanes::<S>(hit);
        }
        contacts.len += kept;
    }

    /// Sorts the pairs by kind first, so that no lane pays for the tests of the others.
    #[inline(always)]
    fn test_by_kind<S: Simd>(&mut self, simd: S, bodies: &Bodies, len: usize, contacts: &mut ContactList) {
        let counts = self.list_kinds(simd, bodies, len);
        self.test_kind::<S, CIRCLES>(simd, bodies, &counts);
        self.test_kind::<S, RECT_AND_CIRCLE>(simd, bodies, &counts);
        self.test_kind::<S, RECTS>(simd, bodies, &counts);
        self.test_others(bodies, &counts);

        let ((pairs, spots, depths), mut kept) = (contacts.tail(len + MAX_LANES), 0);
        let hits = &mut self.kinds[0];
        for at in (0..len).step_by(S::u32s::LEN) {
            let results: S::u32s = load(simd, &self.results, at);
            let hit = !results.simd_eq(MISS) & first_lanes(simd, len - at);
            keep_slots(simd, &self.slots, at, hit, &mut pairs[kept..]);
            store(results.compress(hit), hits, kept);
            kept += count_lanes::<S>(hit);
        }
        for ((&result, spot), depth) in hits[..kept].iter().zip(spots).zip(depths) {
            (*spot, *depth) = (self.spots[result as usize % BLOCK], self.depths[result as usize % BLOCK]);
        }
        contacts.len += kept;
    }

    /// Returns how many pairs there are of each kind.
    #[inline(always)]
    fn list_kinds<S: Simd>(&mut self, simd: S, bodies: &Bodies, len: usize) -> [usize; 4] {
        let (forms, mut counts) = (bodies.forms(), [0; 4]);
        for ((&a, &b), sum) in self.slots[0][..len].iter().zip(&self.slots[1]).zip(&mut self.results) {
            *sum = u32::from(forms[a as usize] as u8 + forms[b as usize] as u8);
        }
        for at in (0..len).step_by(S::u32s::LEN) {
            let (kinds, in_block) =
                (load::<S, S::u32s>(simd, &self.results, at).min(OTHERS as u32), first_lanes(simd, len - at));
            for (kind, (listed, count)) in (0..).zip(self.kinds.iter_mut().zip(&mut counts)) {
                let of_kind = kinds.simd_eq(kind) & in_block;
                store((lane_numbers(simd) + at as u32).compress(of_kind), listed, *count);
                *count += count_lanes::<S>(of_kind);
            }
        }
        counts
    }

    #[inline(always)]
    fn test_kind<S: Simd, const KIND: usize>(&mut self, simd: S, bodies: &Bodies, counts: &[usize; 4]) {
        let (listed, start) = (&self.kinds[KIND][..counts[KIND].min(BLOCK)], counts[..KIND].iter().sum::<usize>());
        let (records, rotations, [first, second]) =
            (bodies.records(), &bodies.rotations()[..bodies.records().len()], &mut self.sides);
        for (nth, at) in listed.iter().map(|&at| at as usize % BLOCK).enumerate() {
            let (a, b) = (self.slots[0][at] as usize, self.slots[1][at] as usize);
            (first.records[nth], second.records[nth]) = (records[a], records[b]);
            if KIND != CIRCLES {
                (first.rotations[nth], second.rotations[nth]) = (rotations[a], rotations[b]);
            }
        }
        let mut results = [MISS; BLOCK];
        for nth in (0..listed.len()).step_by(S::f32s::LEN) {
            let (a, b) = (first.solids(simd, nth), second.solids(simd, nth));
            let Touch { hit, normal, depth, point } = match KIND {
                CIRCLES => circle_circle(a.center, a.radius, b.center, b.radius),
                RECT_AND_CIRCLE => rect_and_circle(&a, &b),
                _ => rect_rect(&a, &b),
            };
            store_records([normal.x.0, normal.y.0, point.x.0, point.y.0], &mut self.spots, start + nth);
            store(depth.0, &mut self.depths, start + nth);
            store(hit.select(lane_numbers(simd) + (start + nth) as u32, S::u32s::splat(simd, MISS)), &mut results, nth);
        }
        listed.iter().zip(&results).for_each(|(&at, &result)| self.results[at as usize % BLOCK] = result);
    }

    #[inline(never)]
    fn test_others(&mut self, bodies: &Bodies, counts: &[usize; 4]) {
        for (result, &at) in (counts[..OTHERS].iter().sum::<usize>()..).zip(&self.kinds[OTHERS][..counts[OTHERS]]) {
            let (a, b) = (self.slots[0][at as usize], self.slots[1][at as usize]);
            self.results[at as usize] = MISS;
            if let Some(contact) =
                jostle_narrow::contact(bodies.shape(a), bodies.pose(a), bodies.shape(b), bodies.pose(b))
            {
                let (normal, point) = (contact.normal(), contact.point());
                (self.spots[result], self.depths[result]) = ([normal.x, normal.y, point.x, point.y], contact.depth());
                self.results[at as usize] = result as u32;
            }
        }
    }
}

/// Writes the slots of the lanes that hit.
#[inline(always)]
fn keep_slots<S: Simd>(simd: S, slots: &[[u32; BLOCK]; 2], at: usize, hit: S::mask32s, pairs: &mut [Slots]) {
    let (a, b): (S::u32s, S::u32s) = (load(simd, &slots[0], at), load(simd, &slots[1], at));
    store_interleaved(a.compress(hit), b.compress(hit), pairs.as_flattened_mut());
}

#[inline(always)]
fn gather<T: Copy>(records: &[T], slots: &[Slot], block: &mut [T; BLOCK]) {
    for (record, &slot) in block.iter_mut().zip(slots) {
        *record = records[slot as usize];
    }
}

impl Side {
    /// The compiler drops the loads for whatever a test does not use.
    #[inline(always)]
    fn solids<S: Simd>(&self, simd: S, at: usize) -> Solid<Floats<S>> {
        let [x, y, radius, _]: [S::u32s; 4] = load_records(simd, &self.records, at);
        let (center, radius) = (V2::new(Floats(x.bitcast()), Floats(y.bitcast())), Floats::<S>(radius.bitcast()));
        let [cos, sin, half_x, half_y]: [S::f32s; 4] = load_records(simd, &self.rotations, at);
        let (axis, half) = (V2::new(Floats(cos), Floats(sin)), V2::new(Floats(half_x), Floats(half_y)));
        Solid { is_rect: radius.0.simd_eq(RECT), center, radius, axis, half }
    }
}
