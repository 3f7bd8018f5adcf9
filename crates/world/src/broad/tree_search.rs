//! A tree takes whatever cells and strips cannot sort out: giants, and crowds of very small bodies.
//!
//! It is slower than they are, but assumes nothing about sizes or places, and skips what layers exclude.

use fearless_simd::Simd;

use super::boxes::Boxes;
use super::index::ThreadScratch;
use super::sink::{Overflow, Search, Sink};
use super::{BATCH, Candidates};
use crate::base::simd::dispatch;
use crate::base::{Aabb, Proxies, Slot, parallel_for};
use crate::bvh::{Entry, Inside, Tree};

/// Up to this many leaves, testing each against a vector of bodies is quicker than having each body search.
const FEW_LEAVES: usize = 24;
/// The bodies whose boxes are laid out for that at a time. They fit in a first-level cache.
const BLOCK: usize = 512;

/// What becomes of a searching body and a leaf that it finds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    All,
    /// The searching bodies are in the tree, so each pair is found twice.
    Ordered,
    /// The leaf comes first in the pair.
    Swapped,
}

impl Keep {
    /// Returns the box of a searching body. If the leaves are the probers, it goes round the other way in their stead.
    #[inline(always)]
    fn bounds(self, search: &Search<'_>, slot: Slot) -> Aabb {
        match self {
            Self::Swapped => search.wrap.view(search.proxies.bounds(slot), search.laps),
            Self::All | Self::Ordered => search.prober_bounds(slot),
        }
    }
}

#[derive(Default)]
pub(super) struct SlotTree {
    tree: Tree<1>,
    /// Only if they are few do they survive the build.
    leaves: Vec<Entry<1>>,
}

impl SlotTree {
    /// Builds a tree whose searches give slots.
    pub fn build_over(&mut self, proxies: Proxies<'_>, slots: &[Slot]) {
        self.build(proxies, slots.iter().copied(), |slot| slot);
        if slots.len() <= FEW_LEAVES {
            self.fill(proxies, slots.iter().copied(), |slot| slot);
        }
    }

    /// Builds a tree whose searches give numbers, each of which stands for a slot.
    pub fn build(&mut self, proxies: Proxies<'_>, numbers: impl Iterator<Item = u32>, slot: impl Fn(u32) -> Slot) {
        self.fill(proxies, numbers, &slot);
        self.tree.build(&mut self.leaves, &|number| proxies.filter(slot(number)));
    }

    fn fill(&mut self, proxies: Proxies<'_>, numbers: impl Iterator<Item = u32>, slot: impl Fn(u32) -> Slot) {
        self.leaves.clear();
        self.leaves.extend(numbers.map(|number| Entry::leaf(number, [proxies.bounds(slot(number))])));
    }

    /// Visits each leaf that meets a body's `bounds`. It may skip those that the body's filter does not meet.
    #[inline]
    pub fn near(&self, proxies: Proxies<'_>, slot: Slot, bounds: Aabb, mut visit: impl FnMut(u32)) {
        let filter = proxies.filter(slot);
        let mut visit = |leaves: &[u32]| leaves.iter().copied().for_each(&mut visit);
        self.tree.each(&Inside::new(bounds), &|other| filter.meets(other), &mut visit);
    }

    /// Pairs each of `slots` with the leaves, which are slots too.
    pub fn pair(
        &self,
        search: &Search<'_>,
        slots: &[Slot],
        keep: Keep,
        candidates: &mut Candidates,
        threads: &mut Vec<ThreadScratch>,
    ) {
        if self.leaves.is_empty() {
            return;
        }
        let tasks = slots.chunks(BATCH).zip(candidates.outputs(slots.len().div_ceil(BATCH)));
        parallel_for(threads, tasks, true, |ThreadScratch { sink, boxes, .. }, (slots, output)| {
            sink.collect(search, output, |sink| {
                if self.leaves.len() <= FEW_LEAVES && keep != Keep::Ordered {
                    dispatch!(search.width.0, simd => self.test_leaves(simd, search, slots, keep, boxes, sink))
                } else {
                    self.search_each(search, slots, keep, sink)
                }
            });
        });
    }

    fn search_each(&self, search: &Search<'_>, slots: &[Slot], keep: Keep, sink: &mut Sink) -> Result<(), Overflow> {
        for &slot in slots {
            self.near(search.proxies, slot, keep.bounds(search, slot), |leaf| match keep {
                Keep::Swapped => sink.push(leaf, slot),
                Keep::Ordered if leaf <= slot => {}
                _ => sink.push(slot, leaf),
            });
            sink.pause(search)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn test_leaves<S: Simd>(
        &self,
        simd: S,
        search: &Search<'_>,
        slots: &[Slot],
        keep: Keep,
        boxes: &mut Boxes,
        sink: &mut Sink,
    ) -> Result<(), Overflow> {
        for block in slots.chunks(BLOCK) {
            boxes.fill(block.iter().map(|&slot| (keep.bounds(search, slot), slot)));
            for leaf in &self.leaves {
                boxes.test(
                    simd,
                    (leaf.boxes[0], leaf.slot()),
                    0..block.len(),
                    false,
                    #[inline(always)]
                    |others, hit| sink.push_lanes::<S>(leaf.slot(), others, hit, keep == Keep::All),
                );
                sink.pause(search)?;
            }
        }
        Ok(())
    }
}
