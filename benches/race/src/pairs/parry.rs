//! parry's `contact`.

use super::Pairs;
use crate::engine::{Entry, Slack, Started, Tally};
use jostle_scenes::Specimen;
use parry2d::math::{Pose, Vector};
use parry2d::query::contact;
use parry2d::shape::SharedShape;
use std::hint::black_box;

pub fn entry() -> Entry<Pairs> {
    // Most of its pairs iterate to a tolerance.
    Entry { slack: Slack { sum: 1e-2, ..Slack::ROUNDING }, ..Entry::new("parry", start) }
}

fn shape(specimen: Specimen) -> SharedShape {
    let ([from, to], [width, height]) = (Specimen::ENDS.map(Vector::from), Specimen::HALF);
    match specimen {
        Specimen::Circle => SharedShape::ball(Specimen::RADIUS),
        Specimen::Rect | Specimen::TurnedRect => SharedShape::cuboid(width, height),
        Specimen::Capsule => SharedShape::capsule(from, to, Specimen::THICKNESS),
        Specimen::Segment => SharedShape::segment(from, to),
        Specimen::Hexagon => {
            SharedShape::convex_polyline(Specimen::CORNERS.map(Vector::from).to_vec()).expect("the hexagon is convex")
        }
    }
}

fn start(course: &Pairs) -> Started<Pairs> {
    let [a, b] = course.specimens.map(shape);
    let poses: Vec<_> =
        course.placements.iter().map(|pair| pair.map(|at| Pose::new(at.position.into(), at.angle))).collect();
    Some(Box::new(move |_: &Pairs| {
        let mut tally = Tally::default();
        for [pose_a, pose_b] in &poses {
            let found = contact(pose_a, black_box(&*a), pose_b, black_box(&*b), 0.0).expect("parry has this pair");
            if let Some(contact) = found.filter(|contact| contact.dist < 0.0) {
                black_box((contact.normal1, contact.point1));
                tally.add(-contact.dist);
            }
        }
        tally
    }))
}
