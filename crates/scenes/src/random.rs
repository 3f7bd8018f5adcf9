//! The scenes' source of chance.

use crate::Area;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::f32::consts::TAU;

/// A seeded generator that gives the same values on every platform.
#[derive(Clone, Debug)]
pub struct Random(Pcg32);

impl Random {
    /// Starts the sequence that `seed` names.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// Returns a value from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    /// Returns a value from `low` to `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Returns a whole number below `end`, which must be positive.
    pub fn below(&mut self, end: u32) -> u32 {
        self.0.random_range(0..end)
    }

    /// Returns any angle, in radians.
    pub fn angle(&mut self) -> f32 {
        self.range(0.0, TAU)
    }

    /// Returns a vector of the given length, in any direction.
    pub fn vector(&mut self, length: f32) -> [f32; 2] {
        let (sin, cos) = libm::sincosf(self.angle());
        [length * cos, length * sin]
    }

    /// Returns any point of `area`.
    pub fn point(&mut self, area: Area) -> [f32; 2] {
        [0, 1].map(|axis| self.range(area.min[axis], area.max[axis]))
    }
}
