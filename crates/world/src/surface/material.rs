//! How two surfaces act on each other: Newton's restitution and Coulomb's friction.

use glam::DVec2;
use jostle_narrow::internal::{least, most};

use crate::bodies::{Bodies, Finish};

/// Pushing a body out of the ground gives it height. Below this many steps' fall, that could feed a bounce for ever.
pub(crate) const RESTING_FALLS: f64 = 3.0;

/// How a pair's surfaces act on each other.
pub(crate) struct Material {
    pub restitution: f64,
    pub friction: f64,
}

impl Material {
    #[inline]
    pub fn between(bodies: &Bodies, [a, b]: [u32; 2]) -> Self {
        Self::of([a, b].map(|slot| Finish::of(bodies.cold(slot))))
    }

    #[inline]
    pub fn of([a, b]: [Finish; 2]) -> Self {
        let [first, second] = [f64::from(a.friction), f64::from(b.friction)];
        let friction = if first == second { first } else { (first * second).sqrt() };
        Self { restitution: most(a.restitution.into(), b.restitution.into()), friction }
    }
}

/// Returns whether a pair counts, and has no sensor.
#[inline]
pub(crate) fn responds(bodies: &Bodies, [a, b]: [u32; 2]) -> bool {
    !bodies.sets.sensor.contains(a) && !bodies.sets.sensor.contains(b) && bodies.counts([a, b])
}

/// Returns how an impact changes a relative velocity. Both are along the normal and across it.
#[inline]
pub(crate) fn rebound(speed: DVec2, restitution: f64, friction: f64) -> DVec2 {
    let along = -(1.0 + restitution) * speed.x;
    DVec2::new(along, held_within(-speed.y, friction * along))
}

/// Returns the value nearest to `value` that is at most `limit` either side of zero.
#[inline(always)]
pub(crate) fn held_within(value: f64, limit: f64) -> f64 {
    least(most(value, -limit), limit)
}

/// Makes an `f32` normal as near to unit length as an `f64` can be. Its error would build up over many bounces.
#[inline]
pub(crate) fn unit(normal: DVec2) -> DVec2 {
    normal * (1.5 - 0.5 * normal.length_squared())
}
