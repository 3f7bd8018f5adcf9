//! Finds a grid's parts: those in a box by their columns and rows, and those along a path or nearest to a place by
//! descending the quadtree, which goes on through each chunk's bits down to single cells.

use core::cell::Cell as Limit;

use glam::DVec2;

use super::chunk::{Chunk, SIDE, columns};
use super::quadtree::{Node, corner_of};
use super::{Cell, Layout, Tiles};
use crate::convex::Part;
use crate::math::{DAabb, Transform};
use crate::shape::tree::cheapest_first;

/// The arguments of [`Tree::search`](crate::shape::tree::Tree::search), for one grid.
struct Search<'a, 'b, C> {
    layout: &'a Layout,
    transform: Transform,
    cost: &'b C,
    limit: &'b Limit<f64>,
    visit: &'b mut dyn FnMut(Part<'a>, DAabb),
}

impl Tiles {
    /// Visits each part, with its box in the grid's frame, that costs at most `limit`.
    ///
    /// If those all meet the box `within`, they are visited in any order. Otherwise cheap regions come first.
    pub(crate) fn search<'a>(
        &'a self,
        transform: Transform,
        within: Option<DAabb>,
        cost: &impl Fn(&DAabb) -> f64,
        limit: &Limit<f64>,
        visit: &mut dyn FnMut(Part<'a>, DAabb),
    ) {
        let Some(root) = &self.root else { return };
        let layout = &*self.layout;
        let mut search = Search { layout, transform, cost, limit, visit };
        let Some(DAabb { min, max }) = within else { return search.node(root, [0; 2], layout.root_bits) };
        let in_cells = |point: DVec2| point / layout.cell_size.as_dvec2() - 0.5;
        let first = in_cells(min - layout.palette.aabb.max);
        let last = in_cells(max - layout.palette.aabb.min);
        // The casts round down, and saturate.
        let round_up = |place: f64| (place as u32).saturating_add(u32::from(f64::from(place as u32) < place));
        self.each_in(first.to_array().map(round_up), last.to_array().map(|place| place as u32), |cell, tile| {
            search.tile(cell, tile);
            limit.get() > f64::NEG_INFINITY
        });
    }

    /// Visits the filled cells from `first` to `last`, inclusive, for as long as `visit` returns true.
    #[inline]
    pub(super) fn each_in(&self, first: Cell, last: Cell, mut visit: impl FnMut(Cell, u16) -> bool) {
        self.each_chunk(first, last, |corner @ [left, bottom], chunk| {
            let clamped = |cell: Cell| [0, 1].map(|axis| cell[axis].saturating_sub(corner[axis]).min(SIDE - 1));
            let [[first_column, first_row], [last_column, last_row]] = [first, last].map(clamped);
            let run = columns(first_column, last_column);
            (first_row..last_row + 1)
                .all(|row| chunk.in_row(row, run).all(|(column, tile)| visit([left + column, bottom + row], tile)))
        });
    }

    /// Is [`each_in`](Self::each_in) for chunks, each with its first cell.
    #[inline]
    pub(super) fn each_chunk<'a>(&'a self, first: Cell, last: Cell, mut visit: impl FnMut(Cell, &'a Chunk) -> bool) {
        fn descend<'a>(
            node: &'a Node,
            corner: Cell,
            bits: u32,
            range @ [first, last]: [Cell; 2],
            visit: &mut impl FnMut(Cell, &'a Chunk) -> bool,
        ) -> bool {
            let quarters = match node {
                Node::Branch(branch) => &branch.1,
                Node::Leaf(leaf) => return visit(corner, &leaf.1),
            };
            let middle = corner_of(3, corner, bits);
            let halves =
                |axis: usize| usize::from(first[axis] >= middle[axis])..usize::from(last[axis] >= middle[axis]) + 1;
            halves(1).all(|upper| {
                halves(0).map(|right| 2 * upper + right).all(|quarter| {
                    let corner = corner_of(quarter, corner, bits);
                    quarters[quarter].as_ref().is_none_or(|node| descend(node, corner, bits - 1, range, visit))
                })
            })
        }
        if let Some(root) = self.root.as_ref().filter(|_| self.has_cell(first)) {
            descend(root, [0; 2], self.layout.root_bits, [first, last], &mut visit);
        }
    }
}

impl<C: Fn(&DAabb) -> f64> Search<'_, '_, C> {
    fn node(&mut self, node: &Node, corner: Cell, bits: u32) {
        let quarters = match node {
            Node::Branch(branch) => &branch.1,
            Node::Leaf(leaf) => return self.block(&leaf.1, corner, bits),
        };
        let cost = |node: &Option<Node>| node.as_ref().map_or(f64::INFINITY, |node| (self.cost)(&node.extent().aabb));
        cheapest_first(quarters.each_ref().map(cost), self.limit, |quarter| {
            if let Some(node) = &quarters[quarter] {
                self.node(node, corner_of(quarter, corner, bits), bits - 1);
            }
        });
    }

    /// Searches a square within a chunk.
    fn block(&mut self, chunk: &Chunk, corner: Cell, bits: u32) {
        let local @ [left, bottom] = corner.map(|axis| axis % SIDE);
        if bits == 0 {
            return chunk.get(local).into_iter().for_each(|tile| self.tile(corner, tile));
        }
        let half = 1 << (bits - 1);
        let filled = [bottom, bottom + half].map(|row| chunk.filled_columns(row, half) >> left);
        let costs = core::array::from_fn(|quarter| {
            if filled[quarter / 2] >> (quarter as u32 % 2 * half) & ((1 << half) - 1) == 0 {
                return f64::INFINITY;
            }
            let first = corner_of(quarter, corner, bits);
            let last = first.map(|axis| axis + (half - 1));
            let DAabb { min, max } = self.layout.palette.aabb;
            (self.cost)(&DAabb { min: self.layout.center(first) + min, max: self.layout.center(last) + max })
        });
        cheapest_first(costs, self.limit, |quarter| self.block(chunk, corner_of(quarter, corner, bits), bits - 1));
    }

    fn tile(&mut self, cell: Cell, tile: u16) {
        let Self { layout, transform, cost, limit, .. } = *self;
        let mesh = layout.palette.mesh(tile);
        let center = layout.center(cell);
        let mut visit = |nth, aabb: DAabb| (self.visit)(layout.part(cell, tile, nth, transform), aabb.moved(center));
        if mesh.part_count() > 1 {
            mesh.tree.search(&|aabb| cost(&aabb.moved(center)), limit, &mut visit);
        } else if cost(&mesh.aabb.moved(center)) <= limit.get() {
            visit(0, mesh.aabb);
        }
    }
}
