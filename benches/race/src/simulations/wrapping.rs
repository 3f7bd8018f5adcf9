//! A frame of a world that wraps, against the same bodies in an open one.

use crate::contacts::ours::{VALID, read};
use crate::contacts::scene;
use crate::engine::OUR_BATCH;
use crate::heat::percentile;
use crate::markdown::{Table, number, whole};
use jostle::{BodyId, World};
use jostle_scenes::{Area, DT, Item, Kind, bouncing};
use std::hint::black_box;
use std::time::Instant;

/// Of [`OUR_BATCH`] frames each, after one of warm-up.
const ROUNDS: usize = 5;

struct Run {
    world: World,
    /// The bodies that are moved by hand.
    movers: Vec<(BodyId, Item)>,
    /// What the world is handed, in a column as a game would keep it.
    places: Vec<(BodyId, [f32; 2])>,
    means: Vec<f64>,
}

/// Times a frame as the main race does, in nanoseconds per body.
pub fn table(sizes: &[usize]) -> String {
    let mut table = Table::new(["scene", "bodies", "open", "wrapping", "ratio"]);
    for &size in sizes {
        let kinds = [Kind::Discs, Kind::Mixed, Kind::Crowd, Kind::Level, Kind::Polygons];
        for kind in kinds.map(Some).into_iter().chain([None]) {
            let items = kind.map_or_else(|| bouncing(size, 1), |kind| scene(kind, size).items().to_vec());
            let mut runs = [false, true].map(|wraps| Run::new(&items, wraps, kind.is_none()));
            (0..=ROUNDS).for_each(|_| runs.iter_mut().for_each(Run::batch));
            let [open, wrapping] = runs.map(|mut run| percentile(&mut run.means[1..], 50) * 1e9 / size as f64);
            let labels = [kind.map_or("elastic discs", Kind::name).into(), whole(size)];
            table.row(labels.into_iter().chain([open, wrapping, wrapping / open].map(number)));
        }
    }
    table.finish()
}

impl Run {
    /// Dynamic bodies have walls around them only if the world is open.
    fn new(items: &[Item], wraps: bool, is_dynamic: bool) -> Self {
        let Area { min, max } = items[0].home;
        let builder =
            if wraps { World::builder().wrap_x(min[0], max[0]).wrap_y(min[1], max[1]) } else { World::builder() };
        let mut world = builder.build().expect(VALID);
        let mut movers = Vec::new();
        for item in items.iter().filter(|item| !(is_dynamic && wraps && item.fixed)) {
            let id = world.insert(if is_dynamic { item.elastic_body() } else { item.body() }).expect(VALID);
            movers.extend((item.moves() && !is_dynamic).then_some((id, *item)));
        }
        Self { world, movers, places: Vec::new(), means: Vec::new() }
    }

    fn batch(&mut self) {
        let mut seconds = 0.0;
        for _ in 0..OUR_BATCH {
            self.advance();
            let start = Instant::now();
            self.places.iter().for_each(|&(id, position)| self.world.set_position(id, position).expect(VALID));
            black_box(read(&self.world.step(DT).expect(VALID)));
            seconds += start.elapsed().as_secs_f64();
        }
        self.means.push(seconds / OUR_BATCH as f64);
    }

    /// At an edge a body goes round, or in an open world turns back.
    fn advance(&mut self) {
        let wraps = self.world.wrap_x().is_some();
        self.places.clear();
        for (id, Item { position, velocity, home, .. }) in &mut self.movers {
            for axis in 0..2 {
                position[axis] += velocity[axis] * DT;
                let inward = f32::from(position[axis] < home.min[axis]) - f32::from(position[axis] >= home.max[axis]);
                if wraps {
                    position[axis] += inward * (home.max[axis] - home.min[axis]);
                } else if inward != 0.0 {
                    velocity[axis] = velocity[axis].copysign(inward);
                }
            }
            self.places.push((*id, *position));
        }
    }
}
