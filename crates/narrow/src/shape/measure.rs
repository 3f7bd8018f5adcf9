//! What the world needs to know about a shape.

use glam::Vec2;

use super::{Kind, Shape};
use crate::kernel::Lanes;

/// 2^-19, or 16 ulps of a shape's size: several times what rounding in the kernel can add up to.
const PADDING: f32 = 1.0 / (1 << 19) as f32;

/// A shape that the kernel handles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "reachable only through `internal`")]
pub enum Basic {
    Round { radius: f32 },
    Rect { half: Vec2 },
}

/// Returns the kernel's form of a point, a circle or a rect.
#[inline]
pub fn basic(shape: &Shape) -> Option<Basic> {
    match shape.0 {
        Kind::Point => Some(Basic::Round { radius: 0.0 }),
        Kind::Circle { radius } => Some(Basic::Round { radius }),
        Kind::Rect { size } => Some(Basic::Rect { half: size * 0.5 }),
    }
}

/// Returns `[min_x, min_y, max_x, max_y]` about the shape's position, padded so that shapes in contact have boxes that meet.
#[inline]
pub fn reach(shape: &Shape, rotation: Vec2) -> [f32; 4] {
    let half = match shape.0 {
        Kind::Point => Vec2::ZERO,
        Kind::Circle { radius } => Vec2::splat(radius * (1.0 + PADDING)),
        Kind::Rect { size } => rect_reach(size * 0.5, rotation),
    };
    [-half.x, -half.y, half.x, half.y]
}

#[inline]
fn rect_reach(half: Vec2, rotation: Vec2) -> Vec2 {
    if rotation.y == 0.0 {
        // Neither axis takes rounding from the other, so a long plank stays thin.
        return half * (1.0 + PADDING);
    }
    let (cos, sin) = (rotation.x.abs(), rotation.y.abs());
    Vec2::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y) + (half.x + half.y) * PADDING
}

/// Returns whether the shape has an inside.
pub fn has_area(shape: &Shape) -> bool {
    smallest_extent(shape) > 0.0
}

/// Returns whether the shape is one convex part.
pub fn is_convex(shape: &Shape) -> bool {
    basic(shape).is_some()
}

/// Returns the shape's least width.
pub fn smallest_extent(shape: &Shape) -> f32 {
    match shape.0 {
        Kind::Point => 0.0,
        Kind::Circle { radius } => 2.0 * radius,
        Kind::Rect { size } => size.x.least(size.y),
    }
}
