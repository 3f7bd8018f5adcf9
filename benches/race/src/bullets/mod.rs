//! Fast bullets among a scene's bodies: find the scene's contacts, and the first body that each bullet enters.

mod ours;
#[cfg(feature = "peers")]
mod parry;

use crate::contacts::scene;
use crate::engine::{Course, Entry};
use crate::markdown::whole;
use crate::versus::Versus;
use jostle_scenes::{DT, Kind, Random, Scene};
use std::time::Duration;

const BULLETS: usize = 5000;
/// Frames from a bullet's firing to its removal, so that a tenth are replaced in each.
const LIFETIME: usize = 10;
const RADIUS: f32 = 0.05;
/// One to five bodies' widths a frame.
const SPEEDS: [f32; 2] = [60.0, 300.0];

/// A bullet's path in this frame.
#[derive(Clone, Copy, Default)]
struct Path {
    from: [f32; 2],
    to: [f32; 2],
    step: [f32; 2],
    just_fired: bool,
}

#[derive(Clone)]
pub struct Bullets {
    scene: Scene,
    /// Whether the scene's bodies move too.
    moving: bool,
    paths: Vec<Path>,
    frame: usize,
    random: Random,
}

impl Bullets {
    fn new(kind: Kind, size: usize, moving: bool) -> Self {
        let paths = vec![Path::default(); BULLETS];
        Self { scene: scene(kind, size), moving, paths, frame: 0, random: Random::new(3) }
    }
}

impl Course for Bullets {
    fn advance(&mut self) {
        if self.moving {
            self.scene.advance();
        }
        for (index, path) in self.paths.iter_mut().enumerate() {
            path.just_fired = self.frame == 0 || index % LIFETIME == self.frame % LIFETIME;
            if path.just_fired {
                let speed = self.random.range(SPEEDS[0], SPEEDS[1]);
                (path.to, path.step) = (self.random.point(self.scene.items()[0].home), self.random.vector(speed * DT));
            }
            (path.from, path.to) = (path.to, [0, 1].map(|axis| path.to[axis] + path.step[axis]));
        }
        self.frame += 1;
    }
}

/// Times a frame, in milliseconds.
pub fn table(sizes: &[usize]) -> String {
    let mut text = Vec::new();
    for moving in [false, true] {
        let entries = vec![
            Entry::new("jostle", ours::start),
            #[cfg(feature = "peers")]
            parry::entry(moving),
        ];
        let title = if moving { "moving scene" } else { "still scene" };
        let mut table = Versus::new(&[title, "bodies", "hits"], entries, Duration::from_millis(20));
        for kind in [Kind::Mixed, Kind::Level] {
            for &size in sizes {
                table.race(&[kind.name(), &whole(size)], &Bullets::new(kind, size, moving), 1e3);
            }
        }
        text.push(table.finish());
    }
    text.join("\n")
}
