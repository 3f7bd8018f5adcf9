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
    /// A polygon, a polyline, a compound or a tile grid is over its limit.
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
    /// A tile grid's cells have no area, or the grid reaches beyond [`MAX_LENGTH`].
    #[error(
        "cell size is ({:?}, {:?}); each side must be above 0, and keep {} by {} cells within 1e9",
        value.x, value.y, size[0], size[1]
    )]
    #[non_exhaustive]
    InvalidCellSize {
        /// What was given.
        value: Vec2,
        /// The numbers of columns and rows.
        size: [u32; 2],
    },
    /// A shape of a palette does not fit in a cell.
    #[error(
        "palette shape {index} reaches from ({:?}, {:?}) to ({:?}, {:?}); \
         it must fit in a cell of ({:?}, {:?}) with its origin at the center",
        min.x, min.y, max.x, max.y, cell_size.x, cell_size.y
    )]
    #[non_exhaustive]
    TileTooLarge {
        /// Which shape it was, counting from 0.
        index: usize,
        /// The least corner of its bounds.
        min: Vec2,
        /// The greatest.
        max: Vec2,
        /// The width and height of a cell.
        cell_size: Vec2,
    },
    /// A cell lies outside its tile grid.
    #[error("cell {cell:?} is outside the grid, which has {} columns and {} rows", size[0], size[1])]
    #[non_exhaustive]
    NoSuchCell {
        /// The column and the row that were given.
        cell: [u32; 2],
        /// The numbers of columns and rows.
        size: [u32; 2],
    },
    /// A tile is not in its grid's palette.
    #[error("tile is {tile}; it must be below {count}, the number of shapes in the palette")]
    #[non_exhaustive]
    NoSuchTile {
        /// What was given.
        tile: u16,
        /// How many shapes the palette has.
        count: usize,
    },
    /// A tile grid was given as a part of a compound or as a shape of a palette.
    #[error("a tile grid cannot be part of another shape; give it a body of its own")]
    NestedTiles,
    /// A shape cannot be scaled by these factors.
    #[error("scale factors are ({:?}, {:?}); they must be {expected}", value.x, value.y)]
    #[non_exhaustive]
    InvalidScale {
        /// What was given.
        value: Vec2,
        /// What would do.
        expected: &'static str,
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
