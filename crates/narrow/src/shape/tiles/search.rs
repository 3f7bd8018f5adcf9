//! Finds a grid's parts. Those in a box are found by their columns and rows. Other searches descend the quadtree, and
//! then walk each chunk's cells along a path, or go on halving it to find the nearest.

use core::cell::Cell as Limit;

use glam::DVec2;

use super::chunk::{Chunk, SIDE, in_order, run_of};
use super::quadtree::{Node, corner_of, quarter_of};
use super::sweep::{Sweep, round_up};
use super::{Cell, Layout, Tiles};
use crate::convex::Part;
use crate::math::{DAabb, Transform, least};
use crate::shape::tree::cheapest_first;

/// Where the boxes lie that a search's cost allows, in the grid's frame.
#[derive(Clone, Copy)]
pub enum Region {
    Within(DAabb),
    /// On the path of a box, whose steps are the cost.
    Along(DAabb, DVec2),
    Anywhere,
}

/// The arguments of [`Tree::search`](crate::shape::tree::Tree::search), for one grid.
struct Search<'a, 'b, C> {
    layout: &'a Layout,
    transform: Transform,
    sweep: Option<Sweep>,
    cost: &'b C,
    limit: &'b Limit<f64>,
    visit: &'b mut dyn FnMut(Part<'a>, DAabb),
}

impl Tiles {
    /// Visits each part, with its box in the grid's frame, that costs at most `limit`.
    pub(crate) fn search<'a>(
        &'a self,
        transform: Transform,
        region: Region,
        cost: &impl Fn(&DAabb) -> f64,
        limit: &Limit<f64>,
        visit: &mut dyn FnMut(Part<'a>, DAabb),
    ) {
        let Some(root) = &self.root else { return };
        let layout = &*self.layout;
        let mut search = Search { layout, transform, sweep: None, cost, limit, visit };
        let DAabb { min, max } = match region {
            Region::Within(aabb) => Sweep::new(aabb, DVec2::ZERO, layout).aabb,
            Region::Along(aabb, step) => {
                search.sweep = Some(Sweep::new(aabb, step, layout));
                return search.node(root, [0; 2], layout.root_bits);
            }
            Region::Anywhere => return search.node(root, [0; 2], layout.root_bits),
        };
        // The cast rounds down, and saturates.
        self.each_in(min.to_array().map(round_up), max.to_array().map(|place| place as u32), |cell, tile| {
            search.tile(cell, tile);
            limit.get() > f64::NEG_INFINITY
        });
    }

    /// Visits the filled cells from `first` to `last`, inclusive, for as long as `visit` returns true.
    #[inline]
    pub(super) fn each_in(&self, first: Cell, last: Cell, mut visit: impl FnMut(Cell, u16) -> bool) {
        self.each_chunk(first, last, |corner @ [left, bottom], chunk| {
            let clamped = |cell: Cell| [0, 1].map(|axis| cell[axis].saturating_sub(corner[axis]).min(SIDE - 1));
            let [first_column, first_row] = clamped(first);
            let [last_column, last_row] = clamped(last);
            let run = run_of(first_column..last_column + 1);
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
        let Some(mut node) = self.root.as_ref().filter(|_| self.has_cell(first)) else { return };
        // Most boxes lie in one chunk. There is only one way down to the first square that splits a box.
        let differing = u64::from((first[0] ^ last[0]) | (first[1] ^ last[1]));
        let mut bits = self.layout.root_bits;
        while let Node::Branch(branch) = node
            && differing >> (bits - 1) == 0
        {
            let Some(quarter) = &branch.1[quarter_of(first, bits)] else { return };
            node = quarter;
            bits -= 1;
        }
        let corner = first.map(|axis| (u64::from(axis) >> bits << bits) as u32);
        descend(node, corner, bits, [first, last], &mut visit);
    }
}

impl<C: Fn(&DAabb) -> f64> Search<'_, '_, C> {
    fn node(&mut self, node: &Node, corner: Cell, bits: u32) {
        let quarters = match node {
            Node::Branch(branch) => &branch.1,
            Node::Leaf(leaf) => {
                return match self.sweep {
                    Some(sweep) => self.walk(&leaf.1, corner, &sweep),
                    None => self.block(&leaf.1, corner, bits),
                };
            }
        };
        let cost = |node: &Option<Node>| node.as_ref().map_or(f64::INFINITY, |node| (self.cost)(&node.extent().aabb));
        cheapest_first(quarters.each_ref().map(cost), self.limit, |quarter| {
            if let Some(node) = &quarters[quarter] {
                self.node(node, corner_of(quarter, corner, bits), bits - 1);
            }
        });
    }

    /// Visits a chunk's filled cells on a path: row by row, and each row in the direction of travel.
    fn walk(&mut self, chunk: &Chunk, [left, bottom]: Cell, sweep: &Sweep) {
        let Some(span) = sweep.when(0, left, SIDE, [0.0, self.limit.get()]) else { return };
        let rows = sweep.covered(1, bottom, span);
        for row in in_order(run_of(rows) & chunk.filled_rows(), sweep.step.y) {
            let Some([enter, leave]) = sweep.when(1, bottom + row, 1, span) else { continue };
            if enter > self.limit.get() {
                return;
            }
            let columns = sweep.covered(0, left, [enter, least(leave, self.limit.get())]);
            for column in in_order(run_of(columns) & chunk.filled_columns(row, 1), sweep.step.x) {
                if sweep.when(0, left + column, 1, span).is_some_and(|[enter, _]| enter > self.limit.get()) {
                    break;
                }
                chunk.get([column, row]).into_iter().for_each(|tile| self.tile([left + column, bottom + row], tile));
            }
        }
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
