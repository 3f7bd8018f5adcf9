//! Lets a refused step take back the moves that it has made.

use glam::Vec2;

use crate::body::Motion;
use crate::buffer::clear_for;
use crate::store::Bodies;

#[derive(Default)]
pub(super) struct Journal(Vec<(u32, Vec2, Motion)>);

impl Journal {
    /// Notes the state of every body that a step can change.
    pub fn record(&mut self, bodies: &Bodies) {
        clear_for(&mut self.0, bodies.census.driven.slots().len());
        self.0.extend(
            bodies.census.driven.slots().iter().map(|&slot| (slot, bodies.position(slot), *bodies.motion(slot))),
        );
    }

    pub fn restore(&self, bodies: &mut Bodies) {
        for &(slot, position, motion) in &self.0 {
            bodies.set_position(slot, position);
            bodies.set_angle(slot, motion.angle);
            bodies.set_velocity(slot, motion.velocity);
        }
    }
}
