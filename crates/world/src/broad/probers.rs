//! Finds the bodies that need not be indexed, because no two of them can meet: bullets, as a rule.

use super::Items;
use super::sample::sample;
use crate::buffer::first;
use crate::filter::Filter;

#[derive(Default)]
pub(super) struct Probers {
    slots: Vec<u32>,
    len: usize,
}

impl Probers {
    pub fn slots(&self) -> &[u32] {
        &self.slots[..self.len]
    }

    /// Splits `awake` into probers and `others`, and returns whether any two of the others may meet.
    pub fn split(&mut self, items: Items<'_>, awake: &[u32], has_layers: bool, others: &mut Vec<u32>) -> bool {
        self.len = 0;
        let Some(layers) = has_layers.then(|| aloof_layers(items, awake)).flatten() else {
            others.extend_from_slice(awake);
            return true;
        };
        let (probers, mut len) = (first(&mut self.slots, awake.len()), 0);
        for &slot in awake {
            if keeps_to(items.filter(slot), layers) {
                probers[len] = slot;
                len += 1;
            } else {
                others.push(slot);
            }
        }
        self.len = len;
        let all = others.iter().fold(Filter::NOBODY, |all, &slot| all.union(items.filter(slot)));
        all.meets(&all)
    }
}

/// Whether the body is on no other layers than these, and meets none of them. No two such bodies meet.
#[inline(always)]
fn keeps_to(filter: &Filter, layers: u64) -> bool {
    (filter.member & !layers) | (filter.mask & layers) == 0
}

/// Returns layers that at least a third of the bodies keep to, if it finds any.
fn aloof_layers(items: Items<'_>, awake: &[u32]) -> Option<u64> {
    /// The chance that so many tries all miss a majority is under 1%.
    const TRIES: usize = 8;
    let filters = sample(awake).map(|slot| items.filter(slot));
    let keeping_to = |layers| filters.clone().filter(|filter| keeps_to(filter, layers)).count();
    let (mut best, mut most) = (0, 0);
    for filter in filters.clone().filter(|filter| filter.member & filter.mask == 0).take(TRIES) {
        for layers in [filter.member, filter.member | best] {
            let count = if layers == best { most } else { keeping_to(layers) };
            if count > most {
                (best, most) = (layers, count);
            }
        }
    }
    (3 * most > filters.count()).then_some(best)
}
