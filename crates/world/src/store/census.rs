//! Which kinds of body the world holds, so that a step skips the stages that none needs.

use super::place::{Form, form};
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
    picky: usize,
    /// How many bodies are neither points nor circles.
    angular: usize,
}
clone_in_place!(Census { driven, dynamic, swept, picky, angular });

impl Census {
    /// Returns whether layers and groups let every pair count.
    pub fn none_is_picky(&self) -> bool {
        self.picky == 0
    }

    pub fn all_round(&self) -> bool {
        self.angular == 0
    }

    pub(super) fn enter(&mut self, slot: u32, traits: &Traits, filter: &Filter, motion: &Motion) {
        self.update_driven(slot, traits, filter, motion);
        self.dynamic.set(slot, traits.mass.is_some());
        self.swept.set(slot, traits.swept);
        self.picky += usize::from(filter.is_picky());
        self.angular += usize::from(form(&traits.shape) != Form::Round);
    }

    pub(super) fn leave(&mut self, slot: u32, traits: &Traits, filter: &Filter) {
        for roster in [&mut self.driven, &mut self.dynamic, &mut self.swept] {
            roster.set(slot, false);
        }
        self.picky -= usize::from(filter.is_picky());
        self.angular -= usize::from(form(&traits.shape) != Form::Round);
    }

    pub(super) fn update_driven(&mut self, slot: u32, traits: &Traits, filter: &Filter, motion: &Motion) {
        self.driven.set(slot, traits.mass.is_some() || (!filter.fixed && motion.is_moving()));
    }
}
