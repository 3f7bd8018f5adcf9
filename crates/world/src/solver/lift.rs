//! Keeps the displacement solve from adding energy: what it lifts against gravity, bouncy bodies pay for from their speed.

use glam::{DVec2, DVec3};
use jostle_narrow::internal::most;

use super::body::{GROUND, SolverBody};
use super::island::Island;
use super::kernel::EMPTY;
use super::lanes::{Lanes, Scalar};

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// Takes the corrections' work against gravity from the speed of bouncing bodies. Otherwise a gas would heat up.
    pub fn charge_for_lift(&mut self) {
        let gravity = self.step.gravity;
        if gravity == DVec2::ZERO || !(self.summary.is_lossless || self.bodies[1..].iter().any(|body| body.is_bouncing))
        {
            return;
        }
        let ground = self.ground_velocity();
        self.impacts.remember(self.bodies);
        // Energy is kept at the velocities of the step's end.
        self.kick(0.5);
        if self.summary.is_lossless {
            let unpaid = charge(&mut self.bodies[1..], gravity, ground, |body| body.correction);
            cool(&mut self.bodies[1..], unpaid, ground);
        } else if self.summary.is_grounded {
            let is_lifted = |body: &&mut SolverBody| body.is_bouncing && lift(body, gravity) > 0.0;
            for body in self.bodies[1..].iter_mut().filter(is_lifted) {
                // A tilted push must give no speed sideways.
                let direction = if self.summary.is_tangled { gravity.extend(0.0) } else { body.correction };
                charge(std::slice::from_mut(body), gravity, ground, |_| direction);
            }
        }
        self.kick(-0.5);
        // The step must still end where the corrections were to take it.
        for (body, &before) in self.bodies.iter_mut().zip(&self.impacts.velocities) {
            body.correction += (before - body.velocity) * self.step.dt;
        }
    }

    /// Returns the velocity of the ground that pushes hardest, along its normal.
    fn ground_velocity(&self) -> DVec3 {
        let places = (self.first_grounded * T::LANES..self.order.len()).filter(|&place| self.order[place] != EMPTY);
        let demand = |&(number, lane): &(usize, usize)| self.kernel.contacts[number].rows[0].demand[lane].into();
        let hardest = places
            .map(|place| (place / T::LANES, place % T::LANES))
            .max_by(|a, b| f64::total_cmp(&demand(a), &demand(b)));
        hardest.map_or(DVec3::ZERO, |(number, lane)| {
            let batch = &self.kernel.contacts[number];
            let normal = DVec2::from(batch.normal.map(|axis| axis[lane].into()));
            let drift: f64 = self.contacts[number].drift[0][lane].into();
            (normal * if batch.bodies[0][lane] == GROUND { -drift } else { drift }).extend(0.0)
        })
    }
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
    if !size.is_normal() {
        return 0.0;
    }
    // The smaller root of `size t² / 2 + along t + work = 0`, or the least of that if there is none.
    let left = along * along - 2.0 * size * work;
    let share = (if along < 0.0 { -1.0 } else { 1.0 } * most(left, 0.0).sqrt() - along) / size;
    bodies.iter_mut().for_each(|body| body.velocity += direction(body) * share);
    most(-left, 0.0) / (2.0 * size)
}

/// Slows all the bodies alike, by this much energy or as much as they have.
pub(super) fn cool(bodies: &mut [SolverBody], energy: f64, ground: DVec3) {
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
