//! Where a mover last saw a one-way body.

use serde::{Deserialize, Serialize};

use super::frame::check_unit;
use super::id::{Issued, SavedId};
use super::{Fault, check_order};
use crate::base::error::check_vector;
use crate::contacts::cache::{OneWayPose, OneWayPoses};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Sighting", deny_unknown_fields)]
pub(super) struct SavedSighting {
    mover: SavedId,
    platform: SavedId,
    position: [f32; 2],
    /// The cosine and sine.
    rotation: [f32; 2],
}

pub(super) fn describe(platforms: &OneWayPoses) -> Vec<SavedSighting> {
    let describe = |&OneWayPose { mover, platform, position, rotation }: &OneWayPose| SavedSighting {
        mover: mover.into(),
        platform: platform.into(),
        position: position.into(),
        rotation: rotation.into(),
    };
    platforms.iter().map(describe).collect()
}

pub(super) fn load(saved: &[SavedSighting], issued: &Issued) -> Result<OneWayPoses, Fault> {
    check_order("sightings", saved.iter().map(|seen| (seen.mover, seen.platform)))?;
    let mut platforms = OneWayPoses::default();
    for (at, seen) in saved.iter().enumerate() {
        platforms.push(seen.load(issued).map_err(|fault| format!("sighting {at}: {fault}"))?);
    }
    Ok(platforms)
}

impl SavedSighting {
    fn load(&self, issued: &Issued) -> Result<OneWayPose, Fault> {
        Ok(OneWayPose {
            mover: issued.check(self.mover)?,
            platform: issued.check(self.platform)?,
            position: check_vector("position", self.position.into()).map_err(|error| error.to_string())?,
            rotation: check_unit("rotation", self.rotation).map_err(|error| error.to_string())?,
        })
    }
}
