//! An island in batches, and the passes over them.
//!
//! Gauss-Seidel needs about n² passes to carry a load down a chain of n bodies. So each pass starts from a step along
//! the last one's change, which makes it about n. On one lane that step is the Fletcher-Reeves ratio, as in nonsmooth
//! nonlinear conjugate gradients, or a line search where that stalls. On eight it follows Nesterov's schedule, since in a
//! large island some contact is always changing, and the ratio would keep starting over.
//! The motions are linear in the impulses, so the step is taken on both without visiting a constraint's bodies.

use glam::DVec3;
use jostle_narrow::internal::{least, most};

use super::batch::{Batch, Line, Progress, Terms};
use super::coloring::Coloring;
use super::lanes::{Lanes, Motion, Scalar};
use super::{Effort, Goal, WORTH_LANES};
use crate::base::buffer::refill;
use crate::solver::constraint::{Constraint, NORMALS, ROLLING, SolverBody, TANGENT};
use crate::surface::held_within;

/// In the island's units, where the largest demand is 1: past any real demand or impulse, and safe to square.
const HUGE: f64 = (1u64 << 40) as f64;
/// A pass that leaves more than this share of the last one's energy has stalled, as under a heavy body.
const STALLED: f64 = 0.9;
/// Pass `k` has a momentum of `k / (k + LAG)`. At 0.6 a pyramid of 60 rows kept ringing, and at 3 it was slow to settle.
const LAG: f64 = 1.5;
/// Impulses that are more than twice the best multiple of themselves leave the bodies faster than none would.
const ADDS_ENERGY: f64 = -0.5;

/// The multiples of the last change that meet the rows' demands on average.
struct Steps {
    /// For the normal rows.
    normal: f64,
    /// For all rows. It leaves the least energy.
    all: f64,
    /// The most that leaves every normal impulse positive.
    longest: f64,
}

impl Steps {
    fn safe(&self) -> f64 {
        most(least(least(self.normal, self.all), self.longest), 0.0)
    }
}

#[derive(Default)]
pub(super) struct System<T: Scalar, const N: usize> {
    batches: Vec<Batch<T, N>>,
    /// By constraint: `batch * N + lane`.
    places: Vec<u32>,
    coloring: Coloring,
    /// By body: what the impulses have changed.
    motions: Vec<Motion<T>>,
    /// The same, one pass earlier.
    previous: Vec<Motion<T>>,
    terms: Terms,
    /// The island's units, which keep every product far from the ends of an `f32`'s range.
    mass: f64,
    length: f64,
    motion: f64,
}

impl<T: Scalar, const N: usize> System<T, N> {
    pub fn load(&mut self, bodies: &[SolverBody], constraints: &[Constraint]) {
        let turning = bodies.iter().any(|body| body.inverse_inertia > 0.0);
        self.terms = Terms { turning, ..Terms::default() };
        self.mass = 1.0 / bodies[1].inverse_mass;
        self.length = if turning { bodies.iter().map(|body| body.radius.into()).fold(0.0, most) } else { 1.0 };
        let per_length = 1.0 / self.length;
        let inertia = self.mass * self.length * self.length;

        let batches = self.coloring.place(bodies.len(), constraints, N as u32, &mut self.places);
        refill(&mut self.batches, batches, Batch::default());
        for (constraint, &place) in constraints.iter().zip(&self.places) {
            let batch = &mut self.batches[place as usize / N];
            let lane = place as usize % N;
            for (side, body) in constraint.pair(bodies).into_iter().enumerate() {
                batch.bodies[side][lane] = constraint.bodies[side];
                batch.normal[side][lane] = T::rounded(constraint.normal[side].into());
                batch.inverse_mass[side][lane] = T::rounded(body.inverse_mass * self.mass);
                if turning {
                    batch.inverse_inertia[side][lane] = T::rounded(body.inverse_inertia * inertia);
                    for row in 0..=TANGENT {
                        let arm = f64::from(constraint.arms[row][side]) * per_length;
                        batch.arms[row][side][lane] = T::rounded(held_within(arm, HUGE));
                    }
                }
            }
            if turning {
                batch.rows[1].mass[lane] = T::rounded(constraint.has_point(1).into());
                batch.rolling[lane] = T::rounded(least(f64::from(constraint.rolling) * per_length, HUGE));
            }
        }
        refill(&mut self.motions, bodies.len(), Motion::default());
    }

    #[inline(always)]
    pub fn prepare<L: Lanes<T, N>>(&mut self, zero: L) {
        for batch in &mut self.batches {
            batch.prepare(zero, self.terms);
        }
    }

    /// Takes in the goals, and returns whether any has an impulse to start from.
    pub fn aim(&mut self, goals: &[Goal], effort: &Effort) -> bool {
        self.motion = effort.scale;
        self.terms.friction = effort.friction;
        self.terms.rolling = effort.rolling && self.terms.turning;
        let per_motion = 1.0 / self.motion;
        let per_impulse = per_motion / self.mass;
        let mut is_warm = false;
        for (goal, &place) in goals.iter().zip(&self.places) {
            let batch = &mut self.batches[place as usize / N];
            let lane = place as usize % N;
            let mut set = |row: usize, demand: f64, impulse: f64| {
                let rows = &mut batch.rows[row];
                rows.demand[lane] = T::rounded(held_within(demand * per_motion, HUGE));
                rows.impulse[lane] = T::rounded(held_within(impulse * per_impulse, HUGE));
                rows.previous[lane] = T::default();
            };
            set(0, goal.demand[0], goal.impulse[0]);
            // No pass would revise the impulse of a term that is left out.
            set(TANGENT, goal.demand[TANGENT], if self.terms.friction { goal.impulse[TANGENT] } else { 0.0 });
            if self.terms.turning {
                set(1, goal.demand[1], goal.impulse[1]);
                let rolling = if self.terms.rolling { goal.impulse[ROLLING] / self.length } else { 0.0 };
                set(ROLLING, goal.demand[ROLLING] * self.length, rolling);
            }
            batch.friction[lane] = T::rounded(least(goal.friction, HUGE));
            is_warm |= NORMALS.iter().any(|&row| goal.impulse[row] > 0.0);
        }
        is_warm
    }

    /// Makes passes until none changes a relative motion by more than the tolerance, and returns how many.
    #[inline(always)]
    pub fn iterate<L: Lanes<T, N>>(&mut self, zero: L, is_warm: bool, effort: &Effort) -> usize {
        self.motions.fill(Motion::default());
        self.previous.clone_from(&self.motions);
        let mut momentum = 0.0;
        if is_warm {
            for batch in &self.batches {
                batch.warm_start(zero, self.terms, &mut self.motions);
            }
            // Scaling all the impulses alike drops those of an impact. In a large island, the scale that suits one part
            // starves the rest.
            if self.places.len() < WORTH_LANES {
                momentum = self.search_line(zero).normal.clamp(-1.0, 1.0);
            }
        }
        let tolerance = effort.tolerance / self.motion;
        let mut last_energy = 0.0;
        for pass in 1..=effort.passes {
            let (energy, largest) = self.pass(zero, momentum);
            if largest <= tolerance {
                return pass;
            }
            let ratio = energy / last_energy;
            last_energy = energy;
            momentum = match ratio {
                _ if N > 1 => pass as f64 / (pass as f64 + LAG),
                ..=STALLED => ratio,
                _ if pass == 1 => 0.0,
                _ => self.search_line(zero).safe(),
            };
        }
        self.undo_gain(zero);
        effort.passes
    }

    /// Scales back impulses that have not converged, if they would add energy. Friction in a wedge can make them so.
    #[inline(always)]
    fn undo_gain<L: Lanes<T, N>>(&mut self, zero: L) {
        self.previous.fill(Motion::default());
        self.batches.iter_mut().flat_map(|batch| &mut batch.rows).for_each(|row| row.previous = [T::default(); N]);
        let step = self.search_line(zero).all;
        if step < ADDS_ENERGY {
            let share = T::rounded(most(1.0 + step, 0.0));
            let impulses = self.batches.iter_mut().flat_map(|batch| &mut batch.rows).flat_map(|row| &mut row.impulse);
            impulses.chain(self.motions.as_flattened_mut()).for_each(|value| *value = *value * share);
        }
    }

    /// Returns the pass's [`Progress`], over all lanes.
    #[inline(always)]
    fn pass<L: Lanes<T, N>>(&mut self, zero: L, momentum: f64) -> (f64, f64) {
        let momentum = T::rounded(momentum);
        for (motion, previous) in self.motions.as_flattened_mut().iter_mut().zip(self.previous.as_flattened_mut()) {
            let change = *motion - std::mem::replace(previous, *motion);
            *motion = *motion + change * momentum;
        }
        let momentum = zero.load(&[momentum; N]);
        let mut progress = Progress { energy: zero, largest: zero };
        for batch in &mut self.batches {
            batch.relax(zero, self.terms, momentum, &mut self.motions, &mut progress);
        }
        (sum(progress.energy.lanes()), largest(progress.largest.lanes()))
    }

    #[inline(always)]
    fn search_line<L: Lanes<T, N>>(&self, zero: L) -> Steps {
        let mut line = Line { slopes: [zero; 2], curvatures: [zero; 2], shrinking: zero };
        for batch in &self.batches {
            batch.measure(zero, self.terms, [&self.motions, &self.previous], &mut line);
        }
        let slopes = [sum(line.slopes[0].lanes()), sum(line.slopes[1].lanes())];
        let curvatures = [sum(line.curvatures[0].lanes()), sum(line.curvatures[1].lanes())];
        let step = |slope: f64, curvature: f64| {
            if curvature > 0.0 && (slope / curvature).is_finite() { slope / curvature } else { 0.0 }
        };
        Steps {
            normal: step(slopes[0], curvatures[0]),
            all: step(slopes[0] + slopes[1], curvatures[0] + curvatures[1]),
            longest: 1.0 / largest(line.shrinking.lanes()),
        }
    }

    /// Writes out each body's change of motion, and returns whether all are of a size that a solution can have.
    pub fn changes(&self, changes: &mut Vec<DVec3>) -> bool {
        let unit = DVec3::new(self.motion, self.motion, self.motion / self.length);
        changes.clear();
        changes
            .extend(self.motions.iter().map(|&[x, y, angle, _]| DVec3::new(x.into(), y.into(), angle.into()) * unit));
        self.motions.as_flattened().iter().all(|&value| value.into().abs() <= HUGE * HUGE)
    }

    pub fn impulses(&self, goals: &mut [Goal]) {
        let unit = self.motion * self.mass;
        for (goal, &place) in goals.iter_mut().zip(&self.places) {
            let rows = &self.batches[place as usize / N].rows;
            let impulse = |row: usize| rows[row].impulse[place as usize % N].into() * unit;
            goal.impulse = match self.terms.turning {
                true => [impulse(0), impulse(1), impulse(TANGENT), impulse(ROLLING) * self.length],
                false => [impulse(0), 0.0, impulse(TANGENT), 0.0],
            };
        }
    }
}

fn sum<T: Scalar, const N: usize>(lanes: [T; N]) -> f64 {
    lanes.into_iter().map(Into::into).sum()
}

fn largest<T: Scalar, const N: usize>(lanes: [T; N]) -> f64 {
    lanes.into_iter().map(Into::into).fold(0.0, most)
}
