//! The pairs that do not count although their filters meet.
//!
//! Single pairs are in an adjacency list, with their reasons. A family's pairs are too many to list, so its bodies share
//! a number.

use smallvec::SmallVec;

use super::buffer::clone_in_place;
use super::{Slot, SparseMap};

/// Why one pair does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reasons {
    pub is_ignored: bool,
    /// How many joints hold the two and ask for no contacts.
    pub joints: u32,
}

#[derive(Default)]
pub(crate) struct ExcludedPairs {
    /// Only the bodies that are in such a pair have an entry.
    bodies: SparseMap<Entry>,
}
clone_in_place!(ExcludedPairs { bodies });

#[derive(Default)]
struct Entry {
    family: Option<u32>,
    /// Sorted. A knot of a net has four.
    partners: SmallVec<[(Slot, Reasons); 4]>,
}
clone_in_place!(Entry { family, partners });

impl Entry {
    #[inline]
    fn find(&self, partner: Slot) -> Result<usize, usize> {
        self.partners.binary_search_by_key(&partner, |&(slot, _)| slot)
    }
}

impl ExcludedPairs {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    #[inline]
    pub fn contains(&self, [a, b]: [Slot; 2]) -> bool {
        let Some(first) = self.bodies.get(a) else { return false };
        first.find(b).is_ok() || (first.family.is_some() && first.family == self.family(b))
    }

    #[inline]
    pub fn family(&self, slot: Slot) -> Option<u32> {
        self.bodies.get(slot)?.family
    }

    pub fn set_family(&mut self, slot: Slot, family: Option<u32>) {
        self.edit(slot, |entry| entry.family = family);
    }

    pub fn reasons(&self, [a, b]: [Slot; 2]) -> Reasons {
        let listed = self.bodies.get(a).and_then(|entry| Some(entry.partners[entry.find(b).ok()?].1));
        listed.unwrap_or_default()
    }

    /// The two slots must differ.
    pub fn set_reasons(&mut self, [a, b]: [Slot; 2], reasons: Reasons) {
        self.set_one_side([a, b], reasons);
        self.set_one_side([b, a], reasons);
    }

    /// Drops every pair of a body.
    pub fn remove(&mut self, slot: Slot) {
        for (partner, _) in self.bodies.remove(slot).into_iter().flat_map(|entry| entry.partners) {
            self.set_one_side([partner, slot], Reasons::default());
        }
    }

    /// Yields the bodies in higher slots that a body ignores, in order.
    pub fn ignored_above(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let partners = self.bodies.get(slot).into_iter().flat_map(|entry| &entry.partners);
        partners.filter(move |(other, reasons)| *other > slot && reasons.is_ignored).map(|&(other, _)| other)
    }

    /// Yields the bodies that are in any of the pairs, in no order.
    #[cfg(any(feature = "serde", feature = "_instrument"))]
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.bodies.iter().map(|(slot, _)| slot)
    }

    fn set_one_side(&mut self, [own, partner]: [Slot; 2], reasons: Reasons) {
        self.edit(own, |entry| match (entry.find(partner), reasons != Reasons::default()) {
            (Ok(at), true) => entry.partners[at].1 = reasons,
            (Ok(at), false) => _ = entry.partners.remove(at),
            (Err(at), true) => entry.partners.insert(at, (partner, reasons)),
            (Err(_), false) => {}
        });
    }

    fn edit(&mut self, slot: Slot, edit: impl FnOnce(&mut Entry)) {
        let entry = self.bodies.entry(slot);
        edit(entry);
        if entry.family.is_none() && entry.partners.is_empty() {
            self.bodies.remove(slot);
        }
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self) {
        for (slot, entry) in self.bodies.iter() {
            assert!(entry.family.is_some() || !entry.partners.is_empty(), "slot {slot} needs no entry");
            assert!(entry.partners.is_sorted_by(|a, b| a.0 < b.0), "slot {slot}");
            for &(partner, reasons) in &entry.partners {
                assert!(partner != slot && reasons != Reasons::default(), "{slot} and {partner}");
                assert_eq!(self.reasons([partner, slot]), reasons, "{slot} and {partner}");
            }
        }
    }
}
