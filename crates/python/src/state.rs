//! One world with its Python ids. A body's tag is its id.

use jostle::{Body, BodyId, BodyRef, JointId, JointRef, World};
use serde::{Deserialize, Serialize};

use crate::arrays::NO_ID;
use crate::numbering::Numbering;
use crate::table::Refusal;

/// The length after which each axis wraps, if it does.
pub type Periods = [Option<f32>; 2];

/// A pickle is this number and then a [`State`], in postcard. A new field needs a new number, though the world has its own.
const FORMAT: u8 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub world: World,
    pub bodies: Numbering<BodyId>,
    pub joints: Numbering<JointId>,
    pub notes: Notes,
}

/// What a frame needs besides jostle's own, in order to speak of Python's ids once the world has moved on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notes {
    /// Whether a body has taken a removed one's place. Until then, each key tells its id, and they sort alike.
    pub is_shuffled: bool,
    pub broken: Vec<i64>,
    pub out_of_range: Vec<i64>,
}

/// Returns a body's id without the cache miss of reading its tag. Each insertion checks that this still holds.
#[inline]
pub fn id_while_unshuffled(key: BodyId) -> u64 {
    u64::from(key.to_bits() as u32).wrapping_sub(1)
}

pub fn empty_world([width, height]: Periods) -> Result<World, Refusal> {
    let mut builder = World::builder();
    if let Some(width) = width {
        builder = builder.wrap_x(0.0, width);
    }
    if let Some(height) = height {
        builder = builder.wrap_y(0.0, height);
    }
    Ok(builder.build()?)
}

impl State {
    pub fn new(periods: Periods) -> Result<Self, Refusal> {
        let world = empty_world(periods)?;
        Ok(Self { world, bodies: Numbering::default(), joints: Numbering::default(), notes: Notes::default() })
    }

    pub fn periods(&self) -> Periods {
        [self.world.wrap_x(), self.world.wrap_y()].map(|range| range.map(|(min, max)| max - min))
    }

    /// Is `clone_from`, which a derived `Clone` does not pass on to the world and its buffers.
    pub fn restore(&mut self, source: &Self) {
        let Self { world, bodies, joints, notes } = source;
        self.world.clone_from(world);
        self.bodies.clone_from(bodies);
        self.joints.clone_from(joints);
        self.notes.clone_from(notes);
    }

    pub fn insert(&mut self, body: Body) -> Result<BodyId, Refusal> {
        let id = self.bodies.next();
        let key = self.world.insert(body.with_tag(id))?;
        self.notes.is_shuffled |= id_while_unshuffled(key) != id;
        self.bodies.push(key, |key| self.world.contains(key));
        Ok(key)
    }

    pub fn find_body(&self, id: i64) -> Option<BodyRef<'_>> {
        self.world.body(self.bodies.get(id as u64)?)
    }

    pub fn find_joint(&self, id: i64) -> Option<JointRef<'_>> {
        self.world.joint(self.joints.get(id as u64)?)
    }

    #[inline]
    pub fn body(&self, id: i64) -> Result<BodyRef<'_>, Refusal> {
        self.find_body(id).ok_or_else(|| missing("body", id, self.bodies.next(), "it was removed"))
    }

    pub fn joint(&self, id: i64) -> Result<JointRef<'_>, Refusal> {
        let fate = "it broke, was removed, or lost a body";
        self.find_joint(id).ok_or_else(|| missing("joint", id, self.joints.next(), fate))
    }

    pub fn living_bodies(&self) -> Vec<i64> {
        self.bodies.iter().filter(|&(_, key)| self.world.contains(key)).map(|(id, _)| id as i64).collect()
    }

    pub fn living_joints(&self) -> Vec<i64> {
        self.joints.iter().filter(|&(_, key)| self.world.joint(key).is_some()).map(|(id, _)| id as i64).collect()
    }

    pub fn id_of(&self, key: Option<BodyId>) -> i64 {
        key.and_then(|key| self.world.body(key)).map_or(NO_ID, |body| body.tag() as i64)
    }

    pub fn step(&mut self, dt: f32) -> Result<(), Refusal> {
        let frame = self.world.step(dt)?;
        let broken: Vec<_> = frame.broken().collect();
        self.notes.broken.clear();
        if !broken.is_empty() {
            let ids = self.joints.iter().filter(|(_, key)| broken.binary_search(key).is_ok());
            self.notes.broken.extend(ids.map(|(id, _)| id as i64));
        }
        self.notes.out_of_range = frame.out_of_range().map(|key| self.id_of(Some(key))).collect();
        self.notes.out_of_range.sort_unstable();
        Ok(())
    }

    pub fn save(&self) -> Result<Vec<u8>, Refusal> {
        postcard::to_extend(self, vec![FORMAT]).map_err(|error| Refusal(error.to_string()))
    }

    pub fn load(bytes: &[u8]) -> Result<Self, Refusal> {
        let state = bytes.strip_prefix(&[FORMAT]).and_then(|rest| postcard::from_bytes(rest).ok());
        state.ok_or_else(|| "cannot load this world: it is damaged, or a later jostle saved it".into())
    }
}

#[cold]
fn missing(noun: &str, id: i64, next: u64, fate: &str) -> Refusal {
    let reason = if (id as u64) < next { fate } else { "none was ever given it" };
    Refusal(format!("no {noun} has the id {id}; {reason}"))
}
