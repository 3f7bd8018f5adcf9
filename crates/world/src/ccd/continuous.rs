//! Takes one swept dynamic body through a step, in straight substeps: collide and slide.
//!
//! What it lies against turns its path, and so does what it only grazes. Anything else ends the path, and the body then
//! waits out the step, giving way only to what moves. Where anything turns, the step is first cut into slices, so that
//! no one turn is large.

use glam::{DVec2, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::{least, most, offset};

use super::Stop;
use super::path::Path;
use super::response::{Response, velocity_after_shift};
use super::time_of_impact::{ImpactQuery, Obstacle, Substep, Surroundings, each_image_on_the_way};
use super::turning::{angle_at, bounds_at_any_angle, shows_turning, turn_of};
use crate::base::error::within_range;
use crate::base::{BodyId, Slot, StepContext, aabb};
use crate::bodies::Motion;
use crate::contacts::StoredImpulse;
use crate::scene::Scene;
use crate::surface::{RESTING_DEPTH, RESTING_FALLS, skin};

/// How many times a body may graze in one slice. A circle of 256 segments takes as many for an eighth of a lap.
const GRAZES: usize = 32;
/// How many times a body is hit in one slice before it stops giving way.
const HITS: usize = 4;
/// In radians: the most that a solid turns in a slice. A chord then strays from its arc by under 1% of the radius.
const SLICE_TURN: f64 = 0.25;
/// The most that a body's own turn moves its outline in a slice, as a share of its extent. No more passes its middle.
const SLICE_SWING: f64 = 0.5;
/// Enough for a solid that makes a whole turn in a step. What turns faster is followed more coarsely.
const MOST_SLICES: f64 = 32.0;

/// What becomes of a body.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub slot: Slot,
    /// The path that it was given, and the image of that in which the places below are measured.
    given: Path,
    path: Path,
    /// Where its path leads, once it has been turned.
    pub aim: Vec2,
    pub stop: Option<Stop>,
    pub position: Vec2,
    pub angle: f32,
    pub velocity: DVec2,
    /// Its first response, with the body's slot first.
    pub impulse: Option<StoredImpulse>,
}

impl Outcome {
    pub fn unblocked(scene: &Scene, given: Path) -> Self {
        let path @ Path { slot, to, .. } = given.starting_in_range(scene);
        let Motion { velocity, angle, .. } = *scene.motion(slot);
        Self { slot, given, path, aim: to, stop: None, position: to, angle, velocity: velocity.into(), impulse: None }
    }

    pub fn is_turned(&self) -> bool {
        self.aim != self.path.to
    }

    /// Returns the ends of the path to one of its places. One that is unchanged keeps its bits.
    pub fn path_to(&self, place: Vec2) -> [Vec2; 2] {
        if place == self.path.to { [self.given.from, self.given.to] } else { [self.path.from, place] }
    }
}

pub(super) struct Continuous<'a> {
    pub around: Surroundings<'a>,
    pub impacts: &'a mut ImpactQuery,
    pub arrivals: &'a [[BodyId; 2]],
    pub step: &'a StepContext,
}

/// A body on its way.
pub(super) struct Journey {
    pub outcome: Outcome,
    pub substep: Substep,
    /// Whether it has left the path that it was given.
    pub is_turned: bool,
    pub is_waiting: bool,
    /// Whether it has just been brought up to something that it is to slide on.
    pub has_grazed: bool,
    /// Whether it has met anything with which it has some restitution.
    pub is_bouncy: bool,
}

impl Continuous<'_> {
    /// Takes a body along a path that begins where its own did.
    pub fn run(&mut self, given: Path) -> Outcome {
        let scene = self.around.scene;
        let outcome = Outcome::unblocked(scene, given);
        let Path { slot, from, to } = outcome.path;
        let dynamics = scene.dynamics(slot);
        let pose = scene.pose(slot);
        let turn = turn_of(scene, slot, self.step.dt);
        let swing = if shows_turning(scene, slot) { turn.abs() * f64::from(dynamics.radius) } else { 0.0 };
        let slices = self.count_slices(slot, [from, to], swing);
        let rotation = if turn == 0.0 { pose.rotation() } else { Pose::new(from, scene.start_angle(slot)).rotation() };
        let travel = offset(from, to) + (dynamics.arm(pose.rotation()) - dynamics.arm(rotation));

        let velocity = outcome.velocity;
        let is_thin = dynamics.extent == 0.0;
        let substep =
            Substep { slot, from, rotation, way: travel, since: 0.0, until: 0.0, swing: 0.0, skin: 0.0, is_thin };
        let mut body =
            Journey { outcome, substep, is_turned: false, is_waiting: false, has_grazed: false, is_bouncy: false };
        for slice in 1..=slices {
            let substep = &mut body.substep;
            substep.since = substep.until;
            substep.until = slice as f64 / slices as f64;
            substep.way = if body.is_waiting { DVec2::ZERO } else { travel / slices as f64 };
            // Nothing stops the spin of a body that is not rigid.
            if turn != 0.0 && !(body.is_waiting && dynamics.turns()) {
                body.outcome.angle = angle_at(scene, slot, turn, substep.until);
                let rotation = Pose::new(from, body.outcome.angle).rotation();
                let shift = dynamics.arm(substep.rotation) - dynamics.arm(rotation);
                substep.from = within_range(substep.from.as_dvec2() + shift);
                substep.rotation = rotation;
                substep.swing = least(swing / slices as f64, 2.0 * f64::from(dynamics.radius));
            }
            self.cross_slice(&mut body, travel);
        }
        // The sum of the substeps might not round to where the body was sent.
        if body.is_turned {
            body.outcome.position = body.substep.from;
        }
        // One that is not rigid has seen to this as it bounced. One that is nearly at rest would be given speed.
        let gravity = self.step.gravity * f64::from(dynamics.gravity_scale);
        let is_fast = travel.length() + swing > RESTING_FALLS * gravity.length() * self.step.dt * self.step.dt;
        if body.is_turned && body.is_bouncy && dynamics.turns() && is_fast && self.step.dt > 0.0 {
            let shift =
                offset(to, body.outcome.position) + dynamics.arm(body.substep.rotation) - dynamics.arm(pose.rotation());
            body.outcome.velocity = velocity_after_shift(velocity, shift, gravity, self.step.dt);
        }
        if !body.is_waiting {
            body.outcome.aim = body.outcome.position;
        }
        body.outcome
    }

    fn count_slices(&self, slot: Slot, ends: [Vec2; 2], swing: f64) -> usize {
        let scene = self.around.scene;
        let mut slices = if swing > 0.0 { swing / (SLICE_SWING * f64::from(scene.dynamics(slot).extent)) } else { 0.0 };
        let boxes = ends.map(|end| bounds_at_any_angle(scene, slot, end));
        let hull = aabb::union(boxes[0], boxes[1]);
        // The search may give a few too many, which must not count.
        self.around.turning.each(scene, slot, [aabb::padded(hull); 2], |other| {
            let start = bounds_at_any_angle(scene, other, scene.start(other));
            each_image_on_the_way(
                scene.wrap(),
                hull,
                -offset(scene.start(other), scene.position(other)),
                start,
                |_| {
                    slices = most(slices, turn_of(scene, other, self.step.dt).abs() / SLICE_TURN);
                },
            );
        });
        slices.clamp(1.0, MOST_SLICES).ceil() as usize
    }

    /// `travel` is the body's for the whole step.
    fn cross_slice(&mut self, body: &mut Journey, travel: DVec2) {
        let extent = self.around.scene.dynamics(body.outcome.slot).extent;
        let mut grazes = 0;
        let mut hits = 0;
        while hits < HITS {
            let skin = skin(extent, self.around.scene.wrap().coarsest(body.substep.from));
            body.substep.skin = most(body.substep.skin.into(), skin.into()) as f32;
            let wanted = body.substep.way;
            let obstacle = self.steer(body);
            body.is_turned |= body.substep.way != wanted;
            let Some(obstacle) = obstacle else {
                body.substep.from = within_range(body.substep.from.as_dvec2() + body.substep.way);
                body.substep.swing = 0.0;
                return;
            };

            let response = Response::new(self, body, &obstacle);
            body.has_grazed = !body.is_waiting && grazes < GRAZES && response.is_graze(&body.substep);
            if !body.is_waiting {
                self.note_stop(body, &obstacle, travel);
            }
            let way = if body.has_grazed { response.approach(&body.substep) } else { response.halt(body) };
            grazes += usize::from(body.has_grazed);
            hits += usize::from(!body.has_grazed);
            body.is_waiting |= !body.has_grazed;
            body.is_turned |= !body.has_grazed || obstacle.bend != DVec2::ZERO;

            let substep = &mut body.substep;
            substep.from = within_range(substep.from.as_dvec2() + way);
            substep.way = if body.is_waiting { DVec2::ZERO } else { substep.way - way };
            substep.since = substep.time(obstacle.fraction);
        }
    }

    /// Notes a hit or a graze, unless it is a graze and the body already has a hit.
    fn note_stop(&self, body: &mut Journey, obstacle: &Obstacle, travel: DVec2) {
        let substep = &body.substep;
        let is_hit = self.is_entry(substep, obstacle) && (obstacle.fraction > 0.0 || was_outside(substep, obstacle));
        let stop = Stop { ends_path: !body.has_grazed, ..stop_at(substep, obstacle, is_hit) };
        if stop.ends_path || body.outcome.stop.is_none_or(|earlier| !earlier.is_hit) {
            body.outcome.stop = Some(stop);
        }
        if stop.ends_path && body.is_turned {
            body.outcome.aim = within_range(substep.from.as_dvec2() + substep.way + travel * (1.0 - substep.until));
        }
    }

    /// Returns whether meeting an obstacle may count as a hit. After a turn or a graze, it may not if they overlapped.
    pub fn is_entry(&self, substep: &Substep, obstacle: &Obstacle) -> bool {
        let scene = self.around.scene;
        let start = |slot| Pose::new(scene.start_in_range(slot), scene.start_angle(slot));
        let [body, other] = [substep.slot, obstacle.course.slot];
        (substep.since == 0.0 && obstacle.swing == 0.0) || !scene.overlap_at([body, other], [start(body), start(other)])
    }
}

/// Returns whether the body itself, without any skin that it was given, began the substep clear of the obstacle.
pub(super) fn was_outside(substep: &Substep, obstacle: &Obstacle) -> bool {
    let skin = if substep.is_thin { (RESTING_DEPTH * substep.skin).into() } else { 0.0 };
    -obstacle.gap <= skin + obstacle.swing
}

pub(super) fn stop_at(substep: &Substep, obstacle: &Obstacle, is_hit: bool) -> Stop {
    Stop {
        target: obstacle.course.slot,
        fraction: substep.time(obstacle.fraction) as f32,
        point: obstacle.point.as_vec2(),
        normal: obstacle.normal.as_vec2(),
        parts: obstacle.parts,
        is_hit,
        ends_path: false,
    }
}
