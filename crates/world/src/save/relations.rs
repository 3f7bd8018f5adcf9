//! Which bodies are attached or disabled, and which pairs are ignored.

use serde::{Deserialize, Serialize};

use super::id::SavedId;
use super::{Fault, check_order};
use crate::base::Slot;
use crate::bodies::LocalPose;
use crate::scene::Scene;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Relations", deny_unknown_fields)]
pub(super) struct SavedRelations {
    /// By depth, and then in order of id. With parents first, loading walks no subtree.
    attached: Vec<Attachment>,
    /// In order.
    disabled: Vec<SavedId>,
    /// In order, the lower id first.
    ignored: Vec<[SavedId; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Attachment {
    child: SavedId,
    parent: SavedId,
    position: [f32; 2],
    angle: f32,
}

impl SavedRelations {
    pub fn describe(scene: &Scene) -> Self {
        let id = |slot: Slot| SavedId::from(scene.id(slot));
        let pairs = scene.excluded_pairs();
        let pairs_of = |slot| pairs.ignored_above(slot).map(move |other| [id(slot), id(other)]);
        let mut ignored: Vec<_> = pairs.slots().flat_map(pairs_of).collect();
        ignored.sort_unstable();
        Self {
            attached: Attachment::describe_all(scene),
            disabled: scene.sets.disabled.iter().map(id).collect(),
            ignored,
        }
    }

    /// The scene must have its bodies, and none may sleep yet.
    pub fn load(self, scene: &mut Scene) -> Result<(), Fault> {
        for each in self.attached {
            each.load(scene).map_err(|fault| format!("attachment of {}: {fault}", each.child))?;
        }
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

impl Attachment {
    fn describe_all(scene: &Scene) -> Vec<Self> {
        let forest = scene.forest();
        let describe = |&child: &Slot| {
            let (parent, LocalPose { position, angle }) = forest.attachment(child)?;
            Some(Self {
                child: scene.id(child).into(),
                parent: scene.id(parent).into(),
                position: position.into(),
                angle,
            })
        };
        let mut all = Vec::new();
        let mut level: Vec<_> = forest.roots().collect();
        while !level.is_empty() {
            level = level.iter().flat_map(|&parent| forest.children(parent)).collect();
            level.sort_unstable();
            all.extend(level.iter().filter_map(describe));
        }
        all
    }

    fn load(&self, scene: &mut Scene) -> Result<(), Fault> {
        let child = find(scene, self.child)?;
        let parent = find(scene, self.parent)?;
        if scene.forest().contains(child) {
            return Err("it must come once, and before those of its children".into());
        }
        let local = LocalPose::new(self.position.into(), self.angle).map_err(|error| error.to_string())?;
        scene.check_attachment(child, parent).map_err(|error| error.to_string())?;
        scene.attach_in_place(child, parent, local);
        Ok(())
    }
}

fn find(scene: &Scene, id: SavedId) -> Result<Slot, Fault> {
    scene.find(id.into()).map_err(|_| format!("no body has the id {id}"))
}
