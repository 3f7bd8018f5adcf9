//! Holds what the vector tests find as bits, which is cheaper than making pairs of them on the spot.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::shard::CROWD;
use crate::base::simd::{count_lanes, store};
use crate::broad::sink::{Overflow, SLOT, Search, Sink};

const CAPACITY: usize = 1024;
/// Leaves room for what a vector of entries, or one probe, can add.
const FULL: usize = CAPACITY - CROWD;

/// In each row, a body meets the entry at `start + n` for each set bit `n`.
pub(super) struct Hits {
    slots: [u32; CAPACITY],
    starts: [u32; CAPACITY],
    bits: [u32; CAPACITY],
    len: usize,
}

impl Hits {
    #[inline(always)]
    pub fn new() -> Self {
        Self { slots: [0; CAPACITY], starts: [0; CAPACITY], bits: [0; CAPACITY], len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, slot: u32, start: usize, bits: u32) {
        let at = self.len % CAPACITY;
        (self.slots[at], self.starts[at], self.bits[at]) = (slot, start as u32, bits);
        self.len += usize::from(bits != 0);
    }

    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, slots: S::u32s, starts: S::u32s, bits: S::u32s) {
        let (any, at) = (!bits.simd_eq(0), self.len);
        store(slots.compress(any), &mut self.slots, at);
        store(starts.compress(any), &mut self.starts, at);
        store(bits.compress(any), &mut self.bits, at);
        self.len += count_lanes::<S>(any);
    }

    #[inline(always)]
    pub fn drain_if_full(&mut self, entry_slots: &[u32], search: &Search<'_>, sink: &mut Sink) -> Result<(), Overflow> {
        if self.len < FULL { Ok(()) } else { self.drain(entry_slots, search, sink) }
    }

    /// Makes the pairs, one from each row in each round, so that no branch depends on how many a row has.
    #[inline(always)]
    pub fn drain(&mut self, entry_slots: &[u32], search: &Search<'_>, sink: &mut Sink) -> Result<(), Overflow> {
        while self.len > 0 {
            let (firsts, seconds) = sink.extend(std::mem::take(&mut self.len));
            for ((at, first), second) in (0..CAPACITY).zip(firsts).zip(seconds) {
                let (slot, start, bits) = (self.slots[at], self.starts[at], self.bits[at]);
                (*first, *second) = (slot & SLOT, entry_slots[(start + bits.trailing_zeros()) as usize] & SLOT);
                self.push(slot, start as usize, bits & bits.wrapping_sub(1));
            }
        }
        sink.pause(search)
    }
}
