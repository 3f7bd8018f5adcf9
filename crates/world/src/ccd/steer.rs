//! Turns a substep along the faces that the body lies against as it begins.

use glam::DVec2;
use jostle_narrow::internal::{least, most};

use super::continuous::{Continuous, Journey, stop_at, was_outside};
use super::planes::{Plane, Planes};
use super::response::{ROUNDING, Response};
use super::time_of_impact::{Obstacle, Substep};
use crate::surface::{RESTING_DEPTH, SINKING, rebound, skin};

/// A body that has found no free way after so many casts stays where it is. A corner takes three, or five for a point.
const CASTS: usize = 10;
/// A thin body lies on what is below it by less than this share of one step's fall, as a skin is of an extent.
const HOVER: f64 = 1.0 / 256.0;

impl Continuous<'_> {
    /// Returns what ends the turned substep early.
    pub fn steer(&mut self, body: &mut Journey) -> Option<Obstacle> {
        let mut planes = Planes::default();
        let mut wanted = body.substep.way;
        for _ in 0..CASTS {
            let Some(obstacle) = self.impacts.first(self.around, &body.substep, |normal| planes.has(normal)) else {
                // The way that was cast keeps its distance. Sinking by a skin more takes a body through nothing.
                let substep = &mut body.substep;
                let sunk = planes.nearest(wanted, |plane| plane.advance - plane.room).unwrap_or(substep.way);
                if sunk.distance(substep.way) <= (RESTING_DEPTH * substep.skin).into() {
                    substep.way = sunk;
                }
                return None;
            };
            let response = Response::new(self, body, &obstacle);
            body.is_bouncy |= response.is_bouncy;
            let is_at_start =
                self.lies_against(&body.substep, &response) && (response.restitution == 0.0 || response.is_rigid);
            if body.substep.is_thin && self.thicken(&mut body.substep, &obstacle, is_at_start) {
                continue;
            }
            if !is_at_start {
                return Some(obstacle);
            }
            self.lean(body, &response, &mut planes, &mut wanted);
            let Some(way) = planes.nearest(wanted, |plane| plane.advance) else { break };
            body.substep.way = way;
        }
        body.substep.way = DVec2::ZERO;
        None
    }

    fn lies_against(&self, substep: &Substep, Response { obstacle, fall, .. }: &Response) -> bool {
        // A thin body's skin shrinks to nothing as it slides toward the origin.
        let hover = if substep.is_thin { -obstacle.normal.dot(*fall) * self.step.dt * HOVER } else { 0.0 };
        obstacle.gap <= most(substep.skin.into(), hover)
    }

    /// Grows a thin body's skin to cover the rounding where it will end up, and returns whether it had to.
    fn thicken(&self, substep: &mut Substep, obstacle: &Obstacle, goes_on: bool) -> bool {
        let from = substep.from.as_dvec2();
        let mut furthest = (from + substep.way * if goes_on { 1.0 } else { obstacle.fraction }).abs();
        let course = obstacle.course;
        let origin = self.around.scene.wrap().image(self.around.scene.position(course.slot), course.laps).as_dvec2();
        if course.travel != DVec2::ZERO || course.turn != 0.0 {
            furthest += origin.abs() + course.travel.abs();
        }
        if course.turn != 0.0 {
            furthest += from.distance(origin);
        }
        let needed = skin(0.0, furthest.as_vec2());
        let has_grown = needed > substep.skin;
        if has_grown {
            substep.skin = needed;
        }
        has_grown
    }

    /// Adds a face that the body lies against, and takes what that costs off its velocity and the move that it wants.
    fn lean(&self, body: &mut Journey, response: &Response, planes: &mut Planes, wanted: &mut DVec2) {
        let substep = body.substep;
        let obstacle = &response.obstacle;
        let normal = obstacle.end_normal;
        let skin = f64::from(substep.skin);
        let speed = response.speed(body.outcome.velocity, normal);
        let lift = lift(&substep, obstacle);
        let advance = obstacle.travel.dot(normal) + lift;
        let closing = advance - wanted.dot(normal);

        // A body that goes on pressing after a hit sinks in, so that it has a contact. A thin one has only its hits.
        let ids = [substep.slot, obstacle.course.slot].map(|slot| self.around.scene.id(slot));
        let was_hit = !substep.is_thin && (body.has_grazed || self.arrivals.binary_search(&ids).is_ok());
        let gentlest = response.resting_speed() * self.step.dt + if substep.is_thin { lift + skin } else { 0.0 };
        let is_impact =
            was_outside(&substep, obstacle) && closing > gentlest && !was_hit && self.is_entry(&substep, obstacle);
        let sinks = !substep.is_thin && (!is_impact || response.is_rigid);
        let room = if sinks { most(obstacle.gap + SINKING * skin, 0.0) } else { most(obstacle.gap, 0.0) };
        if (is_impact || was_hit) && !body.is_waiting && body.outcome.stop.is_none_or(|stop| !stop.is_hit) {
            body.outcome.stop = Some(stop_at(&substep, obstacle, is_impact));
        }

        let plane = Plane { normal, advance, room, speed: body.outcome.velocity.dot(normal) - speed.x };
        if !planes.insert(plane, (substep.way.length() + obstacle.travel.length()) * ROUNDING * 4.0) {
            return;
        }
        // The solver has seen to a contact that it knew of, and rounding makes up the last quarter of a skin.
        let is_news = is_impact || closing > room + skin / 4.0 || substep.is_thin;
        if speed.x < 0.0 && is_news && self.step.dt > 0.0 && !response.is_rigid {
            let slowed = normal.perp() * rebound(speed, 0.0, response.friction).y;
            body.outcome.velocity =
                planes.nearest(body.outcome.velocity + slowed, |plane| plane.speed).unwrap_or(DVec2::ZERO);
            response.report(body, -speed.x, most(-speed.x + normal.dot(response.fall), 0.0));
            if !body.is_waiting {
                // A path that the edge of the world cut short has less to lose than its velocity says.
                let loss = slowed * (self.step.dt * substep.span());
                let sliding = (*wanted - obstacle.travel).dot(normal.perp()).abs();
                let was_cut = loss.length() > 2.0 * (wanted.length() + obstacle.travel.length());
                *wanted += if was_cut { loss.clamp_length_max(sliding) } else { loss };
            }
        }
    }
}

/// Returns how far a body must come out of a face: all that a thin one has drifted in, and all that a turn put in.
fn lift(substep: &Substep, obstacle: &Obstacle) -> f64 {
    if substep.is_thin {
        return if was_outside(substep, obstacle) { most(-obstacle.gap, 0.0) } else { 0.0 };
    }
    least(most(-obstacle.gap - SINKING * f64::from(substep.skin), 0.0), obstacle.swing)
}
