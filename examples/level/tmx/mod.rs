//! Turns a Tiled map into fixed bodies, in Tiled's own coordinates: pixels, with y down.
//!
//! This folder stands alone, so copy it into your project. `docs/tools.md` lists the crates that it needs.

mod cells;
mod layers;
mod shapes;
mod source;
mod tiles;
mod transform;

use std::fmt;

use jostle::{Body, World};

pub use layers::convert;
#[allow(unused_imports, reason = "not every program has its maps in memory")]
pub use source::{read, read_with};

/// What in a map is solid.
///
/// A layer goes by its name or by its path, such as `cave/walls`, and a group stands for all that it holds. With no
/// layer named, all count as being in `layers`. Hidden layers and objects count like any other.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Layers whose tiles give the collision shapes drawn for them in the tileset.
    pub layers: Vec<String>,
    /// Layers whose tiles are solid all over. A layer in both lists is taken as whole.
    pub whole_tiles: Vec<String>,
    /// Keys and values that an object must all have. A key is `name`, `class` or a custom property.
    pub objects_with: Vec<(String, String)>,
}

/// The solid parts of a map.
#[derive(Debug, Default)]
pub struct Level {
    /// In the map's order.
    pub pieces: Vec<Piece>,
    /// One message for everything that was left out or changed on the way.
    pub notes: Vec<String>,
}

/// One fixed body, and where in the map it came from.
#[derive(Debug)]
#[allow(dead_code, reason = "not every program asks where a body came from")]
pub struct Piece {
    /// Its tag is its index in [`Level::pieces`].
    pub body: Body,
    /// The layer's path.
    pub layer: String,
    pub source: Source,
    /// The class of the object, or else of its tile.
    pub class: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Cell { column: i32, row: i32 },
    Object { id: u32, name: String },
}

impl Level {
    pub fn insert_into(&self, world: &mut World) -> Result<(), jostle::Error> {
        self.pieces.iter().try_for_each(|piece| world.insert(piece.body.clone()).map(drop))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell { column, row } => write!(f, "cell ({column}, {row})"),
            Self::Object { id, name } if name.is_empty() => write!(f, "object {id}"),
            Self::Object { id, name } => write!(f, "object {id} `{name}`"),
        }
    }
}

/// Why a map gave no level at all.
#[derive(Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
