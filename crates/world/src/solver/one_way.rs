//! Decides whether a one-way body blocks another, in the step in which they meet.

use glam::Vec2;
use jostle_narrow::Pose;
use jostle_narrow::internal::{parts_near, smallest_extent};

use crate::base::{Laps, NO_LAPS, Slot, aabb};
use crate::contacts::Verdict;
use crate::scene::{Scene, Tier};
use crate::surface::{RESTING_DEPTH, Role, Surface, SurfaceBuffer, Touch, one_way, responds, skin};

/// Returns whether either body lets the other through, from the paths that have just led them to overlap.
pub(super) fn passes(scene: &Scene, [a, b]: [Slot; 2], buffer: &mut SurfaceBuffer) -> bool {
    let lets_through =
        |[gate, visitor]: [Slot; 2]| scene.sets.one_way.contains(gate) && !blocks(scene, gate, visitor, buffer);
    [[a, b], [b, a]].into_iter().any(lets_through)
}

/// A body may rest on one part while it passes through another, so the pair stays undecided, and each touch decides by
/// its depth. That would lose a body that has landed too deep, so the whole blocks until it has been pushed back out.
pub(super) fn judge_by_part(scene: &Scene, slots: [Slot; 2], known: Verdict, buffer: &mut SurfaceBuffer) -> Verdict {
    let mut is_resting = false;
    let mut has_landed = false;
    each_touch(scene, slots, buffer, |touch, resting, approach| {
        is_resting |= touch.blocks(resting);
        has_landed |= touch.blocks(if known == Verdict::Blocks { f32::INFINITY } else { resting + approach });
    });
    if has_landed && !is_resting { Verdict::Blocks } else { Verdict::Undecided }
}

fn blocks(scene: &Scene, gate: Slot, visitor: Slot, buffer: &mut SurfaceBuffer) -> bool {
    let mut blocks = false;
    each_touch(scene, [gate, visitor], buffer, |touch, resting, approach| blocks |= touch.blocks(resting + approach));
    blocks
}

/// Visits the visitor's touches on the gate, each with the depth at which it would rest, and how far they have closed.
fn each_touch(
    scene: &Scene,
    [gate, visitor]: [Slot; 2],
    buffer: &mut SurfaceBuffer,
    mut visit: impl FnMut(Touch, f32, f32),
) {
    let origin = scene.position(visitor);
    let skin = skin(smallest_extent(scene.shape(visitor)), scene.wrap().coarsest(origin));
    let near = scene.proxies().bounds(visitor);
    let mut surface = Surface::new(std::mem::take(buffer), origin, skin);
    let mut add = |slot| {
        let role = Role { one_way: one_way::direction(scene, slot), moves: false };
        surface.add(scene, slot, scene.pose(slot), role, near);
    };
    add(gate);
    // A body that walks onto the next tile of a platform meets its side, unless the last tile is there to hide that.
    let tiers = if scene.filter(gate).fixed { &[Tier::Fixed][..] } else { &Tier::ALL };
    scene.visit_bounds(tiers, near, visitor, scene.filter(visitor), |other| {
        if !scene.is_dynamic(other) && other != gate && other != visitor && responds(scene, [visitor, other]) {
            add(other);
        }
    });
    surface.sort();

    let travel = |slot: Slot, laps: Laps, point: Vec2| {
        let poses = [Pose::new(scene.start(slot), scene.start_angle(slot)), scene.pose(slot)];
        let [then, now] = poses.map(|pose| [scene.wrap().image(pose.position(), laps), pose.rotation()]);
        one_way::travel(origin.as_dvec2() + point.as_dvec2(), then, now)
    };
    parts_near(scene.shape(visitor), scene.pose(visitor), aabb::EVERYWHERE, |part| {
        for touch in surface.touches(&surface.local(part), skin).filter(|touch| touch.slot == gate) {
            let relative = travel(gate, touch.laps, touch.point) - travel(visitor, NO_LAPS, touch.point);
            let approach = one_way::approach(relative, touch.normal);
            visit(touch, RESTING_DEPTH * skin, approach);
        }
    });
    *buffer = surface.into_buffer();
}
