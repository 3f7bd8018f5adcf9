//! Sweep-and-prune: boxes are sorted by their left sides, and each is tested against those that start within it.
//!
//! One scan over the whole world is quadratic for a tall column of bodies, so the world is cut into horizontal strips
//! and each is scanned alone. A body is in every strip that it crosses, and a pair counts in the lowest that it shares.

use std::ops::Range;

use fearless_simd::Simd;

use super::BATCH;
use super::boxes::Boxes;
use super::index::Workspace;
use super::sample::spreads;
use super::sink::{Overflow, SLOT, Search, Sink};
use super::tree_search::SlotTree;
use crate::base::buffer::first;
use crate::base::simd::dispatch;
use crate::base::{Proxies, counting_sort, parallel_for};

/// A strip's height, in typical bodies. Lower strips repeat more bodies; higher ones make longer scans.
const STRIP_HEIGHT: f32 = 12.0;
/// A body that crosses more strips than this is left to the tree.
const MAX_CROSSED: i64 = 16;
/// Set on a body's entries in all but its lowest strip.
const FROM_BELOW: u32 = 1 << 31;
/// A scan that looks at more boxes than this for each of its own is no longer pruning, and the tree takes over.
const MAX_LOOKS: usize = 512;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The strip, then the left side, in an order that integers keep.
    order: u64,
    slot: u32,
}

impl Entry {
    fn strip(&self) -> u32 {
        (self.order >> 32) as u32
    }
}

#[derive(Default)]
pub(super) struct Strips {
    entries: Vec<Entry>,
    spare: Vec<Entry>,
    boxes: Boxes,
    /// The runs of whole strips that each make one task.
    runs: Vec<Range<usize>>,
}

impl Strips {
    /// Finds the pairs among `slots`, but for those that it lists as left out.
    pub fn pair_up(search: &Search<'_>, slots: &[u32], workspace: &mut Workspace) {
        let Workspace { strips, left_out, candidates, threads, .. } = workspace;
        let len = strips.enter(search.proxies, slots, left_out);
        strips.sort(len);
        let entries = &strips.entries[..len];
        strips.boxes.fill(entries.iter().map(|entry| (search.proxies.bounds(entry.slot & SLOT), entry.slot)));

        strips.runs.clear();
        let mut start = 0;
        while start < len {
            let last = entries[(start + BATCH).min(len - 1)].strip();
            let end = entries.partition_point(|entry| entry.strip() <= last);
            strips.runs.push(std::mem::replace(&mut start, end)..end);
        }
        let tasks = strips.runs.iter().zip(candidates.outputs(strips.runs.len()));
        parallel_for(threads, tasks, true, |thread, (run, output)| {
            thread.sink.collect(search, output, |sink| {
                dispatch!(search.width.0, simd => strips.prune(simd, search, run.clone(), &mut thread.tree, sink))
            });
        });
    }

    /// Makes an entry for each strip of each body, and returns how many.
    fn enter(&mut self, proxies: Proxies<'_>, slots: &[u32], left_out: &mut Vec<u32>) -> usize {
        let [_, spread] = spreads(proxies, slots);
        // Small bodies far apart need no more strips than the root of their number.
        let height = (STRIP_HEIGHT * spread.size).max(spread.span / (slots.len() as f32).sqrt());
        let per_length = 1.0 / height.max(f32::MIN_POSITIVE);
        let strip = |y: f32| i64::from(((y - spread.middle) * per_length) as i32) - i64::from(i32::MIN);
        left_out.clear();
        let mut len = 0;
        for &slot in slots {
            let [left, bottom, _, top] = proxies.bounds(slot);
            let (lowest, highest) = (strip(bottom), strip(top));
            if highest - lowest >= MAX_CROSSED {
                left_out.push(slot);
                continue;
            }
            let left = if left.is_sign_negative() { !left.to_bits() } else { left.to_bits() | 1 << 31 };
            let entries = first(&mut self.entries, len + MAX_CROSSED as usize);
            for strip in lowest..=highest {
                let slot = if strip == lowest { slot } else { slot | FROM_BELOW };
                entries[len] = Entry { order: (strip as u64) << 32 | u64::from(left), slot };
                len += 1;
            }
        }
        len
    }

    /// A radix sort, which skips the digits that all entries share.
    fn sort(&mut self, len: usize) {
        const DIGIT_BITS: usize = 11;
        let (least, most) = self.entries[..len]
            .iter()
            .fold((u32::MAX, 0), |(least, most), entry| (least.min(entry.strip()), most.max(entry.strip())));
        let (base, bits) = (u64::from(least) << 32, 64 - most.saturating_sub(least).leading_zeros());
        for shift in (0..bits).step_by(DIGIT_BITS) {
            let digit = |entry: &Entry| ((entry.order - base) >> shift) as usize % (1 << DIGIT_BITS);
            let starts = &mut [0; (1 << DIGIT_BITS) + 1];
            counting_sort([self.entries[..len].iter().copied()], digit, starts, first(&mut self.spare, len));
            std::mem::swap(&mut self.entries, &mut self.spare);
        }
    }

    #[inline(always)]
    fn prune<S: Simd>(
        &self,
        simd: S,
        search: &Search<'_>,
        run: Range<usize>,
        tree: &mut SlotTree,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        let mut start = run.start;
        for strip in self.entries[run].chunk_by(|a, b| a.strip() == b.strip()) {
            let (end, mut looks) = (start + strip.len(), 0);
            while start < end && looks <= MAX_LOOKS * (strip.len() - (end - start) + MAX_LOOKS) {
                looks += self.boxes.pair_onward(simd, search, start..end, true, sink)?;
                start += 1;
            }
            if start < end {
                self.search_rest(search, start..end, tree, sink)?;
            }
            start = end;
        }
        Ok(())
    }

    /// Finds the pairs in the part of a strip that the scan gave up on.
    fn search_rest(
        &self,
        search: &Search<'_>,
        rest: Range<usize>,
        tree: &mut SlotTree,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        tree.build(search.proxies, rest.start as u32..rest.end as u32, |at| self.boxes.slot(at as usize) & SLOT);
        for at in rest {
            let slot = self.boxes.slot(at);
            tree.near(search.proxies, slot & SLOT, search.proxies.bounds(slot & SLOT), |other| {
                if other as usize > at && slot & self.boxes.slot(other as usize) & FROM_BELOW == 0 {
                    sink.push(slot, self.boxes.slot(other as usize));
                }
            });
            sink.pause(search)?;
        }
        Ok(())
    }
}
