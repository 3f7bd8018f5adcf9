//! The faces that a swept body is sliding on, and the nearest move or velocity that they all allow.

use glam::DVec2;

use crate::surface::{HalfPlane, SAME_DIRECTION, nearest_allowed};

/// Two faces hold a body in the plane. The others are for a corner that is made of many parts.
const CAPACITY: usize = 8;
/// A vector that misses a plane by this share of its size does so only by the rounding of `f64`.
const ROUNDING: f64 = 1.0 / (1u64 << 44) as f64;

#[derive(Clone, Copy, Default)]
pub(super) struct Plane {
    /// Toward the body.
    pub normal: DVec2,
    /// How far the body must move along the normal to keep its distance.
    pub advance: f64,
    /// How much less than that it may move.
    pub room: f64,
    /// The face's velocity along the normal.
    pub speed: f64,
}

#[derive(Default)]
pub(super) struct Planes {
    planes: [Plane; CAPACITY],
    len: usize,
}

impl Planes {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn facing(&mut self, normal: DVec2) -> Option<&mut Plane> {
        self.planes[..self.len].iter_mut().find(|plane| (plane.normal - normal).abs().element_sum() < SAME_DIRECTION)
    }

    pub fn push(&mut self, plane: Plane) {
        if let Some(place) = self.planes.get_mut(self.len) {
            (*place, self.len) = (plane, self.len + 1);
        }
    }

    /// Returns the vector nearest to `wanted` that reaches `least` along each normal, or `None` if the planes crush.
    pub fn nearest(&self, wanted: DVec2, least: impl Fn(&Plane) -> f64) -> Option<DVec2> {
        let planes =
            self.planes[..self.len].iter().map(|plane| HalfPlane { normal: plane.normal, offset: least(plane) });
        nearest_allowed(planes, wanted, [ROUNDING, SAME_DIRECTION])
    }
}
