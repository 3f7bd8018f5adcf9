//! A character to run through a course.

use jostle::{Body, BodyId, Error, Mover, Pose, Shape, Vec2, World};
use jostle_scenes::DT;

use super::course::{COIN, GROUND, HITBOX, PLAYER};
use super::{Controls, Course, Script, corners};
use crate::camera::Camera;

// In player heights and seconds, chosen by feel. A jump clears a little over 3 heights.
const RUN_SPEED: f32 = 8.0;
const JUMP_SPEED: f32 = 18.0;
const GRAVITY: f32 = 50.0;
const STEP_HEIGHT: f32 = 0.55;
const VIEW: Vec2 = Vec2::new(30.0, 18.0);

pub struct Platformer {
    player: BodyId,
    start: Vec2,
    /// Below this there is nothing left to land on.
    bottom: f32,
    unit: f32,
    top_down: bool,
    fall_speed: f32,
    on_floor: bool,
    coins: usize,
    coins_taken: usize,
}

impl Platformer {
    pub fn new(world: &mut World, course: &Course) -> Result<Self, Error> {
        let Course { unit, top_down, .. } = *course;
        for body in &course.bodies {
            world.insert(body.clone())?;
        }
        let [min, max] = corners(world);
        // A little under a tile high, to fit through a gap of one.
        let shape = Shape::capsule([0.0, -0.15 * unit], [0.0, 0.15 * unit], 0.3 * unit)?;
        let wanted = course.start.unwrap_or(min.midpoint(max));
        let is_free = |at: &Vec2| world.query().solid().overlapping(&shape, Pose::new(*at, 0.0)).next().is_none();
        let start = (0..1000).map(|rise| wanted - Vec2::Y * rise as f32 * unit / 2.0).find(is_free).unwrap_or(wanted);
        let player = world.insert(Body::new(shape).at(start).with_layers(PLAYER, GROUND))?;
        let hitbox = world.insert(Body::new(Shape::circle(0.5 * unit)?).with_layers(HITBOX, COIN).sensor())?;
        world.attach(hitbox, player, Pose::IDENTITY)?;
        let (bottom, coins) = (max.y + VIEW.y * unit, world.bodies().filter(|body| body.member() == COIN).count());
        Ok(Self { player, start, bottom, unit, top_down, fall_speed: 0.0, on_floor: false, coins, coins_taken: 0 })
    }

    fn run_and_jump(&mut self, world: &mut World, Controls { direction, jump, .. }: Controls) -> Result<(), Error> {
        self.fall_speed = if jump && self.on_floor { -JUMP_SPEED } else { self.fall_speed + GRAVITY * DT };
        let velocity = Vec2::new(direction.x * RUN_SPEED, self.fall_speed);
        let mover = Mover::new([0.0, -1.0]).with_step_height(STEP_HEIGHT * self.unit);
        let mover = mover.with_carry(true).with_drop_through(direction.y > 0.0);
        let slide = world.move_and_slide(self.player, velocity * self.unit * DT, &mover)?;
        (self.fall_speed, self.on_floor) = (slide.slide_velocity(velocity).y, slide.on_floor());
        if slide.position().y > self.bottom {
            self.fall_speed = 0.0;
            world.teleport(self.player, self.start)?;
        }
        Ok(())
    }
}

impl Script for Platformer {
    fn caption(&self) -> String {
        let keys =
            if self.top_down { "Arrows or WASD move." } else { "Arrows or A/D run, up or space jumps, down drops." };
        let coins = if self.coins > 0 { format!("  Coins: {} of {}", self.coins_taken, self.coins) } else { "".into() };
        format!("{keys}{coins}{}", if self.on_floor { "  (on the floor)" } else { "" })
    }

    fn advance(&mut self, world: &mut World, controls: Controls) -> Result<(), Error> {
        for contact in world.frame().clone().began().between(HITBOX, COIN) {
            self.coins_taken += usize::from(world.remove(contact.b()).is_some());
        }
        if self.top_down {
            let stride = controls.direction.normalize_or_zero() * RUN_SPEED * self.unit * DT;
            world.move_and_slide(self.player, stride, &Mover::top_down().with_carry(true)).map(drop)
        } else {
            self.run_and_jump(world, controls)
        }
    }

    fn dragged(&mut self, _: &World, body: BodyId) {
        if body == self.player {
            self.fall_speed = 0.0;
        }
    }

    fn camera(&self, _: &World) -> Camera {
        Camera::showing(self.start, VIEW * self.unit, true)
    }

    fn focus(&self, world: &World) -> Option<Vec2> {
        world.body(self.player).map(|player| player.position())
    }
}
