//! Keeps swept dynamic bodies out of the solids that are not dynamic.

use jostle_narrow::MAX_LENGTH;

use super::glide::Glide;
use super::lookout::Scene;
use super::{Solver, Tick, is_dynamic, within_range};
use crate::BodyId;
use crate::store::{Bodies, slot_of};
use crate::sweep::{Sweeper, SweptHit};

impl Solver {
    /// Takes each such body back to where its path was turned or stopped. `hits` are those of the step before.
    pub fn block(
        &mut self,
        bodies: &mut Bodies,
        sweeper: &mut Sweeper,
        hits: &[SweptHit],
        out_of_range: &mut Vec<BodyId>,
        tick: Tick,
    ) {
        if bodies.census.dynamic.slots().is_empty() {
            return;
        }
        let scene = Scene { bodies, sweeper, links: &self.system.links };
        let mut glide = Glide { scene, lookout: &mut self.lookout, hits, tick };
        let is_blocked = |&&slot: &&u32| is_dynamic(bodies, slot) && !bodies.traits(slot).sensor;
        self.outcomes.clear();
        self.outcomes.extend(bodies.census.swept.slots().iter().filter(is_blocked).map(|&slot| glide.run(slot)));

        let mut any_turned = false;
        for outcome in &self.outcomes {
            any_turned |= bodies.set_position(outcome.slot, outcome.aim);
        }
        if any_turned {
            sweeper.prepare(bodies);
        }
        for outcome in &self.outcomes {
            outcome.stop.into_iter().for_each(|stop| sweeper.stop(outcome.slot, stop));
            bodies.set_position(outcome.slot, outcome.position);
            bodies.set_dynamic_velocity(outcome.slot, within_range(outcome.velocity));
        }
        // A body that was stopped on its way to the edge of the world never got there.
        out_of_range.retain(|&id| {
            let slot = slot_of(id);
            let is_short = bodies.position(slot).abs().max_element() < MAX_LENGTH;
            !(is_short && is_dynamic(bodies, slot) && bodies.census.swept.contains(slot))
        });
    }
}
