//! The still bodies: those that have stopped changing. They sit in an index that the others probe.
//!
//! Taking bodies in means building that index anew. That is put off until the idle ones have wasted as much time as it
//! will take, so a wrong guess never costs more than a small factor.

use std::sync::Arc;

use super::Request;
use super::index::{Index, Workspace};
use super::sink::{Counts, Search};
use crate::base::buffer::clone_in_place;
use crate::base::{BitSet, Slot};

/// The most steps that a body may have to go unchanged before it counts as idle.
const MOST_PATIENCE: usize = 128;
/// How many steps' worth of an idle body's cost it takes to index one.
const INDEXING_COST: usize = 2;
/// Every moving body must probe the index, which costs about a third of what a body in it saves.
const MOVING_PER_STILL: usize = 3;
/// An index is dropped once it lists this many bodies for each that is still, since probes wade through them all.
const LISTED_PER_STILL: usize = 4;
/// An index that is replaced within this many steps, half of its newcomers gone, was built too eagerly.
const SHORT_LIFE: usize = 32;
/// A step that builds the index is a slow one, so fewer than one in a hundred does, unless a third of its bodies are new.
const LEAST_LIFE: usize = 128;

#[derive(Default)]
pub(super) struct Stills {
    members: BitSet,
    /// Shared, so that a snapshot neither copies nor rebuilds it. It also lists bodies that have changed since.
    index: Arc<Index>,
    /// The bodies that went unchanged through the last review period, and since.
    idle: BitSet,
    /// Those that have gone unchanged through this one so far.
    unchanged: BitSet,
    tally: Tally,
}
clone_in_place!(Stills { members, index, idle, unchanged, tally });

#[derive(Clone, Copy, Default)]
struct Tally {
    /// At least as many as the pairs of still bodies whose bounds overlap, which no step finds but `max_pairs` counts.
    hidden_pairs: usize,
    /// The sum, over the steps since the index was built, of the idle bodies that were not in it.
    waste: usize,
    steps: usize,
    newcomers: usize,
    /// A review period lasts one step more than this.
    patience: usize,
}

impl Stills {
    pub fn members(&self) -> &BitSet {
        &self.members
    }

    pub fn hidden_pairs(&self) -> usize {
        self.tally.hidden_pairs
    }

    pub fn wake_changed(&mut self, request: &Request<'_>) {
        for set in [&mut self.members, &mut self.idle, &mut self.unchanged] {
            set.remove_all(request.replaced);
        }
        for (number, word) in request.changed.words() {
            for set in [&mut self.members, &mut self.idle, &mut self.unchanged] {
                *set.word_mut(number) &= !word;
            }
        }
    }

    pub fn wake_all(&mut self) {
        self.members.clear();
        self.tally.hidden_pairs = 0;
        self.tally.waste = 0;
    }

    /// Finds the pairs of one of `slots` and a still body.
    pub fn probe(&self, search: &Search<'_>, slots: &[Slot], workspace: &mut Workspace) {
        let still = self.members.len();
        if still > 0 && !slots.is_empty() {
            let members = (self.index.len() > still).then_some(&self.members);
            self.index.probe(&Search { members, ..*search }, slots, workspace);
        }
    }

    /// Ends a step that found `pairs` pairs.
    pub fn settle(&mut self, request: &Request<'_>, pairs: usize, workspace: &mut Workspace) {
        self.tally.steps = self.tally.steps.wrapping_add(1);
        if self.tally.steps.is_multiple_of(self.tally.patience + 1) {
            self.idle.clone_from(&self.unchanged);
            self.unchanged.clone_from(request.occupied);
        }
        let still = self.members.len();
        let all = self.idle.len();
        let moving = request.occupied.len() - all;
        // The margin keeps a world on the line from going back and forth.
        let is_worthless = all * (MOVING_PER_STILL + 1) < moving || self.index.len() > LISTED_PER_STILL * still;
        if still > 0 && is_worthless {
            return self.wake_all();
        }
        if all * MOVING_PER_STILL < moving {
            return;
        }
        let newcomers = all - still;
        self.tally.waste = self.tally.waste.saturating_add(newcomers);
        let is_due = self.tally.steps >= LEAST_LIFE || 2 * newcomers >= still;
        if newcomers > 0 && is_due && self.tally.waste >= INDEXING_COST * all {
            self.rebuild(request, pairs, workspace);
        }
    }

    fn rebuild(&mut self, request: &Request<'_>, pairs: usize, workspace: &mut Workspace) {
        let Tally { hidden_pairs, steps, newcomers, mut patience, .. } = self.tally;
        let still = self.members.len();
        if steps < SHORT_LIFE && 2 * (self.index.len() - still) > newcomers {
            patience = (2 * patience + 1).min(MOST_PATIENCE);
        } else if steps > SHORT_LIFE * SHORT_LIFE {
            patience /= 2;
        }
        if Arc::get_mut(&mut self.index).is_none() {
            self.index = Arc::default();
        }
        if let Some(index) = Arc::get_mut(&mut self.index) {
            self.members.clone_from(&self.idle);
            self.members.list(index.start_over());
            index.build(request.method, &Search::new(request, &Counts::default()), workspace, true);
        }
        let hidden_pairs = pairs.saturating_add(if still > 0 { hidden_pairs } else { 0 });
        self.tally = Tally { hidden_pairs, waste: 0, steps: 0, newcomers: self.members.len() - still, patience };
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self, request: &Request<'_>) {
        assert_eq!(self.members.count_shared(&self.idle), self.members.len(), "a still body is not idle");
        assert!(self.idle.iter().all(|slot| request.occupied.contains(slot) || request.replaced.contains(slot)));
        let mut listed = BitSet::default();
        self.index.each_member(&mut |slot| listed.set(slot, true));
        assert_eq!(self.members.count_shared(&listed), self.members.len(), "a still body is not in the index");
    }
}
