//! A plain scalar narrow phase for circles and rects, for the peers that only find candidate pairs.

use crate::engine::Tally;
use jostle_scenes::{Form, Item};
use std::hint::black_box;

/// `[min_x, min_y, max_x, max_y]`.
pub type Bounds = [f32; 4];

/// A circle (zero `half`) or a box (zero `radius`), with its sine and cosine worked out once.
#[derive(Clone, Copy, Default)]
pub struct Solid {
    pub position: [f32; 2],
    pub half: [f32; 2],
    pub axis: [f32; 2],
    pub radius: f32,
}

impl Solid {
    pub fn new(item: &Item) -> Self {
        let (half, radius) = match item.form {
            Form::Circle { radius } => ([0.0; 2], radius),
            Form::Rect { half } => (half, 0.0),
            // Box2D's tests take these, and read only the pose.
            Form::Capsule { .. } | Form::Polygon { .. } => ([0.0; 2], 0.0),
        };
        Self { position: item.position, half, axis: [item.angle.cos(), item.angle.sin()], radius }
    }

    pub fn circle(position: [f32; 2], radius: f32) -> Self {
        Self { position, half: [0.0; 2], axis: [1.0, 0.0], radius }
    }

    pub fn turn_to(&mut self, angle: f32) {
        let (sin, cos) = angle.sin_cos();
        self.axis = [cos, sin];
    }

    pub fn diameter(&self) -> f32 {
        2.0 * (self.half[0].hypot(self.half[1]) + self.radius)
    }

    pub fn bounds(&self) -> Bounds {
        let ([x, y], w, h) = (self.position, self.reach([1.0, 0.0]), self.reach([0.0, 1.0]));
        [x - w, y - h, x + w, y + h]
    }

    fn local(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x * self.axis[0] + y * self.axis[1], y * self.axis[0] - x * self.axis[1]]
    }

    fn reach(&self, direction: [f32; 2]) -> f32 {
        let [x, y] = self.local(direction);
        x.abs() * self.half[0] + y.abs() * self.half[1] + self.radius
    }
}

/// Adds the contact between `a` and `b`, if they overlap.
#[inline]
pub fn collide(a: &Solid, b: &Solid, tally: &mut Tally) {
    let offset = [b.position[0] - a.position[0], b.position[1] - a.position[1]];
    let (normal, depth) = match (a.radius > 0.0, b.radius > 0.0) {
        (true, true) => round(offset, a.radius + b.radius),
        (false, true) => box_circle(a, offset, b.radius),
        (true, false) => box_circle(b, offset, a.radius),
        (false, false) => [a.axis, [-a.axis[1], a.axis[0]], b.axis, [-b.axis[1], b.axis[0]]]
            .map(|n| (n, a.reach(n) + b.reach(n) - (offset[0] * n[0] + offset[1] * n[1]).abs()))
            .into_iter()
            .fold(([0.0; 2], f32::MAX), |best, next| if next.1 < best.1 { next } else { best }),
    };
    if depth > 0.0 {
        black_box(normal);
        tally.add(depth);
    }
}

fn round([x, y]: [f32; 2], radius: f32) -> ([f32; 2], f32) {
    let squared = x * x + y * y;
    if squared >= radius * radius {
        return ([0.0; 2], 0.0);
    }
    let length = squared.sqrt();
    ([x / length, y / length], radius - length)
}

fn box_circle(solid: &Solid, offset: [f32; 2], radius: f32) -> ([f32; 2], f32) {
    let [x, y] = solid.local(offset);
    let (x, y) = (x.abs() - solid.half[0], y.abs() - solid.half[1]);
    if x > 0.0 && y > 0.0 { round([x, y], radius) } else { (solid.axis, radius - x.max(y)) }
}
