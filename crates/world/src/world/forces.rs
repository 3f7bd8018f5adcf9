//! Pushing a dynamic body.

use glam::{DVec2, Vec2};
use jostle_narrow::MAX_LENGTH;

use super::World;
use crate::base::error::{check_number, check_vector, in_range};
use crate::base::{BodyId, Error, Slot};

/// Only a dynamic body has a mass to divide by. Any other is left alone, though its values are still checked.
impl World {
    /// Adds `impulse / mass` to a dynamic body's velocity.
    ///
    /// It is refused if it is not finite, or if the velocity would pass 1e9.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<Vec2>) -> Result<(), Error> {
        self.strike(self.scene.find(id)?, impulse.into(), DVec2::ZERO)
    }

    /// Applies an impulse at a point in the world's coordinates, which also turns a rigid body.
    ///
    /// It is refused if a value is not finite, or if the velocity or the spin would pass 1e9.
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: impl Into<Vec2>,
        point: impl Into<Vec2>,
    ) -> Result<(), Error> {
        let slot = self.scene.find(id)?;
        let pose = self.scene.pose(slot);
        let mut arm = self.scene.arm_to(slot, check_vector("point", point.into())?);
        if self.scene.cold(slot).mass.is_some() {
            arm -= self.scene.dynamics(slot).arm(pose.rotation());
        }
        self.strike(slot, impulse.into(), arm)
    }

    /// Adds a force at the center of mass, which acts through the next step that takes any time.
    ///
    /// It is refused if it, or its sum with those since the last step, is not finite.
    pub fn apply_force(&mut self, id: BodyId, force: impl Into<Vec2>) -> Result<(), Error> {
        let slot = self.scene.find(id)?;
        let force = force.into();
        let [x, y, torque] = self.scene.activity.load(slot);
        let sum = Vec2::new(x, y) + force;
        if !sum.is_finite() {
            return Err(Error::InvalidVector { name: "force", value: force, expected: "finite, as must its sum" });
        }
        if self.scene.cold(slot).mass.is_some() {
            self.scene.activity_mut().set_load(slot, [sum.x, sum.y, torque]);
        }
        Ok(())
    }

    /// Adds a torque on a rigid body, which acts through the next step that takes any time. It turns +x toward +y.
    ///
    /// It is refused if it, or its sum with those since the last step, is not finite.
    pub fn apply_torque(&mut self, id: BodyId, torque: f32) -> Result<(), Error> {
        let slot = self.scene.find(id)?;
        let [x, y, earlier] = self.scene.activity.load(slot);
        check_number("torque", torque, (earlier + torque).is_finite(), "finite, as must its sum")?;
        if self.scene.cold(slot).rigid {
            self.scene.activity_mut().set_load(slot, [x, y, earlier + torque]);
        }
        Ok(())
    }

    /// `arm` leads from the center of mass to where the impulse acts.
    fn strike(&mut self, slot: Slot, impulse: Vec2, arm: DVec2) -> Result<(), Error> {
        let refusal = |expected| Err(Error::InvalidVector { name: "impulse", value: impulse, expected });
        if !impulse.is_finite() {
            return refusal("finite");
        }
        let Some(mass) = self.scene.cold(slot).mass else { return Ok(()) };
        let motion = self.scene.motion(slot);
        let velocity = (motion.velocity.as_dvec2() + impulse.as_dvec2() / f64::from(mass)).as_vec2();
        let twist = arm.perp_dot(impulse.as_dvec2()) * self.scene.dynamics(slot).inverse_inertia;
        let spin = (f64::from(motion.spin) + twist) as f32;
        if !in_range(velocity) {
            return refusal("small enough to leave the body's velocity within 1e9 on each axis");
        }
        if spin.abs() > MAX_LENGTH {
            return refusal("small enough to leave the body's spin within 1e9");
        }
        self.scene.set_speeds(slot, velocity, spin);
        Ok(())
    }
}
