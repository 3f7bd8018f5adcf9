//! Runs engines in turn over one course, and checks that they agree.

use crate::engine::{Course, Engine, Entry, PEER_BATCH, Slack, Tally, is_library, is_ours};
use std::time::{Duration, Instant};

/// No peer adapts to a scene, so one that takes this long over its warm-up stops early.
const PEER_WARM_UP_SECONDS: f64 = 0.1;
/// A heat ends after so many rounds if they took so long, which keeps a report to minutes. The numbers of rounds are
/// odd, so that one is the median.
const ENDINGS: [(usize, Duration); 3] =
    [(1, Duration::from_secs(10)), (3, Duration::from_secs(1)), (5, Duration::ZERO)];
/// A peer this many times slower than the fastest library cannot be the fastest by noise, so it runs no more rounds.
const OUT_OF_REACH: f64 = 2.0;
/// A library this many times slower than the fastest is not the fastest with ten times the bodies either.
const FAR_BEHIND: f64 = 3.0;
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
        for round in 1.. {
            for at in 0..runners.len() {
                let limit = limit(&runners, &runners[at]);
                runners[at].round(turn, limit);
            }
            for at in 0..runners.len() {
                if runners[at].best() > limit(&runners, &runners[at]) {
                    runners[at].engine = None;
                }
            }
            if ENDINGS.iter().any(|&(rounds, time)| round == rounds && start.elapsed() >= time) {
                break;
            }
        }
        check(&runners, course.slack());
        Self(runners.into_iter().map(Runner::lap).collect())
    }

    /// Returns the named engine's lap, in its fastest setting.
    pub fn lap(&self, name: &str) -> Option<Lap> {
        self.fastest(|other| other == name)
    }

    pub fn fastest_library(&self) -> Option<Lap> {
        self.fastest(is_library)
    }

    /// Returns how many times as fast as the fastest library the named engine is.
    pub fn lead(&self, name: &str) -> Option<f64> {
        Some(self.fastest_library()?.mean / self.lap(name)?.mean)
    }

    /// Returns whether the named engine is a library that ran, and was far slower than the fastest.
    pub fn was_far_behind(&self, name: &str) -> bool {
        let laps = self.lap(name).zip(self.fastest_library());
        is_library(name) && laps.is_some_and(|(lap, fastest)| lap.mean > FAR_BEHIND * fastest.mean)
    }

    /// Returns the number of answers in the first frame.
    pub fn answers(&self) -> usize {
        self.0.first().map_or(0, |lap| lap.tally.count)
    }

    fn fastest(&self, among: impl Fn(&str) -> bool) -> Option<Lap> {
        self.0.iter().filter(|lap| among(lap.name)).min_by(|a, b| a.mean.total_cmp(&b.mean)).copied()
    }
}

/// Returns the seconds a frame past which the runner retires.
fn limit<C: Course>(runners: &[Runner<C>], runner: &Runner<C>) -> f64 {
    if is_ours(runner.entry.name) {
        return f64::INFINITY;
    }
    let libraries = runners.iter().filter(|runner| is_library(runner.entry.name));
    OUT_OF_REACH * libraries.map(Runner::best).fold(f64::INFINITY, f64::min)
}

/// Holds every engine against the first, on all the frames that both ran.
fn check<C>(runners: &[Runner<C>], peer_slack: Slack) {
    let Some((first, others)) = runners.split_first() else { return };
    for other in others {
        for (frame, (&found, &exact)) in other.tallies.iter().zip(&first.tallies).enumerate() {
            assert!(
                other.entry.slack.allows(found, exact)
                    || first.entry.slack.allows(exact, found)
                    || !is_ours(other.entry.name) && peer_slack.allows(found, exact),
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
        let (frames, seconds) =
            if is_ours(entry.name) { (entry.batch, f64::INFINITY) } else { (PEER_BATCH, PEER_WARM_UP_SECONDS) };
        let mut spent = 0.0;
        while runner.tallies.len() <= frames && spent < seconds {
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

    /// Gives up a first batch whose mean would pass `limit` even if its other frames took no time.
    fn round(&mut self, turn: Duration, limit: f64) {
        if self.engine.is_none() {
            return;
        }
        // The other engines have emptied the caches, which only a short frame would notice.
        if self.latest < SHORT_FRAME {
            self.frame();
        }
        let (start, first) = (Instant::now(), self.times.len());
        let mut allowance = if first == 0 { limit * self.entry.batch as f64 } else { f64::INFINITY };
        'turn: while self.times.len() == first || start.elapsed() < turn {
            for _ in 0..self.entry.batch {
                let seconds = self.frame();
                self.times.push(seconds);
                allowance -= seconds;
                if allowance < 0.0 {
                    break 'turn;
                }
            }
            allowance = f64::INFINITY;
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
        assert!(Heat::run(&0, &entries, Duration::ZERO).lead("jostle").is_some());
    }

    #[test]
    fn jostle_is_timed_in_whole_batches_after_one_of_warm_up() {
        let entry = Entry::new("jostle", engine::<0>);
        let mut runner = Runner::warm(&entry, &0).unwrap();
        assert_eq!((runner.course, runner.times.len()), (65, 0));
        runner.round(Duration::ZERO, f64::INFINITY);
        assert_eq!(runner.times.len(), 64);
    }

    #[test]
    #[should_panic = "frame 19: peer found"]
    fn one_wrong_frame_stops_the_race() {
        Heat::run(&0, &[Entry::new("jostle", engine::<10>), Entry::new("peer", engine::<0>)], Duration::ZERO);
    }
}
