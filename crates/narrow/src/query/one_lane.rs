//! Picks the kernel's test for a pair of shapes, and runs it on that one pair.

use glam::Vec2;

use super::closest::are_far_apart;
use super::contact::Contact;
use crate::kernel::{self, Attempt, Hull, HullLanes, LaneContact, Lanes, MAX_CORNERS, OnePair, Rect, V2};
use crate::offset::Offset;
use crate::shape::{Basic, Kind, basic, bounding_radius, is_convex};
use crate::{Pose, Shape};

/// What the kernel says of a pair. Every test of the pair must agree with it.
pub enum Verdict {
    Miss,
    /// With the point of `a` that is deepest in `b`, unless both are rects.
    Hit(Contact, Option<Vec2>),
    /// It has no test for these shapes, or they are within rounding of a touch.
    Unsure,
}

type Posed<'a> = (&'a Shape, &'a Pose);

#[inline(always)]
pub fn verdict(a: Posed, b: Posed) -> Verdict {
    let (Some(basic_a), Some(basic_b)) = (basic(a.0), basic(b.0)) else { return hull_verdict(a, b) };
    let Some(contact) = basic_contact(basic_a, *a.1, basic_b, *b.1) else { return Verdict::Miss };
    let deepest = match (basic_a, basic_b) {
        (Basic::Round { radius }, _) => Some(a.1.position() + contact.normal() * radius),
        (_, Basic::Round { radius }) => Some(b.1.position() + contact.normal() * (contact.depth() - radius)),
        _ => None,
    };
    Verdict::Hit(contact, deepest)
}

#[inline(always)]
fn offset(from: &Pose, to: &Pose) -> Offset<f32> {
    Offset::between(from.position().into(), to.position().into())
}

#[inline(always)]
pub fn basic_contact(a: Basic, pose_a: Pose, b: Basic, pose_b: Pose) -> Option<Contact> {
    let rect = |half: Vec2, pose: Pose| Rect { axis: pose.rotation().into(), half: half.into() };
    let (forth, back) = (offset(&pose_a, &pose_b), offset(&pose_b, &pose_a));
    let (at_a, at_b) = (pose_a.position().into(), pose_b.position().into());
    let contact = match (a, b) {
        (Basic::Round { radius: a }, Basic::Round { radius: b }) => kernel::circle_circle(a, b, forth.rounded).at(at_a),
        (Basic::Rect { half }, Basic::Round { radius }) => {
            kernel::rect_circle(rect(half, pose_a), radius, forth).at(at_a)
        }
        (Basic::Round { radius }, Basic::Rect { half }) => {
            kernel::rect_circle(rect(half, pose_b), radius, back).at(at_b).swapped(true)
        }
        (Basic::Rect { half: a }, Basic::Rect { half: b }) => {
            kernel::rect_rect(rect(a, pose_a), rect(b, pose_b), forth).at(at_a)
        }
    };
    (contact.hit && pose_a.is_finite() && pose_b.is_finite()).then(|| Contact::in_lane(contact))
}

/// Is [`verdict`] for shapes that are not both circles or rects.
///
/// The long tests are calls of their own, so that a pair pays for the stack frame of none that it does not reach.
#[inline(always)]
pub fn hull_verdict(a: Posed, b: Posed) -> Verdict {
    // The kernel takes a circle second.
    let is_swapped = a.0.round_radius().is_some();
    let (first, second) = if is_swapped { (b, a) } else { (a, b) };
    let circle = if let Some(Basic::Round { radius }) = basic(second.0) { Some(radius) } else { None };
    if let Some(radius) = circle
        && let Some((ends, own_radius)) = first.0.capsule_parts()
    {
        let (corners, axis) = (&ends.map(V2::from), first.1.rotation().into());
        let capsule = Hull { corners, has_area: false, axis, radius: own_radius, reach: f32::INFINITY };
        let attempt = kernel::capsule_circle(&capsule, radius, offset(first.1, second.1).rounded);
        return judge(attempt, first.1, second.1, is_swapped);
    }
    if are_far_apart(a.0, *a.1, b.0, *b.1) {
        return Verdict::Miss;
    }
    match (circle, first.0.convex_polygon()) {
        (Some(radius), Some(corners)) => polygon_circle(first, corners, radius, second.1, is_swapped),
        (None, _) if is_convex(a.0) && is_convex(b.0) => hull_hull(a, b),
        _ => Verdict::Unsure,
    }
}

/// The time is linear in the corners, so there may be any number.
#[inline(never)]
fn polygon_circle(polygon: Posed, corners: &[Vec2], radius: f32, circle: &Pose, is_swapped: bool) -> Verdict {
    let hull = one_hull(corners, polygon.1, 0.0, bounding_radius(polygon.0), true);
    let offset = OnePair::corner(offset(polygon.1, circle).rounded.into());
    judge(only_lane(kernel::polygon_circle(&hull, OnePair::new(radius), offset)), polygon.1, circle, is_swapped)
}

#[inline(never)]
fn hull_hull(a: Posed, b: Posed) -> Verdict {
    let [mut room_a, mut room_b] = [[Vec2::ZERO; 4]; 2];
    let (Some(hull_a), Some(hull_b)) = (hull(a, &mut room_a, MAX_CORNERS), hull(b, &mut room_b, MAX_CORNERS)) else {
        return Verdict::Unsure;
    };
    let offset = OnePair::corner(offset(a.1, b.1).rounded.into());
    judge(only_lane(kernel::hull_hull(&hull_a, &hull_b, offset)), a.1, b.1, false)
}

/// Returns whether two shapes that are not round overlap, if the kernel can tell.
///
/// The kernel never contradicts the exact path, so for a verdict alone it may take more corners than for a contact.
#[inline(never)]
pub fn hulls_overlap(a: Posed, b: Posed) -> Option<bool> {
    /// About where testing every face against every corner costs as much as the Minkowski difference.
    const MOST_CORNERS: usize = 24;
    let [mut room_a, mut room_b] = [[Vec2::ZERO; 4]; 2];
    let (hull_a, hull_b) = (hull(a, &mut room_a, MOST_CORNERS)?, hull(b, &mut room_b, MOST_CORNERS)?);
    let offset = OnePair::corner(offset(a.1, b.1).rounded.into());
    kernel::hulls_overlap(&hull_a, &hull_b, offset).map(|overlaps| overlaps & a.1.is_finite() & b.1.is_finite())
}

/// Returns a shape as a hull, with its corners in `room` if it does not store them.
#[inline(always)]
fn hull<'a>((shape, pose): Posed<'a>, room: &'a mut [Vec2; 4], most_corners: usize) -> Option<Hull<'a, OnePair>> {
    if let Kind::Rect { size } = shape.0 {
        let rect = Rect { axis: pose.rotation().into(), half: (size * 0.5).into() };
        *room = rect.corners().map(Vec2::from);
        Some(one_hull(room, pose, 0.0, rect.reach(), rect.has_area()))
    } else if let Some((ends, radius)) = shape.capsule_parts().filter(|([a, b], _)| a != b) {
        room[..2].copy_from_slice(&ends);
        Some(one_hull(&room[..2], pose, radius, bounding_radius(shape), false))
    } else {
        let corners = shape.convex_polygon().filter(|corners| corners.len() <= most_corners)?;
        Some(one_hull(corners, pose, 0.0, bounding_radius(shape), true))
    }
}

#[inline(always)]
fn one_hull<'a>(corners: &'a [Vec2], pose: &Pose, radius: f32, reach: f32, has_area: bool) -> Hull<'a, OnePair> {
    let has_area = OnePair::new(0.0).below(OnePair::new(has_area.into()));
    let axis = OnePair::corner(pose.rotation());
    Hull { corners, has_area, axis, radius: OnePair::new(radius), reach: OnePair::new(reach) }
}

#[inline(always)]
fn only_lane(Attempt { contact, is_unsure, deepest }: Attempt<OnePair>) -> Attempt<f32> {
    let get = |vector: V2<OnePair>| V2::new(vector.x.get(), vector.y.get());
    let LaneContact { hit, normal, depth, point } = contact;
    let contact = LaneContact { hit: OnePair::any(hit), normal: get(normal), depth: depth.get(), point: get(point) };
    Attempt { contact, is_unsure: OnePair::any(is_unsure), deepest: get(deepest) }
}

/// Takes the poses in the order that the kernel took the shapes.
#[inline(always)]
fn judge(
    Attempt { contact, is_unsure, deepest }: Attempt<f32>,
    first: &Pose,
    second: &Pose,
    is_swapped: bool,
) -> Verdict {
    // A position that is not finite leaves no depth above the tolerance.
    if !(contact.hit & first.angle().is_finite() & second.angle().is_finite()) {
        return if is_unsure { Verdict::Unsure } else { Verdict::Miss };
    }
    let deepest = if is_swapped { deepest - contact.normal * contact.depth } else { deepest };
    let contact = Contact::in_lane(contact.at(first.position().into()).swapped(is_swapped));
    Verdict::Hit(contact, Some(first.position() + Vec2::from(deepest)))
}

#[test]
fn the_kernel_settles_nearly_every_pair_of_hulls() {
    use rand::{RngExt, SeedableRng};

    let random = &mut rand_pcg::Pcg64::seed_from_u64(1);
    let corners = [[2.0, 0.0], [2.0, 1.0], [1.0, 2.0], [0.0, 2.0], [-2.0, 1.0], [-2.0, 0.0], [-1.0, -2.0], [1.0, -1.0]];
    let mut thing = || {
        let shape = match random.random_range(0..6) {
            0 => Shape::circle(1.0),
            1 => Shape::capsule([-1.0, 0.0], [2.0, 0.0], 0.5),
            _ => Shape::polygon(corners.into_iter().filter(|_| random.random_bool(0.7))),
        };
        let pose = Pose::new([(); 2].map(|()| random.random_range(-2.0..2.0)), random.random_range(-4.0..4.0));
        (shape.unwrap_or(Shape::point()), pose)
    };
    let mut pairs = (0..20_000).map(|_| (thing(), thing()));
    let unsure = pairs.by_ref().filter(|(a, b)| matches!(verdict((&a.0, &a.1), (&b.0, &b.1)), Verdict::Unsure)).count();
    assert!(unsure < 100, "{unsure}");
}
