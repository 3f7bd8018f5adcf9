//! Pairs of shapes for timing the exact tests.

use crate::{Area, Random};
use jostle::{Shape, narrow};

/// One shape of each convex kind, all about a unit wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specimen {
    /// A circle of [`Self::RADIUS`].
    Circle,
    /// A rect that reaches [`Self::HALF`] to each side, at angle 0.
    Rect,
    /// The same rect, at any angle.
    TurnedRect,
    /// A capsule between [`Self::ENDS`], with [`Self::THICKNESS`] for its radius.
    Capsule,
    /// A segment between [`Self::ENDS`].
    Segment,
    /// A polygon with [`Self::CORNERS`].
    Hexagon,
}

/// Where a shape is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Its center.
    pub position: [f32; 2],
    /// Its angle, in radians.
    pub angle: f32,
}

impl Specimen {
    /// Every specimen.
    pub const ALL: [Self; 6] =
        [Self::Circle, Self::Rect, Self::TurnedRect, Self::Capsule, Self::Segment, Self::Hexagon];
    /// The circle's radius.
    pub const RADIUS: f32 = 0.5;
    /// Half the rect's width and height.
    pub const HALF: [f32; 2] = [0.5, 0.375];
    /// The ends of the segment, and of the capsule's spine.
    pub const ENDS: [[f32; 2]; 2] = [[-0.5, 0.0], [0.5, 0.0]];
    /// The capsule's radius.
    pub const THICKNESS: f32 = 0.25;
    /// The hexagon's corners, counterclockwise.
    pub const CORNERS: [[f32; 2]; 6] = [[0.6, 0.0], [0.3, 0.5], [-0.3, 0.5], [-0.6, 0.0], [-0.3, -0.5], [0.3, -0.5]];

    /// Yields each unordered pair once.
    pub fn pairs() -> impl Iterator<Item = [Self; 2]> {
        (0..Self::ALL.len()).flat_map(|at| Self::ALL[at..].iter().map(move |&other| [Self::ALL[at], other]))
    }

    /// Returns `count` placements of a pair, as near each other as a broad phase would report them.
    pub fn placements(pair: [Self; 2], count: usize) -> Vec<[Placement; 2]> {
        let random = &mut Random::new(1);
        let place = |_| {
            let first = random.point(Area::around([0.0; 2], [10.0; 2]));
            let positions = [first, random.point(Area::around(first, [1.1; 2]))];
            [0, 1].map(|at| {
                let angle = if pair[at] == Self::Rect { 0.0 } else { random.angle() };
                Placement { position: positions[at], angle }
            })
        };
        (0..count).map(place).collect()
    }

    /// Returns its name in a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Circle => "circle",
            Self::Rect => "rect",
            Self::TurnedRect => "turned rect",
            Self::Capsule => "capsule",
            Self::Segment => "segment",
            Self::Hexagon => "hexagon",
        }
    }

    /// Returns it as a jostle shape.
    pub fn shape(self) -> Result<Shape, narrow::Error> {
        let [from, to] = Self::ENDS;
        match self {
            Self::Circle => Shape::circle(Self::RADIUS),
            Self::Rect | Self::TurnedRect => Shape::rect(Self::HALF.map(|half| 2.0 * half)),
            Self::Capsule => Shape::capsule(from, to, Self::THICKNESS),
            Self::Segment => Shape::segment(from, to),
            Self::Hexagon => Shape::polygon(Self::CORNERS),
        }
    }
}
