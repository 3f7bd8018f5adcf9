//! Elastic discs in a box, moved by each engine's own response.

#[cfg(feature = "peers")]
mod box2d;
#[cfg(feature = "peers")]
mod rapier;

use crate::contacts::ours::VALID;
use crate::engine::{Course, Entry, Started, Tally};
use crate::versus::Versus;
use jostle::World;
use jostle_scenes::{DT, Item};
use std::time::Duration;

/// Engines soon part ways on where each disc is, but must keep them all in the box, with about the same energy.
#[cfg(feature = "peers")]
const SLACK: crate::engine::Slack = crate::engine::Slack { count: 0.0, sum: 0.1 };

#[derive(Clone)]
pub struct Bouncing {
    items: Vec<Item>,
    /// Of the peers' solvers. jostle has none.
    #[cfg_attr(not(feature = "peers"), expect(dead_code))]
    substeps: usize,
}

impl Course for Bouncing {
    fn advance(&mut self) {}
}

impl Bouncing {
    /// Counts a disc if it is still in the box, and adds its squared speed: all discs have the same mass.
    fn observe(&self, position: [f32; 2], [x, y]: [f32; 2], tally: &mut Tally) {
        if self.items[0].home.contains(position) {
            tally.add(x * x + y * y);
        }
    }
}

/// Times a step and reading every disc's position and velocity, in milliseconds.
pub fn table(sizes: &[usize]) -> String {
    let entries = vec![
        Entry::new("jostle", ours),
        #[cfg(feature = "peers")]
        Entry { slack: SLACK, ..Entry::new("box2d", box2d::start) },
        #[cfg(feature = "peers")]
        Entry { slack: SLACK, ..Entry::new("rapier", rapier::start) },
    ];
    // One batch a turn: Box2D loses a tenth of the energy in some 200 frames, which small scenes would reach.
    let mut table = Versus::new(&["peers' substeps", "discs"], entries, Duration::ZERO);
    for &size in sizes {
        for (substeps, label) in [(4, "4, their default"), (1, "1")] {
            table.race(&[label], &Bouncing { items: jostle_scenes::bouncing(size, 1), substeps }, 1e3);
        }
    }
    table.finish()
}

fn ours(course: &Bouncing) -> Started<Bouncing> {
    let mut world = World::new();
    let ids = course.items.iter().map(|item| (item.fixed, world.insert(item.elastic_body()).expect(VALID)));
    let discs: Vec<_> = ids.filter_map(|(fixed, id)| (!fixed).then_some(id)).collect();
    Some(Box::new(move |course: &Bouncing| {
        world.step(DT).expect(VALID);
        let mut tally = Tally::default();
        for disc in discs.iter().filter_map(|&id| world.body(id)) {
            course.observe(disc.position().into(), disc.velocity().into(), &mut tally);
        }
        tally
    }))
}
