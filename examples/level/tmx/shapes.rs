//! One of Tiled's shapes as a body.

use std::f32::consts::TAU;

use jostle::{Body, Pose, Shape, Vec2, narrow};
use tiled::{ObjectData, ObjectShape};

use super::transform::Transform;

/// The corners of the polygon that stands for an oval. With 32, it strays by under 0.5% of the longer radius.
const OVAL_CORNERS: u8 = 32;
/// How far, relatively, two lengths or a right angle may be off and still count as exact: a few roundings.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// A body and how it differs from what was drawn, if it does; or why there is none.
pub type Converted = Result<(Body, Option<String>), String>;

/// Takes an object's own coordinates to those of its layer or tile.
pub fn placement(object: &ObjectData) -> Transform {
    Transform::turn(object.rotation).then(Transform::shift(Vec2::new(object.x, object.y)))
}

pub fn convert(shape: &ObjectShape, to_map: Transform) -> Converted {
    let placed = |points: &[(f32, f32)]| Vec::from_iter(points.iter().map(|&point| to_map.vector(point.into())));
    let (origin, scale) = (to_map.origin, to_map.x.length());
    let keeps_circles = is_square(to_map.x, to_map.y) && (to_map.y.length() - scale).abs() <= ROUNDING * scale;
    match *shape {
        ObjectShape::Text { .. } => Err("text has no shape".into()),
        ObjectShape::Point(..) => body(Ok(Shape::point()), origin),
        ObjectShape::Polyline { ref points } => body(Shape::polyline(placed(points)), origin),
        ObjectShape::Polygon { ref points } => polygon(placed(points), origin),
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => {
            let size = Vec2::new(width, height);
            let (half, center) = (size * 0.5, to_map.point(size * 0.5));
            let radius = half.min_element();
            match shape {
                _ if radius < 0.0 => Err(format!("its size, {width} by {height}, is negative")),
                _ if size == Vec2::ZERO => changed(body(Ok(Shape::point()), origin), "with no size, it became a point"),
                ObjectShape::Rect { .. } => rect(to_map.x * width, to_map.y * height, center),
                _ if keeps_circles && width == height => body(Shape::circle(radius * scale), center),
                ObjectShape::Capsule { .. } if keeps_circles => {
                    let end = to_map.vector(half - radius);
                    body(Shape::capsule(-end, end, radius * scale), center)
                }
                ObjectShape::Capsule { .. } => oval(half - radius, Vec2::splat(radius), to_map, center),
                _ => oval(Vec2::ZERO, half, to_map, center),
            }
        }
    }
}

/// From two of its sides. It stays axis-aligned if it can, since those are the fastest.
fn rect(u: Vec2, v: Vec2, center: Vec2) -> Converted {
    if (u.y == 0.0 && v.x == 0.0) || (u.x == 0.0 && v.y == 0.0) {
        body(Shape::rect((u + v).abs()), center)
    } else if is_square(u, v) {
        let along = if u == Vec2::ZERO { v.perp() } else { u };
        let (body, _) = body(Shape::rect([u.length(), v.length()]), center)?;
        Ok((body.with_angle(libm::atan2f(along.y, along.x)), None))
    } else {
        polygon([-u - v, u - v, u + v, v - u].map(|corner| corner * 0.5).into(), center)
    }
}

fn polygon(mut points: Vec<Vec2>, origin: Vec2) -> Converted {
    match Shape::polygon(points.iter().copied()) {
        Ok(shape) => body(Ok(shape), origin),
        // A wall that is hollow is a smaller surprise than one that is missing.
        Err(error) => {
            points.extend(points.first().copied());
            changed(body(Shape::polyline(points), origin), &format!("only its outline was kept ({error})"))
        }
    }
}

/// An ellipse with these radii, whose halves lie `end` away from the center on either side.
fn oval(end: Vec2, radii: Vec2, to_map: Transform, center: Vec2) -> Converted {
    let spoke = |step: u8| Pose::new(Vec2::ZERO, TAU * f32::from(step) / f32::from(OVAL_CORNERS)).rotation() * radii;
    let first = if end.x > 0.0 { OVAL_CORNERS * 3 / 4 } else { 0 };
    let steps = first..first + OVAL_CORNERS / 2 + u8::from(end != Vec2::ZERO);
    let mut points: Vec<_> = steps.map(|step| to_map.vector(end + spoke(step))).collect();
    points.extend(points.clone().into_iter().map(|point| -point));
    if radii.min_element() == 0.0 {
        let tip = to_map.vector(end + radii);
        return body(Shape::segment(-tip, tip), center);
    }
    let change = format!("the oval became a polygon of {} corners", points.len());
    changed(body(Shape::polygon(points), center), &change)
}

fn is_square(u: Vec2, v: Vec2) -> bool {
    u.dot(v).abs() <= ROUNDING * u.length() * v.length()
}

fn body(shape: Result<Shape, narrow::Error>, position: Vec2) -> Converted {
    if !position.abs().cmple(Vec2::splat(narrow::MAX_LENGTH)).all() {
        return Err(format!("its position, {position}, is not within 1e9 of the origin"));
    }
    Ok((Body::new(shape.map_err(|error| error.to_string())?).at(position).fixed(), None))
}

fn changed(converted: Converted, change: &str) -> Converted {
    converted.map(|(body, _)| (body, Some(change.into())))
}
