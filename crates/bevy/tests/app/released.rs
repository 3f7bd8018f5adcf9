//! Components as a release wrote them to a scene, which every later one must open. The file may never change.

use bevy::reflect::serde::ReflectDeserializer;
use bevy_jostle::jostle::{Shape, Tiles};
use serde::de::DeserializeSeed;
use serde_json::Value;

use crate::harness::*;

/// The entities that the file lists, in order.
fn spawn_all(game: &mut Game) -> Vec<Entity> {
    let mut tiles = Tiles::new([1.0, 2.0], [3, 4], [Shape::rect([1.0, 2.0]).unwrap()]).unwrap();
    tiles.set([2, 1], Some(0)).unwrap();
    let mover = Mover::default().with_max_slope(0.5).with_step_height(0.25).with_snap(0.125).with_skin(0.0625);
    let mut entities = vec![
        game.spawn((
            (Collider::polygon([[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]), RigidBody::Dynamic, CollisionLayers::new(2, !4)),
            (Sensor, Swept, RotationLocked, ColliderDisabled, TransformInterpolation),
            (LinearVelocity(Vec2::new(1.0, 2.0)), AngularVelocity(3.0), Mass(4.0), AngularInertia(5.0)),
            (CenterOfMass(Vec2::new(6.0, 7.0)), LinearDamping(8.0), AngularDamping(9.0), GravityScale(10.0)),
            (Friction(11.0), Restitution(0.75), RollingResistance(12.0), SurfaceSpeed(13.0)),
            (OneWay(Vec2::X), CollisionGroup(14)),
        )),
        game.spawn((Collider::tiles(tiles), RigidBody::Static)),
        game.spawn((Collider::capsule(0.5, 1.0), mover.with_drop_through(true).with_mask(6).with_push(3.0))),
    ];
    let [a, b] = [1000, 1001].map(|index| Entity::from_raw_u32(index).unwrap());
    let joints = [
        Joint::revolute(a, b, [1.0, 2.0]).with_limits(-1.0, 2.0).with_motor(3.0, 4.0).with_spring(5.0, 0.5),
        Joint::prismatic(a, b, [1.0, 2.0], [3.0, 4.0]).with_contacts(true),
        Joint::wheel(a, b, [1.0, 2.0], [3.0, 4.0]),
        Joint::distance(a, b, [1.0, 2.0], [3.0, 4.0]),
        Joint::weld(a, b, [1.0, 2.0]),
        Joint::target(a, [1.0, 2.0], [3.0, 4.0]),
    ];
    entities.extend(joints.map(|joint| game.spawn(joint.with_break_force(99.0))));
    entities
}

#[test]
fn released_components_still_load() {
    let mut game = Game::new();
    let entities = spawn_all(&mut game);
    let registry = game.world().resource::<AppTypeRegistry>().read();
    let file: Vec<Vec<Value>> = serde_json::from_str(include_str!("../fixtures/components.json")).unwrap();
    assert_eq!((file.len(), file[0].len()), (entities.len(), 23));
    for (entity, components) in entities.into_iter().zip(file) {
        for saved in components {
            let loaded = ReflectDeserializer::new(&registry).deserialize(&saved).unwrap();
            let kind = loaded.get_represented_type_info().unwrap().type_id();
            let component = registry.get_type_data::<ReflectComponent>(kind).unwrap();
            let expected = component.reflect(game.world().entity(entity)).unwrap();
            let from_reflect = registry.get_type_data::<ReflectFromReflect>(kind).unwrap();
            let loaded = from_reflect.from_reflect(&*loaded).unwrap();
            // Not every component can be compared, and not every one prints all that it holds.
            assert_ne!(loaded.reflect_partial_eq(expected), Some(false), "{saved}");
            assert_eq!(format!("{loaded:?}"), format!("{expected:?}"), "{saved}");
        }
    }
}
