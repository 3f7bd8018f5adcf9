//! Shoving the dynamic bodies that stop a mover.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{least, most};

use super::slide::{Slide, SlideHit};
use crate::base::slot_of;
use crate::scene::Scene;

/// Stands in for the length of a step until one has taken any time.
const USUAL_DT: f64 = 1.0 / 60.0;

/// Notes how fast each dynamic body that was hit gives way.
pub(super) fn note_retreats(scene: &Scene, hits: &mut [SlideHit]) {
    for hit in hits.iter_mut().filter(|hit| is_shoved(scene, hit)) {
        hit.retreat = most(-scene.motion(slot_of(hit.body)).velocity.as_dvec2().dot(hit.normal.into()), 0.0) as f32;
    }
}

/// Puts a force on each dynamic body that `translation` led into: enough for it to keep pace, and at most `strength`.
pub(crate) fn shove(
    scene: &mut Scene,
    slide: &Slide,
    translation: Vec2,
    strength: f32,
    (last_dt, gravity): (f32, Vec2),
) {
    let dt = if last_dt > 0.0 { last_dt.into() } else { USUAL_DT };
    // A floor bears the mover's weight.
    let wish = if slide.on_floor() { slide.slopes.across(translation.into()) } else { translation.into() };
    let velocity = wish / dt + slide.floor_velocity.as_dvec2();
    for (number, hit) in slide.hits.iter().enumerate() {
        let inward = -hit.normal.as_dvec2();
        let is_first = slide.hits[..number].iter().all(|earlier| earlier.body != hit.body || earlier.is_floor());
        if !is_first || !is_shoved(scene, hit) || wish.dot(inward) <= 0.0 {
            continue;
        }
        let slot = slot_of(hit.body);
        let dynamics = scene.dynamics(slot);
        let motion = scene.motion(slot);
        let [x, y, torque] = scene.activity.load(slot).map(f64::from);
        let arm = scene.arm_to(slot, hit.point) - dynamics.arm(scene.pose(slot).rotation());
        let lever = arm.perp_dot(inward);
        let speed = motion.velocity.as_dvec2().dot(inward) + f64::from(motion.spin) * lever;
        let pending = DVec2::new(x, y).dot(inward) * dynamics.inverse_mass + torque * lever * dynamics.inverse_inertia;
        // Friction takes about this much back within the step, which would stall a slow walk.
        let drag = gravity.as_dvec2().length() * f64::from(dynamics.gravity_scale.abs() * dynamics.finish.friction);
        let acceleration = (velocity.dot(inward) - speed) / dt + drag - pending;
        let force =
            least(acceleration / (dynamics.inverse_mass + lever * lever * dynamics.inverse_inertia), strength.into());
        let twist = if dynamics.turns() { lever * force } else { 0.0 };
        let load = [x + inward.x * force, y + inward.y * force, torque + twist].map(|value| value as f32);
        if force > 0.0 && load.iter().all(|value| value.is_finite()) {
            scene.activity_mut().set_load(slot, load);
        }
    }
}

fn is_shoved(scene: &Scene, hit: &SlideHit) -> bool {
    !hit.is_floor() && scene.is_dynamic(slot_of(hit.body))
}
