//! Copies the components of properties to a body. The world keeps the value that it had in place of a bad one.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use jostle::{Body, BodyId, Error, Shape};

use super::link::{Kind, Link, Record};
use crate::geometry::area;
use crate::prelude::*;
use crate::world::Role;

/// Returns the first of these entities' components of one type.
fn first<T: Component + Copy>(entities: &[EntityRef]) -> Option<T> {
    entities.iter().find_map(|entity| entity.get().copied())
}

impl JostleWorld {
    /// Sets what a collider decides. One that is a part of a hull only reports.
    pub(super) fn set_surface(&mut self, id: BodyId, own: EntityRef, owner: EntityRef, record: &Record, is_part: bool) {
        let layers = first::<CollisionLayers>(&[own]).unwrap_or_default();
        self.set_role(id, if is_part { Role::Part } else { Role::Collider });
        _ = self.world.set_layers(id, layers.memberships, layers.filters);
        _ = self.world.set_sensor(id, is_part || own.contains::<Sensor>());
        self.set_material(id, &[own, owner], record);
        if record.id != id || own.id() != owner.id() {
            _ = self.world.set_swept(id, !is_part && (own.contains::<Swept>() || owner.contains::<Swept>()));
            _ = self.world.set_fixed(id, record.kind == Kind::Static);
        }
    }

    /// A hull is one shape, so it is on all its parts' layers, and takes the first material that it or a part has.
    pub(super) fn set_hull_surface(&mut self, own: EntityRef, parts: &[EntityRef], record: &Record) {
        let layers = parts.iter().map(|&part| first::<CollisionLayers>(&[part]).unwrap_or_default());
        let layers = layers.fold(CollisionLayers::NONE, |all, part| {
            CollisionLayers::new(all.memberships | part.memberships, all.filters | part.filters)
        });
        self.set_role(record.id, Role::Hidden);
        _ = self.world.set_layers(record.id, layers.memberships, layers.filters);
        _ = self.world.set_sensor(record.id, false);
        self.set_material(record.id, &[&[own], parts].concat(), record);
    }

    pub(super) fn hide(&mut self, id: BodyId) {
        self.set_role(id, Role::Hidden);
        _ = self.world.set_layers(id, 0, 0);
        _ = self.world.set_sensor(id, true);
    }

    fn set_role(&mut self, id: BodyId, role: Role) {
        self.has_parts |= role == Role::Part;
        if let Some(label) = self.labels.get_mut(id) {
            label.role = role;
        }
    }

    fn set_material(&mut self, id: BodyId, sources: &[EntityRef], record: &Record) {
        // A mirror image blocks from the mirrored side.
        let mirrored = |direction: Vec2| Some(record.stretch * direction).filter(|v| v.length_recip().is_normal());
        let one_way = |one_way: OneWay| mirrored(one_way.0).unwrap_or(one_way.0);
        self.set(sources, "Friction", |world, v: Option<Friction>| world.set_friction(id, *v.unwrap_or_default()));
        self.set(sources, "Restitution", |world, v: Option<Restitution>| {
            world.set_restitution(id, *v.unwrap_or_default())
        });
        self.set(sources, "RollingResistance", |world, v: Option<RollingResistance>| {
            world.set_rolling_resistance(id, *v.unwrap_or_default())
        });
        self.set(sources, "SurfaceSpeed", |world, v: Option<SurfaceSpeed>| {
            world.set_surface_speed(id, *v.unwrap_or_default())
        });
        self.set(sources, "OneWay", |world, v| world.set_one_way(id, v.map(one_way)));
        self.set(sources, "CollisionGroup", |world, v: Option<CollisionGroup>| {
            world.set_group(id, *v.unwrap_or_default())
        });
    }

    /// Sets a property from the first of these entities that has it, and blames that one if it is bad.
    fn set<T: Component + Copy>(
        &mut self,
        sources: &[EntityRef],
        name: &'static str,
        set: impl FnOnce(&mut jostle::World, Option<T>) -> Result<(), Error>,
    ) {
        let Some(source) = sources.iter().find(|source| source.contains::<T>()).or(sources.first()) else { return };
        self.faults.check(source.id(), name, set(&mut self.world, source.get().copied()));
    }

    /// Sets what a body decides, its shape included. Returns false if that shape does not suit it.
    pub(super) fn set_body(&mut self, own: EntityRef, record: &mut Record, shape: Option<Shape>) -> bool {
        let id = record.id;
        let is_swept = own.contains::<Swept>();
        if record.kind != Kind::Dynamic {
            _ = self.world.set_swept(id, is_swept);
            _ = self.world.set_fixed(id, record.kind == Kind::Static);
            self.faults.close(own.id(), "RigidBody");
            return self.set_shape(own.id(), id, shape);
        }
        // With no collider it still has a mass, and turns as a disc would.
        let area = shape.as_ref().map_or(1.0, area);
        let shape = shape.or(Shape::circle(1.0).ok()).unwrap_or(Shape::point());
        let default_mass = if area.is_normal() { area } else { 1.0 };
        let is_rigid = area > 0.0 && !own.contains::<RotationLocked>();
        let result = self.make_dynamic(id, shape.clone(), default_mass, is_rigid, is_swept);
        if self.faults.check(own.id(), "RigidBody", result).is_none() {
            return false;
        }

        let sources = &[own];
        self.set(sources, "Mass", |world, v: Option<Mass>| world.set_mass(id, Some(v.map_or(default_mass, |v| v.0))));
        self.set(sources, "AngularInertia", |world, v: Option<AngularInertia>| world.set_inertia(id, v.map(|v| v.0)));
        self.set(sources, "GravityScale", |world, v: Option<GravityScale>| {
            world.set_gravity_scale(id, *v.unwrap_or_default())
        });
        let damping = |world: &jostle::World| world.body(id).map(|body| body.damping()).unwrap_or_default();
        self.set(sources, "LinearDamping", |world, v: Option<LinearDamping>| {
            world.set_damping(id, *v.unwrap_or_default(), damping(world).1)
        });
        self.set(sources, "AngularDamping", |world, v: Option<AngularDamping>| {
            world.set_damping(id, damping(world).0, *v.unwrap_or_default())
        });
        record.has_center |= own.contains::<CenterOfMass>();
        if record.has_center {
            self.set(sources, "CenterOfMass", |world, v: Option<CenterOfMass>| {
                world.set_center_of_mass(
                    id,
                    v.map_or_else(|| Body::new(shape).center_of_mass(), |v| record.stretch * v.0),
                )
            });
        }
        true
    }

    /// The world checks each step on the way, so whatever excuses a shape with no area comes before it.
    fn make_dynamic(
        &mut self,
        id: BodyId,
        shape: Shape,
        mass: f32,
        is_rigid: bool,
        is_swept: bool,
    ) -> Result<(), Error> {
        if is_swept {
            self.world.set_swept(id, true)?;
        }
        if !is_rigid {
            self.world.set_rigid(id, false)?;
        }
        self.world.set_shape(id, shape)?;
        if !self.world.body(id).is_some_and(|body| body.is_dynamic()) {
            self.world.set_mass(id, Some(mass))?;
        }
        self.world.set_rigid(id, is_rigid)?;
        self.world.set_swept(id, is_swept)
    }

    /// An edit to a velocity is found by its tick, so this only deals with a fresh start and with a missing component.
    pub(super) fn set_velocities(&mut self, own: EntityRef, link: &Link, is_fresh: bool) {
        let linear = own.get::<LinearVelocity>();
        if is_fresh || linear.is_none() && link.kind != Kind::Dynamic {
            self.set_linear_velocity(own.id(), link, linear.copied().unwrap_or_default());
        }
        let angular = own.get::<AngularVelocity>();
        if is_fresh || angular.is_none() && link.kind != Kind::Dynamic {
            self.set_angular_velocity(own.id(), link, angular.copied().unwrap_or_default());
        }
    }

    #[inline]
    pub(super) fn set_linear_velocity(&mut self, entity: Entity, link: &Link, velocity: LinearVelocity) {
        if link.kind == Kind::Mover {
            // Its slide uses the component. A velocity on the body would take it through walls.
            _ = self.world.set_velocity(link.id, Vec2::ZERO);
        } else {
            self.faults.check(entity, "LinearVelocity", self.world.set_velocity(link.id, velocity.0));
            self.unwritten.note(link.id);
        }
    }

    #[inline]
    pub(super) fn set_angular_velocity(&mut self, entity: Entity, link: &Link, velocity: AngularVelocity) {
        self.faults.check(entity, "AngularVelocity", self.world.set_spin(link.id, velocity.0));
        self.unwritten.note(link.id);
    }
}
