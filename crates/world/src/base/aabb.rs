//! Axis-aligned bounding boxes.

use glam::{Vec2, Vec4};

/// `[min_x, min_y, max_x, max_y]`, which loads as one vector.
pub(crate) type Aabb = [f32; 4];

pub(crate) const EVERYWHERE: Aabb = [f32::NEG_INFINITY, f32::NEG_INFINITY, f32::INFINITY, f32::INFINITY];
/// It adds nothing to a union.
pub(crate) const NOWHERE: Aabb = [f32::INFINITY, f32::INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY];

/// 2^-22, two ulps or more: bounds are rounded to the nearest `f32`, so a shape may stick out of them by half of one.
const ROUNDING: f32 = 1.0 / (1 << 22) as f32;
/// Gives a point at the origin a box with an inside, which a slab test relies on. It only ever adds candidates.
const LEAST_PADDING: f32 = 1e-15;
pub const OUTWARD: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

/// Boxes that only touch count, since bounds are rounded.
#[inline]
pub(crate) fn overlap(a: Aabb, b: Aabb) -> bool {
    (a[0] <= b[2]) & (b[0] <= a[2]) & (a[1] <= b[3]) & (b[1] <= a[3])
}

pub(crate) fn contains(outer: Aabb, inner: Aabb) -> bool {
    outer[0] <= inner[0] && outer[1] <= inner[1] && inner[2] <= outer[2] && inner[3] <= outer[3]
}

/// Returns whether a box is not strictly inside another.
#[inline(always)]
pub(crate) fn reaches_out(bounds: Aabb, outer: Aabb) -> bool {
    (Vec4::from(bounds) * OUTWARD).cmpge(Vec4::from(outer) * OUTWARD).any()
}

/// Translates a box. Rounding never reverses the order of two sums, so boxes whose exact translates meet still do.
#[inline]
pub(crate) fn moved(bounds: Aabb, Vec2 { x, y }: Vec2) -> Aabb {
    (Vec4::new(x, y, x, y) + Vec4::from(bounds)).into()
}

#[inline]
pub(crate) fn grown(bounds: Aabb, margin: f32) -> Aabb {
    (Vec4::from(bounds) + OUTWARD * margin).into()
}

/// Returns a box that holds, strictly inside it, whatever was rounded to `bounds`.
#[inline]
pub(crate) fn padded(bounds: Aabb) -> Aabb {
    let bounds = Vec4::from(bounds);
    (bounds + (bounds.abs() * ROUNDING + LEAST_PADDING) * OUTWARD).into()
}

#[inline]
pub(crate) fn union(a: Aabb, b: Aabb) -> Aabb {
    let [a, b] = [a, b].map(Vec4::from);
    Vec4::select(OUTWARD.cmplt(Vec4::ZERO), a.min(b), a.max(b)).into()
}

/// Returns the box that holds `bounds` all the way along `translation`.
#[inline]
pub(crate) fn swept([min_x, min_y, max_x, max_y]: Aabb, translation: Vec2) -> Aabb {
    let stretched = |min: f32, max: f32, by: f32| if by < 0.0 { (min + by, max) } else { (min, max + by) };
    let (x, y) = (stretched(min_x, max_x, translation.x), stretched(min_y, max_y, translation.y));
    [x.0, y.0, x.1, y.1]
}
