//! Which bodies are disabled, and which pairs are ignored.

use serde::{Deserialize, Serialize};

use super::id::SavedId;
use super::{Fault, check_order};
use crate::base::Slot;
use crate::scene::Scene;

/// Each list is in order of id.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Relations", deny_unknown_fields)]
pub(super) struct SavedRelations {
    disabled: Vec<SavedId>,
    /// The lower id first.
    ignored: Vec<[SavedId; 2]>,
}

impl SavedRelations {
    pub fn describe(scene: &Scene) -> Self {
        let id = |slot: Slot| SavedId::from(scene.id(slot));
        let pairs = scene.excluded_pairs();
        let pairs_of = |slot| pairs.ignored_above(slot).map(move |other| [id(slot), id(other)]);
        let mut ignored: Vec<_> = pairs.slots().flat_map(pairs_of).collect();
        ignored.sort_unstable();
        Self { disabled: scene.sets.disabled.iter().map(id).collect(), ignored }
    }

    /// The scene must have its bodies, and none may sleep yet.
    pub fn load(self, scene: &mut Scene) -> Result<(), Fault> {
        check_order("disabled", self.disabled.iter())?;
        for id in self.disabled {
            scene.set_enabled(find(scene, id)?, false);
        }
        check_order("ignored", self.ignored.iter())?;
        for [a, b] in self.ignored {
            if a >= b {
                return Err(format!("the ignored ids {a} and {b} must differ, the lower first"));
            }
            scene.set_ignored([find(scene, a)?, find(scene, b)?], true);
        }
        Ok(())
    }
}

fn find(scene: &Scene, id: SavedId) -> Result<Slot, Fault> {
    scene.find(id.into()).map_err(|_| format!("no body has the id {id}"))
}
