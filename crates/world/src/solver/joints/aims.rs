//! Hands what a stage asks of a batch's rows to the kernel, and takes their impulses back.

use super::layout::{LOWER_LIMIT, MOTOR, UPPER_LIMIT};
use super::prepare::{JointLanes, RowLanes};
use crate::joints::MOST_ROWS;
use crate::solver::kernel::JointRow;
use crate::solver::lanes::{Lanes, Scalar};

/// What one solve asks of a row.
#[derive(Clone, Copy)]
pub(super) struct Aim<L> {
    /// The change of its rate, or of its coordinate.
    pub demand: L,
    /// The least and the most impulse. Where both are 0, the row is left out.
    pub bounds: [L; 2],
    pub softness: L,
    /// Where the search starts.
    pub impulse: L,
}

impl<L: Copy> Aim<L> {
    #[inline(always)]
    pub fn none(zero: L) -> Self {
        Self { demand: zero, bounds: [zero; 2], softness: zero, impulse: zero }
    }

    /// Returns the size of the demand, where the bounds let an impulse meet it.
    #[inline(always)]
    pub fn shortfall<T: Scalar>(&self) -> L
    where
        L: Lanes<T>,
    {
        let zero = self.demand.constant(0.0);
        let room = L::select(zero.below(self.demand), self.bounds[1], -self.bounds[0]);
        L::select(zero.below(room), self.demand.abs(), zero)
    }
}

impl<T: Scalar> JointLanes<T> {
    /// Returns the bounds of a row's impulse, in the lanes where it acts.
    #[inline(always)]
    pub fn bounds<L: Lanes<T>>(&self, zero: L, row: &RowLanes<T>, acts: L::Mask) -> [L; 2] {
        let infinity = zero.constant(f64::INFINITY);
        let [lower, upper] = match row.number {
            LOWER_LIMIT => [zero, infinity],
            UPPER_LIMIT => [-infinity, zero],
            MOTOR => {
                let [most, given] = [zero.load(&self.motor[1]), zero.load(&row.given)];
                [(-most - given).least(zero), (most - given).most(zero)]
            }
            _ => [-infinity, infinity],
        };
        let acts = acts & zero.below(zero.load(&row.compliance));
        [L::select(acts, lower, zero), L::select(acts, upper, zero)]
    }

    #[inline(always)]
    pub fn tolerance<L: Lanes<T>>(&self, zero: L, row: &RowLanes<T>) -> L {
        L::select(zero.mask(row.angular), zero.load(&self.tolerances[1]), zero.load(&self.tolerances[0]))
    }

    /// Returns the softness that keeps a chain from overshooting, when it is asked to close a gap of this size.
    #[inline(always)]
    pub fn caution<L: Lanes<T>>(&self, gap: L, row: &RowLanes<T>) -> L {
        let softness = (gap * gap.load(&self.wobble)).least(gap.load(&row.compliance));
        L::select(gap.mask(row.angular), gap.constant(0.0), softness)
    }

    /// Returns how far a limit's coordinate may still go, and whether that is more than nothing.
    #[inline(always)]
    pub fn room<L: Lanes<T>>(&self, value: L, row: &RowLanes<T>) -> (L, L::Mask) {
        let room = value.load(&self.limits[row.number - LOWER_LIMIT]) - value;
        (room, self.tolerance(value, row).below(if row.number == LOWER_LIMIT { -room } else { room }))
    }
}

/// Writes a batch's aims as the kernel needs them. Returns the largest demand that an impulse may meet.
#[inline(always)]
pub(super) fn set_aims<T: Scalar, L: Lanes<T>>(
    mut aims: [Aim<L>; MOST_ROWS],
    (kernel_rows, rows): (&mut [JointRow<T>], &[RowLanes<T>]),
    radius: L,
) -> L {
    let zero = radius.constant(0.0);
    let fastest = zero.constant(T::FASTEST);
    let mut scale = zero;
    for row in rows {
        let aim = &mut aims[row.number];
        aim.demand = L::select(aim.bounds[0].below(aim.bounds[1]), aim.demand.most(-fastest).least(fastest), zero);
        aim.impulse = aim.impulse.most(aim.bounds[0]).least(aim.bounds[1]);
        scale = scale.most(L::select(zero.mask(row.angular), aim.shortfall() * radius, aim.shortfall()));
        let Aim { mut demand, impulse, .. } = *aim;
        for (lock, share) in aims.iter_mut().zip(&row.shares).take(row.number) {
            demand = demand - lock.demand * zero.load(share);
            lock.impulse = lock.impulse + impulse * zero.load(share);
        }
        aims[row.number].demand = demand;
    }
    for (kernel_row, row) in kernel_rows.iter_mut().zip(rows) {
        let Aim { demand, bounds, softness, impulse } = aims[row.number];
        let acts = bounds[0].below(bounds[1]);
        kernel_row.rows.aim(demand, impulse);
        kernel_row.rows.mass = L::select(acts, (zero.load(&row.compliance) + softness).inverse(), zero).lanes();
        kernel_row.softness = L::select(acts, softness, zero).lanes();
        kernel_row.bounds = [bounds[0].lanes(), bounds[1].lanes()];
    }
    scale
}

/// Returns, by the row's number, the impulses that the last solve found for a batch.
#[inline(always)]
pub(super) fn impulses<T: Scalar, L: Lanes<T>>(
    zero: L,
    kernel_rows: &[JointRow<T>],
    rows: &[RowLanes<T>],
) -> [L; MOST_ROWS] {
    let mut impulses = [zero; MOST_ROWS];
    for (kernel_row, row) in kernel_rows.iter().zip(rows).rev() {
        let impulse = impulses[row.number] + zero.load(&kernel_row.rows.impulse);
        impulses[row.number] = impulse;
        for (lock, share) in impulses.iter_mut().zip(&row.shares).take(row.number) {
            *lock = *lock - impulse * zero.load(share);
        }
    }
    impulses
}
