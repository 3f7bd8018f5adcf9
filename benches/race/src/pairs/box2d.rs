//! Box2D's manifold functions.

use super::Pairs;
use crate::contacts::peers::convex::{Convex, collide, vector};
use crate::contacts::peers::require_fast_box2d;
use crate::engine::{Entry, Slack, Started, Tally};
use boxdd_sys::ffi::b2Segment;
use jostle_scenes::{Form, Placement, Specimen};
use std::hint::black_box;

pub fn entry() -> Entry<Pairs> {
    Entry { slack: Slack::CLIPPED, ..Entry::new("box2d", start) }
}

fn shape(specimen: Specimen) -> Convex {
    let [point1, point2] = Specimen::ENDS.map(vector);
    match specimen {
        Specimen::Circle => Convex::new(Form::Circle { radius: Specimen::RADIUS }),
        Specimen::Capsule => Convex::capsule(Specimen::ENDS, Specimen::THICKNESS),
        Specimen::Segment => Convex::Segment(b2Segment { point1, point2 }),
        Specimen::Rect | Specimen::TurnedRect => Convex::new(Form::Rect { half: Specimen::HALF }),
        Specimen::Hexagon => Convex::polygon(&Specimen::CORNERS),
    }
}

fn start(course: &Pairs) -> Started<Pairs> {
    require_fast_box2d();
    let mut shapes = course.specimens.map(shape);
    let place = |at: Placement| (at.position, [at.angle.cos(), at.angle.sin()]);
    let mut poses: Vec<_> = course.placements.iter().map(|pair| pair.map(place)).collect();
    let [any_a, any_b] = poses[0];
    let has = |a: &Convex, b: &Convex| collide(a, any_a, b, any_b, &mut Tally::default());
    if !has(&shapes[0], &shapes[1]) {
        if !has(&shapes[1], &shapes[0]) {
            return None;
        }
        shapes.reverse();
        poses.iter_mut().for_each(|pair| pair.reverse());
    }
    Some(Box::new(move |_: &Pairs| {
        let mut tally = Tally::default();
        for &[pose_a, pose_b] in &poses {
            collide(black_box(&shapes[0]), pose_a, black_box(&shapes[1]), pose_b, &mut tally);
        }
        tally
    }))
}
