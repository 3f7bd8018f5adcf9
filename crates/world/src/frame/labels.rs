//! The ids, tags and layers that a frame reports.
//!
//! A frame stores only slots, and shares one table of labels with other frames until a label changes. Then a table that
//! no frame holds is brought up to date, at a cost that follows the changes and not the number of bodies.

use std::sync::Arc;

use super::label_table::{Label, LabelTable, LabelView};
use super::pool::POOL_LIMIT;
use crate::store::{Bodies, version_of};

#[derive(Default)]
pub(crate) struct Labels {
    current: Arc<LabelTable>,
    changed: Changes,
    pool: Vec<(Arc<LabelTable>, Changes)>,
}

/// The slots whose labels are out of date.
#[derive(Default)]
struct Changes {
    slots: Vec<u32>,
    all: bool,
}

impl Changes {
    fn add(&mut self, slots: &[u32], slot_count: usize) {
        self.all |= self.slots.len() + slots.len() > slot_count;
        if !self.all {
            self.slots.extend_from_slice(slots);
        }
    }

    fn for_each(&self, bodies: &Bodies, visit: impl FnMut(u32)) {
        let (all, listed) = if self.all { (bodies.slot_count() as u32, &[][..]) } else { (0, &self.slots[..]) };
        (0..all).chain(listed.iter().copied()).filter(|&slot| bodies.is_occupied(slot)).for_each(visit);
    }

    fn clear(&mut self) {
        self.slots.clear();
        self.all = false;
    }
}

/// The slots that hold another body than they did in the last frame, a bit each.
#[derive(Default)]
pub(crate) struct Reborn(Vec<u64>);

impl Reborn {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether both slots hold the bodies that they did.
    #[inline(always)]
    pub fn spares(&self, [a, b]: [u32; 2]) -> bool {
        let bit = |slot: u32| self.0.get(slot as usize / 64).map_or(0, |bits| bits >> (slot % 64) & 1);
        bit(a) | bit(b) == 0
    }
}

impl Labels {
    pub fn relabel(&mut self, slot: u32, slot_count: usize) {
        self.changed.add(&[slot], slot_count);
    }

    /// Returns the labels of the bodies as they are now, and notes which slots have other bodies than in `before`.
    pub fn publish(&mut self, bodies: &Bodies, before: LabelView<'_>, reborn: &mut Reborn) -> Arc<LabelTable> {
        reborn.0.clear();
        self.changed.for_each(bodies, |slot| {
            if before.version(slot).is_some_and(|version| version != version_of(bodies.id(slot))) {
                reborn.0.resize(before.slot_count().div_ceil(64), 0);
                reborn.0[slot as usize / 64] |= 1 << (slot % 64);
            }
        });
        if self.changed.all || !self.changed.slots.is_empty() {
            for (_, changes) in &mut self.pool {
                changes.all |= self.changed.all;
                changes.add(&self.changed.slots, bodies.slot_count());
            }
            self.changed.clear();
            let free = self.pool.iter().position(|(table, _)| Arc::strong_count(table) == 1).unwrap_or_else(|| {
                self.pool.truncate(POOL_LIMIT - 1);
                self.pool.push((Arc::default(), Changes { slots: Vec::new(), all: true }));
                self.pool.len() - 1
            });
            let (table, changes) = &mut self.pool[free];
            update(Arc::make_mut(table), changes, bodies);
            self.current = table.clone();
        }
        self.current.clone()
    }
}

fn update(table: &mut LabelTable, changes: &mut Changes, bodies: &Bodies) {
    table.resize(bodies.slot_count());
    changes.for_each(bodies, |slot| {
        let (tag, member) = (bodies.traits(slot).tag, bodies.filter(slot).member);
        table.set(slot, Label { tag, member, version: version_of(bodies.id(slot)) });
    });
    changes.clear();
}

impl Clone for Labels {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.current.clone_from(&source.current);
        self.changed.slots.clone_from(&source.changed.slots);
        self.changed.all = source.changed.all;
        // These tables describe the world that is being overwritten.
        for (_, changes) in &mut self.pool {
            changes.all = true;
        }
    }
}
