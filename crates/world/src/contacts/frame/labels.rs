//! The ids, tags and layers that a frame reports.
//!
//! A frame stores only slots, and shares one table of labels with other frames until a label changes. Then a table that
//! no frame holds is brought up to date, at a cost that follows the changes and not the number of bodies.

use std::sync::Arc;

use super::label_table::{Label, LabelTable, LabelView};
use super::pool::POOL_LIMIT;
use crate::base::{BitSet, Slot, version_of};
use crate::bodies::Bodies;

#[derive(Default)]
pub(crate) struct Labels {
    current: Arc<LabelTable>,
    /// Each table, and the slots in which it is out of date, or `None` if that is all of them.
    pool: Vec<(Arc<LabelTable>, Option<BitSet>)>,
}

impl Labels {
    /// Returns the labels of the bodies as they are now, and notes which slots have other bodies than in `before`.
    pub fn publish(&mut self, bodies: &Bodies, before: LabelView<'_>, reused: &mut BitSet) -> Arc<LabelTable> {
        reused.clear();
        if bodies.replaced.is_empty() {
            return self.current.clone();
        }
        for slot in bodies.replaced.iter().filter(|&slot| bodies.is_occupied(slot)) {
            reused.set(slot, before.version(slot).is_some_and(|version| version != version_of(bodies.id(slot))));
        }
        self.pool.iter_mut().filter_map(|(_, stale)| stale.as_mut()).for_each(|stale| stale.add_all(&bodies.replaced));
        let free = self.pool.iter().position(|(table, _)| Arc::strong_count(table) == 1).unwrap_or_else(|| {
            self.pool.truncate(POOL_LIMIT - 1);
            self.pool.push(Default::default());
            self.pool.len() - 1
        });
        let (table, stale) = &mut self.pool[free];
        update(Arc::make_mut(table), stale.as_ref().unwrap_or(&bodies.sets.occupied), bodies);
        stale.get_or_insert_default().clear();
        self.current = table.clone();
        self.current.clone()
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self, bodies: &Bodies) {
        for slot in bodies.sets.occupied.iter().filter(|&slot| !bodies.replaced.contains(slot)) {
            assert_eq!(self.current.view().label(slot), label(bodies, slot), "slot {slot}");
        }
    }
}

fn label(bodies: &Bodies, slot: Slot) -> Label {
    Label { tag: bodies.cold(slot).tag, member: bodies.filter(slot).member, version: version_of(bodies.id(slot)) }
}

fn update(table: &mut LabelTable, stale: &BitSet, bodies: &Bodies) {
    table.resize(bodies.slot_count());
    let slots = stale.iter().take_while(|&slot| (slot as usize) < bodies.slot_count());
    slots.filter(|&slot| bodies.is_occupied(slot)).for_each(|slot| table.set(slot, label(bodies, slot)));
}

impl Clone for Labels {
    fn clone(&self) -> Self {
        Self { current: self.current.clone(), pool: Vec::new() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.current.clone_from(&source.current);
        // These tables describe the world that is being overwritten.
        self.pool
            .iter_mut()
            .filter_map(|(_, stale)| stale.as_mut())
            .for_each(|stale| stale.fill(source.current.view().slot_count()));
    }
}
