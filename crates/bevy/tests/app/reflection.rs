use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use serde::de::DeserializeSeed;

use crate::harness::*;

#[test]
fn a_body_s_components_survive_a_scene_file() {
    let mut game = Game::weightless();
    let shape = Collider::polygon([[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]);
    let original = game.spawn((shape.clone(), RigidBody::Dynamic, Mover::top_down().with_push(3.0)));
    game.insert(original, <(Sensor, Swept, RotationLocked, ColliderDisabled, TransformInterpolation)>::default());
    game.insert(
        original,
        <(Mass, AngularInertia, CenterOfMass, LinearDamping, AngularDamping, GravityScale)>::default(),
    );
    game.insert(
        original,
        <(Friction, Restitution, RollingResistance, SurfaceSpeed, OneWay, CollisionGroup)>::default(),
    );
    game.insert(original, CollisionLayers::new(2, 4));

    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let copy = game.spawn(());
    let mut count = 0;
    for (registration, component) in registry.iter_with_data::<ReflectComponent>() {
        let path = registration.type_info().type_path();
        let Some(value) = component.reflect(game.world().entity(original)).filter(|_| path.starts_with("bevy_jostle"))
        else {
            continue;
        };
        let text = serde_json::to_string(&ReflectSerializer::new(value.as_partial_reflect(), &registry)).unwrap();
        let value = ReflectDeserializer::new(&registry).deserialize(&mut serde_json::Deserializer::from_str(&text));
        component.insert(&mut game.world_mut().entity_mut(copy), &*value.unwrap(), &registry);
        count += 1;
    }
    assert_eq!(count, 25);
    assert_eq!(game.get::<Collider>(copy), shape);
    assert_eq!((game.get::<Mover>(copy).push, game.jostle().body(copy).is_some()), (3.0, true));
}

#[test]
fn a_joint_is_reflected_and_a_scene_maps_its_bodies() {
    let mut game = Game::new();
    let [a, b, c] = [(); 3].map(|()| game.spawn(()));
    let mut joint = Joint::weld(a, b, Vec2::ZERO);
    Component::map_entities(&mut joint, &mut (a, c));
    Component::map_entities(&mut joint, &mut (b, a));
    assert_eq!([joint.body1, joint.body2], [c, a]);
    let registry = game.world().resource::<AppTypeRegistry>().read();
    assert!(registry.get_type_data::<ReflectComponent>(std::any::TypeId::of::<Joint>()).is_some());
}

#[test]
fn a_scene_maps_a_mover_s_floor() {
    let mut game = Game::new();
    let [floor, other] = [game.floor(), game.spawn(())];
    let mover = game.spawn((disc(0.0, 1.0), Mover::default(), moving(0.0, -200.0)));
    game.steps(1);
    let mut output = game.get::<MoverOutput>(mover);
    Component::map_entities(&mut output, &mut (floor, other));
    assert_eq!((output.floor, output.hits[0].collider, output.hits[0].body), (Some(other), other, other));
}

#[test]
fn an_inspector_s_edit_reaches_the_world() {
    let mut game = Game::new();
    let entity = game.spawn((disc(0.0, 0.0), Friction(0.1)));
    game.update();
    let mut friction = game.world_mut().get_reflect_mut(entity, std::any::TypeId::of::<Friction>()).unwrap();
    *friction.path_mut::<f32>(".0").unwrap() = 0.9;
    game.update();
    assert_eq!(game.jostle().body(entity).unwrap().friction(), 0.9);
}

#[test]
fn a_cloned_entity_has_a_body_of_its_own() {
    let mut game = Game::new();
    let original = game.spawn((disc(0.0, 0.0), RigidBody::Kinematic));
    game.update();
    let clone = game.world_mut().entity_mut(original).clone_and_spawn();
    game.edit::<Transform>(clone).translation.x = 5.0;
    game.update();
    assert_eq!((game.at_point(0.0, 0.0), game.at_point(5.0, 0.0)), (vec![original], vec![clone]));
}
