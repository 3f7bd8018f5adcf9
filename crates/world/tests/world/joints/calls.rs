//! Inserting, changing and removing joints, and what becomes of them when their bodies change.

use jostle::{Error, JointKind};

use super::*;

#[test]
fn a_bad_joint_is_refused_by_name_and_changes_nothing() {
    let mut rig = Rig::new(1.0, G);
    let [a, b, gone] = [0.0, 3.0, 6.0].map(|x| rig.disc([x, 0.0], 1.0, 1.0));
    rig.world.remove(gone);
    let hinge = || Joint::revolute(a, b, [0.0, 0.0]);
    let cases = [
        (Joint::weld(a, gone, [0.0, 0.0]), "no body has the id"),
        (Joint::target(gone, [0.0, 0.0]), "no body has the id"),
        (Joint::weld(a, a, [0.0, 0.0]), "joined to itself"),
        (Joint::distance(a, b, [0.0, 0.0], [f32::NAN, 0.0]), "joint point is (NaN"),
        (Joint::wheel(a, b, [0.0, 0.0], [0.0, 0.0]), "joint axis is (0.0, 0.0)"),
        (hinge().with_limits(f32::NAN, 1.0), "lower limit is NaN"),
        (hinge().with_limits(f32::INFINITY, f32::INFINITY), "lower limit is inf"),
        (hinge().with_limits(1.0, 0.5), "upper limit is 0.5; it must be at least the lower"),
        (Joint::distance(a, b, [0.0, 0.0], [1.0, 0.0]).with_limits(-2.0, -1.0), "upper limit is -1.0"),
        (hinge().with_motor(f32::INFINITY, 1.0), "motor speed is inf"),
        (hinge().with_motor(1.0, -1.0), "motor effort is -1.0"),
        (hinge().with_spring(-1.0, 1.0), "spring frequency is -1.0"),
        (hinge().with_spring(1.0, f32::NAN), "spring damping ratio is NaN"),
        (hinge().with_break_force(-1.0), "break force is -1.0"),
        (Joint::weld(a, b, [0.0, 0.0]).with_limits(0.0, 1.0), "a weld joint cannot have limits"),
        (Joint::target(a, [0.0, 0.0]).with_motor(0.0, 1.0), "a target joint cannot have a motor"),
    ];
    for (joint, expected) in cases {
        let message = rig.world.insert_joint(joint).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(rig.world.joints().count(), 0);

    let id = rig.join(hinge().with_limits(-1.0, 1.0));
    assert!(rig.world.set_limits(id, 2.0, 1.0).is_err() && rig.world.set_target(id, [0.0, 0.0]).is_err());
    assert_eq!(rig.world.joint(id).unwrap().limits(), Some((-1.0, 1.0)));
    assert_eq!(rig.world.remove_joint(id), Some(hinge().with_limits(-1.0, 1.0)));
    assert_ne!(rig.join(hinge()), id);
    assert_eq!(rig.world.set_motor(id, 1.0, 1.0), Err(Error::StaleJointId(id)));
    assert!(rig.world.remove_joint(id).is_none() && rig.world.joint(JointId::default()).is_none());
}

#[test]
fn a_joint_reads_back_as_it_was_given_wherever_its_bodies_are_turned() {
    let mut rig = Rig::new(1.0, G);
    let [a, b] = [rig.disc([1.0, 2.0], 1.0, 1.0), rig.disc([5.0, -1.0], 1.0, 1.0)];
    rig.world.set_angle(a, 7.0).and_then(|()| rig.world.set_angle(b, -2.0)).unwrap();
    let id = rig.join(Joint::wheel(a, b, [3.0, 3.0], [0.0, 2.0]).with_motor(1.0, 2.0).with_spring(3.0, 0.5));
    let joint = rig.world.joint(id).unwrap();
    assert_eq!((joint.id(), joint.kind(), joint.a(), joint.b()), (id, JointKind::Wheel, a, b));
    assert_eq!((joint.limits(), joint.motor(), joint.spring()), (None, Some((1.0, 2.0)), Some((3.0, 0.5))));
    assert_eq!((joint.angle(), joint.force(), joint.target(), joint.has_contacts()), (0.0, Vec2::ZERO, None, false));
    assert!(joint.points().iter().all(|point| point.distance(Vec2::splat(3.0)) < 1e-6));
    assert!(joint.axis().unwrap().distance(Vec2::Y) < 1e-6 && joint.travel().abs() < 1e-6);
    assert_eq!(JointId::from_bits(id.to_bits()), id);
}

#[test]
fn joined_bodies_are_no_pair_unless_every_joint_allows_it() {
    let mut world = World::new();
    let [a, b] = [0.0, 1.0].map(|x| world.insert(Body::new(Shape::circle(1.0).unwrap()).at([x, 0.0])).unwrap());
    let events = |world: &mut World| {
        let frame = world.step(DT).unwrap();
        world.validate();
        [frame.began().len(), frame.contacts().len(), frame.ended().len()]
    };
    assert_eq!(events(&mut world), [1, 1, 0]);
    let first = world.insert_joint(Joint::revolute(a, b, [0.5, 0.0]).with_contacts(true)).unwrap();
    assert_eq!(events(&mut world), [0, 1, 0]);
    let second = world.insert_joint(Joint::weld(b, a, [0.5, 0.0])).unwrap();
    assert_eq!(events(&mut world), [0, 0, 1]);
    world.set_contacts(first, false).unwrap();
    world.remove_joint(second);
    assert_eq!(events(&mut world), [0, 0, 0]);
    world.set_contacts(first, true).unwrap();
    assert_eq!(events(&mut world), [1, 1, 0]);
}

#[test]
fn removing_a_body_removes_its_joints_and_no_others() {
    let mut rig = Rig::new(1.0, G);
    let bodies = [1.0, 2.0, 3.0].map(|x| rig.disc([x, 0.0], 0.2, 1.0));
    let to_post = bodies.map(|body| rig.join(Joint::weld(rig.post, body, [0.0, 0.0])));
    rig.join(Joint::weld(bodies[1], bodies[2], [0.0, 0.0]));
    rig.join(Joint::target(bodies[1], [2.0, 0.0]));
    rig.world.remove(bodies[1]);
    rig.world.validate();
    assert!(rig.world.joints().map(|joint| joint.id()).eq([to_post[0], to_post[2]]));
    assert_eq!(rig.world.step(DT).unwrap().broken().len(), 0);
    rig.world.clear();
    rig.world.validate();
    assert_eq!(rig.world.joints().count(), 0);
}

#[test]
fn a_joint_stays_closed_whatever_its_body_becomes() {
    type Edit = fn(&mut World, BodyId) -> Result<(), Error>;
    let edits: [Edit; 8] = [
        |world, id| world.set_mass(id, Some(1000.0)),
        |world, id| world.set_mass(id, Some(0.01)),
        |world, id| {
            world
                .set_mass(id, None)
                .and_then(|()| world.set_velocity(id, [0.0; 2]))
                .and_then(|()| world.set_spin(id, 0.0))
        },
        |world, id| world.set_shape(id, Shape::polygon([[0.0, 0.0], [3.0, 0.0], [3.0, 2.0]])?),
        |world, id| world.set_center_of_mass(id, [0.3, 0.4]),
        |world, id| world.teleport(id, [7.0, 3.0]),
        |world, id| world.set_angle(id, world.body(id).unwrap().angle() + 100.0),
        |world, id| {
            world.set_enabled(id, false).and_then(|()| world.step(DT)).and_then(|_| world.set_enabled(id, true))
        },
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        let mut rig = Rig::new(1.0, G);
        let [arm, hand] = [rig.plank([1.0, 0.0], [2.0, 0.2], 2.0), rig.disc([2.5, 0.0], 0.5, 1.0)];
        let joints =
            [rig.join(Joint::revolute(rig.post, arm, [0.0, 0.0])), rig.join(Joint::weld(arm, hand, [2.0, 0.0]))];
        rig.run(20);
        edit(&mut rig.world, arm).unwrap();
        rig.run(90);
        rig.world.validate();
        assert!(joints.iter().all(|&id| rig.length(id) < 0.01) && rig.angle(joints[1]).abs() < 0.01, "edit {number}");
        assert!(rig.velocity(hand).length() < 20.0, "edit {number}");
    }
}

#[test]
fn a_joint_is_drawn_while_its_bodies_are() {
    let mut rig = Rig::new(1.0, G);
    let bob = rig.disc([3.0, 4.0], 1.0, 1.0);
    rig.join(Joint::distance(rig.post, bob, [0.0, 0.0], [3.0, 4.0]));
    for (is_enabled, expected) in [(true, vec![[Vec2::ZERO, Vec2::new(3.0, 4.0)]]), (false, vec![])] {
        rig.world.set_enabled(bob, is_enabled).unwrap();
        let mut drawn = Vec::new();
        rig.world.draw(|mark| {
            if let jostle::draw::Mark::Joint(joint) = mark {
                drawn.push(joint.points());
            }
        });
        assert_eq!(rig.world.svg().to_string().matches(r#"class="joint""#).count(), expected.len());
        assert_eq!(drawn, expected);
    }
}

#[test]
fn a_drag_brings_a_body_to_its_target_and_never_through_a_wall() {
    let mut rig = Rig::new(1.0, G);
    rig.world.insert(Body::new(Shape::rect([0.5, 40.0]).unwrap()).at([5.0, 0.0]).fixed()).unwrap();
    let body = rig.plank([0.0, 0.0], [1.0, 1.0], 7.0);
    rig.world.set_damping(body, 0.0, 20.0).unwrap();
    let drag = rig.join(Joint::target(body, [0.4, 0.4]));
    rig.world.set_target(drag, [-3.0, 2.0]).unwrap();
    rig.run(120);
    assert!(rig.world.joint(drag).unwrap().points()[1].distance(Vec2::new(-3.0, 2.0)) < 0.03);
    rig.world.set_target(drag, [12.0, 2.0]).unwrap();
    assert!(largest(&rig.watch(120, |rig| rig.position(body).x)) < 4.3);
}
