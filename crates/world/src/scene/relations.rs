//! Edits to which bodies, and which pairs, take part.

use super::Scene;
use crate::base::Slot;

impl Scene {
    pub fn set_enabled(&mut self, slot: Slot, is_enabled: bool) {
        if is_enabled != self.is_enabled(slot) {
            self.note_replaced(slot);
            self.bodies.set_enabled(slot, is_enabled);
            self.note_replaced(slot);
        }
    }

    /// The two slots must differ.
    pub fn set_ignored(&mut self, slots: [Slot; 2], is_ignored: bool) {
        self.bodies.edit_reasons(slots, |reasons| reasons.is_ignored = is_ignored);
    }

    /// Counts one more joint, or one fewer, that keeps two different bodies from being a pair.
    ///
    /// Removing a body has already dropped its counts, so taking one off afterwards does nothing.
    pub fn count_joint(&mut self, slots: [Slot; 2], is_added: bool) {
        let change = if is_added { 1 } else { -1 };
        self.bodies.edit_reasons(slots, |reasons| reasons.joints = reasons.joints.saturating_add_signed(change));
    }
}
