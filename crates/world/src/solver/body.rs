//! The solver's view of a body.

use glam::DVec3;

use crate::base::Slot;
use crate::bodies::Bodies;

/// The solver body that stands for every body that is not dynamic. Their motion is in each constraint's `drift`.
pub(super) const GROUND: u32 = 0;

/// A dynamic body that has a constraint. Motions are `[x, y, angle]`, of the center of mass.
#[derive(Clone, Copy, Default)]
pub(super) struct SolverBody {
    pub velocity: DVec3,
    /// How far the step moves it besides.
    pub correction: DVec3,
    pub inverse_mass: f64,
    /// 0 if contacts do not turn it.
    pub inverse_inertia: f64,
    pub gravity_scale: f32,
    /// The shape's smallest extent.
    pub extent: f32,
    /// How far the shape reaches from the center of mass.
    pub radius: f32,
    /// The least restitution among the contacts that it touches.
    pub dullest: f32,
    /// At how many points it overlaps the ground.
    pub footholds: u8,
    pub slot: Slot,
    /// Whether it has just bounced, or is about to.
    pub is_bouncing: bool,
    pub unrest: Unrest,
}

/// What a body's island says about its going to sleep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Unrest {
    /// It is too fast, or touches a surface that moves.
    #[default]
    Moving,
    /// It is slow, but some overlap is deeper than at rest.
    Squeezed,
    Calm,
}

impl SolverBody {
    #[inline]
    pub fn of(bodies: &Bodies, slot: Slot) -> Self {
        let dynamics = bodies.dynamics(slot);
        let motion = bodies.motion(slot);
        Self {
            velocity: motion.velocity.extend(motion.spin).as_dvec3(),
            inverse_mass: dynamics.inverse_mass,
            inverse_inertia: dynamics.inverse_inertia,
            gravity_scale: dynamics.gravity_scale,
            extent: dynamics.extent,
            radius: dynamics.radius,
            dullest: 1.0,
            slot,
            ..Self::default()
        }
    }

    #[inline]
    pub fn turns(&self) -> bool {
        self.inverse_inertia > 0.0
    }

    /// Returns the change of motion that an impulse and its moment give.
    #[inline]
    pub fn response(&self, wrench: DVec3) -> DVec3 {
        wrench * DVec3::new(self.inverse_mass, self.inverse_mass, self.inverse_inertia)
    }

    /// Returns the product of two motions, weighted by mass and inertia: twice the kinetic energy, if they are one.
    #[inline]
    pub fn inner(&self, a: DVec3, b: DVec3) -> f64 {
        let turning = if self.turns() { a.z * b.z / self.inverse_inertia } else { 0.0 };
        a.truncate().dot(b.truncate()) / self.inverse_mass + turning
    }

    /// Returns at least how far a motion takes any point of the body.
    #[inline]
    pub fn reach(&self, motion: DVec3) -> f64 {
        motion.x.abs() + motion.y.abs() + motion.z.abs() * f64::from(self.radius)
    }
}
