//! parry's bounding-volume tree.

use super::solid::Solid;
use super::{Groups, suits_period};
use crate::engine::{Engine, PEER_BATCH, Started, Tally};
use jostle_scenes::{Kind, Scene};
use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Rotation};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

/// How the tree follows its bodies. Each way is the fastest in some race.
#[derive(Clone, Copy, PartialEq)]
pub enum Upkeep {
    /// Refit, and rebuild once in this many frames. For contacts that beats `Incremental`, which lets the tree decay.
    Refit(usize),
    /// Rebuild every frame.
    Rebuild,
    /// Refit, rebuild every tenth frame, and remove and insert the bodies that jumped.
    Reinsert,
    /// Never rebuild. Remove and insert the bodies that jumped.
    ReinsertOnly,
    /// Refit, and optimize a part of the tree every frame. It suits frames with few searches to slow down.
    Incremental,
}

pub struct Parry {
    pub groups: Groups,
    pub tree: Bvh,
    still: Bvh,
    upkeep: Upkeep,
    workspace: BvhWorkspace,
    frames: usize,
}

/// Declines an upkeep that can only lose on this scene.
pub fn start(scene: &Scene, upkeep: Upkeep) -> Started<Scene> {
    let suits = match upkeep {
        Upkeep::Refit(period) => suits_period(scene, period),
        Upkeep::Rebuild => scene.kind() == Kind::Erratic,
        Upkeep::Reinsert | Upkeep::ReinsertOnly => matches!(scene.kind(), Kind::Churn | Kind::Teleports),
        Upkeep::Incremental => false,
    };
    suits.then(|| Box::new(Parry::new(scene, upkeep)) as _)
}

pub fn aabb(groups: &Groups, i: u32) -> Aabb {
    let [x0, y0, x1, y1] = groups.bounds(i);
    Aabb::new([x0, y0].into(), [x1, y1].into())
}

pub fn pose(solid: &Solid) -> Pose {
    Pose::from_parts(solid.position.into(), Rotation::from_cos_sin_unchecked(solid.axis[0], solid.axis[1]))
}

impl Parry {
    pub fn new(scene: &Scene, upkeep: Upkeep) -> Self {
        let groups = Groups::new(scene.items());
        let build =
            |ids: &[u32]| Bvh::from_iter(BvhBuildStrategy::Binned, ids.iter().map(|&i| (i as usize, aabb(&groups, i))));
        let (tree, still) = (build(&groups.indexed), build(&groups.still));
        Self { groups, tree, still, upkeep, workspace: BvhWorkspace::default(), frames: 0 }
    }

    /// Takes the scene's changes, and leaves the tree ready for queries.
    pub fn update(&mut self, scene: &Scene) {
        self.groups.update(scene);
        let (groups, changes) = (&self.groups, scene.changes());
        if matches!(self.upkeep, Upkeep::Reinsert | Upkeep::ReinsertOnly) {
            for &i in changes.teleported.iter().chain(&changes.replaced) {
                self.tree.reinsert_or_update_with_change_detection(aabb(groups, i), i, 0.0);
            }
        }
        for &i in &groups.indexed {
            self.tree.insert_or_update_partially(aabb(groups, i), i, 0.0);
        }
        self.tidy();
    }

    /// Restores the tree's quality after a frame's moves.
    pub fn tidy(&mut self) {
        self.frames += 1;
        let due = match self.upkeep {
            Upkeep::Refit(period) => self.frames.is_multiple_of(period),
            Upkeep::Reinsert => self.frames.is_multiple_of(PEER_BATCH),
            Upkeep::Rebuild => true,
            Upkeep::ReinsertOnly | Upkeep::Incremental => false,
        };
        if due {
            self.tree.rebuild(&mut self.workspace, BvhBuildStrategy::Binned);
        } else if self.upkeep == Upkeep::Incremental {
            self.tree.optimize_incremental(&mut self.workspace);
        }
        self.tree.refit(&mut self.workspace);
    }

    /// Returns the tree of still bodies and that of the others.
    pub fn trees(&self) -> [&Bvh; 2] {
        [&self.still, &self.tree]
    }

    pub fn contacts(&mut self) -> Tally {
        let groups = &self.groups;
        let mut tally = groups.read_kept();
        let mut meet = |a: u32, b: u32| groups.meet(a, b, &mut tally);
        if groups.mutual {
            self.tree.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut meet);
        }
        self.tree.leaf_pairs(&self.still, |a, b| a.intersects(b)).for_each(|(a, b)| meet(a, b));
        for &i in &groups.probes {
            self.tree.intersect_aabb(&aabb(groups, i)).for_each(|other| meet(i, other));
        }
        tally
    }
}

impl Engine<Scene> for Parry {
    fn frame(&mut self, scene: &Scene) -> Tally {
        self.update(scene);
        self.contacts()
    }
}
