//! Hits on a body that was stopped, in the part of the step that it spends where it stopped.

use super::TooManyHits;
use super::cast::{Cast, TimeOfImpact, overlapped_at_start, time_of_impact};
use super::pairs::press;
use super::path::{Path, each_once};
use super::{Run, Sweeper, SweptHit, is_news};
use crate::base::{BodyId, Filter, Slot};
use crate::bvh::Flight;
use crate::scene::Scene;

impl Sweeper {
    /// Gives each swept body that stopped another its own side of that hit, and keeps the hits sorted.
    ///
    /// One that turns may have met the other far from its own path, where its search does not look.
    pub(super) fn mirror_stops(&mut self, scene: &Scene, arrivals: &[[BodyId; 2]]) {
        let known = self.hits.len();
        for at in 0..self.runs.len() {
            let Run { path, stop, .. } = self.runs[at];
            let Some(solid) = stop.filter(|stop| stop.is_hit).and_then(|stop| self.run(stop.target)) else { continue };
            let hit = self.hit_before_stops(scene, solid, path.slot, |_| None);
            let hit = hit.filter(|hit| is_news(hit, arrivals) && !is_listed(&self.hits[..known], hit.ids));
            self.hits.extend(hit);
        }
        if self.hits.len() > known {
            self.hits.sort_unstable_by_key(SweptHit::order);
        }
    }

    /// Adds the hits between each stopped body and the swept bodies that moved for longer, and sorts all hits again.
    pub(super) fn list_late_hits(&mut self, scene: &Scene, limit: usize) -> Result<(), TooManyHits> {
        let resting = |slot| Path { slot, from: scene.position(slot), to: scene.position(slot) };
        let stopped = self.runs.iter().filter(|run| run.stop.is_some()).map(|run| run.path.slot);
        self.entries.clear();
        self.entries.extend(stopped.map(|slot| resting(slot).leaf(scene)));
        self.stopped.build(&mut self.entries, &|slot| scene.filter(slot));

        let mut hits = std::mem::take(&mut self.hits);
        let mut presses = std::mem::take(&mut self.presses);
        let early = hits.len();
        for run in &self.runs {
            let (slot, filter) = (run.path.slot, scene.filter(run.path.slot));
            let test = |target: Slot| {
                let other = self.run(target).filter(|_| scene.counts([slot, target]));
                let cast = other.map_or(Cast::Misses, |other| late_cast(scene, run, other, &resting(target)));
                presses.extend(cast.press().and_then(|met| press(scene, [slot, target], met)));
                let Some(met) = cast.entry() else { return };
                let hit = met.hit(scene, slot, target);
                if !is_listed(&hits[..early], hit.ids) && !is_listed(&hits[..early], [hit.target(), hit.body()]) {
                    hits.extend([hit, met.turned().hit(scene, target, slot)]);
                } else {
                    // The hit that is listed is out of date, since the target has been stopped earlier.
                    presses.extend(press(scene, [slot, target], met));
                }
            };
            let search = |found: &mut dyn FnMut(Slot)| {
                let wanted = |all: &Filter| filter.meets(all);
                let search_view = |boxes| {
                    self.stopped.each(&Flight(boxes), &wanted, &mut |slots| slots.iter().for_each(|&slot| found(slot)));
                };
                run.path.each_view(scene.wrap(), run.path.boxes(scene), || self.stopped.hull(), search_view);
            };
            each_once(scene.wrap(), search, test);
            if hits.len() > limit {
                return Err(TooManyHits);
            }
        }
        if hits.len() > early {
            hits.sort_unstable_by_key(SweptHit::order);
        }
        self.hits = hits;
        self.presses = presses;
        Ok(())
    }
}

fn is_listed(hits: &[SweptHit], ids: [BodyId; 2]) -> bool {
    SweptHit::of_pair(hits, ids).next().is_some()
}

/// Casts the rest of `run` at `other`, once that has come to rest.
fn late_cast(scene: &Scene, run: &Run, other: &Run, resting: &Path) -> Cast {
    let (since, until) = (other.last_fraction(), run.last_fraction());
    if since >= until {
        return Cast::Misses;
    }
    // If it was stopped short of an edge, its path now begins at another image.
    let laps = scene.wrap().laps_toward(scene.start(run.path.slot).into(), run.path.from.into());
    let to = scene.wrap().image(scene.position(run.path.slot), laps);
    let rest_of_path = Path { from: run.path.at(since), to, ..run.path };
    let cast = time_of_impact(scene, &rest_of_path, resting);
    let Some(met) = cast.entry().or(cast.press()) else { return Cast::Misses };
    let fraction = since + met.fraction * (until - since);
    let met = TimeOfImpact { fraction: if fraction < until { fraction } else { until }, ..met };
    let is_entry = cast.entry().is_some() && !overlapped_at_start(scene, &run.path, &other.path);
    if is_entry { Cast::Enters(met) } else { Cast::StartsInside(Some(met)) }
}
