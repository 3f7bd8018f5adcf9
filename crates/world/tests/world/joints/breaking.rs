//! Joints that give way.

use super::*;

#[test]
fn a_joint_breaks_just_past_its_force_and_is_listed_once() {
    for (share, breaks) in [(0.99, true), (1.01, false), (0.0, true), (-0.0, true)] {
        let mut rig = Rig::new(1.0, G);
        let weight = rig.disc([0.0, -1.0], 0.2, 4.0);
        let id = rig.join(Joint::weld(rig.post, weight, [0.0, 0.0]).with_break_force(share * 4.0 * G));
        let frame = rig.world.step(DT).unwrap();
        assert_eq!(frame.broken().collect::<Vec<_>>(), if breaks { vec![id] } else { vec![] });
        assert_eq!(rig.world.joint(id).is_none(), breaks);
        assert_eq!(rig.velocity(weight).y < -0.1, breaks, "a joint that breaks holds nothing back");
        assert_eq!(rig.world.step(DT).unwrap().broken().len(), 0);
    }
}

#[test]
fn only_the_most_strained_link_of_a_chain_breaks() {
    let mut rig = Rig::new(1.0, G);
    let mut last = rig.post;
    let joints = [1.0, 2.0, 3.0, 4.0].map(|depth| {
        let next = rig.disc([0.0, -depth], 0.2, 1.0);
        let previous = std::mem::replace(&mut last, next);
        rig.join(Joint::revolute(previous, next, [0.0, 0.5 - depth]).with_break_force(1.5 * G))
    });
    assert!(rig.world.step(DT).unwrap().broken().eq([joints[0]]));
    rig.run(60);
    assert_eq!(rig.world.joints().count(), 3);
}

#[test]
fn a_blow_breaks_a_weld_and_goes_on_through() {
    for restitution in [0.0, 0.5] {
        let mut rig = Rig::new(1.0, 0.0);
        let [pane, stone] = [rig.plank([0.0, 0.0], [0.2, 2.0], 1.0), rig.disc([-1.0, 0.0], 0.2, 9.0)];
        rig.join(Joint::weld(rig.post, pane, [0.0, 0.0]).with_break_force(100.0));
        rig.world.set_restitution(stone, restitution).unwrap();
        rig.world.set_velocity(stone, [5.0, 0.0]).unwrap();
        rig.run(30);
        assert_eq!(rig.world.joints().count(), 0);
        assert_within(rig.velocity(stone).x, 4.5 - 0.5 * restitution, 0.01, "the stone");
    }
}

#[test]
fn the_frame_that_lists_a_joint_as_broken_has_its_bodies_contact() {
    let mut rig = Rig::new(1.0, G);
    let shelf = rig.world.insert(Body::new(Shape::rect([2.0, 1.0]).unwrap()).fixed()).unwrap();
    let weight = rig.disc([0.0, -0.5], 0.5, 1.0);
    rig.join(Joint::weld(shelf, weight, [0.0, 0.0]).with_break_force(1.0));
    let frame = rig.world.step(DT).unwrap();
    assert!(frame.broken().len() == 1 && frame.began().any(|contact| [contact.a(), contact.b()] == [shelf, weight]));
}

#[test]
fn no_rope_outlasts_a_force_that_it_cannot_take() {
    let mut rig = Rig::new(1.0, 0.0);
    let weight = rig.disc([0.0, -1.0], 0.2, 1.0);
    for slack in 0..9 {
        let rope =
            Joint::distance(rig.post, weight, [0.0, 0.0], [0.0, -1.0]).with_limits(0.0, 1.0 + 0.01 * slack as f32);
        rig.join(rope.with_break_force(10.0));
    }
    rig.world.set_velocity(weight, [0.0, -50.0]).unwrap();
    rig.run(1);
    assert!(rig.world.joints().count() < 6 && rig.world.joints().all(|rope| rope.force().length() <= 10.0));
}

#[test]
fn a_refused_step_breaks_nothing() {
    let mut world = World::builder().gravity([0.0, -G]).max_pairs(0).build().unwrap();
    let disc = |x: f32| Body::new(Shape::circle(1.0).unwrap()).at([x, 0.0]);
    let [post, weight, other] =
        [disc(9.0).fixed(), disc(0.0).rigid(1.0), disc(0.0)].map(|body| world.insert(body).unwrap());
    let id = world.insert_joint(Joint::weld(post, weight, [0.0, 0.0]).with_break_force(1.0)).unwrap();
    assert!(world.step(DT).is_err());
    assert_eq!(world.joint(id).unwrap().force(), Vec2::ZERO);
    world.validate();
    world.remove(other);
    assert!(world.step(DT).unwrap().broken().eq([id]));
}
