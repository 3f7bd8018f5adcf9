//! Moving the origin.

use jostle::{Body, Joint, Mover, Shape, Vec2, World};

use super::{DT, add, cylinder, position, run};
use crate::support::{circle, rect};

#[test]
fn a_new_origin_makes_no_path_no_event_and_wakes_nothing() {
    for mut world in [World::builder().gravity([0.0, -10.0]).build().unwrap(), cylinder(10.0)] {
        add(&mut world, [rect(10.0, -0.5, 20.0, 1.0).fixed(), circle(3.0, 3.0, 0.2).swept()]);
        let [top, ..] = add(&mut world, [2.5, 1.5, 0.5].map(|y| rect(9.0, y, 1.0, 1.0).rigid(1.0)));
        run(&mut world, 200);
        let before = position(&world, top);
        world.shift_origin([8.75, -100.0]).unwrap();
        world.validate();
        assert!(position(&world, top).abs_diff_eq(before - Vec2::new(8.75, -100.0), 1e-5));
        assert!(world.query().at_point([0.25, 102.5]).eq([top]));
        for _ in 0..3 {
            assert_eq!(run(&mut world, 1), 0);
            let frame = world.frame();
            assert_eq!([frame.hits().len(), frame.impulses().len(), frame.moved().count()], [0; 3]);
            assert!(frame.contacts().len() == 3 && frame.contacts().all(|contact| contact.point().y > 99.0));
        }
    }
}

#[test]
fn riders_drags_and_paths_under_way_go_on_as_they_were() {
    let mut world = World::new();
    let deck = rect(0.0, -0.25, 6.0, 0.5).with_velocity([2.0, 0.0]);
    let bullet = Body::new(Shape::point()).at([0.0, 20.0]).swept();
    let bodies = [deck, circle(0.0, 0.51, 0.5), circle(0.0, 9.0, 0.5).dynamic(1.0), bullet, circle(4.0, 20.0, 1.0)];
    let [_, rider, dragged, bullet, _] = add(&mut world, bodies);
    world.insert_joint(Joint::target(dragged, [0.0, 9.0])).unwrap();
    let mover = Mover::new(Vec2::Y).with_carry(true);
    let mut twin = world.clone();
    let mut origin = Vec2::ZERO;
    for step in 0..40 {
        world.set_position(bullet, Vec2::new(8.0 * (step % 2) as f32, 20.0) - origin).unwrap();
        twin.set_position(bullet, [8.0 * (step % 2) as f32, 20.0]).unwrap();
        let by = Vec2::new(3.0, -5.0) * (step % 5 - 2) as f32;
        world.shift_origin(by).unwrap();
        let hits = [&mut world, &mut twin].map(|world| world.step(DT).unwrap().hits().len());
        assert_eq!(hits, [usize::from(step > 0); 2]);
        world.shift_origin(by).unwrap();
        origin += 2.0 * by;
        for world in [&mut world, &mut twin] {
            assert!(world.move_and_slide(rider, [0.0, -0.1], &mover).unwrap().on_floor());
        }
        for (body, twin) in world.bodies().zip(twin.bodies()) {
            assert!((body.position() + origin).abs_diff_eq(twin.position(), 1e-3), "step {step}: {body:?}");
        }
    }
}

#[test]
fn a_shift_that_would_take_a_body_out_of_range_changes_nothing() {
    let mut world = World::new();
    add(&mut world, [circle(0.0, 0.0, 1.0), circle(9e8, 0.0, 1.0)]);
    let before = world.checksum();
    for by in [[-2e8, 0.0], [f32::NAN, 0.0], [0.0, f32::INFINITY]] {
        assert!(world.shift_origin(by).is_err());
        assert_eq!(world.checksum(), before);
    }
}
