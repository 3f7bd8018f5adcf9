//! The broad phase: finds the pairs whose bounds may overlap. It knows boxes, filters and slots, never shapes.

mod across;
mod boxes;
mod candidates;
mod classes;
mod grid;
mod index;
mod kept;
mod near_pairs;
mod sample;
mod sink;
mod sort_pairs;
mod still;
mod strips;
mod survey;
mod tree_search;

use crate::base::buffer::exactly;
use crate::base::simd::{VectorWidth, dispatch};
use crate::base::{BitSet, DirtySet, ExcludedPairs, HighWater, Proxies, Slot, Wrap};
use candidates::Candidates;
use classes::Classes;
use index::{Goal, Index, ThreadScratch, Workspace};
use kept::{Kept, Searched};
pub(crate) use near_pairs::{NearPairs, PairBuffer};
pub(crate) use sink::Overflow;
use sink::{Check, Counts, Exclusions, Search};
use still::Stills;
pub(crate) use survey::Survey;

/// How a world finds the pairs that may touch. Both ways give the same results, to the bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BroadPhase {
    /// A uniform grid that picks its own cell size, and keeps pairs from step to step. As a rule it is the faster.
    #[default]
    Grid,
    /// Sorting along x, within horizontal strips.
    SweepAndPrune,
}

/// The bodies in one task. Their working data fits in a core's own cache.
const BATCH: usize = 1 << 14;
/// Up to this many moving bodies, testing every pair is quicker than sorting them.
const FEW: usize = 64;

/// The bodies and the settings, for one step.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub proxies: Proxies<'a>,
    pub wrap: &'a Wrap,
    /// The bodies that take part.
    pub occupied: &'a BitSet,
    pub excluded: &'a ExcludedPairs,
    pub fixed: &'a BitSet,
    /// The bodies whose box or filter may differ from the last step's.
    pub changed: &'a DirtySet,
    /// The slots that a body has entered or left, or whose body has a new shape, filter or excluded pair.
    pub replaced: &'a BitSet,
    /// Whether any body's layers or group can rule a pair out.
    pub has_layers: bool,
    /// Whether all are circles or points, whose pairs are the cheapest to test.
    pub all_round: bool,
    pub method: BroadPhase,
    pub width: VectorWidth,
    pub max_pairs: usize,
}

impl<'a> Request<'a> {
    /// Returns the limit on pairs with their margins, which is wide enough that only a flood of them reaches it.
    fn max_near_pairs(&self) -> usize {
        self.max_pairs.saturating_mul(2).saturating_add(self.occupied.len().saturating_mul(16)).saturating_add(1 << 20)
    }

    /// Returns what may rule out a pair of one of these bodies and any other.
    fn exclusions(&self, bodies: &BitSet) -> Exclusions<'a> {
        match self.has_layers {
            true => Exclusions::Any,
            false if bodies.count_shared(self.fixed) > 0 => Exclusions::Fixed(self.fixed),
            false => Exclusions::None,
        }
    }
}

/// Finds each step's candidate pairs. What it keeps between steps steers only its speed.
///
/// A body is still, on its predicted path, or loose. Only the loose ones are searched for: among themselves, and in the
/// indexes of the other two kinds.
#[derive(Default)]
pub(crate) struct PairFinder {
    stills: Stills,
    kept: Kept,
    searched: Searched,
    classes: Classes,
    index: Index,
    /// Once a list has taken over from it, a very large search soon gives its buffers back.
    high_water: HighWater<16, { 1 << 18 }>,
}

/// The buffers of one step's search, which any finder can use.
#[derive(Default)]
pub(crate) struct SearchScratch {
    /// The bodies that are not still, and those of them that are loose, which `slots` lists.
    moving: BitSet,
    loose: BitSet,
    slots: Vec<Slot>,
    workspace: Workspace,
}

impl SearchScratch {
    /// Returns how many bodies the last search looked at.
    pub fn active(&self) -> usize {
        self.moving.len()
    }
}

/// A snapshot takes only the still bodies, which may be a whole level.
impl Clone for PairFinder {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.stills.copy_from(&source.stills);
        self.kept.start_over();
    }
}

impl PairFinder {
    /// Finds the [`NearPairs`], and returns about how many they are.
    pub fn find(&mut self, request: &Request<'_>, scratch: &mut SearchScratch) -> Result<usize, Overflow> {
        if self.high_water.is_excessive(self.searched.bodies) {
            (self.index, *scratch) = Default::default();
        }
        self.stills.wake_changed(request);
        if self.kept.begin_step(request) {
            self.stills.adopt();
        }
        let room = request.max_pairs.checked_sub(self.stills.hidden_pairs().saturating_add(self.kept.len()));
        if let Some(found) = room.and_then(|room| self.search(request, room, false, scratch).ok()) {
            return Ok(found + self.kept.len());
        }

        // The quick search may overcount, so only an exact one over all bodies can refuse a step.
        self.stills.wake_all();
        self.kept.fail();
        let exact = Request { proxies: Proxies { margins: &[], ..request.proxies }, ..*request };
        let mut found = self.search(&exact, request.max_pairs, true, scratch);
        if found.is_ok() && !request.proxies.margins.is_empty() {
            found = self.search(request, request.max_near_pairs(), true, scratch);
        }
        if found.is_err() {
            // The buffers have grown to hold the limit.
            self.release_scratch();
            *scratch = SearchScratch::default();
        }
        found
    }

    /// Gives back all that a snapshot goes without.
    pub fn release_scratch(&mut self) {
        *self = self.clone();
    }

    pub fn near_pairs<'a>(&'a self, scratch: &'a SearchScratch, width: VectorWidth) -> NearPairs<'a> {
        NearPairs { fresh: &scratch.workspace.candidates, kept: self.kept.pages(), age: self.kept.age(), width }
    }

    /// Returns the bodies that have not changed, and whose pairs with each other are left out of the candidates.
    pub fn still(&self) -> &BitSet {
        self.stills.current().members
    }

    /// Returns a number that changes whenever [`still`](Self::still) does.
    pub fn still_edition(&self) -> u64 {
        self.stills.edition
    }

    /// Ends a step, and does a share of the work on the next still index and the next list.
    pub fn settle(&mut self, request: &Request<'_>, scratch: &SearchScratch) {
        let pairs = scratch.workspace.candidates.iter().chain(self.kept.pages().iter().flat_map(|page| page.iter()));
        if !self.stills.end_step(request, self.kept.is_busy(), pairs) {
            self.stills.wake_all();
            self.kept.stop();
        }
        // A list has its bodies' pairs with the still bodies of its own day, so a new still index must wait for a new
        // list, unless it takes so many out of this one that starting again is cheaper.
        if self.stills.next().is_some() && (!self.kept.is_busy() || 4 * self.stills.newcomers() > scratch.active()) {
            self.kept.stop();
            return self.stills.adopt();
        }
        self.kept.end_step(request, (&scratch.moving, self.searched), self.stills.current(), self.stills.next());
    }

    fn search(
        &mut self,
        request: &Request<'_>,
        limit: usize,
        exact: bool,
        scratch: &mut SearchScratch,
    ) -> Result<usize, Overflow> {
        let Self { stills, kept, classes, index, .. } = self;
        let SearchScratch { moving, loose, slots, workspace } = scratch;
        moving.set_difference(request.occupied, stills.current().members);
        loose.set_difference(moving, kept.on_path());
        loose.list(slots);
        let counts = &Counts::default();
        let exclusions = request.exclusions(loose);
        let search = Search {
            exclusions,
            check: if exact { Check::Exact } else { Check::None },
            limits: [limit, usize::MAX],
            ..Search::new(request, counts)
        };
        workspace.candidates.clear(request.proxies.slot_count(), request.wrap);
        let may_use_classes = slots.len() > FEW && !matches!(exclusions, Exclusions::None);
        let by_class = may_use_classes && classes.pair_up(request.method, &search, slots, workspace);
        if slots.len() <= FEW {
            test_every_pair(&search, slots, workspace);
            if !request.wrap.is_open() {
                index.pair_across(slots, &search, workspace);
            }
        } else if !by_class {
            index.start_over().extend_from_slice(slots);
            index.build(request.method, Goal::Pairs, &search, workspace);
            classes.note_dropped(counts.dropped());
        }
        stills.current().probe(&search, slots, workspace);
        kept.probe(&search, slots, workspace);
        self.searched = Searched { bodies: slots.len(), formed: counts.formed(), kept: counts.kept(), by_class };
        search.within_limit()
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self, request: &Request<'_>) {
        self.stills.validate(request);
        self.kept.validate(request, self.still());
    }
}

fn test_every_pair(search: &Search<'_>, slots: &[Slot], workspace: &mut Workspace) {
    let ThreadScratch { sink, boxes, .. } = &mut exactly(&mut workspace.threads, 1)[0];
    boxes.fill(slots.iter().map(|&slot| (search.proxies.bounds(slot), slot)));
    sink.collect(
        search,
        &mut workspace.candidates.outputs(1)[0],
        |sink| dispatch!(search.width.0, simd => boxes.test_all(simd, search, slots.len(), sink)),
    );
}
