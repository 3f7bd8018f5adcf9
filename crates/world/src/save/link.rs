//! What the response remembers about each place where two bodies press on each other.

use serde::{Deserialize, Serialize};

use super::id::{Issued, SavedId};
use super::{Fault, check_order};
use crate::response::Link;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Link", deny_unknown_fields)]
pub(super) struct SavedLink {
    ids: [SavedId; 2],
    parts: [u32; 2],
    /// As bits, because many readers of text round an `f64`'s last digit.
    force_bits: [u64; 2],
    passes: bool,
}

pub(super) fn describe(links: &[Link]) -> Vec<SavedLink> {
    let describe = |&Link { bodies, parts, force, passes }: &Link| SavedLink {
        ids: bodies.map(Into::into),
        parts,
        force_bits: force.map(f64::to_bits),
        passes,
    };
    links.iter().map(describe).collect()
}

pub(super) fn load(saved: &[SavedLink], issued: &Issued) -> Result<Vec<Link>, Fault> {
    check_order("links", saved.iter().map(|link| (link.ids, link.parts)))?;
    let load = |(at, link): (usize, &SavedLink)| link.load(issued).map_err(|fault| format!("link {at}: {fault}"));
    saved.iter().enumerate().map(load).collect()
}

impl SavedLink {
    fn load(&self, issued: &Issued) -> Result<Link, Fault> {
        let force = self.force_bits.map(f64::from_bits);
        if !force.iter().all(|force| force.abs() <= Link::MAX_FORCE) {
            return Err(format!("force is {force:?}; it must be within {:e} on each axis", Link::MAX_FORCE));
        }
        Ok(Link { bodies: issued.check_pair(self.ids)?, parts: self.parts, force, passes: self.passes })
    }
}
