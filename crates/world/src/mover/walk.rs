//! One move, by collide-and-slide: depenetrate, slide, snap to the floor, and find what the body stands on.

use glam::{DVec2, Vec2};
use jostle_narrow::MAX_LENGTH;
use jostle_narrow::internal::{Planar, least, most};

use super::Mover;
use super::collector::{Collector, Hit};
use super::footing::Foothold;
use super::push::Plane;
use super::slide::{Hits, Slide, SlideHit};
use super::slopes::{Side, SlopeLimits, leads_into};
use crate::scene::Scene;

/// How often one move may be turned aside. It bounds the cost; only hundreds of facets in one move come near it.
const MAX_TURNS: usize = 256;

/// How many skins a body that drops off a platform sinks at least: from two above it to more than two inside.
const DROP_SKINS: f64 = 5.0;

/// What a move has hit.
pub(super) struct HitLog<'a> {
    scene: &'a Scene,
    pub hits: Hits,
}

pub(super) struct Walk<'a> {
    pub collector: Collector<'a>,
    pub mover: &'a Mover,
    pub slopes: SlopeLimits,
    pub planes: &'a mut Vec<Plane>,
    pub log: HitLog<'a>,
    /// The body's position, unrounded.
    pub at: DVec2,
    /// Its last touch of a floor in this move.
    pub foothold: Option<Foothold>,
}

impl HitLog<'_> {
    fn entry(&self, Hit { touch, point }: Hit, side: Side) -> SlideHit {
        let (body, tag) = (self.scene.id(touch.slot), self.scene.cold(touch.slot).tag);
        SlideHit { body, tag, point: point.as_vec2(), normal: touch.normal, side }
    }

    pub fn note(&mut self, hit: Hit, side: Side) {
        let hit = self.entry(hit, side);
        if !self.hits.iter().any(|old| (old.body, old.normal) == (hit.body, hit.normal)) {
            self.hits.push(hit);
        }
    }
}

impl<'a> Walk<'a> {
    pub fn new(collector: Collector<'a>, mover: &'a Mover, planes: &'a mut Vec<Plane>, position: Vec2) -> Self {
        let log = HitLog { scene: collector.scene, hits: Hits::new() };
        Self { collector, mover, slopes: SlopeLimits::of(mover), planes, log, at: position.into(), foothold: None }
    }

    /// Makes the move. `approach` tells how far a one-way body has come toward this one since its last move.
    pub fn run(&mut self, translation: Vec2, approach: impl Fn(Hit) -> f32) -> Slide {
        let start = self.at;
        if !self.depenetrate(0.0, approach) {
            self.escape(start);
        }
        let mut wish = without_push(translation.into(), self.at - start);
        let is_rising = self.slopes.rise(wish) > 0.0;
        let mut first_floor = self.floor();
        if self.mover.drops_through() {
            self.collector.ignore_one_way();
            if first_floor.take_if(|floor| floor.touch.one_way).is_some() && !is_rising {
                wish = wish - self.slopes.up * most(DROP_SKINS * self.collector.skin() + self.slopes.rise(wish), 0.0);
            }
        }
        self.foothold = first_floor.map(|floor| self.foothold_on(floor));

        self.slide(wish, is_rising);
        let mut floor = self.settle();
        if floor.is_none() && !is_rising && self.foothold.is_some_and(|foothold| self.snap(wish, foothold.position)) {
            floor = self.settle();
        }
        // A jump that happens to end beside a ledge, or just through a platform, has not landed.
        let has_landed = |floor: &Hit| {
            self.log.hits.iter().any(SlideHit::is_floor)
                || first_floor.is_some_and(|first| first.touch.slot == floor.touch.slot)
        };
        let floor =
            floor.filter(|floor| !is_rising || has_landed(floor)).map(|floor| self.log.entry(floor, Side::Floor));
        let (position, translation) = (self.at.as_vec2(), (self.at - start).as_vec2());
        Slide { position, translation, floor, hits: std::mem::take(&mut self.log.hits), slopes: self.slopes }
    }

    /// Slides along the surfaces. Each deflects the original `wish`, so no deflection outlasts its surface.
    fn slide(&mut self, wish: DVec2, is_rising: bool) {
        let (mut left, mut motion, mut leaning_on) = (1.0, wish, None);
        for _ in 0..MAX_TURNS {
            let Some((share, hit)) = self.collector.advance(self.at, motion) else {
                self.at += motion;
                return;
            };
            self.at += motion * share;
            left *= 1.0 - share;
            let (normal, across) = (hit.touch.normal, self.slopes.across(wish * left));
            let is_in_the_way = self.slopes.side(normal) != Side::Floor && leads_into(across, normal);
            if is_in_the_way
                && !is_rising
                && let Some(share) = self.step_up(across)
            {
                left *= 1.0 - share;
                (motion, leaning_on) = (wish * left, None);
                continue;
            }
            let side = if self.is_floor(hit) && !is_in_the_way { Side::Floor } else { self.slopes.side(normal) };
            if side == Side::Floor {
                self.foothold = Some(self.foothold_on(hit));
            }
            self.log.note(hit, side);
            motion = self.slopes.deflect(wish * left, normal, side);
            let is_cornered =
                share == 0.0 && leaning_on.is_some_and(|other| other == normal || leads_into(motion, other));
            if is_cornered || motion == DVec2::ZERO {
                return;
            }
            leaning_on = Some(normal);
        }
    }

    /// Rounds the position as it will be stored, restores the skin, and returns the floor there.
    fn settle(&mut self) -> Option<Hit> {
        self.at = stored(self.at);
        self.depenetrate(self.collector.skin() / 2.0, |_| 0.0);
        self.at = stored(self.at);
        self.floor()
    }
}

/// A push counts toward a move that goes the same way, so a rider that is told to follow its lift is not lifted twice.
fn without_push(wish: DVec2, push: DVec2) -> DVec2 {
    wish - push.direction() * least(most(wish.dot(push.direction()), 0.0), push.length())
}

fn stored(at: DVec2) -> DVec2 {
    let clamped = |value: f64| least(most(value, (-MAX_LENGTH).into()), MAX_LENGTH.into());
    DVec2::new(clamped(at.x), clamped(at.y)).as_vec2().into()
}
