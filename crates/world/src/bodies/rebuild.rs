//! Rebuilds the bodies of a saved world under their old ids.
//!
//! slotmap lets nobody choose a key, and its own saved form loses the order of its empty slots. So every slot is first
//! made occupied at its saved version. The loader then removes the empty ones in order, and fills in the others.

use glam::Vec2;
use jostle_narrow::Shape;
use serde::de::value::{self, SeqDeserializer};
use serde::de::{IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use slotmap::SlotMap;

use super::Bodies;
use super::{Body, ColdData};
use crate::base::{BodyId, Error, MAX_BODIES, Wrap, id_from, slot_of};

impl Bodies {
    /// Returns a point in each slot from 1 on, with these odd versions.
    pub fn with_versions(versions: &[u32]) -> Result<Self, String> {
        if versions.len() > MAX_BODIES {
            return Err(Error::TooManyBodies { max_bodies: MAX_BODIES }.to_string());
        }
        // slotmap saves each slot as an optional value and a version, starting with an empty slot 0.
        let slots = [&0].into_iter().chain(versions).map(|&version| {
            SeqDeserializer::new([SlotField::Value { is_some: version != 0 }, SlotField::Version(version)].into_iter())
        });
        let cold = SlotMap::deserialize(SeqDeserializer::<_, value::Error>::new(slots));
        let mut bodies = Self { cold: cold.map_err(|error| error.to_string())?, ..Self::default() };
        let point = Body::new(Shape::point());
        for (slot, &version) in (1..).zip(versions) {
            bodies.occupy(id_from(slot, version), point.position, point.motion, point.filter);
        }
        Ok(bodies)
    }

    /// Makes one of those points into a body, whose path began at `start`.
    pub fn replace(&mut self, id: BodyId, body: Body, start: Vec2, start_angle: Option<f32>) {
        let slot = slot_of(id);
        self.sets.leave(slot, &self.cold[id], &self.filters[slot as usize]);
        self.cold[id] = body.cold;
        self.occupy(id, start, body.motion, body.filter);
        self.set_position(slot, body.position);
        start_angle.into_iter().for_each(|angle| self.paths.turn_from(slot, angle));
    }

    /// Every body must yet be removed, or replaced by one within the range.
    pub fn restore_wrap(&mut self, wrap: Wrap) {
        self.wrap = wrap;
    }

    pub fn carry_from(&mut self, slot: u32, start: Vec2) {
        self.paths.carry_from(slot, start);
    }
}

/// Reads nothing, and gives the cold of a point.
impl<'de> Deserialize<'de> for ColdData {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Ok(Body::new(Shape::point()).cold)
    }
}

enum SlotField {
    Value { is_some: bool },
    Version(u32),
}

impl<'de> Deserializer<'de> for SlotField {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, value::Error> {
        match self {
            Self::Value { is_some: true } => visitor.visit_some(().into_deserializer()),
            Self::Value { is_some: false } => visitor.visit_none(),
            Self::Version(version) => visitor.visit_u32(version),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, value::Error> for SlotField {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
