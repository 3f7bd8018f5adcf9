//! One body of a scene, in no engine's terms.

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
