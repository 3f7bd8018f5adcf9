//! The entries of a batch of bodies, grouped by shard.

use std::ops::Range;

use super::entries::{Entries, Entry};
use crate::base::buffer::{exactly, first};
use crate::base::{Slot, counting_sort};

#[derive(Default)]
pub(super) struct Batch {
    entries: Vec<Entry>,
    len: usize,
    /// Where each shard's entries start, and then where the last one's end.
    starts: Vec<u32>,
    pub left_out: Vec<Slot>,
}

impl Batch {
    /// There must be two shards or more.
    pub fn group_by_shard(&mut self, entries: &Entries, shard_count: usize) {
        let shift = 32 - shard_count.ilog2();
        let starts = exactly(&mut self.starts, shard_count + 1);
        self.len = entries.len;
        counting_sort(
            [entries.iter()],
            |entry| (entry[0] >> shift) as usize,
            starts,
            first(&mut self.entries, self.len),
        );
    }

    pub fn all(&self) -> &[Entry] {
        &self.entries[..self.len]
    }

    #[inline]
    pub fn range(&self, shard: usize) -> Range<usize> {
        self.starts[shard] as usize..self.starts[shard + 1] as usize
    }

    #[inline]
    pub fn run(&self, shard: usize) -> impl ExactSizeIterator<Item = Entry> + Clone {
        self.entries[self.range(shard)].iter().copied()
    }
}
