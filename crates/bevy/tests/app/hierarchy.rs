use std::f32::consts::{FRAC_PI_2, PI};

use bevy::ecs::entity_disabling::Disabled;

use crate::harness::*;

#[test]
fn a_child_collider_follows_its_parent_within_the_step_and_never_meets_it() {
    let mut game = Game::new();
    let knight = game.spawn((disc(0.0, 0.0), moving(64.0, 0.0)));
    let sword = game.spawn((disc(0.75, 0.0), ChildOf(knight)));
    let goblin = game.spawn(disc(3.5, 0.0));
    game.update();
    assert!(game.starts().is_empty());
    game.update();
    let start = game.take::<CollisionStart>();
    assert!(matches!(start[..], [s] if (s.collider1, s.body1, s.collider2) == (sword, knight, goblin)), "{start:?}");
    assert_eq!(game.jostle().contact(goblin, knight).unwrap().collider2, sword);
    assert_eq!(game.jostle().contact(knight, goblin).unwrap().collider1, sword);
    assert_eq!(game.get::<Transform>(sword), at(0.75, 0.0));
}

#[test]
fn a_shape_covers_what_its_global_transform_does() {
    let turned = |angle| Transform::from_rotation(Quat::from_rotation_z(angle));
    let transforms = [
        at(3.0, -2.0),
        turned(0.7).with_translation(Vec3::new(-1.0, 2.0, 5.0)),
        turned(-2.5).with_scale(Vec3::splat(2.0)),
        turned(0.4).with_scale(Vec3::new(3.0, 0.5, 1.0)),
        at(1.0, 0.0).with_scale(Vec3::new(-1.0, 1.0, 1.0)),
        at(0.0, 1.0).with_rotation(Quat::from_rotation_z(0.3) * Quat::from_rotation_y(PI)),
    ];
    let triangle = Collider::polygon([[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]);
    let part = (Isometry2d::new(Vec2::X, Rot2::radians(FRAC_PI_2)), Collider::capsule(0.5, 2.0));
    let shapes = [
        (triangle, [[1.7, 0.1], [0.1, 0.9]], [[1.1, 0.55], [-0.05, 0.5]]),
        (Collider::rectangle(2.0, 1.0), [[0.95, 0.45], [-0.95, 0.45]], [[1.05, 0.0], [0.0, 0.55]]),
        (Collider::circle(1.0), [[0.97, 0.0], [-0.68, 0.68]], [[0.0, 1.03], [0.73, 0.73]]),
        (Collider::compound([part]), [[2.45, 0.0], [0.0, 0.45]], [[2.55, 0.0], [1.0, 0.55]]),
    ];
    let mut game = Game::weightless();
    for kind in [None, Some(RigidBody::Kinematic), Some(RigidBody::Dynamic)] {
        let top = game.spawn(at(0.0, 0.0));
        let middle = game.spawn((at(0.0, 0.0), ChildOf(top)));
        let leaf = game.spawn((Collider::default(), ChildOf(middle)));
        kind.inspect(|&kind| game.insert(top, kind));
        for index in 0..6 * 6 * 6 {
            let (collider, inside, outside) = &shapes[index % 7 % 4];
            game.edit::<Collider>(leaf).set_if_neq(collider.clone());
            for (entity, choice) in [(top, index / 36), (middle, index / 6 % 6), (leaf, index % 6)] {
                game.edit::<Transform>(entity).set_if_neq(transforms[choice]);
            }
            game.update();
            let global = game.get::<GlobalTransform>(leaf);
            let covers = |&[x, y]: &[f32; 2]| {
                let point = global.transform_point(Vec3::new(x, y, 0.0));
                game.at_point(point.x, point.y) == [leaf]
            };
            assert!(inside.iter().all(covers) && !outside.iter().any(covers), "{kind:?}, case {index}");
        }
        game.despawn(top);
    }
}

#[test]
fn solid_children_are_the_shape_of_a_dynamic_body_and_each_reports() {
    let mut game = Game::new();
    let floor = game.floor();
    let table = game.spawn((RigidBody::Dynamic, Collider::rectangle(5.0, 0.2), at(0.0, 2.0)));
    let legs = [-2.0, 2.0].map(|x| game.spawn((square(x, -0.6), ChildOf(table))));
    game.steps(90);
    assert_near(game.position(table), [0.0, 1.1], 0.01);
    assert_eq!(game.jostle().body(table).unwrap().mass(), Some(3.0));
    assert_eq!((game.starts(), game.ends()), (legs.map(|leg| pair(leg, floor)).to_vec(), vec![]));
    assert_eq!(game.jostle().contacts_of(table).count(), 2);

    let query = game.jostle().query().solid();
    let hits: Vec<_> = query.ray_all([-9.0, 0.5], Vec2::X, 20.0).map(|hit| (hit.collider, hit.body)).collect();
    assert_eq!(hits, legs.map(|leg| (leg, table)));
    assert_eq!(query.ray([0.0, 9.0], Vec2::NEG_Y, 20.0).unwrap().collider, table);
    drop(query);

    let bullet = game.spawn((Collider::point(), Sensor, Swept, at(9.0, 0.5), moving(-8.0 / DT, 0.0)));
    game.update();
    assert!(game.take::<SweptHit>().iter().map(|hit| hit.collider2).eq([legs[1]]));
    game.despawn(bullet);

    game.despawn(legs[1]);
    game.steps(120);
    assert!(game.ends().contains(&pair(legs[1], floor)));
    assert!(game.jostle().body(table).unwrap().angle() < -0.1, "it tips over");
}

#[test]
fn a_contact_stays_open_while_its_collider_changes_bodies() {
    let mut game = Game::weightless();
    let zone = game.spawn((Collider::circle(1.0), Sensor));
    let ball = game.spawn((disc(0.0, 0.0), RigidBody::Dynamic));
    game.update();
    assert_eq!(game.starts(), [pair(zone, ball)]);

    let carrier = game.spawn(RigidBody::Kinematic);
    let edits: [&dyn Fn(&mut Game); 6] = [
        &|game| _ = game.spawn((disc(9.0, 0.0), ChildOf(ball))),
        &|game| game.insert(ball, RigidBody::Static),
        &|game| game.insert(ball, RigidBody::Dynamic),
        &|game| game.insert(ball, Mover::top_down()),
        &|game| game.insert(ball, ChildOf(carrier)),
        &|game| game.remove::<(Mover, RigidBody)>(ball),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        edit(&mut game);
        game.steps(2);
        assert_eq!((game.starts(), game.ends()), (vec![], vec![]), "edit {index}");
    }
    game.insert(carrier, Disabled);
    game.update();
    assert_eq!(game.ends(), [pair(zone, ball)]);
}

#[test]
fn children_of_a_plain_entity_are_bodies_of_their_own() {
    let mut game = Game::new();
    let level = game.spawn(at(100.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0)));
    let floor = game.spawn((Collider::rectangle(1.0, 20.0), at(-0.5, 0.0), ChildOf(level)));
    let ball = game.spawn((disc(2.0, 1.0), RigidBody::Dynamic, ChildOf(level)));
    game.steps(90);
    assert_eq!(game.starts(), [pair(floor, ball)]);
    assert_near(game.position(ball), [98.0, 1.0], 0.02);

    game.edit::<Transform>(level).translation.x = 0.0;
    game.update();
    assert_near(game.position(ball), [-2.0, 1.0], 0.02);
    assert_eq!((game.at_point(-2.0, 1.0), game.at_point(0.0, -1.0)), (vec![ball], vec![floor]));
}

#[test]
fn under_a_moving_body_a_kinematic_one_rides_and_a_dynamic_one_stays() {
    let mut game = Game::weightless();
    let ship = game.spawn((RigidBody::Kinematic, moving(4.0, 0.0), AngularVelocity(FRAC_PI_2)));
    let mast = game.spawn((at(1.0, 0.0), ChildOf(ship)));
    let turret = game.spawn((disc(1.0, 0.0), RigidBody::Kinematic, ChildOf(mast)));
    let crate_ = game.spawn((disc(0.0, 9.0), RigidBody::Dynamic, moving(0.0, 1.0), ChildOf(mast)));
    game.steps(64);
    for (entity, expected) in [(turret, [4.0, 2.0]), (crate_, [1.0, 10.0])] {
        assert_near(game.position(entity), expected, 1e-3);
        assert_near(game.jostle().body(entity).unwrap().position(), expected, 1e-3);
    }
    assert!(game.get::<GlobalTransform>(crate_).rotation().angle_between(Quat::IDENTITY) < 1e-3);
}

#[test]
fn a_flipped_body_stays_flipped_as_it_turns() {
    let mut game = Game::weightless();
    let flipped = at(0.0, 0.0).with_rotation(Quat::from_rotation_y(PI));
    let body = game.spawn((RigidBody::Kinematic, flipped, AngularVelocity(FRAC_PI_2)));
    let nose = game.spawn((disc(2.0, 0.0), ChildOf(body)));
    game.steps(64);
    assert_near(game.position(nose), [0.0, -2.0], 1e-3);
    assert_eq!(game.at_point(0.0, -2.0), [nose]);
}

#[test]
fn children_take_their_body_s_material_unless_they_have_their_own() {
    let mut game = Game::new();
    let level = game.spawn((RigidBody::Static, Friction(0.9)));
    let stone = game.spawn((square(0.0, 0.0), ChildOf(level)));
    let ice = game.spawn((square(0.5, 0.0), Friction(0.1), ChildOf(level)));
    let friction = |game: &Game| [stone, ice].map(|entity| game.jostle().body(entity).unwrap().friction());
    assert_eq!(friction(&game), [0.9, 0.1]);
    game.edit::<Friction>(level).0 = 0.7;
    game.update();
    assert_eq!(friction(&game), [0.7, 0.1]);
    assert!(game.jostle().body(ice).unwrap().is_fixed() && game.starts().is_empty());
}

#[test]
fn a_level_that_is_moved_does_not_throw_what_lies_in_it() {
    for (shift, count) in [(Vec3::new(0.0, 100.0, 0.0), 1), (Vec3::new(0.1, 0.0, 0.0), 32)] {
        let mut game = Game::new();
        let level = game.spawn(at(0.0, 0.0));
        game.spawn((Collider::rectangle(20.0, 1.0), at(0.0, -0.5), ChildOf(level)));
        let block = game.spawn((square(0.0, 0.5), RigidBody::Dynamic, ChildOf(level)));
        game.steps(10);
        for _ in 0..count {
            game.edit::<Transform>(level).translation += shift;
            game.update();
        }
        game.steps(10);
        assert_near(game.get::<Transform>(block).translation.xy(), [0.0, 0.5], 0.01);
    }
}

#[test]
fn a_deck_that_is_moved_by_its_transform_or_its_parent_s_carries_cargo_once() {
    for is_cargo_a_child in [false, true] {
        let mut game = Game::new();
        let ship = game.spawn(at(0.0, 0.0));
        game.spawn((Collider::rectangle(20.0, 1.0), at(0.0, -0.5), ChildOf(ship)));
        let cargo = game.spawn((square(0.0, 0.5), RigidBody::Dynamic));
        if is_cargo_a_child {
            game.insert(ship, RigidBody::Kinematic);
            game.insert(cargo, ChildOf(ship));
        }
        game.steps(10);
        for _ in 0..64 {
            game.edit::<Transform>(ship).translation.x += DT;
            game.update();
        }
        // It slips by v² / (2 mu g) as it gathers speed.
        assert_near(game.position(cargo), [0.9, 0.5], 0.02);
    }
}
