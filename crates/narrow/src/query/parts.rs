//! A placed shape's convex parts, for code that treats each on its own.

use core::cell::Cell;

use glam::{DVec2, Vec2};

use super::placed::{Cost, Placed};
use crate::convex::Part;
use crate::math::{DAabb, Transform, least, most};
use crate::{Pose, Shape};

/// Returns the shape as one convex part, or `None` if it has several or the pose is not finite.
#[inline]
pub fn only_part(shape: &Shape, pose: Pose) -> Option<Part<'_>> {
    shape.only_part(Transform::relative_to(Vec2::ZERO, pose)).filter(|_| pose.is_finite())
}

/// Visits every part that meets the world-space box `[min_x, min_y, max_x, max_y]`, and perhaps some near it.
///
/// The order depends only on the arguments. The box may be infinite.
pub fn parts_near<'a>(shape: &'a Shape, pose: Pose, near: [f32; 4], mut visit: impl FnMut(Part<'a>)) {
    if !pose.is_finite() {
        return;
    }
    let origin = pose.position().as_dvec2();
    // Cut down to the shape's reach, since an endless box cannot be turned.
    let reach = 2.0 * shape.padded_radius();
    let local = |value: f32, origin: f64| least(most(f64::from(value) - origin, -reach), reach);
    let corner = |x: f32, y: f32| DVec2::new(local(x, origin.x), local(y, origin.y));
    let near = DAabb { min: corner(near[0], near[1]), max: corner(near[2], near[3]) };
    let placed = Placed { shape, transform: Transform::relative_to(Vec2::ZERO, pose) };
    placed.search((near, Transform::at(origin)), Cost::Overlap, &Cell::new(0.0), |part, _| visit(part));
}
