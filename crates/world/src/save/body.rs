//! The saved form of a body: what its builder methods were given.

use glam::Vec2;
use jostle_narrow::Shape;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::{Error, Filter};
use crate::bodies::{Body, ColdData, Motion, Tuning};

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
    pub member: u64,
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
    Dynamic {
        mass: f32,
    },
    /// A body that is rigid, or has any of the properties that came with rigid bodies. No other is saved so, and older
    /// releases read those as before.
    Tuned {
        role: Role,
        tuning: SavedTuning,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Role {
    Default,
    Fixed,
    Dynamic { mass: f32 },
    Rigid { mass: f32 },
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tuning", deny_unknown_fields)]
struct SavedTuning {
    inertia: Option<f32>,
    center_of_mass: Option<[f32; 2]>,
    damping: [f32; 2],
    gravity_scale: f32,
    rolling_resistance: f32,
    surface_speed: f32,
}

impl From<Tuning> for SavedTuning {
    fn from(tuning: Tuning) -> Self {
        let Tuning { inertia, center_of_mass, damping, gravity_scale, rolling_resistance, surface_speed } = tuning;
        let center_of_mass = center_of_mass.map(Into::into);
        Self { inertia, center_of_mass, damping, gravity_scale, rolling_resistance, surface_speed }
    }
}

impl From<SavedTuning> for Tuning {
    fn from(saved: SavedTuning) -> Self {
        let SavedTuning { inertia, center_of_mass, damping, gravity_scale, rolling_resistance, surface_speed } = saved;
        let center_of_mass = center_of_mass.map(Into::into);
        Self { inertia, center_of_mass, damping, gravity_scale, rolling_resistance, surface_speed }
    }
}

impl From<Body> for SavedBody {
    fn from(body: Body) -> Self {
        // Every field is named, so that a new one cannot be forgotten.
        let Body { position, motion: Motion { velocity, angle, spin }, filter, cold } = body;
        let Filter { member, mask, group, fixed } = filter;
        let ColdData { shape, tag, one_way, mass, restitution, friction, sensor, swept, rigid, tuning } = cold;
        let role = match mass {
            Some(mass) if rigid => Role::Rigid { mass },
            Some(mass) => Role::Dynamic { mass },
            None if fixed => Role::Fixed,
            None => Role::Default,
        };
        let kind = match (role, tuning) {
            (Role::Default, None) => Kind::Default,
            (Role::Fixed, None) => Kind::Fixed,
            (Role::Dynamic { mass }, None) => Kind::Dynamic { mass },
            (role, tuning) => Kind::Tuned { role, tuning: tuning.map_or(Tuning::DEFAULT, |tuning| *tuning).into() },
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
        let (role, tuning) = match saved.kind {
            Kind::Default => (Role::Default, Tuning::DEFAULT),
            Kind::Fixed => (Role::Fixed, Tuning::DEFAULT),
            Kind::Dynamic { mass } => (Role::Dynamic { mass }, Tuning::DEFAULT),
            Kind::Tuned { role, tuning } => (role, tuning.into()),
        };
        let fixed = matches!(role, Role::Fixed);
        let rigid = matches!(role, Role::Rigid { .. });
        let mass = match role {
            Role::Dynamic { mass } | Role::Rigid { mass } => Some(mass),
            Role::Default | Role::Fixed => None,
        };
        let one_way = saved.one_way.map(Vec2::from);
        let mut body = Self {
            position: saved.position.into(),
            motion: Motion { velocity: saved.velocity.into(), angle, spin },
            filter: Filter { member, mask, group, fixed },
            cold: ColdData { shape, tag, one_way, mass, restitution, friction, sensor, swept, rigid, tuning: None },
        };
        body.cold.tune(|own| *own = tuning);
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
