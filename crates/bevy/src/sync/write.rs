//! Writes to the components what has changed in the world, and nothing else.

use std::mem::replace;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use jostle::{BodyId, Frame};

use super::link::{Kind, Link, walk};
use crate::placement::{Placement, ancestors, with_angle};
use crate::prelude::*;

/// Finding an entity by its body costs about as much as passing this many in their tables.
const LOOKUP_COST: usize = 4;

/// The bodies whose components may be out of date.
#[derive(Default)]
pub(crate) struct Unwritten {
    ids: Vec<BodyId>,
    /// The steps since the last write, and the one before them: a body that has just stopped has a new velocity.
    frames: Vec<Frame>,
    has_stepped: bool,
    is_everything: bool,
}

impl Unwritten {
    /// While paused, nothing empties the list.
    const MAX_IDS: usize = 1 << 16;

    #[inline]
    pub fn note(&mut self, id: BodyId) {
        if self.ids.len() < Self::MAX_IDS {
            self.ids.push(id);
        } else {
            self.is_everything = true;
        }
    }

    pub fn note_all(&mut self) {
        self.is_everything = true;
    }

    fn clear(&mut self) {
        self.ids.clear();
        self.frames.drain(..self.frames.len().saturating_sub(1));
        self.has_stepped = false;
        self.is_everything = false;
    }

    pub fn note_step(&mut self, frame: Frame) {
        self.frames.push(frame);
        self.has_stepped = true;
    }
}

type Written = (
    Entity,
    &'static mut Link,
    &'static mut Transform,
    Option<&'static mut LinearVelocity>,
    Option<&'static mut AngularVelocity>,
);

pub(super) struct Writer {
    bodies: QueryState<Written>,
    /// The moved bodies whose hierarchy needs a second look.
    leaders: Vec<Entity>,
}

impl Writer {
    pub fn new(ecs: &mut World) -> Self {
        Self { bodies: ecs.query(), leaders: Vec::new() }
    }
}

impl JostleWorld {
    pub(super) fn write(&mut self, ecs: &mut World, writer: &mut Writer) {
        let Writer { bodies, leaders } = writer;
        let mut bodies = bodies.query_mut(&mut *ecs);
        let unwritten = &self.unwritten;
        let frames = if unwritten.has_stepped { &unwritten.frames[..] } else { &[] };
        // Only these leave a body that is not dynamic with another velocity than its component's.
        let all_velocities =
            unwritten.is_everything || self.faults.any() || frames.iter().any(|frame| frame.out_of_range().len() > 0);
        let ids = || frames.iter().rev().flat_map(Frame::moved).chain(unwritten.ids.iter().copied());
        if unwritten.is_everything || ids().nth(self.world.len() / LOOKUP_COST).is_some() {
            bodies.iter_mut().for_each(|body| self.write_body(body, all_velocities, leaders));
        } else {
            for label in ids().filter_map(|id| self.labels.get(id)) {
                if let Ok(body) = bodies.get_mut(label.collider) {
                    self.write_body(body, all_velocities, leaders);
                }
            }
        }
        self.unwritten.clear();
        leaders.sort_by_cached_key(|&entity| ancestors(ecs, entity).count());
        leaders.drain(..).for_each(|leader| self.lead(ecs, leader));
    }

    // A call costs as much as the work.
    #[inline(always)]
    fn write_body(&self, components: QueryItem<Written>, all_velocities: bool, leaders: &mut Vec<Entity>) {
        let (entity, mut link, transform, linear, angular) = components;
        let link = link.bypass_change_detection();
        let Some(body) = self.world.body(link.id).filter(|_| link.is_moving_body) else { return };
        if all_velocities || link.kind == Kind::Dynamic {
            if let Some(mut linear) = linear.filter(|_| link.kind != Kind::Mover) {
                linear.set_if_neq(LinearVelocity(body.velocity()));
            }
            if let Some(mut angular) = angular {
                angular.set_if_neq(AngularVelocity(body.spin()));
            }
        }
        let position = Some(body.position()).filter(|&position| position != replace(&mut link.position, position));
        let angle = Some(body.angle()).filter(|&angle| angle != replace(&mut link.angle, angle));
        if !(link.leads | link.is_offset) {
            write_pose(link, transform, position, angle);
        } else if position.is_some() || angle.is_some() {
            self.write_nested(entity, link, transform, (position, angle), leaders);
        }
    }

    #[inline(never)]
    fn write_nested(
        &self,
        entity: Entity,
        link: &mut Link,
        transform: Mut<Transform>,
        (position, angle): (Option<Vec2>, Option<f32>),
        leaders: &mut Vec<Entity>,
    ) {
        if link.leads {
            leaders.push(entity);
        }
        if !link.is_offset {
            write_pose(link, transform, position, angle);
        } else if let Some(record) = self.records.get(&entity)
            // It moved while its parent was still where the record has it.
            && let Some((local_position, local_angle)) = record.parent.local(link.position, link.angle)
        {
            if angle.is_some() && !record.parent.is_uniform() && !link.leads {
                // Its shape changes as it turns.
                leaders.push(entity);
            }
            write_pose(link, transform, position.map(|_| local_position), angle.map(|_| local_angle));
        }
    }

    /// Below a body that a step has moved, a dynamic body or a mover keeps its place in the world. Any other is carried.
    fn lead(&mut self, ecs: &mut World, leader: Entity) {
        walk(ecs, leader, |ecs, entity| {
            let Some(link) = ecs.get::<Link>(entity).copied() else { return false };
            if link.is_moving_body {
                if link.kind.jumps() {
                    self.keep_place(ecs, entity);
                }
                if self.relocate(ecs, entity).is_none() {
                    self.define_tree(ecs, entity);
                }
            }
            link.leads
        });
    }

    pub(super) fn keep_place(&mut self, ecs: &mut World, entity: Entity) {
        let parent = Placement::above(ecs, entity, None);
        let Some(record) = self.records.get_mut(&entity).filter(|record| record.parent != parent) else { return };
        record.parent = parent;
        let Ok(mut components) = ecs.get_entity_mut(entity) else { return };
        let Ok((mut link, transform)) = components.get_components_mut::<(&mut Link, &mut Transform)>() else { return };
        let local = parent.local(link.position, link.angle);
        write_pose(&mut link, transform, local.map(|local| local.0), local.map(|local| local.1));
    }
}

#[inline(always)]
fn write_pose(link: &mut Link, mut transform: Mut<Transform>, position: Option<Vec2>, angle: Option<f32>) {
    if let Some(position) = position.filter(|&position| position != link.seen.translation) {
        link.seen.translation = position;
        transform.translation = position.extend(transform.translation.z);
    }
    if let Some(rotation) = angle.map(|angle| with_angle(link.seen.rotation, angle))
        && rotation != link.seen.rotation
    {
        link.seen.rotation = rotation;
        transform.rotation = rotation;
    }
}
