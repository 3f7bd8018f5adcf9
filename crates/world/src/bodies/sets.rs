//! Which kinds of body the world holds, so that a step skips the stages that none needs.

use jostle_narrow::internal::{Basic, basic};

use super::{ColdData, Motion};
use crate::base::buffer::clone_in_place;
use crate::base::{BitSet, Filter, Slot, SparseSet};

#[derive(Default)]
pub(crate) struct BodySets {
    /// The bodies that a step moves: dynamic ones that are awake, and those with a velocity or spin that are neither fixed
    /// nor attached.
    pub driven: SparseSet,
    pub dynamic: SparseSet,
    /// Each dynamic body is in one of these two.
    pub awake: BitSet,
    pub asleep: BitSet,
    pub damped: BitSet,
    pub swept: SparseSet,
    pub sensor: BitSet,
    pub one_way: BitSet,
    pub occupied: BitSet,
    /// Each body is in one of these two. A disabled one is in no other set but `occupied` and `attached`.
    pub enabled: BitSet,
    pub disabled: BitSet,
    /// The bodies that have a parent.
    pub attached: BitSet,
    /// A copy of each filter's `fixed`: without layers, one bit a body is all that a search reads.
    pub fixed: BitSet,
    /// How many bodies have layers or a group that can rule a pair out.
    pub(super) picky: usize,
    /// How many bodies are neither points nor circles.
    pub(super) angular: usize,
}
clone_in_place!(BodySets {
    driven,
    dynamic,
    awake,
    asleep,
    damped,
    swept,
    sensor,
    one_way,
    occupied,
    enabled,
    disabled,
    attached,
    fixed,
    picky,
    angular
});

impl BodySets {
    /// Returns whether layers and groups let every pair count.
    pub fn none_is_picky(&self) -> bool {
        self.picky == 0
    }

    pub fn all_round(&self) -> bool {
        self.angular == 0
    }

    pub(super) fn enter(&mut self, slot: Slot, cold: &ColdData, filter: &Filter, motion: &Motion) {
        self.occupied.set(slot, true);
        self.picky += usize::from(filter.is_picky());
        self.angular += usize::from(!is_round(cold));
        if self.disabled.contains(slot) {
            return;
        }
        self.enabled.set(slot, true);
        self.update_driven(slot, cold, filter, motion);
        self.dynamic.set(slot, cold.mass.is_some());
        self.awake.set(slot, cold.mass.is_some());
        self.damped.set(slot, cold.tuning().damping != [0.0; 2]);
        self.swept.set(slot, cold.swept);
        self.sensor.set(slot, cold.sensor);
        self.one_way.set(slot, cold.one_way.is_some());
        self.fixed.set(slot, filter.fixed);
    }

    pub(super) fn leave(&mut self, slot: Slot, cold: &ColdData, filter: &Filter) {
        for set in [&mut self.driven, &mut self.dynamic, &mut self.swept] {
            set.set(slot, false);
        }
        for set in [&mut self.awake, &mut self.asleep, &mut self.damped, &mut self.sensor, &mut self.one_way] {
            set.set(slot, false);
        }
        self.occupied.set(slot, false);
        self.enabled.set(slot, false);
        self.fixed.set(slot, false);
        self.picky -= usize::from(filter.is_picky());
        self.angular -= usize::from(!is_round(cold));
    }

    pub(super) fn update_driven(&mut self, slot: Slot, cold: &ColdData, filter: &Filter, motion: &Motion) {
        let is_driven =
            if cold.mass.is_some() { !self.asleep.contains(slot) } else { !filter.fixed && motion.is_moving() };
        self.driven.set(slot, is_driven && self.enabled.contains(slot) && !self.attached.contains(slot));
    }
}

fn is_round(cold: &ColdData) -> bool {
    matches!(basic(&cold.shape), Some(Basic::Round { .. }))
}
