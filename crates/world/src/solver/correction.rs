//! Moves bodies out of the overlap that their velocities will not clear. It gives them no speed.

use glam::DVec2;
use jostle_narrow::internal::{least, most};

use super::gauss_seidel::gauss_seidel;
use super::island::Island;
use crate::base::StepContext;
use crate::base::error::within_range;
use crate::scene::Scene;

/// The share of their penetration that two dynamic bodies lose in a step. All at once, a deep pile boils.
const RATE: f64 = 0.5;
/// One push moves a body at most this share of its extent, so that it cannot carry its middle across a thin wall.
const LONGEST: f64 = 0.25;
/// Pushes are solved to this share of the slack.
const PRECISION: f64 = 1.0 / 16.0;
/// How much lighter a body in a pile counts for each layer that it lies higher, as an exponent.
const LIGHTENING: f64 = 0.25;
/// The largest exponent, which keeps every product within an `f64`.
const LIGHTEST: f64 = 100.0;

impl Island<'_> {
    pub fn push(&mut self, scene: &mut Scene, context: StepContext) {
        let Some(tolerance) = self.aim_corrections(context) else { return };
        if self.rows.len() > 1 && self.is_grounded() && context.fall != DVec2::ZERO {
            self.lighten_upward(scene, context);
        }
        self.bodies().for_each(|node| node.motion = DVec2::ZERO);
        let passes = self.passes();
        gauss_seidel(self.nodes, self.rows, tolerance, passes);
        for node in self.bodies() {
            let (length, mut push) = (node.motion.length(), node.motion);
            let longest = most(f64::from(node.extent) * LONGEST, node.velocity.length() * context.dt);
            // A body with no extent is swept, and that keeps it out of walls.
            if length > longest && node.extent > 0.0 {
                push *= longest / length;
            }
            scene.set_position(node.slot, within_range(scene.position(node.slot).as_dvec2() + push));
        }
    }

    /// Returns how finely to solve for the pushes, or `None` if no row needs one.
    fn aim_corrections(&mut self, context: StepContext) -> Option<f64> {
        let (mut needed, mut slack) = (false, f64::INFINITY);
        for row in self.rows.iter_mut() {
            let mut push = row.penetration - (row.relative(self.nodes).x + row.surface_velocity.x) * context.dt;
            if row.impact > 0.0 && row.is_grounded() {
                // The bounce came late, from below the surface. This lift gives it the height of one on time.
                push = most(
                    push,
                    (1.0 - row.restitution * row.restitution) * least(row.penetration, row.impact * context.dt),
                );
            }
            needed |= push > most(row.slack, row.grain);
            slack = least(slack, row.slack);
            if push > 0.0 && !row.is_grounded() {
                push = most(push * RATE, least(push, row.grain * 2.0));
            }
            (row.target, row.friction) = (DVec2::new(push, 0.0), 0.0);
            (row.impulse, row.trend) = (DVec2::ZERO, DVec2::ZERO);
        }
        needed.then_some(slack * PRECISION)
    }

    /// Makes the upper of two bodies give way more. A pile then lifts from the floor up, in far fewer passes.
    fn lighten_upward(&mut self, scene: &Scene, context: StepContext) {
        let layer = self.bodies().map(|node| f64::from(node.extent)).sum::<f64>() / (self.nodes.len() - 1) as f64;
        if layer == 0.0 {
            return;
        }
        let (up, base) = (-context.fall / context.fall.length(), scene.position(self.nodes[1].slot).as_dvec2());
        for node in self.bodies() {
            let layers = (scene.position(node.slot).as_dvec2() - base).dot(up) / layer;
            node.inverse_mass *= libm::exp((layers * LIGHTENING).clamp(-LIGHTEST, LIGHTEST));
        }
        for row in self.rows.iter_mut() {
            row.mass = 1.0 / row.nodes.iter().map(|&node| self.nodes[node as usize].inverse_mass).sum::<f64>();
        }
    }
}
