//! The kept pair list: a Verlet list whose margins follow each body's predicted path.
//!
//! The list holds every pair whose paths meet within the next so many steps, sorted, with the steps in which they do.
//! While a body stays within its path's box, its pairs need no search. One that escapes is searched for as any other, and
//! probes the grid of the paths. The next list is built over the last steps of this one, so that no step is slow.

mod build;
mod forecast;
mod page;
mod paths;

use super::Request;
use super::index::{Index, Workspace};
use super::sink::{Check, Search};
use super::still::StillIndex;
use crate::base::{BitSet, Slot, parallel_for, work};
use build::Build;
use forecast::{Density, Forecast};
pub(super) use page::ListPage;
pub(super) use paths::Paths;

/// How many steps pass from predicting the paths to using their list.
const LEAD: usize = 12;
/// Fewer moving bodies than this are as quick to search for as to sample and check.
const FEWEST: usize = 512;
/// A list is dropped once one in this many of its bodies is off its path, and replaced early at half of that.
const MOST_ESCAPES: usize = 6;
/// How many steps pass before a plan is sought again, at the least and at the most.
const WAITS: [usize; 2] = [8, 1024];
/// While no list would pay, that is looked into this often: in under one step in a hundred.
const REVIEW: usize = 128;
/// What the exact test of a pair takes, in the units of a forecast: among circles, and among any shapes.
const TEST_COSTS: [f32; 2] = [5.0, 10.0];

#[derive(Default)]
struct List {
    paths: Paths,
    /// Over the boxes that the paths sweep.
    index: Index,
    pages: Vec<ListPage>,
}

#[derive(Default)]
pub(super) struct Kept {
    list: List,
    /// How many steps have used the list, if it is in use.
    age: Option<usize>,
    /// The bodies that are within their paths in this step.
    on_path: BitSet,
    build: Build,
    forecast: Forecast,
    density: Density,
    /// How many steps must pass before the next plan, and how many did after the last failure.
    wait: usize,
    back_off: usize,
}

/// What a step's search for the bodies with no path showed.
#[derive(Clone, Copy, Default)]
pub(super) struct Searched {
    pub bodies: usize,
    pub formed: usize,
    pub kept: usize,
    /// Whether one index for all was too slow for their layers, as that of a list would be.
    pub by_class: bool,
}

impl Kept {
    pub fn pages(&self) -> &[ListPage] {
        if self.age.is_some() { &self.list.pages } else { &[] }
    }

    pub fn age(&self) -> u32 {
        self.age.unwrap_or(0) as u32
    }

    pub fn len(&self) -> usize {
        self.pages().iter().map(ListPage::len).sum()
    }

    pub fn on_path(&self) -> &BitSet {
        &self.on_path
    }

    /// Returns whether a list is in use or being built.
    pub fn is_busy(&self) -> bool {
        self.age.is_some() || self.build.is_running()
    }

    /// Gives up the list and the one being built.
    pub fn stop(&mut self) {
        work::count(|work| work.lists_abandoned += usize::from(self.is_busy()));
        self.age = None;
        self.on_path.clear();
        self.build.cancel();
    }

    /// Gives them up before they have paid, and waits longer each time before trying again.
    pub fn fail(&mut self) {
        if self.is_busy() {
            self.back_off = (2 * self.back_off).clamp(WAITS[0], WAITS[1]);
            self.wait = self.back_off;
        }
        self.stop();
    }

    /// Is [`fail`](Self::fail) for a world that is being overwritten.
    pub fn start_over(&mut self) {
        self.fail();
        self.forecast.forget();
    }

    /// Begins a step: takes up the next list if it is due, and finds who is on their path.
    ///
    /// Returns whether it took up one that was built against the next still index, which must then be taken up too.
    pub fn begin_step(&mut self, request: &Request<'_>) -> bool {
        self.build.note_replaced(request.replaced);
        let adopts_stills = match self.build.take(request, &mut self.list) {
            Some((replaced, against_next)) => {
                self.age = Some(0);
                Self::forget(&mut self.list, replaced);
                against_next
            }
            None => {
                self.age = self.age.map(|age| age + 1).filter(|&age| age < self.list.paths.steps);
                if self.age.is_some() {
                    Self::forget(&mut self.list, request.replaced);
                }
                false
            }
        };
        let Some(age) = self.age else {
            self.on_path.clear();
            return false;
        };
        self.list.paths.check(request, age, &mut self.on_path);
        work::count(|work| work.escapes += self.list.paths.members.len() - self.on_path.len());
        // Searching for so many, and probing with them, would cost more than searching for all.
        if MOST_ESCAPES * (self.list.paths.members.len() - self.on_path.len()) > self.list.paths.members.len() {
            self.fail();
        }
        work::count(|work| work.pairs_kept += self.len());
        adopts_stills
    }

    /// Finds the pairs of one of `slots` and a body that is on its path.
    pub fn probe(&self, search: &Search<'_>, slots: &[Slot], workspace: &mut Workspace) {
        if self.age.is_some() && !slots.is_empty() {
            self.list.index.probe(
                &Search { members: Some(&self.on_path), check: Check::Bounds, ..*search },
                slots,
                workspace,
            );
        }
    }

    /// Ends a step: goes on with the next list, or plans one.
    ///
    /// `moving` are the bodies that are not still. `next_stills` is the still index that waits to be taken up, if any.
    pub fn end_step(
        &mut self,
        request: &Request<'_>,
        (moving, searched): (&BitSet, Searched),
        stills: StillIndex<'_>,
        next_stills: Option<StillIndex<'_>>,
    ) {
        let population = searched.bodies + self.on_path.len();
        if population < FEWEST || request.method != super::BroadPhase::Grid {
            self.forecast.forget();
            return self.stop();
        }
        self.forecast.record(request, moving, population);
        if self.build.is_running() {
            let stills = next_stills.filter(|_| self.build.is_against_next()).unwrap_or(stills);
            match self.build.advance(request, stills) {
                Ok(density) => self.density = density.unwrap_or(self.density),
                Err(density) => {
                    self.density = density;
                    self.fail();
                }
            }
            return;
        }

        self.wait = self.wait.saturating_sub(1);
        let is_due = match self.age {
            Some(age) => {
                age + LEAD + 1 == self.list.paths.steps.max(LEAD + 1) || 2 * MOST_ESCAPES * searched.bodies > population
            }
            None => !searched.by_class,
        };
        if is_due && self.wait == 0 && self.forecast.known_steps().is_some() {
            self.plan(request, searched, population, (stills, next_stills));
        }
    }

    fn plan(
        &mut self,
        request: &Request<'_>,
        searched: Searched,
        population: usize,
        (stills, next_stills): (StillIndex<'_>, Option<StillIndex<'_>>),
    ) {
        match self.age {
            Some(age) if age + LEAD + 1 >= self.list.paths.steps => self.back_off /= 2,
            Some(_) => {}
            None => {
                let per_area =
                    |pairs: usize| pairs as f32 / (population as f32 * self.forecast.area() + f32::MIN_POSITIVE);
                self.density = Density { formed: per_area(searched.formed), kept: per_area(searched.kept) };
            }
        }
        match self.forecast.plan(self.density, TEST_COSTS[usize::from(!request.all_round)]) {
            Some(plan) => {
                self.build.start(request, plan, self.density, next_stills.unwrap_or(stills), next_stills.is_some())
            }
            // While the history is short, a few more steps may change the answer.
            None => self.wait = (self.forecast.known_steps().unwrap_or(0) / 2).min(REVIEW),
        }
    }

    /// A body that was removed, or has a new filter, leaves the list for good.
    fn forget(list: &mut List, replaced: &BitSet) {
        if !replaced.is_empty() {
            list.paths.members.remove_all(replaced);
            parallel_for(&mut Vec::<()>::new(), list.pages.iter_mut(), true, |(), page| page.forget(replaced));
        }
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self, request: &Request<'_>, still: &BitSet) {
        let is_current = |slot: Slot| !request.replaced.contains(slot);
        for (number, page) in self.pages().iter().enumerate() {
            assert!(page.iter().is_sorted_by(|a, b| a < b), "page {number}");
            for [a, b] in page.iter().filter(|&[a, b]| is_current(a) && is_current(b)) {
                assert!(a < b && (a >> crate::base::PAGE_BITS) as usize == number);
                assert!(request.occupied.contains(a) && request.occupied.contains(b));
                assert!(request.proxies.filter(a).meets(request.proxies.filter(b)), "{a} and {b} are no pair");
                assert!(!request.excluded.contains([a, b]), "{a} and {b} are excluded");
                assert!(!(still.contains(a) && still.contains(b)), "{a} and {b} are both still");
            }
        }
        if self.age.is_some() {
            let mut listed = BitSet::default();
            self.list.index.each_member(&mut |slot| listed.set(slot, true));
            assert_eq!(self.list.paths.members.count_shared(&listed), self.list.paths.members.len());
            assert_eq!(self.list.paths.members.count_shared(still), 0, "a still body has a path");
        }
    }
}
