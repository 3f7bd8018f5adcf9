//! What the world needs to know about a shape.

use glam::{DVec2, Vec2};

use super::{Kind, Shape};
use crate::kernel::{Lanes, MAX_CORNERS, PADDING, V2};
use crate::math::{DAabb, Transform, least, most, sqrt};

/// A convex shape with at most this many corners gets a tight box. Turning them costs about as much as one contact.
const FEW_CORNERS: usize = 16;

/// A shape for which the kernel is never unsure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basic {
    /// A circle or a point.
    Round {
        /// Zero for a point.
        radius: f32,
    },
    /// A rect.
    Rect {
        /// Half of its size.
        half: Vec2,
    },
}

/// Returns the kernel's form of a point, a circle or a rect.
#[inline]
pub fn basic(shape: &Shape) -> Option<Basic> {
    match shape.0 {
        Kind::Point => Some(Basic::Round { radius: 0.0 }),
        Kind::Circle { radius } => Some(Basic::Round { radius }),
        Kind::Rect { size } => Some(Basic::Rect { half: size * 0.5 }),
        _ => None,
    }
}

/// A capsule, a segment or a small convex polygon, in a form that can be copied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaddedHull {
    /// As a [`Hull`](crate::internal::Hull) has them.
    pub corners: [[f32; 2]; MAX_CORNERS],
    /// How many of them are not padding, at least 2.
    pub count: u8,
    /// How far the shape reaches beyond its core.
    pub radius: f32,
}

/// Returns the kernel's form of a capsule, a segment or a convex polygon of up to [`MAX_CORNERS`] corners.
#[inline]
pub fn padded_hull(shape: &Shape) -> Option<PaddedHull> {
    let capsule = shape.capsule_parts().filter(|([a, b], _)| a != b);
    let (given, radius) = match &capsule {
        Some((ends, radius)) => (&ends[..], *radius),
        None => (shape.convex_polygon().filter(|corners| corners.len() <= MAX_CORNERS)?, 0.0),
    };
    let corners = core::array::from_fn(|corner| given.get(corner).unwrap_or(&given[0]).to_array());
    Some(PaddedHull { corners, count: given.len() as u8, radius })
}

/// Returns slightly more than how far the shape reaches from its origin.
#[inline(always)]
pub fn bounding_radius(shape: &Shape) -> f32 {
    shape.padded_radius() as f32
}

/// Returns `[min_x, min_y, max_x, max_y]` about the shape's position, padded so that shapes in contact have boxes that meet.
#[inline]
pub fn local_bounds(shape: &Shape, rotation: Vec2) -> [f32; 4] {
    match shape.0 {
        Kind::Point => [-0.0, -0.0, 0.0, 0.0],
        Kind::Circle { radius } => [-radius, -radius, radius, radius].map(|side| side * (1.0 + PADDING)),
        Kind::Rect { size } => rect_bounds(size * 0.5, rotation),
        _ => match padded_hull(shape) {
            Some(hull) => hull_bounds(&hull, rotation),
            None => parts_bounds(shape, rotation),
        },
    }
}

/// Is [`local_bounds`] for a rect, given half of its size.
#[inline]
pub fn rect_bounds(half: Vec2, rotation: Vec2) -> [f32; 4] {
    let (cos, sin) = (rotation.x.abs(), rotation.y.abs());
    let half = if sin == 0.0 {
        // Neither axis takes rounding from the other, so a long plank stays thin.
        half * (1.0 + PADDING)
    } else {
        Vec2::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y) + (half.x + half.y) * PADDING
    };
    [-half.x, -half.y, half.x, half.y]
}

/// Is [`local_bounds`] for any other hull.
#[inline]
pub fn hull_bounds(&PaddedHull { ref corners, radius, .. }: &PaddedHull, rotation: Vec2) -> [f32; 4] {
    // How far each corner lies toward each of the four sides, so that one maximum finds them all.
    let along_x = [-rotation.x, -rotation.y, rotation.x, rotation.y];
    let along_y = [rotation.y, -rotation.x, -rotation.y, rotation.x];
    let mut sides = [f32::NEG_INFINITY; 4];
    for &[x, y] in corners {
        sides = core::array::from_fn(|side| (x * along_x[side] + y * along_y[side]).most(sides[side]));
    }
    let [left, bottom, right, top] = sides;
    let size = V2::new(left.most(right) + radius, bottom.most(top) + radius);
    // Only a turn mixes the axes' rounding, and only its products can underflow.
    let pad = if rotation.y == 0.0 { size } else { V2::new(size.size(), size.size()) } * PADDING;
    let floor = if rotation.y == 0.0 { 0.0 } else { f32::MIN_POSITIVE };
    let (grow_x, grow_y) = (radius + pad.x + floor, radius + pad.y + floor);
    [-(left + grow_x), -(bottom + grow_y), right + grow_x, top + grow_y]
}

fn parts_bounds(shape: &Shape, rotation: Vec2) -> [f32; 4] {
    let transform = Transform { position: DVec2::ZERO, rotation: rotation.into() };
    let DAabb { min, max } = match shape.only_part(transform) {
        _ if rotation == Vec2::X => shape.aabb(),
        Some(part) if part.corner_count() <= FEW_CORNERS => part.aabb(),
        _ => {
            // The turned box suits a long shape, and the circle a round one.
            let (DAabb { min, max }, radius) = (shape.aabb().placed(transform), shape.padded_radius());
            let min = DVec2::new(most(min.x, -radius), most(min.y, -radius));
            DAabb { min, max: DVec2::new(least(max.x, radius), least(max.y, radius)) }
        }
    };
    // Each axis is padded for its own rounding to `f32`. The other's error is that of `f64`, unless the shape is turned.
    let (size_x, size_y) = (most(-min.x, max.x), most(-min.y, max.y));
    let (padding, share) = (f64::from(PADDING), f64::from(if rotation.y == 0.0 { PADDING } else { 1.0 }));
    let pad = DVec2::new(size_x + size_y * share, size_y + size_x * share) * padding;
    let (min, max) = ((min - pad).as_vec2(), (max + pad).as_vec2());
    [min.x, min.y, max.x, max.y]
}

impl Shape {
    /// Returns the ends and the radius of a capsule, a segment or a flat polygon.
    #[inline(always)]
    pub(crate) fn capsule_parts(&self) -> Option<([Vec2; 2], f32)> {
        match self.0 {
            Kind::Capsule { a, b, radius } => Some(([a, b], radius)),
            Kind::Segment { a, b } => Some(([a, b], 0.0)),
            Kind::Polygon(ref built) => Some((built.mesh.corners[..].try_into().ok()?, 0.0)),
            _ => None,
        }
    }

    /// Returns the corners of a convex polygon that has area.
    #[inline(always)]
    pub(crate) fn convex_polygon(&self) -> Option<&[Vec2]> {
        let Kind::Polygon(built) = &self.0 else { return None };
        (built.mesh.part_count() == 1 && built.mesh.corner_count() > 2).then_some(&built.mesh.corners)
    }

    /// Returns the radius of a circle or a point.
    #[inline(always)]
    pub(crate) fn round_radius(&self) -> Option<f64> {
        if let Some(Basic::Round { radius }) = basic(self) { Some(radius.into()) } else { None }
    }

    /// Returns the box around the shape in its own frame.
    #[inline]
    pub(crate) fn aabb(&self) -> DAabb {
        match self.0 {
            Kind::Point => DAabb::around([DVec2::ZERO]),
            Kind::Circle { radius } => DAabb::around([DVec2::ZERO]).grown(radius.into()),
            Kind::Rect { size } => DAabb { min: (size * -0.5).into(), max: (size * 0.5).into() },
            Kind::Capsule { a, b, radius } => DAabb::around([a.into(), b.into()]).grown(radius.into()),
            Kind::Segment { a, b } => DAabb::around([a.into(), b.into()]),
            Kind::Polygon(ref built) | Kind::Polyline(ref built) => built.mesh.aabb,
            Kind::Compound(ref built) => built.mesh.aabb,
            Kind::Tiles(ref tiles) => tiles.aabb(),
        }
    }

    /// Returns a distance from the origin that the shape stays within at any angle.
    #[inline]
    pub(crate) fn padded_radius(&self) -> f64 {
        let further = |a: Vec2, b: Vec2| sqrt(most(a.as_dvec2().length_squared(), b.as_dvec2().length_squared()));
        let radius = match self.0 {
            Kind::Point => 0.0,
            Kind::Circle { radius } => radius.into(),
            Kind::Rect { size } => DVec2::from(size * 0.5).length(),
            Kind::Capsule { a, b, radius } => further(a, b) + f64::from(radius),
            Kind::Segment { a, b } => further(a, b),
            Kind::Polygon(ref built) | Kind::Polyline(ref built) => built.mesh.radius,
            Kind::Compound(ref built) => built.mesh.radius,
            Kind::Tiles(ref tiles) => tiles.radius(),
        };
        radius * f64::from(1.0 + PADDING)
    }
}

/// Returns whether the shape has an inside.
pub fn has_area(shape: &Shape) -> bool {
    smallest_extent(shape) > 0.0
}

/// Returns whether the shape is one convex part, which a tile grid never is.
#[inline]
pub fn is_convex(shape: &Shape) -> bool {
    shape.mesh().map_or(shape.as_tiles().is_none(), |mesh| mesh.part_count() == 1)
}

/// Returns the least width of a convex shape, that of the widest part of any other, and so 0 if there is no area.
#[inline]
pub fn smallest_extent(shape: &Shape) -> f32 {
    match shape.0 {
        Kind::Point | Kind::Segment { .. } => 0.0,
        Kind::Circle { radius } | Kind::Capsule { radius, .. } => 2.0 * radius,
        Kind::Rect { size } => size.x.least(size.y),
        Kind::Polygon(ref built) | Kind::Polyline(ref built) => built.mesh.widest_part as f32,
        Kind::Compound(ref built) => built.mesh.widest_part as f32,
        Kind::Tiles(ref tiles) => tiles.widest_part() as f32,
    }
}
