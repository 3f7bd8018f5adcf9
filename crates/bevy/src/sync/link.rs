//! What the plugin remembers of each entity.

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_math::{Mat2, Vec2};
use jostle::{BodyId, Shape};

use super::redefine;
use crate::placement::{Placement, Planar, ancestors};

/// What the loops over all entities need. Every body and collider has one, and so has each of their ancestors.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore, on_remove = redefine)]
pub(crate) struct Link {
    /// The transform as it was last read or written.
    pub seen: Planar,
    pub id: BodyId,
    /// The body's position and angle in the world at that time.
    pub position: Vec2,
    pub angle: f32,
    /// Whether the entity is an enabled body, and not a part of one.
    pub is_moving_body: bool,
    pub kind: Kind,
    /// Whether its parent's coordinates differ from the world's.
    pub is_offset: bool,
    /// Whether a descendant has ever been a body of its own.
    pub leads: bool,
}

impl Default for Link {
    fn default() -> Self {
        Self {
            seen: Planar::IDENTITY,
            id: BodyId::default(),
            position: Vec2::ZERO,
            angle: 0.0,
            is_moving_body: false,
            kind: Kind::Kinematic,
            is_offset: false,
            leads: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Static,
    Kinematic,
    Dynamic,
    Mover,
}

impl Kind {
    /// Returns whether writing such a body's `Transform` is a jump, and not travel.
    pub fn jumps(self) -> bool {
        matches!(self, Self::Dynamic | Self::Mover)
    }
}

/// The rest, for each body and collider.
pub(crate) struct Record {
    pub id: BodyId,
    /// The entity whose body this is a part of, or itself.
    pub owner: Entity,
    /// The other colliders that this entity owns.
    pub members: EntityIndexSet,
    /// The colliders in the body's compound, once it has become a hull. It then stays one.
    pub hull: Option<Vec<Entity>>,
    /// The body that stands for a hull's own collider.
    pub proxy: Option<BodyId>,
    pub kind: Kind,
    /// Whether it is enabled, and has a good `Transform`.
    pub is_active: bool,
    /// Whether it is a member that belongs in its owner's hull.
    pub is_part: bool,
    /// Whether a center of mass was ever set, which the world cannot unset.
    pub has_center: bool,
    /// Where a body's parent was when the body's pose was last read or written.
    pub parent: Placement,
    pub stretch: Mat2,
    pub shape: Option<Stretched>,
}

pub(crate) struct Stretched {
    pub source: Shape,
    pub stretch: Mat2,
    pub shape: Shape,
}

impl Record {
    pub fn new(id: BodyId, owner: Entity) -> Self {
        Self {
            id,
            owner,
            members: EntityIndexSet::new(),
            hull: None,
            proxy: None,
            kind: Kind::Kinematic,
            is_active: false,
            is_part: false,
            has_center: false,
            parent: Placement::IDENTITY,
            stretch: Mat2::IDENTITY,
            shape: None,
        }
    }
}

/// Gives each ancestor a link, so that its changes are noticed.
pub(super) fn link_ancestors(ecs: &mut World, entity: Entity, is_body: bool) {
    let lacks = |ancestor: &EntityRef| ancestor.get::<Link>().is_none_or(|link| is_body && !link.leads);
    let links = ancestors(ecs, entity).filter(lacks).map(|ancestor| {
        let link = ancestor.get().copied().unwrap_or(Link { seen: Planar::of(ancestor), ..Link::default() });
        (ancestor.id(), Link { leads: link.leads || is_body, ..link })
    });
    for (ancestor, link) in links.collect::<Vec<_>>() {
        store(ecs, ancestor, link);
    }
}

pub(super) fn store(ecs: &mut World, entity: Entity, link: Link) {
    if let Some(mut old) = ecs.get_mut::<Link>(entity) {
        *old = link;
    } else if let Ok(mut entity) = ecs.get_entity_mut(entity) {
        entity.insert(link);
    }
}

/// Visits an entity and its linked descendants, parents first. `visit` returns whether to go below each.
pub(super) fn walk(ecs: &mut World, top: Entity, mut visit: impl FnMut(&mut World, Entity) -> bool) {
    let mut waiting = Vec::new();
    let mut next = Some(top);
    while let Some(entity) = next {
        if visit(ecs, entity)
            && let Some(children) = ecs.get::<Children>(entity)
        {
            // A cycle of parents can only lead back to the top.
            waiting.extend(children.iter().rev().filter(|&child| child != top && ecs.get::<Link>(child).is_some()));
        }
        next = waiting.pop();
    }
}
