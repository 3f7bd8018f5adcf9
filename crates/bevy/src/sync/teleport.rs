//! Moving an entity with no path.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;

use super::lend;
use super::link::walk;
use crate::interpolation::Eased;
use crate::placement::Planar;

/// An entity command that sets a `Transform`'s x and y with no path: `commands.entity(bullet).queue(Teleport(muzzle))`.
///
/// Writing a kinematic body's `Transform` counts as travel, so it carries riders and meets [`Swept`](crate::Swept)
/// colliders on the way. This does neither, and is not interpolated. Use it to respawn. Like the `Transform`, the
/// point is in the parent's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Teleport(pub Vec2);

impl EntityCommand for Teleport {
    type Out = ();

    fn apply(self, mut entity: EntityWorldMut) {
        let rotation = Planar::of(entity.as_readonly()).rotation;
        let Some(mut transform) = entity.get_mut::<Transform>() else { return };
        transform.translation = self.0.extend(transform.translation.z);
        transform.rotation = rotation;
        if let Some(mut eased) = entity.get_mut::<Eased>() {
            *eased = Eased::default();
        }
        let top = entity.id();
        entity.world_scope(|ecs| {
            lend(ecs, |jostle, ecs, _| {
                walk(ecs, top, |_, entity| {
                    jostle.pending.placed.insert(entity);
                    true
                });
                jostle.relocate_tree(ecs, top);
            });
        });
    }
}
