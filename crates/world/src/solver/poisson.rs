//! Poisson's rule for the impacts that share a body: solve as if nothing bounced, give `e` times each impulse again, and
//! solve once more. The second phase returns at most `e²` of the energy that the first took.

use jostle_narrow::internal::{least, most};

use super::PRECISION;
use super::impacts::FEWEST_PASSES;
use super::island::Island;
use super::kernel::{Effort, NORMALS, TANGENT};
use super::lanes::{Lanes, Scalar};

/// What a share `t` of a phase does to the kinetic energy, less the ground's work: `t * slope + t² * curvature`.
struct Work {
    slope: f64,
    curvature: f64,
}

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    pub fn bounce_together(&mut self) {
        self.begin_phase();
        let scale = self.compress();
        let steady_work = self.solve_phase(scale);
        let Some(compression) = self.work(steady_work) else { return };
        if self.summary.is_lossless {
            // Going twice as far as the least energy reflects the velocities, however roughly that was found.
            return self.end_phase(most(-compression.slope / compression.curvature, 0.0));
        }
        self.end_phase(1.0);

        self.begin_phase();
        let restitution = self.expand();
        let scale = self.resist_expansion();
        let steady_work = self.solve_phase(scale);
        if let Some(Work { slope, curvature }) = self.work(steady_work) {
            let allowed = restitution * restitution * most(-compression.slope - compression.curvature, 0.0);
            let share = ((slope * slope + 4.0 * curvature * allowed).sqrt() - slope) / (2.0 * curvature);
            self.end_phase(least(share, 1.0));
        }
    }

    /// Leaves every contact out.
    fn begin_phase(&mut self) {
        self.impacts.remember(self.bodies);
        for batch in &mut self.kernel.contacts {
            batch.friction = Default::default();
            for (rows, demand) in batch.rows.iter_mut().zip([T::FREE, T::FREE, 0.0]) {
                (0..T::LANES).for_each(|lane| rows.aim_lane(lane, demand, 0.0));
            }
        }
        self.kernel.terms.friction = false;
    }

    /// An impact must stop closing. Any other overlap must only close no faster: its load is for the velocity solve.
    /// Returns the largest demand.
    fn compress(&mut self) -> f64 {
        let mut scale = 0.0;
        for overlap in &self.impacts.overlaps {
            let batch = &mut self.kernel.contacts[overlap.batch];
            let is_impact = overlap.is_impact(self.bodies);
            for point in overlap.points() {
                let closing = -overlap.velocity(self.bodies, point);
                let demand = if is_impact { closing } else { least(closing, 0.0) };
                batch.rows[point].aim_lane(overlap.lane, demand, 0.0);
                scale = most(scale, demand);
            }
            batch.rows[TANGENT].aim_lane(overlap.lane, -overlap.velocity(self.bodies, TANGENT), 0.0);
            // The impulse that is given again has its friction here.
            batch.friction[overlap.lane] = T::rounded(overlap.friction * (1.0 + overlap.restitution));
            self.kernel.terms.friction |= overlap.friction > 0.0;
        }
        scale
    }

    /// Gives each impulse again, times its restitution. Returns the largest restitution that took part.
    fn expand(&mut self) -> f64 {
        let mut liveliest = 0.0;
        for overlap in &mut self.impacts.overlaps {
            overlap.phase_impulse[TANGENT] = 0.0;
            for point in NORMALS {
                overlap.phase_impulse[point] = most(overlap.phase_impulse[point] * overlap.restitution, 0.0);
                if overlap.phase_impulse[point] > 0.0 {
                    overlap.apply(self.bodies, point, overlap.phase_impulse[point]);
                    overlap.bodies.into_iter().for_each(|body| self.bodies[body as usize].is_bouncing = true);
                    liveliest = most(liveliest, overlap.restitution);
                }
            }
        }
        liveliest
    }

    /// Asks that the expansion drive nothing inward, and returns the largest demand.
    fn resist_expansion(&mut self) -> f64 {
        let mut scale = 0.0;
        for overlap in &self.impacts.overlaps {
            let before = overlap.bodies.map(|body| self.impacts.velocities[body as usize]);
            for point in overlap.points() {
                let demand = least(overlap.relative(before, point), 0.0) - overlap.velocity(self.bodies, point);
                self.kernel.contacts[overlap.batch].rows[point].aim_lane(overlap.lane, demand, 0.0);
                scale = most(scale, demand);
            }
        }
        scale
    }

    /// Returns the work that the joints did at the rates which they held.
    fn solve_phase(&mut self, scale: f64) -> f64 {
        let scale = most(scale, self.aim_joint_blows());
        if scale == 0.0 {
            return 0.0;
        }
        self.kernel.solve(self.zero, &Effort::cold(scale * PRECISION, self.passes(FEWEST_PASSES)));
        self.bodies.iter_mut().zip(self.kernel.motions()).skip(1).for_each(|(body, change)| body.velocity += change);
        for overlap in &mut self.impacts.overlaps {
            let batch = &self.kernel.contacts[overlap.batch];
            for row in (0..=TANGENT).filter(|&row| batch.has_row(row, self.kernel.terms)) {
                overlap.phase_impulse[row] += batch.rows[row].impulse[overlap.lane].into() * self.unit_mass;
            }
        }
        self.take_joint_blows()
    }

    /// Returns `None`, and takes the phase back, if it has changed too little to measure.
    fn work(&mut self, steady_work: f64) -> Option<Work> {
        let mut work = Work { slope: -steady_work, curvature: 0.0 };
        for (body, &before) in self.bodies.iter().zip(&self.impacts.velocities).skip(1) {
            let change = body.velocity - before;
            work.slope += body.inner(before, change);
            work.curvature += body.inner(change, change) / 2.0;
        }
        for overlap in &self.impacts.overlaps {
            work.slope += overlap.phase_impulse.iter().zip(overlap.drift).map(|(a, b)| a * b).sum::<f64>();
        }
        if work.curvature.is_normal() && (work.slope / work.curvature).is_finite() {
            return Some(work);
        }
        self.end_phase(0.0);
        None
    }

    /// Keeps a share of what the phase did.
    fn end_phase(&mut self, share: f64) {
        for (body, &before) in self.bodies.iter_mut().zip(&self.impacts.velocities) {
            body.velocity = before + (body.velocity - before) * share;
        }
        for overlap in &mut self.impacts.overlaps {
            NORMALS.into_iter().for_each(|point| overlap.impulse[point] += overlap.phase_impulse[point] * share);
        }
        self.keep_joint_blows(share);
    }
}
