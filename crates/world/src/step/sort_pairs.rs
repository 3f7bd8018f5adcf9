//! Puts a page's pairs in order, which is what makes a frame independent of how they were found.

use fearless_simd::dispatch;

use crate::broad::Found;
use crate::buffer::{counts_to_starts, first};
use crate::frame::page::PAGE_BITS;
use crate::simd::VectorWidth;

/// Up to this many, comparing is quicker than clearing the counts of a radix sort.
const FEW: usize = 48;
/// The widest digit whose counts and open cache lines fit in a first-level cache.
const MAX_DIGIT_BITS: u32 = 11;

#[derive(Default)]
pub(super) struct PairSorter {
    /// Keys of half the size sort faster, and serve up to 2^18 slots.
    short: [Vec<u32>; 2],
    long: [Vec<u64>; 2],
    counts: Vec<u32>,
    sorted: [Vec<u32>; 2],
}

impl PairSorter {
    /// Returns the lower and the higher slot of each pair.
    pub fn sort(&mut self, width: VectorWidth, found: &Found, page: usize) -> [&[u32]; 2] {
        let len = found.on_page(page).map(<[u64]>::len).sum();
        let mut sorted = self.sorted.each_mut().map(|slots| first(slots, len));
        let counts = first(&mut self.counts, 1 << MAX_DIGIT_BITS);
        if found.slot_bits() + PAGE_BITS <= u32::BITS {
            dispatch!(width.0, _simd => sort(found, page, |key| key as u32, &mut self.short, counts, &mut sorted));
        } else {
            dispatch!(width.0, _simd => sort(found, page, |key| key, &mut self.long, counts, &mut sorted));
        }
        sorted.map(|slots| &*slots)
    }
}

#[inline(always)]
fn sort<Key: Copy + Default + Ord + Into<u64>>(
    found: &Found,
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
    if len <= FEW {
        keys.sort_unstable();
    } else {
        let key_bits = slot_bits + slot_bits.min(PAGE_BITS);
        let passes = key_bits.div_ceil(len.ilog2().min(MAX_DIGIT_BITS));
        let digit_bits = key_bits.div_ceil(passes);
        for pass in 0..passes {
            sort_by_digit(keys, spare, counts, pass * digit_bits, (1 << digit_bits) - 1);
            std::mem::swap(&mut keys, &mut spare);
        }
    }
    for ((&key, lower), higher) in keys.iter().zip(lower.iter_mut()).zip(higher.iter_mut()) {
        *lower = (key.into() >> slot_bits) as u32 | (page as u32) << PAGE_BITS;
        *higher = key.into() as u32 & ((1 << slot_bits) - 1);
    }
}

#[inline(always)]
fn sort_by_digit<Key: Copy + Into<u64>>(keys: &[Key], sorted: &mut [Key], counts: &mut [u32], shift: u32, mask: usize) {
    let (counts, digit) = (&mut counts[..mask + 1], |key: Key| (key.into() >> shift) as usize & mask);
    counts.fill(0);
    for &key in keys {
        counts[digit(key)] += 1;
    }
    counts_to_starts(counts);
    for &key in keys {
        let next = &mut counts[digit(key)];
        sorted[std::mem::replace(next, *next + 1) as usize] = key;
    }
}
