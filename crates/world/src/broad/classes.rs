//! An index for each value of the layers, for when most neighbors are bodies that cannot meet.
//!
//! One index for all drops the pairs that do not count after finding them. Separate indexes never form such pairs, and a
//! class that does not meet itself, such as bullets, needs none: it only probes. Whichever costs less is used.

use super::BroadPhase;
use super::index::{Goal, Index, Workspace};
use super::sink::Search;
use crate::base::buffer::exactly;
use crate::base::{Filter, Proxies};

/// 64 values of the layers, each fixed or not.
const MAX_CLASSES: usize = 128;
// What each job takes, in units of finding and dropping one pair.
const SORTING_COST: usize = 1;
const INDEXING_COST: usize = 4;
const PROBING_COST: usize = 2;
/// To build or probe an index at all.
const SETUP_COST: usize = 128;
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

    /// Finds the pairs among `slots`, or returns false if the single index should.
    pub fn pair_up(
        &mut self,
        broad_phase: BroadPhase,
        search: &Search<'_>,
        slots: &[u32],
        workspace: &mut Workspace,
    ) -> bool {
        self.steps = (self.steps + 1) % RETRY_STEPS;
        if self.steps == 0 {
            (self.dropped, self.too_costly) = (0, 0);
        }
        let single_cost = INDEXING_COST * slots.len() + self.dropped;
        if single_cost <= self.too_costly {
            return false;
        }
        let cost = if self.sort(search.proxies, slots) { SORTING_COST * slots.len() + self.cost() } else { usize::MAX };
        if cost >= single_cost {
            self.too_costly = cost;
            return false;
        }

        for (nth, &class) in self.order.iter().enumerate() {
            let (filter, index) = (&self.filters[class], &mut self.indexes[class]);
            let probers = self.order[nth + 1..].iter().filter(|&&later| self.filters[later].meets(filter));
            let is_probed = probers.clone().next().is_some();
            index.start_over().extend_from_slice(&self.slots[class]);
            match (filter.meets(filter), is_probed) {
                (true, true) => index.build(broad_phase, Goal::PairsAndProbes, search, workspace),
                (true, false) => index.build(broad_phase, Goal::Pairs, search, workspace),
                (false, true) => index.build(broad_phase, Goal::Probes, search, workspace),
                (false, false) => {}
            }
            probers.for_each(|&later| index.probe(search, &self.slots[later], workspace));
        }
        true
    }

    /// Sorts the bodies into classes. Returns false if there is only one, or too many.
    fn sort(&mut self, proxies: Proxies<'_>, slots: &[u32]) -> bool {
        const EMPTY: u8 = u8::MAX;
        let mut table = [EMPTY; 4 * MAX_CLASSES];
        self.filters.clear();
        let mut rest = slots;
        while let Some(&first) = rest.first() {
            let filter = Filter { group: 0, ..*proxies.filter(first) };
            // Bodies of a kind are often inserted together.
            let is_alike = |other: &Filter| {
                (other.member == filter.member) & (other.mask == filter.mask) & (other.fixed == filter.fixed)
            };
            let len = 1 + rest[1..].iter().take_while(|&&slot| is_alike(proxies.filter(slot))).count();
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
            let class = &mut self.slots[usize::from(table[at])];
            if len == 1 {
                class.push(first)
            } else {
                class.extend_from_slice(&rest[..len])
            }
            rest = &rest[len..];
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

    /// Returns what the classes' indexes and probes would cost.
    fn cost(&self) -> usize {
        let meet = |a: usize, b: usize| self.filters[a].meets(&self.filters[b]);
        let cost_of = |(nth, &class): (usize, &usize)| {
            let len = self.slots[class].len();
            let is_indexed = self.order[nth..].iter().any(|&later| meet(class, later));
            let probed = self.order[..nth].iter().filter(|&&earlier| meet(earlier, class)).count();
            usize::from(is_indexed) * (SETUP_COST + INDEXING_COST * len) + probed * (SETUP_COST + PROBING_COST * len)
        };
        self.order.iter().enumerate().map(cost_of).sum()
    }
}

/// The top bits of a product with 2^64 over the golden ratio, which every bit of the layers reaches.
fn hash(filter: &Filter) -> usize {
    ((filter.member ^ filter.mask.rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 55) as usize
}
