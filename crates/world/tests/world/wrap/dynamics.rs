//! The solver and the joints across an edge.

use jostle::{Body, Joint, Pose, Shape, Tiles, Vec2, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{DT, PERIOD, add, cylinder, position, run, torus};
use crate::support::{circle, rect};

/// Plays a scene in an open world, and with an edge through each of several places in it. They must end alike.
#[track_caller]
fn assert_alike_across_the_edge(gravity: f32, steps: usize, tolerance: f32, build: impl Fn(&mut World)) {
    let play = |mut world: World| {
        build(&mut world);
        run(&mut world, steps);
        world.validate();
        world
    };
    let builder = World::builder().gravity([0.0, -gravity]);
    let open = play(builder.clone().build().unwrap());
    for edge in [0.0, 0.25, -0.5, 1.0, 2.125] {
        let world = play(builder.clone().wrap_x(edge, edge + 32.0).wrap_y(edge - 32.0, edge).build().unwrap());
        for (body, twin) in world.bodies().zip(open.bodies()) {
            let miss = world.offset(body.position(), twin.position()).length() + (body.angle() - twin.angle()).abs();
            let is_alike = miss < tolerance && body.velocity().abs_diff_eq(twin.velocity(), 10.0 * tolerance);
            assert!(is_alike, "edge at {edge}: {body:?}, not {twin:?}");
        }
    }
}

#[test]
fn a_glancing_blow_is_the_same_across_an_edge() {
    let concave = Shape::polygon([[0., 0.], [2., 0.], [2., 0.5], [0.5, 0.5], [0.5, 1.5], [0., 1.5]]).unwrap();
    for target in [Shape::rect([0.5, 2.0]).unwrap(), Shape::circle(0.7).unwrap(), concave] {
        for swept in [false, true] {
            assert_alike_across_the_edge(0.0, 60, 2e-3, |world| {
                let ball = circle(-2.03, 0.6, 0.3).with_velocity([4.0, 0.0]).rigid(1.0).with_restitution(0.5);
                let bodies = [ball, Body::new(target.clone()).at([0.3, 0.0]).rigid(2.0)];
                add(world, bodies.map(|body| if swept { body.swept() } else { body }));
            });
        }
    }
}

#[test]
fn a_pyramid_stands_and_sleeps_across_an_edge() {
    let build = |world: &mut World| {
        add(world, [rect(0.0, -0.5, 30.0, 1.0).fixed().with_friction(0.6)]);
        for (row, column) in (0..8).flat_map(|row| (0..8 - row).map(move |column| (row as f32, column as f32))) {
            add(world, [rect(column + row / 2.0 - 4.0, row + 0.5, 0.98, 1.0).rigid(1.0).with_friction(0.6)]);
        }
    };
    assert_alike_across_the_edge(10.0, 200, 0.01, build);
    let mut world = World::builder().gravity([0.0, -10.0]).wrap_x(0.0, 30.0).build().unwrap();
    build(&mut world);
    run(&mut world, 200);
    assert_eq!(world.frame().impulses().len(), 0);
}

#[test]
fn platforms_carry_and_turn_their_loads_across_an_edge() {
    assert_alike_across_the_edge(10.0, 90, 5e-3, |world| {
        let deck = rect(-1.0, -0.25, 8.0, 0.5).with_velocity([2.0, 0.5]).with_spin(0.1).with_friction(1.0);
        add(world, [deck.with_one_way([0.0, 1.0]), rect(1.5, 0.6, 1.0, 1.0).rigid(1.0).with_friction(1.0)]);
    });
}

#[test]
fn joints_hold_across_an_edge() {
    assert_alike_across_the_edge(10.0, 45, 5e-3, |world| {
        let link = |x: f32, y: f32| rect(x, y, 1.0, 0.2).rigid(1.0);
        let [post, arm, bob, slider] =
            add(world, [circle(-0.3, 0.0, 0.1).fixed(), link(0.5, 0.0), link(3.0, 0.0), link(-1.0, 2.0)]);
        let joints = [
            Joint::revolute(post, arm, [0.0, 0.0]),
            Joint::distance(arm, bob, [1.0, 0.0], [3.0, 0.0]),
            Joint::prismatic(post, slider, [-1.0, 2.0], [1.0, 0.0]).with_motor(4.0, 100.0),
        ];
        joints.into_iter().for_each(|joint| _ = world.insert_joint(joint).unwrap());
        world.apply_impulse_at(bob, [0.0, 0.1], [3.5, 0.0]).unwrap();
    });
}

#[test]
fn a_body_slides_round_a_floor_as_long_as_the_period_without_a_snag() {
    let mut tiles = Tiles::new([1.0, 1.0], [20, 1], [Shape::rect([1.0, 1.0]).unwrap()]).unwrap();
    (0..20).for_each(|column| tiles.set([column, 0], Some(0)).unwrap());
    let line = Shape::segment([0.0, 0.0], [PERIOD, 0.0]).unwrap();
    let floors = [rect(3.3, -0.5, PERIOD, 1.0), Body::new(Shape::tiles(tiles)).at([0.0, -1.0]), Body::new(line)];
    for floor in floors {
        let slider = rect(5.0, 0.5, 1.0, 1.0).with_velocity([17.0, 0.0]).with_friction(0.0);
        for body in [slider.clone().dynamic(1.0), slider.clone().rigid(1.0), slider.rigid(1.0).swept()] {
            let mut world = cylinder(10.0);
            let [_, id] = add(&mut world, [floor.clone().fixed().with_friction(0.0), body]);
            assert_eq!(run(&mut world, 300), 1);
            let body = world.body(id).unwrap();
            let is_there = body.position().abs_diff_eq(Vec2::new(10.0, 0.5), 0.01) && body.angle().abs() < 1e-3;
            assert!(is_there && (body.velocity().x - 17.0).abs() < 1e-3, "{body:?} on {floor:?}");
        }
    }
}

#[test]
fn two_bodies_that_fill_a_period_press_on_each_other_from_both_sides() {
    let mut world = World::builder().wrap_x(0.0, 2.0).build().unwrap();
    let [pushed, other] = add(&mut world, [0.3, 1.3].map(|x| rect(x, 0.0, 1.0, 1.0).rigid(1.0)));
    world.step(0.0).unwrap();
    for force in [50.0, -50.0] {
        for _ in 0..60 {
            world.apply_force(pushed, [force, 0.0]).unwrap();
            assert!(world.step(DT).unwrap().contacts().all(|contact| contact.depth() < 0.01));
        }
        let speeds = [pushed, other].map(|id| world.body(id).unwrap().velocity().x);
        assert!(speeds.iter().all(|speed| (speed - force.max(0.0) / 2.0).abs() < 0.1), "{speeds:?}");
    }
}

#[test]
fn no_swept_body_passes_a_thin_wall_at_an_edge() {
    let rng = &mut Pcg32::seed_from_u64(1);
    for round in 0..60 {
        let mut world = torus(PERIOD);
        let x = [0.0, 0.01, 19.99][round % 3];
        let wall = Body::new(Shape::segment([0.0, 0.0], [0.0, PERIOD]).unwrap()).at([x, 0.0]).fixed();
        let shape = if round % 2 == 0 { Shape::point() } else { Shape::circle(0.05).unwrap() };
        let velocity = Vec2::new(rng.random_range(-3000.0..3000.0), rng.random_range(-3000.0..3000.0));
        let ball = Body::new(shape).at([10.0, 5.0]).with_velocity(velocity).dynamic(1.0).with_restitution(1.0);
        let [_, ball] = add(&mut world, [wall, ball.with_friction(0.0).swept()]);
        for _ in 0..60 {
            let [from, speed] = [position(&world, ball).x, world.body(ball).unwrap().velocity().x];
            let frame = world.step(DT).unwrap();
            let [from, to] = [from, position(&world, ball).x].map(|at| (f64::from(at) - f64::from(x)).rem_euclid(20.0));
            let way = (to - from) as f32;
            // A ball that went through would turn up at the far side of the wall, against its velocity.
            assert!(way * speed >= 0.0, "round {round}: from {from} to {to} at {speed}");
            let share = frame.hits().next().map_or(1.0, |hit| hit.fraction());
            assert!((way - share * speed * DT).abs() < 1e-3, "round {round}: {way} at {speed}, until {share}");
        }
    }
}

#[test]
fn two_swept_balls_that_part_meet_again_round_the_back() {
    let mut world = World::builder().wrap_x(0.0, 10.0).build().unwrap();
    let ball =
        |x: f32, speed: f32| circle(x, 0.0, 0.5).with_velocity([speed, 0.0]).dynamic(1.0).with_restitution(1.0).swept();
    let [a, b] = add(&mut world, [ball(2.0, 300.0), ball(6.0, -300.0)]);
    for step in 0..60 {
        run(&mut world, 1);
        // They are symmetric about 4, so the first stays within the 4 units below its first stop.
        let x = world.offset([1.5, 0.0], position(&world, a)).x;
        assert!(x.abs() < 2.01 && position(&world, b).y == 0.0, "step {step}: {x}");
    }
}

#[test]
fn a_deck_on_a_long_arm_lifts_its_load_across_an_edge() {
    assert_alike_across_the_edge(10.0, 30, 5e-3, |world| {
        let hub = circle(-10.0, 0.0, 0.1).with_spin(0.1);
        let load = rect(10.0, 0.75, 1.0, 1.0).rigid(1.0).with_friction(1.0);
        let [hub, deck, _] = add(world, [hub, rect(0.0, 0.0, 4.0, 0.5).with_friction(1.0), load]);
        world.attach(deck, hub, Pose::new([20.0, 0.0], 0.0)).unwrap();
    });
}

#[test]
fn a_periodic_elastic_gas_keeps_its_energy_and_momentum() {
    for (side, radius, swept) in [(2, 0.35, false), (3, 0.4, true), (12, 0.25, false), (12, 0.4, false)] {
        let rng = &mut Pcg32::seed_from_u64(2);
        let mut world = torus(side as f32);
        for at in 0..side * side {
            let velocity = [0; 2].map(|_| rng.random_range(-1.0..1.5));
            let disc = circle((at % side) as f32, (at / side) as f32, radius).with_velocity(velocity);
            let disc = disc.dynamic(1.0 + (at % 3) as f32).with_restitution(1.0).with_friction(0.0);
            world.insert(if swept { disc.swept() } else { disc }).unwrap();
        }
        let totals = |world: &World| {
            let each = world.bodies().map(|body| (body.mass().unwrap(), body.velocity()));
            each.fold((0.0, Vec2::ZERO), |sum, (mass, v)| (sum.0 + mass * v.length_squared(), sum.1 + mass * v))
        };
        let (energy, momentum) = totals(&world);
        assert!(run(&mut world, 2000) > 20 * side * side);
        let after = totals(&world);
        assert!((after.0 / energy - 1.0).abs() < 1e-3, "{side} by {side}: {energy} became {}", after.0);
        assert!(after.1.abs_diff_eq(momentum, 1e-4 * energy), "{side} by {side}: {momentum} became {}", after.1);
    }
}
