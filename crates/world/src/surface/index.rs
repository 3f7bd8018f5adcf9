//! Finds the pieces in a box or on a line: by a scan while that is cheap, and then by a tree.

use std::cell::{Cell, RefCell};

use glam::DVec2;

use super::piece::Piece;
use crate::base::{Aabb, Filter, aabb, work};
use crate::bvh::{Beam, Entry, Inside, Probe, Tree};

/// Comparing this many boxes takes about as long as a search of a tree.
const FEW_PIECES: usize = 48;
/// Building a tree takes about as long as this many scans.
const FEW_SCANS: u32 = 32;

/// The storage of an [`Index`].
#[derive(Default)]
pub(super) struct PieceTree {
    tree: Tree<1>,
    entries: Vec<Entry<1>>,
}

/// Each search must be given the same pieces, until it is [`reset`](Self::reset).
pub(super) struct Index {
    /// It is up to date once there have been more than [`FEW_SCANS`].
    tree: RefCell<Option<Box<PieceTree>>>,
    scans: Cell<u32>,
}

impl Index {
    pub fn new(storage: Option<Box<PieceTree>>) -> Self {
        Self { tree: storage.into(), scans: Cell::new(0) }
    }

    pub fn into_storage(self) -> Option<Box<PieceTree>> {
        self.tree.into_inner()
    }

    pub fn reset(&self) {
        self.scans.set(0);
    }

    /// Returns whether a piece whose box meets `bounds` passes `test`, which is given places in any order.
    #[inline]
    pub fn any_in(&self, pieces: &[Piece], bounds: Aabb, test: impl FnMut(usize) -> bool) -> bool {
        self.any(pieces, bounds, || Inside::new(bounds), test)
    }

    /// Is [`any_in`](Self::any_in) for the box around a line, but may skip the pieces that the line misses.
    #[inline]
    pub fn any_along(&self, pieces: &[Piece], [from, to]: [DVec2; 2], test: impl FnMut(usize) -> bool) -> bool {
        let beam = || Beam::by(aabb::padded(around(from, from)), (to - from).to_array());
        self.any(pieces, around(from, to), beam, test)
    }

    #[inline]
    fn any<P: Probe<1>>(
        &self,
        pieces: &[Piece],
        bounds: Aabb,
        probe: impl FnOnce() -> P,
        mut test: impl FnMut(usize) -> bool,
    ) -> bool {
        let mut passes = |at: usize| aabb::overlap(pieces[at].bounds, bounds) && test(at);
        if pieces.len() <= FEW_PIECES || !self.has_tree(pieces) {
            work::count(|work| work.boxes_compared += pieces.len());
            return (0..pieces.len()).any(passes);
        }
        let mut limit = f32::INFINITY;
        if let Some(built) = &*self.tree.borrow() {
            built.tree.nearest_first(&probe(), &|_| true, &mut limit, &mut |at, limit| {
                if *limit >= 0.0 && passes(at as usize) {
                    *limit = -1.0;
                }
            });
        }
        limit < 0.0
    }

    /// Counts a search, and builds the tree once scans have cost as much.
    fn has_tree(&self, pieces: &[Piece]) -> bool {
        let scans = self.scans.replace(self.scans.get().saturating_add(1));
        if scans == FEW_SCANS {
            let mut storage = self.tree.borrow_mut();
            let PieceTree { tree, entries } = &mut **storage.get_or_insert_default();
            entries.clear();
            entries.extend((0..).zip(pieces).map(|(at, piece)| Entry::leaf(at, [aabb::padded(piece.bounds)])));
            tree.build(entries, &|_| &Filter::NOBODY);
        }
        scans >= FEW_SCANS
    }
}

/// Returns the box around two points, rounded to the nearest.
pub(super) fn around(a: DVec2, b: DVec2) -> Aabb {
    let [a, b] = [a, b].map(|point| point.as_vec2()).map(|point| [point.x, point.y, point.x, point.y]);
    aabb::union(a, b)
}
