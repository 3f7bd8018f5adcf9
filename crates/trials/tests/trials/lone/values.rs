//! What the files in `fixtures/lone` hold. The first release wrote them from these lists, so neither may change.

use jostle::{Body, BodyId, Pose, Shape, World};
use slotmap::KeyData;

pub fn poses() -> Vec<Pose> {
    vec![Pose::IDENTITY, Pose::new([1.5, -2.25], 0.3), Pose::new([-1e9, 1e-40], -700.0), Pose::new([-0.0, 0.1], -0.0)]
}

/// Each kind, then a compound of them all, then one that holds that compound.
pub fn shapes() -> Vec<Shape> {
    let simple = [
        Ok(Shape::point()),
        Shape::circle(0.1),
        Shape::rect([0.2, 0.3]),
        Shape::capsule([-0.1, 0.4], [0.5, -0.2], 0.6),
        Shape::segment([0.7, -0.3], [-0.4, 0.8]),
        Shape::polygon([[0.0, 0.0], [2.0, 0.0], [2.5, 1.0], [0.0, 3.0]]),
        // Concave, and clockwise.
        Shape::polygon([[0.0, 2.0], [0.5, 0.5], [2.0, 0.0], [0.0, 0.0]]),
        Shape::polyline([[0.0, 0.0], [1.0, 0.0], [1.0, 1.5]]),
    ];
    let mut shapes = Vec::from(simple.map(Result::unwrap));
    for _ in 0..2 {
        let poses = (0..).map(|at| Pose::new([at as f32, -2.0], 0.1 * at as f32));
        let compound = Shape::compound(shapes.iter().cloned().zip(poses)).unwrap();
        shapes.push(compound);
    }
    shapes
}

/// Each kind, each property on its own so that no two can be mistaken for each other, all at once, and each shape.
pub fn bodies() -> Vec<Body> {
    let changes: [fn(Body) -> Body; 12] = [
        |body| body.at([100.0, -200.0]),
        |body| body.with_angle(0.1),
        |body| body.with_velocity([3.0, -4.0]),
        |body| body.with_spin(0.2),
        |body| body.with_tag(u64::MAX - 1),
        |body| body.with_layers(1 << 63, 5),
        |body| body.with_group(u32::MAX - 2),
        |body| body.with_one_way([-1.0, 2.0]),
        |body| body.with_restitution(0.25),
        |body| body.with_friction(0.75),
        Body::sensor,
        Body::swept,
    ];
    let plain = Body::new(Shape::circle(0.5).unwrap());
    let mut bodies = vec![plain.clone(), plain.clone().fixed(), plain.clone().dynamic(8.0)];
    bodies.extend(changes.map(|change| change(plain.clone())));
    bodies.push(changes.iter().fold(plain.dynamic(8.0), |body, change| change(body)));
    bodies.extend(shapes().into_iter().map(Body::new));
    bodies
}

/// A world's first two, that of a reused slot, the default, and the last that there can be.
pub fn ids() -> Vec<BodyId> {
    let mut world = World::new();
    let [first, second] = [(); 2].map(|()| world.insert(Body::new(Shape::point())).unwrap());
    let removed = world.remove(first).unwrap();
    let reused = world.insert(removed).unwrap();
    vec![first, second, reused, BodyId::default(), KeyData::from_ffi(0xffff_ffff_3fff_ffff).into()]
}
