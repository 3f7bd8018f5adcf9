//! Keeps joints from adding energy.
//!
//! Locks and limits ask for small speeds, to follow arcs and to close gaps. Where the bodies are jammed, or the solve has
//! not converged, those act as motors. So what the velocity solve gains beyond the work of real motors and springs is
//! taken back.

use glam::DVec3;

use super::aims::impulses;
use super::layout::{HOLDING, MOTOR};
use crate::solver::body::{GROUND, SolverBody};
use crate::solver::island::Island;
use crate::solver::lanes::{Lanes, Scalar, vectorized};
use crate::solver::lift::cool;

/// A step of a swing may gain this share of its kinetic energy, and lose it in another.
const SWING: f64 = 1.0 / 256.0;

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// Returns how much more energy the last solve's changes would give than they may.
    pub(in crate::solver) fn unearned_energy(&self) -> f64 {
        // A surface that moves can do any work.
        if self.members.joints.len() < 2 || self.summary.is_driven {
            return 0.0;
        }
        let changes = self.bodies.iter().zip(self.kernel.motions()).skip(1);
        let gain: f64 = changes.map(|(body, change)| body.inner(body.velocity + change / 2.0, change)).sum();
        if gain <= 0.0 {
            return 0.0;
        }
        // Enough to lift a net that has sagged.
        let lift = DVec3::X * (self.step.fall_speed / 2.0);
        let allowance =
            |body: &SolverBody| body.inner(body.velocity, body.velocity) / 2.0 * SWING + body.inner(lift, lift);
        let allowed: f64 = self.bodies[1..].iter().map(allowance).sum();
        if gain > allowed { gain - allowed - self.driving_work() } else { 0.0 }
    }

    /// Returns the work that motors and springs have done on the bodies.
    fn driving_work(&self) -> f64 {
        let zero = self.zero;
        let work = vectorized!(zero, {
            let mut work = zero;
            for (batch, lanes) in self.kernel.joints.iter().zip(&self.joints.batches) {
                let rows = &self.joints.rows[batch.rows.clone()];
                let found = impulses(zero, &self.kernel.joint_rows[batch.rows.clone()], rows);
                let changes = zero.gather_pair(&self.kernel.motions, &batch.bodies);
                for row in rows.iter().filter(|row| row.number <= MOTOR) {
                    let change = lanes.span.jacobian(zero, row.number, zero.mask(row.angular)).rate(changes);
                    let done = found[row.number] * (zero.load(&row.rate) + change * zero.constant(0.5));
                    let is_lock = zero.mask(if row.number < HOLDING { row.locks } else { 0 });
                    work = work + L::select(is_lock, zero, done.most(zero));
                }
            }
            work.sum()
        });
        work * self.unit_mass
    }

    /// Slows the bodies by this much energy. An island that nothing holds keeps its momentum.
    pub(in crate::solver) fn take_back(&mut self, energy: f64) {
        let bodies = &mut self.bodies[1..];
        let is_held =
            self.summary.is_grounded || self.members.joints.iter().any(|joint| joint.bodies.contains(&GROUND));
        let mass: f64 = bodies.iter().map(|body| 1.0 / body.inverse_mass).sum();
        let momentum: DVec3 = bodies.iter().map(|body| body.velocity.with_z(0.0) / body.inverse_mass).sum();
        cool(bodies, energy, if is_held { DVec3::ZERO } else { momentum / mass });
    }
}
