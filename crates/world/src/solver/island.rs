//! The stages of a step for one island: a group of dynamic bodies that contacts and joints connect.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, Vec3};
use jostle_narrow::internal::{least, most};

use super::body::{SolverBody, Unrest};
use super::contacts::{Contacts, Outcome};
use super::impacts::Impacts;
use super::joints::{AwakeJoint, JointOutcome, JointScratch, break_overloaded};
use super::kernel::{Coloring, ContactBatch, Edge, Kernel, LARGE, Terms};
use super::lanes::{Lanes, Scalar};
use super::manifold::Manifold;
use super::prepare::Side;
use crate::base::StepContext;
use crate::base::simd::dispatch;
use crate::bodies::Bodies;
use crate::joints::Joints;

/// An island gets as many passes as make this many updates, which take a few hundredths of a millisecond.
const UPDATE_BUDGET: usize = 4096;
/// The same for a large island with a joint to four contacts, whose errors show as gaps. A bridge needs about a pass for each plank.
const STRUCTURE_BUDGET: usize = 16 * UPDATE_BUDGET;
/// Enough for a few bodies whose masses differ a million times.
pub(crate) const MOST_PASSES: usize = 128;
/// An island with this many more contacts than bodies is a pile. A stack or a chain has none to spare.
const PILE_SURPLUS: usize = 16;
/// A small island is solved outright, so a body in it is calm only below this share of a fall. One on a slope of a
/// fortieth of a degree gets faster than that before it could sleep.
const CALM: f64 = 1.0 / 64.0;
/// A batch holds each body once, so with fewer than this most lanes would be empty.
const FEWEST_FOR_LANES: usize = 24;
/// 2^16. A light body's share of an impulse is lost in an `f32` if masses or inertias differ by much more.
const WIDEST_RATIO: f64 = 65536.0;
/// 2^30. Within this factor of 1, no length and no `dt` takes a product out of an `f32`'s range.
const WIDEST_SCALE: f64 = (1 << 30) as f64;
/// A step this many times shorter than the last would feel the least stiffness that an `f32` can give a spring.
const SUDDENEST: f64 = 1024.0;
/// How often an island is solved again without its broken joints. Any that give way after that have had their effect.
const BREAKING_ROUNDS: usize = 4;

/// An island's constraints.
#[derive(Clone, Copy)]
pub(super) struct Members<'a> {
    /// Those against the ground come last.
    pub edges: &'a [Edge],
    pub first_grounded: usize,
    /// By edge: which of the step's manifolds it stands for.
    pub sources: &'a [u32],
    pub manifolds: &'a [Manifold],
    pub joints: &'a [AwakeJoint],
    pub all_joints: &'a Joints,
    /// By slot, for a body with a joint: its velocity in the last step.
    pub last_velocities: &'a [Vec3],
}

impl<'a> Members<'a> {
    #[inline(always)]
    pub fn manifold(&self, edge: u32) -> &'a Manifold {
        &self.manifolds[self.sources[edge as usize] as usize]
    }

    /// Most joints have two rows, and take as long as two contacts.
    fn count(&self) -> usize {
        self.edges.len() + 2 * self.joints.len()
    }
}

/// What solving an island reads, and what it fills in.
pub(super) struct Problem<'a> {
    pub scene: &'a Bodies,
    pub step: &'a StepContext,
    pub members: Members<'a>,
    /// The first is the ground. The others need only their slots.
    pub bodies: &'a mut [SolverBody],
    /// By edge.
    pub outcomes: &'a mut [Outcome],
    pub joint_outcomes: &'a mut [JointOutcome],
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct IslandScratch {
    scalar: Batches<f64>,
    lanes: Batches<f32>,
    shared: Shared,
}

#[derive(Default)]
struct Batches<T: Scalar> {
    kernel: Kernel<T>,
    contacts: Vec<Contacts<T>>,
    sides: Vec<Side<T>>,
    joints: JointScratch<T>,
}

#[derive(Default)]
struct Shared {
    order: Vec<u32>,
    coloring: Coloring,
    impacts: Impacts,
}

pub(super) struct Island<'a, T: Scalar, L> {
    pub zero: L,
    pub scene: &'a Bodies,
    pub step: &'a StepContext,
    pub members: Members<'a>,
    pub bodies: &'a mut [SolverBody],
    pub outcomes: &'a mut [Outcome],
    pub joint_outcomes: &'a mut [JointOutcome],
    pub joints: &'a mut JointScratch<T>,
    pub kernel: &'a mut Kernel<T>,
    pub contacts: &'a mut Vec<Contacts<T>>,
    pub sides: &'a mut Vec<Side<T>>,
    /// By lane of the batches of contacts: the edge that it holds.
    pub order: &'a mut Vec<u32>,
    pub coloring: &'a mut Coloring,
    pub impacts: &'a mut Impacts,
    /// The first batch of contacts against the ground.
    pub first_grounded: usize,
    /// The kernel's unit of mass.
    pub unit_mass: f64,
    pub summary: Summary,
}

/// What an island's constraints have, between them, and what its stages have found.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    /// There is no joint, and every contact has a restitution of 1 and no friction.
    pub is_lossless: bool,
    pub is_bouncy: bool,
    pub is_grounded: bool,
    pub resists_rolling: bool,
    /// A motor, a conveyor or a surface that is not dynamic moves against some body.
    pub is_driven: bool,
    /// Some overlap is deeper than at rest, or some joint is open by as much.
    pub is_squeezed: bool,
    /// The velocity solve has found it nearly at rest.
    pub is_settling: bool,
    /// The displacement solve has tilted some normal.
    pub is_tangled: bool,
    /// The sum of the gaps in the joints that are torn open.
    pub joint_gap: f64,
}

impl Summary {
    #[inline(always)]
    pub fn include<T: Scalar, L: Lanes<T>>(
        &mut self,
        zero: L,
        batch: &ContactBatch<T>,
        contacts: &Contacts<T>,
        terms: Terms,
    ) {
        let restitution = zero.load(&contacts.restitution);
        let resists_rolling = terms.turning && L::bits(zero.below(zero.load(&batch.rolling))) != 0;
        let is_lossy = restitution.below(zero.constant(1.0)) | zero.below(zero.load(&contacts.friction));
        self.resists_rolling |= resists_rolling;
        self.is_lossless &= !resists_rolling && L::bits(is_lossy & contacts.has_point(zero, 0)) == 0;
        self.is_bouncy |= L::bits(zero.below(restitution)) != 0;
        let mut drift = zero;
        for row in &contacts.drift {
            drift = drift + zero.load(row).abs();
        }
        self.is_driven |= L::bits(zero.below(drift)) != 0;
        let allowed = zero.load(&contacts.skin) + zero.load(&contacts.grain);
        self.is_squeezed |= L::bits(contacts.gap(zero).below(-allowed)) != 0;
    }
}

impl IslandScratch {
    /// Leaves the bodies' new velocities and their corrections. A joint that breaks gives no impulse.
    pub fn solve(&mut self, problem: &mut Problem<'_>) {
        self.solve_once(problem);
        // The joint that gives way first may relieve all the others.
        for round in 0..BREAKING_ROUNDS {
            if !break_overloaded(problem.joint_outcomes, round > 0) {
                return;
            }
            self.solve_once(problem);
        }
        break_overloaded(problem.joint_outcomes, true);
    }

    fn solve_once(&mut self, problem: &mut Problem<'_>) {
        problem.bodies[1..].iter_mut().for_each(|body| *body = SolverBody::of(problem.scene, body.slot));
        if problem.members.count() >= LARGE
            && problem.bodies.len() > FEWEST_FOR_LANES
            && fits_f32(&problem.bodies[1..], problem.step)
        {
            dispatch!(problem.step.width.0, simd => self.lanes.solve(f32x8::splat(simd, 0.0), &mut self.shared, problem));
        } else {
            self.scalar.solve(0.0, &mut self.shared, problem);
        }
    }
}

impl<T: Scalar> Batches<T> {
    #[inline(never)]
    fn solve<L: Lanes<T>>(&mut self, zero: L, shared: &mut Shared, problem: &mut Problem<'_>) {
        let Problem { scene, step, members, .. } = *problem;
        let bodies = &mut *problem.bodies;
        // A body that contacts do not turn may still have a spin of its own, which moves its surface.
        let turning = bodies.iter().any(|body| body.turns() || body.velocity.z != 0.0);
        self.kernel.terms = Terms { turning, ..Terms::default() };
        self.kernel.radius = if turning { bodies.iter().map(|body| body.radius.into()).fold(0.0, most) } else { 0.0 };
        self.kernel.count = members.count();
        let summary = Summary {
            is_lossless: members.joints.is_empty(),
            is_grounded: members.first_grounded < members.edges.len(),
            ..Summary::default()
        };
        let mut island = Island {
            zero,
            scene,
            step,
            members,
            unit_mass: 1.0 / bodies[1].inverse_mass,
            bodies,
            outcomes: &mut *problem.outcomes,
            joint_outcomes: &mut *problem.joint_outcomes,
            joints: &mut self.joints,
            kernel: &mut self.kernel,
            contacts: &mut self.contacts,
            sides: &mut self.sides,
            order: &mut shared.order,
            coloring: &mut shared.coloring,
            impacts: &mut shared.impacts,
            first_grounded: 0,
            summary,
        };
        island.solve();
    }
}

fn fits_f32(bodies: &[SolverBody], step: &StepContext) -> bool {
    let is_within = |value: f64, factor: f64| (1.0 / factor..=factor).contains(&value);
    let mut lightest = 0.0;
    let mut heaviest = f64::INFINITY;
    let mut fits = is_within(step.dt, WIDEST_SCALE) && step.longer_dt <= step.dt * SUDDENEST;
    for body in bodies {
        lightest = most(lightest, body.inverse_mass);
        heaviest = least(heaviest, body.inverse_mass);
        if body.turns() {
            let radius = f64::from(body.radius);
            let at_rim = body.inverse_inertia * radius * radius;
            fits &= radius >= 1.0 / WIDEST_SCALE
                && at_rim <= body.inverse_mass * WIDEST_RATIO
                && at_rim * WIDEST_RATIO >= body.inverse_mass;
        }
    }
    fits && lightest <= heaviest * WIDEST_RATIO
}

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// Takes the velocities that the bodies would have with no constraint.
    fn solve(&mut self) {
        self.prepare_joints();
        self.prepare_contacts();
        self.impacts.clear();
        if self.summary.is_bouncy && self.note_impacts() {
            // A velocity is that of the middle of its step. A bounce keeps its energy only at that of its own moment.
            self.kick(-0.5);
            self.bounce();
            self.kick(0.5);
        }
        self.solve_velocities();
        self.impacts.report(self.outcomes);
        if self.solve_displacements() {
            self.charge_for_lift();
        }
        self.report_joints();
        self.judge_rest();
        debug_assert!(self.bodies.iter().all(|body| body.velocity.is_finite() && body.correction.is_finite()));
    }

    /// Adds a share of a step's fall to every velocity.
    pub fn kick(&mut self, share: f64) {
        let kick = self.step.gravity * (self.step.dt * share);
        if kick != DVec2::ZERO {
            for body in &mut self.bodies[1..] {
                body.velocity += (kick * f64::from(body.gravity_scale)).extend(0.0);
            }
        }
    }

    pub fn is_pile(&self) -> bool {
        self.summary.is_grounded && self.members.edges.len() >= self.bodies.len() + PILE_SURPLUS
    }

    /// A small island can afford to be solved outright. A large one gets there over several steps.
    pub fn passes(&self, fewest: usize) -> usize {
        let is_structure = self.kernel.count >= LARGE && 4 * self.members.joints.len() > self.members.edges.len();
        let budget = if is_structure { STRUCTURE_BUDGET } else { UPDATE_BUDGET };
        (budget / self.kernel.count.max(1)).clamp(fewest, MOST_PASSES).min(self.step.iterations)
    }

    /// Puts the velocities where the batches can read them.
    pub fn load_velocities(&mut self) {
        self.kernel.set_motions(self.bodies.iter().map(|body| body.velocity));
    }

    fn judge_rest(&mut self) {
        let limit =
            self.step.fall_speed * if self.is_pile() || 2 * self.members.joints.len() >= LARGE { 1.0 } else { CALM };
        let is_slow = |body: &SolverBody| body.velocity == DVec3::ZERO || body.reach(body.velocity) < limit;
        if self.bodies[1..].iter().all(is_slow) && !self.summary.is_driven {
            let unrest = if self.summary.is_squeezed { Unrest::Squeezed } else { Unrest::Calm };
            self.bodies.iter_mut().for_each(|body| body.unrest = unrest);
        }
    }
}
