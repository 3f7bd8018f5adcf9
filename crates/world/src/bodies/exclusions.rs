//! What keeps a body out of pairs besides its filter: being disabled, and the pairs that are excluded one by one.

use super::{Bodies, Calm};
use crate::base::{ExcludedPairs, Reasons, Slot};

impl Bodies {
    /// A disabled body is in none of the sets that a step reads, so to a step it is not dynamic either.
    #[inline]
    pub fn is_enabled(&self, slot: Slot) -> bool {
        self.sets.enabled.contains(slot)
    }

    /// Returns whether something other than their filters keeps two bodies from being a pair.
    #[inline]
    pub fn is_excluded(&self, slots @ [a, b]: [Slot; 2]) -> bool {
        let disabled = &self.sets.disabled;
        (!disabled.is_empty() && (disabled.contains(a) || disabled.contains(b))) || self.excluded.contains(slots)
    }

    /// Returns whether two bodies are a pair.
    #[inline]
    pub fn counts(&self, slots @ [a, b]: [Slot; 2]) -> bool {
        self.filter(a).meets(self.filter(b)) && !self.is_excluded(slots)
    }

    pub fn excluded_pairs(&self) -> &ExcludedPairs {
        &self.excluded
    }

    /// It must be a change. The body leaves as a removed one does, or comes as a new one does.
    pub fn set_enabled(&mut self, slot: Slot, is_enabled: bool) {
        self.sets.disabled.set(slot, !is_enabled);
        self.redefine(slot, self.cold(slot).clone(), *self.filter(slot));
        self.activity.set_calm(slot, Calm::default());
        if is_enabled {
            self.restart_path(slot);
        }
    }

    /// Changes why a pair of two different bodies does not count.
    pub fn edit_reasons(&mut self, slots @ [a, b]: [Slot; 2], edit: impl FnOnce(&mut Reasons)) {
        let was_excluded = self.excluded.contains(slots);
        let mut reasons = self.excluded.reasons(slots);
        edit(&mut reasons);
        self.excluded.set_reasons(slots, reasons);
        if self.excluded.contains(slots) != was_excluded {
            // One body is enough, and the other may be a floor that a whole level touches.
            self.renew_pairs(if self.filter(a).fixed { b } else { a });
            for slot in slots.into_iter().filter(|&slot| self.sets.dynamic.contains(slot)) {
                self.activity.disturb(slot);
            }
        }
    }

    /// Has the next step find a body's pairs afresh.
    pub(super) fn renew_pairs(&mut self, slot: Slot) {
        self.will_change(slot);
        self.replaced.set(slot, true);
    }
}
