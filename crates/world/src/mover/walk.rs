//! One move, by collide-and-slide: depenetrate, slide, snap to the floor, and find what the body stands on.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Planar, least, most};
use smallvec::SmallVec;

use super::Mover;
use super::collector::{Collector, Hit};
use super::footing::Foothold;
use super::push::Plane;
use super::slide::{Hits, Slide, SlideHit};
use super::slopes::{Side, SlopeLimits, leads_into};
use crate::base::Slot;
use crate::base::error::within_range;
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
    /// Whether a body gets out of this one's way in its own next move, and so cannot crush it.
    pub gives_way: &'a dyn Fn(Slot) -> bool,
    pub slopes: SlopeLimits,
    pub planes: &'a mut Vec<Plane>,
    pub log: HitLog<'a>,
    /// The body's position, unrounded.
    pub at: DVec2,
    /// Its last touch of a floor in this move.
    pub foothold: Option<Foothold>,
    /// Whether it has its skin, where it last settled.
    is_clear: bool,
    /// Whether it was crushed before it began to walk.
    pub was_crushed: bool,
    /// The bodies that give way, and had been pushed into this one when it began to walk.
    pub pressing: SmallVec<[Slot; 2]>,
}

/// What came before a walk.
pub(super) struct Prelude {
    /// How far surfaces have already pushed the body in this move.
    pub push: DVec2,
    /// Whether a solid was driven through it in this move.
    pub is_crushed: bool,
    /// Whether its last move left it crushed where it is.
    pub was_crushed: bool,
}

impl<'a> HitLog<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, hits: Hits::new() }
    }

    fn entry(&self, Hit { touch, point }: Hit, side: Side) -> SlideHit {
        let (body, tag) = (self.scene.id(touch.slot), self.scene.cold(touch.slot).tag);
        SlideHit {
            body,
            tag,
            part: touch.number,
            point: self.scene.wrap().bring_exact(point),
            normal: touch.normal,
            side,
            retreat: 0.0,
        }
    }

    pub fn note(&mut self, hit: Hit, side: Side) {
        let hit = self.entry(hit, side);
        if !self.hits.iter().any(|old| (old.body, old.normal) == (hit.body, hit.normal)) {
            self.hits.push(hit);
        }
    }
}

impl<'a> Walk<'a> {
    pub fn new(
        collector: Collector<'a>,
        mover: &'a Mover,
        gives_way: &'a dyn Fn(Slot) -> bool,
        planes: &'a mut Vec<Plane>,
        log: HitLog<'a>,
        at: Vec2,
    ) -> Self {
        let slopes = collector.body.slopes;
        Self {
            collector,
            mover,
            gives_way,
            slopes,
            planes,
            log,
            at: at.into(),
            foothold: None,
            is_clear: true,
            was_crushed: false,
            pressing: SmallVec::new(),
        }
    }

    /// Makes the move, and leaves the slide's translation and the floor's velocity to the caller.
    ///
    /// `approach` tells how far a one-way body has come toward this one since its last move. `next_travel` tells how
    /// far a floor will go before the next.
    pub fn run(
        &mut self,
        translation: Vec2,
        prelude: &Prelude,
        approach: impl Fn(Hit) -> f32,
        next_travel: impl Fn(&SlideHit) -> DVec2,
    ) -> Slide {
        let start = self.at;
        self.was_crushed = prelude.was_crushed || prelude.is_crushed;
        if self.mover.carries() {
            self.note_pressing();
        }
        if !self.depenetrate(0.0, approach) {
            self.escape(start);
        }
        let mut wish = without_push(translation.into(), self.at - start + prelude.push);
        let is_rising = self.slopes.rise(wish) > 0.0;
        let mut first_floor = self.floor();
        if self.mover.drops_through() {
            self.collector.ignore_one_way();
            if let Some(floor) = first_floor.take_if(|floor| floor.touch.one_way).filter(|_| !is_rising) {
                let descent = most(-self.slopes.rise(next_travel(&self.log.entry(floor, Side::Floor))), 0.0);
                let depth = DROP_SKINS * self.collector.skin() + least(descent, self.collector.body.width / 2.0);
                wish = wish - self.slopes.up * most(depth + self.slopes.rise(wish), 0.0);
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
        Slide {
            position: self.at.as_vec2(),
            translation: Vec2::ZERO,
            floor,
            floor_velocity: Vec2::ZERO,
            is_crushed: prelude.is_crushed || (!self.is_clear && self.is_squeezed()),
            hits: std::mem::take(&mut self.log.hits),
            slopes: self.slopes,
        }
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
        self.is_clear = self.depenetrate(self.collector.skin() / 2.0, |_| 0.0);
        self.at = stored(self.at);
        self.floor()
    }
}

/// A push counts toward a move that goes the same way, so a rider that is told to follow its lift is not lifted twice.
fn without_push(wish: DVec2, push: DVec2) -> DVec2 {
    wish - push.direction() * least(most(wish.dot(push.direction()), 0.0), push.length())
}

fn stored(at: DVec2) -> DVec2 {
    within_range(at).into()
}
