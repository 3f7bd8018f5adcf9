//! The paths of the sensors that follow a swept dynamic body. They change whenever that body is stopped or turned.

use super::path::Path;
use super::{CastAt, Sweeper};
use crate::scene::Scene;

impl Sweeper {
    /// Returns whether blocking a body may move another.
    pub(super) fn has_dynamic_parent(&self, scene: &Scene) -> bool {
        let is_one = |slot| scene.is_dynamic(slot) && scene.forest().contains(slot);
        !scene.forest().is_empty() && self.runs.iter().any(|run| is_one(run.path.slot))
    }

    /// Gives each child the straight path to where it now is.
    pub(super) fn renew_childrens_paths(&mut self, scene: &Scene) {
        if self.has_dynamic_parent(scene) {
            for run in self.runs.iter_mut().filter(|run| scene.sets.attached.contains(run.path.slot)) {
                run.path = Path::of(scene, run.path.slot);
            }
            // Any path may meet a child.
            self.runs.iter_mut().filter(|run| run.cast_at == CastAt::All).for_each(|run| run.cast_at = CastAt::None);
            self.targets.prepare(scene, self.runs.iter().map(|run| &run.path));
        }
    }
}
