//! The velocity solve: contacts and joints bear their loads, with friction, starting from the last step's impulses.
//!
//! Each point may close only as far as its resting depth: `vₙ ≥ -max(0, gap + 7/8 skin) / dt`. No point is asked to open,
//! so overlap gives no speed.

use glam::DVec3;
use jostle_narrow::internal::{least, most};

use super::PRECISION;
use super::contacts::Outcome;
use super::island::Island;
use super::kernel::{EMPTY, Effort, NORMALS, ROLLING, TANGENT};
use super::lanes::{Lanes, Scalar, vectorized};

/// While bodies tumble or are steered, more than this makes a crowd of thousands no firmer.
const FEWEST_PASSES: usize = 16;
/// An island that is nearly at rest gets more, which sleep soon repays: 60 rows took 160 steps with 24, and 70 with 48.
const SETTLING_PASSES: usize = 48;
/// It is nearly at rest if nothing closes faster than this many steps' fall.
const SETTLING_FALLS: f64 = 8.0;
/// A pile is solved to this share of the fastest closing speed, well below the speed at which its bodies are stopped.
const PRECISION_IN_PILE: f64 = 1.0 / 1024.0;
/// It is also done when a pass changes it by this share of a fall on average. At six times as much, pyramids kept ringing.
const MEAN_PRECISION_IN_PILE: f64 = 1.0 / 3072.0;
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
/// Loads that have added energy are mostly those of a jam, and would add more in the next step.
const KEPT_AFTER_GAIN: f64 = 0.5;
/// Far above any load, and within an `f32` however it is summed.
const HEAVIEST: f64 = 1e30;

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    pub fn solve_velocities(&mut self) {
        let scale =
            if self.summary.is_lossless { 0.0 } else { most(self.aim_velocities(), self.aim_joint_velocities()) };
        // Joints close without more passes, and sway on for longer than those would repay.
        let is_of_contacts = self.members.edges.len() > self.members.joints.len();
        self.summary.is_settling =
            !self.summary.is_lossless && is_of_contacts && scale < SETTLING_FALLS * self.step.fall_speed;
        if scale > 0.0 {
            let effort = Effort {
                is_warm: true,
                tolerance: scale * if self.is_pile() { PRECISION_IN_PILE } else { PRECISION },
                passes: self.passes(if self.summary.is_settling { SETTLING_PASSES } else { FEWEST_PASSES }),
                fewest_passes: self.passes(FEWEST_PASSES / 2),
                mean_tolerance: if self.is_pile() { self.step.fall_speed * MEAN_PRECISION_IN_PILE } else { 0.0 },
            };
            self.kernel.solve(self.zero, &effort);
            let unearned = self.unearned_energy();
            self.add_changes();
            if unearned > 0.0 {
                self.take_back(unearned);
                self.kernel.scale_impulses(KEPT_AFTER_GAIN);
            }
        }
        self.take_joint_loads(scale > 0.0);
        self.stop_supported_bodies();
        self.note_outcomes(scale > 0.0);
    }

    /// Returns the largest demand.
    fn aim_velocities(&mut self) -> f64 {
        self.load_velocities();
        let Self { zero, step, summary, .. } = *self;
        let creep = if self.is_pile() { CREEPING_FALLS * step.fall_speed } else { 0.0 };
        let kernel = &mut *self.kernel;
        let terms = kernel.terms;
        let (scale, grip) = vectorized!(zero, {
            let free = zero.constant(T::FREE);
            let fastest = zero.constant(T::FASTEST);
            let mut scale = zero;
            let mut grip = zero;
            for (batch, contacts) in kernel.contacts.iter_mut().zip(self.contacts.iter_mut()) {
                let velocity = contacts.velocity(zero, batch, terms, &kernel.motions);
                let closing = contacts.closing_speed(velocity);
                if !summary.is_bouncy {
                    contacts.note_closing(zero, closing, step);
                }
                // A pair that is apart is left out if it should show as an impact in a frame first.
                let is_fast = contacts.slow_speed(zero, step).least(zero.load(&contacts.resting_speed)).below(closing);
                let is_loaded = zero.below(zero.load(&contacts.load[0]) + zero.load(&contacts.load[1]));
                let is_held = contacts.gap(zero).below(zero) | is_loaded | !is_fast;
                contacts.held = L::select(is_held, zero.constant(1.0), zero).lanes();

                let per_load = L::select(is_held, batch.compliance(zero).inverse(), zero);
                let mut impulses = [zero; 4];
                for (impulse, load) in impulses.iter_mut().zip(&contacts.load) {
                    let change = zero.load(load) * zero.constant(step.kick_time);
                    *impulse = change.most(-fastest).least(fastest) * per_load;
                }
                let depth = zero.load(&contacts.skin) * zero.constant(LOADED_DEPTH);
                for point in NORMALS {
                    if batch.has_row(point, terms) {
                        let room = zero.load(&contacts.gaps[point]) + depth;
                        let is_apart = zero.load(&contacts.grain).below(room);
                        let allowed = L::select(is_apart, room * zero.constant(step.per_dt), zero);
                        let demand = L::select(is_held, (-allowed - velocity[point]).most(free), free);
                        batch.rows[point].aim(demand, impulses[point]);
                        scale = scale.most(demand);
                    }
                }
                batch.rows[TANGENT].aim(-velocity[TANGENT], impulses[TANGENT]);
                if summary.resists_rolling {
                    batch.rows[ROLLING].aim(-velocity[ROLLING], impulses[ROLLING] * zero.load(&batch.rolling));
                }
                let is_creeping = velocity[TANGENT].abs().below(zero.constant(creep));
                let friction =
                    zero.load(&contacts.friction).most(L::select(is_creeping, zero.constant(PILE_GRIP), zero));
                batch.friction = friction.lanes();
                grip = grip.most(friction);
            }
            (scale.largest(), grip.largest())
        });
        kernel.terms.friction = grip > 0.0;
        kernel.terms.rolling = summary.resists_rolling;
        scale
    }

    fn add_changes(&mut self) {
        for (body, change) in self.bodies.iter_mut().zip(self.kernel.motions()).skip(1) {
            let DVec3 { x, y, z } = body.velocity + change;
            let noise = body.reach(change) * ROUNDING;
            let keep = |speed: f64, arm: f64| if speed.abs() * arm < noise { 0.0 } else { speed };
            body.velocity =
                DVec3::new(keep(x, 1.0), keep(y, 1.0), if body.turns() { keep(z, body.radius.into()) } else { z });
        }
    }

    fn stop_supported_bodies(&mut self) {
        let still = self.step.fall_speed * if self.is_pile() { STILL_IN_PILE } else { STILL };
        if !self.summary.is_grounded || still == 0.0 {
            return;
        }
        for body in &mut self.bodies[1..] {
            let own_spin = DVec3::new(0.0, 0.0, if body.turns() { 0.0 } else { body.velocity.z });
            if body.reach(body.velocity - own_spin) < still * f64::from(body.gravity_scale.abs()) {
                body.velocity = own_spin;
            }
        }
    }

    fn note_outcomes(&mut self, has_solved: bool) {
        let Self { zero, step, unit_mass, .. } = *self;
        let terms = self.kernel.terms;
        let batches = self.kernel.contacts.iter().zip(self.contacts.iter()).zip(self.order.chunks_exact(T::LANES));
        vectorized!(zero, {
            let heaviest = zero.constant(HEAVIEST);
            for ((batch, contacts), lanes) in batches {
                let per_impulse = batch.compliance(zero) * zero.constant(1.0 / step.kick_time);
                let mut impulses = [T::Array::default(); 4];
                let mut loads = impulses;
                for row in 0..=ROLLING {
                    if has_solved && batch.has_row(row, terms) {
                        impulses[row] = batch.rows[row].impulse;
                        let mut load = zero.load(&impulses[row]) * per_impulse;
                        if row == ROLLING {
                            load = load * zero.load(&batch.rolling).inverse();
                        }
                        loads[row] = load.most(-heaviest).least(heaviest).lanes();
                    }
                }
                for (lane, &at) in lanes.iter().enumerate().filter(|&(_, &at)| at != EMPTY) {
                    self.outcomes[at as usize] = Outcome {
                        impulse: [impulses[0][lane].into() * unit_mass, impulses[1][lane].into() * unit_mass],
                        load: std::array::from_fn(|row| loads[row][lane].into() as f32),
                        closing: least(contacts.closing[lane].into(), HEAVIEST) as f32,
                    };
                }
            }
        });
    }
}
