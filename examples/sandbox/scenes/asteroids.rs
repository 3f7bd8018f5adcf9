//! A ship that shoots rocks to pieces, on a screen that wraps.

use std::collections::VecDeque;

use jostle::{Body, BodyId, Error, Shape, Vec2, World};
use jostle_scenes::{DT, Random};

use super::{Controls, Script};

const SHIP: u64 = 1;
const ROCK: u64 = 2;
const BULLET: u64 = 4;

// In ship lengths, seconds and steps, chosen by feel.
const HALF_SCREEN: Vec2 = Vec2::new(18.0, 15.0);
const THRUST: f32 = 22.0;
const TURN_RATE: f32 = 4.0;
const ROCK_SPEED: f32 = 3.0;
const ROCKS_IN_A_WAVE: usize = 6;
/// A rock's tag is its index here.
const ROCK_RADII: [f32; 3] = [0.6, 1.4, 3.0];
/// Further in a step than the smallest rock is wide, which only a swept body cannot skip.
const BULLET_SPEED: f32 = 90.0;
const BULLET_LIFE: u64 = 18;
const RELOAD: u64 = 6;

pub struct Asteroids {
    ship: BodyId,
    /// Each with the step in which it was fired, oldest first. One that has hit is stale.
    bullets: VecDeque<(BodyId, u64)>,
    steps: u64,
    rocks: usize,
    score: usize,
    crashes: usize,
    random: Random,
}

impl Asteroids {
    pub fn new(world: &mut World) -> Result<Self, Error> {
        world.set_wrap_x(Some((-HALF_SCREEN.x, HALF_SCREEN.x)))?;
        world.set_wrap_y(Some((-HALF_SCREEN.y, HALF_SCREEN.y)))?;
        let hull = Shape::polygon([[0.9, 0.0], [-0.6, 0.6], [-0.3, 0.0], [-0.6, -0.6]])?;
        let ship = world.insert(Body::new(hull).dynamic(1.0).with_damping(0.5, 0.0).with_layers(SHIP, ROCK))?;
        let random = Random::new(1);
        let mut game = Self { ship, bullets: VecDeque::new(), steps: 0, rocks: 0, score: 0, crashes: 0, random };
        game.start_wave(world)?;
        Ok(game)
    }

    /// Puts the largest rocks on a ring around the ship, wherever that is.
    fn start_wave(&mut self, world: &mut World) -> Result<(), Error> {
        let center = world.body(self.ship).map_or(Vec2::ZERO, |ship| ship.position());
        for nth in 0..ROCKS_IN_A_WAVE {
            let way = Vec2::from_angle(std::f32::consts::TAU * (nth as f32 + 0.5) / ROCKS_IN_A_WAVE as f32);
            let velocity = self.random.vector(ROCK_SPEED).into();
            self.add_rock(world, ROCK_RADII.len() - 1, center + way * HALF_SCREEN * 0.75, velocity)?;
        }
        Ok(())
    }

    fn add_rock(&mut self, world: &mut World, size: usize, position: Vec2, velocity: Vec2) -> Result<(), Error> {
        let radius = ROCK_RADII[size];
        let corner = |nth: u8| Vec2::from_angle(0.7 * f32::from(nth)) * radius * self.random.range(0.7, 1.0);
        let body = Body::new(Shape::convex_hull((0..9).map(corner))?).at(position).with_velocity(velocity);
        let body = body.with_spin(self.random.range(-1.0, 1.0)).rigid(radius * radius).with_restitution(1.0);
        world.insert(body.with_layers(ROCK, u64::MAX).with_tag(size as u64))?;
        self.rocks += 1;
        Ok(())
    }

    fn split(&mut self, world: &mut World, rock: &Body, across: Vec2) -> Result<(), Error> {
        self.rocks -= 1;
        self.score += 1;
        let Some(size) = (rock.tag() as usize).checked_sub(1) else { return Ok(()) };
        for way in [across, -across] {
            self.add_rock(world, size, rock.position() + way * ROCK_RADII[size], rock.velocity() + way * ROCK_SPEED)?;
        }
        Ok(())
    }

    fn fly(&mut self, world: &mut World, controls: Controls) -> Result<(), Error> {
        let ship = world.body(self.ship).ok_or(Error::StaleId(self.ship))?;
        let heading = ship.pose().rotation();
        let bullet = Body::new(Shape::circle(0.12)?).at(ship.position() + heading);
        let bullet = bullet.with_velocity(ship.velocity() + heading * BULLET_SPEED);
        world.set_spin(self.ship, -controls.direction.x * TURN_RATE)?;
        if controls.direction.y < 0.0 {
            world.apply_impulse(self.ship, heading * THRUST * DT)?;
        }
        if controls.fire && self.bullets.back().is_none_or(|&(_, fired)| self.steps >= fired + RELOAD) {
            self.bullets.push_back((world.insert(bullet.swept().sensor().with_layers(BULLET, ROCK))?, self.steps));
        }
        Ok(())
    }
}

impl Script for Asteroids {
    fn caption(&self) -> String {
        format!("Left and right turn, up thrusts, space fires.  Score: {}  Crashes: {}", self.score, self.crashes)
    }

    fn advance(&mut self, world: &mut World, controls: Controls) -> Result<(), Error> {
        let frame = world.frame().clone();
        self.steps += 1;
        self.crashes += frame.began().between(SHIP, ROCK).count();
        for hit in frame.first_hits() {
            world.remove(hit.body());
            if let Some(rock) = world.remove(hit.target()) {
                self.split(world, &rock, hit.normal().perp())?;
            }
        }
        while let Some((bullet, _)) = self.bullets.pop_front_if(|(_, fired)| self.steps >= *fired + BULLET_LIFE) {
            world.remove(bullet);
        }
        if self.rocks == 0 {
            self.start_wave(world)?;
        }
        self.fly(world, controls)
    }
}
