//! The scenes, and the bare world's way of running them.

use bevy::math::Vec2;
use bevy_jostle::jostle::{Body, Shape, World};

use crate::Contender;

pub const COUNT: usize = 10_000;
pub const DT: f32 = 1.0 / 64.0;
pub const RADIUS: f32 = 0.5;
/// Discs cover a fifth of a square of this side.
const SIDE: f32 = 200.0;
/// A tenth of a width in a step.
const TOP_SPEED: f32 = 0.1 / DT;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// A system of the game's adds to each `Transform`.
    Transform,
    /// Kinematic bodies with a velocity.
    Velocity,
    /// Dynamic bodies that bounce, rub and spin.
    Dynamic,
    /// As `Velocity`, with all the entities under one parent.
    Nested,
    /// One in a hundred has a velocity.
    Few,
    Still,
    /// As `Still`, with every entity interpolated.
    StillEased,
}

impl Motion {
    pub const ALL: [Self; 7] =
        [Self::Transform, Self::Velocity, Self::Dynamic, Self::Nested, Self::Few, Self::Still, Self::StillEased];
}

pub struct Scene {
    pub motion: Motion,
    /// Each disc's position and velocity.
    pub discs: Vec<(Vec2, Vec2)>,
}

impl Scene {
    pub fn new(motion: Motion) -> Self {
        // Knuth's MMIX generator.
        let mut state = 1u64;
        let mut unit = move || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 40) as f32 / (1 << 24) as f32
        };
        let discs = (0..COUNT).map(|index| {
            let position = Vec2::new(unit(), unit()) * SIDE;
            let velocity = Vec2::from_angle(unit() * std::f32::consts::TAU) * unit() * TOP_SPEED;
            let is_still =
                matches!(motion, Motion::Still | Motion::StillEased) || motion == Motion::Few && index % 100 != 0;
            (position, if is_still { Vec2::ZERO } else { velocity })
        });
        Self { motion, discs: discs.collect() }
    }

    /// It steps and reads the events, and copies no pose out.
    pub fn bare(&self) -> Contender {
        let mut world = World::new();
        let mut discs = Vec::new();
        for &(position, velocity) in &self.discs {
            let body = Body::new(Shape::circle(RADIUS).unwrap()).at(position).with_friction(0.5);
            let body = match self.motion {
                Motion::Transform => body,
                Motion::Dynamic => body.with_velocity(velocity).rigid(1.0).with_restitution(1.0),
                _ => body.with_velocity(velocity),
            };
            let id = world.insert(body).unwrap();
            discs.extend((self.motion == Motion::Transform).then_some((id, position, velocity)));
        }
        Box::new(move || {
            for (id, position, velocity) in &mut discs {
                *position += *velocity * DT;
                world.set_position(*id, *position).unwrap();
            }
            let frame = world.step(DT).unwrap();
            frame.ended().for_each(|pair| _ = std::hint::black_box(pair.tags()));
            frame.began().inspect(|contact| _ = std::hint::black_box(contact.tags())).count()
        })
    }
}
