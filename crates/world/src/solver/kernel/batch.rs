//! One projected Gauss-Seidel update, for a batch of constraints that share no body.
//!
//! With `K = J M⁻¹ Jᵀ`, it finds impulses `λ ≥ 0` on the normal rows such that `K λ ≥ demand`, with equality wherever
//! `λ > 0`. Both points are solved at once. Friction and rolling resistance follow, each within its share of `λ`.

use super::lanes::{Lanes, Motion, Scalar};
use crate::solver::constraint::{ROLLING, TANGENT};

/// Two points so close together that less than this share of the second row is its own are solved as if it were this.
const LEAST_INDEPENDENCE: f64 = 1.0 / 1024.0;

/// Which terms an island needs. The rest are neither computed nor read.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    pub turning: bool,
    pub friction: bool,
    pub rolling: bool,
}

/// One row of each constraint in a batch.
#[derive(Clone, Copy)]
pub(super) struct Rows<T, const N: usize> {
    /// The change of relative motion that is asked for.
    pub demand: [T; N],
    pub impulse: [T; N],
    /// The impulse one pass earlier.
    pub previous: [T; N],
    /// The impulse that changes the relative motion by 1, or 0 for a row that is not there.
    pub mass: [T; N],
}

/// `N` constraints, field by field. An empty lane is all zeros, and joins the ground to itself.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Batch<T, const N: usize> {
    pub bodies: [[u32; N]; 2],
    pub normal: [[T; N]; 2],
    pub inverse_mass: [[T; N]; 2],
    pub rows: [Rows<T, N>; 4],
    pub friction: [T; N],
    pub inverse_inertia: [[T; N]; 2],
    pub arms: [[[T; N]; 2]; 3],
    /// How an impulse at one point moves the other.
    coupling: [T; N],
    /// The second point's mass while the first is held.
    block_mass: [T; N],
    pub rolling: [T; N],
}

/// What a pass changed, lane by lane.
pub(super) struct Progress<L> {
    /// Twice the energy of the changes.
    pub energy: L,
    /// The largest change of a relative motion.
    pub largest: L,
}

/// Sums that tell how far to go on along the last change of the impulses.
pub(super) struct Line<L> {
    /// Over the normal rows, and over the others.
    pub slopes: [L; 2],
    pub curvatures: [L; 2],
    /// The largest share of any normal impulse that the last change took away.
    pub shrinking: L,
}

impl<T: Scalar, const N: usize> Default for Batch<T, N> {
    fn default() -> Self {
        let zero = [T::default(); N];
        Self {
            bodies: [[0; N]; 2],
            normal: [zero; 2],
            inverse_mass: [zero; 2],
            rows: [Rows { demand: zero, impulse: zero, previous: zero, mass: zero }; 4],
            friction: zero,
            inverse_inertia: [zero; 2],
            arms: [[zero; 2]; 3],
            coupling: zero,
            block_mass: zero,
            rolling: zero,
        }
    }
}

// Everything here is inlined into the function that was compiled for the processor's vectors.
impl<T: Scalar, const N: usize> Batch<T, N> {
    /// Works out the masses. The second row's must already be 1 for a point that is there, and 0 for one that is not.
    #[inline(always)]
    pub fn prepare<L: Lanes<T, N>>(&mut self, zero: L, terms: Terms) {
        let linear = zero.load(&self.inverse_mass[0]) + zero.load(&self.inverse_mass[1]);
        if !terms.turning {
            self.rows[0].mass = inverse(linear, zero).lanes();
            self.rows[TANGENT].mass = self.rows[0].mass;
            return;
        }
        let first = inverse(linear + self.angular(zero, 0, 0), zero);
        let second = linear + self.angular(zero, 1, 1);
        let coupling = linear + self.angular(zero, 0, 1);
        let least = second * zero.load(&[T::rounded(LEAST_INDEPENDENCE); N]);
        let is_there = zero.load(&self.rows[1].mass);
        self.rows[0].mass = first.lanes();
        self.rows[1].mass = (is_there * inverse(second, zero)).lanes();
        self.coupling = coupling.lanes();
        self.block_mass = (is_there * inverse((second - coupling * coupling * first).most(least), zero)).lanes();
        self.rows[TANGENT].mass = inverse(linear + self.angular(zero, TANGENT, TANGENT), zero).lanes();
        let turning = zero.load(&self.inverse_inertia[0]) + zero.load(&self.inverse_inertia[1]);
        self.rows[ROLLING].mass = inverse(turning, zero).lanes();
    }

    /// Adds what the impulses do to the motions.
    #[inline(always)]
    pub fn warm_start<L: Lanes<T, N>>(&self, zero: L, terms: Terms, motions: &mut [Motion<T>]) {
        let mut pair = self.gather(zero, motions);
        let mut along = zero.load(&self.rows[0].impulse);
        if terms.turning {
            along = along + zero.load(&self.rows[1].impulse);
            for row in 0..=TANGENT {
                self.turn(&mut pair, row, zero.load(&self.rows[row].impulse));
            }
            let rolling = zero.load(&self.rows[ROLLING].impulse);
            self.twist(&mut pair, [rolling; 2]);
        }
        self.push(&mut pair, along, zero.load(&self.rows[TANGENT].impulse));
        self.scatter(pair, motions);
    }

    /// Updates the impulses. They first go on by `momentum` times their last change, as the motions already have.
    #[inline(always)]
    pub fn relax<L: Lanes<T, N>>(
        &mut self,
        zero: L,
        terms: Terms,
        momentum: L,
        motions: &mut [Motion<T>],
        progress: &mut Progress<L>,
    ) {
        let mut pair = self.gather(zero, motions);
        let spins = [pair[0][2], pair[1][2]];
        let [along, across] = self.linear(pair);

        let first = self.rows[0].extrapolate(momentum);
        let mut residual = zero.load(&self.rows[0].demand) - along;
        let mass = zero.load(&self.rows[0].mass);
        let (pushed, load) = if terms.turning {
            let second = self.rows[1].extrapolate(momentum);
            let coupling = zero.load(&self.coupling);
            residual = residual - self.turning(pair, 0);
            let other = zero.load(&self.rows[1].demand) - along - self.turning(pair, 1);
            // Clamping the second unknown of the free solution, and then solving each row in turn, is exact.
            let guess = ((other - coupling * mass * residual) * zero.load(&self.block_mass)).most(zero - second);
            let to_first = ((residual - coupling * guess) * mass).most(zero - first);
            let to_second = ((other - coupling * to_first) * zero.load(&self.rows[1].mass)).most(zero - second);
            self.turn(&mut pair, 0, to_first);
            self.turn(&mut pair, 1, to_second);
            self.rows[0].impulse = (first + to_first).lanes();
            self.rows[1].impulse = (second + to_second).lanes();
            (to_first + to_second, (first + to_first) + (second + to_second))
        } else {
            let change = (residual * mass).most(zero - first);
            self.rows[0].impulse = (first + change).lanes();
            (change, first + change)
        };

        if terms.rolling {
            let limit = load * zero.load(&self.rolling);
            let change = self.rows[ROLLING].resist(momentum, pair[1][2] - pair[0][2], limit, zero);
            self.twist(&mut pair, [change; 2]);
        }
        let mut dragged = zero;
        if terms.friction {
            let sliding = if terms.turning { across + self.turning(pair, TANGENT) } else { across };
            let limit = load * zero.load(&self.friction);
            dragged = self.rows[TANGENT].resist(momentum, sliding, limit, zero);
            if terms.turning {
                self.turn(&mut pair, TANGENT, dragged);
            }
        }
        self.push(&mut pair, pushed, dragged);
        self.scatter(pair, motions);

        let compliance = zero.load(&self.inverse_mass[0]) + zero.load(&self.inverse_mass[1]);
        let mut largest = (pushed.abs() + dragged.abs()) * compliance;
        if terms.turning {
            largest = largest + (pair[0][2] - spins[0]).abs() + (pair[1][2] - spins[1]).abs();
        }
        progress.energy = progress.energy + largest * largest * mass;
        progress.largest = progress.largest.most(largest);
    }

    /// Adds the batch to the sums of a line search. `previous` are the motions that go with the previous impulses.
    #[inline(always)]
    pub fn measure<L: Lanes<T, N>>(
        &self,
        zero: L,
        terms: Terms,
        [motions, previous]: [&[Motion<T>]; 2],
        line: &mut Line<L>,
    ) {
        let now = self.gather(zero, motions);
        let before = self.gather(zero, previous);
        let is_used = [true, terms.turning, terms.friction, terms.rolling];
        for (row, is_used) in is_used.into_iter().enumerate() {
            if !is_used {
                continue;
            }
            let kind = usize::from(row >= TANGENT);
            let relative = self.relative(now, row, terms);
            let impulse = zero.load(&self.rows[row].impulse);
            let change = impulse - zero.load(&self.rows[row].previous);
            line.slopes[kind] = line.slopes[kind] + change * (zero.load(&self.rows[row].demand) - relative);
            line.curvatures[kind] = line.curvatures[kind] + change * (relative - self.relative(before, row, terms));
            if row < TANGENT {
                line.shrinking = line.shrinking.most(change.if_below(zero, (zero - change) / impulse, zero));
            }
        }
    }

    #[inline(always)]
    fn relative<L: Lanes<T, N>>(&self, pair: [[L; 3]; 2], row: usize, terms: Terms) -> L {
        if row == ROLLING {
            return pair[1][2] - pair[0][2];
        }
        let linear = self.linear(pair)[usize::from(row == TANGENT)];
        if terms.turning { linear + self.turning(pair, row) } else { linear }
    }

    #[inline(always)]
    fn gather<L: Lanes<T, N>>(&self, zero: L, motions: &[Motion<T>]) -> [[L; 3]; 2] {
        [zero.gather(motions, &self.bodies[0]), zero.gather(motions, &self.bodies[1])]
    }

    #[inline(always)]
    fn scatter<L: Lanes<T, N>>(&self, [a, b]: [[L; 3]; 2], motions: &mut [Motion<T>]) {
        L::scatter(a, motions, &self.bodies[0]);
        L::scatter(b, motions, &self.bodies[1]);
    }

    /// Returns the relative motion of the centers, along the normal and across it.
    #[inline(always)]
    fn linear<L: Lanes<T, N>>(&self, [a, b]: [[L; 3]; 2]) -> [L; 2] {
        let [x, y] = [b[0] - a[0], b[1] - a[1]];
        let normal = [x.load(&self.normal[0]), x.load(&self.normal[1])];
        [x * normal[0] + y * normal[1], y * normal[0] - x * normal[1]]
    }

    /// Returns what the bodies' turning adds to a row's relative motion.
    #[inline(always)]
    fn turning<L: Lanes<T, N>>(&self, [a, b]: [[L; 3]; 2], row: usize) -> L {
        b[2] * b[2].load(&self.arms[row][1]) - a[2] * a[2].load(&self.arms[row][0])
    }

    /// Returns the part of `K` between two rows that comes from turning.
    #[inline(always)]
    fn angular<L: Lanes<T, N>>(&self, zero: L, row: usize, other: usize) -> L {
        let [row, other] = [&self.arms[row], &self.arms[other]];
        zero.load(&self.inverse_inertia[0]) * zero.load(&row[0]) * zero.load(&other[0])
            + zero.load(&self.inverse_inertia[1]) * zero.load(&row[1]) * zero.load(&other[1])
    }

    #[inline(always)]
    fn push<L: Lanes<T, N>>(&self, [a, b]: &mut [[L; 3]; 2], along: L, across: L) {
        let normal = [along.load(&self.normal[0]), along.load(&self.normal[1])];
        let impulse = [normal[0] * along - normal[1] * across, normal[1] * along + normal[0] * across];
        for axis in 0..2 {
            a[axis] = a[axis] - impulse[axis] * along.load(&self.inverse_mass[0]);
            b[axis] = b[axis] + impulse[axis] * along.load(&self.inverse_mass[1]);
        }
    }

    #[inline(always)]
    fn turn<L: Lanes<T, N>>(&self, pair: &mut [[L; 3]; 2], row: usize, impulse: L) {
        self.twist(pair, [impulse * impulse.load(&self.arms[row][0]), impulse * impulse.load(&self.arms[row][1])]);
    }

    #[inline(always)]
    fn twist<L: Lanes<T, N>>(&self, [a, b]: &mut [[L; 3]; 2], moments: [L; 2]) {
        a[2] = a[2] - moments[0] * a[2].load(&self.inverse_inertia[0]);
        b[2] = b[2] + moments[1] * b[2].load(&self.inverse_inertia[1]);
    }
}

impl<T: Scalar, const N: usize> Rows<T, N> {
    /// Returns the impulse from which this pass starts.
    #[inline(always)]
    fn extrapolate<L: Lanes<T, N>>(&mut self, momentum: L) -> L {
        let impulse = momentum.load(&self.impulse);
        let change = impulse - momentum.load(&self.previous);
        self.previous = self.impulse;
        impulse + change * momentum
    }

    /// Brings a relative motion to its demand with an impulse of at most `limit` either way, and returns the change.
    #[inline(always)]
    fn resist<L: Lanes<T, N>>(&mut self, momentum: L, relative: L, limit: L, zero: L) -> L {
        let start = self.extrapolate(momentum);
        let wanted = (zero.load(&self.demand) - relative) * zero.load(&self.mass);
        let change = wanted.most(zero - limit - start).least(limit - start);
        self.impulse = (start + change).lanes();
        change
    }
}

/// Returns `1 / value`, or 0 for 0.
#[inline(always)]
fn inverse<T: Scalar, const N: usize, L: Lanes<T, N>>(value: L, zero: L) -> L {
    zero.if_below(value, zero.load(&[T::rounded(1.0); N]) / value, zero)
}
