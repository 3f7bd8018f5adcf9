//! The saved form of a world: a plain description that says nothing of how the world is laid out.
//!
//! Files outlive releases. Binary formats store a variant by its position and a field by its order, so the types in
//! this module never change. A later format gets types of its own, and the next version number.

mod body;
mod cached_point;
mod frame;
mod id;
mod one_way_pose;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::error::{check_angle, check_vector};
use crate::base::{Error, slot_of};
use crate::bodies::{Bodies, Body, BodyRef};
use crate::broad::BroadPhase;
use crate::world::World;
use body::SavedBody;
use frame::SavedFrame;
use id::{Issued, SavedId};

const VERSION: u32 = 1;

/// What is wrong with a file. Serde's errors carry only text.
type Fault = String;

/// The version comes first in a binary file, and also where a format sorts its keys.
#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedWorld", deny_unknown_fields)]
struct File {
    version: Version,
    world: SavedWorld,
}

/// Refuses another version at once, before its contents can be misread.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = Fault;

    fn try_from(version: u32) -> Result<Self, Fault> {
        match version {
            VERSION => Ok(Self),
            0 => Err("saved world has format version 0, which does not exist; the file is damaged".into()),
            _ => Err(format!(
                "saved world has format version {version}; this jostle reads up to {VERSION}, so update it"
            )),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
struct SavedWorld {
    broad_phase: SavedBroadPhase,
    gravity: [f32; 2],
    max_pairs: u64,
    /// In order of id.
    bodies: Vec<Resident>,
    /// The last id of each empty slot, in the order in which they were emptied.
    removed: Vec<SavedId>,
    frame: SavedFrame,
    links: Vec<cached_point::SavedLink>,
    /// In order of mover and then platform.
    sightings: Vec<one_way_pose::SavedSighting>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "BroadPhase", rename_all = "snake_case")]
enum SavedBroadPhase {
    Grid,
    SweepAndPrune,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Resident {
    id: SavedId,
    body: SavedBody,
    /// Where the path that the next step will sweep began, if the body has left that place.
    path_start: Option<[f32; 2]>,
    /// The angle that the body had there, if it has turned since.
    start_angle: Option<f32>,
}

/// Saves all that later calls depend on. The [`clock`](crate::WorldBuilder::clock) and the stats are left out.
impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        File { version: Version, world: SavedWorld::describe(self) }.serialize(serializer)
    }
}

/// Checks every value. The world then gives the ids, contacts and events that the saved one would have.
impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let world = File::deserialize(deserializer)?.world.load();
        world.map_err(|fault| de::Error::custom(format_args!("saved world is invalid: {fault}")))
    }
}

impl SavedWorld {
    fn describe(world: &World) -> Self {
        let resident = |body: BodyRef<'_>| {
            let start = world.scene.start(slot_of(body.id())).to_array();
            let has_left = start.map(f32::to_bits) != body.position().to_array().map(f32::to_bits);
            let slot = slot_of(body.id());
            let start_angle = world.scene.has_turned(slot).then(|| world.scene.start_angle(slot));
            Resident {
                id: body.id().into(),
                body: body.to_body().into(),
                path_start: has_left.then_some(start),
                start_angle,
            }
        };
        Self {
            broad_phase: match world.broad_phase() {
                BroadPhase::Grid => SavedBroadPhase::Grid,
                BroadPhase::SweepAndPrune => SavedBroadPhase::SweepAndPrune,
            },
            gravity: world.gravity().into(),
            max_pairs: world.max_pairs() as u64,
            bodies: world.bodies().map(resident).collect(),
            removed: world.scene.vacated().iter().map(|&id| id.into()).collect(),
            frame: SavedFrame::describe(world.frame()),
            links: cached_point::describe(&world.cache.points),
            sightings: one_way_pose::describe(&world.cache.one_way_poses),
        }
    }

    fn load(self) -> Result<World, Fault> {
        let broad_phase = match self.broad_phase {
            SavedBroadPhase::Grid => BroadPhase::Grid,
            SavedBroadPhase::SweepAndPrune => BroadPhase::SweepAndPrune,
        };
        // A 32-bit machine runs out of memory long before it reaches either limit.
        let max_pairs = self.max_pairs.try_into().unwrap_or(usize::MAX);
        let builder = World::builder().broad_phase(broad_phase).gravity(self.gravity).max_pairs(max_pairs);
        let mut world = builder.build().map_err(|error| error.to_string())?;

        check_order("bodies", self.bodies.iter().map(|resident| resident.id))?;
        let issued = Issued::new(self.bodies.iter().map(|resident| resident.id), &self.removed)?;
        let mut bodies = Bodies::with_versions(issued.versions())?;
        for &id in &self.removed {
            bodies.remove(id.into());
        }
        for resident in self.bodies {
            let id = resident.id;
            resident.move_in(&mut bodies).map_err(|error| format!("body {id}: {error}"))?;
        }
        world.scene = bodies.into();
        world.cache.frame = self.frame.load(&issued).map_err(|fault| format!("frame: {fault}"))?;
        world.cache.points = cached_point::load(&self.links, &issued)?;
        world.cache.one_way_poses = one_way_pose::load(&self.sightings, &issued)?;
        Ok(world)
    }
}

impl Resident {
    fn move_in(self, bodies: &mut Bodies) -> Result<(), Error> {
        let (id, body) = (self.id.into(), Body::try_from(self.body)?);
        let start = self.path_start.map_or(Ok(body.position), |start| check_vector("path start", start.into()))?;
        bodies.replace(id, body, start, self.start_angle.map(check_angle).transpose()?);
        Ok(())
    }
}

/// Refuses a list that is out of order, or has an entry twice.
fn check_order<Key: Ord>(name: &str, keys: impl Iterator<Item = Key> + Clone) -> Result<(), Fault> {
    match keys.clone().zip(keys.skip(1)).position(|(earlier, later)| earlier >= later) {
        Some(at) => Err(format!("entry {} of {name} is out of order, or repeats the one before", at + 1)),
        None => Ok(()),
    }
}
