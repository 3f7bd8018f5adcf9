//! Where the cells lie, and how large they are.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::base::Proxies;
use crate::broad::sample::spreads;

/// A cell is 2^7 ticks a side, so that a box within it takes four bytes, each with a bit to spare for a carry.
pub(super) const TICK_BITS: u32 = 7;
/// Ticks stop here on either side of the middle. Bodies beyond crowd the outermost cells, which is slow but right.
const MAX_TICK: f32 = (1 << 30) as f32;
/// The least cell, in typical bodies. Smaller cells would repeat each body more than twice.
const LEAST_CELL: f32 = 2.0;
/// The first guess at a cell, in typical bodies. It suits a world that is a quarter full.
const FIRST_CELL: f32 = 5.0;

/// The crowding times a cell's side in bodies, at which the measured costs of entries and of tests balance.
const CROWDING_TIMES_CELL: f32 = 120.0;
/// Entries are tested four at a time, so fewer to a bucket would save nothing.
const LEAST_CROWDING: usize = 4;
/// At this crowding the tests cost more than a second grid for the large bodies would.
const FAR_TOO_CROWDED: f32 = 48.0;

/// Maps coordinates to whole ticks, never reversing their order.
#[derive(Clone, Copy, Default)]
pub(super) struct Lattice {
    middle: [f32; 2],
    ticks_per_length: [f32; 2],
}

impl Lattice {
    /// Returns whether the cells are so near in size that neither lattice would be much the faster.
    pub fn is_like(&self, other: &Self) -> bool {
        (0..2).all(|axis| (0.8..1.25).contains(&(self.ticks_per_length[axis] / other.ticks_per_length[axis])))
    }

    #[inline(always)]
    pub fn ticks<S: Simd>(&self, coordinates: S::f32s, axis: usize) -> S::u32s {
        let ticks = ((coordinates - self.middle[axis]) * self.ticks_per_length[axis]).max(-MAX_TICK).min(MAX_TICK);
        ticks.to_int::<S::i32s>().bitcast::<S::u32s>() + MAX_TICK as u32
    }
}

/// Steers the cell size, from one build to the next, toward cells that hold a given number of bodies.
#[derive(Default)]
pub(super) struct CellSizer {
    /// The side that a cell would have if the bodies' own size set no floor.
    side: Option<f32>,
    /// The size of the bodies when `side` was found. Once it is far off, so is `side`.
    size: f32,
    count: usize,
    /// Whether cells that fit the typical body were far too crowded, so that the small bodies set the floor.
    fits_the_small: bool,
}

impl CellSizer {
    pub fn lattice(&mut self, proxies: Proxies<'_>, slots: &[u32]) -> Lattice {
        let [x, y] = spreads(proxies, slots);
        let (size, span) = (x.size.min(y.size), x.span.max(y.span));
        let guess = if size > 0.0 { FIRST_CELL * size } else { span * (8.0 / slots.len() as f32).sqrt() };
        // Cells that suited a few bodies would be far too crowded for many in the same space.
        let count = std::mem::replace(&mut self.count, slots.len());
        if slots.len() > 2 * count {
            self.side = self.side.map(|side| side * (count as f32 / slots.len() as f32).sqrt());
        }
        let side = self.side.filter(|_| size <= 4.0 * self.size && self.size <= 4.0 * size).unwrap_or(guess);
        self.fits_the_small &= side < LEAST_CELL * size && x.small_size.min(y.small_size) < size / 4.0;
        let floors = [x, y].map(|axis| LEAST_CELL * if self.fits_the_small { axis.small_size } else { axis.size });
        // The bounds keep it from running away when no cell size changes the crowding.
        let side = side.min(span).max(floors[0].min(floors[1])).max(span / (1 << 20) as f32);
        (self.side, self.size) = (Some(side).filter(|&side| side > 0.0), size);
        let ticks_per_length = floors.map(|floor| (1 << TICK_BITS) as f32 / side.max(floor).max(1e-30));
        Lattice { middle: [x.middle, y.middle], ticks_per_length }
    }

    /// Returns how many entries should share a bucket, which is at most `most`.
    ///
    /// Larger cells mean more tests but fewer entries, and save ever fewer as they grow beyond the bodies.
    pub fn best_crowding(&self, most: usize) -> usize {
        let bodies_across = self.side.unwrap_or(0.0) / self.size;
        ((CROWDING_TIMES_CELL / bodies_across) as usize).clamp(LEAST_CROWDING, most)
    }

    /// Takes the sum over the entries of their bucket's size, and what its mean should be.
    pub fn correct(&mut self, crowding: usize, entries: usize, target: usize) {
        let crowding = (crowding as f32 / entries.max(1) as f32).max(1.0);
        self.fits_the_small |= crowding > FAR_TOO_CROWDED;
        // A dead band, so that a steady world keeps its buffers' sizes.
        let ratio = target as f32 / crowding;
        if !(0.8..1.25).contains(&ratio) {
            self.side = self.side.map(|side| side * ratio.sqrt());
        }
    }
}
