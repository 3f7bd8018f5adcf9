//! Every shape as figures of two kinds, which are all that the outlines and the SVG have to know.

use glam::Vec2;
use jostle_narrow::{Pose, Shape, ShapeView};

/// In its own coordinates.
pub(super) enum Figure<'a> {
    /// Everything within a positive radius of a segment, whose ends may be equal.
    Round { a: Vec2, b: Vec2, radius: f32 },
    /// At least one point.
    Path { points: &'a [Vec2], closed: bool },
}

/// A pose without its angle, so that two combine with no trigonometry.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub position: Vec2,
    pub rotation: Vec2,
}

impl Placement {
    pub fn of(pose: Pose) -> Self {
        Self { position: pose.position(), rotation: pose.rotation() }
    }

    pub fn point(self, local: Vec2) -> Vec2 {
        self.position + self.rotation.rotate(local)
    }

    fn inner(self, pose: Pose) -> Self {
        Self { position: self.point(pose.position()), rotation: self.rotation.rotate(pose.rotation()) }
    }
}

pub(super) fn each_figure(shape: &Shape, placement: Placement, visit: &mut impl FnMut(Figure<'_>, Placement)) {
    let mut path = |points: &[Vec2], closed| visit(Figure::Path { points, closed }, placement);
    match shape.view() {
        ShapeView::Circle { radius } if radius > 0.0 => {
            visit(Figure::Round { a: Vec2::ZERO, b: Vec2::ZERO, radius }, placement);
        }
        ShapeView::Capsule { a, b, radius } if radius > 0.0 => visit(Figure::Round { a, b, radius }, placement),
        ShapeView::Point | ShapeView::Circle { .. } => path(&[Vec2::ZERO], false),
        ShapeView::Segment { a, b } | ShapeView::Capsule { a, b, .. } => path(&[a, b], false),
        ShapeView::Rect { size } => path(&corners(size * -0.5, size * 0.5), true),
        ShapeView::Polygon { points } => path(points, true),
        ShapeView::Polyline { points } => path(points, false),
        ShapeView::Compound { parts } => {
            parts.iter().for_each(|(part, pose)| each_figure(part, placement.inner(*pose), visit));
        }
        ShapeView::Tiles { tiles } => {
            for (cell, tile) in tiles.iter() {
                let placement = placement.inner(Pose::new(tiles.center(cell), 0.0));
                each_figure(&tiles.palette()[usize::from(tile)], placement, visit);
            }
        }
        // The enum is open, and a kind without a figure must still show.
        _ => {
            shape.bounds(Pose::IDENTITY).into_iter().for_each(|around| path(&corners(around.min(), around.max()), true))
        }
    }
}

fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

/// Returns the unit vector from `a` to `b`, or +x if they are equal.
pub(super) fn direction(a: Vec2, b: Vec2) -> Vec2 {
    // In `f64`, where the squares of a tiny step do not vanish.
    let (x, y) = (f64::from(b.x) - f64::from(a.x), f64::from(b.y) - f64::from(a.y));
    let length = (x * x + y * y).sqrt();
    if length > 0.0 { Vec2::new((x / length) as f32, (y / length) as f32) } else { Vec2::X }
}
