//! Stretching and mirroring a shape.

use alloc::vec::Vec;

use glam::Vec2;

use super::{Shape, ShapeView, Tiles, is_convex};
use crate::{Error, Pose};

impl Shape {
    /// Returns the shape with each x and y multiplied by a factor. A negative one mirrors it.
    ///
    /// A circle or a capsule needs factors of one size, and a tile grid positive ones. A compound's turned rect becomes a
    /// polygon if they differ in size. Parts keep their numbers.
    pub fn scaled(&self, factors: impl Into<Vec2>) -> Result<Self, Error> {
        let factors = factors.into();
        let refused = |expected| Error::InvalidScale { value: factors, expected };
        if !factors.is_finite() {
            return Err(refused("finite"));
        }
        let is_uniform = factors.x.abs() == factors.y.abs();
        let round = |radius: f32| match is_uniform || radius == 0.0 {
            true => Ok(radius * factors.x.abs()),
            false => Err(refused("of one size for a circle or a capsule")),
        };
        match self.view() {
            ShapeView::Point => Ok(Self::point()),
            ShapeView::Circle { radius } => Self::circle(round(radius)?),
            ShapeView::Rect { size } => Self::rect(size * factors.abs()),
            ShapeView::Capsule { a, b, radius } => Self::capsule(a * factors, b * factors, round(radius)?),
            ShapeView::Segment { a, b } => Self::segment(a * factors, b * factors),
            ShapeView::Polygon { points } => {
                let scaled = points.iter().map(|&point| point * factors);
                // Rounding can make the sides of a sliver cross.
                Self::polygon(scaled.clone()).or_else(|error| match error {
                    Error::SelfCrossing { .. } if is_convex(self) => Self::convex_hull(scaled),
                    _ => Err(error),
                })
            }
            ShapeView::Polyline { points } => Self::polyline(points.iter().map(|&point| point * factors)),
            ShapeView::Compound { parts } => {
                let is_mirrored = (factors.x < 0.0) != (factors.y < 0.0);
                let scaled = parts.iter().map(|(shape, pose)| {
                    let position = pose.position() * factors;
                    if pose.angle() == 0.0 {
                        Ok((shape.scaled(factors)?, Pose::new(position, pose.angle())))
                    } else if is_uniform {
                        let angle = if is_mirrored { -pose.angle() } else { pose.angle() };
                        Ok((shape.scaled(factors)?, Pose::new(position, angle)))
                    } else {
                        Ok((shape.turned(pose.angle())?.scaled(factors)?, Pose::new(position, 0.0)))
                    }
                });
                Self::compound(scaled.collect::<Result<Vec<_>, Error>>()?)
            }
            ShapeView::Tiles { .. } if factors.min_element() <= 0.0 => Err(refused("above 0 for a tile grid")),
            ShapeView::Tiles { tiles } => {
                let palette = tiles.palette().iter().map(|shape| shape.scaled(factors));
                let palette = palette.collect::<Result<Vec<_>, _>>()?;
                let mut scaled = Tiles::new(tiles.cell_size() * factors, tiles.size(), palette)?;
                tiles.iter().try_for_each(|(cell, tile)| scaled.set(cell, Some(tile)))?;
                Ok(Self::tiles(scaled))
            }
        }
    }

    /// Returns a compound's part with a turn worked into its points, so that it can be stretched along other axes.
    fn turned(&self, angle: f32) -> Result<Self, Error> {
        let pose = Pose::new(Vec2::ZERO, angle);
        let turn = |point: Vec2| pose.transform_point(point);
        match self.view() {
            ShapeView::Point | ShapeView::Circle { .. } => Ok(self.clone()),
            ShapeView::Rect { size } => {
                let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
                Self::convex_hull(corners.map(|corner| turn(size * Vec2::from(corner))))
            }
            ShapeView::Capsule { a, b, radius } => Self::capsule(turn(a), turn(b), radius),
            ShapeView::Segment { a, b } => Self::segment(turn(a), turn(b)),
            ShapeView::Polygon { points } => Self::polygon(points.iter().copied().map(turn)),
            ShapeView::Polyline { points } => Self::polyline(points.iter().copied().map(turn)),
            ShapeView::Compound { parts } => {
                let turned = |own: &Pose| Pose::new(turn(own.position()), own.angle() + angle);
                Self::compound(parts.iter().map(|(shape, own)| (shape.clone(), turned(own))))
            }
            ShapeView::Tiles { .. } => Err(Error::NestedTiles),
        }
    }
}
