//! Which tree each body is in, and finding the bodies in a box.

use smallvec::SmallVec;

use super::Scene;
use crate::base::{Aabb, Filter, Slot, aabb};
use crate::bvh::{DynamicTree, Inside};

/// Bodies that change at different rates have different trees, so that each pays for its own upkeep alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    Fixed,
    Free,
    /// Swept and not fixed.
    Swept,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Fixed, Self::Free, Self::Swept];
}

impl Scene {
    #[inline]
    pub fn tier(&self, slot: Slot) -> Tier {
        match self.sets.fixed.contains(slot) {
            true => Tier::Fixed,
            false if self.sets.swept.contains(slot) => Tier::Swept,
            false => Tier::Free,
        }
    }

    pub(super) fn is_in(&self, tier: Tier, slot: Slot) -> bool {
        self.is_enabled(slot) && self.tier(slot) == tier
    }

    /// Returns a tier's tree, up to date.
    #[inline]
    pub fn tree(&self, tier: Tier) -> &DynamicTree {
        self.trees.get(tier as usize, || self.proxies(), |slot| self.is_in(tier, slot))
    }

    /// Visits, in any order, each body of some tiers whose bounds meet `bounds` and that `asker` may meet, if it has
    /// `filter`. That may include itself.
    pub fn visit_bounds(
        &self,
        tiers: &[Tier],
        bounds: Aabb,
        asker: Slot,
        filter: &Filter,
        mut visit: impl FnMut(Slot),
    ) {
        for &tier in tiers.iter().filter(|&&tier| self.trees.is_worth_searching(tier as usize, filter)) {
            self.visit_tier(tier, bounds, filter, |slot| {
                if !self.is_excluded([asker, slot]) {
                    visit(slot);
                }
            });
        }
    }

    /// Visits once, in any order, each body of a tier that `filter` meets and that has an image in `bounds`.
    #[inline]
    pub(super) fn visit_tier(&self, tier: Tier, bounds: Aabb, filter: &Filter, mut visit: impl FnMut(Slot)) {
        let tree = &self.tree(tier).tree;
        let mut earlier = SmallVec::<[Aabb; 9]>::new();
        let search = |view: Aabb| {
            let is_found = |&&slot: &&Slot| {
                let own = self.proxies().bounds(slot);
                aabb::overlap(own, view)
                    && filter.meets(self.filter(slot))
                    // A view's padding must not show, since which views there are follows the tree's shape.
                    && self.wrap().overlap(bounds, own)
                    && !earlier.iter().any(|&earlier| aabb::overlap(own, earlier))
            };
            tree.each(&Inside::new(view), &|other| filter.meets(other), &mut |slots| {
                slots.iter().filter(is_found).for_each(|&slot| visit(slot));
            });
            earlier.push(view);
        };
        self.wrap().each_view(bounds, || tree.hull(), search);
    }
}
