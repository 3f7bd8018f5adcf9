use bevy_jostle::jostle::Body;

use crate::harness::*;

#[derive(Resource, Default)]
struct Written(Vec<Entity>);

type AnyChange = Or<(Changed<Transform>, Changed<LinearVelocity>, Changed<AngularVelocity>, Changed<MoverOutput>)>;

#[test]
fn only_what_changed_is_written() {
    // With few that stand still the plugin goes through all entities, and with many it looks up those that moved.
    for still in [0, 200] {
        let mut game = Game::with(JostlePlugin::default().interpolate_all());
        game.set_frame_time(1.3 * DT);
        game.init_resource::<Written>().add_systems(
            Last,
            |changed: Query<Entity, AnyChange>, mut all: ResMut<Written>| {
                all.0 = changed.iter().collect();
            },
        );
        game.floor();
        (0..still).for_each(|index| _ = game.spawn(disc(index as f32, 50.0)));
        let sleeper = game.spawn((square(0.0, 0.5), RigidBody::Dynamic));
        game.spawn((disc(0.0, 1.0), Sensor, ChildOf(sleeper)));
        let level = game.spawn(at(7.0, 3.0).with_rotation(Quat::from_rotation_z(0.3)).with_scale(Vec3::splat(1.7)));
        game.spawn((square(1.0, 0.0), RigidBody::Dynamic, RotationLocked, ChildOf(level)));
        game.spawn((disc(-5.0, 0.502), Mover::default()));
        let runners = [20.0, 22.0, 24.0, 26.0].map(|y| game.spawn((disc(0.0, y), moving(1.0, 0.0))));
        game.steps(150);
        for _ in 0..5 {
            game.update();
            assert_eq!(game.world().resource::<Written>().0, runners);
        }
    }
}

#[test]
fn depth_and_scale_are_left_alone() {
    let mut game = Game::new();
    let transform = Transform::from_xyz(0.0, 0.0, 7.0).with_scale(Vec3::new(2.0, 3.0, 4.0));
    let entity = game.spawn((Collider::default(), RigidBody::Dynamic, AngularVelocity(1.0), transform));
    game.steps(10);
    let after = game.get::<Transform>(entity);
    assert!(after.translation.y < 0.0 && after.translation.z == 7.0 && after.scale == transform.scale);
}

#[test]
fn touching_a_transform_or_a_property_wakes_no_sleeper() {
    let mut game = Game::new();
    game.floor();
    let tilted = at(0.0, 1.0).with_rotation(Quat::from_rotation_z(1.3));
    let block = game.spawn((Collider::default(), tilted, RigidBody::Dynamic, Friction(0.4)));
    game.steps(300);
    let before: Body = game.jostle().body(block).unwrap().to_body();
    assert_eq!(game.jostle().world().stats().active(), 0);
    game.edit::<Transform>(block).translation.z = 1.0;
    game.edit::<Friction>(block).set_changed();
    game.update();
    assert_eq!(game.jostle().world().stats().active(), 0);
    assert_eq!(game.jostle().body(block).unwrap().to_body(), before);
}

#[test]
fn an_edit_to_the_world_itself_is_written() {
    let mut game = Game::new();
    let entity = game.spawn(disc(0.0, 0.0));
    game.update();
    let mut jostle = game.world_mut().resource_mut::<JostleWorld>();
    let id = jostle.body(entity).unwrap().id();
    assert_eq!(jostle.entity(id), Some(entity));
    jostle.world_mut().teleport(id, [3.0, 4.0]).unwrap();
    game.update();
    assert_eq!(game.position(entity), Vec2::new(3.0, 4.0));
}
