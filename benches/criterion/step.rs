//! How a step's time grows with what is in the world.

use crate::{BROAD_PHASES, Running, VALID};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use jostle::{Body, Pose, Shape, World, narrow};
use jostle_scenes::{DT, Kind, Scene};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Past this a double loop takes most of a second.
const DOUBLE_LOOP_UP_TO: usize = 1000;

/// Moving discs on both broad phases, beside a loop over all pairs.
pub fn scaling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("step");
    group.sampling_mode(SamplingMode::Flat);
    for bodies in [100, 1000, 10_000, 100_000] {
        group.throughput(Throughput::Elements(bodies as u64));
        for (name, broad_phase) in BROAD_PHASES {
            let mut running = None;
            group.bench_function(BenchmarkId::new(name, bodies), |bencher| {
                let running = running.get_or_insert_with(|| Running::new(Kind::Discs, bodies, broad_phase));
                bencher.iter_custom(|steps| (0..steps).map(|_| timed_step(running)).sum());
            });
        }
        if bodies <= DOUBLE_LOOP_UP_TO {
            let scene = Scene::new(Kind::Discs, bodies, 1);
            let placed: Vec<_> =
                scene.items().iter().map(|item| (item.shape(), Pose::new(item.position, item.angle))).collect();
            group.bench_function(BenchmarkId::new("double loop", bodies), |bencher| {
                bencher.iter(|| double_loop(black_box(&placed)));
            });
        }
    }
}

/// Leaves out the scene's own work.
fn timed_step(running: &mut Running) -> Duration {
    running.scene.advance();
    let start = Instant::now();
    black_box(running.step());
    start.elapsed()
}

fn double_loop(placed: &[(Shape, Pose)]) -> usize {
    let mut contacts = 0;
    for (at, (a, pose_a)) in placed.iter().enumerate() {
        contacts += placed[at + 1..].iter().filter_map(|(b, pose_b)| narrow::contact(a, *pose_a, b, *pose_b)).count();
    }
    contacts
}

/// One body moving over a square of fixed tiles. The time should barely depend on their number.
pub fn fixed_tiles(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fixed tiles");
    for side in [10, 100, 300] {
        for (name, broad_phase) in BROAD_PHASES {
            let mut world = World::builder().broad_phase(broad_phase).build().expect(VALID);
            let tile = Body::new(Shape::rect([1.0, 1.0]).expect(VALID)).fixed();
            for at in 0..side * side {
                world.insert(tile.clone().at([(at % side) as f32, (at / side) as f32])).expect(VALID);
            }
            let mut pace = pacing(world, 4.25);
            group.bench_function(BenchmarkId::new(name, side * side), |bencher| bencher.iter(&mut pace));
        }
    }
}

/// One body moving along a fixed shape of many parts. The time should barely depend on their number.
pub fn many_parts(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("many parts");
    for parts in [10, 1000] {
        let corner = |at: usize| [at as f32, 0.25 * (at % 2) as f32];
        let tile = |at| (Shape::rect([1.0, 1.0]).expect(VALID), Pose::new([at as f32, -0.5], 0.0));
        let polyline = Shape::polyline((0..=parts).map(corner)).expect(VALID);
        let compound = Shape::compound((0..parts).map(tile)).expect(VALID);
        for (name, ground) in [("polyline", polyline), ("compound", compound)] {
            let mut world = World::new();
            world.insert(Body::new(ground).fixed()).expect(VALID);
            let mut pace = pacing(world, 0.4);
            group.bench_function(BenchmarkId::new(name, parts), |bencher| bencher.iter(&mut pace));
        }
    }
}

/// Returns a step of `world` in which a new disc moves a little, at height `y` and between 1 and 9 across.
fn pacing(mut world: World, y: f32) -> impl FnMut() {
    let disc = world.insert(Body::new(Shape::circle(0.5).expect(VALID))).expect(VALID);
    let mut steps = 0_u8;
    move || {
        steps = steps.wrapping_add(1);
        world.set_position(disc, [1.0 + f32::from(steps) / 32.0, y]).expect(VALID);
        assert!(world.step(DT).expect(VALID).contacts().next().is_some(), "the disc should touch the ground");
    }
}
