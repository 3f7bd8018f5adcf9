//! Sends pairs with a point or a circle to the direct routines.

use glam::DVec2;

use crate::convex::{Gap, Primitive, gap_to_ring};
use crate::math::Transform;
use crate::shape::Kind;
use crate::{Pose, Shape};

impl Shape {
    #[inline(always)]
    pub(super) fn round_radius(&self) -> Option<f64> {
        match self.0 {
            Kind::Point => Some(0.0),
            Kind::Circle { radius } => Some(radius.into()),
            _ => None,
        }
    }

    /// Returns the core and the radius, if there is a direct routine for them.
    #[inline(always)]
    pub(super) fn primitive(&self, transform: Transform) -> Option<(Primitive, f64)> {
        match self.0 {
            Kind::Point => Some((Primitive::Point(transform.position), 0.0)),
            Kind::Circle { radius } => Some((Primitive::Point(transform.position), radius.into())),
            Kind::Rect { size } => {
                let half = DVec2::from(size * 0.5);
                ((half.x > 0.0) & (half.y > 0.0)).then_some((Primitive::Rect { half, transform }, 0.0))
            }
            Kind::Capsule { a, b, radius } => Some((Primitive::segment(a, b, transform), radius.into())),
            Kind::Segment { a, b } => Some((Primitive::segment(a, b, transform), 0.0)),
            Kind::Polygon(_) | Kind::Polyline(_) | Kind::Compound(_) => None,
        }
    }
}

/// Returns the gap and the origin of its points, if one shape is round, the other has a direct routine, and both poses are finite.
#[inline(always)]
pub fn round_gap(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<(Gap, DVec2)> {
    let (radius, center, other, pose, is_swapped) = match a.round_radius() {
        Some(radius) => (radius, pose_a.position(), b, pose_b, false),
        None => (b.round_radius()?, pose_b.position(), a, pose_a, true),
    };
    let transform = Transform::relative_to(center, pose);
    let gap = match &other.0 {
        Kind::Polygon(built) => gap_to_ring(built.mesh.only_ring()?, built.mesh.radius, transform, radius)?,
        _ => other.primitive(transform).map(|(core, other_radius)| core.gap([radius, other_radius]))?,
    };
    (pose_a.is_finite() & pose_b.is_finite()).then(|| (if is_swapped { gap.swapped() } else { gap }, center.into()))
}
