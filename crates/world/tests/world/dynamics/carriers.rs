//! Being pushed and carried by bodies that move, and edits between steps.

use super::*;
use crate::support::circle;

/// Steps with `carrier` moving at `speed`, by its velocity or by `set_position`.
fn drive(world: &mut World, carrier: BodyId, speed: Vec2, by_hand: bool) -> Frame {
    if by_hand {
        world.set_position(carrier, position(world, carrier) + speed * DT).unwrap();
    } else {
        world.set_velocity(carrier, speed).unwrap();
    }
    run(world, 1)
}

/// Yields whether a carrier is moved by hand, whether it is fixed, and whether its rider is swept.
fn ways() -> impl Iterator<Item = (bool, bool, bool)> {
    [false, true].into_iter().flat_map(|swept| [(false, false, swept), (true, false, swept), (true, true, swept)])
}

#[test]
fn a_body_rides_a_platform_however_that_is_moved() {
    for ((by_hand, fixed, swept), (shape, reach)) in ways().flat_map(|way| shapes(1.0).map(|shape| (way, shape))) {
        for speed in [[2.0, 0.0], [0.0, 3.0], [0.0, -3.0], [-1.5, -1.0]].map(Vec2::from) {
            let mut world = falling(G);
            let rider = swept_if(swept, Body::new(shape.clone()).at([0.0, reach]).dynamic(1.0));
            let [rider, platform] =
                add(&mut world, [rider, rect(0.0, -0.5, 6.0, 1.0)].map(|body| body.with_friction(0.8)));
            world.set_fixed(platform, fixed).unwrap();
            (0..60).for_each(|_| _ = drive(&mut world, platform, speed, by_hand));
            let offset = position(&world, rider) - position(&world, platform);
            for _ in 0..120 {
                let frame = drive(&mut world, platform, speed, by_hand);
                assert_eq!(
                    (frame.contacts().count(), events(&frame), frame.hits().count()),
                    (1, 0, 0),
                    "{by_hand}, {swept}, {speed}"
                );
            }
            assert!((position(&world, rider) - position(&world, platform)).distance(offset) < 1e-3);
            assert!(velocity(&world, rider).distance(speed) < 1e-3 && (offset.y - reach - 0.5).abs() < 0.004);
        }
    }
}

#[test]
fn a_moving_wall_pushes_a_row_of_boxes_and_bats_a_ball() {
    for (by_hand, fixed, swept) in ways() {
        let mut world = World::new();
        let [wall] = add(&mut world, [rect(-1.0, 0.0, 1.0, 20.0)]);
        world.set_fixed(wall, fixed).unwrap();
        let boxes = add(&mut world, [0.5, 1.7, 3.1].map(|x| swept_if(swept, rect(x, 0.0, 1.0, 1.0).dynamic(x))));
        let [ball] = add(&mut world, [swept_if(swept, circle(1.0, 5.0, 0.5).dynamic(1.0).with_restitution(1.0))]);
        (0..120).for_each(|_| _ = drive(&mut world, wall, Vec2::new(2.0, 0.0), by_hand));
        assert!(boxes.iter().all(|&id| velocity(&world, id).distance(Vec2::new(2.0, 0.0)) < 1e-3));
        assert!(velocity(&world, ball).distance(Vec2::new(4.0, 0.0)) < 1e-3, "{}", velocity(&world, ball));
        assert!(world.frame().contacts().count() == 3 && deepest(world.frame()) < 0.004);
    }
}

#[test]
fn a_spinning_body_carries_and_throws() {
    for swept in [false, true] {
        let mut world = falling(G);
        let rider = swept_if(swept, circle(-1.0, 20.47, 0.5).dynamic(1.0));
        let [rider, _] =
            add(&mut world, [rider, circle(0.0, 0.0, 20.0).with_spin(-0.05)].map(|body| body.with_friction(1.0)));
        run(&mut world, 60);
        assert!((0..60).all(|_| events(&run(&mut world, 1)) == 0));
        assert!(velocity(&world, rider).distance(Vec2::X) < 0.06, "{}", velocity(&world, rider));

        let mut world = World::new();
        let [ball, _] = add(
            &mut world,
            [swept_if(swept, circle(3.0, 0.7, 0.5).dynamic(1.0)), rect(0.0, 0.0, 8.0, 0.2).with_spin(2.0)],
        );
        for _ in 0..10 {
            assert!(deepest(&run(&mut world, 1)) < 0.11);
        }
        assert!(velocity(&world, ball).y > 5.5 && deepest(world.frame()) < 0.01, "{}", velocity(&world, ball));
    }
}

#[test]
fn a_contact_that_no_longer_holds_does_nothing() {
    let edits: [fn(&mut World, BodyId, BodyId); 9] = [
        |world, _, ground| _ = world.remove(ground),
        |world, _, ground| _ = (world.remove(ground), world.insert(rect(0.0, 90.0, 1.0, 1.0))),
        |world, _, ground| world.set_position(ground, [0.0, 90.0]).unwrap(),
        |world, _, ground| world.teleport(ground, [0.0, -0.6]).unwrap(),
        |world, _, ground| world.set_sensor(ground, true).unwrap(),
        |world, _, ground| world.set_layers(ground, 1, 0).unwrap(),
        |world, body, _| world.set_sensor(body, true).unwrap(),
        |world, body, _| world.set_position(body, [0.0, 3.0]).unwrap(),
        |world, body, _| world.set_shape(body, Shape::circle(0.1).unwrap()).unwrap(),
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        let mut world = falling(G);
        let [body, ground] = add(&mut world, [rect(0.0, 0.5, 1.0, 1.0).dynamic(1.0), floor()]);
        run(&mut world, 20);
        edit(&mut world, body, ground);
        run(&mut world, 1);
        assert_eq!(velocity(&world, body), Vec2::new(0.0, -G * DT), "edit {number}");
    }
}

#[test]
fn a_sensor_is_reported_but_neither_pushes_nor_is_pushed() {
    for (swept, role) in [false, true].into_iter().flat_map(|swept| [0, 1, 2].map(|role| (swept, role))) {
        let (ball, wall) =
            (swept_if(swept, circle(-2.0, 0.0, 0.5).with_velocity([4.0, 0.0]).dynamic(1.0)), rect(0.0, 0.0, 1.0, 4.0));
        let mut world = World::new();
        let [ball, wall] = add(
            &mut world,
            match role {
                0 => [ball.sensor(), wall.fixed()],
                1 => [ball, wall.fixed().sensor()],
                _ => [ball, wall.dynamic(1.0).sensor()],
            },
        );
        assert_eq!((0..60).map(|_| events(&run(&mut world, 1))).sum::<usize>(), 2);
        assert_eq!((velocity(&world, ball), position(&world, wall)), (Vec2::new(4.0, 0.0), Vec2::ZERO));
    }
}

#[test]
fn a_bouncy_body_leans_on_a_wall_under_a_force_of_the_users() {
    for swept in [false, true] {
        let mut world = World::new();
        let [ball, _] =
            add(&mut world, [swept_if(swept, circle(0.0, 0.4965, 0.5).dynamic(2.0).with_restitution(0.5)), floor()]);
        world.step(0.0).unwrap();
        for step in 0..100 {
            world.apply_impulse(ball, [0.0, -8.0 * DT]).unwrap();
            let frame = run(&mut world, 1);
            assert!(
                step < 10 || (frame.contacts().count(), events(&frame), velocity(&world, ball)) == (1, 0, Vec2::ZERO),
                "{swept}"
            );
        }
    }
}

#[test]
fn a_crushed_body_leaves_calmly_when_released() {
    let mut world = falling(G);
    let [_, press] = add(&mut world, [floor(), rect(0.0, 3.6, 4.0, 1.0).with_velocity([0.0, -0.2])]);
    add(&mut world, [0.5, 1.5, 2.5].map(|y| rect(0.0, y, 1.0, 1.0).dynamic(1.0)));
    run(&mut world, 150);
    world.remove(press);
    for _ in 0..60 {
        run(&mut world, 1);
        assert!(fastest(&world) < 0.5, "{}", fastest(&world));
    }
    assert_at_rest(&mut world, "after a crush");
}
