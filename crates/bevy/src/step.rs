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
    /// The bodies that have been put in place, and whose paths start where the next sync finds them.
    pub placed: EntityIndexSet,
    pub pushes: Vec<(Entity, BodyId, Push)>,
    was_refused: bool,
}

impl Pending {
    /// Forces must not add up through a pause. Impulses wait for its end.
    pub fn drop_forces(&mut self) {
        self.pushes.retain(|(.., push)| push.is_impulse());
    }
}

pub(crate) fn step(mut jostle: ResMut<JostleWorld>, time: Res<Time>, mut movers: Movers) {
    let jostle = &mut *jostle;
    let dt = time.delta_secs();
    for pushes in jostle.pending.pushes.chunk_by(|a, b| a.0 == b.0) {
        let (entity, id, _) = pushes[0];
        if jostle.world.body(id).is_some_and(|body| body.is_dynamic() && body.is_enabled()) {
            let results = pushes.iter().map(|(.., push)| push.apply(&mut jostle.world, id));
            // Not `collect`, which would stop at a bad push.
            let first_fault = results.fold(None, |fault, result| fault.or(result.err()));
            jostle.faults.check(entity, "Forces", first_fault.map_or(Ok(()), Err));
            jostle.unwritten.note(id);
        }
    }
    jostle.pending.pushes.clear();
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
