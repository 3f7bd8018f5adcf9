//! The seam filter's work follows the parts that a body touches.

use jostle::internal::{Work, measure};
use jostle::{Body, Mover, Pose, Shape, ShapeView, Vec2, World};

use super::{DT, bricks, level};
use crate::support::circle;

fn total(work: Work) -> usize {
    work.boxes_compared + work.nodes_visited + work.parts_tested
}

/// Ten times the parts may take a little more than ten times the work, for the depth of a tree. Their square is 100.
#[track_caller]
fn assert_linear([few, many]: [Work; 2]) {
    assert!(total(few) > 0 && total(many) < 25 * total(few), "{few:?}, {many:?}");
}

/// The same tiles as a grid, as a compound, and as a body each.
fn levels(grid: Shape) -> [World; 3] {
    let ShapeView::Tiles { tiles } = grid.view() else { panic!("{grid:?}") };
    let parts = || tiles.iter().map(|(cell, _)| (tiles.palette()[0].clone(), Pose::new(tiles.center(cell), 0.0)));
    let mut bodies = level(bricks([0, 0], |_, _| false)).0;
    for (shape, pose) in parts() {
        bodies.insert(Body::new(shape).at(pose.position()).fixed()).unwrap();
    }
    [level(grid.clone()).0, level(Shape::compound(parts()).unwrap()).0, bodies]
}

#[test]
fn a_buried_body_pays_for_each_tile_once() {
    for mut world in levels(bricks([80, 60], |column, row| (3 * column + row) % 11 != 0)) {
        world.step(DT).unwrap();
        _ = world.query().at_point(Vec2::ZERO);
        for height in [30.3, 59.3] {
            assert_linear([5.0, 15.8].map(|radius| {
                let mut world = world.clone();
                world.insert(circle(40.3, height, radius).dynamic(1.0).swept()).unwrap();
                world.step(0.0).unwrap();
                measure(|| drop(world.step(DT).unwrap()))
            }));
        }
    }
}

#[test]
fn a_mover_pays_for_each_segment_under_it_once() {
    for bend in [-0.1, 0.0, 0.1] {
        assert_linear([100, 1000].map(|per_unit| {
            let points =
                (-2 * per_unit..2 * per_unit).map(|nth| nth as f32 / per_unit as f32).map(|x| [x, bend * x * x]);
            let (mut world, _) = level(Shape::polyline(points).unwrap());
            let id = world.insert(circle(0.0, 0.6, 0.5)).unwrap();
            measure(|| {
                for way in [[0.0, -0.3], [0.1, -0.1], [-0.3, -0.1]] {
                    assert!(world.move_and_slide(id, way, &Mover::new(Vec2::Y)).unwrap().on_floor());
                }
            })
        }));
    }
}

#[test]
fn a_buried_mover_pays_for_each_tile_once() {
    for mut world in levels(bricks([80, 60], |_, _| true)) {
        world.step(DT).unwrap();
        _ = world.query().at_point(Vec2::ZERO);
        assert_linear([5.0, 15.8].map(|radius| {
            let mut world = world.clone();
            let id = world.insert(circle(40.3, 30.3, radius)).unwrap();
            measure(|| drop(world.move_and_slide(id, [0.1, -0.1], &Mover::new(Vec2::Y)).unwrap()))
        }));
    }
}

/// Level ground at y = 0 with so many seams to a unit: a polyline, a compound of columns, and a grid.
fn fine_grounds(per_unit: u16) -> [World; 3] {
    let side = 1.0 / f32::from(per_unit);
    let places = || (0..8 * per_unit).map(|nth| f32::from(nth) * side);
    let column = |x| (Shape::rect([side, 2.0]).unwrap(), Pose::new([x, -1.0], 0.0));
    let grid = bricks([8 * u32::from(per_unit), 1], |_, _| true).scaled([side; 2]).unwrap();
    let shapes = [Shape::polyline(places().map(|x| [x, 0.0])), Shape::compound(places().map(column))];
    let [polyline, compound] = shapes.map(|shape| level(shape.unwrap()).0);
    let (mut world, id) = level(grid);
    world.teleport(id, [0.0, -side]).unwrap();
    [polyline, compound, world]
}

#[test]
fn a_sunk_body_glides_over_fine_seams_and_pays_for_each_once() {
    for shape in [Shape::rect([1.0, 1.0]), Shape::circle(0.5)].map(Result::unwrap) {
        let [few, many] = [32, 256].map(|per_unit| {
            fine_grounds(per_unit).map(|mut world| {
                let body = Body::new(shape.clone()).at([2.0, 0.497]).with_velocity([60.0, 0.0]);
                let id = world.insert(body.dynamic(1.0).swept()).unwrap();
                let work = measure(|| (0..3).for_each(|_| drop(world.step(DT).unwrap())));
                let end = world.body(id).unwrap().position();
                assert!(end.distance(Vec2::new(5.0, 0.497)) < 0.002, "{shape:?}, {per_unit}: {end}");
                work
            })
        });
        for (few, many) in few.into_iter().zip(many) {
            assert!(total(few) > 0 && total(many) < 20 * total(few), "{shape:?}: {few:?}, {many:?}");
        }
    }
}
