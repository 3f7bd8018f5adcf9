//! What the response remembers from one step to the next.

use crate::BodyId;

/// One place where two bodies touched in the last step. The world keeps a list of them, sorted by [`Link::key`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    /// The lower id first. Either may have been removed since.
    pub bodies: [BodyId; 2],
    /// The number of each body's convex part.
    pub parts: [u32; 2],
    /// The force along the normal and across it, from which the next step starts its search. Both are finite.
    pub force: [f64; 2],
    /// Whether a one-way body lets the other through until they part.
    pub passes: bool,
}

impl Link {
    #[allow(dead_code, reason = "sorting and loading use it")]
    pub fn key(&self) -> ([BodyId; 2], [u32; 2]) {
        (self.bodies, self.parts)
    }
}

/// Finds the links of pairs that are asked for in order.
pub(super) struct Cursor<'a>(pub &'a [Link]);

impl<'a> Cursor<'a> {
    #[inline]
    pub fn seek(&mut self, bodies: [BodyId; 2]) -> &'a [Link] {
        let passed = self.0.iter().take_while(|link| link.bodies < bodies).count();
        self.0 = &self.0[passed..];
        &self.0[..self.0.iter().take_while(|link| link.bodies == bodies).count()]
    }
}
