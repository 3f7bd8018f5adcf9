//! The stages of a step for one island: a group of dynamic bodies that constraints join.

use glam::{DVec2, DVec3};
use jostle_narrow::internal::{least, most};

use super::constraint::{Constraint, SolverBody, Unrest};
use super::impacts::Phase;
use super::kernel::{Effort, Kernel};
use super::prepare::FASTEST;
use crate::base::StepContext;
use crate::surface::RESTING_FALLS;

/// An island gets as many passes as make this many updates, which take a few hundredths of a millisecond.
const UPDATE_BUDGET: usize = 4096;
/// Enough for a few bodies whose masses differ a million times.
pub(crate) const MOST_PASSES: usize = 128;
/// An island with this many more constraints than bodies is a pile. A stack or a chain has none to spare.
const PILE_SURPLUS: usize = 16;
/// A pair that closes by less than this many skins in a step is slow. A plane is then a fair stand-in for its contact.
const SLOW_SKINS: f64 = 4.0;
/// A small island is solved outright, so a body in it is calm only below this share of a fall. One on a slope of a
/// fortieth of a degree gets faster than that before it could sleep.
const CALM: f64 = 1.0 / 64.0;

/// The first body is the ground, and the constraints against it come last.
pub(super) struct Island<'a> {
    pub bodies: &'a mut [SolverBody],
    pub constraints: &'a mut [Constraint],
    pub kernel: &'a mut Kernel,
    pub phase: &'a mut Phase,
    pub step: &'a StepContext,
    pub traits: Traits,
    /// Whether the velocity solve has found it nearly at rest.
    pub is_settling: bool,
    /// Whether the displacement solve has tilted any normal.
    pub is_tangled: bool,
}

/// What an island's constraints have, between them.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    /// Every one has a restitution of 1 and no friction.
    pub is_lossless: bool,
    pub is_bouncy: bool,
    pub is_grounded: bool,
    /// A surface that is not dynamic, or a conveyor, moves against some body.
    is_driven: bool,
    /// Some overlap is deeper than at rest.
    is_squeezed: bool,
}

impl Traits {
    pub const NONE: Self =
        Self { is_lossless: true, is_bouncy: false, is_grounded: false, is_driven: false, is_squeezed: false };

    #[inline]
    pub fn include(&mut self, each: &Constraint) {
        self.is_lossless &= (each.restitution == 1.0) & (each.friction == 0.0) & (each.rolling == 0.0);
        self.is_bouncy |= each.restitution > 0.0;
        self.is_grounded |= each.is_grounded();
        self.is_driven |= each.drift != [0.0; 4];
        self.is_squeezed |= -each.gap() > f64::from(each.skin + each.grain);
    }
}

impl Island<'_> {
    /// Takes the velocities that the bodies would have with no contact, and leaves their new ones and their corrections.
    pub fn solve(&mut self) {
        self.kernel.unload();
        if self.traits.is_bouncy {
            for at in 0..self.constraints.len() {
                let constraint = &self.constraints[at];
                self.constraints[at].closing = self.approach(constraint, constraint.velocity(self.bodies));
            }
            // A velocity is that of the middle of its step. A bounce keeps its energy only at that of its own moment.
            self.kick(-0.5);
            self.bounce();
            self.kick(0.5);
        }
        self.solve_velocities();
        if self.solve_displacements() {
            self.charge_for_lift();
        }
        self.judge_rest();
    }

    /// Adds a share of a step's fall to every velocity.
    pub fn kick(&mut self, share: f64) {
        let kick = self.step.gravity * (self.step.dt * share);
        if kick != DVec2::ZERO {
            for body in &mut self.bodies[1..] {
                body.velocity += (kick * f64::from(body.gravity_scale)).extend(0.0);
            }
        }
    }

    pub fn is_pile(&self) -> bool {
        self.traits.is_grounded && self.constraints.len() >= self.bodies.len() + PILE_SURPLUS
    }

    /// A small island can afford to be solved outright. A large one gets there over several steps.
    pub fn passes(&self, fewest: usize) -> usize {
        (UPDATE_BUDGET / self.constraints.len()).clamp(fewest, MOST_PASSES).min(self.step.iterations)
    }

    pub fn run_kernel(&mut self, effort: &Effort) {
        self.kernel.solve(self.step.width, self.bodies, self.constraints, effort);
    }

    /// Adds the last solve's changes to the velocities.
    pub fn add_changes(&mut self) {
        for (body, &change) in self.bodies.iter_mut().zip(&self.kernel.changes).skip(1) {
            body.velocity += change;
        }
    }

    /// Returns the closing speed up to which a constraint does not bounce.
    #[inline]
    pub fn resting_speed(&self, constraint: &Constraint) -> f64 {
        if constraint.restitution == 0.0 {
            return f64::INFINITY;
        }
        if self.traits.is_lossless {
            return 0.0;
        }
        let [a, b] = constraint.pair(self.bodies).map(|body| f64::from(body.gravity_scale.abs()));
        let weight = constraint.normal.as_dvec2().dot(self.step.gravity).abs() * most(a, b);
        let load = f64::from(constraint.load[0]) + f64::from(constraint.load[1]);
        let pressing = if self.traits.is_grounded { most(weight, load) } else { load };
        // A force of the user's own would otherwise bounce a body off what it leans on, again and again.
        let is_leaning = constraint.was_pressed && constraint.restitution < 1.0;
        let creep = if is_leaning { f64::from(constraint.skin) / self.step.dt } else { 0.0 };
        most(RESTING_FALLS * pressing * self.step.longer_dt, creep)
    }

    /// Returns the closing speed up to which a constraint may act across a gap.
    #[inline]
    pub fn slow_speed(&self, constraint: &Constraint) -> f64 {
        slow_speed(constraint.skin, self.step)
    }

    /// Returns how fast a constraint's bodies closed before the step's gravity, from its rows' velocities with it.
    #[inline]
    pub fn approach(&self, constraint: &Constraint, velocity: [f64; 4]) -> f32 {
        let [a, b] = constraint.pair(self.bodies);
        let weight = constraint.normal.as_dvec2().dot(self.step.gravity) * f64::from(a.gravity_scale - b.gravity_scale);
        let fallen = weight * self.step.kick_time;
        let closing = constraint.closing_speed(velocity) - fallen;
        // What is left below that is the rounding of the velocities.
        if closing > fallen.abs() * f64::from(f32::EPSILON) { least(closing, FASTEST) as f32 } else { 0.0 }
    }

    fn judge_rest(&mut self) {
        let limit = self.step.fall_speed * if self.is_pile() { 1.0 } else { CALM };
        let is_slow = |body: &SolverBody| body.velocity == DVec3::ZERO || body.reach(body.velocity) < limit;
        if self.bodies[1..].iter().all(is_slow) && !self.traits.is_driven {
            let unrest = if self.traits.is_squeezed { Unrest::Squeezed } else { Unrest::Calm };
            self.bodies.iter_mut().for_each(|body| body.unrest = unrest);
        }
    }
}

/// Returns the closing speed up to which a contact may act across a gap.
#[inline]
pub(super) fn slow_speed(skin: f32, step: &StepContext) -> f64 {
    most(step.fall_speed, SLOW_SKINS * f64::from(skin) * step.per_dt)
}
