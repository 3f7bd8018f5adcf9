//! What queries return.

use std::fmt;
use std::iter::FusedIterator;

use glam::Vec2;
use jostle_narrow::Hit;
use smallvec::SmallVec;

use crate::base::BodyId;

/// Most queries find fewer bodies than this, and then allocate nothing.
const FEW: usize = 32;

pub(super) type List<T> = SmallVec<[T; FEW]>;

/// The answers to a query. It does not borrow the world, so a loop over it can edit the world.
#[derive(Clone)]
#[must_use]
pub struct Found<T> {
    list: List<T>,
    next: usize,
}

impl<T> Found<T> {
    #[inline]
    pub(super) fn new(list: List<T>) -> Self {
        Self { list, next: 0 }
    }
}

impl<T: Copy> Iterator for Found<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let item = *self.list.get(self.next)?;
        self.next += 1;
        Some(item)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.list.len() - self.next;
        (len, Some(len))
    }
}

impl<T: Copy> ExactSizeIterator for Found<T> {}
impl<T: Copy> FusedIterator for Found<T> {}

impl<T: fmt::Debug> fmt::Debug for Found<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(&self.list[self.next..]).finish()
    }
}

/// Where a ray or a cast shape meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastHit {
    pub(super) body: BodyId,
    pub(super) tag: u64,
    pub(super) hit: Hit,
}

impl CastHit {
    /// Returns the body that was hit.
    #[inline]
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// Returns that body's tag.
    #[inline]
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// Returns how far the ray or the shape traveled, as a length.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.hit.distance()
    }

    /// Returns where they meet, on the body's surface. After a start inside, it is a point in both.
    #[inline]
    pub fn point(&self) -> Vec2 {
        self.hit.point()
    }

    /// Returns the unit direction out of the body.
    ///
    /// After a start inside, it is against a ray's direction, or a shape's shortest way out.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.hit.normal()
    }

    /// Returns whether they overlapped before moving. A start that only touches is not inside.
    #[inline]
    pub fn started_inside(&self) -> bool {
        self.hit.started_inside()
    }

    /// Returns which part of the body was hit: a compound's part as given, a polyline's segment, a tile grid's
    /// `row * columns + column`, and otherwise 0. Of parts that are met at once, it is the first.
    #[inline]
    pub fn part(&self) -> u32 {
        self.hit.part()
    }
}

/// A body, and how far it is from a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearby {
    pub(super) body: BodyId,
    pub(super) tag: u64,
    pub(super) distance: f32,
}

impl Nearby {
    /// Returns the body.
    #[inline]
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// Returns its tag.
    #[inline]
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// Returns the distance to its surface, or 0 from inside it.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }
}

/// Two bodies that are near each other, from [`Query::pairs_within`](crate::Query::pairs_within).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbors {
    pub(super) ids: [BodyId; 2],
    pub(super) tags: [u64; 2],
    pub(super) offset: Vec2,
    pub(super) distance: f32,
}

impl Neighbors {
    /// Returns the body with the lower id.
    #[inline]
    pub fn a(&self) -> BodyId {
        self.ids[0]
    }

    /// Returns the body with the higher id.
    #[inline]
    pub fn b(&self) -> BodyId {
        self.ids[1]
    }

    /// Returns the tags of `a` and `b`.
    #[inline]
    pub fn tags(&self) -> [u64; 2] {
        self.tags
    }

    /// Returns the width of the gap between their surfaces, or minus the depth if they overlap.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// Returns the vector from `a`'s position to `b`'s.
    #[inline]
    pub fn offset(&self) -> Vec2 {
        self.offset
    }
}
