//! Fires bullets in a closed arena whose walls have no thickness, and checks that none gets out.
//!
//! Run it with `cargo run --release --example bullets`. It needs no display.

use std::error::Error;

use jostle::{Body, Shape, Vec2, World};
use jostle_scenes::{DT, Random};

const WALL: u64 = 1;
const DRONE: u64 = 2;
const BULLET: u64 = 4;

const BULLETS: usize = 5000;
const BULLETS_PER_FRAME: usize = 50;
const DRONES: usize = 40;
/// The slowest bullet takes 100 frames to reach a wall. The fastest would go 16 times as far in one.
const SPEEDS: [f32; 2] = [60.0, 100_000.0];
const ARENA_RADIUS: f32 = 100.0;

#[derive(Default)]
struct Score {
    on_walls: usize,
    on_drones: usize,
    escaped: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (swept, plain) = (play(true)?, play(false)?);
    for (name, Score { on_walls, on_drones, escaped }) in [("swept", &swept), ("not swept", &plain)] {
        println!("{name:>9}: {on_walls:4} hit a wall, {on_drones:4} hit a drone, {escaped:4} escaped");
    }
    assert_eq!((swept.on_walls + swept.on_drones, swept.escaped), (BULLETS, 0));
    assert!(swept.on_drones > plain.on_drones && plain.escaped > BULLETS / 2);
    Ok(())
}

fn play(swept: bool) -> Result<Score, Box<dyn Error>> {
    let (mut random, mut score) = (Random::new(1), Score::default());
    let mut world = arena(&mut random)?;
    let mut unfired = BULLETS;
    while unfired > 0 || world.bodies().any(|body| body.member() == BULLET) {
        for _ in 0..unfired.min(BULLETS_PER_FRAME) {
            let bullet = bullet(&mut random)?;
            world.insert(if swept { bullet.swept() } else { bullet })?;
            unfired -= 1;
        }

        // A frame does not borrow the world, so bullets can be removed while it is read.
        let frame = world.step(DT)?;
        let hits = frame.first_hits().map(|hit| (hit.body(), hit.tags()[1]));
        let contacts = frame.began().between(BULLET, WALL | DRONE).map(|contact| (contact.a(), contact.tags()[1]));
        for (bullet, target) in hits.chain(contacts) {
            if world.remove(bullet).is_some() {
                *(if target == WALL { &mut score.on_walls } else { &mut score.on_drones }) += 1;
            }
        }

        let before = world.len();
        world.retain(|body| body.member() != BULLET || body.position().length() <= ARENA_RADIUS);
        score.escaped += before - world.len();
    }
    Ok(score)
}

/// Returns a world with a ring of walls, and drones that fly past the middle.
fn arena(random: &mut Random) -> Result<World, Box<dyn Error>> {
    let mut world = World::new();
    let corners = (0..=12).map(|corner| Vec2::from_angle((corner % 12) as f32 * 30_f32.to_radians()) * ARENA_RADIUS);
    world.insert(Body::new(Shape::polyline(corners)?).with_layers(WALL, BULLET).with_tag(WALL).fixed())?;
    for _ in 0..DRONES {
        let position = Vec2::from(random.vector(ARENA_RADIUS / 2.0));
        let drone = Body::new(Shape::rect([2.0, 1.0])?).at(position).with_velocity(position.perp() / 4.0);
        world.insert(drone.with_layers(DRONE, BULLET).with_tag(DRONE))?;
    }
    Ok(world)
}

/// Returns a point or a small ball that leaves the middle. Bullets ignore each other.
fn bullet(random: &mut Random) -> Result<Body, Box<dyn Error>> {
    let shape = if random.below(2) == 0 { Shape::point() } else { Shape::circle(0.05)? };
    let speed = SPEEDS[0] * (SPEEDS[1] / SPEEDS[0]).powf(random.unit());
    Ok(Body::new(shape).with_velocity(random.vector(speed)).with_layers(BULLET, WALL | DRONE))
}

#[test]
fn no_swept_bullet_escapes() {
    main().unwrap();
}
