//! Box2D's whole step.

use super::Simulation;
use crate::contacts::peers::convex::{Convex, vector};
use crate::contacts::peers::require_fast_box2d;
use boxdd_sys::ffi::*;
use jostle_scenes::{DT, Item, Placement, RigidScene};

/// What Box2D's manual suggests, and Rapier's default.
const SUBSTEPS: i32 = 4;

struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    walls: b2BodyId,
    is_steered: bool,
}

pub fn start(scene: &RigidScene) -> Box<dyn Simulation> {
    require_fast_box2d();
    // SAFETY: the world and its bodies are live, and each definition starts from Box2D's default and outlives its call.
    unsafe {
        let world = b2CreateWorld(&b2WorldDef { gravity: vector(scene.gravity), ..b2DefaultWorldDef() });
        let mut shape = b2DefaultShapeDef();
        shape.material.friction = scene.friction;
        let type_ = if scene.wall_spin == 0.0 { b2BodyType_b2_staticBody } else { b2BodyType_b2_kinematicBody };
        let walls = b2CreateBody(world, &b2BodyDef { type_, angularVelocity: scene.wall_spin, ..b2DefaultBodyDef() });
        for wall in &scene.walls {
            let corners = wall.form.corners().into_iter().map(|[x, y]| [x + wall.position[0], y + wall.position[1]]);
            Convex::polygon(&corners.collect::<Vec<_>>()).attach(walls, &shape);
        }
        let insert = |item: &Item| {
            let mut body = b2DefaultBodyDef();
            body.type_ = if item.fixed { b2BodyType_b2_staticBody } else { b2BodyType_b2_dynamicBody };
            body.position = vector(item.position);
            body.motionLocks.angularZ = !scene.bodies_turn;
            let id = b2CreateBody(world, &body);
            Convex::new(item.form).attach(id, &shape);
            id
        };
        let bodies: Vec<_> = scene.bodies.iter().map(insert).collect();
        for tie in &scene.ties {
            let place = |base: &mut b2JointDef| {
                [base.bodyIdA, base.bodyIdB] = tie.bodies.map(|number| bodies[number]);
                [base.localFrameA.p, base.localFrameB.p] = tie.anchors.map(vector);
            };
            if tie.length == 0.0 {
                let mut hinge = b2DefaultRevoluteJointDef();
                place(&mut hinge.base);
                b2CreateRevoluteJoint(world, &hinge);
            } else {
                let mut rod = b2DistanceJointDef { length: tie.length, ..b2DefaultDistanceJointDef() };
                place(&mut rod.base);
                b2CreateDistanceJoint(world, &rod);
            }
        }
        Box::new(Box2d { world, bodies, walls, is_steered: scene.is_steered })
    }
}

fn placement(body: b2BodyId) -> Placement {
    // SAFETY: only a live world's bodies get here.
    let b2Transform { p, q } = unsafe { b2Body_GetTransform(body) };
    Placement { position: [p.x, p.y], angle: q.s.atan2(q.c) }
}

impl Simulation for Box2d {
    fn step(&mut self) {
        // SAFETY: the world and its bodies are live.
        unsafe {
            if self.is_steered {
                for &body in &self.bodies {
                    let [position, velocity] = [b2Body_GetPosition(body), b2Body_GetLinearVelocity(body)];
                    let velocity = RigidScene::steer([position.x, position.y], [velocity.x, velocity.y]);
                    b2Body_SetLinearVelocity(body, vector(velocity));
                }
            }
            b2World_Step(self.world, DT, SUBSTEPS);
        }
    }

    fn placements(&self) -> Vec<Placement> {
        self.bodies.iter().copied().map(placement).collect()
    }

    fn wall_angle(&self) -> f32 {
        placement(self.walls).angle
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the world is destroyed once.
        unsafe { b2DestroyWorld(self.world) };
    }
}
