//! Stretching a shape by any matrix, and measuring it.

use std::f32::consts::PI;

use bevy_math::{Mat2, Vec2};
use jostle::draw::outlines;
use jostle::narrow::Error;
use jostle::{Pose, Shape, ShapeView};

use crate::placement::{is_diagonal, rotation};

/// A shape keeps its kind where it can. Otherwise it becomes a polygon, as a circle does that is squashed.
pub(crate) fn stretched(shape: &Shape, stretch: Mat2) -> Result<Shape, Error> {
    if stretch == Mat2::IDENTITY {
        return Ok(shape.clone());
    }
    if is_diagonal(stretch) {
        let scaled = shape.scaled([stretch.x_axis.x, stretch.y_axis.y]);
        if scaled.is_ok() || matches!(shape.view(), ShapeView::Tiles { .. }) {
            return scaled;
        }
    }
    let map = |point: &Vec2| stretch * *point;
    let part = |shape: &Shape, pose: Pose| {
        Ok((stretched(shape, stretch * rotation(pose.angle()))?, Pose::new(map(&pose.position()), 0.0)))
    };
    match shape.view() {
        ShapeView::Point => Ok(Shape::point()),
        ShapeView::Segment { a, b } => Shape::segment(map(&a), map(&b)),
        ShapeView::Polygon { points } => Shape::polygon(points.iter().map(map)),
        ShapeView::Polyline { points } => Shape::polyline(points.iter().map(map)),
        ShapeView::Compound { parts } => {
            Shape::compound(parts.iter().map(|(shape, pose)| part(shape, *pose)).collect::<Result<Vec<_>, Error>>()?)
        }
        ShapeView::Tiles { .. } => {
            // No grid can be sheared. Refusing a mirror image says as much: its scale must be positive.
            shape.scaled(Vec2::NEG_ONE)
        }
        _ => {
            let mut points = Vec::new();
            outlines(shape, Pose::IDENTITY, |outline| points.extend(outline.points().iter().map(map)));
            // A hull needs three points, which may repeat.
            Shape::convex_hull(points.iter().copied().cycle().take(points.len().max(3)))
        }
    }
}

/// Parts that overlap each count, as they do in the world's inertia.
pub(crate) fn area(shape: &Shape) -> f32 {
    match shape.view() {
        ShapeView::Circle { radius } => PI * radius * radius,
        ShapeView::Rect { size } => size.x * size.y,
        ShapeView::Capsule { a, b, radius } => radius * (PI * radius + 2.0 * a.distance(b)),
        ShapeView::Polygon { points: [first, rest @ ..] } => {
            let doubled: f32 = rest.windows(2).map(|edge| (edge[0] - *first).perp_dot(edge[1] - *first)).sum();
            0.5 * doubled.abs()
        }
        ShapeView::Compound { parts } => parts.iter().map(|(part, _)| area(part)).sum(),
        ShapeView::Tiles { tiles } => tiles.iter().map(|(_, tile)| area(&tiles.palette()[usize::from(tile)])).sum(),
        _ => 0.0,
    }
}
