//! Where Tiled draws an object, a tile and a tile's collision shapes, after `CellRenderer` in its `maprenderer.cpp`.

use jostle::Vec2;

use super::transform::Transform;
use crate::model::{Flips, Object, Tileset};

/// A tile's image, as one cell or object shows it.
#[derive(Clone, Copy)]
pub struct Image<'a> {
    pub tileset: &'a Tileset,
    pub size: Vec2,
    pub flips: Flips,
}

/// Takes an object's own coordinates to those of its layer.
pub fn of_object(object: &Object) -> Transform {
    Transform::turn(object.degrees).then(Transform::shift(object.position))
}

/// Moves from a cell's lower left corner, on which its tile stands, to the layer.
pub fn of_cell(cell_size: Vec2, column: i32, row: i32) -> Transform {
    Transform::shift(cell_size * Vec2::new(column as f32, (row + 1) as f32))
}

impl Image<'_> {
    /// Takes a collision shape's own coordinates to the image.
    pub fn of_shape(self, shape: &Object) -> Transform {
        let Some(grid) = self.tileset.isometric_grid else { return of_object(shape) };
        // The grid is a diamond at the image's lower left, and each of its sides counts as long as the grid is high.
        let x = Vec2::new(0.5 * grid.x / grid.y, 0.5);
        let project = Transform { x, y: Vec2::new(-x.x, x.y), origin: Vec2::ZERO };
        let top = Vec2::new(0.5 * grid.x, self.size.y - grid.y);
        // It turns on the screen, after the projection.
        project.then(Transform::turn(shape.degrees)).then(Transform::shift(top + project.vector(shape.position)))
    }

    /// Takes the image to a cell whose lower left corner is the origin.
    pub fn in_cell(self, cell_size: Vec2) -> Transform {
        self.standing(if self.tileset.fills_cell { cell_size } else { self.size })
    }

    /// Takes the image to an object of this size, before the object is turned and moved.
    pub fn in_object(self, size: Vec2) -> Transform {
        // Old maps leave the size out.
        let size = Vec2::select(size.cmpeq(Vec2::ZERO), self.size, size);
        self.standing(size).then(Transform::shift(size * self.tileset.anchor * Vec2::new(-1.0, 1.0)))
    }

    /// Fits the image in a box of this size, flips it, and puts the box's lower left corner at the origin.
    fn standing(self, size: Vec2) -> Transform {
        let stretch = size / self.size;
        let scale = if self.tileset.keeps_aspect { Vec2::splat(stretch.min_element()) } else { stretch };
        let swap = if self.flips.diagonal { Transform::SWAP_AXES } else { Transform::IDENTITY };
        let mirror = [self.flips.horizontal, self.flips.vertical].map(|flipped| if flipped { -1.0 } else { 1.0 });
        let center = swap.vector(size) * Vec2::new(0.5, -0.5) + self.tileset.offset * scale;
        Transform::shift(self.size * -0.5)
            .then(Transform::stretch(scale))
            .then(swap)
            .then(Transform::stretch(mirror.into()))
            .then(Transform::shift(center))
    }
}
