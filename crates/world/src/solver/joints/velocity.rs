//! What the velocity solve asks of the joints' rows.

use super::aims::{Aim, impulses, set_aims};
use super::layout::{HOLDING, LOWER_LIMIT, MOTOR, TORN};
use super::prepare::{JointLanes, RowLanes};
use super::span::Coordinates;
use super::spring::Spring;
use crate::base::StepContext;
use crate::joints::MOST_ROWS;
use crate::solver::island::Island;
use crate::solver::kernel::{Jacobian, JointBatch, JointRow, Pair};
use crate::solver::lanes::{Lanes, Scalar, vectorized};

/// Past this many radians in a step, a link's arc is made up for less and less, and not at all at twice as many. The tip
/// of a whip does not keep its spin for a step, and would pull on the rest as a motor does.
const FASTEST_LINK: f64 = 0.5;
/// The same for a body that is no link.
const FASTEST_PENDULUM: f64 = 1.0;
/// The share of a gap that a loaded row closes in a step. A net of thousands is never solved outright, and sags further
/// than displacements can lift. At three times as much, a bridge of 160 planks began to bounce.
const MENDING: f64 = 1.0 / 48.0;
/// That gives no more than this share of the speed that the load does, so a gap that has another cause gives none.
const MOST_MENDING: f64 = 1.0 / 16.0;
/// A load that would turn a link this many radians in a step halves what is made up of its arc. In a jam, no load can
/// make it up, and the load would grow for ever.
const JAMMED: f64 = 96.0;
/// How much of its caution a row uses against changing its load. With none, the pull of a straight bridge runs away.
const CAUTION: f64 = 1.0 / 32.0;
/// A motor that gives this share of its most effort has stalled, and does not keep its island awake.
const EXHAUSTED: f64 = 0.999;

/// A row's coordinate as the step begins.
#[derive(Clone, Copy)]
struct Course<L> {
    value: L,
    last_rate: L,
    /// How much more than its rate says it will change.
    curve: L,
    /// The same for the whole gap.
    gap_curve: L,
}

impl<T: Scalar> JointLanes<T> {
    /// Returns the curve that the step will give the coordinates, as far as can be told before it is solved.
    ///
    /// An anchor goes round an arc and not along its tangent. Making up for that, as SHAKE does, keeps a pendulum's energy.
    #[inline(always)]
    fn expected_curve<L: Lanes<T>>(
        &self,
        (batch, kernel_rows): (&JointBatch<T>, &[JointRow<T>]),
        rows: &[RowLanes<T>],
        mut velocities: Pair<L>,
        step: &StepContext,
    ) -> Coordinates<L> {
        let dt = velocities[0][0].constant(step.dt);
        let zero = dt.constant(0.0);
        let is_link = zero.mask(self.links);
        let per_fastest = L::select(is_link, zero.constant(1.0 / FASTEST_LINK), zero.constant(1.0 / FASTEST_PENDULUM));
        let last = self.span.curve(trusted(self.before(zero), dt * per_fastest), dt);
        if L::bits(!is_link & zero.below(batch.compliance(zero))) == 0 {
            return last;
        }
        // A joint on its own tells the next velocities. With the last, a rod of half a metre loses 2.6% of its swing a minute.
        let values = self.span.values(zero);
        let mut rates = [zero; HOLDING];
        for (kernel_row, row) in kernel_rows.iter().zip(rows) {
            let jacobian = Jacobian::load(zero, &kernel_row.jacobian);
            let mut impulse = zero.load(&row.load);
            if row.number < HOLDING {
                let is_angular = zero.mask(row.angular);
                let last_rate = self.span.jacobian(zero, row.number, is_angular).rate(self.before(zero));
                let course =
                    Course { value: values.of_row(row.number, is_angular), last_rate, curve: zero, gap_curve: zero };
                let [soft_rate, softness] = self.give(row, course, batch.compliance(zero), step);
                let is_lock = zero.mask(row.locks);
                let mut rate = L::select(is_lock, -last.of_row(row.number, is_angular) / dt, soft_rate);
                for (earlier, share) in rates.iter().zip(&row.shares) {
                    rate = rate - *earlier * zero.load(share);
                }
                rates[row.number] = rate;
                let mass = (zero.load(&row.compliance) + L::select(is_lock, zero, softness)).inverse();
                impulse = (rate - jacobian.rate(velocities)) * mass;
            }
            batch.apply(&mut velocities, jacobian, L::select(zero.below(zero.load(&row.compliance)), impulse, zero));
        }
        let next = self.span.curve(trusted(velocities, dt * per_fastest), dt);
        // Contacts may yet stop the body, so one at rest must have no curve.
        let most = L::select(is_link, zero, last.along.abs() + last.across.abs());
        Coordinates {
            along: last.along + (next.along - last.along).most(-most).least(most),
            across: last.across + (next.across - last.across).most(-most).least(most),
            angle: zero,
        }
    }

    /// Returns the rate and the softness that keep a lock shut, or a limit from being passed.
    #[inline(always)]
    fn hold<L: Lanes<T>>(&self, row: &RowLanes<T>, course: Course<L>, step: &StepContext) -> [L; 2] {
        let zero = course.value.constant(0.0);
        let per_dt = zero.constant(step.per_dt);
        let load = zero.load(&row.load);
        let strain =
            L::select(zero.mask(row.angular), zero, load.abs() * zero.load(&self.wobble) * zero.constant(step.dt));
        let jam = strain * zero.constant(1.0 / JAMMED);
        let trust = (zero.constant(1.0) + jam * jam).inverse();
        let mut rate = -course.curve * per_dt * trust;

        let mut error = -course.value;
        if row.number >= HOLDING {
            let has_room;
            (error, has_room) = self.room(course.value, row);
            rate = rate + L::select(has_room, error * per_dt, zero);
        }
        let tolerance = self.tolerance(zero, row);
        let widest = tolerance * zero.constant(TORN);
        let excess = error.most(-widest).least(widest) - error.most(-tolerance).least(tolerance);
        let most = load * zero.load(&row.compliance) * zero.constant(MOST_MENDING);
        let mending = (excess * per_dt * zero.constant(MENDING)).most(most.least(zero)).least(most.most(zero));

        // The softness acts on the change of the load alone, so a steady one does not creep.
        let gap = course.gap_curve + mending.abs() * zero.constant(step.dt);
        let softness = self.caution(gap * zero.constant(CAUTION), row);
        [rate + mending + softness * load, softness]
    }

    /// Asks of a motor no more than its limits allow. Otherwise the two would push against each other ever harder.
    #[inline(always)]
    fn stop_motor_at_limits<L: Lanes<T>>(&mut self, rows: &[RowLanes<T>], aims: &mut [Aim<L>; MOST_ROWS]) {
        let Some(motor) = rows.iter().find(|row| row.number == MOTOR) else { return };
        let zero = aims[MOTOR].demand.constant(0.0);
        for limit in rows.iter().filter(|row| row.number >= LOWER_LIMIT) {
            let Aim { demand, bounds, .. } = aims[limit.number];
            let own = aims[MOTOR].demand;
            let is_past = if limit.number == LOWER_LIMIT { own.below(demand) } else { demand.below(own) };
            // A wheel's limits are on another coordinate than its motor.
            let stops = is_past & bounds[0].below(bounds[1]) & !zero.mask(motor.angular ^ limit.angular);
            aims[MOTOR].demand = L::select(stops, demand, own);
            self.motor[0] = L::select(stops, zero, zero.load(&self.motor[0])).lanes();
        }
    }

    /// Returns the rate and the softness of a holding row that is no lock: a spring, or the damper across a rod.
    #[inline(always)]
    fn give<L: Lanes<T>>(&self, row: &RowLanes<T>, course: Course<L>, per_mass: L, step: &StepContext) -> [L; 2] {
        let zero = per_mass.constant(0.0);
        let compliance = zero.load(&row.compliance);
        let spring = Spring {
            phase: zero.load(&self.spring[0]),
            damping_ratio: zero.load(&self.spring[1]),
            // A mass that changed with the pose would make a spring that does work.
            per_mass: L::select(zero.mask(row.angular), compliance, per_mass),
            compliance,
        };
        let [rate, softness] = spring.soften(course.value, course.last_rate, step);
        let is_sway = zero.mask(if row.number == 0 { self.span.rods } else { 0 });
        [L::select(is_sway, zero, rate), L::select(is_sway, zero.load(&self.sway_softness), softness)]
    }
}

/// Fades out the spins that are from one to two times the inverse of `per_fastest`.
#[inline(always)]
fn trusted<T: Scalar, L: Lanes<T>>(mut velocities: Pair<L>, per_fastest: L) -> Pair<L> {
    let one = per_fastest.constant(1.0);
    for [_, _, spin] in &mut velocities {
        *spin = *spin * (one + one - spin.abs() * per_fastest).most(one.constant(0.0)).least(one);
    }
    velocities
}

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// The kernel must hold the velocities. Returns the largest demand.
    pub(in crate::solver) fn aim_joint_velocities(&mut self) -> f64 {
        let Self { zero, step, .. } = *self;
        let kernel = &mut *self.kernel;
        if kernel.joints.is_empty() {
            return 0.0;
        }
        vectorized!(zero, {
            let mut scale = zero;
            for (batch, lanes) in kernel.joints.iter().zip(&mut self.joints.batches) {
                let velocities = lanes.with_ground(batch, zero.gather_pair(&kernel.motions, &batch.bodies));
                let before = lanes.before(zero);
                let values = lanes.span.values(zero);
                let rows = &mut self.joints.rows[batch.rows.clone()];
                let own = (batch, &kernel.joint_rows[batch.rows.clone()]);
                let curve = lanes.expected_curve(own, rows, velocities, step);
                let mut aims = [Aim::none(zero); MOST_ROWS];
                for row in rows.iter_mut() {
                    let is_angular = zero.mask(row.angular);
                    let jacobian = lanes.span.jacobian(zero, row.number, is_angular);
                    let course = Course {
                        value: values.of_row(row.number, is_angular),
                        last_rate: jacobian.rate(before),
                        curve: curve.of_row(row.number, is_angular),
                        gap_curve: curve.along.abs() + curve.across.abs(),
                    };
                    let [mut rate, mut softness] = if row.number == MOTOR {
                        [zero.load(&lanes.motor[0]), zero]
                    } else {
                        lanes.hold(row, course, step)
                    };
                    let gives = zero.below(zero.load(&row.compliance)) & !zero.mask(row.locks);
                    if row.number < HOLDING && L::bits(gives) != 0 {
                        let soft = lanes.give(row, course, batch.compliance(zero), step);
                        rate = L::select(gives, soft[0], rate);
                        softness = L::select(gives, soft[1], softness);
                    }
                    row.rate = jacobian.rate(velocities).lanes();
                    let demand = rate - zero.load(&row.rate);
                    let bounds = lanes.bounds(zero, row, zero.mask(u8::MAX));
                    aims[row.number] = Aim { demand, bounds, softness, impulse: zero.load(&row.load) };
                }
                lanes.stop_motor_at_limits(rows, &mut aims);
                let radius = zero.constant(kernel.radius);
                scale = scale.most(set_aims(aims, (&mut kernel.joint_rows[batch.rows.clone()], rows), radius));
            }
            scale.largest()
        })
    }

    /// Takes in what the velocity solve has found, if there was one.
    pub(in crate::solver) fn take_joint_loads(&mut self, has_solved: bool) {
        let zero = self.zero;
        vectorized!(zero, {
            for (batch, lanes) in self.kernel.joints.iter().zip(&self.joints.batches) {
                let rows = &mut self.joints.rows[batch.rows.clone()];
                let found = impulses(zero, &self.kernel.joint_rows[batch.rows.clone()], rows);
                for row in rows {
                    let load = if has_solved { found[row.number] } else { zero };
                    let given = zero.load(&row.given) + load;
                    row.load = load.lanes();
                    row.given = given.lanes();
                    if row.number == MOTOR {
                        let is_on =
                            zero.below(zero.load(&lanes.motor[0]).abs()) & zero.below(zero.load(&row.compliance));
                        let has_strength = given.abs().below(zero.load(&lanes.motor[1]) * zero.constant(EXHAUSTED));
                        self.summary.is_driven |= L::bits(is_on & has_strength) != 0;
                    }
                }
            }
        });
    }
}
