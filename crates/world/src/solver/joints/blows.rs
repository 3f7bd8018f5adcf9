//! Joints in an impact. Locks, motors, and limits that have been reached take their share of it, and springs take none.

use glam::{DMat3, DVec3};

use super::aims::{Aim, impulses, set_aims};
use super::layout::{HOLDING, LOWER_LIMIT, MOTOR, UPPER_LIMIT};
use super::prepare::{JointLanes, RowLanes};
use crate::base::buffer::refill;
use crate::base::simd::set_bits;
use crate::joints::MOST_ROWS;
use crate::solver::island::Island;
use crate::solver::lanes::{Lanes, Scalar, motion, vectorized};

impl<T: Scalar> JointLanes<T> {
    #[inline(always)]
    fn resists_blows<L: Lanes<T>>(&self, zero: L, row: &RowLanes<T>) -> L::Mask {
        let resists = match row.number {
            ..HOLDING => zero.mask(row.locks),
            MOTOR => zero.mask(u8::MAX),
            _ => !self.room(self.span.values(zero).of_row(row.number, zero.mask(row.angular)), row).1,
        };
        resists & zero.below(zero.load(&row.compliance))
    }
}

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    /// Works out a quadratic form for each body, or none if there are no joints. Given a blow's push and moment, it
    /// tells how much of the body's compliance its joints' rows would take away, each on its own.
    pub(in crate::solver) fn sum_bracing(&mut self) {
        let zero = self.zero;
        let bracing = &mut self.impacts.bracing;
        refill(bracing, if self.kernel.joints.is_empty() { 0 } else { self.bodies.len() }, DMat3::ZERO);
        vectorized!(zero, {
            for (batch, lanes) in self.kernel.joints.iter().zip(&self.joints.batches) {
                for row in &self.joints.rows[batch.rows.clone()] {
                    let jacobian = lanes.span.jacobian(zero, row.number, zero.mask(row.angular));
                    let compliances = batch.coupling(jacobian, jacobian).lanes();
                    let jacobians = jacobian.lanes();
                    for lane in set_bits(L::bits(lanes.resists_blows(zero, row))) {
                        let [x, y, arms @ ..] = jacobians.map(|field| field[lane].into());
                        let mass = self.unit_mass / compliances[lane].into();
                        for (bodies, arm) in batch.bodies.iter().zip(arms) {
                            let response = self.bodies[bodies[lane] as usize].response(DVec3::new(x, y, arm));
                            let [x, y, z] = response.to_array().map(|each| response * (each * mass));
                            bracing[bodies[lane] as usize] += DMat3::from_cols(x, y, z);
                        }
                    }
                }
            }
        });
    }

    /// Asks that an impact change no rate that is held, from what it was as the phase began. Returns the largest demand.
    pub(in crate::solver) fn aim_joint_blows(&mut self) -> f64 {
        self.load_velocities();
        let zero = self.zero;
        let kernel = &mut *self.kernel;
        vectorized!(zero, {
            let mut scale = zero;
            for (batch, lanes) in kernel.joints.iter().zip(&self.joints.batches) {
                let now = zero.gather_pair(&kernel.motions, &batch.bodies);
                let mut before = now;
                for (velocities, bodies) in before.iter_mut().zip(&batch.bodies) {
                    let mut own = [[T::default(); 4]; 8];
                    (0..T::LANES).for_each(|lane| own[lane] = motion(self.impacts.velocities[bodies[lane] as usize]));
                    let [x, y, spin, _] = zero.gather(|lane| &own[lane]);
                    *velocities = [x, y, spin];
                }
                let rows = &mut self.joints.rows[batch.rows.clone()];
                let mut aims = [Aim::none(zero); MOST_ROWS];
                for row in rows.iter_mut() {
                    let jacobian = lanes.span.jacobian(zero, row.number, zero.mask(row.angular));
                    let rate = jacobian.rate(lanes.with_ground(batch, before));
                    // A limit that is being left may stop being left.
                    let leaving = match row.number {
                        LOWER_LIMIT => rate.most(zero),
                        UPPER_LIMIT => rate.least(zero),
                        _ => zero,
                    };
                    row.blow = zero.lanes();
                    row.rate = jacobian.rate(before).lanes();
                    let demand = jacobian.rate(before) - jacobian.rate(now) - leaving;
                    let bounds = lanes.bounds(zero, row, lanes.resists_blows(zero, row));
                    aims[row.number] = Aim { demand, bounds, ..Aim::none(zero) };
                }
                let radius = zero.constant(kernel.radius);
                scale = scale.most(set_aims(aims, (&mut kernel.joint_rows[batch.rows.clone()], rows), radius));
            }
            scale.largest()
        })
    }

    /// Takes in what a phase has found. Returns its work at the rates that it held, which is no part of the impact's.
    pub(in crate::solver) fn take_joint_blows(&mut self) -> f64 {
        let zero = self.zero;
        let work = vectorized!(zero, {
            let mut work = zero;
            for batch in &self.kernel.joints {
                let rows = &mut self.joints.rows[batch.rows.clone()];
                let found = impulses(zero, &self.kernel.joint_rows[batch.rows.clone()], rows);
                for row in rows {
                    row.blow = found[row.number].lanes();
                    work = work + found[row.number] * zero.load(&row.rate);
                }
            }
            work.sum()
        });
        work * self.unit_mass
    }

    /// Counts a share of what the phase found as given.
    pub(in crate::solver) fn keep_joint_blows(&mut self, share: f64) {
        for row in &mut self.joints.rows {
            (0..T::LANES).for_each(|lane| row.given[lane] = row.given[lane] + row.blow[lane] * T::rounded(share));
        }
    }
}
