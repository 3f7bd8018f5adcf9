//! Whether two shapes overlap, and how deeply.

use core::cell::Cell;

use glam::{DVec2, Vec2};

use super::closest::ClosestParts;
use super::placed::{Cost, Placed};
use super::round::round_gap;
use crate::convex::{Gap, clear_verdict, gap_within};
use crate::kernel::{self, Solid, V2};
use crate::math::NOISE;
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
#[inline]
pub fn overlaps(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> bool {
    match (basic(a), basic(b)) {
        (Some(a), Some(b)) => basic_contact(a, pose_a, b, pose_b).is_some(),
        _ => parts_overlap(a, pose_a, b, pose_b),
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

/// Compares the circles around the shapes, which settles most misses.
#[inline]
pub(super) fn are_far_apart(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> bool {
    let reach = a.padded_radius() + b.padded_radius();
    crate::offset::offset(pose_a.position(), pose_b.position()).length_squared() > reach * reach
}

fn parts_overlap(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> bool {
    if let Some((gap, _)) = round_gap(a, pose_a, b, pose_b) {
        return gap.distance < 0.0;
    }
    let Some((a, b, _)) = Placed::pair(a, pose_a, b, pose_b) else { return false };
    let (reach, distance) = (a.shape.padded_radius() + b.shape.padded_radius(), b.transform.position);
    if distance.length_squared() > reach * reach {
        return false;
    }
    let noise = 4.0 * reach * NOISE;
    let verdict = if let (Some(a), Some(b)) = (&a.only_part(), &b.only_part()) {
        clear_verdict(a, b, noise)
    } else {
        let (limit, mut verdict) = (Cell::new(0.0), Some(false));
        a.search_pairs(&b, Cost::Overlap, &limit, |a, b| match clear_verdict(a, b, noise) {
            Some(true) => {
                verdict = Some(true);
                limit.set(f64::NEG_INFINITY);
            }
            Some(false) => {}
            None => verdict = None,
        });
        verdict
    };
    verdict.unwrap_or_else(|| ClosestParts::find(&a, &b, 0.0).is_some_and(|closest| closest.gap.distance < 0.0))
}

fn parts_contact(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Contact> {
    if let Some((gap, origin)) = round_gap(a, pose_a, b, pose_b) {
        let point = || if gap.core_distance < 0.0 { origin } else { origin + gap.middle() };
        return (gap.distance < 0.0).then(|| Contact::of(&gap, point()));
    }
    if are_far_apart(a, pose_a, b, pose_b) {
        return None;
    }
    let (a, b, origin) = Placed::pair(a, pose_a, b, pose_b)?;
    // The same answer as from `ClosestParts`, without copying the parts into one.
    if let (Some(a), Some(b)) = (&a.only_part(), &b.only_part()) {
        let gap = gap_within(a, b, 0.0)?;
        return (gap.distance < 0.0).then(|| Contact::of(&gap, origin + gap.shared_point(a, b)));
    }
    let closest = ClosestParts::find(&a, &b, 0.0)?;
    (closest.gap.distance < 0.0).then(|| Contact::of(&closest.gap, origin + closest.shared_point()))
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
