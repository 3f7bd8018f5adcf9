//! A joint sleeps and wakes with its island.

use super::*;

/// Two weights that hang one below the other, asleep and too far apart to be near.
fn hanging() -> (Rig, [BodyId; 2], [JointId; 2]) {
    let mut rig = Rig::new(1.0, G);
    let bodies = [rig.disc([0.0, -2.0], 0.2, 1.0), rig.disc([0.0, -4.0], 0.2, 1.0)];
    let upper = rig.join(Joint::revolute(rig.post, bodies[0], [0.0, 0.0]));
    let lower = rig.join(Joint::distance(bodies[0], bodies[1], [0.0, -2.0], [0.0, -4.0]));
    rig.run(60);
    assert!(rig.is_asleep());
    (rig, bodies, [upper, lower])
}

#[test]
fn whatever_concerns_a_sleeping_joint_wakes_all_that_hangs_together() {
    type Edit = fn(&mut Rig, [BodyId; 2], [JointId; 2]);
    let edits: [Edit; 13] = [
        |rig, bodies, _| rig.world.apply_impulse(bodies[0], [3.0, 0.0]).unwrap(),
        |rig, _, _| {
            rig.world.set_velocity(rig.post, [0.0, 1.0]).and_then(|()| rig.world.set_fixed(rig.post, false)).unwrap()
        },
        |rig, _, _| rig.world.set_position(rig.post, [0.0, 0.5]).unwrap(),
        |rig, _, _| rig.world.set_enabled(rig.post, false).unwrap(),
        |rig, _, _| drop(rig.world.remove(rig.post)),
        |rig, bodies, _| drop(rig.world.remove(bodies[0])),
        |rig, _, joints| _ = rig.world.remove_joint(joints[0]),
        |rig, _, joints| _ = rig.world.remove_joint(joints[1]),
        |rig, _, joints| rig.world.set_motor(joints[0], 1.0, 1000.0).unwrap(),
        |rig, _, joints| rig.world.set_limits(joints[1], 0.0, 3.0).unwrap(),
        |rig, _, joints| rig.world.set_spring(joints[1], 1.0, 1.0).unwrap(),
        |rig, _, joints| rig.world.set_break_force(joints[0], 1.0).unwrap(),
        |rig, bodies, _| {
            let drag = rig.join(Joint::target(bodies[0], [0.0, -2.0]));
            rig.run(60);
            assert!(rig.is_asleep());
            rig.world.set_target(drag, [1.0, -1.0]).unwrap();
        },
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        let (mut rig, bodies, joints) = hanging();
        edit(&mut rig, bodies, joints);
        rig.run(30);
        rig.world.validate();
        assert!(rig.position(bodies[1]).distance(Vec2::new(0.0, -4.0)) > 0.1, "edit {number}");
    }
}

#[test]
fn a_sleeper_keeps_its_force_and_an_equal_setting_lets_it_lie() {
    let (mut rig, _, joints) = hanging();
    let other = rig.disc([5.0, 0.0], 0.2, 1.0);
    let passing = rig.join(Joint::weld(rig.post, other, [5.0, 0.0]));
    rig.world.remove_joint(passing);
    rig.world.remove(other);
    rig.run(60);
    rig.world.set_break_force(joints[0], f32::INFINITY).unwrap();
    assert!(rig.is_asleep());
    assert_within(rig.force(joints[0]).y, 2.0 * G, 1e-4, "force");
}

#[test]
fn a_slow_motor_never_sleeps_and_a_stalled_one_does() {
    let mut rig = Rig::new(1.0, G);
    let hand = rig.plank([0.0, 0.0], [2.0, 0.1], 1.0);
    let hinge = rig.join(Joint::revolute(rig.post, hand, [0.0, 0.0]).with_motor(1e-4, 10.0));
    rig.run(600);
    assert_within(rig.angle(hinge), 1e-3, 0.01, "turned");
    rig.world.set_limits(hinge, -1.0, 0.5).unwrap();
    rig.world.set_motor(hinge, 2.0, 10.0).unwrap();
    rig.run(120);
    assert!(rig.is_asleep());
}
