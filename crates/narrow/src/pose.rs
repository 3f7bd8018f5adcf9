//! Where a shape is and which way it faces.

use core::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use glam::{DVec2, Vec2};

/// A position and an angle. A shape's own points are turned by the angle, then moved to the position.
///
/// It keeps the angle's cosine and sine, so reusing a pose costs no trigonometry. Any values make a pose, but a test
/// given one that is not finite finds nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    position: Vec2,
    rotation: Vec2,
    angle: f32,
}

impl Pose {
    /// At the origin and not turned.
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, rotation: Vec2::X, angle: 0.0 };

    /// Returns a pose at `position`, turned by `angle` radians from +x toward +y.
    #[inline]
    pub fn new(position: impl Into<Vec2>, angle: f32) -> Self {
        let (sin, cos) = if angle == 0.0 { (angle, 1.0) } else { sin_cos(angle) };
        Self { position: position.into(), rotation: Vec2::new(cos, sin), angle }
    }

    /// Returns where the shape's own origin lies.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Returns the angle in radians, as it was given.
    #[inline]
    pub fn angle(&self) -> f32 {
        self.angle
    }

    /// Returns the angle's cosine and sine, which is where the shape's own x axis points.
    #[inline]
    pub fn rotation(&self) -> Vec2 {
        self.rotation
    }

    /// Returns where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, local: impl Into<Vec2>) -> Vec2 {
        let (Vec2 { x, y }, Vec2 { x: cos, y: sin }) = (local.into(), self.rotation);
        self.position + Vec2::new(x * cos - y * sin, x * sin + y * cos)
    }

    /// Returns whether the position and the angle are free of NaN and infinity.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.position.x.is_finite() & self.position.y.is_finite() & self.angle.is_finite()
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The coefficients of `sin(x) / x` and `cos(x)` by powers of x². Within an eighth of a turn the rest is below 2^-41.
const SERIES: [DVec2; 7] = {
    let mut terms = [DVec2::ONE; 7];
    let mut at = 1;
    while at < terms.len() {
        let (before, power) = (terms[at - 1], (2 * at) as f64);
        terms[at] = DVec2::new(-before.x / ((power + 1.0) * power), -before.y / (power * (power - 1.0)));
        at += 1;
    }
    terms
};

/// Returns the sine and the cosine, each within 0.501 ulps, by Taylor series about the nearest quarter turn.
///
/// `libm::sincosf` branches on the quadrant, which mispredicts when many bodies turn. It still takes large angles.
#[inline]
fn sin_cos(angle: f32) -> (f32, f32) {
    /// Below this the quarter turns times the leading part of their length are exact.
    const LARGEST: f32 = 65_536.0;
    /// Adding 1.5 * 2^52 rounds to a whole number, and leaves it in the lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    /// A quarter turn in 24 bits, and the rest. The last term is what `FRAC_PI_2` itself lacks.
    const QUARTER: [f64; 2] =
        [FRAC_PI_2 as f32 as f64, (FRAC_PI_2 - FRAC_PI_2 as f32 as f64) + 6.123_233_995_736_766e-17];
    if angle.abs() > LARGEST {
        return libm::sincosf(angle);
    }
    let rounded = f64::from(angle) * FRAC_2_PI + ROUNDER;
    let quarters = rounded - ROUNDER;
    let rest = (f64::from(angle) - quarters * QUARTER[0]) - quarters * QUARTER[1];
    let square = rest * rest;
    let series = SERIES[..6].iter().rev().fold(SERIES[6], |sum, &term| sum * square + term);
    let (sin, cos) = ((series.x * rest) as f32, series.y as f32);
    let cycle = [sin, cos, -sin, -cos];
    let quadrant = rounded.to_bits() as usize;
    (cycle[quadrant % 4], cycle[quadrant.wrapping_add(1) % 4])
}

/// Rebuilds a pose without trigonometry. `rotation` must be what [`Pose::new`] makes of `angle`.
#[inline]
pub fn pose_from_parts(position: Vec2, angle: f32, rotation: Vec2) -> Pose {
    Pose { position, rotation, angle }
}
