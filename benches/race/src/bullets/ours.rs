//! Bullets as swept bodies.

use super::{BULLETS, Bullets, RADIUS};
use crate::contacts::ours::{VALID, read};
use crate::engine::{Started, Tally};
use jostle::{Body, Shape, World};
use jostle_scenes::{DT, Mirror};
use std::hint::black_box;

const SCENERY: u64 = 1;
const BULLET: u64 = 2;

pub fn start(course: &Bullets) -> Started<Bullets> {
    let mut world = World::new();
    let mut mirror = Mirror::new(&mut world, &course.scene).expect(VALID);
    let bullet = Body::new(Shape::circle(RADIUS).expect(VALID)).with_layers(BULLET, SCENERY).swept();
    let mut ids = vec![None; BULLETS];
    Some(Box::new(move |course: &Bullets| {
        mirror.follow(&mut world, &course.scene).expect(VALID);
        for (slot, path) in ids.iter_mut().zip(&course.paths) {
            if let Some(spent) = slot.take_if(|_| path.just_fired) {
                world.remove(spent);
            }
            let id = *slot.get_or_insert_with(|| world.insert(bullet.clone().at(path.from)).expect(VALID));
            world.set_position(id, path.to).expect(VALID);
        }
        let (frame, mut tally) = (world.step(DT).expect(VALID), Tally::default());
        black_box(read(&frame));
        for hit in frame.first_hits() {
            black_box((hit.target(), hit.normal()));
            tally.add(hit.fraction());
        }
        tally
    }))
}
