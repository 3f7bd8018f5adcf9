//! Keeping a mover's sightings: the poses from which the bodies around it have yet to act on it.
//!
//! A move ends by noting where the bodies around it are. A solid that comes from further off is found by its path, and
//! noted at that path's start, by the rider's next move or by the step that ends the path. So each stretch of a path
//! acts once, however moves and steps interleave.

use glam::Vec2;
use jostle_narrow::Pose;
use jostle_narrow::internal::{least, smallest_extent};

use super::body::blocking_filter;
use super::course::Course;
use crate::base::{Aabb, BodyId, Filter, Slot, aabb, slot_of};
use crate::contacts::cache::{MoverMemory, Ride, Sighting, Stance};
use crate::scene::{Scene, trail_from};
use crate::surface::skin;

/// How many skins around it a rider looks at least: as far as touches reach, and as much again for rounding.
const LOOKOUT_SKINS: f32 = 4.0;

/// One mover's sightings, in order of platform.
pub(super) struct Sightings<'a> {
    pub scene: &'a Scene,
    pub slot: Slot,
    pub list: &'a mut Vec<Sighting>,
}

impl Sightings<'_> {
    /// Starts with those that the mover remembers of bodies that are still there.
    pub fn recall(&mut self, memory: &MoverMemory) {
        let is_there = |platform: BodyId| self.scene.find(platform).is_ok_and(|slot| self.scene.is_enabled(slot));
        self.list.clear();
        self.list.extend(memory.sightings(self.scene.id(self.slot)).iter().filter(|seen| is_there(seen.platform)));
    }

    /// Adds a body at a pose, unless it has been seen already.
    pub fn add(&mut self, other: Slot, pose: Pose) {
        let platform = self.scene.id(other);
        if let Err(at) = self.list.binary_search_by_key(&platform, |seen| seen.platform) {
            self.list.insert(at, Sighting::new(self.scene.id(self.slot), platform, pose));
        }
    }

    /// Adds the solids whose paths pass the mover at `position`, each at the pose that `pose_of` gives.
    pub fn add_passing(&mut self, position: Vec2, filter: &Filter, pose_of: impl Fn(Slot) -> Pose) {
        let Self { scene, slot, .. } = *self;
        scene.visit_trails(self.lookout(position), filter, |other| {
            if other != slot {
                self.add(other, pose_of(other));
            }
        });
    }

    /// Adds the solids that passed the mover in the latest step, for a mover that was no rider then.
    pub fn begin_riding(&mut self, filter: &Filter) {
        let scene = self.scene;
        // Only riders are told of a teleport, so what has moved since the mover saw it is known by its path alone.
        self.list.retain(|seen| Course::since(scene, slot_of(seen.platform), seen, 0.0, seen.position).is_still());
        if scene.is_newly_placed(self.slot) {
            return;
        }
        let lookout = self.lookout(scene.position(self.slot));
        for (other, start) in scene.last_path_starts() {
            let passes = scene.wrap().overlap(lookout, trail_from(scene, other, start));
            if passes && other != self.slot && filter.meets(scene.filter(other)) {
                self.add(other, Pose::new(start.0, start.1));
            }
        }
    }

    fn lookout(&self, position: Vec2) -> Aabb {
        let width = smallest_extent(self.scene.shape(self.slot));
        aabb::grown(
            self.scene.bounds_at(self.slot, position),
            width / 2.0 + LOOKOUT_SKINS * skin(width, self.scene.wrap().coarsest(position)),
        )
    }
}

/// Has every rider note the solids that have passed it. A step calls it before it ends their paths.
pub(crate) fn watch_step(scene: &mut Scene, memory: &mut MoverMemory, scratch: &mut super::MoverScratch, dt: f32) {
    if memory.riders().is_empty() {
        return;
    }
    memory.riders().list(&mut scratch.riders);
    for &slot in &scratch.riders {
        let stance = memory.stance_in(slot).filter(|stance| scene.find(stance.mover).is_ok() && scene.is_enabled(slot));
        let Some(&stance @ Stance { ride: Some(ride), .. }) = stance else {
            memory.record(slot, None, &[]);
            continue;
        };
        scene.index_trails();
        let mut sightings = Sightings { scene, slot, list: &mut scratch.earlier };
        sightings.recall(memory);
        sightings.add_passing(scene.position(slot), &blocking_filter(scene, slot, ride.mask), |other| {
            scene.path_start(other)
        });
        let elapsed = least(f64::from(ride.elapsed) + f64::from(dt), f32::MAX.into()) as f32;
        memory.record(slot, Some(Stance { ride: Some(Ride { elapsed, ..ride }), ..stance }), sightings.list);
    }
}

/// Has a body that was put somewhere with no path forget its floor, and riders forget where it was.
pub(crate) fn note_placed(scene: &mut Scene, memory: &mut MoverMemory, scratch: &mut super::MoverScratch, slot: Slot) {
    if memory.is_watched(slot) {
        memory.unwatch(slot);
    }
    let Some(&Stance { mover, ride, .. }) = memory.stance(scene.id(slot)) else { return };
    let Some(Ride { mask, .. }) = ride else {
        let mut sightings = Sightings { scene, slot, list: &mut scratch.earlier };
        sightings.recall(memory);
        return memory.record(slot, None, sightings.list);
    };
    // What has passed this place so far did so before the rider came.
    scene.index_trails();
    let position = scene.position(slot);
    let mut sightings = Sightings { scene, slot, list: &mut scratch.earlier };
    sightings.list.clear();
    sightings.add_passing(position, &blocking_filter(scene, slot, mask), |other| scene.pose(other));
    let ride = Some(Ride { mask, elapsed: 0.0, remainder: Vec2::ZERO });
    memory.record(slot, Some(Stance { mover, position, is_crushed: false, footing: None, ride }), sightings.list);
}
