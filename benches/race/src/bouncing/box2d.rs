//! Box2D's full step, with rotation locked and everything else that the scene does not need turned off.

use super::Bouncing;
use crate::contacts::peers::convex::{Convex, vector};
use crate::contacts::peers::require_fast_box2d;
use crate::engine::{Engine, Started, Tally};
use boxdd_sys::ffi::*;
use jostle_scenes::{DT, Item};

struct Box2d {
    world: b2WorldId,
    discs: Vec<b2BodyId>,
}

pub fn start(course: &Bouncing) -> Started<Bouncing> {
    require_fast_box2d();
    // SAFETY: the definition starts from Box2D's default, and outlives the call.
    let world = unsafe {
        b2CreateWorld(&b2WorldDef {
            gravity: vector([0.0; 2]),
            restitutionThreshold: 0.0,
            enableSleep: false,
            enableContinuous: false,
            ..b2DefaultWorldDef()
        })
    };
    let bodies = course.items.iter().map(|item| (item.fixed, insert(world, item)));
    Some(Box::new(Box2d { world, discs: bodies.filter_map(|(fixed, id)| (!fixed).then_some(id)).collect() }))
}

fn insert(world: b2WorldId, item: &Item) -> b2BodyId {
    // SAFETY: the world is live, and each definition starts from Box2D's default and outlives its call.
    unsafe {
        let mut body = b2DefaultBodyDef();
        body.type_ = if item.fixed { b2BodyType_b2_staticBody } else { b2BodyType_b2_dynamicBody };
        (body.position, body.linearVelocity) = (vector(item.position), vector(item.velocity));
        body.motionLocks.angularZ = true;
        let id = b2CreateBody(world, &body);
        let mut shape = b2DefaultShapeDef();
        (shape.material.friction, shape.material.restitution) = (0.0, 1.0);
        shape.density = 1.0 / item.form.area();
        Convex::new(item.form).attach(id, &shape);
        id
    }
}

impl Engine<Bouncing> for Box2d {
    fn frame(&mut self, course: &Bouncing) -> Tally {
        let mut tally = Tally::default();
        // SAFETY: the world and its bodies are live.
        unsafe {
            b2World_Step(self.world, DT, course.substeps as i32);
            for &disc in &self.discs {
                let (position, velocity) = (b2Body_GetPosition(disc), b2Body_GetLinearVelocity(disc));
                course.observe([position.x, position.y], [velocity.x, velocity.y], &mut tally);
            }
        }
        tally
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the world is destroyed once.
        unsafe { b2DestroyWorld(self.world) };
    }
}
