//! The saved form of a body: what its builder methods were given.

use glam::Vec2;
use jostle_narrow::Shape;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::{Error, Filter};
use crate::bodies::{Body, ColdData, Motion};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Body", deny_unknown_fields)]
pub(super) struct SavedBody {
    shape: Shape,
    kind: Kind,
    position: [f32; 2],
    angle: f32,
    velocity: [f32; 2],
    spin: f32,
    tag: u64,
    member: u64,
    mask: u64,
    group: u32,
    one_way: Option<[f32; 2]>,
    restitution: f32,
    friction: f32,
    sensor: bool,
    swept: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Kind {
    Default,
    Fixed,
    Dynamic { mass: f32 },
}

impl From<Body> for SavedBody {
    fn from(body: Body) -> Self {
        // Every field is named, so that a new one cannot be forgotten.
        let Body { position, motion: Motion { velocity, angle, spin }, filter, cold } = body;
        let Filter { member, mask, group, fixed } = filter;
        let ColdData { shape, tag, one_way, mass, restitution, friction, sensor, swept } = cold;
        let kind = match mass {
            Some(mass) => Kind::Dynamic { mass },
            None if fixed => Kind::Fixed,
            None => Kind::Default,
        };
        Self {
            shape,
            kind,
            position: position.into(),
            angle,
            velocity: velocity.into(),
            spin,
            tag,
            member,
            mask,
            group,
            one_way: one_way.map(Into::into),
            restitution,
            friction,
            sensor,
            swept,
        }
    }
}

impl TryFrom<SavedBody> for Body {
    type Error = Error;

    fn try_from(saved: SavedBody) -> Result<Self, Error> {
        let SavedBody { shape, angle, spin, tag, member, mask, group, restitution, friction, sensor, swept, .. } =
            saved;
        let (fixed, mass) = match saved.kind {
            Kind::Default => (false, None),
            Kind::Fixed => (true, None),
            Kind::Dynamic { mass } => (false, Some(mass)),
        };
        let one_way = saved.one_way.map(Vec2::from);
        let body = Self {
            position: saved.position.into(),
            motion: Motion { velocity: saved.velocity.into(), angle, spin },
            filter: Filter { member, mask, group, fixed },
            cold: ColdData { shape, tag, one_way, mass, restitution, friction, sensor, swept },
        };
        body.check()?;
        Ok(body)
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedBody::from(self.clone()).serialize(serializer)
    }
}

/// Refuses whatever [`World::insert`](crate::World::insert) would.
impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedBody::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}
