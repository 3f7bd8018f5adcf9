use crate::harness::*;

/// Returns a game of four frames to a step, with an entity that moves by 1 and turns by 0.25 in each.
fn eased() -> (Game, Entity) {
    let mut game = Game::new();
    game.set_frame_time(0.25 * DT);
    let entity = game.spawn((disc(0.0, 0.0), moving(64.0, 0.0), AngularVelocity(16.0), TransformInterpolation));
    game.steps(4);
    (game, entity)
}

#[test]
fn frames_move_evenly_while_the_world_and_fixed_systems_see_whole_steps() {
    let (mut game, entity) = eased();
    game.add_systems(FixedUpdate, |transform: Single<&Transform>| assert_eq!(transform.translation.x.fract(), 0.0));
    for frame in 0..16 {
        let steps = 0.25 * frame as f32;
        let transform = game.get::<Transform>(entity);
        assert_eq!(transform.translation.x, steps);
        assert!(transform.rotation.angle_between(Quat::from_rotation_z(0.25 * steps)) < 2e-3);
        assert_eq!(game.jostle().body(entity).unwrap().position().x, steps.floor() + 1.0);
        game.update();
    }
}

#[test]
fn an_edit_between_steps_takes_effect_at_once_and_only_on_what_it_changed() {
    let (mut game, entity) = eased();
    game.update();
    game.edit::<Transform>(entity).translation.y = 5.0;
    game.edit::<Transform>(entity).scale *= 2.0;
    game.update();
    assert_eq!(game.position(entity), Vec2::new(0.5, 5.0));
    assert_eq!(game.jostle().body(entity).unwrap().position(), Vec2::new(1.0, 5.0));
    game.steps(4);
    assert_eq!(game.position(entity), Vec2::new(1.5, 5.0));
}

#[test]
fn a_teleport_in_a_fixed_step_is_not_eased() {
    let (mut game, entity) = eased();
    let jump = move |mut commands: Commands| _ = commands.entity(entity).queue(Teleport(Vec2::new(100.0, 0.0)));
    game.add_systems(FixedUpdate, jump.run_if(run_once));
    game.steps(3);
    for _ in 0..8 {
        game.update();
        assert!(game.position(entity).x >= 100.0);
    }
}

#[test]
fn removing_it_loses_no_ground() {
    let (mut game, entity) = eased();
    game.update();
    game.remove::<TransformInterpolation>(entity);
    game.steps(5);
    assert_eq!(game.position(entity).x, 2.0);
}

#[test]
fn it_changes_no_result() {
    let poses = [JostlePlugin::default(), JostlePlugin::default().interpolate_all()].map(|plugin| {
        let mut game = Game::with(plugin);
        game.set_frame_time(0.7 * DT);
        game.floor();
        let level = game.spawn(at(0.3, 0.1).with_rotation(Quat::from_rotation_z(0.2)));
        for index in 0..5 {
            let body = game.spawn((square(0.2 * index as f32, 1.0 + 2.0 * index as f32), RigidBody::Dynamic));
            game.spawn((disc(0.6, 0.0), ChildOf(body)));
            game.spawn((disc(5.0, 1.0 + 2.0 * index as f32), RigidBody::Dynamic, ChildOf(level)));
        }
        game.steps(150);
        game.jostle().world().bodies().map(|body| body.pose()).collect::<Vec<_>>()
    });
    assert_eq!(poses[0], poses[1]);
}

#[test]
fn an_entity_with_a_new_parent_is_not_eased_from_its_old_coordinates() {
    let (mut game, entity) = eased();
    game.remove::<(LinearVelocity, AngularVelocity)>(entity);
    let player = game.spawn(at(500.0, 0.0));
    let pick_up = move |mut commands: Commands| _ = commands.entity(entity).insert((ChildOf(player), at(-9.0, 0.0)));
    game.add_systems(FixedUpdate, pick_up.run_if(run_once));
    game.steps(4);
    assert_eq!(game.position(entity).x, 491.0);
}

#[test]
fn a_nudge_in_every_frame_loses_none_of_the_travel() {
    let (mut game, entity) = eased();
    game.add_systems(Update, |mut transform: Single<&mut Transform>| transform.translation.x += 0.125);
    game.steps(16);
    assert_eq!(game.position(entity).x, 4.0 + 16.0 * 0.125);
}
