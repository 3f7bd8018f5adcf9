//! Rapier's whole step.

use super::Simulation;
use crate::contacts::peers::rapier::shape;
use jostle_scenes::{DT, Item, Placement, RigidScene};
use rapier2d::prelude::*;

struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    walls: RigidBodyHandle,
    is_steered: bool,
}

pub fn start(scene: &RigidScene) -> Box<dyn Simulation> {
    let mut world = PhysicsWorld::new();
    world.gravity = scene.gravity.into();
    world.integration_parameters.dt = DT;
    let collider = |item: &Item| shape(item).friction(scene.friction);
    let walls = world.insert_body(if scene.wall_spin == 0.0 {
        RigidBodyBuilder::fixed()
    } else {
        RigidBodyBuilder::kinematic_velocity_based().angvel(scene.wall_spin)
    });
    for wall in &scene.walls {
        world.insert_collider(collider(wall).translation(wall.position.into()), Some(walls));
    }
    let insert = |item: &Item| {
        let body = RigidBodyBuilder::dynamic().translation(item.position.into());
        world.insert(if scene.bodies_turn { body } else { body.lock_rotations() }, collider(item)).0
    };
    let bodies = scene.bodies.iter().map(insert).collect();
    Box::new(Rapier { world, bodies, walls, is_steered: scene.is_steered })
}

impl Simulation for Rapier {
    fn step(&mut self) {
        if self.is_steered {
            for &handle in &self.bodies {
                let body = &mut self.world.bodies[handle];
                body.set_linvel(RigidScene::steer(body.translation().into(), body.linvel().into()).into(), true);
            }
        }
        self.world.step();
    }

    fn placements(&self) -> Vec<Placement> {
        let bodies = self.bodies.iter().map(|&handle| &self.world.bodies[handle]);
        bodies.map(|body| Placement { position: body.translation().into(), angle: body.rotation().angle() }).collect()
    }

    fn wall_angle(&self) -> f32 {
        self.world.bodies[self.walls].rotation().angle()
    }
}
