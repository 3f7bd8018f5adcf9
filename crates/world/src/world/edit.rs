//! A setter for each property of a body.

use glam::Vec2;
use jostle_narrow::Shape;

use super::World;
use crate::body::{BodyId, Traits};
use crate::error::{Error, check_angle, check_spin, check_vector};
use crate::filter::Filter;

/// Each setter refuses a stale id, and any value that [`insert`](World::insert) would refuse. Setting the value that a
/// body already has costs the next step nothing.
impl World {
    /// Moves a body. Sweeps take it to have come in a straight line from where it was at the last step.
    #[inline(always)]
    pub fn set_position(&mut self, id: BodyId, position: impl Into<Vec2>) -> Result<(), Error> {
        let (slot, position) = (self.bodies.find(id)?, check_vector("position", position.into())?);
        self.bodies.set_position(slot, position);
        Ok(())
    }

    /// Moves many bodies, or none if any id or position is refused. It goes through `moves` twice.
    pub fn set_positions<P: Into<Vec2>>(
        &mut self,
        moves: impl IntoIterator<Item = (BodyId, P), IntoIter: Clone>,
    ) -> Result<(), Error> {
        let mut moves = moves.into_iter();
        for (id, position) in moves.clone() {
            self.bodies.find(id)?;
            check_vector("position", position.into())?;
        }
        moves.try_for_each(|(id, position)| self.set_position(id, position))
    }

    /// Moves a body with no path: sweeps take it to have been there since the last step.
    pub fn teleport(&mut self, id: BodyId, position: impl Into<Vec2>) -> Result<(), Error> {
        self.set_position(id, position)?;
        self.bodies.restart_path(self.bodies.find(id)?);
        Ok(())
    }

    /// Turns a body to an angle in radians.
    #[inline]
    pub fn set_angle(&mut self, id: BodyId, radians: f32) -> Result<(), Error> {
        let slot = self.bodies.find(id)?;
        self.bodies.set_angle(slot, check_angle(radians)?);
        Ok(())
    }

    /// Sets a body's velocity.
    #[inline]
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Into<Vec2>) -> Result<(), Error> {
        self.bodies.set_velocity(self.bodies.find(id)?, check_vector("velocity", velocity.into())?);
        Ok(())
    }

    /// Sets how fast a body's angle grows.
    pub fn set_spin(&mut self, id: BodyId, radians_per_second: f32) -> Result<(), Error> {
        let slot = self.bodies.find(id)?;
        self.bodies.set_speeds(slot, self.bodies.motion(slot).velocity, check_spin(radians_per_second)?);
        Ok(())
    }

    /// Gives a body another shape.
    pub fn set_shape(&mut self, id: BodyId, shape: Shape) -> Result<(), Error> {
        self.redefine(id, |traits, _| traits.shape = shape)
    }

    /// Sets a body's tag. Frames already made keep the old one.
    pub fn set_tag(&mut self, id: BodyId, tag: u64) -> Result<(), Error> {
        self.redefine(id, |traits, _| traits.tag = tag)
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
        self.redefine(id, |traits, _| traits.one_way = direction)
    }

    /// Sets the share of its speed that a body keeps in a bounce.
    pub fn set_restitution(&mut self, id: BodyId, restitution: f32) -> Result<(), Error> {
        self.redefine(id, |traits, _| traits.restitution = restitution)
    }

    /// Sets a body's coefficient of friction.
    pub fn set_friction(&mut self, id: BodyId, friction: f32) -> Result<(), Error> {
        self.redefine(id, |traits, _| traits.friction = friction)
    }

    /// Fixes a body, which stops it being dynamic, or frees it.
    pub fn set_fixed(&mut self, id: BodyId, fixed: bool) -> Result<(), Error> {
        self.redefine(id, |traits, filter| (filter.fixed, traits.mass) = (fixed, traits.mass.filter(|_| !fixed)))
    }

    /// Makes a body dynamic, which stops it being fixed, or with `None` stops it being dynamic.
    pub fn set_mass(&mut self, id: BodyId, mass: Option<f32>) -> Result<(), Error> {
        self.redefine(id, |traits, filter| (traits.mass, filter.fixed) = (mass, filter.fixed && mass.is_none()))
    }

    /// Sets whether a body is a sensor.
    pub fn set_sensor(&mut self, id: BodyId, sensor: bool) -> Result<(), Error> {
        self.redefine(id, |traits, _| traits.sensor = sensor)
    }

    /// Sets whether each step tests a body's whole path.
    pub fn set_swept(&mut self, id: BodyId, swept: bool) -> Result<(), Error> {
        self.redefine(id, |traits, _| traits.swept = swept)
    }

    fn redefine(&mut self, id: BodyId, edit: impl FnOnce(&mut Traits, &mut Filter)) -> Result<(), Error> {
        let slot = self.bodies.find(id)?;
        let (mut traits, mut filter) = (self.bodies.traits(slot).clone(), *self.bodies.filter(slot));
        edit(&mut traits, &mut filter);
        traits.check()?;
        if self.bodies.redefine(slot, traits, filter) {
            self.labels.relabel(slot, self.bodies.slot_count());
        }
        Ok(())
    }
}
