//! The solver for dynamic bodies: sequential impulses, with a separate displacement solve.
//!
//! A step calls [`Solver::wake`], [`Solver::solve`] and, once it can no longer be refused, [`Solver::commit`]. Manifolds
//! are made for the pairs that are near, and the bodies that they and the joints connect form islands. `island.rs` lists an island's
//! stages, and `kernel/` finds the impulses for each of them. `docs/architecture.md` has the equations.
//!
//! A small island is solved in `f64`, where no valid mass, speed or `dt` overflows. The same code solves a large one
//! eight `f32`s at a time, if its numbers allow.

mod body;
mod collide;
mod contacts;
mod displacement;
mod forces;
mod ground;
mod impacts;
mod island;
mod islands;
mod joints;
mod kernel;
mod lanes;
mod lift;
mod manifold;
mod near;
mod one_way;
mod overlap;
mod partition;
mod poisson;
mod prepare;
mod report;
mod sleep;
mod velocity;

use glam::DVec3;

use crate::base::buffer::hand_over;
use crate::base::{JointId, Slot, StepContext};
use crate::broad::{NearPairs, PairBuffer};
use crate::contacts::{PairCache, StoredImpulse};
use crate::joints::Joints;
use crate::scene::Scene;
use collide::Collider;
pub(crate) use island::MOST_PASSES;
use islands::Islands;
use joints::AwakeJoints;
use near::NearList;
use report::Report;
use sleep::Sleep;
#[cfg(feature = "serde")]
pub(crate) use sleep::lull;

/// Velocities are solved to this share of the fastest closing speed, which for bodies at rest is one step's fall.
const PRECISION: f64 = 1.0 / (1 << 16) as f64;

/// A constraint takes about 500 bytes of scratch, and a pair in the broad phase and the frames about 64.
const PAIRS_PER_CONSTRAINT: usize = 8;

/// The solver's buffers. Nothing in them outlasts a step.
#[derive(Default)]
pub(crate) struct Solver {
    /// The dynamic bodies that are awake, in order.
    awake: Vec<Slot>,
    joints: AwakeJoints,
    collider: Collider,
    islands: Islands,
    sleep: Sleep,
    near: NearList,
    report: Report,
}

impl Solver {
    /// Wakes what the user's edits have disturbed. A refused step need not undo that, since any other would do the same.
    pub fn wake(&mut self, scene: &mut Scene, joints: &Joints, cache: &mut PairCache) {
        self.sleep.wake_disturbed(scene, joints, cache);
    }

    /// Sets the velocity of every dynamic body that is awake, and finds its [`correction`](Self::correction).
    pub fn solve(&mut self, scene: &mut Scene, joints: &Joints, cache: &PairCache, step: &StepContext) {
        self.islands.clear();
        self.report.clear();
        self.awake.clear();
        self.collider.clear();
        if step.dt > 0.0 && !scene.sets.awake.is_empty() {
            scene.sets.awake.list(&mut self.awake);
        }
        if self.awake.is_empty() {
            return;
        }
        self.joints.gather(joints, scene, &self.awake);
        forces::accelerate(scene, &self.awake, step);
        self.collider.collide(scene, &self.awake, &cache.awake, step);
        self.islands.solve(scene, (&self.collider.manifolds, &self.collider.live), (joints, &mut self.joints), step);
        self.islands.bodies().for_each(|body| forces::set_velocity(scene, body.slot, body.velocity));
        let manifolds = self.collider.live.iter().map(|live| &self.collider.manifolds[live.manifold as usize]);
        self.report.fill(scene, manifolds.zip(self.islands.outcomes()));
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

    /// Overwrites a frame's list with the joints that have broken, in order.
    pub fn list_broken(&self, joints: &Joints, broken: &mut Vec<JointId>) {
        broken.clear();
        let slots = self.islands.joints().filter(|(_, outcome)| outcome.is_broken).map(|(slot, _)| slot);
        broken.extend(slots.filter_map(|slot| joints.at(slot)).map(|(id, _)| id));
        broken.sort_unstable();
    }

    /// Returns how many pairs take as much room as the step's constraints did.
    pub fn load(&self) -> usize {
        PAIRS_PER_CONSTRAINT * (self.collider.manifolds.len() + self.islands.joints().len())
    }

    /// Leaves what the next step must know in the cache, and puts bodies to sleep. It comes while the paths are known.
    pub fn commit(
        &mut self,
        scene: &mut Scene,
        joints: &mut Joints,
        cache: &mut PairCache,
        candidates: (&NearPairs<'_>, &mut PairBuffer),
        step: &StepContext,
    ) {
        if step.dt > 0.0 {
            hand_over(&mut self.report.contacts, &mut cache.awake.contacts);
        }
        self.islands.joints().for_each(|(slot, outcome)| joints.set_state(slot, outcome.state));
        // A sleeper that is swept may have been struck.
        self.sleep.wake_disturbed(scene, joints, cache);
        self.near.renew(scene, candidates, &mut self.collider.ground.buffer, &mut cache.awake.near);
        self.sleep.wake_approached(scene, cache);
        self.sleep.count_calm_steps(scene, &self.awake, &self.islands, step);
        self.sleep.put_to_sleep(scene, joints, cache);
    }
}
