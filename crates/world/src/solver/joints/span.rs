//! The geometry of a batch of joints: their coordinates, the Jacobians of those, and what the Jacobians leave out.

use super::layout::Axis;
use crate::base::simd::set_bits;
use crate::solver::kernel::{Jacobian, Pair};
use crate::solver::lanes::{Lanes, Scalar};

/// Up to this many radians, the series below are good to 1e-8.
const SMALL_TURN: f64 = 0.25;

/// Vectors are `[x, y]`, in the world's orientation.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Span<T: Scalar> {
    /// From what each body turns about to its anchor.
    pub arms: [[T::Array; 2]; 2],
    pub gap: [T::Array; 2],
    pub axis: [T::Array; 2],
    /// How far the gap is past its rest along the axis.
    pub stretch: T::Array,
    pub angle: T::Array,
    /// A bit for each lane whose axis is a slide's, and one for each whose axis is a rod's.
    pub slides: u8,
    pub rods: u8,
}

/// One value for each coordinate.
#[derive(Clone, Copy)]
pub(super) struct Coordinates<V> {
    pub along: V,
    pub across: V,
    pub angle: V,
}

impl<L: Copy> Coordinates<L> {
    /// Returns the one that a row acts on, in each lane.
    #[inline(always)]
    pub fn of_row<T: Scalar>(self, row: usize, is_angular: L::Mask) -> L
    where
        L: Lanes<T>,
    {
        if row == 0 { self.across } else { L::select(is_angular, self.angle, self.along) }
    }
}

#[inline(always)]
fn dot<T: Scalar, L: Lanes<T>>(a: [L; 2], b: [L; 2]) -> L {
    a[0] * b[0] + a[1] * b[1]
}

#[inline(always)]
fn cross<T: Scalar, L: Lanes<T>>(a: [L; 2], b: [L; 2]) -> L {
    a[0] * b[1] - a[1] * b[0]
}

/// Multiplies as complex numbers.
#[inline(always)]
fn times<T: Scalar, L: Lanes<T>>(a: [L; 2], b: [L; 2]) -> [L; 2] {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

#[inline(always)]
fn load<T: Scalar, L: Lanes<T>>(zero: L, [x, y]: &[T::Array; 2]) -> [L; 2] {
    [zero.load(x), zero.load(y)]
}

/// Returns `[cos θ - 1, sin θ - θ]`.
#[inline(always)]
fn bend<T: Scalar, L: Lanes<T>>(angle: L) -> [L; 2] {
    let square = angle * angle;
    let cos =
        square * (square * (angle.constant(1.0 / 24.0) - square * angle.constant(1.0 / 720.0)) - angle.constant(0.5));
    let sin = angle * square * (square * angle.constant(1.0 / 120.0) - angle.constant(1.0 / 6.0));
    let large = L::bits(angle.constant(SMALL_TURN).below(angle.abs()));
    if large == 0 {
        return [cos, sin];
    }
    let mut lanes = [cos.lanes(), sin.lanes()];
    for lane in set_bits(large) {
        let angle: f64 = angle.lanes()[lane].into();
        let (sin, cos) = libm::sincos(angle);
        lanes[0][lane] = T::rounded(cos - 1.0);
        lanes[1][lane] = T::rounded(sin - angle);
    }
    load(angle, &lanes)
}

impl<T: Scalar> Span<T> {
    pub fn set_axis(&mut self, lane: usize, axis: Axis) {
        self.slides |= u8::from(axis == Axis::Slide) << lane;
        self.rods |= u8::from(axis == Axis::Rod) << lane;
    }

    /// Each is 0 at rest.
    #[inline(always)]
    pub fn values<L: Lanes<T>>(&self, zero: L) -> Coordinates<L> {
        let across = cross(load(zero, &self.axis), load(zero, &self.gap));
        Coordinates { along: zero.load(&self.stretch), across, angle: zero.load(&self.angle) }
    }

    #[inline(always)]
    pub fn jacobian<L: Lanes<T>>(&self, zero: L, row: usize, is_angular: L::Mask) -> Jacobian<L> {
        let axis = load(zero, &self.axis);
        let direction = if row == 0 { [-axis[1], axis[0]] } else { axis };
        // A slide's axis turns with the first body, so that one is pushed where the second's anchor is.
        let reach = L::select(zero.mask(self.slides), cross(load(zero, &self.gap), direction), zero);
        let arms = [cross(load(zero, &self.arms[0]), direction) + reach, cross(load(zero, &self.arms[1]), direction)];
        let one = zero.constant(1.0);
        Jacobian([
            L::select(is_angular, zero, direction[0]),
            L::select(is_angular, zero, direction[1]),
            L::select(is_angular, one, arms[0]),
            L::select(is_angular, one, arms[1]),
        ])
    }

    /// Returns by how much more than their Jacobians say the coordinates change, as the bodies go on at these velocities.
    #[inline(always)]
    pub fn curve<L: Lanes<T>>(&self, [a, b]: Pair<L>, dt: L) -> Coordinates<L> {
        let zero = dt.constant(0.0);
        let turns = [a[2] * dt, b[2] * dt];
        let bends = [bend(turns[0]), bend(turns[1])];
        let arms = [load(zero, &self.arms[0]), load(zero, &self.arms[1])];
        let [first, second] = [times(bends[0], arms[0]), times(bends[1], arms[1])];
        let arcs = [second[0] - first[0], second[1] - first[1]];
        let axis = load(zero, &self.axis);
        let mut curve = Coordinates { along: dot(axis, arcs), across: cross(axis, arcs), angle: zero };
        if self.slides | self.rods == 0 {
            return curve;
        }

        let gap = load(zero, &self.gap);
        let shift = [
            (b[0] - a[0]) * dt - (turns[1] * arms[1][1] - turns[0] * arms[0][1]) + arcs[0],
            (b[1] - a[1]) * dt + (turns[1] * arms[1][0] - turns[0] * arms[0][0]) + arcs[1],
        ];
        let axis_arc = times(bends[0], axis);
        let axis_shift = [axis_arc[0] - turns[0] * axis[1], axis_arc[1] + turns[0] * axis[0]];
        let is_slide = zero.mask(self.slides);
        curve.along = curve.along + L::select(is_slide, dot(axis_arc, gap) + dot(axis_shift, shift), zero);
        curve.across = curve.across + L::select(is_slide, cross(axis_arc, gap) + cross(axis_shift, shift), zero);

        let ahead = dot(axis, gap) + dot(axis, shift);
        let aside = cross(axis, shift);
        let length = (ahead * ahead + aside * aside).sqrt();
        // The first form loses nothing to cancellation.
        let extra = L::select(zero.below(ahead), aside * aside * (length + ahead).inverse(), length - ahead);
        curve.along = curve.along + L::select(zero.mask(self.rods), extra, zero);
        curve
    }
}
