//! What collision needs of a map, whichever format it came in. Lengths are pixels, with y down.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::Vec2;

use crate::property::Properties;

/// What a game tells one object or tile from another by.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub class: Arc<str>,
    pub properties: Properties,
}

impl Label {
    /// Fills in what this one does not set.
    pub fn or(&self, inherited: &Self) -> Self {
        let class = if self.class.is_empty() { &inherited.class } else { &self.class };
        Self { class: class.clone(), properties: self.properties.or(&inherited.properties) }
    }
}

/// A layer, with what it takes from the groups around it.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub label: Arc<LayerLabel>,
    /// The index of the group that holds it.
    pub group: Option<usize>,
    pub offset: Vec2,
    pub parallax: Vec2,
    pub content: Content,
}

#[derive(Debug, PartialEq)]
pub struct LayerLabel {
    pub path: String,
    pub properties: Properties,
}

#[derive(Clone, Debug)]
pub enum Content {
    Tiles(TileLayer),
    Objects(Vec<Object>),
    /// A tile layer with no data.
    Nothing,
    Image,
    Group,
}

#[derive(Clone, Debug)]
pub struct TileLayer {
    pub area: Area,
    /// Those that hold a tile, row by row.
    pub cells: Vec<Cell>,
}

/// Columns and rows, from `min` up to but not including `max`. None is beyond ±2e9.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Area {
    pub fn join(self, other: Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].min(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].max(other.max[axis]));
        Self { min, max }
    }

    pub fn size(self) -> [u32; 2] {
        [0, 1].map(|axis| self.max[axis].abs_diff(self.min[axis]))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub column: i32,
    pub row: i32,
    pub gid: Gid,
}

/// A tile's number within one map or template, under four flags. See "Global Tile IDs" in Tiled's reference.
#[derive(Clone, Copy, Debug)]
pub struct Gid(pub u32);

impl Gid {
    /// The fourth flag turns hexagons. Tiled keeps it when a map's orientation changes, so any map may have it.
    pub fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    pub fn flips(self) -> Flips {
        let is_set = |bit: u32| self.0 >> bit & 1 == 1;
        Flips { horizontal: is_set(31), vertical: is_set(30), diagonal: is_set(29) }
    }
}

/// The diagonal flip swaps x and y, and comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
}

/// The tilesets of a map or a template, by their first global ids.
#[derive(Clone, Debug, Default)]
pub struct Tilesets(pub BTreeMap<u32, Arc<Tileset>>);

impl Tilesets {
    /// Returns the tileset with the largest first id that is not above this one, and the tile's id within it.
    pub fn find(&self, gid: Gid) -> Option<(&Arc<Tileset>, u32)> {
        let (first, tileset) = self.0.range(..=gid.number()).next_back()?;
        Some((tileset, gid.number() - first))
    }
}

#[derive(Debug)]
pub struct Tileset {
    pub name: String,
    /// How many tiles are cut from its one image. A collection of images has none.
    pub count: u32,
    /// What each of those is, unless it is described.
    pub plain: Tile,
    pub described: BTreeMap<u32, Tile>,
    pub offset: Vec2,
    /// The point of a tile object that its position names, as shares of its size from the left and from the bottom.
    pub anchor: Vec2,
    pub fills_cell: bool,
    pub keeps_aspect: bool,
    /// The size of the diamond in which collision shapes are drawn, if they are isometric.
    pub isometric_grid: Option<Vec2>,
}

impl Tileset {
    pub fn tile(&self, id: u32) -> Option<&Tile> {
        self.described.get(&id).or((id < self.count).then_some(&self.plain))
    }
}

#[derive(Debug)]
pub struct Tile {
    pub label: Label,
    /// That of its image, in which its collision shapes are drawn. A file need not give it.
    pub size: Option<Vec2>,
    pub shapes: Vec<Object>,
}

/// An object, with what it takes from its template.
#[derive(Clone, Debug, Default)]
pub struct Object {
    pub id: u32,
    pub name: Arc<str>,
    pub label: Label,
    pub position: Vec2,
    pub size: Vec2,
    /// Clockwise, about the position.
    pub degrees: f32,
    pub outline: Outline,
    /// It takes the outline's place.
    pub tile: Option<PlacedTile>,
}

#[derive(Clone, Debug)]
pub struct PlacedTile {
    pub tileset: Arc<Tileset>,
    pub id: u32,
    pub flips: Flips,
}

#[derive(Clone, Debug, Default)]
pub enum Outline {
    #[default]
    Rect,
    Ellipse,
    Capsule,
    Point,
    Polygon(Arc<[Vec2]>),
    Polyline(Arc<[Vec2]>),
    Text,
}
