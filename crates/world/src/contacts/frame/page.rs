//! How a frame stores its contacts.

use std::ops::Range;

use crate::base::buffer::make_room;

/// Two slots, the lower first.
pub(crate) type Slots = [u32; 2];

#[inline(always)]
pub(crate) fn order_of([a, b]: Slots) -> u64 {
    // One load and a rotation.
    (u64::from(b) << 32 | u64::from(a)).rotate_left(32)
}

/// Contacts in order of their slots. The buffers are longer than `len`.
#[derive(Default)]
pub(crate) struct ContactList {
    pub slots: Vec<Slots>,
    /// The normal, then the point.
    pub spots: Vec<[f32; 4]>,
    pub depths: Vec<f32>,
    /// It may end before `len`, and the rest are zeros. So it stays empty in a world of plain shapes.
    pub parts: Vec<[u32; 2]>,
    pub len: usize,
}

impl ContactList {
    pub fn slots(&self) -> &[Slots] {
        &self.slots[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.parts.clear();
    }

    /// Sets the parts of the contacts from `at` on. No later one may have been given any.
    pub fn set_parts(&mut self, at: usize, parts: &[[u32; 2]]) {
        self.parts.reserve(self.slots.len().saturating_sub(self.parts.len()));
        self.parts.resize(at, [0; 2]);
        self.parts.extend_from_slice(parts);
    }

    #[inline(always)]
    fn copy_parts(&mut self, source: &Self, run: Range<usize>) {
        if run.start < source.parts.len() {
            self.set_parts(self.len, &source.parts[run.start..run.end.min(source.parts.len())]);
        }
    }

    /// Returns the room for `count` more contacts, which must have been made.
    #[inline(always)]
    pub fn tail(&mut self, count: usize) -> (&mut [Slots], &mut [[f32; 4]], &mut [f32]) {
        let room = self.len..self.len + count;
        (&mut self.slots[room.clone()], &mut self.spots[room.clone()], &mut self.depths[room])
    }

    /// Appends one of `source`, for which room must have been made.
    #[inline(always)]
    pub fn push(&mut self, source: &Self, at: usize) {
        let end = self.len;
        (self.slots[end], self.spots[end], self.depths[end]) = (source.slots[at], source.spots[at], source.depths[at]);
        self.copy_parts(source, at..at + 1);
        self.len += 1;
    }

    /// Appends a run of `source`, for which room must have been made.
    #[inline(always)]
    pub fn extend(&mut self, source: &Self, run: Range<usize>) {
        if !run.is_empty() {
            let (slots, spots, depths) = self.tail(run.len());
            slots.copy_from_slice(&source.slots[run.clone()]);
            spots.copy_from_slice(&source.spots[run.clone()]);
            depths.copy_from_slice(&source.depths[run.clone()]);
            self.copy_parts(source, run.clone());
            self.len += run.len();
        }
    }

    #[inline(always)]
    pub fn make_room(&mut self, len: usize) {
        make_room(&mut self.slots, len);
        make_room(&mut self.spots, len);
        make_room(&mut self.depths, len);
    }
}

#[derive(Default)]
pub(crate) struct Page {
    pub contacts: ContactList,
    pub events: Events,
    /// The places of the contacts that were tested and not carried over, and how many they are, if any was carried.
    pub tested: Vec<u32>,
    pub tested_count: Option<usize>,
}

impl Page {
    pub fn tested(&self) -> Option<&[u32]> {
        Some(&self.tested[..self.tested_count?])
    }
}

/// The buffers are longer than the counts.
#[derive(Default)]
pub(crate) struct Events {
    /// Places in the page's contacts.
    pub began: Vec<u32>,
    pub began_count: usize,
    pub ended: Vec<Slots>,
    pub ended_count: usize,
}

impl Events {
    pub fn began(&self) -> &[u32] {
        &self.began[..self.began_count]
    }

    pub fn ended(&self) -> &[Slots] {
        &self.ended[..self.ended_count]
    }
}
