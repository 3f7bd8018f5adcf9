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
    pub(crate) fn around(DAabb { min, max }: DAabb) -> Self {
        let up = |value: f64| if f64::from(value as f32) < value { (value as f32).next_up() } else { value as f32 };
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
