//! One-way bodies.

use super::*;

/// Platforms that block from above, whose top is the line y = 0.
fn platforms() -> [Vec<Body>; 5] {
    let up = |body: Body| body.fixed().with_one_way([0.0, 1.0]);
    let line = Shape::segment([-12.0, 0.0], [12.0, 0.0]).unwrap();
    [
        vec![up(rect(0.0, -0.5, 24.0, 1.0))],
        vec![up(Body::new(line))],
        vec![rect(0.0, -0.1, 0.2, 24.0).fixed().with_one_way([2.0, 0.0]).with_angle(std::f32::consts::FRAC_PI_2)],
        (-24..24).map(|at| up(rect(at as f32 * 0.5, -0.25, 0.5, 0.5))).collect(),
        vec![rect(0.0, -0.1, 24.0, 0.2).with_one_way([0.0, 1.0])],
    ]
}

fn each_case(mut check: impl FnMut(&dyn Fn(Vec2, Vec2) -> (World, BodyId), f32, &str)) {
    for (kind, platform) in platforms().iter().enumerate() {
        for ((shape, reach), swept) in shapes(0.8).iter().flat_map(|shape| [(shape, false), (shape, true)]) {
            let make = |place: Vec2, speed: Vec2| {
                let mut world = falling(G);
                platform.iter().for_each(|body| _ = world.insert(body.clone()));
                let body = Body::new(shape.clone()).at(place + Vec2::Y * *reach).with_velocity(speed).dynamic(1.0);
                let id = world.insert(swept_if(swept, body)).unwrap();
                (world, id)
            };
            check(&make, *reach, &format!("platform {kind}, {shape:?}, {swept}"));
        }
    }
}

#[test]
fn a_body_jumps_up_through_a_platform_then_lands_and_slides_on_it() {
    each_case(|make, reach, context| {
        for (jump, speed) in [(9.0, 0.0), (8.2, 2.7), (12.0, -1.3)] {
            let (mut world, id) = make(Vec2::new(0.1, -3.0), Vec2::new(speed, jump));
            run(&mut world, 180);
            assert!((position(&world, id).y - reach + 0.002).abs() < 0.002, "{context}: {}", position(&world, id));
            assert!(velocity(&world, id).distance(Vec2::new(speed, 0.0)) < 1e-3, "{context}: {}", velocity(&world, id));
        }
    });
}

#[test]
fn a_jump_that_does_not_clear_a_platform_falls_back_untouched() {
    each_case(|make, _, context| {
        for short_by in [0.02, 0.3] {
            let jump = (2.0 * G * (3.0 - short_by)).sqrt() + G * DT / 2.0;
            let (mut world, id) = make(Vec2::new(0.1, -3.0), Vec2::new(0.0, jump));
            run(&mut world, 120);
            assert!(velocity(&world, id).distance(Vec2::new(0.0, jump - 2.0 * G)) < 1e-3, "{context}");
        }
    });
}

#[test]
fn a_body_that_starts_inside_falls_out_and_one_that_starts_on_top_stays() {
    each_case(|make, _, context| {
        for (height, stays) in [(-0.2, false), (-0.002, true), (0.0, true)] {
            let (mut world, id) = make(Vec2::new(0.1, height), Vec2::ZERO);
            run(&mut world, 60);
            assert_eq!(position(&world, id).y > 0.0, stays, "{context}, {height}");
        }
    });
}

#[test]
fn the_verdict_outlasts_a_new_velocity_and_steps_of_no_time() {
    each_case(|make, reach, context| {
        let (mut world, id) = make(Vec2::new(0.1, 0.05), Vec2::new(0.0, -12.0));
        run(&mut world, 1);
        world.set_velocity(id, Vec2::ZERO).unwrap();
        for _ in 0..30 {
            world.step(0.0).unwrap();
            run(&mut world, 1);
        }
        assert!((position(&world, id).y - reach).abs() < 0.004, "{context}");
    });
}

#[test]
fn a_rising_platform_picks_a_body_up_and_a_sinking_one_passes() {
    for (swept, speed) in [(false, 3.0), (false, -3.0), (true, 3.0), (true, -3.0), (true, 200.0), (true, -200.0)] {
        let mut world = World::new();
        let platform =
            rect(0.0, -1.0f32.copysign(speed), 4.0, 0.2).with_one_way([0.0, 1.0]).with_velocity([0.0, speed]);
        let [id, _] = add(&mut world, [swept_if(swept, rect(0.0, 0.0, 1.0, 1.0).dynamic(1.0)), platform]);
        run(&mut world, 60);
        assert!((velocity(&world, id).y - speed.max(0.0)).abs() < 0.01, "{swept}, {speed}: {}", velocity(&world, id));
    }
}

#[test]
fn a_body_that_is_lifted_and_thrown_back_between_two_frames_stays_on_top() {
    let mut world = falling(G);
    world.insert(rect(0.0, -0.5, 24.0, 1.0).fixed().with_one_way([0.0, 1.0])).unwrap();
    let id = world.insert(rect(0.0, 0.6, 1.0, 1.0).dynamic(1.0)).unwrap();
    run(&mut world, 60);
    world.teleport(id, position(&world, id) + Vec2::Y * 0.05).unwrap();
    world.set_velocity(id, [0.0, -10.0]).unwrap();
    run(&mut world, 60);
    assert!((position(&world, id).y - 0.5).abs() < 0.01, "{}", position(&world, id));
}

/// Thin one-way planks as a grid, as a compound and as a body each: a row with its top at y = 1 that solid ground goes on
/// from at x = 20, and a few more at y = 2.
fn two_rows() -> [World; 3] {
    let plank = Shape::polygon([[-0.5, 0.3], [0.5, 0.3], [0.5, 0.5], [-0.5, 0.5]]).unwrap();
    let mut tiles = jostle::Tiles::new([1.0, 1.0], [20, 2], [plank.clone()]).unwrap();
    (0..20).map(|x| [x, 0]).chain((8..12).map(|x| [x, 1])).for_each(|cell| tiles.set(cell, Some(0)).unwrap());
    let centers = Vec::from_iter(tiles.iter().map(|(cell, _)| tiles.center(cell)));
    let compound = Shape::compound(centers.iter().map(|&at| (plank.clone(), jostle::Pose::new(at, 0.0)))).unwrap();
    let bodies = centers.iter().map(|&at| Body::new(plank.clone()).at(at)).collect();
    [vec![Body::new(Shape::tiles(tiles))], vec![Body::new(compound)], bodies].map(|planks| {
        let mut world = falling(G);
        planks.into_iter().for_each(|plank| _ = world.insert(plank.fixed().with_one_way(Vec2::Y)));
        world.insert(rect(30.0, 0.0, 20.0, 2.0).fixed()).unwrap();
        world
    })
}

#[test]
fn each_part_of_a_grid_or_a_compound_blocks_as_a_body_of_its_own_would() {
    // It stands with its head in the upper row, slides under that and on to the solid ground, jumps from below until its
    // head is in it, and falls on to it from far above.
    let trials = [
        ([9.5, 1.81], [0.0, 0.0], [9.5, 1.8]),
        ([3.0, 1.8], [7.0, 0.0], [24.0, 1.8]),
        ([9.5, -1.0], [0.0, 8.0], [9.5, 1.8]),
        ([9.5, 20.0], [0.0, -30.0], [9.5, 2.8]),
    ];
    for ((start, speed, end), swept) in trials.into_iter().flat_map(|trial| [(trial, false), (trial, true)]) {
        for (kind, mut world) in two_rows().into_iter().enumerate() {
            let body = rect(start[0], start[1], 0.8, 1.6).with_velocity(speed).dynamic(1.0);
            let id = world.insert(swept_if(swept, body)).unwrap();
            run(&mut world, 180);
            assert!(position(&world, id).distance(end.into()) < 0.01, "{kind}, {swept}: {}", position(&world, id));
        }
    }
}

#[test]
fn a_compound_that_rises_deep_into_a_body_in_one_step_picks_it_up() {
    let halves = [-1.0, 1.0].map(|x| (Shape::rect([2.0, 1.0]).unwrap(), jostle::Pose::new([x, 0.0], 0.0)));
    let lift = Body::new(Shape::compound(halves).unwrap()).at([0.0, -1.6]).with_velocity([0.0, 30.0]);
    let mut world = World::new();
    let [id, _] = add(&mut world, [rect(0.2, 0.0, 1.0, 1.0).dynamic(1.0), lift.with_one_way(Vec2::Y)]);
    run(&mut world, 60);
    assert!(position(&world, id).y > 29.3, "{}", position(&world, id));
}
