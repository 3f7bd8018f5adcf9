//! Converts one layer.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use jostle::{Body, Pose, Shape, Vec2};

use super::Budgets;
use super::figures::{self, Drawing, Figure};
use super::grids::{Grids, Split};
use super::notes::Notes;
use super::placement::{self, Image};
use super::transform::Transform;
use crate::error::{Result, brief};
use crate::model::{Content, Label, Layer, Object, PlacedTile, Tile, TileLayer, Tileset};
use crate::{Choice, Level, Map, Piece, Source};

const NO_SHAPES: &str = "left out: tiles with no collision shape, in a layer not taken as whole tiles";

pub struct Converter<'a> {
    map: &'a Map,
    layer: &'a Layer,
    is_whole: bool,
    level: &'a mut Level,
    budgets: &'a mut Budgets,
    notes: Notes,
}

impl<'a> Converter<'a> {
    pub(super) fn new(
        map: &'a Map,
        layer: &'a Layer,
        is_whole: bool,
        level: &'a mut Level,
        budgets: &'a mut Budgets,
    ) -> Self {
        Self { map, layer, is_whole, level, budgets, notes: Notes::default() }
    }

    pub fn run(mut self, choice: &Choice) -> Result<()> {
        let Layer { content, label, parallax, .. } = self.layer;
        match content {
            Content::Tiles(tiles) => self.tiles(tiles, choice.grids)?,
            Content::Objects(objects) => objects.iter().try_for_each(|object| self.object(object, choice))?,
            Content::Nothing | Content::Image | Content::Group => {}
        }
        let on_layer = match content {
            Content::Image => Some("left out: an image has no shape".into()),
            _ => (*parallax != Vec2::ONE).then(|| format!("its parallax of {parallax} is ignored")),
        };
        let notes = on_layer.into_iter().chain(self.notes.messages());
        self.level.notes.extend(notes.map(|note| format!("layer `{}`: {note}", label.path)));
        Ok(())
    }

    fn tiles(&mut self, tiles: &TileLayer, makes_grids: bool) -> Result<()> {
        let map = self.map;
        let mut grids = makes_grids.then(|| Grids::new(map.tile_size, tiles.area, self.layer.offset));
        // Each tile is converted once for each way that it is flipped. A tileset's plain tiles are all one.
        let mut converted = BTreeMap::new();
        for &cell in &tiles.cells {
            let source = Source::Cell { column: cell.column, row: cell.row };
            let (tileset, id) = map.tilesets.find(cell.gid).expect("the reader refuses a cell that is in no tileset");
            let Some(tile) = self.tile(tileset, id, &source) else { continue };
            if !self.is_whole && tile.shapes.is_empty() {
                self.notes.add(NO_SHAPES, &source);
                continue;
            }
            let Some(size) = self.image_size(tile.size, tileset, id, &source) else { continue };
            let image = Image { tileset, size, flips: cell.gid.flips() };
            let in_cell = image.in_cell(map.tile_size);
            let to_layer = in_cell.then(placement::of_cell(map.tile_size, cell.column, cell.row));

            let split = match converted.entry((std::ptr::from_ref(tile), image.flips)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let rest = self.figures(figures::of_tile(tile, image, &tile.label, self.is_whole), to_layer)?;
                    new.insert(match &mut grids {
                        Some(grids) => grids.split(rest, in_cell),
                        None => Split { rest, ..Split::default() },
                    })
                }
            };
            self.place(&split.rest, to_layer, &source)?;
            self.budgets.grid_cells.spend(split.entries.len() as u64)?;
            if let Some(grids) = &mut grids {
                split.entries.iter().for_each(|&entry| grids.set(cell, entry));
            }
            split.notes.iter().for_each(|note| self.notes.add(note, &source));
        }
        let [column, row] = tiles.area.min;
        for grid in grids.into_iter().flat_map(Grids::finish) {
            let (shape, pose, label) = grid?;
            self.push(shape, pose, label, Source::Grid { column, row });
        }
        Ok(())
    }

    fn object(&mut self, object: &Object, choice: &Choice) -> Result<()> {
        let source = Source::Object { id: object.id, name: object.name.clone() };
        let tile = object.tile.as_ref().and_then(|placed| placed.tileset.tile(placed.id));
        let label = tile.map_or_else(|| object.label.clone(), |tile| object.label.or(&tile.label));
        let has = |key: &str, wanted: &str| match (object.label.properties.get(key), key) {
            (None, "name") => *object.name == *wanted,
            (None, "class" | "type") => *label.class == *wanted,
            _ => label.properties.get(key).is_some_and(|value| value.is(wanted)),
        };
        if let Some((key, value)) = choice.objects_where.iter().find(|(key, value)| !has(key, value)) {
            self.notes.add(&format!("left out: objects without {key}={value}"), &source);
            return Ok(());
        }

        let mut to_layer = placement::of_object(object);
        let drawings = match object.tile {
            None => vec![Drawing { outline: &object.outline, size: object.size, to_image: Transform::IDENTITY, label }],
            Some(PlacedTile { ref tileset, id, flips }) => {
                let Some(tile) = self.tile(tileset, id, &source) else { return Ok(()) };
                // A box that just fills its object is the same for an image of any size.
                let is_box = self.is_whole || tile.shapes.is_empty();
                let fills = is_box && !tileset.keeps_aspect && tileset.offset == Vec2::ZERO;
                let size = tile.size.or((fills && object.size.min_element() > 0.0).then_some(object.size));
                let Some(size) = self.image_size(size, tileset, id, &source) else { return Ok(()) };
                let image = Image { tileset, size, flips };
                to_layer = image.in_object(object.size).then(to_layer);
                figures::of_tile(tile, image, &label, self.is_whole)
            }
        };
        let figures = self.figures(drawings, to_layer)?;
        self.place(&figures, to_layer, &source)
    }

    fn tile<'t>(&mut self, tileset: &'t Tileset, id: u32, source: &Source) -> Option<&'t Tile> {
        let tile = tileset.tile(id);
        if tile.is_none() {
            self.notes.add(&format!("left out: the tileset `{}` has no tile {id}", brief(&tileset.name)), source);
        }
        tile
    }

    fn image_size(&mut self, size: Option<Vec2>, tileset: &Tileset, id: u32, source: &Source) -> Option<Vec2> {
        if size.is_none() {
            let name = brief(&tileset.name);
            self.notes.add(&format!("left out: the tileset `{name}` gives no size for tile {id}"), source);
        }
        size
    }

    fn figures(&mut self, drawings: Vec<Drawing<'_>>, to_layer: Transform) -> Result<Vec<Figure>> {
        drawings.into_iter().map(|drawing| Figure::new(drawing, to_layer, &mut self.budgets.corners)).collect()
    }

    fn place(&mut self, figures: &[Figure], to_layer: Transform, source: &Source) -> Result<()> {
        self.budgets.bodies.spend(figures.len() as u64)?;
        for figure in figures {
            match figure.placed(to_layer, self.layer.offset) {
                Err(reason) => self.notes.add(&format!("left out: {reason}"), source),
                Ok((shape, pose)) => {
                    self.push(shape, pose, figure.label.clone(), source.clone());
                    figure.change().inspect(|change| self.notes.add(change, source));
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, shape: Shape, pose: Pose, label: Arc<Label>, source: Source) {
        let body = Body::new(shape).with_pose(pose).fixed().with_tag(self.level.pieces.len() as u64);
        self.level.pieces.push(Piece { body, source, label, layer: self.layer.label.clone() });
    }
}
