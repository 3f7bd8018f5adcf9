//! The one home of what a pair remembers from one step, or one move, to the next.

mod movers;
mod pairs;
mod sleepers;

use super::frame::{Frame, Labels};
use crate::base::BodyId;
use crate::base::buffer::clone_in_place;
pub(crate) use movers::{Footing, MoverMemory, Ride, Sighting, Stance, sighting_of};
pub(crate) use pairs::{AwakePairs, CachedContact, NearPair, Verdict, pair_order};
pub(crate) use sleepers::{Sleepers, SleepingIsland};

/// Later results depend on all of it, so it is cloned and saved with the world.
#[derive(Default)]
pub(crate) struct PairCache {
    /// The latest frame. Its contacts are the open pairs, and its hits those that the next step must not repeat.
    pub frame: Frame,
    pub(super) labels: Labels,
    /// The solver's.
    pub awake: AwakePairs,
    pub sleepers: Sleepers,
    /// The swept bodies that have hit a target at the very end of a path and still lie on it, with that target. Sorted.
    pub arrivals: Vec<[BodyId; 2]>,
    pub movers: MoverMemory,
}
clone_in_place!(PairCache { frame, labels, awake, sleepers, arrivals, movers });

#[cfg(feature = "_instrument")]
impl PairCache {
    pub fn validate(&self, bodies: &crate::bodies::Bodies) {
        self.frame.validate();
        self.labels.validate(bodies);
        self.movers.validate();
        assert!(self.awake.near.is_sorted_by(|a, b| a.slots() < b.slots()));
        assert!(self.awake.near.iter().flat_map(NearPair::slots).all(|slot| !bodies.is_asleep(slot)));
        assert!(self.awake.contacts.is_sorted_by(|a, b| a.key() < b.key()));
        self.sleepers.validate(bodies);
        assert!(self.arrivals.is_sorted_by(|a, b| a < b));
    }
}
