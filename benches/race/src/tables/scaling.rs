//! Time against body count.

use crate::contacts;
use crate::markdown::{Table, number, whole};
use crate::plot::{self, Line};
use jostle_scenes::Kind;

pub const SIZES: [usize; 5] = [100, 1000, 10_000, 100_000, 1_000_000];

/// Prints the table, and returns its plot.
pub fn plot(sizes: &[usize]) -> String {
    let entries = contacts::reported(&["hand-grid"]);
    let names = contacts::names(&entries);
    let mut table = Table::new([&["bodies"], &names[..], &["lead"]].concat());
    let race = |&size: &usize| {
        let heat = contacts::heat(Kind::Discs, size, &entries);
        let cells = names.iter().map(|name| number(heat.lap(name).map(|lap| lap.mean * 1e9 / size as f64)));
        table.row([whole(size)].into_iter().chain(cells).chain([number(heat.lead("jostle"))]));
        heat
    };
    let heats: Vec<_> = sizes.iter().map(race).collect();
    let line = |name| {
        let points = sizes.iter().zip(&heats).filter_map(|(&size, heat)| Some((size, heat.lap(name)?.mean)));
        Line { name, points: points.collect() }
    };
    let lines: Vec<_> = names.iter().copied().map(line).collect();
    table.finish();
    plot::svg("One frame of moving discs, on one thread", &lines)
}
