//! Lets a refused step take back the moves that it has made.

use glam::Vec2;

use crate::base::buffer::clear_for;
use crate::bodies::Motion;
use crate::scene::Scene;

#[derive(Default)]
pub(super) struct Journal(Vec<(u32, Vec2, Motion)>);

impl Journal {
    /// Notes the state of every body that a step can change.
    pub fn record(&mut self, scene: &Scene) {
        clear_for(&mut self.0, scene.sets.driven.slots().len());
        self.0.extend(scene.sets.driven.slots().iter().map(|&slot| (slot, scene.position(slot), *scene.motion(slot))));
    }

    pub fn restore(&self, scene: &mut Scene) {
        for &(slot, position, motion) in &self.0 {
            scene.set_position(slot, position);
            scene.set_angle(slot, motion.angle);
            scene.set_velocity(slot, motion.velocity);
        }
    }
}
