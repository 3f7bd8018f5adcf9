//! Reads Tiled's files, as its "TMX Map Format" and "JSON Map Format" describe them.
//!
//! Either format is first parsed into a tree of TMX's elements, so that one reader gives both their meaning. What
//! collision does not need, such as terrain, animation and colors, is never looked at.

mod cells;
mod element;
mod files;
mod json;
mod layers;
mod objects;
mod properties;
mod tilesets;
mod xml;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jostle::Vec2;

use crate::error::Result;
use crate::limits::{self, Budget};
use crate::map::Map;
use crate::model::{Object, Tileset};
use element::Element;

type Files<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

struct Reader<'a> {
    files: Files<'a>,
    /// The files being read, each named by the one before it.
    open: Vec<PathBuf>,
    tilesets: BTreeMap<PathBuf, Arc<Tileset>>,
    templates: BTreeMap<PathBuf, Object>,
    bytes: Budget,
    cells: Budget,
}

pub fn map(path: &Path, files: Files<'_>) -> Result<Map> {
    let mut reader = Reader {
        files,
        open: Vec::new(),
        tilesets: BTreeMap::new(),
        templates: BTreeMap::new(),
        bytes: limits::BYTES,
        cells: limits::CELLS,
    };
    reader.file(path, "map", Reader::map)
}

impl Reader<'_> {
    fn map(&mut self, root: &Element) -> Result<Map> {
        match root.text_of("orientation") {
            Some("orthogonal") => {}
            Some(other @ ("isometric" | "oblique" | "staggered" | "hexagonal")) => {
                return Err(root.error(format!("the map is {other}; only orthogonal maps can be converted")));
            }
            _ => return Err(root.error("it is not a Tiled map, which has an `orientation` such as `orthogonal`")),
        }
        let mut map = Map {
            tile_size: Vec2::new(root.needs("tilewidth", Element::side)?, root.needs("tileheight", Element::side)?),
            size: [root.needs("width", Element::extent)?, root.needs("height", Element::extent)?],
            is_infinite: root.flag("infinite")?.unwrap_or(false),
            properties: properties::read(root)?,
            tilesets: self.tilesets(root)?,
            layers: Vec::new(),
        };
        self.layers(root, None, &mut map)?;
        Ok(map)
    }
}
