//! The box around a placed shape.

use glam::Vec2;

use crate::math::{DAabb, Transform};
use crate::{Pose, Shape};

/// An axis-aligned box, boundary included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    min: Vec2,
    max: Vec2,
}

impl Bounds {
    /// Rounds outward.
    #[inline]
    pub(crate) fn around(DAabb { min, max }: DAabb) -> Self {
        // `next_up` with no branch, which would go either way at random. The bits of a negative number count down.
        let up = |value: f64| {
            let nearest = value as f32;
            let step = (nearest.to_bits() as i32 >> 31 | 1) * i32::from(f64::from(nearest) < value);
            f32::from_bits(nearest.to_bits().wrapping_add_signed(step))
        };
        Self { min: Vec2::new(-up(-min.x), -up(-min.y)), max: Vec2::new(up(max.x), up(max.y)) }
    }

    /// Returns the corner with the least x and y.
    #[inline]
    pub fn min(&self) -> Vec2 {
        self.min
    }

    /// Returns the corner with the greatest x and y.
    #[inline]
    pub fn max(&self) -> Vec2 {
        self.max
    }

    /// Returns the middle of the box.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }

    /// Returns the full width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }
}

impl Shape {
    /// Returns the smallest axis-aligned box that holds the shape at `pose`, or `None` if the pose is not finite.
    ///
    /// It takes time in proportion to the shape's corners, except for a tile grid that is not turned. An empty grid has
    /// the box of a point at its origin.
    pub fn bounds(&self, pose: Pose) -> Option<Bounds> {
        let transform = Transform::relative_to(Vec2::ZERO, pose);
        let mut aabb = DAabb::EMPTY;
        if self.as_tiles().is_none() || pose.rotation() != Vec2::X {
            self.each_part(transform, |part| aabb = aabb.join(part.aabb()));
        }
        if aabb == DAabb::EMPTY {
            aabb = self.aabb().moved(transform.position);
        }
        pose.is_finite().then(|| Bounds::around(aabb))
    }
}
