//! Ids in a file, and the checks that keep them within the world that the file describes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Fault;
use crate::base::{BodyId, NO_VERSION, id_from, slot_of, version_of};

/// A slot and its version, which order as ids do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "[u32; 2]", into = "[u32; 2]")]
pub(super) struct SavedId {
    pub slot: u32,
    pub version: u32,
}

impl TryFrom<[u32; 2]> for SavedId {
    type Error = Fault;

    fn try_from([slot, version]: [u32; 2]) -> Result<Self, Fault> {
        let id = Self { slot, version };
        if slot > 0 && version % 2 == 1 {
            Ok(id)
        } else {
            Err(format!("id {id} needs a slot above 0 and an odd version"))
        }
    }
}

impl From<SavedId> for [u32; 2] {
    fn from(id: SavedId) -> Self {
        [id.slot, id.version]
    }
}

impl From<BodyId> for SavedId {
    fn from(id: BodyId) -> Self {
        Self { slot: slot_of(id), version: version_of(id) }
    }
}

impl From<SavedId> for BodyId {
    fn from(id: SavedId) -> Self {
        id_from(id.slot, id.version)
    }
}

impl fmt::Display for SavedId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "[{}, {}]", self.slot, self.version)
    }
}

/// The latest version of each slot, from slot 0.
pub(super) struct Issued(Vec<u32>);

impl Issued {
    /// Every slot must be listed once. That is what keeps a short file from asking for a huge world.
    pub fn new(living: impl ExactSizeIterator<Item = SavedId>, removed: &[SavedId]) -> Result<Self, Fault> {
        let count = living.len() + removed.len();
        let mut versions = vec![NO_VERSION; count + 1];
        for id in living.chain(removed.iter().copied()) {
            match versions.get_mut(id.slot as usize) {
                Some(version) if *version == NO_VERSION => *version = id.version,
                Some(_) => return Err(format!("id {id} shares its slot with another")),
                None => {
                    return Err(format!("id {id} is beyond the {count} slots that the bodies and removed ids fill"));
                }
            }
        }
        Ok(Self(versions))
    }

    /// Returns the versions from slot 1 on.
    pub fn versions(&self) -> &[u32] {
        &self.0[1..]
    }

    pub fn slot_count(&self) -> usize {
        self.0.len()
    }

    /// Refuses two ids that could not be those of a contact.
    pub fn check_pair(&self, [a, b]: [SavedId; 2]) -> Result<[BodyId; 2], Fault> {
        if a.slot >= b.slot {
            return Err(format!("the ids {a} and {b} must be in different slots, the lower first"));
        }
        Ok([self.check(a)?, self.check(b)?])
    }

    /// Refuses an id that the world has never given out.
    pub fn check(&self, id: SavedId) -> Result<BodyId, Fault> {
        // Versions wrap around, so the half below the latest counts as the past.
        match self.0.get(id.slot as usize) {
            Some(latest) if latest.wrapping_sub(id.version) <= u32::MAX / 2 => Ok(id.into()),
            _ => Err(format!("no body has had the id {id}")),
        }
    }
}
