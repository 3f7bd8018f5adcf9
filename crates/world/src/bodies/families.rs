//! Families: the trees of attached bodies.
//!
//! Each has a number, which all its bodies carry. So one comparison tells that two bodies are no pair, and one lookup
//! finds the root, which alone has a motion of its own.

use std::iter::successors;

use super::forest::{Forest, LocalPose};
use super::{Bodies, ColdData};
use crate::base::buffer::clone_in_place;
use crate::base::{Error, Slot};

#[derive(Default)]
pub(super) struct Families {
    forest: Forest,
    /// By number. No result depends on the numbers.
    roots: Vec<Slot>,
    unused: Vec<u32>,
}
clone_in_place!(Families { forest, roots, unused });

impl Families {
    fn found(&mut self, root: Slot) -> u32 {
        let number = self.unused.pop().unwrap_or(self.roots.len() as u32);
        self.roots.resize(self.roots.len().max(number as usize + 1), root);
        self.roots[number as usize] = root;
        number
    }
}

impl Bodies {
    #[inline(always)]
    pub fn forest(&self) -> &Forest {
        &self.families.forest
    }

    /// Returns the body that this one follows in the end, which is itself unless it is attached.
    #[inline]
    pub fn root(&self, slot: Slot) -> Slot {
        self.excluded.family(slot).map_or(slot, |number| self.families.roots[number as usize])
    }

    /// Refuses what [`attach`](Self::attach) cannot do.
    pub fn check_attachment(&self, child: Slot, parent: Slot) -> Result<(), Error> {
        if self.forest().parent(child) == Some(parent) {
            return Ok(());
        }
        let mut ancestors = successors(Some(parent), |&slot| self.forest().parent(slot));
        if self.root(child) == self.root(parent) && ancestors.any(|slot| slot == child) {
            let expected = "that would make a cycle, so choose another parent";
            return Err(self.unsuitable(child, "attached to itself or to one of its descendants", expected));
        }
        self.check_child(child, self.cold(child), self.root(parent))?;
        self.check_descendants(child, self.cold(self.root(parent)))
    }

    /// Refuses new cold data that does not suit the body's place in its family.
    pub fn check_place(&self, slot: Slot, cold: &ColdData) -> Result<(), Error> {
        match self.forest().parent(slot) {
            Some(_) => self.check_child(slot, cold, self.root(slot)),
            None if self.cold(slot).mass.is_none() => self.check_descendants(slot, cold),
            None => Ok(()),
        }
    }

    fn check_child(&self, slot: Slot, cold: &ColdData, root: Slot) -> Result<(), Error> {
        if cold.mass.is_some() {
            return Err(self.unsuitable(slot, "both attached and dynamic", "take its mass away, or use a joint"));
        }
        self.check_sensor(slot, cold, self.cold(root))
    }

    fn check_descendants(&self, top: Slot, root: &ColdData) -> Result<(), Error> {
        if root.mass.is_none() {
            return Ok(());
        }
        self.forest().subtree(top).skip(1).try_for_each(|slot| self.check_sensor(slot, self.cold(slot), root))
    }

    /// A solid child would push others, and its dynamic root would feel nothing of it.
    fn check_sensor(&self, slot: Slot, cold: &ColdData, root: &ColdData) -> Result<(), Error> {
        if root.mass.is_some() && !cold.sensor {
            let expected = "make it a sensor, or a part of that body's shape";
            return Err(self.unsuitable(slot, "solid while it follows a dynamic body", expected));
        }
        Ok(())
    }

    fn unsuitable(&self, slot: Slot, role: &'static str, expected: &'static str) -> Error {
        Error::UnsuitableBody { id: self.id(slot), role, expected }
    }

    /// Moves nothing. Returns whether the parent is a new one.
    pub fn attach(&mut self, child: Slot, parent: Slot, local: LocalPose) -> bool {
        let is_new = self.forest().parent(child) != Some(parent);
        if is_new {
            self.detach(child);
            self.families.unused.extend(self.excluded.family(child));
            let number = self.excluded.family(parent).unwrap_or_else(|| self.families.found(parent));
            self.excluded.set_family(parent, Some(number));
            self.families.forest.link(child, parent);
            self.note_attached(child, true);
            self.renumber(child, Some(number));
        }
        *self.local_pose_mut(child) = local;
        is_new
    }

    pub fn detach(&mut self, child: Slot) {
        let Some(parent) = self.forest().parent(child) else { return };
        self.families.forest.unlink(child);
        self.note_attached(child, false);
        let number = self.forest().contains(child).then(|| self.families.found(child));
        self.renumber(child, number);
        if !self.forest().contains(parent) {
            self.families.unused.extend(self.excluded.family(parent));
            self.excluded.set_family(parent, None);
        }
    }

    /// The body must be attached.
    pub fn local_pose_mut(&mut self, child: Slot) -> &mut LocalPose {
        self.families.forest.local_mut(child)
    }

    /// Takes a body that is about to be removed out of its family.
    pub(super) fn leave_family(&mut self, slot: Slot) {
        self.detach(slot);
        // Siblings are all treated alike, since their order is not saved.
        let has_siblings = self.forest().children(slot).nth(1).is_some();
        while let Some(child) = self.forest().first_child(slot) {
            let is_heir = !has_siblings && self.forest().first_child(child).is_some();
            match self.excluded.family(slot).filter(|_| is_heir) {
                // An only child keeps the number, or removing a chain from its root down would take quadratic time.
                Some(number) => {
                    self.families.forest.unlink(child);
                    self.families.roots[number as usize] = child;
                    self.note_attached(child, false);
                    self.disturb_if_driven(child);
                }
                None => self.detach(child),
            }
        }
    }

    /// Wakes what lies near any body of a family whose root may have set off.
    pub(super) fn disturb_if_driven(&mut self, root: Slot) {
        if self.forest().contains(root) && self.sets.driven.contains(root) {
            self.families.forest.subtree(root).for_each(|slot| self.activity.disturb(slot));
        }
    }

    fn note_attached(&mut self, slot: Slot, is_attached: bool) {
        let at = slot as usize;
        self.sets.attached.set(slot, is_attached);
        self.sets.update_driven(slot, &self.cold[self.id(slot)], &self.filters[at], &self.motions[at]);
    }

    fn renumber(&mut self, top: Slot, number: Option<u32>) {
        let mut next = Some(top);
        while let Some(slot) = next {
            self.excluded.set_family(slot, number);
            self.renew_pairs(slot);
            self.activity.disturb(slot);
            next = self.forest().next_under(top, slot);
        }
    }

    #[cfg(feature = "_instrument")]
    pub(super) fn validate_families(&self) {
        let Families { forest, roots, unused } = &self.families;
        forest.validate();
        let mut numbers = unused.clone();
        for root in forest.roots() {
            numbers.extend(self.excluded.family(root));
            assert!(forest.subtree(root).all(|slot| self.is_occupied(slot) && self.root(slot) == root), "slot {root}");
            for slot in forest.subtree(root).skip(1) {
                assert_eq!(self.check_child(slot, self.cold(slot), root), Ok(()));
            }
        }
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(0..roots.len() as u32), "each number is one family's, or unused");
        for slot in 0..self.slot_count() as Slot {
            assert_eq!(self.excluded.family(slot).is_some(), forest.contains(slot), "slot {slot}");
            assert_eq!(self.sets.attached.contains(slot), forest.parent(slot).is_some(), "slot {slot}");
        }
    }
}
