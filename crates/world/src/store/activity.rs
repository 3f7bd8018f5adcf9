//! Which bodies a step must look at.
//!
//! A body is awake or resting. Any change wakes it. A resting body sits in an index that is not rebuilt, and its
//! contacts with other resting bodies carry over. No result depends on which a body is.

use crate::buffer::clone_in_place;
use crate::filter::Filter;

// A slot's state. From `CHANGED` to `OLDEST` it is awake, and counts the steps since its last change.
pub(crate) const RESTING: u8 = 0;
const CHANGED: u8 = 1;
const OLDEST: u8 = 253;
/// Empty, but still on the awake list.
const GONE: u8 = 254;
const VACANT: u8 = 255;

/// A pass over every slot's byte runs on vectors, and beats following a list that names more than one in this many.
const DENSE: usize = 16;

#[derive(Default)]
pub(crate) struct Activity {
    states: Vec<u8>,
    awake: Vec<u32>,
    any_gone: bool,
    resting: usize,
    fixed_may_be_awake: bool,
}
clone_in_place!(Activity { states, awake, any_gone, resting, fixed_may_be_awake });

impl Activity {
    pub fn states(&self) -> &[u8] {
        &self.states
    }

    /// Returns the awake slots, in no order. Between steps it may name empty ones.
    pub fn awake(&self) -> &[u32] {
        &self.awake
    }

    pub fn resting(&self) -> usize {
        self.resting
    }

    /// If not, no pair that a step finds is of two fixed bodies.
    pub fn fixed_may_be_awake(&self) -> bool {
        self.fixed_may_be_awake
    }

    pub(super) fn note_awake(&mut self, filter: &Filter) {
        self.fixed_may_be_awake |= filter.fixed;
    }

    /// Returns whether the body has changed, or was inserted, since the last step.
    #[inline]
    pub fn has_changed(&self, slot: u32) -> bool {
        self.states[slot as usize] == CHANGED
    }

    pub(super) fn insert(&mut self, slot: u32) {
        if self.states.len() <= slot as usize {
            self.states.resize(slot as usize + 1, VACANT);
        }
        if std::mem::replace(&mut self.states[slot as usize], CHANGED) == VACANT {
            self.awake.push(slot);
        }
    }

    pub(super) fn remove(&mut self, slot: u32) {
        let state = &mut self.states[slot as usize];
        if *state == RESTING {
            (*state, self.resting) = (VACANT, self.resting - 1);
        } else {
            (*state, self.any_gone) = (GONE, true);
        }
    }

    /// Returns whether this is the body's first change since the last step.
    #[inline(always)]
    pub(super) fn change(&mut self, slot: u32, filters: &[Filter]) -> bool {
        let before = std::mem::replace(&mut self.states[slot as usize], CHANGED);
        if before == RESTING {
            self.wake(slot, filters);
        }
        before != CHANGED
    }

    #[cold]
    fn wake(&mut self, slot: u32, filters: &[Filter]) {
        self.note_awake(&filters[slot as usize]);
        self.resting -= 1;
        self.awake.push(slot);
    }

    /// Takes the empty slots off the awake list.
    pub fn purge(&mut self) {
        if std::mem::take(&mut self.any_gone) {
            self.awake.retain(|&slot| {
                let state = &mut self.states[slot as usize];
                *state += u8::from(*state == GONE);
                *state != VACANT
            });
        }
    }

    /// Ends a step, and returns how many awake bodies have gone more than `patience` steps without a change.
    pub fn age(&mut self, patience: u8) -> usize {
        let age = |state: &mut u8| {
            *state += u8::from((CHANGED..OLDEST).contains(state));
            u8::from(is_idle(*state, patience))
        };
        if self.awake.len() * DENSE > self.states.len() {
            // Few enough at a time that the count fits a byte.
            self.states.chunks_mut(128).map(|states| usize::from(states.iter_mut().map(age).sum::<u8>())).sum()
        } else {
            self.awake.iter().map(|&slot| usize::from(age(&mut self.states[slot as usize]))).sum()
        }
    }

    pub(super) fn settle(&mut self, patience: u8, filters: &[Filter], resting: &mut Vec<u32>) {
        self.awake.clear();
        resting.clear();
        for (slot, state) in (0..).zip(&mut self.states) {
            if *state == RESTING || is_idle(*state, patience) {
                *state = RESTING;
                resting.push(slot);
            } else if *state != VACANT {
                self.awake.push(slot);
            }
        }
        self.resting = resting.len();
        self.fixed_may_be_awake = self.awake.iter().any(|&slot| filters[slot as usize].fixed);
    }

    pub fn wake_all(&mut self) {
        for (slot, state) in (0..).zip(&mut self.states).filter(|(_, state)| **state == RESTING) {
            *state = OLDEST;
            self.awake.push(slot);
        }
        self.fixed_may_be_awake |= std::mem::take(&mut self.resting) > 0;
    }
}

#[inline(always)]
fn is_idle(state: u8, patience: u8) -> bool {
    (state > CHANGED + patience) & (state <= OLDEST)
}
