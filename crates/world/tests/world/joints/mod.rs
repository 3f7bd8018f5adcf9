//! Joints.

mod breaking;
mod calls;
mod chains;
mod mechanics;
mod sleep;

use jostle::{Body, BodyId, Joint, JointId, Shape, Vec2, World};

const DT: f32 = 1.0 / 60.0;
const G: f32 = 9.81;
/// How many units make a metre: in metres, and in pixels.
const UNITS: [f32; 2] = [1.0, 50.0];

/// A world with gravity and a fixed post, whose helpers take and give metres.
struct Rig {
    world: World,
    post: BodyId,
    unit: f32,
}

impl Rig {
    fn new(unit: f32, gravity: f32) -> Self {
        let mut world = World::builder().gravity([0.0, -gravity * unit]).build().unwrap();
        let post = world.insert(Body::new(Shape::point()).fixed().sensor()).unwrap();
        Self { world, post, unit }
    }

    fn at(&self, x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y) * self.unit
    }

    fn plank(&mut self, [x, y]: [f32; 2], [width, height]: [f32; 2], mass: f32) -> BodyId {
        let body = Body::new(Shape::rect(self.at(width, height)).unwrap()).at(self.at(x, y));
        self.world.insert(body.rigid(mass)).unwrap()
    }

    fn disc(&mut self, [x, y]: [f32; 2], radius: f32, mass: f32) -> BodyId {
        let body = Body::new(Shape::circle(radius * self.unit).unwrap()).at(self.at(x, y));
        self.world.insert(body.rigid(mass)).unwrap()
    }

    fn join(&mut self, joint: Joint) -> JointId {
        self.world.insert_joint(joint).unwrap()
    }

    fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| _ = self.world.step(DT).unwrap());
    }

    /// Returns a reading after each step.
    fn watch(&mut self, steps: usize, read: impl Fn(&Self) -> f32) -> Vec<f32> {
        let step = |_| {
            self.run(1);
            read(self)
        };
        (0..steps).map(step).collect()
    }

    fn position(&self, id: BodyId) -> Vec2 {
        self.world.body(id).unwrap().position() / self.unit
    }

    fn velocity(&self, id: BodyId) -> Vec2 {
        self.world.body(id).unwrap().velocity() / self.unit
    }

    fn angle(&self, id: JointId) -> f32 {
        self.world.joint(id).unwrap().angle()
    }

    fn travel(&self, id: JointId) -> f32 {
        self.world.joint(id).unwrap().travel() / self.unit
    }

    fn length(&self, id: JointId) -> f32 {
        self.world.joint(id).unwrap().length() / self.unit
    }

    fn force(&self, id: JointId) -> Vec2 {
        self.world.joint(id).unwrap().force() / self.unit
    }

    /// A velocity is that of the middle of the last step, so the height is taken there too.
    fn energy(&self) -> f32 {
        let of_body = |body: jostle::BodyRef<'_>| {
            let height = body.position() - body.velocity() * (DT / 2.0);
            let moving = body.velocity().length_squared() / 2.0 - self.world.gravity().dot(height);
            body.mass().unwrap_or(0.0) * moving + body.inertia().unwrap_or(0.0) * body.spin().powi(2) / 2.0
        };
        self.world.bodies().map(of_body).sum::<f32>() / self.unit.powi(2)
    }

    fn is_asleep(&mut self) -> bool {
        self.run(1);
        let before: Vec<_> = self.world.joints().map(|joint| joint.force()).collect();
        self.world.step(DT / 3.0).unwrap().moved().count() == 0
            && self.world.joints().map(|joint| joint.force()).eq(before)
            && jostle::internal::measure(|| self.run(1)).constraints_solved == 0
    }
}

/// Returns the mean time between the readings' upward crossings of a level.
fn period(readings: &[f32], level: f32) -> f32 {
    let crossings: Vec<f32> = (readings.windows(2).enumerate())
        .filter(|(_, pair)| pair[0] < level && pair[1] >= level)
        .map(|(step, pair)| step as f32 + (level - pair[0]) / (pair[1] - pair[0]))
        .collect();
    assert!(crossings.len() > 2, "it does not swing");
    (crossings[crossings.len() - 1] - crossings[0]) * DT / (crossings.len() - 1) as f32
}

fn largest(readings: &[f32]) -> f32 {
    readings.iter().copied().fold(f32::NEG_INFINITY, f32::max)
}

#[track_caller]
fn assert_within(value: f32, expected: f32, share: f32, context: &str) {
    assert!((value - expected).abs() <= expected.abs() * share, "{context}: {value} is not {expected}");
}
