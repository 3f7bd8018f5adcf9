//! Keeps the world and the components alike.
//!
//! Hooks catch what is inserted and removed, and act as soon as that command is done. Edits in place are found by
//! their change ticks. Every write to the components follows such a search and moves the tick on, so the plugin never
//! takes its own writes for the user's.

mod define;
mod joints;
mod link;
mod relocate;
mod settings;
mod teleport;
mod watch;
mod write;

use std::mem::{swap, take};

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_time::{Time, Virtual};
use bevy_transform::components::Transform;

use crate::interpolation::Eased;
use crate::joint::Joint;

use crate::plugin::Gravity;
use crate::world::JostleWorld;
pub(crate) use joints::Joints;
pub(crate) use link::{Link, Record};
pub use teleport::Teleport;
use watch::Watcher;
pub(crate) use write::Unwritten;

/// The entities whose components have been inserted or removed.
#[derive(Resource, Default)]
struct Dirty {
    bodies: Vec<Entity>,
    joints: Vec<Entity>,
    is_queued: bool,
}

#[derive(Resource)]
struct Syncer {
    /// With an empty world, which takes the place of the real one while that is lent.
    watcher: Option<Box<(Watcher, JostleWorld)>>,
    /// How many of Bevy's disabling components have observers.
    disabling: usize,
}

pub(crate) fn install(ecs: &mut World) {
    let watcher = Some(Box::new((Watcher::new(ecs), JostleWorld::default())));
    ecs.init_resource::<Dirty>();
    ecs.insert_resource(Syncer { watcher, disabling: 0 });
    ecs.add_observer(|event: On<Insert<Transform>>, ecs: DeferredWorld| note(ecs, event.entity));
    ecs.add_observer(|event: On<Insert<ChildOf>>, ecs: DeferredWorld| note_jump(ecs, event.entity));
    ecs.add_observer(|event: On<Remove<Transform>>, ecs: DeferredWorld| note(ecs, event.entity));
    ecs.add_observer(|event: On<Remove<ChildOf>>, ecs: DeferredWorld| note_jump(ecs, event.entity));
    observe_disabling(ecs);
}

/// Any plugin may add a component that disables entities, before or after this one is built.
fn observe_disabling(ecs: &mut World) {
    let Some(known) = ecs.get_resource::<Syncer>().map(|syncer| syncer.disabling) else { return };
    let Some(filters) = ecs.get_resource::<DefaultQueryFilters>() else { return };
    let ids: Vec<_> = filters.disabling_ids().skip(known).collect();
    if !ids.is_empty() {
        ecs.resource_mut::<Syncer>().disabling += ids.len();
        let inserted = Observer::new(|event: On<Insert<()>>, ecs: DeferredWorld| note(ecs, event.entity));
        let removed = Observer::new(|event: On<Remove<()>>, ecs: DeferredWorld| note_jump(ecs, event.entity));
        ecs.spawn(inserted.with_components(ids.clone()));
        ecs.spawn(removed.with_components(ids));
    }
}

/// The hook of each component that describes a body or a collider.
pub(crate) fn redefine(ecs: DeferredWorld, context: HookContext) {
    note(ecs, context.entity);
}

/// The hook of a joint, which waits for the next sync since its bodies may be yet to come.
pub(crate) fn rejoin(mut ecs: DeferredWorld, context: HookContext) {
    if let Some(mut dirty) = ecs.get_resource_mut::<Dirty>() {
        dirty.joints.push(context.entity);
    }
}

/// An entity with a new parent, or one taken from a pool, has nowhere to be eased from.
fn note_jump(mut ecs: DeferredWorld, entity: Entity) {
    if let Some(mut eased) = ecs.get_mut::<Eased>(entity) {
        eased.from = None;
    }
    note(ecs, entity);
}

fn note(mut ecs: DeferredWorld, entity: Entity) {
    let is_body = ecs.get::<Link>(entity).is_some();
    let is_joint = ecs.get::<Joint>(entity).is_some();
    if !is_body && !is_joint {
        return;
    }
    let Some(mut dirty) = ecs.get_resource_mut::<Dirty>() else { return };
    if is_joint {
        dirty.joints.push(entity);
    }
    if is_body && dirty.bodies.last() != Some(&entity) {
        dirty.bodies.push(entity);
    }
    if is_body && !dirty.is_queued {
        dirty.is_queued = true;
        ecs.commands().queue(|ecs: &mut World| lend(ecs, |jostle, ecs, _| define_dirty(jostle, ecs)));
    }
}

/// Takes the world out of its resource for a while. Unlike `resource_scope`, that moves no entity and runs no command.
fn lend(ecs: &mut World, work: impl FnOnce(&mut JostleWorld, &mut World, &mut Watcher)) {
    let Some(mut watcher) = ecs.get_resource_mut::<Syncer>().and_then(|mut syncer| syncer.watcher.take()) else {
        return;
    };
    if let Some(mut resource) = ecs.get_resource_mut::<JostleWorld>() {
        let (watcher, jostle) = &mut *watcher;
        swap(&mut *resource, jostle);
        work(jostle, ecs, watcher);
        if let Some(mut resource) = ecs.get_resource_mut::<JostleWorld>() {
            swap(&mut *resource, jostle);
        }
    }
    if let Some(mut syncer) = ecs.get_resource_mut::<Syncer>() {
        syncer.watcher = Some(watcher);
    }
}

fn define_dirty(jostle: &mut JostleWorld, ecs: &mut World) {
    while let Some(mut dirty) = ecs.get_resource_mut::<Dirty>() {
        dirty.is_queued = false;
        let bodies = take(&mut dirty.bodies);
        if bodies.is_empty() {
            break;
        }
        bodies.into_iter().for_each(|entity| jostle.define_tree(ecs, entity));
    }
}

/// A system that has queries see every edit so far. Few games need it.
///
/// Queries see a spawn, a despawn, and a component that is inserted or removed, as soon as that command is applied.
/// They see an edit in place, as to a `Transform`, once this has run. The plugin runs it before each step, and in
/// every frame before `FixedUpdate` and `Update`, even while paused. To see such an edit sooner, put it between the
/// two systems: `(move_things, sync_bodies, cast_rays).chain()`.
pub fn sync_bodies(ecs: &mut World) {
    observe_disabling(ecs);
    lend(ecs, read);
}

/// It is a system of its own so that `sync_bodies` stays unambiguous in a user's ordering.
pub(crate) fn prepare(ecs: &mut World) {
    sync_bodies(ecs);
}

pub(crate) fn write_back(ecs: &mut World) {
    let mut outbox = None;
    lend(ecs, |jostle, ecs, watcher| {
        // Any force that is still here was for a step that did not run.
        jostle.pending.drop_forces();
        read(jostle, ecs, watcher);
        jostle.write(ecs, &mut watcher.writer);
        watcher.catch_up(ecs);
        outbox = Some(take(&mut jostle.outbox));
    });
    let Some(mut outbox) = outbox else { return };
    outbox.send(ecs);
    if let Some(mut jostle) = ecs.get_resource_mut::<JostleWorld>() {
        jostle.outbox = outbox;
    }
}

fn read(jostle: &mut JostleWorld, ecs: &mut World, watcher: &mut Watcher) {
    define_dirty(jostle, ecs);
    watcher.read_edits(jostle, ecs);
    while let Some(entity) = jostle.pending.hulls.pop() {
        jostle.define(ecs, entity);
    }
    jostle.restart_placed();
    if ecs.get_resource::<Time<Virtual>>().is_some_and(Time::is_paused) {
        jostle.pending.drop_forces();
    }
    let joints = ecs.get_resource_mut::<Dirty>().map(|mut dirty| take(&mut dirty.joints));
    jostle.sync_joints(ecs, joints.into_iter().flatten().chain(watcher.joints.drain(..)));
    if let Some(gravity) = ecs.get_resource::<Gravity>().filter(|gravity| gravity.0 != jostle.world.gravity()) {
        let result = jostle.world.set_gravity(gravity.0);
        if let Some(entity) = ecs.component_id::<Gravity>().and_then(|id| ecs.resource_entities().get(id)) {
            jostle.faults.check(entity, "Gravity", result);
        }
    }
    jostle.faults.log(ecs);
    watcher.catch_up(ecs);
}
