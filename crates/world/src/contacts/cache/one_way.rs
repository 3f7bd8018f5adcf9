//! Where each mover last saw the one-way bodies around it.
//!
//! A mover that starts inside a one-way body is passing through it, unless the body has since moved into the mover, as
//! a rising lift does. Only the earlier pose tells the two apart.

use std::ops::Range;

use glam::Vec2;

use crate::base::buffer::exactly;
use crate::base::{BodyId, Slot, slot_of};
use crate::bodies::Bodies;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OneWayPose {
    pub mover: BodyId,
    pub platform: BodyId,
    pub position: Vec2,
    /// The cosine and sine.
    pub rotation: Vec2,
}

/// The movers in so many slots share a list, which is short enough to insert into however many movers there are.
const SLOTS_PER_LIST: usize = 64;

#[derive(Default)]
pub(crate) struct OneWayPoses {
    /// In order of the mover's slot. The poses of a removed mover go when the next in its slot moves.
    lists: Vec<Vec<OneWayPose>>,
}

impl Clone for OneWayPoses {
    fn clone(&self) -> Self {
        Self { lists: self.lists.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        exactly(&mut self.lists, source.lists.len()).clone_from_slice(&source.lists);
        // Cleared and not dropped, so that a rollback frees nothing that it will need again.
        self.lists[source.lists.len()..].iter_mut().for_each(Vec::clear);
    }
}

fn list_of(mover: BodyId) -> usize {
    slot_of(mover) as usize / SLOTS_PER_LIST
}

impl OneWayPoses {
    #[cfg(any(feature = "serde", feature = "_instrument"))]
    pub fn iter(&self) -> impl Iterator<Item = &OneWayPose> {
        self.lists.iter().flatten()
    }

    /// Adds a pose that comes after all the others.
    #[cfg(feature = "serde")]
    pub fn push(&mut self, seen: OneWayPose) {
        self.list_mut(seen.mover).push(seen);
    }

    fn list(&self, mover: BodyId) -> &[OneWayPose] {
        self.lists.get(list_of(mover)).map_or(&[], Vec::as_slice)
    }

    fn list_mut(&mut self, mover: BodyId) -> &mut Vec<OneWayPose> {
        &mut exactly(&mut self.lists, list_of(mover) + 1)[list_of(mover)]
    }

    fn range(&self, mover: BodyId) -> Range<usize> {
        let before = |slot: Slot| self.list(mover).partition_point(|seen| slot_of(seen.mover) < slot);
        before(slot_of(mover))..before(slot_of(mover) + 1)
    }

    /// Returns where a one-way body was at the mover's last move.
    pub fn get(&self, mover: BodyId, platform: BodyId) -> Option<&OneWayPose> {
        self.list(mover)[self.range(mover)].iter().find(|seen| (seen.mover, seen.platform) == (mover, platform))
    }

    /// Replaces what a mover has seen.
    pub fn record(&mut self, bodies: &Bodies, mover: BodyId, slots: impl Iterator<Item = u32>) {
        let Range { start: mut next, mut end } = self.range(mover);
        for slot in slots {
            let pose = bodies.pose(slot);
            let seen =
                OneWayPose { mover, platform: bodies.id(slot), position: pose.position(), rotation: pose.rotation() };
            if next < end {
                self.list_mut(mover)[next] = seen;
            } else {
                self.list_mut(mover).insert(next, seen);
                end += 1;
            }
            next += 1;
        }
        if next < end {
            self.list_mut(mover).drain(next..end);
        }
    }
}
