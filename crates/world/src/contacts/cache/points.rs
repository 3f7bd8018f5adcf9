//! The contact points that the solver remembers, for warm starting.

use crate::base::BodyId;

/// One place where two bodies touched in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CachedPoint {
    /// The lower id first. Either may have been removed since.
    pub bodies: [BodyId; 2],
    /// The number of each body's convex part.
    pub parts: [u32; 2],
    /// The force along the normal and across it, from which the next step starts its search. Both are finite.
    pub force: [f64; 2],
    /// Whether a one-way body lets the other through until they part.
    pub passes: bool,
}

impl CachedPoint {
    /// The heaviest body, stopped from full speed in the shortest step, needs 1e93. This leaves room for a world of them.
    pub const MAX_FORCE: f64 = 1e120;
    /// The force of a pair that only bounced. It is far below any real one, the least of which is about 1e-129.
    pub(crate) const TRACE: f64 = 1e-200;

    pub fn key(&self) -> ([BodyId; 2], [u32; 2]) {
        (self.bodies, self.parts)
    }
}

/// Returns the points of a pair.
pub(crate) fn points_of(points: &[CachedPoint], bodies: [BodyId; 2]) -> &[CachedPoint] {
    Cursor(&points[points.partition_point(|point| point.bodies < bodies)..]).seek(bodies).1
}

/// Finds the points of pairs that are asked for in order.
pub(crate) struct Cursor<'a>(pub &'a [CachedPoint]);

impl<'a> Cursor<'a> {
    /// Returns the points that were passed over, and then the pair's.
    #[inline]
    pub fn seek(&mut self, bodies: [BodyId; 2]) -> (&'a [CachedPoint], &'a [CachedPoint]) {
        let (passed, rest) = self.0.split_at(self.0.iter().take_while(|point| point.bodies < bodies).count());
        let found;
        (found, self.0) = rest.split_at(rest.iter().take_while(|point| point.bodies == bodies).count());
        (passed, found)
    }
}
