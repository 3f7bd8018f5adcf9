//! A damped spring as a soft row.
//!
//! With `u` and `u'` the last and the next rate, its force is `-k (x + dt (β' u' - β u)) - c (θ u' + (1 - θ) u)`. While
//! `β = β'` and `θ = 1/2` that is Newmark's method, which adds no damping of its own. A spring too stiff for the step
//! goes over to backward Euler, `β = 0` and `β' = θ = 1`, which would otherwise damp a 2 Hz spring by half in a period.

use crate::base::StepContext;
use crate::solver::lanes::{Lanes, Scalar};

/// Numerov's `β`, at which the frequency is right to fourth order.
const TRUEST: f64 = 1.0 / 12.0;

pub(super) struct Spring<L> {
    /// The radians that it goes through in a step, with a mass whose inverse is `per_mass`.
    pub phase: L,
    pub damping_ratio: L,
    pub per_mass: L,
    /// How much a unit impulse really changes the rate.
    pub compliance: L,
}

impl<L: Copy> Spring<L> {
    /// Returns the `rate` and the `softness` for which the row is to meet `u' + softness λ = rate`.
    #[inline(always)]
    pub fn soften<T: Scalar>(&self, stretch: L, last_rate: L, step: &StepContext) -> [L; 2]
    where
        L: Lanes<T>,
    {
        let one = stretch.constant(1.0);
        let half = one.constant(0.5);
        // Both are over the mass, and in steps.
        let stiffness = self.phase * self.phase;
        let damping = self.phase * (self.damping_ratio + self.damping_ratio);
        let real_stiffness = stiffness * (self.compliance * self.per_mass.inverse());
        // Stable for every mode up to four times this one's frequency, as where many springs share a body.
        let beta = (one.constant(0.25) - one.constant(1.0 / 16.0) / real_stiffness).most(one.constant(TRUEST));
        let backward = (real_stiffness.sqrt() * self.damping_ratio.most(one) - one).most(one.constant(0.0)).least(one);
        let last_beta = beta * (one - backward);
        let theta = (one + backward) * half;
        let give = (stiffness * (last_beta + backward) + damping * theta).inverse();
        let pull = stiffness * give * (stretch * one.constant(step.per_dt) - last_beta * last_rate);
        let drag = damping * give * (one - theta) * last_rate;
        [-(pull + drag), self.per_mass * give * one.constant(step.dt / step.kick_time)]
    }
}
