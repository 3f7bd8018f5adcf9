//! What the rest of the crate asks of the index. It is never stale, whatever has changed the bodies.

use glam::Vec4;
use jostle_narrow::internal::pose_from_parts;
use jostle_narrow::{Pose, Shape};

use super::Tier;
use super::tree::{Inside, LiveTree};
use crate::broad::{Bounds, bounds_meet};
use crate::store::Bodies;
use crate::store::place::{self, RECT};

impl Bodies {
    /// Returns a tier's tree, up to date.
    #[inline]
    pub(crate) fn tree(&self, tier: Tier) -> &LiveTree {
        self.index.tree(tier, self)
    }

    /// Visits, in any order, the slot of each body whose bounds meet `bounds`.
    pub(crate) fn visit_bounds(&self, bounds: Bounds, mut visit: impl FnMut(u32)) {
        Tier::ALL.into_iter().for_each(|tier| self.visit_tier(tier, bounds, &mut visit));
    }

    /// Is [`visit_bounds`](Self::visit_bounds) for the fixed bodies alone. It never indexes the others.
    pub(crate) fn visit_fixed_bounds(&self, bounds: Bounds, mut visit: impl FnMut(u32)) {
        self.visit_tier(Tier::Fixed, bounds, &mut visit);
    }

    fn visit_tier(&self, tier: Tier, bounds: Bounds, visit: &mut impl FnMut(u32)) {
        self.tree(tier).tree.each(&Inside::new(Vec4::from_array(bounds)), &|_| true, &mut |slots| {
            slots.iter().filter(|&&slot| bounds_meet(self.items().bounds(slot), bounds)).for_each(|&slot| visit(slot));
        });
    }

    /// Reads what [`with_shape`](Self::with_shape) will, so that the waits for memory overlap.
    #[inline(always)]
    pub(crate) fn fetch_shapes(&self, slots: &[u32]) {
        let touch = |slot: u32| self.places()[slot as usize][0] ^ self.turns()[slot as usize][0].to_bits();
        std::hint::black_box(slots.iter().fold(0, |sum, &slot| sum ^ touch(slot)));
    }

    /// Calls `test` with a body's shape and pose. The pose's angle is only a stand-in for its rotation.
    ///
    /// A circle or a rect is made afresh from the packed arrays, which saves two cache misses.
    #[inline(always)]
    pub(crate) fn with_shape<T>(&self, slot: u32, test: impl FnOnce(&Shape, Pose) -> T) -> T {
        let (record, [cos, sin, half_x, half_y]) = (&self.places()[slot as usize], self.turns()[slot as usize]);
        let radius = f32::from_bits(record[2]);
        let basic = match radius {
            0.0.. => Shape::circle(radius).ok(),
            RECT => Shape::rect([2.0 * half_x, 2.0 * half_y]).ok(),
            _ => None,
        };
        let pose = pose_from_parts(place::position(record), 0.0, [cos, sin].into());
        test(basic.as_ref().unwrap_or_else(|| self.shape(slot)), pose)
    }
}
