//! The plugin and its system sets.

use bevy_app::{App, FixedFirst, FixedPostUpdate, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_time::Time;
use bevy_transform::TransformSystems;
use jostle::WorldBuilder;

use crate::prelude::*;
use crate::{interpolation, step, sync};

/// Keeps a [`jostle::World`] in step with the entities. By default it steps in `FixedPostUpdate`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_jostle::prelude::*;
/// App::new()
///     .add_plugins((MinimalPlugins, JostlePlugin::default().with_world(|world| world.iterations(8)).interpolate_all()))
///     .insert_resource(Gravity(Vec2::new(0.0, -900.0)));
/// ```
#[derive(Clone, Debug)]
pub struct JostlePlugin {
    schedule: InternedScheduleLabel,
    builder: WorldBuilder,
    interpolates_all: bool,
}

/// The stages of a step, which run in this order in the plugin's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JostleSystems {
    /// Reads what has changed in the components.
    Prepare,
    /// Steps the world by `Time`'s delta, and slides the movers. Give it a run condition to pause the simulation alone.
    Step,
    /// Writes the transforms and velocities that changed, and then sends the events.
    Writeback,
    /// Eases the transforms that have [`TransformInterpolation`]. Unlike the others, it runs once a frame, in
    /// `RunFixedMainLoop` just after the fixed steps.
    Interpolate,
}

/// The acceleration of dynamic bodies. The default, 9.81 downward, suits metres; a game in pixels wants far more.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_jostle"]
pub struct Gravity(pub Vec2);

impl Gravity {
    /// No gravity, for a view from above.
    pub const ZERO: Self = Self(Vec2::ZERO);
}

impl Default for Gravity {
    fn default() -> Self {
        Self(Vec2::new(0.0, -9.81))
    }
}

impl JostlePlugin {
    /// Returns a plugin that steps in this schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        let builder = jostle::World::builder().gravity(Gravity::default().0);
        Self { schedule: schedule.intern(), builder, interpolates_all: false }
    }

    /// Changes the world's settings. A gravity that is set here is the first value of [`Gravity`], unless you insert one.
    #[must_use]
    pub fn with_world(self, configure: impl FnOnce(WorldBuilder) -> WorldBuilder) -> Self {
        Self { builder: configure(self.builder), ..self }
    }

    /// Gives a [`TransformInterpolation`] to every entity with a [`LinearVelocity`], and so to every [`RigidBody`] and
    /// [`Mover`]. Add the plugin before spawning any.
    #[must_use]
    pub fn interpolate_all(self) -> Self {
        Self { interpolates_all: true, ..self }
    }

    fn world(&self) -> jostle::World {
        self.builder.clone().build().unwrap_or_else(|error| {
            log::error!(target: "bevy_jostle", "the world has its default settings, since one was bad: {error}");
            Self::default().builder.build().unwrap_or_default()
        })
    }
}

impl Default for JostlePlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl Plugin for JostlePlugin {
    fn build(&self, app: &mut App) {
        let world = self.world();
        app.world_mut().get_resource_or_insert_with(|| Gravity(world.gravity()));
        app.insert_resource(JostleWorld { world: Box::new(world), ..JostleWorld::default() }).init_resource::<Time>();
        if self.interpolates_all
            && let Err(error) = app.try_register_required_components::<LinearVelocity, TransformInterpolation>()
        {
            log::error!(target: "bevy_jostle", "`interpolate_all` has no effect: {error}");
        }
        sync::install(app.world_mut());

        app.add_message::<CollisionStart>()
            .add_message::<CollisionEnd>()
            .add_message::<SweptHit>()
            .add_message::<Impact>()
            .add_message::<JointBroken>();
        register_types(app);

        let stages = (JostleSystems::Prepare, JostleSystems::Step, JostleSystems::Writeback);
        app.configure_sets(self.schedule, stages.chain().before(TransformSystems::Propagate));
        app.add_systems(
            self.schedule,
            (
                sync::prepare.in_set(JostleSystems::Prepare),
                step::step.in_set(JostleSystems::Step),
                sync::write_back.in_set(JostleSystems::Writeback),
            ),
        );
        app.add_systems(FixedFirst, interpolation::restore).add_systems(
            RunFixedMainLoop,
            (
                sync_bodies.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                interpolation::ease
                    .in_set(JostleSystems::Interpolate)
                    .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            ),
        );
    }
}

fn register_types(app: &mut App) {
    macro_rules! register {
        ($($name:ty),*) => { $(app.register_type::<$name>();)* };
    }
    register!(Collider, RigidBody, CollisionLayers, CollisionGroup, Sensor, Swept, RotationLocked, ColliderDisabled);
    register!(LinearVelocity, AngularVelocity, Mass, AngularInertia, CenterOfMass, LinearDamping, AngularDamping);
    register!(GravityScale, Friction, Restitution, RollingResistance, SurfaceSpeed, OneWay, Forces, Gravity);
    register!(Mover, MoverOutput, Joint, TransformInterpolation);
    register!(CollisionStart, CollisionEnd, SweptHit, Impact, JointBroken);
}
