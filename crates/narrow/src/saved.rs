//! The saved form of shapes and poses: the arguments of their constructors, and nothing of their insides.
//!
//! Files outlive releases. Binary formats store a variant by its position and a field by its order, so neither may
//! change, and a new kind of shape goes last.

use alloc::vec::Vec;
use core::marker::PhantomData;

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Pose, Shape, ShapeView, Tiles};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose", deny_unknown_fields)]
struct SavedPose {
    position: [f32; 2],
    angle: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields)]
enum SavedShape<Inner> {
    Point,
    Circle { radius: f32 },
    Rect { size: [f32; 2] },
    Capsule { a: [f32; 2], b: [f32; 2], radius: f32 },
    Segment { a: [f32; 2], b: [f32; 2] },
    Polygon { points: Vec<[f32; 2]> },
    Polyline { points: Vec<[f32; 2]> },
    Compound { parts: Vec<SavedPart<Inner>> },
    Tiles { cell_size: [f32; 2], size: [u32; 2], palette: Vec<Inner>, runs: Vec<SavedRun> },
}

/// Filled cells side by side, from this column and row on. Every tile is written out, so memory follows the file.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Run", deny_unknown_fields)]
struct SavedRun {
    from: [u32; 2],
    tiles: Vec<u16>,
}

fn runs_of(tiles: &Tiles) -> Vec<SavedRun> {
    let mut runs = Vec::<SavedRun>::new();
    for (cell, tile) in tiles.iter() {
        match runs.last_mut() {
            Some(run) if [run.from[0] + run.tiles.len() as u32, run.from[1]] == cell => run.tiles.push(tile),
            _ => runs.push(SavedRun { from: cell, tiles: [tile].into() }),
        }
    }
    runs
}

fn filled(mut grid: Tiles, runs: &[SavedRun]) -> Result<Shape, Error> {
    for SavedRun { from: [first, row], tiles } in runs {
        (*first..=u32::MAX).zip(tiles).try_for_each(|(column, &tile)| grid.set([column, *row], Some(tile)))?;
    }
    Ok(Shape::tiles(grid))
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Part", deny_unknown_fields)]
struct SavedPart<Inner> {
    shape: Inner,
    pose: Pose,
}

impl Serialize for Pose {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedPose { position: self.position().into(), angle: self.angle() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedPose::deserialize(deserializer).map(|saved| Self::new(saved.position, saved.angle))
    }
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let plain = |points: &[Vec2]| points.iter().map(Vec2::to_array).collect();
        let saved = match self.view() {
            ShapeView::Point => SavedShape::Point,
            ShapeView::Circle { radius } => SavedShape::Circle { radius },
            ShapeView::Rect { size } => SavedShape::Rect { size: size.into() },
            ShapeView::Capsule { a, b, radius } => SavedShape::Capsule { a: a.into(), b: b.into(), radius },
            ShapeView::Segment { a, b } => SavedShape::Segment { a: a.into(), b: b.into() },
            ShapeView::Polygon { points } => SavedShape::Polygon { points: plain(points) },
            ShapeView::Polyline { points } => SavedShape::Polyline { points: plain(points) },
            ShapeView::Compound { parts } => SavedShape::Compound {
                parts: parts.iter().map(|(shape, pose)| SavedPart { shape, pose: *pose }).collect(),
            },
            ShapeView::Tiles { tiles } => SavedShape::Tiles {
                cell_size: tiles.cell_size().into(),
                size: tiles.size(),
                palette: tiles.palette().iter().collect(),
                runs: runs_of(tiles),
            },
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Outermost::deserialize(deserializer).map(Into::into)
    }
}

/// A loaded shape whose parts are loaded as `Inner`.
struct Level<Inner>(Shape, PhantomData<Inner>);

/// Refuses to load. The types count the levels, so no file can make loading recurse further, whatever its format.
enum TooDeep {}

type ThreeLevels<Inner> = Level<Level<Level<Inner>>>;

/// One level for a tile grid, one for each compound, and one for the innermost parts.
type Outermost = Level<ThreeLevels<ThreeLevels<ThreeLevels<TooDeep>>>>;
const _: () = assert!(Shape::MAX_COMPOUND_DEPTH + 2 == 10);

impl<'de, Inner: Deserialize<'de> + Into<Shape>> Deserialize<'de> for Level<Inner> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let shape = match SavedShape::<Inner>::deserialize(deserializer)? {
            SavedShape::Point => Ok(Shape::point()),
            SavedShape::Circle { radius } => Shape::circle(radius),
            SavedShape::Rect { size } => Shape::rect(size),
            SavedShape::Capsule { a, b, radius } => Shape::capsule(a, b, radius),
            SavedShape::Segment { a, b } => Shape::segment(a, b),
            SavedShape::Polygon { points } => Shape::polygon(points),
            SavedShape::Polyline { points } => Shape::polyline(points),
            SavedShape::Compound { parts } => {
                Shape::compound(parts.into_iter().map(|part| (part.shape.into(), part.pose)))
            }
            SavedShape::Tiles { cell_size, size, palette, runs } => {
                Tiles::new(cell_size, size, palette.into_iter().map(Into::into)).and_then(|grid| filled(grid, &runs))
            }
        };
        shape.map(|shape| Self(shape, PhantomData)).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for TooDeep {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom(Error::TooDeep { limit: Shape::MAX_COMPOUND_DEPTH }))
    }
}

impl<Inner> From<Level<Inner>> for Shape {
    fn from(level: Level<Inner>) -> Self {
        level.0
    }
}

impl From<TooDeep> for Shape {
    fn from(never: TooDeep) -> Self {
        match never {}
    }
}
