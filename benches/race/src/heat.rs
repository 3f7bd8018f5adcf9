//! Runs engines in turn over one course, and checks that they agree.

use crate::engine::{Course, Engine, Entry, Tally, is_library};
use std::time::{Duration, Instant};

/// Frames that are not timed, after the first. An engine that takes over `WARM_UP_SECONDS` for them stops early.
const WARM_UP: usize = 16;
const WARM_UP_SECONDS: f64 = 0.25;
/// Odd numbers, so that one round is the median. The fewer are run if they take `LONG_HEAT`.
const ROUNDS: [usize; 2] = [3, 5];
/// Keeps a whole report to minutes.
const LONG_HEAT: Duration = Duration::from_secs(3);
/// Rounds are whole batches, so that upkeep done every tenth frame counts in full.
const BATCH: usize = 10;
/// A peer this many times slower than the fastest library cannot be the fastest by noise, so it runs no more rounds.
const OUT_OF_REACH: f64 = 2.0;
/// Filling the caches takes about a hundredth of this many seconds.
const SHORT_FRAME: f64 = 0.05;

/// One engine's result. Times are seconds a frame.
#[derive(Clone, Copy)]
pub struct Lap {
    pub name: &'static str,
    /// The mean of the median round.
    pub mean: f64,
    /// The slowest in a hundred of all timed frames, or the slowest if there were fewer.
    pub p99: f64,
    /// What the first frame found.
    pub tally: Tally,
}

/// Every engine's result on one course.
#[derive(Clone, Default)]
pub struct Heat(Vec<Lap>);

impl Heat {
    /// Runs the entries in rounds of at least `turn` each, so that a noisy machine slows all alike.
    ///
    /// # Panics
    /// If on any frame two engines differ by more than their slack.
    pub fn run<'a, C: Course + 'a>(
        course: &C,
        entries: impl IntoIterator<Item = &'a Entry<C>>,
        turn: Duration,
    ) -> Self {
        let mut runners: Vec<_> = entries.into_iter().filter_map(|entry| Runner::warm(entry, course)).collect();
        let start = Instant::now();
        for round in 0..ROUNDS[1] {
            if round == ROUNDS[0] && start.elapsed() > LONG_HEAT {
                break;
            }
            runners.iter_mut().for_each(|runner| runner.round(turn));
            let libraries = runners.iter().filter(|runner| is_library(runner.entry.name));
            let fastest = libraries.map(Runner::best).fold(f64::INFINITY, f64::min);
            for runner in runners.iter_mut().filter(|runner| !runner.entry.name.starts_with("jostle")) {
                if runner.best() > OUT_OF_REACH * fastest {
                    runner.engine = None;
                }
            }
        }
        check(&runners);
        Self(runners.into_iter().map(Runner::lap).collect())
    }

    /// Returns the named engine's lap, in its fastest setting.
    pub fn lap(&self, name: &str) -> Option<Lap> {
        self.fastest(|other| other == name)
    }

    pub fn fastest_library(&self) -> Option<Lap> {
        self.fastest(is_library)
    }

    /// Returns how many times as fast as the fastest library jostle is.
    pub fn lead(&self) -> Option<f64> {
        Some(self.fastest_library()?.mean / self.lap("jostle")?.mean)
    }

    /// Returns the number of answers in the first frame.
    pub fn answers(&self) -> usize {
        self.0.first().map_or(0, |lap| lap.tally.count)
    }

    fn fastest(&self, among: impl Fn(&str) -> bool) -> Option<Lap> {
        self.0.iter().filter(|lap| among(lap.name)).min_by(|a, b| a.mean.total_cmp(&b.mean)).copied()
    }
}

/// Holds every engine against the first, on all the frames that both ran.
fn check<C>(runners: &[Runner<C>]) {
    let Some((first, others)) = runners.split_first() else { return };
    for other in others {
        for (frame, (&found, &exact)) in other.tallies.iter().zip(&first.tallies).enumerate() {
            assert!(
                other.entry.slack.allows(found, exact) || first.entry.slack.allows(exact, found),
                "frame {frame}: {} found {found:?}, but {} found {exact:?}",
                other.entry.name,
                first.entry.name,
            );
        }
    }
}

struct Runner<'a, C> {
    entry: &'a Entry<C>,
    /// `None` once it has retired.
    engine: Option<Box<dyn Engine<C>>>,
    course: C,
    /// Of every frame, timed or not.
    tallies: Vec<Tally>,
    latest: f64,
    times: Vec<f64>,
    means: Vec<f64>,
}

impl<'a, C: Course> Runner<'a, C> {
    fn warm(entry: &'a Entry<C>, course: &C) -> Option<Self> {
        let engine = Some((entry.start)(course)?);
        let mut runner =
            Self { entry, engine, course: course.clone(), tallies: vec![], latest: 0.0, times: vec![], means: vec![] };
        runner.frame();
        let mut spent = 0.0;
        while runner.tallies.len() <= WARM_UP && spent < WARM_UP_SECONDS {
            spent += runner.frame();
        }
        Some(runner)
    }

    fn frame(&mut self) -> f64 {
        let engine = self.engine.as_mut().expect("a retired engine runs no frames");
        self.course.advance();
        let start = Instant::now();
        let tally = engine.frame(&self.course);
        let seconds = start.elapsed().as_secs_f64();
        self.tallies.push(tally);
        self.latest = seconds;
        seconds
    }

    fn round(&mut self, turn: Duration) {
        if self.engine.is_none() {
            return;
        }
        // The other engines have emptied the caches, which only a short frame would notice.
        if self.latest < SHORT_FRAME {
            self.frame();
        }
        let (start, first) = (Instant::now(), self.times.len());
        while self.times.len() == first || start.elapsed() < turn {
            for _ in 0..BATCH {
                let seconds = self.frame();
                self.times.push(seconds);
            }
        }
        let round = &self.times[first..];
        self.means.push(round.iter().sum::<f64>() / round.len() as f64);
    }

    fn best(&self) -> f64 {
        self.means.iter().copied().fold(f64::INFINITY, f64::min)
    }

    fn lap(mut self) -> Lap {
        let (mean, p99) = (percentile(&mut self.means, 50), percentile(&mut self.times, 99));
        Lap { name: self.entry.name, mean, p99, tally: self.tallies[0] }
    }
}

/// Returns the least value that `percent` of the values do not exceed.
pub fn percentile(values: &mut [f64], percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent).div_ceil(100) - 1]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Started;

    /// Counts its frames.
    impl Course for u32 {
        fn advance(&mut self) {
            *self += 1;
        }
    }

    /// Finds 1,000 contacts, and `LOST` fewer on one frame.
    fn engine<const LOST: usize>(_: &u32) -> Started<u32> {
        Some(Box::new(|&frame: &u32| Tally { count: if frame == 20 { 1000 - LOST } else { 1000 }, sum: 1.0 }))
    }

    #[test]
    fn rounding_may_drop_a_contact() {
        let entries = [Entry::new("jostle", engine::<0>), Entry::new("peer", engine::<1>)];
        assert!(Heat::run(&0, &entries, Duration::ZERO).lead().is_some());
    }

    #[test]
    #[should_panic = "frame 19: peer found"]
    fn one_wrong_frame_stops_the_race() {
        Heat::run(&0, &[Entry::new("jostle", engine::<10>), Entry::new("peer", engine::<0>)], Duration::ZERO);
    }
}
