//! Where jostle's frame goes, with no other engine running.

use crate::contacts::ours::{VALID, read};
use crate::contacts::scene;
use crate::engine::OUR_BATCH;
use jostle::WorldBuilder;
use jostle_scenes::{DT, Kind, Mirror};
use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Whole batches are timed until this has passed.
const LEAST_TIME: Duration = Duration::from_millis(200);

/// Mean seconds a frame.
#[derive(Default)]
pub struct Profile {
    /// Handing over the scene's changes.
    pub set: f64,
    pub step: f64,
    /// Reading contacts and events.
    pub read: f64,
    /// The parts of `step`, if the world has a clock.
    pub stages: Vec<(String, f64)>,
}

pub fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

impl Profile {
    pub fn measure(builder: WorldBuilder, kind: Kind, size: usize) -> Self {
        let (mut world, mut scene) = (builder.build().expect(VALID), scene(kind, size));
        let mut mirror = Mirror::new(&mut world, &scene).expect(VALID);
        let mut frame = |total: &mut Self| {
            scene.advance();
            timed(&mut total.set, || mirror.follow(&mut world, &scene).expect(VALID));
            let frame = timed(&mut total.step, || world.step(DT).expect(VALID));
            black_box(timed(&mut total.read, || read(&frame)));
            for (at, (stage, time)) in world.stats().stage_times().enumerate() {
                if at == total.stages.len() {
                    total.stages.push((stage.to_string(), 0.0));
                }
                total.stages[at].1 += time.as_secs_f64();
            }
        };
        (0..=OUR_BATCH).for_each(|_| frame(&mut Self::default()));
        let mut total = Self::default();
        let mut frames = 0;
        let start = Instant::now();
        while start.elapsed() < LEAST_TIME {
            (0..OUR_BATCH).for_each(|_| frame(&mut total));
            frames += OUR_BATCH;
        }
        let stages = total.stages.iter_mut().map(|stage| &mut stage.1);
        stages.chain([&mut total.set, &mut total.step, &mut total.read]).for_each(|sum| *sum /= frames as f64);
        total
    }

    pub fn frame(&self) -> f64 {
        self.set + self.step + self.read
    }
}

fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *seconds += start.elapsed().as_secs_f64();
    result
}
