//! What a map becomes.

use std::fmt;
use std::sync::Arc;

use jostle::{Body, BodyId, World};

use crate::error::brief;
use crate::model::{Label, LayerLabel};
use crate::property::Property;

/// The solid parts of a map, as fixed bodies.
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) notes: Vec<String>,
}

impl Level {
    /// Returns the bodies, layer by layer: objects in the map's order, and cells row by row before the layer's grids.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Returns one message for each kind of thing that was left out or changed, with the cells or objects concerned.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Inserts every piece's body, and returns the ids in the same order. Only a world that is full refuses one.
    pub fn insert_into(&self, world: &mut World) -> Result<Vec<BodyId>, jostle::Error> {
        self.pieces.iter().map(|piece| world.insert(piece.body.clone())).collect()
    }
}

/// One fixed body, and what the map says about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub(crate) body: Body,
    pub(crate) source: Source,
    pub(crate) label: Arc<Label>,
    pub(crate) layer: Arc<LayerLabel>,
}

impl Piece {
    /// Returns the body. Its tag is this piece's index in [`Level::pieces`].
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Returns the cell, object or grid that it came from. A tile with several shapes is the source of several pieces.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Returns the layer's path: the names of its groups and its own, joined by `/`.
    pub fn layer(&self) -> &str {
        &self.layer.path
    }

    /// Returns the object's name, or else its template's. It is empty for a cell or a grid.
    pub fn name(&self) -> &str {
        self.source.name()
    }

    /// Returns the class of the collision shape, the object, its template or its tile: the first that is not empty.
    pub fn class(&self) -> &str {
        &self.label.class
    }

    /// Returns a custom property, which is looked for in the same order as the [`class`](Self::class).
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.label.properties.get(name)
    }

    /// Yields every name that has a [`property`](Self::property), in order, with its value.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.label.properties.iter()
    }

    /// Returns a custom property of the layer, or else of the nearest group around it that has one.
    pub fn layer_property(&self, name: &str) -> Option<&Property> {
        self.layer.properties.get(name)
    }
}

/// Where in its layer a piece came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// One cell of a tile layer.
    Cell {
        /// Counted from the map's origin, and negative only in an infinite map.
        column: i32,
        /// Counted downward.
        row: i32,
    },
    /// A grid as large as its tile layer.
    Grid {
        /// The map's column for the grid's cell `[0, 0]`. It is 0 unless the map is infinite.
        column: i32,
        /// The map's row for that cell.
        row: i32,
    },
    /// An object.
    Object {
        /// Its id in the map, which is what a property of the type `object` holds.
        id: u32,
        /// Its name, or else its template's.
        name: Arc<str>,
    },
}

impl Source {
    fn name(&self) -> &str {
        if let Self::Object { name, .. } = self { name } else { "" }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell { column, row } => write!(f, "cell ({column}, {row})"),
            Self::Grid { column, row } => write!(f, "grid from cell ({column}, {row})"),
            Self::Object { id, name } if name.is_empty() => write!(f, "object {id}"),
            Self::Object { id, name } => write!(f, "object {id} `{}`", brief(name)),
        }
    }
}
