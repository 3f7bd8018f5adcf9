//! The bodies: a slotmap that issues ids and holds what is seldom read, and arrays by slot for what a step reads.

mod activity;
mod census;
pub(crate) mod place;
#[cfg(feature = "serde")]
mod rebuild;
mod roster;
mod turned;

use glam::Vec2;
use jostle_narrow::internal::{local_bounds, pose_from_parts};
use jostle_narrow::{Pose, Shape};
use slotmap::{Key, KeyData, SlotMap};

use crate::body::{Body, BodyId, Motion, Traits};
use crate::broad::{Bounds, Items};
use crate::buffer::clone_in_place;
use crate::error::Error;
use crate::filter::Filter;
use crate::query::{Index, Tier};
pub(crate) use activity::{Activity, RESTING};
use census::Census;
use place::{Form, NO_VERSION, Place, Turn};
use turned::Turned;

/// The grid keeps two flags in the top bits of a slot, and slotmap never uses slot 0.
const MAX_BODIES: usize = (1 << 30) - 1;

#[inline(always)]
pub(crate) fn slot_of(id: BodyId) -> u32 {
    id.data().as_ffi() as u32
}

#[inline(always)]
pub(crate) fn version_of(id: BodyId) -> u32 {
    (id.data().as_ffi() >> 32) as u32
}

#[inline(always)]
pub(crate) fn id_from(slot: u32, version: u32) -> BodyId {
    KeyData::from_ffi(u64::from(version) << 32 | u64::from(slot)).into()
}

/// Methods that take a slot expect a body to be in it, and values to be valid.
#[derive(Default)]
pub(crate) struct Bodies {
    traits: SlotMap<BodyId, Traits>,
    /// The last id of each empty slot. slotmap fills the last one first, but does not show its own list.
    vacated: Vec<BodyId>,
    places: Vec<Place>,
    turns: Vec<Turn>,
    forms: Vec<Form>,
    /// Bounds about the position.
    reaches: Vec<Bounds>,
    motions: Vec<Motion>,
    filters: Vec<Filter>,
    /// Each filter's `fixed` again, for a world without layers, whose pairs need no more than that from the cache.
    fixed: Vec<bool>,
    /// Where the path of a body that has changed since the last step began.
    starts: Vec<Vec2>,
    pub turned: Turned,
    pub activity: Activity,
    pub census: Census,
    /// Every method that changes a body's bounds or filter tells it, so it is never stale, even within a step.
    pub index: Index,
}
clone_in_place!(Bodies {
    traits,
    vacated,
    places,
    turns,
    forms,
    reaches,
    motions,
    filters,
    fixed,
    starts,
    turned,
    activity,
    census,
    index
});

impl Bodies {
    pub fn len(&self) -> usize {
        self.traits.len()
    }

    /// Returns one more than the highest slot ever used.
    pub fn slot_count(&self) -> usize {
        self.places.len()
    }

    /// Yields the ids in order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = BodyId> + Clone {
        self.traits.keys()
    }

    #[inline(always)]
    pub fn find(&self, id: BodyId) -> Result<u32, Error> {
        match self.places.get(slot_of(id) as usize) {
            Some(place) if place::version(place) == version_of(id) => Ok(slot_of(id)),
            _ => Err(Error::StaleId(id)),
        }
    }

    #[inline]
    pub fn is_occupied(&self, slot: u32) -> bool {
        place::version(&self.places[slot as usize]) != NO_VERSION
    }

    #[inline]
    pub fn id(&self, slot: u32) -> BodyId {
        id_from(slot, place::version(&self.places[slot as usize]))
    }

    #[inline]
    pub fn position(&self, slot: u32) -> Vec2 {
        place::position(&self.places[slot as usize])
    }

    /// Returns where the body's path since the last step began.
    #[inline]
    pub fn start(&self, slot: u32) -> Vec2 {
        if self.activity.has_changed(slot) { self.starts[slot as usize] } else { self.position(slot) }
    }

    /// Returns the angle that the body had where its path began.
    #[inline]
    pub fn start_angle(&self, slot: u32) -> f32 {
        self.turned.angle(slot).unwrap_or(self.motion(slot).angle)
    }

    #[inline]
    pub fn has_turned(&self, slot: u32) -> bool {
        self.turned.angle(slot).is_some_and(|angle| angle != self.motion(slot).angle)
    }

    #[inline]
    pub fn pose(&self, slot: u32) -> Pose {
        self.pose_at(slot, self.position(slot))
    }

    /// Returns the pose that the body would have at another position.
    #[inline]
    pub fn pose_at(&self, slot: u32, position: Vec2) -> Pose {
        let [cos, sin, ..] = self.turns[slot as usize];
        pose_from_parts(position, self.motion(slot).angle, Vec2::new(cos, sin))
    }

    #[inline]
    pub fn motion(&self, slot: u32) -> &Motion {
        &self.motions[slot as usize]
    }

    #[inline]
    pub fn filter(&self, slot: u32) -> &Filter {
        &self.filters[slot as usize]
    }

    #[inline]
    pub fn traits(&self, slot: u32) -> &Traits {
        &self.traits[self.id(slot)]
    }

    #[inline]
    pub fn shape(&self, slot: u32) -> &Shape {
        &self.traits(slot).shape
    }

    /// Returns which of the index's trees the body belongs in.
    #[inline(always)]
    pub fn tier(&self, slot: u32) -> Tier {
        match self.filter(slot).fixed {
            true => Tier::Fixed,
            false if self.census.swept.contains(slot) => Tier::Swept,
            false => Tier::Free,
        }
    }

    pub fn places(&self) -> &[Place] {
        &self.places
    }

    pub fn fixed(&self) -> &[bool] {
        &self.fixed
    }

    pub fn forms(&self) -> &[Form] {
        &self.forms
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Returns the bodies as a broad phase sees them.
    #[inline]
    pub fn items(&self) -> Items<'_> {
        Items::new(&self.places, &self.reaches, &self.filters)
    }

    pub fn insert(&mut self, body: Body) -> Result<BodyId, Error> {
        if self.len() == MAX_BODIES {
            return Err(Error::TooManyBodies { max_bodies: MAX_BODIES });
        }
        let id = self.traits.insert(body.traits);
        self.vacated.pop();
        self.occupy(id, body.position, body.motion, body.filter);
        Ok(id)
    }

    /// Fills in the arrays for a body that is already in the slotmap.
    fn occupy(&mut self, id: BodyId, position: Vec2, motion: Motion, filter: Filter) {
        let (slot, at) = (slot_of(id), slot_of(id) as usize);
        if self.places.len() <= at {
            self.places.resize(at + 1, Place::default());
            self.turns.resize(at + 1, Turn::default());
            self.forms.resize(at + 1, Form::default());
            self.reaches.resize(at + 1, Bounds::default());
            self.motions.resize(at + 1, Motion::default());
            self.filters.resize(at + 1, Filter::NOBODY);
            self.fixed.resize(at + 1, false);
            self.starts.resize(at + 1, Vec2::ZERO);
        }
        (self.motions[at], self.filters[at], self.starts[at]) = (motion, filter, position);
        self.describe(id, Pose::new(position, motion.angle));
        self.turned.restart(slot, motion.angle);
        self.activity.insert(slot);
        self.activity.note_awake(&filter);
        self.census.enter(slot, &self.traits[id], &filter, &motion);
        self.reindex(slot);
    }

    fn describe(&mut self, id: BodyId, pose: Pose) {
        let (shape, at) = (&self.traits[id].shape, slot_of(id) as usize);
        (self.places[at], self.turns[at]) = place::records(shape, pose.position(), pose.rotation(), version_of(id));
        self.fixed[at] = self.filters[at].fixed;
        (self.forms[at], self.reaches[at]) = (place::form(shape), local_bounds(shape, pose.rotation()));
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        let (slot, traits) = (self.find(id).ok()?, self.traits.remove(id)?);
        let body =
            Body { position: self.position(slot), motion: *self.motion(slot), filter: *self.filter(slot), traits };
        self.reindex(slot);
        self.vacated.push(id);
        self.places[slot as usize][3] = NO_VERSION;
        self.activity.remove(slot);
        self.census.leave(slot, &body.traits, &body.filter);
        Some(body)
    }

    /// Puts the idle bodies to rest, and lists all that now rest.
    pub fn settle(&mut self, patience: u8, resting: &mut Vec<u32>) {
        self.activity.settle(patience, &self.filters, resting);
    }

    /// Wakes the body. It must come before the position is written.
    #[inline(always)]
    fn will_change(&mut self, slot: u32) {
        let position = self.position(slot);
        if self.activity.change(slot, &self.filters) {
            self.starts[slot as usize] = position;
        }
        if self.index.is_listening() {
            self.index.moved(slot, self.tier(slot));
        }
    }

    /// Has the body's tree look at its slot afresh.
    fn reindex(&mut self, slot: u32) {
        self.index.replaced(slot, self.tier(slot), self.slot_count());
    }

    /// Returns whether the position is a new one. Writing the same one again wakes nothing.
    #[inline(always)]
    pub fn set_position(&mut self, slot: u32, position: Vec2) -> bool {
        let bits = [position.x.to_bits(), position.y.to_bits()];
        let moved = self.places[slot as usize][..2] != bits;
        if moved {
            self.will_change(slot);
            self.places[slot as usize][..2].copy_from_slice(&bits);
        }
        moved
    }

    /// Makes the body's path begin where the body now is.
    pub fn restart_path(&mut self, slot: u32) {
        self.starts[slot as usize] = self.position(slot);
        self.turned.restart(slot, self.motion(slot).angle);
    }

    /// Returns whether the angle is a new one.
    #[inline]
    pub fn set_angle(&mut self, slot: u32, angle: f32) -> bool {
        let turned = self.motion(slot).angle.to_bits() != angle.to_bits();
        if turned {
            self.turn(slot, angle);
        }
        turned
    }

    fn turn(&mut self, slot: u32, angle: f32) {
        let (at, rotation) = (slot as usize, Pose::new(Vec2::ZERO, angle).rotation());
        self.will_change(slot);
        self.turned.note(slot, self.motions[at].angle);
        self.motions[at].angle = angle;
        self.turns[at][..2].copy_from_slice(&rotation.to_array());
        if !place::is_round(&self.places[at]) {
            self.reaches[at] = local_bounds(self.shape(slot), rotation);
        }
    }

    #[inline]
    pub fn set_velocity(&mut self, slot: u32, velocity: Vec2) {
        self.set_speeds(slot, velocity, self.motion(slot).spin);
    }

    /// A dynamic body is driven whatever its velocity, so the census need not hear of it.
    #[inline]
    pub fn set_dynamic_velocity(&mut self, slot: u32, velocity: Vec2) {
        self.motions[slot as usize].velocity = velocity;
    }

    #[inline]
    pub fn set_speeds(&mut self, slot: u32, velocity: Vec2, spin: f32) {
        let motion = &mut self.motions[slot as usize];
        let was_moving = motion.is_moving();
        (motion.velocity, motion.spin) = (velocity, spin);
        if motion.is_moving() != was_moving {
            self.census.update_driven(
                slot,
                &self.traits[self.id(slot)],
                &self.filters[slot as usize],
                &self.motions[slot as usize],
            );
        }
    }

    /// Replaces all but the body's pose and speeds, and returns whether anything differs.
    pub fn redefine(&mut self, slot: u32, traits: Traits, filter: Filter) -> bool {
        let (id, at) = (self.id(slot), slot as usize);
        let differs = self.filters[at] != filter || self.traits[id] != traits;
        if differs {
            self.will_change(slot);
            self.reindex(slot);
            self.census.leave(slot, &self.traits[id], &self.filters[at]);
            self.activity.note_awake(&filter);
            self.census.enter(slot, &traits, &filter, &self.motions[at]);
            (self.traits[id], self.filters[at]) = (traits, filter);
            self.describe(id, self.pose(slot));
            self.reindex(slot);
        }
        differs
    }
}
