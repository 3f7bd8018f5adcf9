//! The vector from one position of a pair to the other. Every test starts from it, so none depends on the origin.

use glam::{DVec2, Vec2};

use crate::kernel::{Lanes, V2};

/// Returns the vector between two positions, in double precision.
#[inline(always)]
pub fn offset(from: Vec2, to: Vec2) -> DVec2 {
    to.as_dvec2() - from.as_dvec2()
}

/// The same vector in each lane, as the sum of two `f32`s.
#[derive(Clone, Copy, Debug)]
pub struct Offset<L> {
    /// The nearest `f32`s.
    pub rounded: V2<L>,
    /// What rounding dropped.
    pub dropped: V2<L>,
}

impl<L: Lanes> Offset<L> {
    /// Returns the vector between two positions exactly, by Knuth's two-sum.
    #[inline(always)]
    pub fn between(from: V2<L>, to: V2<L>) -> Self {
        let rounded = to - from;
        let own_share = rounded + from;
        Self { rounded, dropped: (to - own_share) + ((own_share - rounded) - from) }
    }
}
