//! Decides whether a one-way body blocks another, in the step in which they meet.

use glam::{DVec2, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::{parts_near, smallest_extent};

use super::points::{has_dynamic, responds, start_pose};
use crate::base::{Slot, aabb};
use crate::contacts::cache::points_of;
use crate::contacts::{CachedPoint, FrameData};
use crate::scene::{Scene, Tier};
use crate::surface::{RESTING_DEPTH, Role, Surface, SurfaceBuffer, one_way, skin};

/// Adds a link with the verdict for each such pair in `frame` that has none, while the paths that led to it are known.
///
/// A pair need not have begun in it: the user may have parted the bodies between two steps that both found them touching.
pub(super) fn judge_new_pairs(
    scene: &Scene,
    frame: &FrameData,
    links: &mut Vec<CachedPoint>,
    buffer: &mut SurfaceBuffer,
) {
    let known = links.len();
    for page in &frame.pages {
        for &slots in page.contacts.slots() {
            if has_dynamic(scene, slots) && one_way::applies(scene, slots) && responds(scene, slots) {
                let ids = slots.map(|slot| scene.id(slot));
                if points_of(&links[..known], ids).is_empty() {
                    let passes = passes(scene, slots, true, buffer);
                    links.push(CachedPoint { bodies: ids, parts: [0; 2], force: [0.0; 2], passes });
                }
            }
        }
    }
    if links.len() > known {
        links.sort_unstable_by_key(CachedPoint::key);
    }
}

/// Returns whether either body lets the other through. `has_moved` tells whether the step has yet moved them.
pub(super) fn passes(scene: &Scene, [a, b]: [u32; 2], has_moved: bool, buffer: &mut SurfaceBuffer) -> bool {
    [[a, b], [b, a]].into_iter().any(|[gate, visitor]| {
        one_way::direction(scene, gate).is_some() && !blocks(scene, gate, visitor, has_moved, buffer)
    })
}

fn blocks(scene: &Scene, gate: Slot, visitor: Slot, has_moved: bool, buffer: &mut SurfaceBuffer) -> bool {
    let pose = |slot| if has_moved { scene.pose(slot) } else { start_pose(scene, slot) };
    let (shape, origin) = (scene.shape(visitor), pose(visitor).position());
    let (skin, near) = (skin(smallest_extent(shape), origin), scene.bounds_at(visitor, origin));
    let mut surface = Surface::new(std::mem::take(buffer), origin, skin);
    let mut add = |slot| {
        surface.add(
            slot,
            scene.shape(slot),
            pose(slot),
            Role { one_way: one_way::direction(scene, slot), moves: false },
            near,
        )
    };
    add(gate);
    // A body that walks onto the next tile of a platform meets its side, unless the last tile is there to hide that.
    let neighbor = |other| {
        let is_ground = !scene.is_dynamic(other) && other != gate && other != visitor;
        if is_ground && responds(scene, [visitor, other]) {
            add(other);
        }
    };
    let tiers = if scene.filter(gate).fixed { &[Tier::Fixed][..] } else { &Tier::ALL };
    scene.visit_bounds(tiers, near, scene.filter(visitor), neighbor);
    surface.sort();

    let travel = |slot: Slot, point: Vec2| {
        let poses = [Pose::new(scene.start(slot), scene.start_angle(slot)), scene.pose(slot)];
        let [then, now] = poses.map(|pose| [pose.position(), pose.rotation()]);
        if has_moved { one_way::travel(point.into(), then, now) } else { DVec2::ZERO }
    };
    let mut blocks = false;
    parts_near(shape, pose(visitor), aabb::EVERYWHERE, |part| {
        blocks |= surface.touches(&surface.local(part), skin).filter(|touch| touch.slot == gate).any(|touch| {
            let point = origin + touch.point;
            touch.blocks(
                RESTING_DEPTH * skin + one_way::approach(travel(gate, point) - travel(visitor, point), touch.normal),
            )
        });
    });
    *buffer = surface.into_buffer();
    blocks
}
