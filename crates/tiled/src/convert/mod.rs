//! Turns the chosen layers of a map into bodies.

mod figures;
mod grids;
mod layer;
mod notes;
mod placement;
mod shapes;
mod transform;

use std::iter::successors;

use crate::error::{Error, Result};
use crate::limits::{self, Budget};
use crate::model::{Content, Layer};
use crate::{Choice, Level, Map};
use layer::Converter;

/// What is left of the limits on one level.
struct Budgets {
    bodies: Budget,
    corners: Budget,
    grid_cells: Budget,
}

pub fn level(map: &Map, choice: &Choice) -> Result<Level> {
    let names = || choice.layers.iter().chain(&choice.whole_tiles);
    if let Some(unknown) = names().find(|name| !map.layers.iter().any(|layer| is_named(layer, name))) {
        return Err(Error(format!("no layer is named `{unknown}`; the map has {}", list(&map.layers))));
    }

    let mut level = Level { pieces: Vec::new(), notes: Vec::new() };
    let mut budgets = Budgets { bodies: limits::BODIES, corners: limits::CORNERS, grid_cells: limits::CELLS };
    let mut unchosen = Vec::new();
    for layer in map.layers.iter().filter(|layer| !matches!(layer.content, Content::Group)) {
        let is_among = |names: &[String]| {
            let mut with_groups = successors(Some(layer), |inner| inner.group.map(|index| &map.layers[index]));
            with_groups.any(|layer| names.iter().any(|name| is_named(layer, name)))
        };
        let is_whole = is_among(&choice.whole_tiles);
        if is_whole || is_among(&choice.layers) || names().next().is_none() {
            let converted = Converter::new(map, layer, is_whole, &mut level, &mut budgets).run(choice);
            converted.map_err(|error| Error(format!("layer `{}`: {error}", layer.label.path)))?;
        } else {
            unchosen.push(layer);
        }
    }
    if !unchosen.is_empty() {
        level.notes.push(format!("layers not chosen: {}", list(unchosen)));
    }
    Ok(level)
}

fn is_named(layer: &Layer, name: &str) -> bool {
    layer.name == name || layer.label.path == name
}

fn list<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> String {
    let paths: Vec<_> = layers.into_iter().map(|layer| format!("`{}`", layer.label.path)).collect();
    if paths.is_empty() { "none".into() } else { paths.join(", ") }
}
