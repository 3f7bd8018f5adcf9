//! Depenetration: getting a body out of what it overlaps, and giving it back its skin.

use glam::DVec2;
use jostle_narrow::internal::Planar;
use smallvec::SmallVec;

use super::collector::Hit;
use super::push::{Plane, push_out};
use super::slopes::Side;
use super::walk::Walk;
use crate::base::Slot;

/// One push clears flat surfaces. Curved ones, and those that the push itself brings near, take a few.
const MAX_PUSHES: usize = 6;

/// Each hit is compared with those before it, so a body that is buried in more surfaces than this reports no more.
const MAX_NOTED: usize = 64;

/// A push of less than this share of the smallest extent cannot take the middle of a body into what it was clear of.
const SHALLOW: f64 = 1.0 / 4.0;

/// A body inside the ground looks for a free place up to this many half sizes away. A longer jump would surprise.
const MAX_ESCAPE: u32 = 8;

impl Walk<'_> {
    /// Notes the riders that have been pushed into the body.
    pub fn note_pressing(&mut self) {
        self.collector.visit_touches(self.at, |_, Hit { touch, .. }| {
            if touch.gap < 0.0 && (self.gives_way)(touch.slot) {
                self.pressing.push(touch.slot);
            }
        });
    }

    /// Pushes the body out to a skin, if anything is nearer than `least_gap`. Returns whether that gap is then kept.
    ///
    /// `approach` tells how far a one-way body has come toward it.
    pub fn depenetrate(&mut self, least_gap: f64, approach: impl Fn(Hit) -> f32) -> bool {
        for _ in 0..MAX_PUSHES {
            if self.collector.has_gap(self.at, least_gap) {
                return true;
            }
            // A push is handed on along a row of riders: the next in it gets out of this one's way in its own move.
            let is_next_in_row =
                |slot| !self.pressing.is_empty() && !self.pressing.contains(&slot) && (self.gives_way)(slot);
            let (planes, slopes, log, mut is_clear) = (&mut *self.planes, self.slopes, &mut self.log, true);
            let at = self.at;
            planes.clear();
            self.collector.visit_touches(at, |collector, hit @ Hit { touch, .. }| {
                let (side, gap) = (slopes.side(touch.normal), f64::from(touch.gap));
                // A dynamic body gives way by itself, and one that leans on a mover must not shove it.
                let gives_way = side != Side::Floor
                    && (collector.scene.cold(touch.slot).mass.is_some() || is_next_in_row(touch.slot));
                if !gives_way && (!touch.one_way || touch.blocks(collector.resting_depth() + approach(hit))) {
                    let tie = collector.is_tied(at, &touch).then_some(touch.slot);
                    planes.push(Plane::new(touch.normal.as_dvec2().direction(), gap, side == Side::Floor, tie));
                    is_clear &= gap >= least_gap;
                    if gap < -collector.skin() && log.hits.len() < MAX_NOTED {
                        log.note(hit, side);
                    }
                }
            });
            if is_clear {
                return true;
            }
            let skin = self.collector.skin();
            let push = push_out(planes, skin, slopes.up);
            // The push is cast, so that it never takes the body through another solid. Of two ways out that tie, a cast
            // knows only one. A rider that is pushed into a dynamic body or another rider pushes that in turn.
            let scene = self.collector.scene;
            let gives_way = |slot| (self.mover.carries() && scene.is_dynamic(slot)) || is_next_in_row(slot);
            let ties: SmallVec<[Slot; 4]> = planes.iter().filter_map(|plane| plane.tie).collect();
            let stops = |slot| !gives_way(slot) && !ties.contains(&slot);
            let way = push * self.collector.cast_if(at, push, stops).map_or(1.0, |(share, _)| share);
            if way.size() > self.collector.body.width * SHALLOW && self.is_barred(at, way) {
                break;
            }
            self.at += way;
            if (self.at - at).size() < skin / 16.0 {
                break;
            }
        }
        false
    }

    /// Returns whether the body is over a skin deep in a solid that does not give way.
    pub fn is_squeezed(&mut self) -> bool {
        let Self { slopes, gives_way, .. } = *self;
        let mut is_squeezed = false;
        self.collector.visit_touches(self.at, |collector, Hit { touch, .. }| {
            let is_loose = slopes.side(touch.normal) != Side::Floor && collector.scene.is_dynamic(touch.slot);
            is_squeezed |=
                f64::from(touch.gap) < -collector.skin() && !touch.one_way && !is_loose && !gives_way(touch.slot);
        });
        is_squeezed
    }

    /// Returns whether the ground has come to the body at `from`, and `way` leads its middle into other ground.
    ///
    /// A fixed crusher that reaches a wall is one surface with it, so the shortest way out may lie beyond the wall.
    fn is_barred(&mut self, from: DVec2, way: DVec2) -> bool {
        let middle = self.collector.body.middle();
        let ground = self.collector.fixed_around(from, middle);
        let scene = self.collector.scene;
        let has_moved = |&slot: &Slot| scene.has_path(slot) || scene.last_path_start(slot).is_some();
        (self.was_crushed || ground.iter().any(has_moved)) && self.collector.enters_another(from, middle, way, &ground)
    }

    /// Takes a body whose middle is inside fixed ground, with no surface in reach, to the free place nearest `from`.
    ///
    /// Its middle goes through the ground that it is in, but through no fixed wall that stands apart from that.
    pub fn escape(&mut self, from: DVec2) {
        let middle = self.collector.body.middle();
        if self.collector.fixed_around(self.at, middle).is_empty() {
            return;
        }
        let up = self.slopes.up.direction();
        for half_sizes in 1..=MAX_ESCAPE {
            for direction in [up, up.right(), -up.right(), -up] {
                let way = direction * (self.collector.body.size() * f64::from(half_sizes) / 2.0);
                if self.collector.is_free(from + way)
                    && !self.collector.crosses_a_wall(from, middle, way)
                    && !self.is_barred(from, way)
                {
                    let back = self.collector.advance(from + way, -way).map_or(0.0, |(share, _)| share);
                    self.at = from + way * (1.0 - back);
                    self.log.hits.clear();
                    return;
                }
            }
        }
    }
}
