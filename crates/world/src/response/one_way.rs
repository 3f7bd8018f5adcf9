//! Decides whether a one-way body blocks another, in the step in which they meet.

use glam::Vec2;
use jostle_narrow::internal::{parts_near, smallest_extent};

use super::link::{Link, links_of};
use super::touching::{has_dynamic, responds, start_pose};
use super::{EVERYWHERE, bounds_about};
use crate::frame::Findings;
use crate::store::Bodies;
use crate::surface::{RESTING_DEPTH, Surface, SurfaceBuffer, one_way_direction, skin};

#[inline]
pub(super) fn applies(bodies: &Bodies, [a, b]: [u32; 2]) -> bool {
    bodies.traits(a).one_way.is_some() || bodies.traits(b).one_way.is_some()
}

/// Adds a link with the verdict for each such pair in `frame` that has none, while the paths that led to it are known.
///
/// A pair need not have begun in it: the user may have parted the bodies between two steps that both found them touching.
pub(super) fn judge_new_pairs(bodies: &Bodies, frame: &Findings, links: &mut Vec<Link>, buffer: &mut SurfaceBuffer) {
    let known = links.len();
    for page in &frame.pages {
        for &slots in page.contacts.slots() {
            if has_dynamic(bodies, slots) && applies(bodies, slots) && responds(bodies, slots) {
                let ids = slots.map(|slot| bodies.id(slot));
                if links_of(&links[..known], ids).is_empty() {
                    let passes = passes(bodies, slots, true, buffer);
                    links.push(Link { bodies: ids, parts: [0; 2], force: [0.0; 2], passes });
                }
            }
        }
    }
    if links.len() > known {
        links.sort_unstable_by_key(Link::key);
    }
}

/// Returns whether either body lets the other through. `has_moved` tells whether the step has yet moved them.
pub(super) fn passes(bodies: &Bodies, [a, b]: [u32; 2], has_moved: bool, buffer: &mut SurfaceBuffer) -> bool {
    [[a, b], [b, a]].into_iter().any(|[gate, visitor]| {
        one_way_direction(bodies, gate).is_some() && !blocks(bodies, gate, visitor, has_moved, buffer)
    })
}

fn blocks(bodies: &Bodies, gate: u32, visitor: u32, has_moved: bool, buffer: &mut SurfaceBuffer) -> bool {
    let pose = |slot| if has_moved { bodies.pose(slot) } else { start_pose(bodies, slot) };
    let (shape, origin) = (bodies.shape(visitor), pose(visitor).position());
    let (skin, near) = (skin(smallest_extent(shape), origin), bounds_about(bodies, visitor, origin));
    let mut surface = Surface::new(std::mem::take(buffer), origin, skin);
    let mut add = |slot| surface.add(slot, bodies.shape(slot), pose(slot), one_way_direction(bodies, slot), near);
    add(gate);
    // A body that walks onto the next tile of a platform meets its side, unless the last tile is there to bury that.
    let neighbor = |other| {
        let is_ground = !super::is_dynamic(bodies, other) && other != gate && other != visitor;
        if is_ground && responds(bodies, [visitor, other]) {
            add(other);
        }
    };
    if bodies.filter(gate).fixed {
        bodies.visit_fixed_bounds(near, neighbor)
    } else {
        bodies.visit_bounds(near, neighbor)
    }
    surface.sort();

    // How the point of a body that is now at `point` got there.
    let travel = |slot: u32, point: Vec2| {
        let arm = point - bodies.position(slot);
        let turn = jostle_narrow::Pose::new(Vec2::ZERO, bodies.start_angle(slot) - bodies.motion(slot).angle);
        bodies.position(slot) - bodies.start(slot) + arm - turn.transform_point(arm)
    };
    let mut blocks = false;
    parts_near(shape, pose(visitor), EVERYWHERE, |part| {
        blocks |= surface.touches(&surface.local(part), skin).filter(|touch| touch.slot == gate).any(|touch| {
            let point = origin + touch.point;
            let closed = if has_moved { (travel(gate, point) - travel(visitor, point)).dot(touch.normal) } else { 0.0 };
            touch.blocks(RESTING_DEPTH * skin + if closed > 0.0 { closed } else { 0.0 })
        });
    });
    *buffer = surface.into_buffer();
    blocks
}
