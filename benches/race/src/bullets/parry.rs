//! Bullets kept outside the world, with one shape cast each through parry's tree.

use super::{Bullets, Path, RADIUS};
use crate::contacts::peers::parry::{Parry, Upkeep, pose};
use crate::engine::{Entry, PEER_BATCH, Slack, Started, Tally};
use parry2d::bounding_volume::BoundingVolume;
use parry2d::math::{Pose, Vector};
use parry2d::partitioning::BvhNode;
use parry2d::query::{Ray, RayCast, ShapeCastHit, ShapeCastOptions, cast_shapes};
use parry2d::shape::{Ball, Cuboid, Shape};
use std::hint::black_box;

pub fn entry(moving: bool) -> Entry<Bullets> {
    // A cast sees moving bodies only where they end the frame, so it hits slightly different ones.
    let slack = if moving { Slack { count: 3e-2, sum: 5e-2 } } else { Slack { sum: 5e-3, ..Slack::ROUNDING } };
    Entry { slack, ..Entry::new("parry", start) }
}

fn start(course: &Bullets) -> Started<Bullets> {
    let mut parry = Parry::new(&course.scene, Upkeep::Refit(PEER_BATCH));
    let mut first = true;
    Some(Box::new(move |course: &Bullets| {
        // In a still scene its user would keep the first frame's contacts.
        if course.moving || std::mem::take(&mut first) {
            parry.update(&course.scene);
            black_box(parry.contacts());
        }
        let mut tally = Tally::default();
        for (target, hit) in course.paths.iter().filter_map(|path| first_hit(&parry, path)) {
            black_box((target, hit.normal1));
            tally.add(hit.time_of_impact);
        }
        tally
    }))
}

/// Searches as Rapier's `cast_shape` does, but passes over what the bullet starts in.
fn first_hit(parry: &Parry, path: &Path) -> Option<(u32, ShapeCastHit)> {
    let ray = Ray::new(path.from.into(), Vector::from(path.to) - Vector::from(path.from));
    let (start, bullet) = (Pose::from_translation(ray.origin), Ball::new(RADIUS));
    let enter =
        |node: &BvhNode, limit| node.aabb().loosened(RADIUS).cast_local_ray(&ray, limit, true).unwrap_or(f32::MAX);
    let cast = |i, limit| {
        let solid = parry.groups.solid(i);
        let target: &dyn Shape =
            if solid.radius > 0.0 { &Ball::new(solid.radius) } else { &Cuboid::new(solid.half.into()) };
        let options = ShapeCastOptions {
            compute_impact_geometry_on_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(limit)
        };
        let hit = cast_shapes(&pose(solid), Vector::ZERO, target, &start, ray.dir, &bullet, options);
        hit.expect("parry has this pair").filter(|hit| hit.time_of_impact > 0.0)
    };
    parry.trees().into_iter().fold(None, |best, tree| {
        let limit = best.map_or(1.0, |(_, hit): (u32, ShapeCastHit)| hit.time_of_impact);
        tree.find_best(limit, enter, cast).or(best)
    })
}
