//! Thousands of worlds of a dozen bodies that are stepped in turn, against one that is stepped as often.

use crate::contacts::ours::{VALID, read};
use crate::heap;
use crate::heat::percentile;
use crate::markdown::{Table, number, whole};
use jostle::{Body, Shape, Vec2, World};
use jostle_scenes::{DT, Item, Kind, Scene, bouncing};
use std::hint::black_box;
use std::time::Instant;

const BODIES: usize = 12;
/// Enough steps for each world's buffers to have grown.
const WARM_UP: usize = 32;
/// The lone world is another in each, so that no odd one decides.
const ROUNDS: usize = 31;

/// Returns the bodies for a seed.
type Layout = fn(u64) -> Vec<Body>;

/// None falls asleep.
const SCENES: [(&str, Layout); 4] = [
    ("kinematic discs", |seed| Scene::new(Kind::Discs, BODIES, seed).items().iter().map(kinematic).collect()),
    ("kinematic shapes", |seed| Scene::new(Kind::Polygons, BODIES, seed).items().iter().map(kinematic).collect()),
    ("elastic discs", |seed| bouncing(BODIES - 4, seed).iter().map(Item::elastic_body).collect()),
    ("rigid boxes", |seed| bouncing(BODIES - 4, seed).iter().map(rigid_box).collect()),
];

/// Spins on the spot, so that the bodies stay together.
fn kinematic(item: &Item) -> Body {
    item.body().with_spin(item.velocity[0])
}

fn rigid_box(item: &Item) -> Body {
    let square = Body::new(Shape::rect(Vec2::splat(0.5)).expect(VALID)).at(item.position);
    if item.fixed { item.elastic_body() } else { square.with_velocity(item.velocity).with_restitution(1.0).rigid(1.0) }
}

/// Times a step and reading its frame, in nanoseconds.
pub fn table(counts: &[usize]) -> String {
    let mut table = Table::new(["scene", "worlds", "bytes a world", "alone", "in turn", "ratio"]);
    for &count in counts {
        for (name, bodies) in SCENES {
            let (mut worlds, bytes) =
                heap::peak(|| (0..count).map(|seed| warm(bodies(seed as u64))).collect::<Vec<_>>());
            let [mut alone, mut in_turn] = [const { Vec::new() }; 2];
            let mut lone: Vec<_> = (0..ROUNDS).map(|seed| warm(bodies(seed as u64))).collect();
            for lone in &mut lone {
                alone.push(seconds(|| (0..count).for_each(|_| step(lone))));
                worlds.iter_mut().for_each(step);
                in_turn.push(seconds(|| worlds.iter_mut().for_each(step)));
            }
            let [alone, in_turn] = [alone, in_turn].map(|mut times| percentile(&mut times, 50) * 1e9 / count as f64);
            let figures = [alone, in_turn, in_turn / alone].map(number);
            table.row([name.into(), whole(count), whole(bytes / count)].into_iter().chain(figures));
        }
    }
    table.finish()
}

fn warm(bodies: Vec<Body>) -> World {
    let mut world = World::new();
    bodies.into_iter().for_each(|body| _ = world.insert(body).expect(VALID));
    (0..WARM_UP).for_each(|_| step(&mut world));
    world
}

fn step(world: &mut World) {
    black_box(read(&world.step(DT).expect(VALID)));
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}
