//! Moves the world's bodies to their transforms.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use jostle::Error;

use super::link::{Link, Record, store, walk};
use crate::placement::{Placement, Planar, ancestors, angle_of, is_flat};
use crate::world::JostleWorld;

impl JostleWorld {
    /// The quickest way, for a body that has only traveled, in a world that does not wrap. Returns false if that does not do.
    // A call costs as much as the work.
    #[inline(always)]
    pub(super) fn try_travel(&mut self, link: &mut Link, transform: &Transform) -> bool {
        let position = transform.translation.truncate();
        let is_plain = link.is_moving_body & !link.leads & !link.is_offset & !link.kind.jumps();
        let keeps_shape =
            (transform.rotation == link.seen.rotation) & transform.scale.truncate().cmpeq(link.seen.scale).all();
        let has_traveled = is_plain & keeps_shape & (position != link.seen.translation)
            && self.world.set_position(link.id, position).is_ok();
        if has_traveled {
            link.seen.translation = position;
            link.position = position;
        }
        has_traveled
    }

    /// The quick way, for a body that keeps its shape and has no body below it. Returns false if that does not do.
    #[inline(never)]
    pub(super) fn try_move(&mut self, entity: Entity, link: &mut Link, now: Planar) -> bool {
        if !link.is_moving_body || link.leads || now.scale != link.seen.scale {
            return now == link.seen;
        }
        let parent = link.is_offset.then(|| self.records.get(&entity).map(|record| record.parent)).flatten();
        if now.rotation != link.seen.rotation {
            let angle = angle_of(now.rotation);
            let angle = parent.map_or(angle, |parent| parent.angle_of(angle));
            let keeps_shape =
                is_flat(now.rotation) && is_flat(link.seen.rotation) && parent.is_none_or(Placement::is_uniform);
            if !keeps_shape || self.world.set_angle(link.id, angle).is_err() {
                return false;
            }
            link.seen.rotation = now.rotation;
            link.angle = angle;
        }
        if now.translation != link.seen.translation {
            if self.move_body(link, parent.map_or(now.translation, |parent| parent.point(now.translation))).is_err() {
                return false;
            }
            link.seen.translation = now.translation;
        }
        true
    }

    #[inline]
    fn move_body(&mut self, link: &mut Link, position: Vec2) -> Result<(), Error> {
        link.position = position;
        if self.wraps() {
            // The world brings it into range.
            self.unwritten.note(link.id);
        }
        if link.kind.jumps() {
            self.world.teleport(link.id, position)
        } else {
            self.world.set_position(link.id, position)
        }
    }

    pub(super) fn restart_placed(&mut self) {
        for entity in self.pending.placed.drain(..) {
            if let Some(body) = self.records.get(&entity).and_then(|record| self.world.body(record.id)) {
                _ = self.world.teleport(body.id(), body.position());
            }
        }
    }

    /// A body that travels leaves the dynamic bodies and movers below it to its contacts, as when a step moves it. Any
    /// other entity takes them along, and then all below it jump together, or a floor would strike what lies on it.
    pub(super) fn relocate_tree(&mut self, ecs: &mut World, top: Entity) {
        let travels = ecs.get::<Link>(top).is_some_and(|link| link.is_moving_body && !link.kind.jumps());
        let travels = travels && !self.pending.placed.contains(&top);
        let mut has_jumped = false;
        let mut changed = Vec::new();
        walk(ecs, top, |ecs, entity| {
            if let Some(link) = ecs.get::<Link>(entity).filter(|link| link.is_moving_body && link.kind.jumps()) {
                has_jumped |= !travels && (entity != top || link.leads);
                if travels && Planar::of(ecs.entity(entity)) == link.seen {
                    self.keep_place(ecs, entity);
                }
            }
            self.relocate(ecs, entity).unwrap_or_else(|| {
                changed.push(entity);
                false
            })
        });
        changed.into_iter().for_each(|entity| self.define_tree(ecs, entity));
        if has_jumped {
            walk(ecs, top, |_, entity| {
                self.pending.placed.insert(entity);
                true
            });
        }
    }

    /// Returns whether its descendants need the same, or `None` if more has changed than its pose.
    pub(super) fn relocate(&mut self, ecs: &mut World, entity: Entity) -> Option<bool> {
        let Ok(components) = ecs.get_entity(entity) else { return Some(false) };
        let Some(&old) = components.get::<Link>() else { return Some(false) };
        let mut link = Link { seen: Planar::of(components), ..old };
        let mut goes_below = true;
        if let Some(mut record) = self.records.remove(&entity) {
            let stretch = record.stretch;
            let is_placed = if record.owner == entity {
                // The world moves its members.
                goes_below = link.leads;
                record.is_active && self.place_body(ecs, entity, &mut record, Some(old.seen), &mut link)
            } else {
                if record.is_part {
                    self.pending.hulls.insert(record.owner);
                }
                record.is_active && self.place_member(ecs, entity, &mut record, link.seen)
            };
            let is_done = is_placed && record.stretch == stretch;
            self.records.insert(entity, record);
            if !is_done {
                return None;
            }
        } else if link.seen.is_finite() {
            self.faults.close(entity, "Transform");
        }
        store(ecs, entity, link);
        Some(goes_below)
    }

    /// Sets only what differs from `seen`, since a pose does not survive a round trip through a `Transform` exactly.
    pub(super) fn place_body(
        &mut self,
        ecs: &World,
        entity: Entity,
        record: &mut Record,
        seen: Option<Planar>,
        link: &mut Link,
    ) -> bool {
        let parent = Placement::above(ecs, entity, None);
        link.is_offset = parent != Placement::IDENTITY;
        let own = link.seen.placement();
        let placement = if link.is_offset { parent.of(own) } else { own };
        let seen = seen.filter(|_| parent == record.parent);
        record.stretch = placement.stretch;

        if link.is_offset && self.blame_ancestor(ecs, entity, parent) {
            return false;
        }
        let result = check_finite(link.seen, placement).and_then(|()| {
            if seen.is_none_or(|seen| seen.translation != link.seen.translation) {
                self.move_body(link, placement.position).map_err(|error| error.to_string())?;
            }
            if seen.is_none_or(|seen| seen.rotation != link.seen.rotation) {
                self.world.set_angle(link.id, placement.angle).map_err(|error| error.to_string())?;
                link.angle = placement.angle;
            }
            Ok(())
        });
        if result.is_ok() {
            record.parent = parent;
        }
        self.faults.check(entity, "Transform", result).is_some()
    }

    pub(super) fn place_member(&mut self, ecs: &World, entity: Entity, record: &mut Record, own: Planar) -> bool {
        // While its owner is out of the world, any fault is the owner's.
        let Some(owner) = self.records.get(&record.owner).filter(|owner| owner.is_active) else { return false };
        let owner_id = owner.id;
        let top = Placement { stretch: owner.stretch, ..Placement::IDENTITY };
        let parent = Placement::above(ecs, entity, Some(record.owner));
        if self.blame_ancestor(ecs, entity, parent) {
            return false;
        }
        let placement = top.of(parent).of(own.placement());
        record.stretch = placement.stretch;
        let result = check_finite(own, placement)
            .and_then(|()| self.world.attach(record.id, owner_id, placement.pose()).map_err(|error| error.to_string()));
        self.faults.check(entity, "Transform", result).is_some()
    }

    /// Returns whether an ancestor is not finite, which is logged once for all its descendants.
    fn blame_ancestor(&mut self, ecs: &World, entity: Entity, parent: Placement) -> bool {
        if parent.position.is_finite() && parent.angle.is_finite() && parent.stretch.is_finite() {
            return false;
        }
        let bad = ancestors(ecs, entity).find(|&ancestor| !Planar::of(ancestor).is_finite());
        bad.inspect(|&bad| _ = self.faults.check(bad.id(), "Transform", check_finite(Planar::of(bad), parent)))
            .is_some()
    }
}

fn check_finite(own: Planar, placement: Placement) -> Result<(), String> {
    if own.is_finite() && placement.stretch.is_finite() {
        return Ok(());
    }
    let Planar { translation, rotation, scale } = own;
    Err(format!("its translation {translation}, rotation {rotation} and scale {scale} must all be finite"))
}
