//! The pairs that a search has found, grouped by the page of the frame that they belong on.

use crate::buffer::{counts_to_starts, exactly, first};
use crate::frame::page::PAGE_BITS;

/// One task's pairs. A key is the lower slot, then the higher in the low `slot_bits`.
#[derive(Default)]
pub(super) struct Parcel {
    keys: Vec<u64>,
    /// Where each page's keys start, and then where the last one's end.
    starts: Vec<u32>,
}

impl Parcel {
    #[inline(always)]
    pub fn fill(&mut self, a: &[u32], b: &[u32], slot_count: usize) {
        let (slot_bits, pages) = (slot_bits(slot_count), slot_count.div_ceil(1 << PAGE_BITS));
        let pairs = a.iter().zip(b).map(|(&a, &b)| (a.min(b), a.max(b)));
        let key = |(low, high): (u32, u32)| u64::from(low) << slot_bits | u64::from(high);
        let keys = first(&mut self.keys, a.len());
        self.starts.clear();
        self.starts.resize(pages + 1, 0);
        if pages == 1 {
            keys.iter_mut().zip(pairs).for_each(|(place, pair)| *place = key(pair));
            self.starts[1] = a.len() as u32;
            return;
        }
        let ends = &mut self.starts[1..];
        pairs.clone().for_each(|(low, _)| ends[(low >> PAGE_BITS) as usize] += 1);
        counts_to_starts(ends);
        for pair in pairs {
            let end = &mut ends[(pair.0 >> PAGE_BITS) as usize];
            keys[*end as usize] = key(pair);
            *end += 1;
        }
    }
}

fn slot_bits(slot_count: usize) -> u32 {
    slot_count.next_power_of_two().ilog2()
}

#[derive(Default)]
pub(crate) struct Found {
    parcels: Vec<Parcel>,
    used: usize,
    slot_bits: u32,
}

impl Found {
    pub(super) fn clear(&mut self, slot_count: usize) {
        (self.used, self.slot_bits) = (0, slot_bits(slot_count));
    }

    /// Returns a parcel for each of `tasks` to fill.
    pub(super) fn parcels(&mut self, tasks: usize) -> &mut [Parcel] {
        self.used += tasks;
        &mut exactly(&mut self.parcels, self.used)[self.used - tasks..]
    }

    pub fn slot_bits(&self) -> u32 {
        self.slot_bits
    }

    /// Yields the keys of a page's pairs, in no order.
    pub fn on_page(&self, page: usize) -> impl Iterator<Item = &[u64]> {
        let parcels = self.parcels[..self.used].iter();
        parcels.map(move |parcel| &parcel.keys[parcel.starts[page] as usize..parcel.starts[page + 1] as usize])
    }
}
