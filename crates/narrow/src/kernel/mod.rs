//! Contacts between points, circles and rects, written once for any number of lanes.
//!
//! `contact` runs this code on one `f32` and the world runs it on vectors, which is why they agree to the bit.

mod lanes;
mod rects;
mod round;

pub use lanes::{Lanes, V2};
pub use rects::rect_rect;
pub use round::{circle_circle, rect_and_circle};

/// A placed circle or rect. A point is a circle of radius 0.
#[derive(Clone, Copy, Debug)]
pub struct Solid<L: Lanes> {
    /// Set for a rect, and clear for a circle.
    pub is_rect: L::Mask,
    /// Where its origin lies.
    pub center: V2<L>,
    /// Unused by a rect.
    pub radius: L,
    /// A rect's cosine and sine.
    pub axis: V2<L>,
    /// Half of a rect's size.
    pub half: V2<L>,
}

/// A contact in each lane where `hit` is set. The other lanes hold nothing of use.
#[derive(Clone, Copy, Debug)]
pub struct Touch<L: Lanes> {
    /// Whether the shapes overlap.
    pub hit: L::Mask,
    /// The unit direction from `a` toward `b`.
    pub normal: V2<L>,
    /// Above zero.
    pub depth: L,
    /// In both shapes, to within rounding.
    pub point: V2<L>,
}

impl<L: Lanes> Touch<L> {
    #[inline(always)]
    fn miss(like: L) -> Self {
        let zero = like.constant(0.0);
        Self { hit: zero.below(zero), normal: V2::new(zero, zero), depth: zero, point: V2::new(zero, zero) }
    }

    #[inline(always)]
    fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self {
            hit: (mask & yes.hit) | (!mask & no.hit),
            normal: V2::select(mask, yes.normal, no.normal),
            depth: L::select(mask, yes.depth, no.depth),
            point: V2::select(mask, yes.point, no.point),
        }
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

/// Returns the contact from `a` toward `b`. Each kind of pair is worked out only if some lane holds one.
#[inline(always)]
pub fn touch<L: Lanes>(a: &Solid<L>, b: &Solid<L>) -> Touch<L> {
    let (circles, rects) = (!(a.is_rect | b.is_rect), a.is_rect & b.is_rect);
    let one_of_each = !(circles | rects);
    let mut touch = Touch::miss(a.radius);
    if L::any(circles) {
        touch = circle_circle(a.center, a.radius, b.center, b.radius);
    }
    if L::any(one_of_each) {
        touch = Touch::select(one_of_each, round::rect_and_circle(a, b), touch);
    }
    if L::any(rects) {
        touch = Touch::select(rects, rects::rect_rect(a, b), touch);
    }
    touch
}
