//! How a frame stores its contacts.

use crate::buffer::make_room;

/// A page holds the contacts whose first body is in one run of 2^14 slots. The work for so many fits in a core's own
/// cache, and pages can be filled at the same time.
pub(crate) const PAGE_BITS: u32 = 14;

/// Two slots, the lower first.
pub(crate) type Slots = [u32; 2];

#[inline(always)]
pub(crate) fn order_of([a, b]: Slots) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

/// Contacts in order of their slots. The buffers are longer than `len`.
#[derive(Default)]
pub(crate) struct ContactList {
    pub slots: Vec<Slots>,
    /// The normal, then the point.
    pub spots: Vec<[f32; 4]>,
    pub depths: Vec<f32>,
    pub len: usize,
}

impl ContactList {
    pub fn slots(&self) -> &[Slots] {
        &self.slots[..self.len]
    }

    #[inline(always)]
    pub fn copy(&mut self, to: usize, source: &Self, from: usize) {
        (self.slots[to], self.spots[to], self.depths[to]) =
            (source.slots[from], source.spots[from], source.depths[from]);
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
