//! Scenes that the world moves by itself.

use jostle::{Body, Error, Shape, Vec2, World};
use jostle_scenes::Random;

use super::Script;

pub struct Unscripted(pub &'static str);

impl Script for Unscripted {
    fn caption(&self) -> String {
        self.0.into()
    }
}

pub fn bouncing(world: &mut World, count: usize) -> Result<Unscripted, Error> {
    for item in jostle_scenes::bouncing(count, 1) {
        world.insert(item.elastic_body())?;
    }
    Ok(Unscripted("Dynamic discs that bounce off each other and lose no energy"))
}

pub fn pile(world: &mut World, count: usize) -> Result<Unscripted, Error> {
    world.set_gravity([0.0, -10.0])?;
    let shapes = [
        Shape::circle(0.45)?,
        Shape::rect([0.8, 0.6])?,
        Shape::capsule([-0.2, 0.0], [0.2, 0.0], 0.3)?,
        Shape::polygon([[0.5, 0.0], [0.25, 0.43], [-0.25, 0.43], [-0.5, 0.0], [-0.25, -0.43], [0.25, -0.43]])?,
    ];
    // Each shape is at most 1 wide, so none overlap at this spacing.
    let (columns, spacing) = ((2 * count).isqrt().max(1), 1.3);
    let half = columns as f32 * spacing / 2.0;
    let random = &mut Random::new(1);
    for index in 0..count {
        let shape = &shapes[random.below(shapes.len() as u32) as usize];
        let cell = Vec2::new((index % columns) as f32 + random.range(0.4, 0.6), (index / columns) as f32 + 0.5);
        let body = Body::new(shape.clone()).at(cell * spacing + Vec2::new(-half, half * 0.4));
        world.insert(body.dynamic(1.0).with_friction(0.3))?;
    }
    let (side, top) = (half + 0.5, 1.5 * half + 2.0);
    let mut fix = |shape, at: [f32; 2]| world.insert(Body::new(shape).at(at).fixed().with_friction(0.3));
    fix(Shape::rect([2.0 * side + 4.0, 2.0])?, [0.0, -1.0])?;
    fix(Shape::rect([2.0, top])?, [-side - 1.0, top / 2.0])?;
    fix(Shape::rect([2.0, top])?, [side + 1.0, top / 2.0])?;
    fix(Shape::polygon([[-half * 0.5, 0.0], [half * 0.5, 0.0], [0.0, half * 0.35]])?, [0.0, 0.0])?;
    Ok(Unscripted("Dynamic bodies under gravity. They slide and rest, and never tumble"))
}
