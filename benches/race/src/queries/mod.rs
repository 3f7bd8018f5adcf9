//! Rays and area queries in a moving world, with all the upkeep of the index that they need.

mod ours;
#[cfg(feature = "peers")]
mod parry;

use crate::contacts::scene;
use crate::engine::{Course, Entry};
use crate::markdown::whole;
use crate::versus::Versus;
use jostle_scenes::{Kind, Random, Scene};
use std::time::Duration;

/// Of each kind of query, a frame.
const QUERIES: usize = 1000;
/// About a screen's width, in bodies.
const RAY_LENGTH: f32 = 50.0;
/// The radius of an area query: a few bodies wide.
const REACH: f32 = 2.0;
/// The radius of the circle that a body asks about once it has moved: about its own size.
const ELBOW_ROOM: f32 = 0.5;
const TURN: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Queries {
    scene: Scene,
    /// Whether the frame also finds its contacts.
    with_contacts: bool,
    /// Each ray's start and its unit direction.
    rays: Vec<[[f32; 2]; 2]>,
    /// Each area's center.
    areas: Vec<[f32; 2]>,
    random: Random,
}

impl Queries {
    fn new(kind: Kind, size: usize, with_contacts: bool) -> Self {
        Self { scene: scene(kind, size), with_contacts, rays: Vec::new(), areas: Vec::new(), random: Random::new(2) }
    }
}

impl Course for Queries {
    fn advance(&mut self) {
        self.scene.advance();
        let (items, random) = (self.scene.items(), &mut self.random);
        // Near bodies, as in a game: most of `clusters` is empty.
        let place = |random: &mut Random| {
            let ([x, y], [dx, dy]) = (items[random.below(items.len() as u32) as usize].position, random.vector(REACH));
            [x + dx, y + dy]
        };
        self.rays = (0..QUERIES).map(|_| [place(random), random.vector(1.0)]).collect();
        self.areas = (0..QUERIES).map(|_| place(random)).collect();
    }
}

fn yes_or_no(value: bool) -> &'static str {
    if value { "yes" } else { "no" }
}

/// Times a frame that moves every body and then asks its queries, in milliseconds.
pub fn batch(sizes: &[usize]) -> String {
    #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
    let mut entries = vec![Entry::new("jostle", ours::batch)];
    #[cfg(feature = "peers")]
    entries.extend(parry::batch_entries());
    let mut table = Versus::new(&["scene", "bodies", "contacts too", "answers"], entries, TURN);
    for kind in [Kind::Mixed, Kind::Level] {
        for &size in sizes {
            for with_contacts in [false, true] {
                let labels = [kind.name(), &whole(size), yes_or_no(with_contacts)];
                table.race(&labels, &Queries::new(kind, size, with_contacts), 1e3);
            }
        }
    }
    table.finish()
}

/// Times moving one body and asking what is near it, for each body in turn, in nanoseconds per body.
pub fn interleaved(sizes: &[usize]) -> String {
    let entries = vec![
        Entry::new("jostle", ours::interleaved),
        #[cfg(feature = "peers")]
        Entry::new("parry", parry::interleaved),
    ];
    let mut table = Versus::new(&["scene", "bodies", "contacts too", "answers"], entries, TURN);
    for &size in sizes {
        for with_contacts in [false, true] {
            let labels = [Kind::Mixed.name(), &whole(size), yes_or_no(with_contacts)];
            table.race(&labels, &Queries::new(Kind::Mixed, size, with_contacts), 1e9 / size as f64);
        }
    }
    table.finish()
}
