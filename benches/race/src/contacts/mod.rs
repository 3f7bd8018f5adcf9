//! The main race: hand over what changed in a scene, find every contact with its normal and depth, and read each once.

pub mod ours;
#[cfg(feature = "peers")]
pub mod peers;

use crate::engine::{Entry, is_library, is_ours};
use crate::heat::Heat;
use crate::trial::can_finish;
use jostle_scenes::{Kind, Scene};
use std::time::Duration;

/// Long enough that the clock's grain and one interruption do not show.
const TURN: Duration = Duration::from_millis(20);

/// Returns the entries with the given names, or all of them, with jostle's first.
pub fn entries(names: Option<&[&str]>) -> Vec<Entry<Scene>> {
    let mut all = vec![Entry::new("jostle", ours::grid), Entry::new("jostle-sap", ours::sweep_and_prune)];
    #[cfg(not(feature = "earlier-commit"))]
    all.push(Entry::new("jostle-slice", ours::from_slice));
    #[cfg(feature = "peers")]
    all.extend(peers::entries());
    all.retain(|entry| names.is_none_or(|names| names.contains(&entry.name)));
    all
}

/// Returns jostle at its defaults, every library, and the entries named in `others`.
pub fn reported(others: &[&str]) -> Vec<Entry<Scene>> {
    let mut all = entries(None);
    all.retain(|entry| entry.name == "jostle" || is_library(entry.name) || others.contains(&entry.name));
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

pub fn heat<'a>(kind: Kind, size: usize, entries: impl IntoIterator<Item = &'a Entry<Scene>>) -> Heat {
    let able = |entry: &&Entry<Scene>| is_ours(entry.name) || can_finish(entry, size, |n| scene(kind, n));
    Heat::run(&scene(kind, size), entries.into_iter().filter(able), TURN)
}
