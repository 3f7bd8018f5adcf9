//! What a solve leaves in each joint: its force, its angle, and the loads from which the next one starts.

use glam::DVec2;

use crate::joints::{JointState, MOST_ROWS};
use crate::solver::island::Island;
use crate::solver::kernel::Jacobian;
use crate::solver::lanes::{Lanes, Scalar, vectorized};
use crate::surface::held_within;

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    pub(in crate::solver) fn report_joints(&mut self) {
        if self.kernel.joints.is_empty() {
            return;
        }
        let zero = self.zero;
        let per_impulse = self.unit_mass / self.step.kick_time;
        let rounded = |value: f64| held_within(value, f32::MAX.into()) as f32;
        let batches = self.kernel.joints.iter().zip(&self.joints.batches).zip(self.joints.order.chunks_exact(T::LANES));
        vectorized!(zero, {
            for ((batch, lanes), order) in batches {
                let mut total = [zero; 3];
                let mut loads = [zero.lanes(); MOST_ROWS];
                for row in &self.joints.rows[batch.rows.clone()] {
                    let is_angular = zero.mask(row.angular);
                    let Jacobian([x, y, ..]) = lanes.span.jacobian(zero, row.number, is_angular);
                    let given = zero.load(&row.given);
                    total = [total[0] + x * given, total[1] + y * given, total[2] + L::select(is_angular, given, zero)];
                    loads[row.number] = row.load;
                }
                let total = [total[0].lanes(), total[1].lanes(), total[2].lanes()];
                for (lane, &at) in order.iter().enumerate() {
                    let Some(member) = self.joints.members.get(at as usize) else { break };
                    let force_of = |impulses: &T::Array| impulses[lane].into() * per_impulse;
                    let force = DVec2::new(force_of(&total[0]), force_of(&total[1]));
                    let outcome = &mut self.joint_outcomes[member.number as usize];
                    outcome.state = JointState {
                        angle: rounded(lanes.next_angle[lane].into()),
                        force: [rounded(force.x), rounded(force.y)].into(),
                        torque: rounded(force_of(&total[2])),
                        loads: std::array::from_fn(|row| rounded(force_of(&loads[row]))),
                    };
                    let limit = f64::from(member.break_force.abs());
                    outcome.strain =
                        if force.length_squared() > limit * limit { (force.length() / limit) as f32 } else { 0.0 };
                }
            }
        });
    }
}
