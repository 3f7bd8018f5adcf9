//! parry's bounding-volume tree.

use super::Groups;
use super::solid::Solid;
use crate::engine::{Engine, Started, Tally};
use jostle_scenes::{Kind, Scene};
use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Rotation};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

/// How the tree follows its bodies. Each way is the fastest in some race.
#[derive(Clone, Copy, PartialEq)]
pub enum Upkeep {
    /// Refit, and rebuild every tenth frame. For contacts that beats `Incremental`, which lets the tree decay.
    Refit,
    /// Rebuild every frame.
    Rebuild,
    /// Like `Refit`, but remove and insert the bodies that jumped.
    Reinsert,
    /// Never rebuild. Remove and insert the bodies that jumped, or all that moved if they are few.
    ReinsertOnly,
    /// Refit, and optimize a part of the tree every frame. It suits frames with few searches to slow down.
    Incremental,
}

pub struct Parry {
    pub groups: Groups,
    pub tree: Bvh,
    fixed: Bvh,
    upkeep: Upkeep,
    workspace: BvhWorkspace,
    frames: u32,
}

/// Declines an upkeep that can only lose on this scene.
pub fn start(scene: &Scene, upkeep: Upkeep) -> Started<Scene> {
    let (all_jump, some_jump) = (scene.kind() == Kind::Erratic, matches!(scene.kind(), Kind::Churn | Kind::Teleports));
    let parry = Parry::new(scene, upkeep);
    let suits = match upkeep {
        Upkeep::Refit => !all_jump && !some_jump,
        Upkeep::Rebuild => all_jump,
        Upkeep::Reinsert => some_jump,
        Upkeep::ReinsertOnly => some_jump || parry.few_move(),
        Upkeep::Incremental => false,
    };
    suits.then(|| Box::new(parry) as _)
}

pub fn aabb(groups: &Groups, i: u32) -> Aabb {
    let [x0, y0, x1, y1] = groups.solid(i).bounds();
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
        let (tree, fixed) = (build(&groups.indexed), build(&groups.fixed));
        Self { groups, tree, fixed, upkeep, workspace: BvhWorkspace::default(), frames: 0 }
    }

    fn few_move(&self) -> bool {
        10 * self.groups.restless.len() < self.groups.indexed.len()
    }

    /// Takes the scene's changes, and leaves the tree ready for queries.
    pub fn update(&mut self, scene: &Scene) {
        self.groups.update(scene);
        let (groups, changes) = (&self.groups, scene.changes());
        let restless = groups.restless.iter().map(|&at| groups.indexed[at as usize]);
        if self.upkeep == Upkeep::ReinsertOnly && self.few_move() {
            for i in restless {
                self.tree.reinsert_or_update_with_change_detection(aabb(groups, i), i, 0.0);
            }
            return;
        }
        if matches!(self.upkeep, Upkeep::Reinsert | Upkeep::ReinsertOnly) {
            for &i in changes.teleported.iter().chain(&changes.replaced) {
                self.tree.reinsert_or_update_with_change_detection(aabb(groups, i), i, 0.0);
            }
        }
        for i in restless {
            self.tree.insert_or_update_partially(aabb(groups, i), i, 0.0);
        }
        self.tidy();
    }

    /// Restores the tree's quality after a frame's moves.
    pub fn tidy(&mut self) {
        self.frames += 1;
        let due = match self.upkeep {
            Upkeep::Refit | Upkeep::Reinsert => self.frames.is_multiple_of(10),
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

    /// Returns the tree of fixed bodies and that of the others.
    pub fn trees(&self) -> [&Bvh; 2] {
        [&self.fixed, &self.tree]
    }

    pub fn contacts(&mut self) -> Tally {
        let (groups, mut tally) = (&self.groups, Tally::default());
        let mut meet = |a: u32, b: u32| groups.meet(a, b, &mut tally);
        if groups.mutual {
            self.tree.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut meet);
        }
        self.tree.leaf_pairs(&self.fixed, |a, b| a.intersects(b)).for_each(|(a, b)| meet(a, b));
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
