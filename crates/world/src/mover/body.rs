//! The body that moves, and what its mover's settings make of it.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, has_area, most, only_part, smallest_extent};

use super::Mover;
use super::slopes::SlopeLimits;
use crate::base::{Aabb, Error, Filter, Slot, aabb};
use crate::scene::Scene;
use crate::surface::{skin, support};

pub(super) struct MovingBody<'a> {
    pub slot: Slot,
    /// The shape, rotated, with its position at the origin.
    pub part: Part<'a>,
    pub local_bounds: Aabb,
    /// The smallest extent.
    pub width: f64,
    /// It meets what blocks the body.
    pub filter: Filter,
    pub slopes: SlopeLimits,
    chosen_skin: Option<f32>,
}

impl<'a> MovingBody<'a> {
    pub fn new(scene: &'a Scene, slot: Slot, mover: &Mover) -> Result<Self, Error> {
        let shape = scene.shape(slot);
        let part = only_part(shape, scene.pose_at(slot, Vec2::ZERO))
            .filter(|_| has_area(shape))
            .ok_or(Error::UnsuitableShape { role: "a mover", expected: "give it one convex shape with area" })?;
        Ok(Self {
            slot,
            part,
            local_bounds: scene.bounds_at(slot, Vec2::ZERO),
            width: smallest_extent(shape).into(),
            filter: blocking_filter(scene, slot, mover.mask()),
            slopes: SlopeLimits::of(mover),
            chosen_skin: mover.skin(),
        })
    }

    /// Returns the longer side of the body's box.
    pub fn size(&self) -> f64 {
        most((self.local_bounds[2] - self.local_bounds[0]).into(), (self.local_bounds[3] - self.local_bounds[1]).into())
    }

    /// Returns how far the body reaches from its position along a unit direction.
    pub fn support(&self, direction: DVec2) -> f64 {
        support(&self.part, direction)
    }

    /// Returns the way from the body's position to the middle of its box.
    pub fn middle(&self) -> DVec2 {
        let [right, left, top, bottom] =
            [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(|direction| self.support(direction));
        DVec2::new(right - left, top - bottom) * 0.5
    }

    pub fn bounds_at(&self, position: Vec2) -> Aabb {
        aabb::moved(self.local_bounds, position)
    }

    pub fn skin_at(&self, position: Vec2) -> f32 {
        match self.chosen_skin {
            Some(chosen) => most(chosen.into(), skin(0.0, position.abs() + self.size() as f32).into()) as f32,
            None => skin(self.width as f32, position),
        }
    }
}

/// Returns the filter that meets what blocks a body, given its mover's mask.
pub(super) fn blocking_filter(scene: &Scene, slot: Slot, mask: Option<u64>) -> Filter {
    let own = scene.filter(slot);
    // A fixed body is moved by its user like any other, and must not go through walls.
    Filter { fixed: false, mask: mask.unwrap_or(own.mask), ..*own }
}
