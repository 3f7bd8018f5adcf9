//! The two records that the exact tests read, each the size of one 128-bit load.

use glam::Vec2;
use jostle_narrow::Shape;
use jostle_narrow::internal::{Basic, basic};

/// The bits of `[x, y, radius]`, then the id's version. A shape that is not round has a marker for a radius.
pub(crate) type Record = [u32; 4];
/// `[cosine, sine, half_width, half_height]`. Only a rect has the last two.
pub(crate) type Rotation = [f32; 4];

/// Marks a rect.
pub(crate) const RECT: f32 = -1.0;
/// Marks a shape that the vector kernel does not handle.
pub(crate) const OTHER: f32 = -2.0;

/// Which exact test a shape takes. It is kept apart from the records, so that pairs can be sorted without reading them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Form {
    #[default]
    Round = 0,
    Rect = 1,
    Other = 3,
}

pub(super) fn form(shape: &Shape) -> Form {
    match basic(shape) {
        Some(Basic::Round { .. }) => Form::Round,
        Some(Basic::Rect { .. }) => Form::Rect,
        None => Form::Other,
    }
}

pub(super) fn of(shape: &Shape, position: Vec2, rotation: Vec2, version: u32) -> (Record, Rotation) {
    let (radius, half) = match basic(shape) {
        Some(Basic::Round { radius }) => (radius, Vec2::ZERO),
        Some(Basic::Rect { half }) => (RECT, half),
        None => (OTHER, Vec2::ZERO),
    };
    ([position.x.to_bits(), position.y.to_bits(), radius.to_bits(), version], [rotation.x, rotation.y, half.x, half.y])
}

#[inline(always)]
pub(crate) fn position(record: &Record) -> Vec2 {
    Vec2::new(f32::from_bits(record[0]), f32::from_bits(record[1]))
}

#[inline(always)]
pub(crate) fn radius(record: &Record) -> f32 {
    f32::from_bits(record[2])
}

#[inline(always)]
pub(crate) fn is_round(record: &Record) -> bool {
    radius(record) >= 0.0
}

#[inline(always)]
pub(crate) fn version(record: &Record) -> u32 {
    record[3]
}
