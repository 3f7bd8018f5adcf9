//! A world that comes before its version, as it does from a store that orders keys by length, such as `jsonb`.
//!
//! Only a format with named fields can do that, so one type reads the fields of every version.

use serde::{Deserialize, Deserializer};

use super::frame::{SavedFrame, SavedSolve};
use super::id::SavedId;
use super::joint::SavedJoints;
use super::memory::SavedMemory;
use super::relations::SavedRelations;
use super::{Fault, Pending, Resident, SavedBroadPhase, SavedWorld, version_1};
use crate::world::World;

#[derive(Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
pub(super) struct AnyVersion {
    broad_phase: SavedBroadPhase,
    gravity: [f32; 2],
    max_pairs: u64,
    bodies: Vec<Resident>,
    removed: Vec<SavedId>,
    frame: SavedFrame,

    #[serde(default, deserialize_with = "present")]
    links: Option<Vec<version_1::Link>>,
    #[serde(default, deserialize_with = "present")]
    sightings: Option<Vec<version_1::Sighting>>,

    max_hits: Option<u64>,
    #[serde(default, deserialize_with = "present")]
    iterations: Option<u32>,
    #[serde(default, deserialize_with = "present")]
    wrap: Option<[Option<[f32; 2]>; 2]>,
    #[serde(default, deserialize_with = "present")]
    last_dt: Option<f32>,
    #[serde(default, deserialize_with = "present")]
    pending: Option<Vec<Pending>>,
    #[serde(default, deserialize_with = "present")]
    relations: Option<SavedRelations>,
    #[serde(default, deserialize_with = "present")]
    joints: Option<SavedJoints>,
    #[serde(default, deserialize_with = "present")]
    solve: Option<SavedSolve>,
    #[serde(default, deserialize_with = "present")]
    memory: Option<SavedMemory>,
}

/// The field was not written as an option, and some formats tell the difference.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl AnyVersion {
    pub fn load(self, version: u32) -> Result<World, Fault> {
        let Self { broad_phase, gravity, max_pairs, bodies, removed, frame, max_hits, .. } = self;
        let of_1 = (self.links, self.sightings);
        let of_2 = (
            self.iterations,
            self.wrap,
            self.last_dt,
            self.pending,
            self.relations,
            self.joints,
            self.solve,
            self.memory,
        );
        match (version, of_1, of_2) {
            (1, (Some(links), Some(sightings)), (None, None, None, None, None, None, None, None))
                if max_hits.is_none() =>
            {
                version_1::SavedWorld { broad_phase, gravity, max_pairs, bodies, removed, frame, links, sightings }
                    .load()
            }
            (
                2,
                (None, None),
                (
                    Some(iterations),
                    Some(wrap),
                    Some(last_dt),
                    Some(pending),
                    Some(relations),
                    Some(joints),
                    Some(solve),
                    Some(memory),
                ),
            ) => {
                let saved = SavedWorld {
                    broad_phase,
                    gravity,
                    max_pairs,
                    max_hits,
                    iterations,
                    wrap,
                    last_dt,
                    bodies,
                    removed,
                    pending,
                    relations,
                    joints,
                    frame,
                    solve,
                    memory,
                };
                saved.load().map(|(world, _)| world)
            }
            _ => Err(format!("its fields are not those of format version {version}")),
        }
    }
}
