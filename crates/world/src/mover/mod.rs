//! The character mover, by collide-and-slide: as far as it can go, and then along what stopped it.

mod body;
mod carry;
mod collector;
mod course;
mod depenetrate;
mod footing;
mod push;
mod ride;
mod settings;
mod shove;
mod sightings;
mod slide;
mod slopes;
mod snap;
mod walk;

use glam::{DVec2, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::{least, most, offset, pose_from_parts};

use crate::base::error::{check_vector, within_range};
use crate::base::{BodyId, Error, Slot, slot_of};
use crate::contacts::cache::{Footing, MoverMemory, Ride, Sighting, Stance, sighting_of};
use crate::scene::Scene;
use crate::surface::one_way;
use body::MovingBody;
use collector::{Collector, CollectorBuffer, Hit, View};
use course::{Course, floor_velocity};
use ride::RideScratch;
pub use settings::Mover;
pub(crate) use shove::shove;
use sightings::Sightings;
pub(crate) use sightings::{note_placed, watch_step};
pub use slide::{Slide, SlideHit};
use walk::{HitLog, Prelude, Walk};

/// The buffers that moves reuse.
#[derive(Default)]
pub(crate) struct MoverScratch {
    surface: CollectorBuffer,
    planes: Vec<push::Plane>,
    ride: RideScratch,
    lagging: Vec<(Slot, Pose)>,
    riders: Vec<Slot>,
    /// The sightings that a move starts with.
    earlier: Vec<Sighting>,
    /// What the latest move leaves its mover to remember.
    later: Vec<Sighting>,
    stance: Option<Stance>,
}

impl MoverScratch {
    /// Has the body in `slot` remember the latest move, which must be its own.
    pub fn commit(&self, memory: &mut MoverMemory, slot: Slot) {
        memory.record(slot, self.stance, &self.later);
    }
}

/// What a move may know of the world.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub memory: &'a MoverMemory,
    /// That of the latest step that took any time, or 0.
    pub last_dt: f32,
}

/// What stays the same through one move.
struct Move<'a> {
    scene: &'a Scene,
    memory: &'a MoverMemory,
    last_dt: f32,
    mover: &'a Mover,
    body: &'a MovingBody<'a>,
    /// How its last move ended.
    stance: Option<&'a Stance>,
    earlier: &'a [Sighting],
}

/// Works out a move. The caller puts the body where it ends, and has the scratch [`commit`](MoverScratch::commit) it.
pub(crate) fn slide(
    Surroundings { scene, memory, last_dt }: Surroundings,
    id: BodyId,
    translation: Vec2,
    mover: &Mover,
    scratch: &mut MoverScratch,
) -> Result<Slide, Error> {
    let slot = scene.find(id)?;
    let position = scene.position(slot);
    check_vector("translation", translation)?;
    check_vector("position plus translation", position + translation)?;
    mover.check()?;
    let wrap = scene.wrap();
    let translation = (translation.as_dvec2() * wrap.share_within_limit(translation.into())).as_vec2();
    let body = &MovingBody::new(scene, slot, mover)?;
    let stance = memory.stance(id);
    let MoverScratch { surface, planes, ride, lagging, earlier, later, .. } = scratch;

    let mut sightings = Sightings { scene, slot, list: earlier };
    sightings.recall(memory);
    if mover.carries() {
        if stance.is_none_or(|stance| stance.ride.is_none()) {
            sightings.begin_riding(&body.filter);
        }
        sightings.add_passing(position, &body.filter, |other| scene.path_start(other));
    }
    let this = Move { scene, memory, last_dt, mover, body, stance, earlier };

    let mut log = HitLog::new(scene);
    let risen = this.rise_with_growth(surface);
    let carried = mover.carries().then(|| this.carry(risen, &mut log, surface, ride)).flatten();
    let start = carried.as_ref().map_or(risen, |carried| within_range(carried.at));
    let is_seated = carried.as_ref().is_some_and(|carried| carried.is_seated);
    let prelude = Prelude {
        push: carried.as_ref().map_or(DVec2::ZERO, |carried| carried.push),
        is_crushed: carried.as_ref().is_some_and(|carried| carried.is_crushed),
        was_crushed: stance.is_some_and(|stance| stance.is_crushed && stance.position == position),
    };
    let shift = offset(position, start);
    lagging.clear();
    if is_seated {
        this.list_lagging([position, translation], shift, lagging);
    }

    let view = View { hides: &|other| is_seated && this.lag_of(other, shift).is_some(), displaced: lagging };
    let collector = Collector::new(scene, body, view, [start, translation], std::mem::take(surface));
    let gives_way = |other| mover.carries() && this.is_rider(other);
    let mut walk = Walk::new(collector, mover, &gives_way, planes, log, start);
    let mut slide = walk.run(translation, &prelude, |hit| this.approach(hit), |floor| this.next_travel(floor));
    slide.translation = offset(position, slide.position).as_vec2();
    slide.position = wrap.bring(slide.position);
    slide.floor_velocity = slide.floor.map_or(Vec2::ZERO, |floor| this.velocity_of(&floor));
    if mover.push() > 0.0 {
        shove::note_retreats(scene, &mut slide.hits);
    }

    later.clear();
    let mut sightings = Sightings { scene, slot, list: later };
    walk.collector.surface().one_way_slots().for_each(|other| sightings.add(other, scene.pose(other)));
    if mover.carries() {
        slide.floor_body().map(slot_of).into_iter().for_each(|floor| sightings.add(floor, scene.pose(floor)));
        sightings.add_passing(slide.position, &body.filter, |other| scene.pose(other));
    }
    *surface = walk.collector.into_buffer();
    let remainder = carried.filter(|_| is_seated).map(|carried| (carried.at - start.as_dvec2()).as_vec2());
    scratch.stance = this.stance_after(&slide, remainder);
    Ok(slide)
}

impl Move<'_> {
    /// Returns how far a one-way body has come toward this one since its last move.
    fn approach(&self, Hit { touch, point }: Hit) -> f32 {
        let Some(then) = sighting_of(self.earlier, self.scene.id(touch.slot)) else { return 0.0 };
        let now = self.scene.image(self.scene.pose(touch.slot), touch.laps);
        let before = self.scene.wrap().nearest_image(then.position, now.position());
        let travel = one_way::travel(point, [before, then.rotation], [now.position(), now.rotation()]);
        one_way::approach(travel, touch.normal)
    }

    /// Returns the body's position, lifted by as much as its shape has grown into the one-way floor that it stood on.
    ///
    /// A solid floor would push it out, but a one-way one would take it to be passing through.
    fn rise_with_growth(&self, buffer: &mut CollectorBuffer) -> Vec2 {
        let Self { scene, body, .. } = *self;
        let position = scene.position(body.slot);
        let Some(&Stance { position: before, footing: Some(footing), .. }) = self.stance else { return position };
        let normal = footing.normal.as_dvec2();
        let growth = f64::from(body.support(-normal) as f32) - f64::from(footing.reach);
        let depth = least(growth - scene.wrap().shortest(offset(before, position)).dot(normal), growth);
        let is_in_floor = || {
            let floor = scene.find(footing.floor).ok().filter(|&floor| scene.sets.one_way.contains(floor))?;
            let then = sighting_of(self.earlier, footing.floor)?;
            let pose = pose_from_parts(then.position, 0.0, then.rotation);
            Some(scene.overlap_at([body.slot, floor], [scene.pose(body.slot), pose]))
        };
        let lean = normal.dot(body.slopes.up);
        if depth <= 0.0 || lean <= 0.0 || is_in_floor() != Some(true) {
            return position;
        }
        let lift = body.slopes.up * (depth / most(lean, body.slopes.flatness));
        let view = View { hides: &|_| false, displaced: &[] };
        let mut collector = Collector::new(scene, body, view, [position, Vec2::ZERO], std::mem::take(buffer));
        collector.ignore_one_way();
        let share = collector.cast(position.into(), lift).map_or(1.0, |(share, _)| share);
        *buffer = collector.into_buffer();
        within_range(position.as_dvec2() + lift * share)
    }

    /// Returns how far a floor will go before the next move, if it keeps its pace.
    fn next_travel(&self, floor: &SlideHit) -> DVec2 {
        self.velocity_of(floor).as_dvec2() * most(self.elapsed().into(), self.last_dt.into())
    }

    fn velocity_of(&self, floor: &SlideHit) -> Vec2 {
        let slot = slot_of(floor.body);
        let seen = sighting_of(self.earlier, floor.body).filter(|_| self.mover.carries());
        // With no step between two moves, the floor was moved for the step to come.
        let time = if self.elapsed() > 0.0 { self.elapsed() } else { self.last_dt };
        let measured = seen.map(|seen| (Course::since(self.scene, slot, seen, self.elapsed(), floor.point), time));
        let velocity = within_range(floor_velocity(self.scene, slot, [floor.point, floor.normal], measured));
        // A floor that is moved by hand shows no speed between two moves of one frame.
        let is_same_frame = velocity == Vec2::ZERO && self.mover.carries() && self.elapsed() == 0.0;
        let earlier = self.stance.and_then(|stance| stance.footing).filter(|footing| footing.floor == floor.body);
        earlier.filter(|_| is_same_frame).map_or(velocity, |footing| footing.velocity)
    }

    /// Returns what the body must remember of a slide, if anything. `remainder` is that of being carried in it.
    fn stance_after(&self, slide: &Slide, remainder: Option<Vec2>) -> Option<Stance> {
        let is_on_one_way = slide.floor_body().is_some_and(|floor| self.scene.sets.one_way.contains(slot_of(floor)));
        if !(self.mover.carries() || slide.is_crushed || is_on_one_way) {
            return None;
        }
        let footing = slide.floor.map(|SlideHit { body: floor, normal, .. }| Footing {
            floor,
            normal,
            reach: self.body.support(-normal.as_dvec2()) as f32,
            velocity: slide.floor_velocity,
        });
        let kept = self.stance.and_then(|stance| stance.ride).map_or(Vec2::ZERO, |ride| ride.remainder);
        let remainder = if slide.on_floor() { remainder.unwrap_or(kept) } else { Vec2::ZERO };
        let ride = self.mover.carries().then_some(Ride { mask: self.mover.mask(), elapsed: 0.0, remainder });
        let mover = self.scene.id(self.body.slot);
        Some(Stance { mover, position: slide.position, is_crushed: slide.is_crushed, footing, ride })
    }
}
