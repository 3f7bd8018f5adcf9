//! One projected Gauss-Seidel update, for a batch of joints that share no body.
//!
//! Each row finds an impulse `λ` within its bounds such that `K λ + softness λ = demand`, wherever it is at no bound.

use std::ops::Range;

use super::rows::{Line, Pair, Progress, Rows};
use crate::solver::lanes::{Lanes, Motion, Scalar};

/// `[x, y, arm_a, arm_b]`: a row's rate is `[x, y] · (v_b - v_a) + arm_b ω_b - arm_a ω_a`.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Jacobian<L>(pub [L; 4]);

impl<L: Copy> Jacobian<L> {
    #[inline(always)]
    pub fn load<T: Scalar>(zero: L, [x, y, a, b]: &[T::Array; 4]) -> Self
    where
        L: Lanes<T>,
    {
        Self([zero.load(x), zero.load(y), zero.load(a), zero.load(b)])
    }

    #[inline(always)]
    pub fn lanes<T: Scalar>(self) -> [T::Array; 4]
    where
        L: Lanes<T>,
    {
        [self.0[0].lanes(), self.0[1].lanes(), self.0[2].lanes(), self.0[3].lanes()]
    }

    #[inline(always)]
    pub fn rate<T: Scalar>(self, [a, b]: Pair<L>) -> L
    where
        L: Lanes<T>,
    {
        let [x, y, arm_a, arm_b] = self.0;
        (b[0] - a[0]) * x + (b[1] - a[1]) * y + (b[2] * arm_b - a[2] * arm_a)
    }
}

/// An empty lane has no masses, and joins the ground to itself.
#[derive(Clone, Default)]
#[repr(C, align(32))]
pub(in crate::solver) struct JointBatch<T: Scalar> {
    pub bodies: [T::Indices; 2],
    pub inverse_mass: [T::Array; 2],
    pub inverse_inertia: [T::Array; 2],
    /// Among the island's [`JointRow`]s: one for each that any lane has.
    pub rows: Range<usize>,
}

/// A one-dimensional constraint for each lane. One that is left out has no mass.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(in crate::solver) struct JointRow<T: Scalar> {
    pub jacobian: [T::Array; 4],
    pub rows: Rows<T>,
    pub softness: T::Array,
    /// The least and the most impulse.
    pub bounds: [T::Array; 2],
}

impl<T: Scalar> JointBatch<T> {
    #[inline(always)]
    pub(super) fn warm_start<L: Lanes<T>>(&self, zero: L, rows: &[JointRow<T>], motions: &mut [Motion<T>]) {
        let mut pair = zero.gather_pair(motions, &self.bodies);
        for row in &rows[self.rows.clone()] {
            self.apply(&mut pair, Jacobian::load(zero, &row.jacobian), zero.load(&row.rows.impulse));
        }
        L::scatter_pair(pair, motions, &self.bodies);
    }

    #[inline(always)]
    pub(super) fn relax<L: Lanes<T>>(
        &self,
        [zero, momentum, radius]: [L; 3],
        rows: &mut [JointRow<T>],
        motions: &mut [Motion<T>],
        progress: &mut Progress<L>,
    ) {
        let before = zero.gather_pair(motions, &self.bodies);
        let mut pair = before;
        let mut energy = zero;
        for row in &mut rows[self.rows.clone()] {
            let start = row.rows.extrapolate(momentum);
            let jacobian = Jacobian::load(zero, &row.jacobian);
            let mass = zero.load(&row.rows.mass);
            let wanted = row.residual(jacobian.rate(pair), start) * mass;
            let change = wanted.most(zero.load(&row.bounds[0]) - start).least(zero.load(&row.bounds[1]) - start);
            row.rows.impulse = (start + change).lanes();
            self.apply(&mut pair, jacobian, change);
            if T::LANES == 1 {
                energy = energy + change * change * mass.inverse();
            }
        }
        L::scatter_pair(pair, motions, &self.bodies);

        let mut change = zero;
        for (now, before) in pair.into_iter().zip(before) {
            change =
                change + (now[0] - before[0]).abs() + (now[1] - before[1]).abs() + (now[2] - before[2]).abs() * radius;
        }
        progress.note(change, energy);
    }

    /// Adds the batch to the sums of a line search, from the `previous` motions and impulses or else from none.
    #[inline(always)]
    pub(super) fn measure<L: Lanes<T>>(
        &self,
        zero: L,
        rows: &[JointRow<T>],
        (motions, previous): (&[Motion<T>], Option<&[Motion<T>]>),
        line: &mut Line<L>,
    ) {
        let now = zero.gather_pair(motions, &self.bodies);
        let before =
            if let Some(previous) = previous { zero.gather_pair(previous, &self.bodies) } else { [[zero; 3]; 2] };
        for row in &rows[self.rows.clone()] {
            let jacobian = Jacobian::load(zero, &row.jacobian);
            let impulse = zero.load(&row.rows.impulse);
            let change = row.rows.change(zero, previous.is_none());
            let rate = jacobian.rate(now);
            let stiffening = rate - jacobian.rate(before) + zero.load(&row.softness) * change;
            line.slopes[0] = line.slopes[0] + change * row.residual(rate, impulse);
            line.curvatures[0] = line.curvatures[0] + change * stiffening;
            let bound = L::select(change.below(zero), zero.load(&row.bounds[0]), zero.load(&row.bounds[1]));
            let share = (change / (bound - impulse)).abs();
            line.shrinking = line.shrinking.most(L::select(zero.below(change.abs()), share, zero));
        }
    }

    /// Returns how much a unit impulse along one Jacobian changes the rate along another.
    #[inline(always)]
    pub fn coupling<L: Lanes<T>>(&self, Jacobian(first): Jacobian<L>, Jacobian(second): Jacobian<L>) -> L {
        let any = first[0];
        self.compliance(any) * (first[0] * second[0] + first[1] * second[1])
            + any.load(&self.inverse_inertia[0]) * first[2] * second[2]
            + any.load(&self.inverse_inertia[1]) * first[3] * second[3]
    }

    /// Returns the sum of the inverse masses.
    #[inline(always)]
    pub fn compliance<L: Lanes<T>>(&self, any: L) -> L {
        any.load(&self.inverse_mass[0]) + any.load(&self.inverse_mass[1])
    }

    #[inline(always)]
    pub fn apply<L: Lanes<T>>(&self, pair: &mut Pair<L>, Jacobian(jacobian): Jacobian<L>, impulse: L) {
        for (side, impulse) in [(0, -impulse), (1, impulse)] {
            let push = impulse * impulse.load(&self.inverse_mass[side]);
            let twist = impulse * (jacobian[2 + side] * impulse.load(&self.inverse_inertia[side]));
            let [x, y, angle] = pair[side];
            pair[side] = [x + push * jacobian[0], y + push * jacobian[1], angle + twist];
        }
    }
}

impl<T: Scalar> JointRow<T> {
    #[inline(always)]
    fn residual<L: Lanes<T>>(&self, rate: L, impulse: L) -> L {
        rate.load(&self.rows.demand) - rate - rate.load(&self.softness) * impulse
    }
}
