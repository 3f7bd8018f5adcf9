//! Logs each bad value once, with its entity.

use std::fmt::Display;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

/// A fault waits for the next sync before it is logged, since a later command of the same system may mend it.
#[derive(Default)]
pub(crate) struct Faults {
    /// The components of each entity that are bad now.
    open: EntityHashMap<Vec<&'static str>>,
    unlogged: Vec<(Entity, &'static str, String)>,
}

impl Faults {
    /// Notes whether an entity's component is good.
    #[inline]
    pub fn check<T>(&mut self, entity: Entity, component: &'static str, result: Result<T, impl Display>) -> Option<T> {
        match &result {
            Ok(_) if self.open.is_empty() => {}
            Ok(_) => self.close(entity, component),
            Err(fault) => self.open(entity, component, fault),
        }
        result.ok()
    }

    #[cold]
    fn open(&mut self, entity: Entity, component: &'static str, fault: &dyn Display) {
        let open = self.open.entry(entity).or_default();
        if !open.contains(&component) {
            open.push(component);
            self.unlogged.push((entity, component, fault.to_string()));
        }
    }

    pub fn close(&mut self, entity: Entity, component: &'static str) {
        let Some(open) = self.open.get_mut(&entity) else { return };
        open.retain(|other| *other != component);
        if open.is_empty() {
            self.open.remove(&entity);
        }
    }

    pub fn any(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn forget(&mut self, entity: Entity) {
        self.open.remove(&entity);
    }

    pub fn log(&mut self, ecs: &World) {
        for (entity, component, fault) in self.unlogged.drain(..) {
            if self.open.get(&entity).is_some_and(|open| open.contains(&component)) {
                let name = ecs.get::<Name>(entity).map_or(String::new(), |name| format!(" ({name})"));
                log::warn!(target: "bevy_jostle", "entity {entity}{name} has a bad {component}: {fault}");
            }
        }
    }
}
