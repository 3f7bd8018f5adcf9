//! Shapes as straight lines.

use std::f32::consts::FRAC_PI_2;
use std::sync::LazyLock;

use glam::Vec2;
use jostle_narrow::{Pose, Shape};
use smallvec::SmallVec;

use super::figure::{Figure, Placement, direction, each_figure};

/// Lines in a quarter of a circle. With 8, no line strays from the curve by 0.5% of the radius.
const QUARTER: usize = 8;

/// Unit vectors from +x up to +y, which is left out.
static ARC: LazyLock<[Vec2; QUARTER]> = LazyLock::new(|| {
    std::array::from_fn(|step| Pose::new(Vec2::ZERO, FRAC_PI_2 * step as f32 / QUARTER as f32).rotation())
});

/// Points in world coordinates, to be joined by straight lines. A circle has 32, all on the curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline<'a> {
    points: &'a [Vec2],
    closed: bool,
}

impl<'a> Outline<'a> {
    /// Returns the points in order. A shape with no extent has one, and any other has more.
    pub fn points(&self) -> &'a [Vec2] {
        self.points
    }

    /// Returns whether the last point joins the first, as it does for all but points, segments and polylines.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Yields the ends of each line, the closing one too. A lone point gives one line of no length.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = [Vec2; 2]> + Clone + use<'a> {
        let points = self.points;
        let count = if self.closed { points.len() } else { (points.len() - 1).max(1) };
        (0..count).map(move |at| [points[at], *points.get(at + 1).unwrap_or(&points[0])])
    }
}

/// Calls `draw` with the outline of a shape at a pose: once, or for a compound once for each part.
///
/// A pose that is not finite draws nothing.
pub fn outlines(shape: &Shape, pose: Pose, draw: impl FnMut(Outline<'_>)) {
    if pose.is_finite() {
        Tracer::default().trace(shape, pose, draw);
    }
}

/// The buffer that outlines borrow, with room in place for a capsule's.
#[derive(Default)]
pub(super) struct Tracer(SmallVec<[Vec2; 36]>);

impl Tracer {
    pub fn trace(&mut self, shape: &Shape, pose: Pose, mut draw: impl FnMut(Outline<'_>)) {
        let points = &mut self.0;
        each_figure(shape, Placement::of(pose), &mut |figure, placement| {
            points.clear();
            let closed = match figure {
                Figure::Round { a, b, radius } => {
                    let side = direction(a, b).perp() * radius;
                    for (center, from) in [(b, -side), (a, side)] {
                        let rim = half_circle(from).chain((a != b).then_some(-from));
                        points.extend(rim.map(|spoke| placement.point(center + spoke)));
                    }
                    true
                }
                Figure::Path { points: given, closed } => {
                    let has_extent = given.iter().any(|point| *point != given[0]);
                    let kept = if has_extent { given } else { &given[..1] };
                    points.extend(kept.iter().map(|point| placement.point(*point)));
                    closed && has_extent
                }
            };
            draw(Outline { points, closed });
        });
    }
}

/// Yields `from` turned by ever more, up to a half turn, which is left out.
fn half_circle(from: Vec2) -> impl Iterator<Item = Vec2> {
    [from, from.perp()].into_iter().flat_map(|start| ARC.iter().map(move |turn| turn.rotate(start)))
}
