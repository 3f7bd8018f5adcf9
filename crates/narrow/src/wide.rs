//! Double-precision vectors and boxes. A product of two `f32`s is exact in them, which keeps exact touches exact.

use core::ops::{Add, Div, Mul, Neg, Sub};

use glam::Vec2;

use crate::Pose;

/// 2^-40. Lengths that differ by less than this share of a pair's size differ only by `f64` rounding.
pub const NOISE: f64 = 1.0 / (1u64 << 40) as f64;

/// Unlike `f64::min`, a tie between zeros has one answer on every platform.
#[inline(always)]
pub fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn most(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Clamps to `0..=1`, and turns NaN into 0.
#[inline(always)]
pub fn unit_clamp(share: f64) -> f64 {
    least(most(share, 0.0), 1.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wide {
    pub x: f64,
    pub y: f64,
}

impl Wide {
    pub const ZERO: Self = Self::new(0.0, 0.0);
    pub const X: Self = Self::new(1.0, 0.0);

    #[inline(always)]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn rounded(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Is positive if `other` points to the left of `self`.
    #[inline(always)]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// Turns a quarter clockwise, which is outward from a counter-clockwise edge.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self::new(self.y, -self.x)
    }

    #[inline(always)]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        libm::sqrt(self.length_squared())
    }

    /// Returns the unit direction, which is +x if there is none.
    #[inline(always)]
    pub fn direction(self) -> Self {
        let length = self.length();
        if length > 0.0 { self / length } else { Self::X }
    }

    /// Returns a cheap bound on the length, at most 1.5 times too large.
    #[inline(always)]
    pub fn size(self) -> f64 {
        self.x.abs() + self.y.abs()
    }

    /// Turns by the angle whose cosine and sine are `rotation`.
    #[inline(always)]
    pub fn turned(self, rotation: Self) -> Self {
        Self::new(self.x * rotation.x - self.y * rotation.y, self.x * rotation.y + self.y * rotation.x)
    }

    /// Undoes [`Self::turned`], to within the `f32` rounding of the cosine and sine.
    #[inline(always)]
    pub fn unturned(self, rotation: Self) -> Self {
        self.turned(Self::new(rotation.x, -rotation.y))
    }
}

impl From<Vec2> for Wide {
    #[inline(always)]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.into(), vector.y.into())
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<f64> for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f64) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

impl Div<f64> for Wide {
    type Output = Self;

    #[inline(always)]
    fn div(self, scale: f64) -> Self {
        Self::new(self.x / scale, self.y / scale)
    }
}

/// A pose in double precision.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub position: Wide,
    pub rotation: Wide,
}

impl Place {
    pub const IDENTITY: Self = Self::at(Wide::ZERO);

    #[inline(always)]
    pub const fn at(position: Wide) -> Self {
        Self { position, rotation: Wide::X }
    }

    /// Returns `pose` as seen from `origin`, with the world's axes.
    #[inline(always)]
    pub fn seen_from(origin: Wide, pose: Pose) -> Self {
        Self { position: Wide::from(pose.position()) - origin, rotation: pose.rotation().into() }
    }

    #[inline(always)]
    pub fn apply(self, local: Wide) -> Wide {
        self.position + local.turned(self.rotation)
    }

    /// Returns where `inner`, which is given in this frame, lies outside it.
    #[inline(always)]
    pub fn then(self, inner: Self) -> Self {
        Self { position: self.apply(inner.position), rotation: inner.rotation.turned(self.rotation) }
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub min: Wide,
    pub max: Wide,
}

impl Extent {
    pub const EMPTY: Self =
        Self { min: Wide::new(f64::INFINITY, f64::INFINITY), max: Wide::new(f64::NEG_INFINITY, f64::NEG_INFINITY) };

    #[inline]
    pub fn around(points: impl IntoIterator<Item = Wide>) -> Self {
        points.into_iter().fold(Self::EMPTY, |extent, point| extent.join(Self { min: point, max: point }))
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            min: Wide::new(least(self.min.x, other.min.x), least(self.min.y, other.min.y)),
            max: Wide::new(most(self.max.x, other.max.x), most(self.max.y, other.max.y)),
        }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - Wide::new(by, by), max: self.max + Wide::new(by, by) }
    }

    #[inline]
    pub fn center(self) -> Wide {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn half(self) -> Wide {
        (self.max - self.min) * 0.5
    }

    /// Returns the largest coordinate, ignoring signs.
    #[inline]
    pub fn magnitude(self) -> f64 {
        most(most(-self.min.x, self.max.x), most(-self.min.y, self.max.y))
    }

    /// Returns the box around this one once it is turned and moved.
    #[inline]
    pub fn placed(self, place: Place) -> Self {
        let (center, half) = (place.apply(self.center()), self.half());
        let (cos, sin) = (place.rotation.x.abs(), place.rotation.y.abs());
        let half = Wide::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y);
        Self { min: center - half, max: center + half }
    }
}
