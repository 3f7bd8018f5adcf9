//! What meeting a solid does to a swept body.
//!
//! A body that contacts do not turn responds at once. A rigid one is left a skin deep with its velocity, and the solver
//! responds in the next step, since only that knows of torque and of a second point.

use glam::DVec2;
use jostle_narrow::internal::{Planar, least, most};

use super::continuous::{Continuous, Journey};
use super::time_of_impact::{DEEPEST, Obstacle, Substep};
use crate::contacts::StoredImpulse;
use crate::surface::{Material, RESTING_FALLS, SINKING, rebound};

/// 2^-22: two ulps of a length that was rounded to an `f32`.
pub(super) const ROUNDING: f64 = 1.0 / (1 << 22) as f64;
/// The sine of 14°. A body that meets a face at less than this keeps 97% of its speed by sliding on.
const GRAZING: f64 = 0.25;

pub(super) struct Response {
    pub obstacle: Obstacle,
    /// The velocity of the obstacle's surface.
    surface: DVec2,
    pub friction: f64,
    /// The pair's, or 0 if they close too slowly to bounce.
    pub restitution: f64,
    /// The velocity that gravity adds to the body in this step.
    pub fall: DVec2,
    pub is_rigid: bool,
    /// Whether the pair has any restitution, at whatever speed.
    pub is_bouncy: bool,
    mass: f64,
    dt: f64,
}

impl Response {
    pub fn new(continuous: &Continuous<'_>, body: &Journey, obstacle: &Obstacle) -> Self {
        let (scene, step) = (continuous.around.scene, continuous.step);
        let substep = &body.substep;
        let course = obstacle.course;
        let dynamics = scene.dynamics(substep.slot);
        let center = course.start(scene).as_dvec2() + course.travel * substep.time(obstacle.fraction);
        let belt = scene.cold(course.slot).tuning().surface_speed + dynamics.finish.surface_speed;
        let surface = course.travel * step.per_dt
            + (obstacle.point - center).perp() * f64::from(scene.ground_spin(course.slot))
            - obstacle.normal.perp() * f64::from(belt);
        let Material { restitution, friction } = Material::between(scene, [substep.slot, course.slot]);
        let mut response = Self {
            obstacle: *obstacle,
            surface,
            friction,
            restitution,
            fall: step.gravity * (step.dt * f64::from(dynamics.gravity_scale)),
            is_rigid: dynamics.turns(),
            is_bouncy: restitution > 0.0,
            mass: 1.0 / dynamics.inverse_mass,
            dt: step.dt,
        };
        let closing = -response.speed(body.outcome.velocity, obstacle.normal).x;
        let is_settling =
            !super::continuous::was_outside(substep, obstacle) && closing * step.dt <= substep.skin.into();
        if step.dt == 0.0 || closing <= response.resting_speed() || is_settling {
            response.restitution = 0.0;
        }
        response
    }

    /// Returns a velocity against the obstacle's surface, along a normal and across it.
    pub fn speed(&self, velocity: DVec2, normal: DVec2) -> DVec2 {
        let relative = velocity - self.surface;
        DVec2::new(normal.dot(relative), normal.perp_dot(relative))
    }

    pub fn resting_speed(&self) -> f64 {
        RESTING_FALLS * self.obstacle.normal.dot(self.fall).abs()
    }

    /// Returns whether the body goes on along the obstacle.
    pub fn is_graze(&self, substep: &Substep) -> bool {
        let relative = substep.way - self.obstacle.travel;
        let closing = -relative.dot(self.obstacle.end_normal);
        // The solver has chosen such a path, as when a box rolls from one corner onto the next.
        let ends_at_rest = self.is_rigid && closing - self.obstacle.gap <= f64::from(DEEPEST * substep.skin);
        ends_at_rest || (self.restitution == 0.0 && closing < GRAZING * relative.length())
    }

    /// Returns the move that brings the body up to the obstacle.
    pub fn approach(&self, substep: &Substep) -> DVec2 {
        // On a long path the distance is too coarse to stop by.
        let is_coarse =
            !substep.is_thin && substep.way.length() * self.obstacle.fraction * ROUNDING > substep.skin.into();
        substep.way * self.obstacle.fraction * (if is_coarse { 1.0 - ROUNDING } else { 1.0 }) + self.obstacle.bend
    }

    /// Responds to a hit, and returns the move that stops the body at it.
    pub fn halt(&self, body: &mut Journey) -> DVec2 {
        let Obstacle { normal, fraction, .. } = self.obstacle;
        let substep = &body.substep;
        let mut way = self.approach(substep);
        let has_landed = self.restitution == 0.0 && !substep.is_thin && self.fall.dot(normal) < 0.0;
        if has_landed || self.is_rigid {
            // Its contact begins with its hit. Going on as it came sinks it into nothing else.
            let relative = substep.way - self.obstacle.travel;
            let closing = -relative.dot(normal);
            let skin = f64::from(substep.skin);
            if closing > 0.0 {
                way += (relative * least(SINKING * skin / closing, 1.0 - fraction)).clamp_length_max(skin);
            }
        }

        // The velocity is that of the middle of the step. A bounce keeps its energy only at that of its own moment.
        let fall = if self.restitution > 0.0 && !body.is_waiting && !self.is_rigid { self.fall } else { DVec2::ZERO };
        let moment = velocity_at(body.outcome.velocity, fall, substep.time(fraction));
        let speed = self.speed(moment, normal);
        if speed.x < 0.0 && self.dt > 0.0 {
            let change = if self.is_rigid { DVec2::ZERO } else { rebound(speed, self.restitution, self.friction) };
            body.outcome.velocity = moment + change.turned(normal) - fall * 0.5;
            self.report(body, change.x, -speed.x);
        }
        way
    }

    /// Notes a change of speed along the normal for the frame's impulses, if it is the body's first.
    pub fn report(&self, body: &mut Journey, change: f64, closing: f64) {
        let impulse = least(change * self.mass, f32::MAX.into()) as f32;
        if impulse > 0.0 {
            body.outcome.impulse.get_or_insert(StoredImpulse {
                slots: [body.outcome.slot, self.obstacle.course.slot],
                normal: -self.obstacle.normal.as_vec2(),
                point: self.obstacle.point.as_vec2(),
                impulse,
                speed: least(closing, f32::MAX.into()) as f32,
            });
        }
    }
}

/// Returns the velocity that has a falling body's energy at a share of its straight path, which cuts off a parabola.
fn velocity_at(middle: DVec2, fall: DVec2, share: f64) -> DVec2 {
    let Some(down) = fall.try_normalize() else { return middle };
    let [speed, gain] = [middle.dot(down), fall.length()];
    let at_start = speed - gain / 2.0;
    let then = most(at_start * at_start + 2.0 * gain * speed * share, 0.0).sqrt();
    middle + down * (then.copysign(at_start + gain * share) - speed)
}

/// Returns the velocity that keeps a body's energy if its step ends `shift` away from where its velocity led.
pub(super) fn velocity_after_shift(velocity: DVec2, shift: DVec2, gravity: DVec2, dt: f64) -> DVec2 {
    let Some(down) = gravity.try_normalize() else { return velocity };
    let speed = (velocity + gravity * (dt / 2.0)).dot(down);
    velocity + down * (most(speed * speed + 2.0 * gravity.dot(shift), 0.0).sqrt().copysign(speed) - speed)
}
