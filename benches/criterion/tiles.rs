//! What a level of 300,000 tiles costs as one grid.

use crate::{Running, VALID};
use criterion::{BenchmarkId, Criterion, Throughput};
use jostle::{Body, BodyId, BroadPhase, Mover, Pose, Ray, Shape, Tiles, Vec2, World};
use jostle_scenes::{DT, Kind};
use std::hint::black_box;

const SIDE: u32 = 1000;

/// Floors that are three tiles thick, with seven rows of air between them.
fn floors() -> Tiles {
    let mut tiles = Tiles::new(Vec2::ONE, [SIDE; 2], [Shape::rect(Vec2::ONE).expect(VALID)]).expect(VALID);
    for row in (0..SIDE).filter(|row| row % 10 < 3) {
        (0..SIDE).for_each(|column| tiles.set([column, row], Some(0)).expect(VALID));
    }
    tiles
}

fn compound_of(tiles: &Tiles) -> Shape {
    let part = |(cell, tile)| (tiles.palette()[usize::from(tile)].clone(), Pose::new(tiles.center(cell), 0.0));
    Shape::compound(tiles.iter().map(part).take(Shape::MAX_COMPOUND_CORNERS / 4)).expect(VALID)
}

fn world_of(level: Shape) -> (World, BodyId) {
    let mut world = World::new();
    let id = world.insert(Body::new(level).fixed()).expect(VALID);
    world.step(DT).expect(VALID);
    (world, id)
}

/// An edit and a snapshot of the level, beside a snapshot of 1,000 bodies. The tests count its bytes.
pub fn editing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tiles");
    group.bench_function("build", |bencher| bencher.iter(floors));

    let (mut world, level) = world_of(Shape::tiles(floors()));
    let mut snapshot = world.clone();
    // Each cell is emptied and then filled, and no two in a row share a chunk.
    let mut edits = (0..).map(|count: u32| (count / 2 % SIDE, (count % 2 == 1).then_some(0)));
    group.bench_function("edit and snapshot", |bencher| {
        bencher.iter(|| {
            let (nth, tile) = edits.next().expect(VALID);
            world.set_tile(level, [nth * 37 % SIDE, nth % 100 * 10 + nth % 3], tile).expect(VALID);
            snapshot.clone_from(black_box(&world));
        });
    });

    let bodies = Running::new(Kind::Mixed, 1000, BroadPhase::Grid).world;
    group
        .bench_function("snapshot of 1,000 bodies", |bencher| bencher.iter(|| snapshot.clone_from(black_box(&bodies))));
}

/// Rays and movers on the grid, and on a compound of as many of its tiles as one holds.
pub fn asking(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tiles");
    group.throughput(Throughput::Elements(1000));
    let places = || (0..1000).map(|nth| Vec2::new((nth / 10) as f32 * 9.7 + 10.0, (nth % 10) as f32 * 80.0 + 3.81));
    let tiles = floors();
    for (name, level) in [("compound", compound_of(&tiles)), ("grid", Shape::tiles(tiles))] {
        let (mut world, _) = world_of(level);
        let ray = |(origin, nth): (Vec2, u16)| Ray::new(origin, Pose::new(origin, nth.into()).rotation()).expect(VALID);
        let rays: Vec<_> = places().zip(0..).map(ray).collect();
        group.bench_function(BenchmarkId::new("rays", name), |bencher| {
            bencher.iter(|| rays.iter().filter_map(|&ray| world.query().ray(ray)).count());
        });

        let body = Body::new(Shape::rect([0.8, 1.6]).expect(VALID));
        let ids: Vec<_> = places().map(|place| world.insert(body.clone().at(place)).expect(VALID)).collect();
        let mover = Mover::new(Vec2::Y);
        let mut ways = (0..120).map(|frame| Vec2::new(if frame < 60 { 0.08 } else { -0.08 }, -0.01)).cycle();
        group.bench_function(BenchmarkId::new("movers", name), |bencher| {
            bencher.iter(|| {
                let way = ways.next().expect(VALID);
                ids.iter().filter(|&&id| world.move_and_slide(id, way, &mover).expect(VALID).on_floor()).count()
            });
        });
    }
}
