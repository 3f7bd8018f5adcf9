//! The classic yes-or-no tests over plain centers, full sizes and radii.
//!
//! Each gives the verdict of [`overlaps`](crate::overlaps) for the same shapes. A negative, NaN or infinite size, or
//! a position or angle that is not finite, overlaps nothing.

use glam::Vec2;

use crate::Pose;
use crate::query::basic_contact;
use crate::shape::Basic;

/// Returns whether the point is inside the axis-aligned rect. A point on an edge is not.
///
/// ```
/// use jostle_narrow::point_in_rect;
///
/// assert!(point_in_rect([1.0, 0.5], [0.0, 0.0], [4.0, 2.0]));
/// assert!(!point_in_rect([2.0, 0.0], [0.0, 0.0], [4.0, 2.0]));
/// ```
#[inline]
pub fn point_in_rect(point: impl Into<Vec2>, rect_center: impl Into<Vec2>, rect_size: impl Into<Vec2>) -> bool {
    rect_rect(point, Vec2::ZERO, rect_center, rect_size)
}

/// Returns whether two circles overlap. Circles that only touch do not.
#[inline]
pub fn circle_circle(center_a: impl Into<Vec2>, radius_a: f32, center_b: impl Into<Vec2>, radius_b: f32) -> bool {
    let (offset, reach) = (center_b.into() - center_a.into(), radius_a + radius_b);
    is_size(radius_a) & is_size(radius_b) & (offset.x * offset.x + offset.y * offset.y < reach * reach)
}

/// Returns whether two axis-aligned rects overlap. Rects that only share an edge or a corner do not.
#[inline]
pub fn rect_rect(
    center_a: impl Into<Vec2>,
    size_a: impl Into<Vec2>,
    center_b: impl Into<Vec2>,
    size_b: impl Into<Vec2>,
) -> bool {
    let (center_a, size_a, center_b, size_b) = (center_a.into(), size_a.into(), center_b.into(), size_b.into());
    spans_overlap(center_a.x, size_a.x, center_b.x, size_b.x)
        & spans_overlap(center_a.y, size_a.y, center_b.y, size_b.y)
}

/// Returns whether an axis-aligned rect and a circle overlap. A circle that only touches an edge or a corner does not.
#[inline]
pub fn rect_circle(
    rect_center: impl Into<Vec2>,
    rect_size: impl Into<Vec2>,
    circle_center: impl Into<Vec2>,
    radius: f32,
) -> bool {
    rotated_rect_circle(rect_center, rect_size, 0.0, circle_center, radius)
}

/// Returns whether the point is inside a rect turned by `rect_angle` radians about its center.
#[inline]
pub fn point_in_rotated_rect(
    point: impl Into<Vec2>,
    rect_center: impl Into<Vec2>,
    rect_size: impl Into<Vec2>,
    rect_angle: f32,
) -> bool {
    rotated_rect_circle(rect_center, rect_size, rect_angle, point, 0.0)
}

/// Returns whether two rects overlap, each turned by its angle in radians about its center.
#[inline]
pub fn rotated_rect_rect(
    center_a: impl Into<Vec2>,
    size_a: impl Into<Vec2>,
    angle_a: f32,
    center_b: impl Into<Vec2>,
    size_b: impl Into<Vec2>,
    angle_b: f32,
) -> bool {
    let (Some(a), Some(b)) = (rect(size_a.into()), rect(size_b.into())) else { return false };
    basic_contact(a, Pose::new(center_a, angle_a), b, Pose::new(center_b, angle_b)).is_some()
}

/// Returns whether a circle overlaps a rect turned by `rect_angle` radians about its center.
#[inline]
pub fn rotated_rect_circle(
    rect_center: impl Into<Vec2>,
    rect_size: impl Into<Vec2>,
    rect_angle: f32,
    circle_center: impl Into<Vec2>,
    radius: f32,
) -> bool {
    let Some(rect) = rect(rect_size.into()) else { return false };
    let (rect_pose, circle_pose) = (Pose::new(rect_center, rect_angle), Pose::new(circle_center, 0.0));
    is_size(radius) && basic_contact(rect, rect_pose, Basic::Round { radius }, circle_pose).is_some()
}

/// In `f64`, so that rounding the sums cannot turn a touch into an overlap or the reverse.
#[inline]
fn spans_overlap(center_a: f32, size_a: f32, center_b: f32, size_b: f32) -> bool {
    let distance = (f64::from(center_b) - f64::from(center_a)).abs();
    is_size(size_a) & is_size(size_b) & (distance < f64::from(size_a * 0.5) + f64::from(size_b * 0.5))
}

#[inline]
fn rect(size: Vec2) -> Option<Basic> {
    (is_size(size.x) & is_size(size.y)).then_some(Basic::Rect { half: size * 0.5 })
}

#[inline]
fn is_size(value: f32) -> bool {
    (0.0..f32::INFINITY).contains(&value)
}
