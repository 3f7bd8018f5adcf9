//! The same queries on parry's tree.

use super::{ELBOW_ROOM, Queries, RAY_LENGTH, REACH};
use crate::contacts::peers::parry::{Parry, Upkeep, aabb, pose};
use crate::contacts::peers::solid::{Solid, collide};
use crate::engine::{Entry, PEER_BATCH, Slack, Started, Tally};
use parry2d::bounding_volume::Aabb;
use parry2d::query::{Ray, RayCast, RayIntersection};
use parry2d::shape::{Ball, Cuboid};
use std::hint::black_box;

pub fn batch_entries() -> [Entry<Queries>; 2] {
    // Rounding decides whether a grazing ray hits, and one that misses goes on to a farther body.
    let slack = Slack { sum: 2e-2, ..Slack::ROUNDING };
    [
        Entry { slack, ..Entry::new("parry", |course| batch(course, Upkeep::Refit(PEER_BATCH))) },
        Entry { slack, ..Entry::new("parry", |course| batch(course, Upkeep::Incremental)) },
    ]
}

fn batch(course: &Queries, upkeep: Upkeep) -> Started<Queries> {
    let mut parry = Parry::new(&course.scene, upkeep);
    Some(Box::new(move |course: &Queries| {
        parry.update(&course.scene);
        if course.with_contacts {
            black_box(parry.contacts());
        }
        let mut tally = Tally::default();
        for &[start, direction] in &course.rays {
            if let Some((body, hit)) = closest(&parry, &Ray::new(start.into(), direction.into())) {
                black_box((body, hit.normal));
                tally.add(hit.time_of_impact);
            }
        }
        for &center in &course.areas {
            tally.count += overlapping(&parry, &Solid::circle(center, REACH), u32::MAX);
        }
        tally
    }))
}

pub fn interleaved(course: &Queries) -> Started<Queries> {
    let mut parry = Parry::new(&course.scene, Upkeep::Refit(PEER_BATCH));
    Some(Box::new(move |course: &Queries| {
        let mut tally = Tally::default();
        for (i, item) in (0..).zip(course.scene.items()) {
            parry.groups.solids[i as usize].position = item.position;
            parry.tree.insert(aabb(&parry.groups, i), i);
            tally.count += overlapping(&parry, &Solid::circle(item.position, ELBOW_ROOM), i);
        }
        parry.tidy();
        if course.with_contacts {
            black_box(parry.contacts());
        }
        tally
    }))
}

fn closest(parry: &Parry, ray: &Ray) -> Option<(u32, RayIntersection)> {
    parry.trees().into_iter().fold(None, |best, tree| {
        let limit = best.map_or(RAY_LENGTH, |(_, hit): (u32, RayIntersection)| hit.time_of_impact);
        let cast = |i, limit| match parry.groups.solid(i) {
            solid if solid.radius > 0.0 => Ball::new(solid.radius).cast_local_ray_and_get_normal(
                &ray.translate_by(-pose(solid).translation),
                limit,
                true,
            ),
            solid => Cuboid::new(solid.half.into()).cast_ray_and_get_normal(&pose(solid), ray, limit, true),
        };
        tree.find_best(limit, |node, limit| node.cast_ray(ray, limit), cast).or(best)
    })
}

fn overlapping(parry: &Parry, area: &Solid, except: u32) -> usize {
    let [x0, y0, x1, y1] = area.bounds();
    let (bounds, mut tally) = (Aabb::new([x0, y0].into(), [x1, y1].into()), Tally::default());
    for tree in parry.trees() {
        for i in tree.intersect_aabb(&bounds).filter(|&i| i != except) {
            collide(parry.groups.solid(i), area, &mut tally);
        }
    }
    tally.count
}
