//! Hits on a body that was stopped, in the part of the step that it spends where it stopped.

use super::cast::{Meeting, meeting, overlapped_at_start};
use super::path::Path;
use super::{Run, Sweeper, SweptHit};
use crate::query::tree::Flight;
use crate::store::Bodies;

impl Sweeper {
    /// Adds the hits between each stopped body and the swept bodies that moved for longer, and sorts all hits again.
    pub(super) fn list_late_hits(&mut self, bodies: &Bodies) {
        let resting = |slot| Path { slot, from: bodies.position(slot), to: bodies.position(slot) };
        let stopped = self.runs.iter().filter(|run| run.stop.is_some()).map(|run| run.path.slot);
        self.entries.clear();
        self.entries.extend(stopped.map(|slot| resting(slot).leaf(bodies)));
        self.stopped.build(&mut self.entries, bodies.items());

        let mut hits = std::mem::take(&mut self.hits);
        let early = hits.len();
        for run in &self.runs {
            let (slot, filter) = (run.path.slot, bodies.filter(run.path.slot));
            let mut test = |target: u32| {
                let other = self.run(target).filter(|_| filter.meets(bodies.filter(target)));
                let Some(met) = other.and_then(|other| late_meeting(bodies, run, other, &resting(target))) else {
                    return;
                };
                let hit = SweptHit::new(bodies, slot, target, met);
                if SweptHit::of_pair(&hits[..early], hit.ids).next().is_none() {
                    hits.extend([hit, SweptHit::new(bodies, target, slot, met.turned())]);
                }
            };
            let flight = Flight(run.path.boxes(bodies));
            self.stopped
                .each(&flight, &|all| filter.meets(all), &mut |slots| slots.iter().copied().for_each(&mut test));
        }
        if hits.len() > early {
            hits.sort_unstable_by_key(SweptHit::order);
        }
        self.hits = hits;
    }
}

/// Returns where `run` enters `other` once that has come to rest, if they were apart when the step began.
fn late_meeting(bodies: &Bodies, run: &Run, other: &Run, resting: &Path) -> Option<Meeting> {
    let (since, until) = (other.last_fraction(), run.last_fraction());
    if since >= until {
        return None;
    }
    let rest_of_path = Path { from: run.path.at(since), to: bodies.position(run.path.slot), ..run.path };
    let met = meeting(bodies, &rest_of_path, resting)?;
    let fraction = since + met.fraction * (until - since);
    let met = Meeting { fraction: if fraction < until { fraction } else { until }, ..met };
    (!overlapped_at_start(bodies, &run.path, &other.path)).then_some(met)
}
