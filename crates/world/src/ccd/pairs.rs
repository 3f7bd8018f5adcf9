//! Stops two swept dynamic bodies where their paths meet.
//!
//! They are left a little way into each other, with their velocities. So the frame has their contact, and the solver
//! responds in the next step, together with whatever else they touch.

use jostle_narrow::internal::{least, most};

use super::cast::TimeOfImpact;
use super::{Stop, Sweeper};
use crate::base::{Slot, slot_of};
use crate::contacts::SweptHit;
use crate::scene::Scene;
use crate::surface::{one_way, skin};

/// How many skins deep they are left. The normal of two discs then tilts by under a tenth of a degree in a half-ball hit.
const DEPTH: f64 = 0.5;
/// How many skins they may go on for that. Further, and two discs that graze would come out again, and two that
/// travel together would run unseen into a third.
const LONGEST_SINKING: f64 = 8.0;

/// The share of an extent by which two that already overlap may go further in. Less is the solver's to mend: stopping
/// them for that would freeze a pile.
const DEEPEST_PRESS: f64 = 1.0 / 8.0;

/// A body whose path is to be cut short.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub slot: Slot,
    pub stop: Stop,
    /// How much of its path it covers.
    pub share: f32,
}

pub(super) fn is_solid(scene: &Scene, slot: Slot) -> bool {
    scene.is_dynamic(slot) && scene.sets.swept.contains(slot) && !scene.sets.sensor.contains(slot)
}

/// Returns whether a body stops a swept dynamic one outright.
#[inline]
pub(super) fn is_obstacle(scene: &Scene, slot: Slot) -> bool {
    !scene.is_dynamic(slot) && !scene.sets.sensor.contains(slot)
}

/// Returns the record of a body going further into another, if both are swept and dynamic. The lower is its body.
pub(super) fn press(scene: &Scene, [a, b]: [Slot; 2], met: TimeOfImpact) -> Option<SweptHit> {
    let ordered = || if a < b { met.hit(scene, a, b) } else { met.turned().hit(scene, b, a) };
    (is_solid(scene, a) && is_solid(scene, b)).then(ordered)
}

impl Sweeper {
    /// Lists, earliest first, the cuts that the hits and presses between swept dynamic bodies ask for. A body may have several.
    pub(super) fn list_cuts(&self, scene: &Scene, cuts: &mut Vec<[Option<Cut>; 2]>) {
        cuts.clear();
        cuts.extend(self.hits.iter().filter_map(|hit| self.cuts_for(scene, hit, true)));
        cuts.extend(self.presses.iter().filter_map(|press| self.cuts_for(scene, press, false)));
        cuts.sort_unstable_by_key(|pair| {
            let cut = pair[0].or(pair[1]);
            cut.map(|Cut { slot, stop, .. }| (stop.fraction.abs().to_bits(), slot, stop.target, !stop.is_hit))
        });
    }

    fn cuts_for(&self, scene: &Scene, hit: &SweptHit, is_hit: bool) -> Option<[Option<Cut>; 2]> {
        let slots @ [a, b] = hit.ids.map(slot_of);
        if a > b || !is_solid(scene, a) || !is_solid(scene, b) || one_way::applies(scene, slots) {
            return None;
        }
        let runs = [self.run(a)?, self.run(b)?];
        let is_moving = runs.map(|run| hit.fraction < run.last_fraction());
        let [first, second] = [0, 1].map(|side| runs[side].path.translation() * f64::from(is_moving[side]));
        let relative = first - second;
        let closing = -relative.dot(hit.normal.as_dvec2());
        let extents = slots.map(|slot| f64::from(scene.dynamics(slot).extent));
        // Two shapes with no area cannot overlap, so the solver would never see them.
        let extent = extents.into_iter().filter(|&extent| extent > 0.0).reduce(least)?;
        let skin = f64::from(skin(extent as f32, scene.wrap().coarsest(hit.point)));
        // A press is found again in each round, and what a stop has already cut off must not count.
        let ends = runs.iter().zip(is_moving).filter(|&(_, is_moving)| is_moving && !is_hit);
        let left = ends.map(|(run, _)| f64::from(run.last_fraction())).fold(1.0, least) - f64::from(hit.fraction);
        if closing * left <= if is_hit { skin } else { most(skin, DEEPEST_PRESS * extent) } {
            return None;
        }
        let furthest = most(relative.length(), most(first.length(), second.length()));
        let sinking = least(DEPTH * skin / closing, LONGEST_SINKING * skin / furthest);
        let share = most(f64::from(hit.fraction) + sinking, hit.fraction.next_up().into()) as f32;
        let mirror = SweptHit::of_pair(&self.hits, [hit.target(), hit.body()]).next();
        let parts = [mirror.map_or(0, SweptHit::part), hit.part];
        let cut = |side: usize, normal| {
            let stop = Stop {
                target: slots[1 - side],
                fraction: hit.fraction,
                point: hit.point,
                normal,
                parts: [parts[side], parts[1 - side]],
                is_hit,
                ends_path: true,
            };
            is_moving[side].then_some(Cut { slot: slots[side], stop, share })
        };
        Some([cut(0, hit.normal), cut(1, -hit.normal)])
    }
}
