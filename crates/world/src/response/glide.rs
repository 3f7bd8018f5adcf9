//! Takes one swept dynamic body through a step.
//!
//! What it already lies against turns its path, so that it slides. Anything else ends the path, and the body responds
//! there. For the rest of the step it only gives way to what moves.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{has_area, least, most, smallest_extent};

use super::bounce::rebound;
use super::lookout::{Leg, Lookout, Obstacle, Scene};
use super::planes::{Plane, Planes};
use super::{Material, RESTING_FALLS, SLACK, Tick, within_range};
use crate::surface::{RESTING_DEPTH, skin};
use crate::sweep::{Stop, SweptHit};

/// A body that has found no free way after so many casts stays where it is. A corner takes three, or five for a point.
const CASTS: usize = 10;
/// How many times a body is hit in one step before it stops giving way.
const LEGS: usize = 4;
/// 2^-22: two ulps of a length that was rounded to an `f32`.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;
/// A thin body lies on what is below it by less than this share of one step's fall, as a skin is of an extent.
const HOVER: f64 = 1.0 / 256.0;

/// What becomes of a body.
pub(super) struct Outcome {
    pub slot: u32,
    /// Where its path leads, once it has been turned.
    pub aim: Vec2,
    pub stop: Option<Stop>,
    pub position: Vec2,
    pub velocity: DVec2,
}

pub(super) struct Glide<'a> {
    pub scene: Scene<'a>,
    pub lookout: &'a mut Lookout,
    /// Those of the step before.
    pub hits: &'a [SweptHit],
    pub tick: Tick,
}

impl Glide<'_> {
    pub fn run(&mut self, slot: u32) -> Outcome {
        let bodies = self.scene.bodies;
        let (from, to, is_thin) = (bodies.start(slot), bodies.position(slot), !has_area(bodies.shape(slot)));
        let velocity = bodies.motion(slot).velocity.as_dvec2();
        let mut body = Outcome { slot, aim: to, stop: None, position: from, velocity };
        let mut leg = Leg { slot, from, way: to.as_dvec2() - from.as_dvec2(), since: 0.0, skin: 0.0, is_thin };
        for number in 0..LEGS {
            leg.skin = most(leg.skin.into(), skin(smallest_extent(bodies.shape(slot)), leg.from).into()) as f32;
            let (wanted, obstacle) = (leg.way, self.steer(&mut body, &mut leg));
            // The sum might not round to where the body was sent.
            let end = if number == 0 && leg.way == wanted { to } else { within_range(leg.from.as_dvec2() + leg.way) };
            body.aim = if number == 0 { end } else { body.aim };
            let Some(obstacle) = obstacle else { return Outcome { position: end, ..body } };
            self.halt(&mut body, &leg, &obstacle);
            if number == 0 {
                let is_hit = obstacle.fraction > 0.0 || was_outside(&leg, &obstacle);
                body.stop = Some(Stop { ends_path: true, ..stop_at(&obstacle, is_hit) });
            }
            leg = Leg {
                from: body.position,
                way: DVec2::ZERO,
                since: leg.since + (1.0 - leg.since) * obstacle.fraction,
                ..leg
            };
        }
        body
    }

    /// Turns the leg along what the body lies against, and returns what ends it early.
    fn steer(&mut self, body: &mut Outcome, leg: &mut Leg) -> Option<Obstacle> {
        let (mut planes, mut wanted) = (Planes::default(), leg.way);
        for _ in 0..CASTS {
            let Some(obstacle) = self.lookout.first(self.scene, leg, |normal| planes.facing(normal).is_some()) else {
                if !planes.is_empty() {
                    // The way that was cast keeps its distance. Sinking by a skin more takes a body through nothing.
                    let sunk = planes.nearest(wanted, |plane| plane.advance - plane.room).unwrap_or(leg.way);
                    let is_slight = sunk.distance(leg.way) <= (RESTING_DEPTH * leg.skin).into();
                    leg.way = if is_slight { sunk } else { leg.way };
                }
                return None;
            };
            let is_at_start = self.lies_against(leg, &obstacle) && self.restitution(body, leg, &obstacle) == 0.0;
            if leg.is_thin && self.thicken(leg, &obstacle, is_at_start) {
                continue;
            }
            if !is_at_start {
                return Some(obstacle);
            }
            self.lean(body, leg, &obstacle, &mut planes, &mut wanted);
            let Some(way) = planes.nearest(wanted, |plane| plane.advance) else { break };
            leg.way = way;
        }
        leg.way = DVec2::ZERO;
        None
    }

    fn lies_against(&self, leg: &Leg, obstacle: &Obstacle) -> bool {
        // A thin body's skin shrinks to nothing as it slides toward the origin.
        let hover = if leg.is_thin { -obstacle.normal.dot(self.tick.fall) * self.tick.dt * HOVER } else { 0.0 };
        obstacle.gap <= most(leg.skin.into(), hover)
    }

    /// Grows a thin body's skin to cover the rounding where it will end up, and returns whether it had to.
    fn thicken(&self, leg: &mut Leg, obstacle: &Obstacle, goes_on: bool) -> bool {
        let mut furthest = (leg.from.as_dvec2() + leg.way * if goes_on { 1.0 } else { obstacle.fraction }).abs();
        if obstacle.travel != DVec2::ZERO {
            furthest += self.scene.bodies.position(obstacle.slot).as_dvec2().abs() + obstacle.travel.abs();
        }
        let (old, needed) = (leg.skin, skin(0.0, furthest.as_vec2()));
        leg.skin = if needed > old { needed } else { old };
        needed > old
    }

    /// Adds a face that the body lies against, and takes what that costs off its velocity and the move that it wants.
    fn lean(&self, body: &mut Outcome, leg: &Leg, obstacle: &Obstacle, planes: &mut Planes, wanted: &mut DVec2) {
        let (normal, skin, speed) = (obstacle.normal, f64::from(leg.skin), self.speed(body, obstacle));
        let lift = if leg.is_thin && was_outside(leg, obstacle) { most(-obstacle.gap, 0.0) } else { 0.0 };
        let advance = obstacle.travel.dot(normal) * (1.0 - leg.since) + lift;
        let closing = advance - wanted.dot(normal);
        // A body that goes on pressing after a hit sinks in, so that it has a contact. A thin one has only its hits.
        let was_hit = !leg.is_thin && self.was_hit(body, obstacle);
        let gentlest = self.resting_speed(obstacle) * self.tick.dt + if leg.is_thin { lift + skin } else { 0.0 };
        let is_impact = was_outside(leg, obstacle) && closing > gentlest && !was_hit;
        let depth = if leg.is_thin || is_impact { 0.0 } else { skin * (1.0 - SLACK) };
        let room = most(obstacle.gap + depth, 0.0);
        if (is_impact || was_hit) && leg.since == 0.0 && body.stop.is_none_or(|stop| !stop.is_hit) {
            body.stop = Some(stop_at(obstacle, is_impact));
        }
        let plane = Plane { normal, advance, room, speed: body.velocity.dot(normal) - speed.x };
        if let Some(known) = planes.facing(normal) {
            if known.advance >= advance {
                // The way was rounded into the face.
                let nudge = (leg.way.length() + obstacle.travel.length()) * ROUNDING * 4.0;
                (known.advance, known.room) = (known.advance + nudge, known.room + nudge);
                return;
            }
            *known = plane;
        } else {
            planes.push(plane);
        }

        // The solver has seen to a contact that it knew of, and rounding makes up the last quarter of a skin.
        let is_too_deep = closing > room + skin / 4.0;
        if speed.x < 0.0 && (is_impact || is_too_deep || leg.is_thin) && self.tick.dt > 0.0 {
            let friction = Material::between(self.scene.bodies, [body.slot, obstacle.slot]).friction;
            let slowed = normal.perp() * rebound(speed, 0.0, friction).y;
            body.velocity = planes.nearest(body.velocity + slowed, |plane| plane.speed).unwrap_or(DVec2::ZERO);
            if leg.since == 0.0 {
                // A path that the edge of the world cut short has less to lose than its velocity says.
                let (loss, sliding) = (slowed * self.tick.dt, (*wanted - obstacle.travel).dot(normal.perp()).abs());
                let was_cut = loss.length() > 2.0 * (wanted.length() + obstacle.travel.length());
                *wanted += if was_cut { loss.clamp_length_max(sliding) } else { loss };
            }
        }
    }

    /// Stops the body at an obstacle, and responds there.
    fn halt(&self, body: &mut Outcome, leg: &Leg, obstacle: &Obstacle) {
        let (normal, skin, Tick { dt, fall }) = (obstacle.normal, f64::from(leg.skin), self.tick);
        let restitution = self.restitution(body, leg, obstacle);
        // On a long path the distance is too coarse to stop by.
        let is_coarse = !leg.is_thin && leg.way.length() * obstacle.fraction * ROUNDING > skin;
        let mut way = leg.way * obstacle.fraction * if is_coarse { 1.0 - ROUNDING } else { 1.0 };
        if restitution == 0.0 && !leg.is_thin && fall.dot(normal) < 0.0 {
            // It has landed for good, so its contact begins with its hit. Going on as it came sinks it into nothing else.
            let closing = obstacle.gap / obstacle.fraction;
            let sinking = least(skin * (1.0 - SLACK) / closing, 1.0 - obstacle.fraction);
            way += (leg.way * sinking).clamp_length_max(skin) * f64::from(closing > 0.0);
        }
        body.position = within_range(leg.from.as_dvec2() + way);

        // The velocity is that of the middle of the step. A bounce keeps its energy only at that of its own moment.
        let is_falling = restitution > 0.0 && leg.since == 0.0;
        let moment =
            Outcome { velocity: body.velocity + fall * (obstacle.fraction - 0.5) * f64::from(is_falling), ..*body };
        let speed = self.speed(&moment, obstacle);
        if speed.x < 0.0 && dt > 0.0 {
            let change =
                rebound(speed, restitution, Material::between(self.scene.bodies, [body.slot, obstacle.slot]).friction);
            body.velocity =
                moment.velocity + normal * change.x + normal.perp() * change.y - fall * 0.5 * f64::from(is_falling);
        }
    }

    /// Returns the body's velocity against an obstacle's surface, along the normal and across it.
    fn speed(&self, body: &Outcome, obstacle: &Obstacle) -> DVec2 {
        let (bodies, dt) = (self.scene.bodies, self.tick.dt);
        let spin = if bodies.filter(obstacle.slot).fixed { 0.0 } else { bodies.motion(obstacle.slot).spin.into() };
        let center = bodies.start(obstacle.slot).as_dvec2() + obstacle.travel * obstacle.fraction;
        let carried = if dt > 0.0 { obstacle.travel / dt } else { DVec2::ZERO };
        let relative = body.velocity - carried - (obstacle.point - center).perp() * spin;
        DVec2::new(obstacle.normal.dot(relative), obstacle.normal.perp_dot(relative))
    }

    fn resting_speed(&self, obstacle: &Obstacle) -> f64 {
        RESTING_FALLS * obstacle.normal.dot(self.tick.fall).abs()
    }

    /// Returns the pair's restitution, or 0 if they close too slowly to bounce.
    fn restitution(&self, body: &Outcome, leg: &Leg, obstacle: &Obstacle) -> f64 {
        let (closing, dt) = (-self.speed(body, obstacle).x, self.tick.dt);
        let is_settling = !was_outside(leg, obstacle) && closing * dt <= leg.skin.into();
        let bounces = dt > 0.0 && closing > self.resting_speed(obstacle) && !is_settling;
        if bounces { Material::between(self.scene.bodies, [body.slot, obstacle.slot]).restitution } else { 0.0 }
    }

    /// Returns whether the last step listed this very hit.
    fn was_hit(&self, body: &Outcome, obstacle: &Obstacle) -> bool {
        let ids = [body.slot, obstacle.slot].map(|slot| self.scene.bodies.id(slot));
        SweptHit::of_pair(self.hits, ids).next().is_some()
    }
}

/// Returns whether the body itself, without any skin that it was given, began the leg clear of the obstacle.
fn was_outside(leg: &Leg, obstacle: &Obstacle) -> bool {
    -obstacle.gap <= if leg.is_thin { (RESTING_DEPTH * leg.skin).into() } else { 0.0 }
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
