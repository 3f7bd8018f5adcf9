//! Impacts, taken one pair at a time.
//!
//! Each keeps momentum and gains no energy, however many bodies meet at once, which is not so when all contacts are
//! given their rebound speeds together. It also passes a blow down a row of balls.

use glam::DVec2;

use super::row::{Node, Row, held_within};

/// Blows still passing after this many rounds are absorbed. A gas that covers 70% of its box needs about half as many.
const ROUNDS: usize = 32;

pub(super) fn bounce(nodes: &mut [Node], rows: &mut [Row]) {
    for _ in 0..ROUNDS {
        let mut any = false;
        for row in rows.iter_mut().filter(|row| row.restitution > 0.0) {
            let speed = row.relative(nodes) + row.drift;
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

/// Returns how an impact changes a relative velocity. Both are along the normal and across it.
#[inline]
pub(super) fn rebound(speed: DVec2, restitution: f64, friction: f64) -> DVec2 {
    let along = -(1.0 + restitution) * speed.x;
    DVec2::new(along, held_within(-speed.y, friction * along))
}
