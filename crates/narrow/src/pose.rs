//! Where a shape is and which way it faces.

use glam::Vec2;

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
        let (sin, cos) = if angle == 0.0 { (angle, 1.0) } else { libm::sincosf(angle) };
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

/// Rebuilds a pose without trigonometry. `rotation` must be what [`Pose::new`] makes of `angle`.
#[inline]
pub fn pose_from_parts(position: Vec2, angle: f32, rotation: Vec2) -> Pose {
    Pose { position, rotation, angle }
}
