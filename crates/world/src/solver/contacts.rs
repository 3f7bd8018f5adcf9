//! What the stages need to know of a batch of contacts, and the kernel does not.

use super::kernel::{ContactBatch, ROLLING, TANGENT, Terms};
use super::lanes::{Lanes, Motion, Scalar};
use crate::base::StepContext;

/// A pair that closes by less than this many skins in a step is slow. A plane is then a fair stand-in for its contact.
const SLOW_SKINS: f64 = 4.0;

/// It has the lanes of the [`ContactBatch`] with the same number.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Contacts<T: Scalar> {
    /// Negative in an overlap, and infinite for a point that is not there.
    pub gaps: [T::Array; 2],
    /// For each row, the relative velocity that no impulse changes: of the ground, and of conveyors.
    pub drift: [T::Array; 4],
    /// For each row, the relative acceleration that the last step's force alone would give.
    pub load: [T::Array; 4],
    pub friction: T::Array,
    pub restitution: T::Array,
    /// The smallest extent of the dynamic bodies.
    pub extent: T::Array,
    pub skin: T::Array,
    /// How coarsely `f32` positions resolve a gap.
    pub grain: T::Array,
    /// How fast gravity brings the bodies together, as an acceleration.
    pub weight: T::Array,
    /// The closing speed up to which it does not bounce.
    pub resting_speed: T::Array,
    /// How fast the bodies closed before the solve.
    pub closing: T::Array,
    /// 1 if the velocity solve holds it, and otherwise 0.
    pub held: T::Array,
}

/// What a step has done at one contact.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// All that it has given along the normal, at each point.
    pub impulse: [f64; 2],
    /// The next step's [`Contacts::load`].
    pub load: [f32; 4],
    pub closing: f32,
}

impl<T: Scalar> Contacts<T> {
    #[inline(always)]
    pub fn gap<L: Lanes<T>>(&self, zero: L) -> L {
        zero.load(&self.gaps[0]).least(zero.load(&self.gaps[1]))
    }

    #[inline(always)]
    pub fn has_point<L: Lanes<T>>(&self, zero: L, point: usize) -> L::Mask {
        zero.load(&self.gaps[point]).below(zero.constant(f64::INFINITY))
    }

    /// Returns the second surface's velocity against the first, for each row.
    #[inline(always)]
    pub fn velocity<L: Lanes<T>>(
        &self,
        zero: L,
        batch: &ContactBatch<T>,
        terms: Terms,
        velocities: &[Motion<T>],
    ) -> [L; 4] {
        let pair = zero.gather_pair(velocities, &batch.bodies);
        [
            batch.relative(pair, 0, terms) + zero.load(&self.drift[0]),
            batch.relative(pair, 1, terms) + zero.load(&self.drift[1]),
            batch.relative(pair, TANGENT, terms) + zero.load(&self.drift[TANGENT]),
            batch.relative(pair, ROLLING, terms) + zero.load(&self.drift[ROLLING]),
        ]
    }

    /// Returns how fast the faster point closes, from the rows' [`velocity`](Self::velocity).
    #[inline(always)]
    pub fn closing_speed<L: Lanes<T>>(&self, velocity: [L; 4]) -> L {
        -L::select(self.has_point(velocity[0], 1), velocity[0].least(velocity[1]), velocity[0])
    }

    /// Notes how fast the bodies closed before the step's gravity, from their closing speed with it.
    #[inline(always)]
    pub fn note_closing<L: Lanes<T>>(&mut self, zero: L, closing: L, step: &StepContext) {
        let fallen = zero.load(&self.weight) * zero.constant(step.kick_time);
        let before = closing - fallen;
        // What is left below that is the rounding of the velocities.
        let is_any = (fallen.abs() * zero.constant(2.0 * f64::from(f32::EPSILON))).below(before);
        self.closing = L::select(is_any, before, zero).lanes();
    }

    /// Returns the closing speed up to which a contact may act across a gap.
    #[inline(always)]
    pub fn slow_speed<L: Lanes<T>>(&self, zero: L, step: &StepContext) -> L {
        slow_speed(zero.load(&self.skin), step)
    }
}

#[inline(always)]
pub(super) fn slow_speed<T: Scalar, L: Lanes<T>>(skin: L, step: &StepContext) -> L {
    (skin * skin.constant(SLOW_SKINS * step.per_dt)).most(skin.constant(step.fall_speed))
}
