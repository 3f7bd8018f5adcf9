//! Which kinds of body the world holds, so that a step skips the stages that none needs.

use super::roster::Roster;
use crate::body::{Motion, Traits};
use crate::buffer::clone_in_place;
use crate::filter::Filter;

#[derive(Default)]
pub(crate) struct Census {
    /// The bodies that a step moves: dynamic ones, and those with a velocity or spin that are not fixed.
    pub driven: Roster,
    pub dynamic: Roster,
    pub swept: Roster,
    /// How many bodies are fixed or have a picky filter.
    selective: usize,
}
clone_in_place!(Census { driven, dynamic, swept, selective });

impl Census {
    /// Returns whether every pair of bodies counts.
    pub fn all_meet(&self) -> bool {
        self.selective == 0
    }

    pub(super) fn enter(&mut self, slot: u32, traits: &Traits, filter: &Filter, motion: &Motion) {
        self.update_driven(slot, traits, filter, motion);
        self.dynamic.set(slot, traits.mass.is_some());
        self.swept.set(slot, traits.swept);
        self.selective += usize::from(filter.fixed || filter.is_picky());
    }

    pub(super) fn leave(&mut self, slot: u32, filter: &Filter) {
        for roster in [&mut self.driven, &mut self.dynamic, &mut self.swept] {
            roster.set(slot, false);
        }
        self.selective -= usize::from(filter.fixed || filter.is_picky());
    }

    pub(super) fn update_driven(&mut self, slot: u32, traits: &Traits, filter: &Filter, motion: &Motion) {
        self.driven.set(slot, traits.mass.is_some() || (!filter.fixed && motion.is_moving()));
    }
}
