//! What it takes to enter a race.

use jostle_scenes::{Form, Item, Scene};

/// Long enough for jostle to adapt to a scene's motion, and a multiple of the periods of its upkeep.
pub const OUR_BATCH: usize = 64;
/// The peers' trees are rebuilt every tenth frame, unless an entry says otherwise.
pub const PEER_BATCH: usize = 10;

/// What one frame found: how many answers, and the sum of their depths or distances.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

    /// Box2D reports the depths of clipped manifold points.
    pub const CLIPPED: Self = Self { sum: 5e-2, ..Self::ROUNDING };

    pub fn allows(self, found: Tally, exact: Tally) -> bool {
        found.count.abs_diff(exact.count) as f64 <= 4.0 + self.count * exact.count as f64
            && (found.sum - exact.sum).abs() <= 0.01 + self.sum * exact.sum
    }
}

/// The input of a race, frame by frame. Each engine runs on its own copy.
pub trait Course: Clone {
    /// Moves on by one frame. It is not timed.
    fn advance(&mut self);

    /// What any peer is allowed on this course, if that is more than its own slack.
    fn slack(&self) -> Slack {
        Slack::ROUNDING
    }
}

impl Course for Scene {
    fn advance(&mut self) {
        self.advance();
    }

    fn slack(&self) -> Slack {
        if self.items().iter().any(needs_box2d) { Slack::CLIPPED } else { Slack::ROUNDING }
    }
}

/// Returns whether the peers that only find candidate pairs borrow Box2D's exact tests for the item.
pub fn needs_box2d(item: &Item) -> bool {
    matches!(item.form, Form::Capsule { .. } | Form::Polygon { .. })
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
    /// Frames are timed this many at a time, so that upkeep which recurs counts in full.
    pub batch: usize,
}

impl<C> Entry<C> {
    pub fn new(name: &'static str, start: fn(&C) -> Started<C>) -> Self {
        Self { name, start, slack: Slack::ROUNDING, batch: if is_ours(name) { OUR_BATCH } else { PEER_BATCH } }
    }
}

pub fn is_ours(name: &str) -> bool {
    name.starts_with("jostle")
}

/// Returns whether the engine is one that a user could pick instead of jostle.
pub fn is_library(name: &str) -> bool {
    !is_ours(name) && name != "hand-grid"
}
