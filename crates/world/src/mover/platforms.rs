//! Where each mover last saw the one-way bodies around it.
//!
//! A mover that starts inside a one-way body is passing through it, unless the body has since moved into the mover, as
//! a rising lift does. Only the earlier pose tells the two apart.

use std::ops::Range;

use glam::Vec2;
use jostle_narrow::internal::{Wide, most};

use super::scout::Met;
use crate::BodyId;
use crate::buffer::clone_in_place;
use crate::store::{Bodies, slot_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub mover: BodyId,
    pub platform: BodyId,
    pub position: Vec2,
    /// The cosine and sine.
    pub rotation: Vec2,
}

#[derive(Default)]
pub(crate) struct Platforms {
    /// In order of the mover's slot. Those of a removed mover go when the next in its slot moves.
    pub sightings: Vec<Sighting>,
}
clone_in_place!(Platforms { sightings });

impl Platforms {
    fn range(&self, mover: BodyId) -> Range<usize> {
        let before = |slot: u32| self.sightings.partition_point(|sighting| slot_of(sighting.mover) < slot);
        before(slot_of(mover))..before(slot_of(mover) + 1)
    }

    /// Returns how far a one-way body has come toward the mover since its last move.
    pub(super) fn approach(&self, bodies: &Bodies, mover: BodyId, Met { touch, point }: Met) -> f32 {
        let pair = (mover, bodies.id(touch.slot));
        let seen = self.sightings[self.range(mover)].iter().find(|seen| (seen.mover, seen.platform) == pair);
        seen.map_or(0.0, |seen| {
            let pose = bodies.pose(touch.slot);
            let local = (point - pose.position().into()).unturned(pose.rotation().into());
            let now = Wide::from(pose.position()) + local.turned(pose.rotation().into());
            let then = Wide::from(seen.position) + local.turned(seen.rotation.into());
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
                self.sightings[next] = sighting;
            } else {
                self.sightings.insert(next, sighting);
                end += 1;
            }
            next += 1;
        }
        self.sightings.drain(next..end);
    }
}
