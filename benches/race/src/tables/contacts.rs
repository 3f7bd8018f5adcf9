//! The main race's tables.

use crate::contacts;
use crate::engine::Entry;
use crate::heat::{Heat, Lap};
use crate::markdown::{Table, geometric_mean, number, whole};
use jostle_scenes::{Kind, Scene};

/// What the command line prints between the mean frames and the slowest.
pub const SLOWEST_TITLE: &str = "99th-percentile frames:";

/// The heats of a list of scenes at a list of sizes.
pub struct Results {
    names: Vec<&'static str>,
    heats: Vec<(Kind, usize, Heat)>,
}

/// Runs the heats, and returns them with the table of their mean frames.
pub fn race(kinds: &[Kind], sizes: &[usize], entries: &[Entry<Scene>]) -> (Results, String) {
    let mut results = Results { names: contacts::names(entries), heats: Vec::new() };
    let mut table = Table::new([&["scene", "bodies", "contacts"], &results.names[..], &["lead"]].concat());
    for &kind in kinds {
        for &size in sizes {
            let heat = contacts::heat(kind, size, entries);
            let mut row = vec![kind.to_string(), whole(size), whole(heat.answers())];
            row.extend(results.cells(&heat, |lap| lap.mean * 1e9 / size as f64));
            row.push(number(heat.lead()));
            table.row(row);
            results.heats.push((kind, size, heat));
        }
    }
    let summaries: Vec<String> = sizes.iter().filter_map(|&size| results.summary(&[size])).collect();
    if !summaries.is_empty() {
        let large = (sizes.contains(&10_000) && sizes.contains(&100_000)).then(|| results.summary(&[10_000, 100_000]));
        table.note(&summaries.into_iter().chain(large.flatten()).collect::<Vec<_>>().join("\n"));
    }
    (results, table.finish())
}

impl Results {
    /// Returns the table of 99th-percentile frames at the given sizes.
    pub fn slowest(&self, sizes: &[usize]) -> String {
        let mut table = Table::new([&["scene", "bodies"], &self.names[..], &["jostle, over its mean"]].concat());
        for (kind, size, heat) in self.heats.iter().filter(|(_, size, _)| sizes.contains(size)) {
            let mut row = vec![kind.to_string(), whole(*size)];
            row.extend(self.cells(heat, |lap| lap.p99 * 1e9 / *size as f64));
            row.push(number(heat.lap("jostle").map(|lap| lap.p99 / lap.mean)));
            table.row(row);
        }
        table.finish()
    }

    /// Returns a cell for each engine, the fastest library's in bold.
    fn cells(&self, heat: &Heat, value: impl Fn(Lap) -> f64) -> Vec<String> {
        let cell = |name: &&str| {
            let text = number(heat.lap(name).map(&value));
            if heat.fastest_library().is_some_and(|lap| lap.name == *name) { format!("**{text}**") } else { text }
        };
        self.names.iter().map(cell).collect()
    }

    fn summary(&self, sizes: &[usize]) -> Option<String> {
        let heats = self.heats.iter().filter(|(_, size, _)| sizes.contains(size));
        let leads: Vec<_> = heats.filter_map(|(kind, _, heat)| Some((kind, heat.lead()?))).collect();
        let (worst, least) = leads.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let mean = geometric_mean(&leads.iter().map(|lead| lead.1).collect::<Vec<_>>());
        let sizes = sizes.iter().map(|&size| whole(size)).collect::<Vec<_>>().join(" and ");
        Some(format!("- Lead at {sizes} bodies: geometric mean {mean:.2}, least {least:.2} (`{worst}`)."))
    }
}
