//! A sparse set: slots that can be listed in time that follows their number.

use super::Slot;
use super::buffer::clone_in_place;

/// A set of slots in no order, with constant-time changes.
#[derive(Default)]
pub(crate) struct SparseSet {
    slots: Vec<u32>,
    /// Each slot's place in `slots`. It ends at the highest slot ever listed, so an unused set costs nothing.
    places: Vec<u32>,
}
clone_in_place!(SparseSet { slots, places });

const ABSENT: u32 = u32::MAX;

impl SparseSet {
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.places.get(slot as usize).is_some_and(|&place| place != ABSENT)
    }

    /// Returns where a slot is in [`slots`](Self::slots), or a place past their end if it is not.
    #[inline]
    pub fn place(&self, slot: Slot) -> usize {
        self.places.get(slot as usize).copied().unwrap_or(ABSENT) as usize
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, listed: bool) {
        let place = self.places.get(slot as usize).copied().unwrap_or(ABSENT);
        if listed && place == ABSENT {
            if self.places.len() <= slot as usize {
                self.places.resize(slot as usize + 1, ABSENT);
            }
            self.places[slot as usize] = self.slots.len() as u32;
            self.slots.push(slot);
        } else if !listed && place != ABSENT {
            self.slots.swap_remove(place as usize);
            if let Some(&moved) = self.slots.get(place as usize) {
                self.places[moved as usize] = place;
            }
            self.places[slot as usize] = ABSENT;
        }
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self) {
        assert!(self.slots.iter().zip(0..).all(|(&slot, place)| self.places[slot as usize] == place));
        assert_eq!(self.places.iter().filter(|&&place| place != ABSENT).count(), self.slots.len());
    }
}
