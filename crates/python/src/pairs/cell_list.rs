//! Discs of about one size, sorted by a linear hash of their cell, so that the cost does not depend on their extent.
//!
//! A cell's bucket is `column + row * stride`, modulo a power of two. So three cells side by side are three buckets in
//! a row, and a walk through the buckets walks through their neighbors in order too.

use std::ops::Range;

use super::counting_sort::counting_sort;

/// A stride of this share of the table, the golden ratio's, spreads any block of cells evenly.
const STRIDE_SHARE: f64 = 0.381_966;
/// With fewer buckets, two of a cell's nine neighbors could share one.
const LEAST_BUCKETS: usize = 16;
/// Cells are this much wider than two discs' reach, and at most 2^40 of them lie on each side of the origin. Then
/// rounding cannot put two discs that overlap more than one cell apart.
const SLACK: f64 = 1.0 + 1.0 / 1024.0;
const MOST_CELLS: f64 = (1_u64 << 40) as f64;
/// The buffer of pairs is lengthened by a page of memory at a time.
const SPARE_PAIRS: usize = 512;

#[derive(Clone, Copy, Default)]
pub struct Disc {
    pub center: [f64; 2],
    pub radius: f64,
    pub index: u32,
    /// A bit for each axis along which it lies one period past the real disc.
    pub image_axes: u8,
}

impl Disc {
    /// Two images along one axis only repeat the pair that they are images of.
    fn overlaps(&self, other: &Self) -> bool {
        let [x, y] = [0, 1].map(|axis| other.center[axis] - self.center[axis]);
        let reach = self.radius + other.radius;
        (x * x + y * y < reach * reach) & (self.image_axes & other.image_axes == 0)
    }
}

/// Pairs of indices, up to a limit.
pub struct Found {
    /// It is longer than `count`, so that each candidate can be written down before it is known to overlap.
    buffer: Vec<[u32; 2]>,
    count: usize,
    limit: usize,
}

impl Found {
    pub fn new(limit: usize) -> Self {
        Self { buffer: Vec::new(), count: 0, limit: limit.min(u32::MAX as usize) }
    }

    pub fn pairs(&self) -> &[[u32; 2]] {
        &self.buffer[..self.count]
    }

    /// Returns `None` once it is past its limit.
    #[inline(always)]
    fn test(&mut self, disc: &Disc, others: &[Disc]) -> Option<()> {
        if self.buffer.len() < self.count + others.len() {
            self.buffer.resize(self.count + others.len() + SPARE_PAIRS, [0; 2]);
        }
        let buffer = &mut self.buffer[..];
        let mut count = self.count;
        for other in others {
            buffer[count] = [disc.index, other.index];
            count += usize::from(disc.overlaps(other));
        }
        self.count = count;
        (count <= self.limit).then_some(())
    }
}

#[derive(Clone, Copy)]
struct Hash {
    cells_per_unit: f64,
    stride: usize,
    mask: usize,
}

impl Hash {
    #[inline(always)]
    fn bucket(self, disc: &Disc) -> usize {
        // Shifted to be positive, where a cast rounds down.
        let [column, row] = disc.center.map(|at| (at * self.cells_per_unit + 2.0 * MOST_CELLS) as i64 as usize);
        column.wrapping_add(row.wrapping_mul(self.stride)) & self.mask
    }
}

pub struct CellList {
    /// In order of bucket.
    discs: Vec<Disc>,
    /// Where each bucket starts, and last where they all end.
    starts: Vec<u32>,
    hash: Hash,
    are_points: bool,
}

impl CellList {
    pub fn new(discs: impl Iterator<Item = Disc> + Clone) -> Self {
        let greater = |a: f64, b: f64| if b > a { b } else { a };
        let (largest, extent) = discs.clone().fold((0.0, 0.0), |(largest, extent), Disc { center, radius, .. }| {
            (greater(largest, radius), greater(extent, center[0].abs() + center[1].abs()))
        });
        let cell = (2.0 * largest * SLACK).max(extent / MOST_CELLS).max(f64::MIN_POSITIVE);
        let buckets = (2 * discs.size_hint().0).next_power_of_two().max(LEAST_BUCKETS);
        // Odd, so that a column of cells comes to every bucket before any twice.
        let stride = (buckets as f64 * STRIDE_SHARE) as usize / 2 * 2 - 1;
        let hash = Hash { cells_per_unit: 1.0 / cell, stride, mask: buckets - 1 };
        let (discs, starts) = counting_sort(discs, buckets, |disc| hash.bucket(disc));
        Self { discs, starts, hash, are_points: largest == 0.0 }
    }

    /// Finds the pairs among its own discs, or returns `None` once there are too many.
    pub fn pairs_within(&self, found: &mut Found) -> Option<()> {
        if self.are_points {
            return Some(());
        }
        for (at, disc) in self.discs.iter().enumerate() {
            let bucket = self.hash.bucket(disc);
            self.search(disc, bucket..bucket + 2, Some(at + 1), found)?;
            self.search(disc, self.three_about(bucket + self.hash.stride), None, found)?;
        }
        Some(())
    }

    /// Finds the pairs with discs that are no larger than its own, or returns `None` once there are too many.
    pub fn pairs_with(&self, smaller: &Self, found: &mut Found) -> Option<()> {
        for disc in &smaller.discs {
            let bucket = self.hash.bucket(disc);
            for middle in [bucket.wrapping_sub(self.hash.stride), bucket, bucket + self.hash.stride] {
                self.search(disc, self.three_about(middle), None, found)?;
            }
        }
        Some(())
    }

    fn three_about(&self, bucket: usize) -> Range<usize> {
        let first = bucket.wrapping_sub(1) & self.hash.mask;
        first..first + 3
    }

    /// Tests the discs in some buckets, which may run on past the last to the first, from the disc `from` on if given.
    #[inline(always)]
    fn search(&self, disc: &Disc, buckets: Range<usize>, from: Option<usize>, found: &mut Found) -> Option<()> {
        let start = from.unwrap_or(self.starts[buckets.start] as usize);
        if let Some(&end) = self.starts.get(buckets.end) {
            return found.test(disc, &self.discs[start..end as usize]);
        }
        found.test(disc, &self.discs[start..])?;
        found.test(disc, &self.discs[..self.starts[buckets.end & self.hash.mask] as usize])
    }
}
