//! Questions about where the bodies are now.

mod ask;
mod fan;
mod found;
mod gaps;
mod images;
mod neighbors;
mod packet;

use std::fmt;

use smallvec::SmallVec;

use crate::base::simd::VectorWidth;
use crate::base::{BodyId, Filter, Slot};
use crate::bodies::BodyRef;
use crate::broad::BroadPhase;
use crate::scene::Scene;
pub use found::{CastHit, Found, Nearby, Neighbors};
pub(crate) use neighbors::SpareScratch;

/// What a query needs of the world's settings.
#[derive(Clone, Copy)]
pub(crate) struct QuerySettings {
    pub method: BroadPhase,
    pub width: VectorWidth,
    pub max_pairs: usize,
}

/// A choice of bodies to ask questions of, from [`World::query`](crate::World::query). One query can answer any number of them.
///
/// A question with a value that is not finite finds nothing, or is refused if it returns a `Result`.
#[derive(Clone)]
#[must_use]
pub struct Query<'w, F = fn(BodyRef<'_>) -> bool> {
    scene: &'w Scene,
    settings: QuerySettings,
    spare: &'w SpareScratch,
    mask: Option<u64>,
    /// Sorted. A caller, its weapon and its mount fit without allocating.
    except: SmallVec<[BodyId; 4]>,
    solid: bool,
    keep: Option<F>,
}

impl<'w> Query<'w> {
    #[inline]
    pub(crate) fn new(scene: &'w Scene, settings: QuerySettings, spare: &'w SpareScratch) -> Self {
        Self { scene, settings, spare, mask: None, except: SmallVec::new(), solid: false, keep: None }
    }
}

impl<'w, F: Fn(BodyRef<'_>) -> bool> Query<'w, F> {
    /// Keeps the bodies whose `member` shares a bit with `mask`. A second call keeps the bits that both masks have.
    #[inline]
    pub fn mask(mut self, mask: u64) -> Self {
        self.mask = Some(self.mask.map_or(mask, |before| before & mask));
        self
    }

    /// Leaves a body out. Call it once for each. A stale id leaves nothing out.
    #[inline]
    pub fn except(mut self, id: BodyId) -> Self {
        self.except.insert(self.except.partition_point(|&other| other < id), id);
        self
    }

    /// Leaves out sensors, and has rays and casts pass a one-way body unless they come at the side that blocks.
    #[inline]
    pub fn solid(mut self) -> Self {
        self.solid = true;
        self
    }

    /// Keeps the bodies for which `keep` returns true. Which bodies it is asked about, and in what order, may vary.
    #[inline]
    pub fn filter<G: Fn(BodyRef<'_>) -> bool>(
        self,
        keep: G,
    ) -> Query<'w, impl Fn(BodyRef<'_>) -> bool + use<'w, F, G>> {
        let Self { scene, settings, spare, mask, except, solid, keep: before } = self;
        let both = move |body: BodyRef<'_>| before.as_ref().is_none_or(|before| before(body)) && keep(body);
        Query { scene, settings, spare, mask, except, solid, keep: Some(both) }
    }

    /// Returns whether a body, or any of the bodies that a filter stands for, may be in the query.
    #[inline(always)]
    fn may_keep(&self, filter: &Filter) -> bool {
        self.mask.is_none_or(|mask| filter.member & mask != 0)
    }

    #[inline(always)]
    fn keeps(&self, slot: Slot) -> bool {
        (self.mask.is_none() || self.may_keep(self.scene.filter(slot)))
            && (self.except.is_empty() || self.except.binary_search(&self.scene.id(slot)).is_err())
            && !(self.solid && self.scene.cold(slot).sensor)
            && self.keep.as_ref().is_none_or(|keep| keep(BodyRef::new(self.scene, slot)))
    }
}

impl<F> fmt::Debug for Query<'_, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Query");
        fields.field("mask", &self.mask).field("except", &self.except).field("solid", &self.solid);
        fields.finish_non_exhaustive()
    }
}
