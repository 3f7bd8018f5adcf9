//! A shape with its transform, and the mid phase: the search of two shapes' trees for the pairs of parts that matter.

use core::cell::Cell;
use core::hint::select_unpredictable;

use glam::DVec2;

use crate::convex::Part;
use crate::math::{DAabb, NOISE, Planar, Transform, least, most, unit_clamp};
use crate::shape::{Region, is_convex};
use crate::{Pose, Shape};

/// 2^-20. A pose's cosine and sine are `f32`s, so turning there and back is off by a few parts in 2^24.
const TURN_ERROR: f64 = 1.0 / (1 << 20) as f64;

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub shape: &'a Shape,
    pub transform: Transform,
}

/// What ranks a box in a search.
#[derive(Clone, Copy)]
pub enum Cost {
    /// At most 0 if the other box meets it. It is cheaper than the distance.
    Overlap,
    /// The distance from the other box, or 0.
    Distance,
    /// How many of these steps the other box takes to reach it.
    Steps(DVec2),
}

impl<'a> Placed<'a> {
    /// Returns both shapes as seen from the first one's position, if both poses are finite.
    #[inline(always)]
    pub fn pair(a: &'a Shape, pose_a: Pose, b: &'a Shape, pose_b: Pose) -> Option<(Self, Self)> {
        let placed = |shape, pose| Self { shape, transform: Transform::relative_to(pose_a.position(), pose) };
        (pose_a.is_finite() & pose_b.is_finite()).then(|| (placed(a, pose_a), placed(b, pose_b)))
    }

    #[inline(always)]
    pub fn only_part(&self) -> Option<Part<'a>> {
        self.shape.only_part(self.transform)
    }

    /// Returns a length that is lost in the rounding of this shape's corners.
    pub fn noise(&self) -> f64 {
        (self.transform.position.size() + self.shape.aabb().magnitude()) * NOISE
    }

    /// Visits each part, with its box in the shape's frame, unless it costs more than `limit` from `other` at `transform`.
    #[inline(always)]
    pub fn search(
        &self,
        (other, transform): (DAabb, Transform),
        cost: Cost,
        limit: &Cell<f64>,
        mut visit: impl FnMut(Part<'a>, DAabb),
    ) {
        if is_convex(self.shape) {
            return self.only_part().into_iter().for_each(|part| visit(part, self.shape.aabb()));
        }
        let (offset, rotation) = (transform.position - self.transform.position, self.transform.rotation);
        let local = Transform { position: offset.unturned(rotation), rotation: transform.rotation.unturned(rotation) };
        let error = (offset.size() + other.magnitude() + self.shape.padded_radius()) * TURN_ERROR;
        let other = other.placed(local).grown(error);
        // The moves of `other` that make it meet a box.
        let moves = |aabb: &DAabb| DAabb { min: aabb.min - other.max, max: aabb.max - other.min };
        match cost {
            Cost::Overlap => {
                let within = other.grown(most(limit.get(), 0.0));
                self.search_by(Region::Within(within), &|aabb| gap_on_axes(moves(aabb)), limit, &mut visit);
            }
            Cost::Distance => self.search_by(Region::Anywhere, &|aabb| distance_to(moves(aabb)), limit, &mut visit),
            Cost::Steps(step) => {
                let step = step.unturned(rotation);
                let slabs = SlabTest::new(&other, step);
                self.search_by(Region::Along(other, step), &|aabb| slabs.steps_to(aabb), limit, &mut visit);
            }
        }
    }

    /// Searches a shape of several parts.
    #[inline(always)]
    fn search_by(
        &self,
        region: Region,
        cost: &impl Fn(&DAabb) -> f64,
        limit: &Cell<f64>,
        visit: &mut impl FnMut(Part<'a>, DAabb),
    ) {
        if let Some(mesh) = self.shape.mesh() {
            mesh.tree.search(cost, limit, &mut |index, aabb| visit(mesh.part(index, self.transform), aabb));
        } else if let Some(tiles) = self.shape.as_tiles() {
            tiles.search(self.transform, region, cost, limit, visit);
        }
    }

    /// Visits each pair of parts whose boxes cost at most `limit`. With [`Cost::Steps`], it is `self` that moves.
    pub fn search_pairs(&self, b: &Self, cost: Cost, limit: &Cell<f64>, mut visit: impl FnMut(&Part<'a>, &Part<'a>)) {
        let reversed = if let Cost::Steps(step) = cost { Cost::Steps(-step) } else { cost };
        // The smaller shape is taken apart first: its parts' boxes say more about where to look in the larger.
        let (aabb_a, aabb_b) = (self.shape.aabb(), b.shape.aabb());
        let is_a_first = is_convex(self.shape) || (!is_convex(b.shape) && aabb_a.half().size() <= aabb_b.half().size());
        let (outer, inner, inner_aabb, outer_cost, inner_cost) =
            if is_a_first { (self, b, aabb_b, reversed, cost) } else { (b, self, aabb_a, cost, reversed) };
        outer.search((inner_aabb, inner.transform), outer_cost, limit, |first, aabb| {
            inner.search((aabb, outer.transform), inner_cost, limit, |second, _| {
                if is_a_first { visit(&first, &second) } else { visit(&second, &first) }
            });
        });
    }

    /// Returns the nearest point on the outline of the concave polygon that `part` was cut from, and the outward
    /// normal of its edge. Of two edges that meet there, it takes the one that faces most against `heading`, and
    /// then that of the first part.
    pub fn nearest_on_outline(&self, part: u32, point: DVec2, heading: DVec2) -> Option<(DVec2, DVec2)> {
        let (outline, noise, limit) = (self.shape.outline_of(part), self.noise(), Cell::new(f64::INFINITY));
        let mut nearest: Option<(DVec2, DVec2, u32)> = None;
        self.search((DAabb::around([DVec2::ZERO]), Transform::at(point)), Cost::Distance, &limit, |part, _| {
            let is_of_polygon = self.shape.outline_of(part.index) == outline;
            let is_on_outline = |&edge: &usize| is_of_polygon && !part.is_cut(edge);
            for edge in (0..part.corner_count()).filter(is_on_outline) {
                let (from, span) = (part.at(edge), part.span(edge));
                let foot = from + span * unit_clamp((point - from).dot(span) / span.length_squared());
                let distance = (foot - point).length();
                let faces_more = |(_, normal, index): (DVec2, DVec2, u32)| {
                    ((span.right().direction() - normal).dot(heading), part.index) < (0.0, index)
                };
                if distance < limit.get() - noise
                    || (distance <= limit.get() + noise && nearest.is_some_and(faces_more))
                {
                    limit.set(distance);
                    nearest = Some((foot, span.right().direction(), part.index));
                }
            }
        });
        nearest.map(|(foot, normal, _)| (foot, normal))
    }
}

#[inline(always)]
fn gap_on_axes(DAabb { min, max }: DAabb) -> f64 {
    most(most(min.x, -max.x), most(min.y, -max.y))
}

#[inline(always)]
fn distance_to(DAabb { min, max }: DAabb) -> f64 {
    let beyond = DVec2::new(most(most(min.x, -max.x), 0.0), most(most(min.y, -max.y), 0.0));
    if beyond.x > 0.0 && beyond.y > 0.0 { beyond.length() } else { beyond.x + beyond.y }
}

/// A moving box, with what is the same for every box that it is tested against worked out once.
struct SlabTest {
    per_step: DVec2,
    goes_back: [bool; 2],
    /// The moving box's trailing and leading sides.
    sides: [DVec2; 2],
}

impl SlabTest {
    #[inline(always)]
    fn new(aabb: &DAabb, step: DVec2) -> Self {
        let goes_back = [step.x.is_sign_negative(), step.y.is_sign_negative()];
        Self { per_step: DVec2::new(1.0 / step.x, 1.0 / step.y), goes_back, sides: sides_in_order(aabb, goes_back) }
    }

    /// Returns how many steps it takes to reach a box, or infinity if it never does.
    #[inline(always)]
    fn steps_to(&self, aabb: &DAabb) -> f64 {
        let ([near, far], per_step) = (sides_in_order(aabb, self.goes_back), self.per_step);
        let (near, far) = (near - self.sides[1], far - self.sides[0]);
        // A path along a side gives 0 times infinity, and this order of arguments ignores the NaN.
        let enter = most(near.y * per_step.y, most(near.x * per_step.x, 0.0));
        let leave = least(far.y * per_step.y, least(far.x * per_step.x, f64::INFINITY));
        select_unpredictable(enter <= leave, enter, f64::INFINITY)
    }
}

/// Returns a box's sides in the order that a path meets them.
#[inline(always)]
fn sides_in_order(DAabb { min, max }: &DAabb, [back_x, back_y]: [bool; 2]) -> [DVec2; 2] {
    let pick = |low: &DVec2, high: &DVec2| {
        DVec2::new(select_unpredictable(back_x, high, low).x, select_unpredictable(back_y, high, low).y)
    };
    [pick(min, max), pick(max, min)]
}
