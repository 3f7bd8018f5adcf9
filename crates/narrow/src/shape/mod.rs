//! Shapes, and the checks that make every shape valid.

mod build;
mod decompose;
mod hull;
mod measure;
mod mesh;
mod outline;
mod scale;
mod seams;
mod tiles;
mod tree;
mod validate;

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;

use glam::Vec2;

use crate::Pose;
use crate::convex::Part;
use crate::error::{Error, check_point, check_size};
use crate::math::Transform;
pub use measure::{
    Basic, PaddedHull, basic, bounding_radius, has_area, hull_bounds, is_convex, local_bounds, padded_hull,
    rect_bounds, smallest_extent,
};
use mesh::Mesh;
pub use seams::{is_seam, onward};
pub(crate) use tiles::Region;
pub use tiles::{Tiles, tiles_digest, tiles_mut};

/// A valid shape about its own origin. Cloning one is cheap.
///
/// Shapes are equal if they were made from equal values.
#[derive(Clone)]
pub struct Shape(pub(crate) Kind);

#[derive(Clone)]
pub(crate) enum Kind {
    Point,
    Circle { radius: f32 },
    Rect { size: Vec2 },
    Capsule { a: Vec2, b: Vec2, radius: f32 },
    Segment { a: Vec2, b: Vec2 },
    Polygon(Arc<Built<Vec2>>),
    Polyline(Arc<Built<Vec2>>),
    Compound(Arc<Built<(Shape, Pose)>>),
    Tiles(Arc<Tiles>),
}

// The world keeps one per body.
const _: () = assert!(size_of::<Shape>() <= 24);

/// What a shape was made from, and the convex parts that stand for it.
pub(crate) struct Built<T> {
    given: Box<[T]>,
    pub(crate) mesh: Mesh,
    /// How many levels of compounds it has.
    depth: usize,
}

/// What a [`Shape`] was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeView<'a> {
    /// From [`Shape::point`].
    Point,
    /// From [`Shape::circle`].
    Circle {
        /// The radius.
        radius: f32,
    },
    /// From [`Shape::rect`].
    Rect {
        /// The full width and height.
        size: Vec2,
    },
    /// From [`Shape::capsule`].
    Capsule {
        /// The center of one end.
        a: Vec2,
        /// The center of the other end.
        b: Vec2,
        /// The radius.
        radius: f32,
    },
    /// From [`Shape::segment`].
    Segment {
        /// One end.
        a: Vec2,
        /// The other end.
        b: Vec2,
    },
    /// From [`Shape::polygon`].
    Polygon {
        /// The corners as they were given.
        points: &'a [Vec2],
    },
    /// From [`Shape::polyline`].
    Polyline {
        /// The points as they were given.
        points: &'a [Vec2],
    },
    /// From [`Shape::compound`].
    Compound {
        /// The parts as they were given.
        parts: &'a [(Shape, Pose)],
    },
    /// From [`Shape::tiles`].
    Tiles {
        /// The grid, with every edit so far.
        tiles: &'a Tiles,
    },
}

impl Shape {
    /// Returns a point at the origin.
    pub const fn point() -> Self {
        Self(Kind::Point)
    }

    /// Returns a circle centered on the origin. The radius may be 0.
    pub fn circle(radius: f32) -> Result<Self, Error> {
        Ok(Self(Kind::Circle { radius: check_size("circle radius", radius)? }))
    }

    /// Returns a rect of this full width and height, centered on the origin. Either may be 0.
    pub fn rect(size: impl Into<Vec2>) -> Result<Self, Error> {
        let Vec2 { x, y } = size.into();
        Ok(Self(Kind::Rect { size: Vec2::new(check_size("rect width", x)?, check_size("rect height", y)?) }))
    }

    /// Returns everything within `radius` of the segment from `a` to `b`. The ends may be equal and the radius 0.
    pub fn capsule(a: impl Into<Vec2>, b: impl Into<Vec2>, radius: f32) -> Result<Self, Error> {
        let (a, b) = (check_point("capsule end a", a.into())?, check_point("capsule end b", b.into())?);
        Ok(Self(Kind::Capsule { a, b, radius: check_size("capsule radius", radius)? }))
    }

    /// Returns the line from `a` to `b`, which has no thickness. The ends may be equal.
    pub fn segment(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self, Error> {
        let (a, b) = (check_point("segment end a", a.into())?, check_point("segment end b", b.into())?);
        Ok(Self(Kind::Segment { a, b }))
    }

    /// Returns what the shape was made from, which is enough to make it again.
    pub fn view(&self) -> ShapeView<'_> {
        match self.0 {
            Kind::Point => ShapeView::Point,
            Kind::Circle { radius } => ShapeView::Circle { radius },
            Kind::Rect { size } => ShapeView::Rect { size },
            Kind::Capsule { a, b, radius } => ShapeView::Capsule { a, b, radius },
            Kind::Segment { a, b } => ShapeView::Segment { a, b },
            Kind::Polygon(ref built) => ShapeView::Polygon { points: &built.given },
            Kind::Polyline(ref built) => ShapeView::Polyline { points: &built.given },
            Kind::Compound(ref built) => ShapeView::Compound { parts: &built.given },
            Kind::Tiles(ref tiles) => ShapeView::Tiles { tiles },
        }
    }

    #[inline(always)]
    pub(crate) fn mesh(&self) -> Option<&Mesh> {
        match &self.0 {
            Kind::Point | Kind::Circle { .. } | Kind::Rect { .. } | Kind::Capsule { .. } | Kind::Segment { .. } => None,
            Kind::Polygon(built) | Kind::Polyline(built) => Some(&built.mesh),
            Kind::Compound(built) => Some(&built.mesh),
            Kind::Tiles(_) => None,
        }
    }

    #[inline(always)]
    pub(crate) fn as_tiles(&self) -> Option<&Tiles> {
        if let Kind::Tiles(tiles) = &self.0 { Some(tiles) } else { None }
    }

    /// Returns which concave polygon a part was cut from.
    pub(crate) fn outline_of(&self, part: u32) -> Option<u32> {
        match self.as_tiles() {
            Some(tiles) => tiles.outline_of(part),
            None => self.mesh()?.outline_of(part),
        }
    }

    /// Returns the shape as one convex part, unless it has several or is a tile grid.
    #[inline(always)]
    pub(crate) fn only_part(&self, transform: Transform) -> Option<Part<'_>> {
        match self.0 {
            Kind::Point => Some(Part::round(0.0, transform)),
            Kind::Circle { radius } => Some(Part::round(radius, transform)),
            Kind::Rect { size } => Some(Part::rect(size * 0.5, transform)),
            Kind::Capsule { a, b, radius } => Some(Part::capsule(a, b, radius, transform)),
            Kind::Segment { a, b } => Some(Part::capsule(a, b, 0.0, transform)),
            Kind::Polygon(_) | Kind::Polyline(_) | Kind::Compound(_) => {
                self.mesh().filter(|mesh| mesh.part_count() == 1).map(|mesh| mesh.part(0, transform))
            }
            Kind::Tiles(_) => None,
        }
    }

    pub(crate) fn each_part<'a>(&'a self, transform: Transform, visit: impl FnMut(Part<'a>)) {
        match (self.mesh(), self.as_tiles()) {
            (Some(mesh), _) => mesh.parts(transform).for_each(visit),
            (_, Some(tiles)) => tiles.each_part(transform, visit),
            _ => self.only_part(transform).into_iter().for_each(visit),
        }
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.mesh().zip(other.mesh()).is_some_and(|(a, b)| core::ptr::eq(a, b)) || self.view() == other.view()
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(formatter)
    }
}
