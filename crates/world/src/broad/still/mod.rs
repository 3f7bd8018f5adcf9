//! The still bodies: those whose predicted path is to stay where they are for ever.
//!
//! They are never checked, and their pairs with each other are neither kept nor tested: those contacts carry over. The
//! others probe their index. Taking bodies in means building that index anew, which is put off until the idle ones have
//! wasted as much time as it will take, so a wrong guess never costs more than a small factor.

mod rebuild;

use std::sync::Arc;

use super::index::{Index, Workspace};
use super::sink::Search;
use super::{BATCH, Request};
use crate::base::{BitSet, Slot};
use rebuild::Rebuild;

/// The most steps that a body may have to go unchanged before it counts as idle.
const MOST_PATIENCE: usize = 128;
/// How many steps' worth of an idle body's cost it takes to index one.
const INDEXING_COST: usize = 2;
/// An index is dropped once it lists this many bodies for each that is still, since probes wade through them all.
const LISTED_PER_STILL: usize = 4;
/// An index that is replaced within this many steps, half of its newcomers gone, was built too eagerly.
const SHORT_LIFE: usize = 32;
/// A build slows the steps that it is spread over, so it waits this many, unless a third of its bodies are new.
const LEAST_LIFE: usize = 128;
/// The least that a step gives to a build, in bodies: about a third of a millisecond.
const LEAST_BUDGET: usize = 3 * BATCH;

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
    /// Counts the changes to `members`.
    pub edition: u64,
    /// A snapshot goes without.
    rebuild: Rebuild,
}

/// Some still bodies, and an index that lists them.
#[derive(Clone, Copy)]
pub(super) struct StillIndex<'a> {
    pub members: &'a BitSet,
    index: &'a Index,
}

impl StillIndex<'_> {
    /// Finds the pairs of one of `slots` and a member.
    pub fn probe(&self, search: &Search<'_>, slots: &[Slot], workspace: &mut Workspace) {
        let still = self.members.len();
        if still > 0 && !slots.is_empty() {
            let members = (self.index.len() > still).then_some(self.members);
            self.index.probe(&Search { members, ..*search }, slots, workspace);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// At least as many as the pairs of still bodies whose bounds overlap, which no step finds but `max_pairs` counts.
    hidden_pairs: usize,
    /// The sum, over the steps since the index was built, of the idle bodies that were not in it.
    waste: usize,
    steps: usize,
    /// How many bodies the index was built over, and how many of them were new.
    listed: usize,
    newcomers: usize,
    /// A review period lasts one step more than this.
    patience: usize,
}

impl Stills {
    pub fn current(&self) -> StillIndex<'_> {
        StillIndex { members: &self.members, index: &self.index }
    }

    /// Returns the index that has been built and waits to be taken up.
    pub fn next(&self) -> Option<StillIndex<'_>> {
        self.rebuild.ready()
    }

    pub fn hidden_pairs(&self) -> usize {
        self.tally.hidden_pairs
    }

    /// Returns how many more bodies the next index has.
    pub fn newcomers(&self) -> usize {
        self.rebuild.members.len().saturating_sub(self.members.len())
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.members.clone_from(&source.members);
        if Arc::get_mut(&mut self.index).is_some_and(|index| index.len() >= self.rebuild.index.len()) {
            // Its buffers serve the next build.
            std::mem::swap(&mut self.index, &mut self.rebuild.index);
        }
        self.index.clone_from(&source.index);
        self.idle.clone_from(&source.idle);
        self.unchanged.clone_from(&source.unchanged);
        self.tally = source.tally;
        self.edition = source.edition;
        self.rebuild.cancel();
    }

    pub fn wake_changed(&mut self, request: &Request<'_>) {
        let before = self.members.len();
        request.changed.words().chain(request.replaced.words()).for_each(|(number, word)| {
            for set in [&mut self.members, &mut self.idle, &mut self.unchanged, &mut self.rebuild.members] {
                set.remove_word(number, word);
            }
        });
        self.edition += u64::from(self.members.len() != before);
    }

    pub fn wake_all(&mut self) {
        self.members.clear();
        self.edition += 1;
        self.rebuild.cancel();
        self.tally.hidden_pairs = 0;
        self.tally.waste = 0;
    }

    /// Ends a step, and returns whether the index is still worth having. `pairs` yields the step's candidates.
    ///
    /// Unless `must_wait` is set, the caller takes up the next index as soon as it is ready.
    pub fn end_step(&mut self, request: &Request<'_>, must_wait: bool, pairs: impl Iterator<Item = [Slot; 2]>) -> bool {
        self.tally.steps = self.tally.steps.wrapping_add(1);
        if self.tally.steps.is_multiple_of(self.tally.patience + 1) {
            std::mem::swap(&mut self.idle, &mut self.unchanged);
            self.unchanged.clone_from(request.occupied);
        }
        // A new fixed body is taken to be idle at once, so that a level is indexed in the step that is slow anyway.
        let new_fixed = request.fixed.count_shared(request.replaced);
        for (number, word) in request.replaced.words() {
            for set in [&mut self.idle, &mut self.unchanged] {
                set.set_word(number, set.word(number) | word & request.fixed.word(number));
            }
        }

        let still = self.members.len();
        let idle = self.idle.len();
        let moving = request.occupied.len() - idle;
        // In probes by a moving body, indexing a fixed body saves three. Any other saves a half, since its contacts are copied.
        let worth = idle / 2 + if idle / 2 < moving { 5 * self.idle.count_shared(request.fixed) / 2 } else { 0 };
        // The margin keeps a world on the line from going back and forth.
        if still > 0 && (worth + worth / 4 < moving || self.tally.listed > LISTED_PER_STILL * still) {
            return false;
        }
        let newcomers = if worth >= moving { idle - still } else { 0 };
        self.tally.waste = self.tally.waste.saturating_add(newcomers + new_fixed.min(newcomers));
        let is_due = self.tally.steps >= LEAST_LIFE || 2 * newcomers >= still;
        // A rollback cancels a build but keeps the waste, so the budget grows until a build fits between two rollbacks.
        let urgency = (self.tally.waste / (2 * INDEXING_COST * idle + 1)).max(1).saturating_mul(newcomers);
        let mut budget = LEAST_BUDGET.max(urgency).saturating_add(new_fixed.saturating_mul(16));
        if self.rebuild.is_idle() && newcomers > 0 && is_due && self.tally.waste >= INDEXING_COST * idle {
            if !must_wait && budget >= 2 * idle {
                // One that is done at once needs no second set of buffers, unless a rollback has left a larger one.
                if self.index.len() >= self.rebuild.index.len() {
                    std::mem::swap(&mut self.index, &mut self.rebuild.index);
                }
                budget = usize::MAX;
            }
            let among_idle = pairs.filter(|&[a, b]| self.idle.contains(a) & self.idle.contains(b)).count();
            self.rebuild.start(&self.idle, self.tally.hidden_pairs.saturating_add(among_idle));
        }
        self.rebuild.advance(request, budget);
        true
    }

    /// Takes up the next index, which must be ready.
    pub fn adopt(&mut self) {
        debug_assert!(self.next().is_some());
        let Tally { steps, newcomers, mut patience, .. } = self.tally;
        if steps < SHORT_LIFE && 2 * (self.tally.listed - self.members.len()) > newcomers {
            patience = (2 * patience + 1).min(MOST_PATIENCE);
        } else if steps > SHORT_LIFE * SHORT_LIFE {
            patience /= 2;
        }
        let hidden_pairs = self.rebuild.hidden_pairs;
        self.tally = Tally {
            hidden_pairs,
            waste: 0,
            steps: 0,
            listed: self.rebuild.index.len(),
            newcomers: self.newcomers(),
            patience,
        };
        self.members.clone_from(&self.rebuild.members);
        self.edition += 1;
        std::mem::swap(&mut self.index, &mut self.rebuild.index);
        self.rebuild.cancel();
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
