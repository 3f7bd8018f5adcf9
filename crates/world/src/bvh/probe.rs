//! What a tree can be searched with. Each test covers a node's eight lanes, four at a time.

use glam::{Vec2, Vec4};

use super::{LANES, Sides};
use crate::base::Aabb;

/// 2^-20: more than the few roundings that go into a distance or a time can add up to.
const SLACK: f32 = 1.0 / (1 << 20) as f32;

pub(crate) trait Probe<const N: usize> {
    /// Returns a bit for each lane that may be met within `limit`, and distances that it is not met before.
    fn test(&self, sides: &[Sides; N], limit: f32) -> (u32, [f32; LANES]);
}

/// Runs `test` on each half of the lanes, giving it the first.
#[inline(always)]
fn by_halves(test: impl Fn(usize) -> (u32, Vec4)) -> (u32, [f32; LANES]) {
    let ((low_bits, low), (high_bits, high)) = (test(0), test(4));
    (low_bits | high_bits << 4, [low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w])
}

#[inline(always)]
fn load(side: &[f32; LANES], first: usize) -> Vec4 {
    Vec4::from_slice(&side[first..])
}

/// A box, which meets those that it touches.
pub(crate) struct Inside([Vec4; 4]);

impl Inside {
    #[inline]
    pub fn new(bounds: Aabb) -> Self {
        Self(bounds.map(Vec4::splat))
    }
}

impl Probe<1> for Inside {
    #[inline(always)]
    fn test(&self, [[min_x, min_y, max_x, max_y]]: &[Sides; 1], _: f32) -> (u32, [f32; LANES]) {
        by_halves(|first| {
            let across = load(min_x, first).cmple(self.0[2]) & load(max_x, first).cmpge(self.0[0]);
            let along = load(min_y, first).cmple(self.0[3]) & load(max_y, first).cmpge(self.0[1]);
            ((across & along).bitmask(), Vec4::ZERO)
        })
    }
}

/// A box, which meets every other at some distance.
pub(crate) struct Around(pub Aabb);

impl Probe<1> for Around {
    #[inline(always)]
    fn test(&self, [[min_x, min_y, max_x, max_y]]: &[Sides; 1], limit: f32) -> (u32, [f32; LANES]) {
        /// The square of a longer gap could overflow.
        const LONGEST_GAP: Vec4 = Vec4::splat(1e18);
        by_halves(|first| {
            let gap = |min, max, axis: usize| {
                (load(min, first) - self.0[axis + 2])
                    .max(self.0[axis] - load(max, first))
                    .clamp(Vec4::ZERO, LONGEST_GAP)
            };
            let (x, y) = (gap(min_x, max_x, 0), gap(min_y, max_y, 1));
            let distance = Vec4::from_array((x * x + y * y).to_array().map(f32::sqrt)) * (1.0 - SLACK);
            (distance.cmple(Vec4::splat(limit)).bitmask(), distance)
        })
    }
}

/// Meets what both meet, at the distances of the first.
impl<First: Probe<1>, Second: Probe<1>> Probe<1> for (First, Second) {
    #[inline(always)]
    fn test(&self, sides: &[Sides; 1], limit: f32) -> (u32, [f32; LANES]) {
        let (met, distances) = self.0.test(sides, limit);
        (met & self.1.test(sides, limit).0, distances)
    }
}

/// A box that moves in a straight line.
pub(crate) struct Beam {
    axes: [BeamAxis; 2],
    length: f32,
}

struct BeamAxis {
    /// Which side of a box the beam enters by. It leaves by the opposite one.
    near_side: usize,
    front: Vec4,
    back: Vec4,
    /// The distance along the beam for each unit along the axis.
    stretch: Vec4,
}

impl Beam {
    /// Stands in for infinity across a beam that follows an axis. Times any gap it stays finite, so no NaN arises, and
    /// times the least padding it is longer than the world.
    const MOST_STRETCH: f32 = 1e28;

    /// `direction` has unit length.
    #[inline]
    pub fn new(start: Aabb, direction: Vec2, length: f32) -> Self {
        let axis = |axis: usize| {
            let stretch = (1.0 / direction[axis]).clamp(-Self::MOST_STRETCH, Self::MOST_STRETCH);
            let near_side = if stretch < 0.0 { axis + 2 } else { axis };
            let (front, back) = (Vec4::splat(start[near_side ^ 2]), Vec4::splat(start[near_side]));
            BeamAxis { near_side, front, back, stretch: Vec4::splat(stretch) }
        };
        Self { axes: [axis(0), axis(1)], length }
    }

    /// Returns the beam that carries `start` by a finite translation.
    #[inline]
    pub fn by(start: Aabb, translation: [f64; 2]) -> Self {
        let (direction, length) = Self::heading(translation);
        Self::new(start, direction, length)
    }

    /// Returns a translation's direction and length.
    #[inline]
    pub fn heading([x, y]: [f64; 2]) -> (Vec2, f32) {
        let length = (x * x + y * y).sqrt();
        let direction = if length > 0.0 { Vec2::new((x / length) as f32, (y / length) as f32) } else { Vec2::X };
        (direction, length as f32)
    }
}

impl Probe<1> for Beam {
    #[inline(always)]
    fn test(&self, [sides]: &[Sides; 1], limit: f32) -> (u32, [f32; LANES]) {
        let limit = Vec4::splat(if limit < self.length { limit } else { self.length });
        by_halves(|first| {
            let enter = |axis: &BeamAxis| (load(&sides[axis.near_side % 4], first) - axis.front) * axis.stretch;
            let leave = |axis: &BeamAxis| (load(&sides[(axis.near_side ^ 2) % 4], first) - axis.back) * axis.stretch;
            let [x, y] = &self.axes;
            let entry = enter(x).max(enter(y)).max(Vec4::ZERO) * (1.0 - SLACK);
            (entry.cmple(leave(x).min(leave(y)).min(limit)).bitmask(), entry)
        })
    }
}

/// A box at the two ends of a step. It meets only the paths that are in the same place at the same time.
pub(crate) struct Flight(pub [Aabb; 2]);

impl Probe<2> for Flight {
    #[inline(always)]
    fn test(&self, sides: &[Sides; 2], _: f32) -> (u32, [f32; LANES]) {
        by_halves(|first| {
            let (mut entry, mut exit, mut apart) = (Vec4::ZERO, Vec4::ONE, 0);
            for side in [0, 1, 2, 3] {
                // The gap between facing sides changes at a steady rate, and the boxes meet while none is above zero.
                let [before, after] = [0, 1].map(|end| {
                    let gap = load(&sides[end][side], first) - self.0[end][side ^ 2];
                    if side < 2 { gap } else { -gap }
                });
                let (closes, opens) = (before.cmpgt(Vec4::ZERO), after.cmpgt(Vec4::ZERO));
                let time = before / (before - after);
                entry = entry.max(Vec4::select(closes, time, Vec4::ZERO));
                exit = exit.min(Vec4::select(opens, time, Vec4::ONE));
                apart |= (closes & opens).bitmask();
            }
            ((entry * (1.0 - SLACK)).cmple(exit).bitmask() & !apart, Vec4::ZERO)
        })
    }
}
