//! Measures a batch of pairs: the offset of each, and its signed distance with the bits that `separation` gives.
//!
//! Two circles are measured a vector at a time: by the kernel if they overlap, and otherwise in double precision. Other
//! shapes, and pairs that may be nearer across an edge of the world, go one by one.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec2;
use jostle_narrow::internal::{V2, circle_circle};

use crate::base::Slot;
use crate::base::simd::{Floats, MAX_LANES, count_lanes, first_lanes, lane_numbers, load, set_bits, store};
use crate::bodies::Bodies;
use crate::contacts::narrow_phase::{Side, padded_slots};

/// The most pairs in a batch, whose columns then fit in the first-level cache.
pub(super) const BATCH: usize = 256;
/// Of two circles that are within this share of a period, every other image is clearly further off.
const NEAR_SIDE: f32 = 7.0 / 16.0;

pub(super) struct Gaps {
    offsets: [[f32; BATCH]; 2],
    distances: [f32; BATCH],
    /// The places in the batch of the pairs that are near enough.
    near: [u32; BATCH + MAX_LANES],
    near_count: usize,
}

impl Gaps {
    pub fn new() -> Self {
        Self { offsets: [[0.0; BATCH]; 2], distances: [0.0; BATCH], near: [0; BATCH + MAX_LANES], near_count: 0 }
    }

    /// Measures the pairs, and notes those whose distance is below `within`.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, bodies: &Bodies, [lower, higher]: [&[Slot]; 2], within: f32) {
        let len = lower.len().min(BATCH);
        let near_side = bodies.wrap().span() * NEAR_SIDE - bodies.wrap().grain();
        let [mut spare_a, mut spare_b] = [[0; MAX_LANES]; 2];
        for at in (0..len).step_by(S::f32s::LEN) {
            let a = Side::circles(simd, bodies, padded_slots(&lower[at..], &mut spare_a));
            let b = Side::circles(simd, bodies, padded_slots(&higher[at..], &mut spare_b));
            let offset = a.offset_to(&b).rounded;
            store(offset.x.0, &mut self.offsets[0], at);
            store(offset.y.0, &mut self.offsets[1], at);
            store(between_circles(&a, &b, offset), &mut self.distances, at);
            // Any other shape has a negative marker for its radius.
            let is_angular = a.radius.0.simd_lt(0.0) | b.radius.0.simd_lt(0.0);
            let may_cross = offset.x.0.abs().simd_ge(near_side.x) | offset.y.0.abs().simd_ge(near_side.y);
            for lane in set_bits(((is_angular | may_cross) & first_lanes(simd, len - at)).to_bitmask()) {
                self.measure_one(bodies, at + lane, [lower[at + lane], higher[at + lane]], within);
            }
        }
        let mut count = 0;
        for at in (0..len).step_by(S::f32s::LEN) {
            let is_near = load::<S, S::f32s>(simd, &self.distances, at).simd_lt(within) & first_lanes(simd, len - at);
            store((lane_numbers(simd) + at as u32).compress(is_near), &mut self.near, count);
            count += count_lanes::<S>(is_near);
        }
        self.near_count = count;
    }

    /// Yields the place in the batch, the offset and the distance of each pair that is near enough.
    #[inline(always)]
    pub fn near(&self) -> impl ExactSizeIterator<Item = (usize, Vec2, f32)> {
        let places = self.near[..self.near_count].iter().map(|&at| at as usize % BATCH);
        places.map(|at| (at, Vec2::new(self.offsets[0][at], self.offsets[1][at]), self.distances[at]))
    }

    #[inline(never)]
    fn measure_one(&mut self, bodies: &Bodies, at: usize, slots @ [a, b]: [Slot; 2], within: f32) {
        [self.offsets[0][at], self.offsets[1][at]] = bodies.offset(a, b).as_vec2().into();
        self.distances[at] = bodies.distance_within(slots, within);
    }
}

#[inline(always)]
fn between_circles<S: Simd>(a: &Side<S>, b: &Side<S>, offset: V2<Floats<S>>) -> S::f32s {
    let x = halves(a.position.x, b.position.x);
    let y = halves(a.position.y, b.position.y);
    let reach = halves(-a.radius, b.radius);
    let low = (x.0 * x.0 + y.0 * y.0).sqrt() - reach.0;
    let high = (x.1 * x.1 + y.1 * y.1).sqrt() - reach.1;
    let gap = low.narrow(high);
    let gap = gap.simd_gt(0.0).select(gap, S::f32s::splat(gap.token(), 0.0));
    let contact = circle_circle(a.radius, b.radius, offset);
    contact.hit.select(-contact.depth.0, gap)
}

/// Returns `to - from` in double precision, for the low lanes and the high ones.
#[inline(always)]
fn halves<S: Simd>(from: Floats<S>, to: Floats<S>) -> (S::f64s, S::f64s) {
    let from = from.0.widen();
    let to = to.0.widen();
    (to.0 - from.0, to.1 - from.1)
}
