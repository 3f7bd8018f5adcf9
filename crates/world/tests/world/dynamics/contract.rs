//! The world's promises, with every kind of dynamic body in use.

use jostle::{Error, Pose, WorldBuilder};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::heap::allocations;
use crate::support::{double_loop, rows, setups};

/// A tiled bowl with platforms, a lift and a paddle, and bodies of every kind that fall into it.
fn playground(builder: WorldBuilder, scale: f32) -> World {
    let (rng, mut world) = (&mut Pcg32::seed_from_u64(1), builder.gravity([0.0, -G * scale]).build().unwrap());
    let at = |x: f32, y: f32| Vec2::new(x, y) * scale;
    let slab = |x, y, width, height| Body::new(Shape::rect(at(width, height)).unwrap()).at(at(x, y)).with_friction(0.4);
    (0..10).for_each(|x| _ = world.insert(slab(x as f32 + 0.5, -0.5, 1.0, 1.0).fixed()));
    let sides = Shape::polyline([at(-2.0, 30.0), at(0.0, -0.2), at(10.0, -0.2), at(12.0, 30.0)]).unwrap();
    let ledge = slab(2.0, 3.0, 3.0, 0.3).fixed().with_one_way([0.0, 1.0]);
    let lift = slab(8.0, 2.0, 2.0, 0.3).with_velocity(at(0.0, 0.2)).with_one_way([0.0, 1.0]);
    let trigger = slab(5.0, 5.0, 9.0, 1.0).fixed().sensor();
    add(&mut world, [Body::new(sides).fixed(), ledge, lift, slab(5.0, 2.5, 2.0, 0.2).with_spin(1.0), trigger]);
    let ell =
        Shape::polygon([at(0.0, 0.0), at(0.8, 0.0), at(0.8, 0.3), at(0.3, 0.3), at(0.3, 0.8), at(0.0, 0.8)]).unwrap();
    let kinds: Vec<_> = shapes(0.6 * scale).map(|(shape, _)| shape).into_iter().chain([ell, Shape::point()]).collect();
    for number in 0..70 {
        let body = Body::new(kinds[number % 5].clone()).at(at(rng.random_range(1.0..9.0), rng.random_range(1.0..12.0)));
        let body = body
            .with_velocity(at(rng.random_range(-5.0..5.0), rng.random_range(-5.0..5.0)))
            .with_angle((number % 4) as f32);
        let body = body.with_restitution((number % 3) as f32 * 0.3).with_friction((number % 2) as f32);
        let mass = rng.random_range(0.5..4.0);
        let body = if number % 5 < 4 && number % 4 < 2 { body.rigid(mass) } else { body.dynamic(mass) };
        let body = body.with_rolling_resistance(0.1).with_damping(0.0, 0.1);
        world.insert(swept_if(number % 5 == 4 || number % 7 == 0, body)).unwrap();
    }
    world
}

fn state(world: &World, scale: f32) -> Vec<[u32; 4]> {
    let motions = world.bodies().map(|body| (body.position(), body.velocity()));
    let hits = world.frame().hits().map(|hit| (hit.point(), hit.normal() * hit.fraction() * scale));
    motions.chain(hits).map(|(a, b)| [a.x, a.y, b.x, b.y].map(|value| (value / scale).to_bits())).collect()
}

#[test]
fn frames_stay_the_plain_truth_and_the_same_in_every_setup() {
    let mut worlds: Vec<_> = setups().into_iter().map(|builder| playground(builder, 1.0)).collect();
    for step in 0..150 {
        worlds.iter_mut().for_each(|world| _ = run(world, 1));
        assert_eq!(rows(worlds[0].frame()), double_loop(&worlds[0]));
        assert!(worlds.iter().all(|world| state(world, 1.0) == state(&worlds[0], 1.0)), "step {step}");
    }
}

#[test]
fn a_scene_scaled_by_a_power_of_two_moves_exactly_alike() {
    let mut worlds = [1.0, 1.0 / 1024.0, 64.0, 1048576.0].map(|scale| (playground(World::builder(), scale), scale));
    for step in 0..240 {
        worlds.iter_mut().for_each(|(world, _)| _ = run(world, 1));
        for (world, scale) in &worlds {
            assert!(state(world, *scale) == state(&worlds[0].0, 1.0), "scale {scale}, step {step}");
        }
    }
}

#[test]
fn a_clone_replays_and_a_refused_step_changes_nothing() {
    let (mut world, mut reused) = (playground(World::builder(), 1.0), playground(World::builder(), 2.0));
    for round in 0..8 {
        run(&mut world, 17);
        let ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
        world.set_position(ids[12], position(&world, ids[12]) + Vec2::new(0.03, 0.0)).unwrap();
        world.remove(ids[20 + round]);
        let (mut clone, mut refused) = (world.clone(), world.clone());
        reused.clone_from(&world);
        refused.set_max_pairs(1);
        assert!(matches!(refused.step(DT), Err(Error::TooManyPairs { .. })));
        assert!(state(&refused, 1.0) == state(&world, 1.0));
        refused.set_max_pairs(world.max_pairs());
        run(&mut world, 10);
        for (which, other) in [&mut clone, &mut reused, &mut refused].into_iter().enumerate() {
            assert_eq!(rows(&run(other, 10)), rows(world.frame()), "round {round}, world {which}");
            assert!(state(other, 1.0) == state(&world, 1.0));
        }
    }
}

#[test]
fn a_step_of_no_time_only_detects() {
    let mut world = playground(World::builder(), 1.0);
    for _ in 0..100 {
        let motions = |world: &World| world.bodies().map(|body| (body.position(), body.velocity())).collect::<Vec<_>>();
        let before = motions(&world);
        world.step(0.0).unwrap();
        assert!(motions(&world) == before);
        run(&mut world, 1);
    }
}

#[test]
fn a_stack_stays_at_rest_whatever_the_length_of_each_step() {
    let mut world = falling(G);
    add(&mut world, [floor()]);
    (0..10).for_each(|level| _ = world.insert(rect(0.0, level as f32 + 0.5, 1.0, 1.0).dynamic(1.0)));
    run(&mut world, 120);
    for dt in [DT, 0.0, 1e-9, 1.0 / 20.0, 1.0 / 240.0, 1e-4, 0.1].into_iter().cycle().take(70) {
        assert_eq!((events(&world.step(dt).unwrap()), fastest(&world)), (0, 0.0), "{dt}");
    }
}

#[test]
fn a_warm_step_allocates_nothing() {
    let mut world = playground(World::builder(), 1.0);
    assert!(allocations(|| _ = run(&mut world, 200)) > 0);
    // The scene keeps changing, so only a second showing is sure to set no new record.
    let start = world.clone();
    run(&mut world, 200);
    world.clone_from(&start);
    drop(start);
    run(&mut world, 10);
    assert_eq!(allocations(|| _ = run(&mut world, 190)), 0);
}

#[test]
fn extreme_values_stay_finite_and_in_range() {
    for seed in 0..400 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut pick = |values: &[f32]| values[rng.random_range(0..values.len())];
        let lengths = [0.0, 0.0, 0.3, -0.3, 1.0, -1.0, 1e-30, 1e9, -1e9];
        let mut world = World::builder().gravity([pick(&lengths), pick(&lengths)]).build().unwrap();
        for number in 0..12 {
            let size = pick(&[1e-20, 1e-3, 1.0, 1.0, 1.0, 1e9]);
            let two = [-0.3, 0.3].map(|x| (Shape::circle(size / 2.0).unwrap(), Pose::new([x * size, 0.0], 0.0)));
            let shape = match pick(&[0.0, 1.0, 2.0, 3.0, 4.0]) as usize {
                3 => Shape::point(),
                4 => Shape::compound(two).unwrap(),
                kind => shapes(size)[kind].0.clone(),
            };
            let swept = shape == Shape::point() || number % 3 == 0;
            let body =
                Body::new(shape).at([pick(&lengths), pick(&lengths)]).with_velocity([pick(&lengths), pick(&lengths)]);
            let body = body.with_spin(pick(&lengths)).with_restitution(pick(&[0.0, 0.5, 1.0])).with_friction(pick(&[
                0.0,
                1.0,
                f32::MAX,
            ]));
            let body = if number % 5 == 0 { body.with_one_way([1e-40, f32::MAX]) } else { body };
            world
                .insert(if number < 9 {
                    swept_if(swept, body.dynamic(pick(&[1e-45, 1e-20, 1.0, 1.0, f32::MAX])))
                } else {
                    body
                })
                .unwrap();
        }
        for id in world.bodies().map(|body| body.id()).step_by(2).collect::<Vec<_>>() {
            if seed % 2 == 0 && world.set_rigid(id, true).is_ok() {
                world
                    .set_inertia(id, [None, Some(1e-45), Some(f32::MAX)][pick(&[0.0, 0.0, 1.0, 2.0]) as usize])
                    .unwrap();
                world.set_center_of_mass(id, [pick(&lengths), 0.0]).unwrap();
                world.set_gravity_scale(id, pick(&lengths)).unwrap();
                world.set_surface_speed(id, pick(&lengths)).unwrap();
                world.set_rolling_resistance(id, pick(&[0.0, 1.0, f32::MAX])).unwrap();
                world.apply_torque(id, pick(&[0.0, f32::MAX])).unwrap();
            }
        }
        let last = world.bodies().last().unwrap().id();
        for _ in 0..12 {
            world.set_position(last, [pick(&lengths), pick(&lengths)]).unwrap();
            let frame = world.step(pick(&[0.0, 1e-45, 1e-20, DT, DT, DT, 1e9, f32::MAX])).unwrap();
            for body in world.bodies() {
                assert!(body.angle().is_finite() && body.spin().abs() <= 1e9, "seed {seed}: {body:?}");
                let values = [body.position(), body.velocity()].map(|vector| vector.to_array());
                assert!(values.as_flattened().iter().all(|value| value.abs() <= 1e9), "seed {seed}: {body:?}");
            }
            assert!(
                frame.hits().all(|hit| hit.point().is_finite()
                    && hit.normal().is_normalized()
                    && (0.0..=1.0).contains(&hit.fraction())),
                "seed {seed}"
            );
        }
    }
}
