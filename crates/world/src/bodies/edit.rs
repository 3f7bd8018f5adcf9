//! The edits, each of which keeps the columns, the sets and the paths in step. Only the scene calls them.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{hull_bounds, local_bounds, padded_hull, rect_bounds};
use jostle_narrow::{Pose, Shape};

use super::record::Form;
use super::{Bodies, Body, ColdData, Dynamics, Motion, record};
use crate::base::{BodyId, Error, Filter, MAX_BODIES, NO_VERSION, Slot, Wrap, slot_of, version_of};

impl Bodies {
    pub fn insert(&mut self, body: Body) -> Result<BodyId, Error> {
        if self.len() == MAX_BODIES {
            return Err(Error::TooManyBodies { max_bodies: MAX_BODIES });
        }
        self.check_fit(&body.cold.shape, body.motion.angle)?;
        let id = self.cold.insert(body.cold);
        let reused = self.vacated.pop();
        debug_assert!(reused.is_none_or(|old| slot_of(old) == slot_of(id)), "slotmap reuses the last slot emptied");
        self.occupy(id, self.wrap.bring(body.position), body.motion, body.filter);
        Ok(id)
    }

    /// Refuses a shape that, at this angle, is too long for the world's periods.
    #[inline]
    pub fn check_fit(&self, shape: &Shape, angle: f32) -> Result<(), Error> {
        if self.wrap.is_open() { Ok(()) } else { self.wrap.check_fit(shape, angle) }
    }

    /// Fills in the columns for a body that is already in the slotmap.
    pub(super) fn occupy(&mut self, id: BodyId, position: Vec2, motion: Motion, filter: Filter) {
        let slot = slot_of(id);
        let count = slot as usize + 1;
        if self.slot_count() < count {
            self.records.resize(count, Default::default());
            self.rotations.resize(count, Default::default());
            self.forms.resize(count, Default::default());
            self.local_bounds.resize(count, Default::default());
            self.motions.resize(count, Motion::default());
            self.filters.resize(count, Filter::NOBODY);
            self.paths.starts.resize(count, Vec2::ZERO);
            self.changed.grow(count);
        }
        self.motions[slot as usize] = motion;
        self.filters[slot as usize] = filter;
        self.paths.restart(slot, position, motion.angle);
        self.describe(id, Pose::new(position, motion.angle));
    }

    /// Derives the columns and the sets from a body's cold data and filter.
    fn describe(&mut self, id: BodyId, pose: Pose) {
        let slot = slot_of(id);
        let at = slot as usize;
        let cold = &self.cold[id];
        let hull = padded_hull(&cold.shape).map(|hull| self.hulls.insert(hull));
        (self.records[at], self.rotations[at]) = record::of(&cold.shape, pose, version_of(id), hull);
        self.forms[at] = record::form(&cold.shape);
        self.local_bounds[at] = local_bounds(&cold.shape, pose.rotation());
        if let Some(dynamics) = Dynamics::of(cold) {
            self.dynamics.resize(self.dynamics.len().max(at + 1), Dynamics::default());
            self.dynamics[at] = dynamics;
        } else {
            self.activity.reset(slot);
        }
        self.activity.disturb(slot);
        self.sets.enter(slot, cold, &self.filters[at], &self.motions[at]);
        self.set_margin(slot, if self.is_dynamic(slot) { self.dynamics[at].margin() } else { 0.0 });
        self.changed.set(slot, true);
        self.replaced.set(slot, true);
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        let slot = self.find(id).ok()?;
        self.leave_family(slot);
        let cold = self.cold.remove(id)?;
        let body = Body { position: self.position(slot), motion: *self.motion(slot), filter: *self.filter(slot), cold };
        self.vacated.push(id);
        self.set_margin(slot, 0.0);
        self.hulls.free.extend(self.hull_index(slot));
        self.activity.reset(slot);
        self.activity.disturb(slot);
        self.records[slot as usize][3] = NO_VERSION;
        self.sets.leave(slot, &body.cold, &body.filter);
        self.sets.disabled.set(slot, false);
        self.excluded.remove(slot);
        self.changed.set(slot, false);
        self.replaced.set(slot, true);
        Some(body)
    }

    /// Replaces all but the body's pose and speeds.
    pub fn redefine(&mut self, slot: Slot, cold: ColdData, filter: Filter) {
        let id = self.id(slot);
        self.will_change(slot);
        self.sets.leave(slot, &self.cold[id], &self.filters[slot as usize]);
        self.hulls.free.extend(self.hull_index(slot));
        self.paths.last.forget(slot);
        self.cold[id] = cold;
        self.filters[slot as usize] = filter;
        self.describe(id, self.pose(slot));
        self.disturb_if_driven(slot);
    }

    /// Notes where the body's path begins, if this is its first change since the last step.
    #[inline(always)]
    pub(super) fn will_change(&mut self, slot: Slot) {
        let position = self.position(slot);
        if !self.has_changed(slot) {
            self.paths.starts[slot as usize] = position;
            self.changed.set(slot, true);
        }
    }

    /// Returns whether the position is a new one. Writing the same one again changes nothing.
    #[inline(always)]
    pub fn set_position(&mut self, slot: Slot, position: Vec2) -> bool {
        let position = self.wrap.bring(position);
        let bits = [position.x.to_bits(), position.y.to_bits()];
        let moved = self.records[slot as usize][..2] != bits;
        if moved {
            self.will_change(slot);
            self.records[slot as usize][..2].copy_from_slice(&bits);
            self.activity.disturb(slot);
        }
        moved
    }

    /// Returns whether the angle is a new one.
    #[inline]
    pub fn set_angle(&mut self, slot: Slot, angle: f32) -> bool {
        let turned = self.motion(slot).angle.to_bits() != angle.to_bits();
        if turned {
            self.turn(slot, angle);
        }
        turned
    }

    fn turn(&mut self, slot: Slot, angle: f32) {
        let at = slot as usize;
        let rotation = Pose::new(Vec2::ZERO, angle).rotation();
        self.will_change(slot);
        self.activity.disturb(slot);
        self.paths.turn_from(slot, self.motions[at].angle);
        self.motions[at].angle = angle;
        self.rotations[at][..2].copy_from_slice(&rotation.to_array());
        let [.., x, y] = self.rotations[at];
        // The columns spare the cache misses of reaching the shape.
        self.local_bounds[at] = match self.forms[at] {
            Form::Round => return,
            Form::Rect => rect_bounds(Vec2::new(x, y), rotation),
            Form::Other => local_bounds(self.shape(slot), rotation),
            _ => hull_bounds(&self.hulls.entries[x.to_bits() as usize], rotation),
        };
    }

    #[inline]
    pub fn set_speeds(&mut self, slot: Slot, velocity: Vec2, spin: f32) {
        let at = slot as usize;
        let was_moving = self.motions[at].is_moving();
        self.motions[at].velocity = velocity;
        self.motions[at].spin = spin;
        if self.motions[at].is_moving() != was_moving {
            self.activity.disturb(slot);
            if !self.is_dynamic(slot) {
                self.sets.update_driven(slot, &self.cold[self.id(slot)], &self.filters[at], &self.motions[at]);
                self.disturb_if_driven(slot);
            }
        }
    }

    fn set_margin(&mut self, slot: Slot, margin: f32) {
        if margin != self.margins.get(slot as usize).copied().unwrap_or(0.0) {
            self.margins.resize(self.margins.len().max(slot as usize + 1), 0.0);
            self.margins[slot as usize] = margin;
        }
    }

    /// Has the body's path begin at the image of its start that is about `travel` behind it. Returns whether that is
    /// not the nearest.
    pub fn aim_path(&mut self, slot: Slot, travel: DVec2) -> bool {
        let [start, end] = [self.start_in_range(slot), self.position(slot)].map(DVec2::from);
        let laps = Some(self.wrap.laps_toward(start, end - travel));
        let laps = laps.filter(|&laps| laps != self.wrap.laps_toward(start, end));
        self.paths.set_laps(slot, laps);
        if laps.is_some() {
            self.will_change(slot);
        }
        laps.is_some()
    }

    pub fn forget_laps(&mut self) {
        self.paths.lapped.clear();
    }

    /// Moves each body and the starts of its paths alike. It disturbs nobody.
    pub fn map_positions(&mut self, map: impl Fn(Vec2) -> Vec2) {
        for slot in 0..self.slot_count() as Slot {
            if self.is_occupied(slot) {
                self.will_change(slot);
                let position = map(self.position(slot));
                self.records[slot as usize][..2].copy_from_slice(&position.to_array().map(f32::to_bits));
            }
        }
        self.paths.map_positions(&map);
        self.activity.map_positions(&map);
    }

    /// Has every body wake and find its pairs anew. The caller must bring the positions into the new range.
    pub fn set_wrap(&mut self, wrap: Wrap) {
        self.wrap = wrap;
        for slot in 0..self.slot_count() as Slot {
            if self.is_occupied(slot) {
                self.renew_pairs(slot);
                self.activity.disturb(slot);
            }
        }
    }

    /// Makes the body's path begin where the body now is.
    pub fn restart_path(&mut self, slot: Slot) {
        self.paths.restart(slot, self.position(slot), self.motion(slot).angle);
    }

    /// Restarts the body's path, but has the next step still carry its riders as far as it has come.
    pub fn restart_path_and_carry(&mut self, slot: Slot) {
        let start = self.carry_start_in_range(slot);
        self.restart_path(slot);
        if start != self.position(slot) && !self.is_dynamic(slot) && !self.sets.dynamic.slots().is_empty() {
            self.paths.carry_from(slot, start);
        }
    }

    /// Ends a step: every path begins anew, and no body counts as changed.
    pub fn restart_paths(&mut self, has_taken_time: bool) {
        if has_taken_time {
            self.paths.carried.clear();
            self.activity.clear_loads();
        } else if !self.sets.dynamic.slots().is_empty() {
            for slot in self.changed.iter().filter(|&slot| !self.sets.dynamic.contains(slot)) {
                self.paths.carry_from(slot, self.carry_start_in_range(slot));
            }
        }
        self.forget_laps();
        self.retire_paths();
        self.paths.turned.clear();
        self.paths.any_turned = false;
        self.changed.clear();
        self.replaced.clear();
    }
}
