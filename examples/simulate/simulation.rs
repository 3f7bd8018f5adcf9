//! A world, and the scene that fills it.

use crate::options::{Choice, Options};
use jostle::{Error, Frame, World};
use jostle_scenes::{DT, Mirror, Scene};

pub struct Simulation {
    world: World,
    /// `None` where the world moves the bodies itself.
    script: Option<(Scene, Mirror)>,
}

impl Simulation {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let mut world = World::builder().broad_phase(options.broad_phase).build()?;
        let script = match options.scene {
            Choice::Scripted(kind) => {
                let scene = Scene::new(kind, options.bodies, options.seed);
                let mirror = Mirror::new(&mut world, &scene)?;
                Some((scene, mirror))
            }
            Choice::Bouncing => {
                for item in jostle_scenes::bouncing(options.bodies, options.seed) {
                    world.insert(item.elastic_body())?;
                }
                None
            }
        };
        Ok(Self { world, script })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Does what a game's own logic would: decides where everything is next.
    pub fn advance_scene(&mut self) {
        if let Some((scene, _)) = &mut self.script {
            scene.advance();
        }
    }

    /// Hands the world what changed, and steps it.
    pub fn step(&mut self) -> Result<Frame, Error> {
        if let Some((scene, mirror)) = &mut self.script {
            mirror.follow(&mut self.world, scene)?;
        }
        self.world.step(DT)
    }
}
