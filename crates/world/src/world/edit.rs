//! A setter for each property of a body.

use glam::Vec2;
use jostle_narrow::Shape;

use super::World;
use crate::base::error::{check_angle, check_spin, check_vector};
use crate::base::{BodyId, Error, Filter};
use crate::bodies::ColdData;

/// Each setter refuses a stale id, and any value that [`insert`](World::insert) or [`attach`](World::attach) would
/// refuse. Setting the value that a body already has costs the next step nothing.
impl World {
    /// Moves a body. Sweeps take it to have come in a straight line from where it was at the last step.
    ///
    /// In a world that wraps, the position is brought into the range, and the line takes the shorter way round.
    #[inline(always)]
    pub fn set_position(&mut self, id: BodyId, position: impl Into<Vec2>) -> Result<(), Error> {
        let (slot, position) = (self.scene.find(id)?, check_vector("position", position.into())?);
        self.scene.set_position(slot, position);
        Ok(())
    }

    /// Moves a body with no path: sweeps take it to have been there since the last step.
    pub fn teleport(&mut self, id: BodyId, position: impl Into<Vec2>) -> Result<(), Error> {
        self.set_position(id, position)?;
        self.scene.restart_path(self.scene.find(id)?);
        self.note_placed(self.scene.find(id)?);
        Ok(())
    }

    /// Turns a body to an angle in radians.
    #[inline]
    pub fn set_angle(&mut self, id: BodyId, radians: f32) -> Result<(), Error> {
        let slot = self.scene.find(id)?;
        self.scene.set_angle(slot, check_angle(radians)?);
        Ok(())
    }

    /// Sets a body's velocity.
    #[inline]
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Into<Vec2>) -> Result<(), Error> {
        self.scene.set_velocity(self.scene.find(id)?, check_vector("velocity", velocity.into())?);
        Ok(())
    }

    /// Sets how fast a body's angle grows.
    pub fn set_spin(&mut self, id: BodyId, radians_per_second: f32) -> Result<(), Error> {
        self.scene.set_spin(self.scene.find(id)?, check_spin(radians_per_second)?);
        Ok(())
    }

    /// Gives a body another shape.
    pub fn set_shape(&mut self, id: BodyId, shape: Shape) -> Result<(), Error> {
        self.scene.check_fit(&shape, self.scene.motion(self.scene.find(id)?).angle)?;
        self.redefine(id, |cold, _| cold.shape = shape)
    }

    /// Sets a body's tag. Frames already made keep the old one.
    pub fn set_tag(&mut self, id: BodyId, tag: u64) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.tag = tag)
    }

    /// Sets the layers that a body is on, and those that it meets.
    pub fn set_layers(&mut self, id: BodyId, member: u64, mask: u64) -> Result<(), Error> {
        self.redefine(id, |_, filter| (filter.member, filter.mask) = (member, mask))
    }

    /// Sets a body's group, or with 0 takes it out of any.
    pub fn set_group(&mut self, id: BodyId, group: u32) -> Result<(), Error> {
        self.redefine(id, |_, filter| filter.group = group)
    }

    /// Makes a body block from one side only, or with `None` from all.
    pub fn set_one_way(&mut self, id: BodyId, direction: Option<Vec2>) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.one_way = direction)
    }

    /// Sets the share of its speed that a body keeps in a bounce.
    pub fn set_restitution(&mut self, id: BodyId, restitution: f32) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.restitution = restitution)
    }

    /// Sets a body's coefficient of friction.
    pub fn set_friction(&mut self, id: BodyId, friction: f32) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.friction = friction)
    }

    /// Fixes a body, which stops it being dynamic, or frees it.
    pub fn set_fixed(&mut self, id: BodyId, fixed: bool) -> Result<(), Error> {
        self.redefine(id, |cold, filter| (filter.fixed, cold.mass) = (fixed, cold.mass.filter(|_| !fixed)))
    }

    /// Makes a body dynamic, which stops it being fixed, or with `None` stops it being dynamic. A rigid body stays rigid.
    pub fn set_mass(&mut self, id: BodyId, mass: Option<f32>) -> Result<(), Error> {
        self.redefine(id, |cold, filter| (cold.mass, filter.fixed) = (mass, filter.fixed && mass.is_none()))
    }

    /// Sets whether contacts turn a dynamic body. Any other body is left alone.
    pub fn set_rigid(&mut self, id: BodyId, rigid: bool) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.rigid = rigid)
    }

    /// Sets a rigid body's inertia, or with `None` has it follow from the mass and the shape.
    pub fn set_inertia(&mut self, id: BodyId, inertia: impl Into<Option<f32>>) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.tune(|tuning| tuning.inertia = inertia.into()))
    }

    /// Moves a rigid body's center of mass to a point in the shape's coordinates. Its velocity stays as it is.
    pub fn set_center_of_mass(&mut self, id: BodyId, local: impl Into<Vec2>) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.tune(|tuning| tuning.center_of_mass = Some(local.into())))
    }

    /// Sets the rates at which a dynamic body's velocity and spin decay.
    pub fn set_damping(&mut self, id: BodyId, linear: f32, angular: f32) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.tune(|tuning| tuning.damping = [linear, angular]))
    }

    /// Sets what the world's gravity is multiplied by for a body.
    pub fn set_gravity_scale(&mut self, id: BodyId, scale: f32) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.tune(|tuning| tuning.gravity_scale = scale))
    }

    /// Sets a body's coefficient of rolling resistance.
    pub fn set_rolling_resistance(&mut self, id: BodyId, resistance: f32) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.tune(|tuning| tuning.rolling_resistance = resistance))
    }

    /// Sets how fast a body's outline runs round it.
    pub fn set_surface_speed(&mut self, id: BodyId, speed: f32) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.tune(|tuning| tuning.surface_speed = speed))
    }

    /// Sets whether a body is a sensor.
    pub fn set_sensor(&mut self, id: BodyId, sensor: bool) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.sensor = sensor)
    }

    /// Sets whether each step tests a body's whole path.
    pub fn set_swept(&mut self, id: BodyId, swept: bool) -> Result<(), Error> {
        self.redefine(id, |cold, _| cold.swept = swept)
    }

    fn redefine(&mut self, id: BodyId, edit: impl FnOnce(&mut ColdData, &mut Filter)) -> Result<(), Error> {
        let slot = self.scene.find(id)?;
        let (mut cold, mut filter) = (self.scene.cold(slot).clone(), *self.scene.filter(slot));
        edit(&mut cold, &mut filter);
        cold.rigid &= cold.mass.is_some();
        cold.check()?;
        self.scene.check_place(slot, &cold)?;
        self.scene.redefine(slot, cold, filter);
        Ok(())
    }
}
