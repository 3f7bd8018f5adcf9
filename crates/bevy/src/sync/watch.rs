//! Finds the components that were edited in place.
//!
//! The plugin's own components have a summary tick, so a table in which none changed costs one comparison. `Transform`
//! has none, so its ticks are compared a vector at a time.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::link::Link;
use super::write::Writer;
use crate::interpolation::Eased;
use crate::placement::Planar;
use crate::prelude::*;

/// How many transforms are passed over at once if none has changed.
const RUN: usize = 128;

type Finder = Box<dyn FnMut(&World, &mut Vec<Entity>) + Send + Sync>;

pub(super) struct Watcher {
    since: Tick,
    properties: Vec<Finder>,
    find_joints: Finder,
    find_forces: Finder,
    /// Naming `Disabled` lets such entities in, since one may be the parent of an enabled collider.
    transforms: QueryState<(Entity, Ref<'static, Transform>, &'static mut Link, Option<&'static Eased>, Has<Disabled>)>,
    linear: QueryState<(Entity, Ref<'static, LinearVelocity>, &'static Link)>,
    angular: QueryState<(Entity, Ref<'static, AngularVelocity>, &'static Link)>,
    found: Vec<Entity>,
    pub joints: Vec<Entity>,
    pub writer: Writer,
}

impl Watcher {
    pub fn new(ecs: &mut World) -> Self {
        macro_rules! finders {
            ($($name:ty),*) => { vec![$(finder::<$name>(ecs)),*] };
        }
        let mut properties = finders!(Collider, RigidBody, CollisionLayers, CollisionGroup, OneWay, SurfaceSpeed);
        properties.extend(finders!(Friction, Restitution, RollingResistance, Mass, AngularInertia, CenterOfMass));
        properties.extend(finders!(LinearDamping, AngularDamping, GravityScale));
        Self {
            since: Tick::new(0),
            properties,
            find_joints: finder::<Joint>(ecs),
            find_forces: finder::<Forces>(ecs),
            transforms: ecs.query(),
            linear: ecs.query(),
            angular: ecs.query(),
            found: Vec::new(),
            joints: Vec::new(),
            writer: Writer::new(ecs),
        }
    }

    /// Takes every change so far as seen.
    pub fn catch_up(&mut self, ecs: &mut World) {
        self.since = ecs.increment_change_tick();
    }

    pub fn read_edits(&mut self, jostle: &mut JostleWorld, ecs: &mut World) {
        ecs.last_change_tick_scope(self.since, |ecs| {
            self.read_properties(jostle, ecs);
            self.read_transforms(jostle, ecs);
            each_changed(&mut self.linear, ecs, |entity, velocity, link| {
                jostle.set_linear_velocity(entity, link, velocity);
            });
            each_changed(&mut self.angular, ecs, |entity, velocity, link| {
                jostle.set_angular_velocity(entity, link, velocity);
            });
            self.read_forces(jostle, ecs);
            (self.find_joints)(ecs, &mut self.joints);
        });
    }

    fn read_properties(&mut self, jostle: &mut JostleWorld, ecs: &mut World) {
        self.properties.iter_mut().for_each(|find| find(ecs, &mut self.found));
        self.found.sort_unstable_by_key(|entity| entity.index());
        self.found.dedup();
        for entity in self.found.drain(..) {
            if ecs.get::<Link>(entity).is_some() {
                jostle.define_tree(ecs, entity);
            }
        }
    }

    fn read_transforms(&mut self, jostle: &mut JostleWorld, ecs: &mut World) {
        let is_new = is_newer(self.since, ecs.change_tick());
        let wraps = jostle.wraps();
        if let Ok(tables) = self.transforms.contiguous_iter_mut(ecs) {
            for (entities, transforms, mut links, eased, _) in tables {
                let links = links.bypass_change_detection();
                let may_travel = !wraps && eased.is_none();
                for (start, ticks) in (0..).step_by(RUN).zip(transforms.changed_ticks_slice().chunks(RUN)) {
                    if ticks.iter().fold(false, |any, &tick| any | is_new(tick)) {
                        for (row, _) in (start..).zip(ticks).filter(|(_, tick)| is_new(**tick)) {
                            let transform = &transforms[row];
                            let link = &mut links[row];
                            let is_done = may_travel && jostle.try_travel(link, transform)
                                || jostle.try_move(
                                    entities[row],
                                    link,
                                    Planar::new(transform, eased.map(|eased| &eased[row])),
                                );
                            if !is_done {
                                self.found.push(entities[row]);
                            }
                        }
                    }
                }
            }
        } else {
            // A disabling component that is stored in a sparse set rules out reading by table.
            for (entity, transform, mut link, eased, _) in self.transforms.iter_mut(ecs) {
                if transform.is_changed() && !jostle.try_move(entity, &mut link, Planar::new(&transform, eased)) {
                    self.found.push(entity);
                }
            }
        }
        self.found.drain(..).for_each(|entity| jostle.relocate_tree(ecs, entity));
    }

    fn read_forces(&mut self, jostle: &mut JostleWorld, ecs: &mut World) {
        (self.find_forces)(ecs, &mut self.found);
        for entity in self.found.drain(..) {
            let id = ecs.get::<Link>(entity).map(|link| link.id).unwrap_or_default();
            let Some(mut forces) = ecs.get_mut::<Forces>(entity) else { continue };
            jostle.pending.pushes.extend(forces.bypass_change_detection().0.drain(..).map(|push| (entity, id, push)));
        }
    }
}

/// Is `Tick::is_newer_than`, in a form that compiles to vectors. Bevy keeps old ticks from wrapping round.
fn is_newer(since: Tick, now: Tick) -> impl Fn(Tick) -> bool + Copy {
    move |tick| now.get().wrapping_sub(tick.get()) < now.get().wrapping_sub(since.get())
}

/// Returns the rows of a table whose component has changed.
fn changed_rows<'a, T>(column: ContiguousRef<'a, T>) -> impl Iterator<Item = (usize, &'a T)> {
    let (values, ticks) = ContiguousRef::split(column);
    let is_new = is_newer(ticks.last_run(), ticks.this_run());
    let ticks = if ticks.summary_tick_is_changed() == Some(false) { &[] } else { ticks.changed() };
    values.iter().enumerate().zip(ticks).filter(move |(_, tick)| is_new(**tick)).map(|(row, _)| row)
}

fn finder<T: Component>(ecs: &mut World) -> Finder {
    let mut query = ecs.query::<(Entity, Ref<T>)>();
    Box::new(move |ecs, found| {
        if let Ok(tables) = query.contiguous_iter(ecs) {
            tables.for_each(|(entities, column)| found.extend(changed_rows(column).map(|(row, _)| entities[row])));
        } else {
            found.extend(query.iter(ecs).filter(|(_, value)| value.is_changed()).map(|(entity, _)| entity));
        }
    })
}

/// Visits each enabled body whose component has changed.
fn each_changed<T: Component + Copy>(
    query: &mut QueryState<(Entity, Ref<'static, T>, &'static Link)>,
    ecs: &World,
    mut visit: impl FnMut(Entity, T, &Link),
) {
    let mut visit = |entity, value: &T, link: &Link| {
        if link.is_moving_body {
            visit(entity, *value, link);
        }
    };
    if let Ok(tables) = query.contiguous_iter(ecs) {
        for (entities, column, links) in tables {
            changed_rows(column).for_each(|(row, value)| visit(entities[row], value, &links[row]));
        }
    } else {
        let changed = query.iter(ecs).filter(|(_, value, _)| value.is_changed());
        changed.for_each(|(entity, value, link)| visit(entity, &value, link));
    }
}
