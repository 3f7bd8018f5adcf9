//! Bodies as the broad phase and the trees see them: a box and a filter for each slot.

use glam::Vec2;

use super::{Aabb, Filter, Slot, aabb};

#[derive(Clone, Copy)]
pub(crate) struct Proxies<'a> {
    /// Each starts with the bits of a position.
    pub records: &'a [[u32; 4]],
    /// About the position.
    pub local_bounds: &'a [Aabb],
    pub filters: &'a [Filter],
}

impl<'a> Proxies<'a> {
    pub fn slot_count(&self) -> usize {
        self.local_bounds.len()
    }

    #[inline(always)]
    pub fn bounds(&self, slot: Slot) -> Aabb {
        let [x, y, ..] = self.records[slot as usize].map(f32::from_bits);
        aabb::moved(self.local_bounds[slot as usize], Vec2::new(x, y))
    }

    #[inline(always)]
    pub fn filter(&self, slot: Slot) -> &'a Filter {
        &self.filters[slot as usize]
    }
}
