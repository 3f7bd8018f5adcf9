//! Getting a body out of what it overlaps, and giving it back its skin.

use glam::DVec2;
use jostle_narrow::internal::Planar;

use super::push::{Plane, push_out};
use super::scout::Met;
use super::stance::Side;
use super::walk::Walk;

/// One push clears flat surfaces. Curved ones, and those that the push itself brings near, take a few.
const MAX_PUSHES: usize = 6;

/// A buried body looks for a free place this many half sizes away. Any further would be a surprise.
const MAX_ESCAPE: u32 = 8;

impl Walk<'_> {
    /// Pushes the body clear, if it is less than `least_gap` from anything. Returns whether it no longer is.
    ///
    /// `approach` tells how far a one-way body has come toward it.
    pub fn clear(&mut self, least_gap: f64, approach: impl Fn(Met) -> f32) -> bool {
        for _ in 0..MAX_PUSHES {
            let (planes, stance, log, mut is_clear) = (&mut *self.planes, self.stance, &mut self.log, true);
            planes.clear();
            self.scout.visit_touches(self.at, |scout, met @ Met { touch, .. }| {
                let (side, gap) = (stance.side(touch.normal), f64::from(touch.gap));
                // A dynamic body gives way by itself, and one that leans on a mover must not shove it.
                let gives_way = side != Side::Floor && scout.bodies.traits(touch.slot).mass.is_some();
                if !gives_way && (!touch.one_way || touch.blocks(scout.resting_depth() + approach(met))) {
                    planes.push(Plane::new(touch.normal.as_dvec2().direction(), gap, side == Side::Floor));
                    is_clear &= gap >= least_gap;
                    if gap < -scout.skin() {
                        log.note(met, side);
                    }
                }
            });
            if is_clear {
                return true;
            }
            let (skin, before) = (self.scout.skin(), self.at);
            let push = push_out(planes, skin, stance.up);
            // Whatever pushes it, it goes through nothing else.
            self.at += push * self.scout.cast(self.at, push).map_or(1.0, |(share, _)| share);
            if (self.at - before).size() < skin / 16.0 {
                break;
            }
        }
        false
    }

    /// Takes a body whose middle is inside fixed ground, with no surface in reach, to the free place nearest `from`.
    ///
    /// Its middle goes through the ground that it is in, but through no fixed wall that stands apart from that.
    pub fn escape(&mut self, from: DVec2) {
        let [right, left, top, bottom] =
            [DVec2::X, -DVec2::X, -DVec2::X.right(), DVec2::X.right()].map(|direction| self.scout.support(direction));
        let middle = DVec2::new(right - left, top - bottom) * 0.5;
        if !self.scout.is_buried(self.at, middle) {
            return;
        }
        let up = self.stance.up.direction();
        for half_sizes in 1..=MAX_ESCAPE {
            for direction in [up, up.right(), -up.right(), -up] {
                let way = direction * (self.scout.size() * f64::from(half_sizes) / 2.0);
                if self.scout.is_free(from + way) && !self.scout.crosses_a_wall(from, middle, way) {
                    let back = self.scout.advance(from + way, -way).map_or(0.0, |(share, _)| share);
                    self.at = from + way * (1.0 - back);
                    self.log.hits.clear();
                    return;
                }
            }
        }
    }
}
