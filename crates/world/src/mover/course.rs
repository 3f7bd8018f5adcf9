//! How a solid has moved since a mover last saw it: along a line, turning at a steady rate.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::{Planar, offset, pose_from_parts};

use crate::base::Slot;
use crate::contacts::cache::Sighting;
use crate::scene::Scene;
use crate::surface::held_within;

#[derive(Clone, Copy)]
pub(super) struct Course {
    pub slot: Slot,
    from: DVec2,
    /// The cosine and sine at the start.
    rotation: DVec2,
    pub travel: DVec2,
    /// In radians.
    pub turn: f64,
}

impl Course {
    /// Returns the course from where a body was seen to where it is, `elapsed` seconds of steps later.
    ///
    /// It is that of the image which was at the point `near`.
    pub fn since(scene: &Scene, slot: Slot, seen: &Sighting, elapsed: f32, near: Vec2) -> Self {
        let rotation = seen.rotation.as_dvec2();
        let now = scene.pose(slot).rotation().as_dvec2();
        let mut turn = 0.0;
        if now != rotation {
            turn = libm::atan2(rotation.perp_dot(now), rotation.dot(now));
            // Two poses tell only the short way round. More whole turns than one would sweep nothing new.
            let spun = f64::from(scene.ground_spin(slot)) * f64::from(elapsed);
            turn += TAU * held_within(libm::round((spun - turn) / TAU), 1.0);
        }
        let travel = scene.wrap().shortest(offset(seen.position, scene.position(slot)));
        Self { slot, from: scene.image_at(slot, seen.position, near.into()).into(), rotation, travel, turn }
    }

    pub fn is_still(&self) -> bool {
        self.travel == DVec2::ZERO && self.turn == 0.0
    }

    /// Returns the solid's position once a share of the course is over.
    pub fn position(&self, share: f64) -> DVec2 {
        self.from + self.travel * share
    }

    /// Returns its pose then. The angle is only a stand-in for the rotation.
    pub fn pose(&self, share: f64) -> Pose {
        pose_from_parts(self.position(share).as_vec2(), 0.0, self.rotation.turned(self.turning(share)).as_vec2())
    }

    /// Returns the cosine and sine of a share of the turn.
    pub fn turning(&self, share: f64) -> DVec2 {
        if self.turn == 0.0 {
            return DVec2::X;
        }
        let (sin, cos) = libm::sincos(self.turn * share);
        DVec2::new(cos, sin)
    }

    /// Returns how far the solid takes a point over the share `span` of the course that follows `done`.
    pub fn carry(&self, point: DVec2, done: f64, span: f64) -> DVec2 {
        let arm = point - self.position(done);
        self.travel * span + (arm.turned(self.turning(span)) - arm)
    }
}

/// Returns the velocity of a floor at a point where it has this normal.
///
/// `measured` is its course and how long that took. It tells how fast a floor with no velocity, or no spin, is moved.
pub(super) fn floor_velocity(
    scene: &Scene,
    slot: Slot,
    [point, normal]: [Vec2; 2],
    measured: Option<(Course, f32)>,
) -> DVec2 {
    let root = scene.root(slot);
    let mut spin = f64::from(scene.ground_spin(slot));
    // That of the floor's own origin, which a parent may be swinging round.
    let mut velocity = DVec2::ZERO;
    if scene.is_driven(slot) {
        velocity = scene.motion(root).velocity.as_dvec2() + scene.arm_from_root(slot).perp() * spin;
    }
    let mut arm = scene.arm_to(slot, point);
    if scene.is_dynamic(slot) {
        arm -= scene.dynamics(slot).arm(scene.pose(slot).rotation());
    } else if let Some((course, time)) = measured.filter(|&(_, time)| time > 0.0) {
        // A child may also have been moved on its parent.
        let is_measured = velocity == DVec2::ZERO || root != slot;
        velocity = if is_measured && !course.is_still() { course.travel / f64::from(time) } else { velocity };
        spin = if spin == 0.0 { course.turn / f64::from(time) } else { spin };
    }
    velocity + arm.perp() * spin + normal.as_dvec2().right() * f64::from(scene.cold(slot).tuning().surface_speed)
}
