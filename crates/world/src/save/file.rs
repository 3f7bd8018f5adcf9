//! The top level of a file: a version, and then a world in the format that it names.

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::any_version::AnyVersion;
use super::{Fault, SavedWorld, version_1};
use crate::world::World;

const LATEST: u32 = 2;

/// The version comes first in a binary file, and also where a format sorts its keys.
#[derive(Serialize)]
#[serde(rename = "SavedWorld")]
struct File {
    version: u32,
    world: SavedWorld,
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    Version,
    World,
}

/// Refuses an unknown version at once, before its contents can be misread.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

impl TryFrom<u32> for Version {
    type Error = Fault;

    fn try_from(version: u32) -> Result<Self, Fault> {
        match version {
            1..=LATEST => Ok(Self(version)),
            0 => Err("saved world has format version 0, which does not exist; the file is damaged".into()),
            _ => {
                Err(format!("saved world has format version {version}; this jostle reads up to {LATEST}, so update it"))
            }
        }
    }
}

impl<'de> DeserializeSeed<'de> for Version {
    type Value = World;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<World, D::Error> {
        let world = match self.0 {
            1 => version_1::SavedWorld::deserialize(deserializer)?.load(),
            _ => SavedWorld::deserialize(deserializer)?.load().map(|(world, _)| world),
        };
        world.map_err(invalid)
    }
}

fn invalid<E: de::Error>(fault: Fault) -> E {
    E::custom(format_args!("saved world is invalid: {fault}"))
}

struct FileVisitor;

impl<'de> Visitor<'de> for FileVisitor {
    type Value = World;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a saved world: a version, and then the world")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<World, A::Error> {
        let version: Version = fields.next_element()?.ok_or_else(|| de::Error::missing_field("version"))?;
        fields.next_element_seed(version)?.ok_or_else(|| de::Error::missing_field("world"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<World, A::Error> {
        let mut version: Option<Version> = None;
        let mut world = None;
        let mut early: Option<AnyVersion> = None;
        while let Some(field) = fields.next_key()? {
            match (field, version) {
                (Field::Version, None) => version = Some(fields.next_value()?),
                (Field::Version, Some(_)) => return Err(de::Error::duplicate_field("version")),
                (Field::World, _) if world.is_some() || early.is_some() => {
                    return Err(de::Error::duplicate_field("world"));
                }
                (Field::World, Some(version)) => world = Some(fields.next_value_seed(version)?),
                (Field::World, None) => early = Some(fields.next_value()?),
            }
        }
        let version = version.ok_or_else(|| de::Error::missing_field("version"))?;
        match early {
            Some(early) => early.load(version.0).map_err(invalid),
            None => world.ok_or_else(|| de::Error::missing_field("world")),
        }
    }
}

/// Saves all that later calls depend on. The [`clock`](crate::WorldBuilder::clock) and the stats are left out.
impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        File { version: LATEST, world: SavedWorld::describe(self) }.serialize(serializer)
    }
}

/// Checks every value. The world then gives the ids, contacts and events that the saved one would have.
impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("SavedWorld", &["version", "world"], FileVisitor)
    }
}
