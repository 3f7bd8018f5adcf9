//! Makes the world's joints match the components.

use std::mem::take;

use bevy_ecs::entity::EntityIndexMap;
use bevy_ecs::prelude::*;
use jostle::{BodyId, Error, Frame, JointId};

use super::define::is_disabled;
use super::link::Kind;
use crate::placement::Placement;
use crate::prelude::*;

/// The spring that the world gives a target joint.
const TARGET_SPRING: JointSpring = JointSpring { hertz: 5.0, damping_ratio: 1.0 };

#[derive(Default)]
pub(crate) struct Joints {
    all: EntityIndexMap<Joined>,
    have_bodies_changed: bool,
}

struct Joined {
    joint: Joint,
    /// It is stale once a body has gone, and `None` until the joint has first taken hold.
    id: Option<JointId>,
}

impl Joints {
    pub fn id(&self, entity: Entity) -> Option<JointId> {
        self.all.get(&entity)?.id
    }

    pub fn note_bodies_changed(&mut self) {
        self.have_bodies_changed = true;
    }
}

impl JostleWorld {
    pub(super) fn sync_joints(&mut self, ecs: &World, changed: impl Iterator<Item = Entity>) {
        changed.for_each(|entity| self.sync_joint(ecs, entity));
        if take(&mut self.joints.have_bodies_changed) {
            let is_loose = |joined: &Joined| joined.id.is_none_or(|id| !self.holds_its_bodies(id, &joined.joint));
            let loose = self.joints.all.iter().filter(|(_, joined)| is_loose(joined)).map(|(entity, _)| *entity);
            loose.collect::<Vec<_>>().into_iter().for_each(|entity| self.sync_joint(ecs, entity));
        }
    }

    fn sync_joint(&mut self, ecs: &World, entity: Entity) {
        // It has broken, and its component is about to go.
        if self.outbox.broken.iter().any(|broken| broken.entity == entity) {
            return;
        }
        let components = ecs.get_entity(entity).ok();
        let joint = components.filter(|&components| !is_disabled(ecs, components)).and_then(|own| own.get::<Joint>());
        let old = self.joints.all.get(&entity).and_then(|old| Some((old.id?, old.joint)));
        let kept =
            old.zip(joint).filter(|((id, old), joint)| can_become(old, joint) && self.holds_its_bodies(*id, joint));
        if kept.is_none()
            && let Some((id, _)) = old
        {
            self.world.remove_joint(id);
        }
        let Some(&joint) = joint else {
            self.joints.all.swap_remove(&entity);
            return self.faults.close(entity, "Joint");
        };

        let id = match (kept, self.grip(joint.body1).zip(self.grip(joint.body2))) {
            (Some(((id, _), _)), _) => Some(id),
            (None, Some((first, second))) => {
                self.faults.check(entity, "Joint", self.world.insert_joint(bare_joint(joint.kind, first, second)))
            }
            // It is no fault to outlive a body, or to wait for one that is disabled.
            (None, None) => {
                let missing = [joint.body1, joint.body2].into_iter().find(|body| !self.records.contains_key(body));
                if let Some(body) = missing.filter(|_| old.is_none()) {
                    let fault = format!("entity {body} has no `Collider` or `RigidBody`; the joint waits for one");
                    self.faults.check::<()>(entity, "Joint", Err(fault));
                }
                None
            }
        };
        if let Some(id) = id {
            let result = self.set_joint(id, &joint);
            self.faults.check(entity, "Joint", result);
        }
        self.joints.all.insert(entity, Joined { joint, id: id.or(old.map(|(id, _)| id)) });
    }

    /// Returns the world's body that a joint on this entity holds. For a part of a dynamic body, that is the whole.
    fn held_body(&self, entity: Entity) -> Option<BodyId> {
        let record = self.records.get(&entity)?;
        Some(if record.kind == Kind::Dynamic { self.records.get(&record.owner)?.id } else { record.id })
    }

    fn holds_its_bodies(&self, id: JointId, joint: &Joint) -> bool {
        let wanted = [joint.body1, joint.body2].map(|entity| self.held_body(entity));
        self.world.joint(id).is_some_and(|held| [Some(held.a()), Some(held.b())] == wanted)
    }

    /// Returns the body to hold, and the entity's own coordinates.
    fn grip(&self, entity: Entity) -> Option<(BodyId, Placement)> {
        let record = self.records.get(&entity).filter(|record| record.is_active)?;
        let body = self.world.body(record.id)?;
        let placement = Placement { position: body.position(), angle: body.angle(), stretch: record.stretch };
        Some((self.held_body(entity)?, placement))
    }

    /// Applies every setting that is good, and returns the fault of the first that is not.
    fn set_joint(&mut self, id: JointId, joint: &Joint) -> Result<(), Error> {
        let Some(held) = self.world.joint(id) else { return Ok(()) };
        // The world cannot take a setting away, but each has a value at which it does nothing.
        let free = JointLimits { min: f32::NEG_INFINITY, max: f32::INFINITY };
        let limits = joint.limits.or(held.limits().map(|_| free));
        let motor = joint.motor.or(held.motor().map(|_| JointMotor { speed: 0.0, max_effort: 0.0 }));
        let slack =
            if held.target().is_some() { TARGET_SPRING } else { JointSpring { hertz: 0.0, damping_ratio: 0.0 } };
        let spring = joint.spring.or(held.spring().map(|_| slack));

        let world = &mut self.world;
        let results = [
            limits.map(|limits| world.set_limits(id, limits.min, limits.max)),
            motor.map(|motor| world.set_motor(id, motor.speed, motor.max_effort)),
            spring.map(|spring| world.set_spring(id, spring.hertz, spring.damping_ratio)),
            Some(world.set_break_force(id, joint.break_force)),
            Some(world.set_contacts(id, joint.contacts)),
            if let JointKind::Target { target, .. } = joint.kind { Some(world.set_target(id, target)) } else { None },
        ];
        results.into_iter().flatten().collect()
    }

    pub(crate) fn gather_broken_joints(&mut self, frame: &Frame) {
        if frame.broken().len() == 0 {
            return;
        }
        let broken: Vec<_> = frame.broken().collect();
        self.joints.all.retain(|&entity, Joined { joint, id }| {
            let is_broken = id.is_some_and(|id| broken.binary_search(&id).is_ok());
            if is_broken {
                self.outbox.broken.push(JointBroken { entity, body1: joint.body1, body2: joint.body2 });
            }
            !is_broken
        });
    }
}

/// Returns whether setters can turn one joint into the other.
fn can_become(old: &Joint, new: &Joint) -> bool {
    let is_rod = |joint: &Joint| joint.limits.is_none() && joint.motor.is_none() && joint.spring.is_none();
    let is_same_grip = match (old.kind, new.kind) {
        (JointKind::Target { anchor: old, .. }, JointKind::Target { anchor: new, .. }) => old == new,
        // Any setting frees a distance joint's length for good.
        (JointKind::Distance { .. }, _) if is_rod(new) && !is_rod(old) => false,
        (old, new) => old == new,
    };
    is_same_grip && [old.body1, old.body2] == [new.body1, new.body2]
}

fn bare_joint(kind: JointKind, (a, first): (BodyId, Placement), (b, second): (BodyId, Placement)) -> jostle::Joint {
    match kind {
        JointKind::Revolute { anchor } => jostle::Joint::revolute(a, b, first.point(anchor)),
        JointKind::Prismatic { anchor, axis } => {
            jostle::Joint::prismatic(a, b, first.point(anchor), first.vector(axis))
        }
        JointKind::Wheel { anchor, axis } => jostle::Joint::wheel(a, b, first.point(anchor), first.vector(axis)),
        JointKind::Distance { anchor1, anchor2 } => {
            jostle::Joint::distance(a, b, first.point(anchor1), second.point(anchor2))
        }
        JointKind::Weld { anchor } => jostle::Joint::weld(a, b, first.point(anchor)),
        JointKind::Target { anchor, .. } => jostle::Joint::target(a, first.point(anchor)),
    }
}
