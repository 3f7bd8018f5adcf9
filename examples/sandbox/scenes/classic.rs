//! The four classic tests. The labels come from the plain functions, and the contacts from the world.

use jostle::{Body, BodyId, Error, Shape, Vec2, World, narrow};

use super::{Label, Script};
use crate::camera::Camera;

const LARGE_RECT: [f32; 2] = [4.0, 2.5];
const SMALL_RECT: [f32; 2] = [2.0, 1.5];
const LARGE_RADIUS: f32 = 1.4;
const SMALL_RADIUS: f32 = 0.9;

struct Test {
    name: &'static str,
    /// Takes the centers of the large and the small shape.
    verdict: fn(Vec2, Vec2) -> bool,
    home: Vec2,
    bodies: [BodyId; 2],
}

pub struct Classic(Vec<Test>);

impl Classic {
    pub fn new(world: &mut World) -> Result<Self, Error> {
        let (rect, circle) = (Shape::rect(LARGE_RECT)?, Shape::circle(LARGE_RADIUS)?);
        let mut tests = Vec::new();
        let mut add = |name, large: &Shape, small, offset: [f32; 2], verdict| {
            let home = Vec2::from([[-5.0, 3.0], [4.0, 3.0], [-5.0, -3.5], [4.0, -3.5]][tests.len()]);
            // A layer for each pair, so that it meets no other.
            let layer = 1 << tests.len();
            let large = world.insert(Body::new(large.clone()).at(home).with_layers(layer, layer))?;
            let small = world.insert(Body::new(small).at(home + Vec2::from(offset)).with_layers(layer, layer))?;
            tests.push(Test { name, verdict, home, bodies: [large, small] });
            Ok::<_, Error>(())
        };
        add("point_in_rect", &rect, Shape::point(), [1.0, 0.5], |a, b| narrow::point_in_rect(b, a, LARGE_RECT))?;
        add("circle_circle", &circle, Shape::circle(SMALL_RADIUS)?, [2.75, 0.5], |a, b| {
            narrow::circle_circle(a, LARGE_RADIUS, b, SMALL_RADIUS)
        })?;
        add("rect_rect", &rect, Shape::rect(SMALL_RECT)?, [2.25, 1.0], |a, b| {
            narrow::rect_rect(a, LARGE_RECT, b, SMALL_RECT)
        })?;
        add("rect_circle", &rect, Shape::circle(SMALL_RADIUS)?, [2.75, 2.0], |a, b| {
            narrow::rect_circle(a, LARGE_RECT, b, SMALL_RADIUS)
        })?;
        Ok(Self(tests))
    }
}

impl Script for Classic {
    fn caption(&self) -> String {
        "The four classic tests. Drag any shape: touching is not overlap".into()
    }

    fn camera(&self, _: &World) -> Camera {
        Camera::showing(Vec2::ZERO, Vec2::new(19.0, 14.0), false)
    }

    fn labels(&self, world: &World) -> Vec<Label> {
        let label = |test: &Test| {
            let [large, small] = test.bodies.map(|id| world.body(id));
            let lit = (test.verdict)(large?.position(), small?.position());
            Some(Label { at: test.home - Vec2::new(2.0, 2.2), text: format!("{}: {lit}", test.name), lit })
        };
        self.0.iter().filter_map(label).collect()
    }
}
