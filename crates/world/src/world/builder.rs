//! A world's settings, and the way to choose them.

use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use super::World;
use super::stats::Clock;
use crate::base::error::{check_number, check_vector};
use crate::base::simd::VectorWidth;
use crate::base::{Error, Wrap};
use crate::broad::BroadPhase;
use crate::solver::MOST_PASSES;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub broad_phase: BroadPhase,
    pub gravity: Vec2,
    pub max_pairs: usize,
    pub max_hits: usize,
    pub iterations: u32,
    pub clock: Option<Clock>,
    pub width: VectorWidth,
}

impl Default for Settings {
    fn default() -> Self {
        // So many pairs take about a gigabyte, and no game means to have them.
        let max_pairs = 1 << 24;
        Self {
            broad_phase: BroadPhase::Grid,
            gravity: Vec2::ZERO,
            max_pairs,
            max_hits: usize::MAX,
            iterations: MOST_PASSES as u32,
            clock: None,
            width: VectorWidth::default(),
        }
    }
}

/// The settings for a new [`World`], from [`World::builder`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WorldBuilder {
    settings: Settings,
    /// The ends of each axis that wraps.
    ranges: [Option<[f32; 2]>; 2],
}

impl WorldBuilder {
    /// Picks how pairs are found, which changes no result. The default is the grid.
    pub fn broad_phase(mut self, broad_phase: BroadPhase) -> Self {
        self.settings.broad_phase = broad_phase;
        self
    }

    /// Sets the acceleration of dynamic bodies. The default is none.
    pub fn gravity(mut self, gravity: impl Into<Vec2>) -> Self {
        self.settings.gravity = gravity.into();
        self
    }

    /// Makes x periodic: positions are brought into `[min, max)`, and all that leaves by one edge enters by the other.
    ///
    /// A pair's contact is its deepest over the images of its bodies. No body may be wider than the period, and a ray or
    /// a path is cut at 16 periods.
    ///
    /// ```
    /// # use jostle::{Body, Shape, World};
    /// let mut world = World::builder().wrap_x(0.0, 100.0).build()?;
    /// let left = world.insert(Body::new(Shape::circle(1.0)?).at([100.5, 0.0]))?;
    /// world.insert(Body::new(Shape::circle(1.0)?).at([99.5, 0.0]))?;
    ///
    /// assert_eq!(world.body(left).unwrap().position().x, 0.5);
    /// assert_eq!(world.step(0.0)?.contacts().next().unwrap().depth(), 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn wrap_x(mut self, min: f32, max: f32) -> Self {
        self.ranges[0] = Some([min, max]);
        self
    }

    /// Is [`wrap_x`](Self::wrap_x) for y.
    pub fn wrap_y(mut self, min: f32, max: f32) -> Self {
        self.ranges[1] = Some([min, max]);
        self
    }

    /// Sets how many pairs may have overlapping bounds before a step is refused. The default is 2^24.
    pub fn max_pairs(mut self, max_pairs: usize) -> Self {
        self.settings.max_pairs = max_pairs;
        self
    }

    /// Sets how many swept hits a step may list before it is refused. By default there is no limit.
    pub fn max_hits(mut self, max_hits: usize) -> Self {
        self.settings.max_hits = max_hits;
        self
    }

    /// Caps the solver's passes, at 1 or more. Fewer make a crowd faster and softer.
    ///
    /// The default is 128, which only a few bodies ever get: a large group gets 16, or 48 as it comes to rest.
    pub fn iterations(mut self, iterations: u32) -> Self {
        self.settings.iterations = iterations;
        self
    }

    /// Has each step time its stages for [`World::stats`]. `clock` returns the time since any fixed moment.
    ///
    /// ```
    /// let start = std::time::Instant::now();
    /// let world = jostle::World::builder().clock(move || start.elapsed()).build()?;
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn clock(mut self, clock: impl Fn() -> Duration + Send + Sync + RefUnwindSafe + 'static) -> Self {
        self.settings.clock = Some(Clock(Arc::new(clock)));
        self
    }

    /// For jostle's own tests. Not part of the API.
    #[doc(hidden)]
    pub fn vector_width(mut self, width: VectorWidth) -> Self {
        self.settings.width = width;
        self
    }

    /// Returns an empty world, or an error if a value is NaN or beyond 1e9, the iterations are 0, or a range is too short.
    pub fn build(self) -> Result<World, Error> {
        check_vector("gravity", self.settings.gravity)?;
        check_iterations(self.settings.iterations)?;
        let mut world = World { settings: self.settings, ..World::new() };
        world.scene.set_wrap(Wrap::new(self.ranges)?);
        Ok(world)
    }
}

impl World {
    /// Returns how pairs are found.
    pub fn broad_phase(&self) -> BroadPhase {
        self.settings.broad_phase
    }

    /// Changes how pairs are found, which changes no result.
    pub fn set_broad_phase(&mut self, broad_phase: BroadPhase) {
        self.settings.broad_phase = broad_phase;
    }

    /// Returns the acceleration of dynamic bodies.
    pub fn gravity(&self) -> Vec2 {
        self.settings.gravity
    }

    /// Sets the acceleration of dynamic bodies.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<(), Error> {
        let gravity = check_vector("gravity", gravity.into())?;
        if std::mem::replace(&mut self.settings.gravity, gravity) != gravity {
            for (_, island) in self.cache.sleepers.iter() {
                self.scene.activity_mut().disturb(island.bodies[0]);
            }
        }
        Ok(())
    }

    /// Returns how many pairs may have overlapping bounds before a step is refused.
    pub fn max_pairs(&self) -> usize {
        self.settings.max_pairs
    }

    /// Sets how many pairs may have overlapping bounds before a step is refused.
    pub fn set_max_pairs(&mut self, max_pairs: usize) {
        self.settings.max_pairs = max_pairs;
    }

    /// Returns how many swept hits a step may list before it is refused.
    pub fn max_hits(&self) -> usize {
        self.settings.max_hits
    }

    /// Sets how many swept hits a step may list before it is refused.
    pub fn set_max_hits(&mut self, max_hits: usize) {
        self.settings.max_hits = max_hits;
    }

    /// Returns the cap on the solver's passes.
    pub fn iterations(&self) -> u32 {
        self.settings.iterations
    }

    /// Caps the solver's passes; see [`WorldBuilder::iterations`].
    pub fn set_iterations(&mut self, iterations: u32) -> Result<(), Error> {
        self.settings.iterations = check_iterations(iterations)?;
        Ok(())
    }

    /// Starts timing the stages; see [`WorldBuilder::clock`].
    pub fn set_clock(&mut self, clock: impl Fn() -> Duration + Send + Sync + RefUnwindSafe + 'static) {
        self.settings.clock = Some(Clock(Arc::new(clock)));
    }

    /// Stops timing the stages.
    pub fn remove_clock(&mut self) {
        self.settings.clock = None;
    }
}

fn check_iterations(iterations: u32) -> Result<u32, Error> {
    check_number("iterations", iterations as f32, iterations > 0, "1 or more").map(|_| iterations)
}
