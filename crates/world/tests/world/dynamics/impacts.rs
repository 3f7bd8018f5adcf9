//! Bounces and friction against the textbook.

use jostle::{Error, Vec2, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::support::circle;

#[test]
fn a_collision_gives_the_textbook_velocities() {
    let rng = &mut Pcg32::seed_from_u64(1);
    for case in 0..300 {
        let (e, masses) = ([1.0, 0.5, 0.0][case % 3], [(); 2].map(|()| 10f32.powf(rng.random_range(-2.0..2.0))));
        let speeds = [rng.random_range(0.5..9.0), rng.random_range(-9.0..0.0)];
        let axis = Vec2::from_angle(if case % 2 == 0 { 0.0 } else { rng.random_range(0.0..6.0) });
        let shape = shapes(1.0)[case % 2].0.clone();
        let body = |at: usize| Body::new(shape.clone()).at(axis * 1.2 * at as f32).with_velocity(axis * speeds[at]);
        let mut world = World::new();
        let ids = add(&mut world, [body(0).dynamic(masses[0]).with_restitution(e), body(1).dynamic(masses[1])]);
        run(&mut world, 40);
        let shared = (masses[0] * speeds[0] + masses[1] * speeds[1]) / (masses[0] + masses[1]);
        for (id, speed) in ids.into_iter().zip(speeds) {
            let expected = axis * (shared - e * (speed - shared));
            assert!(velocity(&world, id).distance(expected) < 1e-3, "case {case}: {}", velocity(&world, id));
        }
    }
}

#[test]
fn a_blow_passes_down_a_row_of_balls() {
    for spacing in [0.999, 1.0, 1.01] {
        let mut world = World::new();
        let ball = |x| circle(x, 0.0, 0.5).dynamic(1.0).with_restitution(1.0);
        let row = add(&mut world, [3.0, 0.0, 4.0, 1.0, 2.0].map(|at| ball(at * spacing)));
        let [striker] = add(&mut world, [ball(-2.0).with_velocity([3.0, 0.0])]);
        run(&mut world, 60);
        assert_eq!(row.map(|id| velocity(&world, id).x), [0.0, 0.0, 3.0, 0.0, 0.0]);
        assert_eq!(velocity(&world, striker), Vec2::ZERO);
    }
}

#[test]
fn a_scrum_keeps_its_momentum_and_gains_no_energy() {
    for seed in 0..12 {
        let (rng, mut world) = (&mut Pcg32::seed_from_u64(seed), World::new());
        for at in 0..60 {
            let place = Vec2::new(rng.random_range(-5.0..5.0), rng.random_range(-5.0..5.0));
            let body = Body::new(shapes(1.0)[at % 3].0.clone()).at(place).with_velocity(Vec2::X - place);
            let body =
                body.with_restitution([0.0, 0.5, 1.0][rng.random_range(0..3)]).with_friction(0.1 * (seed % 4) as f32);
            world.insert(body.dynamic(rng.random_range(0.2..5.0))).unwrap();
        }
        let momentum = |world: &World| world.bodies().map(|body| body.velocity() * body.mass().unwrap()).sum::<Vec2>();
        let (before, most) = (momentum(&world), energy(&world));
        for _ in 0..120 {
            run(&mut world, 1);
            assert!(momentum(&world).distance(before) < 2e-3, "seed {seed}");
            assert!(energy(&world) <= most * 1.0001, "seed {seed}");
        }
    }
}

#[test]
fn a_bounce_reaches_the_height_times_the_restitution_squared() {
    for (shape, reach) in shapes(1.0) {
        for (e, height) in [0.3, 0.5, 0.8, 1.0].into_iter().flat_map(|e| [1.0, 2.3, 5.0, 9.7].map(|height| (e, height)))
        {
            let mut world = falling(G);
            let body = Body::new(shape.clone()).at([0.0, height + reach]).dynamic(2.0).with_restitution(e);
            let [id, _] = add(&mut world, [body, floor()]);
            for rising in [false, true] {
                while (velocity(&world, id).y > 0.0) == rising {
                    run(&mut world, 1);
                }
            }
            let reached = position(&world, id).y - reach;
            assert!((reached - e * e * height).abs() < 0.01, "{shape:?}, {e}, {height}: {reached}");
        }
    }
}

#[test]
fn a_ball_bounces_off_a_crate_on_the_floor() {
    for crate_mass in [0.5, 1.0, 20.0] {
        let mut world = falling(G);
        let ball = circle(0.0, 5.5, 0.5).dynamic(1.0).with_restitution(0.8);
        let [ball, ..] = add(&mut world, [ball, rect(0.0, 0.5, 1.0, 1.0).dynamic(crate_mass), floor()]);
        run(&mut world, 60);
        while velocity(&world, ball).y > 0.0 {
            run(&mut world, 1);
        }
        let reached = position(&world, ball).y - 1.5;
        assert!((reached / (0.64 * 4.0) - 1.0).abs() < 0.05, "{crate_mass}: {reached}");
    }
}

#[test]
fn a_slide_stops_where_the_formula_says() {
    for (shape, reach) in shapes(1.0) {
        for (own, ground, speed) in [(0.5, 0.5, 5.0), (0.1, 0.9, 8.0), (1.0, 0.04, -3.0), (2.0, 0.5, 20.0)] {
            let mut world = falling(G);
            let body = Body::new(shape.clone()).at([0.0, reach]).dynamic(3.0).with_friction(own);
            let [id, _] = add(&mut world, [body, floor().with_friction(ground)]);
            run(&mut world, 10);
            world.apply_impulse(id, [3.0 * speed, 0.0]).unwrap();
            run(&mut world, 200);
            // Each step slows the body before it moves it, which takes off half a step's travel.
            let expected = speed * speed.abs() / (2.0 * (own * ground).sqrt() * G) - speed * DT / 2.0;
            assert!((position(&world, id).x / expected - 1.0).abs() < 1e-3, "{shape:?}: {}", position(&world, id));
            assert_at_rest(&mut world, "after a slide");
        }
    }
}

#[test]
fn a_slope_holds_a_box_only_within_its_angle_of_friction() {
    for (angle, friction) in [(0.3f32, 0.32), (0.3, 0.29), (-0.7, 0.9), (-0.7, 0.5), (0.01, 0.0)] {
        let (mut world, up) = (falling(G), Vec2::from_angle(angle).perp());
        let bodies = [rect(0.0, 0.0, 1.0, 1.0).at(up * 0.997).dynamic(1.0), rect(0.0, 0.0, 99.0, 1.0).fixed()];
        let [id, _] = add(&mut world, bodies.map(|body| body.with_angle(angle).with_friction(friction)));
        world.step(0.0).unwrap();
        run(&mut world, 60);
        let expected = (G * (angle.sin().abs() - friction * angle.cos())).max(0.0);
        assert!((velocity(&world, id).length() - expected).abs() < 5e-3, "{angle}: {}", velocity(&world, id));
        if expected == 0.0 {
            assert_at_rest(&mut world, "on a slope");
        }
    }
}

fn energy(world: &World) -> f32 {
    let of = |body: jostle::BodyRef| {
        let velocity = body.velocity() + world.gravity() * DT / 2.0;
        body.mass().unwrap_or(0.0) * (velocity.length_squared() / 2.0 - world.gravity().dot(body.position()))
    };
    world.bodies().map(of).sum()
}

#[test]
fn nine_hundred_elastic_discs_keep_their_energy_and_stay_in_their_box() {
    for (seed, spacing, speed, gravity) in
        [(1, 2.0, 5.0, 0.0), (2, 1.1, 4.0, 0.0), (3, 1.4, 10.0, 0.0), (4, 2.0, 5.0, 1.0)]
    {
        let (rng, mut world, side) = (&mut Pcg32::seed_from_u64(seed), falling(gravity), 30.0 * spacing);
        add(&mut world, walls(side));
        for at in 0..900 {
            let (radius, mass) =
                if seed < 3 { (0.5, 1.0) } else { (rng.random_range(0.3..0.6), rng.random_range(1.0..4.0)) };
            let disc = circle(((at % 30) as f32 + 0.5) * spacing, ((at / 30) as f32 + 0.5) * spacing, radius);
            let velocity = Vec2::from_angle(rng.random_range(0.0..6.3)) * speed;
            world.insert(disc.with_velocity(velocity).dynamic(mass).with_restitution(1.0)).unwrap();
        }
        let before = energy(&world);
        run(&mut world, 3000);
        let kept = energy(&world) / before;
        println!("seed {seed}: kept {kept}");
        assert!((kept - 1.0).abs() < 1e-4, "seed {seed}: {kept}");
        let is_inside = |place: Vec2| place.min_element() > 0.0 && place.max_element() < side;
        assert_eq!(world.bodies().filter(|body| is_inside(body.position())).count(), 900);
    }
}

#[test]
fn an_impulse_changes_only_a_dynamic_body_and_a_bad_one_nothing() {
    let mut world = World::new();
    let [heavy, plain, gone] = add(&mut world, [circle(0.0, 0.0, 1.0).dynamic(4.0), circle(9.0, 0.0, 1.0), floor()]);
    world.remove(gone);
    [heavy, plain].into_iter().for_each(|id| world.apply_impulse(id, [2.0, -8.0]).unwrap());
    assert_eq!(world.apply_impulse(gone, [1.0, 0.0]), Err(Error::StaleId(gone)));
    for bad in [f32::NAN, f32::INFINITY, 5e9] {
        assert!(
            world
                .apply_impulse(heavy, [bad, 0.0])
                .unwrap_err()
                .to_string()
                .starts_with(&format!("impulse is ({bad:?}"))
        );
    }
    assert_eq!([heavy, plain].map(|id| velocity(&world, id)), [Vec2::new(0.5, -2.0), Vec2::ZERO]);
}
