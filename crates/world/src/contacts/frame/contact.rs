//! What a frame yields: contacts, and pairs that have parted.

use glam::Vec2;

use super::label_table::LabelView;
use super::page::Slots;
use crate::base::{BodyId, id_from};

/// Two bodies, as they were when they last touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    ids: [BodyId; 2],
    tags: [u64; 2],
    members: [u64; 2],
}

impl Pair {
    #[inline(always)]
    pub(super) fn new([a, b]: Slots, labels: LabelView<'_>) -> Self {
        let (first, second) = (labels.label(a), labels.label(b));
        let ids = [id_from(a, first.version), id_from(b, second.version)];
        Self { ids, tags: [first.tag, second.tag], members: [first.member, second.member] }
    }

    /// Returns the first body, which may have been removed.
    #[inline]
    pub fn a(&self) -> BodyId {
        self.ids[0]
    }

    /// Returns the second body, which may have been removed.
    #[inline]
    pub fn b(&self) -> BodyId {
        self.ids[1]
    }

    /// Returns the tags of `a` and `b`.
    #[inline]
    pub fn tags(&self) -> [u64; 2] {
        self.tags
    }

    pub(crate) fn members(&self) -> [u64; 2] {
        self.members
    }

    #[inline]
    pub(super) fn turned(mut self) -> Self {
        self.ids.swap(0, 1);
        self.tags.swap(0, 1);
        self.members.swap(0, 1);
        self
    }

    #[inline]
    pub(super) fn is_between(&self, layers_a: u64, layers_b: u64) -> bool {
        self.members[0] & layers_a != 0 && self.members[1] & layers_b != 0
    }

    #[inline]
    pub(super) fn between(self, layers_a: u64, layers_b: u64) -> Option<Self> {
        [self, self.turned()].into_iter().find(|pair| pair.is_between(layers_a, layers_b))
    }
}

/// Two bodies that overlap, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pair: Pair,
    normal: Vec2,
    depth: f32,
    point: Vec2,
    parts: [u32; 2],
}

impl Contact {
    #[inline(always)]
    pub(super) fn new(pair: Pair, [normal_x, normal_y, x, y]: [f32; 4], depth: f32, parts: Option<&[u32; 2]>) -> Self {
        Self {
            pair,
            normal: Vec2::new(normal_x, normal_y),
            depth,
            point: Vec2::new(x, y),
            parts: parts.copied().unwrap_or_default(),
        }
    }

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

    /// Returns the unit direction from `a` toward `b`.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Returns how far `b` must move along the normal to only touch `a`. It is above zero.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// Returns a point in both bodies, to within rounding.
    #[inline]
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// Returns the parts of `a` and of `b` that overlap most deeply, numbered as by [`CastHit::part`](crate::CastHit::part).
    #[inline]
    pub fn parts(&self) -> [u32; 2] {
        self.parts
    }

    pub(crate) fn pair(&self) -> Pair {
        self.pair
    }

    #[inline]
    pub(super) fn turned(self) -> Self {
        Self { pair: self.pair.turned(), normal: -self.normal, parts: [self.parts[1], self.parts[0]], ..self }
    }

    #[inline]
    pub(super) fn between(self, layers_a: u64, layers_b: u64) -> Option<Self> {
        [self, self.turned()].into_iter().find(|contact| contact.pair.is_between(layers_a, layers_b))
    }
}
