//! A straight path from a point.

use glam::{DVec2, Vec2};

use crate::error::{Error, check_point};
use crate::math::Planar;

/// A straight path from an origin, endless or up to an end point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec2,
    direction: Vec2,
    length: f32,
    /// The direction as it was given, or the end less the origin. Tests use it, since `direction` is rounded.
    pub(crate) step: DVec2,
    pub(crate) step_length: f64,
}

impl Ray {
    /// Returns an endless ray. The length of `direction` does not matter, as long as it is finite and not zero.
    pub fn new(origin: impl Into<Vec2>, direction: impl Into<Vec2>) -> Result<Self, Error> {
        let (origin, direction) = (check_point("ray origin", origin.into())?, direction.into());
        if !direction.is_finite() || direction == Vec2::ZERO {
            return Err(Error::InvalidDirection { value: direction });
        }
        Ok(Self { length: f32::INFINITY, ..Self::along(origin, direction.into()) })
    }

    /// Returns a ray that ends at `to`, which is part of it. Equal ends test that one point, with the direction +x.
    pub fn between(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Self, Error> {
        let (from, to) = (check_point("ray origin", from.into())?, check_point("ray end", to.into())?);
        Ok(Self::along(from, to.as_dvec2() - from.as_dvec2()))
    }

    #[inline]
    fn along(origin: Vec2, step: DVec2) -> Self {
        let step_length = step.length();
        Self { origin, direction: step.direction().as_vec2(), length: step_length as f32, step, step_length }
    }

    /// Returns where the ray starts.
    #[inline]
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// Returns the unit direction.
    #[inline]
    pub fn direction(&self) -> Vec2 {
        self.direction
    }

    /// Returns how far the ray goes, which is infinity if it is endless.
    #[inline]
    pub fn length(&self) -> f32 {
        self.length
    }
}

/// Returns the same ray from another origin.
#[inline]
pub fn ray_from(ray: Ray, origin: Vec2) -> Ray {
    Ray { origin, ..ray }
}
