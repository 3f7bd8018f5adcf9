//! The game itself, which needs no window. Lengths are in pixels.

use bevy::prelude::*;
use bevy_jostle::prelude::*;

const GRAVITY: f32 = 1800.0;
const RUN_SPEED: f32 = 280.0;
const JUMP_SPEED: f32 = 680.0;
const LIFT_SPEED: f32 = 90.0;
const START: Vec2 = Vec2::new(-560.0, -220.0);
pub const COINS: [[f32; 2]; 5] = [[-440.0, -270.0], [-170.0, -210.0], [170.0, -230.0], [540.0, -240.0], [330.0, 130.0]];

/// What the player asks for. A jump waits here until a fixed step takes it.
#[derive(Resource, Default)]
pub struct Controls {
    pub run: f32,
    pub jump: bool,
    pub duck: bool,
}

#[derive(Resource, Default)]
pub struct Score(pub usize);

#[derive(Component)]
pub struct Player;

#[derive(Component)]
struct Lift;

pub fn plugin(app: &mut App) {
    app.add_plugins(JostlePlugin::default().interpolate_all())
        .insert_resource(Gravity(Vec2::NEG_Y * GRAVITY))
        .init_resource::<Controls>()
        .init_resource::<Score>()
        .add_systems(Startup, (spawn_level, spawn_toys))
        .add_systems(FixedUpdate, (steer, turn_lift));
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

fn spawn_level(mut commands: Commands) {
    let mover = Mover::default().with_step_height(10.0).with_push(5e6);
    commands.spawn((Player, Collider::capsule(14.0, 20.0), mover, at(START.x, START.y)));

    let hill = [[-380.0, -300.0], [-220.0, -240.0], [-100.0, -240.0], [-100.0, -300.0]];
    commands.spawn((
        RigidBody::Static,
        children![
            (Collider::rectangle(1240.0, 40.0), at(0.0, -320.0)),
            (Collider::rectangle(20.0, 680.0), at(-630.0, 0.0)),
            (Collider::rectangle(20.0, 680.0), at(630.0, 0.0)),
            Collider::polygon(hill),
            (Collider::rectangle(220.0, 10.0), OneWay::default(), at(340.0, 90.0)),
            (Collider::rectangle(220.0, 10.0), OneWay::default(), at(50.0, 10.0)),
        ],
    ));
    let velocity = LinearVelocity(Vec2::Y * LIFT_SPEED);
    commands.spawn((
        Lift,
        RigidBody::Kinematic,
        Collider::rectangle(140.0, 10.0),
        OneWay::default(),
        velocity,
        at(540.0, -200.0),
    ));

    for [x, y] in COINS {
        commands.spawn((Collider::circle(10.0), Sensor, at(x, y))).observe(collect);
    }
}

fn spawn_toys(mut commands: Commands) {
    for (x, y) in [(20.0, 28.0), (62.0, 28.0), (41.0, 66.0)] {
        commands.spawn((RigidBody::Dynamic, Collider::rectangle(36.0, 36.0), at(x, y + 8.0)));
    }
    commands.spawn((
        RigidBody::Dynamic,
        Collider::circle(18.0),
        Restitution(0.7),
        AngularDamping(1.0),
        at(-130.0, 100.0),
    ));
    // One body, made of its children.
    commands.spawn((
        RigidBody::Dynamic,
        at(120.0, 80.0),
        children![Collider::rectangle(50.0, 10.0), (Collider::rectangle(16.0, 34.0), at(20.0, 0.0))],
    ));

    let mut last = commands.spawn((RigidBody::Static, at(-330.0, 260.0))).id();
    let mut anchor = Vec2::ZERO;
    for index in 0..7 {
        let link = (Collider::rectangle(30.0, 8.0), at(-315.0 + 30.0 * index as f32, 260.0));
        let link = commands.spawn((RigidBody::Dynamic, link)).id();
        commands.spawn(Joint::revolute(last, link, anchor));
        last = link;
        anchor = Vec2::new(15.0, 0.0);
    }
}

fn steer(
    mut controls: ResMut<Controls>,
    player: Single<(&mut LinearVelocity, &mut Mover, &MoverOutput), With<Player>>,
    time: Res<Time>,
) {
    let (mut velocity, mut mover, output) = player.into_inner();
    velocity.x = controls.run * RUN_SPEED;
    velocity.y -= GRAVITY * time.delta_secs();
    if std::mem::take(&mut controls.jump) && output.on_floor {
        velocity.y = JUMP_SPEED + output.floor_velocity.y.max(0.0);
    }
    mover.drop_through = controls.duck;
}

fn turn_lift(lift: Single<(&Transform, &mut LinearVelocity), With<Lift>>) {
    let (transform, mut velocity) = lift.into_inner();
    if transform.translation.y > 90.0 {
        velocity.y = -LIFT_SPEED;
    } else if transform.translation.y < -240.0 {
        velocity.y = LIFT_SPEED;
    }
}

fn collect(
    start: On<CollisionStart>,
    players: Query<(), With<Player>>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    if players.contains(start.collider2) {
        score.0 += 1;
        commands.entity(start.collider1).despawn();
    }
}
