//! What the solver remembers of pairs: which are near, and the loads that their contacts bore.

use crate::base::buffer::clone_in_place;
use crate::base::{BodyId, Slot, slot_of};

/// Returns a number that sorts as the pair does, in one comparison.
#[inline]
pub(crate) fn pair_order([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

/// Whether a one-way body blocks another. It is decided when they meet, and holds until they part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Verdict {
    #[default]
    Undecided,
    Blocks,
    Passes,
}

/// Two solid bodies, at least one of them dynamic, that were near after the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct NearPair {
    /// The lower first. Either may have been removed since.
    pub ids: [BodyId; 2],
    pub verdict: Verdict,
}

impl NearPair {
    #[inline]
    pub fn slots(&self) -> [Slot; 2] {
        [slot_of(self.ids[0]), slot_of(self.ids[1])]
    }

    #[inline]
    pub fn order(&self) -> u64 {
        pair_order(self.slots())
    }
}

/// A contact that took an impulse in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CachedContact {
    /// The lower first. Either may have been removed since.
    pub ids: [BodyId; 2],
    /// The number of each body's convex part.
    pub parts: [u32; 2],
    /// From which the next step starts its search: at each point, across the normal, and against rolling. Each is
    /// a finite force times the sum of the bodies' inverse masses. A contact that only bounced has none.
    pub load: [f32; 4],
}

impl CachedContact {
    #[inline]
    pub fn slots(&self) -> [Slot; 2] {
        [slot_of(self.ids[0]), slot_of(self.ids[1])]
    }

    #[inline]
    pub fn key(&self) -> (u64, u64) {
        (pair_order(self.slots()), pair_order(self.parts))
    }
}

/// Those of the bodies that are awake.
#[derive(Default)]
pub(crate) struct AwakePairs {
    /// Sorted by [`NearPair::slots`].
    pub near: Vec<NearPair>,
    /// Sorted by [`CachedContact::key`].
    pub contacts: Vec<CachedContact>,
}
clone_in_place!(AwakePairs { near, contacts });

impl AwakePairs {
    /// The ids may come in either order.
    pub fn verdict(&self, [a, b]: [BodyId; 2]) -> Verdict {
        let ids = [a.min(b), a.max(b)];
        let found = self.near.binary_search_by_key(&ids.map(slot_of), NearPair::slots).map(|at| self.near[at]);
        found.ok().filter(|pair| pair.ids == ids).map_or(Verdict::Undecided, |pair| pair.verdict)
    }
}
