//! Each kind against its textbook.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::*;

/// Returns how much longer a pendulum's period is at this amplitude, by the arithmetic-geometric mean.
fn lengthening(amplitude: f32) -> f32 {
    1.0 / (0..8).fold((1.0, (amplitude / 2.0).cos()), |(a, b): (f32, f32), _| ((a + b) / 2.0, (a * b).sqrt())).0
}

#[test]
fn a_rod_swings_with_its_period_and_keeps_its_amplitude() {
    for unit in UNITS {
        for (length, amplitude) in [(1.0, 0.1), (2.0, 0.5), (0.5, 1.0), (1.0, FRAC_PI_2), (3.0, 2.5)] {
            let mut rig = Rig::new(unit, G);
            let rod = rig.plank([0.0, 0.0], [0.05, length], 2.0);
            let (sin, cos) = f32::sin_cos(amplitude);
            rig.world.teleport(rod, rig.at(sin, -cos) * length / 2.0).unwrap();
            rig.world.set_angle(rod, amplitude).unwrap();
            let hinge = rig.join(Joint::revolute(rig.post, rod, [0.0, 0.0]));
            let angles = rig.watch(3600, |rig| rig.angle(hinge) + amplitude);

            let inertia = length * length / 3.0 + 0.05 * 0.05 / 12.0;
            let expected = TAU * (inertia / (G * length / 2.0)).sqrt() * lengthening(amplitude);
            let context = format!("{length} m from {amplitude} at {unit}");
            assert_within(period(&angles, 0.0), expected, 0.01, &context);
            assert_within(largest(&angles[3200..]), amplitude, 0.01, &context);
            assert!(rig.length(hinge) < 1e-3, "{context}");
        }
    }
}

#[test]
fn a_small_bob_swings_alike_on_a_hinge_a_rod_and_a_rope() {
    for (unit, kind) in UNITS.into_iter().flat_map(|unit| (0..3).map(move |kind| (unit, kind))) {
        let mut rig = Rig::new(unit, G);
        let bob = rig.disc([1.2, -1.6], 0.01, 1.0);
        let rod = Joint::distance(rig.post, bob, [0.0, 0.0], rig.at(1.2, -1.6));
        rig.join(
            [Joint::revolute(rig.post, bob, [0.0, 0.0]), rod.clone(), rod.with_limits(0.0, 2.0 * unit)][kind].clone(),
        );
        let places = rig.watch(3600, |rig| rig.position(bob).x);
        let context = format!("kind {kind} at {unit}");
        assert_within(period(&places, 0.0), TAU * (2.0 / G).sqrt() * lengthening(0.6_f32.asin()), 0.002, &context);
        assert_within(largest(&places[3200..]), 1.2, 0.01, &context);
    }
}

#[test]
fn a_body_whirls_on_at_its_speed() {
    for spin in [3.0, 15.0, 40.0] {
        let mut rig = Rig::new(1.0, 0.0);
        let arm = rig.plank([1.0, 0.0], [2.0, 0.1], 1.0);
        let hinge = rig.join(Joint::revolute(rig.post, arm, [0.0, 0.0]));
        rig.world.set_velocity(arm, [0.0, spin]).unwrap();
        rig.world.set_spin(arm, spin).unwrap();
        rig.run(60);
        let (start, early) = (rig.angle(hinge), rig.world.body(arm).unwrap().spin());
        rig.run(1200);
        assert_within(early, spin, 0.002 * spin, "at first");
        assert_within((rig.angle(hinge) - start) / 20.0, early, 0.01, "later");
    }
}

#[test]
fn each_spring_rings_at_its_frequency_and_keeps_ringing() {
    for unit in UNITS {
        for (hertz, kind) in [0.5, 2.0, 5.0].into_iter().flat_map(|hertz| (0..6).map(move |kind| (hertz, kind))) {
            let mut rig = Rig::new(unit, 0.0);
            let body = rig.plank([2.0, 0.0], [1.0, 0.4], 3.0);
            let (post, center) = (rig.post, rig.at(2.0, 0.0));
            let joints = [
                Joint::revolute(post, body, rig.at(2.0, 1.0)),
                Joint::prismatic(post, body, center, [1.0, 0.0]),
                Joint::wheel(post, body, center, [-3.0, 0.0]),
                Joint::distance(post, body, [0.0, 0.0], center),
                Joint::weld(post, body, center),
                Joint::target(body, center),
            ];
            rig.join(joints[kind].clone().with_spring(hertz, 0.0));
            rig.world.set_velocity(body, rig.at(hertz, 0.0)).unwrap();
            let places = rig.watch(900, |rig| rig.position(body).x - 2.0);
            let context = format!("kind {kind} at {hertz} Hz and {unit}");
            assert_within(1.0 / period(&places, 0.0), hertz, 0.005, &context);
            let decay = (largest(&places[..240]) / largest(&places[660..])).ln() / (TAU * hertz * 660.0 * DT);
            assert!((-1e-5..3e-4).contains(&decay), "{context}: a damping ratio of {decay}");
        }
    }
}

#[test]
fn a_damped_spring_decays_by_its_ratio_and_sags_by_its_stiffness() {
    for unit in UNITS {
        for (hertz, ratio) in [(1.0, 0.1), (3.0, 0.05), (2.0, 1.0), (12.0, 0.7), (100.0, 1.0), (1.0, 20.0)] {
            let mut rig = Rig::new(unit, G);
            let body = rig.disc([0.0, 0.0], 0.01, 5.0);
            let slider = rig.join(Joint::prismatic(rig.post, body, [0.0, 0.0], [0.0, -1.0]).with_spring(hertz, ratio));
            let sag = G / (TAU * hertz).powi(2);
            let travels = rig.watch(3600, |rig| rig.travel(slider));
            let overshoot = if ratio < 1.0 { (-ratio * TAU / 2.0 / (1.0 - ratio * ratio).sqrt()).exp() } else { 0.0 };
            let context = format!("{hertz} Hz and {ratio} at {unit}");
            assert_within(largest(&travels), sag * (1.0 + overshoot), if hertz < 10.0 { 0.02 } else { 0.1 }, &context);
            assert_within(travels[3599], sag, 0.02, &context);
        }
    }
}

#[test]
fn a_motor_holds_its_speed_under_load_and_stalls_past_its_effort() {
    for unit in UNITS {
        // The arm's weight has a torque of up to 10 G, and the lift's a force of as much.
        for (effort, holds) in [(11.0 * G, true), (f32::INFINITY, true), (5.0 * G, false)] {
            let mut rig = Rig::new(unit, G);
            let [arm, lift] = [rig.plank([1.0, 0.0], [2.0, 0.2], 10.0), rig.plank([5.0, 0.0], [1.0, 0.2], 10.0)];
            let hinge = rig.join(Joint::revolute(rig.post, arm, [0.0, 0.0]).with_motor(0.5, effort * unit * unit));
            let slider = Joint::prismatic(rig.post, lift, rig.at(5.0, 0.0), [0.0, 1.0]);
            let slider = rig.join(slider.with_motor(0.5 * unit, effort * unit));
            rig.run(60);
            if !holds {
                assert_within(rig.velocity(lift).y, -G / 2.0, 0.001, "falling");
                assert!(rig.angle(hinge) < -0.5);
                continue;
            }
            let start = [rig.angle(hinge), rig.travel(slider)];
            let spins = rig.watch(1200, |rig| (rig.world.body(arm).unwrap().spin() - 0.5).abs());
            assert!(largest(&spins) < 1e-4, "{}", largest(&spins));
            assert_within(rig.angle(hinge) - start[0], 10.0, 0.002, "turned");
            assert_within(rig.travel(slider) - start[1], 10.0, 0.001, "lifted");
        }
    }
}

#[test]
fn a_joints_force_is_the_weight_that_hangs_from_it() {
    for (unit, kind) in UNITS.into_iter().flat_map(|unit| (0..6).map(move |kind| (unit, kind))) {
        let mut rig = Rig::new(unit, G);
        let [upper, lower] = [rig.plank([0.0, -1.0], [0.5, 0.5], 2.0), rig.disc([0.0, -3.0], 0.25, 30.0)];
        let (post, point) = (rig.post, rig.at(0.0, -0.75));
        let joints = [
            Joint::revolute(post, upper, point),
            Joint::prismatic(post, upper, point, [0.0, 1.0]).with_limits(0.0, unit),
            Joint::wheel(post, upper, point, [1.0, 0.0]),
            Joint::distance(post, upper, [0.0, 0.0], point),
            Joint::weld(post, upper, point),
            Joint::target(upper, point),
        ];
        let top = rig.join(joints[kind].clone());
        let rope = rig
            .join(Joint::distance(upper, lower, rig.at(0.0, -1.25), rig.at(0.0, -3.0)).with_limits(0.0, 1.75 * unit));
        rig.run(1800);
        assert!(rig.force(top).distance(Vec2::Y * 32.0 * G) < 0.5, "kind {kind} at {unit}: {}", rig.force(top));
        assert!(rig.force(rope).distance(Vec2::Y * 30.0 * G) < 0.5, "kind {kind} at {unit}: {}", rig.force(rope));
    }
}

#[test]
fn a_weld_bears_a_beams_torque() {
    let mut rig = Rig::new(1.0, G);
    let beam = rig.plank([2.0, 0.0], [4.0, 0.2], 3.0);
    let weld = rig.join(Joint::weld(rig.post, beam, [0.0, 0.0]));
    rig.run(10);
    assert_within(rig.world.joint(weld).unwrap().torque(), 2.0 * 3.0 * G, 1e-4, "torque");
    assert!(rig.position(beam).distance(Vec2::new(2.0, 0.0)) < 1e-6);
}

#[test]
fn limits_stop_a_joint_at_any_speed_and_give_no_bounce() {
    for (unit, speed) in UNITS.into_iter().flat_map(|unit| [-200.0, -1.0, 3.0, 50.0].map(|speed| (unit, speed))) {
        let mut rig = Rig::new(unit, 0.0);
        let [door, drawer] = [rig.plank([0.0, 0.0], [2.0, 0.1], 1.0), rig.plank([9.0, 0.0], [1.0, 1.0], 1.0)];
        let hinge = rig.join(Joint::revolute(rig.post, door, [0.0, 0.0]).with_limits(-0.5, 4.0));
        let slider = Joint::prismatic(rig.post, drawer, rig.at(9.0, 0.0), [1.0, 0.0]);
        let slider = rig.join(slider.with_limits(-0.5 * unit, 4.0 * unit));
        rig.world.set_spin(door, speed).unwrap();
        rig.world.set_velocity(drawer, rig.at(speed, 0.0)).unwrap();
        let past = |value: f32| (-0.5 - value).max(value - 4.0);
        let excesses = rig.watch(120, |rig| past(rig.angle(hinge)).max(past(rig.travel(slider))));
        assert!(largest(&excesses) < 1e-3, "{speed} at {unit}");
        assert!(past(rig.angle(hinge)) > -1e-3 && past(rig.travel(slider)) > -1e-3, "{speed} at {unit}");
    }
}

#[test]
fn a_rope_is_slack_until_it_is_taut() {
    let mut rig = Rig::new(1.0, G);
    let [tied, free] = [rig.disc([0.0, -1.0], 0.1, 1.0), rig.disc([5.0, -1.0], 0.1, 1.0)];
    let rope = rig.join(Joint::distance(rig.post, tied, [0.0, 0.0], [0.0, -1.0]).with_limits(0.0, 3.0));
    rig.run(30);
    assert_eq!((rig.position(tied).y, rig.force(rope)), (rig.position(free).y, Vec2::ZERO));
    rig.run(30);
    assert_within(rig.length(rope), 3.0, 1e-4, "taut");
}

#[test]
fn joined_bodies_in_flight_keep_both_momenta() {
    let mut rig = Rig::new(1.0, 0.0);
    let ids = [
        rig.plank([0.0, 0.0], [2.0, 0.3], 3.0),
        rig.plank([2.0, 0.0], [2.0, 0.2], 1.0),
        rig.disc([2.0, 2.0], 0.3, 2.0),
    ];
    rig.join(Joint::revolute(ids[0], ids[1], [1.0, 0.0]).with_limits(-1.0, 1.0));
    rig.join(Joint::wheel(ids[1], ids[2], [2.0, 2.0], [0.0, 1.0]).with_spring(1.0, 0.1).with_motor(5.0, 1.0));
    rig.world.apply_impulse_at(ids[0], [1.0, 4.0], [-1.0, 0.0]).unwrap();
    let momenta = |rig: &Rig| {
        let of = |id| {
            let body = rig.world.body(id).unwrap();
            let linear = body.velocity() * body.mass().unwrap();
            linear.extend(body.position().perp_dot(linear) + body.inertia().unwrap() * body.spin())
        };
        of(ids[0]) + of(ids[1]) + of(ids[2])
    };
    let before = momenta(&rig);
    rig.run(600);
    let change = momenta(&rig) - before;
    assert!(change.truncate().length() < 1e-3 && change.z.abs() < 0.04, "{change} of {before}");
}

#[test]
fn a_cradle_on_strings_passes_the_blow_along() {
    let mut rig = Rig::new(1.0, G);
    let balls = [0.0, 1.0, 2.0, 3.0, 4.0].map(|number: f32| {
        let x = number * 0.4999;
        let ball = rig.disc([x, -4.0], 0.25, 1.0);
        rig.world.set_restitution(ball, 1.0).unwrap();
        rig.world.set_friction(ball, 0.0).unwrap();
        rig.join(Joint::distance(rig.post, ball, [x, 0.0], [x, -4.0]));
        ball
    });
    rig.world.set_velocity(balls[0], [2.0, 0.0]).unwrap();
    rig.run(3);
    assert_within(rig.velocity(balls[4]).x, 2.0, 0.01, "the last ball");
    assert!(balls[..4].iter().all(|&ball| rig.velocity(ball).length() < 0.01));
}

#[test]
fn a_ball_bounces_off_a_light_paddle_that_a_joint_holds() {
    for kind in 0..3 {
        let mut rig = Rig::new(1.0, 0.0);
        let [paddle, ball] = [rig.plank([1.0, 0.0], [2.0, 0.2], 0.1), rig.disc([1.5, 1.0], 0.2, 5.0)];
        let hinge = Joint::revolute(rig.post, paddle, [0.0, 0.0]);
        let joints = [
            Joint::weld(rig.post, paddle, [0.0, 0.0]),
            hinge.clone().with_limits(0.0, 1.0),
            hinge.with_motor(0.0, 1e5),
        ];
        rig.join(joints[kind].clone());
        rig.world.set_restitution(ball, 0.8).unwrap();
        rig.world.set_velocity(ball, [0.0, -3.0]).unwrap();
        rig.run(40);
        assert_within(rig.velocity(ball).y, 2.4, 0.02, &format!("kind {kind}"));
    }
}

#[test]
fn a_car_drives_at_the_speed_of_its_wheels() {
    for unit in UNITS {
        let mut rig = Rig::new(unit, G);
        let road = Body::new(Shape::rect(rig.at(400.0, 1.0)).unwrap()).at(rig.at(0.0, -0.5));
        rig.world.insert(road.fixed().with_friction(1.0)).unwrap();
        let chassis = rig.plank([0.0, 0.8], [3.0, 0.5], 800.0);
        let axles = [-1.0, 1.0].map(|x| {
            let wheel = rig.disc([x, 0.4], 0.4, 20.0);
            rig.world.set_friction(wheel, 1.0).unwrap();
            let axle = Joint::wheel(chassis, wheel, rig.at(x, 0.4), [0.0, 1.0]).with_spring(8.0, 0.7);
            rig.join(axle.with_limits(-0.2 * unit, 0.2 * unit).with_motor(-40.0, 500.0 * unit * unit))
        });
        rig.run(720);
        assert_within(rig.velocity(chassis).x, 16.0, 0.01, "speed");
        assert_within(-(rig.force(axles[0]) + rig.force(axles[1])).y, 800.0 * G, 0.01, "load");
        // By now the wheels' own angles have had whole turns taken off.
        assert_within(rig.angle(axles[0]), -rig.position(chassis).x / 0.4, 0.02, "turned");
    }
}

#[test]
fn a_joint_follows_a_body_that_is_moved_for_it() {
    for by_hand in [false, true] {
        let mut rig = Rig::new(1.0, G);
        let crane = rig.world.insert(Body::new(Shape::circle(0.1).unwrap()).with_spin(1.0)).unwrap();
        let load = rig.plank([2.0, 0.0], [1.0, 1.0], 4.0);
        let weld = rig.join(Joint::weld(crane, load, [1.0, 0.0]));
        rig.world.set_velocity(crane, [if by_hand { 0.0 } else { 6.0 }, 0.0]).unwrap();
        for step in 1..=120 {
            if by_hand {
                rig.world.set_position(crane, [step as f32 * 0.1, 0.0]).unwrap();
            }
            rig.run(1);
            assert!(rig.length(weld) < 1e-3 && rig.angle(weld).abs() < 1e-3, "step {step}");
        }
        assert!(rig.velocity(load).distance(Vec2::new(6.0, 0.0) + Vec2::from_angle(2.0).perp() * 2.0) < 0.05);
    }
}

#[test]
fn a_scene_with_joints_scaled_by_a_power_of_two_moves_exactly_alike() {
    let path = |unit: f32, links: usize| {
        let mut rig = Rig::new(unit, G);
        let mut last = rig.post;
        for link in 0..links {
            let (next, point) = (rig.plank([link as f32 + 0.5, 0.0], [1.0, 0.25], 1.0), rig.at(link as f32, 0.0));
            rig.join(match link % 5 {
                0 => Joint::revolute(last, next, point).with_limits(-1.0, 1.0).with_motor(1.0, 3.0 * unit * unit),
                1 => Joint::prismatic(last, next, point, [1.0, 1.0]).with_spring(3.0, 0.2).with_limits(-unit, unit),
                2 => Joint::distance(last, next, point - rig.at(0.25, 0.0), point + rig.at(0.25, 0.0)),
                3 => Joint::weld(last, next, point).with_spring(20.0, 1.0),
                _ => Joint::wheel(last, next, point, [0.0, 1.0]).with_limits(0.0, 0.0),
            });
            last = next;
        }
        rig.watch(200, |rig| rig.position(last).x + rig.position(last).y)
    };
    for links in [6, 40] {
        assert!([1.0 / 256.0, 4096.0].into_iter().all(|unit| path(unit, links) == path(1.0, links)), "{links} links");
    }
}

#[test]
fn a_motor_that_has_leant_on_its_limit_sleeps_and_turns_back_at_once() {
    for (effort, is_hinge) in [1.0, 1e6, f32::INFINITY].into_iter().flat_map(|effort| [(effort, false), (effort, true)])
    {
        let mut rig = Rig::new(1.0, 0.0);
        let body = rig.plank([0.0, 0.0], [0.2, 0.2], 0.01);
        let joint = if is_hinge {
            Joint::revolute(rig.post, body, [0.0; 2])
        } else {
            Joint::prismatic(rig.post, body, [0.0; 2], Vec2::X)
        };
        let id = rig.join(joint.with_limits(0.0, 1.0).with_motor(1.0, effort));
        for steps in [80, 300] {
            rig.world.set_motor(id, 1.0, effort).unwrap();
            rig.run(steps);
            assert!(steps < 300 || rig.is_asleep(), "{effort}");
            rig.world.set_motor(id, -1.0, effort).unwrap();
            rig.run(30);
            assert_within(rig.angle(id) + rig.travel(id), 0.5, 0.001, &format!("{effort}"));
        }
    }
}

#[test]
fn a_step_of_next_to_no_time_gives_a_spring_no_kick() {
    for count in [1, 40] {
        let mut rig = Rig::new(1.0, 0.0);
        let hub = rig.disc([0.0, -5.0], 0.1, 1.0);
        let bodies: Vec<_> = (0..count).map(|number| rig.disc([number as f32, 0.0], 0.1, 1.0)).collect();
        for &body in &bodies {
            rig.join(Joint::distance(hub, body, [0.0, -5.0], rig.position(body)).with_limits(0.0, 99.0));
            rig.join(Joint::prismatic(rig.post, body, [0.0; 2], Vec2::Y).with_spring(1.0, 0.0));
            rig.world.teleport(body, rig.position(body) + Vec2::Y).unwrap();
        }
        rig.run(1);
        let before = rig.velocity(bodies[0]).y;
        rig.world.step(1e-9).unwrap();
        assert_within(before - rig.velocity(bodies[0]).y, TAU * TAU * DT / 2.0, 0.02, "half a step's pull");
    }
}

#[test]
fn a_hinge_holds_a_body_with_next_to_no_inertia() {
    let mut rig = Rig::new(1.0, G);
    let bob = rig.disc([0.6, -0.8], 0.1, 1.0);
    rig.world.set_inertia(bob, Some(1e-12)).unwrap();
    let hinge = rig.join(Joint::revolute(rig.post, bob, [0.0; 2]));
    assert!(largest(&rig.watch(300, |rig| rig.length(hinge))) < 1e-3);
}
