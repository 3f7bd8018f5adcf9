//! Mass, damping, forces and conveyors, and what a frame says of the solve.

use jostle::{Error, Pose};

use super::*;
use crate::support::circle;

#[test]
fn inertia_and_center_match_the_formulas() {
    let (length, radius) = (2.0f32, 0.5f32);
    let [disc, band] = [std::f32::consts::PI * radius * radius, 2.0 * radius * length];
    let caps = radius * radius / 2.0 + length * length / 4.0 + length * 4.0 * radius / (3.0 * std::f32::consts::PI);
    let capsule = (disc * caps + band * (length * length + 4.0 * radius * radius) / 12.0) / (disc + band);
    let dumbbell = [-1.0, 3.0].map(|x| (Shape::circle(1.0).unwrap(), Pose::new([x, 0.0], 0.3)));
    let ell = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
    for (shape, center, inertia) in [
        (Shape::circle(2.0), [0.0, 0.0], 2.0),
        (Shape::rect([3.0, 4.0]), [0.0, 0.0], 25.0 / 12.0),
        (Shape::capsule([1.0, 5.0], [1.0, 7.0], radius), [1.0, 6.0], capsule),
        (Shape::polygon([[0.0, 0.0], [3.0, 0.0], [0.0, 6.0]]), [1.0, 2.0], 45.0 / 18.0),
        (Shape::polygon(ell), [5.0 / 6.0; 2], 11.0 / 18.0),
        (Shape::compound(dumbbell), [1.0, 0.0], 4.5),
    ] {
        let body = Body::new(shape.unwrap()).rigid(3.0);
        assert!(body.center_of_mass().distance(center.into()) < 1e-6, "{body:?}");
        assert!((body.inertia().unwrap() / (3.0 * inertia) - 1.0).abs() < 1e-5, "{body:?}: {:?}", body.inertia());
        assert_eq!(body.clone().with_inertia(7.0).inertia(), Some(7.0));
        assert_eq!(body.dynamic(3.0).inertia(), None);
    }
}

#[test]
fn a_rigid_body_turns_about_its_center_of_mass() {
    let mut world = World::new();
    let body = rect(1.0, 2.0, 1.0, 1.0).rigid(2.0).with_center_of_mass([3.0, 0.0]).with_inertia(4.0);
    let [id] = add(&mut world, [body]);
    world.apply_impulse_at(id, [0.0, 2.0], [6.0, 2.0]).unwrap();
    run(&mut world, 60);
    let body = world.body(id).unwrap();
    assert_eq!((body.velocity(), body.spin()), (Vec2::Y, 1.0));
    assert!(body.pose().transform_point([3.0, 0.0]).distance(Vec2::new(4.0, 3.0)) < 1e-4);
}

#[test]
fn a_body_stays_rigid_for_as_long_as_it_has_a_mass() {
    let mut world = World::new();
    let [id] = add(&mut world, [circle(0.0, 0.0, 1.0).rigid(1.0)]);
    world.set_mass(id, Some(4.0)).unwrap();
    assert_eq!(world.body(id).unwrap().inertia(), Some(2.0));
    world.set_mass(id, None).unwrap();
    world.set_mass(id, Some(4.0)).unwrap();
    assert!(!world.body(id).unwrap().is_rigid());
}

#[test]
fn damping_is_exponential_whatever_the_step_and_ends_in_sleep() {
    for steps in [1, 7, 120] {
        let mut world = World::new();
        let [id] = add(
            &mut world,
            [circle(0.0, 0.0, 1.0).rigid(1.0).with_velocity([4.0, 0.0]).with_spin(3.0).with_damping(0.5, 2.0)],
        );
        (0..steps).for_each(|_| _ = world.step(2.0 / steps as f32).unwrap());
        assert!((velocity(&world, id).x / (4.0 * (-1.0f32).exp()) - 1.0).abs() < 1e-5);
        assert!((world.body(id).unwrap().spin() / (3.0 * (-4.0f32).exp()) - 1.0).abs() < 1e-5);
        run(&mut world, 1800);
        assert_at_rest(&mut world, "after damping");
    }
}

#[test]
fn forces_add_up_and_act_through_the_next_step_that_takes_time() {
    let mut world = falling(G);
    let [id, plain] =
        add(&mut world, [circle(0.0, 0.0, 1.0).rigid(2.0).with_gravity_scale(-0.5), circle(9.0, 0.0, 1.0)]);
    for target in [id, id, plain] {
        world.apply_force(target, [3.0, 0.0]).unwrap();
        world.apply_torque(target, 0.5).unwrap();
    }
    for dt in [0.0, 0.5, 0.5] {
        world.step(dt).unwrap();
    }
    assert_eq!((velocity(&world, id), world.body(id).unwrap().spin()), (Vec2::new(1.5, G / 2.0), 0.5));
    assert_eq!(velocity(&world, plain), Vec2::ZERO);
}

#[test]
fn rolling_resistance_slows_a_wheel_by_the_formula() {
    let mut world = falling(G);
    let wheel =
        circle(0.0, 0.4965, 0.5).rigid(2.0).with_velocity([3.0, 0.0]).with_spin(-6.0).with_rolling_resistance(0.1);
    let [id, _] = add(&mut world, [wheel, floor()].map(|body| body.with_friction(1.0)));
    run(&mut world, 120);
    assert!((velocity(&world, id).x - (3.0 - 2.0 * 0.1 * G / 1.5)).abs() < 0.02, "{}", velocity(&world, id));
    run(&mut world, 240);
    assert_at_rest(&mut world, "a wheel");
}

#[test]
fn a_conveyor_carries_what_lies_on_it_whichever_was_inserted_first() {
    for (fixed, belt_first, swept) in [(true, true, false), (false, false, false), (true, false, true)] {
        let mut world = falling(G);
        let belt = rect(0.0, -0.5, 40.0, 1.0).with_surface_speed(2.0).with_friction(1.0);
        let load = swept_if(swept, rect(0.0, 0.5, 1.0, 1.0).rigid(1.0).with_friction(1.0));
        let ids = add(&mut world, if belt_first { [belt, load] } else { [load, belt] });
        let [belt, load] = if belt_first { ids } else { [ids[1], ids[0]] };
        world.set_fixed(belt, fixed).unwrap();
        run(&mut world, 120);
        assert!(velocity(&world, load).distance(Vec2::new(2.0, 0.0)) < 1e-3, "{}", velocity(&world, load));
        assert_eq!(position(&world, belt), Vec2::new(0.0, -0.5));
    }
}

#[test]
fn a_step_of_no_time_does_not_use_up_a_platforms_move() {
    let slip = |detects: bool| {
        let mut world = falling(10.0);
        let bodies = [rect(0.0, -0.5, 8.0, 1.0), rect(0.0, 0.5, 1.0, 1.0).dynamic(1.0)];
        let [platform, rider] = add(&mut world, bodies.map(|body| body.with_friction(1.0)));
        run(&mut world, 30);
        for _ in 0..120 {
            world.set_position(platform, position(&world, platform) + Vec2::new(2.0 * DT, 0.0)).unwrap();
            (0..2 * usize::from(detects)).for_each(|_| _ = world.step(0.0).unwrap());
            run(&mut world, 1);
        }
        position(&world, platform).x - position(&world, rider).x
    };
    assert!(slip(true) == slip(false) && slip(true) < 0.21, "{}", slip(true));
}

#[test]
fn impulses_tell_of_a_blow_and_of_a_weight() {
    let mut world = falling(G);
    let ball = circle(0.0, 2.5, 0.5).dynamic(2.0).with_tag(7).with_layers(2, u64::MAX);
    let [ground, ball] = add(&mut world, [floor().with_layers(1, u64::MAX), ball]);
    let landing = (0..60).find_map(|_| Some(velocity(&world, ball).y).zip(run(&mut world, 1).impulses().next()));
    let (falling, blow) = landing.unwrap();
    assert_eq!((blow.a(), blow.b(), blow.tags(), blow.normal()), (ground, ball, [0, 7], Vec2::Y));
    assert!((blow.speed() + falling).abs() < 1e-4 && blow.point().length() < 0.01, "{blow:?}");
    assert!((blow.impulse() - 2.0 * (G * DT - falling)).abs() < 1e-3, "{blow:?}");

    let frame = run(&mut world, 5);
    let [weight] = frame.impulses().between(2, 1).collect::<Vec<_>>()[..] else { panic!("{:?}", frame.impulses()) };
    assert_eq!((weight.a(), weight.normal(), weight.speed()), (ball, Vec2::NEG_Y, 0.0));
    assert!((weight.impulse() / (2.0 * G * DT) - 1.0).abs() < 1e-5);
    assert_eq!(world.step(0.0).unwrap().impulses().len(), 0);
}

#[test]
fn moved_lists_what_the_step_moved_or_turned() {
    let mut world = World::new();
    let still = [0.0, 5.0, 10.0, 15.0].map(|x| circle(x, 0.0, 1.0));
    let [spinning, by_hand, flying, _] = add(&mut world, still);
    world.set_mass(flying, Some(1.0)).unwrap();
    world.set_velocity(flying, [0.0, 1.0]).unwrap();
    world.set_spin(spinning, 1.0).unwrap();
    world.set_position(by_hand, [5.0, 9.0]).unwrap();
    assert!(run(&mut world, 1).moved().eq([spinning, flying]));
    assert_eq!(world.step(0.0).unwrap().moved().count(), 0);
}

#[test]
fn bad_values_are_refused_by_name_and_change_nothing() {
    let mut world = World::new();
    let [id] = add(&mut world, [circle(0.0, 0.0, 1.0).rigid(1.0).swept()]);
    let before = world.body(id).unwrap().to_body();
    let refusals: [(Result<(), Error>, &str); 14] = [
        (world.set_inertia(id, 0.0), "inertia is 0.0"),
        (world.set_center_of_mass(id, [2e9, 0.0]), "center of mass is"),
        (world.set_damping(id, -1.0, 0.0), "linear damping is -1.0"),
        (world.set_damping(id, 0.0, f32::INFINITY), "angular damping is inf"),
        (world.set_gravity_scale(id, f32::NAN), "gravity scale is NaN"),
        (world.set_rolling_resistance(id, -1.0), "rolling resistance is -1.0"),
        (world.set_surface_speed(id, 2e9), "surface speed is"),
        (world.set_shape(id, Shape::point()), "a rigid body"),
        (world.apply_force(id, [f32::NAN, 0.0]), "force is (NaN"),
        (world.apply_torque(id, f32::INFINITY), "torque is inf"),
        (world.apply_impulse_at(id, [1.0, 0.0], [f32::NAN, 0.0]), "point is (NaN"),
        (world.apply_impulse_at(id, [9.0, 0.0], [0.0, 1e9]), "spin"),
        (world.set_iterations(0), "iterations is 0"),
        (World::builder().iterations(0).build().map(drop), "iterations is 0"),
    ];
    for (refusal, name) in refusals {
        let message = refusal.expect_err(name).to_string();
        assert!(message.contains(name), "{message}");
    }
    run(&mut world, 1);
    assert_eq!(world.body(id).unwrap().to_body(), before);
}

#[test]
fn friction_that_is_taken_away_leaves_no_force_behind() {
    let mut world = falling(G);
    let [id, _] = add(
        &mut world,
        [rect(0.0, 0.5, 1.0, 1.0).rigid(1.0).with_velocity([9.0, 0.0]), floor()].map(|body| body.with_friction(0.5)),
    );
    run(&mut world, 20);
    world.set_friction(id, 0.0).unwrap();
    let speed = velocity(&world, id).x;
    run(&mut world, 60);
    assert!((velocity(&world, id).x - speed).abs() < 1e-4, "{}", velocity(&world, id));
}
