//! A square of cells: a bit for each, and two bytes for each that is filled.

use alloc::vec::Vec;
use core::ops::Range;

use super::Cell;

/// A row of a chunk is one word.
pub const SIDE: u32 = u32::BITS;

/// Room is made for this many tiles at once. Doubling would waste up to two bytes a tile.
const GROWTH: usize = 16;

/// Its methods count columns and rows from its own corner.
#[derive(Clone, Default, PartialEq)]
pub struct Chunk {
    /// A bit for each filled cell.
    rows: [u32; SIDE as usize],
    /// Where each row starts in `tiles`.
    starts: [u16; SIDE as usize],
    tiles: Vec<u16>,
}

/// Returns a bit for each of a range of columns or rows.
#[inline]
pub fn run_of(range: Range<u32>) -> u32 {
    (u64::MAX << range.start & !(u64::MAX << range.end)) as u32
}

/// Yields the places of the set bits, from the highest if `heading` is negative and otherwise from the lowest.
#[inline]
pub fn in_order(mut bits: u32, heading: f64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let place = (bits != 0).then(|| if heading < 0.0 { bits.ilog2() } else { bits.trailing_zeros() })?;
        bits ^= 1 << place;
        Some(place)
    })
}

impl Chunk {
    pub fn tiles(&self) -> &[u16] {
        &self.tiles
    }

    #[inline]
    pub fn get(&self, cell @ [column, row]: Cell) -> Option<u16> {
        (self.rows[row as usize] >> column & 1 != 0).then(|| self.tiles[self.rank(cell)])
    }

    /// Returns what the cell held.
    pub fn set(&mut self, cell @ [column, row]: Cell, tile: Option<u16>) -> Option<u16> {
        let old = self.get(cell);
        let at = self.rank(cell);
        match (old, tile) {
            (Some(_), Some(tile)) => self.tiles[at] = tile,
            (Some(_), None) => drop(self.tiles.remove(at)),
            (None, Some(tile)) => {
                if self.tiles.len() == self.tiles.capacity() {
                    self.tiles.reserve_exact(GROWTH);
                }
                self.tiles.insert(at, tile);
            }
            (None, None) => {}
        }
        if old.is_some() != tile.is_some() {
            let change = if tile.is_some() { 1 } else { -1 };
            self.rows[row as usize] ^= 1 << column;
            self.starts[row as usize + 1..].iter_mut().for_each(|start| *start = start.wrapping_add_signed(change));
        }
        old
    }

    /// Returns how many filled cells come before this one.
    #[inline]
    fn rank(&self, [column, row]: Cell) -> usize {
        let before = self.rows[row as usize] & ((1 << column) - 1);
        usize::from(self.starts[row as usize]) + before.count_ones() as usize
    }

    /// Returns a bit for each row that has a filled cell.
    #[inline]
    pub fn filled_rows(&self) -> u32 {
        (0..SIDE).fold(0, |all, row| all | u32::from(self.rows[row as usize] != 0) << row)
    }

    /// Returns the columns that are filled in any of `count` rows.
    #[inline]
    pub fn filled_columns(&self, first_row: u32, count: u32) -> u32 {
        self.rows[first_row as usize..][..count as usize].iter().fold(0, |all, row| all | row)
    }

    /// Yields the column and the tile of each filled cell of a row, among one [`run_of`] columns.
    #[inline]
    pub fn in_row(&self, row: u32, run: u32) -> impl Iterator<Item = (u32, u16)> + use<'_> {
        let mut left = self.rows[row as usize] & run;
        let first = if left == 0 { self.tiles.len() } else { self.rank([left.trailing_zeros(), row]) };
        self.tiles[first..].iter().map_while(move |&tile| {
            let column = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some((column, tile))
        })
    }
}
