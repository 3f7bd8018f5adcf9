//! Peak memory per body.

use crate::contacts::{self, scene};
use crate::engine::{Entry, is_ours};
use crate::heap;
use crate::markdown::{Table, number, whole};
use crate::trial::can_finish;
use jostle_scenes::{Kind, Scene};

pub fn table(sizes: &[usize]) -> String {
    let entries = contacts::reported(&[]);
    let names = contacts::names(&entries);
    let mut table = Table::new([&["scene", "bodies"], &names[..]].concat());
    let kinds = [Kind::Discs, Kind::Polygons, Kind::Level];
    for (kind, size) in kinds.into_iter().flat_map(|kind| sizes.iter().map(move |&size| (kind, size))) {
        let runs = |entry: &&Entry<Scene>| is_ours(entry.name) || can_finish(entry, size, |n| scene(kind, n));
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
        // jostle adapts during its first batch, so only its second holds all of its upkeep.
        let frames = if is_ours(entry.name) { 2 * entry.batch } else { entry.batch + 1 };
        for _ in 0..frames {
            scene.advance();
            engine.frame(&scene);
        }
        Some(engine.foreign_bytes())
    });
    Some(foreign? + own)
}
