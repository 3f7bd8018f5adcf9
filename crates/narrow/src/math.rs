//! Double-precision vectors and boxes. A product of two `f32`s is exact in them, which keeps exact touches exact.

use glam::{DVec2, Vec2};

use crate::Pose;
use crate::offset::offset;

/// 2^-40. Lengths that differ by less than this share of a pair's size differ only by `f64` rounding.
pub const NOISE: f64 = 1.0 / (1u64 << 40) as f64;

// `libm`'s square root is a software routine on wasm32, and std's is the instruction. Both round correctly.
#[cfg(not(feature = "std"))]
pub use libm::{sqrt, sqrtf};

#[cfg(feature = "std")]
#[inline(always)]
pub fn sqrt(value: f64) -> f64 {
    value.sqrt()
}

#[cfg(feature = "std")]
#[inline(always)]
pub fn sqrtf(value: f32) -> f32 {
    value.sqrt()
}

/// Returns the lesser. Unlike `f64::min`, a tie between zeros has one answer on every platform.
#[inline(always)]
pub fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Returns the greater, and `b` in a tie.
#[inline(always)]
pub fn most(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Clamps to `0..=1`, and turns NaN into 0.
#[inline(always)]
pub fn unit_clamp(share: f64) -> f64 {
    least(most(share, 0.0), 1.0)
}

/// What plane geometry needs beyond glam's methods.
pub trait Planar {
    /// Turns a quarter clockwise, which is outward from a counter-clockwise edge.
    fn right(self) -> Self;
    /// Returns the unit direction, which is +x if there is none.
    fn direction(self) -> Self;
    /// Returns the 1-norm: a cheap bound on the length, at most 1.5 times too large.
    fn size(self) -> f64;
    /// Turns by the angle whose cosine and sine are `rotation`.
    fn turned(self, rotation: Self) -> Self;
    /// Undoes [`Self::turned`], to within the `f32` rounding of the cosine and sine.
    fn unturned(self, rotation: Self) -> Self;
}

impl Planar for DVec2 {
    #[inline]
    fn right(self) -> Self {
        Self::new(self.y, -self.x)
    }

    #[inline]
    fn direction(self) -> Self {
        let length = self.length();
        if length > 0.0 { self / length } else { Self::X }
    }

    #[inline]
    fn size(self) -> f64 {
        self.x.abs() + self.y.abs()
    }

    #[inline]
    fn turned(self, rotation: Self) -> Self {
        Self::new(self.x * rotation.x - self.y * rotation.y, self.x * rotation.y + self.y * rotation.x)
    }

    #[inline]
    fn unturned(self, rotation: Self) -> Self {
        self.turned(Self::new(rotation.x, -rotation.y))
    }
}

/// A pose in double precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub position: DVec2,
    pub rotation: DVec2,
}

impl Transform {
    pub const IDENTITY: Self = Self::at(DVec2::ZERO);

    #[inline(always)]
    pub const fn at(position: DVec2) -> Self {
        Self { position, rotation: DVec2::X }
    }

    /// Returns `pose` as seen from `origin`, with the world's axes.
    #[inline(always)]
    pub fn relative_to(origin: Vec2, pose: Pose) -> Self {
        Self { position: offset(origin, pose.position()), rotation: pose.rotation().into() }
    }

    #[inline(always)]
    pub fn apply(self, local: DVec2) -> DVec2 {
        self.position + local.turned(self.rotation)
    }

    /// Undoes [`Self::apply`], allowing for a rotation whose length is not quite 1.
    #[inline(always)]
    pub fn undo(self, point: DVec2) -> DVec2 {
        (point - self.position).unturned(self.rotation) / self.rotation.length_squared()
    }

    /// Returns where `inner`, which is given in this frame, lies outside it.
    #[inline(always)]
    pub fn then(self, inner: Self) -> Self {
        Self { position: self.apply(inner.position), rotation: inner.rotation.turned(self.rotation) }
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DAabb {
    pub min: DVec2,
    pub max: DVec2,
}

impl DAabb {
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    #[inline]
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |aabb, point| aabb.join(Self { min: point, max: point }))
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            min: DVec2::new(least(self.min.x, other.min.x), least(self.min.y, other.min.y)),
            max: DVec2::new(most(self.max.x, other.max.x), most(self.max.y, other.max.y)),
        }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn moved(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn center(self) -> DVec2 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn half(self) -> DVec2 {
        (self.max - self.min) * 0.5
    }

    /// Returns the largest coordinate, ignoring signs.
    #[inline]
    pub fn magnitude(self) -> f64 {
        most(most(-self.min.x, self.max.x), most(-self.min.y, self.max.y))
    }

    /// Returns the box around this one once it is turned and moved.
    #[inline]
    pub fn placed(self, transform: Transform) -> Self {
        let (center, half) = (transform.apply(self.center()), self.half());
        let (cos, sin) = (transform.rotation.x.abs(), transform.rotation.y.abs());
        let half = DVec2::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y);
        Self { min: center - half, max: center + half }
    }
}
