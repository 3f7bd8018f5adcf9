//! The two ways to lay hulls across lanes: a pair to each lane, or one pair with an edge to each lane.
//!
//! Every edge gets the same arithmetic in both, and only a minimum combines edges, so they give the same bits.

use core::ops::{Add, Div, Mul, Neg, Sub};

use glam::Vec2;
use wide::f32x4;

use super::{Lanes, V2};

/// Lanes that can loop over the edges of a hull. Past its last corner, a list of corners repeats its first.
pub trait HullLanes: Lanes {
    /// How a corner is stored.
    type Corner: Copy;
    /// The edges of one hull that a pass of a loop takes.
    const EDGES_AT_ONCE: usize;

    /// Returns a corner, for every edge of a pass.
    fn corner(corner: Self::Corner) -> V2<Self>;
    /// Returns a corner for each edge of a pass, from `first` on.
    fn corners_from(corners: &[Self::Corner], first: usize) -> V2<Self>;
    /// Returns the numbers of the edges of the first pass.
    fn first_edges(self) -> Self;
    /// Returns the ends of the edge with this number.
    fn edge(corners: &[Self::Corner], number: Self) -> [V2<Self>; 2];
    /// Returns the least over the edges of a pass, none of which is NaN. Which of two zeros it takes is not defined.
    fn least_of_pass(self) -> Self;
}

/// Lanes that hold one pair each.
pub trait PairLanes: Lanes {}

impl PairLanes for f32 {}

impl<L: PairLanes> HullLanes for L {
    type Corner = V2<L>;
    const EDGES_AT_ONCE: usize = 1;

    #[inline(always)]
    fn corner(corner: V2<L>) -> V2<L> {
        corner
    }

    #[inline(always)]
    fn corners_from(corners: &[V2<L>], first: usize) -> V2<L> {
        *corners.get(first).unwrap_or(&corners[0])
    }

    #[inline(always)]
    fn first_edges(self) -> L {
        self.constant(0.0)
    }

    #[inline(always)]
    fn edge(corners: &[V2<L>], number: L) -> [V2<L>; 2] {
        let mut ends = [corners[0], corners[1]];
        let mut previous = number.constant(0.0);
        for edge in 1..corners.len() {
            let is_reached = previous.below(number);
            ends[0] = V2::select(is_reached, corners[edge], ends[0]);
            ends[1] = V2::select(is_reached, Self::corners_from(corners, edge + 1), ends[1]);
            previous = previous + number.constant(1.0);
        }
        ends
    }

    #[inline(always)]
    fn least_of_pass(self) -> L {
        self
    }
}

/// One pair in four lanes, which differ only within a loop over edges. Unlike an `f32`, it selects without a branch.
#[derive(Clone, Copy, Debug)]
pub struct OnePair(f32x4);

impl OnePair {
    #[inline(always)]
    pub fn new(value: f32) -> Self {
        Self(f32x4::splat(value))
    }

    #[inline(always)]
    pub fn get(self) -> f32 {
        self.0.to_array()[0]
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for OnePair {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul, Div div);

impl Neg for OnePair {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Lanes for OnePair {
    type Mask = f32x4;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::new(value)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// No loop over edges takes a root, so one lane stands for all.
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::new(Lanes::sqrt(self.get()))
    }

    #[inline(always)]
    fn below(self, other: Self) -> f32x4 {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn select(mask: f32x4, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }

    #[inline(always)]
    fn any(mask: f32x4) -> bool {
        mask.any()
    }
}

impl HullLanes for OnePair {
    type Corner = Vec2;
    const EDGES_AT_ONCE: usize = 4;

    #[inline(always)]
    fn corner(corner: Vec2) -> V2<Self> {
        V2::new(Self::new(corner.x), Self::new(corner.y))
    }

    #[inline(always)]
    fn corners_from(corners: &[Vec2], first: usize) -> V2<Self> {
        let at = |lane: usize| *corners.get(first + lane).unwrap_or(&corners[0]);
        let [a, b, c, d] = [at(0), at(1), at(2), at(3)];
        V2::new(Self(f32x4::from_array([a.x, b.x, c.x, d.x])), Self(f32x4::from_array([a.y, b.y, c.y, d.y])))
    }

    #[inline(always)]
    fn first_edges(self) -> Self {
        Self(f32x4::from_array([0.0, 1.0, 2.0, 3.0]))
    }

    #[inline(always)]
    fn edge(corners: &[Vec2], number: Self) -> [V2<Self>; 2] {
        // Adding 2^23 leaves a small whole number in the low bits, and needs no range check as a cast does.
        let first = usize::from((number.get() + 8_388_608.0).to_bits() as u16);
        let at = |corner: usize| Self::corner(*corners.get(corner).unwrap_or(&corners[0]));
        [at(first), at(first + 1)]
    }

    #[inline(always)]
    fn least_of_pass(self) -> Self {
        let [a, b, c, d] = self.0.to_array();
        let halves = self.least(Self(f32x4::from_array([c, d, a, b])));
        let [a, b, c, d] = halves.0.to_array();
        halves.least(Self(f32x4::from_array([b, a, d, c])))
    }
}
