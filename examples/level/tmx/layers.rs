//! Walks the layers, and converts what the chosen ones hold.

use std::collections::BTreeMap;

use jostle::Vec2;
use tiled::{Layer, LayerType, Map, Object, ObjectShape, Orientation, PropertyValue, Tile, TileLayer, Tileset};

use super::tiles::{self, Flips};
use super::transform::Transform;
use super::{Choice, Error, Level, Piece, Source, shapes};

/// How many of the cells or objects with one problem are named. The rest are counted.
const NAMED: usize = 5;

/// Converts the chosen layers. What cannot be converted is left out, and named in [`Level::notes`].
pub fn convert(map: &Map, choice: &Choice) -> Result<Level, Error> {
    if map.orientation != Orientation::Orthogonal {
        return Err(Error(format!("the map is {}; only orthogonal maps can be converted", map.orientation)));
    }
    let mut layers = Vec::new();
    map.layers().for_each(|layer| flatten(layer, None, &mut layers));
    let names = || choice.layers.iter().chain(&choice.whole_tiles);
    if let Some(unknown) = names().find(|name| !layers.iter().any(|layer| layer.names.contains(name))) {
        return Err(Error(format!("no layer is named `{unknown}`; the map has {}", list(layers.iter()))));
    }

    let (mut level, mut unchosen) = (Level::default(), Vec::new());
    for layer in layers.iter().filter(|layer| layer.layer.as_group_layer().is_none()) {
        let is_among = |names: &[String]| names.iter().any(|name| layer.names.contains(name));
        let whole = is_among(&choice.whole_tiles);
        if whole || is_among(&choice.layers) || names().next().is_none() {
            Converter { layer, whole, level: &mut level, problems: BTreeMap::new() }.run(choice);
        } else {
            unchosen.push(layer);
        }
    }
    if !unchosen.is_empty() {
        level.notes.push(format!("layers not chosen: {}", list(unchosen.into_iter())));
    }
    Ok(level)
}

/// A layer, with what it takes from the groups around it.
#[derive(Clone)]
struct Nested<'map> {
    layer: Layer<'map>,
    path: String,
    /// Every name and path that chooses it.
    names: Vec<String>,
    offset: Vec2,
    parallax: Vec2,
}

fn flatten<'map>(layer: Layer<'map>, group: Option<&Nested<'map>>, all: &mut Vec<Nested<'map>>) {
    let path = group.map_or(String::new(), |group| format!("{}/", group.path)) + &layer.name;
    let mut names = group.map_or(Vec::new(), |group| group.names.clone());
    names.extend([layer.name.clone(), path.clone()]);
    let offset = group.map_or(Vec2::ZERO, |group| group.offset) + Vec2::new(layer.offset_x, layer.offset_y);
    let parallax = group.map_or(Vec2::ONE, |group| group.parallax) * Vec2::new(layer.parallax_x, layer.parallax_y);
    let nested = Nested { layer, path, names, offset, parallax };
    all.push(nested.clone());
    if let Some(group) = layer.as_group_layer() {
        group.layers().for_each(|inner| flatten(inner, Some(&nested), all));
    }
}

fn list<'a>(layers: impl Iterator<Item = &'a Nested<'a>>) -> String {
    let paths: Vec<_> = layers.map(|layer| format!("`{}`", layer.path)).collect();
    if paths.is_empty() { "none".into() } else { paths.join(", ") }
}

/// Converts one layer.
struct Converter<'a> {
    layer: &'a Nested<'a>,
    whole: bool,
    level: &'a mut Level,
    /// Each message, and the cells or objects that it is about.
    problems: BTreeMap<String, Vec<Source>>,
}

impl Converter<'_> {
    fn run(mut self, choice: &Choice) {
        let Nested { layer, path, parallax, .. } = self.layer;
        match layer.layer_type() {
            LayerType::Tiles(cells) => self.cells(&cells),
            LayerType::Objects(objects) => objects.objects().for_each(|object| self.object(object, choice)),
            _ => return self.level.notes.push(format!("layer `{path}`: left out: an image has no shape")),
        }
        if *parallax != Vec2::ONE {
            self.level.notes.push(format!("layer `{path}`: its parallax of {parallax} is ignored"));
        }
        for (problem, mut sources) in self.problems {
            sources.dedup();
            let mut named = Vec::from_iter(sources.iter().take(NAMED).map(Source::to_string)).join(", ");
            if sources.len() > NAMED {
                named += &format!(" and {} more", sources.len() - NAMED);
            }
            self.level.notes.push(format!("layer `{path}`: {problem}: {named}"));
        }
    }

    fn cells(&mut self, layer: &TileLayer<'_>) {
        for (column, row, cell) in tiles::cells(layer) {
            let source = Source::Cell { column, row };
            let flips = Flips { horizontal: cell.flip_h, vertical: cell.flip_v, diagonal: cell.flip_d };
            match cell.get_tile() {
                None => self.missing_tile(cell.get_tileset(), cell.id(), &source),
                Some(tile) if !self.whole && !has_shapes(&tile) => {
                    self.note("left out: tiles with no collision shape, in a layer not taken as whole tiles", &source);
                }
                Some(tile) => {
                    let to_layer = tiles::in_cell(cell.map(), column, row, &tile, flips);
                    self.tile(&tile, to_layer, &source, &tile.user_type);
                }
            }
        }
    }

    fn object(&mut self, object: Object<'_>, choice: &Choice) {
        let source = Source::Object { id: object.id(), name: object.name.clone() };
        let tile = object.get_tile().and_then(|placed| placed.get_tile());
        let class = match &tile {
            Some(tile) if object.user_type.is_empty() => tile.user_type.as_str(),
            _ => &object.user_type,
        };
        let has = |key: &str, wanted: &str| match (object.properties.get(key), key) {
            (Some(value), _) => is(value, wanted),
            (None, "name") => object.name == wanted,
            (None, "class" | "type") => class == wanted,
            (None, _) => tile.as_ref().and_then(|tile| tile.properties.get(key)).is_some_and(|value| is(value, wanted)),
        };
        if let Some((key, value)) = choice.objects_with.iter().find(|(key, value)| !has(key, value)) {
            return self.note(&format!("left out: objects without {key}={value}"), &source);
        }
        match (object.get_tile(), &tile, &object.shape) {
            (Some(placed), None, _) => self.missing_tile(placed.get_tileset(), placed.id(), &source),
            (Some(placed), Some(tile), &ObjectShape::Rect { width, height }) => {
                let flips = Flips { horizontal: placed.flip_h, vertical: placed.flip_v, diagonal: placed.flip_d };
                let to_object = tiles::in_object(Vec2::new(width, height), tile, flips);
                self.tile(tile, to_object.then(shapes::placement(&object)), &source, class);
            }
            (_, _, shape) => self.add(shape, shapes::placement(&object), &source, class),
        }
    }

    /// Adds a tile's collision shapes, or else its whole box.
    fn tile(&mut self, tile: &Tile<'_>, to_layer: Transform, source: &Source, class: &str) {
        if self.whole || !has_shapes(tile) {
            let Vec2 { x: width, y: height } = tiles::image_size(tile);
            return self.add(&ObjectShape::Rect { width, height }, to_layer, source, class);
        }
        for part in tile.collision.iter().flat_map(|parts| parts.object_data()) {
            let class = if part.user_type.is_empty() { class } else { &part.user_type };
            self.add(&part.shape, shapes::placement(part).then(to_layer), source, class);
        }
    }

    fn add(&mut self, shape: &ObjectShape, to_layer: Transform, source: &Source, class: &str) {
        match shapes::convert(shape, to_layer.then(Transform::shift(self.layer.offset))) {
            Err(reason) => self.note(&format!("left out: {reason}"), source),
            Ok((body, change)) => {
                let (body, layer) = (body.with_tag(self.level.pieces.len() as u64), self.layer.path.clone());
                self.level.pieces.push(Piece { body, layer, source: source.clone(), class: class.into() });
                change.inspect(|change| self.note(change, source));
            }
        }
    }

    fn missing_tile(&mut self, tileset: &Tileset, id: u32, source: &Source) {
        self.note(&format!("left out: the tileset `{}` has no tile {id}", tileset.name), source);
    }

    fn note(&mut self, problem: &str, source: &Source) {
        self.problems.entry(problem.into()).or_default().push(source.clone());
    }
}

fn has_shapes(tile: &Tile<'_>) -> bool {
    tile.collision.as_ref().is_some_and(|parts| !parts.object_data().is_empty())
}

fn is(value: &PropertyValue, wanted: &str) -> bool {
    match value {
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text == wanted,
        PropertyValue::BoolValue(flag) => wanted.parse() == Ok(*flag),
        PropertyValue::IntValue(number) => wanted.parse() == Ok(*number),
        PropertyValue::FloatValue(number) => wanted.parse() == Ok(*number),
        PropertyValue::ObjectValue(id) => wanted.parse() == Ok(*id),
        PropertyValue::ColorValue(color) => wanted.parse() == Ok(*color),
        PropertyValue::ListValue(_) | PropertyValue::ClassValue { .. } => false,
    }
}
