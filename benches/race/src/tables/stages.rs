//! Time per stage.

use crate::markdown::{Table, number, whole};
use crate::profile::{Profile, clock};
use jostle::{BroadPhase, World};
use jostle_scenes::Kind;

pub fn table(kinds: &[Kind], sizes: &[usize], broad_phase: BroadPhase) -> String {
    let mut table = None;
    for &kind in kinds {
        for &size in sizes {
            let profile = Profile::measure(World::builder().broad_phase(broad_phase).clock(clock), kind, size);
            let (names, times): (Vec<_>, Vec<_>) = profile.stages.iter().map(|(name, time)| (&**name, *time)).unzip();
            let titles = [&["scene", "bodies", "set"], &names[..], &["read", "frame"]].concat();
            let times = [&[profile.set], &times[..], &[profile.read, profile.frame()]].concat();
            let cells = times.iter().map(|seconds| number(seconds * 1e9 / size as f64));
            table
                .get_or_insert_with(|| Table::new(titles))
                .row([kind.to_string(), whole(size)].into_iter().chain(cells));
        }
    }
    table.map(Table::finish).unwrap_or_default()
}
