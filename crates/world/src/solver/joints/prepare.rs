//! Makes an island's batches of joints.
//!
//! Gram-Schmidt, in the metric of the inverse masses, takes each joint's locks out of its later rows. That leaves the
//! solution as it is, and one pass over the rows then solves the joint as a block would.

use glam::{DVec2, DVec3};
use jostle_narrow::internal::{least, most};

use super::JointScratch;
use super::layout::{HOLDING, Member, Situation};
use super::span::Span;
use super::stiffness::{brace_for_tear, steady_spins, sway_damping, turning_stiffness, wobble};
use crate::base::buffer::{fit, refill, reserve_lean};
use crate::base::simd::set_bits;
use crate::joints::{Anchors, JointKind, MOST_ROWS};
use crate::solver::body::GROUND;
use crate::solver::island::Island;
use crate::solver::kernel::{EMPTY, Edge, Jacobian, JointBatch, JointRow, Pair};
use crate::solver::lanes::{Lanes, Scalar, gather, vectorized};

/// What the stages need to know of a batch of joints, and the kernel does not. The fields are a [`Member`]'s.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct JointLanes<T: Scalar> {
    pub span: Span<T>,
    pub before: [[T::Array; 3]; 2],
    pub spring: [T::Array; 2],
    pub motor: [T::Array; 2],
    pub limits: [T::Array; 2],
    pub tolerances: [T::Array; 2],
    pub sway_softness: T::Array,
    pub wobble: T::Array,
    /// A bit for each lane whose joint is in a chain.
    pub links: u8,
    /// The angle at the end of the step, but for its correction.
    pub next_angle: T::Array,
}

/// The same for one row. Each mask has a bit for each lane.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct RowLanes<T: Scalar> {
    /// The kernel is given the row less these multiples of the joint's first rows, as it has those.
    pub shares: [T::Array; HOLDING],
    /// How much a unit impulse changes the rate while the locks hold. It is 0 if the row is not there, or nothing can.
    pub compliance: T::Array,
    /// That of the last step's velocity solve, and then of this one's.
    pub load: T::Array,
    /// All that this step has given.
    pub given: T::Array,
    /// What the current phase of an impact has given.
    pub blow: T::Array,
    /// The rate that the dynamic bodies had as the current solve began.
    pub rate: T::Array,
    /// Which of a joint's rows it is.
    pub number: usize,
    pub locks: u8,
    pub angular: u8,
}

impl<T: Scalar> JointLanes<T> {
    #[inline(always)]
    pub fn before<L: Lanes<T>>(&self, zero: L) -> Pair<L> {
        let [a, b] = &self.before;
        [[zero.load(&a[0]), zero.load(&a[1]), zero.load(&a[2])], [zero.load(&b[0]), zero.load(&b[1]), zero.load(&b[2])]]
    }

    /// Returns the solver bodies' velocities, with that of its own for each side that is not dynamic.
    #[inline(always)]
    pub fn with_ground<L: Lanes<T>>(&self, batch: &JointBatch<T>, mut pair: Pair<L>) -> Pair<L> {
        let zero = pair[0][0].constant(0.0);
        for (side, velocity) in pair.iter_mut().enumerate() {
            let is_dynamic = zero.below(zero.load(&batch.inverse_mass[side]));
            for (speed, own) in velocity.iter_mut().zip(&self.before[side]) {
                *speed = L::select(is_dynamic, *speed, zero.load(own));
            }
        }
        pair
    }
}

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// It may raise a body's inertia, so it comes before the contacts.
    pub(in crate::solver) fn prepare_joints(&mut self) {
        self.joints.order.clear();
        self.kernel.joint_rows.clear();
        self.joints.rows.clear();
        if !self.members.joints.is_empty() {
            self.list_members();
            self.coloring.place(self.bodies.len(), &self.joints.edges, 0, T::LANES, &mut self.joints.order);
        }
        let JointScratch { members, edges, order, batches, rows, .. } = &mut *self.joints;
        fit(&mut self.kernel.joints, order.len() / T::LANES);
        fit(batches, order.len() / T::LANES);
        if order.is_empty() {
            return;
        }
        let zero = self.zero;
        let none = Member::none();
        vectorized!(zero, {
            for ((batch, lanes), order) in self.kernel.joints.iter_mut().zip(batches).zip(order.chunks_exact(T::LANES))
            {
                let mut own = [&none; 8];
                [lanes.span.slides, lanes.span.rods, lanes.links] = [0; 3];
                for (lane, &at) in order.iter().enumerate() {
                    own[lane] = members.get(at as usize).unwrap_or(&none);
                    lanes.links |= u8::from(own[lane].is_link) << lane;
                    lanes.span.set_axis(lane, own[lane].layout.axis);
                    let numbers = if at == EMPTY { [GROUND; 2] } else { edges[at as usize].bodies };
                    for (side, number) in numbers.into_iter().enumerate() {
                        let body = &self.bodies[number as usize];
                        batch.bodies[side][lane] = number;
                        batch.inverse_mass[side][lane] = T::rounded(body.inverse_mass * self.unit_mass);
                        batch.inverse_inertia[side][lane] = T::rounded(body.inverse_inertia * self.unit_mass);
                    }
                }
                let loads = lanes.fill(zero, &own);
                batch.rows.start = rows.len();
                add_rows((batch, lanes), &own, loads, (&mut self.kernel.joint_rows, rows));
                batch.rows.end = rows.len();
            }
        });
    }

    fn list_members(&mut self) {
        let Self { scene, step, members, .. } = *self;
        let JointScratch { members: listed, edges, stiffnesses, has_one, .. } = &mut *self.joints;
        listed.clear();
        edges.clear();
        reserve_lean(listed, members.joints.len());
        refill(stiffnesses, self.bodies.len(), 0.0);
        has_one.clear();
        has_one.extend(self.bodies.iter().map(|body| members.all_joints.has_one(body.slot)));
        let per_mass = 1.0 / self.unit_mass;
        let mut tear = 0.0;
        for (number, (awake, outcome)) in (0..).zip(members.joints.iter().zip(&*self.joint_outcomes)) {
            let Some((_, joint)) = members.all_joints.at(awake.slot).filter(|_| !outcome.is_broken) else { continue };
            // A body that is not dynamic has yet to make the move that the user gave it.
            let start = |slot| if scene.is_dynamic(slot) { scene.position(slot) } else { scene.carry_start(slot) };
            let anchors = Anchors::new(joint, scene, start);
            let pair = [&self.bodies[awake.bodies[0] as usize], &self.bodies[awake.bodies[1] as usize]];
            let mass = 1.0 / (pair[0].inverse_mass + pair[1].inverse_mass);
            let force = joint.state.force.as_dvec2();
            let is_rod = joint.kind == JointKind::Distance;
            let is_rope = is_rod && !awake.bodies.contains(&GROUND) && anchors.gap != DVec2::ZERO;
            let mut total_wobble = if is_rope { 2.0 / (mass * anchors.gap.length()) } else { 0.0 };
            let mut before = [DVec3::ZERO; 2];
            for (side, body) in pair.into_iter().enumerate() {
                if awake.bodies[side] != GROUND {
                    before[side] = members.last_velocities[body.slot as usize].as_dvec3();
                    let is_free = awake.bodies[1 - side] == GROUND || has_one[awake.bodies[side] as usize];
                    stiffnesses[awake.bodies[side] as usize] +=
                        turning_stiffness(force, anchors.arms[side], if is_free { mass } else { 0.0 }, step.dt);
                    total_wobble += if is_free { 0.0 } else { wobble(body, anchors.arms[side]) };
                } else if let Some(slot) = joint.body(side) {
                    let velocity = scene.ground_velocity(slot, DVec2::ZERO, step.per_dt);
                    before[side] = velocity.extend(scene.ground_spin(slot).into());
                    self.summary.is_driven |= before[side] != DVec3::ZERO;
                }
            }
            let [a, b] = [f64::from(pair[0].extent), f64::from(pair[1].extent)];
            let situation = Situation {
                number,
                before,
                extent: if a > 0.0 && b > 0.0 { least(a, b) } else { most(a, b) },
                sway_damping: if is_rod { sway_damping(force, anchors.gap, mass, step.dt) } else { 0.0 },
                wobble: total_wobble,
                per_mass,
            };
            let member = Member::new(joint, &anchors, &situation, step);
            // Those with more than the two rows of a point are kept together.
            edges.push(Edge { bodies: awake.bodies, is_double: member.layout.used > 0b11 });
            listed.push(member);
            let opening = member.opening();
            tear += if opening > f64::from(pair[0].radius + pair[1].radius) { opening } else { 0.0 };
        }
        steady_spins(self.bodies, stiffnesses);
        if tear > 0.0 {
            brace_for_tear(&mut self.bodies[1..], tear, |body| members.all_joints.of_body(body.slot).next().is_some());
            listed.iter_mut().for_each(Member::stop_wobbling);
        }
    }
}

impl<T: Scalar> JointLanes<T> {
    /// Returns each row's load.
    #[inline(always)]
    fn fill<L: Lanes<T>>(&mut self, zero: L, members: &[&Member<T>; 8]) -> [L; MOST_ROWS] {
        let [ax, ay, bx, by] = gather!(zero, members, arms);
        self.span.arms = [[ax.lanes(), ay.lanes()], [bx.lanes(), by.lanes()]];
        let [gap_x, gap_y, axis_x, axis_y] = gather!(zero, members, gap_and_axis);
        self.span.gap = [gap_x.lanes(), gap_y.lanes()];
        self.span.axis = [axis_x.lanes(), axis_y.lanes()];
        let [x, y, spin, angle] = gather!(zero, members, before[0]);
        self.before[0] = [x.lanes(), y.lanes(), spin.lanes()];
        self.span.angle = angle.lanes();
        let [x, y, spin, stretch] = gather!(zero, members, before[1]);
        self.before[1] = [x.lanes(), y.lanes(), spin.lanes()];
        self.span.stretch = stretch.lanes();
        let [phase, ratio, speed, effort] = gather!(zero, members, drive);
        self.spring = [phase.lanes(), ratio.lanes()];
        self.motor = [speed.lanes(), effort.lanes()];
        let [min, max, length, angle] = gather!(zero, members, limits);
        self.limits = [min.lanes(), max.lanes()];
        self.tolerances = [length.lanes(), angle.lanes()];
        let [a, b, c, d] = gather!(zero, members, impulses[0]);
        let [e, f, sway_softness, wobble] = gather!(zero, members, impulses[1]);
        self.wobble = wobble.lanes();
        self.sway_softness = sway_softness.lanes();
        [a, b, c, d, e, f]
    }
}

#[inline(always)]
fn add_rows<T: Scalar, L: Lanes<T>>(
    (batch, lanes): (&JointBatch<T>, &JointLanes<T>),
    members: &[&Member<T>; 8],
    loads: [L; MOST_ROWS],
    (kernel_rows, rows): (&mut Vec<JointRow<T>>, &mut Vec<RowLanes<T>>),
) {
    let zero = loads[0].constant(0.0);
    let members = &members[..T::LANES];
    // Each holding row as the kernel has it, with the inverse of its compliance where it is a lock.
    let mut locks = [(Jacobian([zero; 4]), zero); HOLDING];
    for number in set_bits(members.iter().fold(0, |used, member| used | member.layout.used).into()) {
        let mut masks = [0; 3];
        for (lane, Member { layout, .. }) in members.iter().enumerate() {
            for (mask, rows) in masks.iter_mut().zip([layout.used, layout.locks, layout.angular]) {
                *mask |= (rows >> number & 1) << lane;
            }
        }
        let [used, is_lock, angular] = masks;
        let whole = lanes.span.jacobian(zero, number, zero.mask(angular));
        let mut own = whole;
        let mut shares = [zero.lanes(); HOLDING];
        for (&(lock, mass), share) in locks.iter().zip(&mut shares).take(number) {
            let taken = L::select(zero.below(mass), batch.coupling(own, lock) * mass, zero);
            for (own, lock) in own.0.iter_mut().zip(lock.0) {
                *own = *own - lock * taken;
            }
            *share = taken.lanes();
        }
        let compliance = batch.coupling(own, own);
        // A row of which only rounding is left is one that the joint's locks already hold.
        let least = (batch.coupling(whole, whole) * zero.constant(T::NOISE * T::NOISE)).most(zero.constant(T::TINIEST));
        let compliance = L::select(zero.mask(used) & least.below(compliance), compliance, zero);
        if number < HOLDING {
            locks[number] = (own, L::select(zero.mask(is_lock), compliance.inverse(), zero));
        }
        kernel_rows.push(JointRow { jacobian: own.lanes(), ..JointRow::default() });
        let load = loads[number].lanes();
        rows.push(RowLanes {
            shares,
            compliance: compliance.lanes(),
            load,
            number,
            locks: is_lock,
            angular,
            ..RowLanes::default()
        });
    }
}
