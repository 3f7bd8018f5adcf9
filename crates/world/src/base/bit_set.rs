//! A set of slots, a bit each, for work on 64 at a time.

use super::Slot;
use super::buffer::clone_in_place;
use super::simd::set_bits;

/// It ends at the highest slot ever held, so an unused set costs nothing.
#[derive(Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
}
clone_in_place!(BitSet { words });

impl BitSet {
    /// Returns the bits of the 64 slots from `64 * number` on.
    #[inline]
    pub fn word(&self, number: usize) -> u64 {
        self.words.get(number).copied().unwrap_or(0)
    }

    #[inline]
    pub fn word_mut(&mut self, number: usize) -> &mut u64 {
        if self.words.len() <= number {
            self.words.resize(number + 1, 0);
        }
        &mut self.words[number]
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.word(slot as usize / 64) >> (slot % 64) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, is_member: bool) {
        if is_member != self.contains(slot) {
            *self.word_mut(slot as usize / 64) ^= 1 << (slot % 64);
        }
    }

    /// Makes it hold at least every slot below `slot_count`.
    pub fn fill(&mut self, slot_count: usize) {
        self.words.clear();
        self.words.resize(slot_count.div_ceil(64), u64::MAX);
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        self.words.iter().zip(&other.words).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    pub fn add_all(&mut self, other: &Self) {
        self.words.resize(self.words.len().max(other.words.len()), 0);
        self.words.iter_mut().zip(&other.words).for_each(|(own, other)| *own |= other);
    }

    pub fn remove_all(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(own, other)| *own &= !other);
    }

    /// Yields the slots in order.
    pub fn iter(&self) -> impl Iterator<Item = Slot> + Clone {
        self.words.iter().enumerate().flat_map(|(number, &word)| slots_in(number, word))
    }

    /// Overwrites `slots` with the members, in order.
    pub fn list(&self, slots: &mut Vec<Slot>) {
        super::buffer::clear_for(slots, self.len());
        for (number, &word) in self.words.iter().enumerate() {
            let start = 64 * number as Slot;
            if word == u64::MAX { slots.extend(start..start + 64) } else { slots.extend(slots_in(number, word)) }
        }
    }
}

#[inline]
pub(super) fn slots_in(number: usize, word: u64) -> impl Iterator<Item = Slot> + Clone {
    set_bits(word).map(move |bit| (64 * number + bit) as Slot)
}
