//! Why a shape or a ray was refused, and the checks that refuse it.

use glam::Vec2;

/// The largest coordinate or size. Products of two such lengths, and sums of a few, still fit in an `f32`.
pub const MAX_LENGTH: f32 = 1e9;

/// A value that no shape or ray can be made from.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A radius, width or height is negative, NaN or beyond [`MAX_LENGTH`].
    #[error("{name} is {value:?}; it must be from 0 to 1e9")]
    #[non_exhaustive]
    InvalidSize {
        /// Which argument it was.
        name: &'static str,
        /// What was given.
        value: f32,
    },
    /// A coordinate is NaN or beyond [`MAX_LENGTH`].
    #[error("{name} is ({:?}, {:?}); each coordinate must be from -1e9 to 1e9", value.x, value.y)]
    #[non_exhaustive]
    InvalidPoint {
        /// Which argument it was.
        name: &'static str,
        /// What was given.
        value: Vec2,
    },
    /// A ray's direction is zero, NaN or infinite.
    #[error("ray direction is ({:?}, {:?}); it must be finite and not zero", value.x, value.y)]
    #[non_exhaustive]
    InvalidDirection {
        /// What was given.
        value: Vec2,
    },
}

#[inline]
pub(crate) fn check_size(name: &'static str, value: f32) -> Result<f32, Error> {
    // `abs` turns -0 into 0, so that equal shapes have equal bits.
    if (0.0..=MAX_LENGTH).contains(&value) { Ok(value.abs()) } else { Err(Error::InvalidSize { name, value }) }
}

#[inline]
pub(crate) fn in_range(point: Vec2) -> bool {
    point.x.abs() <= MAX_LENGTH && point.y.abs() <= MAX_LENGTH
}

#[inline]
pub(crate) fn check_point(name: &'static str, value: Vec2) -> Result<Vec2, Error> {
    if in_range(value) { Ok(value) } else { Err(Error::InvalidPoint { name, value }) }
}
