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
    pub fn has(&self, normal: DVec2) -> bool {
        self.find(normal).is_some()
    }

    /// Adds a plane, and returns whether it asks for more than was known. If not, the way was rounded into the face, so
    /// the known plane is moved out by `nudge`.
    pub fn insert(&mut self, plane: Plane, nudge: f64) -> bool {
        let Some(known) = self.find(plane.normal).map(|at| &mut self.planes[at]) else {
            if let Some(place) = self.planes.get_mut(self.len) {
                *place = plane;
                self.len += 1;
            }
            return true;
        };
        let is_news = plane.advance > known.advance;
        *known =
            if is_news { plane } else { Plane { advance: known.advance + nudge, room: known.room + nudge, ..*known } };
        is_news
    }

    fn find(&self, normal: DVec2) -> Option<usize> {
        self.planes[..self.len].iter().position(|plane| (plane.normal - normal).abs().element_sum() < SAME_DIRECTION)
    }

    /// Returns the vector nearest to `wanted` that reaches `least` along each normal, or `None` if the planes crush.
    pub fn nearest(&self, wanted: DVec2, least: impl Fn(&Plane) -> f64) -> Option<DVec2> {
        let planes =
            self.planes[..self.len].iter().map(|plane| HalfPlane { normal: plane.normal, offset: least(plane) });
        nearest_allowed(planes, wanted, [ROUNDING, SAME_DIRECTION])
    }
}
