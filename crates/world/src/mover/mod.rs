//! The character mover, by collide-and-slide: as far as it can go, and then along what stopped it.

mod collector;
mod depenetrate;
mod footing;
mod push;
mod settings;
mod slide;
mod slopes;
mod snap;
mod walk;

use glam::Vec2;
use jostle_narrow::internal::{has_area, only_part};

use crate::base::error::check_vector;
use crate::base::{BodyId, Error};
use crate::contacts::cache::OneWayPoses;
use crate::scene::Scene;
use crate::surface::{SurfaceBuffer, one_way};
use collector::{Collector, Hit};
pub use settings::Mover;
pub use slide::{Slide, SlideHit};
use walk::Walk;

/// The buffers that moves reuse.
#[derive(Default)]
pub(crate) struct MoverScratch {
    surface: SurfaceBuffer,
    planes: Vec<push::Plane>,
}

/// Works out a move, and notes where the one-way bodies were. The caller puts the body where it ends.
pub(crate) fn slide(
    scene: &Scene,
    (id, translation): (BodyId, Vec2),
    mover: &Mover,
    poses: &mut OneWayPoses,
    MoverScratch { surface, planes }: &mut MoverScratch,
) -> Result<Slide, Error> {
    let slot = scene.find(id)?;
    check_vector("translation", translation)?;
    check_vector("position plus translation", scene.position(slot) + translation)?;
    mover.check()?;
    let part = only_part(scene.shape(slot), scene.pose(slot))
        .filter(|_| has_area(scene.shape(slot)))
        .ok_or(Error::UnsuitableShape { role: "a mover", expected: "give it one convex shape with area" })?;

    let collector = Collector::new(scene, (slot, part), translation, mover, std::mem::take(surface));
    let mut walk = Walk::new(collector, mover, planes, scene.position(slot));
    let slide = walk.run(translation, |Hit { touch, point }| {
        let Some(then) = poses.get(id, scene.id(touch.slot)) else { return 0.0 };
        let now = scene.pose(touch.slot);
        let travel = one_way::travel(point, [then.position, then.rotation], [now.position(), now.rotation()]);
        one_way::approach(travel, touch.normal)
    });
    poses.record(scene, id, walk.collector.surface().one_way_slots());
    *surface = walk.collector.into_buffer();
    Ok(slide)
}
