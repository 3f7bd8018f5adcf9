//! What a broad phase sees of the bodies: a box and a filter for each slot.

use crate::filter::Filter;
use crate::store::place::Place;

/// `[min_x, min_y, max_x, max_y]`.
pub(crate) type Bounds = [f32; 4];

/// Boxes that only touch count, since bounds are rounded.
#[inline(always)]
pub(crate) fn bounds_meet(a: Bounds, b: Bounds) -> bool {
    (a[0] <= b[2]) & (b[0] <= a[2]) & (a[1] <= b[3]) & (b[1] <= a[3])
}

#[derive(Clone, Copy)]
pub(crate) struct Items<'a> {
    places: &'a [Place],
    reaches: &'a [Bounds],
    filters: &'a [Filter],
}

impl<'a> Items<'a> {
    #[inline(always)]
    pub fn new(places: &'a [Place], reaches: &'a [Bounds], filters: &'a [Filter]) -> Self {
        Self { places, reaches, filters }
    }

    pub fn slot_count(&self) -> usize {
        self.places.len()
    }

    /// Rounding never reverses the order of two sums, so boxes that met before it still do.
    #[inline(always)]
    pub fn bounds(&self, slot: u32) -> Bounds {
        let ([x, y, ..], reach) = (self.places[slot as usize].map(f32::from_bits), self.reaches[slot as usize]);
        (glam::Vec4::new(x, y, x, y) + glam::Vec4::from_array(reach)).to_array()
    }

    /// Returns the bounds that the body would have at another position.
    #[inline(always)]
    pub fn bounds_at(&self, slot: u32, glam::Vec2 { x, y }: glam::Vec2) -> Bounds {
        (glam::Vec4::new(x, y, x, y) + glam::Vec4::from_array(self.reaches[slot as usize])).to_array()
    }

    #[inline(always)]
    pub fn filter(&self, slot: u32) -> &'a Filter {
        &self.filters[slot as usize]
    }
}
