//! One body of a scene, in no engine's terms.

use crate::Random;
use std::f32::consts::{PI, TAU};

/// An item's shape, centered on its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// A circle.
    Circle {
        /// Its radius.
        radius: f32,
    },
    /// A rect, turned by the item's angle.
    Rect {
        /// Half its width and height.
        half: [f32; 2],
    },
    /// A capsule that lies along x before it is turned.
    Capsule {
        /// Half the length of its spine.
        half_length: f32,
        /// Its radius.
        radius: f32,
    },
    /// A convex polygon with its [`corners`](Self::corners) unevenly spaced on an ellipse.
    ///
    /// It holds a seed and not the corners, since a larger item would slow every loop that reads positions.
    Polygon {
        /// The ellipse's half axes.
        half: [f32; 2],
        /// The number of corners, from 3 to 8.
        count: u8,
        /// Decides their spacing.
        seed: u16,
    },
}

impl Form {
    /// Returns the area that it covers.
    pub fn area(self) -> f32 {
        match self {
            Self::Circle { radius } => PI * radius * radius,
            Self::Capsule { half_length, radius } => (PI * radius + 4.0 * half_length) * radius,
            Self::Rect { .. } | Self::Polygon { .. } => {
                let corners = self.corners();
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                edges.map(|(from, to)| from[0] * to[1] - from[1] * to[0]).sum::<f32>() / 2.0
            }
        }
    }

    /// Returns the unturned corners, counterclockwise, of the convex core that the form's radius is added to.
    pub fn corners(self) -> Vec<[f32; 2]> {
        match self {
            Self::Circle { .. } => vec![[0.0; 2]],
            Self::Rect { half: [x, y] } => vec![[-x, -y], [x, -y], [x, y], [-x, y]],
            Self::Capsule { half_length, .. } => vec![[-half_length, 0.0], [half_length, 0.0]],
            Self::Polygon { half, count, seed } => {
                let mut random = Random::new(seed.into());
                // With a fifth of a sector to each side, even a triangle holds its center.
                let corner = |at: u8| {
                    let (sin, cos) = libm::sincosf((f32::from(at) + random.range(-0.2, 0.2)) * TAU / f32::from(count));
                    [half[0] * cos, half[1] * sin]
                };
                (0..count).map(corner).collect()
            }
        }
    }
}

/// An axis-aligned part of the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The lower corner.
    pub min: [f32; 2],
    /// The upper corner.
    pub max: [f32; 2],
}

impl Area {
    /// Returns the area that reaches `half` to each side of `center`.
    pub fn around([x, y]: [f32; 2], half: [f32; 2]) -> Self {
        Self { min: [x - half[0], y - half[1]], max: [x + half[0], y + half[1]] }
    }

    /// Returns whether the point is inside it or on its edge.
    pub fn contains(self, point: [f32; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// Returns the square around `center` that covers `size` square units.
    pub fn square(center: [f32; 2], size: f32) -> Self {
        Self::around(center, [size.sqrt() / 2.0; 2])
    }
}

/// One body of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    /// Its shape.
    pub form: Form,
    /// Its center.
    pub position: [f32; 2],
    /// Its angle, in radians.
    pub angle: f32,
    /// Units a second; zero for an item that stays where it is.
    pub velocity: [f32; 2],
    /// Radians a second.
    pub spin: f32,
    /// Two fixed items are never a pair. A fixed item never changes.
    pub fixed: bool,
    /// The layers that it is on.
    pub member: u64,
    /// The layers that it meets.
    pub mask: u64,
    /// Where its center turns back.
    pub home: Area,
}

impl Item {
    /// Returns whether its position changes from frame to frame.
    pub fn moves(&self) -> bool {
        self.velocity != [0.0, 0.0]
    }
}
