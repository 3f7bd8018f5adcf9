//! A character plays through a small level, with no display: `cargo run --example platformer`.
//!
//! It runs over tiles, up a slope and a step, rides a lift, jumps through a one-way platform for a coin, and drops back.

use jostle::{Body, BodyId, Error, Mover, Shape, Slide, Vec2, World};

const PLAYER: u64 = 1;
const GROUND: u64 = 2;
const COIN: u64 = 4;

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = -30.0;
const RUN_SPEED: f32 = 6.0;
const JUMP_SPEED: f32 = 13.0;
/// From the player's position down to its feet.
const LEGS: f32 = 0.8;
const LIFT_TOP: f32 = 6.0;

#[derive(Clone, Copy)]
enum Input {
    Wait,
    Run,
    Jump,
    Drop,
}

struct Game {
    world: World,
    player: BodyId,
    lift: BodyId,
    velocity: Vec2,
    last: Slide,
    coins: usize,
}

fn block(min: [f32; 2], max: [f32; 2]) -> Result<Body, Error> {
    let (min, max) = (Vec2::from(min), Vec2::from(max));
    Ok(Body::new(Shape::rect(max - min)?).at((min + max) / 2.0).with_layers(GROUND, PLAYER))
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::new();
        for x in (0..16).map(|x| x as f32) {
            world.insert(block([x, -1.0], [x + 1.0, 0.0])?.fixed())?;
        }
        let hill = Shape::polygon([[6.0, 0.0], [16.0, 0.0], [16.0, 2.0], [10.0, 2.0]])?;
        world.insert(Body::new(hill).with_layers(GROUND, PLAYER).fixed())?;
        world.insert(block([13.0, 2.0], [16.0, 2.25])?.fixed())?;
        let lift = world.insert(block([16.0, 2.0], [19.0, 2.25])?)?;
        world.insert(block([19.0, 0.0], [20.0, 12.0])?.fixed())?;
        world.insert(block([16.0, 7.8], [19.0, 8.0])?.with_one_way([0.0, 1.0]).fixed())?;
        world.insert(Body::new(Shape::circle(0.3)?).at([18.5, 9.0]).with_layers(COIN, PLAYER).sensor().fixed())?;

        let capsule = Shape::capsule([0.0, -0.4], [0.0, 0.4], 0.4)?;
        let player = world.insert(Body::new(capsule).at([1.0, LEGS]).with_layers(PLAYER, GROUND | COIN))?;
        let last = world.move_and_slide(player, Vec2::ZERO, &Mover::new(Vec2::Y))?;
        Ok(Self { world, player, lift, velocity: Vec2::ZERO, last, coins: 0 })
    }

    fn tick(&mut self, input: Input) -> Result<(), Error> {
        // The step moves the lift, so it comes first and the player follows.
        for contact in self.world.step(DT)?.began().between(COIN, PLAYER) {
            self.world.remove(contact.a());
            self.coins += 1;
        }
        let floor = self.last.floor_body().and_then(|id| self.world.body(id));
        let carry = floor.map_or(Vec2::ZERO, |floor| floor.velocity());

        self.velocity.x = if matches!(input, Input::Run) { RUN_SPEED } else { 0.0 };
        self.velocity.y += GRAVITY * DT;
        if matches!(input, Input::Jump) && self.last.on_floor() {
            self.velocity.y = JUMP_SPEED;
        }
        let mover = Mover::new(Vec2::Y).with_step_height(0.3).with_drop_through(matches!(input, Input::Drop));
        self.last = self.world.move_and_slide(self.player, (self.velocity + carry) * DT, &mover)?;
        self.velocity = self.last.slide_velocity(self.velocity);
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
    game.play("climbed the slope", Input::Run, 2.0, |slide| slide.position().x > 11.0)?;
    game.play("took the step and reached the wall", Input::Run, 2.25, Slide::on_wall)?;
    assert_eq!(game.last.floor_body(), Some(game.lift));

    game.world.set_velocity(game.lift, [0.0, 2.0])?;
    game.play("rode the lift", Input::Wait, LIFT_TOP, |slide| slide.position().y > LIFT_TOP + LEGS)?;
    game.world.set_velocity(game.lift, Vec2::ZERO)?;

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
