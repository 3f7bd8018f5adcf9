//! A warm step allocates nothing, and memory stays flat.

use jostle::{Body, BodyId, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::heap::{allocations, live_bytes};
use crate::support::{circle, rect, worlds};

fn body(rng: &mut Pcg32, at: usize) -> Body {
    let (x, y) = (rng.random_range(0.0..60.0), rng.random_range(0.0..60.0));
    match at % 4 {
        0 => circle(x, y, 0.5),
        1 => rect(x, y, 0.8, 0.6).with_spin(1.0),
        2 => rect(x, y, if at < 40 { 50.0 } else { 1.0 }, 1.0).fixed(),
        _ => circle(x, y, 0.1).with_layers(2, 1),
    }
}

/// Moves a quarter of the bodies, and replaces some.
fn play(world: &mut World, ids: &mut [BodyId], rng: &mut Pcg32, churn: usize) {
    for at in (0..ids.len()).step_by(4) {
        world.set_position(ids[at], body(rng, at).position()).unwrap();
    }
    for _ in 0..churn {
        let at = rng.random_range(0..ids.len() / 4) * 4;
        world.remove(ids[at]).unwrap();
        ids[at] = world.insert(body(rng, at)).unwrap();
    }
}

#[test]
fn a_warm_step_allocates_nothing_even_while_the_last_frame_is_held() {
    for (count, churn) in [(50, 0), (2000, 0), (2000, 20)] {
        for mut world in worlds() {
            let rng = &mut Pcg32::seed_from_u64(1);
            let mut ids: Vec<_> = (0..count).map(|at| world.insert(body(rng, at)).unwrap()).collect();
            let mut held = world.frame().clone();
            let mut run = |steps| {
                for _ in 0..steps {
                    play(&mut world, &mut ids, rng, churn);
                    let frame = world.step(1.0 / 60.0).unwrap();
                    // Reading must not allocate either.
                    let of_first = frame.contacts().filter(|contact| [contact.a(), contact.b()].contains(&ids[0]));
                    assert_eq!(frame.contacts_of(ids[0]).count(), of_first.count());
                    let kept = held.contacts().count() - frame.ended().count();
                    assert_eq!(frame.contacts().count(), kept + frame.began().count());
                    held = frame;
                }
            };
            assert!(allocations(|| run(16)) > 0);
            assert_eq!(allocations(|| run(200)), 0, "{count} bodies, {churn} replaced");
        }
    }
}

#[test]
fn a_falling_body_leaves_nothing_behind() {
    for mut world in worlds() {
        world.insert(circle(0.0, 0.0, 1.0).with_velocity([0.0, -10.0])).unwrap();
        let mut run = |steps| (0..steps).for_each(|_| _ = world.step(1.0).unwrap());
        run(100);
        let before = live_bytes();
        run(1_000_000);
        assert_eq!(live_bytes(), before);
    }
}

#[test]
fn the_room_for_a_burst_of_contacts_is_given_back() {
    for mut world in worlds() {
        let before = live_bytes();
        let ids: Vec<_> = (0..1000).map(|_| world.insert(circle(0.0, 0.0, 1.0)).unwrap()).collect();
        assert_eq!(world.step(0.0).unwrap().contacts().len(), 499_500);
        assert!(live_bytes() - before > 10_000_000);
        (0..).zip(ids).for_each(|(at, id)| world.set_position(id, [3.0 * at as f32, 0.0]).unwrap());
        (0..520).for_each(|_| _ = world.step(0.0).unwrap());
        assert!(live_bytes() - before < 1_000_000, "{} bytes", live_bytes() - before);
    }
}

#[test]
fn a_world_of_twelve_discs_holds_under_32_kb() {
    for (count, is_dynamic) in [(2, false), (12, false), (2, true), (12, true)] {
        let before = live_bytes();
        let mut world = World::new();
        for at in 0..count {
            let disc = circle(0.9 * at as f32, 0.0, 0.5).with_velocity([0.0, 1.0]);
            world.insert(if is_dynamic { disc.dynamic(1.0) } else { disc }).unwrap();
        }
        (0..10).for_each(|_| _ = world.step(0.01).unwrap());
        assert!(live_bytes() - before < 32_000, "{count} discs hold {} bytes", live_bytes() - before);
    }
}

#[test]
fn only_a_world_in_which_a_solid_has_moved_keeps_the_last_paths() {
    let [sensors, solids] = [true, false].map(|is_sensor| {
        let before = live_bytes();
        let mut world = World::new();
        for nth in 0..1000 {
            let body = circle(3.0 * nth as f32, 0.0, 1.0).with_velocity([0.0, 1.0]);
            world.insert(if is_sensor { body.sensor() } else { body }).unwrap();
        }
        (0..3).for_each(|_| drop(world.step(1.0 / 60.0).unwrap()));
        live_bytes() - before
    });
    assert!(sensors + 8 * 1000 < solids, "{sensors}, {solids}");
}
