//! Where Tiled draws a tile, in a cell or as an object.

use jostle::Vec2;
use tiled::{ChunkData, FillMode, LayerTile, Map, ObjectAlignment, Tile, TileLayer, TileRenderSize};

use super::transform::Transform;

#[derive(Clone, Copy)]
pub struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
}

/// Returns the cells that hold a tile, row by row.
pub fn cells<'map>(layer: &TileLayer<'map>) -> Vec<(i32, i32, LayerTile<'map>)> {
    let areas = match layer {
        TileLayer::Finite(layer) => vec![[0, 0, layer.width() as i32, layer.height() as i32]],
        TileLayer::Infinite(layer) => {
            let (width, height) = (ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
            layer.chunks().map(|((x, y), _)| [x * width, y * height, width, height]).collect()
        }
    };
    let mut cells = Vec::new();
    for [left, top, width, height] in areas {
        for row in top..top + height {
            cells.extend((left..left + width).filter_map(|column| Some((column, row, layer.get_tile(column, row)?))));
        }
    }
    // Chunks come in hash order, which would give the bodies other ids on every run.
    cells.sort_by_key(|&(column, row, _)| (row, column));
    cells
}

/// Returns the size of the tile's image, in which its collision shapes are drawn.
pub fn image_size(tile: &Tile<'_>) -> Vec2 {
    match tile.image_rect {
        Some(rect) => Vec2::new(rect.width as f32, rect.height as f32),
        None => Vec2::new(tile.tileset().tile_width as f32, tile.tileset().tile_height as f32),
    }
}

/// Takes the tile's image to its layer. An image of another size than the cell stands on the cell's lower left corner.
pub fn in_cell(map: &Map, column: i32, row: i32, tile: &Tile<'_>, flips: Flips) -> Transform {
    let grid = Vec2::new(map.tile_width as f32, map.tile_height as f32);
    let size = match tile.tileset().tile_render_size {
        TileRenderSize::Tile => image_size(tile),
        TileRenderSize::Grid => grid,
    };
    standing(tile, size, flips).then(Transform::shift(grid * Vec2::new(column as f32, (row + 1) as f32)))
}

/// Takes the tile's image to an object of this size, before the object is turned and moved.
pub fn in_object(size: Vec2, tile: &Tile<'_>, flips: Flips) -> Transform {
    // Old maps leave the size out.
    let size = Vec2::select(size.cmpeq(Vec2::ZERO), image_size(tile), size);
    let (from_left, from_bottom) = match tile.tileset().object_alignment {
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => (0.0, 0.0),
        ObjectAlignment::Bottom => (0.5, 0.0),
        ObjectAlignment::BottomRight => (1.0, 0.0),
        ObjectAlignment::Left => (0.0, 0.5),
        ObjectAlignment::Center => (0.5, 0.5),
        ObjectAlignment::Right => (1.0, 0.5),
        ObjectAlignment::TopLeft => (0.0, 1.0),
        ObjectAlignment::Top => (0.5, 1.0),
        ObjectAlignment::TopRight => (1.0, 1.0),
    };
    standing(tile, size, flips).then(Transform::shift(size * Vec2::new(-from_left, from_bottom)))
}

/// Fits the tile's image in a box of this size, flips it, and puts the box's lower left corner at the origin.
fn standing(tile: &Tile<'_>, size: Vec2, flips: Flips) -> Transform {
    let (tileset, image) = (tile.tileset(), image_size(tile));
    let scale = match tileset.fill_mode {
        FillMode::Stretch => size / image,
        FillMode::PreserveAspectFit => Vec2::splat((size / image).min_element()),
    };
    let (swap, size) =
        if flips.diagonal { (Transform::SWAP_AXES, Vec2::new(size.y, size.x)) } else { (Transform::IDENTITY, size) };
    let mirror = [flips.horizontal, flips.vertical].map(|flipped| if flipped { -1.0 } else { 1.0 });
    let offset = Vec2::new(tileset.offset_x as f32, tileset.offset_y as f32) * scale;
    Transform::shift(image * -0.5)
        .then(Transform::stretch(scale))
        .then(swap)
        .then(Transform::stretch(mirror.into()))
        .then(Transform::shift(size * Vec2::new(0.5, -0.5) + offset))
}
