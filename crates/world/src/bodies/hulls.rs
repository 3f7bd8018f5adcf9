//! The corners of the bodies that are capsules, segments or small convex polygons. Other bodies take no room here.

use jostle_narrow::internal::PaddedHull;

use crate::base::buffer::clone_in_place;

/// A pool with a free list. A body's [`Rotation`](super::record::Rotation) holds the index of its hull.
#[derive(Default)]
pub(super) struct Hulls {
    pub entries: Vec<PaddedHull>,
    pub free: Vec<u32>,
}
clone_in_place!(Hulls { entries, free });

impl Hulls {
    pub fn insert(&mut self, hull: PaddedHull) -> u32 {
        let index = self.free.pop().unwrap_or(self.entries.len() as u32);
        match self.entries.get_mut(index as usize) {
            Some(entry) => *entry = hull,
            None => self.entries.push(hull),
        }
        index
    }
}
