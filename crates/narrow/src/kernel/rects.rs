//! A rect against a rect at any angles, by the separating-axis test on their four axes.

use super::{LaneContact, Lanes, PADDING, V2, overlap};
use crate::offset::Offset;

/// 2^-40. It stands in for a smaller sine as a divisor: far below rounding, yet no quotient overflows.
const SMALLEST_SINE: f32 = f32::from_bits((127 - 40) << 23);

/// A rect in each lane, turned about its center.
#[derive(Clone, Copy, Debug)]
pub struct Rect<L> {
    /// The cosine and sine of its angle.
    pub axis: V2<L>,
    /// Half of its size.
    pub half: V2<L>,
}

impl<L: Lanes> Rect<L> {
    /// Returns its corners as a hull has them.
    #[inline(always)]
    pub fn corners(self) -> [V2<L>; 4] {
        let half = self.half;
        [-half, V2::new(half.x, -half.y), half, V2::new(-half.x, half.y)]
    }

    /// Returns whether neither side is zero.
    #[inline(always)]
    pub fn has_area(self) -> L::Mask {
        self.half.x.constant(0.0).below(self.half.x.least(self.half.y))
    }

    /// Returns slightly more than how far it reaches from its center.
    #[inline(always)]
    pub fn reach(self) -> L {
        self.half.length_squared().sqrt() * self.half.x.constant(1.0 + PADDING)
    }
}

/// Returns the contact along the face normal on which the rects overlap least. Ties go to `a`, then to x.
#[inline(always)]
pub fn rect_rect<L: Lanes>(a: Rect<L>, b: Rect<L>, offset: Offset<L>) -> LaneContact<L> {
    let Offset { rounded: offset, dropped } = offset;
    let (offset_in_a, offset_in_b) = (offset.unturned(a.axis), offset.unturned(b.axis));
    let turn = b.axis.unturned(a.axis);
    let depths_a = depths(a.half, b.half, turn, offset_in_a, dropped.unturned(a.axis));
    let depths_b = depths(b.half, a.half, turn, offset_in_b, dropped.unturned(b.axis));
    let (depth_a, depth_b) = (depths_a.x.least(depths_a.y), depths_b.x.least(depths_b.y));
    let depth = depth_a.least(depth_b);
    let hit = depth.constant(0.0).below(depth);
    if !L::any(hit) {
        return LaneContact::miss(depth);
    }
    let normal = V2::select(
        depth_b.below(depth_a),
        face_normal(b.axis, depths_b, offset_in_b),
        face_normal(a.axis, depths_a, offset_in_a),
    );
    let point = middle_of_overlap(a.half, b.half, turn, offset_in_a).turned(a.axis);
    LaneContact { hit, normal, depth, point }
}

/// Returns how far the rects overlap along each axis of the first.
#[inline(always)]
fn depths<L: Lanes>(half: V2<L>, other_half: V2<L>, turn: V2<L>, offset: V2<L>, dropped: V2<L>) -> V2<L> {
    let (cos, sin) = (turn.x.abs(), turn.y.abs());
    let other_reach = V2::new(cos * other_half.x + sin * other_half.y, sin * other_half.x + cos * other_half.y);
    V2::new(overlap(half.x, other_reach.x, offset.x, dropped.x), overlap(half.y, other_reach.y, offset.y, dropped.y))
}

#[inline(always)]
fn face_normal<L: Lanes>(axis: V2<L>, depths: V2<L>, offset: V2<L>) -> V2<L> {
    let along_y = depths.y.below(depths.x);
    V2::select(along_y, V2::new(-axis.y, axis.x), axis) * L::select(along_y, offset.y, offset.x).side()
}

/// Returns a point in both rects, in the frame of `a`: the middle of the overlap's span in x, and of its span in y there.
#[inline(always)]
fn middle_of_overlap<L: Lanes>(half_a: V2<L>, half_b: V2<L>, turn: V2<L>, center_b: V2<L>) -> V2<L> {
    // A quarter turn of `b`, with its sides swapped, makes the cosine the larger and so a safe divisor.
    let steep = turn.x.abs().below(turn.y.abs());
    let V2 { x: cos, y: sin } = V2::select(steep, V2::new(turn.y, -turn.x), turn);
    let half_b = V2::select(steep, V2::new(half_b.y, half_b.x), half_b);
    let one = cos.constant(1.0);
    let (per_cos, per_sin) = (one / cos, sin.side() / sin.abs().most(one.constant(SMALLEST_SINE)));

    // Each span cuts the last. Those that divide by the sine come last, so that their error cannot move the point out.
    let x = Span { low: -half_a.x, high: half_a.x }
        .cut(center_b.x, cos.abs() * half_b.x + sin.abs() * half_b.y)
        .cut(center_b.x + sin * center_b.y * per_cos, (half_b.x + sin.abs() * half_a.y) * per_cos.abs())
        .cut(center_b.x - cos * center_b.y * per_sin, (half_b.y + cos.abs() * half_a.y) * per_sin.abs())
        .middle();
    let x_from_b = x - center_b.x;
    let y = Span { low: -half_a.y, high: half_a.y }
        .cut(center_b.y + sin * x_from_b * per_cos, half_b.y * per_cos.abs())
        .cut(center_b.y - cos * x_from_b * per_sin, half_b.x * per_sin.abs())
        .middle();
    V2::new(x, y)
}

#[derive(Clone, Copy)]
struct Span<L> {
    low: L,
    high: L,
}

impl<L: Lanes> Span<L> {
    /// Keeps the part within `reach` of `center`, or the nearer end if there is none.
    #[inline(always)]
    fn cut(self, center: L, reach: L) -> Self {
        Self { low: (center - reach).clamped(self.low, self.high), high: (center + reach).clamped(self.low, self.high) }
    }

    #[inline(always)]
    fn middle(self) -> L {
        (self.low + self.high) * self.low.constant(0.5)
    }
}
