//! Whether two shapes overlap, and how deeply.

use glam::{DVec2, Vec2};

use super::closest::{ClosestParts, Goal, closest};
use crate::convex::Gap;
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

/// Rounds a depth, which must stay above zero even if it is too small for an `f32`.
#[inline]
pub(super) fn round_depth(depth: f64) -> f32 {
    if depth > 0.0 && depth as f32 == 0.0 { f32::from_bits(1) } else { depth as f32 }
}

impl Contact {
    #[inline]
    pub(super) fn of(gap: &Gap, point: DVec2) -> Self {
        Self { normal: gap.normal.as_vec2(), depth: round_depth(-gap.distance), point: point.as_vec2() }
    }

    #[inline(always)]
    pub(super) fn between(parts: &ClosestParts, origin: DVec2) -> Option<Self> {
        parts.overlaps().then(|| Self::of(&parts.gap, origin + parts.shared_point()))
    }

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
///
/// It is true exactly when [`contact`] finds one.
pub fn overlaps(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> bool {
    match (basic(a), basic(b)) {
        (Some(a), Some(b)) => basic_contact(a, pose_a, b, pose_b).is_some(),
        _ => closest((a, pose_a), (b, pose_b), Goal::Any, |parts| parts.overlaps().then_some(())).is_some(),
    }
}

/// Returns how to push `b` out of `a`, or `None` if they are apart or only touch.
///
/// The normal leads from `a` to `b`. Circles with one center separate along +x. A concave polygon, a polyline or a
/// compound gives the contact of its deepest part, which need not separate the whole shapes.
#[inline]
pub fn contact(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Contact> {
    match (basic(a), basic(b)) {
        (Some(a), Some(b)) => basic_contact(a, pose_a, b, pose_b),
        _ => parts_contact(a, pose_a, b, pose_b),
    }
}

fn parts_contact(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Contact> {
    closest((a, pose_a), (b, pose_b), Goal::Deepest, |parts| Contact::between(&parts, pose_a.position().into()))
}

#[inline(always)]
pub(crate) fn basic_contact(a: Basic, pose_a: Pose, b: Basic, pose_b: Pose) -> Option<Contact> {
    let touch = kernel::touch(&solid(a, pose_a), &solid(b, pose_b));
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
