//! The arithmetic that the kernel needs, for one number or for a vector of them.

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use glam::Vec2;

/// One `f32` per pair under test. Every operation rounds as IEEE 754 says, so the width never shows in a result.
pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    /// One truth value per lane.
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// Returns `value` in every lane. It takes `self` because a vector carries the proof that the CPU has it.
    fn constant(self, value: f32) -> Self;
    /// Clears the sign.
    fn abs(self) -> Self;
    /// Returns the square root.
    fn sqrt(self) -> Self;
    /// Compares by `<`, so NaN gives false.
    fn below(self, other: Self) -> Self::Mask;
    /// Takes each lane from `yes` where the mask is set, and from `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Returns whether any lane is set. It may only skip work, or a lane would depend on its neighbors.
    fn any(mask: Self::Mask) -> bool;

    /// Returns the lesser. Unlike `f32::min`, a tie between zeros has one answer on every platform.
    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self::select(self.below(other), self, other)
    }

    /// Returns the greater, and `other` in a tie.
    #[inline(always)]
    fn most(self, other: Self) -> Self {
        Self::select(other.below(self), self, other)
    }

    /// Clamps to `low..=high`, and turns NaN into `low`.
    #[inline(always)]
    fn clamped(self, low: Self, high: Self) -> Self {
        self.most(low).least(high)
    }

    /// Returns -1 below zero, and otherwise 1.
    #[inline(always)]
    fn side(self) -> Self {
        Self::select(self.below(self.constant(0.0)), self.constant(-1.0), self.constant(1.0))
    }
}

impl Lanes for f32 {
    type Mask = bool;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        crate::math::sqrtf(self)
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
    fn any(mask: bool) -> bool {
        mask
    }
}

/// A 2D vector in each lane.
#[derive(Clone, Copy, Debug)]
pub struct V2<L> {
    /// The first coordinate.
    pub x: L,
    /// The second coordinate.
    pub y: L,
}

impl<L: Lanes> V2<L> {
    /// Returns the vector with these coordinates.
    #[inline(always)]
    pub fn new(x: L, y: L) -> Self {
        Self { x, y }
    }

    /// Is [`Lanes::select`] for both coordinates.
    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self::new(L::select(mask, yes.x, no.x), L::select(mask, yes.y, no.y))
    }

    /// Returns the square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> L {
        self.x * self.x + self.y * self.y
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    /// Turns a quarter clockwise, which is outward from a counter-clockwise edge.
    #[inline(always)]
    pub(crate) fn right(self) -> Self {
        Self::new(self.y, -self.x)
    }

    /// Returns the 1-norm: a cheap bound on the length, at most 1.5 times too large.
    #[inline(always)]
    pub(crate) fn size(self) -> L {
        self.x.abs() + self.y.abs()
    }

    /// Turns by the angle whose cosine and sine are `axis`.
    #[inline(always)]
    pub(crate) fn turned(self, axis: Self) -> Self {
        Self::new(self.x * axis.x - self.y * axis.y, self.x * axis.y + self.y * axis.x)
    }

    /// Undoes [`Self::turned`].
    #[inline(always)]
    pub(crate) fn unturned(self, axis: Self) -> Self {
        Self::new(self.x * axis.x + self.y * axis.y, self.y * axis.x - self.x * axis.y)
    }
}

impl<L: Lanes> Add for V2<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<L: Lanes> Sub for V2<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl From<Vec2> for V2<f32> {
    #[inline(always)]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x, vector.y)
    }
}

impl From<V2<f32>> for Vec2 {
    #[inline(always)]
    fn from(vector: V2<f32>) -> Self {
        Self::new(vector.x, vector.y)
    }
}

impl<L: Lanes> Neg for V2<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl<L: Lanes> Mul<L> for V2<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}
