//! What each mover remembers from one move to the next: where it saw the bodies around it, and how it stood.
//!
//! A mover that starts inside a one-way body is passing through it, unless the body has since moved into the mover, as
//! a rising lift does. Only the earlier pose tells the two apart. It also tells a rider how its floor has moved.

use std::ops::Range;

use glam::Vec2;
use jostle_narrow::Pose;

use crate::base::buffer::{clone_in_place, exactly};
use crate::base::{BitSet, BodyId, Slot, slot_of, version_of};

/// Where a mover last saw a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub mover: BodyId,
    pub platform: BodyId,
    pub position: Vec2,
    /// The cosine and sine.
    pub rotation: Vec2,
}

impl Sighting {
    pub fn new(mover: BodyId, platform: BodyId, pose: Pose) -> Self {
        Self { mover, platform, position: pose.position(), rotation: pose.rotation() }
    }

    /// Returns all its bits, for a file or a checksum.
    pub fn words(&self) -> [u32; 8] {
        let [[a, b], [c, d]] = [self.mover, self.platform].map(id_words);
        let [x, y, cos, sin] = [self.position.x, self.position.y, self.rotation.x, self.rotation.y].map(f32::to_bits);
        [a, b, c, d, x, y, cos, sin]
    }
}

/// How a mover's last move ended. Only a rider has one, and a mover that is crushed or stands on a one-way body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    pub mover: BodyId,
    pub position: Vec2,
    pub is_crushed: bool,
    pub footing: Option<Footing>,
    pub ride: Option<Ride>,
}

impl Stance {
    /// Returns all its bits, for a file or a checksum: its own, its footing's and its ride's.
    ///
    /// A footing or a ride that is missing is all zeros. A ride begins with 1, or with 2 if it has a mask.
    pub fn words(&self) -> impl Iterator<Item = u32> + use<> {
        let [slot, version] = id_words(self.mover);
        let own = [slot, version, self.position.x.to_bits(), self.position.y.to_bits(), self.is_crushed.into()];
        let footing = self.footing.map(|Footing { floor, normal, reach, velocity }| {
            let [slot, version] = id_words(floor);
            [
                slot,
                version,
                normal.x.to_bits(),
                normal.y.to_bits(),
                reach.to_bits(),
                velocity.x.to_bits(),
                velocity.y.to_bits(),
            ]
        });
        let ride = self.ride.map(|Ride { mask, elapsed, remainder }| {
            let bits = mask.unwrap_or(0);
            let [time, x, y] = [elapsed, remainder.x, remainder.y].map(f32::to_bits);
            [1 + u32::from(mask.is_some()), bits as u32, (bits >> 32) as u32, time, x, y]
        });
        own.into_iter().chain(footing.unwrap_or_default()).chain(ride.unwrap_or_default())
    }
}

fn id_words(id: BodyId) -> [u32; 2] {
    [slot_of(id), version_of(id)]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footing {
    pub floor: BodyId,
    pub normal: Vec2,
    /// How far the mover's shape reached against the normal.
    pub reach: f32,
    /// The floor's, under the mover.
    pub velocity: Vec2,
}

/// What a rider keeps, which is a mover whose last move had `with_carry`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ride {
    pub mask: Option<u64>,
    /// How long the steps since that move have taken.
    pub elapsed: f32,
    /// What rounding took from the position that it was carried to. Lost, it would add up and unseat the rider.
    pub remainder: Vec2,
}

#[derive(Default)]
pub(crate) struct MoverMemory {
    /// Each mover's are in order of platform.
    sightings: ByMover<Sighting>,
    stances: ByMover<Stance>,
    /// The slots whose stance has a ride.
    riders: BitSet,
    /// Holds at least every slot that a rider has a sighting of.
    watched: BitSet,
}
clone_in_place!(MoverMemory { sightings, stances, riders, watched });

impl MoverMemory {
    /// Returns what a mover has seen, in order of platform.
    pub fn sightings(&self, mover: BodyId) -> &[Sighting] {
        self.sightings.of(mover)
    }

    pub fn stance(&self, mover: BodyId) -> Option<&Stance> {
        self.stances.of(mover).first()
    }

    /// Some may have been removed since the last step.
    pub fn riders(&self) -> &BitSet {
        &self.riders
    }

    /// Returns the stance of the last mover that was in a slot.
    pub fn stance_in(&self, slot: Slot) -> Option<&Stance> {
        self.stances.in_slot(slot).first()
    }

    /// Returns whether a rider may have a sighting of the body in a slot.
    pub fn is_watched(&self, slot: Slot) -> bool {
        self.watched.contains(slot)
    }

    /// Replaces all that the mover in a slot remembers.
    pub fn record(&mut self, slot: Slot, stance: Option<Stance>, sightings: &[Sighting]) {
        let is_rider = stance.is_some_and(|stance| stance.ride.is_some());
        self.stances.replace(slot, stance.as_slice());
        self.sightings.replace(slot, sightings);
        self.riders.set(slot, is_rider);
        sightings.iter().filter(|_| is_rider).for_each(|seen| self.watched.set(slot_of(seen.platform), true));
    }

    /// Returns the memory that has these entries, each list in the order in which it would yield them.
    #[cfg(feature = "serde")]
    pub fn from_entries(sightings: &[Sighting], stances: &[Stance]) -> Self {
        let mut memory = Self::default();
        stances.iter().for_each(|&stance| memory.record(slot_of(stance.mover), Some(stance), &[]));
        for own in sightings.chunk_by(|a, b| slot_of(a.mover) == slot_of(b.mover)) {
            let slot = slot_of(own[0].mover);
            memory.record(slot, memory.stance_in(slot).copied(), own);
        }
        memory
    }

    pub fn map_positions(&mut self, map: impl Fn(Vec2) -> Vec2) {
        self.sightings.lists.iter_mut().flatten().for_each(|seen| seen.position = map(seen.position));
        self.stances.lists.iter_mut().flatten().for_each(|stance| stance.position = map(stance.position));
    }

    /// Drops every rider's sighting of a body.
    pub fn unwatch(&mut self, slot: Slot) {
        for list in &mut self.sightings.lists {
            list.retain(|seen| slot_of(seen.platform) != slot || !self.riders.contains(slot_of(seen.mover)));
        }
        self.watched.set(slot, false);
    }

    /// Yields them in order of the mover's slot, and then of platform.
    pub fn all_sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.sightings.lists.iter().flatten()
    }

    /// Yields them in order of slot.
    pub fn all_stances(&self) -> impl Iterator<Item = &Stance> {
        self.stances.lists.iter().flatten()
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self) {
        assert!(self.all_sightings().map(|seen| (slot_of(seen.mover), seen.platform)).is_sorted_by(|a, b| a < b));
        assert!(self.all_stances().map(|stance| slot_of(stance.mover)).is_sorted_by(|a, b| a < b));
        let riders = self.all_stances().filter(|stance| stance.ride.is_some());
        assert!(riders.map(|stance| slot_of(stance.mover)).eq(self.riders.iter()));
        let mut seen = self.riders.iter().flat_map(|slot| self.sightings.in_slot(slot));
        assert!(seen.all(|seen| self.is_watched(slot_of(seen.platform))));
    }
}

/// Returns the sighting of a platform among one mover's.
pub(crate) fn sighting_of(sightings: &[Sighting], platform: BodyId) -> Option<&Sighting> {
    Some(&sightings[sightings.binary_search_by_key(&platform, |seen| seen.platform).ok()?])
}

trait OfMover: Copy {
    fn mover(&self) -> BodyId;
}

impl OfMover for Sighting {
    fn mover(&self) -> BodyId {
        self.mover
    }
}

impl OfMover for Stance {
    fn mover(&self) -> BodyId {
        self.mover
    }
}

/// The movers in so many slots share a list, which is short enough to insert into however many movers there are.
const SLOTS_PER_LIST: usize = 64;

/// In order of the mover's slot. Those of a removed mover go when the next in its slot moves.
struct ByMover<T> {
    lists: Vec<Vec<T>>,
}

impl<T> Default for ByMover<T> {
    fn default() -> Self {
        Self { lists: Vec::new() }
    }
}

impl<T: Clone> Clone for ByMover<T> {
    fn clone(&self) -> Self {
        Self { lists: self.lists.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        exactly(&mut self.lists, source.lists.len()).clone_from_slice(&source.lists);
        // Cleared and not dropped, so that a rollback frees nothing that it will need again.
        self.lists[source.lists.len()..].iter_mut().for_each(Vec::clear);
    }
}

impl<T: OfMover> ByMover<T> {
    fn list(&self, slot: Slot) -> &[T] {
        self.lists.get(slot as usize / SLOTS_PER_LIST).map_or(&[], Vec::as_slice)
    }

    fn range(&self, slot: Slot) -> Range<usize> {
        let list = self.list(slot);
        let start = list.partition_point(|entry| slot_of(entry.mover()) < slot);
        start..start + list[start..].iter().take_while(|entry| slot_of(entry.mover()) == slot).count()
    }

    fn in_slot(&self, slot: Slot) -> &[T] {
        &self.list(slot)[self.range(slot)]
    }

    fn of(&self, mover: BodyId) -> &[T] {
        let entries = self.in_slot(slot_of(mover));
        if entries.first().is_some_and(|entry| entry.mover() == mover) { entries } else { &[] }
    }

    fn replace(&mut self, slot: Slot, entries: &[T]) {
        let range = self.range(slot);
        if range.is_empty() && entries.is_empty() {
            return;
        }
        let number = slot as usize / SLOTS_PER_LIST;
        let list = &mut exactly(&mut self.lists, number + 1)[number];
        if range.len() == entries.len() {
            list[range].copy_from_slice(entries);
        } else {
            list.splice(range, entries.iter().copied());
        }
    }
}
