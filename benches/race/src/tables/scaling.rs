//! Time against body count.

use crate::contacts;
use crate::markdown::{Table, number, whole};
use crate::plot::{self, Line};
use jostle_scenes::Kind;

const SIZES: [usize; 5] = [100, 1000, 10_000, 100_000, 1_000_000];

/// Returns the table and its plot.
pub fn table_and_plot() -> (String, String) {
    let entries = contacts::entries(None);
    let names = contacts::names(&entries);
    let mut table = Table::new([&["bodies"], &names[..], &["lead"]].concat());
    let heats = SIZES.map(|size| {
        let heat = contacts::heat(Kind::Discs, size, &entries);
        let cells = names.iter().map(|name| number(heat.lap(name).map(|lap| lap.mean * 1e9 / size as f64)));
        table.row([whole(size)].into_iter().chain(cells).chain([number(heat.lead())]));
        heat
    });
    let line = |name| {
        let points = SIZES.iter().zip(&heats).filter_map(|(&size, heat)| Some((size, heat.lap(name)?.mean)));
        Line { name, points: points.collect() }
    };
    let lines: Vec<_> = names.iter().copied().map(line).collect();
    if let [.., (_, tenth), (_, million)] = lines[0].points[..] {
        let (milliseconds, growth) = (number(million * 1e3), number(million / tenth / 10.0));
        table.note(&format!(
            "A million discs take jostle {milliseconds} ms a frame: {growth} times the cost per body of 100,000."
        ));
    }
    (table.finish(), plot::svg("One frame of moving discs, on one thread", &lines))
}
