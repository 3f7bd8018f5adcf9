//! What to take from a map.

/// What in a map is solid, and whether its tiles become grids.
///
/// A layer goes by its name or by its path, such as `cave/walls`, and a group stands for all that it holds. With no
/// layer named, every layer is taken as by [`with_layer`](Self::with_layer). Hidden layers and objects count.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Choice {
    pub(crate) layers: Vec<String>,
    pub(crate) whole_tiles: Vec<String>,
    pub(crate) objects_where: Vec<(String, String)>,
    pub(crate) grids: bool,
}

impl Choice {
    /// Returns the choice of every layer and object, with a body for each shape.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a layer's objects, or the collision shapes that its tiles have in their tileset.
    pub fn with_layer(mut self, name: impl Into<String>) -> Self {
        self.layers.push(name.into());
        self
    }

    /// Takes a layer with every tile solid all over. This wins over [`with_layer`](Self::with_layer).
    pub fn with_whole_tiles(mut self, layer: impl Into<String>) -> Self {
        self.whole_tiles.push(layer.into());
        self
    }

    /// Takes only objects whose `name`, `class` or custom property has this value. Tile layers are not affected.
    ///
    /// An object must meet every such condition.
    pub fn with_objects_where(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.objects_where.push((key.into(), value.into()));
        self
    }

    /// Makes one [`Tiles`](jostle::Tiles) grid of all the tiles in a layer that share a class and properties.
    ///
    /// Shapes that reach outside their cell stay bodies, with a note. The geometry is the same either way.
    pub fn with_grids(mut self, grids: bool) -> Self {
        self.grids = grids;
        self
    }
}
