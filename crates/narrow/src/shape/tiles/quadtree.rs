//! A persistent region quadtree of chunks. An edit copies the shared nodes on its path, and an empty region has no node.

use alloc::sync::Arc;

use super::chunk::{Chunk, SIDE};
use super::{Cell, Layout};
use crate::math::{DAabb, most};

/// What a mesh of the tiles below a node would measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub aabb: DAabb,
    pub widest_part: f64,
}

impl Default for Extent {
    fn default() -> Self {
        Self { aabb: DAabb::EMPTY, widest_part: 0.0 }
    }
}

impl Extent {
    #[inline]
    fn join(self, other: Self) -> Self {
        Self { aabb: self.aabb.join(other.aabb), widest_part: most(self.widest_part, other.widest_part) }
    }
}

/// A square of cells, at least one of them filled. Methods are told that it is `1 << bits` cells each way.
#[derive(Clone)]
pub enum Node {
    Branch(Arc<(Extent, [Option<Node>; 4])>),
    Leaf(Arc<(Extent, Chunk)>),
}

/// Returns which quarter of a square holds a cell. Bit 0 is for the right half, and bit 1 for the upper.
#[inline]
pub fn quarter_of([column, row]: Cell, bits: u32) -> usize {
    (column >> (bits - 1) & 1 | (row >> (bits - 1) & 1) << 1) as usize
}

/// Returns the first cell of a quarter.
#[inline]
pub fn corner_of(quarter: usize, [left, bottom]: Cell, bits: u32) -> Cell {
    [left | (quarter as u32 & 1) << (bits - 1), bottom | (quarter as u32 >> 1) << (bits - 1)]
}

impl Node {
    #[inline]
    pub fn extent(&self) -> &Extent {
        match self {
            Self::Branch(branch) => &branch.0,
            Self::Leaf(leaf) => &leaf.0,
        }
    }

    #[inline]
    pub fn get(&self, mut bits: u32, cell: Cell) -> Option<u16> {
        let mut node = self;
        loop {
            match node {
                Self::Branch(branch) => node = branch.1[quarter_of(cell, bits)].as_ref()?,
                Self::Leaf(leaf) => return leaf.1.get(cell.map(|axis| axis % SIDE)),
            }
            bits -= 1;
        }
    }

    pub fn set(place: &mut Option<Self>, bits: u32, cell: Cell, tile: Option<u16>, layout: &Layout) {
        let empty = || if bits > SIDE.ilog2() { Self::Branch(Arc::default()) } else { Self::Leaf(Arc::default()) };
        let node = place.get_or_insert_with(empty);
        match node {
            Self::Branch(branch) => {
                let (extent, quarters) = Arc::make_mut(branch);
                Self::set(&mut quarters[quarter_of(cell, bits)], bits - 1, cell, tile, layout);
                *extent = quarters.iter().flatten().fold(Extent::default(), |all, node| all.join(*node.extent()));
            }
            Self::Leaf(leaf) => {
                let (extent, chunk) = Arc::make_mut(leaf);
                let old = chunk.set(cell.map(|axis| axis % SIDE), tile);
                let has_shrunk = old.is_some_and(|old| {
                    let DAabb { min, max } = layout.extent(cell, old).aabb;
                    let was_inside = min.cmpgt(extent.aabb.min).all() && max.cmplt(extent.aabb.max).all();
                    !(was_inside && chunk.tiles().contains(&old))
                });
                if has_shrunk {
                    *extent = measure(chunk, cell.map(|axis| axis - axis % SIDE), layout);
                } else if let Some(tile) = tile {
                    *extent = extent.join(layout.extent(cell, tile));
                }
            }
        }
        if node.extent().aabb == DAabb::EMPTY {
            *place = None;
        }
    }
}

fn measure(chunk: &Chunk, [left, bottom]: Cell, layout: &Layout) -> Extent {
    let mut extent = Extent::default();
    for row in 0..SIDE {
        for (column, tile) in chunk.in_row(row, u32::MAX) {
            extent = extent.join(layout.extent([left + column, bottom + row], tile));
        }
    }
    extent
}

/// What two grids share is not compared.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Branch(a), Self::Branch(b)) => Arc::ptr_eq(a, b) || a.1 == b.1,
            (Self::Leaf(a), Self::Leaf(b)) => Arc::ptr_eq(a, b) || a.1 == b.1,
            _ => false,
        }
    }
}
