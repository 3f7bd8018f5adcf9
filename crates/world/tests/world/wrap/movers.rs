//! The mover across an edge.

use jostle::{Body, Mover, Shape, Vec2, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{DT, PERIOD, add, cylinder, position};
use crate::support::{circle, rect};

#[test]
fn a_slide_is_that_of_an_open_world_with_copies_of_the_level() {
    let mut touches = 0;
    for seed in 0..40 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        // Whole eighths, so that a copy is exactly where an image is.
        let mut number = |low: i32, high: i32| rng.random_range(8 * low..8 * high) as f32 / 8.0;
        let period = [4.0, 16.0][seed as usize % 2];
        let wraps_y = seed % 4 < 2;
        let builder = World::builder().wrap_x(0.0, period);
        let mut world = if wraps_y { builder.wrap_y(0.0, period) } else { builder }.build().unwrap();
        let mut level = vec![rect(number(0, 4), 0.0, period, 0.5)];
        level.extend((0..(period * period / 12.0) as usize).map(|at| {
            let body =
                rect(number(0, 16) % period, number(0, 16) % period, number(0, 2), 0.25).with_angle(number(0, 1));
            if at % 3 == 1 { body.with_one_way([0.0, 1.0]) } else { body }
        }));
        let mut open = World::new();
        for body in level.into_iter().map(Body::fixed) {
            let rows = if wraps_y { -3..=3 } else { 0..=0 };
            for (x, y) in (-3..=3).flat_map(|x| rows.clone().map(move |y| (x as f32, y as f32))) {
                open.insert(body.clone().at(body.position() + Vec2::new(x, y) * period)).unwrap();
            }
            world.insert(body).unwrap();
        }
        let walker = if seed % 3 == 0 { rect(0.0, 0.0, 0.5, 0.75) } else { circle(0.0, 0.0, 0.3) };
        let mover = Mover::new(Vec2::Y).with_step_height(0.2);
        for _ in 0..60 {
            let walker = walker.clone().at([number(0, 16) % period + 0.01, number(0, 16) % period + 0.02]);
            let by = Vec2::new(number(-5, 5), number(-5, 5));
            if open.query().overlapping(walker.shape(), walker.pose()).len() > 0 {
                continue;
            }
            let [slide, twin] = [&mut world, &mut open].map(|world| {
                let id = world.insert(walker.clone()).unwrap();
                let slide = world.move_and_slide(id, by, &mover).unwrap();
                assert_eq!(world.remove(id).unwrap().position(), slide.position());
                slide
            });
            let is_alike =
                slide.translation().abs_diff_eq(twin.translation(), 1e-3) && slide.on_floor() == twin.on_floor();
            assert!(
                is_alike && world.offset(slide.position(), twin.position()).length() < 1e-3,
                "{slide:?}, not {twin:?}"
            );
            assert!(slide.hits().iter().all(|hit| (0.0..period).contains(&hit.point().x)));
            touches += slide.hits().len();
        }
    }
    assert!(touches > 1000, "{touches}");
}

#[test]
fn a_floor_as_long_as_the_period_is_walked_round_at_full_speed() {
    for shape in [Shape::rect([0.8, 1.0]), Shape::circle(0.5)] {
        let mut world = cylinder(0.0);
        let walker = Body::new(shape.unwrap()).at([1.0, 0.51]);
        let [_, walker] = add(&mut world, [rect(7.3, -0.5, PERIOD, 1.0).fixed(), walker]);
        for _ in 0..500 {
            let slide = world.move_and_slide(walker, [-0.13, -0.1], &Mover::new(Vec2::Y)).unwrap();
            assert!(slide.on_floor() && !slide.on_wall() && (slide.translation().x + 0.13).abs() < 1e-5, "{slide:?}");
        }
    }
}

#[test]
fn a_rider_keeps_its_seat_on_a_deck_that_rocks_across_an_edge() {
    for one_way in [None, Some(Vec2::Y)] {
        let mut world = cylinder(0.0);
        let deck = rect(15.0, -0.25, 6.0, 0.5).with_velocity([5.0, 1.0]);
        let [deck, rider] = add(&mut world, [deck, circle(17.0, 0.51, 0.5)]);
        world.set_one_way(deck, one_way).unwrap();
        let mover = Mover::new(Vec2::Y).with_carry(true);
        world.move_and_slide(rider, [0.0, -0.1], &mover).unwrap();
        for step in 0..600 {
            let angle = 0.2 * (step as f32 / 20.0).sin();
            world.set_angle(deck, angle).unwrap();
            world.step(DT).unwrap();
            let slide = world.move_and_slide(rider, [0.0, -0.05], &mover).unwrap();
            let seat = Vec2::from_angle(-angle).rotate(world.offset(position(&world, deck), slide.position()));
            assert!(slide.on_floor() && (seat.x - 2.0).abs() < 0.01, "step {step}: {seat}");
            assert!(slide.floor_velocity().abs_diff_eq(Vec2::new(5.0, 1.0), 1.5), "step {step}: {slide:?}");
        }
    }
}

#[test]
fn a_thin_wall_pushes_a_mover_across_an_edge() {
    for speed in [3.0, -100.0, 500.0] {
        let mut world = cylinder(0.0);
        let wall = Body::new(Shape::segment([0.0, -2.0], [0.0, 2.0]).unwrap()).with_velocity([speed, 0.0]);
        let side = f32::signum(speed);
        let [wall, pushed] = add(&mut world, [wall.at([-side, 0.0]), circle(0.0, 0.0, 0.5)]);
        for step in 0..500 {
            world.step(DT).unwrap();
            let slide = world.move_and_slide(pushed, Vec2::ZERO, &Mover::top_down().with_carry(true)).unwrap();
            let ahead = side * world.offset(position(&world, wall), slide.position()).x;
            assert!((0.5..1.0).contains(&ahead), "{ahead} ahead at {speed} in step {step}");
        }
    }
}
