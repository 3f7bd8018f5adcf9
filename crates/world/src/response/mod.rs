//! Dynamic bodies: gravity, and the response to the last frame's contacts.
//!
//! Each contact becomes a row between two nodes, and rows that share dynamic bodies form an island. An island first
//! bounces, then has its velocities relaxed until no row closes, and last has its excess overlap pushed out by moves
//! that leave the velocities alone. The sums are in `f64`, where no valid mass, speed or `dt` overflows.

mod bounce;
mod gather;
mod island;
mod link;
mod partition;
mod relax;
mod row;

use glam::{DVec2, Vec2};
use jostle_narrow::MAX_LENGTH;

use crate::error::{Error, check_vector};
use crate::store::Bodies;
use crate::{BodyId, World};
use gather::Gathered;
pub(crate) use link::Link;
use partition::Partition;

/// The response's buffers.
#[derive(Default)]
pub(crate) struct Solver {
    gathered: Gathered,
    partition: Partition,
}

/// What a step does to every dynamic body.
#[derive(Clone, Copy)]
struct Tick {
    dt: f64,
    /// The velocity that gravity adds.
    fall: DVec2,
}

impl Solver {
    /// Sets the velocity of every dynamic body for a step of `dt`, and moves those that overlap too deeply.
    pub fn respond(&mut self, bodies: &mut Bodies, frame: &crate::Frame, links: &[Link], gravity: Vec2, dt: f32) {
        self.gathered.clear();
        if bodies.census.dynamic.slots().is_empty() {
            return;
        }
        let tick = Tick { dt: dt.into(), fall: gravity.as_dvec2() * f64::from(dt) };
        self.gathered.gather(bodies, &frame.0, links, tick);
        if dt == 0.0 {
            return;
        }
        if gravity != Vec2::ZERO {
            fall(bodies, tick);
        }
        let Gathered { nodes, rows, links, .. } = &mut self.gathered;
        self.partition.each_island(nodes, rows, |mut island| {
            island.solve(tick);
            island.store(bodies, links, tick);
        });
    }

    /// Hands over what the next step must know, once this one can no longer be refused.
    pub fn commit(&mut self, links: &mut Vec<Link>) {
        std::mem::swap(links, &mut self.gathered.links);
    }
}

fn fall(bodies: &mut Bodies, tick: Tick) {
    for at in 0..bodies.census.dynamic.slots().len() {
        let slot = bodies.census.dynamic.slots()[at];
        bodies.set_dynamic_velocity(slot, within_range(bodies.motion(slot).velocity.as_dvec2() + tick.fall));
    }
}

/// Rounds a position or a velocity, holding each axis to the range that the world allows.
#[inline]
fn within_range(vector: DVec2) -> Vec2 {
    let limit = f64::from(MAX_LENGTH);
    Vec2::new(vector.x.clamp(-limit, limit) as f32, vector.y.clamp(-limit, limit) as f32)
}

impl World {
    /// Adds `impulse / mass` to a dynamic body's velocity. Any other body has no mass to divide by, and is left alone.
    ///
    /// For a steady force, apply `force * dt` before each step. An impulse is refused if it is not finite, or if the
    /// velocity would pass 1e9.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<Vec2>) -> Result<(), Error> {
        let (slot, impulse) = (self.bodies.find(id)?, impulse.into());
        let refusal = |expected| Error::InvalidVector { name: "impulse", value: impulse, expected };
        if !impulse.is_finite() {
            return Err(refusal("finite"));
        }
        if let Some(mass) = self.bodies.traits(slot).mass {
            let velocity = self.bodies.motion(slot).velocity.as_dvec2() + impulse.as_dvec2() / f64::from(mass);
            let velocity = check_vector("velocity", velocity.as_vec2())
                .map_err(|_| refusal("small enough to leave the body's velocity within 1e9 on each axis"))?;
            self.bodies.set_velocity(slot, velocity);
        }
        Ok(())
    }
}
