//! Rigid bodies get no energy from nowhere.

use std::f32::consts::{PI, TAU};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

fn star() -> Shape {
    Shape::polygon((0..10).map(|at| Vec2::from_angle(at as f32 * PI / 5.0) * [0.5, 0.22][at % 2])).unwrap()
}

/// A floor and two walls of tiles, `2 * half` apart.
fn bin(half: i32) -> World {
    let mut world = falling(G);
    let floor = (-half - 1..=half).map(|x| [x as f32 + 0.5, -0.5]);
    let walls = (0..40).flat_map(|y| [-1.0, 1.0].map(|side| [side * (half as f32 + 0.5), y as f32 + 0.5]));
    floor.chain(walls).for_each(|[x, y]| _ = add(&mut world, [rect(x, y, 1.0, 1.0).fixed().with_friction(0.5)]));
    world
}

/// Kinetic and potential, of bodies that have a mass of 1 and their centers at their origins.
fn energy(world: &World) -> f32 {
    let each = world.bodies().filter_map(|body| {
        let kinetic = body.velocity().length_squared() + body.inertia()? * body.spin().powi(2);
        Some(kinetic / 2.0 + G * body.position().y)
    });
    each.sum()
}

#[test]
fn concave_bodies_on_one_spot_are_not_flung_out() {
    let mut world = bin(8);
    (0..12).for_each(|_| _ = add(&mut world, [Body::new(star()).at([0.0, 0.5]).rigid(1.0).with_friction(0.5)]));
    // No more than a fall from the top of a stack of all twelve gives.
    let most = (2.0 * G * 12.0).sqrt();
    for step in 0..120 {
        run(&mut world, 1);
        assert!(fastest(&world) < most, "step {step}: {}", fastest(&world));
    }
}

#[test]
fn a_heap_of_concave_bodies_never_jumps() {
    for seed in 0..60 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut world = bin(2);
        let count = rng.random_range(2..16);
        for at in 0..count {
            let body = Body::new(star()).at([(at % 2) as f32 * 2.0 - 1.0, 1.0 + (at / 2) as f32 * 1.8]);
            add(&mut world, [body.with_angle(rng.random_range(0.0..TAU)).rigid(1.0).with_friction(0.5)]);
        }
        for step in 0..240 {
            let before = energy(&world);
            run(&mut world, 1);
            // Removing overlap lifts bodies, but by less than a tenth of their width in a step.
            let gain = (energy(&world) - before) / count as f32;
            assert!(gain < 0.1 * G, "seed {seed}, step {step}: {gain}");
        }
    }
}

/// Returns the most energy that an elastic body has in twenty seconds of tumbling, as a share of what it began with.
fn peak_while_tumbling(shape: &Shape, swept: bool) -> f32 {
    let mut world = bin(3);
    let body = Body::new(shape.clone()).at([0.0, 3.0]).with_angle(0.4).with_spin(2.0).with_restitution(1.0);
    add(&mut world, [swept_if(swept, body.rigid(1.0))]);
    let start = energy(&world);
    let shares = (0..1200).map(|_| {
        run(&mut world, 1);
        energy(&world) / start
    });
    shares.fold(0.0, f32::max)
}

/// The plank is not swept: it would gain, which is one of the limits in `docs/dynamics.md`.
#[test]
fn an_elastic_body_that_tumbles_gains_no_energy() {
    let capsule = Shape::capsule([-0.25, 0.0], [0.25, 0.0], 0.18);
    let [block, plank, capsule] = [Shape::rect([0.7, 0.5]), Shape::rect([1.0, 0.06]), capsule].map(Result::unwrap);
    let unswept = [&block, &capsule, &star(), &plank].map(|shape| peak_while_tumbling(shape, false));
    let swept = [&block, &capsule, &star()].map(|shape| peak_while_tumbling(shape, true));
    assert!(unswept.iter().chain(&swept).all(|&peak| peak < 1.05), "{unswept:?}, {swept:?}");
}
