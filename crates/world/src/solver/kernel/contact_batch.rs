//! One projected Gauss-Seidel update, for a batch of contacts that share no body.
//!
//! With `K = J M⁻¹ Jᵀ`, it finds impulses `λ ≥ 0` on the normal rows such that `K λ ≥ demand`, with equality wherever
//! `λ > 0`. Both points are solved at once. Friction and rolling resistance follow, each within its share of `λ`.

use super::rows::{Line, Pair, Progress, Rows};
use crate::solver::lanes::{Lanes, Motion, Scalar};

/// A contact's rows: along the normal at its first and second point, across it, and about the axis.
pub(in crate::solver) const NORMALS: [usize; 2] = [0, 1];
pub(in crate::solver) const TANGENT: usize = 2;
pub(in crate::solver) const ROLLING: usize = 3;

/// Two points so close together that less than this share of the second row is its own are solved as if it were this.
const LEAST_INDEPENDENCE: f64 = 1.0 / 1024.0;

/// Which terms an island needs. The rest are neither computed nor read, and their fields hold nothing of use.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct Terms {
    pub turning: bool,
    pub friction: bool,
    pub rolling: bool,
}

/// Contacts, field by field. An empty lane has no masses, and joins the ground to itself.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(in crate::solver) struct ContactBatch<T: Scalar> {
    pub bodies: [T::Indices; 2],
    /// From the first body toward the second.
    pub normal: [T::Array; 2],
    pub inverse_mass: [T::Array; 2],
    pub rows: [Rows<T>; 4],
    pub friction: T::Array,
    pub inverse_inertia: [T::Array; 2],
    /// For the normal rows and the tangent: each body's lever arm.
    pub arms: [[T::Array; 2]; 3],
    /// How an impulse at one point moves the other.
    coupling: T::Array,
    /// The second point's mass while the first is held.
    block_mass: T::Array,
    /// The most moment that resists rolling, for each unit of normal impulse.
    pub rolling: T::Array,
    /// Whether any lane has a second point.
    is_double: bool,
}

// Everything here is inlined into the function that was compiled for the processor's vectors.
impl<T: Scalar> ContactBatch<T> {
    /// Works out the rows' masses.
    #[inline(always)]
    pub fn prepare<L: Lanes<T>>(&mut self, zero: L, terms: Terms, has_second: L::Mask) {
        let linear = self.compliance(zero);
        self.is_double = terms.turning && L::bits(has_second) != 0;
        if !terms.turning {
            self.rows[0].mass = linear.inverse().lanes();
            self.rows[TANGENT].mass = self.rows[0].mass;
            return;
        }
        let first = (linear + self.angular(zero, 0, 0)).inverse();
        self.rows[0].mass = first.lanes();
        self.rows[TANGENT].mass = (linear + self.angular(zero, TANGENT, TANGENT)).inverse().lanes();
        let turning = zero.load(&self.inverse_inertia[0]) + zero.load(&self.inverse_inertia[1]);
        self.rows[ROLLING].mass = turning.inverse().lanes();
        if self.is_double {
            let second = linear + self.angular(zero, 1, 1);
            let coupling = linear + self.angular(zero, 0, 1);
            let own = (second - coupling * coupling * first).most(second * zero.constant(LEAST_INDEPENDENCE));
            self.rows[1].mass = L::select(has_second, second.inverse(), zero).lanes();
            self.coupling = coupling.lanes();
            self.block_mass = L::select(has_second, own.inverse(), zero).lanes();
        }
    }

    /// Returns the sum of the inverse masses.
    #[inline(always)]
    pub fn compliance<L: Lanes<T>>(&self, zero: L) -> L {
        zero.load(&self.inverse_mass[0]) + zero.load(&self.inverse_mass[1])
    }

    /// Returns whether a solve with these terms has the row.
    #[inline(always)]
    pub fn has_row(&self, row: usize, terms: Terms) -> bool {
        [true, terms.turning && self.is_double, terms.friction, terms.rolling][row]
    }

    /// Adds what the impulses do to the motions.
    #[inline(always)]
    pub(super) fn warm_start<L: Lanes<T>>(&self, zero: L, terms: Terms, motions: &mut [Motion<T>]) {
        let mut pair = zero.gather_pair(motions, &self.bodies);
        let mut impulses = [zero; 4];
        for (row, impulse) in impulses.iter_mut().enumerate() {
            if self.has_row(row, terms) {
                *impulse = zero.load(&self.rows[row].impulse);
                if row == ROLLING {
                    self.twist(&mut pair, [*impulse; 2]);
                } else if terms.turning {
                    self.turn(&mut pair, row, *impulse);
                }
            }
        }
        self.push(&mut pair, impulses[0] + impulses[1], impulses[TANGENT]);
        L::scatter_pair(pair, motions, &self.bodies);
    }

    /// Updates the impulses. They first go on by `momentum` times their last change, as the motions already have.
    #[inline(always)]
    pub(super) fn relax<L: Lanes<T>>(
        &mut self,
        terms: Terms,
        [zero, momentum, radius]: [L; 3],
        motions: &mut [Motion<T>],
        progress: &mut Progress<L>,
    ) {
        let mut pair = zero.gather_pair(motions, &self.bodies);
        let spins = [pair[0][2], pair[1][2]];
        let [along, across] = self.linear(pair);

        let first = self.rows[0].extrapolate(momentum);
        let mut residual = zero.load(&self.rows[0].demand) - along;
        if terms.turning {
            residual = residual - self.turning(pair, 0);
        }
        let mass = zero.load(&self.rows[0].mass);
        let (pushed, load) = if self.has_row(1, terms) {
            let second = self.rows[1].extrapolate(momentum);
            let coupling = zero.load(&self.coupling);
            let other = zero.load(&self.rows[1].demand) - along - self.turning(pair, 1);
            // Clamping the second unknown of the free solution, and then solving each row in turn, is exact.
            let guess = ((other - coupling * mass * residual) * zero.load(&self.block_mass)).most(-second);
            let to_first = ((residual - coupling * guess) * mass).most(-first);
            let to_second = ((other - coupling * to_first) * zero.load(&self.rows[1].mass)).most(-second);
            self.turn(&mut pair, 0, to_first);
            self.turn(&mut pair, 1, to_second);
            self.rows[0].impulse = (first + to_first).lanes();
            self.rows[1].impulse = (second + to_second).lanes();
            (to_first + to_second, (first + to_first) + (second + to_second))
        } else {
            let change = (residual * mass).most(-first);
            if terms.turning {
                self.turn(&mut pair, 0, change);
            }
            self.rows[0].impulse = (first + change).lanes();
            (change, first + change)
        };

        if terms.rolling {
            let limit = load * zero.load(&self.rolling);
            let change = resist(&mut self.rows[ROLLING], momentum, pair[1][2] - pair[0][2], limit);
            self.twist(&mut pair, [change; 2]);
        }
        let mut dragged = zero;
        if terms.friction {
            let sliding = if terms.turning { across + self.turning(pair, TANGENT) } else { across };
            dragged = resist(&mut self.rows[TANGENT], momentum, sliding, load * zero.load(&self.friction));
            if terms.turning {
                self.turn(&mut pair, TANGENT, dragged);
            }
        }
        self.push(&mut pair, pushed, dragged);
        L::scatter_pair(pair, motions, &self.bodies);

        let mut change = (pushed.abs() + dragged.abs()) * self.compliance(zero);
        if terms.turning {
            change = change + ((pair[0][2] - spins[0]).abs() + (pair[1][2] - spins[1]).abs()) * radius;
        }
        progress.note(change, change * change * mass);
    }

    /// Meets each normal row that falls short by more than `slack`, only ever pushing. Returns whether any did.
    #[inline(always)]
    pub fn enforce<L: Lanes<T>>(&self, zero: L, terms: Terms, slack: L, motions: &mut [Motion<T>]) -> bool {
        let mut pair = zero.gather_pair(motions, &self.bodies);
        let mut any = 0;
        for row in NORMALS {
            if self.has_row(row, terms) {
                let shortfall = zero.load(&self.rows[row].demand) - self.relative(pair, row, terms);
                let is_short = slack.below(shortfall);
                let impulse = L::select(is_short, shortfall * zero.load(&self.rows[row].mass), zero);
                if terms.turning {
                    self.turn(&mut pair, row, impulse);
                }
                self.push(&mut pair, impulse, zero);
                any |= L::bits(is_short);
            }
        }
        L::scatter_pair(pair, motions, &self.bodies);
        any != 0
    }

    /// Adds the batch to the sums of a line search, from the `previous` motions and impulses or else from none.
    #[inline(always)]
    pub(super) fn measure<L: Lanes<T>>(
        &self,
        zero: L,
        terms: Terms,
        (motions, previous): (&[Motion<T>], Option<&[Motion<T>]>),
        line: &mut Line<L>,
    ) {
        let now = zero.gather_pair(motions, &self.bodies);
        let before =
            if let Some(previous) = previous { zero.gather_pair(previous, &self.bodies) } else { [[zero; 3]; 2] };
        for row in 0..=ROLLING {
            if !self.has_row(row, terms) {
                continue;
            }
            let kind = usize::from(row >= TANGENT);
            let relative = self.relative(now, row, terms);
            let change = self.rows[row].change(zero, previous.is_none());
            line.slopes[kind] = line.slopes[kind] + change * (zero.load(&self.rows[row].demand) - relative);
            line.curvatures[kind] = line.curvatures[kind] + change * (relative - self.relative(before, row, terms));
            if row < TANGENT {
                let share = -change / zero.load(&self.rows[row].impulse);
                line.shrinking = line.shrinking.most(L::select(change.below(zero), share, zero));
            }
        }
    }

    /// Returns the second motion against the first, along a row.
    #[inline(always)]
    pub fn relative<L: Lanes<T>>(&self, pair: Pair<L>, row: usize, terms: Terms) -> L {
        if row == ROLLING {
            return pair[1][2] - pair[0][2];
        }
        let linear = self.linear(pair)[usize::from(row == TANGENT)];
        if terms.turning { linear + self.turning(pair, row) } else { linear }
    }

    /// Returns the relative motion of the centers, along the normal and across it.
    #[inline(always)]
    fn linear<L: Lanes<T>>(&self, [a, b]: Pair<L>) -> [L; 2] {
        let [x, y] = [b[0] - a[0], b[1] - a[1]];
        let normal = [x.load(&self.normal[0]), x.load(&self.normal[1])];
        [x * normal[0] + y * normal[1], y * normal[0] - x * normal[1]]
    }

    /// Returns what the bodies' turning adds to a row's relative motion.
    #[inline(always)]
    fn turning<L: Lanes<T>>(&self, [a, b]: Pair<L>, row: usize) -> L {
        b[2] * b[2].load(&self.arms[row][1]) - a[2] * a[2].load(&self.arms[row][0])
    }

    /// Returns the part of `K` between two rows that comes from turning.
    #[inline(always)]
    fn angular<L: Lanes<T>>(&self, zero: L, row: usize, other: usize) -> L {
        let [row, other] = [&self.arms[row], &self.arms[other]];
        zero.load(&self.inverse_inertia[0]) * zero.load(&row[0]) * zero.load(&other[0])
            + zero.load(&self.inverse_inertia[1]) * zero.load(&row[1]) * zero.load(&other[1])
    }

    #[inline(always)]
    fn push<L: Lanes<T>>(&self, [a, b]: &mut Pair<L>, along: L, across: L) {
        let normal = [along.load(&self.normal[0]), along.load(&self.normal[1])];
        let impulse = [normal[0] * along - normal[1] * across, normal[1] * along + normal[0] * across];
        for axis in 0..2 {
            a[axis] = a[axis] - impulse[axis] * along.load(&self.inverse_mass[0]);
            b[axis] = b[axis] + impulse[axis] * along.load(&self.inverse_mass[1]);
        }
    }

    #[inline(always)]
    fn turn<L: Lanes<T>>(&self, pair: &mut Pair<L>, row: usize, impulse: L) {
        self.twist(pair, [impulse * impulse.load(&self.arms[row][0]), impulse * impulse.load(&self.arms[row][1])]);
    }

    #[inline(always)]
    fn twist<L: Lanes<T>>(&self, [a, b]: &mut Pair<L>, moments: [L; 2]) {
        a[2] = a[2] - moments[0] * a[2].load(&self.inverse_inertia[0]);
        b[2] = b[2] + moments[1] * b[2].load(&self.inverse_inertia[1]);
    }
}

/// Brings a relative motion to its demand with an impulse of at most `limit` either way, and returns the change.
#[inline(always)]
fn resist<T: Scalar, L: Lanes<T>>(rows: &mut Rows<T>, momentum: L, relative: L, limit: L) -> L {
    let start = rows.extrapolate(momentum);
    let wanted = (limit.load(&rows.demand) - relative) * limit.load(&rows.mass);
    let change = wanted.most(-limit - start).least(limit - start);
    rows.impulse = (start + change).lanes();
    change
}
