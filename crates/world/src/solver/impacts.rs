//! Bounces, at the points that overlap and close faster than bodies at rest do.
//!
//! Newton's rule, `v⁺ = -e v⁻`, is applied one pair at a time. That keeps momentum, gains no energy, and passes a blow
//! down a row of balls. It is wrong where a body is backed by something duller or by a joint, or lands on two points at
//! once. Those take Poisson's rule.

use glam::{DMat3, DVec3};
use jostle_narrow::internal::least;

use super::body::{GROUND, SolverBody};
use super::contacts::Outcome;
use super::island::Island;
use super::kernel::{NORMALS, TANGENT};
use super::lanes::{Lanes, Scalar, vectorized};
use super::overlap::Overlap;
use crate::base::simd::set_bits;
use crate::surface::{SINKING, held_within};

/// A gas that covers 70% of its box seldom needs more rounds, and Poisson's rule takes what is left.
pub(super) const FEWEST_PASSES: usize = 8;
/// A blow is taken as free if joints would absorb less than this share of its energy, as in Newton's cradle.
const FREE_BLOW: f64 = 1.0 / 64.0;

#[derive(Default)]
pub(super) struct Impacts {
    pub overlaps: Vec<Overlap>,
    /// By body: the velocity at some earlier moment.
    pub velocities: Vec<DVec3>,
    /// By body, if there are joints: a quadratic form that gives the energy which they would take from a blow.
    pub bracing: Vec<DMat3>,
}

impl Impacts {
    pub fn clear(&mut self) {
        self.overlaps.clear();
    }

    pub fn remember(&mut self, bodies: &[SolverBody]) {
        self.velocities.clear();
        self.velocities.extend(bodies.iter().map(|body| body.velocity));
    }

    /// Adds the bounces to what the velocity solve gave.
    pub fn report(&self, outcomes: &mut [Outcome]) {
        for overlap in &self.overlaps {
            NORMALS
                .into_iter()
                .for_each(|point| outcomes[overlap.edge as usize].impulse[point] += overlap.impulse[point]);
        }
    }
}

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// Notes how fast each contact closes, and returns whether any may bounce.
    pub fn note_impacts(&mut self) -> bool {
        self.load_velocities();
        let Self { zero, step, summary, .. } = *self;
        vectorized!(zero, {
            let mut any = 0;
            for (batch, contacts) in self.kernel.contacts.iter().zip(self.contacts.iter_mut()) {
                let velocity = contacts.velocity(zero, batch, self.kernel.terms, &self.kernel.motions);
                let closing = contacts.closing_speed(velocity);
                contacts.note_closing(zero, closing, step);
                if summary.is_lossless {
                    contacts.resting_speed = Default::default();
                }
                let now = closing - zero.load(&contacts.weight) * zero.constant(step.dt / 2.0);
                any |= L::bits(contacts.gap(zero).below(zero) & zero.load(&contacts.resting_speed).below(now));
            }
            any != 0
        })
    }

    pub fn bounce(&mut self) {
        self.list_overlaps();
        self.sum_bracing();
        // Few passes make a crowd soft, but they should not make a bounce wrong.
        let rounds = self.passes(FEWEST_PASSES).max(FEWEST_PASSES);
        let Impacts { overlaps, bracing, .. } = &mut *self.impacts;
        let needs_one_round = matches!(&overlaps[..], [only] if only.friction == 0.0);
        for _ in 0..rounds {
            let mut any_bounced = false;
            let mut any_left = false;
            for overlap in overlaps.iter_mut() {
                if overlap.is_impact(self.bodies) {
                    let is_simple = is_simple(overlap, self.bodies, bracing);
                    any_bounced |= is_simple;
                    any_left |= !is_simple;
                    if is_simple {
                        bounce_pair(overlap, self.bodies, self.step.longer_dt);
                    }
                }
            }
            if !any_left && (!any_bounced || needs_one_round) {
                return;
            }
            if !any_bounced {
                break;
            }
        }
        self.bounce_together();
    }

    fn list_overlaps(&mut self) {
        let zero = self.zero;
        let overlaps = &mut self.impacts.overlaps;
        vectorized!(zero, {
            for (number, both) in self.kernel.contacts.iter().zip(self.contacts.iter()).enumerate() {
                for lane in set_bits(L::bits(both.1.gap(zero).below(zero))) {
                    overlaps.push(Overlap::new(
                        both,
                        [number, lane],
                        self.order[number * T::LANES + lane],
                        self.kernel.terms,
                    ));
                }
            }
        });
        for overlap in overlaps {
            for body in overlap.bodies.into_iter().filter(|&body| body != GROUND) {
                let body = &mut self.bodies[body as usize];
                body.dullest = least(body.dullest.into(), overlap.restitution) as f32;
                if overlap.is_grounded() {
                    body.footholds = body.footholds.saturating_add(overlap.points().count() as u8);
                }
            }
        }
    }
}

/// Returns whether Newton's rule holds for the pair alone.
fn is_simple(overlap: &Overlap, bodies: &[SolverBody], bracing: &[DMat3]) -> bool {
    let is_backed = |body: u32| body != GROUND && f64::from(bodies[body as usize].dullest) < overlap.restitution;
    // Two points on the ground may be on two tiles.
    let is_braced = |body: &SolverBody| overlap.is_grounded() && body.turns() && body.footholds > 1;
    let point = usize::from(overlap.gaps[0] >= 0.0);
    let absorbed = |side: usize| {
        let wrench = overlap.wrench(point, side);
        wrench.dot(bracing[overlap.bodies[side] as usize] * wrench)
    };
    overlap.points().count() == 1
        && !overlap.pair(bodies).into_iter().any(is_braced)
        && !overlap.bodies.into_iter().any(is_backed)
        && (bracing.is_empty() || absorbed(0) + absorbed(1) < FREE_BLOW * overlap.compliance(bodies, point))
}

fn bounce_pair(overlap: &mut Overlap, bodies: &mut [SolverBody], dt: f64) {
    let point = usize::from(overlap.gaps[0] >= 0.0);
    let closing = -overlap.velocity(bodies, point);
    let impulse = (1.0 + late_restitution(overlap, closing, dt)) * closing / overlap.compliance(bodies, point);
    overlap.apply(bodies, point, impulse);
    if overlap.friction > 0.0 {
        // Taken after the bounce and not with it, friction can only lose energy.
        let stopping = -overlap.velocity(bodies, TANGENT) / overlap.compliance(bodies, TANGENT);
        overlap.apply(bodies, TANGENT, held_within(stopping, overlap.friction * impulse));
    }
    overlap.bodies.into_iter().for_each(|body| bodies[body as usize].is_bouncing = true);
    overlap.impulse[point] += impulse;
}

/// Returns the restitution that takes a body from below the ground's surface as high as a bounce on time would.
fn late_restitution(overlap: &Overlap, closing: f64, dt: f64) -> f64 {
    let restitution = overlap.restitution;
    let time_below = least((overlap.depth() - SINKING * overlap.skin) / closing, dt);
    if !overlap.is_grounded() || time_below <= 0.0 || overlap.weight <= 0.0 || restitution == 1.0 {
        return restitution;
    }
    let gained_below = least(2.0 * overlap.weight * time_below / closing, 1.0);
    (restitution * restitution * (1.0 - gained_below) + gained_below).sqrt()
}
