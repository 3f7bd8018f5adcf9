//! Makes the world's bodies for an entity match its components, whatever they were before.

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_math::Mat2;
use bevy_transform::components::Transform;
use jostle::{Body, BodyId, Pose, Shape, ShapeView};

use super::link::{Kind, Link, Record, Stretched, link_ancestors, store, walk};
use crate::geometry::stretched;
use crate::placement::{Planar, ancestors};
use crate::prelude::*;
use crate::world::{Label, Role};

impl JostleWorld {
    pub(super) fn define_tree(&mut self, ecs: &mut World, top: Entity) {
        walk(ecs, top, |ecs, entity| {
            self.define(ecs, entity);
            true
        });
    }

    pub(super) fn define(&mut self, ecs: &mut World, entity: Entity) {
        let before = self.grip_state(entity);
        let owner = owner_of(ecs, entity);
        // A mover slides its own shape, so it cannot be a hull.
        let is_mover = ecs.get::<Mover>(entity).is_some();
        let fits = |record: &Record| Some(record.owner) == owner && !(is_mover && record.hull.is_some());
        if !self.records.get(&entity).is_some_and(fits) {
            self.remove(entity);
        }
        let Ok(components) = ecs.get_entity(entity) else {
            return self.faults.forget(entity);
        };
        let old = components.get::<Link>().copied();
        let mut link =
            Link { seen: Planar::of(components), leads: old.is_some_and(|link| link.leads), ..Link::default() };
        if let Some(owner) = owner
            && let Some(mut record) = self.records.remove(&entity).or_else(|| self.insert(entity, owner))
        {
            if owner == entity {
                self.define_body(ecs, components, &mut record, old.unwrap_or_default(), &mut link);
            } else {
                self.define_member(ecs, components, &mut record, &link);
            }
            link.id = record.id;
            self.records.insert(entity, record);
        }
        let is_disabled = is_disabled(ecs, components);
        if owner.is_none() && link.seen.is_finite() {
            self.faults.close(entity, "Transform");
        }
        if self.grip_state(entity) != before {
            self.joints.note_bodies_changed();
        }
        // They would otherwise act in a pooled entity's next life.
        if is_disabled && let Some(mut forces) = ecs.get_mut::<Forces>(entity) {
            forces.0.clear();
            self.pending.pushes.retain(|(pushed, ..)| *pushed != entity);
        }
        if owner.is_some() || old.is_some() {
            store(ecs, entity, link);
        }
        if owner.is_some() {
            link_ancestors(ecs, entity, owner == Some(entity));
        }
    }

    /// Returns all about an entity that decides what a joint on it holds.
    fn grip_state(&self, entity: Entity) -> Option<(BodyId, Kind, bool)> {
        self.records.get(&entity).map(|record| (record.id, record.kind, record.is_active))
    }

    fn insert(&mut self, entity: Entity, owner: Entity) -> Option<Record> {
        Some(Record::new(self.insert_body(entity, owner)?, owner))
    }

    fn insert_body(&mut self, entity: Entity, owner: Entity) -> Option<BodyId> {
        let body = Body::new(Shape::point()).with_tag(entity.to_bits()).with_friction(Friction::default().0);
        let id = self.faults.check(entity, "body", self.world.insert(body))?;
        self.labels.insert(id, Label { collider: entity, body: owner, role: Role::Hidden });
        Some(id)
    }

    fn remove(&mut self, entity: Entity) {
        let Some(record) = self.records.remove(&entity) else { return };
        for id in [Some(record.id), record.proxy].into_iter().flatten() {
            self.world.remove(id);
            self.labels.remove(id);
        }
        if let Some(owner) = self.records.get_mut(&record.owner) {
            owner.members.swap_remove(&entity);
            if record.is_part {
                self.pending.hulls.insert(record.owner);
            }
        }
        self.pending.placed.swap_remove(&entity);
    }

    fn define_body(&mut self, ecs: &World, components: EntityRef, record: &mut Record, old: Link, link: &mut Link) {
        let entity = components.id();
        let id = record.id;
        let kind = kind_of(components);
        let was_active = record.is_active;
        let old_kind = std::mem::replace(&mut record.kind, kind);
        link.id = id;
        link.kind = kind;
        link.position = old.position;
        link.angle = old.angle;

        let is_placed = self.place_body(ecs, entity, record, was_active.then_some(old.seen), link);
        record.is_active = is_placed && !is_disabled(ecs, components);
        let has_good_shape = self.stretch_shape(components, record);
        let own = record.shape.as_ref().map(|stretched| stretched.shape.clone());
        let is_shown = own.is_some() && !components.contains::<ColliderDisabled>();

        // The world refuses a solid that follows a dynamic body, at any moment.
        if kind != Kind::Dynamic {
            _ = self.world.set_mass(id, None);
        } else if old_kind != Kind::Dynamic || !was_active {
            let members = record.members.iter().filter_map(|member| self.records.get(member));
            members.map(|member| member.id).chain(record.proxy).for_each(|id| _ = self.world.set_sensor(id, true));
        }

        let mut parts = if kind == Kind::Dynamic { self.parts_of(record) } else { Vec::new() };
        if !parts.is_empty() && record.hull.is_none() {
            self.open.dropped.extend(self.world.frame().contacts_of(id));
            record.hull = Some(Vec::new());
        }
        let shape = if record.hull.is_some() {
            let is_part = kind == Kind::Dynamic && is_shown && !components.contains::<Sensor>();
            parts.splice(..0, own.clone().filter(|_| is_part).map(|shape| (entity, shape, Pose::IDENTITY)));
            self.define_proxy(components, record, own.clone().filter(|_| is_shown), is_part);
            self.define_hull(ecs, components, record, parts).or(own)
        } else {
            if is_shown {
                self.set_surface(id, components, components, record, false);
            } else {
                self.hide(id);
            }
            own
        };

        let is_sound = self.set_body(components, record, shape) && (has_good_shape || kind != Kind::Dynamic);
        link.is_moving_body = record.is_active && is_sound;
        let was_enabled = self.world.body(id).is_some_and(|body| body.is_enabled());
        _ = self.world.set_enabled(id, link.is_moving_body);
        if link.is_moving_body && !(was_active && was_enabled) {
            self.pending.placed.insert(entity);
        }
        self.set_velocities(components, link, old_kind != kind || !old.is_moving_body || !was_active);
    }

    fn define_member(&mut self, ecs: &World, components: EntityRef, record: &mut Record, link: &Link) {
        let entity = components.id();
        // An owner that has no record yet is about to get one, and its members are then defined again.
        let owner = self.records.get_mut(&record.owner).filter(|owner| owner.owner == record.owner);
        let (Some(owner), Ok(owner_components)) = (owner, ecs.get_entity(record.owner)) else {
            _ = self.world.set_enabled(record.id, false);
            return;
        };
        owner.members.insert(entity);
        record.kind = owner.kind;
        let is_owner_active = owner.is_active;

        let is_solid = record.kind == Kind::Dynamic && !components.contains::<Sensor>();
        self.set_surface(record.id, components, owner_components, record, is_solid);
        let is_placed = self.place_member(ecs, entity, record, link.seen);
        if is_owner_active {
            self.stretch_shape(components, record);
        }
        let shape = record.shape.as_ref().map(|stretched| stretched.shape.clone());
        let is_grid = shape.as_ref().is_some_and(|shape| matches!(shape.view(), ShapeView::Tiles { .. }));
        let fits =
            if is_solid && is_grid { Err("a tile grid cannot be a solid part of a dynamic body") } else { Ok(()) };
        let fits = self.faults.check(entity, "parent", fits).is_some();
        let is_wanted = fits && shape.is_some() && !components.contains::<ColliderDisabled>();
        let is_shown = self.set_shape(entity, record.id, shape) && is_wanted;

        let was_active = record.is_active;
        record.is_active = is_placed && is_owner_active && !is_disabled(ecs, components);
        let was_enabled = self.world.body(record.id).is_some_and(|body| body.is_enabled());
        _ = self.world.set_enabled(record.id, record.is_active && is_shown);
        if record.is_active && is_shown && !(was_active && was_enabled) {
            self.pending.placed.insert(entity);
        }
        let was_part = std::mem::replace(&mut record.is_part, is_solid && is_shown && record.is_active);
        if was_part || record.is_part {
            self.pending.hulls.insert(record.owner);
        }
    }

    /// Brings the record's shape up to date, and returns false if the collider is bad.
    fn stretch_shape(&mut self, components: EntityRef, record: &mut Record) -> bool {
        let old = record.shape.take();
        let Some(collider) = components.get::<Collider>() else {
            self.faults.close(components.id(), "Collider");
            return true;
        };
        // The fault of a scale that is not finite is the `Transform`'s.
        let stretch = if record.stretch.is_finite() { record.stretch } else { Mat2::IDENTITY };
        let shape = collider.shape().map_err(str::to_owned).and_then(|source| match old {
            Some(old) if old.stretch == stretch && old.source == *source => Ok(old),
            _ => match stretched(source, stretch) {
                Ok(shape) => Ok(Stretched { source: source.clone(), stretch, shape }),
                Err(error) => Err(error.to_string()),
            },
        });
        record.shape = self.faults.check(components.id(), "Collider", shape);
        record.shape.is_some()
    }

    /// Returns false if the shape is too long for a world that wraps.
    pub(super) fn set_shape(&mut self, entity: Entity, id: BodyId, shape: Option<Shape>) -> bool {
        let result = self.world.set_shape(id, shape.unwrap_or(Shape::point()));
        self.faults.check(entity, "size", result).is_some()
    }

    fn parts_of(&self, record: &Record) -> Vec<(Entity, Shape, Pose)> {
        let part = |entity: &Entity| {
            let member = self.records.get(entity).filter(|member| member.is_part)?;
            Some((*entity, member.shape.as_ref()?.shape.clone(), self.world.body(member.id)?.local_pose()?))
        };
        record.members.iter().filter_map(part).collect()
    }

    fn define_proxy(&mut self, components: EntityRef, record: &mut Record, shape: Option<Shape>, is_part: bool) {
        if shape.is_some() && record.proxy.is_none() {
            record.proxy = self.insert_body(components.id(), components.id());
        }
        let Some(proxy) = record.proxy else { return };
        self.set_surface(proxy, components, components, record, record.kind == Kind::Dynamic && is_part);
        if shape.is_none() {
            _ = self.world.set_sensor(proxy, true);
        }
        _ = self.world.set_fixed(proxy, record.kind == Kind::Static);
        _ = self.world.attach(proxy, record.id, Pose::IDENTITY);
        let is_wanted = shape.is_some() && record.is_active;
        let fits = self.world.set_shape(proxy, shape.unwrap_or(Shape::point())).is_ok();
        _ = self.world.set_enabled(proxy, is_wanted && fits);
    }

    /// Gives a hull its parts' layers, and returns their shape.
    fn define_hull(
        &mut self,
        ecs: &World,
        components: EntityRef,
        record: &mut Record,
        parts: Vec<(Entity, Shape, Pose)>,
    ) -> Option<Shape> {
        let first = parts.first().cloned();
        let mut entities: Vec<_> = parts.iter().map(|(entity, ..)| *entity).collect();
        let shape = match parts.as_slice() {
            [] => Ok(None),
            [(entity, shape, _)] if *entity == components.id() => Ok(Some(shape.clone())),
            _ => Shape::compound(parts.into_iter().map(|(_, shape, pose)| (shape, pose))).map(Some),
        };
        // If they make no compound, the body still stands on one of them, which is its own if it has one.
        let shape = self.faults.check(components.id(), "child Collider", shape).unwrap_or_else(|| {
            entities.truncate(1);
            let (_, shape, pose) = first?;
            if pose == Pose::IDENTITY { Some(shape) } else { Shape::compound([(shape, pose)]).ok() }
        });
        if shape.is_some() {
            let parts: Vec<_> = entities.iter().filter_map(|&part| ecs.get_entity(part).ok()).collect();
            self.set_hull_surface(components, &parts, record);
        } else {
            self.hide(record.id);
        }
        record.hull = Some(entities);
        shape
    }
}

/// Returns the entity whose body an entity's collider belongs to, or the entity itself if it is a body.
fn owner_of(ecs: &World, entity: Entity) -> Option<Entity> {
    let components = ecs.get_entity(entity).ok().filter(EntityRef::contains::<Transform>)?;
    if is_body(components) {
        return Some(entity);
    }
    components.get::<Collider>()?;
    let mut owner = entity;
    for ancestor in ancestors(ecs, entity).filter(EntityRef::contains::<Transform>) {
        if is_body(ancestor) {
            return Some(ancestor.id());
        } else if ancestor.contains::<Collider>() {
            owner = ancestor.id();
        }
    }
    Some(owner)
}

fn is_body(components: EntityRef) -> bool {
    components.contains::<RigidBody>() || components.contains::<Mover>()
}

fn kind_of(components: EntityRef) -> Kind {
    match components.get() {
        _ if components.contains::<Mover>() => Kind::Mover,
        Some(RigidBody::Dynamic) => Kind::Dynamic,
        Some(RigidBody::Static) => Kind::Static,
        Some(RigidBody::Kinematic) | None => Kind::Kinematic,
    }
}

pub(super) fn is_disabled(ecs: &World, components: EntityRef) -> bool {
    let filters = ecs.get_resource::<DefaultQueryFilters>();
    filters.is_some_and(|filters| filters.disabling_ids().any(|id| components.contains_id(id)))
}
