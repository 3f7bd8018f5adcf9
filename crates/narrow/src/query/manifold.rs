//! The one or two points at which two shapes press on each other.

use glam::{DVec2, Vec2};

use super::closest::{Goal, closest};
use super::contact::{Contact, contact, round_depth};
use super::one_lane::{Verdict, verdict};
use super::placed::Placed;
use crate::convex::{Part, clip, face_normal, gap_within};
use crate::math::{least, most};
use crate::shape::basic;
use crate::{Pose, Shape};

/// A contact with one point, or with two where edges lie against each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manifold {
    normal: Vec2,
    points: [ManifoldPoint; 2],
    count: u8,
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ManifoldPoint {
    point: Vec2,
    depth: f32,
}

impl ManifoldPoint {
    /// Returns a point in both shapes, to within rounding.
    #[inline]
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// Returns how deeply the shapes overlap here, along the manifold's normal.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.depth
    }
}

impl Manifold {
    /// Returns the unit direction from `a` toward `b`, which is the contact's.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Returns the depth of the deeper point, which is the contact's.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.points[0].depth
    }

    /// Returns the one or two points, the deeper first.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count.into()]
    }

    #[inline]
    fn single(contact: Contact) -> Self {
        let point = ManifoldPoint { point: contact.point(), depth: contact.depth() };
        Self { normal: contact.normal(), points: [point; 2], count: 1 }
    }

    /// Replaces a contact's point by the ends of the parts' facing edges, if both ends are deeper than `-margin`.
    fn clipped(contact: Contact, a: &Part, b: &Part, normal: DVec2, origin: DVec2, margin: f64) -> Self {
        let mut manifold = Self::single(contact);
        let Some([deep, shallow]) = clip(a, b, normal, contact.depth().into()) else { return manifold };
        if let Some(point) = deep.point {
            manifold.points = [ManifoldPoint { point: (origin + point).as_vec2(), depth: contact.depth() }; 2];
        }
        if let Some(point) = shallow.point.filter(|_| shallow.depth > -margin) {
            let depth = round_depth(least(shallow.depth, contact.depth().into()));
            (manifold.points[1], manifold.count) = (ManifoldPoint { point: (origin + point).as_vec2(), depth }, 2);
        }
        manifold
    }
}

/// Returns the shapes' [`contact`] with up to two points, or `None` if they are apart or only touch.
pub fn manifold(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Manifold> {
    if a.round_radius().or(b.round_radius()).is_some() {
        return contact(a, pose_a, b, pose_b).map(Manifold::single);
    }
    let origin = pose_a.position().as_dvec2();
    match verdict((a, &pose_a), (b, &pose_b)) {
        Verdict::Miss => return None,
        Verdict::Hit(contact, _) => {
            // That of two rects is an axis of one, to the bit.
            let is_rounded = basic(a).and(basic(b)).is_none();
            let (a, b) = Placed::pair(a, pose_a, b, pose_b)?;
            let (a, b) = (&a.only_part()?, &b.only_part()?);
            let normal = if is_rounded { face_normal(a, b, contact.normal().into()) } else { contact.normal().into() };
            return Some(Manifold::clipped(contact, a, b, normal, origin, 0.0));
        }
        Verdict::Unsure => {}
    }
    closest((a, pose_a), (b, pose_b), Goal::Deepest, |parts| {
        Contact::between(&parts, origin).map(|contact| match parts.probe {
            Some(_) => Manifold::single(contact),
            None => Manifold::clipped(contact, parts.a, parts.b, parts.gap.normal, origin, 0.0),
        })
    })
}

/// Returns the manifold of two parts that overlap or are at most `margin` apart. A cut counts as a face.
///
/// Across a gap the depth is negative, and the point lies in the middle of the gap.
pub fn part_manifold(a: &Part, b: &Part, margin: f32) -> Option<Manifold> {
    let margin = most(margin.into(), 0.0);
    let gap = gap_within(a, b, margin)?;
    let contact = Contact::of(&gap, gap.shared_point(a, b), [a, b]);
    Some(Manifold::clipped(contact, a, b, gap.normal, DVec2::ZERO, margin.next_up()))
}
