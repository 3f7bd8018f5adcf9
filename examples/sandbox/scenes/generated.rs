//! The benchmarks' scenes.

use std::collections::BTreeMap;

use jostle::{BodyId, Error, Vec2, World};
use jostle_scenes::{Kind, Mirror, Scene};

use super::{Controls, Script};

pub struct Generated {
    scene: Scene,
    mirror: Mirror,
    /// How far from its item the mouse has left a body, which would otherwise jump back.
    offsets: BTreeMap<BodyId, Vec2>,
}

impl Generated {
    pub fn new(world: &mut World, kind: Kind, count: usize) -> Result<Self, Error> {
        let scene = Scene::new(kind, count, 1);
        Ok(Self { mirror: Mirror::new(world, &scene)?, scene, offsets: BTreeMap::new() })
    }

    /// Returns where the body's item is, and where the body is.
    fn places(&self, world: &World, id: BodyId) -> Option<[Vec2; 2]> {
        let body = world.body(id)?;
        Some([self.scene.items()[body.tag() as usize].position.into(), body.position()])
    }
}

impl Script for Generated {
    fn caption(&self) -> String {
        self.scene.kind().about().replace('`', "")
    }

    fn advance(&mut self, world: &mut World, _: Controls) -> Result<(), Error> {
        self.scene.advance();
        self.mirror.follow(world, &self.scene)?;
        for (&id, &offset) in &self.offsets {
            if let Some([item, _]) = self.places(world, id) {
                world.set_position(id, item + offset)?;
            }
        }
        Ok(())
    }

    fn dragged(&mut self, world: &World, id: BodyId) {
        self.offsets.extend(self.places(world, id).map(|[item, body]| (id, body - item)));
    }
}
