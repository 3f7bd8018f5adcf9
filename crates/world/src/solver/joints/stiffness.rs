//! Keeps taut chains stable, by damping where their geometric stiffness is more than a step can follow.
//!
//! A tension `T` turns a link back with a stiffness of `T r`, and a rope's knot with `T / length`. A step takes that force
//! explicitly, so a light link under a heavy load shakes ever harder once `stiffness dt²` passes its inertia. Only the
//! excess is taken implicitly, as a damper, so a joint that is stable anyway loses nothing.
//!
//! The same happens within one solve. Asked to close a gap `C`, a taut chain finds impulses so large that its links turn
//! past straight. So each lock is softened by `|C|` times its links' wobble, as Levenberg and Marquardt damp Newton's
//! method. That bounds the impulses, and vanishes as the gap does.

use glam::DVec2;
use jostle_narrow::internal::{least, most};

use crate::solver::body::SolverBody;

/// Returns `stiffness dt²` for the turning of one of a joint's bodies.
///
/// Unless a second joint makes up for it, turning moves the anchor. Then it also moves the `carried` mass.
#[inline]
pub(super) fn turning_stiffness(force: DVec2, arm: DVec2, carried: f64, dt: f64) -> f64 {
    most(force.dot(arm).abs() * dt * dt - carried * arm.length_squared(), 0.0)
}

/// Returns how far a link would turn its anchor aside, for each unit of impulse and of lever.
///
/// In a chain, turning a link also moves its neighbors, so it counts as no lighter to turn than a rod.
#[inline]
pub(super) fn wobble(body: &SolverBody, arm: DVec2) -> f64 {
    let square = arm.length_squared();
    if square > 0.0 { least(square * body.inverse_inertia, 3.0 * body.inverse_mass) / square.sqrt() } else { 0.0 }
}

/// Raises the inertia of each body that its joints turn too stiffly, and slows its spin by as much.
pub(super) fn steady_spins(bodies: &mut [SolverBody], stiffnesses: &[f64]) {
    for (body, &stiffness) in bodies.iter_mut().zip(stiffnesses) {
        let excess = stiffness * body.inverse_inertia;
        if excess > 1.0 {
            body.inverse_inertia /= excess;
            body.velocity.z /= excess;
        }
    }
}

/// Raises the inertia of every body that has a joint, for a step in which the chain is to be dragged `gap` as a whole.
pub(super) fn brace_for_tear(bodies: &mut [SolverBody], gap: f64, has_joint: impl Fn(&SolverBody) -> bool) {
    let mass: f64 = bodies.iter().filter(|body| has_joint(body)).map(|body| 1.0 / body.inverse_mass).sum();
    for body in bodies.iter_mut().filter(|body| has_joint(body)) {
        body.inverse_inertia /= 1.0 + mass * gap * f64::from(body.radius) * body.inverse_inertia;
    }
}

/// Returns the damping that a rod needs across its length. It needs none unless that is above 0.
#[inline]
pub(super) fn sway_damping(force: DVec2, gap: DVec2, mass: f64, dt: f64) -> f64 {
    let tension = -force.dot(gap);
    if tension > 0.0 { tension / gap.length_squared() * dt - mass / dt } else { 0.0 }
}
