//! Seeded shapes and bodies of every kind, for the tests of queries and sweeps.

use jostle::{Body, Pose, Shape, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub struct Any {
    pub rng: Pcg32,
    /// Half the width of the field.
    pub field: f32,
    pub center: Vec2,
    /// Whether lengths are whole halves and nothing is turned, so that ties and exact touches are common.
    pub snapped: bool,
    pub scale: f32,
}

impl Any {
    pub fn new(seed: u64, field: f32) -> Self {
        let scale = [1.0, 1.0 / 1024.0, 64.0][seed as usize % 3];
        let center = if seed % 5 == 4 { Vec2::new(3e5, -1e6) * scale } else { Vec2::ZERO };
        Self { rng: Pcg32::seed_from_u64(seed), field, center, snapped: seed.is_multiple_of(2), scale }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.rng.random_range(0..end)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn length(&mut self, low: f32, high: f32) -> f32 {
        let length = self.rng.random_range(low..high);
        self.scale * if self.snapped { (2.0 * length).round() / 2.0 } else { length }
    }

    pub fn vector(&mut self, reach: f32) -> Vec2 {
        let [x, y] = [(); 2].map(|()| if self.one_in(8) { 0.0 } else { self.length(-reach, reach) });
        Vec2::new(x, y)
    }

    pub fn point(&mut self) -> Vec2 {
        self.center + Vec2::new(self.length(-self.field, self.field), self.length(-self.field, self.field))
    }

    pub fn angle(&mut self) -> f32 {
        if self.snapped || self.one_in(3) { 0.0 } else { self.rng.random_range(-3.0..3.0) }
    }

    pub fn pose(&mut self) -> Pose {
        Pose::new(self.point(), self.angle())
    }

    pub fn shape(&mut self) -> Shape {
        let size = if self.one_in(40) { 40.0 } else { 2.0 };
        let unit = self.scale;
        match self.below(10) {
            0 => Ok(Shape::point()),
            1 | 2 => Shape::circle(self.length(0.0, size / 2.0)),
            3 | 4 => Shape::rect([self.length(0.0, size), self.length(0.0, 2.0)]),
            5 => Shape::capsule(self.vector(size), self.vector(1.0), self.length(0.0, 1.0)),
            6 => Shape::segment(self.vector(size), self.vector(size)),
            7 => Shape::polygon(
                [[0., 0.], [2., 0.], [2., 1.], [1., 1.], [1., 2.], [0., 2.]].map(|at| Vec2::from(at) * unit),
            ),
            8 => Shape::polyline([(); 4].map(|()| self.vector(size))),
            _ => Shape::compound([(); 2].map(|()| (self.shape(), Pose::new(self.vector(2.0), self.angle())))),
        }
        .unwrap()
    }

    pub fn layers(&mut self) -> u64 {
        [1, 1, 1, 2, 3, 1 << 40, 0][self.below(7)]
    }

    pub fn body(&mut self) -> Body {
        let mut body = Body::new(self.shape()).at(self.point()).with_angle(self.angle()).with_tag(self.rng.random());
        let mask = if self.one_in(3) { self.layers() } else { u64::MAX };
        body = body.with_layers(self.layers(), mask).with_group([0, 0, 1, 2][self.below(4)]);
        body = if self.one_in(6) { body.sensor() } else { body };
        body = if self.one_in(4) { body.swept() } else { body };
        if self.one_in(3) { body.fixed() } else { body }
    }
}
