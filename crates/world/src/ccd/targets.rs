//! Finds the bodies that a path may meet.
//!
//! Most bodies move little or not at all, and are found where they now are, in the trees that queries use, by a path
//! that is widened by as much as they moved. The rest go in a tree of their own paths, which is built for each step.

use smallvec::SmallVec;

use super::path::{Path, each_once};
use crate::base::buffer::clear_for;
use crate::base::{Aabb, Filter, Slot, aabb};
use crate::bvh::{Beam, Entry, Flight, Tree};
use crate::scene::{Scene, Tier};

/// A body that covers more than this share of a typical node's perimeter cost, or about the space between two bodies, is fast.
/// Widening every path by that much would about double the candidates.
const SLOW_STRIDE: f32 = 1.0 / 8.0;
/// 1 + 2^-20: makes up for the rounding in a stride.
const ROUNDING: f32 = 1.0 + 1.0 / (1 << 20) as f32;
/// Fast bodies that outnumber the swept ones by this much are worth sifting before a tree is built over them.
const WORTH_SIFTING: usize = 8;
/// Up to this many paths, comparing a body with each is quicker than keeping it in a tree.
const FEW_PATHS: usize = 16;

/// The tiers that are searched through their own trees, in the order of their numbers.
const TIERS: [Tier; 2] = [Tier::Fixed, Tier::Free];

#[derive(Default)]
pub(super) struct Targets {
    /// One for each of [`TIERS`], unless every target is in `listed`.
    paces: Option<[Pace; 2]>,
    /// The paths of the targets that the tiers do not supply.
    listed: Tree<2>,
    entries: Vec<Entry<2>>,
    swept_entries: Vec<Entry<2>>,
}

#[derive(Clone, Copy)]
struct Pace {
    /// The longest stride that counts as slow.
    slow: f32,
    /// The longest slow stride that a target has taken.
    longest: f32,
    any_fast: bool,
}

impl Targets {
    pub fn prepare<'a>(&mut self, scene: &Scene, swept: impl ExactSizeIterator<Item = &'a Path> + Clone) {
        let filters = swept.clone().map(|path| *scene.filter(path.slot));
        let Some(anyone) = filters.reduce(|all, filter| all.union(&filter)) else { return };
        self.entries.clear();
        // The response may turn a dynamic body's path, and then needs targets that were not near the first one.
        let are_final = swept.clone().all(|path| !scene.sets.dynamic.contains(path.slot));
        // The two short cuts below compare boxes with no regard to their images.
        let are_final = are_final && scene.wrap().is_open();
        // With half the bodies changed, the step looks at about as many anyway.
        if are_final && swept.len() <= FEW_PATHS && 2 * scene.changed.len() >= scene.slot_count() {
            self.list_all_near(scene, swept.clone(), &anyone);
        } else {
            self.list_fast(scene, swept.clone(), &anyone);
        }

        if are_final && self.entries.len() > WORTH_SIFTING * swept.len() {
            clear_for(&mut self.swept_entries, swept.len());
            self.swept_entries.extend(swept.map(|path| path.leaf(scene)));
            self.listed.build(&mut self.swept_entries, &|slot| scene.filter(slot));
            self.entries.retain(|entry| {
                self.listed.any(&Flight(entry.boxes), &|all: &Filter| all.meets(scene.filter(entry.slot())))
            });
        }
        self.listed.build(&mut self.entries, &|slot| scene.filter(slot));
    }

    /// Lists every target whose path has a box that meets that of a swept body's.
    fn list_all_near<'a>(&mut self, scene: &Scene, swept: impl Iterator<Item = &'a Path>, anyone: &Filter) {
        let hull = |[from, to]: [Aabb; 2]| aabb::union(from, to);
        let hulls: SmallVec<[_; FEW_PATHS]> = swept.map(|path| hull(path.boxes(scene))).collect();
        for slot in (0..scene.slot_count() as u32).filter(|&slot| scene.is_enabled(slot)) {
            let leaf = Path::of(scene, slot).leaf(scene);
            let own = hull(leaf.boxes);
            if hulls.iter().any(|&other| aabb::overlap(own, other)) && anyone.meets(scene.filter(slot)) {
                self.entries.push(leaf);
            }
        }
        self.paces = None;
    }

    /// Lists the targets that are swept or fast, and notes how far the others have moved.
    fn list_fast<'a>(&mut self, scene: &Scene, swept: impl Iterator<Item = &'a Path>, anyone: &Filter) {
        let is_target = |slot: Slot| anyone.meets(scene.filter(slot)) && scene.is_enabled(slot);
        let swept_targets = swept.filter(|path| scene.tier(path.slot) == Tier::Swept && is_target(path.slot));
        self.entries.extend(swept_targets.map(|path| path.leaf(scene)));
        let pace = |tier| Pace { slow: scene.tree(tier).typical_cost() * SLOW_STRIDE, longest: 0.0, any_fast: false };
        let paces = self.paces.insert(TIERS.map(pace));
        for slot in scene.changed.iter() {
            let path = Path::of(scene, slot);
            if let Some(pace) = paces.get_mut(scene.tier(slot) as usize)
                && path.stride() > pace.longest
                && is_target(slot)
            {
                if path.stride() > pace.slow {
                    self.entries.push(path.leaf(scene));
                    pace.any_fast = true;
                } else {
                    pace.longest = path.stride();
                }
            }
        }
    }

    /// Visits each body that the one on `path` may meet, once.
    #[inline]
    pub fn each(&self, scene: &Scene, path: &Path, margin: f32, visit: impl FnMut(u32)) {
        match scene.wrap().is_open() {
            true => self.search(scene, path, margin, visit),
            false => each_once(scene.wrap(), |found| self.search(scene, path, margin, found), visit),
        }
    }

    #[inline]
    fn search(&self, scene: &Scene, path: &Path, margin: f32, mut visit: impl FnMut(u32)) {
        let (filter, boxes, translation) = (scene.filter(path.slot), path.boxes(scene), path.translation());
        let boxes = if margin > 0.0 { boxes.map(|bounds| aabb::padded(aabb::grown(bounds, margin))) } else { boxes };
        let wanted = |other: &Filter| filter.meets(other);
        let mut visit_slower = |slots: &[Slot], limit: Option<f32>| {
            fetch(scene, slots);
            for &slot in slots.iter().filter(|&&slot| slot != path.slot && scene.counts([path.slot, slot])) {
                if limit.is_none_or(|limit| Path::of(scene, slot).stride() <= limit) {
                    visit(slot);
                }
            }
        };
        let search = |boxes| self.listed.each(&Flight(boxes), &wanted, &mut |slots| visit_slower(slots, None));
        path.each_view(scene.wrap(), boxes, || self.listed.hull(), search);
        for (tier, pace) in TIERS.into_iter().zip(self.paces.iter().flatten()) {
            let live = scene.tree(tier);
            let nothing_moved = path.from == path.to && pace.longest == 0.0 && scene.turned().is_none();
            if live.len() == 0 || nothing_moved || (filter.fixed && tier == Tier::Fixed) {
                continue;
            }
            let start = aabb::padded(aabb::grown(boxes[0], pace.longest * ROUNDING));
            let search = |[start, _]: [Aabb; 2]| {
                let beam = Beam::by(start, translation.to_array());
                live.tree.each(&beam, &wanted, &mut |slots| visit_slower(slots, pace.any_fast.then_some(pace.slow)));
            };
            path.each_view(scene.wrap(), [start; 2], || live.tree.hull(), search);
        }
    }
}

/// Reads what the exact tests will, so that the waits for memory overlap.
#[inline(always)]
fn fetch(scene: &Scene, slots: &[Slot]) {
    scene.fetch_shapes(slots);
    let touch = |slot: Slot| {
        let left = scene.bounds_at(slot, scene.start(slot))[0];
        left.to_bits() ^ scene.filter(slot).member as u32
    };
    std::hint::black_box(slots.iter().fold(0, |sum, &slot| sum ^ touch(slot)));
}
