//! Sums over a run of steps.

use jostle::Frame;
use std::fmt;
use std::time::Duration;

#[derive(Default)]
pub struct Totals {
    steps: u64,
    contacts: u64,
    began: u64,
    ended: u64,
    time: Duration,
}

impl Totals {
    pub const TITLES: &str = "    contacts       began       ended    time (ms)";

    pub fn add(&mut self, frame: &Frame, time: Duration) {
        self.steps += 1;
        self.contacts += frame.contacts().count() as u64;
        self.began += frame.began().count() as u64;
        self.ended += frame.ended().count() as u64;
        self.time += time;
    }

    pub fn seconds_per_step(&self) -> f64 {
        self.time.as_secs_f64() / self.steps as f64
    }
}

/// The means, in columns under [`Totals::TITLES`].
impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for total in [self.contacts, self.began, self.ended] {
            write!(f, "{:>12.1}", total as f64 / self.steps as f64)?;
        }
        write!(f, "{:>13.3}", self.seconds_per_step() * 1e3)
    }
}
