//! A step, stage by stage.

mod advance;
mod compare;
mod journal;
mod rest;
mod sort_pairs;
mod test_pairs;

use crate::broad::{Exclusions, Overflow, PairFinder, Request};
use crate::buffer::exactly;
use crate::error::{Error, check_not_negative};
use crate::frame::page::{ContactList, PAGE_BITS, Page};
use crate::frame::{Findings, Frame, FramePool, Reborn};
use crate::response::{Solver, Tick};
use crate::stats::{Stage, Stats, Stopwatch};
use crate::sweep::Sweeper;
use crate::{BodyId, World, crew};
use journal::Journal;
pub(crate) use rest::Rest;
use sort_pairs::PairSorter;
use test_pairs::PairTester;

/// Waking another thread takes about as long as testing this many pairs.
const PAIRS_WORTH_SHARING: usize = 8192;

/// The buffers that the stages reuse.
#[derive(Default)]
pub(crate) struct Workshop {
    journal: Journal,
    solver: Solver,
    out_of_range: Vec<BodyId>,
    sweeper: Sweeper,
    finder: PairFinder,
    benches: Vec<Bench>,
    frames: FramePool,
    reborn: Reborn,
    pub mover: crate::mover::MoverBench,
}

/// One thread's buffers for filling a page.
#[derive(Default)]
struct Bench {
    sorter: PairSorter,
    tester: PairTester,
    fresh: ContactList,
    doubtful: Vec<u32>,
}

impl World {
    /// Moves the bodies on by `dt` seconds, and returns what touches what afterwards. `step(0.0)` only detects.
    ///
    /// It is refused if `dt` is negative or not finite, or if more than [`max_pairs`](Self::max_pairs) pairs that count
    /// have overlapping bounds. Then nothing has changed.
    pub fn step(&mut self, dt: f32) -> Result<Frame, Error> {
        check_not_negative("dt", dt)?;
        let mut watch = Stopwatch::start(self.settings.clock.clone());
        self.bodies.activity.purge();
        self.workshop.0.journal.record(&self.bodies);

        let tick = Tick::new(dt, self.settings.gravity);
        self.workshop.0.solver.respond(&mut self.bodies, &self.frame, &self.links, tick);
        watch.finished(Stage::Respond);

        advance::advance(&mut self.bodies, dt, &mut self.workshop.0.out_of_range);
        watch.finished(Stage::Move);

        let Workshop { solver, sweeper, out_of_range, .. } = &mut self.workshop.0;
        sweeper.prepare(&self.bodies);
        solver.block(&mut self.bodies, sweeper, &self.frame.0.hits, out_of_range, tick);
        advance::halt(&mut self.bodies, out_of_range);
        watch.finished(Stage::Sweep);

        let Ok(pairs) = self.find_pairs() else {
            self.workshop.0.journal.restore(&mut self.bodies);
            // Its buffers have grown to hold the limit.
            self.workshop.0.finder = PairFinder::default();
            return Err(Error::TooManyPairs { max_pairs: self.settings.max_pairs });
        };
        watch.finished(Stage::FindPairs);

        self.workshop.0.sweeper.list_hits(&self.bodies, &self.frame.0.hits);
        watch.finished(Stage::Sweep);

        self.frame = self.test_pairs(pairs);
        watch.finished(Stage::TestPairs);

        self.workshop.0.solver.commit(&self.bodies, &self.frame, &mut self.links);
        self.bodies.turned.clear();
        watch.finished(Stage::Respond);

        let active = self.bodies.activity.awake().len();
        self.rest.settle(&mut self.bodies, pairs, &self.settings, &mut self.workshop.0.finder);
        watch.finished(Stage::Settle);

        self.stats =
            Stats { bodies: self.len(), active, pairs, contacts: self.frame.contacts().len(), times: watch.times };
        Ok(self.frame.clone())
    }

    /// Finds the pairs that may overlap and have an awake body, and returns how many there are.
    fn find_pairs(&mut self) -> Result<usize, Overflow> {
        // The quick search may overcount, so only an exact one over all bodies can refuse a step.
        self.search(false).or_else(|Overflow| {
            self.rest.wake_all(&mut self.bodies.activity);
            self.search(true)
        })
    }

    fn search(&mut self, exact: bool) -> Result<usize, Overflow> {
        let activity = &self.bodies.activity;
        self.workshop.0.finder.find(Request {
            items: self.bodies.items(),
            awake: activity.awake(),
            resting: self
                .rest
                .index(activity)
                .map(|index| (index, (index.len() > activity.resting()).then_some(activity.states()))),
            exclusions: match (self.bodies.census.none_is_picky(), activity.fixed_may_be_awake()) {
                (true, false) => Exclusions::None,
                (true, true) => Exclusions::Fixed(self.bodies.fixed()),
                (false, _) => Exclusions::Any,
            },
            exact,
            limit: self.settings.max_pairs.checked_sub(self.rest.hidden_pairs()).ok_or(Overflow)?,
            settings: &self.settings,
        })
    }

    /// Makes the frame. Each page's pairs are sorted, tested and compared in one go, while they are in the cache.
    fn test_pairs(&mut self, pairs: usize) -> Frame {
        let (bodies, before, width) = (&self.bodies, &*self.frame.0, self.settings.width);
        let Workshop { out_of_range, sweeper, finder, benches, frames, reborn, .. } = &mut self.workshop.0;
        frames.release_labels();
        let labels = self.labels.publish(bodies, before.labels(), reborn);
        let (found, no_contacts) = (finder.found(), ContactList::default());
        let fill_page = |bench: &mut Bench, (number, page): (usize, &mut Page)| {
            let old = before.pages.get(number).map_or(&no_contacts, |page| &page.contacts);
            let pairs = bench.sorter.sort(width, found, number);
            if let Some(doubtful) = compare::list_doubtful(old, &bodies.activity, &mut bench.doubtful) {
                bench.tester.test(width, bodies, pairs, &mut bench.fresh);
                compare::carry_over(old, doubtful, &bench.fresh, reborn, page);
            } else {
                bench.tester.test(width, bodies, pairs, &mut page.contacts);
                compare::list_events(old.slots(), page.contacts.slots(), reborn, &mut page.events);
            }
        };
        frames.make(|findings: &mut Findings| {
            let page_count = bodies.slot_count().div_ceil(1 << PAGE_BITS);
            findings.pages.truncate(page_count);
            let pages = exactly(&mut findings.pages, page_count).iter_mut().enumerate();
            crew::run(benches, pages, pairs + self.stats.contacts / 8 > PAIRS_WORTH_SHARING, fill_page);
            (findings.labels, findings.labels_before) = (Some(labels.clone()), before.labels.clone());
            findings.out_of_range.clone_from(out_of_range);
            sweeper.copy_hits(&mut findings.hits);
        })
    }
}
