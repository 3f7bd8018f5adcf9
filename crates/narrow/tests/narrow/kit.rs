//! Short ways to write shapes, and seeded random ones.

use std::f32::consts::{FRAC_PI_4, TAU};

use jostle_narrow::{self as narrow, Contact, Hit, Pose, Ray, Shape, ShapeView, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A shape and its pose.
#[derive(Clone, Debug)]
pub struct Thing(pub Shape, pub Pose);

pub fn at(x: f32, y: f32) -> Pose {
    Pose::new([x, y], 0.0)
}

pub fn dot(x: f32, y: f32) -> Thing {
    Thing(Shape::point(), at(x, y))
}

pub fn disc(x: f32, y: f32, radius: f32) -> Thing {
    Thing(Shape::circle(radius).unwrap(), at(x, y))
}

pub fn block([left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Thing {
    Thing(Shape::rect([right - left, top - bottom]).unwrap(), at((left + right) / 2.0, (bottom + top) / 2.0))
}

pub fn line(a: [f32; 2], b: [f32; 2]) -> Thing {
    Thing(Shape::segment(a, b).unwrap(), Pose::IDENTITY)
}

pub fn polygon(points: &[[f32; 2]]) -> Thing {
    Thing(Shape::polygon(points.iter().copied()).unwrap(), Pose::IDENTITY)
}

impl Thing {
    pub fn contact(&self, b: &Self) -> Option<Contact> {
        narrow::contact(&self.0, self.1, &b.0, b.1)
    }

    pub fn manifold(&self, b: &Self) -> Option<narrow::Manifold> {
        narrow::manifold(&self.0, self.1, &b.0, b.1)
    }

    pub fn separation(&self, b: &Self) -> narrow::Separation {
        narrow::separation(&self.0, self.1, &b.0, b.1).unwrap()
    }

    pub fn cast(&self, by: impl Into<Vec2>, b: &Self) -> Option<Hit> {
        narrow::cast_shape(&self.0, self.1, by, &b.0, b.1)
    }

    pub fn ray(&self, origin: impl Into<Vec2>, direction: impl Into<Vec2>) -> Option<Hit> {
        narrow::cast_ray(&self.0, self.1, Ray::new(origin, direction).unwrap())
    }

    pub fn ray_between(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Option<Hit> {
        narrow::cast_ray(&self.0, self.1, Ray::between(from, to).unwrap())
    }

    pub fn moved(&self, by: Vec2) -> Self {
        Self(self.0.clone(), Pose::new(self.1.position() + by, self.1.angle()))
    }

    pub fn scaled(&self, scale: f32) -> Self {
        let all = |points: &[Vec2]| points.iter().map(|&point| point * scale).collect::<Vec<_>>();
        let shape = match self.0.view() {
            ShapeView::Point => Ok(Shape::point()),
            ShapeView::Circle { radius } => Shape::circle(radius * scale),
            ShapeView::Rect { size } => Shape::rect(size * scale),
            ShapeView::Capsule { a, b, radius } => Shape::capsule(a * scale, b * scale, radius * scale),
            ShapeView::Segment { a, b } => Shape::segment(a * scale, b * scale),
            ShapeView::Polygon { points } => Shape::polygon(all(points)),
            ShapeView::Polyline { points } => Shape::polyline(all(points)),
            ShapeView::Compound { parts } => Shape::compound(parts.iter().map(|(shape, pose)| {
                let Self(shape, pose) = Self(shape.clone(), *pose).scaled(scale);
                (shape, pose)
            })),
            other => panic!("no way to scale {other:?}"),
        };
        Self(shape.unwrap(), Pose::new(self.1.position() * scale, self.1.angle()))
    }
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() <= 5e-5, "{value} is not {expected}");
}

#[track_caller]
pub fn assert_along(normal: Vec2, expected: [f32; 2]) {
    assert!(normal.abs_diff_eq(expected.into(), 1e-6), "{normal} is not {expected:?}");
}

pub struct Dice {
    rng: Pcg64Mcg,
    /// Keeps to whole numbers and angle 0, where exact touches and ties are common.
    pub on_grid: bool,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { rng: Pcg64Mcg::seed_from_u64(seed), on_grid: false }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count as u32) as usize
    }

    pub fn bits(&mut self) -> u32 {
        self.rng.random()
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        let value = self.rng.random_range(low..high);
        if self.on_grid { value.round() } else { value }
    }

    pub fn vector(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.between(-reach, reach), self.between(-reach, reach))
    }

    fn size(&mut self) -> f32 {
        if self.below(10) == 0 { 0.0 } else { self.between(0.1, 3.0) }
    }

    pub fn pose(&mut self, reach: f32) -> Pose {
        let angle = match self.below(8) {
            _ if self.on_grid => 0.0,
            0 | 1 => 0.0,
            2 => FRAC_PI_4 * self.below(9) as f32,
            3 => self.between(-1e-5, 1e-5),
            _ => self.between(-7.0, 7.0),
        };
        Pose::new(self.vector(reach), angle)
    }

    /// Returns a point, a circle or a rect.
    pub fn basic(&mut self) -> Shape {
        match self.below(5) {
            0 => Shape::point(),
            1 => Shape::circle(self.size()).unwrap(),
            _ => Shape::rect([2.0 * self.size(), 2.0 * self.size()]).unwrap(),
        }
    }

    pub fn convex(&mut self) -> Shape {
        loop {
            let shape = match self.below(7) {
                0..3 => self.basic(),
                3 => Shape::capsule(self.vector(3.0), self.vector(3.0), self.size()).unwrap(),
                4 => Shape::segment(self.vector(3.0), self.vector(3.0)).unwrap(),
                _ => {
                    let (count, middle) = (3 + self.below(6) * self.below(5), self.vector(1.0));
                    let half = Vec2::new(self.between(0.1, 4.0), self.between(0.1, 4.0));
                    let points = (0..count).map(|i| {
                        let angle = (i as f32 + self.rng.random_range(0.0..0.8)) * TAU / count as f32;
                        let point = middle + Vec2::new(angle.cos(), angle.sin()) * half;
                        if self.on_grid { point.round() } else { point }
                    });
                    Shape::polygon(points).unwrap_or(Shape::point())
                }
            };
            if narrow::internal::is_convex(&shape) {
                return shape;
            }
        }
    }

    /// Returns a simple outline with area, by untangling random points. Most are concave and few are star-shaped.
    pub fn outline(&mut self) -> Vec<Vec2> {
        loop {
            let mut points: Vec<Vec2> = (0..4 + self.below(14)).map(|_| self.vector(5.0)).collect();
            for _ in 0..60 {
                match Shape::polygon(points.iter().copied()) {
                    Ok(shape) if narrow::internal::has_area(&shape) => return points,
                    Err(narrow::Error::SelfCrossing { edge, other_edge, .. }) => {
                        points[edge.min(other_edge) + 1..=edge.max(other_edge)].reverse();
                    }
                    _ => break,
                }
            }
        }
    }

    pub fn shape(&mut self) -> Shape {
        match self.below(10) {
            0 => Shape::polygon(self.outline()).unwrap(),
            1 => Shape::polyline((0..2 + self.below(8)).map(|_| self.vector(4.0))).unwrap(),
            2 => Shape::compound((0..1 + self.below(4)).map(|_| (self.shape(), self.pose(3.0))))
                .unwrap_or(Shape::point()),
            _ => self.convex(),
        }
    }

    pub fn thing(&mut self) -> Thing {
        Thing(self.shape(), self.pose(4.0))
    }
}

/// Runs a check many times, every third on the grid. `JOSTLE_ROUNDS` multiplies the count for a longer search.
pub fn rounds(seed: u64, count: usize, mut check: impl FnMut(&mut Dice)) {
    let factor = std::env::var("JOSTLE_ROUNDS").map_or(1, |factor| factor.parse().expect("JOSTLE_ROUNDS is a count"));
    let mut dice = Dice::new(seed);
    for round in 0..count * factor {
        dice.on_grid = round % 3 == 0;
        check(&mut dice);
    }
}
