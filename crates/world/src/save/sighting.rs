//! Where a mover last saw a one-way body.

use serde::{Deserialize, Serialize};

use super::id::{Issued, SavedId};
use super::{Fault, check_order};
use crate::error::check_vector;
use crate::mover::{Platforms, Sighting};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Sighting", deny_unknown_fields)]
pub(super) struct SavedSighting {
    mover: SavedId,
    platform: SavedId,
    position: [f32; 2],
    /// The cosine and sine.
    rotation: [f32; 2],
}

pub(super) fn describe(platforms: &Platforms) -> Vec<SavedSighting> {
    let describe = |&Sighting { mover, platform, position, rotation }: &Sighting| SavedSighting {
        mover: mover.into(),
        platform: platform.into(),
        position: position.into(),
        rotation: rotation.into(),
    };
    platforms.sightings.iter().map(describe).collect()
}

pub(super) fn load(saved: &[SavedSighting], issued: &Issued) -> Result<Platforms, Fault> {
    check_order("sightings", saved.iter().map(|seen| (seen.mover, seen.platform)))?;
    let vector = |name, value: [f32; 2]| check_vector(name, value.into()).map_err(|error| error.to_string());
    let load = |seen: &SavedSighting| {
        Ok(Sighting {
            mover: issued.check(seen.mover)?,
            platform: issued.check(seen.platform)?,
            position: vector("sighting position", seen.position)?,
            rotation: vector("sighting rotation", seen.rotation)?,
        })
    };
    Ok(Platforms { sightings: saved.iter().map(load).collect::<Result<_, Fault>>()? })
}
