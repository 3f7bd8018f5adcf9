//! A step's candidate pairs, in order: the kept list, merged with those that were found afresh.

use crate::base::simd::dispatch;
use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Candidates;
use super::kept::ListPage;
use super::sort_pairs::PairSorter;
use crate::base::Slot;
use crate::base::buffer::first;
use crate::base::simd::{MAX_LANES, VectorWidth, count_lanes, load, store};

/// Every pair that counts, is not of two still bodies, and whose grown boxes meet. Which others it has may vary.
#[derive(Clone, Copy)]
pub(crate) struct NearPairs<'a> {
    pub(super) fresh: &'a Candidates,
    pub(super) kept: &'a [ListPage],
    /// How many steps have used the list before this one.
    pub(super) age: u32,
    pub(super) width: VectorWidth,
}

/// One thread's room for a page of pairs.
#[derive(Default)]
pub(crate) struct PairBuffer {
    sorter: PairSorter,
    due: [Vec<Slot>; 2],
    merged: [Vec<Slot>; 2],
    /// The page that it holds, where, and how many pairs that has.
    held: Option<(usize, Place, usize)>,
}

#[derive(Clone, Copy)]
enum Place {
    Sorter,
    Due,
    Merged,
}

impl PairBuffer {
    /// Must come whenever the candidates have changed.
    pub fn forget(&mut self) {
        self.held = None;
    }
}

impl NearPairs<'_> {
    /// Returns the lower and the higher slot of each pair on a page: each pair once, sorted.
    pub fn page<'b>(&self, number: usize, buffer: &'b mut PairBuffer) -> [&'b [Slot]; 2] {
        let (place, len) = match buffer.held {
            Some((held, place, len)) if held == number => (place, len),
            _ => self.fill(number, buffer),
        };
        buffer.held = Some((number, place, len));
        match place {
            Place::Sorter => buffer.sorter.sorted(),
            Place::Due => buffer.due.each_ref().map(|slots| &slots[..len]),
            Place::Merged => buffer.merged.each_ref().map(|slots| &slots[..len]),
        }
    }

    fn fill(&self, number: usize, buffer: &mut PairBuffer) -> (Place, usize) {
        let width = self.width;
        let fresh = buffer.sorter.sort(width, self.fresh, number);
        let Some(kept) = self.kept.get(number) else { return (Place::Sorter, fresh[0].len()) };
        let [a, b] = buffer.due.each_mut().map(|slots| first(slots, kept.len() + MAX_LANES));
        let len = dispatch!(width.0, simd => kept.copy_due(simd, self.age, [a, b]));
        if fresh[0].is_empty() {
            return (Place::Due, len);
        }
        let due = [a, b].map(|slots| {
            slots[len..][..MAX_LANES].fill(Slot::MAX);
            &slots[..len + MAX_LANES]
        });
        let [a, b] = buffer.merged.each_mut().map(|slots| first(slots, len + fresh[0].len() + MAX_LANES));
        (Place::Merged, dispatch!(width.0, simd => merge(simd, due, fresh, [a, b])))
    }
}

/// Copies the list a vector at a time, up to the place of each fresh pair. Returns how many pairs that makes.
///
/// The list ends in a vector of pairs that sort after any other.
#[inline(always)]
fn merge<S: Simd>(
    simd: S,
    [kept_a, kept_b]: [&[Slot]; 2],
    fresh: [&[Slot]; 2],
    [out_a, out_b]: [&mut [Slot]; 2],
) -> usize {
    let mut read = 0;
    let mut written = 0;
    for (&a, &b) in fresh[0].iter().zip(fresh[1]) {
        loop {
            let lower: S::u32s = load(simd, kept_a, read);
            let higher: S::u32s = load(simd, kept_b, read);
            store(lower, out_a, written);
            store(higher, out_b, written);
            let before = count_lanes::<S>(lower.simd_lt(a) | (lower.simd_eq(a) & higher.simd_lt(b)));
            if before < S::u32s::LEN {
                read += before;
                written += before;
                break;
            }
            read += S::u32s::LEN;
            written += S::u32s::LEN;
        }
        out_a[written] = a;
        out_b[written] = b;
        written += usize::from((kept_a[read] != a) | (kept_b[read] != b));
    }
    let rest = read..kept_a.len() - MAX_LANES;
    out_a[written..][..rest.len()].copy_from_slice(&kept_a[rest.clone()]);
    out_b[written..][..rest.len()].copy_from_slice(&kept_b[rest.clone()]);
    written + rest.len()
}
