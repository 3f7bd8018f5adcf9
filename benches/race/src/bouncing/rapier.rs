//! Rapier's full step, with rotation locked and everything else that the scene does not need turned off.

use super::Bouncing;
use crate::contacts::peers::rapier::shape;
use crate::engine::{Started, Tally};
use rapier2d::prelude::*;

pub fn start(course: &Bouncing) -> Started<Bouncing> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = jostle_scenes::DT;
    world.integration_parameters.num_solver_iterations = course.substeps;
    world.integration_parameters.max_ccd_substeps = 0;
    for item in &course.items {
        let collider = shape(item).restitution(1.0).friction(0.0).mass(1.0);
        if item.fixed {
            world.colliders.insert(collider.translation(item.position.into()));
        } else {
            let body = RigidBodyBuilder::dynamic().translation(item.position.into()).linvel(item.velocity.into());
            world.insert(body.lock_rotations().can_sleep(false), collider);
        }
    }
    Some(Box::new(move |course: &Bouncing| {
        world.step();
        let mut tally = Tally::default();
        for (_, disc) in world.bodies.iter() {
            course.observe(disc.translation().into(), disc.linvel().into(), &mut tally);
        }
        tally
    }))
}
