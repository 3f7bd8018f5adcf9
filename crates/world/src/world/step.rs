//! A step, stage by stage.

use super::advance::{advance, halt};
use super::joints::exclude_pairs;
use super::scratch::{StepScratch, WorldScratch};
use super::stats::{Stage, Stats, Stopwatch};
use super::{Settings, World};
use crate::base::buffer::Scratch;
use crate::base::error::check_not_negative;
use crate::base::{Error, StepContext};
use crate::broad::Request;
use crate::contacts::{Frame, Sources};
use crate::mover::watch_step;
use crate::scene::Scene;

impl World {
    /// Moves the bodies on by `dt` seconds, and returns what touches what afterwards. `step(0.0)` only detects.
    ///
    /// It is refused if `dt` is negative or not finite, if more than [`max_pairs`](Self::max_pairs) pairs that count
    /// have overlapping bounds, or if there are more than [`max_hits`](Self::max_hits) swept hits. Then nothing has changed.
    pub fn step(&mut self, dt: f32) -> Result<Frame, Error> {
        check_not_negative("dt", dt)?;
        let mut loan = self.scratch.0.borrow_for_step(self.scene.slot_count());
        if loan.is_shared {
            // The world may have left the cache, and the stages would wait for each of its lists in turn.
            std::hint::black_box(self.scene.fetch() ^ self.scratch.0.frames.fetch());
        }
        let frame = self.run_stages(dt, &mut loan.buffers);
        self.scratch.0.give_back(loan);
        frame
    }

    fn run_stages(&mut self, dt: f32, buffers: &mut StepScratch) -> Result<Frame, Error> {
        let Self { settings, scene, joints, cache, last_dt, finder, .. } = self;
        let StepScratch { journal, solver, out_of_range, sweeper, blocker, search, frames, broken, high_water } =
            buffers;
        let WorldScratch { frames: pool, mover, .. } = &mut self.scratch.0;
        let context = StepContext::new([*last_dt, dt], settings.gravity, settings.iterations, settings.width);
        let mut watch = Stopwatch::start(settings.clock.clone());
        solver.wake(scene, joints, cache);
        journal.record(scene);

        solver.solve(scene, joints, cache, &context);
        solver.list_broken(joints, broken);
        // Their bodies are a pair from this frame on.
        exclude_pairs(scene, joints, broken, false);
        watch.finished(Stage::Respond);

        advance(scene, solver, dt, out_of_range);
        watch.finished(Stage::Move);

        if blocker.block(scene, sweeper, cache, &context, settings.max_hits).is_err() {
            exclude_pairs(scene, joints, broken, true);
            journal.restore(scene);
            return Err(Error::TooManyHits { max_hits: settings.max_hits });
        }
        blocker.drop_stopped(scene, out_of_range);
        halt(scene, out_of_range);
        watch.finished(Stage::Sweep);

        let Ok(pairs) = finder.find(&request(scene, settings), search) else {
            exclude_pairs(scene, joints, broken, true);
            journal.restore(scene);
            return Err(Error::TooManyPairs { max_pairs: settings.max_pairs });
        };
        watch.finished(Stage::FindPairs);

        let candidates = finder.near_pairs(search, settings.width);
        let sources = Sources {
            bodies: scene,
            candidates,
            pairs,
            still: (finder.still(), finder.still_edition()),
            width: settings.width,
        };
        let pairs = frames.make(sources, pool, cache, |frame| {
            frame.out_of_range.clone_from(out_of_range);
            sweeper.copy_hits(&mut frame.hits);
            solver.copy_impulses(&mut frame.impulses);
            blocker.add_impulses(&mut frame.impulses);
            if !scene.wrap().is_open() {
                frame.impulses.iter_mut().for_each(|impulse| impulse.point = scene.wrap().bring(impulse.point));
            }
            frame.broken.clone_from(broken);
            journal.list_moved(scene, &mut frame.moved);
        });
        watch.finished(Stage::TestPairs);

        sweeper.note_arrivals(scene, &mut cache.arrivals);
        broken.iter().for_each(|&id| _ = joints.remove(id));
        solver.commit(scene, joints, cache, (&candidates, frames.pair_buffer()), &context);
        watch.finished(Stage::Respond);

        finder.settle(&request(scene, settings), search);
        watch_step(scene, &mut cache.movers, mover, dt);
        scene.restart_paths(dt > 0.0);
        *last_dt = if dt > 0.0 { dt } else { *last_dt };
        watch.finished(Stage::Settle);

        let contacts = cache.frame.contacts().len();
        self.stats = Stats { bodies: scene.len(), active: search.active(), pairs, contacts, times: watch.times };
        let load = search.active() + pairs + contacts + cache.frame.0.hits.len() + solver.load();
        if high_water.is_excessive(load) {
            *buffers = StepScratch::default();
            self.scratch = Scratch::default();
            finder.release_scratch();
        }
        Ok(cache.frame.clone())
    }
}

/// Returns what the broad phase may know.
pub(super) fn request<'a>(scene: &'a Scene, settings: &Settings) -> Request<'a> {
    Request {
        proxies: scene.grown_proxies(),
        wrap: scene.wrap(),
        occupied: &scene.sets.enabled,
        excluded: scene.excluded_pairs(),
        fixed: &scene.sets.fixed,
        changed: &scene.changed,
        replaced: &scene.replaced,
        has_layers: !scene.sets.none_is_picky(),
        all_round: scene.sets.all_round(),
        method: settings.broad_phase,
        width: settings.width,
        max_pairs: settings.max_pairs,
    }
}
