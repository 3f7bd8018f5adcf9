//! Leaves out an engine that would take too long or too much memory, without running it at that size.

use crate::engine::{Course, Entry};
use crate::heap;
use std::time::Instant;

/// Every engine can afford this many bodies.
const SMALL: usize = 10_000;
/// A second is sixty times a game's whole frame.
const MAX_SECONDS: f64 = 1.0;
const MAX_BYTES: f64 = 2e9;
/// The first frame builds the index, and the fastest of the others is taken.
const FRAMES: usize = 4;

/// Runs the entry at a hundredth and a tenth of `size`, and returns whether the same growth stays within the limits.
pub fn can_finish<C: Course>(entry: &Entry<C>, size: usize, course: impl Fn(usize) -> C) -> bool {
    if size <= SMALL {
        return true;
    }
    let (Some(small), Some(large)) = (cost(entry, course(size / 100)), cost(entry, course(size / 10))) else {
        return true;
    };
    let foretell = |small: f64, large: f64| large * (large / small).max(10.0);
    foretell(small.seconds, large.seconds) <= MAX_SECONDS && foretell(small.bytes, large.bytes) <= MAX_BYTES
}

struct Cost {
    seconds: f64,
    bytes: f64,
}

fn cost<C: Course>(entry: &Entry<C>, mut course: C) -> Option<Cost> {
    let (seconds, bytes) = heap::peak(|| {
        let mut engine = (entry.start)(&course)?;
        let frame = |_| {
            course.advance();
            let start = Instant::now();
            engine.frame(&course);
            start.elapsed().as_secs_f64()
        };
        (0..FRAMES).map(frame).reduce(f64::min)
    });
    Some(Cost { seconds: seconds?, bytes: bytes as f64 })
}
