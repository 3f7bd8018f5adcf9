//! Finds the velocities of one group of dynamic bodies that touch each other.

use glam::DVec2;
use jostle_narrow::internal::{least, most};

use super::bounce::bounce;
use super::constraint::{Constraint, SolverBody};
use super::gauss_seidel::gauss_seidel;
use crate::base::StepContext;
use crate::base::error::within_range;
use crate::contacts::CachedPoint;
use crate::scene::Scene;
use crate::surface::{RESTING_FALLS, held_within};

/// Velocities are solved to this share of the fastest closing speed, which for bodies at rest is one step's fall.
const PRECISION: f64 = 1.0 / (1 << 16) as f64;
/// A supported body slower than this share of one step's fall is stopped. It would stay on a slope of 0.06°.
const STILL: f64 = 1.0 / (1 << 10) as f64;
/// The same in a pile, which is never solved outright, and whose grip would hold a body on a steeper slope anyway.
const STILL_IN_PILE: f64 = 1.0 / 64.0;
/// What is left of a velocity below this share of it is the rounding of `f64`.
const ROUNDING: f64 = 1.0 / (1u64 << 40) as f64;
/// An island with this many more rows than bodies is a pile. A stack or a chain has none to spare.
const PILE_SURPLUS: usize = 16;
/// The least friction where a body in a pile creeps. With none, a pile of 1,000 discs was still stirring after 20 s.
const PILE_GRIP: f64 = 0.1;
/// Bodies creep if they slide past each other by less than this many steps' fall.
const CREEPING_FALLS: f64 = 4.0;
/// An island gets as many passes as visit this many rows, which takes about a tenth of a millisecond.
const ROW_BUDGET: usize = 4096;
/// Enough for a pile fifty bodies deep to settle.
const FEWEST_PASSES: usize = 24;
/// Enough for a few bodies whose masses differ a million times.
const MOST_PASSES: usize = 128;

/// The first node is the ground, and the rows against it come last.
pub(super) struct Island<'a> {
    pub nodes: &'a mut [SolverBody],
    pub rows: &'a mut [Constraint],
}

impl Island<'_> {
    /// Leaves each node with its new velocity as its motion.
    pub fn solve(&mut self, context: StepContext) {
        // A body that has just moved at `v` is truly at `v + fall / 2`. Bouncing that speed keeps its energy exactly.
        self.bodies().for_each(|node| node.motion = node.velocity + context.fall * 0.5);
        bounce(self.nodes, self.rows);
        self.bodies().for_each(|node| node.motion += context.fall * 0.5);
        self.grip(context);
        if self.aim(context, true) {
            self.hold_rebounds(context);
        } else {
            self.hold();
        }
        self.drop_noise(context);
    }

    /// Writes out the velocities and the forces.
    pub fn store(&mut self, scene: &mut Scene, links: &mut [CachedPoint], context: StepContext) {
        self.bodies().for_each(|node| scene.set_velocity(node.slot, within_range(node.motion)));
        for row in self.rows.iter() {
            let least_force = if row.impact > 0.0 { CachedPoint::TRACE } else { 0.0 };
            let [along, across] =
                (row.impulse / context.dt).to_array().map(|force| held_within(force, CachedPoint::MAX_FORCE));
            links[row.link as usize].force = [most(along, least_force), across];
        }
    }

    pub fn bodies(&mut self) -> impl Iterator<Item = &mut SolverBody> {
        self.nodes.iter_mut().skip(1)
    }

    pub fn is_grounded(&self) -> bool {
        self.rows.last().is_some_and(Constraint::is_grounded)
    }

    fn is_pile(&self) -> bool {
        self.rows.len() >= self.nodes.len() + PILE_SURPLUS && self.is_grounded()
    }

    /// A small island can afford to be solved outright. A large one gets there over several steps.
    pub fn passes(&self) -> usize {
        (ROW_BUDGET / self.rows.len()).clamp(FEWEST_PASSES, MOST_PASSES)
    }

    /// Lets a pile without friction come to rest.
    fn grip(&mut self, context: StepContext) {
        if self.is_pile() {
            let creep = CREEPING_FALLS * context.fall.length();
            for row in self.rows.iter_mut() {
                if (row.relative(self.nodes).y + row.surface_velocity.y).abs() < creep {
                    row.friction = most(row.friction, PILE_GRIP);
                }
            }
        }
    }

    /// Lets no row close, other than to sink to its resting depth. Returns whether any must also keep a rebound.
    ///
    /// A ball that lands on a crate has passed its speed to the crate. The floor will take that, and not give it back.
    fn aim(&mut self, context: StepContext, with_rebounds: bool) -> bool {
        let mut any_rebound = false;
        for row in self.rows.iter_mut() {
            let room = -row.penetration - row.slack;
            row.target =
                -row.surface_velocity - DVec2::new(if room > row.grain { room / context.dt } else { 0.0 }, 0.0);
            if with_rebounds
                && row.impact > RESTING_FALLS * row.normal.dot(context.fall).abs()
                && !row.is_grounded()
                && row.nodes.iter().any(|&node| self.nodes[node as usize].dullest < row.restitution)
            {
                let kept = least(row.relative(self.nodes).x, row.restitution * row.impact - row.surface_velocity.x);
                (row.target.x, any_rebound) = (most(row.target.x, kept), true);
            }
        }
        any_rebound
    }

    /// Holds the rebounds unless that gains energy, as it can in a wedge.
    fn hold_rebounds(&mut self, context: StepContext) {
        let ground = self.rows.last().filter(|row| row.is_grounded());
        let ground = ground.map_or(DVec2::ZERO, |row| row.normal * row.surface_velocity.x);
        let energy = |node: &SolverBody, velocity: DVec2| (velocity - ground).length_squared() / node.inverse_mass;
        self.bodies().for_each(|node| node.bounced = node.motion);
        self.hold();
        let gain: f64 =
            self.bodies().map(|node| energy(node, node.motion) - energy(node, node.velocity + context.fall)).sum();
        if gain > 0.0 {
            self.bodies().for_each(|node| node.motion = node.bounced);
            self.aim(context, false);
            self.hold();
        }
    }

    /// Brings the rows to their targets.
    fn hold(&mut self) {
        let fastest = self.rows.iter().map(|row| row.target.x - row.relative(self.nodes).x).fold(0.0, most);
        if fastest == 0.0 || self.rows.len() == 1 {
            self.rows.iter_mut().for_each(|row| row.impulse = DVec2::ZERO);
        } else {
            self.warm_start();
        }
        if fastest > 0.0 {
            let passes = self.passes();
            gauss_seidel(self.nodes, self.rows, fastest * PRECISION, passes);
        }
    }

    /// Applies the last step's impulses, scaled so that the rows that they load meet their targets on average.
    ///
    /// That discards those of an impact. It also solves directly for the mode that compresses a whole pile, on which
    /// Gauss-Seidel converges slowest.
    fn warm_start(&mut self) {
        let shortfall = |nodes: &[SolverBody], rows: &[Constraint]| -> f64 {
            rows.iter().map(|row| row.impulse.x * (row.target.x - row.relative(nodes).x)).sum()
        };
        let before = most(shortfall(self.nodes, self.rows), 0.0);
        self.bodies().for_each(|node| node.cold = node.motion);
        self.rows.iter().for_each(|row| row.apply(self.nodes, row.impulse));
        let after = shortfall(self.nodes, self.rows);
        // The share that leaves no shortfall. Past 2 the impulses have too little to do with this step to be trusted.
        if after < before / 2.0 {
            let share = before / (before - after);
            self.bodies().for_each(|node| node.motion = node.cold + (node.motion - node.cold) * share);
            self.rows.iter_mut().for_each(|row| row.impulse *= share);
        }
    }

    fn drop_noise(&mut self, context: StepContext) {
        let fall = context.fall.abs().element_sum();
        let still = if self.is_grounded() { fall * if self.is_pile() { STILL_IN_PILE } else { STILL } } else { 0.0 };
        for node in self.bodies() {
            let is_still = node.motion.abs().element_sum() < still;
            let noise = (node.velocity.abs().element_sum() + fall) * ROUNDING;
            node.motion = node.motion.map(|speed| if is_still || speed.abs() < noise { 0.0 } else { speed });
        }
    }
}
