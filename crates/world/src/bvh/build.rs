//! Builds a tree from the top down, by splits on the axis of greatest variance, as for a k-d tree.
//!
//! A box is taken as a point with one coordinate for each side, and the points are halved along whichever varies most.
//! That sets giants apart as well as far bodies, and needs no unit of length.

use glam::{Vec4, Vec4Swizzles};

use super::{LANES, LEAF, Node, Tree, box_cost, union};
use crate::base::{Aabb, Filter, Slot, work};

/// Cuts through the middle may peel off one box at a time. Past this many that took under an eighth, the median is used.
pub(super) const LOPSIDED_CUTS: u32 = 24;

/// What fills a lane: a slot or a node, and its boxes.
#[derive(Clone, Copy)]
pub(crate) struct Entry<const N: usize> {
    pub boxes: [Aabb; N],
    pub(super) child: u32,
}

impl<const N: usize> Entry<N> {
    #[inline(always)]
    pub fn leaf(slot: Slot, boxes: [Aabb; N]) -> Self {
        Self { boxes, child: slot | LEAF }
    }

    #[inline(always)]
    pub(super) fn new(child: u32, boxes: [Vec4; N]) -> Self {
        Self { boxes: boxes.map(|bounds| bounds.to_array()), child }
    }

    #[inline(always)]
    pub(super) fn boxes(&self) -> [Vec4; N] {
        self.boxes.map(Vec4::from_array)
    }

    #[inline(always)]
    pub fn slot(&self) -> u32 {
        self.child & !LEAF
    }

    #[inline(always)]
    fn side(&self, side: usize) -> f32 {
        self.boxes.as_flattened()[side % (4 * N)]
    }
}

/// Entries that no node holds yet: the first `len` of some slice.
#[derive(Clone, Copy)]
struct Loose {
    len: usize,
    /// How many levels of nodes lie below the tallest.
    height: u32,
}

impl<const N: usize> Tree<N> {
    /// Replaces the tree by one over `leaves`, which it overwrites. `filters` gives each leaf's, by its slot.
    pub fn build<'a>(&mut self, leaves: &mut [Entry<N>], filters: &impl Fn(Slot) -> &'a Filter) {
        self.clear_for(leaves.len());
        if !leaves.is_empty() {
            self.root = self.add_subtree(leaves, filters).child;
        }
    }

    pub(super) fn clear_for(&mut self, leaves: usize) {
        self.nodes.clear();
        self.layers.clear();
        // A node has four or five lanes filled on average. The rest is for edits, and for a larger tree next time.
        if leaves > 0 && self.nodes.capacity() <= leaves / 4 {
            self.nodes.reserve(leaves / 2 + LANES);
        }
    }

    /// Adds nodes over at least one entry, which it overwrites, and returns the top one.
    pub(super) fn add_subtree<'a>(
        &mut self,
        entries: &mut [Entry<N>],
        filters: &impl Fn(Slot) -> &'a Filter,
    ) -> Entry<N> {
        let loose = self.gather(entries, filters, LOPSIDED_CUTS);
        self.add_node(&entries[..loose.len], filters)
    }

    /// Makes nodes of the entries until few enough are left to fit in one.
    fn gather<'a>(
        &mut self,
        entries: &mut [Entry<N>],
        filters: &impl Fn(Slot) -> &'a Filter,
        lopsided_cuts: u32,
    ) -> Loose {
        if entries.len() <= LANES {
            return Loose { len: entries.len(), height: 0 };
        }
        let (cut, lopsided_cuts) = cut(entries, lopsided_cuts);
        let (low, high) = entries.split_at_mut(cut);
        let mut halves = [low, high].map(|half| (self.gather(half, filters, lopsided_cuts), half));

        // Closing the lower half first keeps the leaves at about one depth.
        let [low, high] = [halves[0].0, halves[1].0];
        let tallest = low.height.max(high.height);
        let least_len = |half: Loose| if half.height < tallest { 1 } else { half.len };
        let overflows = least_len(low) + least_len(high) > LANES;
        for (loose, half) in &mut halves {
            if loose.len > 1 && (overflows || loose.height < tallest) {
                half[0] = self.add_node(&half[..loose.len], filters);
                *loose = Loose { len: 1, height: loose.height + 1 };
            }
        }
        let [low, high] = [halves[0].0, halves[1].0];
        entries.copy_within(cut..cut + high.len, low.len);
        Loose { len: low.len + high.len, height: low.height.max(high.height) }
    }

    /// Adds a node that holds `entries`, of which there are one to eight.
    pub(super) fn add_node<'a>(&mut self, entries: &[Entry<N>], filters: &impl Fn(Slot) -> &'a Filter) -> Entry<N> {
        work::count(|work| work.nodes_visited += 1);
        let number = self.nodes.len() as u32;
        let mut summary_of = |entry: &Entry<N>| match entry.child {
            LEAF.. => self.layers.enter(filters(entry.slot())),
            child => {
                self.nodes[child as usize].parent = number;
                self.nodes[child as usize].summary()
            }
        };
        let (mut node, mut all) = (Node::new(summary_of(&entries[0])), entries[0].boxes());
        for entry in entries {
            node.push(*entry);
            node.admit(summary_of(entry));
            all.iter_mut().zip(entry.boxes()).for_each(|(all, bounds)| *all = union(*all, bounds));
        }
        node.first_cost = box_cost(all[0]);
        self.nodes.push(node);
        Entry::new(number, all)
    }
}

/// Parts the entries in two. Returns where, and how many lopsided cuts are then left.
pub(super) fn cut<const N: usize>(entries: &mut [Entry<N>], lopsided_cuts: u32) -> (usize, u32) {
    let cut = if lopsided_cuts > 0 { cut_in_the_middle(entries) } else { cut_at_the_median(entries) };
    let is_lopsided = cut.min(entries.len() - cut) < entries.len() / 8;
    (cut, lopsided_cuts.saturating_sub(is_lopsided.into()))
}

/// Moves the entries on the low side of a cut to the front, and returns how many they are: neither none nor all.
fn cut_in_the_middle<const N: usize>(entries: &mut [Entry<N>]) -> usize {
    let (side, middle) = split_side(entries);
    let mut cut = 0;
    for at in 0..entries.len() {
        let is_low = entries[at].side(side) < middle;
        entries.swap(at, cut);
        cut += usize::from(is_low);
    }
    if cut == 0 || cut == entries.len() { entries.len() / 2 } else { cut }
}

/// Is [`cut_in_the_middle`] with as many entries on either side.
pub(super) fn cut_at_the_median<const N: usize>(entries: &mut [Entry<N>]) -> usize {
    let (side, cut) = (split_side(entries).0, entries.len() / 2);
    entries.select_nth_unstable_by(cut, |a, b| a.side(side).total_cmp(&b.side(side)));
    cut
}

/// Returns the side that varies most against the boxes' own size, and the middle of its range.
///
/// So long planks are parted across and not along.
#[inline(always)]
fn split_side<const N: usize>(entries: &[Entry<N>]) -> (usize, f32) {
    let (mut lows, mut highs) = (entries[0].boxes(), entries[0].boxes());
    for entry in entries {
        for ((low, high), bounds) in lows.iter_mut().zip(&mut highs).zip(entry.boxes()) {
            (*low, *high) = (low.min(bounds), high.max(bounds));
        }
    }
    let mut best = (0.0, 0, 0.0);
    for (end, (low, high)) in lows.into_iter().zip(highs).enumerate() {
        let (spread, extent) = (high - low, high.zwzw() - low.xyxy());
        // A search is seldom smaller than the space between bodies, so boxes that are count as that large.
        let spacing = (extent.x * extent.y / entries.len() as f32).sqrt();
        let merit = spread / (extent - spread + spacing + f32::MIN_POSITIVE);
        let side = merit.cmpeq(Vec4::splat(merit.max_element())).bitmask().trailing_zeros() as usize % 4;
        if end == 0 || merit[side] > best.0 {
            best = (merit[side], 4 * end + side, low[side] + 0.5 * spread[side]);
        }
    }
    (best.1, best.2)
}
