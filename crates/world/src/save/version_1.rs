//! Format version 1, which is read and no longer written.

use serde::Deserialize;

use super::frame::{SavedFrame, SavedSolve};
use super::id::{Issued, SavedId};
use super::memory::SavedMemory;
use super::movers::{memory_of, sighting};
use super::{Fault, Resident, SavedBroadPhase, check_order};
use crate::contacts::{NearPair, Verdict};
use crate::world::World;

/// No force that version 1 wrote was larger.
const MAX_FORCE: f64 = 1e120;

#[derive(Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
pub(super) struct SavedWorld {
    pub broad_phase: SavedBroadPhase,
    pub gravity: [f32; 2],
    pub max_pairs: u64,
    pub bodies: Vec<Resident>,
    pub removed: Vec<SavedId>,
    pub frame: SavedFrame,
    pub links: Vec<Link>,
    pub sightings: Vec<Sighting>,
}

/// A place where two bodies pressed on each other. The solver finds its force again, so that is only checked.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Link {
    ids: [SavedId; 2],
    parts: [u32; 2],
    force_bits: [u64; 2],
    passes: bool,
}

/// Where a mover last saw a one-way body.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sighting {
    mover: SavedId,
    platform: SavedId,
    position: [f32; 2],
    rotation: [f32; 2],
}

impl SavedWorld {
    pub fn load(self) -> Result<World, Fault> {
        let Self { broad_phase, gravity, max_pairs, bodies, removed, frame, links, sightings } = self;
        let solve = SavedSolve::of_version_1(&frame, |id| {
            let at = bodies.binary_search_by_key(&id, |resident| resident.id).ok()?;
            Some(bodies[at].body.member)
        });
        let latest = super::SavedWorld {
            broad_phase,
            gravity,
            max_pairs,
            max_hits: None,
            iterations: World::new().iterations(),
            wrap: [None; 2],
            last_dt: 0.0,
            bodies,
            removed,
            pending: Vec::new(),
            relations: Default::default(),
            joints: Default::default(),
            frame,
            solve,
            memory: SavedMemory::default(),
        };
        let (mut world, issued) = latest.load()?;

        check_order("links", links.iter().map(|link| (link.ids, link.parts)))?;
        let near = &mut world.cache.awake.near;
        for (at, link) in links.iter().enumerate() {
            let pair = link.load(&issued).map_err(|fault| format!("link {at}: {fault}"))?;
            let found = near.binary_search_by_key(&pair.slots(), NearPair::slots).ok();
            if let Some(at) = found.filter(|&at| near[at].ids == pair.ids) {
                near[at] = pair;
            }
        }
        check_order("sightings", sightings.iter().map(|seen| (seen.mover, seen.platform)))?;
        let sightings = sightings.iter().enumerate().map(|(at, seen)| {
            sighting([seen.mover, seen.platform], [seen.position, seen.rotation], &issued)
                .map_err(|fault| format!("sighting {at}: {fault}"))
        });
        world.cache.movers = memory_of(&sightings.collect::<Result<Vec<_>, _>>()?, &[])?;
        Ok(world)
    }
}

impl Link {
    fn load(&self, issued: &Issued) -> Result<NearPair, Fault> {
        let force = self.force_bits.map(f64::from_bits);
        if !force.iter().all(|force| force.abs() <= MAX_FORCE) {
            return Err(format!("force is {force:?}; it must be within {MAX_FORCE:e} on each axis"));
        }
        let verdict = if self.passes { Verdict::Passes } else { Verdict::Blocks };
        Ok(NearPair { ids: issued.check_pair(self.ids)?, verdict })
    }
}
