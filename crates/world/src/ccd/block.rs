//! Keeps swept dynamic bodies out of the solids that are not dynamic, and out of each other.

use jostle_narrow::MAX_LENGTH;

use super::continuous::{Continuous, Outcome};
use super::pairs::{Cut, is_solid};
use super::path::Path;
use super::time_of_impact::{ImpactQuery, Surroundings};
use super::turning::TurningSolids;
use super::{Sweeper, TooManyHits};
use crate::base::error::within_range;
use crate::base::{BitSet, BodyId, StepContext, slot_of};
use crate::contacts::{PairCache, StoredImpulse};
use crate::scene::Scene;

/// A body that stops may be run into by the next. A queue longer than this is left to overlap at its end.
const ROUNDS: usize = 8;

#[derive(Default)]
pub(crate) struct Blocker {
    impacts: ImpactQuery,
    turning: TurningSolids,
    /// In order of slot.
    outcomes: Vec<Outcome>,
    cuts: Vec<[Option<Cut>; 2]>,
    /// The bodies that this round has stopped.
    stopped: BitSet,
}

impl Blocker {
    /// Takes each such body back to where its path was turned or stopped, and has `sweeper` list the step's hits.
    pub fn block(
        &mut self,
        scene: &mut Scene,
        sweeper: &mut Sweeper,
        cache: &PairCache,
        step: &StepContext,
        max_hits: usize,
    ) -> Result<(), TooManyHits> {
        sweeper.prepare(scene);
        self.outcomes.clear();
        if scene.sets.dynamic.slots().is_empty() || !scene.sets.swept.slots().iter().any(|&slot| is_solid(scene, slot))
        {
            return sweeper.list_hits(scene, &cache.arrivals, max_hits);
        }

        self.turning.prepare(scene);
        for at in 0..sweeper.runs.len() {
            if is_solid(scene, sweeper.runs[at].path.slot) {
                let outcome = self.meet_obstacles(scene, sweeper, (cache, step, max_hits), at);
                self.outcomes.push(outcome);
            }
        }

        let mut any_turned = false;
        for outcome in self.outcomes.iter().filter(|outcome| outcome.is_turned()) {
            scene.set_path(outcome.slot, outcome.path_to(outcome.aim));
            any_turned = true;
        }
        if any_turned {
            sweeper.renew_paths(scene);
        }
        for outcome in &self.outcomes {
            outcome.stop.into_iter().for_each(|stop| sweeper.stop(outcome.slot, stop));
            scene.set_path(outcome.slot, outcome.path_to(outcome.position));
        }
        sweeper.list_hits(scene, &cache.arrivals, max_hits)?;
        for _ in 0..ROUNDS {
            if !self.stop_pairs(scene, sweeper, cache, step) {
                break;
            }
            sweeper.keep_hits();
            sweeper.list_hits(scene, &cache.arrivals, max_hits)?;
        }
        for outcome in &self.outcomes {
            scene.set_angle(outcome.slot, outcome.angle);
            scene.set_velocity(outcome.slot, within_range(outcome.velocity));
        }
        if sweeper.has_dynamic_parent(scene) {
            // Those angles have moved the children once more.
            sweeper.keep_hits();
            sweeper.list_hits(scene, &cache.arrivals, max_hits)?;
        }
        Ok(())
    }

    /// Drops the bodies that were stopped on their way to the edge of the world, and so never got there.
    pub fn drop_stopped(&self, scene: &Scene, out_of_range: &mut Vec<BodyId>) {
        let is_short = |slot| is_solid(scene, slot) && scene.position(slot).abs().max_element() < MAX_LENGTH;
        out_of_range.retain(|&id| !is_short(slot_of(id)));
    }

    /// Adds the impulses of the responses to a sorted list.
    pub fn add_impulses(&self, impulses: &mut Vec<StoredImpulse>) {
        let known = impulses.len();
        impulses.reserve(self.outcomes.len());
        for &impulse in self.outcomes.iter().filter_map(|outcome| outcome.impulse.as_ref()) {
            let [a, b] = impulse.slots;
            let impulse =
                if a < b { impulse } else { StoredImpulse { slots: [b, a], normal: -impulse.normal, ..impulse } };
            match impulses[..known].binary_search_by_key(&impulse.slots, |each| each.slots) {
                // Of two impulses on one pair, the larger tells the direction and the place.
                Ok(at) => {
                    let other = impulses[at];
                    let larger = if impulse.impulse > other.impulse { impulse } else { other };
                    impulses[at] = StoredImpulse { impulse: (impulse.impulse + other.impulse).min(f32::MAX), ..larger };
                }
                Err(_) => impulses.push(impulse),
            }
        }
        if impulses.len() > known {
            impulses.sort_unstable_by_key(|each| each.slots);
        }
    }

    /// Returns what the obstacles do to the run at `at`.
    fn meet_obstacles(
        &mut self,
        scene: &Scene,
        sweeper: &mut Sweeper,
        (cache, step, max_hits): (&PairCache, &StepContext, usize),
        at: usize,
    ) -> Outcome {
        let path = sweeper.runs[at].path;
        let follows_turning = self.turning.is_any_near(scene, &path);
        // A thin body is stopped by its skin, so its one cast is the one with that.
        let is_thin = scene.dynamics(path.slot).extent == 0.0;
        let has_room = sweeper.known.len() <= max_hits;
        if !follows_turning && !is_thin && has_room && !sweeper.cast_at_obstacles(scene, at) {
            return Outcome::unblocked(scene, path);
        }
        let outcome = self.continuous(scene, sweeper, cache, step).run(path);
        // Nothing but a one-way body lets a thin one in.
        if is_thin && !follows_turning && outcome.stop.is_none() && scene.sets.one_way.is_empty() {
            sweeper.note_clear(at);
        }
        sweeper.forget_voided(at, &outcome);
        outcome
    }

    /// Stops each body at its first hit on another, and returns whether any was.
    fn stop_pairs(&mut self, scene: &mut Scene, sweeper: &mut Sweeper, cache: &PairCache, step: &StepContext) -> bool {
        sweeper.list_cuts(scene, &mut self.cuts);
        self.stopped.clear();
        for at in 0..self.cuts.len() {
            let cuts = self.cuts[at].into_iter().flatten();
            if cuts.clone().any(|cut| self.stopped.contains(cut.slot) || self.stopped.contains(cut.stop.target)) {
                continue;
            }
            for Cut { slot, stop, share } in cuts {
                let Some(path) = sweeper.run(slot).map(|run| run.path) else { continue };
                sweeper.stop(slot, stop);
                self.stopped.set(slot, true);
                if let Ok(at) = self.outcomes.binary_search_by_key(&slot, |outcome| outcome.slot) {
                    // On its shorter path it may be in the way of a solid that moves.
                    self.outcomes[at] =
                        self.continuous(scene, sweeper, cache, step).run(Path { to: path.at(share), ..path });
                    scene.set_path(slot, self.outcomes[at].path_to(self.outcomes[at].position));
                }
            }
        }
        !self.cuts.is_empty()
    }

    fn continuous<'a>(
        &'a mut self,
        scene: &'a Scene,
        sweeper: &'a Sweeper,
        cache: &'a PairCache,
        step: &'a StepContext,
    ) -> Continuous<'a> {
        let around = Surroundings { scene, sweeper, turning: &self.turning, pairs: &cache.awake, dt: step.dt };
        Continuous { around, impacts: &mut self.impacts, arrivals: &cache.arrivals, step }
    }
}
