//! What a step reports. Each is both a message and an observer event.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_platform::collections::HashMap;
use bevy_platform::collections::hash_map::Entry;
use bevy_reflect::prelude::*;
use jostle::{BodyId, Frame};

use crate::joint::Joint;
use crate::world::{JostleWorld, Role};

/// Two colliders have begun to overlap. Exactly one [`CollisionEnd`] follows.
///
/// It is written once as a message. It is triggered once on each collider, with that one as `collider1`.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct CollisionStart {
    /// One collider.
    #[event_target]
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
}

/// Two colliders no longer overlap, whatever the cause. Either may have been despawned.
///
/// It is written once as a message. It is triggered once on each collider that still exists, with that one as `collider1`.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct CollisionEnd {
    /// One collider.
    #[event_target]
    pub collider1: Entity,
    /// The other.
    pub collider2: Entity,
    /// The body that `collider1` was a part of, which may be the same entity.
    pub body1: Entity,
    /// The body that `collider2` was a part of.
    pub body2: Entity,
}

/// A [`Swept`](crate::Swept) collider has entered another on its path, even if it came out again within the step.
///
/// It is written as a message, and triggered on `collider1`. One collider's hits come in order along its path.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct SweptHit {
    /// The swept collider. For a dynamic body with solid child colliders, it is the body.
    #[event_target]
    pub collider1: Entity,
    /// What it entered.
    pub collider2: Entity,
    /// The body that `collider1` is a part of, which may be the same entity.
    pub body1: Entity,
    /// The body that `collider2` is a part of.
    pub body2: Entity,
    /// Where they met.
    pub point: Vec2,
    /// The unit direction from `collider1` into `collider2`. Its surface faces the other way.
    pub normal: Vec2,
    /// How much of the step's path lay before the hit, from 0 to 1.
    pub fraction: f32,
    /// Which part of `collider2` it entered, as in [`CastHit::part`](crate::CastHit::part).
    pub part: u32,
}

/// A step has stopped or bounced two bodies that were closing. Use it for sounds, damage, and bricks that break.
///
/// It usually comes one step after [`CollisionStart`], so despawning either body now does not cancel the bounce.
/// It is written once as a message. It is triggered once on each collider, with that one as `collider1`.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct Impact {
    /// One collider. For a dynamic body with solid child colliders, it is the body.
    #[event_target]
    pub collider1: Entity,
    /// The other.
    pub collider2: Entity,
    /// The body that `collider1` is a part of, which may be the same entity.
    pub body1: Entity,
    /// The body that `collider2` is a part of.
    pub body2: Entity,
    /// Where it acted.
    pub point: Vec2,
    /// The unit direction in which `collider2` was pushed.
    pub normal: Vec2,
    /// The momentum given along the normal.
    pub impulse: f32,
    /// How fast they were closing. It is above 0, but tiny as a pile settles.
    pub speed: f32,
}

/// A [`Joint`] has broken, and the component has been removed. It is written as a message, and triggered on the entity.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct JointBroken {
    /// The entity that had the joint.
    pub entity: Entity,
    /// The joint's first body.
    pub body1: Entity,
    /// Its second.
    pub body2: Entity,
}

/// The events of a step that are yet to be sent.
#[derive(Default)]
pub(crate) struct Outbox {
    ends: Vec<CollisionEnd>,
    starts: Vec<CollisionStart>,
    hits: Vec<SweptHit>,
    impacts: Vec<Impact>,
    pub broken: Vec<JointBroken>,
}

/// The pairs of entities that have had a start and no end.
///
/// An entity may pass from one of the world's bodies to another, as when it gets a new parent. Its pairs then stay open.
#[derive(Default)]
pub(crate) struct OpenPairs {
    /// By the two tags in order, each with the two bodies that now stand for it.
    pairs: HashMap<[u64; 2], ([BodyId; 2], CollisionEnd)>,
    /// The contacts of bodies that have stopped being reported, which the world will not end.
    pub dropped: Vec<jostle::Contact>,
}

impl JostleWorld {
    pub(crate) fn gather_events(&mut self, frame: &Frame) {
        // Starts come first, so that a pair which only changed bodies is taken over and does not end.
        self.gather_starts(frame);
        self.gather_ends(frame);
        self.gather_hits(frame);
        self.gather_impacts(frame);
    }

    fn gather_starts(&mut self, frame: &Frame) {
        for began in frame.began() {
            let Some(contact) = self.contact_from(began) else { continue };
            let crate::Contact { collider1, collider2, body1, body2, point, normal, .. } = contact;
            let open = ([began.a(), began.b()], CollisionEnd { collider1, collider2, body1, body2 });
            if self.open.pairs.insert(in_order(began.tags()), open).is_none() {
                self.outbox.starts.push(CollisionStart { collider1, collider2, body1, body2, point, normal });
            }
        }
    }

    fn gather_ends(&mut self, frame: &Frame) {
        let dropped = self.open.dropped.drain(..).map(|contact| (in_order([contact.a(), contact.b()]), contact.tags()));
        for (ids, tags) in frame.ended().map(|pair| ([pair.a(), pair.b()], pair.tags())).chain(dropped) {
            if let Entry::Occupied(open) = self.open.pairs.entry(in_order(tags))
                && open.get().0 == ids
            {
                self.outbox.ends.push(open.remove().1);
            }
        }
    }

    fn gather_hits(&mut self, frame: &Frame) {
        for hit in frame.hits() {
            let Some(&first) = self.labels.get(hit.body()) else { continue };
            // The hull that a part is in has the same hit.
            let is_part = self.labels.get(hit.target()).is_some_and(|label| label.role == Role::Part);
            let Some((second, part)) = self.label_of_part(hit.target(), hit.part()).filter(|_| !is_part) else {
                continue;
            };
            self.outbox.hits.push(SweptHit {
                collider1: first.collider,
                collider2: second.collider,
                body1: first.body,
                body2: second.body,
                point: hit.point(),
                normal: -hit.normal(),
                fraction: hit.fraction(),
                part,
            });
        }
    }

    fn gather_impacts(&mut self, frame: &Frame) {
        for impulse in frame.impulses().filter(|impulse| impulse.speed() > 0.0) {
            let [Some(first), Some(second)] = [impulse.a(), impulse.b()].map(|id| self.labels.get(id)) else {
                continue;
            };
            self.outbox.impacts.push(Impact {
                collider1: first.collider,
                collider2: second.collider,
                body1: first.body,
                body2: second.body,
                point: impulse.point(),
                normal: impulse.normal(),
                impulse: impulse.impulse(),
                speed: impulse.speed(),
            });
        }
    }
}

fn in_order<T: Ord>([a, b]: [T; 2]) -> [T; 2] {
    if a < b { [a, b] } else { [b, a] }
}

/// Returns an event with its two sides exchanged.
macro_rules! swapped {
    ($name:ident, $event:ident $(, $normal:ident)?) => {
        Some($name {
            collider1: $event.collider2,
            collider2: $event.collider1,
            body1: $event.body2,
            body2: $event.body1,
            $($normal: -$event.$normal, ..$event)?
        })
    };
}

impl Outbox {
    /// The observers' commands wait until all have run, so none of them finds that another has despawned its entity.
    pub fn send(&mut self, ecs: &mut World) {
        for broken in &self.broken {
            if let Ok(mut entity) = ecs.get_entity_mut(broken.entity) {
                entity.remove::<Joint>();
            }
        }
        send(ecs, &mut self.ends, |end| swapped!(CollisionEnd, end));
        send(ecs, &mut self.starts, |start| swapped!(CollisionStart, start, normal));
        send(ecs, &mut self.hits, |_| None);
        send(ecs, &mut self.impacts, |impact| swapped!(Impact, impact, normal));
        send(ecs, &mut self.broken, |_| None);
        ecs.flush();
    }
}

fn send<E>(ecs: &mut World, events: &mut Vec<E>, other_side: impl Fn(E) -> Option<E>)
where
    E: Message + EntityEvent + Copy + for<'a> Event<Trigger<'a>: Default>,
{
    if events.is_empty() {
        return;
    }
    ecs.write_message_batch(events.iter().copied());
    if ecs.event_key::<E>().is_some_and(|key| ecs.observers().try_get_observers(key).is_some()) {
        for event in events.iter().flat_map(|&event| [Some(event), other_side(event)]).flatten() {
            // A global observer would run for a despawned target too.
            if ecs.get_entity(event.event_target()).is_ok() {
                ecs.trigger(event);
            }
        }
    }
    events.clear();
}
