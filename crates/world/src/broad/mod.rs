//! The broad phase: finds the pairs whose bounds may overlap. It knows boxes, filters and slots, never shapes.

mod boxes;
mod classes;
mod found;
mod grid;
mod index;
mod items;
mod probers;
mod sample;
mod sink;
mod strips;
mod tree;
mod tree_search;

use fearless_simd::dispatch;

use crate::buffer::exactly;
use crate::world::Settings;
use classes::Classes;
pub(crate) use found::Found;
pub(crate) use index::Index;
use index::{Bench, Tools};
pub(crate) use items::{Bounds, Items, bounds_meet};
use probers::Probers;
pub(crate) use sink::{Exclusions, Overflow};
use sink::{Search, Tally};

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
/// Up to this many awake bodies, testing every pair is quicker than sorting them.
const FEW: usize = 64;

pub(crate) struct Request<'a> {
    pub items: Items<'a>,
    pub awake: &'a [u32],
    /// The index of the resting bodies, and each slot's state if some of its members have woken since.
    pub resting: Option<(&'a Index, Option<&'a [u8]>)>,
    pub exclusions: Exclusions<'a>,
    /// Whether to drop the pairs whose bounds only nearly overlap.
    pub exact: bool,
    pub limit: usize,
    pub settings: &'a Settings,
}

#[derive(Default)]
pub(crate) struct PairFinder {
    classes: Classes,
    probers: Probers,
    /// The awake bodies that are not probers.
    moving: Index,
    tools: Tools,
}

impl PairFinder {
    /// Finds, once each, the pairs that count and have an awake body, and returns how many.
    pub fn find(&mut self, request: Request<'_>) -> Result<usize, Overflow> {
        let Request { items, awake, resting, exclusions, exact, limit, settings } = request;
        let (tally, width) = (&Tally::default(), settings.width);
        let search = Search { items, width, exclusions, check_bounds: exact, states: None, tally, limit };
        self.tools.found.clear(items.slot_count());
        if awake.len() <= FEW {
            self.test_every_pair(&search, awake);
        } else if matches!(exclusions, Exclusions::None)
            || !self.classes.pair_up(settings.broad_phase, &search, awake, &mut self.tools)
        {
            self.find_among(settings.broad_phase, &search, awake);
            self.classes.note_dropped(tally.dropped());
        }
        if let Some((index, states)) = resting.filter(|_| !awake.is_empty()) {
            index.probe(&Search { states, ..search }, awake, &mut self.tools);
        }
        search.within_limit()
    }

    pub fn found(&self) -> &Found {
        &self.tools.found
    }

    /// Builds an index over its members, to be probed for many steps.
    pub fn index_resting(&mut self, index: &mut Index, items: Items<'_>, settings: &Settings) {
        let (tally, width) = (&Tally::default(), settings.width);
        let search =
            Search { items, width, exclusions: Exclusions::None, check_bounds: false, states: None, tally, limit: 0 };
        index.build(settings.broad_phase, &search, &mut self.tools, true);
    }

    fn find_among(&mut self, broad_phase: BroadPhase, search: &Search<'_>, awake: &[u32]) {
        let has_layers = matches!(search.exclusions, Exclusions::Any);
        let others_meet = self.probers.split(search.items, awake, has_layers, self.moving.start_over());
        let probers = self.probers.slots();
        if others_meet {
            self.moving.pair_up(broad_phase, search, &mut self.tools, !probers.is_empty());
        } else {
            self.moving.build(broad_phase, search, &mut self.tools, false);
        }
        if !probers.is_empty() {
            self.moving.probe(search, probers, &mut self.tools);
        }
    }

    fn test_every_pair(&mut self, search: &Search<'_>, awake: &[u32]) {
        let Bench { sink, boxes, .. } = &mut exactly(&mut self.tools.benches, 1)[0];
        boxes.fill(awake.iter().map(|&slot| (search.items.bounds(slot), slot)));
        sink.collect(
            search,
            &mut self.tools.found.parcels(1)[0],
            |sink| dispatch!(search.width.0, simd => boxes.test_all(simd, search, awake.len(), sink)),
        );
    }
}
