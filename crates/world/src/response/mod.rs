//! Dynamic bodies: gravity, and the response to the last frame's contacts.
//!
//! Each contact becomes a row between two nodes, and rows that share dynamic bodies form an island. An island first
//! bounces, then has its velocities relaxed until no row closes, and last has its excess overlap pushed out by moves
//! that leave the velocities alone. The sums are in `f64`, where no valid mass, speed or `dt` overflows.
//!
//! Once everything has moved, [`Solver::block`] takes swept dynamic bodies back to what was in their way.

mod block;
mod bounce;
mod glide;
mod island;
mod link;
mod lookout;
mod one_way;
mod partition;
mod planes;
mod push;
mod relax;
mod row;
mod system;
mod touching;

use glam::{DVec2, Vec2};
use jostle_narrow::MAX_LENGTH;
use jostle_narrow::internal::most;

use crate::broad::Bounds;
use crate::error::{Error, check_vector};
use crate::store::Bodies;
use crate::{BodyId, Frame, World};
use glide::Outcome;
pub(crate) use link::Link;
use lookout::Lookout;
use partition::Partition;
use system::System;
use touching::Touchings;

/// Bodies rest within this share of a skin of one skin less that share, so never deeper than a skin.
const SLACK: f64 = 1.0 / 16.0;
/// Pushing a body out of the ground gives it height. Below this many steps' fall, that could feed a bounce for ever.
const RESTING_FALLS: f64 = 3.0;
const EVERYWHERE: Bounds = [f32::NEG_INFINITY, f32::NEG_INFINITY, f32::INFINITY, f32::INFINITY];

/// The response's buffers.
#[derive(Default)]
pub(crate) struct Solver {
    touchings: Touchings,
    system: System,
    partition: Partition,
    lookout: Lookout,
    outcomes: Vec<Outcome>,
}

/// What a step does to every dynamic body.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    dt: f64,
    /// The velocity that gravity adds.
    fall: DVec2,
}

impl Tick {
    pub fn new(dt: f32, gravity: Vec2) -> Self {
        Self { dt: dt.into(), fall: gravity.as_dvec2() * f64::from(dt) }
    }
}

impl Solver {
    /// Sets the velocity of every dynamic body for the step, and moves those that overlap too deeply.
    pub fn respond(&mut self, bodies: &mut Bodies, frame: &Frame, links: &[Link], tick: Tick) {
        self.system.clear();
        if bodies.census.dynamic.slots().is_empty() {
            return;
        }
        self.touchings.find(bodies, &frame.0, links);
        self.system.build(bodies, self.touchings.iter(), links, tick);
        if tick.fall != DVec2::ZERO {
            fall(bodies, tick);
        }
        let System { nodes, rows, links, .. } = &mut self.system;
        self.partition.each_island(nodes, rows, |mut island| {
            island.solve(tick);
            island.store(bodies, links, tick);
            island.push(bodies, tick);
        });
    }

    /// Hands over what the next step must know. It comes once the new frame is made, while the paths are still known.
    pub fn commit(&mut self, bodies: &Bodies, frame: &Frame, links: &mut Vec<Link>) {
        links.clear();
        if !bodies.census.dynamic.slots().is_empty() {
            one_way::judge_new_pairs(bodies, &frame.0, &mut self.system.links, &mut self.touchings.buffer);
            links.reserve_exact(self.system.links.capacity());
            std::mem::swap(links, &mut self.system.links);
        }
    }
}

/// How a pair's surfaces act on each other.
struct Material {
    restitution: f64,
    friction: f64,
}

impl Material {
    #[inline]
    fn between(bodies: &Bodies, [a, b]: [u32; 2]) -> Self {
        let (a, b) = (bodies.traits(a), bodies.traits(b));
        let friction = (f64::from(a.friction) * f64::from(b.friction)).sqrt();
        Self { restitution: most(a.restitution.into(), b.restitution.into()), friction }
    }
}

#[inline]
fn is_dynamic(bodies: &Bodies, slot: u32) -> bool {
    bodies.census.dynamic.contains(slot)
}

/// Returns the bounds that a body would have at `position`.
fn bounds_about(bodies: &Bodies, slot: u32, position: Vec2) -> Bounds {
    bodies.items().bounds_at(slot, position)
}

/// Makes an `f32` normal as near to unit length as an `f64` can be. Its error would build up over many bounces.
#[inline]
fn unit(normal: DVec2) -> DVec2 {
    normal * (1.5 - 0.5 * normal.length_squared())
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
