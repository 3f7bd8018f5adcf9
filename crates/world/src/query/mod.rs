//! Questions about where the bodies are now.

mod ask;
mod found;
mod index;
pub(crate) mod tree;
mod visit;

use std::fmt;

use smallvec::SmallVec;

use crate::filter::Filter;
use crate::store::Bodies;
use crate::{BodyId, BodyRef, World};
pub use found::{CastHit, Found, Nearby};
pub(crate) use index::{Index, Tier};

/// A choice of bodies to ask questions of, from [`World::query`]. One query can answer any number of them.
///
/// A question with a value that is not finite finds nothing.
#[derive(Clone)]
#[must_use]
pub struct Query<'w, F = fn(BodyRef<'_>) -> bool> {
    bodies: &'w Bodies,
    mask: Option<u64>,
    /// Sorted. A caller, its weapon and its mount fit without allocating.
    except: SmallVec<[BodyId; 4]>,
    solid: bool,
    keep: Option<F>,
}

impl World {
    /// Starts a query over all bodies, which sees every edit so far.
    ///
    /// ```
    /// # use jostle::{Body, Ray, Shape, World};
    /// let mut world = World::new();
    /// let player = world.insert(Body::new(Shape::circle(0.5)?))?;
    /// let wall = world.insert(Body::new(Shape::rect([2.0, 8.0])?).at([5.0, 0.0]).fixed())?;
    ///
    /// let hit = world.query().except(player).ray(Ray::new([0.0, 0.0], [1.0, 0.0])?).unwrap();
    /// assert_eq!((hit.body(), hit.distance()), (wall, 4.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn query(&self) -> Query<'_> {
        Query { bodies: &self.bodies, mask: None, except: SmallVec::new(), solid: false, keep: None }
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
        let Self { bodies, mask, except, solid, keep: before } = self;
        let both = move |body: BodyRef<'_>| before.as_ref().is_none_or(|before| before(body)) && keep(body);
        Query { bodies, mask, except, solid, keep: Some(both) }
    }

    /// Returns whether a body, or any of the bodies that a filter stands for, may be in the query.
    #[inline(always)]
    fn may_keep(&self, filter: &Filter) -> bool {
        self.mask.is_none_or(|mask| filter.member & mask != 0)
    }

    #[inline(always)]
    fn keeps(&self, slot: u32) -> bool {
        self.may_keep(self.bodies.filter(slot))
            && (self.except.is_empty() || self.except.binary_search(&self.bodies.id(slot)).is_err())
            && !(self.solid && self.bodies.traits(slot).sensor)
            && self.keep.as_ref().is_none_or(|keep| keep(BodyRef::new(self.bodies, slot)))
    }
}

impl<F> fmt::Debug for Query<'_, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Query");
        fields.field("mask", &self.mask).field("except", &self.except).field("solid", &self.solid);
        fields.finish_non_exhaustive()
    }
}
