//! The id, tag and layers of the body in each slot.

use crate::base::Slot;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Label {
    pub tag: u64,
    pub member: u64,
    pub version: u32,
}

/// The versions lie apart, so that a reader of ids alone draws a fifth of the table through the cache.
#[derive(Clone, Default)]
pub(crate) struct LabelTable {
    versions: Vec<u32>,
    tags_and_members: Vec<[u64; 2]>,
}

/// A table's slices, which a loop can keep in registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct LabelView<'a> {
    versions: &'a [u32],
    tags_and_members: &'a [[u64; 2]],
}

impl LabelTable {
    pub fn resize(&mut self, slot_count: usize) {
        self.versions.resize(slot_count, 0);
        self.tags_and_members.resize(slot_count, [0; 2]);
    }

    pub fn set(&mut self, slot: Slot, Label { tag, member, version }: Label) {
        (self.versions[slot as usize], self.tags_and_members[slot as usize]) = (version, [tag, member]);
    }

    #[inline]
    pub fn view(&self) -> LabelView<'_> {
        LabelView { versions: &self.versions, tags_and_members: &self.tags_and_members }
    }
}

impl LabelView<'_> {
    #[inline]
    pub fn slot_count(self) -> usize {
        self.versions.len()
    }

    #[inline(always)]
    pub fn version(self, slot: Slot) -> Option<u32> {
        self.versions.get(slot as usize).copied()
    }

    /// Cannot panic, so the compiler drops the look-ups for whatever the caller does not read.
    #[inline(always)]
    pub fn label(self, slot: Slot) -> Label {
        let [tag, member] = self.tags_and_members.get(slot as usize).copied().unwrap_or_default();
        Label { tag, member, version: self.version(slot).unwrap_or_default() }
    }
}
