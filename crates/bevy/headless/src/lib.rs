//! Bevy's small crates under the paths of the `bevy` crate, which takes several times as long to build.

pub use {
    bevy_app as app, bevy_ecs as ecs, bevy_math as math, bevy_reflect as reflect, bevy_time as time,
    bevy_transform as transform,
};

pub mod prelude {
    use bevy_app::ScheduleRunnerPlugin;
    pub use bevy_app::prelude::*;
    pub use bevy_ecs::prelude::*;
    pub use bevy_math::prelude::*;
    pub use bevy_reflect::prelude::*;
    pub use bevy_time::prelude::*;
    pub use bevy_transform::prelude::*;

    /// Bevy's group of this name, but for its frame counter.
    pub struct MinimalPlugins;

    impl Plugin for MinimalPlugins {
        fn build(&self, app: &mut App) {
            app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, ScheduleRunnerPlugin::default()));
        }
    }
}
