//! Times a frame of one fixed step, for 10,000 entities: in a bare world, with the plugin, and with Avian.
//!
//! The contenders take turns in short bursts, so that they share the machine's moods. A plugin's cost is its app's
//! frame less that of the same app with no plugin, whose own system moves the same entities.

mod apps;
mod scene;

use std::time::Instant;

use bevy::prelude::App;

use scene::{Motion, Scene};

const WARM_UP: usize = 40;
const BURSTS: usize = 15;
/// Long enough to hold the frames in which a world renews its list of pairs.
const FRAMES: usize = 16;

/// Runs a frame, and returns how many collisions started in it.
type Contender = Box<dyn FnMut() -> usize>;

fn of_app(mut app: App) -> Contender {
    app.finish();
    app.cleanup();
    // The first update only starts the clock.
    app.update();
    Box::new(move || {
        app.update();
        std::mem::take(&mut app.world_mut().resource_mut::<apps::Starts>().0)
    })
}

/// Returns each contender's median burst in microseconds a frame, and its count of starts.
fn race(contenders: &mut [Contender]) -> Vec<(f64, usize)> {
    let mut results = vec![(Vec::new(), 0); contenders.len()];
    contenders.iter_mut().for_each(|frame| (0..WARM_UP).for_each(|_| _ = frame()));
    for _ in 0..BURSTS {
        for (frame, (times, starts)) in contenders.iter_mut().zip(&mut results) {
            let start = Instant::now();
            *starts += (0..FRAMES).map(|_| frame()).sum::<usize>();
            times.push(start.elapsed().as_secs_f64() * 1e6 / FRAMES as f64);
        }
    }
    let median = |(mut times, starts): (Vec<f64>, usize)| {
        times.sort_by(f64::total_cmp);
        (times[BURSTS / 2], starts)
    };
    results.into_iter().map(median).collect()
}

fn main() {
    let names: Vec<_> = std::env::args().skip(1).collect();
    println!("| Scene | Bare world | App alone | Plugin | Plugin / bare | Avian | Starts: jostle, Avian |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for motion in Motion::ALL {
        if !names.is_empty() && !names.contains(&format!("{motion:?}")) {
            continue;
        }
        let scene = Scene::new(motion);
        let mut contenders = vec![scene.bare(), of_app(apps::alone(&scene)), of_app(apps::jostle(&scene))];
        #[cfg(feature = "avian")]
        contenders.push(of_app(apps::avian(&scene)));
        let results = race(&mut contenders);
        let [(bare, bare_starts), (alone, _), (with_plugin, starts), ..] = results[..] else { return };
        assert_eq!(starts, bare_starts, "the plugin and the bare world must do the same work");
        let plugin = with_plugin - alone;
        let (avian, avian_starts) = results.get(3).map_or((f64::NAN, 0), |&(time, starts)| (time - alone, starts));
        println!(
            "| {motion:?} | {bare:.1} | {alone:.1} | {plugin:.1} | {:.2} | {avian:.0} | {starts}, {avian_starts} |",
            plugin / bare
        );
    }
}
