//! The one home of what a pair remembers from one step, or one move, to the next.

mod one_way;
mod points;

use super::frame::{Frame, Labels};
use crate::base::buffer::clone_in_place;
#[cfg(feature = "serde")]
pub(crate) use one_way::OneWayPose;
pub(crate) use one_way::OneWayPoses;
pub(crate) use points::{CachedPoint, Cursor, points_of};

/// Later results depend on all of it, so it is cloned and saved with the world.
#[derive(Default)]
pub(crate) struct PairCache {
    /// The latest frame. Its contacts are the open pairs, and its hits those that the next step must not repeat.
    pub frame: Frame,
    pub(super) labels: Labels,
    /// The solver's, sorted by [`CachedPoint::key`].
    pub points: Vec<CachedPoint>,
    /// The movers'.
    pub one_way_poses: OneWayPoses,
}
clone_in_place!(PairCache { frame, labels, points, one_way_poses });

#[cfg(feature = "_instrument")]
impl PairCache {
    pub fn validate(&self, bodies: &crate::bodies::Bodies) {
        self.frame.validate();
        self.labels.validate(bodies);
        assert!(self.points.is_sorted_by(|a, b| a.key() < b.key()));
        assert!(
            self.one_way_poses
                .iter()
                .map(|seen| (crate::base::slot_of(seen.mover), seen.platform))
                .is_sorted_by(|a, b| a < b)
        );
    }
}
