//! jostle's queries.

use super::{ELBOW_ROOM, Queries, RAY_LENGTH, REACH};
use crate::contacts::ours::{VALID, read};
use crate::engine::{Started, Tally};
use jostle::{Pose, Ray, Shape, Vec2, World};
use jostle_scenes::{DT, Mirror};
use std::hint::black_box;

pub fn batch(course: &Queries) -> Started<Queries> {
    let mut world = World::new();
    let mut mirror = Mirror::new(&mut world, &course.scene).expect(VALID);
    let area = Shape::circle(REACH).expect(VALID);
    Some(Box::new(move |course: &Queries| {
        mirror.follow(&mut world, &course.scene).expect(VALID);
        if course.with_contacts {
            black_box(read(&world.step(DT).expect(VALID)));
        }
        let mut tally = Tally::default();
        for [start, direction] in course.rays.iter().map(|ray| ray.map(Vec2::from)) {
            if let Some(hit) = world.query().ray(Ray::between(start, start + direction * RAY_LENGTH).expect(VALID)) {
                black_box((hit.body(), hit.normal()));
                tally.add(hit.distance());
            }
        }
        for &center in &course.areas {
            tally.count += world.query().overlapping(&area, Pose::new(center, 0.0)).map(black_box).count();
        }
        tally
    }))
}

pub fn interleaved(course: &Queries) -> Started<Queries> {
    let mut world = World::new();
    let mirror = Mirror::new(&mut world, &course.scene).expect(VALID);
    let area = Shape::circle(ELBOW_ROOM).expect(VALID);
    Some(Box::new(move |course: &Queries| {
        let mut tally = Tally::default();
        for (&id, item) in mirror.ids().iter().zip(course.scene.items()) {
            world.set_position(id, item.position).expect(VALID);
            let pose = Pose::new(item.position, 0.0);
            tally.count += world.query().except(id).overlapping(&area, pose).map(black_box).count();
        }
        if course.with_contacts {
            black_box(read(&world.step(DT).expect(VALID)));
        }
        tally
    }))
}
