//! Lidar: a thousand of a scene's bodies each cast a full circle of short rays from their centers.

use crate::contacts::ours::VALID;
use crate::contacts::scene;
use crate::engine::{Course, Entry, Started, Tally};
use crate::markdown::whole;
use crate::versus::Versus;
use jostle::{Ray, Vec2, World};
use jostle_scenes::{Kind, Mirror, Scene};
use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::Duration;

const ROBOTS: usize = 1000;
const RAYS: usize = 64;
const TURN: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Lidar {
    pub scene: Scene,
    /// Indices into the scene's items.
    pub robots: Vec<usize>,
    pub directions: [[f32; 2]; RAYS],
    pub range: f32,
}

impl Lidar {
    fn new(kind: Kind, size: usize, range: f32) -> Self {
        let scene = scene(kind, size);
        let robots = (0..size).filter(|&index| scene.items()[index].moves()).take(ROBOTS).collect();
        let directions = std::array::from_fn(|at| Vec2::from_angle(TAU * at as f32 / RAYS as f32).into());
        Self { scene, robots, directions, range }
    }
}

impl Course for Lidar {
    fn advance(&mut self) {
        self.scene.advance();
    }
}

/// Times a frame that moves the bodies and then scans, in nanoseconds per ray.
pub fn table(sizes: &[usize]) -> String {
    #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
    let mut entries = vec![Entry::new("jostle", ours::<true>), Entry::new("jostle-ray", ours::<false>)];
    #[cfg(feature = "peers")]
    entries.extend(super::parry::entries());
    // A frame is long, and nothing adapts to it.
    entries.iter_mut().for_each(|entry| entry.batch = 10);
    let mut table = Versus::new(&["scene", "bodies", "range", "hits"], entries, TURN);
    let cases = [
        (Kind::Discs, 5.0),
        (Kind::Discs, 10.0),
        (Kind::Mixed, 5.0),
        (Kind::Level, 5.0),
        (Kind::Rods, 10.0),
        (Kind::Capsules, 5.0),
        (Kind::Polygons, 5.0),
    ];
    for &size in sizes {
        for (kind, range) in cases {
            let course = Lidar::new(kind, size, range);
            let scale = 1e9 / (course.robots.len() * RAYS) as f64;
            table.race(&[kind.name(), &whole(size), &range.to_string()], &course, scale);
        }
    }
    table.finish()
}

fn ours<const AS_FAN: bool>(course: &Lidar) -> Started<Lidar> {
    let mut world = World::new();
    let mut mirror = Mirror::new(&mut world, &course.scene).expect(VALID);
    Some(Box::new(move |course: &Lidar| {
        mirror.follow(&mut world, &course.scene).expect(VALID);
        let mut tally = Tally::default();
        let mut rays = Vec::with_capacity(RAYS);
        for &robot in &course.robots {
            let origin = Vec2::from(course.scene.positions()[robot]);
            let ray = |&direction| Ray::between(origin, origin + Vec2::from(direction) * course.range).expect(VALID);
            rays.clear();
            rays.extend(course.directions.iter().map(ray));
            let query = world.query().except(mirror.ids()[robot]);
            let read = |hit: jostle::CastHit| {
                black_box((hit.body(), hit.normal()));
                tally.add(hit.distance());
            };
            match AS_FAN {
                true => query.rays(&rays).flatten().for_each(read),
                false => rays.iter().filter_map(|&ray| query.ray(ray)).for_each(read),
            }
        }
        tally
    }))
}
