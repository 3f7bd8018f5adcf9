//! The solver for dynamic bodies: sequential impulses, with a separate displacement solve.
//!
//! A step calls [`Solver::wake`], [`Solver::solve`] and, once it can no longer be refused, [`Solver::commit`]. Manifolds
//! are made for the pairs that are near, and the bodies that they join form islands. `island.rs` lists an island's
//! stages, and `kernel/` finds the impulses for each of them. `docs/architecture.md` has the equations.
//!
//! Outside the kernel the sums are in `f64`, where no valid mass, speed or `dt` overflows.

mod collide;
mod constraint;
mod displacement;
mod forces;
mod ground;
mod impacts;
mod island;
mod islands;
mod kernel;
mod manifold;
mod near;
mod one_way;
mod partition;
mod prepare;
mod report;
mod sleep;
mod velocity;

use glam::DVec3;

use crate::base::buffer::hand_over;
use crate::base::{Slot, StepContext};
use crate::broad::{NearPairs, PairBuffer};
use crate::contacts::{PairCache, StoredImpulse};
use crate::scene::Scene;
use collide::Collider;
pub(crate) use island::MOST_PASSES;
use islands::Islands;
use near::NearList;
use report::Report;
use sleep::Sleep;
#[cfg(feature = "serde")]
pub(crate) use sleep::lull;

/// Velocities are solved to this share of the fastest closing speed, which for bodies at rest is one step's fall.
const PRECISION: f64 = 1.0 / (1 << 16) as f64;

/// The solver's buffers. Nothing in them outlasts a step.
#[derive(Default)]
pub(crate) struct Solver {
    /// The dynamic bodies that are awake, in order.
    awake: Vec<Slot>,
    collider: Collider,
    islands: Islands,
    sleep: Sleep,
    near: NearList,
    report: Report,
}

impl Solver {
    /// Wakes what the user's edits have disturbed. A refused step need not undo that, since any other would do the same.
    pub fn wake(&mut self, scene: &mut Scene, cache: &mut PairCache) {
        self.sleep.wake_disturbed(scene, cache);
    }

    /// Sets the velocity of every dynamic body that is awake, and finds its [`correction`](Self::correction).
    pub fn solve(&mut self, scene: &mut Scene, cache: &PairCache, step: &StepContext) {
        self.islands.clear();
        self.report.clear();
        self.awake.clear();
        if step.dt > 0.0 {
            self.awake.extend(scene.sets.awake.iter());
        }
        if self.awake.is_empty() {
            return;
        }
        forces::accelerate(scene, &self.awake, step);
        self.collider.collide(scene, &self.awake, &cache.awake, step);
        self.islands.solve(scene, &self.collider.manifolds, step);
        self.islands.bodies().for_each(|body| forces::set_velocity(scene, body.slot, body.velocity));
        self.report.fill(scene, self.collider.manifolds.iter().zip(self.islands.constraints()));
    }

    /// Returns how far the step moves and turns a body, besides what its velocity does.
    #[inline]
    pub fn correction(&self, slot: Slot) -> DVec3 {
        self.islands.correction(slot)
    }

    /// Overwrites a frame's list with the step's impulses.
    pub fn copy_impulses(&self, impulses: &mut Vec<StoredImpulse>) {
        impulses.clear();
        // This buffer's capacity covers the most so far, so no frame grows twice for one record.
        impulses.reserve_exact(self.report.impulses.capacity());
        impulses.extend_from_slice(&self.report.impulses);
    }

    /// Leaves what the next step must know in the cache, and puts bodies to sleep. It comes while the paths are known.
    pub fn commit(
        &mut self,
        scene: &mut Scene,
        cache: &mut PairCache,
        candidates: (&NearPairs<'_>, &mut PairBuffer),
        step: &StepContext,
    ) {
        if step.dt > 0.0 {
            hand_over(&mut self.report.contacts, &mut cache.awake.contacts);
        }
        // A sleeper that is swept may have been struck.
        self.sleep.wake_disturbed(scene, cache);
        self.near.renew(scene, candidates, &mut self.collider.ground.buffer, &mut cache.awake.near);
        self.sleep.wake_approached(scene, cache);
        self.sleep.count_calm_steps(scene, &self.awake, &self.islands, step.gravity.as_vec2());
        self.sleep.put_to_sleep(scene, cache);
    }
}
