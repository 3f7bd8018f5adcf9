//! Stops two swept dynamic bodies where their paths meet.
//!
//! They are left a little way into each other, with their velocities. So the frame has their contact, and the solver
//! responds in the next step, together with whatever else they touch.

use jostle_narrow::internal::{least, most};

use super::{Stop, Sweeper};
use crate::base::{Slot, slot_of};
use crate::contacts::SweptHit;
use crate::scene::Scene;
use crate::surface::{one_way, skin};

/// How many skins deep they are left. The normal of two discs then tilts by under a tenth of a degree in a half-ball hit.
const DEPTH: f64 = 0.5;
/// How many skins they may go on for that. Further, and two discs that graze would come out again.
const LONGEST_SINKING: f64 = 8.0;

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

impl Sweeper {
    /// Lists, earliest first, the cuts that the hits between swept dynamic bodies ask for. A body may have several.
    pub(super) fn list_cuts(&self, scene: &Scene, cuts: &mut Vec<[Option<Cut>; 2]>) {
        cuts.clear();
        cuts.extend(self.hits.iter().filter_map(|hit| self.cuts_for(scene, hit)));
        cuts.sort_unstable_by_key(|pair| {
            let cut = pair[0].or(pair[1]);
            cut.map(|Cut { slot, stop, .. }| (stop.fraction.abs().to_bits(), slot, stop.target))
        });
    }

    fn cuts_for(&self, scene: &Scene, hit: &SweptHit) -> Option<[Option<Cut>; 2]> {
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
        let left = 1.0 - f64::from(hit.fraction);
        if closing * left <= skin {
            return None;
        }
        let sinking = least(DEPTH * skin / closing, LONGEST_SINKING * skin / relative.length());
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
                is_hit: true,
                ends_path: true,
            };
            is_moving[side].then_some(Cut { slot: slots[side], stop, share })
        };
        Some([cut(0, hit.normal), cut(1, -hit.normal)])
    }
}
