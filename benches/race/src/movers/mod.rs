//! Characters that run and jump through a level of tiles, each moved by the engine's character controller.

mod level;
mod ours;
#[cfg(feature = "peers")]
mod rapier;

use crate::engine::{Course, Entry, Tally};
use crate::versus::Versus;
use jostle_scenes::{DT, Random};
use level::Level;
use std::rc::Rc;
use std::time::Duration;

/// Half the width and half the height of a character, in tiles.
const HALF: [f32; 2] = [0.4, 0.8];
const GRAVITY: f32 = -30.0;
/// A jump clears a little over two tiles.
const JUMP_SPEED: f32 = 12.0;
const RUN_SPEEDS: [f32; 2] = [3.0, 8.0];
/// The mean number of frames between a character's turns, and between its presses of the jump button.
const PATIENCE: [f32; 2] = [180.0, 120.0];

/// Engines soon part ways on where each character is, but must keep them all in the level, and about as many on foot.
#[cfg(feature = "peers")]
const SLACK: crate::engine::Slack = crate::engine::Slack { count: 0.0, sum: 0.2 };

#[derive(Clone, Copy, PartialEq)]
enum Figure {
    Box,
    Capsule,
}

#[derive(Clone, Copy)]
struct Input {
    run: f32,
    jump: bool,
}

#[derive(Clone)]
pub struct Movers {
    level: Rc<Level>,
    figure: Figure,
    starts: Vec<[f32; 2]>,
    inputs: Vec<Input>,
    random: Random,
}

impl Movers {
    fn new(count: usize, figure: Figure, has_ramps: bool) -> Self {
        let mut random = Random::new(5);
        let level = Level::new(has_ramps, &mut random);
        let starts = (0..count).map(|_| level.free_place(&mut random)).collect();
        let input = |at| Input { run: random.range(RUN_SPEEDS[0], RUN_SPEEDS[1]) * [1.0, -1.0][at % 2], jump: false };
        Self { level: level.into(), figure, starts, inputs: (0..count).map(input).collect(), random }
    }
}

impl Course for Movers {
    fn advance(&mut self) {
        for input in &mut self.inputs {
            let [turns, jumps] = PATIENCE.map(|frames| self.random.range(0.0, frames) < 1.0);
            *input = Input { run: if turns { -input.run } else { input.run }, jump: jumps };
        }
    }
}

/// What a game keeps for each character.
#[derive(Clone, Copy, Default)]
struct Gait {
    rise: f32,
    on_floor: bool,
}

impl Gait {
    /// Returns the translation that the character wants in this frame.
    fn wish(&mut self, input: Input) -> [f32; 2] {
        self.rise = if input.jump && self.on_floor { JUMP_SPEED } else { self.rise + GRAVITY * DT };
        [input.run * DT, self.rise * DT]
    }

    /// Counts the character if it is still in the open, and adds 1 for that and 1 more if it is on foot.
    fn end(&mut self, level: &Level, position: [f32; 2], on_floor: bool, tally: &mut Tally) {
        self.on_floor = on_floor && self.rise <= 0.0;
        self.rise = if self.on_floor { 0.0 } else { self.rise };
        if level.is_open(position) {
            tally.add(1.0 + f32::from(self.on_floor));
        }
    }
}

/// Times one move of every character, in milliseconds. They do not meet each other.
pub fn table(sizes: &[usize]) -> String {
    let entries = vec![
        Entry::new("jostle", ours::on_a_grid),
        Entry::new("jostle-bodies", ours::on_bodies),
        #[cfg(feature = "peers")]
        Entry { slack: SLACK, ..Entry::new("rapier", rapier::on_tiles) },
        #[cfg(feature = "peers")]
        Entry { slack: SLACK, ..Entry::new("rapier", rapier::on_merged_rows) },
        #[cfg(feature = "peers")]
        Entry { slack: SLACK, ..Entry::new("rapier", rapier::on_outlines) },
    ];
    let mut table = Versus::new(&["level", "shape", "movers"], entries, Duration::from_millis(20));
    for &size in sizes {
        for (has_ramps, level) in [(false, "blocks"), (true, "ramps")] {
            for (figure, shape) in [(Figure::Box, "box"), (Figure::Capsule, "capsule")] {
                table.race(&[level, shape], &Movers::new(size, figure, has_ramps), 1e3);
            }
        }
    }
    table.finish()
}
