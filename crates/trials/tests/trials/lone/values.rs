//! What the files in `fixtures/lone` hold. Releases wrote them from these lists, so neither may change.

use jostle::{Body, BodyId, Joint, JointId, Pose, Shape, Tiles, World};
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

/// One with no cell set, and one with each kind of tile, a run across chunks and a far corner.
pub fn tile_grids() -> Vec<Shape> {
    let ramp = Shape::polygon([[-1.0, -0.5], [1.0, -0.5], [1.0, 0.5]]).unwrap();
    let stud = Shape::compound([(Shape::circle(0.25).unwrap(), Pose::new([0.5, 0.0], 0.0))]).unwrap();
    let empty = Tiles::new([2.0, 1.0], [300, 200], [Shape::rect([2.0, 1.0]).unwrap(), ramp, stud]).unwrap();
    let mut filled = empty.clone();
    for column in 5..70 {
        filled.set([column, 1], Some(column as u16 % 3)).unwrap();
    }
    filled.set([299, 199], Some(1)).unwrap();
    vec![Shape::tiles(empty), Shape::tiles(filled)]
}

/// Each property that came with rigid bodies on its own, then all at once in each role, and a tile grid.
pub fn tuned_bodies() -> Vec<Body> {
    let changes: [fn(Body) -> Body; 6] = [
        |body| body.with_inertia(3.0),
        |body| body.with_center_of_mass([0.1, -0.2]),
        |body| body.with_damping(0.3, 0.4),
        |body| body.with_gravity_scale(-0.5),
        |body| body.with_rolling_resistance(0.6),
        |body| body.with_surface_speed(-7.0),
    ];
    let plain = Body::new(Shape::circle(0.5).unwrap());
    let mut bodies = vec![plain.clone().rigid(8.0)];
    bodies.extend(changes.map(|change| change(plain.clone().rigid(8.0))));
    let tuned = changes.iter().fold(plain, |body, change| change(body));
    bodies.extend([tuned.clone(), tuned.clone().fixed(), tuned.clone().dynamic(8.0), tuned.rigid(8.0)]);
    bodies.extend(tile_grids().pop().map(Body::new));
    bodies
}

/// A world's first two, that of a reused slot, and the default.
pub fn joint_ids() -> Vec<JointId> {
    let mut world = World::new();
    let body = world.insert(Body::new(Shape::circle(0.5).unwrap()).dynamic(1.0)).unwrap();
    let [first, second] = [(); 2].map(|()| world.insert_joint(Joint::target(body, [0.0, 0.0])).unwrap());
    let removed = world.remove_joint(first).unwrap();
    vec![first, second, world.insert_joint(removed).unwrap(), JointId::default()]
}
