//! Lidar on parry's tree, which has no call for more than one ray.

use super::fans::Lidar;
use crate::contacts::peers::parry::{Parry, Upkeep, pose};
use crate::engine::{Entry, PEER_BATCH, Slack, Started, Tally};
use jostle_scenes::{Form, Item};
use parry2d::query::{Ray, RayCast, RayIntersection};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid};
use std::hint::black_box;

pub fn entries() -> [Entry<Lidar>; 2] {
    // Rounding decides whether a grazing ray hits, and one that misses goes on to a farther body.
    let slack = Slack { sum: 2e-3, ..Slack::ROUNDING };
    [
        Entry { slack, ..Entry::new("parry", |course| start(course, Upkeep::Refit(PEER_BATCH))) },
        Entry { slack, ..Entry::new("parry", |course| start(course, Upkeep::Incremental)) },
    ]
}

/// An enum, which spares each test a virtual call.
enum Target {
    Ball(Ball),
    Cuboid(Cuboid),
    Capsule(Capsule),
    Polygon(Box<ConvexPolygon>),
}

impl Target {
    fn new(item: &Item) -> Self {
        match item.form {
            Form::Circle { radius } => Self::Ball(Ball::new(radius)),
            Form::Rect { half } => Self::Cuboid(Cuboid::new(half.into())),
            Form::Capsule { half_length, radius } => Self::Capsule(Capsule::new_x(half_length, radius)),
            Form::Polygon { .. } => {
                let corners = item.form.corners().into_iter().map(Into::into).collect();
                Self::Polygon(Box::new(ConvexPolygon::from_convex_polyline(corners).expect("it is convex")))
            }
        }
    }
}

fn start(course: &Lidar, upkeep: Upkeep) -> Started<Lidar> {
    let mut parry = Parry::new(&course.scene, upkeep);
    let targets: Vec<_> = course.scene.items().iter().map(Target::new).collect();
    Some(Box::new(move |course: &Lidar| {
        parry.update(&course.scene);
        let mut tally = Tally::default();
        for &robot in &course.robots {
            for direction in course.directions {
                let ray = Ray::new(course.scene.positions()[robot].into(), direction.into());
                if let Some((body, hit)) = closest(&parry, &targets, robot as u32, &ray, course.range) {
                    black_box((body, hit.normal));
                    tally.add(hit.time_of_impact);
                }
            }
        }
        tally
    }))
}

fn closest(parry: &Parry, targets: &[Target], except: u32, ray: &Ray, range: f32) -> Option<(u32, RayIntersection)> {
    let cast = |i: u32, limit| {
        let pose = pose(parry.groups.solid(i));
        match &targets[i as usize] {
            _ if i == except => None,
            Target::Ball(ball) => ball.cast_local_ray_and_get_normal(&ray.translate_by(-pose.translation), limit, true),
            Target::Cuboid(cuboid) => cuboid.cast_ray_and_get_normal(&pose, ray, limit, true),
            Target::Capsule(capsule) => capsule.cast_ray_and_get_normal(&pose, ray, limit, true),
            Target::Polygon(polygon) => polygon.cast_ray_and_get_normal(&pose, ray, limit, true),
        }
    };
    parry.trees().into_iter().fold(None, |best, tree| {
        let limit = best.map_or(range, |(_, hit): (u32, RayIntersection)| hit.time_of_impact);
        tree.find_best(limit, |node, limit| node.cast_ray(ray, limit), cast).or(best)
    })
}
