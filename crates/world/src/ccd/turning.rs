//! How a body moves through a step when its turning is followed, and which of the turning solids a path may meet.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::Planar;

use super::pairs::is_obstacle;
use super::path::Path;
use crate::base::{Aabb, Filter, Laps, NO_LAPS, Slot, aabb};
use crate::bodies::record::Form;
use crate::bvh::{Entry, Flight, Tree};
use crate::scene::Scene;

/// Returns the angle that a body turns through in a step of `dt`: its spin's, and the short way for whatever you set.
pub(super) fn turn_of(scene: &Scene, slot: Slot, dt: f64) -> f64 {
    if !scene.has_turned(slot) {
        return 0.0;
    }
    let spun = f64::from(scene.ground_spin(slot)) * dt;
    spun + libm::remainder(f64::from(scene.motion(slot).angle) - f64::from(scene.start_angle(slot)) - spun, TAU)
}

/// Returns the angle that a body has once a share of its turn is over.
pub(super) fn angle_at(scene: &Scene, slot: Slot, turn: f64, share: f64) -> f32 {
    let turned = if turn.abs() > TAU { libm::remainder(turn * share, TAU) } else { turn * share };
    if share == 1.0 { scene.motion(slot).angle } else { (f64::from(scene.start_angle(slot)) + turned) as f32 }
}

/// Returns whether turning moves a body's outline.
pub(super) fn shows_turning(scene: &Scene, slot: Slot) -> bool {
    scene.forms()[slot as usize] != Form::Round
}

/// Returns a box that holds a body at `position`, whatever its angle.
pub(super) fn bounds_at_any_angle(scene: &Scene, slot: Slot, position: Vec2) -> Aabb {
    let [min_x, min_y, max_x, max_y] = scene.bounds_at(slot, Vec2::ZERO);
    let corner = Vec2::new(min_x, min_y).abs().max(Vec2::new(max_x, max_y).abs());
    let radius = (corner.as_dvec2().length() as f32).next_up();
    aabb::padded(aabb::moved([-radius, -radius, radius, radius], position))
}

/// How a solid moves through the step: along a line, turning at a steady rate.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Course {
    pub slot: Slot,
    /// Which of its images.
    pub laps: Laps,
    pub travel: DVec2,
    pub turn: f64,
}

impl Course {
    pub fn of(scene: &Scene, slot: Slot, turn: f64) -> Self {
        Self { slot, laps: NO_LAPS, travel: scene.travel(slot), turn }
    }

    pub fn start(&self, scene: &Scene) -> Vec2 {
        scene.wrap().image(scene.start_in_range(self.slot), self.laps)
    }

    pub fn pose(&self, scene: &Scene, share: f64) -> Pose {
        let position = (self.start(scene).as_dvec2() + self.travel * share).as_vec2();
        if self.turn == 0.0 {
            return scene.pose_at(self.slot, position);
        }
        Pose::new(position, angle_at(scene, self.slot, self.turn, share))
    }
}

/// The rigid motion that takes one pose to another.
#[derive(Clone, Copy)]
pub(super) struct Carry {
    from: DVec2,
    to: DVec2,
    /// A cosine and a sine.
    pub rotation: DVec2,
}

impl Carry {
    pub fn between(from: Pose, to: Pose) -> Self {
        let rotation = to.rotation().as_dvec2().unturned(from.rotation().into()).direction();
        Self { from: from.position().into(), to: to.position().into(), rotation }
    }

    /// Returns how far it moves a point.
    pub fn travel(&self, point: DVec2) -> DVec2 {
        let arm = point - self.from;
        (self.to - self.from) + (arm.turned(self.rotation) - arm)
    }
}

/// The solids that are not dynamic, and whose outlines turn in this step. Their bounds at its end miss what they sweep.
#[derive(Default)]
pub(super) struct TurningSolids {
    tree: Tree<2>,
    entries: Vec<Entry<2>>,
    is_any: bool,
}

impl TurningSolids {
    pub fn includes(scene: &Scene, slot: Slot) -> bool {
        scene.has_turned(slot) && shows_turning(scene, slot) && is_obstacle(scene, slot)
    }

    pub fn prepare(&mut self, scene: &Scene) {
        let turned = scene.turned().into_iter().flat_map(|turned| turned.iter());
        let solids = turned.filter(|&slot| scene.is_enabled(slot) && Self::includes(scene, slot));
        let boxes = |slot| [scene.start(slot), scene.position(slot)].map(|at| bounds_at_any_angle(scene, slot, at));
        self.entries.clear();
        self.entries.extend(solids.map(|slot| Entry::leaf(slot, boxes(slot))));
        self.is_any = !self.entries.is_empty();
        if self.is_any {
            self.tree.build(&mut self.entries, &|slot| scene.filter(slot));
        }
    }

    /// Returns whether a body's own outline turns, or that of a solid near its path. A straight cast then tells nothing.
    pub fn is_any_near(&self, scene: &Scene, path: &Path) -> bool {
        let mut is_any = scene.has_turned(path.slot) && shows_turning(scene, path.slot);
        if self.is_any && !is_any {
            let boxes = [path.from, path.to].map(|end| bounds_at_any_angle(scene, path.slot, end));
            self.each(scene, path.slot, boxes, |_| is_any = true);
        }
        is_any
    }

    /// Visits those that the body in `slot` may meet as it goes from one box to the other, and perhaps a few more, or twice.
    pub fn each(&self, scene: &Scene, slot: Slot, boxes: [Aabb; 2], mut visit: impl FnMut(Slot)) {
        let wanted = |other: &Filter| scene.filter(slot).meets(other);
        let search = |laps| {
            self.tree.each(&Flight(boxes.map(|end| scene.wrap().view(end, laps))), &wanted, &mut |slots| {
                slots.iter().filter(|&&other| scene.counts([slot, other])).for_each(|&other| visit(other));
            });
        };
        if self.is_any {
            scene.wrap().each_image(aabb::union(boxes[0], boxes[1]), || self.tree.hull(), search);
        }
    }
}
