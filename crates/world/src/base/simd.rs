//! The vector plumbing: picking the instructions, turning records into lanes and back, and the kernel's arithmetic.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};
use jostle_narrow::internal::{Lanes, PairLanes};

/// The lanes in the widest vector. A buffer has this many spare elements, so that its last vector is a whole one.
pub(crate) const MAX_LANES: usize = 8;

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct VectorWidth(pub(crate) Level);

impl Default for VectorWidth {
    fn default() -> Self {
        let best = Level::new();
        // AVX-512 is left out, because no check can run it: neither QEMU nor Valgrind emulates it.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let best = best.as_avx2().map_or(best, Level::Avx2);
        Self(best)
    }
}

/// Returns every set that a world can use on this CPU, widest first.
pub fn vector_widths() -> Vec<VectorWidth> {
    let best = VectorWidth::default().0;
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let narrower = [
        best.as_avx2().and(best.as_sse4_2()).map(Level::Sse4_2),
        best.as_sse4_2().and(best.as_sse2()).map(Level::Sse2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let narrower: [Option<Level>; 0] = [];
    std::iter::once(best).chain(narrower.into_iter().flatten()).map(VectorWidth).collect()
}

/// Compiles `$body` for each set of instructions, and runs the copy for a [`VectorWidth`]'s level.
///
/// fearless_simd's own macro also compiles AVX-512, and picks it under `target-cpu=native`. Only the final program's
/// `RUSTFLAGS` can turn that off.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        match $level {
            fearless_simd::Level::Avx2($simd) => dispatch!(@with $simd, $body),
            fearless_simd::Level::Sse4_2($simd) => dispatch!(@with $simd, $body),
            fearless_simd::Level::Sse2($simd) => dispatch!(@with $simd, $body),
            #[cfg(not(target_feature = "sse2"))]
            fearless_simd::Level::Fallback($simd) => dispatch!(@with $simd, $body),
            _ => unreachable!("a vector width is at most AVX2"),
        }
    };
    (@with $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(crate) use dispatch;
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
pub(crate) use fearless_simd::dispatch;

/// Loads the vector that starts at `at`.
#[inline(always)]
pub(crate) fn load<S: Simd, V: SimdBase<S>>(simd: S, elements: &[V::Element], at: usize) -> V {
    const { assert!(S::f32s::LEN <= MAX_LANES, "use the `dispatch!` of this module") };
    V::from_slice(simd, &elements[at..at + V::LEN])
}

/// Stores a whole vector at `at`.
#[inline(always)]
pub(crate) fn store<S: Simd, V: SimdBase<S>>(vector: V, elements: &mut [V::Element], at: usize) {
    vector.store_slice(&mut elements[at..at + V::LEN]);
}

/// Loads one record for each lane, and returns one vector for each field.
#[inline(always)]
pub(crate) fn load_records<S: Simd, V: SimdBase<S>>(simd: S, records: &[[V::Element; 4]], at: usize) -> [V; 4] {
    let flat = records[at..][..V::LEN].as_flattened();
    let (even_low, odd_low) = load::<S, V>(simd, flat, 0).deinterleave(load::<S, V>(simd, flat, V::LEN));
    let (even_high, odd_high) = load::<S, V>(simd, flat, 2 * V::LEN).deinterleave(load::<S, V>(simd, flat, 3 * V::LEN));
    let ((first, third), (second, fourth)) = (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
    [first, second, third, fourth]
}

/// Is [`load_records`] for records of two fields.
#[inline(always)]
pub(crate) fn load_pairs<S: Simd, V: SimdBase<S>>(simd: S, pairs: &[[V::Element; 2]], at: usize) -> [V; 2] {
    let flat = pairs[at..][..V::LEN].as_flattened();
    load::<S, V>(simd, flat, 0).deinterleave(load::<S, V>(simd, flat, V::LEN)).into()
}

/// Is [`load_records`] for records that lie apart. It transposes them four at a time.
#[inline(always)]
pub(crate) fn transposed<S: Simd, V: SimdBase<S>>(simd: S, records: [&[V::Element; 4]; MAX_LANES]) -> [V; 4] {
    let mut fields = [V::splat(simd, records[0][0]); 4];
    for first in (0..V::LEN / 4).map(|block| 4 * block) {
        let even =
            V::Block::from_slice(simd, records[first]).interleave(V::Block::from_slice(simd, records[first + 2]));
        let odd =
            V::Block::from_slice(simd, records[first + 1]).interleave(V::Block::from_slice(simd, records[first + 3]));
        let (front, back) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        front.0.store_slice(&mut fields[0].as_mut_slice()[first..first + 4]);
        front.1.store_slice(&mut fields[1].as_mut_slice()[first..first + 4]);
        back.0.store_slice(&mut fields[2].as_mut_slice()[first..first + 4]);
        back.1.store_slice(&mut fields[3].as_mut_slice()[first..first + 4]);
    }
    fields
}

/// Undoes [`load_records`].
#[inline(always)]
pub(crate) fn store_records<S: Simd, V: SimdBase<S>>(fields: [V; 4], records: &mut [[V::Element; 4]], at: usize) {
    let ((even_low, even_high), (odd_low, odd_high)) =
        (fields[0].interleave(fields[2]), fields[1].interleave(fields[3]));
    let (low, high) = records[at..][..V::LEN].split_at_mut(V::LEN / 2);
    store_interleaved(even_low, odd_low, low.as_flattened_mut());
    store_interleaved(even_high, odd_high, high.as_flattened_mut());
}

/// Stores lanes from `even` and `odd` in turn.
#[inline(always)]
pub(crate) fn store_interleaved<S: Simd, V: SimdBase<S>>(even: V, odd: V, elements: &mut [V::Element]) {
    let (low, high) = even.interleave(odd);
    store(low, elements, 0);
    store(high, elements, V::LEN);
}

/// Returns 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> S::u32s {
    load(simd, &[0, 1, 2, 3, 4, 5, 6, 7], 0)
}

/// Returns a mask of the first `count` lanes.
#[inline(always)]
pub(crate) fn first_lanes<S: Simd>(simd: S, count: usize) -> S::mask32s {
    lane_numbers(simd).bitcast::<S::i32s>().simd_lt(count.min(MAX_LANES) as i32)
}

#[inline(always)]
pub(crate) fn count_lanes<S: Simd>(mask: S::mask32s) -> usize {
    mask.to_bitmask().count_ones() as usize
}

/// Yields the place of each set bit, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A vector on which the narrow crate's kernel can run.
#[derive(Clone, Copy)]
pub(crate) struct Floats<S: Simd>(pub S::f32s);

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Floats<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Neg for Floats<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> PairLanes for Floats<S> {}

impl<S: Simd> Lanes for Floats<S> {
    type Mask = S::mask32s;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(S::f32s::splat(self.0.token(), value))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }

    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        mask.any_true()
    }
}
