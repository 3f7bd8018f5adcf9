//! Puts a page's pairs in order, which is what makes a frame independent of how they were found.

use crate::broad::Found;
use crate::buffer::{counts_to_starts, first};
use crate::frame::page::PAGE_BITS;

/// Up to this many, comparing is quicker than clearing the counts of a radix sort.
const FEW: usize = 48;
/// The widest digit whose counts and open cache lines fit in a first-level cache.
const MAX_DIGIT_BITS: u32 = 11;

#[derive(Default)]
pub(super) struct PairSorter {
    keys: Vec<u64>,
    spare: Vec<u64>,
    counts: Vec<u32>,
}

impl PairSorter {
    pub fn sort(&mut self, found: &Found, page: usize) -> &[u64] {
        let len = found.on_page(page).map(<[u64]>::len).sum();
        let (mut keys, mut spare) = (first(&mut self.keys, len), first(&mut self.spare, len));
        let counts = first(&mut self.counts, 1 << MAX_DIGIT_BITS);
        let mut filled = 0;
        for part in found.on_page(page) {
            keys[filled..][..part.len()].copy_from_slice(part);
            filled += part.len();
        }
        if len <= FEW {
            keys.sort_unstable();
            return keys;
        }

        let key_bits = found.slot_bits() + found.slot_bits().min(PAGE_BITS);
        let passes = key_bits.div_ceil(len.ilog2().min(MAX_DIGIT_BITS));
        let digit_bits = key_bits.div_ceil(passes);
        let counts = &mut counts[..1 << digit_bits];
        let mask = counts.len() - 1;
        for pass in 0..passes {
            let digit = |key: u64| (key >> (pass * digit_bits)) as usize & mask;
            counts.fill(0);
            keys.iter().for_each(|&key| counts[digit(key)] += 1);
            counts_to_starts(counts);
            for &key in keys.iter() {
                let next = &mut counts[digit(key)];
                spare[*next as usize] = key;
                *next += 1;
            }
            std::mem::swap(&mut keys, &mut spare);
        }
        keys
    }
}
