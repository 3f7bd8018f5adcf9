//! Pairs a list of bodies with those in a tree.

use fearless_simd::{Simd, dispatch};

use super::boxes::Boxes;
use super::index::Bench;
use super::sink::{Overflow, Search, Sink};
use super::tree::{Stack, Tree};
use super::{BATCH, Found};
use crate::crew;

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

pub(super) fn search_tree(
    tree: &Tree,
    search: &Search<'_>,
    slots: &[u32],
    keep: Keep,
    found: &mut Found,
    benches: &mut Vec<Bench>,
) {
    let leaves = tree.leaves().len();
    if leaves == 0 {
        return;
    }
    let tasks = slots.chunks(BATCH).zip(found.parcels(slots.len().div_ceil(BATCH)));
    crew::run(benches, tasks, true, |Bench { sink, boxes, .. }, (slots, parcel)| {
        sink.collect(search, parcel, |sink| {
            if leaves <= FEW_LEAVES && keep != Keep::Ordered {
                dispatch!(search.width.0, simd => test_leaves(simd, tree, search, slots, keep, boxes, sink))
            } else {
                dispatch!(search.width.0, simd => search_each(simd, tree, search, slots, keep, sink))
            }
        });
    });
}

#[inline(always)]
fn search_each<S: Simd>(
    simd: S,
    tree: &Tree,
    search: &Search<'_>,
    slots: &[u32],
    keep: Keep,
    sink: &mut Sink,
) -> Result<(), Overflow> {
    let mut stack = Stack::new();
    for &slot in slots {
        tree.search(simd, &mut stack, search.items.bounds(slot), search.items.filter(slot), |leaf| match keep {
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
    simd: S,
    tree: &Tree,
    search: &Search<'_>,
    slots: &[u32],
    keep: Keep,
    boxes: &mut Boxes,
    sink: &mut Sink,
) -> Result<(), Overflow> {
    for block in slots.chunks(BLOCK) {
        boxes.fill(block.iter().map(|&slot| (search.items.bounds(slot), slot)));
        for leaf in tree.leaves() {
            boxes.test(
                simd,
                leaf,
                0..block.len(),
                false,
                #[inline(always)]
                |others, hit| sink.push_lanes::<S>(leaf.1, others, hit, keep == Keep::All),
            );
            sink.pause(search)?;
        }
    }
    Ok(())
}
