//! What `set_tile` changes, what it leaves alone, and what a grid costs.

use jostle::{Body, Error, Pose, Ray, Shape, World, draw};

use super::{DT, bricks, level, run};
use crate::heap::{allocations, live_bytes, peak_bytes};
use crate::support::{circle, rect};

#[test]
fn an_edit_is_seen_at_once_and_begins_and_ends_contacts() {
    let (mut world, grid) = level(bricks([100, 100], |_, _| false));
    let probe = world.insert(circle(70.5, 40.5, 0.25)).unwrap();
    assert!(world.query().nearest([0.0, 0.0], 2).map(|near| near.body()).eq([probe]));
    // Long enough for both to count as still.
    run(&mut world, 100);
    let snapshot = world.clone();

    world.set_tile(grid, [70, 40], Some(0)).unwrap();
    assert!(world.query().at_point([70.1, 40.1]).eq([grid]));
    assert_eq!(snapshot.query().at_point([70.1, 40.1]).len(), 0);
    assert!(world.step(DT).unwrap().began().map(|contact| contact.parts()).eq([[4070, 0]]));

    world.set_tile(grid, [0, 0], Some(0)).unwrap();
    run(&mut world, 100);
    world.set_tile(grid, [70, 40], None).unwrap();
    assert_eq!(world.query().at_point([70.1, 40.1]).len(), 0);
    assert!(world.step(DT).unwrap().ended().map(|pair| pair.b()).eq([probe]));
}

#[test]
fn an_edit_wakes_the_sleepers_at_its_cell_and_no_others() {
    let (mut world, grid) = level(bricks([40, 3], |_, row| row < 2));
    let [near, above, far] =
        [[5.5, 2.4], [5.5, 3.2], [30.5, 2.4]].map(|[x, y]| world.insert(rect(x, y, 0.8, 0.8).rigid(1.0)).unwrap());
    run(&mut world, 120);
    assert_eq!(world.frame().impulses().count(), 0);

    world.set_tile(grid, [5, 1], None).unwrap();
    let frame = world.step(DT).unwrap();
    assert!(frame.moved().eq([near, above]) && frame.impulses().all(|impulse| impulse.b() != far));
    run(&mut world, 200);
    assert!((world.body(near).unwrap().position().y - 1.4).abs() < 0.01);

    assert_eq!(world.frame().impulses().count(), 0);
    world.set_tile(grid, [30, 2], Some(0)).unwrap();
    assert!(world.step(DT).unwrap().moved().eq([far]));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (mut world, grid) = level(bricks([4, 4], |_, row| row == 0));
    let ball = world.insert(circle(9.0, 9.0, 1.0)).unwrap();
    let raft = world.insert(Body::new(bricks([2, 1], |_, _| true)).at([20.0, 0.0]).rigid(1.0)).unwrap();
    let inertia = world.body(raft).unwrap().inertia().unwrap();
    world.set_tile(raft, [1, 0], None).unwrap();
    assert!((world.body(raft).unwrap().inertia().unwrap() / inertia - 0.4).abs() < 1e-6);

    let shapes = |world: &World| Vec::from_iter(world.bodies().map(|body| body.shape().clone()));
    let before = shapes(&world);
    assert!(matches!(world.set_tile(ball, [0, 0], None), Err(Error::UnsuitableShape { .. })));
    assert!(matches!(world.set_tile(raft, [0, 0], None), Err(Error::UnsuitableShape { .. })));
    assert!(matches!(world.set_tile(grid, [4, 0], None), Err(Error::Narrow(_))));
    assert!(matches!(world.set_tile(grid, [0, 0], Some(1)), Err(Error::Narrow(_))));
    assert_eq!(shapes(&world), before);
    world.validate();
    world.remove(grid);
    assert_eq!(world.set_tile(grid, [0, 0], None), Err(Error::StaleId(grid)));
}

#[test]
fn a_level_takes_under_four_bytes_a_tile_and_a_snapshot_shares_them() {
    for (rows, one_in) in [(300, 1), (1200, 4)] {
        let before = live_bytes();
        let (mut world, grid) = level(bricks([1000, rows], |column, row| (column + row) % one_in == 0));
        run(&mut world, 2);
        assert!(live_bytes() - before < 4 * 300_000, "{}", live_bytes() - before);

        let mut snapshot = world.clone();
        let bytes = peak_bytes(|| {
            snapshot.clone_from(&world);
            world.set_tile(grid, [500, 100], None).unwrap();
        });
        assert!(bytes < 4096, "{bytes}");
        assert_eq!(allocations(|| world.set_tile(grid, [504, 100], None).unwrap()), 0);
    }
}

#[test]
fn each_tile_is_drawn_in_its_cell() {
    let mut lines = Vec::new();
    draw::outlines(&bricks([50, 50], |column, row| [column, row] == [40, 2]), Pose::new([1.0, 0.0], 0.0), |outline| {
        lines.extend(outline.lines().map(|[from, _]| from.to_array()));
    });
    assert_eq!(lines, [[41.0, 2.0], [42.0, 2.0], [42.0, 3.0], [41.0, 3.0]]);
}

#[test]
fn a_turned_grid_is_edited_in_its_own_frame() {
    let (mut world, grid) = level(bricks([9, 9], |_, _| false));
    world.set_angle(grid, std::f32::consts::PI).unwrap();
    let down = Ray::new([-3.5, 5.0], [0.0, -1.0]).unwrap();
    assert_eq!(world.query().ray(down), None);
    world.set_tile(grid, [3, 2], Some(0)).unwrap();
    assert_eq!(world.query().ray(down).map(|hit| (hit.part(), hit.distance().round())), Some((21, 7.0)));
    let ball = Shape::circle(0.25).unwrap();
    assert!(world.query().cast_all(&ball, Pose::new([-9.0, -2.5], 0.0), [9.0, 0.0]).map(|hit| hit.part()).eq([21]));
}
