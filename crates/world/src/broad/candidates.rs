//! The pairs that a search has found, grouped by the page of the frame that they belong on.

use crate::base::buffer::{exactly, first};
use crate::base::{PAGE_BITS, Slot, Wrap, counting_sort};

/// One task's pairs. A key is the lower slot, then the higher in the low `slot_bits`.
#[derive(Default)]
pub(super) struct TaskPairs {
    keys: Vec<u64>,
    /// Where each page's keys start, and then where the last one's end.
    starts: Vec<u32>,
}

impl TaskPairs {
    #[inline(always)]
    pub fn fill(&mut self, a: &[u32], b: &[u32], slot_count: usize) {
        let (slot_bits, pages) = (slot_bits(slot_count), slot_count.div_ceil(1 << PAGE_BITS));
        let pairs = a.iter().zip(b).map(|(&a, &b)| (a.min(b), a.max(b)));
        let key = |(low, high): (u32, u32)| u64::from(low) << slot_bits | u64::from(high);
        let keys = first(&mut self.keys, a.len());
        let starts = &mut exactly(&mut self.starts, pages + 1);
        if pages == 1 {
            keys.iter_mut().zip(pairs).for_each(|(place, pair)| *place = key(pair));
            starts.copy_from_slice(&[0, a.len() as u32]);
        } else {
            counting_sort([pairs.map(key)], |key| (key >> (slot_bits + PAGE_BITS)) as usize, starts, keys);
        }
    }
}

fn slot_bits(slot_count: usize) -> u32 {
    slot_count.next_power_of_two().ilog2()
}

#[derive(Default)]
pub(super) struct Candidates {
    outputs: Vec<TaskPairs>,
    used: usize,
    slot_bits: u32,
    pages: usize,
    /// Whether a pair may be found twice, as it is by two of its images.
    pub may_repeat: bool,
}

impl Candidates {
    pub(super) fn clear(&mut self, slot_count: usize, wrap: &Wrap) {
        self.used = 0;
        self.may_repeat = !wrap.is_open();
        self.slot_bits = slot_bits(slot_count);
        self.pages = slot_count.div_ceil(1 << PAGE_BITS);
    }

    /// Returns an output for each of `tasks` to fill.
    pub(super) fn outputs(&mut self, tasks: usize) -> &mut [TaskPairs] {
        self.used += tasks;
        &mut exactly(&mut self.outputs, self.used)[self.used - tasks..]
    }

    /// Yields every pair, in no order.
    pub(super) fn iter(&self) -> impl Iterator<Item = [Slot; 2]> {
        let keys = (0..self.pages).flat_map(|page| self.on_page(page)).flatten();
        keys.map(|key| [key >> self.slot_bits, key & ((1 << self.slot_bits) - 1)].map(|slot| slot as Slot))
    }

    pub fn pages(&self) -> usize {
        self.pages
    }

    pub fn slot_bits(&self) -> u32 {
        self.slot_bits
    }

    /// Yields the keys of a page's pairs, in no order.
    pub fn on_page(&self, page: usize) -> impl Iterator<Item = &[u64]> {
        let outputs = self.outputs[..self.used].iter();
        outputs.map(move |output| &output.keys[output.starts[page] as usize..output.starts[page + 1] as usize])
    }
}
