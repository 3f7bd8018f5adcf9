//! Collect the coins. The arrows run, space jumps, and down drops through a platform. It is drawn by gizmos alone.

mod game;

use bevy::prelude::*;
use bevy_jostle::prelude::*;

use game::{COINS, Controls, Score};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, game::plugin, JostleGizmosPlugin))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(RunFixedMainLoop, read_keys.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .add_systems(Update, show_score.run_if(resource_changed::<Score>))
        .run()
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    controls.run = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    controls.jump |= keys.just_pressed(KeyCode::Space);
    controls.duck = keys.pressed(KeyCode::ArrowDown);
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    window.title = format!("{} of {} coins. Arrows run and drop, space jumps", score.0, COINS.len());
}
