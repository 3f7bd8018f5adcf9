//! The world, and putting bodies in it and taking them out.

mod builder;
mod edit;

use std::fmt;

use crate::buffer::{Scratch, clone_in_place};
use crate::frame::Labels;
use crate::mover::Platforms;
use crate::response::Link;
use crate::step::{Rest, Workshop};
use crate::store::{Bodies, slot_of};
use crate::{Body, BodyId, BodyRef, Error, Frame, Stats};
pub(crate) use builder::Settings;
pub use builder::WorldBuilder;

/// Holds bodies, moves them, and finds what touches what.
///
/// A call that returns an error leaves the world as it was. A clone is a snapshot: given the same calls it gives the
/// same ids, contacts and events. `clone_from` reuses the buffers that it overwrites.
#[derive(Default)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) bodies: Bodies,
    pub(crate) labels: Labels,
    pub(crate) frame: Frame,
    pub(crate) links: Vec<Link>,
    pub(crate) rest: Rest,
    pub(crate) platforms: Platforms,
    pub(crate) stats: Stats,
    pub(crate) workshop: Scratch<Workshop>,
}
clone_in_place!(World { settings, bodies, labels, frame, links, rest, platforms, stats, workshop });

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
    pub fn insert(&mut self, body: Body) -> Result<BodyId, Error> {
        body.check()?;
        let id = self.bodies.insert(body)?;
        self.labels.relabel(slot_of(id), self.bodies.slot_count());
        Ok(id)
    }

    /// Takes a body out and returns it, or `None` if the id is stale. The next step ends its contacts.
    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        self.bodies.remove(id)
    }

    /// Removes every body for which `keep` returns false, in order of id.
    pub fn retain(&mut self, mut keep: impl FnMut(BodyRef<'_>) -> bool) {
        for slot in 0..self.bodies.slot_count() as u32 {
            if self.bodies.is_occupied(slot) && !keep(BodyRef::new(&self.bodies, slot)) {
                self.remove(self.bodies.id(slot));
            }
        }
    }

    /// Removes every body. The next step ends their contacts.
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }

    /// Returns how many bodies there are.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Returns whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns whether the id names a body.
    #[inline]
    pub fn contains(&self, id: BodyId) -> bool {
        self.bodies.find(id).is_ok()
    }

    /// Returns a body, or `None` if the id is stale.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<BodyRef<'_>> {
        Some(BodyRef::new(&self.bodies, self.bodies.find(id).ok()?))
    }

    /// Yields every body, in order of id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyRef<'_>> + Clone {
        self.bodies.ids().map(|id| BodyRef::new(&self.bodies, slot_of(id)))
    }

    /// Returns what the latest step found. Before the first step it is empty.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Returns how much work the latest step did.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("len", &self.len()).field("broad_phase", &self.broad_phase()).field("gravity", &self.gravity());
        fields.finish_non_exhaustive()
    }
}
