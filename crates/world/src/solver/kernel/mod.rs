//! Finds the impulses that give every constraint of an island the change of relative motion that it demands.
//!
//! Gauss-Seidel needs about n² passes to carry a load down a chain of n bodies. So each pass starts from a step along
//! the last one's change, which makes it about n. On one lane that step is the Fletcher-Reeves ratio, as in nonsmooth
//! nonlinear conjugate gradients, or a line search where that stalls. On eight it follows Nesterov's schedule, since in a
//! large island some contact is always changing, and the ratio would keep starting over.
//! The motions are linear in the impulses, so the step is taken on both without visiting a constraint's bodies.

mod coloring;
mod contact_batch;
mod joint_batch;
mod rows;

use glam::DVec3;
use jostle_narrow::internal::{least, most};

use super::lanes::{Lanes, Motion, Scalar, motion, vectorized};
use crate::base::buffer::refill;
use crate::base::work;
pub(super) use coloring::{Coloring, EMPTY, Edge};
pub(super) use contact_batch::{ContactBatch, NORMALS, ROLLING, TANGENT, Terms};
pub(super) use joint_batch::{Jacobian, JointBatch, JointRow};
pub(super) use rows::Pair;
use rows::{Line, Progress};

/// An island with this many constraints is too large to solve outright, and fills most lanes of its batches.
pub(super) const LARGE: usize = 48;
/// A pass that leaves more than this share of the last one's energy has stalled, as under a heavy body.
const STALLED: f64 = 0.9;
/// Pass `k` has a momentum of `k / (k + LAG)`. At 0.6 a pyramid of 60 rows kept ringing, and at 3 it was slow to settle.
const LAG: f64 = 1.5;
/// The schedule starts over when a pass changes this many times more than the quietest did. Around the triangles of a
/// truss of joints, momentum near 1 makes the passes diverge.
const DIVERGING: f64 = 2.0;
/// Impulses that are more than twice the best multiple of themselves leave the bodies faster than none would.
const ADDS_ENERGY: f64 = -0.5;

/// How a solve goes about it.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Whether any row has an impulse to start from.
    pub is_warm: bool,
    /// It is done once a pass changes no relative motion by more.
    pub tolerance: f64,
    pub passes: usize,
    /// On eight lanes, it is also done after this many passes if the last changed the motions by less than
    /// `mean_tolerance` on average. A few bodies that still roll then do not keep a whole pile at work.
    pub fewest_passes: usize,
    pub mean_tolerance: f64,
}

impl Effort {
    pub fn cold(tolerance: f64, passes: usize) -> Self {
        Self { is_warm: false, tolerance, passes, fewest_passes: passes, mean_tolerance: 0.0 }
    }
}

/// The multiples of a change of the impulses that meet the rows' demands on average.
struct Steps {
    /// For the rows that bear loads.
    bearing: f64,
    /// For all rows. It leaves the least energy.
    all: f64,
    /// The most that leaves every impulse that bears a load within its bounds.
    longest: f64,
}

impl Steps {
    fn safe(&self) -> f64 {
        most(least(least(self.bearing, self.all), self.longest), 0.0)
    }
}

/// An island in batches. Masses and impulses are in units of one body's mass.
#[derive(Default)]
pub(super) struct Kernel<T: Scalar> {
    /// Those against the ground come last.
    pub contacts: Vec<ContactBatch<T>>,
    pub joints: Vec<JointBatch<T>>,
    pub joint_rows: Vec<JointRow<T>>,
    /// The contacts, and the joints at two each.
    pub count: usize,
    pub terms: Terms,
    /// The largest radius of a body, which makes a change of spin comparable to one of speed.
    pub radius: f64,
    /// By body: what the last solve has changed. Between solves, the stages keep here the motions that they read.
    pub motions: Vec<Motion<T>>,
    /// The same, one pass earlier.
    previous: Vec<Motion<T>>,
}

impl<T: Scalar> Kernel<T> {
    pub fn set_motions(&mut self, motions: impl Iterator<Item = DVec3>) {
        self.motions.clear();
        self.motions.extend(motions.map(motion));
    }

    pub fn motions(&self) -> impl Iterator<Item = DVec3> {
        self.motions.iter().map(|&[x, y, angle, _]| DVec3::new(x.into(), y.into(), angle.into()))
    }

    /// Meets the rows' demands, and leaves the outcome in their impulses and in the [`motions`](Self::motions).
    pub fn solve<L: Lanes<T>>(&mut self, zero: L, effort: &Effort) {
        self.motions.fill(Motion::default());
        refill(&mut self.previous, self.motions.len(), Motion::default());
        let mut momentum = 0.0;
        if effort.is_warm {
            self.warm_start(zero);
            // Scaling all the impulses alike drops those of an impact. In a large island, the scale that suits one part
            // starves the rest.
            if self.count < LARGE {
                momentum = self.search_line(zero, true).bearing.clamp(-1.0, 1.0);
            }
        }
        let mut last_energy = 0.0;
        let mut least_total = f64::INFINITY;
        let mut run = 0.0;
        let mut first_change = 0.0;
        let mut is_shrinking = true;
        for pass in 1..=effort.passes {
            work::count(|work| work.constraints_solved += self.count);
            let Progress { energy, largest, total } = self.pass(zero, momentum);
            if !(energy + total).is_finite() {
                return self.undo_gain(zero);
            }
            if largest <= effort.tolerance {
                return;
            }
            first_change = if pass == 1 { largest } else { first_change };
            is_shrinking = largest <= first_change;
            if T::LANES > 1 && pass >= effort.fewest_passes && total < effort.mean_tolerance * self.count as f64 {
                break;
            }
            let ratio = energy / last_energy;
            last_energy = energy;
            momentum = match ratio {
                _ if T::LANES > 1 => {
                    let is_diverging = !self.joints.is_empty() && total > DIVERGING * least_total;
                    run = if is_diverging { 0.0 } else { run + 1.0 };
                    least_total = if is_diverging { total } else { least(least_total, total) };
                    run / (run + LAG)
                }
                _ if pass == 1 => 0.0,
                ..=STALLED => ratio,
                _ => self.search_line(zero, false).safe(),
            };
        }
        // From cold and without friction, passes go astray only where the demands conflict, and then grow without bound.
        if effort.is_warm || self.terms.friction || !is_shrinking {
            self.undo_gain(zero);
        }
    }

    fn warm_start<L: Lanes<T>>(&mut self, zero: L) {
        vectorized!(zero, {
            for batch in &self.joints {
                batch.warm_start(zero, &self.joint_rows, &mut self.motions);
            }
            for batch in &self.contacts {
                batch.warm_start(zero, self.terms, &mut self.motions);
            }
        });
    }

    /// Returns what the pass changed, over all lanes.
    fn pass<L: Lanes<T>>(&mut self, zero: L, momentum: f64) -> Progress<f64> {
        vectorized!(zero, {
            let motions = &mut self.motions[..];
            let share = T::rounded(momentum);
            for (motion, previous) in motions.as_flattened_mut().iter_mut().zip(self.previous.as_flattened_mut()) {
                let change = *motion - std::mem::replace(previous, *motion);
                *motion = *motion + change * share;
            }
            let constants = [zero, zero.constant(momentum), zero.constant(self.radius)];
            let mut progress = Progress { energy: zero, largest: zero, total: zero };
            for batch in &self.joints {
                batch.relax(constants, &mut self.joint_rows, motions, &mut progress);
            }
            // A loop for each case lets the compiler drop what it does not need.
            let terms = self.terms;
            if terms.turning {
                for batch in &mut self.contacts {
                    batch.relax(Terms { turning: true, ..terms }, constants, motions, &mut progress);
                }
            } else {
                for batch in &mut self.contacts {
                    batch.relax(Terms { turning: false, rolling: false, ..terms }, constants, motions, &mut progress);
                }
            }
            Progress { energy: progress.energy.sum(), largest: progress.largest.largest(), total: progress.total.sum() }
        })
    }

    /// Scales back impulses that have not converged, if they would add energy. Friction in a wedge can make them so.
    fn undo_gain<L: Lanes<T>>(&mut self, zero: L) {
        let step = self.search_line(zero, true).all;
        if step < ADDS_ENERGY {
            self.scale_impulses(most(1.0 + step, 0.0));
        }
    }

    /// Keeps a share of the last solve's impulses, and of its changes.
    pub fn scale_impulses(&mut self, share: f64) {
        // Zero times an impulse that has run away to infinity would be no number.
        let scaled = |value: T| T::rounded(if share > 0.0 { value.into() * share } else { 0.0 });
        let contacts = self.contacts.iter_mut().flat_map(|batch| &mut batch.rows);
        for rows in contacts.chain(self.joint_rows.iter_mut().map(|row| &mut row.rows)) {
            (0..T::LANES).for_each(|lane| rows.impulse[lane] = scaled(rows.impulse[lane]));
        }
        self.motions.as_flattened_mut().iter_mut().for_each(|value| *value = scaled(*value));
    }

    /// Searches along the last change of the impulses, or along the whole of them.
    fn search_line<L: Lanes<T>>(&self, zero: L, is_whole: bool) -> Steps {
        vectorized!(zero, {
            let motions = (&self.motions[..], (!is_whole).then_some(&self.previous[..]));
            let mut line = Line { slopes: [zero; 2], curvatures: [zero; 2], shrinking: zero };
            for batch in &self.joints {
                batch.measure(zero, &self.joint_rows, motions, &mut line);
            }
            for batch in &self.contacts {
                batch.measure(zero, self.terms, motions, &mut line);
            }
            let slopes = [line.slopes[0].sum(), line.slopes[1].sum()];
            let curvatures = [line.curvatures[0].sum(), line.curvatures[1].sum()];
            Steps {
                bearing: step(slopes[0], curvatures[0]),
                all: step(slopes[0] + slopes[1], curvatures[0] + curvatures[1]),
                longest: 1.0 / line.shrinking.largest(),
            }
        })
    }
}

/// Returns where a parabola is lowest. Sums that have overflowed call for taking everything back.
fn step(slope: f64, curvature: f64) -> f64 {
    match slope / curvature {
        _ if !(slope + curvature).is_finite() => -1.0,
        step if curvature > 0.0 && step.is_finite() => step,
        _ => 0.0,
    }
}
