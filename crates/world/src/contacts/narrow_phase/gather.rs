//! Reads one body for each lane from the columns, and turns the records into vectors.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use jostle_narrow::internal::{Hull, Lanes, MAX_CORNERS, Offset, PaddedHull, Rect, V2};

use crate::base::simd::{Floats, MAX_LANES, load, transposed};
use crate::base::{Slot, Wrap};
use crate::bodies::Bodies;
use crate::bodies::record::RECT;

/// 1 + 2^-16: more than the rounding in a bounding radius and a rotation.
const REACH_ROUNDING: f32 = 1.0 + 1.0 / (1 << 16) as f32;

/// What a lane without a hull reads.
static NO_HULL: PaddedHull = PaddedHull { corners: [[0.0; 2]; MAX_CORNERS], count: 2, radius: 0.0 };

/// Returns the first slots of a list, which are copied into `spare` if they are too few to fill the widest vector.
#[inline(always)]
pub(crate) fn padded_slots<'a>(slots: &'a [Slot], spare: &'a mut [Slot; MAX_LANES]) -> &'a [Slot; MAX_LANES] {
    slots.first_chunk().unwrap_or_else(|| {
        spare[..slots.len()].copy_from_slice(slots);
        spare
    })
}

/// One body of each pair.
pub(crate) struct Side<S: Simd> {
    pub position: V2<Floats<S>>,
    /// A circle's radius, or the record's marker.
    pub radius: Floats<S>,
    /// The rotation record. Only for a rect is `half` what it says.
    pub rect: Rect<Floats<S>>,
}

/// Holds the corners that a [`Hull`] borrows.
pub(crate) struct CornerRoom<S: Simd>([V2<Floats<S>>; MAX_CORNERS]);

impl<S: Simd> CornerRoom<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Floats(S::f32s::splat(simd, 0.0));
        Self([V2::new(zero, zero); MAX_CORNERS])
    }
}

#[inline(always)]
fn gather<S: Simd, V: SimdBase<S>>(simd: S, column: &[[V::Element; 4]], slots: &[Slot; MAX_LANES]) -> [V; 4] {
    let mut rows = [&column[slots[0] as usize]; MAX_LANES];
    for lane in 1..V::LEN {
        rows[lane] = &column[slots[lane] as usize];
    }
    transposed(simd, rows)
}

/// Both coordinates lie within the range, so the image is at most one period away.
#[inline(always)]
fn nearest_image<S: Simd>(own: Floats<S>, other: Floats<S>, wrap: &Wrap, axis: usize) -> Floats<S> {
    let offset = (own - other).0;
    let image = own.0 - own.constant(wrap.period()[axis]).0.copysign(offset);
    Floats(offset.abs().simd_gt(wrap.span()[axis] / 2.0).select(image, own.0))
}

impl<S: Simd> Side<S> {
    /// Reads only what a circle has.
    #[inline(always)]
    pub fn circles(simd: S, bodies: &Bodies, slots: &[Slot; MAX_LANES]) -> Self {
        let [x, y, radius, _]: [S::u32s; 4] = gather(simd, bodies.records(), slots);
        let position = V2::new(Floats(x.bitcast()), Floats(y.bitcast()));
        Self { position, radius: Floats(radius.bitcast()), rect: Rect { axis: position, half: position } }
    }

    #[inline(always)]
    pub fn shapes(simd: S, bodies: &Bodies, slots: &[Slot; MAX_LANES]) -> Self {
        // Of one length, so that one check of a slot serves both columns.
        let [cos, sin, x, y]: [S::f32s; 4] = gather(simd, &bodies.rotations()[..bodies.records().len()], slots);
        let rect = Rect { axis: V2::new(Floats(cos), Floats(sin)), half: V2::new(Floats(x), Floats(y)) };
        Self { rect, ..Self::circles(simd, bodies, slots) }
    }

    #[inline(always)]
    pub fn offset_to(&self, other: &Self) -> Offset<Floats<S>> {
        Offset::between(self.position, other.position)
    }

    /// Moves each body to its image that is nearest to the other side's body.
    #[inline(always)]
    pub fn go_round_to(&mut self, other: &Self, wrap: &Wrap) {
        self.position.x = nearest_image(self.position.x, other.position.x, wrap, 0);
        self.position.y = nearest_image(self.position.y, other.position.y, wrap, 1);
    }

    /// Returns the lanes in which the two bodies may meet across an edge.
    #[inline(always)]
    pub fn may_cross(&self, other: &Self, wrap: &Wrap) -> S::mask32s {
        let reach = (self.reach() + other.reach()) * REACH_ROUNDING;
        let offset = other.position - self.position;
        let limit = wrap.span() - wrap.grain();
        (offset.x.0.abs() + reach).simd_ge(limit.x) | (offset.y.0.abs() + reach).simd_ge(limit.y)
    }

    /// Returns a bound on the distance from each body's position to its outline.
    #[inline(always)]
    fn reach(&self) -> S::f32s {
        let V2 { x, y } = self.rect.half;
        let zero = self.radius.constant(0.0).0;
        let of_polygon = self.radius.0.simd_eq(RECT).select(x.0, zero) + y.0;
        self.radius.0.simd_ge(0.0).select(self.radius.0, of_polygon)
    }

    /// Returns the hull in the lanes that hold one or a rect.
    #[inline(always)]
    pub fn hull<'a>(
        &self,
        simd: S,
        bodies: &Bodies,
        counts: S::u32s,
        room: &'a mut CornerRoom<S>,
    ) -> Hull<'a, Floats<S>> {
        let is_rect = self.radius.0.simd_eq(RECT);
        let indices = is_rect.select(S::u32s::splat(simd, u32::MAX), self.rect.half.x.0.bitcast());
        let mut hulls = [&NO_HULL; MAX_LANES];
        for (hull, &index) in hulls.iter_mut().zip(indices.as_slice()) {
            *hull = bodies.hulls().get(index as usize).unwrap_or(&NO_HULL);
        }
        let mut radii = [0.0; MAX_LANES];
        if counts.simd_eq(2).any_true() {
            for lane in 0..S::f32s::LEN {
                radii[lane] = hulls[lane].radius;
            }
        }
        let corners = &mut room.0[..(counts.reduce_max() as usize).clamp(2, MAX_CORNERS)];
        for (row, two) in corners.chunks_exact_mut(2).enumerate() {
            let mut rows = [&[0.0; 4]; MAX_LANES];
            for lane in 0..S::f32s::LEN {
                rows[lane] = &hulls[lane].corners.as_flattened().as_chunks().0[row];
            }
            let [x, y, next_x, next_y]: [S::f32s; 4] = transposed(simd, rows);
            two[0] = V2::new(Floats(x), Floats(y));
            two[1] = V2::new(Floats(next_x), Floats(next_y));
        }
        let mut has_area = counts.simd_gt(2);
        let mut reach = self.rect.half.y;
        if is_rect.any_true() {
            // In the other lanes a hull's index would be a slow, denormal number.
            let zero = self.radius.constant(0.0);
            let rect = Rect { half: V2::select(is_rect, self.rect.half, V2::new(zero, zero)), ..self.rect };
            let own = rect.corners();
            for (at, corner) in corners.iter_mut().enumerate() {
                *corner = V2::select(is_rect, *own.get(at).unwrap_or(&own[0]), *corner);
            }
            has_area &= !is_rect | rect.has_area();
            reach = Floats::select(is_rect, rect.reach(), reach);
        }
        Hull { corners, has_area, axis: self.rect.axis, radius: Floats(load(simd, &radii, 0)), reach }
    }
}
