//! Coming to rest: alone, in corners, in stacks, piles and crowds.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::support::circle;

#[test]
fn a_dropped_body_rests_one_skin_deep() {
    for (size, gravity) in [(1.0, G), (0.1, G), (32.0, 980.0), (8.0, 2000.0)] {
        for ((shape, reach), e) in shapes(size).iter().flat_map(|shape| [0.0, 0.4, 0.9].map(|e| (shape, e))) {
            for height in [0.0, 0.37, 3.0] {
                let mut world = falling(gravity);
                let body = Body::new(shape.clone()).at([0.3, reach + height * size]).dynamic(1.0).with_restitution(e);
                add(&mut world, [body, rect(0.0, -2.0 * size, 9.0 * size, 4.0 * size).fixed()]);
                let (depth, context) = (deepest(&run(&mut world, 1200)), format!("{shape:?}, {e}, {height}"));
                assert!((0.85..1.001).contains(&(depth * 256.0 / size)), "{context}: {depth}");
                assert_at_rest(&mut world, &context);
            }
        }
    }
}

#[test]
fn a_stack_stands() {
    let rng = &mut Pcg32::seed_from_u64(1);
    for case in 0..48 {
        let (size, gravity) = [(1.0, G), (32.0, 980.0), (0.25, G)][case % 3];
        let (gap, friction, e) = ([0.0, 0.01, 0.2, -0.002][case % 4], [0.0, 0.6][case / 12 % 2], [0.0, 0.3][case / 24]);
        let (mut world, mut levels) = (falling(gravity), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
        (0..10 * (case % 5).min(1)).for_each(|at| levels.swap(at, rng.random_range(0..10)));
        let ids = add(
            &mut world,
            levels.map(|level| {
                let body =
                    rect(rng.random_range(-0.1..0.1) * size, (level as f32 * (1.0 + gap) + 0.5) * size, size, size);
                body.dynamic(if case % 7 < 3 { rng.random_range(1.0..10.0) } else { 1.0 })
                    .with_friction(friction)
                    .with_restitution(e)
            }),
        );
        add(&mut world, [rect(0.0, -size, 9.0 * size, 2.0 * size).fixed().with_friction(friction)]);
        let frame = run(&mut world, 180);
        assert_eq!(frame.contacts().count(), 10, "case {case}");
        assert!(deepest(&frame) < 0.004 * size, "case {case}: {}", deepest(&frame));
        for (id, level) in ids.into_iter().zip(levels) {
            assert!((position(&world, id).y / size - level as f32 - 0.5).abs() < 0.04, "case {case}");
        }
        assert_at_rest(&mut world, &format!("case {case}"));
    }
}

#[test]
fn light_boxes_hold_up_a_heavy_one() {
    for (mass, count) in [(1e2, 1), (1e3, 1), (1e6, 1), (1e2, 5), (1e3, 5), (1e4, 3)] {
        let mut world = falling(G);
        add(&mut world, [floor(), rect(0.0, count as f32 + 1.5, 1.0, 1.0).dynamic(mass)]);
        (0..count).for_each(|at| _ = add(&mut world, [rect(0.0, at as f32 + 0.5, 1.0, 1.0).dynamic(1.0)]));
        let frame = run(&mut world, 240);
        assert!(frame.contacts().count() == count + 1 && deepest(&frame) < 0.004, "{mass} on {count}: {frame:?}");
        assert_at_rest(&mut world, &format!("{mass} on {count}"));
    }
}

#[test]
fn a_pile_of_a_thousand_settles() {
    let cases = [(0.0, 0.0, 0, 40), (0.5, 0.0, 1, 25), (0.0, 0.5, 2, 32)];
    for (seed, (friction, e, kind, columns)) in (0..).zip(cases) {
        let (rng, mut world, side) = (&mut Pcg32::seed_from_u64(seed), falling(G), columns as f32 * 1.2);
        add(
            &mut world,
            [floor(), rect(-1.0, 50.0, 2.0, 100.0).fixed(), rect(side + 1.0, 50.0, 2.0, 100.0).fixed()]
                .map(|wall| wall.with_friction(friction)),
        );
        for at in 0..1000 {
            let (x, y) = ((at % columns) as f32 * 1.2 + rng.random_range(0.5..0.7), (at / columns) as f32 * 1.2 + 0.6);
            let size = if kind == 0 { 1.0 } else { rng.random_range(0.6..1.0) };
            let body = if kind == 2 && at % 2 == 0 { rect(x, y, size, size) } else { circle(x, y, size / 2.0) };
            world.insert(body.dynamic(size * size).with_friction(friction).with_restitution(e)).unwrap();
        }
        // It has settled once it has been still for a whole second.
        let mut still = 0;
        let settled = (0..900).position(|_| {
            still = if events(&run(&mut world, 1)) == 0 && fastest(&world) == 0.0 { still + 1 } else { 0 };
            still == 60
        });
        let depth = deepest(world.frame());
        println!("seed {seed}: still after {settled:?} steps, {depth} deep");
        assert!(settled.is_some() && depth < 0.004, "seed {seed}: {} fast, {depth} deep", fastest(&world));
        assert_at_rest(&mut world, &format!("seed {seed}"));
        let is_inside = |place: Vec2| place.x > 0.0 && place.x < side && place.y > 0.0 && place.y < 50.0;
        assert_eq!(world.bodies().filter(|body| body.is_dynamic() && is_inside(body.position())).count(), 1000);
    }
}

#[test]
fn a_dense_crowd_pushes_apart_without_flying_off() {
    for (count, spread) in [(500, 5.0), (200, 0.5), (100, 0.0)] {
        let (rng, mut world) = (&mut Pcg32::seed_from_u64(1), World::new());
        for _ in 0..count {
            let [x, y] = [(); 2].map(|()| rng.random_range(-1.0..1.0) * spread);
            world.insert(circle(x, y, 0.5).dynamic(1.0)).unwrap();
        }
        let depth = deepest(&run(&mut world, 240));
        let furthest = world.bodies().map(|body| body.position().length()).fold(0.0, f32::max);
        assert!(depth < 0.004 && furthest < (count as f32).sqrt(), "{count}: {depth} deep, {furthest} far");
        assert_at_rest(&mut world, "a crowd");
    }
}
