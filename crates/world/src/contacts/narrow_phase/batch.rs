//! A block of pairs in order of the test that they take, by one stream compaction for each key that occurs.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::gather::padded_slots;
use crate::base::Slot;
use crate::base::simd::{MAX_LANES, count_lanes, lane_numbers, load, set_bits, store};
use crate::bodies::Bodies;
use crate::bodies::record::Form;

/// Pairs are sorted this many at a time: enough to fill vectors of each kind, in a first-level cache.
pub(super) const BLOCK: usize = 256;
/// A vector's worth of room follows each kind, so that no load or store reaches into the next.
pub(super) const ROOM: usize = BLOCK + KINDS * MAX_LANES;

/// Which test a pair takes. A circle always comes second.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Circles,
    RectCircle,
    Rects,
    CapsuleCircle,
    PolygonCircle,
    Hulls,
    Others,
}
const KINDS: usize = 7;

/// The first sort key of each kind. Hulls have one for each two sizes, so that those in a vector are alike.
const FIRST_KEYS: [u32; KINDS + 1] = [0, 1, 2, 3, 4, 5, 21, 22];

// A pair's label holds, from the lowest byte: its place in the block, its key, the most corners of its first and second
// body in four bits each, and in the top bit whether the two have changed order.
const KEY_SHIFT: u32 = 8;
const CORNERS_SHIFTS: [u32; 2] = [16, 20];
const SWAPPED: u32 = 1 << 31;

/// Returns all of a pair's label but its place.
const fn label(a: Form, b: Form) -> u32 {
    let kind = match (a, b) {
        (Form::Other, _) | (_, Form::Other) => Kind::Others,
        (Form::Round, Form::Round) => Kind::Circles,
        (Form::Round, _) => return label(b, a) | SWAPPED,
        (Form::Rect, Form::Round) => Kind::RectCircle,
        (Form::Rect, Form::Rect) => Kind::Rects,
        (Form::Capsule, Form::Round) => Kind::CapsuleCircle,
        (_, Form::Round) => Kind::PolygonCircle,
        _ => Kind::Hulls,
    };
    let (corners_a, corners_b) = (a.most_corners(), b.most_corners());
    let sizes = if matches!(kind, Kind::Hulls) { 4 * (corners_a / 2 - 1) + (corners_b / 2 - 1) } else { 0 };
    (FIRST_KEYS[kind as usize] + sizes) << KEY_SHIFT | corners_a << CORNERS_SHIFTS[0] | corners_b << CORNERS_SHIFTS[1]
}

static LABELS: [[u32; 8]; Form::ALL.len()] = {
    let mut table = [[0; 8]; Form::ALL.len()];
    let mut at = 0;
    while at < Form::ALL.len() * Form::ALL.len() {
        let (a, b) = (Form::ALL[at / Form::ALL.len()], Form::ALL[at % Form::ALL.len()]);
        table[a as usize][b as usize] = label(a, b);
        at += 1;
    }
    table
};

/// Between the kinds it holds stale pairs, whose lanes are worked out and ignored.
pub(super) struct Batch {
    /// Each pair's first and second body, as the kernel takes them.
    slots: [[Slot; ROOM]; 2],
    labels: [u32; ROOM],
    ranges: [Range<usize>; KINDS],
}

impl Batch {
    pub fn new() -> Self {
        Self { slots: [[0; ROOM]; 2], labels: [0; ROOM], ranges: Default::default() }
    }

    /// Takes up to [`BLOCK`] pairs.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, bodies: &Bodies, [a, b]: [&[Slot]; 2]) {
        let forms = bodies.forms();
        // The lanes past the last pair have a key that is never asked for.
        let mut labels = [u32::MAX; BLOCK];
        let mut keys = 0_u32;
        for ((&a, &b), label) in a.iter().zip(b).zip(&mut labels) {
            *label = LABELS[forms[a as usize] as usize][forms[b as usize] as usize];
            keys |= 1_u32.wrapping_shl(*label >> KEY_SHIFT);
        }
        let mut slots = [[0; BLOCK]; 2];
        let (mut spare_a, mut spare_b) = ([0; MAX_LANES], [0; MAX_LANES]);
        let vectors = (0..a.len().min(BLOCK).div_ceil(S::u32s::LEN)).map(|vector| vector * S::u32s::LEN);
        for at in vectors.clone() {
            let label: S::u32s = load(simd, &labels, at);
            let is_swapped = label.bitcast::<S::i32s>().simd_lt(0);
            let a: S::u32s = load(simd, padded_slots(&a[at..], &mut spare_a), 0);
            let b: S::u32s = load(simd, padded_slots(&b[at..], &mut spare_b), 0);
            store(is_swapped.select(b, a), &mut slots[0], at);
            store(is_swapped.select(a, b), &mut slots[1], at);
            store(label | (lane_numbers(simd) + at as u32), &mut labels, at);
        }

        let mut end = 0;
        for (kind, range) in self.ranges.iter_mut().enumerate() {
            range.start = end;
            let of_kind = (1 << FIRST_KEYS[kind + 1]) - (1 << FIRST_KEYS[kind]);
            for key in set_bits((keys & of_kind).into()) {
                for at in vectors.clone() {
                    let label: S::u32s = load(simd, &labels, at);
                    let has_key = (label & (0xff << KEY_SHIFT)).simd_eq((key as u32) << KEY_SHIFT);
                    store(label.compress(has_key), &mut self.labels, end);
                    store(load::<S, S::u32s>(simd, &slots[0], at).compress(has_key), &mut self.slots[0], end);
                    store(load::<S, S::u32s>(simd, &slots[1], at).compress(has_key), &mut self.slots[1], end);
                    end += count_lanes::<S>(has_key);
                }
            }
            range.end = end;
            end += MAX_LANES;
        }
    }

    pub fn range(&self, kind: Kind) -> Range<usize> {
        self.ranges[kind as usize].clone()
    }

    /// Returns whether any pair has a shape that is neither a circle nor a rect.
    pub fn has_more_than_basic(&self) -> bool {
        self.ranges[Kind::CapsuleCircle as usize..].iter().any(|range| !range.is_empty())
    }

    /// Yields where each vector of a kind starts, and how many pairs are left from there.
    #[inline(always)]
    pub fn vectors<S: Simd>(&self, kind: Kind) -> impl Iterator<Item = (usize, usize)> + use<S> {
        let range = self.range(kind);
        range.clone().step_by(S::f32s::LEN).map(move |at| (at, range.end - at))
    }

    #[inline(always)]
    pub fn slots(&self, side: usize, at: usize) -> &[Slot; MAX_LANES] {
        self.slots[side][at..].first_chunk().expect("room follows each kind")
    }

    #[inline(always)]
    pub fn swapped<S: Simd>(&self, simd: S, at: usize) -> S::mask32s {
        load::<S, S::u32s>(simd, &self.labels, at).bitcast::<S::i32s>().simd_lt(0)
    }

    /// Returns the most corners that the first or the second body of each lane may have.
    #[inline(always)]
    pub fn corner_counts<S: Simd>(&self, simd: S, side: usize, at: usize) -> S::u32s {
        (load::<S, S::u32s>(simd, &self.labels, at) >> CORNERS_SHIFTS[side]) & 0xf
    }

    #[inline(always)]
    pub fn place(&self, at: usize) -> usize {
        self.labels[at] as usize % BLOCK
    }

    pub fn pair_as_given(&self, at: usize) -> [Slot; 2] {
        let side = (self.labels[at] >> 31) as usize;
        [self.slots[side][at], self.slots[1 - side][at]]
    }
}
