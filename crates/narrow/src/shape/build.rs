//! The constructors of shapes that have any number of corners.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::Vec2;

use super::mesh::Mesh;
use super::{Built, Kind, Shape, decompose, outline};
use crate::Pose;
use crate::convex::Part;
use crate::error::{Error, check_point, in_range};
use crate::math::Transform;

impl Shape {
    /// The most points of a polygon. Checking and cutting a concave one takes time that grows with their square.
    pub const MAX_POLYGON_POINTS: usize = 4096;
    /// The most points of a polyline, which keeps one within about 100 MB.
    pub const MAX_POLYLINE_POINTS: usize = 1 << 19;
    /// The most corners in all the convex parts of a compound, which keeps one within about 200 MB.
    ///
    /// A circle counts 1, a capsule or a polyline's segment 2, a rect 4, and a concave polygon under 3 per point.
    pub const MAX_COMPOUND_CORNERS: usize = 1 << 20;
    /// The most levels of compounds within compounds, which bounds the stack that saving or dropping one needs.
    pub const MAX_COMPOUND_DEPTH: usize = 8;

    /// Returns a filled polygon, convex or concave, from at least 3 points in order around its outline.
    ///
    /// Either winding will do, and points may repeat or lie in line. If all lie on one line it acts as a segment. An
    /// outline that crosses or touches itself is an error.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, Error> {
        let points = check_points("polygon", points, 3, Self::MAX_POLYGON_POINTS)?;
        let mesh = decompose::decompose(&outline::simplify(&points)?);
        Ok(Self(Kind::Polygon(Built::new(points, mesh, 0))))
    }

    /// Returns the segments that join at least 2 points in order. It has no inside, even if it ends where it began.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, Error> {
        let points = check_points("polyline", points, 2, Self::MAX_POLYLINE_POINTS)?;
        let mut mesh = Mesh::new();
        for (number, ends) in (0..).zip(points.windows(2)).filter(|(_, ends)| ends[0] != ends[1]) {
            let mut segment = Part::shared(ends, 0.0, Transform::IDENTITY);
            segment.number = number;
            mesh.push(&segment, 0);
        }
        if mesh.part_count() == 0 {
            mesh.push(&Part::shared(&points[..1], 0.0, Transform::IDENTITY), 0);
        }
        Ok(Self(Kind::Polyline(Built::new(points, mesh.finished(), 0))))
    }

    /// Returns one shape made of at least one other, each at a pose about the compound's origin.
    ///
    /// The parts may be of any kind but a tile grid, and may overlap or lie apart.
    pub fn compound(parts: impl IntoIterator<Item = (Shape, Pose)>) -> Result<Self, Error> {
        let (mut given, mut mesh, mut depth) = (Vec::new(), Mesh::new(), 1);
        for (index, (shape, pose)) in parts.into_iter().enumerate() {
            check_point("compound part position", pose.position())?;
            if !pose.is_finite() {
                return Err(Error::InvalidAngle { index, value: pose.angle() });
            }
            if shape.as_tiles().is_some() {
                return Err(Error::NestedTiles);
            }
            if let Kind::Compound(inner) = &shape.0 {
                depth = depth.max(inner.depth + 1);
                if depth > Self::MAX_COMPOUND_DEPTH {
                    return Err(Error::TooDeep { limit: Self::MAX_COMPOUND_DEPTH });
                }
            }
            // A polygon is numbered by its first part, so that no two in the compound share a number.
            let first_part = mesh.part_count() as u32;
            shape.each_part(Transform::relative_to(Vec2::ZERO, pose), |mut part| {
                part.number = index as u32;
                mesh.push(&part, first_part + shape.outline_of(part.index).unwrap_or(0));
            });
            if mesh.corner_count() > Self::MAX_COMPOUND_CORNERS {
                return Err(Error::TooMany { shape: "compound", items: "corners", limit: Self::MAX_COMPOUND_CORNERS });
            }
            given.push((shape, pose));
        }
        if given.is_empty() {
            return Err(Error::TooFew { shape: "compound", items: "parts", count: 0, needed: 1 });
        }
        Ok(Self(Kind::Compound(Built::new(given, mesh.with_seams().finished(), depth))))
    }
}

impl<T> Built<T> {
    fn new(given: Vec<T>, mesh: Mesh, depth: usize) -> Arc<Self> {
        Arc::new(Self { given: given.into(), mesh, depth })
    }
}

pub(super) fn check_points(
    shape: &'static str,
    points: impl IntoIterator<Item = impl Into<Vec2>>,
    needed: usize,
    limit: usize,
) -> Result<Vec<Vec2>, Error> {
    // One more than the limit is enough to refuse, even if the iterator never ends.
    let points: Vec<Vec2> = points.into_iter().take(limit + 1).map(Into::into).collect();
    if let Some(index) = points.iter().position(|&point| !in_range(point)) {
        return Err(Error::InvalidCorner { shape, index, value: points[index] });
    }
    match points.len() {
        count if count < needed => Err(Error::TooFew { shape, items: "points", count, needed }),
        count if count > limit => Err(Error::TooMany { shape, items: "points", limit }),
        _ => Ok(points),
    }
}
