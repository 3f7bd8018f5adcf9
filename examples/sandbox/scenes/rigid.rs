//! Bodies that roll and tumble.

use jostle::{Body, BodyId, Error, Pose, Shape, Vec2, World};
use jostle_scenes::{RigidKind, RigidScene};

use super::dynamic::Unscripted;
use super::{Controls, Script};

/// One of the scenes that the race steps whole.
pub struct Raced {
    kind: RigidKind,
    /// The bodies that are steered.
    walkers: Vec<BodyId>,
}

impl Raced {
    pub fn new(world: &mut World, kind: RigidKind, count: usize) -> Result<Self, Error> {
        let scene = RigidScene::new(kind, count, 1);
        world.set_gravity(scene.gravity)?;
        if !scene.walls.is_empty() {
            let walls = Shape::compound(scene.walls.iter().map(|wall| (wall.shape(), Pose::new(wall.position, 0.0))))?;
            let walls = Body::new(walls).with_friction(scene.friction);
            world.insert(if scene.wall_spin == 0.0 { walls.fixed() } else { walls.with_spin(scene.wall_spin) })?;
        }
        let mut ids = Vec::new();
        for item in &scene.bodies {
            let body = item.body().with_friction(scene.friction);
            let mass = item.form.area();
            ids.push(world.insert(match body {
                body if item.fixed => body,
                body if scene.bodies_turn => body.rigid(mass),
                body => body.dynamic(mass),
            })?);
        }
        for tie in &scene.ties {
            world.insert_joint(tie.joint(&scene.bodies, &ids))?;
        }
        Ok(Self { kind, walkers: if scene.is_steered { ids } else { Vec::new() } })
    }
}

impl Script for Raced {
    fn caption(&self) -> String {
        match self.kind {
            RigidKind::Pyramid => "A pyramid that falls asleep. Pull a box out of its base",
            RigidKind::Drum => "Rigid bodies in a drum that turns",
            RigidKind::Heap => "Rigid bodies of mixed shapes, in a heap",
            RigidKind::Horde => "Dynamic discs that all steer for one point",
            RigidKind::Net => "Discs that are hinged to their neighbors",
            RigidKind::Cloth => "Discs that are tied to their neighbors with rods",
        }
        .into()
    }

    fn advance(&mut self, world: &mut World, _: Controls) -> Result<(), Error> {
        for &id in &self.walkers {
            let Some(body) = world.body(id) else { continue };
            world.set_velocity(id, RigidScene::steer(body.position().into(), body.velocity().into()))?;
        }
        Ok(())
    }
}

pub fn dominoes(world: &mut World) -> Result<Unscripted, Error> {
    world.set_gravity([0.0, -10.0])?;
    world.insert(Body::new(Shape::rect([24.0, 1.0])?).at([5.0, -0.5]).fixed().with_friction(0.6))?;
    let ramp = Shape::polygon([[-7.0, 0.0], [-2.0, 0.0], [-7.0, 1.5]])?;
    world.insert(Body::new(ramp).fixed().with_friction(0.6))?;
    world.insert(Body::new(Shape::circle(0.7)?).at([-6.0, 2.0]).rigid(0.5).with_friction(0.6))?;
    for number in 0..20 {
        let domino = Body::new(Shape::rect([0.16, 1.2])?).at([0.7 * number as f32, 0.6]);
        world.insert(domino.rigid(0.2).with_friction(0.3))?;
    }
    Ok(Unscripted("A ball rolls down a ramp, and topples a row of dominoes"))
}

/// A table of nine feet, in metres, seen from above.
pub fn pool(world: &mut World) -> Result<Unscripted, Error> {
    const RADIUS: f32 = 0.0286;
    const HALF: Vec2 = Vec2::new(1.27, 0.635);
    const CUSHION: f32 = 0.08;
    for side in [-1.0, 1.0] {
        let long =
            Body::new(Shape::rect([2.0 * (HALF.x + CUSHION), CUSHION])?).at([0.0, side * (HALF.y + CUSHION / 2.0)]);
        let short = Body::new(Shape::rect([CUSHION, 2.0 * HALF.y])?).at([side * (HALF.x + CUSHION / 2.0), 0.0]);
        world.insert(long.fixed())?;
        world.insert(short.fixed())?;
    }
    // A ball covers more than its own width in a step, so it is swept. Damping stands in for the cloth.
    let ball = Body::new(Shape::circle(RADIUS)?).dynamic(0.17).swept().with_restitution(0.95).with_damping(0.5, 0.0);
    world.insert(ball.clone().at([-HALF.x / 2.0, 0.01]).with_velocity([7.0, -0.02]))?;
    let spacing = 2.002 * RADIUS;
    for row in 0..5 {
        for place in 0..=row {
            let offset = Vec2::new(row as f32 * 0.75_f32.sqrt(), place as f32 - row as f32 / 2.0);
            world.insert(ball.clone().at(Vec2::new(HALF.x / 2.0, 0.0) + offset * spacing))?;
        }
    }
    Ok(Unscripted("The break, on a pool table with no pockets"))
}
