//! Takes one swept dynamic body through a step.
//!
//! What it already lies against turns its path, so that it slides. Anything else ends the path, and the body responds
//! there. For the rest of the step it only gives way to what moves.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{has_area, least, most, offset, smallest_extent};

use super::Stop;
use super::planes::{Plane, Planes};
use super::time_of_impact::{ImpactQuery, Obstacle, Substep, Surroundings};
use crate::base::error::within_range;
use crate::base::{Slot, StepContext};
use crate::contacts::SweptHit;
use crate::surface::{Material, RESTING_DEPTH, RESTING_FALLS, SLACK, rebound, skin};

/// A body that has found no free way after so many casts stays where it is. A corner takes three, or five for a point.
const CASTS: usize = 10;
/// How many times a body is hit in one step before it stops giving way.
const SUBSTEPS: usize = 4;
/// 2^-22: two ulps of a length that was rounded to an `f32`.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;
/// A thin body lies on what is below it by less than this share of one step's fall, as a skin is of an extent.
const HOVER: f64 = 1.0 / 256.0;

/// What becomes of a body.
pub(super) struct Outcome {
    pub slot: Slot,
    /// Where its path leads, once it has been turned.
    pub aim: Vec2,
    pub stop: Option<Stop>,
    pub position: Vec2,
    pub velocity: DVec2,
}

pub(super) struct Continuous<'a> {
    pub around: Surroundings<'a>,
    pub impacts: &'a mut ImpactQuery,
    /// Those of the step before.
    pub hits: &'a [SweptHit],
    pub context: StepContext,
}

impl Continuous<'_> {
    pub fn run(&mut self, slot: Slot) -> Outcome {
        let scene = self.around.scene;
        let (from, to, is_thin) = (scene.start(slot), scene.position(slot), !has_area(scene.shape(slot)));
        let velocity = scene.motion(slot).velocity.as_dvec2();
        let mut body = Outcome { slot, aim: to, stop: None, position: from, velocity };
        let mut substep = Substep { slot, from, way: offset(from, to), since: 0.0, skin: 0.0, is_thin };
        for number in 0..SUBSTEPS {
            substep.skin =
                most(substep.skin.into(), skin(smallest_extent(scene.shape(slot)), substep.from).into()) as f32;
            let (wanted, obstacle) = (substep.way, self.steer(&mut body, &mut substep));
            // The sum might not round to where the body was sent.
            let end = if number == 0 && substep.way == wanted {
                to
            } else {
                within_range(substep.from.as_dvec2() + substep.way)
            };
            body.aim = if number == 0 { end } else { body.aim };
            let Some(obstacle) = obstacle else { return Outcome { position: end, ..body } };
            self.halt(&mut body, &substep, &obstacle);
            if number == 0 {
                let is_hit = obstacle.fraction > 0.0 || was_outside(&substep, &obstacle);
                body.stop = Some(Stop { ends_path: true, ..stop_at(&obstacle, is_hit) });
            }
            substep = Substep {
                from: body.position,
                way: DVec2::ZERO,
                since: substep.since + (1.0 - substep.since) * obstacle.fraction,
                ..substep
            };
        }
        body
    }

    /// Turns the substep along what the body lies against, and returns what ends it early.
    fn steer(&mut self, body: &mut Outcome, substep: &mut Substep) -> Option<Obstacle> {
        let (mut planes, mut wanted) = (Planes::default(), substep.way);
        for _ in 0..CASTS {
            let Some(obstacle) = self.impacts.first(self.around, substep, |normal| planes.facing(normal).is_some())
            else {
                if !planes.is_empty() {
                    // The way that was cast keeps its distance. Sinking by a skin more takes a body through nothing.
                    let sunk = planes.nearest(wanted, |plane| plane.advance - plane.room).unwrap_or(substep.way);
                    let is_slight = sunk.distance(substep.way) <= (RESTING_DEPTH * substep.skin).into();
                    substep.way = if is_slight { sunk } else { substep.way };
                }
                return None;
            };
            let is_at_start =
                self.lies_against(substep, &obstacle) && self.restitution(body, substep, &obstacle) == 0.0;
            if substep.is_thin && self.thicken(substep, &obstacle, is_at_start) {
                continue;
            }
            if !is_at_start {
                return Some(obstacle);
            }
            self.lean(body, substep, &obstacle, &mut planes, &mut wanted);
            let Some(way) = planes.nearest(wanted, |plane| plane.advance) else { break };
            substep.way = way;
        }
        substep.way = DVec2::ZERO;
        None
    }

    fn lies_against(&self, substep: &Substep, obstacle: &Obstacle) -> bool {
        // A thin body's skin shrinks to nothing as it slides toward the origin.
        let hover =
            if substep.is_thin { -obstacle.normal.dot(self.context.fall) * self.context.dt * HOVER } else { 0.0 };
        obstacle.gap <= most(substep.skin.into(), hover)
    }

    /// Grows a thin body's skin to cover the rounding where it will end up, and returns whether it had to.
    fn thicken(&self, substep: &mut Substep, obstacle: &Obstacle, goes_on: bool) -> bool {
        let mut furthest =
            (substep.from.as_dvec2() + substep.way * if goes_on { 1.0 } else { obstacle.fraction }).abs();
        if obstacle.travel != DVec2::ZERO {
            furthest += self.around.scene.position(obstacle.slot).as_dvec2().abs() + obstacle.travel.abs();
        }
        let (old, needed) = (substep.skin, skin(0.0, furthest.as_vec2()));
        substep.skin = if needed > old { needed } else { old };
        needed > old
    }

    /// Adds a face that the body lies against, and takes what that costs off its velocity and the move that it wants.
    fn lean(
        &self,
        body: &mut Outcome,
        substep: &Substep,
        obstacle: &Obstacle,
        planes: &mut Planes,
        wanted: &mut DVec2,
    ) {
        let (normal, skin, speed) = (obstacle.normal, f64::from(substep.skin), self.speed(body, obstacle));
        let lift = if substep.is_thin && was_outside(substep, obstacle) { most(-obstacle.gap, 0.0) } else { 0.0 };
        let advance = obstacle.travel.dot(normal) * (1.0 - substep.since) + lift;
        let closing = advance - wanted.dot(normal);
        // A body that goes on pressing after a hit sinks in, so that it has a contact. A thin one has only its hits.
        let was_hit = !substep.is_thin && self.was_hit(body, obstacle);
        let gentlest = self.resting_speed(obstacle) * self.context.dt + if substep.is_thin { lift + skin } else { 0.0 };
        let is_impact = was_outside(substep, obstacle) && closing > gentlest && !was_hit;
        let depth = if substep.is_thin || is_impact { 0.0 } else { skin * (1.0 - SLACK) };
        let room = most(obstacle.gap + depth, 0.0);
        if (is_impact || was_hit) && substep.since == 0.0 && body.stop.is_none_or(|stop| !stop.is_hit) {
            body.stop = Some(stop_at(obstacle, is_impact));
        }
        let plane = Plane { normal, advance, room, speed: body.velocity.dot(normal) - speed.x };
        if let Some(known) = planes.facing(normal) {
            if known.advance >= advance {
                // The way was rounded into the face.
                let nudge = (substep.way.length() + obstacle.travel.length()) * ROUNDING * 4.0;
                (known.advance, known.room) = (known.advance + nudge, known.room + nudge);
                return;
            }
            *known = plane;
        } else {
            planes.push(plane);
        }

        // The solver has seen to a contact that it knew of, and rounding makes up the last quarter of a skin.
        let is_too_deep = closing > room + skin / 4.0;
        if speed.x < 0.0 && (is_impact || is_too_deep || substep.is_thin) && self.context.dt > 0.0 {
            let friction = Material::between(self.around.scene, [body.slot, obstacle.slot]).friction;
            let slowed = normal.perp() * rebound(speed, 0.0, friction).y;
            body.velocity = planes.nearest(body.velocity + slowed, |plane| plane.speed).unwrap_or(DVec2::ZERO);
            if substep.since == 0.0 {
                // A path that the edge of the world cut short has less to lose than its velocity says.
                let (loss, sliding) = (slowed * self.context.dt, (*wanted - obstacle.travel).dot(normal.perp()).abs());
                let was_cut = loss.length() > 2.0 * (wanted.length() + obstacle.travel.length());
                *wanted += if was_cut { loss.clamp_length_max(sliding) } else { loss };
            }
        }
    }

    /// Stops the body at an obstacle, and responds there.
    fn halt(&self, body: &mut Outcome, substep: &Substep, obstacle: &Obstacle) {
        let (normal, skin, StepContext { dt, fall }) = (obstacle.normal, f64::from(substep.skin), self.context);
        let restitution = self.restitution(body, substep, obstacle);
        // On a long path the distance is too coarse to stop by.
        let is_coarse = !substep.is_thin && substep.way.length() * obstacle.fraction * ROUNDING > skin;
        let mut way = substep.way * obstacle.fraction * if is_coarse { 1.0 - ROUNDING } else { 1.0 };
        if restitution == 0.0 && !substep.is_thin && fall.dot(normal) < 0.0 {
            // It has landed for good, so its contact begins with its hit. Going on as it came sinks it into nothing else.
            let closing = obstacle.gap / obstacle.fraction;
            let sinking = least(skin * (1.0 - SLACK) / closing, 1.0 - obstacle.fraction);
            way += (substep.way * sinking).clamp_length_max(skin) * f64::from(closing > 0.0);
        }
        body.position = within_range(substep.from.as_dvec2() + way);

        // The velocity is that of the middle of the step. A bounce keeps its energy only at that of its own moment.
        let is_falling = restitution > 0.0 && substep.since == 0.0;
        let moment =
            Outcome { velocity: body.velocity + fall * (obstacle.fraction - 0.5) * f64::from(is_falling), ..*body };
        let speed = self.speed(&moment, obstacle);
        if speed.x < 0.0 && dt > 0.0 {
            let change =
                rebound(speed, restitution, Material::between(self.around.scene, [body.slot, obstacle.slot]).friction);
            body.velocity =
                moment.velocity + normal * change.x + normal.perp() * change.y - fall * 0.5 * f64::from(is_falling);
        }
    }

    /// Returns the body's velocity against an obstacle's surface, along the normal and across it.
    fn speed(&self, body: &Outcome, obstacle: &Obstacle) -> DVec2 {
        let (scene, dt) = (self.around.scene, self.context.dt);
        let spin = if scene.filter(obstacle.slot).fixed { 0.0 } else { scene.motion(obstacle.slot).spin.into() };
        let center = scene.start(obstacle.slot).as_dvec2() + obstacle.travel * obstacle.fraction;
        let carried = if dt > 0.0 { obstacle.travel / dt } else { DVec2::ZERO };
        let relative = body.velocity - carried - (obstacle.point - center).perp() * spin;
        DVec2::new(obstacle.normal.dot(relative), obstacle.normal.perp_dot(relative))
    }

    fn resting_speed(&self, obstacle: &Obstacle) -> f64 {
        RESTING_FALLS * obstacle.normal.dot(self.context.fall).abs()
    }

    /// Returns the pair's restitution, or 0 if they close too slowly to bounce.
    fn restitution(&self, body: &Outcome, substep: &Substep, obstacle: &Obstacle) -> f64 {
        let (closing, dt) = (-self.speed(body, obstacle).x, self.context.dt);
        let is_settling = !was_outside(substep, obstacle) && closing * dt <= substep.skin.into();
        let bounces = dt > 0.0 && closing > self.resting_speed(obstacle) && !is_settling;
        if bounces { Material::between(self.around.scene, [body.slot, obstacle.slot]).restitution } else { 0.0 }
    }

    /// Returns whether the last step listed this very hit.
    fn was_hit(&self, body: &Outcome, obstacle: &Obstacle) -> bool {
        let ids = [body.slot, obstacle.slot].map(|slot| self.around.scene.id(slot));
        SweptHit::of_pair(self.hits, ids).next().is_some()
    }
}

/// Returns whether the body itself, without any skin that it was given, began the substep clear of the obstacle.
fn was_outside(substep: &Substep, obstacle: &Obstacle) -> bool {
    -obstacle.gap <= if substep.is_thin { (RESTING_DEPTH * substep.skin).into() } else { 0.0 }
}

fn stop_at(obstacle: &Obstacle, is_hit: bool) -> Stop {
    let Obstacle { slot, fraction, point, normal, .. } = *obstacle;
    Stop {
        target: slot,
        fraction: fraction as f32,
        point: point.as_vec2(),
        normal: normal.as_vec2(),
        is_hit,
        ends_path: false,
    }
}
