//! Shapes, and the checks that make every shape valid.

mod measure;

use glam::Vec2;

use crate::error::{Error, check_size};
pub use measure::{Basic, basic, has_area, is_convex, reach, smallest_extent};

/// A valid shape about its own origin. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Point,
    Circle { radius: f32 },
    Rect { size: Vec2 },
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
    /// A polygon.
    Polygon {
        /// The corners as they were given.
        points: &'a [Vec2],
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

    /// Returns what the shape was made from, which is enough to make it again.
    pub fn view(&self) -> ShapeView<'_> {
        match self.0 {
            Kind::Point => ShapeView::Point,
            Kind::Circle { radius } => ShapeView::Circle { radius },
            Kind::Rect { size } => ShapeView::Rect { size },
        }
    }
}
