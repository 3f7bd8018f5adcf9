use bevy::ecs::entity_disabling::Disabled;

use crate::harness::*;

fn post_and_bob(game: &mut Game) -> [Entity; 2] {
    [game.spawn((RigidBody::Static, at(10.0, 0.0))), game.spawn((disc(12.0, 0.0), RigidBody::Dynamic, Mass(1.0)))]
}

#[test]
fn each_kind_holds_in_its_first_body_s_coordinates() {
    type Make = fn(Entity, Entity) -> Joint;
    let cases: [(Make, [f32; 2]); 6] = [
        (|a, b| Joint::revolute(a, b, [1.0, 0.0]), [11.0, -1.0]),
        (|a, b| Joint::prismatic(a, b, [2.0, 0.0], [1.0, 1.0]).with_limits(-2f32.sqrt(), 0.0), [11.0, -1.0]),
        (|a, b| Joint::wheel(a, b, [2.0, 0.0], Vec2::Y).with_limits(-0.5, 0.5), [12.0, -0.5]),
        (|a, b| Joint::distance(a, b, [-1.0, 0.0], Vec2::ZERO), [9.0, -3.0]),
        (|a, b| Joint::weld(a, b, [1.0, 0.0]), [12.0, 0.0]),
        (|_, b| Joint::target(b, Vec2::ZERO, [3.0, 4.0]), [3.0, 4.0]),
    ];
    for (make, expected) in cases {
        let mut game = Game::new();
        let [post, bob] = post_and_bob(&mut game);
        game.insert(bob, LinearDamping(3.0));
        game.spawn(make(post, bob));
        game.steps(300);
        assert_near(game.position(bob), expected, 0.03);
    }
}

#[test]
fn settings_change_while_it_runs_and_it_keeps_its_rest() {
    let mut game = Game::weightless();
    let [post, bob] = post_and_bob(&mut game);
    game.insert(bob, Joint::revolute(post, bob, [2.0, 0.0]).with_motor(1.0, 1e3).with_limits(-0.5, 0.5));
    let angle = |game: &Game| game.jostle().joint(bob).unwrap().angle();
    game.steps(64);
    assert!((angle(&game) - 0.5).abs() < 0.01);
    game.edit::<Joint>(bob).limits = None;
    game.steps(64);
    assert!((angle(&game) - 1.5).abs() < 0.03);
    game.insert(bob, Joint::revolute(post, bob, [2.0, 0.0]).with_spring(2.0, 1.0));
    game.steps(128);
    assert!(angle(&game).abs() < 0.01);

    game.insert(bob, Joint::target(bob, Vec2::ZERO, [12.0, 0.0]));
    game.update();
    game.edit::<Joint>(bob).set_target([5.0, 5.0]);
    game.steps(64);
    assert_near(game.position(bob), [5.0, 5.0], 0.01);
}

#[test]
fn a_joint_that_breaks_is_reported_and_removed() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(Joint::weld(post, bob, [2.0, 0.0]).with_break_force(20.0));
    game.steps(10);
    assert!(game.take::<JointBroken>().is_empty());
    game.edit::<Forces>(bob).apply_force([0.0, -20.0]);
    game.steps(32);
    assert!(game.take::<JointBroken>().iter().map(|broken| (broken.entity, broken.body2)).eq([(joint, bob)]));
    assert!(game.world().get::<Joint>(joint).is_none() && game.position(bob).y < -1.0);
}

#[test]
fn a_joint_waits_for_its_bodies_and_outlives_them() {
    let mut game = Game::new();
    let post = game.spawn(RigidBody::Static);
    let bob = game.spawn(at(2.0, 0.0));
    let joint = game.spawn(Joint::weld(post, bob, Vec2::ZERO));
    game.steps(3);
    assert!(matches!(&logged()[..], [line] if line.contains(&joint.to_string()) && line.contains(&bob.to_string())));
    let count = |game: &mut Game| {
        game.update();
        game.jostle().world().joints().count()
    };
    game.insert(bob, RigidBody::Dynamic);
    assert_eq!(count(&mut game), 1);
    game.insert(joint, Disabled);
    assert_eq!(count(&mut game), 0);
    game.remove::<Disabled>(joint);
    assert_eq!(count(&mut game), 1);
    game.despawn(bob);
    assert_eq!(count(&mut game), 0);
}

#[test]
fn a_joint_on_a_child_collider_holds_its_body() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let hand = game.spawn((disc(-1.0, 0.0), ChildOf(bob)));
    let joint = game.spawn(Joint::weld(hand, post, Vec2::ZERO));
    game.steps(32);
    assert_near(game.position(bob), [12.0, 0.0], 0.01);
    assert_near(game.jostle().joint(joint).unwrap().points()[0], [11.0, 0.0], 0.01);
    game.despawn(joint);
    game.steps(32);
    assert!(game.position(bob).y < -1.0);
}
