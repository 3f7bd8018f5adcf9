//! A set of slots, a bit each, for work on 64 at a time.

use std::ops::BitOr;

use super::Slot;
use super::buffer::clone_in_place;
use super::simd::set_bits;

/// Empty words are skipped this many at a time, so that a few members among many slots cost next to nothing.
const STRIDE: usize = 16;

/// It ends at the highest slot ever held, so an unused set costs nothing.
#[derive(Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
    len: usize,
}
clone_in_place!(BitSet { words, len });

impl BitSet {
    /// Returns the bits of the 64 slots from `64 * number` on.
    #[inline]
    pub fn word(&self, number: usize) -> u64 {
        self.words.get(number).copied().unwrap_or(0)
    }

    /// Overwrites the bits of the 64 slots from `64 * number` on.
    #[inline]
    pub fn set_word(&mut self, number: usize, word: u64) {
        let old = self.word(number);
        if word != old {
            self.words.resize(self.words.len().max(number + 1), 0);
            self.words[number] = word;
            self.len = self.len + word.count_ones() as usize - old.count_ones() as usize;
        }
    }

    /// Lets `edit` change the words, of which there are then at least `count`.
    pub fn edit_words(&mut self, count: usize, edit: impl FnOnce(&mut [u64])) {
        self.words.resize(self.words.len().max(count), 0);
        edit(&mut self.words);
        self.len = non_zero(&self.words).map(|(_, word)| word.count_ones() as usize).sum();
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.word(slot as usize / 64) >> (slot % 64) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, is_member: bool) {
        if is_member != self.contains(slot) {
            self.words.resize(self.words.len().max(slot as usize / 64 + 1), 0);
            self.words[slot as usize / 64] ^= 1 << (slot % 64);
            self.len = if is_member { self.len + 1 } else { self.len - 1 };
        }
    }

    /// Makes it hold at least every slot below `slot_count`.
    pub fn fill(&mut self, slot_count: usize) {
        self.edit_words(slot_count.div_ceil(64), |words| words.fill(u64::MAX));
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Yields the number and the bits of each word that has a member.
    #[inline]
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> + Clone {
        let words = if self.is_empty() { &[][..] } else { &self.words };
        non_zero(words)
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        let (fewer, more) = if self.len < other.len { (self, other) } else { (other, self) };
        fewer.words().map(|(number, word)| (word & more.word(number)).count_ones() as usize).sum()
    }

    pub fn add_all(&mut self, other: &Self) {
        other.words().for_each(|(number, word)| self.set_word(number, self.word(number) | word));
    }

    pub fn remove_all(&mut self, other: &Self) {
        other.words().for_each(|(number, word)| self.remove_word(number, word));
    }

    #[inline]
    pub fn remove_word(&mut self, number: usize, word: u64) {
        self.set_word(number, self.word(number) & !word);
    }

    /// Makes it hold the members of `all` that are not in `except`.
    pub fn set_difference(&mut self, all: &Self, except: &Self) {
        self.clone_from(all);
        if !except.is_empty() {
            self.edit_words(0, |words| words.iter_mut().zip(&except.words).for_each(|(own, other)| *own &= !other));
        }
    }

    /// Yields the slots in order.
    pub fn iter(&self) -> impl Iterator<Item = Slot> + Clone {
        self.words().flat_map(|(number, word)| slots_in(number, word))
    }

    /// Overwrites `slots` with the members, in order.
    pub fn list(&self, slots: &mut Vec<Slot>) {
        super::buffer::clear_for(slots, self.len());
        self.words().for_each(|(number, word)| {
            let start = 64 * number as Slot;
            if word == u64::MAX { slots.extend(start..start + 64) } else { slots.extend(slots_in(number, word)) }
        });
    }
}

/// Yields each value that is not zero, with its place.
#[inline]
pub(super) fn non_zero<T: Copy + Default + PartialEq + BitOr<Output = T>>(
    values: &[T],
) -> impl Iterator<Item = (usize, T)> + Clone {
    let zero = T::default();
    let (whole, rest) = values.as_chunks::<STRIDE>();
    let busy =
        whole.iter().enumerate().filter(move |(_, chunk)| chunk.iter().fold(zero, |any, &value| any | value) != zero);
    let chunks = busy.map(|(number, chunk)| (number, &chunk[..])).chain([(whole.len(), rest)]);
    chunks
        .flat_map(|(number, chunk)| (number * STRIDE..).zip(chunk.iter().copied()))
        .filter(move |&(_, value)| value != zero)
}

#[inline]
pub(super) fn slots_in(number: usize, word: u64) -> impl Iterator<Item = Slot> + Clone {
    set_bits(word).map(move |bit| (64 * number + bit) as Slot)
}
