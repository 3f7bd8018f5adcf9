//! Finds the impulses that give every constraint of an island the change of relative motion that it demands.
//!
//! The same code runs on one `f64` for a small island, which is solved outright, and on eight `f32`s for a large one.
//! It sees only changes of motion, so an `f32` loses nothing to a velocity that the whole island shares.

mod batch;
mod coloring;
mod lanes;
mod system;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::DVec3;
use jostle_narrow::internal::{least, most};

use super::constraint::{Constraint, SolverBody};
use crate::base::buffer::refill;
use crate::base::simd::{VectorWidth, dispatch};
use crate::base::work;
use system::System;

/// With fewer constraints than this, most lanes would be empty.
const WORTH_LANES: usize = 48;
/// 2^16. A light body's share of an impulse is lost in an `f32` if masses or inertias differ by much more.
const WIDEST_RATIO: f64 = 65536.0;

/// The demand of a normal row that is left out.
pub(super) const FREE: f64 = f64::NEG_INFINITY;

/// What one solve asks of a constraint.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    /// For each row, the change of relative motion. A normal row may get more.
    pub demand: [f64; 4],
    /// Where the search starts, and then what it found.
    pub impulse: [f64; 4],
    pub friction: f64,
}

impl Default for Goal {
    fn default() -> Self {
        Self { demand: [FREE, FREE, 0.0, 0.0], impulse: [0.0; 4], friction: 0.0 }
    }
}

/// How a solve goes about it.
pub(super) struct Effort {
    /// The size of the largest demand. It must be above 0.
    pub scale: f64,
    /// It is done once a pass changes no relative motion by more.
    pub tolerance: f64,
    pub passes: usize,
    pub friction: bool,
    pub rolling: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Loaded {
    #[default]
    Nothing,
    Scalar,
    Lanes,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Kernel {
    scalar: System<f64, 1>,
    lanes: System<f32, 8>,
    loaded: Loaded,
    /// By constraint.
    pub goals: Vec<Goal>,
    /// By body: what the last solve does to its motion.
    pub changes: Vec<DVec3>,
}

impl Kernel {
    /// Must come before a solve whose constraints have other bodies, normals or arms than the last one's.
    pub fn unload(&mut self) {
        self.loaded = Loaded::Nothing;
    }

    /// Meets the [`goals`](Self::goals), and leaves the outcome in [`changes`](Self::changes).
    pub fn solve(&mut self, width: VectorWidth, bodies: &[SolverBody], constraints: &[Constraint], effort: &Effort) {
        if self.loaded == Loaded::Nothing {
            self.load(width, bodies, constraints);
        }
        let (passes, is_sound) = if self.loaded == Loaded::Lanes {
            let is_warm = self.lanes.aim(&self.goals, effort);
            let system = &mut self.lanes;
            let passes = dispatch!(width.0, simd => system.iterate(f32x8::splat(simd, 0.0), is_warm, effort));
            (passes, self.lanes.changes(&mut self.changes))
        } else {
            let is_warm = self.scalar.aim(&self.goals, effort);
            (self.scalar.iterate(0.0, is_warm, effort), self.scalar.changes(&mut self.changes))
        };
        work::count(|work| work.constraints_solved += passes * constraints.len());
        if !is_sound {
            refill(&mut self.changes, bodies.len(), DVec3::ZERO);
            self.unload();
        }
    }

    /// Writes the last solve's impulses into the goals.
    pub fn read_impulses(&mut self) {
        match self.loaded {
            Loaded::Scalar => self.scalar.impulses(&mut self.goals),
            Loaded::Lanes => self.lanes.impulses(&mut self.goals),
            Loaded::Nothing => self.goals.iter_mut().for_each(|goal| goal.impulse = [0.0; 4]),
        }
    }

    fn load(&mut self, width: VectorWidth, bodies: &[SolverBody], constraints: &[Constraint]) {
        if constraints.len() >= WORTH_LANES && fits_f32(&bodies[1..]) {
            self.lanes.load(bodies, constraints);
            let system = &mut self.lanes;
            dispatch!(width.0, simd => system.prepare(f32x8::splat(simd, 0.0)));
            self.loaded = Loaded::Lanes;
        } else {
            self.scalar.load(bodies, constraints);
            self.scalar.prepare(0.0);
            self.loaded = Loaded::Scalar;
        }
    }
}

fn fits_f32(bodies: &[SolverBody]) -> bool {
    let ratio = |value: fn(&SolverBody) -> f64| {
        let values = bodies.iter().map(value).filter(|&value| value > 0.0);
        let (low, high) =
            values.fold((f64::INFINITY, 0.0), |(low, high), value| (least(low, value), most(high, value)));
        high / low
    };
    ratio(|body| body.inverse_mass) <= WIDEST_RATIO && ratio(|body| body.inverse_inertia) <= WIDEST_RATIO * WIDEST_RATIO
}
