//! Continuous collision: tests the path of each swept body, in relative motion, against every body that it may meet.
//!
//! Each path is cast once at each target, by the [`Sweeper`]. The dynamic bodies go first, against the obstacles: where
//! that cast meets one, the [`Blocker`] stops the body or turns it onto a new path. A stop only drops the hits behind it.

mod block;
mod cast;
mod children;
mod continuous;
mod late;
mod pairs;
mod path;
mod planes;
mod response;
mod steer;
mod targets;
mod time_of_impact;
mod turning;

use glam::Vec2;

use crate::base::BodyId;
use crate::base::buffer::clear_for;
use crate::base::{Slot, slot_of};
use crate::bvh::{Entry, Tree};
use crate::contacts::SweptHit;
use crate::scene::Scene;
use crate::surface::{RESTING_DEPTH, skin};
pub(crate) use block::Blocker;
use cast::{Cast, TimeOfImpact, time_of_impact};
use continuous::Outcome;
use pairs::{is_obstacle, press};
use path::Path;
use targets::Targets;

/// 1 - 2^-10. A hit this late in one path and a hit at the very start of the next are one and the same.
pub(crate) const PATHS_END: f32 = 1.0 - 1.0 / 1024.0;
/// As many as other buffers keep to spare, so that the usual swing from step to step never allocates.
const SPARE_HITS: usize = 256;

/// A step has more hits than its limit.
pub(crate) struct TooManyHits;

/// The sweep's buffers. Nothing in them outlasts a step.
#[derive(Default)]
pub(crate) struct Sweeper {
    /// In order of slot.
    runs: Vec<Run>,
    targets: Targets,
    any_stopped: bool,
    stopped: Tree<2>,
    entries: Vec<Entry<2>>,
    /// What the casts so far have found, in order of body.
    known: Vec<SweptHit>,
    hits: Vec<SweptHit>,
    /// Where two swept dynamic bodies that began in touch go further in. It is no hit, but may stop them.
    presses: Vec<SweptHit>,
}

/// A swept body's path, as it would be if nothing stopped the body.
#[derive(Clone, Copy)]
struct Run {
    path: Path,
    stop: Option<Stop>,
    cast_at: CastAt,
}

/// The targets at which a path has been cast.
#[derive(Clone, Copy, PartialEq)]
enum CastAt {
    None,
    Obstacles,
    All,
}

/// Where a swept body's path was cut short.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    /// The slot of what stopped it.
    pub target: Slot,
    /// How much of the path from [`Bodies::start`] it covered.
    pub fraction: f32,
    /// In the world, at that moment.
    pub point: Vec2,
    /// Out of the target.
    pub normal: Vec2,
    /// The body's, and the target's.
    pub parts: [u32; 2],
    /// Whether the stop is listed as a hit. One by a face that the body already rested on is not.
    pub is_hit: bool,
    /// Whether the path ends here. If not, the body only met the target as it set out, and slid along it.
    pub ends_path: bool,
}

impl Run {
    fn of(scene: &Scene, slot: Slot) -> Self {
        Self { path: Path::of(scene, slot), stop: None, cast_at: CastAt::None }
    }

    fn is_cast_at(&self, scene: &Scene, target: Slot) -> bool {
        self.cast_at == CastAt::All || (self.cast_at == CastAt::Obstacles && is_obstacle(scene, target))
    }

    fn last_fraction(&self) -> f32 {
        self.stop.filter(|stop| stop.ends_path).map_or(1.0, |stop| stop.fraction)
    }
}

impl Sweeper {
    /// Notes the swept bodies' paths, and indexes whatever they may meet.
    pub fn prepare(&mut self, scene: &Scene) {
        clear_for(&mut self.runs, scene.sets.swept.slots().len());
        self.runs.extend(scene.sets.swept.slots().iter().map(|&slot| Run::of(scene, slot)));
        self.runs.sort_unstable_by_key(|run| run.path.slot);
        self.any_stopped = false;
        self.known.clear();
        self.presses.clear();
        self.targets.prepare(scene, self.runs.iter().map(|run| &run.path));
    }

    /// Takes up the paths that some bodies have been turned onto. Those have yet to be cast.
    fn renew_paths(&mut self, scene: &Scene) {
        for run in self.runs.iter_mut().filter(|run| run.path != Path::of(scene, run.path.slot)) {
            *run = Run::of(scene, run.path.slot);
        }
        self.targets.prepare(scene, self.runs.iter().map(|run| &run.path));
    }

    /// Casts the path of the run at `at` at the obstacles, and returns whether it meets any. Runs must come in order.
    fn cast_at_obstacles(&mut self, scene: &Scene, at: usize) -> bool {
        let Self { runs, targets, known, .. } = self;
        let path = runs[at].path;
        let mut meets_any = false;
        targets.each(scene, &path, 0.0, |target| {
            if is_obstacle(scene, target) {
                let cast = time_of_impact(scene, &path, &Path::of(scene, target));
                meets_any |= !matches!(cast, Cast::Misses);
                known.extend(cast.entry().map(|met| met.hit(scene, path.slot, target)));
            }
        });
        runs[at].cast_at = CastAt::Obstacles;
        meets_any
    }

    /// Notes that a path enters no obstacle, so that it need not be cast at them.
    fn note_clear(&mut self, at: usize) {
        self.runs[at].cast_at = CastAt::Obstacles;
    }

    /// Forgets the hits that an outcome has voided, of the latest run to be cast. A long path may pass many walls.
    fn forget_voided(&mut self, at: usize, outcome: &Outcome) {
        let run = &mut self.runs[at];
        let is_turned = outcome.is_turned();
        if is_turned {
            run.cast_at = CastAt::None;
        }
        let end = Run { stop: outcome.stop, ..*run }.last_fraction();
        let first = self.known.partition_point(|hit| slot_of(hit.body()) < outcome.slot);
        self.known.extract_if(first.., |hit| is_turned || hit.fraction > end).for_each(drop);
    }

    /// Has the next [`list_hits`](Self::list_hits) choose from the present hits, and cast nothing.
    fn keep_hits(&mut self) {
        self.known.clone_from(&self.hits);
        self.runs.iter_mut().for_each(|run| run.cast_at = CastAt::All);
    }

    /// Visits, once each and in any order, the bodies that a swept body may come within `margin` of on a path, in relative motion.
    ///
    /// They all pass its filter. Some may only come near it, and which those are may vary. One that keeps its place
    /// relative to the body may be left out.
    pub fn each_near(&self, scene: &Scene, slot: Slot, [from, to]: [Vec2; 2], margin: f32, visit: impl FnMut(u32)) {
        self.targets.each(scene, &Path { slot, from, to }, margin, visit);
    }

    /// Ends a swept body's path early: it reports nothing further along it.
    pub fn stop(&mut self, slot: Slot, stop: Stop) {
        if let Ok(at) = self.runs.binary_search_by_key(&slot, |run| run.path.slot) {
            (self.runs[at].stop, self.any_stopped) = (Some(stop), true);
        }
    }

    /// Finds the step's hits, unless there are more than `limit`. `arrivals` are from [`note_arrivals`](Self::note_arrivals).
    pub fn list_hits(&mut self, scene: &Scene, arrivals: &[[BodyId; 2]], limit: usize) -> Result<(), TooManyHits> {
        self.renew_childrens_paths(scene);
        let mut hits = std::mem::take(&mut self.hits);
        hits.clear();
        let mut presses = std::mem::take(&mut self.presses);
        let mut known = &self.known[..];
        for run in &self.runs {
            let first = hits.len();
            let own;
            (own, known) = known.split_at(known.iter().take_while(|hit| slot_of(hit.body()) == run.path.slot).count());
            for &hit in own.iter().filter(|hit| run.is_cast_at(scene, slot_of(hit.target()))) {
                let hit = self.hit_before_stops(scene, run, slot_of(hit.target()), |_| Some(hit));
                hits.extend(hit.filter(|hit| is_news(hit, arrivals)));
            }
            if run.cast_at != CastAt::All {
                self.targets.each(scene, &run.path, 0.0, |target| {
                    let slots @ [slot, _] = [run.path.slot, target];
                    let cast = |other: &Path| {
                        let cast = time_of_impact(scene, &run.path, other);
                        // An entry at the very start is no hit if they had already arrived.
                        let met = cast.press().or(cast.entry().filter(|met| met.fraction == 0.0));
                        presses.extend(met.filter(|_| slot < target).and_then(|met| press(scene, slots, met)));
                        cast.entry().map(|met| met.hit(scene, slot, target))
                    };
                    if !run.is_cast_at(scene, target) {
                        hits.extend(
                            self.hit_before_stops(scene, run, target, cast).filter(|hit| is_news(hit, arrivals)),
                        );
                    }
                });
            }
            if let Some(Stop { target, fraction, point, normal, parts, is_hit: true, .. }) = run.stop {
                hits.push(TimeOfImpact { fraction, point, normal, parts }.hit(scene, run.path.slot, target));
            }
            hits[first..].sort_unstable_by_key(SweptHit::order);
            if hits.len() > limit {
                return Err(TooManyHits);
            }
        }
        self.hits = hits;
        self.presses = presses;
        if self.any_stopped {
            self.mirror_stops(scene, arrivals);
            self.list_late_hits(scene, limit)?;
        }
        // Tags are seldom in the cache, and in a loop of their own the waits overlap.
        self.hits.iter_mut().for_each(|hit| hit.tags = hit.ids.map(|id| scene.cold(slot_of(id)).tag));
        Ok(())
    }

    /// Renews the list of the bodies that have hit a target and still lie on it, and so have no new hit as they go in.
    pub fn note_arrivals(&self, scene: &Scene, arrivals: &mut Vec<[BodyId; 2]>) {
        arrivals.retain(|&ids| lies_on(scene, ids));
        let ends_path = |hit: &SweptHit| {
            let stop = self.any_stopped.then(|| self.run(slot_of(hit.body()))?.stop).flatten();
            hit.fraction() >= PATHS_END || stop.is_some_and(|stop| stop.target == slot_of(hit.target()))
        };
        arrivals.extend(self.hits.iter().filter(|hit| ends_path(hit)).map(|hit| hit.ids));
        arrivals.sort_unstable();
        arrivals.dedup();
    }

    /// Overwrites a frame's list with what [`list_hits`](Self::list_hits) found.
    pub fn copy_hits(&self, hits: &mut Vec<SweptHit>) {
        hits.clear();
        // This buffer's capacity covers the most hits so far, so no frame needs more. One with few hits takes less.
        let (len, most) = (self.hits.len(), self.hits.capacity());
        if hits.capacity() < len.max(most.min(SPARE_HITS)) {
            hits.reserve_exact(most.min(2 * len + SPARE_HITS));
        }
        hits.extend_from_slice(&self.hits);
    }

    fn run(&self, slot: Slot) -> Option<&Run> {
        self.runs.get(self.runs.binary_search_by_key(&slot, |run| run.path.slot).ok()?)
    }

    /// Returns where a body enters a target before either is stopped. `cast` tells where it would, given the target's path.
    #[inline]
    fn hit_before_stops(
        &self,
        scene: &Scene,
        run: &Run,
        target: Slot,
        cast: impl FnOnce(&Path) -> Option<SweptHit>,
    ) -> Option<SweptHit> {
        if run.stop.is_some_and(|stop| stop.target == target) {
            return None;
        }
        let may_be_stopped = self.any_stopped && scene.sets.swept.contains(target);
        let other = may_be_stopped.then(|| self.run(target).copied()).flatten();
        let other = other.unwrap_or_else(|| Run::of(scene, target));
        if let Some(stop) = other.stop.filter(|stop| stop.is_hit && stop.target == run.path.slot) {
            let Stop { fraction, point, normal, parts, .. } = stop;
            return Some(TimeOfImpact { fraction, point, normal, parts }.turned().hit(scene, run.path.slot, target));
        }
        cast(&other.path).filter(|hit| hit.fraction <= run.last_fraction() && hit.fraction <= other.last_fraction())
    }
}

/// Returns whether a hit is more than the going in of a body that has already arrived.
fn is_news(hit: &SweptHit, arrivals: &[[BodyId; 2]]) -> bool {
    hit.fraction() > 0.0 || arrivals.binary_search(&hit.ids).is_err()
}

/// Returns whether a swept body has paused on its target's surface, or if it is dynamic, is still on it: to within the gap at which it may have stopped.
fn lies_on(scene: &Scene, ids: [BodyId; 2]) -> bool {
    let [Ok(body), Ok(target)] = ids.map(|id| scene.find(id)) else { return false };
    let is_pause = Path::of(scene, body).translation() == Path::of(scene, target).translation();
    if !scene.is_dynamic(body) && (!is_pause || scene.has_turned(body) || scene.has_turned(target)) {
        return false;
    }
    let extent = if scene.is_dynamic(body) { scene.dynamics(body).extent } else { 0.0 };
    let size = scene.position(body).abs().max(scene.position(target).abs());
    let tolerance = RESTING_DEPTH * skin(extent, scene.wrap().coarsest(size));
    (0.0..=tolerance).contains(&scene.distance_within([body, target], tolerance))
}
