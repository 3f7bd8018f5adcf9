//! The two kinds of number that the kernel runs on: one `f64`, and eight `f32`s.
//!
//! There are eight lanes whatever the processor's vectors hold, so that sums are taken in one order everywhere.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f32x8};

/// The number in one lane.
pub(super) trait Scalar:
    Copy + Default + Into<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn rounded(value: f64) -> Self;
}

impl Scalar for f64 {
    fn rounded(value: f64) -> Self {
        value
    }
}

impl Scalar for f32 {
    fn rounded(value: f64) -> Self {
        value as f32
    }
}

/// A body's `[x, y, angle]`, padded to load as one vector.
pub(super) type Motion<T> = [T; 4];

/// `N` numbers, one for each constraint of a batch. Methods that make a value take `self` only as a witness.
pub(super) trait Lanes<T, const N: usize>:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn load(self, lanes: &[T; N]) -> Self;
    fn lanes(self) -> [T; N];
    fn abs(self) -> Self;
    /// Returns `yes` where `self < other`, and `no` elsewhere.
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self;
    fn gather(self, motions: &[Motion<T>], bodies: &[u32; N]) -> [Self; 3];
    fn scatter(fields: [Self; 3], motions: &mut [Motion<T>], bodies: &[u32; N]);

    /// Unlike the processor's own, it gives the same zero everywhere.
    #[inline(always)]
    fn most(self, other: Self) -> Self {
        other.if_below(self, self, other)
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.if_below(other, self, other)
    }
}

impl Lanes<f64, 1> for f64 {
    #[inline(always)]
    fn load(self, lanes: &[f64; 1]) -> Self {
        lanes[0]
    }

    #[inline(always)]
    fn lanes(self) -> [f64; 1] {
        [self]
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f64::abs(self)
    }

    #[inline(always)]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        if self < other { yes } else { no }
    }

    #[inline(always)]
    fn gather(self, motions: &[Motion<f64>], bodies: &[u32; 1]) -> [Self; 3] {
        let [x, y, angle, _] = motions[bodies[0] as usize];
        [x, y, angle]
    }

    #[inline(always)]
    fn scatter([x, y, angle]: [Self; 3], motions: &mut [Motion<f64>], bodies: &[u32; 1]) {
        motions[bodies[0] as usize] = [x, y, angle, 0.0];
    }
}

impl<S: Simd> Lanes<f32, 8> for f32x8<S> {
    #[inline(always)]
    fn load(self, lanes: &[f32; 8]) -> Self {
        Self::from_slice(self.simd, lanes)
    }

    #[inline(always)]
    fn lanes(self) -> [f32; 8] {
        self.into()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.simd.abs_f32x8(self)
    }

    #[inline(always)]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        self.simd_lt(other).select(yes, no)
    }

    #[inline(always)]
    fn gather(self, motions: &[Motion<f32>], bodies: &[u32; 8]) -> [Self; 3] {
        let simd = self.simd;
        let mut records = [self; 4];
        for lane in 0..4 {
            let low = f32x4::from_slice(simd, &motions[bodies[lane] as usize]);
            records[lane] = low.combine(f32x4::from_slice(simd, &motions[bodies[lane + 4] as usize]));
        }
        let [x, y, angle, _] = transpose_halves(records);
        [x, y, angle]
    }

    #[inline(always)]
    fn scatter([x, y, angle]: [Self; 3], motions: &mut [Motion<f32>], bodies: &[u32; 8]) {
        let records = transpose_halves([x, y, angle, Self::splat(x.simd, 0.0)]);
        for lane in 0..4 {
            let (low, high) = records[lane].split();
            motions[bodies[lane] as usize] = low.into();
            motions[bodies[lane + 4] as usize] = high.into();
        }
    }
}

/// Transposes the 4 by 4 matrix in the low halves, and that in the high ones.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac_low, ac_high) = interleave_halves(a, c);
    let (bd_low, bd_high) = interleave_halves(b, d);
    let (first, second) = interleave_halves(ac_low, bd_low);
    let (third, fourth) = interleave_halves(ac_high, bd_high);
    [first, second, third, fourth]
}

#[inline(always)]
fn interleave_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let simd = a.simd;
    let a: [f32; 8] = a.into();
    let b: [f32; 8] = b.into();
    // The compiler finds the one instruction for each.
    let low = [a[0], b[0], a[1], b[1], a[4], b[4], a[5], b[5]];
    let high = [a[2], b[2], a[3], b[3], a[6], b[6], a[7], b[7]];
    (f32x8::from_slice(simd, &low), f32x8::from_slice(simd, &high))
}
