//! The bodies with their trees. Every edit passes through here, so no tree is ever stale, even within a step.

mod follow;
mod relations;
mod search;
mod tiles;
mod trails;
mod wrap;

use std::ops::Deref;

use glam::Vec2;

use crate::base::buffer::clone_in_place;
use crate::base::simd::VectorWidth;
use crate::base::{BodyId, Error, Filter, Slot, slot_of};
use crate::bodies::{Activity, Bodies, Body, ColdData, UndoLog};
use crate::bvh::LazyTrees;
pub(crate) use search::Tier;
use trails::Trails;
pub(crate) use trails::trail_from;

/// It derefs to the bodies, for reading. Methods that take a slot expect a body to be in it, and values to be valid.
#[derive(Default)]
pub(crate) struct Scene {
    bodies: Bodies,
    trees: LazyTrees<{ Tier::ALL.len() }>,
    trails: Trails,
}
clone_in_place!(Scene { bodies, trees, trails });

impl Deref for Scene {
    type Target = Bodies;

    #[inline(always)]
    fn deref(&self) -> &Bodies {
        &self.bodies
    }
}

impl From<Bodies> for Scene {
    fn from(bodies: Bodies) -> Self {
        Self { bodies, trees: LazyTrees::default(), trails: Trails::default() }
    }
}

impl Scene {
    pub fn insert(&mut self, body: Body) -> Result<BodyId, Error> {
        let id = self.bodies.insert(body)?;
        self.note_replaced(slot_of(id));
        Ok(id)
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        self.note_replaced(self.find(id).ok()?);
        self.bodies.remove(id)
    }

    /// Replaces all but the body's pose and speeds. Equal values change nothing.
    pub fn redefine(&mut self, slot: Slot, cold: ColdData, filter: Filter) {
        if *self.filter(slot) != filter || *self.cold(slot) != cold {
            // It may leave one tree and enter another.
            self.note_replaced(slot);
            self.bodies.redefine(slot, cold, filter);
            self.note_replaced(slot);
        }
    }

    /// Returns whether the position is a new one.
    #[inline(always)]
    pub fn set_position(&mut self, slot: Slot, position: Vec2) -> bool {
        let moved = self.set_own_position(slot, position);
        if moved && !self.forest().is_empty() {
            self.lead_by_position(slot);
        }
        moved
    }

    /// Moves and turns a body alone: its children stay, and so does its pose on its parent.
    pub fn set_own_pose(&mut self, slot: Slot, position: Vec2, angle: f32) {
        self.set_own_position(slot, position);
        self.set_own_angle(slot, angle);
    }

    #[inline(always)]
    fn set_own_position(&mut self, slot: Slot, position: Vec2) -> bool {
        let moved = self.bodies.set_position(slot, position);
        if moved && self.is_listening() {
            self.note_moved(slot);
        }
        moved
    }

    /// Makes all the moves, or none if any is refused. No body may be in a family.
    #[inline]
    pub fn set_positions(
        &mut self,
        moves: impl Iterator<Item = (BodyId, Vec2)> + Clone,
        log: &mut UndoLog,
    ) -> Result<(), Error> {
        self.bodies.set_positions(moves.clone(), log)?;
        self.note_all_moved(moves.map(|(id, _)| id));
        Ok(())
    }

    /// Is [`set_positions`](Self::set_positions) for two slices of one length.
    pub fn set_positions_from<P: Into<Vec2> + Copy>(
        &mut self,
        slices: (&[BodyId], &[P]),
        width: VectorWidth,
        log: &mut UndoLog,
    ) -> Result<(), Error> {
        self.bodies.set_positions_from(slices, width, log)?;
        self.note_all_moved(slices.0.iter().copied());
        Ok(())
    }

    #[inline]
    pub fn set_angle(&mut self, slot: Slot, angle: f32) {
        if self.set_own_angle(slot, angle) && !self.forest().is_empty() {
            self.lead_by_angle(slot);
        }
    }

    #[inline]
    fn set_own_angle(&mut self, slot: Slot, angle: f32) -> bool {
        let turned = self.bodies.set_angle(slot, angle);
        if turned && self.is_listening() {
            self.note_moved(slot);
        }
        turned
    }

    #[inline]
    pub fn set_velocity(&mut self, slot: Slot, velocity: Vec2) {
        self.bodies.set_speeds(slot, velocity, self.motion(slot).spin);
    }

    pub fn set_spin(&mut self, slot: Slot, spin: f32) {
        self.bodies.set_speeds(slot, self.motion(slot).velocity, spin);
    }

    #[inline]
    pub fn set_speeds(&mut self, slot: Slot, velocity: Vec2, spin: f32) {
        self.bodies.set_speeds(slot, velocity, spin);
    }

    pub fn set_asleep(&mut self, slot: Slot, is_asleep: bool) {
        self.bodies.set_asleep(slot, is_asleep);
    }

    #[inline]
    pub fn activity_mut(&mut self) -> &mut Activity {
        &mut self.bodies.activity
    }

    /// Restarts the paths of a body and its descendants, but has the next step still carry their riders.
    pub fn restart_path_and_carry(&mut self, slot: Slot) {
        self.bodies.restart_path_and_carry(slot);
        self.each_descendant(slot, |scene, slot| scene.bodies.restart_path_and_carry(slot));
    }

    /// Makes the paths of a body and its descendants begin where they now are.
    pub fn restart_path(&mut self, slot: Slot) {
        self.bodies.restart_path(slot);
        self.each_descendant(slot, |scene, slot| scene.bodies.restart_path(slot));
    }

    /// Ends a step: every path begins anew, and no body counts as changed.
    pub fn restart_paths(&mut self, has_taken_time: bool) {
        self.bodies.restart_paths(has_taken_time);
        self.trails.stop();
    }

    /// Returns whether any index must be told of moves.
    #[inline(always)]
    fn is_listening(&mut self) -> bool {
        self.trees.is_listening() | self.trails.is_kept()
    }

    #[inline]
    fn note_moved(&mut self, slot: Slot) {
        self.trails.note(slot, self.bodies.slot_count());
        self.trees.moved(self.tier(slot) as usize, slot);
    }

    fn note_all_moved(&mut self, mut ids: impl Iterator<Item = BodyId>) {
        while self.is_listening()
            && let Some(id) = ids.next()
        {
            if let Some(slot) = self.find(id).ok().filter(|&slot| self.has_changed(slot)) {
                self.note_moved(slot);
            }
        }
    }

    fn note_replaced(&mut self, slot: Slot) {
        self.trails.note(slot, self.bodies.slot_count());
        self.trees.replaced(self.tier(slot) as usize, slot, self.bodies.slot_count());
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self) {
        self.bodies.validate();
        // On a copy, so that looking does not change when the real trees catch up.
        let copy = self.clone();
        for tier in Tier::ALL.into_iter().filter(|&tier| copy.trees.exists(tier as usize)) {
            copy.tree(tier).validate(copy.proxies(), |slot| copy.is_in(tier, slot));
        }
    }
}
