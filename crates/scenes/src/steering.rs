//! Agents that seek a goal: the velocity nears the one that leads there, at a limited acceleration.

use crate::layout::WALK;
use crate::{Area, DT, Item, Random};
use jostle::Vec2;

/// From rest to the top speed in a third of a second.
const ACCELERATION: f32 = 3.0 * WALK;
/// How far a goal may be on each axis. An agent then changes course about every hundred frames.
const RANGE: f32 = 10.0;
/// How near counts as having arrived.
const ARRIVAL: f32 = 1.0;

/// Returns `velocity` after one frame of steering from `position` for `goal`, at `speed`.
pub(crate) fn seek(position: [f32; 2], velocity: [f32; 2], goal: [f32; 2], speed: f32) -> [f32; 2] {
    let velocity = Vec2::from(velocity);
    let wanted = (Vec2::from(goal) - Vec2::from(position)).normalize_or_zero() * speed;
    (velocity + (wanted - velocity).clamp_length_max(ACCELERATION * DT)).into()
}

/// Where an agent is going, and how fast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    place: [f32; 2],
    speed: f32,
}

impl Goal {
    pub fn near(agent: &Item, random: &mut Random) -> Self {
        let place = random.point(Area::around(agent.position, [RANGE; 2]));
        let place = [0, 1].map(|axis| place[axis].clamp(agent.home.min[axis], agent.home.max[axis]));
        Self { place, speed: WALK * random.range(0.2, 1.0) }
    }

    /// Changes the agent's velocity, after taking a new goal if it has reached this one.
    pub fn steer(&mut self, agent: &mut Item, random: &mut Random) {
        if Vec2::from(self.place).distance_squared(agent.position.into()) < ARRIVAL * ARRIVAL {
            *self = Self::near(agent, random);
        }
        agent.velocity = seek(agent.position, agent.velocity, self.place, self.speed);
    }
}
