//! Periodic boundaries: the range that positions are kept in, and the images that lie whole periods from a body.
//!
//! An image is a body whose position has been moved by some [`Laps`] and rounded. A pair is judged over all the images
//! of its second body that come near its first, so the rest of the world works in plain coordinates.

use std::ops::Range;

use glam::{DVec2, Vec2, Vec2Swizzles, Vec4};
use jostle_narrow::internal::{least, most};
use jostle_narrow::{Pose, Shape};

use super::error::{check_number, in_range};
use super::{Aabb, Error, aabb};

/// How many periods along each axis an image lies from its body.
pub(crate) type Laps = [i8; 2];
pub(crate) const NO_LAPS: Laps = [0; 2];

/// How many periods a ray or a path may cover, and how far a shape may lie from its own origin.
const MOST_PERIODS: f64 = 16.0;
/// No image is sought further off, which bounds the work for a long body that has turned. Two shapes that lie as far
/// from their origins as they may, and pass each other on the longest paths, need about so many.
const MOST_LAPS: f64 = 63.0;
/// 2^-21 of the coordinates at hand: several times the rounding of an image's position and of two boxes.
const ROUNDING: f32 = 1.0 / (1 << 21) as f32;
/// 2^-20, the least length that the world is accurate for.
const SHORTEST_PERIOD: f32 = 1.0 / (1 << 20) as f32;
/// 2^-16 of the range's coordinates. In a shorter period, rounding alone would reach several images.
const LEAST_PERIOD_SHARE: f32 = 1.0 / (1 << 16) as f32;

/// An open axis has an endless range, and a period of 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wrap {
    min: Vec2,
    max: Vec2,
    period: Vec2,
    /// The size of the largest coordinate in a range that wraps.
    magnitude: Vec2,
}

impl Default for Wrap {
    fn default() -> Self {
        Self::OPEN
    }
}

impl Wrap {
    pub const OPEN: Self =
        Self { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY, period: Vec2::ZERO, magnitude: Vec2::ZERO };

    /// Takes the ends of each axis that wraps.
    pub fn new(ranges: [Option<[f32; 2]>; 2]) -> Result<Self, Error> {
        let mut wrap = Self::OPEN;
        for (axis, names) in [["wrap_x's min", "wrap_x's max"], ["wrap_y's min", "wrap_y's max"]].iter().enumerate() {
            let Some([min, max]) = ranges[axis] else { continue };
            check_number(names[0], min, in_range(Vec2::splat(min)), "from -1e9 to 1e9")?;
            check_number(names[1], max, in_range(Vec2::splat(max)) && min < max, "above the min, and up to 1e9")?;
            let is_resolved = max - min >= SHORTEST_PERIOD.max(min.abs().max(max.abs()) * LEAST_PERIOD_SHARE);
            check_number(names[1], max, is_resolved, "above the min by 2^-20, and by 2^-16 of the size of either")?;
            wrap.min[axis] = min;
            wrap.max[axis] = max;
            wrap.period[axis] = max - min;
            wrap.magnitude[axis] = min.abs().max(max.abs());
        }
        Ok(wrap)
    }

    pub fn ranges(&self) -> [Option<[f32; 2]>; 2] {
        [0, 1].map(|axis| self.wraps(axis).then(|| [self.min[axis], self.max[axis]]))
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.period.x.to_bits() | self.period.y.to_bits() == 0
    }

    #[inline(always)]
    fn wraps(&self, axis: usize) -> bool {
        self.period[axis] != 0.0
    }

    #[inline(always)]
    pub fn ends(&self) -> [Vec2; 2] {
        [self.min, self.max]
    }

    #[inline(always)]
    pub fn period(&self) -> Vec2 {
        self.period
    }

    /// Returns the period of each axis, which for an open one is infinite.
    #[inline(always)]
    pub fn span(&self) -> Vec2 {
        self.max - self.min
    }

    /// Returns a length on each axis that covers the rounding in the images of bodies that lie about the range.
    #[inline(always)]
    pub fn grain(&self) -> Vec2 {
        self.magnitude * (8.0 * ROUNDING)
    }

    /// Returns coordinates that are rounded as coarsely as a position is, or will be once it has crossed an edge.
    #[inline(always)]
    pub fn coarsest(&self, position: Vec2) -> Vec2 {
        position.abs().max(self.magnitude)
    }

    /// Refuses a shape that, at this angle, is longer than a period or lies many from its origin.
    pub fn check_fit(&self, shape: &Shape, angle: f32) -> Result<(), Error> {
        let Some(bounds) = shape.bounds(Pose::new(Vec2::ZERO, angle)) else { return Ok(()) };
        let reach = bounds.min().abs().max(bounds.max().abs());
        for axis in (0..2).filter(|&axis| self.wraps(axis)) {
            // The ends of a range are rounded, so a shape that is meant to fill it may be a little longer.
            let rounding = (reach.element_sum() + self.magnitude[axis]) * 4.0 * ROUNDING;
            let length = bounds.max()[axis] - bounds.min()[axis];
            let name = ["shape's width", "shape's height"][axis];
            check_number(name, length, length - rounding <= self.period[axis], "at most the period of the world")?;
            let is_near = f64::from(reach[axis] - rounding) <= MOST_PERIODS * f64::from(self.period[axis]);
            check_number("shape's reach from its origin", reach[axis], is_near, "at most 16 periods of the world")?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn contains(&self, point: Vec2) -> bool {
        (self.min.x <= point.x) & (point.x < self.max.x) & (self.min.y <= point.y) & (point.y < self.max.y)
    }

    /// Returns the same place within the range. A point that is already there keeps its bits.
    #[inline(always)]
    pub fn bring(&self, point: Vec2) -> Vec2 {
        if self.is_open() || self.contains(point) { point } else { self.bring_exact(point.as_dvec2()) }
    }

    /// Is [`bring`](Self::bring) for a position that has yet to be checked. It leaves a bad one as it is.
    #[inline(always)]
    pub fn bring_if_valid(&self, point: Vec2) -> Vec2 {
        if self.contains(point) || !in_range(point) { point } else { self.bring_exact(point.as_dvec2()) }
    }

    /// Is [`bring`](Self::bring) for a point that has yet to be rounded.
    #[inline]
    pub fn bring_exact(&self, point: DVec2) -> Vec2 {
        let on_axis = |axis: usize| {
            let range = self.min[axis]..self.max[axis];
            let rounded = point[axis] as f32;
            if !self.wraps(axis) || range.contains(&rounded) {
                return rounded;
            }
            let middle = (f64::from(range.start) + f64::from(range.end)) / 2.0;
            let period = f64::from(self.period[axis]);
            let brought = (point[axis] - period * nearest_whole((point[axis] - middle) / period)) as f32;
            // Only rounding leaves it outside, and the two ends are one place.
            if range.contains(&brought) { brought } else { range.start }
        };
        Vec2::new(on_axis(0), on_axis(1))
    }

    /// Returns the shortest vector that leads to the same place. Of two as short, it keeps one that is given.
    #[inline(always)]
    pub fn shortest(&self, vector: DVec2) -> DVec2 {
        if self.is_open() { vector } else { vector - self.period.as_dvec2() * self.periods_in(vector) }
    }

    /// Is [`shortest`](Self::shortest) for the moves of a box's four sides.
    #[inline(always)]
    pub fn shortest_sides(&self, sides: Vec4) -> Vec4 {
        if self.is_open() {
            return sides;
        }
        let half = (self.span() * 0.5).xyxy();
        let period = self.period.xyxy();
        sides - Vec4::select(sides.cmpgt(half), period, Vec4::ZERO)
            + Vec4::select(sides.cmplt(-half), period, Vec4::ZERO)
    }

    /// Returns the share of a path that lies within [`MOST_PERIODS`].
    pub fn share_within_limit(&self, way: DVec2) -> f64 {
        let share = |axis: usize| MOST_PERIODS * f64::from(self.span()[axis]) / way[axis].abs();
        least(share(0), least(share(1), 1.0))
    }

    /// Returns the laps of the image of `point` that is nearest to `target`.
    #[inline]
    pub fn laps_toward(&self, point: DVec2, target: DVec2) -> Laps {
        self.periods_in(target - point).to_array().map(|laps| laps.clamp(-MOST_LAPS, MOST_LAPS) as i8)
    }

    /// Returns the image of a position that is nearest to `target`.
    #[inline(always)]
    pub fn nearest_image(&self, position: Vec2, target: Vec2) -> Vec2 {
        if self.is_open() { position } else { self.image(position, self.laps_toward(position.into(), target.into())) }
    }

    #[inline(always)]
    pub fn image(&self, position: Vec2, laps: Laps) -> Vec2 {
        if laps == NO_LAPS { position } else { (position.as_dvec2() + self.shift(laps)).as_vec2() }
    }

    /// Returns a box that holds an image of whatever `bounds` holds.
    #[inline(always)]
    pub fn image_bounds(&self, bounds: Aabb, laps: Laps) -> Aabb {
        if laps == NO_LAPS {
            return bounds;
        }
        let moved = Vec4::from(aabb::moved(bounds, self.shift(laps).as_vec2()));
        let size = Vec4::from(bounds).abs() + moved.abs() + self.magnitude.xyxy();
        (moved + aabb::OUTWARD * size * (2.0 * ROUNDING)).into()
    }

    /// Returns the box in which to search the bodies, so as to find those whose images at `laps` meet `bounds`.
    #[inline(always)]
    pub fn view(&self, bounds: Aabb, laps: Laps) -> Aabb {
        self.image_bounds(bounds, laps.map(|laps| -laps))
    }

    /// Returns whether a box meets any image of another.
    #[inline(always)]
    pub fn overlap(&self, a: Aabb, b: Aabb) -> bool {
        aabb::overlap(a, b) || (!self.is_open() && self.first_across(a, b).is_some())
    }

    /// Returns the first image of `other`, itself aside, that meets a box.
    pub fn first_across(&self, bounds: Aabb, other: Aabb) -> Option<Laps> {
        let is_apart = |axis: usize| bounds[axis] > other[axis + 2] || other[axis] > bounds[axis + 2];
        if (0..2).any(|axis| !self.wraps(axis) && is_apart(axis)) {
            return None;
        }
        self.images_across(bounds, other).next()
    }

    /// Yields the images of `other`, itself aside, that meet a box along the axes that wrap.
    #[inline]
    pub fn images_across(&self, bounds: Aabb, other: Aabb) -> impl Iterator<Item = Laps> + use<> {
        let columns = self.laps_meeting(0, sides(bounds, 0), sides(other, 0));
        let rows = self.laps_meeting(1, sides(bounds, 1), sides(other, 1));
        columns.flat_map(move |x| rows.clone().map(move |y| [x, y])).filter(|&laps| laps != NO_LAPS)
    }

    /// Returns a box for which whatever lies strictly inside it meets no image of `hull` but the hull itself.
    pub fn clear_of_images(&self, hull: Aabb) -> Aabb {
        let mut clear = aabb::EVERYWHERE;
        for axis in (0..2).filter(|&axis| self.wraps(axis)) {
            let rounding = self.grain()[axis] + (hull[axis].abs() + hull[axis + 2].abs()) * (4.0 * ROUNDING);
            clear[axis] = hull[axis + 2] - self.period[axis] + rounding;
            clear[axis + 2] = hull[axis] + self.period[axis] - rounding;
        }
        clear
    }

    /// Returns the range, less its grain. Two boxes strictly inside it do not meet across an edge.
    #[inline]
    pub fn interior(&self) -> Aabb {
        let [min, max] = [self.min + self.grain(), self.max - self.grain()];
        [min.x, min.y, max.x, max.y]
    }

    /// Visits the laps of each image of `other` that may meet a box. With no wrapping that is `other` itself, untested.
    #[inline(always)]
    pub fn each_image(&self, bounds: Aabb, other: impl FnOnce() -> Aabb, visit: impl FnMut(Laps)) {
        self.each_image_along(bounds, DVec2::ZERO, other, visit);
    }

    /// Is [`each_image`](Self::each_image) for a box that moves by `way`. Nearer images come first on the whole, in
    /// an order that depends only on the way.
    #[inline(always)]
    pub fn each_image_along(
        &self,
        bounds: Aabb,
        way: DVec2,
        other: impl FnOnce() -> Aabb,
        mut visit: impl FnMut(Laps),
    ) {
        if self.is_open() { visit(NO_LAPS) } else { self.walk(bounds, way, other(), &mut visit) }
    }

    /// Visits boxes in which to search what `hull` holds, so as to find all that has an image in `bounds`.
    #[inline(always)]
    pub fn each_view(&self, mut bounds: Aabb, hull: impl FnOnce() -> Aabb, mut visit: impl FnMut(Aabb)) {
        if self.is_open() {
            return visit(bounds);
        }
        // A box that spans a period meets everything on that axis, and one search does for all its laps.
        let mut narrow = *self;
        for axis in 0..2 {
            if self.wraps(axis) && bounds[axis + 2] - bounds[axis] >= self.period[axis] {
                narrow.period[axis] = 0.0;
                bounds[axis] = -f32::MAX / 4.0;
                bounds[axis + 2] = f32::MAX / 4.0;
            }
        }
        narrow.walk(bounds, DVec2::ZERO, hull(), &mut |laps| visit(narrow.view(bounds, laps)));
    }

    /// Takes each column of images that the path meets, and in it the rows that the path meets while it is there.
    #[inline(never)]
    fn walk(&self, bounds: Aabb, way: DVec2, other: Aabb, visit: &mut dyn FnMut(Laps)) {
        if other[0] > other[2] {
            return;
        }
        let swept = |axis: usize, [early, late]: [f64; 2]| {
            let [low, high] = sides(bounds, axis);
            [low + least(way[axis] * early, way[axis] * late), high + most(way[axis] * early, way[axis] * late)]
        };
        let in_order = |laps: Range<i8>, axis: usize| {
            laps.clone().map(move |lap| if way[axis] < 0.0 { laps.end - 1 - lap + laps.start } else { lap })
        };
        for x in in_order(self.laps_meeting(0, swept(0, [0.0, 1.0]), sides(other, 0)), 0) {
            let mut stay = [0.0, 1.0];
            if self.wraps(0) && self.wraps(1) && way.x != 0.0 {
                let [left, right] = sides(self.image_bounds(aabb::padded(other), [x, 0]), 0);
                let [low, high] = sides(aabb::padded(bounds), 0);
                stay = [(left - high) / way.x, (right - low) / way.x].map(|time| time.clamp(0.0, 1.0));
            }
            in_order(self.laps_meeting(1, swept(1, stay), sides(other, 1)), 1).for_each(|y| visit([x, y]));
        }
    }

    /// Returns the laps along one axis at which the second stretch meets the first.
    #[inline]
    fn laps_meeting(&self, axis: usize, [low, high]: [f64; 2], [from, to]: [f64; 2]) -> Range<i8> {
        if !self.wraps(axis) {
            return 0..1;
        }
        let most_laps = |a: f64, b: f64| {
            let rounding = (a.abs() + b.abs() + f64::from(self.magnitude[axis])) * f64::from(ROUNDING);
            let laps = ((a - b + rounding) / f64::from(self.period[axis])).clamp(-MOST_LAPS - 1.0, MOST_LAPS);
            // A cast rounds toward zero.
            laps as i8 - i8::from(laps < f64::from(laps as i8))
        };
        -most_laps(to, low)..most_laps(high, from) + 1
    }

    #[inline(always)]
    pub fn shift(&self, [x, y]: Laps) -> DVec2 {
        self.period.as_dvec2() * DVec2::new(x.into(), y.into())
    }

    /// Returns the nearest whole number of periods in a vector.
    #[inline(always)]
    fn periods_in(&self, vector: DVec2) -> DVec2 {
        let share = vector / self.span().as_dvec2();
        DVec2::new(nearest_whole(share.x), nearest_whole(share.y))
    }
}

#[inline(always)]
fn sides(bounds: Aabb, axis: usize) -> [f64; 2] {
    [bounds[axis].into(), bounds[axis + 2].into()]
}

/// Rounds ties to even. Without SSE4.1, `round_ties_even` would call the C library.
#[inline(always)]
fn nearest_whole(value: f64) -> f64 {
    const SHIFTER: f64 = (3_u64 << 51) as f64;
    value + SHIFTER - SHIFTER
}
