use bevy_jostle::jostle::{Shape, Tiles};

use crate::harness::*;

const NAN: f32 = f32::NAN;

#[test]
fn a_bad_value_is_logged_once_with_its_entity_and_harms_no_other() {
    type Spoil = fn(&mut Game, Entity);
    let cases: [(&str, Spoil); 20] = [
        ("Collider", |game, e| game.insert(e, Collider::circle(-1.0))),
        ("Collider", |game, e| game.insert(e, Collider::polygon([[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]))),
        ("Collider", |game, e| game.insert(e, Collider::compound([(Vec2::ZERO, Collider::circle(NAN))]))),
        ("Collider", |game, e| game.edit::<Transform>(e).scale.x = 1e20),
        ("RigidBody", |game, e| game.insert(e, Collider::point())),
        ("Transform", |game, e| game.edit::<Transform>(e).translation.x = NAN),
        ("Transform", |game, e| game.edit::<Transform>(e).translation.y = 1e12),
        ("Transform", |game, e| game.edit::<Transform>(e).rotation = Quat::NAN),
        ("Transform", |game, e| game.edit::<Transform>(e).scale.y = f32::INFINITY),
        ("LinearVelocity", |game, e| *game.edit(e) = moving(NAN, 0.0)),
        ("AngularVelocity", |game, e| *game.edit(e) = AngularVelocity(1e30)),
        ("Mass", |game, e| game.insert(e, Mass(0.0))),
        ("AngularInertia", |game, e| game.insert(e, AngularInertia(-1.0))),
        ("Friction", |game, e| game.insert(e, Friction(NAN))),
        ("Restitution", |game, e| game.insert(e, Restitution(2.0))),
        ("OneWay", |game, e| game.insert(e, OneWay(Vec2::ZERO))),
        ("LinearDamping", |game, e| game.insert(e, LinearDamping(-1.0))),
        ("Forces", |game, e| [NAN, 1.0].into_iter().for_each(|x| game.edit::<Forces>(e).apply_force([x, 0.0]))),
        ("Mover", |game, e| game.insert(e, Mover::default().with_step_height(-1.0))),
        ("Joint", |game, e| game.insert(e, Joint::weld(e, e, Vec2::ZERO))),
    ];
    let run = |spoil: Spoil| {
        let mut game = Game::new();
        game.floor();
        let bad = game.spawn((disc(-20.0, 1.0), RigidBody::Dynamic, Name::new("odd one")));
        let good = game.spawn((square(0.0, 1.0), RigidBody::Dynamic, moving(3.0, 0.0)));
        game.update();
        spoil(&mut game, bad);
        game.steps(40);
        (game.get::<Transform>(good), bad, logged())
    };
    let (expected, ..) = run(|_, _| {});
    for (component, spoil) in cases {
        let (good, bad, log) = run(spoil);
        assert_eq!(good, expected, "{component}");
        let start = format!("entity {bad} (odd one) has a bad {component}: ");
        assert!(matches!(&log[..], [line] if line.starts_with(&start)), "{component}: {log:?}");
    }
}

#[test]
fn an_entity_with_a_bad_transform_is_out_of_the_world_until_it_is_mended() {
    let mut game = Game::new();
    let a = game.spawn(disc(0.0, 0.0));
    let b = game.spawn(disc(0.5, 0.0));
    let child = game.spawn((disc(5.0, 0.0), ChildOf(b)));
    for _ in 0..2 {
        game.update();
        assert_eq!((game.starts(), game.at_point(5.5, 0.0)), (vec![pair(a, b)], vec![child]));
        for _ in 0..3 {
            game.edit::<Transform>(b).translation.x = NAN;
            game.update();
        }
        assert_eq!((game.ends(), game.at_point(5.5, 0.0), logged().len()), (vec![pair(a, b)], vec![], 1));
        game.edit::<Transform>(b).translation.x = 0.5;
    }
}

#[test]
fn a_floor_with_a_bad_property_still_holds() {
    let mut game = Game::new();
    let floor = game.floor();
    game.insert(floor, (Friction(-1.0), Restitution(NAN)));
    let block = game.spawn((square(0.0, 0.5), RigidBody::Dynamic));
    game.steps(30);
    assert_near(game.position(block), [0.0, 0.5], 0.01);
    assert_eq!(logged().len(), 2);
}

#[test]
fn what_a_later_command_mends_is_not_logged() {
    let mut game = Game::weightless();
    let pellet = game.spawn((Collider::point(), RigidBody::Dynamic, moving(64.0, 0.0)));
    game.insert(pellet, Swept);
    game.update();
    assert_eq!(game.position(pellet).x, 1.0);
}

#[test]
fn bad_settings_and_a_refused_step_are_logged_once() {
    let game = Game::with(JostlePlugin::default().with_world(|world| world.iterations(0)));
    assert_eq!(logged().len(), 1);
    drop(game);

    let mut game = Game::with(JostlePlugin::default().with_world(|world| world.max_pairs(1)));
    game.insert_resource(Gravity(Vec2::NAN));
    let discs = [(); 3].map(|()| game.spawn(disc(0.0, 0.0)));
    game.steps(3);
    assert!(matches!(&logged()[..], [gravity, step] if gravity.contains("Gravity") && step.contains("max_pairs")));
    game.despawn(discs[0]);
    game.update();
    assert_eq!(game.starts(), [pair(discs[1], discs[2])]);
}

#[test]
fn a_body_still_stands_when_a_child_cannot_be_a_part_of_it() {
    let mut tiles = Tiles::new([1.0, 1.0], [1, 1], [Shape::rect([1.0, 1.0]).unwrap()]).unwrap();
    tiles.set([0, 0], Some(0)).unwrap();
    let grid = Collider::tiles(tiles);
    let cases = [
        (Collider::default(), grid.clone()),
        (Collider::default(), Collider::circle(NAN)),
        (grid, Collider::default()),
    ];
    for (index, (own, part)) in cases.into_iter().enumerate() {
        let mut game = Game::new();
        game.floor();
        let body = game.spawn((own, RigidBody::Dynamic, at(0.0, 0.5)));
        let child = game.spawn((part, at(0.0, 2.0), ChildOf(body)));
        game.steps(40);
        assert!(game.position(body).y > -0.1, "case {index}");
        let blamed = format!("entity {} ", if index < 2 { child } else { body });
        assert!(matches!(&logged()[..], [line] if line.starts_with(&blamed)), "case {index}");
    }
}

#[test]
fn a_bad_ancestor_is_blamed_once_and_so_is_a_steady_bad_force() {
    let mut game = Game::weightless();
    let level = game.spawn(at(0.0, 0.0));
    let [ball, _] = [0.0, 5.0].map(|x| game.spawn((disc(x, 0.0), RigidBody::Dynamic, ChildOf(level))));
    for _ in 0..2 {
        game.edit::<Transform>(level).translation.x = NAN;
        game.steps(2);
        assert!(matches!(&logged()[..], [line] if line.starts_with(&format!("entity {level} "))));
        game.edit::<Transform>(level).translation.x = 0.0;
        game.update();
        assert_eq!(game.at_point(0.0, 0.0), [ball]);
    }
    for _ in 0..3 {
        [1.0, NAN].into_iter().for_each(|x| game.edit::<Forces>(ball).apply_force([x, 0.0]));
        game.update();
    }
    assert_eq!(logged().len(), 1);
}
