//! Moves bodies by their velocity and spin.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use jostle_narrow::MAX_LENGTH;

use crate::base::error::{in_range, within_range};
use crate::base::{BodyId, Slot, slot_of};
use crate::bodies::Motion;
use crate::scene::Scene;
use crate::solver::Solver;

/// Spin takes whole turns off an angle beyond this, where an `f32` still resolves a thousandth of a degree.
const LARGEST_SPUN_ANGLE: f32 = 256.0;

/// Lists, in order, the bodies that reached the edge of the world.
pub(super) fn advance(scene: &mut Scene, solver: &Solver, dt: f32, out_of_range: &mut Vec<BodyId>) {
    out_of_range.clear();
    if dt == 0.0 {
        return;
    }
    for at in 0..scene.sets.driven.slots().len() {
        let slot = scene.sets.driven.slots()[at];
        let motion = *scene.motion(slot);
        let correction = solver.correction(slot);
        let mut shift = correction.truncate();
        if motion.spin != 0.0 || correction.z != 0.0 {
            shift += turn(scene, slot, spun(&motion, dt, correction.z));
        }
        let from = scene.position(slot);
        let mut to = from + motion.velocity * dt;
        if shift != DVec2::ZERO {
            to = (from.as_dvec2() + motion.velocity.as_dvec2() * f64::from(dt) + shift).as_vec2();
        }
        if may_cross_an_edge(scene, slot, to) {
            if !go_round(scene, slot, motion.velocity.as_dvec2() * f64::from(dt) + shift) {
                out_of_range.push(scene.id(slot));
            }
            continue;
        }
        if !in_range(to) {
            to = edge_of_world(from, motion.velocity, dt);
            out_of_range.push(scene.id(slot));
        }
        scene.set_position(slot, to);
    }
    out_of_range.sort_unstable();
}

/// Returns false if the shorter way from where a body's path began is sure to be the way to `to`.
#[inline(always)]
fn may_cross_an_edge(scene: &Scene, slot: Slot, to: Vec2) -> bool {
    let wrap = scene.wrap();
    let is_near = |point: Vec2| (to - point).abs().cmplt(wrap.span() / 4.0).all();
    let is_plain =
        || in_range(to) && wrap.contains(to) && is_near(scene.position(slot)) && is_near(scene.start_in_range(slot));
    !wrap.is_open() && !is_plain()
}

/// Moves a body of a world that wraps, and returns whether it has stayed within the open axis's range.
///
/// A swept body stops where its path is cut, so that it passes nothing unseen.
#[cold]
fn go_round(scene: &mut Scene, slot: Slot, way: DVec2) -> bool {
    let wrap = *scene.wrap();
    let from = scene.position(slot).as_dvec2();
    let path = way * wrap.share_within_limit(way);
    let to = wrap.bring_exact(from + if scene.sets.swept.contains(slot) { path } else { way });
    let travel = from - scene.start(slot).as_dvec2() + path;
    scene.set_position(slot, within_range(to.into()));
    scene.aim_paths(slot, travel);
    in_range(to)
}

/// Stops the bodies that reached the edge of the world.
pub(super) fn halt(scene: &mut Scene, out_of_range: &[BodyId]) {
    for &id in out_of_range {
        scene.set_velocity(slot_of(id), Vec2::ZERO);
    }
}

/// Returns where a path leaves the range of coordinates.
#[cold]
fn edge_of_world(from: Vec2, velocity: Vec2, dt: f32) -> Vec2 {
    let time_to_edge = |from: f32, speed: f32| {
        let left = f64::from(MAX_LENGTH.copysign(speed)) - f64::from(from);
        if speed == 0.0 { f64::INFINITY } else { left.abs() / f64::from(speed.abs()) }
    };
    let time = time_to_edge(from.x, velocity.x).min(time_to_edge(from.y, velocity.y)).min(f64::from(dt));
    let along =
        |from: f32, speed: f32| ((f64::from(from) + f64::from(speed) * time) as f32).clamp(-MAX_LENGTH, MAX_LENGTH);
    Vec2::new(along(from.x, velocity.x), along(from.y, velocity.y))
}

/// Sets a body's angle, and returns how far its origin must move to keep its center of mass in place.
#[inline]
fn turn(scene: &mut Scene, slot: Slot, angle: f32) -> DVec2 {
    let before = scene.pose(slot).rotation();
    scene.set_angle(slot, angle);
    if !scene.is_dynamic(slot) {
        return DVec2::ZERO;
    }
    scene.dynamics(slot).arm(before) - scene.dynamics(slot).arm(scene.pose(slot).rotation())
}

fn spun(motion: &Motion, dt: f32, correction: f64) -> f32 {
    let angle = motion.angle + (motion.spin * dt + correction as f32);
    if angle.abs() <= LARGEST_SPUN_ANGLE {
        return angle;
    }
    libm::remainder(f64::from(motion.angle) + f64::from(motion.spin) * f64::from(dt) + correction, TAU) as f32
}
