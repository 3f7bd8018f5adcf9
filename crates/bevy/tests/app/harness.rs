//! An app whose every update is one fixed step, and that keeps its events and its log.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy::ecs::component::Mutable;
use bevy::ecs::schedule::{Schedules, SingleThreadedExecutor};
pub use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
pub use bevy_jostle::prelude::*;

/// Bevy's default fixed step.
pub const DT: f32 = 1.0 / 64.0;

pub struct Game(App);

#[derive(Resource)]
struct Kept<M>(Vec<M>);

fn keep<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Kept::<M>(Vec::new()));
    app.add_systems(Last, |mut messages: MessageReader<M>, mut kept: ResMut<Kept<M>>| {
        kept.0.extend(messages.read().cloned());
    });
}

thread_local! {
    static LOG: RefCell<Vec<String>> = RefCell::default();
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target() == "bevy_jostle"
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            LOG.with_borrow_mut(|log| log.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// Returns what this test has logged since the last call.
pub fn logged() -> Vec<String> {
    LOG.take()
}

impl Game {
    pub fn new() -> Self {
        Self::with(JostlePlugin::default())
    }

    pub fn weightless() -> Self {
        Self::with(JostlePlugin::default().with_world(|world| world.gravity(Vec2::ZERO)))
    }

    pub fn with(plugin: JostlePlugin) -> Self {
        _ = log::set_logger(&Logger);
        log::set_max_level(log::LevelFilter::Warn);
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, plugin));
        keep::<CollisionStart>(&mut app);
        keep::<CollisionEnd>(&mut app);
        keep::<SweptHit>(&mut app);
        keep::<Impact>(&mut app);
        keep::<JointBroken>(&mut app);
        // The log is kept by thread.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let mut game = Self(app);
        game.set_frame_time(DT);
        // The first update only starts the clock.
        game.update();
        game
    }

    pub fn set_frame_time(&mut self, seconds: f32) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds)));
    }

    pub fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn despawn(&mut self, entity: Entity) {
        self.world_mut().despawn(entity);
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.world_mut().entity_mut(entity).remove::<B>();
    }

    /// Spawns a static floor whose top is at y = 0.
    pub fn floor(&mut self) -> Entity {
        self.spawn((RigidBody::Static, Collider::rectangle(200.0, 1.0), at(0.0, -0.5)))
    }

    pub fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        self.world().get::<T>(entity).unwrap().clone()
    }

    pub fn edit<T: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, T> {
        self.world_mut().get_mut::<T>(entity).unwrap()
    }

    /// Returns the position in the world, as Bevy's own propagation has it.
    pub fn position(&self, entity: Entity) -> Vec2 {
        self.get::<GlobalTransform>(entity).translation().xy()
    }

    pub fn velocity(&self, entity: Entity) -> Vec2 {
        self.get::<LinearVelocity>(entity).0
    }

    pub fn jostle(&self) -> &JostleWorld {
        self.world().resource()
    }

    pub fn at_point(&self, x: f32, y: f32) -> Vec<Entity> {
        self.jostle().query().at_point([x, y]).collect()
    }

    /// Returns the messages since the last call.
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Kept<M>>().0)
    }

    pub fn starts(&mut self) -> Vec<[Entity; 2]> {
        self.take::<CollisionStart>().iter().map(|start| pair(start.collider1, start.collider2)).collect()
    }

    pub fn ends(&mut self) -> Vec<[Entity; 2]> {
        self.take::<CollisionEnd>().iter().map(|end| pair(end.collider1, end.collider2)).collect()
    }
}

impl Deref for Game {
    type Target = App;

    fn deref(&self) -> &App {
        &self.0
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut App {
        &mut self.0
    }
}

/// No test may log what it does not expect.
impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(logged(), [""; 0]);
        }
    }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn disc(x: f32, y: f32) -> (Collider, Transform) {
    (Collider::circle(0.5), at(x, y))
}

pub fn square(x: f32, y: f32) -> (Collider, Transform) {
    (Collider::rectangle(1.0, 1.0), at(x, y))
}

pub fn moving(x: f32, y: f32) -> LinearVelocity {
    LinearVelocity(Vec2::new(x, y))
}

pub fn pair(a: Entity, b: Entity) -> [Entity; 2] {
    [a.min(b), a.max(b)]
}

#[track_caller]
pub fn assert_near(actual: Vec2, expected: [f32; 2], tolerance: f32) {
    assert!(actual.distance(expected.into()) <= tolerance, "{actual} is not within {tolerance} of {expected:?}");
}
