//! `jostle.pairs`: which discs overlap, in one call and in `f64`.
//!
//! It uses no world. Filling one takes about as long as SciPy's whole search, and rounding to `f32` would change the
//! answer for the pairs nearest to touching. The method is a hierarchy of hashed cell lists: each level holds discs of
//! about one size, and is searched against itself and by every smaller disc. A periodic axis adds images of the discs
//! near its start.

mod cell_list;
mod counting_sort;

use jostle::narrow::MAX_LENGTH;
use pyo3::prelude::*;

use crate::arrays::{Array, Output};
use crate::table::{Arguments, Refusal, Row};
use cell_list::{CellList, Disc, Found};
use counting_sort::counting_sort;

/// The radii in a level differ by up to 2 to this power. Wider levels test more pairs, and narrower ones probe more lists.
const LEVEL_BITS: u64 = 2;
/// The last level takes all smaller discs, which bounds the probes of each.
const LEVELS: usize = 16;
/// With up to three images each, they can be counted in 32 bits.
const MAX_DISCS: usize = 1 << 30;

type Periods = [Option<f64>; 2];

/// The columns are the centers and the radii.
#[pyfunction]
pub fn pairs<'py>(
    py: Python<'py>,
    arguments: Arguments<'_>,
    periods: Periods,
    max_pairs: usize,
) -> PyResult<Array<'py>> {
    let table = arguments.table_for(None)?;
    let pairs = py.detach(|| {
        if table.len() >= MAX_DISCS {
            return Err(Refusal::from("there must be fewer than 2^30 discs").into());
        }
        let mut radii = [f64::INFINITY, 0.0];
        for row in table.rows(0) {
            let radius = row.attempt(checked_radius)?;
            radii = [radius.min(radii[0]), radius.max(radii[1])];
        }
        let discs = table.rows(0).map(|row| disc(row, periods));
        PyResult::Ok(overlapping_pairs(discs, radii, periods, max_pairs)?)
    })?;
    <[i64; 2]>::array(pairs, py)
}

#[inline(always)]
fn checked_radius(row: Row) -> Result<f64, Refusal> {
    let limit = f64::from(MAX_LENGTH);
    let [x, y] = row.doubles(0);
    let radius = row.double(1);
    if !(x.abs() <= limit && y.abs() <= limit) {
        return Err(Refusal(format!("position is ({x:?}, {y:?}); it must be from -1e9 to 1e9 on each axis")));
    }
    if !(0.0..=limit).contains(&radius) {
        return Err(Refusal(format!("radius is {radius:?}; it must be from 0 to 1e9")));
    }
    Ok(radius)
}

#[inline(always)]
fn disc(row: Row, periods: Periods) -> Disc {
    let given = row.doubles(0);
    let center = [0, 1].map(|axis| match periods[axis] {
        Some(period) if !(0.0..period).contains(&given[axis]) => given[axis].rem_euclid(period),
        _ => given[axis],
    });
    Disc { center, radius: row.double(1), index: row.number() as u32, image_axes: 0 }
}

fn overlapping_pairs(
    discs: impl ExactSizeIterator<Item = Disc> + Clone,
    [smallest, largest]: [f64; 2],
    periods: Periods,
    max_pairs: usize,
) -> Result<Vec<[i64; 2]>, Refusal> {
    let count = discs.len();
    let images = images(discs.clone(), periods, largest);
    let discs = discs.chain(images.iter().copied());
    let levels: Vec<_> = if level(smallest, largest) == 0 {
        vec![CellList::new(discs)]
    } else {
        let mut levels = vec![Vec::new(); LEVELS];
        discs.for_each(|disc| levels[level(disc.radius, largest)].push(disc));
        levels.iter().filter(|level| !level.is_empty()).map(|level| CellList::new(level.iter().copied())).collect()
    };

    // Discs that reach half way round an axis can meet each other three ways on it, and meet themselves.
    let ways = 3_usize.pow(periods.iter().flatten().filter(|&&period| period <= 4.0 * largest).count() as u32);
    let mut found = Found::new(max_pairs.saturating_add(count).saturating_mul(ways));
    let too_many = || Refusal(format!("more than {max_pairs} pairs overlap; use smaller radii, or raise max_pairs"));
    for (at, level) in levels.iter().enumerate() {
        level.pairs_within(&mut found).ok_or_else(too_many)?;
        levels[..at].iter().try_for_each(|larger| larger.pairs_with(level, &mut found)).ok_or_else(too_many)?;
    }
    drop(levels);

    let (by_second, _) =
        counting_sort(found.pairs().iter().map(|&[a, b]| [a.min(b), a.max(b)]), count, |pair| pair[1] as usize);
    drop(found);
    let (mut pairs, _) =
        counting_sort(by_second.iter().map(|pair| pair.map(i64::from)), count, |pair| pair[0] as usize);
    if ways > 1 {
        pairs.dedup();
        pairs.retain(|[a, b]| a != b);
    }
    if pairs.len() <= max_pairs { Ok(pairs) } else { Err(too_many()) }
}

/// Returns an image, one period on, of each disc that may reach another across the start of a periodic axis.
fn images(discs: impl Iterator<Item = Disc>, periods: Periods, largest: f64) -> Vec<Disc> {
    let image = |mut disc: Disc, axis: usize| {
        let period = periods[axis].filter(|_| disc.center[axis] <= disc.radius + largest)?;
        disc.center[axis] += period;
        disc.image_axes |= 1 << axis;
        Some(disc)
    };
    let mut images = Vec::new();
    if periods != [None; 2] {
        for disc in discs {
            if let Some(along_x) = image(disc, 0) {
                images.push(along_x);
                images.extend(image(along_x, 1));
            }
            if let Some(along_y) = image(disc, 1) {
                images.push(along_y);
            }
        }
    }
    images
}

fn level(radius: f64, largest: f64) -> usize {
    // The bits of a positive float grow as its logarithm does.
    let octaves = largest.abs().to_bits().saturating_sub(radius.abs().to_bits()) >> (f64::MANTISSA_DIGITS - 1);
    ((octaves / LEVEL_BITS) as usize).min(LEVELS - 1)
}
