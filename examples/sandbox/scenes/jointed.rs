//! Bodies that joints hold together, in metres.

use jostle::{Body, BodyId, Error, Joint, JointId, Shape, Vec2, World};

use super::dynamic::Unscripted;
use super::{Controls, Script};
use crate::camera::Camera;

const GRAVITY: [f32; 2] = [0.0, -10.0];
const FRICTION: f32 = 0.7;

pub fn bridge(world: &mut World) -> Result<Unscripted, Error> {
    const PLANKS: usize = 24;
    world.set_gravity(GRAVITY)?;
    let bank =
        |x: f32| Ok::<_, Error>(Body::new(Shape::rect([4.0, 8.0])?).at([x, -4.0]).fixed().with_friction(FRICTION));
    let banks = [world.insert(bank(-14.0)?)?, world.insert(bank(14.0)?)?];
    world.insert(Body::new(Shape::rect([24.0, 1.0])?).at([0.0, -7.5]).fixed().with_friction(FRICTION))?;
    // Laid along a parabola, so that it has slack.
    let hinge = |number: usize| {
        let across = 2.0 * number as f32 / PLANKS as f32 - 1.0;
        Vec2::new(12.0 * across, 1.5 * (across * across - 1.0))
    };
    let mut last = banks[0];
    for number in 0..=PLANKS {
        let along = hinge(number + 1) - hinge(number);
        let plank = Body::new(Shape::rect([along.length(), 0.25])?).at(hinge(number) + along / 2.0);
        let plank = plank.with_angle(along.to_angle()).rigid(10.0).with_friction(FRICTION).with_damping(0.2, 0.2);
        let next = if number < PLANKS { world.insert(plank)? } else { banks[1] };
        world.insert_joint(Joint::revolute(last, next, hinge(number)).with_break_force(60_000.0))?;
        last = next;
    }
    for number in 0..6 {
        let shape = if number % 2 == 0 { Shape::rect([1.2, 1.2])? } else { Shape::circle(0.6)? };
        let load = Body::new(shape).at([2.0 * number as f32 - 5.0, 1.0 + number as f32 / 2.0]);
        world.insert(load.rigid(20.0).with_friction(FRICTION).with_rolling_resistance(0.05))?;
    }
    Ok(Unscripted("A bridge of hinged planks. Pull hard on one, and it breaks"))
}

pub fn ragdoll(world: &mut World) -> Result<Unscripted, Error> {
    world.set_gravity(GRAVITY)?;
    for step in 0..8 {
        let size = Vec2::new(2.0 + 1.4 * step as f32, 0.4);
        world.insert(Body::new(Shape::rect(size)?).at([0.0, -0.4 * step as f32]).fixed().with_friction(FRICTION))?;
    }
    for side in [-1.0, 1.0] {
        world.insert(Body::new(Shape::rect([0.2, 7.0])?).at([6.0 * side, 0.5]).fixed())?;
    }
    for (group, x) in [(1, -1.6), (2, 0.2), (3, 1.9)] {
        doll(world, Vec2::new(x, 1.5 + 0.4 * group as f32), group)?;
    }
    Ok(Unscripted("Ragdolls: hinges with limits, and motors that brake"))
}

/// Each limb leads from its joint to its end, measured from the hips, and hangs from an earlier one.
fn doll(world: &mut World, hips: Vec2, group: u32) -> Result<(), Error> {
    let mut limb = |parent: Option<BodyId>, [from, to]: [[f32; 2]; 2], radius: f32, [min, max]: [f32; 2]| {
        let mass = 1000.0 * radius * radius * (Vec2::from(from).distance(to.into()) + radius);
        let body = Body::new(Shape::capsule(from, to, radius)?).at(hips).rigid(mass).with_velocity([hips.x, 0.0]);
        let id = world.insert(body.with_group(group).with_friction(FRICTION))?;
        if let Some(parent) = parent {
            let hinge = Joint::revolute(parent, id, hips + Vec2::from(from));
            world.insert_joint(hinge.with_limits(min, max).with_motor(0.0, 1.0))?;
        }
        Ok::<_, Error>(Some(id))
    };
    let belly = limb(None, [[0.0, 0.0], [0.0, 0.2]], 0.13, [0.0; 2])?;
    let chest = limb(belly, [[0.0, 0.25], [0.0, 0.45]], 0.14, [-0.7, 0.3])?;
    limb(chest, [[0.0, 0.66], [0.0, 0.74]], 0.11, [-0.7, 0.6])?;
    for swing in [-0.05, 0.05] {
        let thigh = limb(belly, [[0.0, -0.05], [swing, -0.45]], 0.08, [-0.4, 2.0])?;
        limb(thigh, [[swing, -0.45], [swing, -0.88]], 0.06, [-2.3, 0.0])?;
        let arm = limb(chest, [[0.0, 0.47], [-swing, 0.18]], 0.05, [-1.0, 3.0])?;
        limb(arm, [[-swing, 0.18], [-swing, -0.12]], 0.04, [0.0, 2.4])?;
    }
    Ok(())
}

pub struct Car {
    chassis: BodyId,
    axles: Vec<JointId>,
}

impl Car {
    /// In radians a second, and in newton metres.
    const WHEEL_SPEED: f32 = 30.0;
    const TORQUE: f32 = 600.0;

    pub fn new(world: &mut World) -> Result<Self, Error> {
        world.set_gravity(GRAVITY)?;
        let height = |x: f32| (x / 40.0).min(1.0) * (2.0 * libm::sinf(x / 9.0) + 0.5 * libm::sinf(x / 2.9));
        let hills = (0..=600).map(|step| step as f32 / 2.0).map(|x| [x, height(x)]);
        let road = [[-12.0, 8.0], [-12.0, 0.0]].into_iter().chain(hills).chain([[300.0, 12.0]]);
        world.insert(Body::new(Shape::polyline(road)?).fixed().with_friction(1.0))?;
        let outline = [[-1.7, -0.3], [1.7, -0.3], [1.7, 0.05], [0.7, 0.25], [0.2, 0.75], [-1.1, 0.75], [-1.7, 0.2]];
        let body = Body::new(Shape::polygon(outline)?).at([-5.0, 0.95]).rigid(500.0).with_center_of_mass([0.0, -0.2]);
        let chassis = world.insert(body.with_friction(0.3))?;
        let mut axles = Vec::new();
        for center in [[-6.1, 0.42], [-3.9, 0.42]] {
            let wheel = world.insert(Body::new(Shape::circle(0.42)?).at(center).rigid(25.0).with_friction(1.0))?;
            let axle = Joint::wheel(chassis, wheel, center, Vec2::Y).with_spring(5.0, 1.0).with_limits(-0.2, 0.25);
            axles.push(world.insert_joint(axle)?);
        }
        Ok(Self { chassis, axles })
    }
}

impl Script for Car {
    fn caption(&self) -> String {
        "A car on wheel joints. Left and right drive, and down brakes".into()
    }

    fn advance(&mut self, world: &mut World, controls: Controls) -> Result<(), Error> {
        let effort = if controls.direction.x != 0.0 || controls.direction.y > 0.0 { Self::TORQUE } else { 10.0 };
        self.axles.iter().try_for_each(|&axle| world.set_motor(axle, -controls.direction.x * Self::WHEEL_SPEED, effort))
    }

    fn camera(&self, world: &World) -> Camera {
        Camera::showing(self.focus(world).unwrap_or_default(), Vec2::new(24.0, 14.0), false)
    }

    fn focus(&self, world: &World) -> Option<Vec2> {
        Some(world.body(self.chassis)?.position())
    }
}
