//! The two records that the exact tests read, each the size of one 128-bit load.

use glam::Vec2;
use jostle_narrow::internal::{Basic, basic, bounding_radius, padded_hull};
use jostle_narrow::{Pose, Shape};

/// The bits of `[x, y, radius]`, then the id's version. A shape that is not round has a marker for a radius.
pub(crate) type Record = [u32; 4];
/// `[cosine, sine, half_width, half_height]` for a rect.
///
/// A hull ends with the bits of its index among the hulls and its bounding radius, and any other shape with zeros.
pub(crate) type Rotation = [f32; 4];

/// Marks a rect.
pub(crate) const RECT: f32 = -1.0;
/// Marks a shape that is neither round nor a rect.
pub(crate) const OTHER: f32 = -2.0;

/// Which exact test a shape takes. It is kept apart from the records, so that pairs can be sorted without reading them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Form {
    #[default]
    Round,
    /// A capsule or a segment.
    Capsule,
    Rect,
    /// Convex polygons of up to so many corners.
    Polygon4,
    Polygon6,
    Polygon8,
    /// A shape that the kernel does not take.
    Other,
}

impl Form {
    pub const ALL: [Self; 7] =
        [Self::Round, Self::Capsule, Self::Rect, Self::Polygon4, Self::Polygon6, Self::Polygon8, Self::Other];

    /// Returns a bound on a hull's corners. It is even, since two corners make a record.
    pub const fn most_corners(self) -> u32 {
        match self {
            Self::Round | Self::Other => 0,
            Self::Capsule => 2,
            Self::Rect | Self::Polygon4 => 4,
            Self::Polygon6 => 6,
            Self::Polygon8 => 8,
        }
    }
}

pub(super) fn form(shape: &Shape) -> Form {
    match basic(shape) {
        Some(Basic::Round { .. }) => Form::Round,
        Some(Basic::Rect { .. }) => Form::Rect,
        None => match padded_hull(shape).map(|hull| hull.count) {
            Some(..=2) => Form::Capsule,
            Some(3..=4) => Form::Polygon4,
            Some(5..=6) => Form::Polygon6,
            Some(_) => Form::Polygon8,
            None => Form::Other,
        },
    }
}

pub(super) fn of(shape: &Shape, pose: Pose, version: u32, hull: Option<u32>) -> (Record, Rotation) {
    let (radius, size) = match basic(shape) {
        Some(Basic::Round { radius }) => (radius, Vec2::ZERO),
        Some(Basic::Rect { half }) => (RECT, half),
        None => (OTHER, hull.map_or(Vec2::ZERO, |index| Vec2::new(f32::from_bits(index), bounding_radius(shape)))),
    };
    let (position, rotation) = (pose.position(), pose.rotation());
    ([position.x.to_bits(), position.y.to_bits(), radius.to_bits(), version], [rotation.x, rotation.y, size.x, size.y])
}

#[inline(always)]
pub(crate) fn position(record: &Record) -> Vec2 {
    Vec2::new(f32::from_bits(record[0]), f32::from_bits(record[1]))
}

#[inline(always)]
pub(crate) fn version(record: &Record) -> u32 {
    record[3]
}
