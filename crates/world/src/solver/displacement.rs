//! The displacement solve, or position correction: moves bodies so that the step ends with no overlap deeper than at rest.
//!
//! It is never written back to velocities, so a body that it stops on a surface shows its impact in the frame.

use glam::{DVec3, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::least;

use super::body::SolverBody;
use super::contacts::Contacts;
use super::island::Island;
use super::kernel::{ContactBatch, Effort, NORMALS};
use super::lanes::{Lanes, Scalar, vectorized};
use crate::base::simd::set_bits;
use crate::surface::{SINKING, held_within};

/// Fewer leave a deep pile compressed for longer.
const FEWEST_PASSES: usize = 8;
/// A pile that is nearly at rest cannot sleep until it is no longer compressed.
const SETTLING_PASSES: usize = 24;
/// The share of their excess overlap that two dynamic bodies lose in a step. All at once, a deep pile boils.
const RATE: f64 = 0.5;
/// A correction moves a body at most this share of its extent, so that it cannot carry its middle across a thin wall.
pub(super) const LONGEST: f64 = 0.25;
/// Corrections are solved to this share of a skin.
const SKIN_PRECISION: f64 = 1.0 / 256.0;
/// A large island is done when a pass changes it by this many times that on average. The next step does the rest.
const ROUGHLY: f64 = 8.0;
/// Past an excess of this share of their extent, two bodies are pushed apart a little askew.
const TANGLED: f64 = 1.0 / 8.0;
/// In radians. Without it, bodies on one spot or in one line are pushed along that line for ever.
const LARGEST_TILT: f32 = 0.25;
/// Enough for a corner of three walls.
const WALL_PASSES: usize = 4;
/// In radians, beyond undoing a body's own turn. The rows are linear, and hold only for a small one.
const LARGEST_TURN: f64 = 0.5;

/// What the contacts, or the joints, ask of the solve.
pub(super) struct Need {
    /// Whether the step would leave any of them further off than it may be at rest.
    pub is_any: bool,
    pub tolerance: f64,
}

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// Returns whether any body has a correction.
    pub fn solve_displacements(&mut self) -> bool {
        let contacts = self.aim_displacements();
        let joints = self.aim_joint_displacements();
        if !contacts.is_any && !joints.is_any {
            return false;
        }
        let tolerance = least(contacts.tolerance, joints.tolerance);
        let passes = self.passes(match self.members.edges.len() > self.members.joints.len() {
            true if self.summary.is_settling => SETTLING_PASSES,
            true => FEWEST_PASSES,
            // The velocity solve does most to close a net's gaps.
            false => FEWEST_PASSES / 2,
        });
        let effort = Effort {
            fewest_passes: self.passes(FEWEST_PASSES / 2),
            mean_tolerance: tolerance * ROUGHLY,
            ..Effort::cold(tolerance, passes)
        };
        self.kernel.solve(self.zero, &effort);
        let is_pile = self.is_pile();
        for (body, change) in self.bodies.iter_mut().zip(self.kernel.motions()).skip(1) {
            let mut spare = LONGEST * f64::from(body.extent);
            // A joint that has been torn open must close, however small its bodies are.
            if self.summary.joint_gap > spare && self.members.all_joints.of_body(body.slot).next().is_some() {
                spare = self.summary.joint_gap;
            }
            // A body with no extent is swept, and that keeps it out of walls.
            body.correction = if body.extent > 0.0 { capped(body, change, spare, self.step.dt) } else { change };
            if is_pile && body.extent > 0.0 {
                hold_within_sight(body, spare, self.scene.motion(body.slot).velocity, self.step.dt);
            }
        }
        self.let_walls_win();
        true
    }

    fn aim_displacements(&mut self) -> Need {
        self.load_velocities();
        self.kernel.terms.friction = false;
        self.kernel.terms.rolling = false;
        let Self { zero, step, first_grounded, .. } = *self;
        let terms = self.kernel.terms;
        vectorized!(zero, {
            let free = zero.constant(T::FREE);
            let infinity = zero.constant(f64::INFINITY);
            let mut needy = 0;
            let mut least_skin = infinity;
            for (number, (batch, contacts)) in self.kernel.contacts.iter_mut().zip(self.contacts.iter()).enumerate() {
                let is_grounded = number >= first_grounded;
                let skin = zero.load(&contacts.skin);
                let deepest = contacts.gap(zero);
                let is_tangled = deepest.below(-(zero.load(&contacts.extent) * zero.constant(TANGLED) + skin));
                for lane in set_bits(if is_grounded { 0 } else { L::bits(is_tangled) }) {
                    tilt(batch, lane, self.bodies);
                    self.summary.is_tangled = true;
                }
                let velocity = contacts.velocity(zero, batch, terms, &self.kernel.motions);
                let is_held = zero.below(zero.load(&contacts.held));
                let mut is_planar = contacts.has_point(zero, 0);
                if !is_grounded {
                    // A plane would deflect two fast bodies that only come close.
                    let is_fast = contacts.slow_speed(zero, step).below(contacts.closing_speed(velocity));
                    is_planar = is_planar & (deepest.below(zero) | is_held | !is_fast);
                }
                least_skin = least_skin.least(L::select(is_planar, skin, infinity));

                let mut largest = zero;
                for point in NORMALS {
                    if batch.has_row(point, terms) {
                        let travel = velocity[point] * zero.constant(step.dt);
                        let gap = zero.load(&contacts.gaps[point]);
                        let demand = (opening(contacts, gap, is_grounded) - travel).most(free);
                        let demand = L::select(is_planar, demand, free);
                        needy |= L::bits((gap + travel).below(-skin) & zero.load(&contacts.grain).below(demand));
                        batch.rows[point].aim(demand, zero);
                        largest = largest.most(demand);
                    }
                }
                let will_bounce = !is_held & zero.below(zero.load(&contacts.restitution)) & zero.below(largest);
                for lane in set_bits(L::bits(will_bounce)) {
                    batch.bodies.iter().for_each(|bodies| self.bodies[bodies[lane] as usize].is_bouncing = true);
                }
            }
            Need { is_any: needy != 0, tolerance: least_skin.smallest() * SKIN_PRECISION }
        })
    }

    /// Meets the demands of the ground outright, whatever that does to the rest: a crowd may not push anyone through.
    fn let_walls_win(&mut self) {
        if !self.summary.is_grounded {
            return;
        }
        self.kernel.set_motions(self.bodies.iter().map(|body| body.correction));
        let Self { zero, first_grounded, .. } = *self;
        let kernel = &mut *self.kernel;
        vectorized!(zero, {
            for _ in 0..WALL_PASSES {
                let mut any = false;
                for (batch, contacts) in kernel.contacts[first_grounded..].iter().zip(&self.contacts[first_grounded..])
                {
                    let slack = zero.load(&contacts.skin) * zero.constant(SKIN_PRECISION);
                    any |= batch.enforce(zero, kernel.terms, slack, &mut kernel.motions);
                }
                if !any {
                    return;
                }
            }
        });
        self.bodies.iter_mut().zip(self.kernel.motions()).for_each(|(body, correction)| body.correction = correction);
    }
}

/// Tilts the normal of two dynamic bodies that are deep in each other, by a hash of their slots.
fn tilt<T: Scalar>(batch: &mut ContactBatch<T>, lane: usize, bodies: &[SolverBody]) {
    let [a, b] = batch.bodies.map(|numbers| bodies[numbers[lane] as usize].slot);
    // Fibonacci hashing: the multiplier is 2^32 over the golden ratio.
    let mix = |value: u32| (value ^ value >> 15).wrapping_mul(0x9e37_79b9);
    let share = mix(mix(mix(a) ^ b)) as i32 as f32 / i32::MAX as f32;
    let normal = Vec2::from(batch.normal.map(|axis| axis[lane].into() as f32));
    let tilted = Pose::new(Vec2::ZERO, share * LARGEST_TILT).transform_point(normal);
    (0..2).for_each(|axis| batch.normal[axis][lane] = T::rounded(tilted[axis].into()));
}

/// A correction may undo a body's whole travel, but takes it only `spare` further than that would.
#[inline]
fn capped(body: &SolverBody, mut change: DVec3, spare: f64, dt: f64) -> DVec3 {
    let travel = body.velocity * dt;
    change.z = held_within(change.z, LARGEST_TURN + travel.z.abs());
    if body.reach(change) <= spare {
        return change;
    }
    let length = |motion: DVec3| motion.truncate().length() + motion.z.abs() * f64::from(body.radius);
    let change = change * least((spare + length(travel)) / length(change), 1.0);
    let whole = (travel + change).truncate().clamp_length_max(spare + travel.truncate().length());
    (whole - travel.truncate()).extend(change.z)
}

/// A crowd can squeeze a body out far faster than it came. In that step it must not reach a wall that it never looked for.
#[inline]
fn hold_within_sight(body: &mut SolverBody, spare: f64, velocity_before: Vec2, dt: f64) {
    let whole = (body.velocity * dt + body.correction).truncate();
    let around = 2.0 * spare;
    if whole.length_squared() > around * around {
        let sight = velocity_before.as_dvec2().length() * dt + around;
        body.correction += (whole.clamp_length_max(sight) - whole).extend(0.0);
    }
}

/// Returns by how much a point's gap must grow in this step. It is negative if the point may sink.
#[inline(always)]
fn opening<T: Scalar, L: Lanes<T>>(contacts: &Contacts<T>, gap: L, is_grounded: bool) -> L {
    let zero = gap.constant(0.0);
    let skin = zero.load(&contacts.skin);
    let extent = zero.load(&contacts.extent);
    let excess = -gap - skin * zero.constant(SINKING);
    let share = if is_grounded { excess } else { excess * zero.constant(RATE) };
    let opening = share.most(excess.least(zero.load(&contacts.grain) * zero.constant(2.0)));
    let capped = L::select(zero.below(extent), opening.least((extent * zero.constant(LONGEST)).most(skin)), opening);
    L::select(gap.below(-skin), capped, excess.least(zero))
}
