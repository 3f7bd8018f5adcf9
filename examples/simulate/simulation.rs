//! A world, and the scene that fills it.

use crate::options::Options;
use jostle::{Error, Frame, World};
use jostle_scenes::{DT, Mirror, Scene};

pub struct Simulation {
    world: World,
    scene: Scene,
    mirror: Mirror,
}

impl Simulation {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let mut world = World::builder().broad_phase(options.broad_phase).build()?;
        let scene = Scene::new(options.scene, options.bodies, options.seed);
        let mirror = Mirror::new(&mut world, &scene)?;
        Ok(Self { world, scene, mirror })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Does what a game's own logic would: decides where everything is next.
    pub fn advance_scene(&mut self) {
        self.scene.advance();
    }

    /// Hands the world what changed, and steps it.
    pub fn step(&mut self) -> Result<Frame, Error> {
        self.mirror.follow(&mut self.world, &self.scene)?;
        self.world.step(DT)
    }
}
