use bevy_gizmos::config::GizmoConfigStore;
use bevy_gizmos::{GizmoAsset, GizmoHandles};

use crate::harness::*;

/// Returns the ends of the lines that Bevy would render.
fn drawn(game: &Game) -> Vec<Vec2> {
    let handles = game.world().resource::<GizmoHandles>().handles();
    let Some(handle) = &handles[&std::any::TypeId::of::<JostleGizmos>()] else { return Vec::new() };
    let asset = game.world().resource::<bevy_asset::Assets<GizmoAsset>>().get(handle).unwrap();
    asset.buffer().list_positions.iter().map(|position| position.xy()).collect()
}

#[test]
fn gizmos_show_each_collider_once_where_it_is_in_this_frame() {
    let mut game = Game::weightless();
    game.init_resource::<bevy_asset::Assets<GizmoAsset>>().add_plugins(JostleGizmosPlugin);
    let body = game.spawn(RigidBody::Dynamic);
    game.spawn((square(2.0, 0.0), ChildOf(body)));
    game.add_systems(Update, move |mut all: Query<&mut Transform>| all.get_mut(body).unwrap().translation.y = 7.0);
    game.update();
    let ends = drawn(&game);
    assert_eq!(ends.len(), 8);
    assert!(ends.iter().all(|end| (*end - Vec2::new(2.0, 7.0)).abs() == Vec2::splat(0.5)));

    let sensor = game.spawn((square(2.5, 7.0), Sensor));
    game.spawn(Joint::weld(sensor, body, Vec2::ZERO));
    game.update();
    assert_eq!(drawn(&game).len(), 2 * (4 + 4 + 3 + 1));

    game.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<JostleGizmos>().0.enabled = false;
    game.update();
    assert!(drawn(&game).is_empty());
}
