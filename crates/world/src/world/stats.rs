//! Counters and times for a step.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

/// A part of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Applying gravity, and pushing dynamic bodies apart.
    Respond,
    /// Moving bodies by their velocity and spin.
    Move,
    /// Testing the paths of swept bodies.
    Sweep,
    /// Finding the pairs whose bounds overlap.
    FindPairs,
    /// Sorting those pairs, testing them exactly and comparing the contacts with the last frame's.
    TestPairs,
    /// Setting aside the bodies that have stopped moving, and listing the pairs for the steps to come.
    Settle,
}

const STAGES: [Stage; 6] =
    [Stage::Respond, Stage::Move, Stage::Sweep, Stage::FindPairs, Stage::TestPairs, Stage::Settle];

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Respond => "respond",
            Self::Move => "move",
            Self::Sweep => "sweep",
            Self::FindPairs => "find pairs",
            Self::TestPairs => "test pairs",
            Self::Settle => "settle",
        })
    }
}

/// How much work the latest step did. It is for profiling: unlike a frame, it may differ between machines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub(crate) bodies: usize,
    pub(crate) active: usize,
    pub(crate) pairs: usize,
    pub(crate) contacts: usize,
    pub(crate) times: [Duration; STAGES.len()],
}

impl Stats {
    /// Returns how many bodies the world held.
    pub fn bodies(&self) -> usize {
        self.bodies
    }

    /// Returns how many bodies the step looked at. The others were still, and kept their contacts.
    pub fn active(&self) -> usize {
        self.active
    }

    /// Returns how many pairs got an exact test.
    pub fn pairs(&self) -> usize {
        self.pairs
    }

    /// Returns how many contacts the frame has.
    pub fn contacts(&self) -> usize {
        self.contacts
    }

    /// Yields the time of each stage, which is zero unless the world has a [`clock`](crate::WorldBuilder::clock).
    pub fn stage_times(&self) -> impl Iterator<Item = (Stage, Duration)> + use<> {
        STAGES.into_iter().zip(self.times)
    }
}

/// Tells the time since some fixed moment. The user gives it, since `Instant` panics on the web.
#[derive(Clone)]
pub(crate) struct Clock(pub Arc<dyn Fn() -> Duration + Send + Sync + RefUnwindSafe>);

impl fmt::Debug for Clock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Clock")
    }
}

/// Times the stages of one step.
pub(crate) struct Stopwatch {
    clock: Option<Clock>,
    last: Duration,
    pub times: [Duration; STAGES.len()],
}

impl Stopwatch {
    pub fn start(clock: Option<Clock>) -> Self {
        Self { last: clock.as_ref().map_or(Duration::ZERO, |clock| clock.0()), clock, times: Default::default() }
    }

    /// Charges the time since the last call to `stage`.
    pub fn finished(&mut self, stage: Stage) {
        if let Some(Clock(clock)) = &self.clock {
            let now = clock();
            let time = &mut self.times[stage as usize];
            *time = time.saturating_add(now.saturating_sub(self.last));
            self.last = now;
        }
    }
}
