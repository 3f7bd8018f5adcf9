//! Keeps swept dynamic bodies out of the solids that are not dynamic.

use jostle_narrow::MAX_LENGTH;

use super::Sweeper;
use super::continuous::{Continuous, Outcome};
use super::time_of_impact::{ImpactQuery, Surroundings};
use crate::base::error::within_range;
use crate::base::{BodyId, StepContext, slot_of};
use crate::contacts::{CachedPoint, SweptHit};
use crate::scene::Scene;

#[derive(Default)]
pub(crate) struct Blocker {
    impacts: ImpactQuery,
    outcomes: Vec<Outcome>,
}

impl Blocker {
    /// Takes each such body back to where its path was turned or stopped. `hits` are those of the step before.
    pub fn block(
        &mut self,
        scene: &mut Scene,
        sweeper: &mut Sweeper,
        hits: &[SweptHit],
        links: &[CachedPoint],
        out_of_range: &mut Vec<BodyId>,
        context: StepContext,
    ) {
        if scene.sets.dynamic.slots().is_empty() {
            return;
        }
        let around = Surroundings { scene, sweeper, links };
        let mut continuous = Continuous { around, impacts: &mut self.impacts, hits, context };
        let is_blocked = |&&slot: &&u32| scene.is_dynamic(slot) && !scene.cold(slot).sensor;
        self.outcomes.clear();
        self.outcomes.extend(scene.sets.swept.slots().iter().filter(is_blocked).map(|&slot| continuous.run(slot)));

        let mut any_turned = false;
        for outcome in &self.outcomes {
            any_turned |= scene.set_position(outcome.slot, outcome.aim);
        }
        if any_turned {
            sweeper.prepare(scene);
        }
        for outcome in &self.outcomes {
            outcome.stop.into_iter().for_each(|stop| sweeper.stop(outcome.slot, stop));
            scene.set_position(outcome.slot, outcome.position);
            scene.set_velocity(outcome.slot, within_range(outcome.velocity));
        }
        // A body that was stopped on its way to the edge of the world never got there.
        out_of_range.retain(|&id| {
            let slot = slot_of(id);
            let is_short = scene.position(slot).abs().max_element() < MAX_LENGTH;
            !(is_short && scene.is_dynamic(slot) && scene.sets.swept.contains(slot))
        });
    }
}
