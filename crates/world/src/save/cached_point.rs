//! What the response remembers about each place where two bodies press on each other.

use serde::{Deserialize, Serialize};

use super::id::{Issued, SavedId};
use super::{Fault, check_order};
use crate::contacts::CachedPoint;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Link", deny_unknown_fields)]
pub(super) struct SavedLink {
    ids: [SavedId; 2],
    parts: [u32; 2],
    /// As bits, because many readers of text round an `f64`'s last digit.
    force_bits: [u64; 2],
    passes: bool,
}

pub(super) fn describe(links: &[CachedPoint]) -> Vec<SavedLink> {
    let describe = |&CachedPoint { bodies, parts, force, passes }: &CachedPoint| SavedLink {
        ids: bodies.map(Into::into),
        parts,
        force_bits: force.map(f64::to_bits),
        passes,
    };
    links.iter().map(describe).collect()
}

pub(super) fn load(saved: &[SavedLink], issued: &Issued) -> Result<Vec<CachedPoint>, Fault> {
    check_order("links", saved.iter().map(|link| (link.ids, link.parts)))?;
    let load = |(at, link): (usize, &SavedLink)| link.load(issued).map_err(|fault| format!("link {at}: {fault}"));
    saved.iter().enumerate().map(load).collect()
}

impl SavedLink {
    fn load(&self, issued: &Issued) -> Result<CachedPoint, Fault> {
        let force = self.force_bits.map(f64::from_bits);
        if !force.iter().all(|force| force.abs() <= CachedPoint::MAX_FORCE) {
            return Err(format!("force is {force:?}; it must be within {:e} on each axis", CachedPoint::MAX_FORCE));
        }
        Ok(CachedPoint { bodies: issued.check_pair(self.ids)?, parts: self.parts, force, passes: self.passes })
    }
}
