use bevy_jostle::jostle::{self, Body, Shape};

use crate::harness::*;

#[test]
fn a_pile_moves_to_the_bit_as_in_a_bare_world() {
    let mut game = Game::new();
    let mut bare = jostle::World::builder().gravity([0.0, -9.81]).build().unwrap();
    game.floor();
    bare.insert(Body::new(Shape::rect([200.0, 1.0]).unwrap()).at([0.0, -0.5]).fixed().with_friction(0.5)).unwrap();
    let boxes = (0..12).map(|index| {
        let [x, y] = [0.3 * (index % 3) as f32, 1.0 + 1.2 * index as f32];
        let body = Body::new(Shape::rect([1.0, 1.0]).unwrap()).at([x, y]).rigid(1.0).with_friction(0.5);
        (game.spawn((square(x, y), RigidBody::Dynamic)), bare.insert(body).unwrap())
    });
    let boxes: Vec<_> = boxes.collect();
    // Enough that stand still for the moved ones to be looked up one by one, once most sleep.
    (0..30).for_each(|index| _ = game.spawn((square(index as f32, -9.0), RigidBody::Static)));
    for _ in 0..400 {
        game.update();
        bare.step(DT).unwrap();
        for &(entity, id) in &boxes {
            let body = bare.body(id).unwrap();
            assert_eq!((game.position(entity), game.velocity(entity)), (body.position(), body.velocity()));
            assert_eq!(game.get::<AngularVelocity>(entity).0, body.spin());
            assert_near((game.get::<Transform>(entity).rotation * Vec3::X).xy(), body.pose().rotation().into(), 1e-5);
        }
    }
}

#[test]
fn each_property_reaches_the_body_and_removing_it_brings_back_the_default() {
    let mut game = Game::new();
    let entity = game.spawn((Collider::rectangle(2.0, 3.0), RigidBody::Dynamic));
    let read = |game: &Game| {
        let body = game.jostle().body(entity).unwrap();
        let material = [body.friction(), body.restitution(), body.rolling_resistance(), body.surface_speed()];
        let mass = (body.mass(), body.inertia(), body.center_of_mass(), body.damping(), body.gravity_scale());
        (material, mass, body.layers(), body.group(), body.one_way(), [body.is_sensor(), body.is_swept()])
    };
    let defaults = read(&game);
    assert_eq!((defaults.0[0], defaults.1.0), (0.5, Some(6.0)));

    type Material = (Friction, Restitution, RollingResistance, SurfaceSpeed);
    type Weight = (Mass, AngularInertia, CenterOfMass, LinearDamping, AngularDamping, GravityScale);
    type Pairing = (CollisionLayers, CollisionGroup, OneWay, Sensor, Swept);
    game.insert(entity, <(Material, Weight, Pairing)>::default());
    game.update();
    game.edit::<Friction>(entity).0 = 0.1;
    game.edit::<Restitution>(entity).0 = 0.2;
    game.edit::<RollingResistance>(entity).0 = 0.3;
    game.edit::<SurfaceSpeed>(entity).0 = 0.4;
    game.edit::<Mass>(entity).0 = 5.0;
    game.edit::<AngularInertia>(entity).0 = 6.0;
    game.edit::<CenterOfMass>(entity).0 = Vec2::X;
    game.edit::<LinearDamping>(entity).0 = 7.0;
    game.edit::<AngularDamping>(entity).0 = 8.0;
    game.edit::<GravityScale>(entity).0 = 9.0;
    *game.edit(entity) = CollisionLayers::new(2, 4);
    game.edit::<CollisionGroup>(entity).0 = 3;
    game.edit::<OneWay>(entity).0 = Vec2::X;
    game.update();
    let mass = (Some(5.0), Some(6.0), Vec2::X, (7.0, 8.0), 9.0);
    assert_eq!(read(&game), ([0.1, 0.2, 0.3, 0.4], mass, (2, 4), 3, Some(Vec2::X), [true, true]));

    game.remove::<(Material, Weight, Pairing)>(entity);
    assert_eq!(read(&game), defaults);
    game.insert(entity, RotationLocked);
    assert!(!game.jostle().body(entity).unwrap().is_rigid());
}

#[test]
fn an_edit_to_any_one_property_is_noticed() {
    fn check<T: Component<Mutability = bevy::ecs::component::Mutable> + Default>(value: T) {
        let mut game = Game::weightless();
        let entity = game.spawn((square(0.0, 0.0), RigidBody::Dynamic, T::default()));
        game.update();
        let before = game.jostle().body(entity).unwrap().to_body();
        *game.edit(entity) = value;
        game.update();
        assert_ne!(game.jostle().body(entity).unwrap().to_body(), before, "{}", std::any::type_name::<T>());
    }
    check(Friction(0.1));
    check(Restitution(0.1));
    check(RollingResistance(0.1));
    check(SurfaceSpeed(0.1));
    check(Mass(0.1));
    check(AngularInertia(0.1));
    check(CenterOfMass(Vec2::X));
    check(LinearDamping(0.1));
    check(AngularDamping(0.1));
    check(GravityScale(0.1));
    check(CollisionLayers::NONE);
    check(CollisionGroup(1));
    check(OneWay(Vec2::X));
}

#[test]
fn forces_act_once_and_impulses_add_to_a_velocity_set_with_them() {
    let mut game = Game::weightless();
    let entity = game.spawn((disc(0.0, 0.0), RigidBody::Dynamic, Mass(2.0), AngularInertia(4.0)));
    game.edit::<Forces>(entity).apply_impulse([4.0, 0.0]);
    *game.edit(entity) = moving(1.0, 0.0);
    game.steps(3);
    assert_eq!(game.velocity(entity), Vec2::new(3.0, 0.0));

    game.edit::<Forces>(entity).apply_force([0.0, 128.0]);
    game.edit::<Forces>(entity).apply_torque(256.0);
    game.steps(3);
    assert_near(game.velocity(entity), [3.0, 1.0], 1e-5);
    assert!((game.get::<AngularVelocity>(entity).0 - 1.0).abs() < 1e-5);

    let point = game.position(entity) + Vec2::X;
    game.edit::<Forces>(entity).apply_impulse_at([0.0, 4.0], point);
    game.update();
    assert!((game.get::<AngularVelocity>(entity).0 - 2.0).abs() < 1e-5);
}

#[test]
fn a_velocity_that_a_wall_takes_is_written_back_though_nothing_moved() {
    let mut game = Game::new();
    (0..40).for_each(|index| _ = game.spawn((square(index as f32, -0.5), RigidBody::Static)));
    let block = game.spawn((square(5.0, 0.5), RigidBody::Dynamic, RotationLocked));
    game.steps(80);
    *game.edit(block) = moving(0.0, -0.1);
    game.update();
    assert_near(game.velocity(block), [0.0, 0.0], 1e-4);
}

#[test]
fn a_platform_that_is_moved_by_its_transform_carries_a_crate() {
    let mut game = Game::new();
    let platform = game.spawn((Collider::rectangle(8.0, 1.0), at(0.0, -0.5), Friction(1.0)));
    let block = game.spawn((square(0.0, 0.5), RigidBody::Dynamic));
    for _ in 0..64 {
        game.edit::<Transform>(platform).translation.x += DT;
        game.update();
    }
    assert_near(game.velocity(block), [1.0, 0.0], 0.01);
}

#[test]
fn writing_a_swept_dynamic_body_s_transform_takes_it_over_a_wall() {
    let mut game = Game::weightless();
    game.spawn((square(5.0, 0.0), RigidBody::Static));
    let ball = game.spawn((disc(0.0, 0.0), RigidBody::Dynamic, Swept));
    game.update();
    game.edit::<Transform>(ball).translation.x = 10.0;
    game.update();
    assert_eq!(game.position(ball).x, 10.0);
    *game.edit(ball) = moving(-9000.0, 0.0);
    game.update();
    assert_near(game.position(ball), [6.0, 0.0], 0.01);
}

#[test]
fn a_body_with_no_collider_or_a_disabled_one_falls_through_everything() {
    let mut game = Game::new();
    game.floor();
    let bare = game.spawn((RigidBody::Dynamic, at(0.0, 1.0)));
    let ghost = game.spawn((RigidBody::Dynamic, disc(5.0, 1.0), ColliderDisabled));
    game.steps(64);
    assert!(game.position(bare).y < -3.0 && game.position(ghost).y < -3.0 && game.starts().is_empty());
}
