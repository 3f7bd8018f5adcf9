//! Dynamic bodies: gravity, and the response to the last frame's contacts.
//!
//! Each contact becomes a constraint between two solver bodies, and constraints that share dynamic bodies form an island. An island first
//! bounces, then has its velocities solved by projected Gauss-Seidel, and last has its penetration corrected by moves
//! that leave the velocities alone. The sums are in `f64`, where no valid mass, speed or `dt` overflows.

mod bounce;
mod constraint;
mod correction;
mod gauss_seidel;
mod island;
mod one_way;
mod partition;
mod points;
mod system;

use glam::DVec2;

use crate::base::StepContext;
use crate::base::error::within_range;
use crate::contacts::{CachedPoint, Frame};
use crate::scene::Scene;
use partition::Partition;
use points::ContactPoints;
use system::System;

/// The response's buffers.
#[derive(Default)]
pub(crate) struct Solver {
    points: ContactPoints,
    system: System,
    partition: Partition,
}

impl Solver {
    /// Sets the velocity of every dynamic body for the step, and moves those that overlap too deeply.
    pub fn respond(&mut self, scene: &mut Scene, frame: &Frame, links: &[CachedPoint], context: StepContext) {
        self.system.clear();
        if scene.sets.dynamic.slots().is_empty() {
            return;
        }
        self.points.find(scene, &frame.0, links);
        self.system.build(scene, self.points.iter(), links, context);
        if context.fall != DVec2::ZERO {
            fall(scene, context);
        }
        let System { nodes, rows, links, .. } = &mut self.system;
        self.partition.each_island(nodes, rows, |mut island| {
            island.solve(context);
            island.store(scene, links, context);
            island.push(scene, context);
        });
    }

    /// Returns what this step will remember.
    pub fn points(&self) -> &[CachedPoint] {
        &self.system.links
    }

    /// Hands over what the next step must know. It comes once the new frame is made, while the paths are still known.
    pub fn commit(&mut self, scene: &Scene, frame: &Frame, links: &mut Vec<CachedPoint>) {
        links.clear();
        if !scene.sets.dynamic.slots().is_empty() {
            one_way::judge_new_pairs(scene, &frame.0, &mut self.system.links, &mut self.points.buffer);
            links.reserve_exact(self.system.links.capacity());
            std::mem::swap(links, &mut self.system.links);
        }
    }
}

fn fall(scene: &mut Scene, context: StepContext) {
    for at in 0..scene.sets.dynamic.slots().len() {
        let slot = scene.sets.dynamic.slots()[at];
        scene.set_velocity(slot, within_range(scene.motion(slot).velocity.as_dvec2() + context.fall));
    }
}
