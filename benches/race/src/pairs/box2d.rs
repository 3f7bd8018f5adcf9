//! Box2D's manifold functions.

use super::Pairs;
use crate::contacts::peers::box2d::{relative, tally_deepest};
use crate::contacts::peers::{BOX2D_SLACK, require_fast_box2d};
use crate::engine::{Entry, Started, Tally};
use boxdd_sys::ffi::*;
use jostle_scenes::Specimen;
use std::hint::black_box;

pub fn entry() -> Entry<Pairs> {
    Entry { slack: BOX2D_SLACK, ..Entry::new("box2d", start) }
}

enum Shape {
    Segment(b2Segment),
    Polygon(b2Polygon),
    Capsule(b2Capsule),
    Circle(b2Circle),
}

fn shape(specimen: Specimen) -> Shape {
    let vector = |[x, y]: [f32; 2]| b2Vec2 { x, y };
    let ([from, to], corners) = (Specimen::ENDS.map(vector), Specimen::CORNERS.map(vector));
    match specimen {
        Specimen::Circle => Shape::Circle(b2Circle { center: vector([0.0; 2]), radius: Specimen::RADIUS }),
        Specimen::Capsule => Shape::Capsule(b2Capsule { center1: from, center2: to, radius: Specimen::THICKNESS }),
        Specimen::Segment => Shape::Segment(b2Segment { point1: from, point2: to }),
        // SAFETY: the arguments are plain values.
        Specimen::Rect | Specimen::TurnedRect => {
            Shape::Polygon(unsafe { b2MakeBox(Specimen::HALF[0], Specimen::HALF[1]) })
        }
        // SAFETY: the corners outlive the call, and their count is right.
        Specimen::Hexagon => {
            Shape::Polygon(unsafe { b2MakePolygon(&b2ComputeHull(corners.as_ptr(), corners.len() as i32), 0.0) })
        }
    }
}

/// Adds the pair's contact, if any. Returns `None` for a pair that Box2D lacks, or takes the other way round.
#[inline(always)]
fn collide(a: &Shape, b: &Shape, relative: b2Transform, tally: &mut Tally) -> Option<()> {
    use Shape::*;
    // SAFETY: both shapes outlive the call.
    let manifold = unsafe {
        match (a, b) {
            (Circle(a), Circle(b)) => b2CollideCircles(a, b, relative),
            (Capsule(a), Circle(b)) => b2CollideCapsuleAndCircle(a, b, relative),
            (Capsule(a), Capsule(b)) => b2CollideCapsules(a, b, relative),
            (Polygon(a), Circle(b)) => b2CollidePolygonAndCircle(a, b, relative),
            (Polygon(a), Capsule(b)) => b2CollidePolygonAndCapsule(a, b, relative),
            (Polygon(a), Polygon(b)) => b2CollidePolygons(a, b, relative),
            (Segment(a), Circle(b)) => b2CollideSegmentAndCircle(a, b, relative),
            (Segment(a), Capsule(b)) => b2CollideSegmentAndCapsule(a, b, relative),
            (Segment(a), Polygon(b)) => b2CollideSegmentAndPolygon(a, b, relative),
            _ => return None,
        }
    };
    tally_deepest(&manifold, tally);
    Some(())
}

fn start(course: &Pairs) -> Started<Pairs> {
    require_fast_box2d();
    let mut shapes = course.specimens.map(shape);
    let place = |at: jostle_scenes::Placement| (at.position, [at.angle.cos(), at.angle.sin()]);
    let mut poses: Vec<_> = course.placements.iter().map(|pair| pair.map(place)).collect();
    let any_pose = relative(poses[0][0], poses[0][1]);
    if collide(&shapes[0], &shapes[1], any_pose, &mut Tally::default()).is_none() {
        collide(&shapes[1], &shapes[0], any_pose, &mut Tally::default())?;
        shapes.reverse();
        poses.iter_mut().for_each(|pair| pair.reverse());
    }
    Some(Box::new(move |_: &Pairs| {
        let mut tally = Tally::default();
        for &[pose_a, pose_b] in &poses {
            collide(black_box(&shapes[0]), black_box(&shapes[1]), relative(pose_a, pose_b), &mut tally);
        }
        tally
    }))
}
