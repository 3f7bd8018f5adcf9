//! Plays the example to its end.

#[path = "../../platformer/src/game.rs"]
mod game;

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;

use crate::harness::*;
use game::{COINS, Controls, Player, Score};

#[test]
fn every_coin_can_be_collected() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, game::plugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
    let bot = |player: Single<(&Transform, &MoverOutput), With<Player>>,
               mut controls: ResMut<Controls>,
               mut is_up: Local<bool>| {
        let (transform, output) = *player;
        let Vec3 { x, y, .. } = transform.translation;
        // Run to the lift, jump until it is underfoot, and jump off at the top.
        *is_up |= y > 105.0;
        let goal = if *is_up { 330.0 } else { 540.0 };
        controls.run = ((goal - x) / 10.0).clamp(-1.0, 1.0);
        controls.jump =
            output.on_wall || *is_up && x > 500.0 || y < -230.0 && (x > 520.0 || (145.0..160.0).contains(&x));
    };
    app.add_systems(Update, bot);
    let has_won = (0..64 * 20).any(|_| {
        app.update();
        app.world().resource::<Score>().0 == COINS.len()
    });
    let mut left = app.world_mut().query_filtered::<&Transform, Or<(With<Sensor>, With<Player>)>>();
    assert!(has_won, "{:?}", left.iter(app.world()).map(|transform| transform.translation).collect::<Vec<_>>());
}
