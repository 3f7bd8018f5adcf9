//! Dirty flags: a set of slots, a byte each.
//!
//! Adding a slot is two plain stores. In a bit set each addition must wait for the last one to the same word.

use super::Slot;
use super::bit_set::{non_zero, slots_in};
use super::buffer::{clone_in_place, fetch};

#[derive(Default)]
pub(crate) struct DirtySet {
    /// 1 for a member, and otherwise 0.
    flags: Vec<u8>,
    /// Whether each run of 64 slots may have a member.
    runs: Vec<bool>,
}
clone_in_place!(DirtySet { flags, runs });

impl DirtySet {
    pub fn grow(&mut self, slot_count: usize) {
        self.runs.resize(slot_count.div_ceil(64), false);
        self.flags.resize(64 * self.runs.len(), 0);
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, is_member: bool) {
        self.flags[slot as usize] = is_member.into();
        self.runs[slot as usize / 64] = true;
    }

    /// Returns each slot's flag and each run's, for a loop that keeps them in registers and sets both.
    #[inline]
    pub fn flags_mut(&mut self) -> (&mut [u8], &mut [bool]) {
        (&mut self.flags, &mut self.runs)
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.flags[slot as usize] != 0
    }

    /// Yields the number and the bits of each run that may have a member, as a [`BitSet`](super::BitSet) has them.
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> + Clone {
        /// Sends the low bit of each byte to a bit of its own in the top byte.
        const PACK: u64 = 0x0102_0408_1020_4080;
        non_zero(&self.runs).map(|(number, _)| {
            let flags = &self.flags.as_chunks::<64>().0[number];
            let bytes = flags.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight).wrapping_mul(PACK) >> 56);
            (number, bytes.rev().fold(0, |word, byte| word << 8 | byte))
        })
    }

    /// Yields the slots in order.
    pub fn iter(&self) -> impl Iterator<Item = Slot> + Clone {
        self.words().flat_map(|(number, word)| slots_in(number, word))
    }

    /// See [`fetch`].
    #[inline]
    pub fn fetch(&self) -> u32 {
        fetch(&self.flags, |&flag| flag.into()) ^ fetch(&self.runs, |&run| run.into())
    }

    pub fn len(&self) -> usize {
        self.words().map(|(_, word)| word.count_ones() as usize).sum()
    }

    pub fn clear(&mut self) {
        non_zero(&self.runs).for_each(|(number, _)| self.flags.as_chunks_mut().0[number] = [0; 64]);
        self.runs.fill(false);
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self) {
        assert_eq!(self.len(), self.flags.iter().filter(|&&flag| flag != 0).count(), "a member's run is not dirty");
    }
}
