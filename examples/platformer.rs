//! A character plays through a small level, with no display: `cargo run --example platformer`.
//!
//! It runs over a tile grid and up a ramp, breaks a brick with its sword, climbs a step, rides a lift that rocks, jumps
//! through a one-way platform for a coin, and drops back.

use std::f32::consts::TAU;

use jostle::{Body, BodyId, Error, Mover, Pose, Shape, ShapeView, Slide, Tiles, Vec2, World};

const PLAYER: u64 = 1;
const GROUND: u64 = 2;
const COIN: u64 = 4;
const SWORD: u64 = 8;

/// From the top row down. Each character's place in `LEGEND` is its tile's place in the palette.
const MAP: [&str; 5] = [
    "            B   ", //
    "            B   ",
    "       /########",
    "      /#########",
    "################",
];
const LEGEND: &str = "#B/";
const BRICK: u16 = 1;

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = -30.0;
const RUN_SPEED: f32 = 6.0;
const JUMP_SPEED: f32 = 13.0;
/// From the player's position down to its feet.
const LEGS: f32 = 0.8;
const LIFT_TOP: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Wait,
    Run,
    Strike,
    Jump,
    Drop,
}

struct Game {
    world: World,
    player: BodyId,
    sword: BodyId,
    lift: BodyId,
    velocity: Vec2,
    last: Slide,
    coins: usize,
}

fn block(min: [f32; 2], max: [f32; 2]) -> Result<Body, Error> {
    let (min, max) = (Vec2::from(min), Vec2::from(max));
    Ok(Body::new(Shape::rect(max - min)?).at((min + max) / 2.0).with_layers(GROUND, PLAYER))
}

fn level() -> Result<Body, Error> {
    let square = Shape::rect([1.0, 1.0])?;
    let ramp = Shape::polygon([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]])?;
    let mut tiles = Tiles::new([1.0, 1.0], [MAP[0].len() as u32, MAP.len() as u32], [square.clone(), square, ramp])?;
    for (row, line) in (0..).zip(MAP.iter().rev()) {
        for (column, letter) in (0..).zip(line.chars()) {
            tiles.set([column, row], LEGEND.find(letter).map(|tile| tile as u16))?;
        }
    }
    Ok(Body::new(Shape::tiles(tiles)).at([0.0, -1.0]).with_layers(GROUND, PLAYER | SWORD).fixed())
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::new();
        world.insert(level()?)?;
        world.insert(block([14.0, 2.0], [16.0, 2.25])?.fixed())?;
        let lift = world.insert(block([16.0, 2.0], [19.0, 2.25])?)?;
        world.insert(block([18.0, 0.0], [20.0, 3.0])?.fixed())?;
        world.insert(block([16.0, 7.8], [19.0, 8.0])?.with_one_way([0.0, 1.0]).fixed())?;
        world.insert(Body::new(Shape::circle(0.3)?).at([17.5, 9.0]).with_layers(COIN, PLAYER).sensor().fixed())?;

        let capsule = Shape::capsule([0.0, -0.4], [0.0, 0.4], 0.4)?;
        let player = world.insert(Body::new(capsule).at([1.0, LEGS]).with_layers(PLAYER, GROUND | COIN))?;
        let sword = world.insert(Body::new(Shape::rect([0.8, 1.0])?).with_layers(SWORD, GROUND).sensor())?;
        world.attach(sword, player, Pose::new([0.7, 0.0], 0.0))?;
        let last = world.move_and_slide(player, Vec2::ZERO, &Mover::new(Vec2::Y))?;
        Ok(Self { world, player, sword, lift, velocity: Vec2::ZERO, last, coins: 0 })
    }

    fn tick(&mut self, input: Input) -> Result<(), Error> {
        self.world.set_enabled(self.sword, input == Input::Strike)?;
        let frame = self.world.step(DT)?;
        for contact in frame.began().between(COIN, PLAYER) {
            self.world.remove(contact.a());
            self.coins += 1;
        }
        for contact in frame.contacts().between(GROUND, SWORD) {
            self.break_brick(contact.a(), contact.parts()[0])?;
        }

        self.velocity.x = if input == Input::Run { RUN_SPEED } else { 0.0 };
        self.velocity.y += GRAVITY * DT;
        if input == Input::Jump && self.last.on_floor() {
            self.velocity.y = JUMP_SPEED + self.last.floor_velocity().y;
        }
        let mover = Mover::new(Vec2::Y).with_step_height(0.3).with_carry(true).with_drop_through(input == Input::Drop);
        self.last = self.world.move_and_slide(self.player, self.velocity * DT, &mover)?;
        self.velocity = self.last.slide_velocity(self.velocity);
        Ok(())
    }

    fn break_brick(&mut self, level: BodyId, part: u32) -> Result<(), Error> {
        let Some(ShapeView::Tiles { tiles }) = self.world.body(level).map(|body| body.shape().view()) else {
            return Ok(());
        };
        let [columns, _] = tiles.size();
        let cell = [part % columns, part / columns];
        if tiles.get(cell) == Some(BRICK) {
            self.world.set_tile(level, cell, None)?;
            println!("broke the brick in cell {cell:?}");
        }
        Ok(())
    }

    /// Holds an input until `is_done`, and checks how high the player then stands.
    fn play(&mut self, what: &str, input: Input, height: f32, is_done: impl Fn(&Slide) -> bool) -> Result<(), Error> {
        for ticks in 1..600 {
            self.tick(input)?;
            if is_done(&self.last) {
                let feet = self.last.position() - Vec2::Y * LEGS;
                println!("{what} in {ticks} ticks, and stands at ({:.2}, {:.2})", feet.x, feet.y);
                assert!(self.last.on_floor() && (feet.y - height).abs() < 0.05, "expected to stand at {height}");
                return Ok(());
            }
        }
        panic!("never {what}");
    }
}

fn main() -> Result<(), Error> {
    let mut game = Game::new()?;
    game.play("crossed the tiles", Input::Run, 0.0, |slide| slide.position().x > 5.0)?;
    game.play("climbed the ramp and met the bricks", Input::Run, 2.0, Slide::on_wall)?;
    // A pair has one contact, that of its deepest tile, so each tick breaks one.
    (0..2).try_for_each(|_| game.tick(Input::Strike))?;
    game.play("took the step and reached the wall", Input::Run, 2.25, Slide::on_wall)?;
    assert_eq!(game.last.floor_body(), Some(game.lift));

    game.world.set_velocity(game.lift, [0.0, 2.0])?;
    game.play("rode the lift", Input::Wait, LIFT_TOP, |slide| slide.position().y > LIFT_TOP + LEGS)?;
    game.world.set_velocity(game.lift, Vec2::ZERO)?;
    let seat = game.last.position();
    for angle in (1..=60).map(|tick| 0.4 * (tick as f32 * TAU / 60.0).sin()) {
        game.world.set_angle(game.lift, angle)?;
        game.tick(Input::Wait)?;
        assert!(game.last.on_floor());
    }
    assert!(game.last.position().distance(seat) < 0.01);
    println!("kept its seat while the lift rocked");

    game.tick(Input::Jump)?;
    game.play("jumped through the platform", Input::Wait, 8.0, Slide::on_floor)?;
    game.tick(Input::Drop)?;
    game.play("dropped back", Input::Wait, LIFT_TOP, Slide::on_floor)?;
    assert_eq!(game.coins, 1);
    println!("collected the coin");
    Ok(())
}

#[test]
fn the_level_is_played_through() {
    main().unwrap();
}
