//! The gap that a mover keeps, and the overlap that a resting body does.

use glam::Vec2;

/// Under a pixel for a body of up to 256 pixels, and far above the rounding of its own size.
const SHARE_OF_EXTENT: f32 = 1.0 / 256.0;

/// The body's position and that of what it rests on are each off by half an ulp; the rest is room to spare.
const ULPS: f32 = 4.0;

/// Bodies rest within this share of a skin of one skin less that share, so never deeper than a skin.
const SLACK: f64 = 1.0 / 16.0;
/// How many skins deep a body may sink into what it meets, and is left by a push out of it.
pub(crate) const SINKING: f64 = 1.0 - SLACK;

/// Returns the skin of a body at `position` whose shape has this `smallest_extent`.
#[inline]
pub(crate) fn skin(smallest_extent: f32, position: Vec2) -> f32 {
    let (x, y) = (position.x.abs(), position.y.abs());
    let furthest = if x > y { x } else { y };
    let (by_size, by_place) = (smallest_extent * SHARE_OF_EXTENT, (furthest.next_up() - furthest) * ULPS);
    if by_size > by_place { by_size } else { by_place }
}
