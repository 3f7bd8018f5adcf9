//! One convex part of a placed shape.

use glam::{DVec2, Vec2};

use crate::math::{DAabb, Planar, Transform, least, most};

/// A placed convex core, grown by a radius.
///
/// The core is one corner, two, or a strictly convex counter-clockwise ring. Edge `i` leads from corner `i` to the next.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    core: Core<'a>,
    pub(crate) radius: f64,
    pub(crate) transform: Transform,
    /// One flag per edge, or empty if none is a cut.
    pub(crate) cuts: &'a [bool],
    pub(crate) index: u32,
    pub(crate) number: u32,
}

/// The corners, borrowed or inline. It is not an enum of shapes, so that reading them needs no branch on the kind.
#[derive(Clone, Copy, Debug)]
struct Core<'a> {
    /// Without it, the corners are the first `own_count` of `own`.
    shared: Option<&'a [Vec2]>,
    own: [Vec2; 4],
    own_count: usize,
}

impl Core<'_> {
    #[inline(always)]
    fn own<const N: usize>(corners: [Vec2; N]) -> Self {
        Self { shared: None, own: core::array::from_fn(|corner| corners[corner % N]), own_count: N }
    }
}

impl<'a> Part<'a> {
    #[inline(always)]
    fn new(core: Core<'a>, radius: f32, transform: Transform) -> Self {
        Self { core, radius: radius.into(), transform, cuts: &[], index: 0, number: 0 }
    }

    /// Returns a lone point.
    #[inline]
    pub fn point(at: DVec2) -> Self {
        Self::round(0.0, Transform::at(at))
    }

    #[inline(always)]
    pub(crate) fn round(radius: f32, transform: Transform) -> Self {
        Self::new(Core::own([Vec2::ZERO]), radius, transform)
    }

    #[inline(always)]
    pub(crate) fn capsule(a: Vec2, b: Vec2, radius: f32, transform: Transform) -> Self {
        Self::new(if a == b { Core::own([a]) } else { Core::own([a, b]) }, radius, transform)
    }

    #[inline(always)]
    pub(crate) fn rect(half: Vec2, transform: Transform) -> Self {
        if half.x == 0.0 || half.y == 0.0 {
            return Self::capsule(-half, half, 0.0, transform);
        }
        Self::new(Core::own([-half, Vec2::new(half.x, -half.y), half, Vec2::new(-half.x, half.y)]), 0.0, transform)
    }

    #[inline(always)]
    pub(crate) fn shared(corners: &'a [Vec2], radius: f32, transform: Transform) -> Self {
        Self::new(Core { shared: Some(corners), ..Core::own([Vec2::ZERO]) }, radius, transform)
    }

    /// Returns the corners before they are placed.
    #[inline(always)]
    pub(crate) fn local(&self) -> &[Vec2] {
        self.core.shared.unwrap_or(&self.core.own[..self.core.own_count.min(4)])
    }

    /// Returns where a corner of the core lies, unrounded. The number must be below the count.
    #[inline(always)]
    pub fn at(&self, corner: usize) -> DVec2 {
        self.transform.apply(self.local()[corner].into())
    }

    /// Yields where each corner of the core lies, unrounded.
    #[inline(always)]
    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.local().iter().map(|&corner| self.transform.apply(corner.into()))
    }

    #[inline(always)]
    pub(crate) fn after(&self, corner: usize) -> usize {
        if corner + 1 == self.corner_count() { 0 } else { corner + 1 }
    }

    #[inline(always)]
    pub(crate) fn before(&self, corner: usize) -> usize {
        (if corner == 0 { self.corner_count() } else { corner }) - 1
    }

    /// Returns the vector along an edge. It is turned after the subtraction, so a short edge keeps its direction.
    #[inline(always)]
    pub fn span(&self, edge: usize) -> DVec2 {
        let local = self.local();
        (DVec2::from(local[self.after(edge)]) - DVec2::from(local[edge])).turned(self.transform.rotation)
    }

    #[inline]
    pub(crate) fn aabb(&self) -> DAabb {
        self.upright_core().unwrap_or_else(|| DAabb::around(self.corners())).grown(self.radius)
    }

    /// Returns the core if it is a box along the axes and is not turned. A point is one, and so is a level or upright segment.
    #[inline(always)]
    fn upright_core(&self) -> Option<DAabb> {
        let ends = match *self.local() {
            _ if self.transform.rotation != DVec2::X => return None,
            [point] => [point; 2],
            [from, to] if from.cmpeq(to).any() => [from, to],
            [a, b, c, d] if (a.y == b.y) & (b.x == c.x) & (c.y == d.y) & (d.x == a.x) => [a, c],
            [a, b, c, d] if (a.x == b.x) & (b.y == c.y) & (c.x == d.x) & (d.y == a.y) => [a, c],
            _ => return None,
        };
        let [from, to] = ends.map(|end| self.transform.position + end.as_dvec2());
        Some(DAabb { min: from, max: from }.join(DAabb { min: to, max: to }))
    }

    /// Returns the least and the greatest corner of the core, if it is a box along the axes and is not turned.
    #[inline(always)]
    pub fn upright_corners(&self) -> Option<[DVec2; 2]> {
        self.upright_core().map(|core| [core.min, core.max])
    }

    #[inline(always)]
    pub(crate) fn is_point(&self) -> bool {
        self.radius == 0.0 && self.corner_count() == 1
    }

    #[inline(always)]
    pub(crate) fn is_rect(&self) -> bool {
        self.core.own_count == 4
    }

    /// Returns the least width, by rotating calipers.
    pub(crate) fn width(&self) -> f64 {
        let mut width = if self.corner_count() < 3 { 0.0 } else { f64::INFINITY };
        let (local, mut far) = (self.local(), self.after(0));
        let span = |from: usize, to: usize| DVec2::from(local[to]) - DVec2::from(local[from]);
        for edge in (0..local.len()).filter(|_| local.len() > 2) {
            let along = span(edge, self.after(edge));
            if far == edge {
                far = self.after(far);
            }
            while along.perp_dot(span(far, self.after(far))) > 0.0 || far == self.after(edge) {
                far = self.after(far);
            }
            width = least(width, most(along.perp_dot(span(edge, far)), 0.0) / along.length());
        }
        width + 2.0 * self.radius
    }

    /// Returns the part's place among its shape's convex parts, which is the same at every pose.
    #[inline]
    pub fn index(&self) -> u32 {
        self.index
    }

    /// Returns what [`Hit::part`](crate::Hit::part) calls it. The convex parts of one polygon or one tile share a number.
    #[inline]
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Returns how far the part reaches beyond its core.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius as f32
    }

    /// Returns how many corners the core has, at least 1. With two, edges 0 and 1 are the segment's two sides.
    #[inline(always)]
    pub fn corner_count(&self) -> usize {
        self.local().len()
    }

    /// Returns whether an edge lies inside a concave polygon, where it was cut into parts.
    #[inline(always)]
    pub fn is_cut(&self, edge: usize) -> bool {
        self.cuts.get(edge) == Some(&true)
    }

    /// Returns the part moved, without rounding to `f32`. Move two parts by minus one's position for relative results.
    #[inline]
    #[must_use]
    pub fn moved(mut self, by: impl Into<DVec2>) -> Self {
        self.transform.position += by.into();
        self
    }

    /// Returns the part with a larger radius.
    #[inline]
    #[must_use]
    pub fn grown(mut self, by: f32) -> Self {
        self.radius += f64::from(by);
        self
    }

    /// Returns `[min_x, min_y, max_x, max_y]`, rounded outward.
    #[inline]
    pub fn bounds(&self) -> [f32; 4] {
        let bounds = crate::Bounds::around(self.aabb());
        [bounds.min().x, bounds.min().y, bounds.max().x, bounds.max().y]
    }
}
