//! The two kinds of number that an island is solved in: one `f64`, and eight `f32`s.
//!
//! There are eight lanes whatever the processor's vectors hold, so that sums are taken in one order everywhere.

use std::ops::{Add, BitAnd, BitOr, Div, IndexMut, Mul, Neg, Not, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f32x8, mask32x8};
use glam::DVec3;
use jostle_narrow::internal::{least, most};

/// The number in one lane.
pub(super) trait Scalar:
    'static + Copy + Default + Into<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    const LANES: usize;
    /// Above any speed that a solve can be asked for, and safe to multiply by a ratio of masses and a length.
    const FASTEST: f64;
    /// The same for an impulse, or a moment.
    const HARDEST: f64;
    /// The least number whose inverse is safe to multiply by a speed.
    const TINIEST: f64;
    /// The fewest radians in a step that a spring is given, so that its softness is a number.
    const SLOWEST: f64;
    /// A share of a number that is well above its rounding.
    const NOISE: f64;
    /// The demand of a normal row that is left out.
    const FREE: f64 = -1024.0 * Self::FASTEST;
    type Array: Copy + Default + IndexMut<usize, Output = Self> + IntoIterator<Item = Self>;
    type Indices: Copy + Default + IndexMut<usize, Output = u32>;

    fn rounded(value: f64) -> Self;
}

impl Scalar for f64 {
    const LANES: usize = 1;
    const FASTEST: f64 = 1e90;
    const HARDEST: f64 = 1e150;
    const TINIEST: f64 = 1e-200;
    const NOISE: f64 = 1e-12;
    const SLOWEST: f64 = 1e-60;
    type Array = [Self; 1];
    type Indices = [u32; 1];

    #[inline(always)]
    fn rounded(value: f64) -> Self {
        value
    }
}

impl Scalar for f32 {
    const LANES: usize = 8;
    const FASTEST: f64 = 1e20;
    const HARDEST: f64 = 1e30;
    const TINIEST: f64 = 1e-32;
    const NOISE: f64 = 3e-6;
    const SLOWEST: f64 = 1e-6;
    type Array = [Self; 8];
    type Indices = [u32; 8];

    #[inline(always)]
    fn rounded(value: f64) -> Self {
        value as f32
    }
}

/// A body's `[x, y, angle]`, and a number of no use, so that it loads as one vector.
pub(super) type Motion<T> = [T; 4];

#[inline(always)]
pub(super) fn motion<T: Scalar>(DVec3 { x, y, z }: DVec3) -> Motion<T> {
    [T::rounded(x), T::rounded(y), T::rounded(z), T::default()]
}

/// One number for each constraint of a batch. Methods that make a value take `self` only as a witness.
pub(super) trait Lanes<T: Scalar>:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// Runs code that is compiled for this processor's vectors, as far as it is inlined.
    fn vectorized<R>(self, body: impl FnOnce() -> R) -> R;
    fn constant(self, value: f64) -> Self;
    fn load(self, lanes: &T::Array) -> Self;
    fn lanes(self) -> T::Array;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn below(self, other: Self) -> Self::Mask;
    /// Takes a bit for each lane.
    fn mask(self, bits: u8) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Returns a bit for each lane that is set.
    fn bits(mask: Self::Mask) -> u64;
    /// Takes a record for each lane, and returns a vector for each field.
    fn gather<'a>(self, record: impl Fn(usize) -> &'a [T; 4]) -> [Self; 4];
    fn scatter(fields: [Self; 3], motions: &mut [Motion<T>], bodies: &T::Indices);

    /// Unlike the processor's own, it gives the same zero everywhere.
    #[inline(always)]
    fn most(self, other: Self) -> Self {
        Self::select(other.below(self), self, other)
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self::select(self.below(other), self, other)
    }

    /// Returns `1 / self`, or 0 for 0.
    #[inline(always)]
    fn inverse(self) -> Self {
        let zero = self.constant(0.0);
        Self::select(zero.below(self), self.constant(1.0) / self, zero)
    }

    #[inline(always)]
    fn motions(self, motions: &[Motion<T>], bodies: &T::Indices) -> [Self; 3] {
        let [x, y, angle, _] = self.gather(
            #[inline(always)]
            |lane| &motions[bodies[lane] as usize],
        );
        [x, y, angle]
    }

    /// Returns the motions of both bodies of each lane's constraint.
    #[inline(always)]
    fn gather_pair(self, motions: &[Motion<T>], bodies: &[T::Indices; 2]) -> [[Self; 3]; 2] {
        [self.motions(motions, &bodies[0]), self.motions(motions, &bodies[1])]
    }

    #[inline(always)]
    fn scatter_pair([a, b]: [[Self; 3]; 2], motions: &mut [Motion<T>], bodies: &[T::Indices; 2]) {
        Self::scatter(a, motions, &bodies[0]);
        Self::scatter(b, motions, &bodies[1]);
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        self.lanes().into_iter().map(Into::into).sum()
    }

    #[inline(always)]
    fn largest(self) -> f64 {
        self.lanes().into_iter().map(Into::into).fold(f64::NEG_INFINITY, most)
    }

    #[inline(always)]
    fn smallest(self) -> f64 {
        self.lanes().into_iter().map(Into::into).fold(f64::INFINITY, least)
    }
}

impl Lanes<f64> for f64 {
    type Mask = bool;

    #[inline(always)]
    fn vectorized<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        value
    }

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
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn mask(self, bits: u8) -> bool {
        bits & 1 != 0
    }

    #[inline(always)]
    fn below(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn bits(mask: bool) -> u64 {
        mask.into()
    }

    #[inline(always)]
    fn gather<'a>(self, record: impl Fn(usize) -> &'a [f64; 4]) -> [Self; 4] {
        *record(0)
    }

    #[inline(always)]
    fn scatter([x, y, angle]: [Self; 3], motions: &mut [Motion<f64>], bodies: &[u32; 1]) {
        motions[bodies[0] as usize] = [x, y, angle, 0.0];
    }
}

impl<S: Simd> Lanes<f32> for f32x8<S> {
    type Mask = mask32x8<S>;

    #[inline(always)]
    fn vectorized<R>(self, body: impl FnOnce() -> R) -> R {
        self.simd.vectorize(body)
    }

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.simd, value as f32)
    }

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
    fn sqrt(self) -> Self {
        self.simd.sqrt_f32x8(self)
    }

    #[inline(always)]
    fn mask(self, bits: u8) -> Self::Mask {
        mask32x8::from_bitmask(self.simd, bits.into())
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        self.simd_lt(other)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        mask.select(yes, no)
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u64 {
        mask.to_bitmask()
    }

    #[inline(always)]
    fn gather<'a>(self, record: impl Fn(usize) -> &'a [f32; 4]) -> [Self; 4] {
        let simd = self.simd;
        let mut records = [self; 4];
        for (lane, both) in records.iter_mut().enumerate() {
            *both = f32x4::from_slice(simd, record(lane)).combine(f32x4::from_slice(simd, record(lane + 4)));
        }
        transpose_halves(records)
    }

    #[inline(always)]
    fn scatter([x, y, angle]: [Self; 3], motions: &mut [Motion<f32>], bodies: &[u32; 8]) {
        let records = transpose_halves([x, y, angle, angle]);
        for lane in 0..4 {
            let (low, high) = records[lane].split();
            low.store_slice(&mut motions[bodies[lane] as usize]);
            high.store_slice(&mut motions[bodies[lane + 4] as usize]);
        }
    }
}

/// Runs a block as [`Lanes::vectorized`] does. Whatever it calls on vectors must be `inline(always)`.
macro_rules! vectorized {
    ($zero:expr, $body:block) => {
        $crate::solver::lanes::Lanes::vectorized(
            $zero,
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use vectorized;

/// Takes the same record of each lane's item.
macro_rules! gather {
    ($zero:expr, $items:expr, $($record:tt)+) => {
        $zero.gather(
            #[inline(always)]
            |lane| &$items[lane].$($record)+,
        )
    };
}
pub(super) use gather;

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
    // This undoes the step across the halves, and the compiler drops both.
    let (first, second) = a.interleave(b);
    let [first, second] = [first.split(), second.split()];
    (first.0.combine(second.0), first.1.combine(second.1))
}
