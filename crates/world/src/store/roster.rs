//! A set of slots that can be listed.

use crate::buffer::clone_in_place;

/// A set of slots in no order, with constant-time changes.
#[derive(Default)]
pub(crate) struct Roster {
    slots: Vec<u32>,
    /// Each slot's place in `slots`. It ends at the highest slot ever listed, so an unused roster costs nothing.
    places: Vec<u32>,
}
clone_in_place!(Roster { slots, places });

const ABSENT: u32 = u32::MAX;

impl Roster {
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.places.get(slot as usize).is_some_and(|&place| place != ABSENT)
    }

    #[inline]
    pub(super) fn set(&mut self, slot: u32, listed: bool) {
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
}
