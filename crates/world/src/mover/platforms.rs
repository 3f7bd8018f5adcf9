//! Where each mover last saw the one-way bodies around it.
//!
//! A mover that starts inside a one-way body is passing through it, unless the body has since moved into the mover, as
//! a rising lift does. Only the earlier pose tells the two apart.

use std::ops::Range;

use glam::Vec2;
use jostle_narrow::internal::{Planar, most};

use super::scout::Met;
use crate::BodyId;
use crate::buffer::exactly;
use crate::store::{Bodies, slot_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub mover: BodyId,
    pub platform: BodyId,
    pub position: Vec2,
    /// The cosine and sine.
    pub rotation: Vec2,
}

/// The movers in so many slots share a list, which is short enough to insert into however many movers there are.
const SLOTS_PER_LIST: usize = 64;

#[derive(Default)]
pub(crate) struct Platforms {
    /// In order of the mover's slot. The sightings of a removed mover go when the next in its slot moves.
    lists: Vec<Vec<Sighting>>,
}

impl Clone for Platforms {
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

impl Platforms {
    #[cfg(feature = "serde")]
    pub fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.lists.iter().flatten()
    }

    /// Adds a sighting that comes after all the others.
    #[cfg(feature = "serde")]
    pub fn push(&mut self, sighting: Sighting) {
        self.list_mut(sighting.mover).push(sighting);
    }

    fn list(&self, mover: BodyId) -> &[Sighting] {
        self.lists.get(list_of(mover)).map_or(&[], Vec::as_slice)
    }

    fn list_mut(&mut self, mover: BodyId) -> &mut Vec<Sighting> {
        &mut exactly(&mut self.lists, list_of(mover) + 1)[list_of(mover)]
    }

    fn range(&self, mover: BodyId) -> Range<usize> {
        let before = |slot: u32| self.list(mover).partition_point(|sighting| slot_of(sighting.mover) < slot);
        before(slot_of(mover))..before(slot_of(mover) + 1)
    }

    /// Returns how far a one-way body has come toward the mover since its last move.
    pub(super) fn approach(&self, bodies: &Bodies, mover: BodyId, Met { touch, point }: Met) -> f32 {
        let pair = (mover, bodies.id(touch.slot));
        let seen = self.list(mover)[self.range(mover)].iter().find(|seen| (seen.mover, seen.platform) == pair);
        seen.map_or(0.0, |seen| {
            let pose = bodies.pose(touch.slot);
            let local = (point - pose.position().as_dvec2()).unturned(pose.rotation().into());
            let now = pose.position().as_dvec2() + local.turned(pose.rotation().into());
            let then = seen.position.as_dvec2() + local.turned(seen.rotation.into());
            most((now - then).dot(touch.normal.into()), 0.0) as f32
        })
    }

    /// Replaces what a mover has seen.
    pub(super) fn record(&mut self, bodies: &Bodies, mover: BodyId, slots: impl Iterator<Item = u32>) {
        let Range { start: mut next, mut end } = self.range(mover);
        for slot in slots {
            let pose = bodies.pose(slot);
            let sighting =
                Sighting { mover, platform: bodies.id(slot), position: pose.position(), rotation: pose.rotation() };
            if next < end {
                self.list_mut(mover)[next] = sighting;
            } else {
                self.list_mut(mover).insert(next, sighting);
                end += 1;
            }
            next += 1;
        }
        if next < end {
            self.list_mut(mover).drain(next..end);
        }
    }
}
