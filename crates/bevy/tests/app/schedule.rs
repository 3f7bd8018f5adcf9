use bevy::ecs::entity_disabling::Disabled;

use crate::harness::*;

#[derive(Resource, Default)]
struct Trace(Vec<f32>);

fn trace(transform: Single<&Transform>, mut trace: ResMut<Trace>) {
    trace.0.push(transform.translation.x);
}

#[test]
fn the_step_is_in_fixed_post_update_between_its_sets() {
    let mut game = Game::new();
    game.spawn((disc(0.0, 0.0), moving(64.0, 0.0)));
    game.init_resource::<Trace>().add_systems(FixedUpdate, trace).add_systems(
        FixedPostUpdate,
        (trace.after(JostleSystems::Step).before(JostleSystems::Writeback), trace.after(JostleSystems::Writeback)),
    );
    game.steps(2);
    assert_eq!(game.world().resource::<Trace>().0, [0.0, 0.0, 1.0, 1.0, 1.0, 2.0]);
}

#[test]
fn another_schedule_steps_by_the_frame_s_time_before_transforms_propagate() {
    let mut game = Game::with(JostlePlugin::new(PostUpdate));
    game.set_frame_time(0.25 * DT);
    let entity = game.spawn((disc(0.0, 0.0), moving(64.0, 0.0)));
    game.update();
    assert_eq!(game.position(entity).x, 0.25);
}

#[derive(Resource)]
struct Paused;

#[test]
fn a_condition_on_the_step_pauses_it_and_no_force_adds_up_meanwhile() {
    let mut game = Game::weightless();
    game.configure_sets(FixedPostUpdate, JostleSystems::Step.run_if(not(resource_exists::<Paused>)));
    game.add_systems(FixedUpdate, |mut forces: Single<&mut Forces>| forces.apply_force([64.0, 0.0]));
    let ball = game.spawn((disc(0.0, 0.0), RigidBody::Dynamic, Mass(1.0)));
    game.spawn((disc(0.0, 0.0), Sensor));
    game.update();
    let before = (game.position(ball), game.velocity(ball));
    game.insert_resource(Paused);
    game.edit::<Forces>(ball).apply_impulse([0.0, 3.0]);
    game.steps(10);
    assert_eq!((game.position(ball), game.velocity(ball), game.starts().len()), (before.0, before.1, 1));
    game.world_mut().remove_resource::<Paused>();
    game.update();
    assert_near(game.velocity(ball), [before.1.x + 1.0, 3.0], 1e-5);
}

#[test]
fn the_builder_and_the_gravity_resource_set_the_world() {
    let mut game = Game::with(JostlePlugin::default().with_world(|world| world.iterations(3)));
    assert_eq!((game.jostle().world().iterations(), game.jostle().world().gravity().y), (3, -9.81));
    game.insert_resource(Gravity(Vec2::X));
    game.update();
    assert_eq!(game.jostle().world().gravity(), Vec2::X);
}

#[test]
fn entities_that_came_before_the_plugin_are_found() {
    let mut app = App::new();
    let entity = app.world_mut().spawn(disc(0.0, 0.0)).id();
    app.add_plugins((MinimalPlugins, JostlePlugin::default())).update();
    assert!(app.world().resource::<JostleWorld>().query().at_point(Vec2::ZERO).eq([entity]));
}

#[test]
fn no_push_outlasts_disabling_and_no_force_a_pause() {
    let mut game = Game::weightless();
    let ball = game.spawn((disc(0.0, 0.0), RigidBody::Dynamic, Mass(1.0)));
    game.edit::<Forces>(ball).apply_impulse([0.0, 5.0]);
    game.insert(ball, Disabled);
    game.update();
    game.remove::<Disabled>(ball);
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    for _ in 0..3 {
        game.edit::<Forces>(ball).apply_force([64.0, 0.0]);
        game.update();
    }
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    game.edit::<Forces>(ball).apply_force([64.0, 0.0]);
    game.update();
    assert_near(game.velocity(ball), [1.0, 0.0], 1e-5);
}
