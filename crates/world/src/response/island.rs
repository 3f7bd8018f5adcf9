//! Finds the velocities of one group of dynamic bodies that touch each other.

use glam::DVec2;
use jostle_narrow::internal::{least, most};

use super::bounce::bounce;
use super::relax::relax;
use super::row::{Node, Row, held_within};
use super::{Link, RESTING_FALLS, Tick, within_range};
use crate::store::Bodies;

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
/// An island gets as many sweeps as visit this many rows, which takes about a tenth of a millisecond.
const ROW_BUDGET: usize = 4096;
/// Enough for a pile fifty bodies deep to settle.
const FEWEST_SWEEPS: usize = 24;
/// Enough for a few bodies whose masses differ a million times.
const MOST_SWEEPS: usize = 128;

/// The first node is the ground, and the rows against it come last.
pub(super) struct Island<'a> {
    pub nodes: &'a mut [Node],
    pub rows: &'a mut [Row],
}

impl Island<'_> {
    /// Leaves each node with its new velocity as its motion.
    pub fn solve(&mut self, tick: Tick) {
        // A body that has just moved at `v` is truly at `v + fall / 2`. Bouncing that speed keeps its energy exactly.
        self.bodies().for_each(|node| node.motion = node.velocity + tick.fall * 0.5);
        bounce(self.nodes, self.rows);
        self.bodies().for_each(|node| node.motion += tick.fall * 0.5);
        self.grip(tick);
        if self.aim(tick, true) {
            self.hold_rebounds(tick);
        } else {
            self.hold();
        }
        self.drop_noise(tick);
    }

    /// Writes out the velocities and the forces.
    pub fn store(&mut self, bodies: &mut Bodies, links: &mut [Link], tick: Tick) {
        self.bodies().for_each(|node| bodies.set_dynamic_velocity(node.slot, within_range(node.motion)));
        for row in self.rows.iter() {
            let least_force = if row.impact > 0.0 { Link::TRACE } else { 0.0 };
            let [along, across] = (row.impulse / tick.dt).to_array().map(|force| held_within(force, Link::MAX_FORCE));
            links[row.link as usize].force = [most(along, least_force), across];
        }
    }

    pub fn bodies(&mut self) -> impl Iterator<Item = &mut Node> {
        self.nodes.iter_mut().skip(1)
    }

    pub fn is_grounded(&self) -> bool {
        self.rows.last().is_some_and(Row::is_grounded)
    }

    fn is_pile(&self) -> bool {
        self.rows.len() >= self.nodes.len() + PILE_SURPLUS && self.is_grounded()
    }

    /// A small island can afford to be solved outright. A large one gets there over several steps.
    pub fn sweeps(&self) -> usize {
        (ROW_BUDGET / self.rows.len()).clamp(FEWEST_SWEEPS, MOST_SWEEPS)
    }

    /// Lets a pile without friction come to rest.
    fn grip(&mut self, tick: Tick) {
        if self.is_pile() {
            let creep = CREEPING_FALLS * tick.fall.length();
            for row in self.rows.iter_mut() {
                if (row.relative(self.nodes).y + row.drift.y).abs() < creep {
                    row.friction = most(row.friction, PILE_GRIP);
                }
            }
        }
    }

    /// Lets no row close, other than to sink to its resting depth. Returns whether any must also keep a rebound.
    ///
    /// A ball that lands on a crate has passed its speed to the crate. The floor will take that, and not give it back.
    fn aim(&mut self, tick: Tick, with_rebounds: bool) -> bool {
        let mut any_rebound = false;
        for row in self.rows.iter_mut() {
            let room = -row.excess - row.slack;
            row.target = -row.drift - DVec2::new(if room > row.grain { room / tick.dt } else { 0.0 }, 0.0);
            if with_rebounds
                && row.impact > RESTING_FALLS * row.normal.dot(tick.fall).abs()
                && !row.is_grounded()
                && row.nodes.iter().any(|&node| self.nodes[node as usize].dullest < row.restitution)
            {
                let kept = least(row.relative(self.nodes).x, row.restitution * row.impact - row.drift.x);
                (row.target.x, any_rebound) = (most(row.target.x, kept), true);
            }
        }
        any_rebound
    }

    /// Holds the rebounds unless that gains energy, as it can in a wedge.
    fn hold_rebounds(&mut self, tick: Tick) {
        let ground = self.rows.last().filter(|row| row.is_grounded());
        let ground = ground.map_or(DVec2::ZERO, |row| row.normal * row.drift.x);
        let energy = |node: &Node, velocity: DVec2| (velocity - ground).length_squared() / node.inverse_mass;
        self.bodies().for_each(|node| node.bounced = node.motion);
        self.hold();
        let gain: f64 =
            self.bodies().map(|node| energy(node, node.motion) - energy(node, node.velocity + tick.fall)).sum();
        if gain > 0.0 {
            self.bodies().for_each(|node| node.motion = node.bounced);
            self.aim(tick, false);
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
            let sweeps = self.sweeps();
            relax(self.nodes, self.rows, fastest * PRECISION, sweeps);
        }
    }

    /// Applies the last step's impulses, scaled so that the rows that they load meet their targets on average.
    ///
    /// That discards those of an impact, and stills the breathing of a whole pile, which sweeps are slowest to reach.
    fn warm_start(&mut self) {
        let shortfall = |nodes: &[Node], rows: &[Row]| -> f64 {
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

    fn drop_noise(&mut self, tick: Tick) {
        let fall = tick.fall.abs().element_sum();
        let still = if self.is_grounded() { fall * if self.is_pile() { STILL_IN_PILE } else { STILL } } else { 0.0 };
        for node in self.bodies() {
            let is_still = node.motion.abs().element_sum() < still;
            let noise = (node.velocity.abs().element_sum() + fall) * ROUNDING;
            node.motion = node.motion.map(|speed| if is_still || speed.abs() < noise { 0.0 } else { speed });
        }
    }
}
