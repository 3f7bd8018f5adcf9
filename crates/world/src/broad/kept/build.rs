//! Builds the next list, a stage in each step.

use super::forecast::{Density, Plan};
use super::{LEAD, List};
use crate::base::buffer::exactly;
use crate::base::{BitSet, Proxies, parallel_for};
use crate::broad::Request;
use crate::broad::grid::Scatter;
use crate::broad::index::{Goal, Workspace};
use crate::broad::sink::{Counts, Search};
use crate::broad::sort_pairs::PairSorter;
use crate::broad::still::StillIndex;

/// A build is given up once it has this many times the pairs that were predicted, and one more for each body.
const MOST_GROWTH: f32 = 2.0;

// The stages, of which each takes about half as long as a search afresh. Pairing takes eight, and sorting two.
const PREDICT: usize = 0;
const SCATTER: usize = 1;
const PAIR: usize = 2;
const SORT: usize = LEAD - 2;

#[derive(Default)]
pub(super) struct Build {
    list: List,
    plan: Plan,
    /// How many stages are done, if it is running.
    stage: Option<usize>,
    /// Whether it probes the still index that is yet to be taken up.
    against_next: bool,
    /// How many slots the world had when the members were chosen.
    slot_count: usize,
    /// The slots that have been replaced since.
    replaced: BitSet,
    counts: Counts,
    limits: [usize; 2],
    workspace: Workspace,
    /// For the larger bodies, since the entries of the others are needed once more.
    spare_scatter: Scatter,
    sorters: Vec<PairSorter>,
}

impl Build {
    pub fn is_running(&self) -> bool {
        self.stage.is_some()
    }

    pub fn is_against_next(&self) -> bool {
        self.against_next
    }

    pub fn cancel(&mut self) {
        self.stage = None;
    }

    pub fn note_replaced(&mut self, slots: &BitSet) {
        if self.is_running() {
            self.replaced.add_all(slots);
        }
    }

    /// Every body that is not in `stills` gets a path.
    pub fn start(
        &mut self,
        request: &Request<'_>,
        plan: Plan,
        density: Density,
        stills: StillIndex<'_>,
        against_next: bool,
    ) {
        let paths = &mut self.list.paths;
        paths.members.set_difference(request.occupied, stills.members);
        paths.steps = plan.steps;
        paths.has_all = stills.members.is_empty();
        paths.observe(request.proxies);
        paths.members.list(self.list.index.start_over());
        self.plan = plan;
        self.stage = Some(0);
        self.against_next = against_next;
        self.slot_count = request.proxies.slot_count();
        self.workspace.candidates.clear(self.slot_count, request.wrap);
        self.replaced.clear();
        self.counts = Counts::default();
        let most =
            |density: f32| ((MOST_GROWTH * plan.swept_area * density + 1.0) * paths.members.len() as f32) as usize;
        self.limits = [request.max_pairs, most(density.formed)];
    }

    /// Does one stage. Once it is done, or has outgrown its plan, it returns the density that it found.
    pub fn advance(&mut self, request: &Request<'_>, stills: StillIndex<'_>) -> Result<Option<Density>, Density> {
        let Some(stage) = self.stage.filter(|&stage| stage < LEAD) else { return Ok(None) };
        let List { paths, index, pages, .. } = &mut self.list;
        let workspace = &mut self.workspace;
        // Bodies that have come since are none of this list's business.
        let proxies = Proxies { local_bounds: &request.proxies.local_bounds[..self.slot_count], ..request.proxies };
        if stage == PREDICT {
            paths.predict(proxies, request.wrap, self.plan);
        }
        let search = Search {
            proxies: paths.swept(proxies),
            exclusions: request.exclusions(&paths.members),
            paths: Some(paths),
            limits: self.limits,
            ..Search::new(request, &self.counts)
        };
        let len = paths.members.len();
        match stage {
            SCATTER => _ = index.advance(Goal::KeptPairs, &search, workspace, len),
            PAIR..SORT => {
                let budget = if stage + 1 < SORT { (len / (SORT - PAIR)).max(1) } else { usize::MAX };
                index.advance(Goal::KeptPairs, &search, workspace, budget);
                let probers = index.members().chunks(len.div_ceil(SORT - PAIR).max(1)).nth(stage - PAIR);
                stills.probe(&search, probers.unwrap_or_default(), workspace);
            }
            SORT => {
                std::mem::swap(&mut workspace.scatter, &mut self.spare_scatter);
                index.finish(Goal::KeptPairs, &search, workspace);
                std::mem::swap(&mut workspace.scatter, &mut self.spare_scatter);
            }
            _ => {}
        }
        let per_area = |pairs: usize| pairs as f32 / (len as f32 * self.plan.swept_area + f32::MIN_POSITIVE);
        let kept = self.counts.kept() + self.counts.missed();
        let density = Density { formed: per_area(self.counts.formed()), kept: per_area(kept) };
        search.within_limit().map_err(|_| density)?;

        // Every other page is sorted and timed in each of the last two stages. A lone one is sorted, and then timed.
        let candidates = &workspace.candidates;
        let count = candidates.pages();
        pages.truncate(count);
        let pages = if stage < SORT { &mut [][..] } else { exactly(pages, count) };
        let tasks = pages.iter_mut().enumerate().skip(usize::from(count > 1 && stage == SORT)).step_by(2);
        parallel_for(&mut self.sorters, tasks, true, |sorter, (number, page)| {
            if count > 1 || stage == SORT {
                sorter.sort(request.width, candidates, number);
            }
            if count > 1 || stage > SORT {
                paths.time_pairs(&search, sorter.sorted(), page);
            }
        });
        self.stage = Some(stage + 1);
        Ok((stage + 1 == LEAD).then_some(density))
    }

    /// Swaps a finished list with `old`. Returns the slots replaced meanwhile, and whether it probed the next still index.
    pub fn take(&mut self, request: &Request<'_>, old: &mut List) -> Option<(&BitSet, bool)> {
        self.stage.take_if(|stage| *stage == LEAD)?;
        let counts = &Counts::default();
        let search = Search { proxies: self.list.paths.swept(request.proxies), ..Search::new(request, counts) };
        self.list.index.open(&mut old.index, &search, &mut self.workspace);
        std::mem::swap(old, &mut self.list);
        Some((&self.replaced, self.against_next))
    }
}
