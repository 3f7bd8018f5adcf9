//! The velocity solve: contacts bear their loads, with friction, starting from the last step's impulses.
//!
//! Each point may close only as far as its resting depth: `vₙ ≥ -max(0, gap + 7/8 skin) / dt`. No point is asked to open,
//! so overlap gives no speed.

use glam::DVec3;
use jostle_narrow::internal::most;

use super::PRECISION;
use super::constraint::{Constraint, NORMALS, ROLLING, TANGENT};
use super::island::Island;
use super::kernel::{Effort, Goal};
use super::prepare::FASTEST;
use crate::surface::held_within;

/// While bodies tumble or are steered, more than this makes a crowd of thousands no firmer.
const FEWEST_PASSES: usize = 16;
/// An island that is nearly at rest gets more, which sleep soon repays: 60 rows took 160 steps with 24, and 70 with 48.
const SETTLING_PASSES: usize = 48;
/// It is nearly at rest if nothing closes faster than this many steps' fall.
const SETTLING_FALLS: f64 = 8.0;
/// A pile is solved to this share of the fastest closing speed, well below the speed at which its bodies are stopped.
const PRECISION_IN_PILE: f64 = 1.0 / 1024.0;
/// The depth to which a load presses a contact, in skins.
const LOADED_DEPTH: f64 = 7.0 / 8.0;
/// A supported body slower than this share of one step's fall is stopped. It would stay on a slope of 0.06°.
const STILL: f64 = 1.0 / (1 << 10) as f64;
/// The same in a pile, which is never solved outright, and whose grip would hold a body on a steeper slope anyway.
const STILL_IN_PILE: f64 = 1.0 / 32.0;
/// What is left of a velocity below this share of its change is the rounding of `f64`.
const ROUNDING: f64 = 1.0 / (1u64 << 40) as f64;
/// The least friction where a body in a pile creeps. With none, a pile of 1,000 discs was still stirring after 20 s.
const PILE_GRIP: f64 = 0.1;
/// Bodies creep if they slide past each other by less than this many steps' fall.
const CREEPING_FALLS: f64 = 4.0;

impl Island<'_> {
    pub fn solve_velocities(&mut self) {
        let effort = self.aim_velocities();
        if effort.scale > 0.0 {
            self.run_kernel(&effort);
            self.kernel.read_impulses();
            self.add_changes();
            self.drop_rounding();
        }
        self.stop_supported_bodies();
        self.note_loads(effort.scale > 0.0);
    }

    fn aim_velocities(&mut self) -> Effort {
        let mut effort = Effort { scale: 0.0, tolerance: 0.0, passes: 0, friction: false, rolling: false };
        if self.traits.is_lossless {
            return effort;
        }
        let creep = if self.is_pile() { CREEPING_FALLS * self.step.fall_speed } else { 0.0 };
        self.kernel.goals.clear();
        self.kernel.goals.reserve(self.constraints.len());
        for at in 0..self.constraints.len() {
            let constraint = &self.constraints[at];
            let velocity = constraint.velocity(self.bodies);
            let is_held = self.holds(constraint, velocity);
            let mut goal = if is_held { self.goal(constraint, velocity) } else { Goal::default() };
            if velocity[TANGENT].abs() < creep {
                goal.friction = most(goal.friction, PILE_GRIP);
            }
            effort.scale = most(effort.scale, most(goal.demand[0], goal.demand[1]));
            effort.friction |= goal.friction > 0.0;
            effort.rolling |= constraint.rolling > 0.0;
            self.kernel.goals.push(goal);
            if !self.traits.is_bouncy {
                self.constraints[at].closing = self.approach(constraint, velocity);
            }
            self.constraints[at].is_held = is_held;
        }
        self.is_settling = effort.scale < SETTLING_FALLS * self.step.fall_speed;
        let passes = self.passes(if self.is_settling { SETTLING_PASSES } else { FEWEST_PASSES });
        Effort {
            tolerance: effort.scale * if self.is_pile() { PRECISION_IN_PILE } else { PRECISION },
            passes,
            ..effort
        }
    }

    /// A pair that is apart is left out if it should show as an impact in a frame first.
    #[inline]
    fn holds(&self, constraint: &Constraint, velocity: [f64; 4]) -> bool {
        if constraint.gap() < 0.0 || constraint.load[0] + constraint.load[1] > 0.0 {
            return true;
        }
        let closing = constraint.closing_speed(velocity);
        closing <= self.slow_speed(constraint) && closing <= self.resting_speed(constraint)
    }

    #[inline]
    fn goal(&self, constraint: &Constraint, velocity: [f64; 4]) -> Goal {
        let mut goal = Goal { friction: constraint.friction.into(), ..Goal::default() };
        for point in NORMALS {
            let room = f64::from(constraint.gaps[point]) + LOADED_DEPTH * f64::from(constraint.skin);
            let allowed = if room > constraint.grain.into() { room * self.step.per_dt } else { 0.0 };
            goal.demand[point] = -allowed - velocity[point];
        }
        goal.demand[TANGENT] = -velocity[TANGENT];
        goal.demand[ROLLING] = -velocity[ROLLING];
        if constraint.was_pressed {
            let [a, b] = constraint.pair(self.bodies);
            let per_load = self.step.kick_time / (a.inverse_mass + b.inverse_mass);
            goal.impulse = std::array::from_fn(|row| f64::from(constraint.load[row]) * per_load);
            goal.impulse[ROLLING] *= f64::from(constraint.rolling);
        }
        goal
    }

    fn drop_rounding(&mut self) {
        for (body, change) in self.bodies.iter_mut().zip(&self.kernel.changes) {
            let noise = body.reach(*change) * ROUNDING;
            let keep = |speed: f64, arm: f64| if speed.abs() * arm < noise { 0.0 } else { speed };
            let spin = if body.turns() { keep(body.velocity.z, body.radius.into()) } else { body.velocity.z };
            body.velocity = DVec3::new(keep(body.velocity.x, 1.0), keep(body.velocity.y, 1.0), spin);
        }
    }

    fn stop_supported_bodies(&mut self) {
        let still = self.step.fall_speed * if self.is_pile() { STILL_IN_PILE } else { STILL };
        if !self.traits.is_grounded || still == 0.0 {
            return;
        }
        for body in &mut self.bodies[1..] {
            let own_spin = DVec3::new(0.0, 0.0, if body.turns() { 0.0 } else { body.velocity.z });
            if body.reach(body.velocity - own_spin) < still * f64::from(body.gravity_scale.abs()) {
                body.velocity = own_spin;
            }
        }
    }

    fn note_loads(&mut self, has_solved: bool) {
        if !has_solved {
            return self.constraints.iter_mut().for_each(|constraint| constraint.load = [0.0; 4]);
        }
        let per_time = 1.0 / self.step.kick_time;
        for (constraint, goal) in self.constraints.iter_mut().zip(&self.kernel.goals) {
            let [a, b] = constraint.pair(self.bodies);
            let per_impulse = (a.inverse_mass + b.inverse_mass) * per_time;
            let mut impulse = goal.impulse;
            impulse[ROLLING] =
                if constraint.rolling > 0.0 { impulse[ROLLING] / f64::from(constraint.rolling) } else { 0.0 };
            constraint.load = std::array::from_fn(|row| held_within(impulse[row] * per_impulse, FASTEST) as f32);
            NORMALS.into_iter().for_each(|point| constraint.impulse[point] += impulse[point]);
        }
    }
}
