//! How far apart two shapes are.

use glam::Vec2;

use super::contact::{basic_contact, round_depth};
use super::deepest::Deepest;
use super::placed::Placed;
use crate::convex::{Part, gap_along};
use crate::shape::basic;
use crate::wide::{Wide, most};
use crate::{Pose, Shape};

/// 1 - 2^-20. Normals with a smaller dot product differ by more than rounding: they broke a tie in different ways.
const SAME_FACE: f64 = 1.0 - 1.0 / (1 << 20) as f64;

/// The signed distance between two shapes, and where it is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation {
    distance: f32,
    normal: Vec2,
    points: [Vec2; 2],
}

impl Separation {
    #[inline]
    fn of(Deepest { a, b, gap, .. }: &Deepest, origin: Wide) -> Self {
        Self {
            distance: 0.0 - round_depth(-gap.distance),
            normal: gap.normal.rounded(),
            points: gap.on_surfaces(a, b).map(|point| (origin + point).rounded()),
        }
    }

    /// Returns the width of the gap, 0 if the shapes touch, or minus the contact's depth if they overlap.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// Returns the unit direction from `a` toward `b`: moving `b` along it adds to the distance.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Returns the closest points on `a` and on `b`, or the deepest if they overlap.
    ///
    /// The second lies `distance` along the normal from the first.
    #[inline]
    pub fn points(&self) -> [Vec2; 2] {
        self.points
    }
}

/// Returns the signed distance between the shapes, or `None` if a pose is not finite.
///
/// It is below zero exactly when they overlap. With several parts, it is that of the nearest or deepest pair.
pub fn separation(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Separation> {
    let (placed_a, placed_b, origin) = Placed::pair(a, pose_a, b, pose_b)?;
    let mut deepest = Deepest::find(&placed_a, &placed_b, f64::INFINITY)?;
    if let (Some(a), Some(b)) = (basic(a), basic(b)) {
        // The kernel rounds differently, and its verdict is the one that `contact` and the world give.
        match basic_contact(a, pose_a, b, pose_b) {
            Some(contact) => {
                let normal = Wide::from(contact.normal());
                if normal.dot(deepest.gap.normal) < SAME_FACE {
                    deepest.gap = gap_along(&deepest.a, &deepest.b, normal);
                }
                (deepest.gap.distance, deepest.gap.normal) = ((-contact.depth()).into(), normal);
            }
            None => deepest.gap.distance = most(deepest.gap.distance, 0.0),
        }
    }
    Some(Separation::of(&deepest, origin))
}

/// Returns the signed distance between two parts. A cut counts as a face.
pub fn part_separation(a: &Part, b: &Part) -> Separation {
    Separation::of(&Deepest::between(a, b), Wide::ZERO)
}

/// Returns whether the point is in the shape or on its boundary.
pub fn covers_point(shape: &Shape, pose: Pose, point: Vec2) -> bool {
    signed_distance(shape, pose, point, 0.0).is_some()
}

/// Returns the distance from the point to the shape: 0 if it is covered, and infinity if anything is not finite.
pub fn distance_to_point(shape: &Shape, pose: Pose, point: Vec2) -> f32 {
    match signed_distance(shape, pose, point, f64::INFINITY) {
        Some(distance) if distance > 0.0 => round_depth(distance),
        Some(_) => 0.0,
        None => f32::INFINITY,
    }
}

#[inline]
fn signed_distance(shape: &Shape, pose: Pose, point: Vec2, margin: f64) -> Option<f64> {
    let dot = Shape::point();
    let (dot, shape, _) = Placed::pair(&dot, Pose::new(point, 0.0), shape, pose)?;
    Some(Deepest::find(&dot, &shape, margin)?.gap.distance)
}
