//! The convex hull of points, by Andrew's monotone chain with exact turns.

use alloc::vec::Vec;

use glam::Vec2;

use super::Shape;
use super::build::check_points;
use super::outline::{reading_order, turn};
use crate::Error;

/// It keeps the copy that is sorted within 32 MB.
const MAX_POINTS: usize = 1 << 22;

impl Shape {
    /// Returns the smallest convex polygon around at least 3 points, which may come in any order and repeat.
    ///
    /// Its corners are some of the points, counter-clockwise. If all lie on one line it acts as a segment. It is
    /// refused for more than 2^22 points, or more than [`MAX_POLYGON_POINTS`](Self::MAX_POLYGON_POINTS) corners.
    pub fn convex_hull(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, Error> {
        let mut points = check_points("convex hull", points, 3, MAX_POINTS)?;
        // Stable, since 0 and -0 are equal here and every platform must keep the same one.
        points.sort_by(|&a, &b| reading_order(a, b));
        let mut corners = chain(points.iter().copied());
        corners.extend(chain(points.iter().copied().rev()));
        if corners.len() < 3 {
            corners.push(corners[0]);
        }
        if corners.len() > Self::MAX_POLYGON_POINTS {
            return Err(Error::TooMany { shape: "convex hull", items: "corners", limit: Self::MAX_POLYGON_POINTS });
        }
        Self::polygon(corners)
    }
}

/// Returns the side of the hull that lies to the right of sorted points, without its last corner.
fn chain(points: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    let mut corners = Vec::new();
    for point in points {
        while matches!(corners[..], [.., before, last] if turn(before, last, point).is_le()) {
            corners.pop();
        }
        corners.push(point);
    }
    corners.pop();
    corners
}
