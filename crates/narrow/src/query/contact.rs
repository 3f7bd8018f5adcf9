//! Whether two shapes overlap, and how deeply.

use glam::{DVec2, Vec2};

use super::closest::{ClosestParts, Goal, are_far_apart, closest};
use super::one_lane::{Verdict, basic_contact, hull_verdict, hulls_overlap};
use crate::convex::{Gap, Part};
use crate::kernel::LaneContact;
use crate::shape::basic;
use crate::{Pose, Shape};

/// How two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    normal: Vec2,
    depth: f32,
    point: Vec2,
    parts: [u32; 2],
}

/// Rounds a depth, which must stay above zero even if it is too small for an `f32`.
#[inline]
pub(super) fn round_depth(depth: f64) -> f32 {
    if depth > 0.0 && depth as f32 == 0.0 { f32::from_bits(1) } else { depth as f32 }
}

impl Contact {
    #[inline(always)]
    pub(super) fn in_lane(LaneContact { normal, depth, point, .. }: LaneContact<f32>) -> Self {
        Self { normal: normal.into(), depth, point: point.into(), parts: [0; 2] }
    }

    #[inline]
    pub(super) fn of(gap: &Gap, point: DVec2, parts: [&Part; 2]) -> Self {
        let parts = parts.map(Part::number);
        Self { normal: gap.normal.as_vec2(), depth: round_depth(-gap.distance), point: point.as_vec2(), parts }
    }

    #[inline(always)]
    pub(super) fn between(parts: &ClosestParts, origin: DVec2) -> Option<Self> {
        parts.overlaps().then(|| Self::of(&parts.gap, origin + parts.shared_point(), [parts.a, parts.b]))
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

    /// Returns the parts of `a` and of `b` that it is between, numbered as by [`Hit::part`](crate::Hit::part).
    #[inline]
    pub fn parts(&self) -> [u32; 2] {
        self.parts
    }
}

/// Returns whether the shapes overlap. Shapes that only touch do not.
///
/// It is true exactly when [`contact`] finds one.
#[inline]
pub fn overlaps(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> bool {
    match (basic(a), basic(b)) {
        (Some(a), Some(b)) => basic_contact(a, pose_a, b, pose_b).is_some(),
        _ => general_overlaps(a, &pose_a, b, &pose_b),
    }
}

fn general_overlaps(a: &Shape, pose_a: &Pose, b: &Shape, pose_b: &Pose) -> bool {
    let verdict = if a.round_radius().or(b.round_radius()).is_some() {
        match hull_verdict((a, pose_a), (b, pose_b)) {
            Verdict::Unsure => None,
            verdict => Some(matches!(verdict, Verdict::Hit(..))),
        }
    } else if are_far_apart(a, *pose_a, b, *pose_b) {
        Some(false)
    } else {
        hulls_overlap((a, pose_a), (b, pose_b))
    };
    verdict.unwrap_or_else(|| {
        closest((a, *pose_a), (b, *pose_b), Goal::Any, |parts| parts.overlaps().then_some(())).is_some()
    })
}

/// Returns how to push `b` out of `a`, or `None` if they are apart or only touch.
///
/// The normal leads from `a` to `b`. Circles with one center separate along +x. A concave polygon, a polyline, a
/// compound or a tile grid gives the contact of its deepest part, which need not separate the whole shapes.
#[inline]
pub fn contact(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Contact> {
    match (basic(a), basic(b)) {
        (Some(a), Some(b)) => basic_contact(a, pose_a, b, pose_b),
        _ => general_contact(a, &pose_a, b, &pose_b),
    }
}

fn general_contact(a: &Shape, pose_a: &Pose, b: &Shape, pose_b: &Pose) -> Option<Contact> {
    match hull_verdict((a, pose_a), (b, pose_b)) {
        Verdict::Miss => None,
        Verdict::Hit(contact, _) => Some(contact),
        Verdict::Unsure => parts_contact(a, pose_a, b, pose_b),
    }
}

#[inline(never)]
fn parts_contact(a: &Shape, &pose_a: &Pose, b: &Shape, &pose_b: &Pose) -> Option<Contact> {
    closest((a, pose_a), (b, pose_b), Goal::Deepest, |parts| Contact::between(&parts, pose_a.position().into()))
}
