use bevy::ecs::entity_disabling::Disabled;
use bevy_jostle::jostle::{Shape, Tiles};

use crate::harness::*;

#[derive(Resource, Default)]
struct Counts(Vec<usize>);

fn count_at_ten(jostle: Jostle, _writer: Query<&mut Transform>, mut counts: ResMut<Counts>) {
    counts.0.push(jostle.query().at_point([10.0, 0.0]).count());
}

fn paused() -> Game {
    let mut game = Game::new();
    game.init_resource::<Counts>().world_mut().resource_mut::<Time<Virtual>>().pause();
    game
}

#[test]
fn the_next_system_sees_a_spawn_even_of_a_child_and_while_paused() {
    let mut game = paused();
    let spawn = |mut commands: Commands| {
        commands.spawn(disc(10.0, 0.0));
        commands.spawn(Collider::circle(0.5)).insert(at(10.0, 0.0));
        commands.spawn((at(4.0, 0.0).with_scale(Vec3::splat(2.0)), children![disc(3.0, 0.0)]));
        commands.spawn((RigidBody::Dynamic, at(7.0, 0.0))).with_child(disc(3.0, 0.0));
        let child = commands.spawn(disc(1.0, 0.0)).id();
        commands.spawn(at(9.0, 0.0)).add_child(child);
        commands.spawn_batch([disc(10.0, 0.0), disc(10.0, 0.0)]);
    };
    game.add_systems(Update, (count_at_ten, spawn, count_at_ten).chain());
    game.update();
    assert_eq!(game.world().resource::<Counts>().0, [0, 7]);
    assert!(game.starts().is_empty());
}

#[test]
fn while_paused_queries_see_moves_disabling_and_despawns() {
    let mut game = paused();
    game.add_systems(Update, count_at_ten);
    let parent = game.spawn(at(0.0, 0.0));
    let child = game.spawn((disc(5.0, 0.0), ChildOf(parent)));
    game.update();
    game.edit::<Transform>(parent).translation.x = 5.0;
    game.update();
    assert_eq!(game.world().resource::<Counts>().0, [0, 1]);
    game.insert(child, Disabled);
    assert_eq!(game.at_point(10.0, 0.0), []);
    game.remove::<Disabled>(child);
    assert_eq!(game.at_point(10.0, 0.0), [child]);
    game.despawn(parent);
    assert_eq!(game.at_point(10.0, 0.0), []);
}

#[test]
fn sync_bodies_shows_an_edit_in_place_to_the_next_system() {
    let mut game = paused();
    game.spawn(disc(0.0, 0.0));
    let shift = |mut transform: Single<&mut Transform>| transform.translation.x += 10.0;
    game.add_systems(Update, (shift, sync_bodies, count_at_ten).chain());
    game.steps(2);
    assert_eq!(game.world().resource::<Counts>().0, [1, 0]);
}

#[test]
fn each_question_answers_by_entity() {
    let mut game = Game::new();
    let player = game.spawn(disc(0.0, 0.0));
    game.spawn((disc(0.7, 0.0), ChildOf(player)));
    game.spawn((RigidBody::Kinematic, at(1.5, 0.0)));
    let coin = game.spawn((disc(2.0, 0.0), Sensor));
    let gate = game.spawn((square(4.0, 0.0), OneWay(Vec2::X)));
    let wall = game.spawn((square(6.0, 0.0), CollisionLayers::new(2, 0)));
    let query = || game.jostle().query().except(player);
    let first = |query: ColliderQuery| query.ray(Vec2::ZERO, Dir2::X, f32::MAX).map(|hit| (hit.collider, hit.distance));

    assert_eq!(first(game.jostle().query()), Some((player, 0.0)));
    assert_eq!(first(query()), Some((coin, 1.5)));
    assert_eq!(first(query().solid()), Some((wall, 5.5)));
    assert_eq!(first(query().mask(2)), Some((wall, 5.5)));
    assert_eq!(first(query().filter(|entity| entity != coin)), Some((gate, 3.5)));
    for (reach, count) in [(1.499, 0), (1.5, 1), (4.0, 2), (f32::INFINITY, 3), (f32::NAN, 0), (-1.0, 0)] {
        assert_eq!(query().ray_all(Vec2::ZERO, [3.0, 0.0], reach).count(), count, "{reach}");
    }

    let probe = Collider::rectangle(0.2, 4.0);
    let lying = Isometry2d::new(Vec2::new(5.0, 0.0), Rot2::degrees(90.0));
    // An answer borrows neither the query nor the shape.
    let found = query().overlapping(&probe.clone(), lying);
    assert!(found.eq([gate, wall]));
    assert_eq!(query().overlapping(&probe, Vec2::new(5.0, 0.0)).count(), 0);
    let hit = query().cast(&probe, Vec2::new(9.0, 0.0), [-9.0, 0.0]).unwrap();
    assert!(hit.collider == wall && hit.normal == Vec2::X && (hit.distance - 2.4).abs() < 1e-5);
    assert!(query().cast_all(&probe, Vec2::new(9.0, 0.0), [-9.0, 0.0]).map(|hit| hit.collider).eq([wall, gate, coin]));
    assert!(query().nearest([1.0, 0.0], 2).eq([(coin, 0.5), (gate, 2.5)]));
    assert_eq!(query().overlapping(&Collider::circle(f32::NAN), Vec2::ZERO).count(), 0);
    let near: Vec<_> = query().pairs_within(1.5).unwrap().collect();
    assert!(matches!(near[..], [n] if (n.collider1, n.collider2, n.distance, n.offset.x) == (coin, gate, 1.0, 2.0)));
    assert_eq!(query().ray([f32::NAN, 0.0], Vec2::X, 1.0), None);
}

#[test]
fn a_tile_that_is_dug_out_lets_a_sleeper_fall() {
    let mut game = Game::new();
    let mut tiles = Tiles::new([2.0, 2.0], [8, 2], [Shape::rect([2.0, 2.0]).unwrap()]).unwrap();
    tiles.set([3, 0], Some(0)).unwrap();
    let map = game.spawn((Collider::tiles(tiles), RigidBody::Static));
    let block = game.spawn((square(7.0, 2.5), RigidBody::Dynamic));
    game.steps(80);
    assert_near(game.position(block), [7.0, 2.5], 0.01);
    assert_eq!(game.jostle().query().except(block).ray([7.0, 9.0], Vec2::NEG_Y, 9.0).unwrap().part, 3);

    assert!(!game.edit::<Collider>(map).set_tile([8, 0], None));
    assert!(game.edit::<Collider>(map).set_tile([3, 0], None));
    game.steps(40);
    assert!(game.position(block).y < 1.0);
}
