//! The world as a whole: its settings, steps, snapshots and pictures.

use jostle::Vec2;
use jostle::draw::Mark;
use wasm_bindgen::prelude::*;

use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::id::Id;
use crate::wire::{Reader, keys, read, words};

/// JavaScript's `Number.MAX_SAFE_INTEGER`.
const MAX_TAG: u64 = (1 << 53) - 1;

keys!(Setting: Gravity, Iterations, MaxPairs, MaxHits, WrapX, WrapY);

#[wasm_bindgen]
pub struct World(pub(crate) jostle::World);

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &[f64]) -> Result<World> {
        let reader = &mut Reader::new(options);
        let mut builder = jostle::World::builder();
        while let Some(setting) = reader.key() {
            builder = match setting {
                Setting::Gravity => builder.gravity(reader.read::<Vec2>()),
                Setting::Iterations => builder.iterations(reader.read()),
                Setting::MaxPairs => builder.max_pairs(reader.read()),
                Setting::MaxHits => builder.max_hits(reader.read()),
                Setting::WrapX => {
                    reader.read::<Option<[f32; 2]>>().into_iter().fold(builder, |to, [min, max]| to.wrap_x(min, max))
                }
                Setting::WrapY => {
                    reader.read::<Option<[f32; 2]>>().into_iter().fold(builder, |to, [min, max]| to.wrap_y(min, max))
                }
            };
        }
        Ok(Self(builder.build()?))
    }

    pub fn setting(&self, setting: Setting) -> Vec<f64> {
        let limit = |limit: usize| if limit == usize::MAX { f64::INFINITY } else { limit as f64 };
        match setting {
            Setting::Gravity => words(self.0.gravity()),
            Setting::Iterations => words(self.0.iterations()),
            Setting::MaxPairs => words(limit(self.0.max_pairs())),
            Setting::MaxHits => words(limit(self.0.max_hits())),
            Setting::WrapX => words(self.0.wrap_x()),
            Setting::WrapY => words(self.0.wrap_y()),
        }
    }

    pub fn set_setting(&mut self, setting: Setting, value: &[f64]) -> Result<()> {
        match setting {
            Setting::Gravity => self.0.set_gravity(read::<Vec2>(value))?,
            Setting::Iterations => self.0.set_iterations(read(value))?,
            Setting::MaxPairs => self.0.set_max_pairs(read(value)),
            Setting::MaxHits => self.0.set_max_hits(read(value)),
            Setting::WrapX => self.0.set_wrap_x(read::<Option<[f32; 2]>>(value).map(Into::into))?,
            Setting::WrapY => self.0.set_wrap_y(read::<Option<[f32; 2]>>(value).map(Into::into))?,
        }
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn step(&mut self, dt: f32) -> Result<()> {
        Ok(self.0.step(dt).map(drop)?)
    }

    pub fn frame(&self) -> Frame {
        Frame(self.0.frame().clone())
    }

    pub fn offset(&self, points: &[f64]) -> Vec<f64> {
        let [from, to]: [Vec2; 2] = read(points);
        words(self.0.offset(from, to))
    }

    pub fn shift_origin(&mut self, by: &[f64]) -> Result<()> {
        Ok(self.0.shift_origin(read::<Vec2>(by))?)
    }

    pub fn stats(&self) -> Vec<f64> {
        let stats = self.0.stats();
        words([stats.bodies(), stats.active(), stats.pairs(), stats.contacts()])
    }

    pub fn copy_from(&mut self, source: &World) {
        self.0.clone_from(&source.0);
    }

    pub fn checksum(&self) -> u64 {
        self.0.checksum()
    }

    /// Postcard, whose errors have no room for a reason. MessagePack's do, but its reader makes the module half as large again.
    pub fn save(&self) -> Result<Vec<u8>> {
        postcard::to_allocvec(&self.0).map_err(|error| Error(error.to_string()))
    }

    pub fn load(&mut self, bytes: &[u8]) -> Result<()> {
        let refuse = |reason: String| Error(format!("the {} bytes cannot be loaded: {reason}", bytes.len()));
        let world: jostle::World = match postcard::take_from_bytes(bytes) {
            Ok((world, [])) => world,
            Ok((_, rest)) => return Err(refuse(format!("the last {} are no part of the saved world", rest.len()))),
            Err(postcard::Error::DeserializeUnexpectedEnd) => return Err(refuse("they end too soon".into())),
            Err(_) => return Err(refuse("they are no saved world, or a damaged one, or from a later jostle".into())),
        };
        if let Some(body) = world.bodies().find(|body| body.tag() > MAX_TAG) {
            let id = body.id().number();
            return Err(refuse(format!("body {id} has the tag {}, which a number would round", body.tag())));
        }
        if !(world.bodies().all(|body| body.id().has_number()) && world.joints().all(|joint| joint.id().has_number())) {
            return Err(refuse("the world has more slots than ids have room for".into()));
        }
        self.0 = world;
        Ok(())
    }

    pub fn lines(&self) -> Vec<f32> {
        let mut lines = Vec::new();
        self.0.draw(|mark| match mark {
            Mark::Outline(_, outline) => lines.extend(outline.lines().flatten().flat_map(|end| end.to_array())),
            Mark::Joint(joint) => lines.extend(joint.points().iter().flat_map(Vec2::to_array)),
            _ => {}
        });
        lines
    }

    pub fn svg(&self, y_down: bool) -> String {
        if y_down { self.0.svg().y_down().to_string() } else { self.0.svg().to_string() }
    }
}
