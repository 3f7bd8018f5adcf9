//! The saved form of a world: a plain description that says nothing of how the world is laid out.
//!
//! Files outlive releases. Binary formats store a variant by its position and a field by its order, so the types in
//! this module never change. A later format gets types of its own, and the next version number.

mod any_version;
mod body;
mod file;
mod frame;
mod id;
mod joint;
mod memory;
mod movers;
mod relations;
mod version_1;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::error::{check_angle, check_not_negative, check_vector};
use crate::base::{Error, Slot, Wrap, slot_of};
use crate::bodies::{Bodies, Body, BodyRef};
use crate::broad::BroadPhase;
use crate::world::World;
use body::SavedBody;
use frame::{SavedFrame, SavedSolve};
use id::{Issued, SavedId};
use joint::SavedJoints;
use memory::SavedMemory;
use relations::SavedRelations;

/// What is wrong with a file. Serde's errors carry only text.
type Fault = String;

/// Format version 2.
#[derive(Serialize, Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
struct SavedWorld {
    broad_phase: SavedBroadPhase,
    gravity: [f32; 2],
    max_pairs: u64,
    /// `None` for no limit.
    max_hits: Option<u64>,
    iterations: u32,
    /// The ends of each axis that wraps.
    wrap: [Option<[f32; 2]>; 2],
    last_dt: f32,
    /// In order of id.
    bodies: Vec<Resident>,
    /// The last id of each empty slot, in the order in which they were emptied.
    removed: Vec<SavedId>,
    /// In order of id.
    pending: Vec<Pending>,
    relations: SavedRelations,
    joints: SavedJoints,
    frame: SavedFrame,
    solve: SavedSolve,
    memory: SavedMemory,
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

/// What the next step that takes any time will do for a body, for the few that have any.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pending {
    id: SavedId,
    force: [f32; 2],
    torque: f32,
    /// From where it will carry its riders, if that is not where its path began.
    carry_start: Option<[f32; 2]>,
}

impl SavedWorld {
    fn describe(world: &World) -> Self {
        let world = &*world.woken();
        let bodies = &*world.scene;
        Self {
            broad_phase: match world.broad_phase() {
                BroadPhase::Grid => SavedBroadPhase::Grid,
                BroadPhase::SweepAndPrune => SavedBroadPhase::SweepAndPrune,
            },
            gravity: world.gravity().into(),
            max_pairs: world.max_pairs() as u64,
            max_hits: (world.max_hits() < usize::MAX).then_some(world.max_hits() as u64),
            iterations: world.iterations(),
            wrap: bodies.wrap().ranges(),
            last_dt: world.last_dt,
            bodies: world.bodies().map(|body| Resident::describe(bodies, body)).collect(),
            removed: bodies.vacated().iter().map(|&id| id.into()).collect(),
            pending: bodies.sets.occupied.iter().filter_map(|slot| Pending::describe(bodies, slot)).collect(),
            relations: SavedRelations::describe(&world.scene),
            joints: SavedJoints::describe(world),
            frame: SavedFrame::describe(world.frame()),
            solve: SavedSolve::describe(world.frame()),
            memory: SavedMemory::describe(world),
        }
    }

    /// Also returns the ids that the world has given out.
    fn load(self) -> Result<(World, Issued), Fault> {
        let broad_phase = match self.broad_phase {
            SavedBroadPhase::Grid => BroadPhase::Grid,
            SavedBroadPhase::SweepAndPrune => BroadPhase::SweepAndPrune,
        };
        // A 32-bit machine runs out of memory long before it reaches either limit.
        let size = |limit: u64| limit.try_into().unwrap_or(usize::MAX);
        let builder = World::builder().broad_phase(broad_phase).gravity(self.gravity).iterations(self.iterations);
        let builder = builder.max_pairs(size(self.max_pairs)).max_hits(self.max_hits.map_or(usize::MAX, size));
        let mut world = builder.build().map_err(|error| error.to_string())?;
        world.last_dt = check_not_negative("last dt", self.last_dt).map_err(|error| error.to_string())?;

        check_order("bodies", self.bodies.iter().map(|resident| resident.id))?;
        check_order("pending", self.pending.iter().map(|pending| pending.id))?;
        let issued = Issued::new(self.bodies.iter().map(|resident| resident.id), &self.removed)?;
        let mut bodies = Bodies::with_versions(issued.versions())?;
        bodies.restore_wrap(Wrap::new(self.wrap).map_err(|error| error.to_string())?);
        for &id in &self.removed {
            bodies.remove(id.into());
        }
        for resident in self.bodies {
            let id = resident.id;
            resident.move_in(&mut bodies).map_err(|error| format!("body {id}: {error}"))?;
        }
        for pending in self.pending {
            pending.load(&mut bodies).map_err(|error| format!("pending for {}: {error}", pending.id))?;
        }
        world.scene = bodies.into();
        self.relations.load(&mut world.scene).map_err(|fault| format!("relations: {fault}"))?;
        self.joints.load(&mut world).map_err(|fault| format!("joints: {fault}"))?;
        world.cache.frame = self.frame.load(self.solve, &issued).map_err(|fault| format!("frame: {fault}"))?;
        self.memory.load(&mut world, &issued).map_err(|fault| format!("memory: {fault}"))?;
        Ok((world, issued))
    }
}

fn differs(a: [f32; 2], b: [f32; 2]) -> bool {
    a.map(f32::to_bits) != b.map(f32::to_bits)
}

fn check_place(bodies: &Bodies, name: &'static str, value: Vec2) -> Result<Vec2, Error> {
    let refusal = Error::InvalidVector { name, value, expected: "within the range in which the world wraps" };
    bodies.wrap().contains(check_vector(name, value)?).then_some(value).ok_or(refusal)
}

impl Resident {
    fn describe(bodies: &Bodies, body: BodyRef<'_>) -> Self {
        let slot = slot_of(body.id());
        let start = bodies.start_in_range(slot).to_array();
        Self {
            id: body.id().into(),
            body: body.to_body().into(),
            path_start: differs(start, body.position().into()).then_some(start),
            start_angle: bodies.has_turned(slot).then(|| bodies.start_angle(slot)),
        }
    }

    fn move_in(self, bodies: &mut Bodies) -> Result<(), Error> {
        let body = Body::try_from(self.body)?;
        let position = check_place(bodies, "position", body.position)?;
        let start = self.path_start.map_or(Ok(position), |start| check_place(bodies, "path start", start.into()))?;
        bodies.replace(self.id.into(), body, start, self.start_angle.map(check_angle).transpose()?);
        Ok(())
    }
}

impl Pending {
    fn describe(bodies: &Bodies, slot: Slot) -> Option<Self> {
        let load @ [x, y, torque] = bodies.activity.load(slot);
        let carry_start = Some(bodies.carry_start_in_range(slot).into())
            .filter(|&start| differs(start, bodies.start_in_range(slot).into()));
        let is_any = load != [0.0; 3] || carry_start.is_some();
        is_any.then(|| Self { id: bodies.id(slot).into(), force: [x, y], torque, carry_start })
    }

    fn load(&self, bodies: &mut Bodies) -> Result<(), Error> {
        let slot = bodies.find(self.id.into())?;
        let [x, y] = frame::check_finite("force", self.force)?.to_array();
        let torque = crate::base::error::check_number("torque", self.torque, self.torque.is_finite(), "finite")?;
        if bodies.is_dynamic(slot) {
            bodies.activity.set_load(slot, [x, y, torque]);
        }
        if let Some(start) = self.carry_start {
            bodies.carry_from(slot, check_place(bodies, "carry start", start.into())?);
        }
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
