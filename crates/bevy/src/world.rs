//! The world behind the components, and reading it by entity.

use std::fmt;
use std::ops::Deref;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use jostle::{BodyId, BodyRef, JointRef};
use slotmap::SecondaryMap;

use crate::events::{OpenPairs, Outbox};
use crate::faults::Faults;
use crate::query::ColliderQuery;
use crate::step::Pending;
use crate::sync::{Joints, Record, Unwritten};

/// The system parameter for queries and for the latest step's contacts. Its methods are those of [`JostleWorld`].
///
/// It reads no component, so it conflicts with none of your queries, and systems that have it run in parallel.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_jostle::prelude::*;
/// fn look_down(jostle: Jostle, bodies: Query<(Entity, &Transform), With<RigidBody>>) {
///     for (entity, transform) in &bodies {
///         if let Some(hit) = jostle.query().except(entity).ray(transform.translation.xy(), Vec2::NEG_Y, 100.0) {
///             println!("{entity} is {} above {}", hit.distance, hit.collider);
///         }
///     }
/// }
/// ```
#[derive(SystemParam, Debug)]
pub struct Jostle<'w> {
    world: Res<'w, JostleWorld>,
}

impl Deref for Jostle<'_> {
    type Target = JostleWorld;

    fn deref(&self) -> &JostleWorld {
        &self.world
    }
}

/// The resource that holds the [`jostle::World`]. Systems read it through [`Jostle`].
#[derive(Resource, Default)]
pub struct JostleWorld {
    /// Boxed, since each sync moves this resource twice.
    pub(crate) world: Box<jostle::World>,
    pub(crate) records: EntityHashMap<Record>,
    pub(crate) labels: SecondaryMap<BodyId, Label>,
    /// Whether any body has ever had the role of a part.
    pub(crate) has_parts: bool,
    pub(crate) joints: Joints,
    pub(crate) pending: Pending,
    pub(crate) unwritten: Unwritten,
    pub(crate) open: OpenPairs,
    pub(crate) outbox: Outbox,
    pub(crate) faults: Faults,
}

/// What one of the world's bodies stands for.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub collider: Entity,
    pub body: Entity,
    pub role: Role,
}

/// In jostle only sensors may follow a dynamic body. So one with solid child colliders is a hull, a compound that does
/// the pushing, and a sensor for each collider, which does the reporting.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Collider,
    /// A sensor that reports for a solid part of a hull.
    Part,
    /// A hull, or a body with no collider of its own. It is in no contact or query.
    Hidden,
}

/// Two colliders that overlapped after the latest step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// One collider.
    pub collider1: Entity,
    /// The other.
    pub collider2: Entity,
    /// The body that `collider1` is a part of, which may be the same entity.
    pub body1: Entity,
    /// The body that `collider2` is a part of.
    pub body2: Entity,
    /// A point in both.
    pub point: Vec2,
    /// The unit direction from `collider1` toward `collider2`.
    pub normal: Vec2,
    /// How far `collider2` must move along the normal to only touch `collider1`.
    pub depth: f32,
    /// The parts of the two that overlap most deeply, as in [`CastHit::part`](crate::CastHit::part).
    pub parts: [u32; 2],
}

impl JostleWorld {
    /// Starts a query over all colliders. [`sync_bodies`](crate::sync_bodies) says which changes it sees.
    pub fn query(&self) -> ColliderQuery<'_> {
        ColliderQuery::new(self)
    }

    /// Yields each pair that overlapped after the latest step, once. Colliders that have gone since are left out.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> + '_ {
        self.world.frame().contacts().filter_map(|contact| self.contact_from(contact))
    }

    /// Yields the contacts of a collider, or of all a body's colliders, each with that side as `collider1`.
    pub fn contacts_of(&self, entity: Entity) -> impl Iterator<Item = Contact> + '_ {
        let members = self.records.get(&entity).into_iter().flat_map(|record| record.members.iter().copied());
        let ids = [entity].into_iter().chain(members).filter_map(|collider| self.records.get(&collider));
        ids.flat_map(|record| self.world.frame().contacts_of(record.proxy.unwrap_or(record.id)))
            .filter_map(|contact| self.contact_from(contact))
    }

    /// Returns a contact between two colliders or bodies, with the first as `collider1` or `body1`.
    pub fn contact(&self, first: Entity, second: Entity) -> Option<Contact> {
        self.contacts_of(first).find(|contact| contact.collider2 == second || contact.body2 == second)
    }

    /// Returns the world's body for an entity, which tells its pose in the world, its bounds, its mass and its id.
    pub fn body(&self, entity: Entity) -> Option<BodyRef<'_>> {
        self.world.body(self.records.get(&entity)?.id)
    }

    /// Returns the world's joint for an entity with a [`Joint`](crate::Joint), which tells its angle, travel and force.
    pub fn joint(&self, entity: Entity) -> Option<JointRef<'_>> {
        self.world.joint(self.joints.id(entity)?)
    }

    /// Returns the entity that one of the world's bodies belongs to.
    pub fn entity(&self, id: BodyId) -> Option<Entity> {
        self.labels.get(id).map(|label| label.collider)
    }

    /// Returns the world itself, for its frame, stats, checksum or picture.
    pub fn world(&self) -> &jostle::World {
        &self.world
    }

    /// Returns the world itself, for what no component covers, such as `set_iterations` and `set_pair_ignored`.
    ///
    /// Leave stepping it, and removing its bodies and joints, to the plugin. A body that you insert blocks and pushes
    /// others, but has no entity, so it is in no event or query.
    pub fn world_mut(&mut self) -> &mut jostle::World {
        self.unwritten.note_all();
        &mut self.world
    }

    #[inline]
    pub(crate) fn wraps(&self) -> bool {
        self.world.wrap_x().is_some() || self.world.wrap_y().is_some()
    }

    #[inline]
    pub(crate) fn shown_label(&self, id: BodyId) -> Option<Label> {
        self.labels.get(id).copied().filter(|label| label.role != Role::Hidden)
    }

    /// Returns the collider that a part of a body is in, and the part's number within that collider.
    pub(crate) fn label_of_part(&self, id: BodyId, part: u32) -> Option<(Label, u32)> {
        let label = *self.labels.get(id)?;
        if label.role != Role::Hidden {
            return Some((label, part));
        }
        Some(match self.records.get(&label.body)?.hull.as_deref()? {
            [only] => (Label { collider: *only, ..label }, part),
            parts => (Label { collider: *parts.get(part as usize)?, ..label }, 0),
        })
    }

    #[inline]
    pub(crate) fn contact_from(&self, contact: jostle::Contact) -> Option<Contact> {
        let first = self.shown_label(contact.a())?;
        let second = self.shown_label(contact.b())?;
        Some(Contact {
            collider1: first.collider,
            collider2: second.collider,
            body1: first.body,
            body2: second.body,
            point: contact.point(),
            normal: contact.normal(),
            depth: contact.depth(),
            parts: contact.parts(),
        })
    }
}

impl fmt::Debug for JostleWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("JostleWorld").field(&self.world).finish()
    }
}
