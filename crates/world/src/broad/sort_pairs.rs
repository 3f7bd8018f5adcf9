//! Puts a page's pairs in order, which is what makes a frame independent of how they were found.

use super::Candidates;
use crate::base::buffer::first;
use crate::base::simd::{VectorWidth, dispatch};
use crate::base::{PAGE_BITS, counting_sort};

/// Up to this many, comparing is quicker than clearing the counts of a radix sort.
const FEW: usize = 48;
/// The widest digit whose counts and open cache lines fit in a first-level cache.
const MAX_DIGIT_BITS: u32 = 11;
/// The one pass over the top digit may have a bucket for each body of a page, since more buckets save rounds of swaps.
const MAX_TOP_BITS: u32 = 14;
/// So many rounds of swaps cost what the radix passes that they replace do.
const MAX_ROUNDS: u32 = 64;
/// About how many keys are swapped at a time.
const RUN: usize = 1024;

#[derive(Default)]
pub(super) struct PairSorter {
    /// Keys of half the size sort faster, and serve up to 2^18 slots.
    short: [Vec<u32>; 2],
    long: [Vec<u64>; 2],
    counts: Vec<u32>,
    sorted: [Vec<u32>; 2],
    len: usize,
}

impl PairSorter {
    /// Returns the lower and the higher slot of each pair, once.
    pub fn sort(&mut self, width: VectorWidth, found: &Candidates, page: usize) -> [&[u32]; 2] {
        let len = found.on_page(page).map(<[u64]>::len).sum();
        let mut sorted = self.sorted.each_mut().map(|slots| first(slots, len));
        let counts = first(&mut self.counts, len.min(1 << MAX_TOP_BITS) * 2 + 1);
        if found.slot_bits() + PAGE_BITS <= u32::BITS {
            dispatch!(width.0, _simd => sort(found, page, |key| key as u32, &mut self.short, counts, &mut sorted));
        } else {
            dispatch!(width.0, _simd => sort(found, page, |key| key, &mut self.long, counts, &mut sorted));
        }
        self.len = if found.may_repeat { dispatch!(width.0, _simd => drop_repeats(&mut sorted)) } else { len };
        self.sorted()
    }

    /// Returns what [`sort`](Self::sort) last did.
    pub fn sorted(&self) -> [&[u32]; 2] {
        self.sorted.each_ref().map(|slots| &slots[..self.len])
    }
}

#[inline(always)]
fn sort<Key: Copy + Default + Ord + Into<u64>>(
    found: &Candidates,
    page: usize,
    shorten: impl Fn(u64) -> Key,
    buffers: &mut [Vec<Key>; 2],
    counts: &mut [u32],
    [lower, higher]: &mut [&mut [u32]; 2],
) {
    let (len, slot_bits, mut filled) = (lower.len(), found.slot_bits(), 0);
    let [mut keys, mut spare] = buffers.each_mut().map(|keys| first(keys, len));
    for part in found.on_page(page) {
        keys[filled..].iter_mut().zip(part).for_each(|(place, &key)| *place = shorten(key));
        filled += part.len();
    }

    let key_bits = slot_bits + slot_bits.min(PAGE_BITS);
    if len <= FEW {
        keys.sort_unstable();
    } else {
        // The top digit alone puts each key within a bucket's length of its place, unless one body has very many pairs.
        let top_bits = len.ilog2().min(MAX_TOP_BITS).min(key_bits);
        let starts = sort_by_digit(keys, key_bits - top_bits, top_bits, counts, spare);
        if largest(starts) <= MAX_ROUNDS {
            std::mem::swap(&mut keys, &mut spare);
            // A run of whole buckets at a time, which stays in the first-level cache and may need fewer rounds.
            let buckets = starts.len().div_ceil(len.div_ceil(RUN));
            for first in (0..starts.len() - 1).step_by(buckets) {
                let starts = &starts[first..starts.len().min(first + buckets + 1)];
                let run = starts[0] as usize..starts[starts.len() - 1] as usize;
                swap_neighbours(&mut keys[run.clone()], &mut spare[..run.len()], largest(starts));
            }
        } else {
            let passes = key_bits.div_ceil(len.ilog2().min(MAX_DIGIT_BITS));
            let digit_bits = key_bits.div_ceil(passes);
            for pass in 0..passes {
                sort_by_digit(keys, pass * digit_bits, digit_bits, counts, spare);
                std::mem::swap(&mut keys, &mut spare);
            }
        }
    }

    for ((&key, lower), higher) in keys.iter().zip(lower.iter_mut()).zip(higher.iter_mut()) {
        *lower = (key.into() >> slot_bits) as u32 | (page as u32) << PAGE_BITS;
        *higher = key.into() as u32 & ((1 << slot_bits) - 1);
    }
}

/// Returns how many pairs are left. As a rule none is repeated, which vectors tell quickly.
#[inline(always)]
fn drop_repeats([lower, higher]: &mut [&mut [u32]; 2]) -> usize {
    let pairs = lower.iter().zip(higher.iter());
    if !pairs.clone().zip(pairs.skip(1)).fold(false, |any, (a, b)| any | ((a.0 == b.0) & (a.1 == b.1))) {
        return lower.len();
    }
    let mut kept = 1;
    for at in 1..lower.len() {
        (lower[kept], higher[kept]) = (lower[at], higher[at]);
        kept += usize::from((lower[kept], higher[kept]) != (lower[kept - 1], higher[kept - 1]));
    }
    kept
}

#[inline(always)]
fn largest(starts: &[u32]) -> u32 {
    starts[1..].iter().zip(starts).map(|(end, start)| end - start).fold(0, u32::max)
}

/// Sorts by some bits of the keys, and returns where each bucket starts.
#[inline(always)]
fn sort_by_digit<'a, Key: Copy + Into<u64>>(
    keys: &[Key],
    shift: u32,
    bits: u32,
    counts: &'a mut [u32],
    sorted: &mut [Key],
) -> &'a [u32] {
    let mask = (1 << bits) - 1;
    let starts = &mut counts[..mask + 2];
    counting_sort([keys.iter().copied()], |&key| (key.into() >> shift) as usize & mask, starts, sorted);
    starts
}

/// An odd-even transposition sort, which sorts any run of up to `rounds` keys.
///
/// The keys at even and at odd places are kept apart, so that a round is the minimum and maximum of two slices.
#[inline(always)]
fn swap_neighbours<Key: Copy + Ord>(keys: &mut [Key], spare: &mut [Key], rounds: u32) {
    if rounds < 2 {
        return;
    }
    let (evens, odds) = spare.split_at_mut(keys.len().div_ceil(2));
    let (pairs, last) = keys.as_chunks_mut::<2>();
    evens[pairs.len()..].copy_from_slice(last);
    pairs.iter().zip(evens.iter_mut().zip(odds.iter_mut())).for_each(|(pair, (even, odd))| [*even, *odd] = *pair);
    for _ in 0..rounds.div_ceil(2) {
        order_each(evens, odds);
        order_each(odds, &mut evens[1..]);
    }
    pairs.iter_mut().zip(evens.iter().zip(odds.iter())).for_each(|(pair, (even, odd))| *pair = [*even, *odd]);
    last.copy_from_slice(&evens[pairs.len()..]);
}

#[inline(always)]
fn order_each<Key: Copy + Ord>(lows: &mut [Key], highs: &mut [Key]) {
    for (low, high) in lows.iter_mut().zip(highs) {
        (*low, *high) = ((*low).min(*high), (*low).max(*high));
    }
}
