//! Transforms as the plane sees them: a position, an angle, and a stretch that is worked into the shape.
//!
//! Keeping the three apart, and not in one matrix, lets a parent turn without a rounding error in its children's
//! stretch, which would rebuild their shapes. All trigonometry is `libm`'s, which is the same on every platform.

use std::iter::successors;

use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Mat2, Quat, Vec2, Vec3};
use bevy_transform::components::Transform;
use jostle::Pose;

use crate::interpolation::Eased;

/// Bevy does not refuse a cycle of parents, so a walk upward stops here.
const MAX_DEPTH: usize = 1024;
/// An entry of a tilted rotation's matrix that is this near to a whole number is one, but for rounding.
const TILT_ROUNDING: f32 = 1e-5;

/// The parts of a `Transform` that matter here, without any interpolation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Planar {
    pub rotation: Quat,
    pub translation: Vec2,
    pub scale: Vec2,
}

impl Planar {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec2::ZERO, scale: Vec2::ONE };

    #[inline]
    pub fn new(transform: &Transform, eased: Option<&Eased>) -> Self {
        let shown = Self {
            rotation: transform.rotation,
            translation: transform.translation.truncate(),
            scale: transform.scale.truncate(),
        };
        eased.map_or(shown, |eased| eased.undo(shown))
    }

    pub fn of(entity: EntityRef) -> Self {
        entity.get().map_or(Self::IDENTITY, |transform| Self::new(transform, entity.get()))
    }

    pub fn is_finite(self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }

    pub fn placement(self) -> Placement {
        let angle = angle_of(self.rotation);
        let mut stretch = Mat2::from_diagonal(self.scale);
        if !is_flat(self.rotation) {
            let column = |axis: Vec3, scale: f32| {
                let column = turn(-angle, self.rotation.mul_vec3(axis).truncate());
                Vec2::select((column - column.round()).abs().cmplt(Vec2::splat(TILT_ROUNDING)), column.round(), column)
                    * scale
            };
            stretch = Mat2::from_cols(column(Vec3::X, self.scale.x), column(Vec3::Y, self.scale.y));
        }
        Placement { position: self.translation, angle, stretch }
    }
}

/// Maps a point `p` to `position + turn(angle, stretch * p)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub position: Vec2,
    pub angle: f32,
    pub stretch: Mat2,
}

impl Placement {
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, angle: 0.0, stretch: Mat2::IDENTITY };

    /// Returns the placement of an entity's parent in the coordinates of the ancestor `top`, or of the world.
    pub fn above(ecs: &World, entity: Entity, top: Option<Entity>) -> Self {
        let below_top = ancestors(ecs, entity).take_while(|ancestor| Some(ancestor.id()) != top);
        let placements = below_top.map(|ancestor| Planar::of(ancestor).placement());
        placements.reduce(|inner, outer| outer.of(inner)).unwrap_or(Self::IDENTITY)
    }

    /// Returns where a child lies that has the placement `inner` in these coordinates.
    pub fn of(self, inner: Self) -> Self {
        let angle = self.handedness() * inner.angle;
        let stretch = if inner.angle == 0.0 || self.is_uniform() {
            self.stretch * inner.stretch
        } else {
            rotation(-angle) * self.stretch * rotation(inner.angle) * inner.stretch
        };
        Self { position: self.point(inner.position), angle: self.angle + angle, stretch }
    }

    /// Returns the position and the angle that a child needs to lie at this pose, unless the scale is zero.
    pub fn local(self, position: Vec2, angle: f32) -> Option<(Vec2, f32)> {
        let [x, y] = [self.stretch.x_axis, self.stretch.y_axis];
        let offset = turn(-self.angle, position - self.position);
        let position = Vec2::new(offset.perp_dot(y), x.perp_dot(offset)) / x.perp_dot(y);
        position.is_finite().then_some((position, self.handedness() * (angle - self.angle)))
    }

    /// Returns the angle in the world of a child that has this one.
    pub fn angle_of(self, local: f32) -> f32 {
        self.angle + self.handedness() * local
    }

    /// Returns whether a child keeps its shape as it turns.
    pub fn is_uniform(self) -> bool {
        is_diagonal(self.stretch) && self.stretch.x_axis.x.abs() == self.stretch.y_axis.y.abs()
    }

    pub fn point(self, local: Vec2) -> Vec2 {
        self.position + self.vector(local)
    }

    pub fn vector(self, local: Vec2) -> Vec2 {
        turn(self.angle, self.stretch * local)
    }

    pub fn pose(self) -> Pose {
        Pose::new(self.position, self.angle)
    }

    fn handedness(self) -> f32 {
        if self.stretch.determinant() < 0.0 { -1.0 } else { 1.0 }
    }
}

pub(crate) fn ancestors(ecs: &World, entity: Entity) -> impl Iterator<Item = EntityRef<'_>> {
    let parent = move |child: &EntityRef| ecs.get_entity(child.get::<ChildOf>()?.parent()).ok();
    let all = successors(ecs.get_entity(entity).ok(), parent).skip(1);
    all.take_while(move |ancestor| ancestor.id() != entity).take(MAX_DEPTH)
}

/// Returns whether a rotation is about z alone.
#[inline]
pub(crate) fn is_flat(rotation: Quat) -> bool {
    rotation.x == 0.0 && rotation.y == 0.0
}

/// A tilted rotation has the angle by which it turns +y, so that a sprite flipped about y is mirrored and upright.
pub(crate) fn angle_of(rotation: Quat) -> f32 {
    let [x, y, z, w] = rotation.to_array();
    if !is_flat(rotation) {
        libm::atan2f(2.0 * (z * w - x * y), w * w + y * y - x * x - z * z)
    } else if w < 0.0 {
        2.0 * libm::atan2f(-z, -w)
    } else {
        2.0 * libm::atan2f(z, w)
    }
}

/// Returns a rotation with this angle, and with the tilt of `old`.
pub(crate) fn with_angle(old: Quat, angle: f32) -> Quat {
    let about_z = |angle: f32| {
        let (sine, cosine) = libm::sincosf(0.5 * angle);
        Quat::from_xyzw(0.0, 0.0, sine, cosine)
    };
    if is_flat(old) { about_z(angle) } else { (about_z(angle - angle_of(old)) * old).normalize() }
}

pub(crate) fn pose_of(isometry: Isometry2d) -> Pose {
    Pose::new(isometry.translation, libm::atan2f(isometry.rotation.sin, isometry.rotation.cos))
}

pub(crate) fn is_diagonal(stretch: Mat2) -> bool {
    stretch.x_axis.y == 0.0 && stretch.y_axis.x == 0.0
}

pub(crate) fn rotation(angle: f32) -> Mat2 {
    let x = Pose::new(Vec2::ZERO, angle).rotation();
    Mat2::from_cols(x, x.perp())
}

fn turn(angle: f32, vector: Vec2) -> Vec2 {
    if angle == 0.0 { vector } else { rotation(angle) * vector }
}
