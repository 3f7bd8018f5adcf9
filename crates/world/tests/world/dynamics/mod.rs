//! Dynamic bodies.

mod carriers;
mod contract;
mod dense;
mod energy;
mod impacts;
mod mechanics;
mod one_way;
mod properties;
mod rest;
mod seams;
mod sleep;
mod swept;
mod swept_paths;

use jostle::{Body, BodyId, Frame, Shape, Vec2, World};

use crate::support::rect;

const DT: f32 = 1.0 / 60.0;
const G: f32 = 9.81;

fn falling(gravity: f32) -> World {
    World::builder().gravity([0.0, -gravity]).build().unwrap()
}

/// Fixed ground whose top is the line y = 0.
fn floor() -> Body {
    rect(0.0, -0.5, 400.0, 1.0).fixed()
}

/// Four fixed walls around the square from the origin to `(side, side)`.
fn walls(side: f32) -> [Body; 4] {
    let (middle, long) = (side / 2.0, side + 2.0);
    let across = [-0.5, side + 0.5];
    let ([left, right], [low, high]) =
        (across.map(|x| rect(x, middle, 1.0, long)), across.map(|y| rect(middle, y, long, 1.0)));
    [left, right, low, high].map(Body::fixed)
}

/// A box, a circle and a capsule that are each `size` wide, with how far each reaches down.
fn shapes(size: f32) -> [(Shape, f32); 3] {
    let half = size / 2.0;
    let capsule = Shape::capsule([0.0, -half], [0.0, half], half).unwrap();
    [(Shape::rect([size, size]).unwrap(), half), (Shape::circle(half).unwrap(), half), (capsule, size)]
}

fn add<const N: usize>(world: &mut World, bodies: [Body; N]) -> [BodyId; N] {
    bodies.map(|body| world.insert(body).unwrap())
}

fn run(world: &mut World, steps: usize) -> Frame {
    (0..steps).for_each(|_| _ = world.step(DT).unwrap());
    world.frame().clone()
}

fn position(world: &World, id: BodyId) -> Vec2 {
    world.body(id).unwrap().position()
}

fn velocity(world: &World, id: BodyId) -> Vec2 {
    world.body(id).unwrap().velocity()
}

fn events(frame: &Frame) -> usize {
    frame.began().count() + frame.ended().count()
}

fn deepest(frame: &Frame) -> f32 {
    frame.contacts().map(|contact| contact.depth()).fold(0.0, f32::max)
}

fn fastest(world: &World) -> f32 {
    world.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max)
}

/// Checks that for two seconds nothing moves by one bit, and no contact begins or ends.
#[track_caller]
fn assert_at_rest(world: &mut World, context: &str) {
    let positions = |world: &World| world.bodies().map(|body| body.position()).collect::<Vec<_>>();
    let before = positions(world);
    for step in 0..120 {
        assert_eq!(events(&run(world, 1)), 0, "{context}: events in step {step}");
        assert_eq!(fastest(world), 0.0, "{context}: speed in step {step}");
    }
    assert!(positions(world) == before, "{context}: something moved");
}

fn swept_if(swept: bool, body: Body) -> Body {
    if swept { body.swept() } else { body }
}
