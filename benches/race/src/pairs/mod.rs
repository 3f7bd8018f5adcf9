//! One pair of shapes at a time, with no world.

#[cfg(feature = "peers")]
mod box2d;
#[cfg(feature = "peers")]
mod parry;

use crate::contacts::ours::VALID;
use crate::engine::{Course, Entry, Started, Tally};
use crate::markdown::summary;
use crate::versus::Versus;
use jostle::{Pose, narrow};
use jostle_scenes::{Placement, Specimen};
use std::hint::black_box;
use std::time::Duration;

/// More than a branch predictor learns, and few enough to stay in the cache.
const PLACEMENTS: usize = 4096;

#[derive(Clone)]
pub struct Pairs {
    specimens: [Specimen; 2],
    placements: Vec<[Placement; 2]>,
}

impl Course for Pairs {
    fn advance(&mut self) {}
}

/// Prints the nanoseconds of one contact test for each pair, and returns a summary.
pub fn race() -> String {
    let entries = vec![
        Entry::new("jostle", ours),
        #[cfg(feature = "peers")]
        parry::entry(),
        #[cfg(feature = "peers")]
        box2d::entry(),
    ];
    let mut table = Versus::new(&["pair", "contacts"], entries, Duration::from_millis(2));
    for specimens in Specimen::pairs() {
        let course = Pairs { specimens, placements: Specimen::placements(specimens, PLACEMENTS) };
        table.race(&[&specimens.map(Specimen::name).join(", ")], &course, 1e9 / PLACEMENTS as f64);
    }
    let text = summary("Lead over all pairs", &table.leads).unwrap_or_default();
    table.finish();
    text + "\n"
}

fn ours(course: &Pairs) -> Started<Pairs> {
    let [a, b] = course.specimens.map(|specimen| specimen.shape().expect(VALID));
    let poses: Vec<_> = course.placements.iter().map(|pair| pair.map(|at| Pose::new(at.position, at.angle))).collect();
    Some(Box::new(move |_: &Pairs| {
        let mut tally = Tally::default();
        for &[pose_a, pose_b] in &poses {
            if let Some(contact) = narrow::contact(black_box(&a), pose_a, black_box(&b), pose_b) {
                black_box((contact.normal(), contact.point()));
                tally.add(contact.depth());
            }
        }
        tally
    }))
}
