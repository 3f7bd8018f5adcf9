//! Stacks, crowds and gases, where every body has several contacts at once.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::support::circle;

#[test]
fn a_stack_of_boxes_that_only_touch_does_not_collapse() {
    for (count, dt) in [(10, DT), (20, DT), (40, DT), (10, 2.0 * DT), (20, 2.0 * DT), (40, 2.0 * DT)] {
        let mut world = falling(10.0);
        add(&mut world, [floor()]);
        (0..count).for_each(|level| _ = add(&mut world, [rect(0.0, 0.5 + level as f32, 1.0, 1.0).dynamic(1.0)]));
        world.step(0.0).unwrap();
        let depth = (0..300).map(|_| deepest(&world.step(dt).unwrap())).fold(0.0, f32::max);
        assert!(depth < 0.01, "{count}, {dt}: {depth}");
    }
}

#[test]
fn a_crowd_on_one_spot_spreads_out_in_a_room() {
    let hexagon = Shape::polygon((0..6).map(|at| Vec2::from_angle(at as f32 * std::f32::consts::TAU / 6.0) * 0.5));
    for shape in [Shape::circle(0.5), Shape::capsule([0.0, -0.3], [0.0, 0.3], 0.3), hexagon].map(Result::unwrap) {
        let mut world = falling(10.0);
        let room = Shape::polyline([[-4.5, -4.5], [4.5, -4.5], [4.5, 4.5], [-4.5, 4.5], [-4.5, -4.5]]).unwrap();
        add(&mut world, [Body::new(room).fixed()]);
        (0..20).for_each(|_| _ = add(&mut world, [Body::new(shape.clone()).at([0.0, -3.5]).dynamic(1.0)]));
        let depth = deepest(&run(&mut world, 1200));
        assert!(depth < 0.005, "{shape:?}: {depth}");
        assert!(world.bodies().all(|body| body.position().abs().max_element() < 4.5), "{shape:?}");
    }
}

#[test]
fn a_crowd_at_a_door_pushes_nobody_through_the_wall() {
    let cases = [
        (400, 0.1, 1.3, 0.0, false),
        (1000, 0.1, 1.3, 0.2, false),
        (400, 0.1, 1.3, 0.0, true),
        (400, DT, 5.0, 0.0, false),
    ];
    for (count, dt, speed, thickness, swept) in cases {
        let rng = &mut Pcg32::seed_from_u64(1);
        let mut world = World::new();
        add(&mut world, [-50.5, 50.5].map(|y| rect(0.0, y, thickness, 100.0).fixed()));
        let side = (count as f32).sqrt().ceil() as usize;
        let mut walkers: Vec<_> = (0..count)
            .map(|at| {
                let y = 0.6 * (at % side) as f32 - 0.3 * side as f32 + rng.random_range(0.0..0.1);
                let walker = circle(-0.5 - 0.6 * (at / side) as f32, y, rng.random_range(0.2..0.25)).dynamic(80.0);
                (walker.position(), world.insert(swept_if(swept, walker)).unwrap())
            })
            .collect();
        for _ in 0..200 {
            for &(from, id) in &walkers {
                world.set_velocity(id, (Vec2::new(0.3, 0.0) - from).normalize() * speed).unwrap();
            }
            world.step(dt).unwrap();
            walkers.retain_mut(|(from, id)| {
                let to = position(&world, *id);
                if to.x > 0.0 {
                    let crossing = from.y + (to.y - from.y) * -from.x / (to.x - from.x);
                    assert!(crossing.abs() < 0.5, "{count}, {dt}, {swept}: through the wall at {crossing}");
                    world.remove(*id);
                }
                *from = to;
                to.x <= 0.0
            });
        }
        assert!(walkers.len() < count, "nobody found the door");
    }
}

#[test]
fn a_dense_elastic_gas_keeps_its_energy_under_gravity() {
    for (side, dt) in [(10, 0.016), (20, DT), (16, 0.004)] {
        let rng = &mut Pcg32::seed_from_u64(4);
        let mut world = falling(9.8);
        let spacing = (std::f32::consts::FRAC_PI_4 / 0.6).sqrt();
        add(&mut world, walls(spacing * side as f32).map(|wall| wall.with_restitution(1.0)));
        for at in 0..side * side {
            let disc = circle(((at % side) as f32 + 0.5) * spacing, ((at / side) as f32 + 0.5) * spacing, 0.5);
            let velocity = [(); 2].map(|()| rng.random_range(-1.7..1.7));
            add(&mut world, [disc.with_velocity(velocity).dynamic(1.0).with_restitution(1.0)]);
        }
        let energies = |world: &World| {
            let discs = || world.bodies().filter(|body| body.is_dynamic());
            let kinetic = discs().map(|disc| (disc.velocity() + world.gravity() * dt / 2.0).length_squared() / 2.0);
            [kinetic.sum::<f32>(), discs().map(|disc| 9.8 * disc.position().y).sum()]
        };
        let before = energies(&world);
        (0..3000).for_each(|_| _ = world.step(dt).unwrap());
        let after = energies(&world);
        let kept = (after[0] + after[1]) / (before[0] + before[1]);
        assert!((kept - 1.0).abs() < 1e-3 && after[0] > before[0], "{side}, {dt}: {before:?} to {after:?}");
    }
}

#[test]
fn a_light_disc_between_a_wall_and_a_heavy_one_gives_all_the_energy_back() {
    for (mass, x) in [(100.0, 0.499), (1000.0, 0.5), (1000.0, 0.499), (10000.0, 0.499)] {
        let mut world = World::new();
        let disc = |x, mass| circle(x, 0.0, 0.5).dynamic(mass).with_restitution(1.0);
        let bodies = [rect(-2.0, 0.0, 4.0, 10.0).fixed(), disc(x, 1.0), disc(3.0, mass).with_velocity([-1.0, 0.0])];
        let [_, light, heavy] = add(&mut world, bodies);
        run(&mut world, 600);
        let [light, heavy] = [light, heavy].map(|id| velocity(&world, id).x);
        let kept = light * light / mass + heavy * heavy;
        assert!((kept - 1.0).abs() < 1e-3 && heavy > 0.98, "{mass}, {x}: {light}, {heavy}");
    }
}

#[test]
fn a_bounce_keeps_its_height_however_the_steps_vary() {
    for (seed, swept) in (0..8).map(|seed| (seed, seed % 2 == 0)) {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut world = falling(10.0);
        let [_, ball] =
            add(&mut world, [floor(), swept_if(swept, circle(0.0, 3.5, 0.5).dynamic(1.0).with_restitution(1.0))]);
        let mut step = || world.step(rng.random_range(0.008..0.033)).map(|_| position(&world, ball).y).unwrap();
        let top = (0..7200).map(|_| step()).skip(6900).fold(0.0, f32::max);
        assert!((top - 3.5).abs() < 0.03, "seed {seed}: {top}");
    }
}

#[test]
fn a_small_fast_ball_does_not_sink_through_tiles() {
    let mut ground = falling(980.0);
    for at in 0..60 {
        add(&mut ground, [rect((at / 3 - 10) as f32 * 16.0 + 8.0, -8.0 - 16.0 * (at % 3) as f32, 16.0, 16.0).fixed()]);
    }
    let rng = &mut Pcg32::seed_from_u64(1);
    let dropped = (0..100).map(|_| circle(rng.random_range(0.0..16.0), rng.random_range(32.0..400.0), 2.0));
    for ball in dropped.chain([circle(3.0, 2.5, 2.0).with_velocity([0.0, -375.0])]) {
        let mut world = ground.clone();
        let [id] = add(&mut world, [ball.clone().dynamic(1.0)]);
        run(&mut world, 90);
        assert!(position(&world, id).distance(Vec2::new(ball.position().x, 2.0)) < 0.02, "{ball:?}");
    }
}

#[test]
fn a_fast_body_that_only_passes_a_corner_is_not_deflected() {
    for (clearance, dynamic) in [0.002, 0.02, 0.1].into_iter().flat_map(|gap| [(gap, false), (gap, true)]) {
        for start in 0..20 {
            let mut world = World::new();
            let peg = if dynamic { circle(0.0, 0.0, 0.5).dynamic(1.0) } else { circle(0.0, 0.0, 0.5).fixed() };
            let ball = circle(-3.0 - start as f32 * 0.037, 1.0 + clearance, 0.5).with_velocity([40.0, 0.0]);
            let [_, ball] = add(&mut world, [peg, ball.dynamic(1.0)]);
            run(&mut world, 12);
            assert_eq!((position(&world, ball).y, velocity(&world, ball)), (1.0 + clearance, Vec2::new(40.0, 0.0)));
        }
    }
}
