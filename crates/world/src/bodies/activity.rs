//! What changes about a dynamic body besides its motion: the forces on it, and how near it is to sleep.

use glam::Vec2;

use super::Bodies;
use crate::base::buffer::clone_in_place;
use crate::base::{BitSet, Slot};

/// The user's force and torque, for the next step.
pub(crate) type Load = [f32; 3];

/// Where a body has stayed, and for how many steps. The place means nothing while that is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Calm {
    pub position: Vec2,
    pub angle: f32,
    pub steps: u8,
}

/// Its columns end at the highest slot that has needed them.
#[derive(Default)]
pub(crate) struct Activity {
    loads: Vec<Load>,
    calms: Vec<Calm>,
    /// The bodies whose edit must wake someone: sleepers, and what they lie near. It may hold a few more.
    watched: BitSet,
    /// The watched bodies that have been edited or removed since the last step began.
    disturbed: Vec<Slot>,
}
clone_in_place!(Activity { loads, calms, watched, disturbed });

impl Activity {
    #[inline]
    pub fn load(&self, slot: Slot) -> Load {
        self.loads.get(slot as usize).copied().unwrap_or_default()
    }

    /// Returns false if no body has a load.
    pub fn has_loads(&self) -> bool {
        !self.loads.is_empty()
    }

    pub fn set_load(&mut self, slot: Slot, load: Load) {
        if load != self.load(slot) {
            self.loads.resize(self.loads.len().max(slot as usize + 1), Load::default());
            self.loads[slot as usize] = load;
            self.disturb(slot);
        }
    }

    pub fn clear_loads(&mut self) {
        self.loads.clear();
    }

    #[inline]
    pub fn calm(&self, slot: Slot) -> Calm {
        self.calms.get(slot as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn set_calm(&mut self, slot: Slot, calm: Calm) {
        if self.calms.len() <= slot as usize {
            if calm.steps == 0 {
                return;
            }
            self.calms.resize(slot as usize + 1, Calm::default());
        }
        self.calms[slot as usize] = calm;
    }

    pub(super) fn map_positions(&mut self, map: &impl Fn(Vec2) -> Vec2) {
        self.calms.iter_mut().filter(|calm| calm.steps > 0).for_each(|calm| calm.position = map(calm.position));
    }

    pub fn watch(&mut self, slot: Slot) {
        self.watched.set(slot, true);
    }

    #[cfg(feature = "_instrument")]
    pub fn is_watched(&self, slot: Slot) -> bool {
        self.watched.contains(slot)
    }

    #[inline(always)]
    pub fn disturb(&mut self, slot: Slot) {
        if self.watched.contains(slot) {
            self.note_disturbed(slot);
        }
    }

    #[cold]
    fn note_disturbed(&mut self, slot: Slot) {
        self.watched.set(slot, false);
        self.disturbed.push(slot);
    }

    pub fn disturbed(&self) -> &[Slot] {
        &self.disturbed
    }

    pub fn clear_disturbed(&mut self) {
        self.disturbed.clear();
    }

    /// Watches again the bodies that a refused step has disturbed.
    pub fn undo_disturbances(&mut self) {
        self.disturbed.drain(..).for_each(|slot| self.watched.set(slot, true));
    }

    /// Forgets a body that is no longer there, or no longer dynamic.
    pub(super) fn reset(&mut self, slot: Slot) {
        self.set_load(slot, Load::default());
        self.set_calm(slot, Calm::default());
    }
}

impl Bodies {
    #[inline]
    pub fn is_asleep(&self, slot: Slot) -> bool {
        self.sets.asleep.contains(slot)
    }

    /// Takes a dynamic body out of the steps, or puts it back. One that has been removed or redefined is already back.
    pub fn set_asleep(&mut self, slot: Slot, is_asleep: bool) {
        if is_asleep != self.is_asleep(slot) {
            self.activity.set_calm(slot, Calm::default());
            self.activity.watched.set(slot, is_asleep);
            self.sets.asleep.set(slot, is_asleep);
            self.sets.awake.set(slot, !is_asleep);
            self.sets.driven.set(slot, !is_asleep);
        }
    }
}
