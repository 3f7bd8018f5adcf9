//! The main race: hand over what changed in a scene, find every contact with its normal and depth, and read each once.

pub mod ours;
#[cfg(feature = "peers")]
pub mod peers;

use crate::engine::Entry;
use crate::heat::Heat;
use crate::trial::can_finish;
use jostle_scenes::{Kind, Scene};
use std::time::Duration;

/// Returns the entries with the given names, or all of them, with jostle's first.
pub fn entries(names: Option<&[&str]>) -> Vec<Entry<Scene>> {
    let mut all = vec![Entry::new("jostle", ours::grid), Entry::new("jostle-sap", ours::sweep_and_prune)];
    #[cfg(feature = "peers")]
    all.extend(peers::entries());
    all.retain(|entry| names.is_none_or(|names| names.contains(&entry.name)));
    all
}

/// Returns each name among the entries once.
pub fn names<C>(entries: &[Entry<C>]) -> Vec<&'static str> {
    let mut names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
    names.dedup();
    names
}

pub fn scene(kind: Kind, size: usize) -> Scene {
    Scene::new(kind, size, 1)
}

pub fn heat(kind: Kind, size: usize, entries: &[Entry<Scene>]) -> Heat {
    let able = |entry: &&Entry<Scene>| entry.name.starts_with("jostle") || can_finish(entry, size, |n| scene(kind, n));
    // Long enough for an engine that takes 50 ns a body to run a hundred frames, up to 100,000 bodies.
    let turn = Duration::from_micros(size as u64 * 3).clamp(Duration::from_millis(5), Duration::from_millis(200));
    Heat::run(&scene(kind, size), entries.iter().filter(able), turn)
}
