//! An index for each value of the layers, for when most neighbors are bodies that cannot meet.
//!
//! One index for all is quicker as a rule, and drops the pairs that do not count after finding them. Once it has
//! dropped more than separate indexes would cost, those take over, and never form such pairs.

use super::index::{Index, Tools};
use super::sink::Search;
use super::{BroadPhase, Items};
use crate::buffer::exactly;
use crate::filter::Filter;

/// 64 values of the layers, each fixed or not.
const MAX_CLASSES: usize = 128;
/// Sorting a body into its class, or having it probe another, takes about as long as finding and dropping this many pairs.
const COST_IN_PAIRS: usize = 2;
/// The single index is tried again this often, so that under one step in a hundred is slow for it.
const RETRY_STEPS: usize = 128;

#[derive(Default)]
pub(super) struct Classes {
    filters: Vec<Filter>,
    /// Each class's bodies.
    slots: Vec<Vec<u32>>,
    indexes: Vec<Index>,
    /// Of two classes that meet, the later in this order probes the earlier.
    order: Vec<usize>,
    /// How many pairs the single index dropped when it was last used.
    dropped: usize,
    /// What separate indexes were last found to cost, if that was too much.
    too_costly: usize,
    steps: usize,
}

impl Classes {
    pub fn note_dropped(&mut self, dropped: usize) {
        self.dropped = dropped;
    }

    /// Finds the pairs among `awake`, or returns false if the single index should.
    pub fn pair_up(&mut self, broad_phase: BroadPhase, search: &Search<'_>, awake: &[u32], tools: &mut Tools) -> bool {
        self.steps = (self.steps + 1) % RETRY_STEPS;
        if self.steps == 0 {
            (self.dropped, self.too_costly) = (0, 0);
        }
        if self.dropped <= self.too_costly.max(2 * COST_IN_PAIRS * awake.len()) {
            return false;
        }
        let cost =
            if self.sort(search.items, awake) { COST_IN_PAIRS * (2 * awake.len() + self.probes()) } else { usize::MAX };
        if cost >= self.dropped {
            self.too_costly = cost;
            return false;
        }

        for (nth, &class) in self.order.iter().enumerate() {
            let (filter, index) = (&self.filters[class], &mut self.indexes[class]);
            let probers = self.order[nth + 1..].iter().filter(|&&later| self.filters[later].meets(filter));
            let is_probed = probers.clone().next().is_some();
            index.start_over().extend_from_slice(&self.slots[class]);
            if filter.meets(filter) {
                index.pair_up(broad_phase, search, tools, is_probed);
            } else if is_probed {
                index.build(broad_phase, search, tools, false);
            }
            probers.for_each(|&later| index.probe(search, &self.slots[later], tools));
        }
        true
    }

    /// Sorts the bodies into classes. Returns false if there is only one, or too many.
    fn sort(&mut self, items: Items<'_>, awake: &[u32]) -> bool {
        const EMPTY: u8 = u8::MAX;
        let mut table = [EMPTY; 4 * MAX_CLASSES];
        self.filters.clear();
        for &slot in awake {
            let filter = Filter { group: 0, ..*items.filter(slot) };
            let mut at = hash(&filter) % table.len();
            while table[at] != EMPTY && self.filters[usize::from(table[at])] != filter {
                at = (at + 1) % table.len();
            }
            if table[at] == EMPTY {
                let class = self.filters.len();
                if class == MAX_CLASSES {
                    return false;
                }
                table[at] = class as u8;
                self.filters.push(filter);
                exactly(&mut self.slots, class + 1)[class].clear();
            }
            self.slots[usize::from(table[at])].push(slot);
        }
        exactly(&mut self.indexes, self.filters.len());

        // A class that meets itself is indexed anyway, so the fewer probe the more. Otherwise the fewer are indexed.
        self.order.clear();
        self.order.extend(0..self.filters.len());
        self.order.sort_unstable_by_key(|&class| {
            let (filter, len) = (&self.filters[class], self.slots[class].len() as isize);
            if filter.meets(filter) { -len } else { len }
        });
        self.filters.len() > 1
    }

    /// Returns how many times a body would probe an index.
    fn probes(&self) -> usize {
        let probed = |nth: usize, class: usize| {
            self.order[..nth].iter().filter(|&&earlier| self.filters[earlier].meets(&self.filters[class])).count()
        };
        self.order.iter().enumerate().map(|(nth, &class)| probed(nth, class) * self.slots[class].len()).sum()
    }
}

/// The top bits of a product with 2^64 over the golden ratio, which every bit of the layers reaches.
fn hash(filter: &Filter) -> usize {
    ((filter.member ^ filter.mask.rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 55) as usize
}
