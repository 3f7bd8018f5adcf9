//! Birds that steer by their neighbors, in a sky that wraps: the three rules of Reynolds's boids.

use jostle::{Body, BodyId, Error, Shape, Vec2, World};
use jostle_scenes::{Area, DT, Random};

use super::{Controls, Script};

// In bird lengths and seconds, chosen by feel.
const ROOM_PER_BIRD: f32 = 6.0;
const SIGHT: f32 = 2.5;
const ELBOW_ROOM: f32 = 0.9;
const SPEED: f32 = 8.0;
const SEPARATION: f32 = 90.0;
const ALIGNMENT: f32 = 3.0;
const COHESION: f32 = 5.0;

/// Each bird's tag is its index in these.
pub struct Flock {
    birds: Vec<BodyId>,
    velocities: Vec<Vec2>,
    pairs: usize,
}

/// Sums over one bird's neighbors.
#[derive(Clone, Copy, Default)]
struct Seen {
    count: f32,
    offsets: Vec2,
    velocities: Vec2,
    crowding: Vec2,
}

impl Flock {
    pub fn new(world: &mut World, count: usize) -> Result<Self, Error> {
        // Wide enough that no bird sees another both ways round.
        let half = (ROOM_PER_BIRD * count as f32).sqrt().max(4.0 * SIGHT) / 2.0;
        world.set_wrap_x(Some((-half, half)))?;
        world.set_wrap_y(Some((-half, half)))?;
        let dart = Shape::polygon([[0.6, 0.0], [-0.4, 0.3], [-0.4, -0.3]])?;
        let random = &mut Random::new(1);
        let velocities: Vec<Vec2> = (0..count).map(|_| random.vector(SPEED).into()).collect();
        let bird = |(index, velocity): (u64, &Vec2)| {
            let body = Body::new(dart.clone()).at(random.point(Area::around([0.0; 2], [half; 2])));
            world.insert(body.with_angle(velocity.to_angle()).with_tag(index))
        };
        let birds = (0..).zip(&velocities).map(bird).collect::<Result<_, _>>()?;
        Ok(Self { birds, velocities, pairs: 0 })
    }
}

impl Script for Flock {
    fn caption(&self) -> String {
        format!("Birds steer by `pairs_within`, across the edges too: {} pairs", self.pairs)
    }

    fn advance(&mut self, world: &mut World, _: Controls) -> Result<(), Error> {
        let mut seen = vec![Seen::default(); self.birds.len()];
        let pairs = world.query().pairs_within(SIGHT)?;
        self.pairs = pairs.len();
        for pair in pairs {
            let [a, b] = pair.tags().map(|tag| tag as usize);
            let closeness = (1.0 - pair.distance() / ELBOW_ROOM).max(0.0);
            for (own, other, offset) in [(a, b, pair.offset()), (b, a, -pair.offset())] {
                seen[own].count += 1.0;
                seen[own].offsets += offset;
                seen[own].velocities += self.velocities[other];
                seen[own].crowding += offset.normalize_or_zero() * closeness;
            }
        }
        for (velocity, seen) in self.velocities.iter_mut().zip(seen).filter(|(_, seen)| seen.count > 0.0) {
            let alignment = seen.velocities / seen.count - *velocity;
            let cohesion = seen.offsets / seen.count;
            let steering = alignment * ALIGNMENT + cohesion * COHESION - seen.crowding * SEPARATION;
            *velocity = (*velocity + steering * DT).normalize_or(Vec2::X) * SPEED;
        }
        let headings: Vec<f32> = self.velocities.iter().map(|velocity| velocity.to_angle()).collect();
        world.set_velocities_from(&self.birds, &self.velocities)?;
        world.set_angles_from(&self.birds, &headings)
    }
}
