//! What a frame says about the solve: the impulses that it gave, and the bodies that moved.

use std::fmt;
use std::iter::FusedIterator;

use glam::Vec2;

use super::label_table::LabelView;
use super::page::Slots;
use super::{Frame, Pair};
use crate::base::{BodyId, counted, id_from};

/// An impulse as a frame stores it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StoredImpulse {
    pub slots: Slots,
    pub normal: Vec2,
    pub point: Vec2,
    pub impulse: f32,
    pub speed: f32,
}

/// How hard a step pushed two bodies apart. They need not be a contact in the same frame: a bounce has parted them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impulse {
    pub(crate) pair: Pair,
    normal: Vec2,
    point: Vec2,
    impulse: f32,
    speed: f32,
}

impl Impulse {
    /// Returns the first body.
    #[inline]
    pub fn a(&self) -> BodyId {
        self.pair.a()
    }

    /// Returns the second body.
    #[inline]
    pub fn b(&self) -> BodyId {
        self.pair.b()
    }

    /// Returns the tags of `a` and `b`.
    #[inline]
    pub fn tags(&self) -> [u64; 2] {
        self.pair.tags()
    }

    /// Returns the unit direction in which `b` was pushed. `a` was pushed the other way.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Returns where it acted. Of several points, that is their mean, weighted by impulse.
    #[inline]
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// Returns the momentum given along the normal, which is above zero. Friction is not counted.
    #[inline]
    pub fn impulse(&self) -> f32 {
        self.impulse
    }

    /// Returns how fast the bodies were closing along the normal. It is 0 for a body that only leans on another.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.speed
    }

    fn between(self, layers_a: u64, layers_b: u64) -> Option<Self> {
        let turned = Self { pair: self.pair.turned(), normal: -self.normal, ..self };
        [self, turned].into_iter().find(|impulse| impulse.pair.is_between(layers_a, layers_b))
    }
}

/// The iterator from [`Frame::impulses`].
#[derive(Clone)]
pub struct Impulses<'a> {
    stored: std::slice::Iter<'a, StoredImpulse>,
    labels: LabelView<'a>,
}

impl Iterator for Impulses<'_> {
    type Item = Impulse;

    #[inline]
    fn next(&mut self) -> Option<Impulse> {
        let &StoredImpulse { slots, normal, point, impulse, speed } = self.stored.next()?;
        Some(Impulse { pair: Pair::new(slots, self.labels), normal, point, impulse, speed })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.stored.size_hint()
    }
}

impl ExactSizeIterator for Impulses<'_> {}

super::iter::pair_iterators!(Impulses yields Impulse);

impl Frame {
    /// Yields what this step's solve applied: once for each pair, with `a < b`, sorted. Sleepers have none.
    #[inline]
    pub fn impulses(&self) -> Impulses<'_> {
        Impulses { stored: self.0.impulses.iter(), labels: self.0.labels() }
    }

    /// Yields, in order, the bodies that this step moved or turned. A move that you made yourself does not count.
    pub fn moved(&self) -> impl ExactSizeIterator<Item = BodyId> + Clone + '_ {
        let labels = self.0.labels();
        counted(self.0.moved.iter(), self.0.moved.len()).map(move |slot| id_from(slot, labels.label(slot).version))
    }
}
