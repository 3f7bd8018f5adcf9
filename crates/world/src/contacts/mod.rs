//! From candidate pairs to a frame: the exact tests, events, and what a pair remembers.

pub(crate) mod cache;
mod compare;
mod frame;
pub(crate) mod narrow_phase;

use crate::base::buffer::exactly;
use crate::base::simd::VectorWidth;
use crate::base::{BitSet, PAGE_BITS, parallel_for};
use crate::bodies::Bodies;
use crate::broad::{NearPairs, PairBuffer};
pub(crate) use cache::{AwakePairs, CachedContact, NearPair, PairCache, SleepingIsland, Verdict, pair_order};
pub use frame::{Began, Contact, Contacts, ContactsOf, Ended, Frame, Hits, Impulse, Impulses, Pair, SweptHit};
pub(crate) use frame::{FrameData, FramePool, StoredImpulse, page};
#[cfg(feature = "serde")]
pub(crate) use frame::{Label, LabelTable};
use narrow_phase::test_pairs;
pub(crate) use narrow_phase::{PairManifold, has_manifold, manifolds};
use page::{ContactList, Page};

/// Waking another thread takes about as long as testing this many pairs.
const PAIRS_WORTH_SHARING: usize = 8192;

/// The buffers from which frames are made.
#[derive(Default)]
pub(crate) struct FrameMaker {
    threads: Vec<ThreadScratch>,
    /// The slots that hold another body than they did in the last frame.
    reused: BitSet,
}

#[derive(Default)]
struct ThreadScratch {
    pairs: PairBuffer,
    fresh: ContactList,
    doubtful: Vec<u32>,
    tested: usize,
}

/// What a frame is made from.
pub(crate) struct Sources<'a> {
    pub bodies: &'a Bodies,
    pub candidates: NearPairs<'a>,
    /// About how many they are.
    pub pairs: usize,
    /// The bodies whose contacts with each other carry over, and a number that changes whenever they do.
    pub still: (&'a BitSet, u64),
    pub width: VectorWidth,
}

impl FrameMaker {
    /// Lends out the room for a page of pairs, between frames. It may still hold one of the last frame's.
    pub fn pair_buffer(&mut self) -> &mut PairBuffer {
        &mut exactly(&mut self.threads, 1)[0].pairs
    }

    /// Replaces the cache's frame. `finish` adds what is not contacts or events. Returns how many pairs it tested.
    ///
    /// Each page's pairs are sorted, tested and compared in one go, while they are in the processor's cache.
    pub fn make(
        &mut self,
        sources: Sources<'_>,
        frames: &mut FramePool,
        cache: &mut PairCache,
        finish: impl FnOnce(&mut FrameData),
    ) -> usize {
        let Sources { bodies, candidates, pairs, still: (still, edition), width } = sources;
        let Self { threads, reused } = self;
        let before = &*cache.frame.0;
        frames.release_labels();
        threads.iter_mut().for_each(|thread| thread.pairs.forget());
        let labels = cache.labels.publish(bodies, before.labels(), reused);
        let no_contacts = ContactList::default();
        let fill_page = |thread: &mut ThreadScratch, (number, page): (usize, &mut Page)| {
            let old = before.pages.get(number).map_or(&no_contacts, |page| &page.contacts);
            let pairs = candidates.page(number, &mut thread.pairs);
            thread.tested += pairs[0].len();
            // While the same bodies are still, the contacts to test again are those that were tested last time.
            let known =
                before.pages.get(number).filter(|_| before.still_edition == Some(edition)).and_then(Page::tested);
            page.tested_count = None;
            if let Some(doubtful) = known.or_else(|| compare::list_doubtful(old, still, &mut thread.doubtful)) {
                test_pairs(width, bodies, pairs, &mut thread.fresh);
                compare::carry_over(old, doubtful, &thread.fresh, reused, page);
            } else {
                test_pairs(width, bodies, pairs, &mut page.contacts);
                compare::list_events(old.slots(), page.contacts.slots(), reused, &mut page.events);
            }
            // It grows with the contacts, so that a frame allocates nothing when bodies first come to rest.
            page.tested.resize(page.tested.len().max(page.contacts.slots.len()), 0);
        };
        let worth_sharing = pairs + cache.frame.contacts().len() / 8 > PAIRS_WORTH_SHARING;
        cache.frame = frames.make(|frame| {
            let page_count = bodies.slot_count().div_ceil(1 << PAGE_BITS);
            frame.pages.truncate(page_count);
            parallel_for(
                threads,
                exactly(&mut frame.pages, page_count).iter_mut().enumerate(),
                worth_sharing,
                fill_page,
            );
            frame.still_edition = Some(edition);
            frame.labels = Some(labels);
            frame.labels_before = before.labels.clone();
            finish(frame);
        });
        threads.iter_mut().map(|thread| std::mem::take(&mut thread.tested)).sum()
    }
}
