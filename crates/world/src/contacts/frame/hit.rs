//! What a frame says about sweeps.

use std::fmt;
use std::iter::FusedIterator;
use std::slice::Iter;

use glam::Vec2;

use super::Frame;
use super::label_table::LabelView;
use crate::base::{BodyId, slot_of};

/// Where a swept body entered another during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweptHit {
    pub(crate) ids: [BodyId; 2],
    pub(crate) tags: [u64; 2],
    pub(crate) fraction: f32,
    pub(crate) point: Vec2,
    pub(crate) normal: Vec2,
    /// The target's.
    pub(crate) part: u32,
}

impl SweptHit {
    /// Yields the hits of `body` on `target`, from a list that is in [`order`](Self::order).
    #[inline]
    pub(crate) fn of_pair(hits: &[Self], [body, target]: [BodyId; 2]) -> impl Iterator<Item = &Self> {
        let rest = &hits[hits.partition_point(|hit| slot_of(hit.body()) < slot_of(body))..];
        rest.iter().take_while(move |hit| hit.body() == body).filter(move |hit| hit.target() == target)
    }

    /// A fraction is not negative, so its bits sort as it does.
    #[inline]
    pub(crate) fn order(&self) -> (u32, u32, u32) {
        (slot_of(self.body()), self.fraction.abs().to_bits(), slot_of(self.target()))
    }

    /// Returns the swept body.
    #[inline]
    pub fn body(&self) -> BodyId {
        self.ids[0]
    }

    /// Returns what it entered.
    #[inline]
    pub fn target(&self) -> BodyId {
        self.ids[1]
    }

    /// Returns the tags of the body and the target.
    #[inline]
    pub fn tags(&self) -> [u64; 2] {
        self.tags
    }

    /// Returns how much of its path the body had covered, from 0 to 1.
    #[inline]
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// Returns where they met, on the target's surface as it lay at that moment.
    #[inline]
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// Returns the unit direction out of the target.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Returns which part of the target it entered, numbered as by [`CastHit::part`](crate::CastHit::part).
    #[inline]
    pub fn part(&self) -> u32 {
        self.part
    }
}

/// The hits of a frame, from [`Frame::hits`].
#[derive(Clone)]
pub struct Hits<'a> {
    labels: LabelView<'a>,
    hits: Iter<'a, SweptHit>,
}

impl<'a> Hits<'a> {
    /// Keeps the hits of a swept body on `body_layers` on a target on `target_layers`.
    ///
    /// Unlike a contact, a hit is never turned round: its body is the one whose path it lies on. So name the swept body's
    /// layers first. Two swept bodies each list their hit, and of those only the one that fits is kept.
    #[inline]
    pub fn between(self, body_layers: u64, target_layers: u64) -> impl Iterator<Item = SweptHit> + Clone + use<'a> {
        let labels = self.labels;
        let is_on = move |id: BodyId, layers: u64| labels.label(slot_of(id)).member & layers != 0;
        self.filter(move |hit| is_on(hit.body(), body_layers) && is_on(hit.target(), target_layers))
    }
}

impl Iterator for Hits<'_> {
    type Item = SweptHit;

    #[inline]
    fn next(&mut self) -> Option<SweptHit> {
        self.hits.next().copied()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.hits.size_hint()
    }
}

impl ExactSizeIterator for Hits<'_> {}
impl FusedIterator for Hits<'_> {}

impl fmt::Debug for Hits<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.clone()).finish()
    }
}

impl Frame {
    /// Yields what each swept body entered on its path: by body, then by fraction, then by target.
    ///
    /// What it overlapped at the start is no hit. Two swept bodies each list their hit.
    #[inline]
    pub fn hits(&self) -> Hits<'_> {
        Hits { labels: self.0.labels(), hits: self.0.hits.iter() }
    }

    /// Yields the earliest of each body's [`hits`](Self::hits).
    #[inline]
    pub fn first_hits(&self) -> impl Iterator<Item = SweptHit> + Clone + '_ {
        self.0.hits.chunk_by(|a, b| a.body() == b.body()).map(|hits| hits[0])
    }
}
