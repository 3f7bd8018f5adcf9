//! What the displacement solve asks of the joints' rows: that the step end with each closed, and within its limits.

use super::aims::{Aim, set_aims};
use super::layout::{HOLDING, MOTOR, TORN};
use crate::joints::MOST_ROWS;
use crate::solver::displacement::Need;
use crate::solver::island::Island;
use crate::solver::lanes::{Lanes, Scalar, vectorized};

/// A joint that is open by this many of its tolerances, which is a skin, keeps its island from an early sleep.
const SQUEEZED: f64 = 16.0;
/// At 1 a link turns just as far past straight as it was short of it, and a bridge keeps its kinks.
const CAUTION: f64 = 4.0;

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// The kernel must hold the velocities.
    pub(in crate::solver) fn aim_joint_displacements(&mut self) -> Need {
        let Self { zero, step, .. } = *self;
        let kernel = &mut *self.kernel;
        if kernel.joints.is_empty() {
            return Need { is_any: false, tolerance: f64::INFINITY };
        }
        vectorized!(zero, {
            let dt = zero.constant(step.dt);
            let radius = zero.constant(kernel.radius);
            let infinity = zero.constant(f64::INFINITY);
            let mut open = 0;
            let mut torn = zero;
            let mut least_tolerance = infinity;
            for (batch, lanes) in kernel.joints.iter().zip(&mut self.joints.batches) {
                let velocities = lanes.with_ground(batch, zero.gather_pair(&kernel.motions, &batch.bodies));
                let values = lanes.span.values(zero);
                let curve = lanes.span.curve(velocities, dt);
                lanes.next_angle = (values.angle + (velocities[1][2] - velocities[0][2]) * dt).lanes();
                let is_there = zero.below(batch.compliance(zero));
                least_tolerance = least_tolerance.least(L::select(is_there, zero.load(&lanes.tolerances[0]), infinity));
                let rows = &self.joints.rows[batch.rows.clone()];
                let mut aims = [Aim::none(zero); MOST_ROWS];
                let mut gap = zero;
                for row in rows.iter().filter(|row| row.number != MOTOR) {
                    let is_angular = zero.mask(row.angular);
                    let travel = lanes.span.jacobian(zero, row.number, is_angular).rate(velocities) * dt;
                    let end = values.of_row(row.number, is_angular) + (travel + curve.of_row(row.number, is_angular));
                    let (demand, acts) = match row.number {
                        ..HOLDING => (-end, zero.mask(row.locks)),
                        _ => (lanes.room(end, row).0, zero.mask(u8::MAX)),
                    };
                    let aim = &mut aims[row.number];
                    *aim = Aim { demand, bounds: lanes.bounds(zero, row, acts), ..Aim::none(zero) };
                    let error = aim.shortfall();
                    let tolerance = lanes.tolerance(zero, row);
                    open |= L::bits(tolerance.below(error));
                    self.summary.is_squeezed |= L::bits((tolerance * zero.constant(SQUEEZED)).below(error)) != 0;
                    let is_torn = (tolerance * zero.constant(TORN)).below(error);
                    torn = torn + L::select(is_torn, L::select(is_angular, error * radius, error), zero);
                    gap = gap + L::select(is_angular, zero, error);
                    if row.number == 0 && lanes.span.rods != 0 {
                        // Undamped, a taut rope would be pulled straight by far too much.
                        let is_rod = zero.mask(lanes.span.rods);
                        aim.demand = L::select(is_rod, zero, demand);
                        aim.softness = zero.load(&lanes.sway_softness);
                        aim.bounds = lanes.bounds(zero, row, acts | is_rod);
                    }
                }
                for row in rows {
                    let aim = &mut aims[row.number];
                    aim.softness = aim.softness + lanes.caution(gap * zero.constant(CAUTION), row);
                }
                set_aims(aims, (&mut kernel.joint_rows[batch.rows.clone()], rows), radius);
            }
            self.summary.joint_gap = torn.sum();
            Need { is_any: open != 0, tolerance: least_tolerance.smallest() / SQUEEZED }
        })
    }
}
