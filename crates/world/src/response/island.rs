//! Solves one group of dynamic bodies that touch each other.

use glam::DVec2;

use super::bounce::bounce;
use super::relax::relax;
use super::row::{Node, Row, least, most};
use super::{Link, Tick, within_range};
use crate::store::Bodies;

/// Velocities are solved to this share of the fastest closing speed, which for bodies at rest is one step's fall.
const PRECISION: f64 = 1.0 / (1 << 16) as f64;
/// A supported body slower than this share of one step's fall is stopped. It would stay on a slope of 0.06°.
const STILL: f64 = 1.0 / (1 << 10) as f64;
/// What is left of a velocity below this share of it is the rounding of `f64`.
const ROUNDING: f64 = 1.0 / (1u64 << 40) as f64;
/// One push moves a body at most this share of its extent, so that it cannot carry its middle across a thin wall.
const LONGEST_PUSH: f64 = 0.25;
/// The share of their excess overlap that two dynamic bodies lose in a step. All at once, a deep pile boils.
const PUSH_RATE: f64 = 0.2;

/// The first node is the ground.
pub(super) struct Island<'a> {
    pub nodes: &'a mut [Node],
    pub rows: &'a mut [Row],
}

impl Island<'_> {
    /// Leaves each node with its new velocity, and its push as its motion.
    pub fn solve(&mut self, tick: Tick) {
        // A body that has just moved at `v` is truly at `v + fall / 2`. Bouncing that speed keeps its energy exactly.
        self.bodies().for_each(|node| node.motion = node.velocity + tick.fall * 0.5);
        bounce(self.nodes, self.rows);
        self.bodies().for_each(|node| node.motion += tick.fall * 0.5);
        self.hold(tick);
    }

    fn bodies(&mut self) -> impl Iterator<Item = &mut Node> {
        self.nodes.iter_mut().skip(1)
    }

    /// A small island can afford to be solved outright. A large one gets there over several steps.
    fn sweeps(&self) -> usize {
        (4096 / self.rows.len()).clamp(24, 128)
    }

    /// Stops the rows from closing, other than to sink to their resting depth, and applies friction.
    fn hold(&mut self, tick: Tick) {
        let mut fastest = 0.0;
        for row in self.rows.iter_mut() {
            let room = -row.excess - row.slack;
            row.target = -row.drift - DVec2::new(if room > row.grain { room / tick.dt } else { 0.0 }, 0.0);
            fastest = most(fastest, row.target.x - row.relative(self.nodes).x);
        }
        if fastest == 0.0 {
            self.rows.iter_mut().for_each(|row| row.impulse = DVec2::ZERO);
            return;
        }
        self.warm_start();
        let sweeps = self.sweeps();
        relax(self.nodes, self.rows, fastest * PRECISION, sweeps);

        let fall = tick.fall.abs().element_sum();
        let still = if self.rows.last().is_some_and(Row::is_grounded) { fall * STILL } else { 0.0 };
        for node in self.bodies() {
            let is_still = node.motion.abs().element_sum() < still;
            let noise = (node.velocity.abs().element_sum() + fall) * ROUNDING;
            let cleaned = |speed: f64| if is_still || speed.abs() < noise { 0.0 } else { speed };
            node.motion = node.motion.map(cleaned);
        }
    }

    /// Applies the last step's impulses, scaled down if they would do more harm than good.
    fn warm_start(&mut self) {
        let shortfall = |nodes: &[Node], rows: &[Row]| -> f64 {
            rows.iter().map(|row| row.impulse.x * (row.target.x - row.relative(nodes).x)).sum()
        };
        if self.rows.len() == 1 {
            self.rows[0].impulse = DVec2::ZERO;
            return;
        }
        let before = shortfall(self.nodes, self.rows);
        self.bodies().for_each(|node| node.cold = node.motion);
        self.rows.iter().for_each(|row| row.apply(self.nodes, row.impulse));
        let after = shortfall(self.nodes, self.rows);
        if after < -most(before, 0.0) {
            let share = most(before, 0.0) / (most(before, 0.0) - after);
            self.bodies().for_each(|node| node.motion = node.cold + (node.motion - node.cold) * share);
            self.rows.iter_mut().for_each(|row| row.impulse *= share);
        }
    }

    /// Writes out the velocities and forces, and then moves the bodies out of the overlap that those will not clear.
    pub fn store(&mut self, bodies: &mut Bodies, links: &mut [Link], tick: Tick) {
        for node in self.bodies() {
            bodies.set_dynamic_velocity(node.slot, within_range(node.motion));
        }
        let (mut needed, mut tolerance) = (false, f64::INFINITY);
        for row in self.rows.iter_mut() {
            links[row.link as usize].force = (row.impulse / tick.dt).to_array();
            let mut push = row.excess - (row.relative(self.nodes).x + row.drift.x) * tick.dt;
            if row.impact > 0.0 && row.is_grounded() {
                // The bounce came late, from below the surface. This lift gives it the height of one on time.
                let restitution = f64::from(row.restitution);
                push = most(push, (1.0 - restitution * restitution) * least(row.excess, row.impact * tick.dt));
            }
            needed |= push > most(row.slack, row.grain);
            if push > 0.0 && !row.is_grounded() {
                push *= PUSH_RATE;
            }
            tolerance = least(tolerance, row.slack / 16.0);
            (row.target, row.friction, row.impulse) = (DVec2::new(push, 0.0), 0.0, DVec2::ZERO);
        }
        if !needed {
            return;
        }
        self.bodies().for_each(|node| node.motion = DVec2::ZERO);
        let sweeps = self.sweeps();
        relax(self.nodes, self.rows, tolerance, sweeps);
        for node in self.bodies() {
            let longest = most(f64::from(node.extent) * LONGEST_PUSH, node.velocity.length() * tick.dt);
            let length = node.motion.length();
            let push = if length > longest { node.motion * (longest / length) } else { node.motion };
            bodies.set_position(node.slot, within_range(bodies.position(node.slot).as_dvec2() + push));
        }
    }
}
