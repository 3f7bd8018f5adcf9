//! Finding floors, and climbing steps.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Planar, least, most};

use super::collector::{Collector, Hit};
use super::slopes::{Side, SlopeLimits};
use super::walk::Walk;

/// A step goes at least this many skins forward, to cross the skin and land on the tread however slow the body is.
const LEAST_STRIDE: f64 = 3.0;

/// How many skins in from a step's edge a point is cast to find its tread, and how many above and below.
const TREAD_DEPTH: f64 = 1.0;
const TREAD_RANGE: f64 = 2.0;

/// How many skins from a floor a landing may end: halfway from the gap that is kept to the one at which it is lost.
const IN_TOUCH: f64 = 1.5;

/// How a body stood on a floor.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    /// The body's position.
    pub position: DVec2,
    /// How far above the body's lowest point the floor touched it.
    height: f64,
}

impl Walk<'_> {
    /// Returns the most level floor that the body stands on. Two steep faces that hold it up are a level one.
    pub fn floor(&mut self) -> Option<Hit> {
        self.mover.up()?;
        let floor_test = self.floor_test(self.at);
        let up = self.slopes.up;
        let lean = |hit: &Hit| up.dot(hit.touch.normal.into());
        let mut floor = None::<Hit>;
        // The most level faces whose normals are clockwise of `up`, and counter-clockwise.
        let mut sides = [None::<Hit>; 2];
        self.collector.visit_touches(self.at, |collector, hit| {
            let beats = |best: Option<Hit>| best.is_none_or(|best| lean(&hit) > lean(&best));
            if !beats(floor) || !hit.touch.blocks(collector.resting_depth()) {
                return;
            }
            let side = &mut sides[usize::from(up.perp_dot(hit.touch.normal.into()) > 0.0)];
            if floor_test(collector, hit) {
                floor = Some(hit);
            } else if beats(*side) {
                *side = Some(hit);
            }
        });
        floor.or_else(|| {
            let [first, second] = [sides[0]?, sides[1]?];
            let mut level = if second.touch.slot < first.touch.slot { second } else { first };
            level.touch.normal = up.as_vec2();
            self.slopes.is_wedge([first.touch.normal, second.touch.normal]).then_some(level)
        })
    }

    pub fn is_floor(&self, hit: Hit) -> bool {
        self.floor_test(self.at)(&self.collector, hit)
    }

    pub fn foothold_on(&self, floor: Hit) -> Foothold {
        Foothold { position: self.at, height: self.height_of(floor) }
    }

    /// Returns how far above the body's lowest point something is met.
    fn height_of(&self, hit: Hit) -> f64 {
        most((hit.point - self.at).dot(self.slopes.up) + self.collector.body.support(-self.slopes.up), 0.0)
    }

    /// Returns where the body comes to stand if it goes down from `from` by at most `distance`, and on what.
    pub fn land(&mut self, from: DVec2, distance: f64) -> Option<(DVec2, Hit)> {
        let (up, reach) = (self.slopes.up, distance + self.collector.skin());
        let (share, hit) = self.collector.cast(from, up * -reach)?;
        let (skin, lean) = (self.collector.skin(), up.dot(hit.touch.normal.into()));
        if lean <= 0.0 {
            return None;
        }
        let backed_off = |by: f64| from - up * most(reach * share - by, 0.0);
        let (mut at, mut is_in_touch) = (backed_off(skin / lean), self.slopes.side(hit.touch.normal) == Side::Floor);
        if !is_in_touch {
            // An edge that is only grazed falls away from its tangent, so a skin along its normal may be far from it.
            self.collector.visit_touches(at, |_, Hit { touch, .. }| {
                is_in_touch |= touch.slot == hit.touch.slot && f64::from(touch.gap) < IN_TOUCH * skin
            });
            at = if is_in_touch { at } else { backed_off(skin) };
        }
        self.floor_test(at)(&self.collector, hit).then_some((at, hit))
    }

    /// Tries to go up, forward and down again. Returns the share of `across` that the body has then made.
    pub fn step_up(&mut self, across: DVec2) -> Option<f64> {
        let (up, skin) = (self.slopes.up, self.collector.skin());
        let foothold = self.foothold.filter(|_| self.mover.step_height() > 0.0)?;
        let highest = foothold.height + f64::from(self.mover.step_height());
        // Two skins over the highest step, so that it passes well clear of the edge.
        let rise = highest + 2.0 * skin;
        let rise = rise * self.free_share(self.at, up * rise);
        let (top, least_stride) = (self.at + up * rise, LEAST_STRIDE * skin);
        let mut stride = most(least(across.length(), self.collector.body.width / 2.0), least_stride);
        stride *= self.free_share(top, across.direction() * stride);
        // A round body that goes too far at once comes down on the step after this one.
        while stride > skin {
            let landing = self.land(top + across.direction() * stride, rise + skin);
            if let Some((at, floor)) = landing.filter(|&(_, floor)| self.height_of(floor) <= highest + skin / 2.0) {
                self.at = at;
                self.foothold = Some(self.foothold_on(floor));
                self.log.note(floor, Side::Floor);
                return Some(least(stride / across.length(), 1.0));
            }
            stride = if stride > least_stride { most(stride / 4.0, least_stride) } else { 0.0 };
        }
        None
    }

    pub fn free_share(&mut self, from: DVec2, motion: DVec2) -> f64 {
        self.collector.advance(from, motion).map_or(1.0, |(share, _)| share)
    }

    /// Returns a test for whether the body can stand at `at` on what it meets.
    ///
    /// A round body meets the edge of a step at a steep angle, so that is judged by the tread behind the edge.
    fn floor_test(&self, at: DVec2) -> impl Fn(&Collector, Hit) -> bool + use<> {
        let (slopes, up, step_height) = (self.slopes, self.slopes.up, f64::from(self.mover.step_height()));
        move |collector, hit @ Hit { touch, point }| {
            let is_low_edge = || {
                let height = (point - at).dot(up) + collector.body.support(-up);
                step_height > 0.0
                    && slopes.rise(touch.normal.into()) > 0.0
                    && height <= step_height + collector.skin() / 2.0
            };
            slopes.side(touch.normal) == Side::Floor || (is_low_edge() && tread(collector, &slopes, hit).is_some())
        }
    }
}

/// Returns the normal of the floor just behind a touch, if there is one.
pub(super) fn tread(collector: &Collector, slopes: &SlopeLimits, Hit { touch, point }: Hit) -> Option<Vec2> {
    let inward = -slopes.across(touch.normal.into()).direction();
    let above = point + (inward * TREAD_DEPTH + slopes.up * TREAD_RANGE) * collector.skin();
    let normal = collector.cast_point(above, slopes.up * (-2.0 * TREAD_RANGE * collector.skin()))?.normal;
    (slopes.side(normal) == Side::Floor).then_some(normal)
}
