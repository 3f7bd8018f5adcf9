//! Whether two shapes overlap, and how deeply.

use glam::Vec2;

use crate::kernel::{self, Solid, V2};
use crate::shape::{Basic, basic};
use crate::{Pose, Shape};

/// How two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    normal: Vec2,
    depth: f32,
    point: Vec2,
}

impl Contact {
    /// Returns the unit direction from `a` toward `b`.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Returns how far `b` must move along the normal to only touch `a`. It is above zero.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// Returns a point in both shapes, to within rounding.
    #[inline]
    pub fn point(&self) -> Vec2 {
        self.point
    }
}

/// Returns whether the shapes overlap. Shapes that only touch do not.
#[inline]
pub fn overlaps(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> bool {
    contact(a, pose_a, b, pose_b).is_some()
}

/// Returns how to push `b` out of `a`, or `None` if they are apart or only touch.
#[inline]
pub fn contact(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Contact> {
    let touch = kernel::touch(&solid(basic(a)?, pose_a), &solid(basic(b)?, pose_b));
    (touch.hit && pose_a.is_finite() && pose_b.is_finite()).then_some(Contact {
        normal: Vec2::new(touch.normal.x, touch.normal.y),
        depth: touch.depth,
        point: Vec2::new(touch.point.x, touch.point.y),
    })
}

#[inline]
fn solid(shape: Basic, pose: Pose) -> Solid<f32> {
    let lanes = |vector: Vec2| V2::new(vector.x, vector.y);
    let (is_rect, radius, half) = match shape {
        Basic::Round { radius } => (false, radius, Vec2::ZERO),
        Basic::Rect { half } => (true, 0.0, half),
    };
    Solid { is_rect, center: lanes(pose.position()), radius, axis: lanes(pose.rotation()), half: lanes(half) }
}
