//! Reads tilesets.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::Vec2;

use super::element::Element;
use super::{Reader, properties};
use crate::error::Result;
use crate::model::{Label, Tile, Tileset, Tilesets};

impl Reader<'_> {
    /// Reads those of a map or a template.
    pub(super) fn tilesets(&mut self, owner: &Element) -> Result<Tilesets> {
        let mut tilesets = Tilesets::default();
        for element in owner.all("tileset") {
            let first = element.needs("firstgid", Element::id)?;
            if first == 0 {
                return Err(element.refuse("firstgid", "is the number of an empty cell; tiles start at 1"));
            }
            let tileset = match element.word("source") {
                Some(source) => self.tileset_file(source).map_err(|error| element.error(error))?,
                None => Arc::new(self.tileset(element)?),
            };
            // An empty tileset shares its first id with the next.
            tilesets.0.insert(first, tileset);
        }
        Ok(tilesets)
    }

    fn tileset_file(&mut self, source: &str) -> Result<Arc<Tileset>> {
        let path = self.resolve(source);
        if let Some(known) = self.tilesets.get(&path) {
            return Ok(known.clone());
        }
        let tileset = Arc::new(self.file(&path, "tileset", Self::tileset)?);
        self.tilesets.insert(path, tileset.clone());
        Ok(tileset)
    }

    fn tileset(&mut self, element: &Element) -> Result<Tileset> {
        let tile_size = [element.needs("tilewidth", Element::extent)?, element.needs("tileheight", Element::extent)?];
        let size = positive(Vec2::from(tile_size.map(|side| side as f32)));
        let mut described = BTreeMap::new();
        for tile in element.all("tile") {
            described.insert(tile.needs("id", Element::id)?, self.tile(tile, size)?);
        }
        let offset = element.child("tileoffset").map_or(Ok(Vec2::ZERO), |offset| offset.vector(["x", "y"], 0.0))?;
        let grid = element.child("grid").filter(|grid| grid.text_of("orientation") == Some("isometric"));
        let grid_size = grid.map(|grid| grid.vector(["width", "height"], 0.0)).transpose()?;
        Ok(Tileset {
            name: element.text_of("name").unwrap_or_default().into(),
            count: element.child("image").map_or(Ok(0), |image| count(element, image, tile_size))?,
            plain: Tile { label: Label::default(), size, shapes: Vec::new() },
            described,
            offset,
            anchor: anchor(element)?,
            fills_cell: is_second(element, "tilerendersize", ["tile", "grid"])?,
            keeps_aspect: is_second(element, "fillmode", ["stretch", "preserve-aspect-fit"])?,
            isometric_grid: grid_size.and_then(|given| positive(given).or(size)),
        })
    }

    fn tile(&mut self, element: &Element, size_in_sheet: Option<Vec2>) -> Result<Tile> {
        let size = match element.child("image") {
            // The tile's own width and height cut a part from its image.
            Some(image) => {
                let side = |name| Ok(element.number(name)?.or(image.number(name)?).unwrap_or(0.0));
                positive(Vec2::new(side("width")?, side("height")?))
            }
            None => size_in_sheet,
        };
        let mut shapes = Vec::new();
        for object in element.all("objectgroup").flat_map(|group| group.all("object")) {
            let nested = || object.error("a tile's collision shape is itself a tile");
            if object.id("gid")?.is_some_and(|gid| gid != 0) {
                return Err(nested());
            }
            let shape = self.object(object, &Tilesets::default())?;
            if shape.tile.is_some() {
                return Err(nested());
            }
            shapes.push(shape);
        }
        Ok(Tile { label: properties::label(element)?, size, shapes })
    }
}

/// Returns how many tiles are cut from an image. Before Tiled 0.13, only the image's size told.
fn count(tileset: &Element, image: &Element, tile_size: [i32; 2]) -> Result<u32> {
    if let Some(count) = tileset.id("tilecount")?.filter(|count| *count > 0) {
        return Ok(count);
    }
    let margin = i64::from(tileset.extent("margin")?.unwrap_or(0));
    let spacing = i64::from(tileset.extent("spacing")?.unwrap_or(0));
    let across = |name, side: i32| {
        let length = image.extent(name)?.filter(|length| *length > 0);
        Ok(length
            .and_then(|length| (i64::from(length) - margin + spacing).max(0).checked_div(i64::from(side) + spacing)))
    };
    Ok(match [across("width", tile_size[0])?, across("height", tile_size[1])?] {
        [Some(columns), Some(rows)] => (columns * rows).try_into().unwrap_or(u32::MAX),
        // Only the image itself could say which tiles it lacks.
        _ => u32::MAX,
    })
}

fn anchor(tileset: &Element) -> Result<Vec2> {
    let anchor = tileset.parsed("objectalignment", "one of Tiled's alignments", |word| match word {
        "" | "unspecified" | "bottomleft" => Some([0.0, 0.0]),
        "bottom" => Some([0.5, 0.0]),
        "bottomright" => Some([1.0, 0.0]),
        "left" => Some([0.0, 0.5]),
        "center" => Some([0.5, 0.5]),
        "right" => Some([1.0, 0.5]),
        "topleft" => Some([0.0, 1.0]),
        "top" => Some([0.5, 1.0]),
        "topright" => Some([1.0, 1.0]),
        _ => None,
    });
    Ok(anchor?.unwrap_or_default().into())
}

/// Reads an attribute that is one of two words, of which the first is the default.
fn is_second(element: &Element, name: &str, [first, second]: [&str; 2]) -> Result<bool> {
    match element.word(name).unwrap_or(first) {
        word if word == first || word == second => Ok(word == second),
        _ => Err(element.refuse(name, &format!("is neither `{first}` nor `{second}`"))),
    }
}

pub fn positive(size: Vec2) -> Option<Vec2> {
    (size.min_element() > 0.0).then_some(size)
}
