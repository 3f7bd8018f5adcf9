//! A body before it is inserted, or after it is removed.

use std::sync::Arc;

use glam::Vec2;
use jostle_narrow::internal::has_area;
use jostle_narrow::{Pose, Shape};

use super::dynamics::Tuning;
use crate::base::error::{check_angle, check_direction, check_not_negative, check_number, check_spin, check_vector};
use crate::base::{Error, Filter};

/// A description of a body. [`World::insert`](crate::World::insert) checks its values.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub(crate) position: Vec2,
    pub(crate) motion: Motion,
    pub(crate) filter: Filter,
    pub(crate) cold: ColdData,
}

/// What a step changes, apart from the position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    pub velocity: Vec2,
    pub angle: f32,
    pub spin: f32,
}

/// What a plain step never reads.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ColdData {
    pub shape: Shape,
    pub tag: u64,
    pub one_way: Option<Vec2>,
    /// Only a dynamic body has one.
    pub mass: Option<f32>,
    pub restitution: f32,
    pub friction: f32,
    pub sensor: bool,
    pub swept: bool,
    /// Only a dynamic body is.
    pub rigid: bool,
    /// `None` for the defaults, so that a body which sets none of it pays only for a pointer.
    pub tuning: Option<Arc<Tuning>>,
}

impl Body {
    /// Returns a body at rest at the origin, on layer 1, that meets every layer.
    ///
    /// Its velocity and spin move it, and contacts do not push it.
    pub fn new(shape: Shape) -> Self {
        let cold = ColdData {
            shape,
            tag: 0,
            one_way: None,
            mass: None,
            restitution: 0.0,
            friction: 0.0,
            sensor: false,
            swept: false,
            rigid: false,
            tuning: None,
        };
        Self { position: Vec2::ZERO, motion: Motion::default(), filter: Filter::DEFAULT, cold }
    }

    /// Places the shape's origin.
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec2>) -> Self {
        self.position = position.into();
        self
    }

    /// Turns the shape about its origin, from +x toward +y.
    #[must_use]
    pub fn with_angle(mut self, radians: f32) -> Self {
        self.motion.angle = radians;
        self
    }

    /// Sets the position and the angle.
    #[must_use]
    pub fn with_pose(self, pose: Pose) -> Self {
        self.at(pose.position()).with_angle(pose.angle())
    }

    /// Sets the velocity, in lengths per second.
    #[must_use]
    pub fn with_velocity(mut self, velocity: impl Into<Vec2>) -> Self {
        self.motion.velocity = velocity.into();
        self
    }

    /// Sets how fast the angle grows.
    #[must_use]
    pub fn with_spin(mut self, radians_per_second: f32) -> Self {
        self.motion.spin = radians_per_second;
        self
    }

    /// Attaches a number of your own, such as an entity's id. Contacts, events and hits carry it.
    #[must_use]
    pub fn with_tag(mut self, tag: u64) -> Self {
        self.cold.tag = tag;
        self
    }

    /// Sets the layers that the body is on and those that it meets, one to a bit.
    ///
    /// A pair counts only if each body's `member` shares a bit with the other's `mask`.
    #[must_use]
    pub fn with_layers(mut self, member: u64, mask: u64) -> Self {
        (self.filter.member, self.filter.mask) = (member, mask);
        self
    }

    /// Makes the body ignore the others of its group. Group 0 is no group.
    #[must_use]
    pub fn with_group(mut self, group: u32) -> Self {
        self.filter.group = group;
        self
    }

    /// Makes the body block from one side only. `direction` rotations with the body and points out of that side.
    #[must_use]
    pub fn with_one_way(mut self, direction: impl Into<Vec2>) -> Self {
        self.cold.one_way = Some(direction.into());
        self
    }

    /// Sets the share of its speed that a bounce keeps, from 0 (the default) to 1. A pair takes the larger.
    #[must_use]
    pub fn with_restitution(mut self, restitution: f32) -> Self {
        self.cold.restitution = restitution;
        self
    }

    /// Sets the coefficient of friction, 0 by default. A pair takes the geometric mean.
    #[must_use]
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.cold.friction = friction;
        self
    }

    /// Makes the body one that only you move, whatever its velocity. Two fixed bodies are never a pair.
    ///
    /// It undoes [`dynamic`](Self::dynamic).
    #[must_use]
    pub fn fixed(mut self) -> Self {
        (self.filter.fixed, self.cold.mass) = (true, None);
        self.cold.rigid = false;
        self
    }

    /// Makes the body fall with gravity and react to contacts, without torque. It must have area, or be swept.
    ///
    /// It undoes [`fixed`](Self::fixed).
    #[must_use]
    pub fn dynamic(mut self, mass: f32) -> Self {
        (self.filter.fixed, self.cold.mass) = (false, Some(mass));
        self.cold.rigid = false;
        self
    }

    /// Makes the body one that is reported like any other, but never pushes or blocks.
    #[must_use]
    pub fn sensor(mut self) -> Self {
        self.cold.sensor = true;
        self
    }

    /// Has each step test the body's whole path, however long. A `teleport` or a slide is no part of the path.
    #[must_use]
    pub fn swept(mut self) -> Self {
        self.cold.swept = true;
        self
    }

    /// Returns the position and the angle.
    pub fn pose(&self) -> Pose {
        Pose::new(self.position, self.motion.angle)
    }

    /// Returns where the shape's origin lies.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    fn motion(&self) -> &Motion {
        &self.motion
    }

    fn filter(&self) -> &Filter {
        &self.filter
    }

    fn cold(&self) -> &ColdData {
        &self.cold
    }

    getters!('_);

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_vector("position", self.position)?;
        check_vector("velocity", self.motion.velocity)?;
        check_angle(self.motion.angle)?;
        check_spin(self.motion.spin)?;
        self.cold.check()
    }
}

impl Motion {
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.velocity != Vec2::ZERO || self.spin != 0.0
    }
}

impl ColdData {
    pub fn check(&self) -> Result<(), Error> {
        check_number("restitution", self.restitution, (0.0..=1.0).contains(&self.restitution), "from 0 to 1")?;
        check_not_negative("friction", self.friction)?;
        if let Some(direction) = self.one_way {
            check_direction("one-way direction", direction)?;
        }
        self.tuning.as_deref().map_or(Ok(()), Tuning::check)?;
        if self.rigid && !has_area(&self.shape) {
            return Err(Error::UnsuitableShape { role: "a rigid body", expected: "give it area" });
        }
        if let Some(mass) = self.mass {
            check_number("mass", mass, mass > 0.0 && mass.is_finite(), "finite and above 0")?;
            if !self.swept && !has_area(&self.shape) {
                return Err(Error::UnsuitableShape {
                    role: "a dynamic body",
                    expected: "give it area, or make it swept",
                });
            }
        }
        Ok(())
    }
}

/// The getters that [`Body`] and [`BodyRef`](crate::BodyRef) share.
macro_rules! getters {
    ($shape:lifetime) => {
        /// Returns the shape.
        pub fn shape(&self) -> &$shape Shape {
            &self.cold().shape
        }

        /// Returns the angle in radians.
        pub fn angle(&self) -> f32 {
            self.motion().angle
        }

        /// Returns the velocity, in lengths per second.
        pub fn velocity(&self) -> Vec2 {
            self.motion().velocity
        }

        /// Returns how fast the angle grows, in radians per second.
        pub fn spin(&self) -> f32 {
            self.motion().spin
        }

        /// Returns the tag, which is 0 unless you set one.
        pub fn tag(&self) -> u64 {
            self.cold().tag
        }

        /// Returns the layers that the body is on.
        pub fn member(&self) -> u64 {
            self.filter().member
        }

        /// Returns the layers that the body meets.
        pub fn mask(&self) -> u64 {
            self.filter().mask
        }

        /// Returns [`member`](Self::member) and [`mask`](Self::mask).
        pub fn layers(&self) -> (u64, u64) {
            (self.member(), self.mask())
        }

        /// Returns the group, or 0 for none.
        pub fn group(&self) -> u32 {
            self.filter().group
        }

        /// Returns a one-way body's direction, as it was given.
        pub fn one_way(&self) -> Option<Vec2> {
            self.cold().one_way
        }

        /// Returns the share of its speed that a bounce keeps.
        pub fn restitution(&self) -> f32 {
            self.cold().restitution
        }

        /// Returns the coefficient of friction.
        pub fn friction(&self) -> f32 {
            self.cold().friction
        }

        /// Returns the mass of a dynamic body.
        pub fn mass(&self) -> Option<f32> {
            self.cold().mass
        }

        /// Returns whether only you move the body.
        pub fn is_fixed(&self) -> bool {
            self.filter().fixed
        }

        /// Returns whether the body reacts to gravity and contacts.
        pub fn is_dynamic(&self) -> bool {
            self.cold().mass.is_some()
        }

        /// Returns whether contacts turn the body.
        pub fn is_rigid(&self) -> bool {
            self.cold().rigid
        }

        /// Returns a rigid body's inertia about its center of mass.
        pub fn inertia(&self) -> Option<f32> {
            self.cold().inertia().map(|inertia| inertia as f32)
        }

        /// Returns the center of mass, in the shape's coordinates: the one that was set, or else the shape's centroid.
        pub fn center_of_mass(&self) -> Vec2 {
            self.cold().center_of_mass()
        }

        /// Returns the rates at which the velocity and the spin decay.
        pub fn damping(&self) -> (f32, f32) {
            self.cold().tuning().damping.into()
        }

        /// Returns what the world's gravity is multiplied by.
        pub fn gravity_scale(&self) -> f32 {
            self.cold().tuning().gravity_scale
        }

        /// Returns the coefficient of rolling resistance.
        pub fn rolling_resistance(&self) -> f32 {
            self.cold().tuning().rolling_resistance
        }

        /// Returns how fast the outline runs round the body.
        pub fn surface_speed(&self) -> f32 {
            self.cold().tuning().surface_speed
        }

        /// Returns whether the body never pushes or blocks.
        pub fn is_sensor(&self) -> bool {
            self.cold().sensor
        }

        /// Returns whether each step tests the body's whole path.
        pub fn is_swept(&self) -> bool {
            self.cold().swept
        }
    };
}
pub(crate) use getters;
