//! A map that has been read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use jostle::Vec2;

use crate::model::{Area, Content, Layer, Tilesets};
use crate::property::Properties;
use crate::{Choice, Error, Level, Property, convert, limits, read};

/// The side of an infinite map's chunks in Tiled's memory, whatever their size in the file.
const CHUNK: i32 = 16;

/// An orthogonal Tiled map, with its tilesets and templates.
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) tile_size: Vec2,
    pub(crate) size: [i32; 2],
    pub(crate) is_infinite: bool,
    pub(crate) properties: Properties,
    pub(crate) tilesets: Tilesets,
    /// In the file's order, with each group before what it holds.
    pub(crate) layers: Vec<Layer>,
}

impl Map {
    /// Reads a map and the tilesets and templates that it names, each in XML or JSON. Images are not needed.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(path, |path| {
            let mut bytes = Vec::new();
            File::open(path)?.take(limits::BYTES.limit() + 1).read_to_end(&mut bytes)?;
            Ok(bytes)
        })
    }

    /// Does the same with files from anywhere, such as an archive.
    ///
    /// `files` is asked once for each, by a path that starts from the map's own, with `..` resolved. A map may name any
    /// path, so this is also how to keep a stranger's map within one folder.
    pub fn load_with(
        path: impl AsRef<Path>,
        mut files: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        read::map(path.as_ref(), &mut files)
    }

    /// Converts the chosen layers. What cannot be converted is left out, and named in [`Level::notes`].
    ///
    /// It fails if the choice names a layer that the map lacks, or the level would pass a limit.
    pub fn level(&self, choice: &Choice) -> Result<Level, Error> {
        convert::level(self, choice)
    }

    /// Returns the width and height of a cell, in pixels.
    pub fn tile_size(&self) -> Vec2 {
        self.tile_size
    }

    /// Returns the top left and bottom right corners, in pixels. An infinite map is as large as its chunks.
    pub fn corners(&self) -> [Vec2; 2] {
        let areas = self.layers.iter().filter_map(|layer| match &layer.content {
            Content::Tiles(tiles) if self.is_infinite => Some(tiles.area),
            _ => None,
        });
        let cells = match areas.reduce(Area::join) {
            None => [[0, 0], self.size],
            Some(Area { min, max }) => {
                [min, max.map(|end| end + CHUNK - 1)].map(|cell| cell.map(|at| at.div_euclid(CHUNK) * CHUNK))
            }
        };
        cells.map(|[column, row]| Vec2::new(column as f32, row as f32) * self.tile_size)
    }

    /// Returns one of the map's own custom properties.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.get(name)
    }
}
