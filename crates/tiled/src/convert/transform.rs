//! Moving, turning, stretching and mirroring, of which a `Pose` does only the first two.

use jostle::{Pose, Vec2};

/// Where the axes and the origin go.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub x: Vec2,
    pub y: Vec2,
    pub origin: Vec2,
}

impl Transform {
    pub const IDENTITY: Self = Self { x: Vec2::X, y: Vec2::Y, origin: Vec2::ZERO };
    pub const SWAP_AXES: Self = Self { x: Vec2::Y, y: Vec2::X, origin: Vec2::ZERO };

    pub fn shift(by: Vec2) -> Self {
        Self { origin: by, ..Self::IDENTITY }
    }

    pub fn stretch(by: Vec2) -> Self {
        Self { x: Vec2::X * by.x, y: Vec2::Y * by.y, origin: Vec2::ZERO }
    }

    /// Turns clockwise on screen, as Tiled does. Quarter turns are exact, so that turned walls still line up.
    pub fn turn(degrees: f32) -> Self {
        let x = match degrees.rem_euclid(360.0) {
            0.0 => Vec2::X,
            90.0 => Vec2::Y,
            180.0 => Vec2::NEG_X,
            270.0 => Vec2::NEG_Y,
            degrees => Pose::new(Vec2::ZERO, degrees.to_radians()).rotation(),
        };
        Self { x, y: x.perp(), origin: Vec2::ZERO }
    }

    /// Returns the transform that does this one and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self { x: next.vector(self.x), y: next.vector(self.y), origin: next.point(self.origin) }
    }

    pub fn vector(self, vector: Vec2) -> Vec2 {
        self.x * vector.x + self.y * vector.y
    }

    pub fn point(self, point: Vec2) -> Vec2 {
        self.origin + self.vector(point)
    }
}
