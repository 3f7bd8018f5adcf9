//! The displacement solve, or position correction: moves bodies so that the step ends with no overlap deeper than at rest.
//!
//! It is never written back to velocities, so a body that it stops on a surface shows its impact in the frame. What it
//! lifts against gravity, bouncy bodies pay for from their speed.

use glam::{DVec2, DVec3, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::{least, most};

use super::constraint::{Constraint, NORMALS, SolverBody};
use super::island::Island;
use super::kernel::{Effort, Goal};
use crate::surface::SINKING;

/// Fewer leave a deep pile compressed for longer.
const FEWEST_PASSES: usize = 8;
/// A pile that is nearly at rest cannot sleep until it is no longer compressed.
const SETTLING_PASSES: usize = 24;
/// The share of their excess overlap that two dynamic bodies lose in a step. All at once, a deep pile boils.
const RATE: f64 = 0.5;
/// A correction moves a body at most this share of its extent, so that it cannot carry its middle across a thin wall.
pub(super) const LONGEST: f64 = 0.25;
/// Corrections are solved to this share of a skin.
const PRECISION: f64 = 1.0 / 256.0;
/// Past an excess of this share of their extent, two bodies are pushed apart a little askew.
const TANGLED: f64 = 1.0 / 8.0;
/// In radians. Without it, bodies on one spot or in one line are pushed along that line for ever.
const LARGEST_TILT: f32 = 0.25;
/// Enough for a corner of three walls.
const WALL_PASSES: usize = 4;

impl Island<'_> {
    /// Returns whether any body has a correction.
    pub fn solve_displacements(&mut self) -> bool {
        let Some(effort) = self.aim_displacements() else { return false };
        self.run_kernel(&effort);
        for (body, &change) in self.bodies.iter_mut().zip(&self.kernel.changes).skip(1) {
            // A body with no extent is swept, and that keeps it out of walls.
            body.correction = if body.extent > 0.0 { capped(body, change, self.step.dt) } else { change };
        }
        if self.is_pile() {
            self.bodies[1..].iter_mut().for_each(|body| hold_within_sight(body, self.step.dt));
        }
        self.let_walls_win();
        true
    }

    fn aim_displacements(&mut self) -> Option<Effort> {
        let mut scale = 0.0;
        let mut skin = f64::INFINITY;
        let mut is_needed = false;
        self.kernel.goals.clear();
        for at in 0..self.constraints.len() {
            self.untangle(at);
            let constraint = &self.constraints[at];
            let velocity = constraint.velocity(self.bodies);
            let mut goal = Goal::default();
            if self.is_planar(constraint, velocity) {
                for point in NORMALS {
                    let travel = velocity[point] * self.step.dt;
                    let gap = f64::from(constraint.gaps[point]);
                    goal.demand[point] = opening(constraint, gap) - travel;
                    is_needed |=
                        gap + travel < -f64::from(constraint.skin) && goal.demand[point] > constraint.grain.into();
                    scale = most(scale, goal.demand[point]);
                }
                skin = least(skin, constraint.skin.into());
            }
            if !constraint.is_held && constraint.restitution > 0.0 && most(goal.demand[0], goal.demand[1]) > 0.0 {
                constraint.bodies.into_iter().for_each(|body| self.bodies[body as usize].is_bouncing = true);
            }
            self.kernel.goals.push(goal);
        }
        let passes = self.passes(if self.is_settling { SETTLING_PASSES } else { FEWEST_PASSES });
        is_needed.then_some(Effort { scale, tolerance: skin * PRECISION, passes, friction: false, rolling: false })
    }

    /// Returns whether the contact may be taken as a plane. That would deflect two fast bodies that only come close.
    #[inline]
    fn is_planar(&self, constraint: &Constraint, velocity: [f64; 4]) -> bool {
        constraint.gap() < 0.0
            || constraint.is_grounded()
            || constraint.is_held
            || constraint.closing_speed(velocity) <= self.slow_speed(constraint)
    }

    /// Tilts the normal of two dynamic bodies that are deep in each other, by a hash of their slots.
    #[inline]
    fn untangle(&mut self, at: usize) {
        let constraint = &mut self.constraints[at];
        if -constraint.gap() > TANGLED * f64::from(constraint.extent) + f64::from(constraint.skin)
            && !constraint.is_grounded()
        {
            let [a, b] = constraint.pair(self.bodies).map(|body| body.slot);
            // Fibonacci hashing: the multiplier is 2^32 over the golden ratio.
            let mix = |value: u32| (value ^ value >> 15).wrapping_mul(0x9e37_79b9);
            let share = mix(mix(mix(a) ^ b)) as i32 as f32 / i32::MAX as f32;
            constraint.normal = Pose::new(Vec2::ZERO, share * LARGEST_TILT).transform_point(constraint.normal);
            self.kernel.unload();
            self.is_tangled = true;
        }
    }

    /// Meets the demands of the ground outright, whatever that does to the rest: a crowd may not push anyone through.
    fn let_walls_win(&mut self) {
        let first = self.constraints.partition_point(|constraint| !constraint.is_grounded());
        for _ in 0..WALL_PASSES {
            let mut any = false;
            for (constraint, goal) in self.constraints[first..].iter().zip(&self.kernel.goals[first..]) {
                for point in NORMALS {
                    let [a, b] = constraint.pair(self.bodies);
                    let shortfall = goal.demand[point] - constraint.relative(a.correction, b.correction)[point];
                    if shortfall > f64::from(constraint.skin) * PRECISION {
                        let impulse = shortfall / constraint.compliance(self.bodies, point);
                        let responses = constraint.responses(self.bodies, point, impulse);
                        self.bodies[constraint.bodies[0] as usize].correction += responses[0];
                        self.bodies[constraint.bodies[1] as usize].correction += responses[1];
                        any = true;
                    }
                }
            }
            if !any {
                return;
            }
        }
    }

    /// Takes the corrections' work against gravity from the speed of bouncing bodies. Otherwise a gas would heat up.
    pub fn charge_for_lift(&mut self) {
        let gravity = self.step.gravity;
        if gravity == DVec2::ZERO || !(self.traits.is_lossless || self.bodies[1..].iter().any(|body| body.is_bouncing))
        {
            return;
        }
        let ground = self.ground_velocity();
        self.phase.remember(self.bodies);
        // Energy is kept at the velocities of the step's end.
        self.kick(0.5);
        if self.traits.is_lossless {
            let unpaid = charge(&mut self.bodies[1..], gravity, ground, |body| body.correction);
            cool(&mut self.bodies[1..], unpaid, ground);
        } else if self.traits.is_grounded {
            let is_lifted = |body: &&mut SolverBody| body.is_bouncing && lift(body, gravity) > 0.0;
            for body in self.bodies[1..].iter_mut().filter(is_lifted) {
                // A tilted push must give no speed sideways.
                let direction = if self.is_tangled { gravity.extend(0.0) } else { body.correction };
                charge(std::slice::from_mut(body), gravity, ground, |_| direction);
            }
        }
        self.kick(-0.5);
        // The step must still end where the corrections were to take it.
        for (body, &before) in self.bodies.iter_mut().zip(&self.phase.velocities) {
            body.correction += (before - body.velocity) * self.step.dt;
        }
    }

    /// Returns the velocity of the ground that pushes hardest, along its normal.
    fn ground_velocity(&self) -> DVec3 {
        let grounded = self.constraints.iter().zip(&self.kernel.goals).rev().take_while(|(each, _)| each.is_grounded());
        let hardest = grounded.max_by(|a, b| a.1.demand[0].total_cmp(&b.1.demand[0]));
        hardest.map_or(DVec3::ZERO, |(constraint, _)| {
            let sign = if constraint.bodies[0] == super::constraint::GROUND { -1.0 } else { 1.0 };
            (constraint.normal.as_dvec2() * f64::from(constraint.drift[0]) * sign).extend(0.0)
        })
    }
}

/// A correction may undo a body's whole travel, but takes it only a little further than that would.
#[inline]
fn capped(body: &SolverBody, change: DVec3, dt: f64) -> DVec3 {
    let spare = LONGEST * f64::from(body.extent);
    if body.reach(change) <= spare {
        return change;
    }
    let travel = body.velocity * dt;
    let length = |motion: DVec3| motion.truncate().length() + motion.z.abs() * f64::from(body.radius);
    let change = change * least((spare + length(travel)) / length(change), 1.0);
    let whole = (travel + change).truncate().clamp_length_max(spare + travel.truncate().length());
    (whole - travel.truncate()).extend(change.z)
}

/// A crowd can squeeze a body out far faster than it came. In that step it must not reach a wall that it never looked for.
#[inline]
fn hold_within_sight(body: &mut SolverBody, dt: f64) {
    let sight = f64::from(body.speed) * dt + 2.0 * LONGEST * f64::from(body.extent);
    let whole = (body.velocity * dt + body.correction).truncate();
    if whole.length_squared() > sight * sight && body.extent > 0.0 {
        body.correction += (whole.clamp_length_max(sight) - whole).extend(0.0);
    }
}

/// Returns by how much a point's gap must grow in this step. It is negative if the point may sink.
#[inline]
fn opening(constraint: &Constraint, gap: f64) -> f64 {
    let skin = f64::from(constraint.skin);
    let excess = -gap - SINKING * skin;
    if gap >= -skin {
        return least(excess, 0.0);
    }
    let share = if constraint.is_grounded() { excess } else { excess * RATE };
    let opening = most(share, least(excess, 2.0 * f64::from(constraint.grain)));
    if constraint.extent > 0.0 { least(opening, most(LONGEST * f64::from(constraint.extent), skin)) } else { opening }
}

/// Returns the work that a body's correction does against gravity.
fn lift(body: &SolverBody, gravity: DVec2) -> f64 {
    -gravity.dot(body.correction.truncate()) * f64::from(body.gravity_scale) / body.inverse_mass
}

/// Changes the velocities along a direction, so that the kinetic energy falls by the corrections' work. Returns what is unpaid.
fn charge(bodies: &mut [SolverBody], gravity: DVec2, ground: DVec3, direction: impl Fn(&SolverBody) -> DVec3) -> f64 {
    let work: f64 = bodies.iter().map(|body| lift(body, gravity)).sum();
    let along: f64 = bodies.iter().map(|body| body.inner(body.velocity - ground, direction(body))).sum();
    let size: f64 = bodies.iter().map(|body| body.inner(direction(body), direction(body))).sum();
    if size == 0.0 {
        return 0.0;
    }
    // The smaller root of `size t² / 2 + along t + work = 0`, or the least of that if there is none.
    let left = along * along - 2.0 * size * work;
    let share = (if along < 0.0 { -1.0 } else { 1.0 } * most(left, 0.0).sqrt() - along) / size;
    bodies.iter_mut().for_each(|body| body.velocity += direction(body) * share);
    most(-left, 0.0) / (2.0 * size)
}

/// Slows all the bodies alike, by this much energy or as much as they have.
fn cool(bodies: &mut [SolverBody], energy: f64, ground: DVec3) {
    if energy > 0.0 {
        let kinetic: f64 =
            bodies.iter().map(|body| body.inner(body.velocity - ground, body.velocity - ground) / 2.0).sum();
        let kept = most(1.0 - energy / kinetic, 0.0).sqrt();
        for body in bodies {
            let kept = DVec3::new(kept, kept, if body.turns() { kept } else { 1.0 });
            body.velocity = ground + (body.velocity - ground) * kept;
        }
    }
}
