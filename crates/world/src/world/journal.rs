//! Lets a refused step take back the moves that it has made.

use glam::Vec2;

use crate::base::BitSet;
use crate::bodies::Motion;
use crate::scene::Scene;

#[derive(Default)]
pub(super) struct Journal(Vec<(u32, Vec2, Motion)>);

impl Journal {
    /// Notes the state of every body that a step can change.
    pub fn record(&mut self, scene: &Scene) {
        let [driven, swept] = [scene.sets.driven.slots(), scene.sets.swept.slots()];
        // A solid that moves sweeps a swept body along, even in its sleep.
        let sleepers = if scene.sets.dynamic.slots().is_empty() { &[] } else { swept };
        let slots = driven.iter().chain(sleepers.iter().filter(|&&slot| scene.is_asleep(slot)));
        self.0.clear();
        let len = driven.len() + sleepers.len();
        if self.0.capacity() < len {
            self.0.reserve(len + len / 4);
        }
        let state = |slot| (slot, scene.position(slot), *scene.motion(slot));
        self.0.extend(slots.clone().map(|&slot| state(slot)));
        if !scene.forest().is_empty() {
            self.0.extend(slots.flat_map(|&slot| scene.forest().subtree(slot).skip(1)).map(state));
        }
    }

    /// Notes the bodies that are no longer where they were.
    pub fn list_moved(&self, scene: &Scene, moved: &mut BitSet) {
        moved.clear();
        let slot_count = self.0.iter().map(|&(slot, ..)| slot as usize + 1).max().unwrap_or(0);
        moved.edit_words(slot_count.div_ceil(64), |words| {
            for &(slot, position, motion) in &self.0 {
                let has_moved = (scene.position(slot) != position) | (scene.motion(slot).angle != motion.angle);
                words[slot as usize / 64] |= u64::from(has_moved) << (slot % 64);
            }
        });
        moved.remove_all(&scene.sets.disabled);
    }

    pub fn restore(&self, scene: &mut Scene) {
        for &(slot, position, motion) in &self.0 {
            scene.set_own_pose(slot, position, motion.angle);
            scene.set_speeds(slot, motion.velocity, motion.spin);
        }
        scene.forget_laps();
        scene.activity_mut().undo_disturbances();
    }
}
