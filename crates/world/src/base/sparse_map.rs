//! A sparse map: values for a few of the slots.

use super::buffer::clone_in_place;
use super::{Slot, SparseSet};

/// It is in no order, and takes four bytes for each slot up to the highest that has had a value.
#[derive(Default)]
pub(crate) struct SparseMap<T> {
    keys: SparseSet,
    /// In the order of the keys.
    values: Vec<T>,
}
clone_in_place!(SparseMap<T> { keys, values });

impl<T: Default> SparseMap<T> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.values.get(self.keys.place(slot))
    }

    /// Returns a slot's value, which starts as the default.
    pub fn entry(&mut self, slot: Slot) -> &mut T {
        if !self.keys.contains(slot) {
            self.keys.set(slot, true);
            self.values.push(T::default());
        }
        &mut self.values[self.keys.place(slot)]
    }

    pub fn remove(&mut self, slot: Slot) -> Option<T> {
        let value = self.keys.contains(slot).then(|| self.values.swap_remove(self.keys.place(slot)));
        self.keys.set(slot, false);
        value
    }

    #[cfg(any(feature = "serde", feature = "_instrument"))]
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        self.keys.slots().iter().copied().zip(&self.values)
    }
}
