//! What batches of contacts and of joints share: a row's unknowns, and the sums that steer the passes.

use crate::solver::lanes::{Lanes, Scalar};

/// One row of each constraint in a batch.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct Rows<T: Scalar> {
    /// The change of relative motion that is asked for.
    pub demand: T::Array,
    /// Where the search starts, and then what it found.
    pub impulse: T::Array,
    /// The impulse one pass earlier.
    pub(super) previous: T::Array,
    /// The impulse that changes the relative motion by 1, or 0 for a row that is not there.
    pub mass: T::Array,
}

/// Both bodies' `[x, y, angle]`.
pub(in crate::solver) type Pair<L> = [[L; 3]; 2];

/// What a pass changed, lane by lane.
pub(super) struct Progress<L> {
    /// Twice the energy of the changes. It is kept only on one lane.
    pub energy: L,
    /// The largest change of a relative motion, and the sum of all.
    pub largest: L,
    pub total: L,
}

impl<L: Copy> Progress<L> {
    #[inline(always)]
    pub fn note<T: Scalar>(&mut self, change: L, energy: L)
    where
        L: Lanes<T>,
    {
        self.largest = self.largest.most(change);
        if T::LANES == 1 {
            self.energy = self.energy + energy;
        } else {
            self.total = self.total + change;
        }
    }
}

/// Sums that tell how far to go on along the last change of the impulses.
pub(super) struct Line<L> {
    /// Over the rows that bear loads, and over those of friction.
    pub slopes: [L; 2],
    pub curvatures: [L; 2],
    /// The largest share of its room within its bounds that the last change took from any impulse that bears a load.
    pub shrinking: L,
}

impl<T: Scalar> Rows<T> {
    /// Sets the demand, and the impulse from which the search starts.
    #[inline(always)]
    pub fn aim<L: Lanes<T>>(&mut self, demand: L, impulse: L) {
        self.demand = demand.lanes();
        self.impulse = impulse.lanes();
        self.previous = T::Array::default();
    }

    /// Is [`aim`](Self::aim) for one lane.
    #[inline]
    pub fn aim_lane(&mut self, lane: usize, demand: f64, impulse: f64) {
        self.demand[lane] = T::rounded(demand.clamp(T::FREE, T::FASTEST));
        self.impulse[lane] = T::rounded(impulse);
        self.previous[lane] = T::default();
    }

    /// Returns the impulse from which this pass starts.
    #[inline(always)]
    pub(super) fn extrapolate<L: Lanes<T>>(&mut self, momentum: L) -> L {
        let impulse = momentum.load(&self.impulse);
        let change = impulse - momentum.load(&self.previous);
        self.previous = self.impulse;
        impulse + change * momentum
    }

    /// Returns the last change of the impulse, or the whole impulse if that is asked for.
    #[inline(always)]
    pub(super) fn change<L: Lanes<T>>(&self, zero: L, is_whole: bool) -> L {
        let impulse = zero.load(&self.impulse);
        if is_whole { impulse } else { impulse - zero.load(&self.previous) }
    }
}
