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
    /// A point of a polygon or a polyline has a coordinate that is NaN or beyond [`MAX_LENGTH`].
    #[error("{shape} point {index} is ({:?}, {:?}); each coordinate must be from -1e9 to 1e9", value.x, value.y)]
    #[non_exhaustive]
    InvalidCorner {
        /// Which kind of shape it was.
        shape: &'static str,
        /// Which point it was, counting from 0.
        index: usize,
        /// What was given.
        value: Vec2,
    },
    /// A part of a compound has an angle that is NaN or infinite.
    #[error("compound part {index} has the angle {value:?}; it must be finite")]
    #[non_exhaustive]
    InvalidAngle {
        /// Which part it was, counting from 0.
        index: usize,
        /// What was given.
        value: f32,
    },
    /// A polygon's outline crosses or touches itself. Edge `i` leads from point `i` to the next.
    #[error(
        "polygon crosses itself at edge {edge}, which meets edge {other_edge}; \
         list its corners in order around the outline"
    )]
    #[non_exhaustive]
    SelfCrossing {
        /// One of the edges, counting from 0.
        edge: usize,
        /// The edge that it meets.
        other_edge: usize,
    },
    /// A polygon, a polyline or a compound was given too few points or parts.
    #[error("{shape} has {count} {items}; it needs at least {needed}")]
    #[non_exhaustive]
    TooFew {
        /// Which kind of shape it was.
        shape: &'static str,
        /// What was counted.
        items: &'static str,
        /// How many were given.
        count: usize,
        /// How many it needs.
        needed: usize,
    },
    /// A polygon, a polyline or a compound is over its limit, a constant of [`Shape`](crate::Shape).
    #[error("{shape} has more than {limit} {items}; split it into several shapes")]
    #[non_exhaustive]
    TooMany {
        /// Which kind of shape it was.
        shape: &'static str,
        /// What was counted.
        items: &'static str,
        /// How many it may have.
        limit: usize,
    },
    /// Compounds lie within compounds to more than [`Shape::MAX_COMPOUND_DEPTH`](crate::Shape::MAX_COMPOUND_DEPTH).
    #[error("compounds are nested more than {limit} deep; put the inner parts in one compound")]
    #[non_exhaustive]
    TooDeep {
        /// How many levels there may be.
        limit: usize,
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
