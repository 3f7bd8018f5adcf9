//! Going to sleep, and waking.

use jostle::internal::{Work, measure};

use super::*;
use crate::support::circle;

/// Two stacks of three on floors of their own, asleep. Returns the first floor and its stack.
fn two_stacks() -> (World, BodyId, [BodyId; 3]) {
    let mut world = falling(G);
    let [(ground, stack), _] = [0.0, 20.0].map(|x| {
        let [ground] = add(&mut world, [rect(x, -0.5, 8.0, 1.0).with_friction(0.5)]);
        (ground, add(&mut world, [0.5, 1.5, 2.5].map(|y| rect(x, y, 1.0, 1.0).rigid(1.0).with_friction(0.5))))
    });
    run(&mut world, 90);
    (world, ground, stack)
}

#[test]
fn a_sleeper_keeps_its_contacts_and_costs_nothing() {
    let (mut world, ..) = two_stacks();
    run(&mut world, 300);
    assert_eq!(measure(|| _ = run(&mut world, 10)), Work::default());
    let frame = world.frame();
    assert_eq!((frame.contacts().count(), frame.impulses().len(), frame.moved().count()), (6, 0, 0));
    assert_eq!(world.stats().active(), 0);
}

#[test]
fn whatever_could_move_a_sleeper_wakes_its_island_and_no_other() {
    let edits: [fn(&mut World, BodyId, [BodyId; 3]); 14] = [
        |world, _, [_, _, top]| world.apply_impulse(top, [0.1, 0.0]).unwrap(),
        |world, _, [_, _, top]| world.apply_force(top, [0.1, 0.0]).unwrap(),
        |world, _, [_, _, top]| world.apply_torque(top, 0.1).unwrap(),
        |world, _, [_, _, top]| world.set_spin(top, 0.1).unwrap(),
        |world, _, [_, _, top]| world.set_angle(top, 0.001).unwrap(),
        |world, _, [_, _, top]| world.set_mass(top, Some(9.0)).unwrap(),
        |world, _, [_, _, top]| world.teleport(top, [9.0, 9.0]).unwrap(),
        |world, _, [_, _, top]| _ = world.remove(top),
        |world, ground, _| world.set_velocity(ground, [0.001, 0.0]).unwrap(),
        |world, ground, _| world.set_position(ground, [0.001, -0.5]).unwrap(),
        |world, ground, _| world.set_surface_speed(ground, 0.001).unwrap(),
        |world, ground, _| world.set_friction(ground, 0.0).unwrap(),
        |world, _, _| _ = world.insert(circle(0.0, 3.5, 0.5).dynamic(1.0)),
        |world, _, _| _ = world.insert(circle(0.99, 0.5, 0.5).fixed()),
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        let (mut world, ground, stack) = two_stacks();
        edit(&mut world, ground, stack);
        world.validate();
        let frame = run(&mut world, 2);
        assert!(frame.impulses().any(|each| (each.a(), each.b()) == (ground, stack[0])), "edit {number}");
        assert!(frame.impulses().all(|each| each.point().x < 10.0), "edit {number}");
        world.validate();
    }
}

#[test]
fn a_sleeper_falls_when_its_ground_goes_or_gravity_turns() {
    let edits: [fn(&mut World, BodyId); 5] = [
        |world, ground| _ = world.remove(ground),
        |world, ground| world.teleport(ground, [0.0, -90.0]).unwrap(),
        |world, ground| world.set_sensor(ground, true).unwrap(),
        |world, ground| world.set_layers(ground, 1, 0).unwrap(),
        |world, _| world.set_gravity([0.0, G]).unwrap(),
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        let (mut world, ground, stack) = two_stacks();
        edit(&mut world, ground);
        run(&mut world, 30);
        assert!(stack.iter().all(|&id| (velocity(&world, id).y.abs() - G / 2.0).abs() < 0.01), "edit {number}");
    }
}

#[test]
fn a_sensor_or_a_value_that_is_set_again_wakes_nobody() {
    let (mut world, ground, [_, _, top]) = two_stacks();
    add(&mut world, [circle(-3.0, 1.0, 0.5).sensor().with_velocity([6.0, 0.0])]);
    for _ in 0..60 {
        world.set_velocity(top, Vec2::ZERO).unwrap();
        world.set_position(ground, [0.0, -0.5]).unwrap();
        world.apply_force(top, Vec2::ZERO).unwrap();
        assert_eq!(run(&mut world, 1).impulses().len(), 0);
    }
}

#[test]
fn what_is_slow_but_moving_never_sleeps() {
    let mut world = World::new();
    let [drifting] = add(&mut world, [circle(0.0, 0.0, 1.0).dynamic(1.0).with_velocity([1e-5, 0.0])]);
    run(&mut world, 600);
    assert_eq!(velocity(&world, drifting).x, 1e-5);

    let mut world = falling(G);
    let bodies = [rect(0.0, -0.5, 8.0, 1.0).with_velocity([0.0, -1e-3]), rect(0.0, 0.5, 1.0, 1.0).dynamic(1.0)];
    add(&mut world, bodies);
    run(&mut world, 10);
    assert!((0..900).all(|_| events(&run(&mut world, 1)) == 0));
}
