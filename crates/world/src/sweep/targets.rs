//! Finds the bodies that a path may meet.
//!
//! Most bodies move little or not at all, and are found where they now are, in the trees that queries use, by a path
//! that is widened by as much as they moved. The rest go in a tree of their own paths, which is built for each step.

use super::path::Path;
use crate::filter::Filter;
use crate::query::Tier;
use crate::query::tree::{Beam, Entry, Flight, Tree, either, grown, padded};
use crate::store::Bodies;

/// A body that covers more than this share of a typical node's girth, or about the space between two bodies, is fast.
/// Widening every path by that much would about double the candidates.
const SLOW_STRIDE: f32 = 1.0 / 8.0;
/// 1 + 2^-20: makes up for the rounding in a stride.
const ROUNDING: f32 = 1.0 + 1.0 / (1 << 20) as f32;
/// Fast bodies that outnumber the swept ones by this much are worth sifting before a tree is built over them.
const WORTH_SIFTING: usize = 8;

#[derive(Default)]
pub(super) struct Targets {
    /// For the fixed tier and the free one.
    paces: [Pace; 2],
    fast: Tree<2>,
    entries: Vec<Entry<2>>,
    swept_entries: Vec<Entry<2>>,
}

#[derive(Clone, Copy, Default)]
struct Pace {
    /// The longest stride that counts as slow.
    slow: f32,
    /// The longest slow stride that a target has taken.
    longest: f32,
}

impl Targets {
    pub fn prepare<'a>(&mut self, bodies: &Bodies, swept: impl ExactSizeIterator<Item = &'a Path> + Clone) {
        let filters = swept.clone().map(|path| *bodies.filter(path.slot));
        let Some(anyone) = filters.reduce(|all, filter| either(&all, &filter)) else { return };
        let is_target = |slot: u32| anyone.meets(bodies.filter(slot));
        let leaf = |path: &Path| Entry::leaf(path.slot, path.boxes(bodies));

        self.entries.clear();
        let in_own_tier = |path: &&Path| bodies.tier(path.slot) == Tier::Swept;
        self.entries.extend(swept.clone().filter(in_own_tier).filter(|path| is_target(path.slot)).map(leaf));
        self.paces = [Tier::Fixed, Tier::Free]
            .map(|tier| Pace { slow: bodies.tree(tier).typical_girth() * SLOW_STRIDE, longest: 0.0 });
        for &slot in bodies.activity.awake() {
            let path = Path::of(bodies, slot);
            let stride = path.stride();
            if stride > 0.0
                && let Some(pace) = self.paces.get_mut(bodies.tier(slot) as usize)
                && stride > pace.longest
                && is_target(slot)
            {
                if stride > pace.slow {
                    self.entries.push(leaf(&path));
                } else {
                    pace.longest = stride;
                }
            }
        }

        if self.entries.len() > WORTH_SIFTING * swept.len() {
            self.swept_entries.clear();
            self.swept_entries.extend(swept.map(leaf));
            self.fast.build(&mut self.swept_entries, bodies.items());
            self.entries.retain(|entry| {
                self.fast.any(&Flight(entry.boxes()), &|all: &Filter| all.meets(bodies.filter(entry.slot())))
            });
        }
        self.fast.build(&mut self.entries, bodies.items());
    }

    /// Visits each body that the one on `path` may meet, once.
    #[inline]
    pub fn each(&self, bodies: &Bodies, path: &Path, mut visit: impl FnMut(u32)) {
        let (filter, boxes, translation) = (bodies.filter(path.slot), path.boxes(bodies), path.translation());
        let wanted = |other: &Filter| filter.meets(other);
        let counts = |slot: u32| slot != path.slot && wanted(bodies.filter(slot));
        self.fast.each(&Flight(boxes), &wanted, &mut |slot| {
            if counts(slot) {
                visit(slot);
            }
        });
        for (tier, pace) in [Tier::Fixed, Tier::Free].into_iter().zip(self.paces) {
            let live = bodies.tree(tier);
            let nothing_moved = path.from == path.to && pace.longest == 0.0;
            if live.len() == 0 || nothing_moved || (filter.fixed && tier == Tier::Fixed) {
                continue;
            }
            let beam = Beam::by(padded(grown(boxes[0], pace.longest * ROUNDING)), translation.to_array());
            live.tree.each(&beam, &wanted, &mut |slot| {
                if counts(slot) && Path::of(bodies, slot).stride() <= pace.slow {
                    visit(slot);
                }
            });
        }
    }
}
