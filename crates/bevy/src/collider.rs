//! The component that gives an entity a shape.

use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use jostle::narrow::Error;
use jostle::{Shape, ShapeView, Tiles};
use serde::{Deserialize, Serialize};

use crate::placement::pose_of;
use crate::sync::{Link, redefine};

/// A shape at the entity's `Transform`, scale included. It is all that an entity needs to report collisions.
///
/// Under an ancestor that has a [`RigidBody`](crate::RigidBody), or failing that a `Collider`, it is a part of that
/// entity's body. Otherwise it is a kinematic body, unless it has a `RigidBody` itself.
///
/// No constructor fails. A collider made from bad values is logged with its entity, and meets nothing.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(summary_tick, on_insert = redefine, on_remove = redefine)]
#[require(Transform, Link)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_jostle"]
pub struct Collider(Made);

/// Scene files hold these names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Made {
    Shape(Shape),
    Invalid(String),
}

impl Collider {
    /// Returns a point at the origin.
    pub fn point() -> Self {
        Shape::point().into()
    }

    /// Returns a circle centered on the origin.
    pub fn circle(radius: f32) -> Self {
        Self::of(Shape::circle(radius))
    }

    /// Returns a rectangle of this full width and height, centered on the origin.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::of(Shape::rect([width, height]))
    }

    /// Returns an upright capsule centered on the origin. `length` leaves out the round ends, as in Bevy's `Capsule2d`.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::of(Shape::capsule([0.0, -0.5 * length], [0.0, 0.5 * length], radius))
    }

    /// Returns the line from `a` to `b`, which has no thickness.
    pub fn segment(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        Self::of(Shape::segment(a, b))
    }

    /// Returns a filled polygon, convex or concave, from points in order around its outline.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::of(Shape::polygon(points))
    }

    /// Returns the smallest convex polygon around points in any order.
    pub fn convex_hull(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::of(Shape::convex_hull(points))
    }

    /// Returns the segments that join points in order. It has no inside.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::of(Shape::polyline(points))
    }

    /// Returns one shape made of others, each at a position or an `Isometry2d`.
    pub fn compound(parts: impl IntoIterator<Item = (impl Into<Isometry2d>, Collider)>) -> Self {
        let parts = parts
            .into_iter()
            .map(|(isometry, part)| Ok((part.shape().map_err(str::to_owned)?.clone(), pose_of(isometry.into()))));
        match parts.collect::<Result<Vec<_>, String>>() {
            Ok(parts) => Self::of(Shape::compound(parts)),
            Err(fault) => Self(Made::Invalid(fault)),
        }
    }

    /// Returns a grid of tiles, whose cell `[0, 0]` has its lower left corner at the origin.
    pub fn tiles(tiles: Tiles) -> Self {
        Shape::tiles(tiles).into()
    }

    /// Puts the palette's shape of this index in a cell of a grid, or with `None` empties it.
    ///
    /// Returns false, and changes nothing, if this is no grid or has no such cell or tile.
    pub fn set_tile(&mut self, cell: [u32; 2], tile: Option<u16>) -> bool {
        let Ok(ShapeView::Tiles { tiles }) = self.shape().map(Shape::view) else { return false };
        let mut tiles = tiles.clone();
        tiles.set(cell, tile).map(|()| *self = Self::tiles(tiles)).is_ok()
    }

    /// Returns the shape before any scale, or what was wrong with the values that it was made from.
    pub fn shape(&self) -> Result<&Shape, &str> {
        match &self.0 {
            Made::Shape(shape) => Ok(shape),
            Made::Invalid(fault) => Err(fault),
        }
    }

    fn of(shape: Result<Shape, Error>) -> Self {
        Self(shape.map_or_else(|error| Made::Invalid(error.to_string()), Made::Shape))
    }
}

/// A square of side 1, for the entity's scale to size.
impl Default for Collider {
    fn default() -> Self {
        Self::rectangle(1.0, 1.0)
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self(Made::Shape(shape))
    }
}
