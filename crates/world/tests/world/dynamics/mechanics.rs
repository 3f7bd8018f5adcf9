//! Rigid bodies against the textbook: in metres and in pixels, on a slab and on tiles.

use jostle::Pose;

use super::*;
use crate::support::circle;

/// Calls `check` with a world whose ground runs from `-50 * unit` to `edge * unit` at y = 0, and with the unit.
fn on_each_ground(edge: i32, mut check: impl FnMut(World, f32)) {
    for (unit, tiled) in [(1.0, false), (1.0, true), (50.0, false), (50.0, true)] {
        let mut world = falling(G * unit);
        let width = if tiled { 1 } else { edge + 50 };
        for left in (-50..edge).step_by(width as usize) {
            let width = width as f32;
            let tile = rect((left as f32 + width / 2.0) * unit, -0.5 * unit, width * unit, unit);
            add(&mut world, [tile.fixed().with_friction(0.6)]);
        }
        check(world, unit);
    }
}

fn spin(world: &World, id: BodyId) -> f32 {
    world.body(id).unwrap().spin()
}

fn angle(world: &World, id: BodyId) -> f32 {
    world.body(id).unwrap().angle()
}

#[test]
fn a_sliding_disc_rolls_on_at_two_thirds_of_its_speed() {
    for swept in [false, true] {
        on_each_ground(50, |mut world, unit| {
            let disc =
                circle(0.0, 0.5 * unit, 0.5 * unit).rigid(3.0).with_friction(0.6).with_velocity([6.0 * unit, 0.0]);
            let [id] = add(&mut world, [swept_if(swept, disc)]);
            run(&mut world, 240);
            assert!(
                velocity(&world, id).distance(Vec2::new(4.0 * unit, 0.0)) < 0.02 * unit,
                "{}",
                velocity(&world, id)
            );
            assert!((spin(&world, id) + 8.0).abs() < 0.05, "{unit}: {}", spin(&world, id));
        });
    }
}

#[test]
fn a_box_slides_over_seams_without_tripping() {
    for swept in [false, true] {
        on_each_ground(50, |mut world, unit| {
            let sled = rect(0.0, 0.3 * unit, 1.3 * unit, 0.6 * unit).rigid(1.0).with_friction(0.15);
            let [id] = add(&mut world, [swept_if(swept, sled)]);
            run(&mut world, 10);
            world.set_velocity(id, [9.0 * unit, 0.0]).unwrap();
            assert!((0..240).all(|_| run(&mut world, 1).contacts().count() > 0 && angle(&world, id).abs() < 1e-3));
            let expected = (81.0 / (2.0 * 0.3 * G) - 4.5 * DT) * unit;
            assert!((position(&world, id).x / expected - 1.0).abs() < 2e-3, "{}", position(&world, id));
        });
    }
}

#[test]
fn a_box_tips_only_past_its_corner() {
    // A box of 1 by 2 balances on a corner at this angle.
    let balance = 0.5f32.atan();
    for (tilt, swept) in
        [(balance - 0.02, false), (balance + 0.02, false), (balance - 0.02, true), (balance + 0.02, true)]
    {
        on_each_ground(50, |mut world, unit| {
            let center = Pose::new([0.3 * unit, 0.0], tilt).transform_point([0.5 * unit, unit]);
            let body = rect(center.x, center.y, unit, 2.0 * unit).with_angle(tilt).rigid(1.0).with_friction(0.9);
            let [id] = add(&mut world, [swept_if(swept, body)]);
            run(&mut world, 600);
            let expected = if tilt > balance { std::f32::consts::FRAC_PI_2 } else { 0.0 };
            assert!((angle(&world, id) - expected).abs() < 5e-3, "{unit}, {tilt}, {swept}: {}", angle(&world, id));
            assert_at_rest(&mut world, "after tipping");
        });
    }
}

#[test]
fn a_plank_falls_off_a_ledge_only_if_its_center_is_past_it() {
    for x in [-0.03, 0.03] {
        on_each_ground(0, |mut world, unit| {
            let [id] =
                add(&mut world, [rect(x * unit, 0.2 * unit, 5.0 * unit, 0.4 * unit).rigid(1.0).with_friction(0.6)]);
            run(&mut world, 300);
            assert_eq!(position(&world, id).y < -unit, x > 0.0, "{unit}: {}", position(&world, id));
        });
    }
}

#[test]
fn a_glancing_blow_keeps_both_momenta() {
    let ell = [[0.0, 0.0], [2.0, 0.0], [2.0, 0.6], [0.6, 0.6], [0.6, 1.5], [0.0, 1.5]].map(Vec2::from);
    for (unit, e, friction) in [(1.0, 1.0, 0.0), (1.0, 0.4, 0.5), (50.0, 0.0, 0.5), (50.0, 1.0, 0.0)] {
        for target in [Shape::rect([0.5 * unit, 3.0 * unit]), Shape::polygon(ell.map(|corner| corner * unit))] {
            let mut world = World::new();
            let ball = circle(-3.0 * unit, 1.2 * unit, 0.4 * unit).rigid(1.0).with_velocity([3.0 * unit, 0.0]);
            let bodies = [ball, Body::new(target.unwrap()).with_angle(0.2).rigid(2.5)];
            let [_, target] = add(&mut world, bodies.map(|body| body.with_restitution(e).with_friction(friction)));
            let totals = |world: &World| {
                world.bodies().fold([0.0; 4], |[x, y, angular, energy], body| {
                    let momentum = body.velocity() / unit * body.mass().unwrap();
                    let center = body.pose().transform_point(body.center_of_mass()) / unit;
                    let turning = body.inertia().unwrap() / (unit * unit) * body.spin();
                    let own = (momentum.dot(body.velocity() / unit) + turning * body.spin()) / 2.0;
                    [x + momentum.x, y + momentum.y, angular + center.perp_dot(momentum) + turning, energy + own]
                })
            };
            let before = totals(&world);
            run(&mut world, 90);
            let after = totals(&world);
            let context = format!("{unit}, {e}: {before:?} to {after:?}");
            assert!(spin(&world, target).abs() > 0.2, "{context}");
            assert!((0..2).all(|axis| (after[axis] - before[axis]).abs() < 1e-4), "{context}");
            assert!((after[2] / before[2] - 1.0).abs() < 5e-3, "{context}");
            assert!(
                if e == 1.0 { (after[3] / before[3] - 1.0).abs() < 1e-4 } else { after[3] < before[3] },
                "{context}"
            );
        }
    }
}

#[test]
fn a_box_that_lands_flat_bounces_straight_up() {
    on_each_ground(50, |mut world, unit| {
        let [id] = add(&mut world, [rect(0.2 * unit, 4.5 * unit, unit, unit).rigid(1.0).with_restitution(0.5)]);
        run(&mut world, 60);
        while velocity(&world, id).y > 0.0 {
            run(&mut world, 1);
        }
        assert!((position(&world, id).y / unit - 1.5).abs() < 0.02, "{}", position(&world, id));
        assert!(angle(&world, id).abs() < 1e-3, "{}", angle(&world, id));
    });
}

#[test]
fn a_pyramid_stands_sleeps_and_falls_when_its_base_is_removed() {
    on_each_ground(50, |mut world, unit| {
        let places = (0..30)
            .flat_map(|row| (0..30 - row).map(move |at| [at as f32 + row as f32 / 2.0 - 15.0, row as f32 + 0.5]));
        let boxes = places.map(|[x, y]| rect(x * unit, y * unit, unit, unit).rigid(1.0).with_friction(0.6));
        let boxes: Vec<_> = boxes.map(|body| (body.position(), world.insert(body).unwrap())).collect();
        run(&mut world, 2);
        let slept = (0..300).position(|_| run(&mut world, 1).impulses().len() == 0);
        assert!(slept.is_some_and(|step| step > 30) && deepest(world.frame()) < 0.0041 * unit, "{unit}: {slept:?}");
        for &(home, id) in &boxes {
            let moved = (position(&world, id) - home) / unit;
            assert!(moved.x.abs() < 0.05 && (-0.004 * 30.0..0.0).contains(&moved.y), "{unit}: {moved}");
        }
        assert_at_rest(&mut world, "a pyramid");

        let top = boxes[boxes.len() - 1];
        boxes[..30].iter().for_each(|&(_, id)| _ = world.remove(id));
        run(&mut world, 30);
        let highest = (0..60).map(|_| (run(&mut world, 1), position(&world, top.1).y).1).fold(0.0, f32::max);
        assert!(highest < top.0.y - 0.9 * unit, "{unit}: {highest}");
    });
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_a_sliders_pace() {
    let mut world = falling(G);
    let up = Vec2::from_angle(0.3).perp();
    let bodies = [circle(0.0, 0.0, 0.5).at(up * 0.9965).rigid(2.0), rect(0.0, 0.0, 99.0, 1.0).with_angle(0.3).fixed()];
    let [id, _] = add(&mut world, bodies.map(|body| body.with_friction(1.0)));
    run(&mut world, 120);
    assert!((velocity(&world, id).length() / (2.0 * G * 0.3f32.sin() * 2.0 / 3.0) - 1.0).abs() < 5e-3);
}

#[test]
fn concave_and_compound_bodies_come_to_rest() {
    let cup = Shape::polygon([[-1.0, 0.0], [1.0, 0.0], [1.0, 1.2], [0.0, 0.3], [-1.0, 1.2]]).unwrap();
    let head = (Shape::rect([0.8, 0.4]).unwrap(), Pose::new([0.0, 1.5], 0.0));
    let hammer =
        Shape::compound([head, (Shape::capsule([0.0, 0.0], [0.0, 1.4], 0.1).unwrap(), Pose::IDENTITY)]).unwrap();
    let mut world = falling(G);
    add(&mut world, [floor().with_friction(0.6)]);
    for (at, shape) in [&cup, &hammer].into_iter().cycle().take(6).enumerate() {
        let body = Body::new(shape.clone()).at([0.3 * at as f32, 2.0 + 3.0 * at as f32]).with_angle(1.1 * at as f32);
        add(&mut world, [body.rigid(1.0).with_friction(0.6)]);
    }
    assert!(deepest(&run(&mut world, 900)) < 0.005, "{}", deepest(world.frame()));
    assert!(world.bodies().all(|body| !body.is_dynamic() || body.bounds().min().y > -0.005));
    assert_at_rest(&mut world, "a heap of tools");
}
