//! Contacts between circles, rects and hulls, written once for any number of lanes.
//!
//! `contact` runs this code on one `f32` and the world runs it on vectors, which is why they agree to the bit. Each
//! test takes the offset from its first shape to its second, and gives points from the first one's position.

mod gap;
mod hull;
mod hull_circle;
mod hulls;
mod lanes;
mod layout;
mod rects;
mod round;

pub use gap::{Attempt, LaneManifold};
pub use hull::{Hull, MAX_CORNERS};
pub use hull_circle::{capsule_circle, capsule_circle_manifold, polygon_circle, polygon_circle_manifold};
pub use hulls::{hull_hull, hull_hull_manifold, hulls_overlap};
pub use lanes::{Lanes, V2};
pub use layout::{HullLanes, OnePair, PairLanes};
pub use rects::{Rect, rect_rect};
pub use round::{circle_circle, circle_circle_manifold, rect_circle};

/// 2^-100. A smaller square may have lost digits to underflow, and its root would give no unit normal.
const SMALLEST_SQUARE: f32 = f32::from_bits((127 - 100) << 23);

/// 2^-19, or 16 ulps of a shape's size: several times what rounding in the kernel can add up to.
pub const PADDING: f32 = 1.0 / (1 << 19) as f32;

/// A contact in each lane where `hit` is set. The other lanes hold nothing of use.
#[derive(Clone, Copy, Debug)]
pub struct LaneContact<L: Lanes> {
    /// Whether the shapes overlap.
    pub hit: L::Mask,
    /// The unit direction from `a` toward `b`.
    pub normal: V2<L>,
    /// Above zero.
    pub depth: L,
    /// In both shapes, to within rounding.
    pub point: V2<L>,
}

impl<L: Lanes> LaneContact<L> {
    #[inline(always)]
    fn miss(like: L) -> Self {
        let zero = like.constant(0.0);
        Self { hit: zero.below(zero), normal: V2::new(zero, zero), depth: zero, point: V2::new(zero, zero) }
    }

    /// Moves the point into the world, given the position of the shape that the test took first.
    #[inline(always)]
    #[must_use]
    pub fn at(self, position: V2<L>) -> Self {
        Self { point: position + self.point, ..self }
    }

    /// Turns the normal round in the lanes whose shapes the test took in the other order.
    #[inline(always)]
    #[must_use]
    pub fn swapped(self, lanes: L::Mask) -> Self {
        Self { normal: V2::select(lanes, -self.normal, self.normal), ..self }
    }
}

/// Returns how far two spans overlap, given each one's reach from its center and the offset `offset + dropped`.
///
/// Near a touch every step is exact, so the sign is that of the stored values, even for a small span and a huge one.
#[inline(always)]
fn overlap<L: Lanes>(reach: L, other_reach: L, offset: L, dropped: L) -> L {
    let dropped = L::select(offset.below(offset.constant(0.0)), -dropped, dropped);
    ((reach.most(other_reach) - offset.abs()) + reach.least(other_reach)) - dropped
}
