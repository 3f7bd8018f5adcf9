//! Every pair of moving bodies within a distance, at which each has about ten neighbors.

use crate::contacts::ours::VALID;
use crate::contacts::scene;
use crate::engine::{Course, Entry, Started, Tally};
use crate::markdown::whole;
use crate::versus::Versus;
use jostle::{Body, BroadPhase, Shape, World};
use jostle_scenes::{Form, Kind, Scene};
use std::hint::black_box;
use std::time::Duration;

/// A circle of this radius holds ten centers, at the half a body to a square unit that these scenes have.
const BETWEEN_CENTERS: f32 = 2.52;
const TURN: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Neighborhood {
    pub scene: Scene,
    /// Zeros, if the bodies are points.
    pub radii: Vec<f32>,
    /// Between surfaces.
    pub distance: f32,
}

impl Neighborhood {
    fn new(kind: Kind, size: usize, as_points: bool) -> Self {
        let scene = scene(kind, size);
        let radius = |form| match form {
            Form::Circle { radius } if !as_points => radius,
            _ => 0.0,
        };
        let radii: Vec<f32> = scene.items().iter().map(|item| radius(item.form)).collect();
        let distance = BETWEEN_CENTERS - 2.0 * radii.iter().sum::<f32>() / size as f32;
        Self { scene, radii, distance }
    }
}

impl Course for Neighborhood {
    fn advance(&mut self) {
        self.scene.advance();
    }
}

/// Reads a pair. Its distance is squared, since the sum of signed ones could hide a difference.
#[inline]
pub fn read(indices: [usize; 2], offset: [f32; 2], distance: f32, tally: &mut Tally) {
    black_box((indices, offset));
    tally.add(distance * distance);
}

/// Times a frame that moves every body and then reads each pair, in nanoseconds per body.
pub fn table(sizes: &[usize]) -> String {
    #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
    let mut entries = vec![
        Entry::new("jostle", |course| ours(course, BroadPhase::Grid)),
        Entry::new("jostle-sap", |course| ours(course, BroadPhase::SweepAndPrune)),
    ];
    #[cfg(feature = "peers")]
    entries.extend(super::kiddo::entries());
    let mut table = Versus::new(&["scene", "as", "bodies", "pairs"], entries, TURN);
    let cases = [
        (Kind::Discs, true),
        (Kind::Clusters, true),
        (Kind::Erratic, true),
        (Kind::Discs, false),
        (Kind::Corridor, false),
    ];
    for &size in sizes {
        for (kind, as_points) in cases {
            let labels = [kind.name(), if as_points { "points" } else { "discs" }, &whole(size)];
            table.race(&labels, &Neighborhood::new(kind, size, as_points), 1e9 / size as f64);
        }
    }
    table.finish()
}

fn ours(course: &Neighborhood, broad_phase: BroadPhase) -> Started<Neighborhood> {
    let mut world = World::builder().broad_phase(broad_phase).build().expect(VALID);
    let insert =
        |(index, &radius)| world.insert(Body::new(Shape::circle(radius).expect(VALID)).with_tag(index)).expect(VALID);
    let ids: Vec<_> = (0..).zip(&course.radii).map(insert).collect();
    Some(Box::new(move |course: &Neighborhood| {
        world.set_positions_from(&ids, course.scene.positions()).expect(VALID);
        let mut tally = Tally::default();
        for pair in world.query().pairs_within(course.distance).expect(VALID) {
            read(pair.tags().map(|tag| tag as usize), pair.offset().into(), pair.distance(), &mut tally);
        }
        tally
    }))
}
