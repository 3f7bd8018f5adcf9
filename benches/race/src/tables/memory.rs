//! Peak memory per body.

use crate::contacts::{self, scene};
use crate::engine::Entry;
use crate::heap;
use crate::markdown::{Table, number, whole};
use crate::trial::can_finish;
use jostle_scenes::{Kind, Scene};

/// Enough for every engine to have done its periodic upkeep.
const FRAMES: usize = 12;
/// Past this only jostle runs, to keep the report short.
const PEERS_UP_TO: usize = 100_000;

pub fn table() -> String {
    let entries = contacts::entries(None);
    let names = contacts::names(&entries);
    let mut table = Table::new([&["scene", "bodies"], &names[..]].concat());
    for (kind, size) in
        [(Kind::Discs, 100_000), (Kind::Mixed, 100_000), (Kind::Level, 100_000), (Kind::Discs, 1_000_000)]
    {
        let runs = |entry: &&Entry<Scene>| {
            entry.name.starts_with("jostle") || size <= PEERS_UP_TO && can_finish(entry, size, |n| scene(kind, n))
        };
        let cell = |name: &&str| {
            let settings = entries.iter().filter(|entry| entry.name == *name).filter(runs);
            number(
                settings
                    .filter_map(|entry| peak(entry, scene(kind, size)))
                    .min()
                    .map(|bytes| bytes as f64 / size as f64),
            )
        };
        table.row([kind.to_string(), whole(size)].into_iter().chain(names.iter().map(cell)));
    }
    table.finish()
}

fn peak(entry: &Entry<Scene>, mut scene: Scene) -> Option<usize> {
    // The scene's lists of changes grow on its first frame, and are not the engine's.
    scene.advance();
    let (foreign, own) = heap::peak(|| {
        let mut engine = (entry.start)(&scene)?;
        for _ in 0..FRAMES {
            scene.advance();
            engine.frame(&scene);
        }
        Some(engine.foreign_bytes())
    });
    Some(foreign? + own)
}
