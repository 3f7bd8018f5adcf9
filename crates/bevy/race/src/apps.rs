//! The same scene in an app with no physics, with jostle and with Avian. Each reads the starts and ends as messages.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};

use crate::scene::{DT, Motion, RADIUS, Scene};

#[derive(Resource, Default)]
pub struct Starts(pub usize);

#[derive(Component)]
struct Drift(Vec2);

fn drift(mut discs: Query<(&mut Transform, &Drift)>) {
    for (mut transform, drift) in &mut discs {
        transform.translation += (drift.0 * DT).extend(0.0);
    }
}

fn count<Start: Message, End: Message>(
    mut starts: MessageReader<Start>,
    mut ends: MessageReader<End>,
    mut count: ResMut<Starts>,
) {
    count.0 += starts.read().map(std::hint::black_box).count();
    ends.read().for_each(|end| _ = std::hint::black_box(end));
}

/// It leaves out Bevy's transform propagation, which a game pays for with or without physics.
fn base() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)))
        .init_resource::<Starts>()
        .add_systems(FixedUpdate, drift);
    app
}

fn spawn(app: &mut App, scene: &Scene, equip: impl Fn(&mut EntityWorldMut, Vec2)) {
    let level = (scene.motion == Motion::Nested).then(|| app.world_mut().spawn(Transform::IDENTITY).id());
    for &(position, velocity) in &scene.discs {
        let mut entity = app.world_mut().spawn(Transform::from_translation(position.extend(0.0)));
        if let Some(level) = level {
            entity.insert(ChildOf(level));
        }
        if scene.motion == Motion::Transform {
            entity.insert(Drift(velocity));
        }
        equip(&mut entity, velocity);
    }
}

pub fn alone(scene: &Scene) -> App {
    let mut app = base();
    spawn(&mut app, scene, |_, _| {});
    app
}

pub fn jostle(scene: &Scene) -> App {
    use bevy_jostle::prelude::*;

    let mut app = base();
    let plugin = JostlePlugin::default();
    app.add_plugins(if scene.motion == Motion::StillEased { plugin.interpolate_all() } else { plugin })
        .insert_resource(Gravity::ZERO);
    app.add_systems(Update, count::<CollisionStart, CollisionEnd>);
    spawn(&mut app, scene, |entity, velocity| {
        let collider = Collider::circle(RADIUS);
        match scene.motion {
            Motion::Transform => entity.insert(collider),
            Motion::Dynamic => {
                entity.insert((collider, RigidBody::Dynamic, LinearVelocity(velocity), Mass(1.0), Restitution(1.0)))
            }
            _ => entity.insert((collider, RigidBody::Kinematic, LinearVelocity(velocity))),
        };
    });
    app
}

/// Where nothing is dynamic, Avian gets sensors and one substep, which spare it the solver. What is still is static.
#[cfg(feature = "avian")]
pub fn avian(scene: &Scene) -> App {
    use avian2d::prelude::*;

    let mut app = base();
    app.add_plugins(PhysicsPlugins::default()).insert_resource(Gravity::ZERO);
    app.init_resource::<bevy::transform::systems::StaticTransformOptimizations>();
    if scene.motion != Motion::Dynamic {
        app.insert_resource(SubstepCount(1));
    }
    app.add_systems(Update, count::<CollisionStart, CollisionEnd>);
    spawn(&mut app, scene, |entity, velocity| {
        let collider = (Collider::circle(RADIUS), CollisionEventsEnabled);
        match scene.motion {
            Motion::Transform => entity.insert((collider, RigidBody::Kinematic, Sensor)),
            Motion::Dynamic => {
                entity.insert((collider, RigidBody::Dynamic, LinearVelocity(velocity), Restitution::new(1.0)))
            }
            _ if velocity == Vec2::ZERO => entity.insert((collider, RigidBody::Static)),
            _ => entity.insert((collider, RigidBody::Kinematic, Sensor, LinearVelocity(velocity))),
        };
    });
    app
}
