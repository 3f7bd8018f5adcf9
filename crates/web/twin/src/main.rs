//! Prints every result of a scene that uses every option. `tests/twin.test.ts` makes the same calls, line for line.

use jostle::{
    Body, BodyId, CastHit, Contact, Error, Joint, JointId, Mover, Pose, Ray, Shape, Tiles, Vec2, World, narrow,
};

const DT: f32 = 1.0 / 60.0;
const HIGH: u64 = 1 << 63;

/// Prints a label, and then each value as the doubles that JavaScript should see.
macro_rules! say {
    ($label:literal, $($value:expr),*) => {
        println!("{} {:?}", $label, [$($value.numbers()),*].concat())
    };
}

trait Numbers {
    fn numbers(&self) -> Vec<f64>;
}

macro_rules! numbers {
    ($($type:ty: |$value:ident| [$($part:expr),*],)*) => {$(
        impl Numbers for $type {
            fn numbers(&self) -> Vec<f64> {
                let $value = *self;
                [$($part.numbers()),*].concat()
            }
        }
    )*};
}

numbers! {
    f32: |value| [f64::from(value)],
    u32: |value| [f64::from(value)],
    u64: |value| [value as f64],
    bool: |value| [f64::from(value)],
    Vec2: |vector| [vector.x, vector.y],
    BodyId: |id| [id_number(id.to_bits())],
    JointId: |id| [-(id_number(id.to_bits()) as f64)],
    Contact: |it| [it.a(), it.b(), it.tags(), it.normal(), it.depth(), it.point(), it.parts()],
    CastHit: |it| [it.body(), it.tag(), it.distance(), it.point(), it.normal(), it.started_inside(), it.part()],
    narrow::Hit: |it| [it.distance(), it.point(), it.normal(), it.started_inside(), it.part()],
}

impl Numbers for f64 {
    fn numbers(&self) -> Vec<f64> {
        vec![*self]
    }
}

impl<T: Numbers> Numbers for [T] {
    fn numbers(&self) -> Vec<f64> {
        self.iter().flat_map(T::numbers).collect()
    }
}

impl<T: Numbers> Numbers for Option<T> {
    fn numbers(&self) -> Vec<f64> {
        self.as_slice().numbers()
    }
}

fn id_number(bits: u64) -> u64 {
    ((bits >> 33) << 24) + (bits & 0xff_ffff)
}

fn main() -> Result<(), Error> {
    let builder = World::builder().gravity([0.1, -10.0]).iterations(20).max_pairs(5000).max_hits(100);
    let mut world = builder.wrap_x(-20.0, 20.0).wrap_y(-50.0, 60.0).build()?;
    let square = Shape::rect([1.0, 1.0])?;
    let mut tiles = Tiles::new([1.0, 1.0], [40, 2], [square.clone(), Shape::circle(0.25)?])?;
    (0..40).try_for_each(|column| tiles.set([column, 0], Some(0)))?;
    let ground = Body::new(Shape::tiles(tiles)).at([-20.0, -1.0]).fixed().with_friction(0.6).with_surface_speed(0.3);
    let ground = world.insert(ground)?;
    let ledge = Shape::polyline([[-6.0, 3.0], [-3.0, 2.5], [0.0, 3.0]])?;
    world.insert(Body::new(ledge).fixed().with_one_way([0.0, 1.0]).with_layers(HIGH | 2, !4))?;

    let shapes = [
        Shape::circle(0.4)?,
        square.scaled([0.7, 0.5])?,
        Shape::capsule([-0.3, 0.0], [0.3, 0.1], 0.2)?,
        Shape::polygon([[-0.4, -0.4], [0.4, -0.4], [0.0, -0.1], [0.0, 0.4]])?,
        Shape::convex_hull([[0.0, 0.0], [-0.4, -0.3], [0.1, 0.4], [0.4, -0.2]])?,
        Shape::compound([(Shape::circle(0.2)?, Pose::new([0.3, 0.0], 0.0)), (square, Pose::new([0.0, 0.1], 0.5))])?,
    ];
    let mut loose = Vec::new();
    for index in 0..24_u16 {
        let position = [f32::from(index % 8) * 1.25 - 5.0, f32::from(index / 8) * 1.5 + 1.0];
        let body = Body::new(shapes[usize::from(index % 6)].clone()).at(position).with_angle(f32::from(index) / 4.0);
        let body = body.rigid(1.5).with_tag((1 << 52) + u64::from(index)).with_friction(0.4).with_restitution(0.2);
        loose.push(world.insert(body.with_spin(0.7).with_rolling_resistance(0.02).with_damping(0.1, 0.3))?);
    }
    let odd = Body::new(Shape::circle(0.5)?).at([19.0, 1.0]).with_velocity([5.0, 1.0]).rigid(2.0).with_inertia(0.9);
    let odd = world.insert(odd.with_center_of_mass([0.1, 0.0]).with_gravity_scale(0.5).with_group(7))?;
    let puck = Body::new(Shape::circle(0.3)?).with_velocity([-1.0, 0.0]).dynamic(1.0);
    let pucks =
        [world.insert(puck.clone().at([8.0, 1.0]).with_tag(5))?, world.insert(puck.at([8.5, 2.0]).with_tag(6))?];
    let hero = world.insert(Body::new(shapes[2].clone()).at([-7.0, 1.0]).with_layers(4, u64::MAX))?;
    let sword = world.insert(Body::new(Shape::segment([0.0, 0.0], [1.0, 0.0])?).sensor())?;
    world.attach(sword, hero, Pose::new([0.2, 0.0], 0.3))?;
    world.set_pair_ignored(sword, loose[0], true)?;

    let spot = |index: usize| world.body(loose[index]).map_or(Vec2::ZERO, |body| body.position());
    let joints = [
        Joint::revolute(loose[8], loose[9], spot(8)).with_limits(-0.5, 0.25).with_motor(1.0, 5.0),
        Joint::prismatic(loose[10], loose[11], spot(10), [1.0, 0.2]).with_spring(2.0, 0.5).with_contacts(true),
        Joint::wheel(loose[12], loose[13], spot(13), [0.0, 1.0]).with_spring(3.0, 0.7).with_motor(-4.0, 9.0),
        Joint::distance(ground, loose[23], [4.0, 6.0], spot(23)).with_break_force(1.0),
        Joint::weld(loose[16], loose[17], spot(16)),
        Joint::target(loose[20], spot(20)),
    ];
    let joints = joints.into_iter().map(|joint| world.insert_joint(joint)).collect::<Result<Vec<_>, _>>()?;
    let mover = Mover::new([0.0, 1.0]).with_max_slope(0.8).with_step_height(0.15).with_snap(0.1).with_skin(0.01);
    let mover = mover.with_carry(true).with_mask(1).with_push(40.0).with_drop_through(true);

    for tick in 0..90_u8 {
        let bullet = Body::new(Shape::point()).at([-9.0, 0.3]).with_velocity([900.0, -2.0]).swept().sensor();
        let bullet = world.insert(bullet.with_tag(tick.into()))?;
        world.set_target(joints[5], [f32::from(tick) / 16.0, 5.0])?;
        world.apply_force(odd, [0.5, 0.25])?;
        world.apply_torque(odd, 0.3)?;
        if tick == 40 {
            world.apply_impulse(loose[1], [0.0, 6.0])?;
            world.apply_impulse_at(loose[2], [1.0, 4.0], [-2.0, 0.5])?;
            world.set_tile(ground, [13, 1], Some(1))?;
            world.teleport(loose[3], [12.0, 2.0])?;
            world.set_positions_from(&pucks, &[[6.0, 3.0], [6.25, 4.0]])?;
            world.set_velocities_from(&pucks, &[[-2.0, 0.5], [-3.0, 0.0]])?;
            world.set_angles_from(&pucks, &[0.1, 0.2])?;
            world.set_enabled(loose[4], false)?;
            world.shift_origin([0.5, 0.25])?;
        }
        let frame = world.step(DT)?;
        world.remove(bullet);
        frame.contacts().for_each(|contact| say!("contact", contact));
        frame.began().between(4, 1).for_each(|contact| say!("began", contact));
        frame.contacts_of(loose[9]).for_each(|contact| say!("of", contact));
        frame.ended().for_each(|it| say!("ended", it.a(), it.b(), it.tags()));
        for it in frame.impulses() {
            say!("impulse", it.a(), it.b(), it.tags(), it.normal(), it.point(), it.impulse(), it.speed());
        }
        for it in frame.hits().chain(frame.first_hits()) {
            say!("hit", it.body(), it.target(), it.tags(), it.fraction(), it.point(), it.normal(), it.part());
        }
        frame.moved().for_each(|id| say!("moved", id));
        frame.broken().for_each(|id| say!("broken", id));

        let slide = world.move_and_slide(hero, [0.06, -0.1], &mover)?;
        say!("slide", slide.position(), slide.translation(), slide.slide_velocity([3.5, -6.0]));
        say!("sides", slide.on_floor(), slide.on_wall(), slide.on_ceiling(), slide.is_crushed());
        say!("floor", slide.floor_body(), slide.floor_normal(), slide.floor_velocity());
        for it in slide.hits() {
            let sides = [it.is_floor(), it.is_wall(), it.is_ceiling()];
            say!("surface", it.body(), it.tag(), it.part(), it.point(), it.normal(), sides);
        }
        say!("checksum", (world.checksum() >> 32) as u32, world.checksum() as u32);
    }

    for it in world.bodies() {
        say!("body", it.id(), it.position(), it.angle(), it.velocity(), it.spin(), it.inertia(), it.bounds().max());
    }
    for it in world.joints() {
        say!(
            "joint",
            it.a(),
            it.b(),
            it.points(),
            it.axis(),
            it.angle(),
            it.travel(),
            it.length(),
            it.force(),
            it.torque()
        );
    }
    ask(&world, hero, &shapes)
}

fn ask(world: &World, hero: BodyId, shapes: &[Shape]) -> Result<(), Error> {
    let query = world.query().mask(HIGH | 5).except(hero).solid();
    let pose = Pose::new([-9.0, 0.5], 0.2);
    let rays = [Ray::between([-9.0, 0.1], [9.0, 0.0])?, Ray::between([0.0, 30.0], [1.0, 30.0])?];
    say!("ray", query.ray(Ray::new([-2.0, 9.0], [0.1, -1.0])?));
    query.ray_all(rays[0]).for_each(|hit| say!("rayAll", hit));
    query.rays(&rays).for_each(|hit| say!("rays", hit));
    say!("cast", query.cast(&shapes[3], pose, [18.0, 0.0]));
    query.cast_all(&shapes[3], pose, [18.0, 0.0]).for_each(|hit| say!("castAll", hit));
    query.at_point([0.0, -0.5]).for_each(|id| say!("atPoint", id));
    query.overlapping(&Shape::circle(9.0)?, pose).for_each(|id| say!("overlapping", id));
    query.nearest([1.0, 1.0], 5).for_each(|it| say!("nearest", it.body(), it.tag(), it.distance()));
    query.pairs_within(0.5)?.for_each(|it| say!("within", it.a(), it.b(), it.tags(), it.distance(), it.offset()));
    say!("offset", world.offset([19.0, 0.1], [-19.5, 2.0]));

    let (a, b) = (&shapes[3], &shapes[5]);
    let near = Pose::new([-8.6, 0.6], 1.0);
    narrow::contact(a, pose, b, near).inspect(|it| say!("touch", it.normal(), it.depth(), it.point(), it.parts()));
    narrow::separation(a, pose, b, Pose::IDENTITY).inspect(|it| say!("gap", it.distance(), it.normal(), it.points()));
    say!("castRay", narrow::cast_ray(b, Pose::IDENTITY, rays[0]));
    say!("castShape", narrow::cast_shape(a, pose, [12.0, 0.0], b, Pose::IDENTITY));
    Ok(())
}
