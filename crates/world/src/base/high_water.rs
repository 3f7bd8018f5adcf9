//! Tells when scratch buffers have long been far too large.

/// Buffers are given back once they have held this many times what is now needed.
const EXCESS: usize = 8;

/// A high-water mark: the most bodies or pairs that any step has had since the buffers were last given back.
///
/// The load must stay low for `PERIOD` steps. Buffers that never held more than `LEAST` are too small to matter.
#[derive(Default)]
pub(crate) struct HighWater<const PERIOD: usize, const LEAST: usize> {
    since_release: usize,
    quiet_steps: usize,
}

impl<const PERIOD: usize, const LEAST: usize> HighWater<PERIOD, LEAST> {
    /// Notes a step's load, and returns whether the buffers should now be given back.
    pub fn is_excessive(&mut self, load: usize) -> bool {
        self.since_release = self.since_release.max(load);
        let is_quiet = self.since_release > LEAST.max(EXCESS.saturating_mul(load));
        self.quiet_steps = if is_quiet { self.quiet_steps + 1 } else { 0 };
        let is_due = self.quiet_steps == PERIOD;
        if is_due {
            *self = Self::default();
        }
        is_due
    }
}
