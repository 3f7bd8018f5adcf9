//! jostle's whole step.

use super::Simulation;
use crate::contacts::ours::VALID;
use jostle::{Body, BodyId, Pose, Shape, World};
use jostle_scenes::{DT, Item, Placement, RigidScene};

struct Ours {
    world: World,
    bodies: Vec<BodyId>,
    /// The walls, if they turn.
    drum: Option<BodyId>,
    is_steered: bool,
}

pub fn start(scene: &RigidScene, iterations: Option<u32>) -> Box<dyn Simulation> {
    let mut builder = World::builder().gravity(scene.gravity);
    if let Some(iterations) = iterations {
        builder = builder.iterations(iterations);
    }
    let mut world = builder.build().expect(VALID);
    let mut insert = |body: Body| world.insert(body.with_friction(scene.friction)).expect(VALID);
    let drum = if scene.wall_spin == 0.0 {
        scene.walls.iter().for_each(|wall| _ = insert(wall.body()));
        None
    } else {
        let parts = scene.walls.iter().map(|wall| (wall.shape(), Pose::new(wall.position, 0.0)));
        Some(insert(Body::new(Shape::compound(parts).expect(VALID)).with_spin(scene.wall_spin)))
    };
    let body = |item: &Item| {
        let mass = item.form.area();
        match item.body() {
            body if item.fixed => body,
            body if scene.bodies_turn => body.rigid(mass),
            body => body.dynamic(mass),
        }
    };
    let bodies: Vec<_> = scene.bodies.iter().map(body).map(insert).collect();
    for tie in &scene.ties {
        world.insert_joint(tie.joint(&scene.bodies, &bodies)).expect(VALID);
    }
    Box::new(Ours { world, bodies, drum, is_steered: scene.is_steered })
}

impl Simulation for Ours {
    fn step(&mut self) {
        if self.is_steered {
            for &id in &self.bodies {
                let body = self.world.body(id).expect(VALID);
                let velocity = RigidScene::steer(body.position().into(), body.velocity().into());
                self.world.set_velocity(id, velocity).expect(VALID);
            }
        }
        self.world.step(DT).expect(VALID);
    }

    fn placements(&self) -> Vec<Placement> {
        let bodies = self.bodies.iter().map(|&id| self.world.body(id).expect(VALID));
        bodies.map(|body| Placement { position: body.position().into(), angle: body.angle() }).collect()
    }

    fn wall_angle(&self) -> f32 {
        self.drum.map_or(0.0, |id| self.world.body(id).expect(VALID).angle())
    }
}
