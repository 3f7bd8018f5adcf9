//! Depenetration: getting a body out of what it overlaps, and giving it back its skin.

use glam::DVec2;
use jostle_narrow::internal::Planar;

use super::collector::Hit;
use super::push::{Plane, push_out};
use super::slopes::Side;
use super::walk::Walk;

/// One push clears flat surfaces. Curved ones, and those that the push itself brings near, take a few.
const MAX_PUSHES: usize = 6;

/// A body inside the ground looks for a free place up to this many half sizes away. A longer jump would surprise.
const MAX_ESCAPE: u32 = 8;

impl Walk<'_> {
    /// Pushes the body out to a skin, if anything is nearer than `least_gap`. Returns whether that gap is then kept.
    ///
    /// `approach` tells how far a one-way body has come toward it.
    pub fn depenetrate(&mut self, least_gap: f64, approach: impl Fn(Hit) -> f32) -> bool {
        for _ in 0..MAX_PUSHES {
            let (planes, slopes, log, mut is_clear) = (&mut *self.planes, self.slopes, &mut self.log, true);
            planes.clear();
            self.collector.visit_touches(self.at, |collector, hit @ Hit { touch, .. }| {
                let (side, gap) = (slopes.side(touch.normal), f64::from(touch.gap));
                // A dynamic body gives way by itself, and one that leans on a mover must not shove it.
                let gives_way = side != Side::Floor && collector.scene.cold(touch.slot).mass.is_some();
                if !gives_way && (!touch.one_way || touch.blocks(collector.resting_depth() + approach(hit))) {
                    planes.push(Plane::new(touch.normal.as_dvec2().direction(), gap, side == Side::Floor));
                    is_clear &= gap >= least_gap;
                    if gap < -collector.skin() {
                        log.note(hit, side);
                    }
                }
            });
            if is_clear {
                return true;
            }
            let (skin, before) = (self.collector.skin(), self.at);
            let push = push_out(planes, skin, slopes.up);
            // The push is cast, so that it never takes the body through another solid.
            self.at += push * self.collector.cast(self.at, push).map_or(1.0, |(share, _)| share);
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
        let [right, left, top, bottom] = [DVec2::X, -DVec2::X, -DVec2::X.right(), DVec2::X.right()]
            .map(|direction| self.collector.support(direction));
        let middle = DVec2::new(right - left, top - bottom) * 0.5;
        if !self.collector.is_inside_fixed(self.at, middle) {
            return;
        }
        let up = self.slopes.up.direction();
        for half_sizes in 1..=MAX_ESCAPE {
            for direction in [up, up.right(), -up.right(), -up] {
                let way = direction * (self.collector.size() * f64::from(half_sizes) / 2.0);
                if self.collector.is_free(from + way) && !self.collector.crosses_a_wall(from, middle, way) {
                    let back = self.collector.advance(from + way, -way).map_or(0.0, |(share, _)| share);
                    self.at = from + way * (1.0 - back);
                    self.log.hits.clear();
                    return;
                }
            }
        }
    }
}
