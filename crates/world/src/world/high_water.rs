//! Tells when the scratch buffers have long been far too large.

/// How many steps the load must stay low for: a few seconds of a game.
const PERIOD: usize = 256;
/// Buffers are given back once they have held this many times what is now needed.
const EXCESS: usize = 8;
/// Those for fewer bodies and pairs than this take under a megabyte, and are kept.
const LEAST: usize = 4096;

/// The most bodies and pairs that a step has had to deal with.
#[derive(Default)]
pub(super) struct HighWater {
    since_release: usize,
    in_period: usize,
    steps: usize,
}

impl HighWater {
    /// Notes a step's load, and returns whether the buffers should be given back.
    pub fn is_excessive(&mut self, load: usize) -> bool {
        self.since_release = self.since_release.max(load);
        self.in_period = self.in_period.max(load);
        self.steps = (self.steps + 1) % PERIOD;
        self.steps == 0 && self.since_release > LEAST.max(EXCESS.saturating_mul(std::mem::take(&mut self.in_period)))
    }
}
