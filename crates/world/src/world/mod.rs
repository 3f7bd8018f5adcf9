//! The world, and putting bodies in it and taking them out.

mod advance;
mod builder;
mod bulk;
mod checksum;
mod edit;
mod forces;
mod joints;
mod journal;
pub(crate) mod memory;
mod motion;
mod relations;
mod scratch;
mod stats;
mod step;
mod tiles;
mod wrap;

use std::fmt;

use crate::base::buffer::{Scratch, clone_in_place};
use crate::base::{BodyId, Error, slot_of};
use crate::bodies::{Body, BodyRef};
use crate::broad::PairFinder;
use crate::contacts::{Frame, PairCache};
use crate::joints::Joints;
use crate::query::{Query, QuerySettings};
use crate::scene::Scene;
use builder::Settings;
pub use builder::WorldBuilder;
use scratch::WorldScratch;
pub use stats::{Stage, Stats};

/// Holds bodies, moves them, and finds what touches what.
///
/// A call that returns an error leaves the world as it was. A clone is a snapshot: given the same calls it gives the
/// same ids, contacts and events. `clone_from` reuses the buffers that it overwrites.
#[derive(Default)]
pub struct World {
    settings: Settings,
    pub(crate) scene: Scene,
    pub(crate) joints: Joints,
    pub(crate) cache: PairCache,
    /// That of the latest step that took any time, or 0 if none has.
    pub(crate) last_dt: f32,
    finder: PairFinder,
    stats: Stats,
    scratch: Scratch<WorldScratch>,
}
clone_in_place!(World { settings, scene, joints, cache, last_dt, finder, stats, scratch });

impl World {
    /// Returns an empty world with no gravity.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a world with other settings than the defaults.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::default()
    }

    /// Adds a body, if all its values are valid. Queries see it at once, and frames from the next step.
    ///
    /// In a world that wraps, it must be no longer than the period.
    pub fn insert(&mut self, body: Body) -> Result<BodyId, Error> {
        body.check()?;
        self.scene.insert(body)
    }

    /// Takes a body out and returns it, or `None` if the id is stale. The next step ends its contacts.
    ///
    /// Its joints go with it. Its children are detached, and stay where they are.
    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        if !self.joints.is_empty() {
            self.remove_joints_of(self.scene.find(id).ok()?);
        }
        self.scene.remove(id)
    }

    /// Removes every body for which `keep` returns false, in order of id.
    pub fn retain(&mut self, mut keep: impl FnMut(BodyRef<'_>) -> bool) {
        for slot in 0..self.scene.slot_count() as u32 {
            if self.scene.is_occupied(slot) && !keep(BodyRef::new(&self.scene, slot)) {
                self.remove(self.scene.id(slot));
            }
        }
    }

    /// Removes every body. The next step ends their contacts.
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }

    /// Returns how many bodies there are.
    pub fn len(&self) -> usize {
        self.scene.len()
    }

    /// Returns whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns whether the id names a body.
    #[inline]
    pub fn contains(&self, id: BodyId) -> bool {
        self.scene.find(id).is_ok()
    }

    /// Returns a body, or `None` if the id is stale.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<BodyRef<'_>> {
        Some(BodyRef::new(&self.scene, self.scene.find(id).ok()?))
    }

    /// Yields every body, in order of id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyRef<'_>> + Clone {
        self.scene.ids().map(|id| BodyRef::new(&self.scene, slot_of(id)))
    }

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
        let Settings { broad_phase: method, width, max_pairs, .. } = self.settings;
        Query::new(&self.scene, QuerySettings { method, width, max_pairs }, &self.scratch.0.neighbors)
    }

    /// Returns what the latest step found. Before the first step it is empty.
    pub fn frame(&self) -> &Frame {
        &self.cache.frame
    }

    /// Returns how much work the latest step did.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Panics if two copies of one fact differ anywhere in the world. For jostle's own tests; not part of the API.
    #[cfg(feature = "_instrument")]
    #[doc(hidden)]
    pub fn validate(&self) {
        self.scene.validate();
        self.joints.validate(&self.scene);
        self.cache.validate(&self.scene);
        self.finder.validate(&step::request(&self.scene, &self.settings));
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("len", &self.len()).field("broad_phase", &self.broad_phase()).field("gravity", &self.gravity());
        fields.finish_non_exhaustive()
    }
}
