//! Plays a scene in Rust, and prints the bits of its results. `test_same_bits.py` plays it in Python and compares.

use jostle::{Body, Error, Joint, Mover, Ray, Shape, Vec2, World};

const DT: f32 = 1.0 / 60.0;

fn print(name: &str, words: impl IntoIterator<Item = impl ToString>) {
    let words: Vec<_> = words.into_iter().map(|word| word.to_string()).collect();
    println!("{name} {}", words.join(" "));
}

fn print_vectors(name: &str, vectors: impl Iterator<Item = Vec2>) {
    print(name, vectors.flat_map(|vector| vector.to_array()).map(f32::to_bits));
}

fn play(mut world: World) -> Result<(), Error> {
    let mut bodies = vec![Body::new(Shape::rect([32.0, 1.0])?).at([16.0, 0.5]).fixed().with_friction(0.6)];
    let shapes = [
        Shape::circle(0.4)?,
        Shape::rect([0.9, 0.6])?,
        Shape::capsule([-0.25, 0.0], [0.25, 0.0], 0.2)?,
        Shape::polygon([[-0.5, -0.4], [0.5, -0.4], [0.0, 0.0], [0.1, 0.5]])?,
    ];
    for (kind, shape) in (0..).zip(shapes) {
        bodies.extend((0..25).map(|at| {
            let [at, kind] = [at, kind].map(f64::from);
            let body = Body::new(shape.clone()).at([(0.1 + 1.2 * at) as f32, (2.0 + 1.3 * kind) as f32]);
            let body = body.with_angle((0.1 * at) as f32).with_velocity([(3.0 - 2.1 * kind) as f32, 0.0]);
            body.rigid((1.0 + 0.3 * at) as f32).with_friction(0.4).with_restitution(0.2)
        }));
    }
    bodies.push(Body::new(Shape::point()).at([1.0, 1.4]).with_velocity([9.0, 0.0]).sensor().swept());
    bodies.push(Body::new(Shape::circle(0.5)?).at([5.0, 9.0]));
    let ids: Vec<_> =
        (0..).zip(bodies).map(|(tag, body)| world.insert(body.with_tag(tag))).collect::<Result<_, _>>()?;
    world.insert_joint(Joint::revolute(ids[1], ids[26], [0.1, 2.6]).with_motor(2.0, 50.0))?;

    for _ in 0..120 {
        world.apply_force(ids[5], [20.0, 0.0])?;
        let slide = world.move_and_slide(ids[102], [0.05, -0.1], &Mover::new([0.0, 1.0]))?;
        print_vectors("slide", [slide.position()].into_iter());
        let frame = world.step(DT)?;
        print("pairs", frame.contacts().flat_map(|contact| contact.tags()));
        print_vectors("normals", frame.contacts().map(|contact| contact.normal()));
        print_vectors("points", frame.contacts().map(|contact| contact.point()));
        print("depths", frame.contacts().map(|contact| contact.depth().to_bits()));
        print("began", frame.began().flat_map(|contact| contact.tags()));
        print("ended", frame.ended().flat_map(|pair| pair.tags()));
        print("hits", frame.hits().map(|hit| hit.fraction().to_bits()));
        print("impulses", frame.impulses().map(|impulse| impulse.impulse().to_bits()));
        print_vectors("positions", world.bodies().map(|body| body.position()));
        print("angles", world.bodies().map(|body| body.angle().to_bits()));
        let hit = world.query().ray(Ray::new([10.0, 20.0], [0.3, -1.0])?);
        print("ray", hit.map(|hit| hit.distance().to_bits()));
        print("near", world.query().pairs_within(0.3)?.map(|pair| pair.distance().to_bits()));
    }
    // The new bodies take the places of the old, so jostle's order is no longer that of the tags.
    for (tag, old) in (103..).zip([3, 40, 77]) {
        world.remove(ids[old]);
        let body = Body::new(Shape::circle(0.5)?).at([old as f32 / 4.0, 7.0]).rigid(1.0);
        world.insert(body.with_tag(tag))?;
    }
    for _ in 0..60 {
        let frame = world.step(DT)?;
        let mut contacts: Vec<_> = frame.contacts().collect();
        contacts.sort_by_key(|contact| {
            contact.tags().into_iter().fold([u64::MAX, 0], |[a, b], tag| [a.min(tag), b.max(tag)])
        });
        print("depths", contacts.iter().map(|contact| contact.depth().to_bits()));
    }
    print("checksum", [world.checksum()]);
    Ok(())
}

fn main() -> Result<(), Error> {
    let builder = || World::builder().gravity([0.0, -9.8]);
    play(builder().build()?)?;
    play(builder().wrap_x(0.0, 32.0).build()?)
}
