//! A grid of tiles as one shape.
//!
//! Its convex parts are numbered `cell * stride + part`, where `cell` is `row * columns + column` and no tile has more
//! than `stride` parts. So they are in the order of a compound's, and an edit renumbers none.

mod chunk;
mod palette;
mod quadtree;
mod search;
mod sweep;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{DVec2, Vec2};

use super::{Kind, Shape};
use crate::convex::Part;
use crate::error::{Error, MAX_LENGTH};
use crate::math::{DAabb, Transform};
use chunk::{SIDE, in_order};
use palette::{Border, Palette};
use quadtree::{Extent, Node};
pub(crate) use search::Region;

/// A column and a row.
type Cell = [u32; 2];

/// A grid whose cells are each empty or hold one shape of a palette. [`Shape::tiles`] makes a shape of it.
///
/// Cell `[0, 0]` runs from the origin to the cell size. Memory follows the filled cells, not the grid's size. A clone
/// takes constant time, and clones share the chunks of 32 by 32 cells that neither has edited.
///
/// ```
/// # use jostle_narrow::{Pose, Ray, Shape, Tiles, cast_ray};
/// let mut tiles = Tiles::new([2.0, 2.0], [100, 50], [Shape::rect([2.0, 2.0])?])?;
/// tiles.set([7, 1], Some(0))?;
///
/// let hit = cast_ray(&Shape::tiles(tiles), Pose::IDENTITY, Ray::new([0.0, 3.0], [1.0, 0.0])?).unwrap();
/// assert_eq!((hit.distance(), hit.part()), (14.0, 107));
/// # Ok::<(), jostle_narrow::Error>(())
/// ```
#[derive(Clone)]
pub struct Tiles {
    layout: Arc<Layout>,
    root: Option<Node>,
    /// The sum of the filled cells' hashes.
    digest: u64,
}

/// What no edit changes.
struct Layout {
    cell_size: Vec2,
    size: Cell,
    palette: Palette,
    /// The root covers `1 << root_bits` cells each way.
    root_bits: u32,
}

impl Layout {
    /// Not rounded to `f32`, which would leave gaps between neighbors.
    #[inline]
    fn center(&self, [column, row]: Cell) -> DVec2 {
        (DVec2::new(column.into(), row.into()) + 0.5) * self.cell_size.as_dvec2()
    }

    #[inline]
    fn number(&self, [column, row]: Cell) -> u32 {
        row * self.size[0] + column
    }

    #[inline]
    fn extent(&self, cell: Cell, tile: u16) -> Extent {
        let mesh = self.palette.mesh(tile);
        Extent { aabb: mesh.aabb.moved(self.center(cell)), widest_part: mesh.widest_part }
    }

    #[inline]
    fn part(&self, cell: Cell, tile: u16, nth: u32, transform: Transform) -> Part<'_> {
        let mut part = self.palette.mesh(tile).part(nth, Transform::at(self.center(cell)));
        part.transform = transform.then(part.transform);
        part.number = self.number(cell);
        part.index = part.number * self.palette.stride + nth;
        part
    }
}

impl Tiles {
    /// The most shapes in a palette.
    pub const MAX_PALETTE: usize = 1 << 16;
    /// The most cells, each counted as often as the palette's most divided shape has convex parts.
    pub const MAX_CELLS: usize = u32::MAX as usize;

    /// Returns a grid of `[columns, rows]` empty cells. Either count may be 0.
    ///
    /// Each shape of the palette has its origin at a cell's center, must fit in a cell, and may not be a tile grid.
    pub fn new(
        cell_size: impl Into<Vec2>,
        size: [u32; 2],
        palette: impl IntoIterator<Item = Shape>,
    ) -> Result<Self, Error> {
        let cell_size = cell_size.into();
        let suits =
            |side: f32, count: u32| side > 0.0 && f64::from(side) * f64::from(count.max(1)) <= MAX_LENGTH.into();
        if !(suits(cell_size.x, size[0]) && suits(cell_size.y, size[1])) {
            return Err(Error::InvalidCellSize { value: cell_size, size });
        }
        let palette = Palette::new(palette, cell_size)?;
        let limit = Self::MAX_CELLS / palette.stride as usize;
        if u64::from(size[0]) * u64::from(size[1]) > limit as u64 {
            return Err(Error::TooMany { shape: "tile grid", items: "cells", limit });
        }
        let root_bits = u64::from(size[0].max(size[1]).max(SIDE)).next_power_of_two().ilog2();
        Ok(Self { layout: Arc::new(Layout { cell_size, size, palette, root_bits }), root: None, digest: 0 })
    }

    /// Puts the palette's shape of this index in a cell, or with `None` empties it.
    pub fn set(&mut self, cell: [u32; 2], tile: Option<u16>) -> Result<(), Error> {
        if !self.has_cell(cell) {
            return Err(Error::NoSuchCell { cell, size: self.size() });
        }
        if let Some(tile) = tile.filter(|&tile| usize::from(tile) >= self.palette().len()) {
            return Err(Error::NoSuchTile { tile, count: self.palette().len() });
        }
        let old = self.get(cell);
        if old != tile {
            Node::set(&mut self.root, self.layout.root_bits, cell, tile, &self.layout);
            let hash = |tile: Option<u16>| tile.map_or(0, |tile| hash(self.layout.number(cell), tile));
            self.digest = self.digest.wrapping_sub(hash(old)).wrapping_add(hash(tile));
        }
        Ok(())
    }

    /// Returns the index in the palette of what a cell holds, or `None` if it is empty or outside the grid.
    #[inline]
    pub fn get(&self, cell: [u32; 2]) -> Option<u16> {
        self.root.as_ref().filter(|_| self.has_cell(cell))?.get(self.layout.root_bits, cell)
    }

    /// Returns whether every cell is empty.
    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    /// Yields each filled cell and what it holds, by row and then by column.
    pub fn iter(&self) -> impl Iterator<Item = ([u32; 2], u16)> {
        let mut rows = Vec::new();
        self.each_chunk([0; 2], [u32::MAX; 2], |[left, bottom], chunk| {
            rows.extend(in_order(chunk.filled_rows(), 1.0).map(|row| (bottom + row, left, chunk)));
            true
        });
        rows.sort_unstable_by_key(|&(row, left, _)| (row, left));
        rows.into_iter().flat_map(|(row, left, chunk)| {
            chunk.in_row(row % SIDE, u32::MAX).map(move |(column, tile)| ([left + column, row], tile))
        })
    }

    /// Returns the width and height of a cell.
    pub fn cell_size(&self) -> Vec2 {
        self.layout.cell_size
    }

    /// Returns the numbers of columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.layout.size
    }

    /// Returns the palette as it was given.
    pub fn palette(&self) -> &[Shape] {
        &self.layout.palette.given
    }

    /// Returns where a cell's shape has its origin, to the nearest `f32`.
    pub fn center(&self, cell: [u32; 2]) -> Vec2 {
        self.layout.center(cell).as_vec2()
    }

    #[inline]
    fn has_cell(&self, [column, row]: Cell) -> bool {
        column < self.layout.size[0] && row < self.layout.size[1]
    }

    /// Returns the box around the tiles, or the origin if there are none.
    pub(crate) fn aabb(&self) -> DAabb {
        self.root.as_ref().map_or(DAabb::around([DVec2::ZERO]), |root| root.extent().aabb)
    }

    /// Returns a distance from the origin that the tiles stay within.
    pub(crate) fn radius(&self) -> f64 {
        let aabb = self.aabb();
        (aabb.center().abs() + aabb.half()).length()
    }

    pub(crate) fn widest_part(&self) -> f64 {
        self.root.as_ref().map_or(0.0, |root| root.extent().widest_part)
    }

    /// Returns a part's cell, its tile, and its place among that tile's parts.
    fn locate(&self, index: u32) -> Option<(Cell, u16, u32)> {
        let stride = self.layout.palette.stride;
        let number = index / stride;
        let cell = [number % self.layout.size[0], number / self.layout.size[0]];
        Some((cell, self.get(cell)?, index % stride))
    }

    /// Returns which concave polygon a part was cut from.
    pub(crate) fn outline_of(&self, index: u32) -> Option<u32> {
        let (_, tile, nth) = self.locate(index)?;
        Some(index - nth + self.layout.palette.mesh(tile).outline_of(nth)?)
    }

    /// Returns whether an edge is a seam within its tile, or with the tile in the next cell.
    pub(crate) fn is_seam(&self, index: u32, edge: usize) -> bool {
        let Some((cell, tile, nth)) = self.locate(index) else { return false };
        let palette = &self.layout.palette;
        let Ok(at) = palette.borders(tile).binary_search_by_key(&(nth, edge), |border| border.edge) else {
            return palette.mesh(tile).is_seam(nth, edge);
        };
        let Border { outward, ends: [from, to], .. } = palette.borders(tile)[at];
        let meets = |other: &Border| other.outward == outward.map(|step| -step) && other.ends == [to, from];
        let next = [0, 1].map(|axis| cell[axis].wrapping_add_signed(outward[axis]));
        self.get(next).is_some_and(|other| palette.borders(other).iter().any(meets))
    }

    /// Knows the joints within one tile.
    pub(crate) fn beyond_joint(&self, index: u32, end: usize) -> Option<Vec2> {
        let (_, tile, nth) = self.locate(index)?;
        self.layout.palette.mesh(tile).beyond_joint(nth, end)
    }

    pub(crate) fn each_part<'a>(&'a self, transform: Transform, mut visit: impl FnMut(Part<'a>)) {
        self.each_in([0; 2], [u32::MAX; 2], |cell, tile| {
            let count = self.layout.palette.mesh(tile).part_count() as u32;
            (0..count).for_each(|nth| visit(self.layout.part(cell, tile, nth, transform)));
            true
        });
    }
}

/// The finalizer of SplitMix64.
fn hash(cell: u32, tile: u16) -> u64 {
    let bits = (u64::from(cell) << 16 | u64::from(tile)).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Returns a hash of what the cells hold, in constant time. It does not depend on the order of the edits.
pub fn tiles_digest(tiles: &Tiles) -> u64 {
    tiles.digest
}

/// Returns a shape's tile grid for editing, which no clone of the shape sees.
pub fn tiles_mut(shape: &mut Shape) -> Option<&mut Tiles> {
    if let Kind::Tiles(tiles) = &mut shape.0 { Some(Arc::make_mut(tiles)) } else { None }
}

impl Shape {
    /// Returns a tile grid as one shape, which answers as a compound of its tiles would. An empty one meets nothing.
    pub fn tiles(tiles: Tiles) -> Self {
        Self(Kind::Tiles(Arc::new(tiles)))
    }
}

/// Grids are equal if their sizes, palettes and cells are.
impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        let have_one_layout = || {
            Arc::ptr_eq(&self.layout, &other.layout)
                || (self.cell_size(), self.size(), self.palette()) == (other.cell_size(), other.size(), other.palette())
        };
        self.digest == other.digest && have_one_layout() && self.root == other.root
    }
}

impl fmt::Debug for Tiles {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Tiles");
        fields.field("cell_size", &self.cell_size()).field("size", &self.size()).field("palette", &self.palette());
        fields.field("cells", &fmt::from_fn(|formatter| formatter.debug_map().entries(self.iter()).finish())).finish()
    }
}
