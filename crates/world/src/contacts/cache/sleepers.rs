//! The islands that sleep, each with the pairs that it will need again. No step looks at them until one wakes.

use std::ops::Range;

use super::pairs::{AwakePairs, CachedContact, NearPair};
use crate::base::Slot;
use crate::base::buffer::clone_in_place;

/// Where an island's entries are in the three lists.
#[derive(Clone, Default)]
struct Extent {
    bodies: Range<usize>,
    near: Range<usize>,
    contacts: Range<usize>,
}

/// Each list is in order.
#[derive(Clone, Copy)]
pub(crate) struct SleepingIsland<'a> {
    pub bodies: &'a [Slot],
    pub near: &'a [NearPair],
    pub contacts: &'a [CachedContact],
}

/// No result depends on the order of the islands, or on their numbers.
#[derive(Default)]
pub(crate) struct Sleepers {
    /// One that has woken has no bodies.
    islands: Vec<Extent>,
    bodies: Vec<Slot>,
    near: Vec<NearPair>,
    contacts: Vec<CachedContact>,
    /// By slot: one more than the number of the island that lists it, or 0.
    numbers: Vec<u32>,
    /// How many entries of the lists belong to islands that have woken.
    woken: usize,
}
clone_in_place!(Sleepers { islands, bodies, near, contacts, numbers, woken });

impl Sleepers {
    pub fn is_empty(&self) -> bool {
        self.islands.is_empty()
    }

    #[inline]
    pub fn number_of(&self, slot: Slot) -> Option<usize> {
        self.numbers.get(slot as usize)?.checked_sub(1).map(|number| number as usize)
    }

    pub fn island(&self, number: usize) -> SleepingIsland<'_> {
        let Extent { bodies, near, contacts } = self.islands[number].clone();
        SleepingIsland { bodies: &self.bodies[bodies], near: &self.near[near], contacts: &self.contacts[contacts] }
    }

    /// Yields each island with its number.
    pub fn iter(&self) -> impl Iterator<Item = (usize, SleepingIsland<'_>)> {
        (0..self.islands.len()).map(|number| (number, self.island(number))).filter(|(_, each)| !each.bodies.is_empty())
    }

    pub fn push(&mut self, island: SleepingIsland<'_>) {
        fn append<T: Copy>(list: &mut Vec<T>, entries: &[T]) -> Range<usize> {
            list.extend_from_slice(entries);
            list.len() - entries.len()..list.len()
        }
        self.islands.push(Extent {
            bodies: append(&mut self.bodies, island.bodies),
            near: append(&mut self.near, island.near),
            contacts: append(&mut self.contacts, island.contacts),
        });
        let slot_count = island.bodies.last().map_or(0, |&slot| slot as usize + 1);
        self.numbers.resize(self.numbers.len().max(slot_count), 0);
        island.bodies.iter().for_each(|&slot| self.numbers[slot as usize] = self.islands.len() as u32);
    }

    /// Appends an island's pairs to `awake`, which is then out of order, and visits its bodies.
    pub fn take(&mut self, number: usize, awake: &mut AwakePairs, mut visit: impl FnMut(Slot)) {
        let Extent { bodies, near, contacts } = std::mem::take(&mut self.islands[number]);
        self.woken += bodies.len() + near.len() + contacts.len();
        awake.near.extend_from_slice(&self.near[near]);
        awake.contacts.extend_from_slice(&self.contacts[contacts]);
        for &slot in &self.bodies[bodies] {
            self.numbers[slot as usize] = 0;
            visit(slot);
        }
    }

    /// Closes the gaps once they are half of the lists. That renumbers the islands.
    pub fn compact(&mut self) {
        fn shift<T: Copy>(list: &mut [T], range: &mut Range<usize>, end: &mut usize) {
            list.copy_within(range.clone(), *end);
            *range = *end..*end + range.len();
            *end = range.end;
        }
        if 2 * self.woken <= self.bodies.len() + self.near.len() + self.contacts.len() {
            return;
        }
        self.islands.retain(|island| !island.bodies.is_empty());
        let mut ends = [0; 3];
        for (number, island) in (1..).zip(&mut self.islands) {
            shift(&mut self.bodies, &mut island.bodies, &mut ends[0]);
            shift(&mut self.near, &mut island.near, &mut ends[1]);
            shift(&mut self.contacts, &mut island.contacts, &mut ends[2]);
            self.bodies[island.bodies.clone()].iter().for_each(|&slot| self.numbers[slot as usize] = number);
        }
        self.bodies.truncate(ends[0]);
        self.near.truncate(ends[1]);
        self.contacts.truncate(ends[2]);
        self.woken = 0;
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self, bodies: &crate::bodies::Bodies) {
        let activity = &bodies.activity;
        let is_heeded = |slot: Slot| activity.is_watched(slot) || activity.disturbed().contains(&slot);
        let mut count = 0;
        for (number, island) in self.iter() {
            assert!(island.bodies.is_sorted_by(|a, b| a < b));
            assert!(island.near.is_sorted_by(|a, b| a.slots() < b.slots()));
            assert!(island.contacts.is_sorted_by(|a, b| a.key() < b.key()));
            for &slot in island.bodies {
                assert!(self.number_of(slot) == Some(number) && is_heeded(slot), "slot {slot}");
                let is_still = bodies.is_asleep(slot) && !bodies.motion(slot).is_moving();
                assert!(is_still || activity.disturbed().contains(&slot), "slot {slot}");
            }
            assert!(island.near.iter().flat_map(NearPair::slots).all(is_heeded));
            count += island.bodies.len();
        }
        assert_eq!(count, self.numbers.iter().filter(|&&number| number != 0).count());
        assert!(bodies.sets.asleep.iter().all(|slot| self.number_of(slot).is_some()));
    }
}
