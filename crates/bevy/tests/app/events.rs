use bevy::ecs::entity_disabling::Disabled;

use crate::harness::*;

#[derive(Resource, Default)]
struct Seen(Vec<(&'static str, Entity, Entity)>);

#[test]
fn two_colliders_alone_report_as_messages_and_to_observers() {
    let mut game = Game::new();
    game.init_resource::<Seen>();
    let a = game.spawn(disc(0.0, 0.0));
    let b = game.spawn(disc(0.5, 0.0));
    for entity in [a, b] {
        let mut entity = game.world_mut().entity_mut(entity);
        entity.observe(move |on: On<CollisionStart>, mut seen: ResMut<Seen>| {
            assert_eq!(on.normal, if on.collider1 == a { Vec2::X } else { Vec2::NEG_X });
            seen.0.push(("start", on.collider1, on.collider2));
        });
        entity.observe(|on: On<CollisionEnd>, mut seen: ResMut<Seen>| seen.0.push(("end", on.collider1, on.collider2)));
    }
    game.steps(3);
    assert_eq!((game.starts(), game.ends()), (vec![pair(a, b)], vec![]));

    game.edit::<Transform>(b).translation.x = 2.0;
    game.steps(3);
    assert_eq!((game.starts(), game.ends()), (vec![], vec![pair(a, b)]));
    assert_eq!(game.world().resource::<Seen>().0, [("start", a, b), ("start", b, a), ("end", a, b), ("end", b, a)]);
}

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Pooled;

#[test]
fn whatever_takes_a_collider_away_ends_its_contact_and_undoing_that_starts_it() {
    type Edit = fn(&mut Game, Entity);
    let cases: [(Edit, Edit); 7] = [
        (|game, e| game.insert(e, Disabled), |game, e| game.remove::<Disabled>(e)),
        (|game, e| game.insert(e, Pooled), |game, e| game.remove::<Pooled>(e)),
        (|game, e| game.insert(e, ColliderDisabled), |game, e| game.remove::<ColliderDisabled>(e)),
        (|game, e| game.insert(e, CollisionLayers::new(1, 2)), |game, e| game.remove::<CollisionLayers>(e)),
        (|game, e| game.remove::<Collider>(e), |game, e| game.insert(e, Collider::circle(0.5))),
        (|game, e| game.remove::<Transform>(e), |game, e| game.insert(e, at(0.5, 0.0))),
        (|game, e| _ = game.world_mut().entity_mut(e).clear(), |game, e| game.insert(e, disc(0.5, 0.0))),
    ];
    for (index, (take_away, bring_back)) in cases.into_iter().enumerate() {
        for is_body in [false, true] {
            let mut game = Game::weightless();
            game.world_mut().register_disabling_component::<Pooled>();
            let a = game.spawn((disc(0.0, 0.0), Sensor));
            let b = game.spawn(disc(0.5, 0.0));
            if is_body {
                game.insert(b, RigidBody::Dynamic);
            }
            game.update();
            assert_eq!(game.starts(), [pair(a, b)]);
            take_away(&mut game, b);
            game.steps(2);
            assert_eq!((game.starts(), game.ends()), (vec![], vec![pair(a, b)]), "case {index}");
            bring_back(&mut game, b);
            game.steps(2);
            assert_eq!((game.starts(), game.ends()), (vec![pair(a, b)], vec![]), "case {index}");
        }
    }
}

#[test]
fn a_despawned_child_ends_its_contact_and_still_names_its_body() {
    let mut game = Game::new();
    game.init_resource::<Seen>();
    let survivor = game.spawn(disc(0.0, 0.0));
    let parent = game.spawn(RigidBody::Kinematic);
    let child = game.spawn((disc(0.5, 0.0), ChildOf(parent)));
    game.world_mut()
        .entity_mut(survivor)
        .observe(|on: On<CollisionEnd>, mut seen: ResMut<Seen>| seen.0.push(("end", on.collider2, on.body2)));
    game.update();
    game.despawn(parent);
    // It takes the place of the dead, in Bevy and in the world.
    let heir = game.spawn(disc(0.5, 0.0));
    game.steps(2);
    assert_eq!(game.world().resource::<Seen>().0, [("end", child, parent)]);
    assert_eq!(game.starts(), [pair(survivor, child), pair(survivor, heir)]);
    assert_eq!(game.jostle().world().len(), 2);
}

#[test]
fn observers_may_query_despawn_and_spawn() {
    let mut game = Game::new();
    game.add_observer(|on: On<CollisionStart>, jostle: Jostle, alive: Query<()>, mut commands: Commands| {
        assert!(alive.contains(on.collider2) && jostle.contact(on.collider1, on.collider2).is_some());
        commands.entity(on.collider1).try_despawn();
        commands.spawn((disc(50.0, 0.0), RigidBody::Static));
    });
    (0..3).for_each(|index| _ = game.spawn(disc(0.1 * index as f32, 0.0)));
    game.steps(2);
    assert_eq!((game.starts().len(), game.ends().len()), (3, 3));
    assert_eq!((game.at_point(0.0, 0.0).len(), game.at_point(50.0, 0.0).len()), (0, 6));
}

#[test]
fn no_event_is_lost_when_a_frame_has_many_steps() {
    let mut game = Game::new();
    game.set_frame_time(12.0 * DT);
    let post = game.spawn(disc(0.0, 0.0));
    let runner = game.spawn((disc(-2.0, 0.0), moving(32.0, 0.0)));
    game.update();
    assert_eq!((game.starts(), game.ends()), (vec![pair(post, runner)], vec![pair(post, runner)]));
}

#[test]
fn statics_groups_and_layers_rule_pairs_out() {
    let mut game = Game::new();
    let [a, b] = [(); 2].map(|()| game.spawn((disc(0.0, 0.0), RigidBody::Static)));
    let [c, d] = [(); 2].map(|()| game.spawn((disc(5.0, 0.0), CollisionGroup(7))));
    let [e, f] = [(); 2].map(|()| game.spawn((disc(9.0, 0.0), CollisionLayers::new(2, 1))));
    game.update();
    assert!(game.starts().is_empty());
    *game.edit(a) = RigidBody::Kinematic;
    game.edit::<CollisionGroup>(c).0 = 8;
    *game.edit(e) = CollisionLayers::new(1, 2);
    game.update();
    assert_eq!(game.starts(), [pair(a, b), pair(c, d), pair(e, f)]);
}

#[test]
fn a_swept_bullet_reports_the_thin_walls_that_it_crosses_in_order() {
    let mut game = Game::new();
    let wall = |x| (Collider::segment([0.0, -1.0], [0.0, 1.0]), at(x, 0.0));
    let far = game.spawn(wall(8.0));
    let near = game.spawn(wall(4.0));
    let bullet = game.spawn((Collider::point(), Swept, moving(16.0 / DT, 0.0)));
    game.update();
    let hits: Vec<_> = game.take::<SweptHit>().iter().map(|hit| (hit.collider1, hit.collider2, hit.fraction)).collect();
    assert_eq!(hits, [(bullet, near, 0.25), (bullet, far, 0.5)]);
}

#[test]
fn only_travel_has_a_path() {
    let mut game = Game::new();
    game.spawn(square(5.0, 0.0));
    let bullet = game.spawn((Collider::point(), Swept));
    game.insert(bullet, at(10.0, 0.0));
    game.update();
    assert!(game.take::<SweptHit>().is_empty(), "placed after its spawn");

    game.world_mut().commands().entity(bullet).queue(Teleport(Vec2::ZERO));
    game.world_mut().flush();
    game.update();
    assert!(game.take::<SweptHit>().is_empty() && game.position(bullet) == Vec2::ZERO, "teleported");

    game.insert(bullet, Disabled);
    game.update();
    game.remove::<Disabled>(bullet);
    game.edit::<Transform>(bullet).translation.x = 10.0;
    game.update();
    assert!(game.take::<SweptHit>().is_empty(), "taken from a pool");

    game.edit::<Transform>(bullet).translation.x = 0.0;
    game.update();
    assert_eq!(game.take::<SweptHit>().len(), 1);
}

#[test]
fn a_brick_that_is_despawned_on_impact_still_turns_the_ball() {
    let mut game = Game::weightless();
    let brick = game.spawn((square(0.0, 3.0), RigidBody::Static));
    game.world_mut().entity_mut(brick).observe(|on: On<Impact>, mut commands: Commands| {
        assert!(on.normal == Vec2::NEG_Y && (on.speed - 10.0).abs() < 0.01 && (on.impulse - 40.0).abs() < 0.1);
        commands.entity(on.collider1).despawn();
    });
    let ball = game.spawn((disc(0.0, 0.0), RigidBody::Dynamic, Mass(2.0), Restitution(1.0), moving(0.0, 10.0)));
    game.steps(30);
    assert!(game.world().get_entity(brick).is_err());
    assert_near(game.velocity(ball), [0.0, -10.0], 0.01);
}

#[test]
fn a_bullet_s_first_move_has_a_path() {
    let mut game = Game::new();
    game.add_systems(FixedUpdate, |mut bullet: Single<&mut Transform, With<Swept>>| bullet.translation.x += 20.0);
    game.spawn(square(5.0, 0.0));
    game.spawn((Collider::point(), Swept));
    game.update();
    assert!(game.take::<SweptHit>().iter().map(|hit| hit.normal).eq([Vec2::X]));
}

#[test]
fn no_observer_is_triggered_on_a_despawned_entity() {
    let mut game = Game::new();
    game.add_observer(|on: On<CollisionEnd>, mut commands: Commands| _ = commands.entity(on.collider1).insert(Sensor));
    let [a, b] = [(); 2].map(|()| game.spawn(disc(0.0, 0.0)));
    game.update();
    game.despawn(a);
    game.update();
    assert!(game.world().get::<Sensor>(b).is_some());
}
