//! Gives each body the velocity that it would have with no contact: damping, gravity, and the user's forces.

use glam::{DVec2, DVec3};
use jostle_narrow::MAX_LENGTH;

use crate::base::error::within_range;
use crate::base::{Slot, StepContext};
use crate::scene::Scene;
use crate::surface::held_within;

/// 2^-16. Damping stops a body that has less than this share of its extent left to go, and so lets it sleep.
const NEGLIGIBLE: f64 = 1.0 / (1 << 16) as f64;

pub(super) fn accelerate(scene: &mut Scene, awake: &[Slot], step: &StepContext) {
    let fall = step.gravity * step.kick_time;
    if fall == DVec2::ZERO && scene.sets.damped.is_empty() && !scene.activity.has_loads() {
        return;
    }
    for &slot in awake {
        let load = scene.activity.load(slot);
        if fall == DVec2::ZERO && !scene.sets.damped.contains(slot) && load == [0.0; 3] {
            continue;
        }
        let dynamics = scene.dynamics(slot);
        let motion = scene.motion(slot);
        let mut velocity = motion.velocity.as_dvec2();
        let mut spin = f64::from(motion.spin);
        let negligible = f64::from(dynamics.extent) * NEGLIGIBLE;
        let [linear, angular] = dynamics.damping.map(f64::from);
        let kick = fall * f64::from(dynamics.gravity_scale)
            + DVec2::new(load[0].into(), load[1].into()) * (dynamics.inverse_mass * step.dt);
        let twist = f64::from(load[2]) * dynamics.inverse_inertia * step.dt;
        if linear > 0.0 {
            let is_spent = kick == DVec2::ZERO && velocity.length() < negligible * linear;
            velocity *= if is_spent { 0.0 } else { libm::exp(-linear * step.dt) };
        }
        if angular > 0.0 {
            let is_spent = twist == 0.0 && spin.abs() * f64::from(dynamics.radius) < negligible * angular;
            spin *= if is_spent { 0.0 } else { libm::exp(-angular * step.dt) };
        }
        set_velocity(scene, slot, (velocity + kick).extend(spin + twist));
    }
}

/// Rounds `[x, y, spin]`, holding each to the range that the world allows.
#[inline]
pub(super) fn set_velocity(scene: &mut Scene, slot: Slot, velocity: DVec3) {
    scene.set_speeds(slot, within_range(velocity.truncate()), held_within(velocity.z, MAX_LENGTH.into()) as f32);
}
