//! Swept dynamic bodies.

use jostle::Pose;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::support::circle;

#[test]
fn a_wall_stops_a_body_and_hides_the_trigger_behind_it() {
    for (way, e) in [0, 1, 2].into_iter().flat_map(|way| [(way, 0.0), (way, 0.5)]) {
        let mut world = World::new();
        let ball = circle(0.0, 0.0, 0.5).dynamic(1.0).swept().with_restitution(e);
        let [near, far] = [2.5, 6.5].map(|x| rect(x, 0.0, 1.0, 2.0).fixed().sensor());
        let [ball, wall, near, _] = add(&mut world, [ball, rect(4.5, 0.0, 1.0, 2.0).fixed(), near, far]);
        if way == 0 { world.set_velocity(ball, [10.0, 0.0]) } else { world.set_position(ball, [10.0, 0.0]) }.unwrap();
        let frame = world.step(if way == 2 { 0.0 } else { 1.0 }).unwrap();
        assert!(position(&world, ball).distance(Vec2::new(3.5, 0.0)) < 1e-6);
        assert_eq!(velocity(&world, ball).x, if way == 0 { -10.0 * e } else { 0.0 });
        let hits: Vec<_> = frame.hits().map(|hit| (hit.target(), hit.fraction(), hit.normal())).collect();
        assert_eq!(hits, [(near, 0.15, -Vec2::X), (wall, 0.35, -Vec2::X)]);
        assert!(frame.hits().last().unwrap().point().distance(Vec2::new(4.0, 0.0)) < 1e-6);
    }
}

#[test]
fn a_hit_is_listed_once_wherever_in_a_step_it_falls() {
    for shape in [Shape::point(), Shape::circle(0.5).unwrap(), Shape::rect([1.0, 1.0]).unwrap()] {
        for (speed, e) in [6.0, 30.0, 60.0, 77.7, 1e4].into_iter().flat_map(|speed| [(speed, 0.0), (speed, 1.0)]) {
            let mut world = World::new();
            let body = Body::new(shape.clone()).with_velocity([speed, 0.0]).dynamic(1.0).swept().with_restitution(e);
            let [id, _] = add(&mut world, [body, rect(4.5, 0.0, 1.0, 2.0).fixed()]);
            let hits: usize = (0..60).map(|_| run(&mut world, 1).hits().count()).sum();
            assert_eq!((hits, velocity(&world, id).x), (1, -speed * e), "{shape:?}, {speed}");
            let surface = if shape == Shape::point() { 4.0 } else { 3.5 };
            assert!(e > 0.0 || (position(&world, id).x - surface).abs() < 1e-5, "{}", position(&world, id));
        }
    }
}

#[test]
fn nothing_leaves_a_room_with_thin_walls_at_any_speed() {
    let rng = &mut Pcg32::seed_from_u64(1);
    let thin = [Shape::point(), Shape::segment([-0.1, -0.03], [0.1, 0.03]).unwrap()];
    let kinds: Vec<_> = thin.into_iter().chain(shapes(0.2).map(|(shape, _)| shape)).collect();
    let outlines: [&[[f32; 2]]; 3] = [
        &[[-4.0, -4.0], [4.0, -4.0], [4.0, 4.0], [-4.0, 4.0]],
        &[[-1.5, 4.0], [0.1, -9.0], [1.5, 4.0]],
        &[[-4.0, -3.0], [-1.0, -4.0], [0.5, -2.0], [4.0, -3.5], [3.0, 4.0], [0.0, 2.0], [-3.0, 3.0]],
    ];
    for case in 0..36 {
        let (outline, mut world) = (outlines[case % 3], falling([0.0, G][case / 3 % 2]));
        let pose = Pose::new([[0.0, 0.0], [130.0, -77.0]][case / 6 % 2], [0.0, 0.4, 0.0][case / 12]);
        let ring = || outline.iter().chain(&outline[..1]).copied();
        let walls = match case / 12 {
            0 => vec![Shape::polyline(ring()).unwrap()],
            _ => ring().zip(ring().skip(1)).map(|(a, b)| Shape::segment(a, b).unwrap()).collect(),
        };
        for wall in walls {
            world
                .insert(Body::new(wall).at(pose.position()).with_angle(pose.angle()).fixed().with_friction(0.3))
                .unwrap();
        }
        let ids: Vec<_> = (0..30)
            .map(|at| {
                let aim = if at % 4 == 0 {
                    pose.transform_point(outline[1]) - pose.position()
                } else {
                    Vec2::from_angle(rng.random_range(0.0..6.3))
                };
                let body = Body::new(kinds[at % 5].clone())
                    .at(pose.position())
                    .with_velocity(aim * 10f32.powf(rng.random_range(0.0..7.0)));
                let body = body.with_restitution([0.0, 0.6, 1.0][at % 3]).with_friction((at % 2) as f32).with_group(1);
                world.insert(body.dynamic(1.0).swept()).unwrap()
            })
            .collect();
        let room = Shape::polygon(outline.iter().copied()).unwrap();
        for step in 0..150 {
            let frame = run(&mut world, 1);
            assert!(deepest(&frame) < 2.0 * 0.2 / 256.0, "case {case}, step {step}: {}", deepest(&frame));
            for &id in &ids {
                let is_inside =
                    jostle::narrow::overlaps(&room, pose, &Shape::point(), Pose::new(position(&world, id), 0.0));
                assert!(is_inside, "case {case}, step {step}: {:?}", world.body(id));
            }
        }
    }
}

#[test]
fn a_body_that_starts_in_a_wall_goes_no_deeper() {
    for (shape, reach) in shapes(1.0) {
        let mut world = World::new();
        let [id, _] = add(&mut world, [Body::new(shape).at([0.0, reach - 0.2]).dynamic(1.0).swept(), floor()]);
        for _ in 0..5 {
            let before = position(&world, id);
            world.set_velocity(id, [60.0, -5000.0]).unwrap();
            assert_eq!(run(&mut world, 1).hits().count(), 0);
            assert!(position(&world, id).y >= before.y && position(&world, id).x == before.x + 1.0);
        }
    }
}

#[test]
fn a_fast_thin_wall_sweeps_a_body_along() {
    for shape in [Shape::point(), Shape::circle(0.1).unwrap()] {
        for (by_hand, e) in [(false, 0.0), (true, 0.0), (false, 1.0), (true, 0.3)] {
            let mut world = World::new();
            let wall = Body::new(Shape::segment([0.0, -90.0], [0.0, 90.0]).unwrap()).at([-3.3, 0.0]);
            let [id, wall] = add(&mut world, [Body::new(shape.clone()).dynamic(1.0).swept().with_restitution(e), wall]);
            for step in 0..30 {
                let to = position(&world, wall) + Vec2::new(5.0, 1.0);
                if by_hand { world.set_position(wall, to) } else { world.set_velocity(wall, [300.0, 60.0]) }.unwrap();
                let frame = run(&mut world, 1);
                assert!(step > 0 || frame.hits().count() == 1);
                assert!(position(&world, id).x > position(&world, wall).x, "{shape:?}, step {step}");
            }
            assert!(
                velocity(&world, id).distance(Vec2::new(300.0 * (1.0 + e), 0.0)) < 0.01,
                "{}",
                velocity(&world, id)
            );
        }
    }
}

#[test]
fn a_point_slides_over_tiles_and_friction_stops_it() {
    for (tile, friction, speed) in [(1.0, 0.0, 7.0), (0.32, 0.0, -3.0), (0.32, 0.5, 6.0), (1.0, 0.5, -5.0)] {
        let mut world = falling(G);
        for at in -50..50 {
            world.insert(rect(at as f32 * tile, -tile / 2.0, tile, tile).fixed().with_friction(friction)).unwrap();
        }
        let [id] =
            add(&mut world, [Body::new(Shape::point()).at([0.1, 0.2]).dynamic(1.0).swept().with_friction(friction)]);
        assert_eq!((0..30).map(|_| run(&mut world, 1).hits().count()).sum::<usize>(), 1);
        world.set_velocity(id, [speed, 0.0]).unwrap();
        run(&mut world, 120);
        let expected =
            if friction == 0.0 { 2.0 * speed } else { speed * speed.abs() / (2.0 * friction * G) - speed * DT / 2.0 };
        assert!(position(&world, id).distance(Vec2::new(0.1 + expected, 0.0)) < 5e-3, "{}", position(&world, id));
        assert!(friction == 0.0 || fastest(&world) == 0.0);
    }
}

#[test]
fn a_swept_ball_bounces_to_the_right_height_and_lands_with_one_event() {
    for (e, height) in [(1.0, 3.0), (0.8, 7.3), (0.5, 2.0), (0.0, 1.0)] {
        let mut world = falling(G);
        let [id, _] =
            add(&mut world, [circle(0.0, height + 0.5, 0.5).dynamic(1.0).swept().with_restitution(e), floor()]);
        while run(&mut world, 1).hits().count() == 0 {}
        assert_eq!(world.frame().began().count() == 1, e == 0.0);
        while velocity(&world, id).y > 0.0 {
            run(&mut world, 1);
        }
        assert!((position(&world, id).y - 0.5 - e * e * height).abs() < 0.01, "{e}: {}", position(&world, id));
        if e == 0.0 {
            assert!((0..30).all(|_| run(&mut world, 1).hits().count() == 0));
        } else if e < 1.0 {
            run(&mut world, 900);
        }
        if e < 1.0 {
            assert_at_rest(&mut world, "a swept ball");
        }
    }
}

#[test]
fn a_body_stopped_on_its_way_out_of_range_is_not_listed() {
    let mut world = World::new();
    let ball = |y| circle(0.0, y, 0.5).with_velocity([1e9, 0.0]).dynamic(1.0).swept().with_restitution(1.0);
    let [stopped, free, _] = add(&mut world, [ball(0.0), ball(9.0), rect(4.5, 0.0, 1.0, 2.0).fixed()]);
    assert_eq!(world.step(10.0).unwrap().out_of_range().collect::<Vec<_>>(), [free]);
    assert_eq!((position(&world, stopped).x, velocity(&world, stopped).x), (3.5, -1e9));
}

#[test]
fn friction_never_throws_a_body_backward_however_long_the_step() {
    for dt in [1e7, 1e38] {
        let mut world = World::new();
        world.insert(rect(0.0, -0.5, 1e9, 1.0).fixed().with_friction(1.0)).unwrap();
        let ball = Body::new(Shape::circle(0.5).unwrap()).at([0.0, 0.5]).with_velocity([1000.0, -1000.0]);
        let id = world.insert(ball.with_friction(1.0).dynamic(1.0).swept()).unwrap();
        world.step(dt).unwrap();
        assert!(position(&world, id).x > -1.0, "{dt}: {}", position(&world, id));
    }
}
