//! jostle's own benchmarks. `benches/race` compares it with other engines.

mod narrow;
mod queries;
mod rollback;
mod step;
mod tiles;

use criterion::{Criterion, criterion_group, criterion_main};
use jostle::{BroadPhase, World};
use jostle_scenes::{DT, Kind, Mirror, Scene};
use std::time::Duration;

/// Nothing here is bad input.
const VALID: &str = "the benchmark is valid";
const BROAD_PHASES: [(&str, BroadPhase); 2] =
    [("grid", BroadPhase::Grid), ("sweep-and-prune", BroadPhase::SweepAndPrune)];

/// A world that follows a scene, and has been stepped until its buffers are warm.
struct Running {
    world: World,
    scene: Scene,
    mirror: Mirror,
}

impl Running {
    fn new(kind: Kind, bodies: usize, broad_phase: BroadPhase) -> Self {
        let mut world = World::builder().broad_phase(broad_phase).build().expect(VALID);
        let scene = Scene::new(kind, bodies, 1);
        let mut running = Self { mirror: Mirror::new(&mut world, &scene).expect(VALID), world, scene };
        for _ in 0..16 {
            running.scene.advance();
            running.step();
        }
        running
    }

    /// Hands over the scene's changes, steps, and returns the number of contacts.
    fn step(&mut self) -> usize {
        self.mirror.follow(&mut self.world, &self.scene).expect(VALID);
        self.world.step(DT).expect(VALID).contacts().count()
    }
}

criterion_group! {
    name = benches;
    // Shorter than criterion's default, so that all of them take about two minutes.
    config = Criterion::default().warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1)).sample_size(20);
    targets = narrow::pairs, step::scaling, step::fixed_tiles, step::many_parts, queries::ray_length, rollback::clone_from,
        tiles::editing, tiles::asking
}
criterion_main!(benches);
