//! Estimates from a few of the bodies. They steer how pairs are found, never which.

use crate::base::{BitSet, Proxies, Slot};

/// Enough to estimate a mean to about a tenth.
const MAX_SAMPLES: usize = 128;

/// Yields a few of `slots`, picked by the golden ratio so that no pattern in their order shows.
pub(super) fn sample(slots: &[Slot]) -> impl Iterator<Item = u32> + Clone {
    let count = (slots.len() / 32).clamp(16, MAX_SAMPLES).min(slots.len()) as u32;
    (0..count).map(|nth| slots[spread_over(nth, slots.len())])
}

/// Overwrites `slots` with up to `count` members of a set, one from each equal share of it.
pub(super) fn sample_of(set: &BitSet, count: usize, slots: &mut Vec<Slot>) {
    let share = (set.len() / count).max(1);
    let mut members = set.iter();
    slots.clear();
    slots.extend((0..count as u32).map_while(|nth| {
        let place = spread_over(nth, share);
        let slot = members.nth(place);
        members.by_ref().take(share - 1 - place).for_each(drop);
        slot
    }));
}

fn spread_over(nth: u32, len: usize) -> usize {
    ((u64::from(nth.wrapping_mul(0x9E37_79B9)) * len as u64) >> 32) as usize
}

/// Where most bodies are and how large, along one axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    pub middle: f32,
    /// The length over which the middle three quarters lie.
    pub span: f32,
    /// The mean size, the largest few aside.
    pub size: f32,
    /// A size that a quarter are within.
    pub small_size: f32,
}

pub(super) fn spreads(proxies: Proxies<'_>, slots: &[Slot]) -> [Spread; 2] {
    let (mut lows, mut sizes, mut count) = ([[0.0; MAX_SAMPLES]; 2], [[0.0; MAX_SAMPLES]; 2], 0);
    for bounds in sample(slots).map(|slot| proxies.bounds(slot)) {
        for axis in 0..2 {
            (lows[axis][count], sizes[axis][count]) = (bounds[axis], bounds[axis + 2] - bounds[axis]);
        }
        count += 1;
    }
    if count == 0 {
        return Default::default();
    }
    [0, 1].map(|axis| {
        let (lows, sizes, tail) = (&mut lows[axis][..count], &mut sizes[axis][..count], count / 8);
        lows.sort_unstable_by(f32::total_cmp);
        sizes.select_nth_unstable_by(count - 1 - tail, f32::total_cmp);
        let size = sizes[..count - tail].iter().sum::<f32>() / (count - tail) as f32;
        let small_size = *sizes.select_nth_unstable_by(count / 4, f32::total_cmp).1;
        Spread { middle: lows[count / 2], span: lows[count - 1 - tail] - lows[tail], size, small_size }
    })
}

/// Returns whether the boxes are, on the whole, not many times as long as they are wide.
pub(super) fn are_compact(proxies: Proxies<'_>, slots: &[Slot]) -> bool {
    /// A grid's tick is then at most a quarter of a box's width.
    const MOST_ELONGATION: f32 = 16.0;
    let sizes =
        sample(slots).map(|slot| proxies.bounds(slot)).map(|[left, bottom, right, top]| (right - left, top - bottom));
    sizes.map(|(width, height)| MOST_ELONGATION * width.min(height) - width.max(height)).sum::<f32>() >= 0.0
}
