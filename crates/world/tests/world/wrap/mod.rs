//! Worlds that wrap, and a new origin. The trials hold them against a loop over images.

mod calls;
mod dynamics;
mod movers;
mod origin;

use jostle::{Body, BodyId, Vec2, World};

const DT: f32 = 1.0 / 60.0;
const PERIOD: f32 = 20.0;

/// Wraps x from 0 to [`PERIOD`].
fn cylinder(gravity: f32) -> World {
    World::builder().gravity([0.0, -gravity]).wrap_x(0.0, PERIOD).build().unwrap()
}

fn torus(period: f32) -> World {
    World::builder().wrap_x(0.0, period).wrap_y(0.0, period).build().unwrap()
}

fn add<const N: usize>(world: &mut World, bodies: [Body; N]) -> [BodyId; N] {
    bodies.map(|body| world.insert(body).unwrap())
}

fn position(world: &World, id: BodyId) -> Vec2 {
    world.body(id).unwrap().position()
}

/// Steps, and returns how many pairs began or ended.
fn run(world: &mut World, steps: usize) -> usize {
    (0..steps).map(|_| world.step(DT).unwrap()).map(|frame| frame.began().count() + frame.ended().count()).sum()
}
