//! Steps the world.

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use jostle::BodyId;

use crate::forces::Push;
use crate::mover::{Movers, slide};
use crate::world::JostleWorld;

/// What waits for the next sync or step.
#[derive(Default)]
pub(crate) struct Pending {
    /// The dynamic bodies whose solid parts have changed. Each is rebuilt once, however many did.
    pub hulls: EntityIndexSet,
    /// The bodies that have been put in place, and so have no path, however they were moved afterwards.
    pub placed: EntityIndexSet,
    pub pushes: Vec<(Entity, BodyId, Push)>,
    was_refused: bool,
}

pub(crate) fn step(mut jostle: ResMut<JostleWorld>, time: Res<Time>, mut movers: Movers) {
    let jostle = &mut *jostle;
    let dt = time.delta_secs();
    for entity in jostle.pending.placed.drain(..) {
        if let Some(body) = jostle.records.get(&entity).and_then(|record| jostle.world.body(record.id)) {
            _ = jostle.world.teleport(body.id(), body.position());
        }
    }
    for (entity, id, push) in jostle.pending.pushes.drain(..) {
        if jostle.world.body(id).is_some_and(|body| body.is_dynamic() && body.is_enabled()) {
            jostle.faults.check(entity, "Forces", push.apply(&mut jostle.world, id));
            jostle.unwritten.note(id);
        }
    }
    match jostle.world.step(dt) {
        Ok(frame) => {
            jostle.pending.was_refused = false;
            jostle.gather_events(&frame);
            jostle.gather_broken_joints(&frame);
            jostle.unwritten.note_step(frame);
        }
        Err(error) if !jostle.pending.was_refused => {
            jostle.pending.was_refused = true;
            log::error!(target: "bevy_jostle", "the world stands still until this is mended: {error}");
        }
        Err(_) => {}
    }
    if dt > 0.0 && !jostle.pending.was_refused {
        slide(jostle, &mut movers, dt);
    }
}
