//! The broad phase: finds the pairs whose bounds may overlap. It knows boxes, filters and slots, never shapes.

mod boxes;
mod candidates;
mod classes;
mod grid;
mod index;
mod sample;
mod sink;
mod still;
mod strips;
mod tree_search;

use crate::base::buffer::{Scratch, clone_in_place, exactly};
use crate::base::simd::{VectorWidth, dispatch};
use crate::base::{BitSet, DirtySet, Proxies, Slot};
pub(crate) use candidates::Candidates;
use classes::Classes;
use index::{Index, ThreadScratch, Workspace};
pub(crate) use sink::Overflow;
use sink::{Counts, Exclusions, Search};
use still::Stills;

/// How a world finds the pairs that may touch. Both ways give the same results, to the bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BroadPhase {
    /// A uniform grid that picks its own cell size. As a rule it is the faster.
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
    pub occupied: &'a BitSet,
    pub fixed: &'a BitSet,
    /// The bodies whose box or filter may differ from the last step's.
    pub changed: &'a DirtySet,
    /// The slots that a body has entered or left, or whose body has a new shape or filter.
    pub replaced: &'a BitSet,
    /// Whether any body's layers or group can rule a pair out.
    pub has_layers: bool,
    pub method: BroadPhase,
    pub width: VectorWidth,
    pub max_pairs: usize,
}

/// Finds each step's candidate pairs. What it keeps between steps steers only its speed.
#[derive(Default)]
pub(crate) struct PairFinder {
    stills: Stills,
    scratch: Scratch<Buffers>,
}
clone_in_place!(PairFinder { stills, scratch });

#[derive(Default)]
struct Buffers {
    /// The bodies that are not still, as a set and as a list.
    moving: BitSet,
    slots: Vec<Slot>,
    classes: Classes,
    index: Index,
    workspace: Workspace,
}

impl PairFinder {
    /// Finds, once each, the pairs that count, may overlap and are not of two still bodies. Returns how many.
    pub fn find(&mut self, request: &Request<'_>) -> Result<usize, Overflow> {
        self.stills.wake_changed(request);
        // The quick search may overcount, so only an exact one over all bodies can refuse a step.
        let found = self.search(request, false).or_else(|Overflow| {
            self.stills.wake_all();
            self.search(request, true)
        });
        if found.is_err() {
            // The buffers have grown to hold the limit.
            self.scratch = Scratch::default();
        }
        found
    }

    pub fn candidates(&self) -> &Candidates {
        &self.scratch.0.workspace.candidates
    }

    /// Returns the bodies that have not changed, and whose pairs with each other are left out of the candidates.
    pub fn still(&self) -> &BitSet {
        self.stills.members()
    }

    /// Returns how many bodies the last search looked at.
    pub fn active(&self) -> usize {
        self.scratch.0.slots.len()
    }

    /// Ends a step that found `pairs` pairs.
    pub fn settle(&mut self, request: &Request<'_>, pairs: usize) {
        self.stills.settle(request, pairs, &mut self.scratch.0.workspace);
    }

    fn search(&mut self, request: &Request<'_>, exact: bool) -> Result<usize, Overflow> {
        let Buffers { moving, slots, classes, index, workspace } = &mut self.scratch.0;
        moving.clone_from(request.occupied);
        moving.remove_all(self.stills.members());
        moving.list(slots);
        let exclusions = match request.has_layers {
            true => Exclusions::Any,
            false if moving.count_shared(request.fixed) > 0 => Exclusions::Fixed(request.fixed),
            false => Exclusions::None,
        };
        let counts = &Counts::default();
        let limit = request.max_pairs.checked_sub(self.stills.hidden_pairs()).ok_or(Overflow)?;
        let search = Search { exclusions, check_bounds: exact, limit, ..Search::new(request, counts) };
        workspace.candidates.clear(request.proxies.slot_count());
        if slots.len() <= FEW {
            test_every_pair(&search, slots, workspace);
        } else if matches!(exclusions, Exclusions::None) || !classes.pair_up(request.method, &search, slots, workspace)
        {
            index.start_over().extend_from_slice(slots);
            index.pair_up(request.method, &search, workspace, false);
            classes.note_dropped(counts.dropped());
        }
        self.stills.probe(&search, slots, workspace);
        search.within_limit()
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self, request: &Request<'_>) {
        self.stills.validate(request);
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
