//! What it takes to enter a race.

/// What one frame found: how many answers, and the sum of their depths or distances.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub count: usize,
    pub sum: f64,
}

impl Tally {
    pub fn add(&mut self, value: f32) {
        self.count += 1;
        self.sum += f64::from(value);
    }
}

/// The share by which an engine's tally may differ from an exact one.
#[derive(Clone, Copy)]
pub struct Slack {
    pub count: f64,
    pub sum: f64,
}

impl Slack {
    /// Rounding may add or drop a few contacts of almost no depth, so the sums must agree closer than the counts.
    pub const ROUNDING: Self = Self { count: 2e-3, sum: 1e-4 };

    pub fn allows(self, found: Tally, exact: Tally) -> bool {
        found.count.abs_diff(exact.count) as f64 <= 4.0 + self.count * exact.count as f64
            && (found.sum - exact.sum).abs() <= 0.01 + self.sum * exact.sum
    }
}

/// The input of a race, frame by frame. Each engine runs on its own copy.
pub trait Course: Clone {
    /// Moves on by one frame. It is not timed.
    fn advance(&mut self);
}

impl Course for jostle_scenes::Scene {
    fn advance(&mut self) {
        self.advance();
    }
}

pub trait Engine<C> {
    /// Does all that a user pays for in a frame: takes what changed, finds every answer, and reads each once.
    fn frame(&mut self, course: &C) -> Tally;

    /// The bytes that it holds outside Rust's allocator.
    fn foreign_bytes(&self) -> usize {
        0
    }
}

impl<C, F: FnMut(&C) -> Tally> Engine<C> for F {
    fn frame(&mut self, course: &C) -> Tally {
        self(course)
    }
}

/// An engine ready for its first frame, or `None` if it does not suit the course.
pub type Started<C> = Option<Box<dyn Engine<C>>>;

/// One way of using an engine. Entries that share a name are rival settings, and the fastest stands for them all.
pub struct Entry<C> {
    pub name: &'static str,
    pub start: fn(&C) -> Started<C>,
    pub slack: Slack,
}

impl<C> Entry<C> {
    pub fn new(name: &'static str, start: fn(&C) -> Started<C>) -> Self {
        Self { name, start, slack: Slack::ROUNDING }
    }
}

/// Returns whether the engine is one that a user could pick instead of jostle.
pub fn is_library(name: &str) -> bool {
    !name.starts_with("jostle") && name != "hand-grid"
}
