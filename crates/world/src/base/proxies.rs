//! Bodies as the broad phase and the trees see them: a box and a filter for each slot.

use glam::Vec2;

use super::simd::set_bits;
use super::{Aabb, BitSet, Filter, Slot, aabb};

#[derive(Clone, Copy)]
pub(crate) struct Proxies<'a> {
    /// Each starts with the bits of a position.
    pub records: &'a [[u32; 4]],
    /// About the position.
    pub local_bounds: &'a [Aabb],
    pub filters: &'a [Filter],
    /// How far each box is grown. Slots past its end have no margin.
    pub margins: &'a [f32],
    /// Some bodies, and by slot the boxes that replace their own: those that their predicted paths sweep.
    pub stand_ins: Option<(&'a BitSet, &'a [Aabb])>,
}

impl<'a> Proxies<'a> {
    #[inline]
    pub fn new(records: &'a [[u32; 4]], local_bounds: &'a [Aabb], filters: &'a [Filter]) -> Self {
        Self { records, local_bounds, filters, margins: &[], stand_ins: None }
    }

    pub fn slot_count(&self) -> usize {
        self.local_bounds.len()
    }

    #[inline(always)]
    pub fn bounds(&self, slot: Slot) -> Aabb {
        if let Some((members, boxes)) = self.stand_ins
            && members.contains(slot)
        {
            return boxes[slot as usize];
        }
        let [x, y, ..] = self.records[slot as usize].map(f32::from_bits);
        let local = self.local_bounds[slot as usize];
        let local = self.margins.get(slot as usize).map_or(local, |&margin| aabb::grown(local, margin));
        aabb::moved(local, Vec2::new(x, y))
    }

    /// Overwrites the start of `boxes` with those of some bodies.
    #[inline(always)]
    pub fn gather(&self, slots: &[Slot], boxes: &mut [Aabb]) {
        let plain = Self::new(self.records, self.local_bounds, self.filters);
        if self.margins.is_empty() && self.stand_ins.is_none() {
            for (bounds, &slot) in boxes.iter_mut().zip(slots) {
                *bounds = plain.bounds(slot);
            }
        } else {
            for (bounds, &slot) in boxes.iter_mut().zip(slots) {
                *bounds = self.bounds(slot);
            }
        }
    }

    /// Visits the bodies that one word of a [`BitSet`] holds, each as its bit and its own box.
    #[inline(always)]
    pub fn each_in_word(&self, number: usize, word: u64, mut visit: impl FnMut(usize, Aabb)) {
        let first = 64 * number;
        if word == u64::MAX && self.margins.len() <= first {
            let bodies = self.records[first..][..64].iter().zip(&self.local_bounds[first..][..64]);
            for (bit, (&[x, y, ..], &local)) in bodies.enumerate() {
                visit(bit, aabb::moved(local, Vec2::new(f32::from_bits(x), f32::from_bits(y))));
            }
        } else {
            let own = Self { stand_ins: None, ..*self };
            for bit in set_bits(word) {
                visit(bit, own.bounds((first + bit) as Slot));
            }
        }
    }

    #[inline(always)]
    pub fn filter(&self, slot: Slot) -> &'a Filter {
        &self.filters[slot as usize]
    }
}
