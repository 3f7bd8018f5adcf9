//! Sliding over ground that is made of many parts.

use jostle::Pose;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

#[test]
fn a_tile_seam_is_no_wall() {
    for (swept, gravity) in [(false, 0.0), (false, G), (true, 0.0), (true, G)] {
        let mut world = falling(gravity);
        let body = swept_if(swept, rect(0.605, 0.39, 0.8, 0.8).with_velocity([3.0, 0.0]).dynamic(1.0));
        let [id, ..] = add(&mut world, [body, rect(0.5, -0.5, 1.0, 1.0).fixed(), rect(1.5, -0.5, 1.0, 1.0).fixed()]);
        world.step(0.0).unwrap();
        run(&mut world, 10);
        assert_eq!(velocity(&world, id), Vec2::new(3.0, 0.0));
        assert!((position(&world, id).x - 1.105).abs() < 1e-5);
    }
}

/// Ground whose top is the line y = 0, from x = 0 for `count` tiles, as shapes and their places.
fn ground(kind: usize, tile: f32, count: usize) -> Vec<(Shape, Vec2)> {
    let square = Shape::rect([tile, tile]).unwrap();
    let tiles = |rows: usize| {
        (0..count * rows).map(move |at| Vec2::new((at / rows) as f32 + 0.5, -((at % rows) as f32) - 0.5) * tile)
    };
    let top = (0..=count).map(|at| [at as f32 * tile, 0.0]);
    let teeth = (0..=count).rev().map(|at| [at as f32 * tile, -tile * (1 + at % 2) as f32]);
    match kind {
        0 | 1 => tiles(kind + 1).map(|place| (square.clone(), place)).collect(),
        2 => {
            vec![(Shape::compound(tiles(1).map(|place| (square.clone(), Pose::new(place, 0.0)))).unwrap(), Vec2::ZERO)]
        }
        3 => vec![(Shape::polyline(top).unwrap(), Vec2::ZERO)],
        _ => vec![(Shape::polygon(top.chain(teeth)).unwrap(), Vec2::ZERO)],
    }
}

/// Calls `check` with each shape and its size, each size of tile, gravity, kind of ground and place, swept and not.
fn each_setup(mut check: impl FnMut(&mut Pcg32, Body, Setup)) {
    let rng = &mut Pcg32::seed_from_u64(1);
    for (tile, size, gravity) in
        [(1.0, 0.8, G), (0.32, 0.5, G), (0.32, 0.32, 30.0), (32.0, 24.0, 980.0), (16.0, 16.0, 2000.0)]
    {
        for ((shape, reach), swept) in shapes(size).iter().flat_map(|shape| [false, true].map(|swept| (shape, swept))) {
            for case in 0..16 {
                let origin = Vec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0))
                    * tile
                    * [0.0, 7.0, 300.0][case % 3];
                let setup = Setup { tile, size, reach: *reach, gravity, kind: [0, 1, 0, 1, 2, 3, 4][case % 7], origin };
                check(rng, swept_if(swept, Body::new(shape.clone()).dynamic(1.0)), setup);
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Setup {
    tile: f32,
    size: f32,
    reach: f32,
    gravity: f32,
    kind: usize,
    origin: Vec2,
}

#[test]
fn bodies_slide_along_a_tiled_floor_with_no_stall_or_hop() {
    each_setup(|rng, body, setup @ Setup { tile, size, reach, origin, .. }| {
        let mut world = falling(setup.gravity);
        for (shape, place) in ground(setup.kind, tile, 100) {
            world.insert(Body::new(shape).at(origin + place).fixed()).unwrap();
        }
        let speed = tile * 60f32.powf(rng.random_range(-0.3..1.0)) * [1.0, -1.0][rng.random_range(0..2)];
        let drop = size * [0.0, 0.0, -0.002, 0.001, 0.1][rng.random_range(0..5)];
        let start = origin + Vec2::new(rng.random_range(49.0..51.0) * tile, reach + drop);
        let id = world.insert(body.at(start).with_velocity([speed, 0.0])).unwrap();
        for step in 0..45 {
            let before = position(&world, id);
            let frame = run(&mut world, 1);
            let (now, moving) = (position(&world, id), velocity(&world, id));
            let context = || format!("{setup:?}, {:?}, {speed}, step {step}: {now} at {moving}", world.body(id));
            assert!((moving.x / speed - 1.0).abs() < 1e-4 && moving.y <= 1e-4 * size, "{}", context());
            // A swept body that is dropped stops where it lands, once.
            let lands = world.body(id).unwrap().is_swept() && before.y - origin.y - reach > size / 300.0;
            assert!(lands || (now.x - before.x - speed * DT).abs() < 1e-4 * tile, "{}", context());
            if step > 20 {
                assert!(
                    frame.contacts().count() > 0 && (now.y - origin.y - reach + size / 256.0).abs() < size / 1000.0,
                    "{}",
                    context()
                );
            }
        }
    });
}

#[test]
fn bodies_slide_down_a_tiled_wall_that_they_press_on() {
    each_setup(|rng, body, setup @ Setup { tile, size, origin, .. }| {
        let side = [1.0, -1.0][rng.random_range(0..2)];
        let (press, by_velocity) = (side * size * rng.random_range(0.5..8.0), rng.random_bool(0.5));
        let gravity = setup.gravity / 4.0;
        let mut world =
            World::builder().gravity([if by_velocity { 0.0 } else { press * 4.0 }, -gravity]).build().unwrap();
        let turn = Pose::new(origin, side * std::f32::consts::FRAC_PI_2);
        for (shape, place) in ground(setup.kind, tile, 100) {
            let body = if setup.kind < 2 {
                Body::new(shape).at(origin + Vec2::new(-place.y, place.x) * side)
            } else {
                Body::new(shape).at(origin).with_angle(turn.angle())
            };
            world.insert(body.fixed()).unwrap();
        }
        let start = origin + Vec2::new(-side * size / 2.0, (side * 50.0 + rng.random_range(30.0..31.0)) * tile);
        let mut falling = -tile * rng.random_range(0.0..40.0);
        let id = world.insert(body.at(start).with_velocity([0.0, falling])).unwrap();
        for step in 0..45 {
            let before = position(&world, id);
            if by_velocity {
                world.set_velocity(id, [press, velocity(&world, id).y]).unwrap();
            }
            let frame = run(&mut world, 1);
            falling -= gravity * DT;
            let (now, moving) = (position(&world, id), velocity(&world, id));
            let context = || {
                format!(
                    "{setup:?}, {:?}, {press}, {by_velocity}, step {step}: {now} at {moving}, {falling}",
                    world.body(id)
                )
            };
            assert!((moving.y - falling).abs() < 1e-3 * tile && moving.x * side > -1e-3 * size, "{}", context());
            assert!((now.y - before.y - falling * DT).abs() < 2e-4 * tile, "{}", context());
            assert!(
                step < 10 || frame.contacts().count() > 0 && (now.x - start.x).abs() < size / 200.0,
                "{}",
                context()
            );
        }
    });
}

#[test]
fn a_body_rests_in_a_concave_corner() {
    for (slope, swept) in [0.3, 1.0, 2.0, 6.0].into_iter().flat_map(|slope| [(slope, false), (slope, true)]) {
        let [left, bottom, right] = [[-9.0, 9.0 * slope], [0.0, 0.0], [9.0, 7.0 * slope]];
        let sides = [
            Shape::polygon([left, bottom, [0.0, -2.0], [-9.0, -2.0]]),
            Shape::polygon([right, bottom, [0.0, -2.0], [9.0, -2.0]]),
        ]
        .map(Result::unwrap);
        let grounds = [
            vec![Shape::polyline([left, bottom, right]).unwrap()],
            vec![Shape::polygon([left, bottom, right, [9.0, -2.0], [-9.0, -2.0]]).unwrap()],
            vec![Shape::compound(sides.clone().map(|side| (side, Pose::IDENTITY))).unwrap()],
            sides.to_vec(),
        ];
        for (ground, (shape, _)) in grounds.iter().flat_map(|ground| shapes(1.0).map(|shape| (ground, shape))) {
            for (e, friction) in [(0.0, 0.0), (0.5, 0.1)] {
                let mut world = falling(G);
                ground
                    .iter()
                    .for_each(|shape| _ = add(&mut world, [Body::new(shape.clone()).fixed().with_friction(friction)]));
                let body = Body::new(shape.clone())
                    .at([0.2, 1.5 + slope])
                    .dynamic(1.0)
                    .with_restitution(e)
                    .with_friction(friction);
                let [id] = add(&mut world, [swept_if(swept, body)]);
                let (frame, context) = (run(&mut world, 420), format!("{shape:?} in {ground:?}, {swept}, {e}"));
                assert!(frame.contacts().count() == ground.len() && deepest(&frame) < 0.004, "{context}: {frame:?}");
                assert!(position(&world, id).y > 0.0, "{context}");
                assert_at_rest(&mut world, &context);
            }
        }
    }
}

#[test]
fn a_dynamic_cup_holds_a_ball() {
    let mut world = falling(G);
    let outline = [[-2.0, 0.0], [2.0, 0.0], [2.0, 2.5], [0.0, 0.5], [-2.0, 2.5]];
    let ball = Body::new(Shape::circle(0.5).unwrap()).at([0.6, 3.0]).dynamic(1.0);
    let cup = Body::new(Shape::polygon(outline).unwrap()).dynamic(2.0).with_friction(1.0);
    let [ball, cup, _] = add(&mut world, [ball, cup, floor().with_friction(1.0)]);
    run(&mut world, 240);
    assert!((position(&world, ball) - position(&world, cup)).distance(Vec2::new(0.0, 0.5 + 0.5f32.sqrt())) < 0.01);
    assert_at_rest(&mut world, "a cup");
}
