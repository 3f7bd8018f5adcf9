//! How far apart two shapes are.

use glam::{DVec2, Vec2};

use super::closest::{Goal, closest};
use super::contact::{Contact, round_depth};
use super::one_lane::{Verdict, verdict};
use super::placed::Placed;
use crate::convex::{Gap, Part, gap};
use crate::math::most;
use crate::{Pose, Shape};

/// The signed distance between two shapes, and where it is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation {
    distance: f32,
    normal: Vec2,
    points: [Vec2; 2],
}

impl Separation {
    #[inline]
    fn of(gap: &Gap, origin: DVec2) -> Self {
        Self {
            distance: 0.0 - round_depth(-gap.distance),
            normal: gap.normal.as_vec2(),
            points: gap.on_surfaces().map(|point| (origin + point).as_vec2()),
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

/// Returns the signed distance between the shapes, or `None` if a pose is not finite or a tile grid is empty.
///
/// It is below zero exactly when they overlap. With several parts, it is that of the nearest or deepest pair.
pub fn separation(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Separation> {
    // The kernel rounds differently, and its verdict is the one that `contact` and the world give.
    let least_distance = match verdict((a, &pose_a), (b, &pose_b)) {
        Verdict::Hit(contact, deepest) => {
            let on_a = deepest.or_else(|| deepest_of_rects(a, pose_a, b, pose_b, contact))?;
            let points = [on_a, on_a - contact.normal() * contact.depth()];
            return Some(Separation { distance: -contact.depth(), normal: contact.normal(), points });
        }
        Verdict::Miss => 0.0,
        Verdict::Unsure => f64::NEG_INFINITY,
    };
    let gap = closest((a, pose_a), (b, pose_b), Goal::Nearest, |parts| Some(parts.gap))?;
    Some(Separation::of(&Gap { distance: most(gap.distance, least_distance), ..gap }, pose_a.position().into()))
}

/// Returns where two rects touch once `b` is pushed out, whichever way the kernel broke a tie.
fn deepest_of_rects(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose, contact: Contact) -> Option<Vec2> {
    let (a, mut b) = Placed::pair(a, pose_a, b, pose_b)?;
    b.transform.position += contact.normal().as_dvec2() * f64::from(contact.depth());
    Some((pose_a.position().as_dvec2() + gap(&a.only_part()?, &b.only_part()?).on_cores[0]).as_vec2())
}

/// Returns the signed distance between two parts. A cut counts as a face.
pub fn part_separation(a: &Part, b: &Part) -> Separation {
    Separation::of(&gap(a, b), DVec2::ZERO)
}

/// Returns whether the point is in the shape or on its boundary.
pub fn covers_point(shape: &Shape, pose: Pose, point: Vec2) -> bool {
    signed_distance(shape, pose, point, Goal::Any).is_some()
}

/// Returns the distance from the point to the shape: 0 if it is covered, and infinity if there is no finite one.
pub fn distance_to_point(shape: &Shape, pose: Pose, point: Vec2) -> f32 {
    match signed_distance(shape, pose, point, Goal::Nearest) {
        Some(distance) if distance > 0.0 => round_depth(distance),
        Some(_) => 0.0,
        None => f32::INFINITY,
    }
}

#[inline(always)]
fn signed_distance(shape: &Shape, pose: Pose, point: Vec2, goal: Goal) -> Option<f64> {
    closest((&Shape::point(), Pose::new(point, 0.0)), (shape, pose), goal, |parts| Some(parts.gap.distance))
}
