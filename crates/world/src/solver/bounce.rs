//! Impacts, taken one pair at a time.
//!
//! Each keeps momentum and gains no energy, however many bodies meet at once, which is not so when all contacts are
//! given their rebound speeds together. It also passes a blow down a row of balls.

use super::constraint::{Constraint, SolverBody};
use crate::surface::rebound;

/// Blows still passing after this many rounds are absorbed. A gas that covers 70% of its box needs about half as many.
const ROUNDS: usize = 32;

pub(super) fn bounce(nodes: &mut [SolverBody], rows: &mut [Constraint]) {
    for _ in 0..ROUNDS {
        let mut any = false;
        for row in rows.iter_mut().filter(|row| row.restitution > 0.0) {
            let speed = row.relative(nodes) + row.surface_velocity;
            if -speed.x > row.resting_speed {
                row.apply(nodes, rebound(speed, row.restitution, row.friction) * row.mass);
                row.impact = if row.impact > 0.0 { row.impact } else { -speed.x };
                any = true;
            }
        }
        if !any || rows.len() == 1 {
            return;
        }
    }
}
