//! What happens to a rider before it walks: which solids have moved, and which other riders have yet to follow them.

use std::iter::successors;

use glam::{DVec2, Vec2};
use jostle_narrow::internal::Planar;
use jostle_narrow::{MAX_LENGTH, Pose};

use super::Move;
use super::carry::{Carried, Carry, Constraint, Pusher, Seat};
use super::collector::{Collector, CollectorBuffer, View};
use super::course::Course;
use super::walk::HitLog;
use crate::base::error::within_range;
use crate::base::{BodyId, Slot, aabb};
use crate::contacts::cache::{Ride, Stance, sighting_of};
use crate::scene::Tier;
use crate::surface::{Surface, SurfaceBuffer, held_within};

/// How many riders deep a stack is followed. Stale footings can form a ring.
const MAX_STACK: usize = 64;

/// The buffers that carrying reuses.
#[derive(Default)]
pub(super) struct RideScratch {
    pushers: Vec<Pusher>,
    /// Their slots.
    slots: Vec<Slot>,
    constraints: Vec<Constraint>,
    moving: SurfaceBuffer,
}

impl Move<'_> {
    fn ride(&self) -> Option<Ride> {
        self.stance?.ride
    }

    /// Returns how long the steps since the rider's last move have taken.
    pub fn elapsed(&self) -> f32 {
        self.ride().map_or(self.last_dt, |ride| ride.elapsed)
    }

    /// Returns the floor that the rider stood on, if that is still there.
    fn last_floor(&self) -> Option<Slot> {
        self.scene.find(self.stance.filter(|stance| stance.ride.is_some())?.footing?.floor).ok()
    }

    /// Returns whether a body is a rider too. It gets out of this one's way in its own next move.
    pub fn is_rider(&self, slot: Slot) -> bool {
        self.memory.riders().contains(slot) && self.memory.stance(self.scene.id(slot)).is_some()
    }

    /// Takes the body from `start` as far as the solids that have moved take it. Returns `None` if none has.
    pub fn carry(
        &self,
        start: Vec2,
        log: &mut HitLog,
        still: &mut CollectorBuffer,
        RideScratch { pushers, slots, constraints, moving }: &mut RideScratch,
    ) -> Option<Carried> {
        let scene = self.scene;
        let floor = self.last_floor();
        let mut seat = None;
        pushers.clear();
        for seen in self.earlier {
            let Ok(slot) = scene.find(seen.platform) else { continue };
            let course = Course::since(scene, slot, seen, self.elapsed(), start);
            let is_floor = floor == Some(slot);
            let belt = if is_floor { self.belt(slot, self.elapsed()) } else { 0.0 };
            if (course.is_still() && belt == 0.0) || !self.is_blocked_by(slot) {
                continue;
            }
            if is_floor {
                seat = Some(Seat { pusher: pushers.len(), belt });
            }
            if is_floor || !scene.is_dynamic(slot) {
                pushers.push(course.into());
            }
        }
        if pushers.is_empty() {
            return None;
        }
        slots.clear();
        slots.extend(pushers.iter().map(|pusher| pusher.course.slot));
        let gives_way = |slot| floor != Some(slot) && (scene.is_dynamic(slot) || self.is_rider(slot));
        let view = View { hides: &|slot| slots.binary_search(&slot).is_ok() || gives_way(slot), displaced: &[] };
        let remainder = self.ride().filter(|_| seat.is_some()).map_or(Vec2::ZERO, |ride| ride.remainder);
        let mut carry = Carry {
            still: Collector::new(scene, self.body, view, [start, Vec2::ZERO], std::mem::take(still)),
            moving: Surface::new(std::mem::take(moving), start, 0.0),
            pushers,
            seat,
            step_height: self.mover.step_height().into(),
            constraints,
            at: start.as_dvec2() + remainder.as_dvec2(),
            done: 0.0,
        };
        let carried = carry.run(log);
        *still = carry.still.into_buffer();
        *moving = carry.moving.into_buffer();
        Some(carried)
    }

    fn is_blocked_by(&self, slot: Slot) -> bool {
        let scene = self.scene;
        !scene.sets.sensor.contains(slot)
            && self.body.filter.meets(scene.filter(slot))
            && !scene.is_excluded([self.body.slot, slot])
    }

    /// Returns how far a floor's outline runs round it in so many seconds.
    fn belt(&self, floor: Slot, elapsed: f32) -> f64 {
        held_within(f64::from(self.scene.cold(floor).tuning().surface_speed) * f64::from(elapsed), MAX_LENGTH.into())
    }

    /// Returns how far another rider has yet to be carried, if it shares this one's floor or stands on this one, which
    /// has just been carried by `shift`.
    ///
    /// They move one at a time, and the first must not run into the place that the second is about to leave.
    pub fn lag_of(&self, other: Slot, shift: DVec2) -> Option<DVec2> {
        let floor = self.memory.riders().contains(other).then(|| self.last_floor())??;
        let id = self.scene.id(other);
        let beneath =
            |&id: &BodyId| Some(self.memory.stance(id).filter(|stance| stance.ride.is_some())?.footing?.floor);
        if successors(beneath(&id), beneath).take(MAX_STACK).any(|below| below == self.scene.id(self.body.slot)) {
            return Some(shift);
        }
        let &Stance { footing: Some(footing), ride: Some(ride), .. } = self.memory.stance(id)? else { return None };
        let seen =
            sighting_of(self.memory.sightings(id), footing.floor).filter(|_| footing.floor == self.scene.id(floor))?;
        let course = Course::since(self.scene, floor, seen, ride.elapsed, self.scene.position(other));
        let run = footing.normal.as_dvec2().right() * self.belt(floor, ride.elapsed);
        Some(course.carry(self.scene.position(other).into(), 0.0, 1.0) + run).filter(|&lag| lag != DVec2::ZERO)
    }

    /// Lists the lagging riders near the path from `start`, at the poses that they will be carried to.
    pub fn list_lagging(&self, [start, translation]: [Vec2; 2], shift: DVec2, lagging: &mut Vec<(Slot, Pose)>) {
        let scene = self.scene;
        let near = aabb::grown(aabb::swept(self.body.bounds_at(start), translation), self.body.size() as f32);
        scene.visit_bounds(&Tier::ALL, near, self.body.slot, &self.body.filter, |other| {
            if let Some(lag) =
                self.lag_of(other, shift).filter(|_| other != self.body.slot && self.is_blocked_by(other))
            {
                lagging.push((other, scene.pose_at(other, within_range(scene.position(other).as_dvec2() + lag))));
            }
        });
    }
}
