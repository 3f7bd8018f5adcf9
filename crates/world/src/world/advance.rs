//! Moves bodies by their velocity and spin.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use jostle_narrow::MAX_LENGTH;

use crate::base::error::in_range;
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
        if !in_range(to) {
            to = edge_of_world(from, motion.velocity, dt);
            out_of_range.push(scene.id(slot));
        }
        scene.set_position(slot, to);
    }
    out_of_range.sort_unstable();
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
