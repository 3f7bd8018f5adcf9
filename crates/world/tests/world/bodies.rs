//! Bodies: their properties, their motion, and bad input.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use jostle::{Body, BodyId, Error, Frame, Shape, Vec2, World};

use crate::support::{circle, rows, worlds};

fn described(world: &World) -> Vec<(BodyId, Body)> {
    world.bodies().map(|body| (body.id(), body.to_body())).collect()
}

#[test]
fn worlds_and_frames_can_cross_threads() {
    fn takes<T: Clone + Default + Send + Sync>() -> T {
        T::default()
    }
    assert!(takes::<World>().is_empty() && takes::<Frame>().contacts().next().is_none());
}

#[test]
fn setters_make_the_body_that_the_builder_describes() {
    let wanted = circle(1.0, 2.0, 3.0).with_angle(0.5).with_velocity([4.0, 5.0]).with_spin(6.0).with_tag(7);
    let wanted = wanted.with_layers(8, 9).with_group(10).with_one_way([0.0, 2.0]).with_restitution(0.25);
    let wanted = wanted.with_friction(0.75).dynamic(11.0).sensor().swept();
    let mut world = World::new();
    let id = world.insert(Body::new(Shape::point()).fixed()).unwrap();
    let results = [
        world.set_shape(id, wanted.shape().clone()),
        world.set_positions([(id, [1.0, 2.0])]),
        world.set_angle(id, 0.5),
        world.set_velocity(id, [4.0, 5.0]),
        world.set_spin(id, 6.0),
        world.set_tag(id, 7),
        world.set_layers(id, 8, 9),
        world.set_group(id, 10),
        world.set_one_way(id, Some(Vec2::new(0.0, 2.0))),
        world.set_restitution(id, 0.25),
        world.set_friction(id, 0.75),
        world.set_mass(id, Some(11.0)),
        world.set_sensor(id, true),
        world.set_swept(id, true),
    ];
    assert!(results.iter().all(Result::is_ok));
    assert_eq!(world.body(id).unwrap().pose(), wanted.pose());
    let bounds = world.body(id).unwrap().bounds();
    assert_eq!((bounds.min(), bounds.max()), (Vec2::new(-2.0, -1.0), Vec2::new(4.0, 5.0)));
    assert_eq!(wanted.clone().at(Vec2::ZERO).with_angle(0.0).with_pose(wanted.pose()), wanted);
    assert_eq!(world.remove(id), Some(wanted));
}

#[test]
fn bad_values_are_refused_by_name_and_change_nothing() {
    for mut world in worlds() {
        let id = world.insert(circle(0.0, 0.0, 1.0)).unwrap();
        world.insert(circle(1.0, 0.0, 1.0)).unwrap();
        let stale = world.insert(circle(9.0, 0.0, 1.0)).unwrap();
        world.remove(stale);
        let (contacts, bodies, ball) = (rows(&world.step(0.0).unwrap()), described(&world), circle(0.0, 0.0, 1.0));
        let refusals = [
            (world.set_position(id, [f32::NAN, 0.0]), "position is (NaN, 0.0)"),
            (world.teleport(id, [0.0, 2e9]), "position is (0.0, 2000000000.0)"),
            (world.set_positions([(id, [5.0, 5.0]), (stale, [0.0, 0.0])]), "no body has the id"),
            (world.set_position(BodyId::default(), [0.0, 0.0]), "no body has the id"),
            (world.set_velocity(id, [f32::INFINITY, 0.0]), "velocity is (inf, 0.0)"),
            (world.set_angle(id, f32::NAN), "angle is NaN"),
            (world.set_spin(id, f32::NEG_INFINITY), "spin is -inf"),
            (world.set_mass(id, Some(0.0)), "mass is 0.0"),
            (world.set_restitution(id, -0.5), "restitution is -0.5"),
            (world.set_friction(id, f32::NAN), "friction is NaN"),
            (world.set_one_way(id, Some(Vec2::ZERO)), "one-way direction is (0.0, 0.0)"),
            (world.set_layers(stale, 1, 1), "no body has the id"),
            (world.set_gravity([0.0, f32::NAN]), "gravity is (0.0, NaN)"),
            (world.insert(ball.clone().at([-2e9, 0.0])).map(drop), "position is"),
            (world.insert(ball.clone().with_velocity([0.0, 2e9])).map(drop), "velocity is"),
            (world.insert(ball.dynamic(-1.0)).map(drop), "mass is -1.0"),
            (world.insert(Body::new(Shape::point()).dynamic(1.0)).map(drop), "give it area"),
            (world.step(-1.0).map(drop), "dt is -1.0"),
            (world.step(f32::NAN).map(drop), "dt is NaN"),
            (world.step(f32::INFINITY).map(drop), "dt is inf"),
        ];
        for (result, words) in refusals {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
        assert_eq!(world.set_angle(stale, 0.0), Err(Error::StaleId(stale)));
        assert_eq!((described(&world), rows(&world.step(0.0).unwrap())), (bodies, contacts));
    }
}

#[test]
fn velocity_and_spin_move_all_but_fixed_bodies() {
    let mut world = World::new();
    let body = circle(1.0, 1.0, 1.0).with_velocity([2.0, -4.0]).with_spin(3.0);
    let (free, fixed) = (world.insert(body.clone()).unwrap(), world.insert(body.fixed()).unwrap());
    world.step(0.5).unwrap();
    let pose = |id| world.body(id).map(|body| (body.position().to_array(), body.angle())).unwrap();
    assert_eq!((pose(free), pose(fixed)), (([2.0, -1.0], 1.5), ([1.0, 1.0], 0.0)));
}

#[test]
fn endless_spin_keeps_its_precision() {
    let mut world = World::new();
    let id = world.insert(circle(0.0, 0.0, 1.0).with_spin(1e9)).unwrap();
    world.step(f32::MAX).unwrap();
    let before = world.body(id).unwrap().angle();
    world.set_spin(id, 0.01).unwrap();
    world.step(0.1).unwrap();
    assert!((world.body(id).unwrap().angle() - before - 0.001).abs() < 1e-6);
}

#[test]
fn a_body_stops_on_its_path_at_the_edge_of_the_world() {
    let mut world = World::new();
    let id = world.insert(circle(0.0, 0.0, 1.0).with_velocity([-1e9, 5e8])).unwrap();
    assert_eq!(world.step(f32::MAX).unwrap().out_of_range().collect::<Vec<_>>(), [id]);
    let body = world.body(id).unwrap();
    assert_eq!((body.position(), body.velocity()), (Vec2::new(-1e9, 5e8), Vec2::ZERO));
    assert_eq!(world.step(1.0).unwrap().out_of_range().count(), 0);
}

#[test]
fn a_step_is_refused_exactly_past_max_pairs_and_changes_nothing() {
    for mut world in worlds() {
        // 300 pairs whose bounds overlap without contact, 300 that nearly do, and some that do not count.
        for x in (0..300).map(|at| at as f32 * 10.0) {
            for (dx, y) in [(0.0, 0.0), (1.8, 1.8), (0.0, 10.0), (2.001, 10.0)] {
                world.insert(circle(x + dx, y, 1.0)).unwrap();
            }
            for body in [circle(x, 20.0, 1.0).fixed(), circle(x, 30.0, 1.0).with_group(1)] {
                world.insert(body.clone()).and(world.insert(body)).unwrap();
            }
        }
        world.insert(circle(0.0, -5.0, 1.0).with_velocity([0.0, 4.0]).with_spin(1.0)).unwrap();
        world.set_max_pairs(300);
        (0..10).for_each(|_| _ = world.step(0.001).unwrap());

        let (bodies, mut untroubled) = (described(&world), world.clone());
        assert!(matches!(world.step(1.0), Err(Error::TooManyPairs { max_pairs: 300, .. })));
        assert_eq!(described(&world), bodies);
        for world in [&mut world, &mut untroubled] {
            world.set_max_pairs(301);
            assert_eq!(world.step(1.0).unwrap().began().count(), 1);
        }
        assert_eq!(described(&world), described(&untroubled));
    }
}

#[test]
fn bodies_that_do_not_move_are_not_looked_at_even_if_written_every_step() {
    for mut world in worlds() {
        let tiles: Vec<_> = (0..900).map(|at| circle((at % 30) as f32, (at / 30) as f32, 0.6)).collect();
        let moves: Vec<_> =
            tiles.into_iter().map(|tile| (world.insert(tile.clone()).unwrap(), tile.position())).collect();
        world.insert(circle(0.0, 0.0, 0.5).with_velocity([1.0, 1.0])).unwrap();
        for _ in 0..8 {
            world.set_positions(moves.iter().copied()).unwrap();
            world.step(0.1).unwrap();
        }
        let stats = world.stats();
        assert!(stats.active() == 1 && stats.pairs() < 20 && stats.contacts() > 1740, "{stats:?}");
    }
}

#[test]
fn a_clock_times_each_stage_until_it_is_removed() {
    let ticks = AtomicU64::new(0);
    let mut world = World::new();
    world.set_clock(move || Duration::from_secs(ticks.fetch_add(1, Ordering::Relaxed)));
    world.step(0.0).unwrap();
    assert!(world.stats().stage_times().all(|(_, time)| time >= Duration::from_secs(1)));
    world.remove_clock();
    world.step(0.0).unwrap();
    assert!(world.stats().stage_times().all(|(_, time)| time.is_zero()));
}
