//! Projected Gauss-Seidel: finds the impulses that bring every constraint to its target.
//!
//! Solving the rows one by one is robust, but needs about n² passes to carry a load down a chain of n bodies. So each
//! pass is followed by a step along the trend of the last few, as in conjugate gradients, which makes it about n.

use glam::DVec2;

use jostle_narrow::internal::most;

use super::constraint::{Constraint, SolverBody};
use crate::surface::held_within;

/// Iterates until none changes a relative motion by more than `tolerance`, or `passes` are done.
pub(super) fn gauss_seidel(nodes: &mut [SolverBody], rows: &mut [Constraint], tolerance: f64, passes: usize) {
    let mut last_progress = 0.0;
    for left in (0..passes).rev() {
        let (progress, largest) = pass(nodes, rows);
        if largest <= tolerance || rows.len() == 1 {
            return;
        }
        // Only a pass leaves the impulses within their limits, so the last two go without a step between.
        if left > 1 {
            follow_trend(nodes, rows, if progress < last_progress { progress / last_progress } else { 0.0 });
        }
        last_progress = progress;
    }
}

/// Returns twice the energy of the changes, and the largest change in a relative motion.
fn pass(nodes: &mut [SolverBody], rows: &mut [Constraint]) -> (f64, f64) {
    let (mut progress, mut largest) = (0.0, 0.0);
    for row in rows {
        let wanted = row.impulse + (row.target - row.relative(nodes)) * row.mass;
        // Without torque the two directions do not affect each other.
        let along = most(wanted.x, 0.0);
        let impulse = DVec2::new(along, held_within(wanted.y, row.friction * along));
        (row.change, row.impulse) = (impulse - row.impulse, impulse);
        row.apply(nodes, row.change);
        let moved = row.change / row.mass;
        progress += moved.dot(row.change);
        largest = most(largest, most(moved.x.abs(), moved.y.abs()));
    }
    (progress, largest)
}

fn follow_trend(nodes: &mut [SolverBody], rows: &mut [Constraint], share: f64) {
    for row in rows {
        let step = if row.impulse.x > 0.0 { row.trend * share } else { DVec2::ZERO };
        row.apply(nodes, step);
        row.impulse += step;
        row.trend = step + row.change;
    }
}
