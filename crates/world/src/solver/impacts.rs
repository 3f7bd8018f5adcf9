//! Bounces, at the points that overlap and close faster than bodies at rest do.
//!
//! Newton's rule, `v⁺ = -e v⁻`, is applied one pair at a time. That keeps momentum, gains no energy, and passes a blow
//! down a row of balls. It is wrong where a body is backed by something duller, or lands on two points at once. Those
//! take Poisson's rule: solve as if nothing bounced, give `e` times each impulse again, and solve once more.

use glam::DVec3;
use jostle_narrow::internal::{least, most};

use super::PRECISION;
use super::constraint::{Constraint, GROUND, NORMALS, SolverBody, TANGENT};
use super::island::Island;
use super::kernel::{Effort, Goal};
use crate::base::buffer::refill;
use crate::surface::SINKING;
use crate::surface::held_within;

/// A gas that covers 70% of its box seldom needs more rounds, and Poisson's rule takes what is left.
const FEWEST_PASSES: usize = 8;

/// The buffers of Poisson's rule.
#[derive(Default)]
pub(super) struct Phase {
    /// By body: the velocity as the phase began.
    pub velocities: Vec<DVec3>,
    /// By constraint: the impulses that it has given since.
    impulses: Vec<[f64; 4]>,
}

impl Phase {
    pub fn remember(&mut self, bodies: &[SolverBody]) {
        self.velocities.clear();
        self.velocities.extend(bodies.iter().map(|body| body.velocity));
    }
}

/// What a share `t` of a phase does to the kinetic energy, less the ground's work: `t * slope + t² * curvature`.
struct Work {
    slope: f64,
    curvature: f64,
}

impl Island<'_> {
    pub fn bounce(&mut self) {
        self.note_supports();
        // Few passes make a crowd soft, but they should not make a bounce wrong.
        let rounds = self.passes(FEWEST_PASSES).max(FEWEST_PASSES);
        for _ in 0..rounds {
            let mut any_bounced = false;
            let mut any_left = false;
            for at in 0..self.constraints.len() {
                let constraint = &self.constraints[at];
                if self.is_impact(constraint) {
                    let is_simple = self.is_simple(constraint);
                    any_bounced |= is_simple;
                    any_left |= !is_simple;
                    if is_simple {
                        self.bounce_pair(at);
                    }
                }
            }
            if !any_left && (!any_bounced || self.constraints.len() == 1 && self.constraints[0].friction == 0.0) {
                return;
            }
            if !any_bounced {
                break;
            }
        }
        self.bounce_together();
    }

    fn note_supports(&mut self) {
        for constraint in self.constraints.iter().filter(|constraint| constraint.gap() < 0.0) {
            for body in constraint.bodies.into_iter().filter(|&body| body != GROUND) {
                let body = &mut self.bodies[body as usize];
                body.dullest = least(body.dullest.into(), constraint.restitution.into()) as f32;
                if constraint.is_grounded() {
                    body.footholds = body.footholds.saturating_add(overlapping(constraint).count() as u8);
                }
            }
        }
    }

    fn is_impact(&self, constraint: &Constraint) -> bool {
        if constraint.gap() >= 0.0 || constraint.restitution == 0.0 {
            return false;
        }
        let velocity = constraint.velocity(self.bodies);
        let closing = overlapping(constraint).map(|point| -velocity[point]).fold(0.0, most);
        closing > 0.0 && closing > self.resting_speed(constraint)
    }

    /// Returns whether Newton's rule holds for the pair alone.
    fn is_simple(&self, constraint: &Constraint) -> bool {
        let is_backed = |body: u32| body != GROUND && self.bodies[body as usize].dullest < constraint.restitution;
        // Two points on the ground may be on two tiles.
        let is_braced = |body: &SolverBody| constraint.is_grounded() && body.turns() && body.footholds > 1;
        overlapping(constraint).count() == 1
            && !constraint.pair(self.bodies).into_iter().any(is_braced)
            && !constraint.bodies.into_iter().any(is_backed)
    }

    fn bounce_pair(&mut self, at: usize) {
        let constraint = &self.constraints[at];
        let point = usize::from(constraint.gaps[0] >= 0.0);
        let closing = -constraint.velocity(self.bodies)[point];
        let restitution = self.late_restitution(constraint, closing);
        let impulse = (1.0 + restitution) * closing / constraint.compliance(self.bodies, point);
        constraint.apply(self.bodies, point, impulse);
        if constraint.friction > 0.0 {
            // Taken after the bounce and not with it, friction can only lose energy.
            let stopping = -constraint.velocity(self.bodies)[TANGENT] / constraint.compliance(self.bodies, TANGENT);
            constraint.apply(self.bodies, TANGENT, held_within(stopping, f64::from(constraint.friction) * impulse));
        }
        constraint.bodies.into_iter().for_each(|body| self.bodies[body as usize].is_bouncing = true);
        self.constraints[at].impulse[point] += impulse;
    }

    /// Returns the restitution that takes a body from below the ground's surface as high as a bounce on time would.
    fn late_restitution(&self, constraint: &Constraint, closing: f64) -> f64 {
        let restitution = f64::from(constraint.restitution);
        let depth = least(-constraint.gap() - SINKING * f64::from(constraint.skin), closing * self.step.longer_dt);
        if !constraint.is_grounded() || depth <= 0.0 || restitution == 1.0 {
            return restitution;
        }
        let [a, b] = constraint.pair(self.bodies).map(|body| f64::from(body.gravity_scale));
        let weight = constraint.normal.as_dvec2().dot(self.step.gravity) * (a - b);
        let gained_below = (2.0 * weight * depth / (closing * closing)).clamp(0.0, 1.0);
        (restitution * restitution * (1.0 - gained_below) + gained_below).sqrt()
    }

    /// Applies Poisson's rule to the impacts that are left.
    fn bounce_together(&mut self) {
        let mut goals = std::mem::take(&mut self.kernel.goals);
        goals.clear();
        goals.extend(self.constraints.iter().map(|constraint| self.compression(constraint)));
        self.kernel.goals = goals;
        self.begin_phase();
        self.solve_phase();
        let Some(compression) = self.work() else { return };
        if self.traits.is_lossless {
            // Going twice as far as the least energy reflects the velocities, however roughly that was found.
            return self.end_phase(most(-compression.slope / compression.curvature, 0.0));
        }
        self.end_phase(1.0);

        self.begin_phase();
        let restitution = self.expand();
        self.solve_phase();
        if let Some(Work { slope, curvature }) = self.work() {
            let allowed = restitution * restitution * most(-compression.slope - compression.curvature, 0.0);
            let share = ((slope * slope + 4.0 * curvature * allowed).sqrt() - slope) / (2.0 * curvature);
            self.end_phase(least(share, 1.0));
        }
    }

    /// An impact must stop closing. Any other overlap must only close no faster: its load is for the velocity solve.
    fn compression(&self, constraint: &Constraint) -> Goal {
        let velocity = constraint.velocity(self.bodies);
        let is_impact = self.is_impact(constraint);
        let mut goal = Goal::default();
        for point in overlapping(constraint) {
            goal.demand[point] = if is_impact { -velocity[point] } else { least(-velocity[point], 0.0) };
        }
        goal.demand[TANGENT] = -velocity[TANGENT];
        // The impulse that is given again has its friction here.
        goal.friction = f64::from(constraint.friction) * (1.0 + f64::from(constraint.restitution));
        goal
    }

    /// Gives each impulse again, times its restitution, and asks that this drive nothing inward. Returns the largest
    /// restitution that took part.
    fn expand(&mut self) -> f64 {
        let mut liveliest = 0.0;
        let given = self.kernel.goals.iter_mut().zip(&mut self.phase.impulses);
        for (constraint, (goal, impulses)) in self.constraints.iter().zip(given) {
            let restitution = f64::from(constraint.restitution);
            for point in NORMALS.into_iter().filter(|&point| goal.impulse[point] * restitution > 0.0) {
                impulses[point] = goal.impulse[point] * restitution;
                constraint.apply(self.bodies, point, impulses[point]);
                constraint.bodies.into_iter().for_each(|body| self.bodies[body as usize].is_bouncing = true);
                liveliest = most(liveliest, restitution);
            }
        }
        for (constraint, goal) in self.constraints.iter().zip(&mut self.kernel.goals) {
            let [a, b] = constraint.bodies.map(|body| self.phase.velocities[body as usize]);
            let before = constraint.relative(a, b);
            let now = constraint.velocity(self.bodies);
            *goal = Goal::default();
            for point in overlapping(constraint) {
                goal.demand[point] = least(before[point] + f64::from(constraint.drift[point]), 0.0) - now[point];
            }
        }
        liveliest
    }

    fn begin_phase(&mut self) {
        self.phase.remember(self.bodies);
        refill(&mut self.phase.impulses, self.constraints.len(), [0.0; 4]);
    }

    fn solve_phase(&mut self) {
        let goals = &self.kernel.goals;
        let scale = goals.iter().map(|goal| most(goal.demand[0], goal.demand[1])).fold(0.0, most);
        if scale == 0.0 {
            return;
        }
        let friction = goals.iter().any(|goal| goal.friction > 0.0);
        let passes = self.passes(FEWEST_PASSES);
        self.run_kernel(&Effort { scale, tolerance: scale * PRECISION, passes, friction, rolling: false });
        self.add_changes();
        self.kernel.read_impulses();
        for (impulses, goal) in self.phase.impulses.iter_mut().zip(&self.kernel.goals) {
            impulses.iter_mut().zip(goal.impulse).for_each(|(sum, impulse)| *sum += impulse);
        }
    }

    /// Returns `None` if the phase has changed nothing.
    fn work(&self) -> Option<Work> {
        let mut work = Work { slope: 0.0, curvature: 0.0 };
        for (body, &before) in self.bodies.iter().zip(&self.phase.velocities).skip(1) {
            let change = body.velocity - before;
            work.slope += body.inner(before, change);
            work.curvature += body.inner(change, change) / 2.0;
        }
        for (constraint, impulses) in self.constraints.iter().zip(&self.phase.impulses) {
            work.slope += impulses.iter().zip(constraint.drift).map(|(a, b)| a * f64::from(b)).sum::<f64>();
        }
        (work.curvature > 0.0).then_some(work)
    }

    /// Keeps a share of what the phase did.
    fn end_phase(&mut self, share: f64) {
        for (body, &before) in self.bodies.iter_mut().zip(&self.phase.velocities) {
            body.velocity = before + (body.velocity - before) * share;
        }
        for (constraint, impulses) in self.constraints.iter_mut().zip(&self.phase.impulses) {
            NORMALS.into_iter().for_each(|point| constraint.impulse[point] += impulses[point] * share);
        }
    }
}

fn overlapping(constraint: &Constraint) -> impl Iterator<Item = usize> {
    NORMALS.into_iter().filter(|&point| constraint.gaps[point] < 0.0)
}
