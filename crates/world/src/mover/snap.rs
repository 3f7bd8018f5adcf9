//! Snapping to the floor: keeping a body that walks down a slope or stairs on its feet.
//!
//! A snap is one cast downward from where the move ended. That cannot tell several steps from one ledge, so if it finds
//! nothing, the ground under the move is followed stride by stride, as a slow walk would have.

use glam::DVec2;
use jostle_narrow::internal::{least, most};

use super::footing::tread;
use super::slopes::Side;
use super::walk::Walk;

/// The length of a stride, as a share of the body's smallest extent. Any tread at least this deep is met on its own.
const STRIDE: f64 = 1.0 / 8.0;

/// It bounds the cost of a long move, whose strides then grow.
const MAX_STRIDES: f64 = 256.0;

impl Walk<'_> {
    /// Pulls the body down to a floor that is close enough, and returns whether there was one.
    pub fn snap(&mut self, wish: DVec2, left_floor_at: DVec2) -> bool {
        let landing = match self.mover.snap().map(f64::from) {
            Some(distance) => (distance > 0.0).then(|| self.land(self.at, distance)).flatten(),
            None => {
                let distance = self.default_snap(self.slopes.across(wish).length());
                (distance > 0.0).then(|| self.land(self.at, distance)).flatten().or_else(|| {
                    let depth = self.depth_of_stairs(left_floor_at)?;
                    self.land(self.at, depth + distance)
                })
            }
        };
        let Some((at, floor)) = landing else { return false };
        self.at = at;
        self.log.note(floor, Side::Floor);
        true
    }

    /// Returns how far one step, or a slope, may take the floor down over a level distance.
    fn default_snap(&self, run: f64) -> f64 {
        // Over a ridge, the body went up one slope while the ground went down another.
        let slopes = 2.0 * run * self.slopes.steepest_grade();
        most(least(slopes, self.collector.body.width / 2.0), self.mover.step_height().into())
    }

    /// Returns how far below the body it would be, had it walked here from `from` on the ground. Returns `None` if that
    /// way has a ledge, or more of a descent on slopes than one snap allows.
    fn depth_of_stairs(&mut self, from: DVec2) -> Option<f64> {
        let way = self.slopes.across(self.at - from);
        if self.mover.step_height() == 0.0 || way == DVec2::ZERO {
            return None;
        }
        let strides = least((way.length() / (self.collector.body.width * STRIDE)).ceil(), MAX_STRIDES);
        let stride = way / strides;
        let mut slope_allowance = self.default_snap(way.length());
        let mut at = from;
        for _ in 0..strides as usize {
            let above = at + stride * self.free_share(at, stride);
            // With a skin to spare, so that a step of exactly the step height is found.
            let (below, floor) = self.land(above, self.default_snap(stride.length()) + self.collector.skin())?;
            // A round body on a step's edge leans as if on a slope, but the tread behind the edge is level.
            let tread = tread(&self.collector, &self.slopes, floor).unwrap_or(floor.touch.normal);
            let by_slope = stride.dot(tread.into()) / self.slopes.up.dot(tread.into());
            slope_allowance -= least(most(by_slope, 0.0), (above - below).length());
            if slope_allowance < 0.0 {
                return None;
            }
            at = below;
        }
        Some(most((self.at - at).dot(self.slopes.up), 0.0))
    }
}
