//! The main race's tables.

use crate::contacts;
use crate::engine::{Entry, is_ours};
use crate::heat::{Heat, Lap};
use crate::markdown::{Ratios, Table, number, whole};
use jostle_scenes::{Kind, Scene};

/// From this many bodies on, a library that was far behind at the size before is left out.
const COSTLY: usize = 100_000;

/// The heats of a list of scenes, each at a list of sizes.
pub struct Results {
    names: Vec<&'static str>,
    sizes: Vec<usize>,
    /// For each scene, a heat for each size.
    scenes: Vec<(Kind, Vec<Heat>)>,
}

/// Runs the heats, and prints every engine's mean frames.
pub fn race(kinds: &[Kind], sizes: &[usize], entries: &[Entry<Scene>]) -> Results {
    let mut results = Results { names: contacts::names(entries), sizes: sizes.to_vec(), scenes: Vec::new() };
    let mut table = Table::new([&["scene", "bodies", "contacts"], &results.names[..], &["lead"]].concat());
    for &kind in kinds {
        let mut heats: Vec<Heat> = Vec::new();
        for &size in sizes {
            let is_worth_the_wait = |entry: &&Entry<Scene>| {
                size < COSTLY || !heats.last().is_some_and(|heat| heat.was_far_behind(entry.name))
            };
            let heat = contacts::heat(kind, size, entries.iter().filter(is_worth_the_wait));
            let mut row = vec![kind.to_string(), whole(size), whole(heat.answers())];
            row.extend(results.cells(&heat, |lap| lap.mean * 1e9 / size as f64));
            row.push(number(heat.lead(results.names[0])));
            table.row(row);
            heats.push(heat);
        }
        results.scenes.push((kind, heats));
    }
    for name in results.names.iter().filter(|name| is_ours(name)) {
        table.summary(&format!("Lead of {name}"), &results.leads(name));
    }
    table.finish();
    results
}

impl Results {
    /// Prints every engine's 99th-percentile frames.
    pub fn print_slowest(&self) {
        println!("99th-percentile frames:\n");
        let mut table = Table::new([&["scene", "bodies"], &self.names[..], &["jostle, over its mean"]].concat());
        for (kind, size, heat) in self.heats() {
            let mut row = vec![kind.to_string(), whole(size)];
            row.extend(self.cells(heat, |lap| lap.p99 * 1e9 / size as f64));
            row.push(number(heat.lap("jostle").map(|lap| lap.p99 / lap.mean)));
            table.row(row);
        }
        table.finish();
    }

    /// Returns a row for each scene: at each size, the named engine's time, the fastest library and the lead over it.
    pub fn digest(&self, name: &str) -> String {
        let titles =
            |&size: &usize| [format!("{} bodies", whole(size)), "99th".into(), "fastest peer".into(), "lead".into()];
        let mut table = Table::new(["scene".into()].into_iter().chain(self.sizes.iter().flat_map(titles)));
        for (kind, heats) in &self.scenes {
            let cells = |(&size, heat): (&usize, &Heat)| {
                let per_body = |seconds: f64| seconds * 1e9 / size as f64;
                let peer = heat.fastest_library().map(|lap| format!("{} {}", lap.name, number(per_body(lap.mean))));
                let ours = heat.lap(name);
                [
                    number(ours.map(|lap| per_body(lap.mean))),
                    number(ours.map(|lap| per_body(lap.p99))),
                    peer.unwrap_or("-".into()),
                    format!("**{}**", number(heat.lead(name))),
                ]
            };
            table.row([kind.to_string()].into_iter().chain(self.sizes.iter().zip(heats).flat_map(cells)));
        }
        table.summary("Lead", &self.leads(name));
        table.finish()
    }

    fn heats(&self) -> impl Iterator<Item = (Kind, usize, &Heat)> {
        let scenes = self.scenes.iter();
        scenes.flat_map(|(kind, heats)| self.sizes.iter().zip(heats).map(|(&size, heat)| (*kind, size, heat)))
    }

    fn leads(&self, name: &str) -> Ratios {
        self.heats()
            .filter_map(|(kind, size, heat)| Some((format!("{kind}, {}", whole(size)), heat.lead(name)?)))
            .collect()
    }

    /// Returns a cell for each engine, the fastest library's in bold.
    fn cells(&self, heat: &Heat, value: impl Fn(Lap) -> f64) -> Vec<String> {
        let cell = |name: &&str| {
            let text = number(heat.lap(name).map(&value));
            if heat.fastest_library().is_some_and(|lap| lap.name == *name) { format!("**{text}**") } else { text }
        };
        self.names.iter().map(cell).collect()
    }
}
