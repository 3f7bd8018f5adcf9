//! Contacts and events in small cases, most of them faults that other libraries have had.

use jostle::{Frame, Shape, Vec2, World};

use crate::support::{circle, rect, row, rows, worlds};

/// Steps, and counts the contacts, the begins and the ends.
fn step(world: &mut World) -> [usize; 3] {
    let frame = world.step(0.0).unwrap();
    [frame.contacts().count(), frame.began().count(), frame.ended().count()]
}

#[test]
fn removing_a_body_ends_its_contacts_with_both_tags() {
    for mut world in worlds() {
        let a = world.insert(circle(0.0, 0.0, 1.0).with_tag(7)).unwrap();
        let b = world.insert(circle(1.0, 0.0, 1.0).with_tag(8)).unwrap();
        assert_eq!(step(&mut world), [1, 1, 0]);
        world.remove(a);
        assert_eq!(step(&mut world), [0, 0, 1]);
        let pair = world.frame().ended().next().unwrap();
        assert_eq!((pair.a(), pair.b(), pair.tags()), (a, b, [7, 8]));
        assert_eq!(step(&mut world), [0, 0, 0]);
    }
}

#[test]
fn a_pair_whose_bounds_alone_met_has_no_events() {
    for mut world in worlds() {
        let id = world.insert(circle(0.0, 0.0, 1.0)).unwrap();
        world.insert(circle(1.8, 1.8, 1.0)).unwrap();
        assert_eq!(step(&mut world), [0, 0, 0]);
        world.remove(id);
        assert_eq!(step(&mut world), [0, 0, 0]);
    }
}

#[test]
fn new_layers_end_and_begin_contacts() {
    for mut world in worlds() {
        let id = world.insert(circle(0.0, 0.0, 1.0)).unwrap();
        world.insert(circle(1.0, 0.0, 1.0)).unwrap();
        assert_eq!(step(&mut world), [1, 1, 0]);
        world.set_layers(id, 4, 0).unwrap();
        assert_eq!(step(&mut world), [0, 0, 1]);
        assert_eq!(world.frame().ended().between(1, 1).count(), 1, "an end has the layers that the pair had");
        world.set_layers(id, 1, u64::MAX).unwrap();
        assert_eq!(step(&mut world), [1, 1, 0]);
    }
}

#[test]
fn a_reused_slot_inherits_no_contact() {
    for mut world in worlds() {
        let old = world.insert(circle(0.0, 0.0, 1.0)).unwrap();
        world.insert(circle(1.0, 0.0, 1.0)).unwrap();
        step(&mut world);
        let body = world.remove(old).unwrap();
        let new = world.insert(body).unwrap();
        assert_eq!(step(&mut world), [1, 1, 1]);
        let frame = world.frame();
        assert_eq!((frame.ended().next().unwrap().a(), frame.began().next().unwrap().a()), (old, new));
        assert!(world.body(old).is_none() && frame.contacts_of(old).next().is_none());
    }
}

#[test]
fn a_new_shape_begins_and_ends_contacts() {
    for mut world in worlds() {
        let id = world.insert(circle(0.0, 0.0, 0.1)).unwrap();
        world.insert(circle(50.0, 0.0, 1.0)).unwrap();
        (0..9).for_each(|_| assert_eq!(step(&mut world), [0, 0, 0]));
        world.set_shape(id, Shape::circle(100.0).unwrap()).unwrap();
        assert_eq!(step(&mut world), [1, 1, 0]);
        world.set_shape(id, Shape::circle(0.1).unwrap()).unwrap();
        assert_eq!(step(&mut world), [0, 0, 1]);
    }
}

#[test]
fn pairs_across_the_origin_and_below_it_are_found() {
    for (mut world, shift) in worlds().into_iter().flat_map(|world| [(world.clone(), 0.0), (world, -7.0)]) {
        world.insert(circle(shift - 0.3, shift, 0.3)).unwrap();
        world.insert(circle(shift + 0.2, shift, 0.3)).unwrap();
        assert!((world.step(0.0).unwrap().contacts().next().unwrap().depth() - 0.1).abs() < 1e-6);
    }
}

#[test]
fn adjacent_tiles_only_touch() {
    for mut world in worlds() {
        for at in 0..400 {
            world.insert(rect((at % 20) as f32, (at / 20) as f32, 1.0, 1.0)).unwrap();
        }
        assert_eq!(step(&mut world), [0, 0, 0]);
    }
}

#[test]
fn between_turns_pairs_the_way_it_was_asked() {
    let mut world = World::new();
    let wall = world.insert(rect(0.0, 0.0, 1.0, 4.0).with_tag(10).fixed()).unwrap();
    let ball = world.insert(circle(-0.75, 0.0, 0.5).with_tag(20).with_layers(2, 1)).unwrap();
    let frame = world.step(0.0).unwrap();
    for contact in
        [frame.began().between(2, 1).next(), frame.contacts().between(2, 3).next(), frame.contacts_of(ball).next()]
    {
        let contact = contact.unwrap();
        assert_eq!((contact.a(), contact.b(), contact.tags(), contact.normal()), (ball, wall, [20, 10], Vec2::X));
    }
    assert!(frame.contacts().between(3, 3).eq(frame.contacts()));
    assert_eq!(frame.contacts().between(2, 2).count(), 0);
    world.remove(ball);
    assert_eq!(world.step(0.0).unwrap().ended().between(2, 1).next().unwrap().tags(), [20, 10]);
}

#[test]
fn a_frame_never_changes_however_many_are_held() {
    let mut world = World::new();
    world.insert(circle(0.0, 0.0, 100.0)).unwrap();
    let id = world.insert(circle(0.0, 0.0, 1.0).with_velocity([1.0, 0.0])).unwrap();
    let held: Vec<_> = (0..80)
        .map(|tag| {
            world.set_tag(id, tag).unwrap();
            let frame = world.step(1.0).unwrap();
            (rows(&frame), frame)
        })
        .collect();
    for (tag, (rows_then, frame)) in (0..).zip(&held) {
        assert_eq!((&rows(frame), rows_then[0].2), (rows_then, [0, tag]));
    }
    assert_eq!(Frame::default().contacts_of(id).count(), 0);
}

#[test]
fn a_clone_replays_with_the_same_ids_contacts_and_events() {
    let play = |world: &mut World, step: usize| {
        let victim = world.bodies().nth(step * 7 % 100).unwrap().id();
        let body = world.remove(victim).unwrap();
        let frame = world.step(0.1).unwrap();
        let id = world.insert(body.at([0.0, 0.0])).unwrap();
        (id, rows(&frame), frame.began().map(row).collect::<Vec<_>>(), frame.ended().collect::<Vec<_>>())
    };
    for mut world in worlds() {
        for at in 0..100 {
            let (x, y) = ((at % 10) as f32 - 4.5, (at / 10) as f32 - 4.5);
            world.insert(circle(x, y, 0.6).with_velocity([-y * 0.1, x * 0.1])).unwrap();
        }
        (0..50).for_each(|step| _ = play(&mut world, step));
        let mut clone = world.clone();
        (50..100).for_each(|step| assert_eq!(play(&mut world, step), play(&mut clone, step)));
    }
}

#[test]
fn a_scene_scaled_by_a_power_of_two_gives_scaled_results() {
    let play = |scale: f32| {
        let mut world = World::new();
        for at in 0..300 {
            let (x, y) = ((at * 37 % 101) as f32 * 0.17 * scale, (at * 53 % 89) as f32 * 0.19 * scale);
            let body = if at % 2 == 0 { circle(x, y, 0.45 * scale) } else { rect(x, y, 0.9 * scale, 0.6 * scale) };
            world.insert(body.with_spin((at % 3) as f32).with_velocity([y * 0.1, -x * 0.2])).unwrap();
        }
        let frame = (0..20).map(|_| world.step(0.02).unwrap()).last().unwrap();
        frame.contacts().map(|c| (c.a(), c.b(), c.normal(), c.depth() / scale, c.point() / scale)).collect::<Vec<_>>()
    };
    let plain = play(1.0);
    assert!(plain.len() > 50);
    for power in [-10, 5, 24] {
        assert_eq!(play(2_f32.powi(power)), plain);
    }
}
