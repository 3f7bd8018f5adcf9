//! The distance between two cores in each lane, how far it can be trusted, and the contact that follows from it.

use super::{LaneContact, Lanes, V2};

/// 2^-18, or 32 ulps of a pair's size: about ten times what rounding adds up to. Closer calls go to the exact path.
const NEAR_TOUCH: f32 = 1.0 / (1 << 18) as f32;
/// 2^-22, or 2 ulps of a pair's size. Two ways to work out one length mostly agree this well.
const SLACK: f32 = 1.0 / (1 << 22) as f32;
/// 2^-24. A smaller pair, which the contract does not cover, counts as this large, so that underflow decides nothing.
const SMALLEST_SIZE: f32 = 1.0 / (1 << 24) as f32;

/// The lengths that rounding may hide in one pair.
#[derive(Clone, Copy)]
pub(super) struct Tolerance<L> {
    pub near_touch: L,
    pub slack: L,
}

impl<L: Lanes> Tolerance<L> {
    /// Takes the sum of how far the shapes reach from their origins.
    #[inline(always)]
    pub fn new(offset: V2<L>, reach: L) -> Self {
        let size = (offset.size() + reach).most(reach.constant(SMALLEST_SIZE));
        Self { near_touch: size * size.constant(NEAR_TOUCH), slack: size * size.constant(SLACK) }
    }
}

/// A contact in each lane where single precision can decide.
#[derive(Clone, Copy, Debug)]
pub struct Attempt<L: Lanes> {
    /// It has no hit where `is_unsure` is set.
    pub contact: LaneContact<L>,
    /// The lanes that need the exact path.
    pub is_unsure: L::Mask,
    /// The point of `a` that is deepest in `b`.
    pub(crate) deepest: V2<L>,
}

impl<L: Lanes> Attempt<L> {
    #[inline(always)]
    pub(super) fn miss(like: L) -> Self {
        let contact = LaneContact::miss(like);
        Self { contact, is_unsure: contact.hit, deepest: contact.point }
    }
}

/// The closest or deepest points of two cores.
#[derive(Clone, Copy)]
pub(super) struct CoreGap<L: Lanes> {
    /// Signed.
    pub distance: L,
    /// From `a` toward `b`.
    pub normal: V2<L>,
    pub on_a: V2<L>,
    /// Whether a lower bound on the distance agrees with it.
    pub is_confirmed: L::Mask,
}

impl<L: Lanes> CoreGap<L> {
    /// Returns the contact of the grown cores. `in_cores` must lie in both where they overlap.
    #[inline(always)]
    pub fn attempt(&self, [radius_a, radius_b]: [L; 2], in_cores: V2<L>, tolerance: Tolerance<L>) -> Attempt<L> {
        let Self { distance, normal, on_a, is_confirmed } = *self;
        let depth = (radius_a + radius_b) - distance;
        let hit = is_confirmed & tolerance.near_touch.below(depth);
        let is_miss = is_confirmed & depth.below(-tolerance.near_touch);
        let near = (distance - radius_b).most(-radius_a);
        let far = (distance + radius_b).least(radius_a);
        let between = on_a + normal * ((near + far) * depth.constant(0.5));
        let point = V2::select(distance.below(depth.constant(0.0)), in_cores, between);
        let contact = LaneContact { hit, normal, depth, point };
        Attempt { contact, is_unsure: !(hit | is_miss), deepest: on_a + normal * radius_a }
    }

    /// Returns the manifold of one point.
    #[inline(always)]
    pub fn manifold(&self, [radius_a, radius_b]: [L; 2]) -> LaneManifold<L> {
        let separation = self.distance - (radius_a + radius_b);
        let point = self.on_a + self.normal * (radius_a + separation * separation.constant(0.5));
        LaneManifold {
            normal: self.normal,
            points: [point; 2],
            separations: [separation, separation.constant(f32::INFINITY)],
            edges: separation.constant(0.0),
        }
    }
}

/// Where two shapes press on each other, or would if they came closer.
#[derive(Clone, Copy, Debug)]
pub struct LaneManifold<L> {
    /// The unit direction from `a` toward `b`.
    pub normal: V2<L>,
    /// Midway between the surfaces, from the position of `a`. They are in order along the edge of `a`.
    pub points: [V2<L>; 2],
    /// Along the normal, and negative in overlap. Infinite where there is no point.
    pub separations: [L; 2],
    /// A whole number below 64 that names the two edges which face each other, or 0 with a circle.
    pub edges: L,
}
