//! One of Tiled's shapes as one of jostle's.

use std::f32::consts::TAU;

use jostle::{Pose, Shape, Vec2, narrow};

use super::transform::Transform;
use crate::model::Outline;

/// The corners of the polygon that stands for an oval. With 32, it strays by under 0.5% of the longer radius.
const OVAL_CORNERS: u8 = 32;
/// How far, relatively, two lengths or a right angle may be off and still count as exact: a few roundings.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// A shape that has been turned, stretched and mirrored, but not yet moved, so that many cells can share it.
pub struct Form {
    pub shape: Shape,
    pub angle: f32,
    /// The point of the drawn outline at which the shape has its origin.
    pub anchor: Vec2,
    /// How it differs from what was drawn.
    pub change: Option<String>,
}

/// A form, or why there is none.
pub type Converted = Result<Form, String>;

/// Converts an outline of this size. Where `to_map` puts the origin plays no part.
pub fn convert(outline: &Outline, size: Vec2, to_map: Transform) -> Converted {
    let placed = |points: &[Vec2]| Vec::from_iter(points.iter().map(|&point| to_map.vector(point)));
    match outline {
        Outline::Text => Err("text has no shape".into()),
        Outline::Point => form(Ok(Shape::point())),
        Outline::Polyline(points) => form(Shape::polyline(placed(points))),
        Outline::Polygon(points) => polygon(placed(points)),
        _ if size.min_element() < 0.0 => Err(format!("its size, {} by {}, is negative", size.x, size.y)),
        _ if size == Vec2::ZERO => changed(form(Ok(Shape::point())), "with no size, it became a point"),
        Outline::Rect | Outline::Ellipse | Outline::Capsule => {
            centered(outline, size, to_map).map(|form| Form { anchor: size * 0.5, ..form })
        }
    }
}

/// Returns about how many corners an outline's shape takes to store.
pub fn corners(outline: &Outline) -> u64 {
    match outline {
        Outline::Polygon(points) | Outline::Polyline(points) => points.len().max(1) as u64,
        Outline::Ellipse | Outline::Capsule => OVAL_CORNERS.into(),
        Outline::Rect | Outline::Point | Outline::Text => 1,
    }
}

fn centered(outline: &Outline, size: Vec2, to_map: Transform) -> Converted {
    let scale = to_map.x.length();
    let keeps_circles = is_square(to_map.x, to_map.y) && (to_map.y.length() - scale).abs() <= ROUNDING * scale;
    let half = size * 0.5;
    let radius = half.min_element();
    match outline {
        Outline::Rect => rect(to_map.x * size.x, to_map.y * size.y),
        _ if keeps_circles && size.x == size.y => form(Shape::circle(radius * scale)),
        Outline::Capsule if keeps_circles => {
            let end = to_map.vector(half - radius);
            form(Shape::capsule(-end, end, radius * scale))
        }
        Outline::Capsule => oval(half - radius, Vec2::splat(radius), to_map),
        _ => oval(Vec2::ZERO, half, to_map),
    }
}

/// From two of its sides. It stays axis-aligned if it can, since those are the fastest.
fn rect(u: Vec2, v: Vec2) -> Converted {
    if (u.y == 0.0 && v.x == 0.0) || (u.x == 0.0 && v.y == 0.0) {
        form(Shape::rect((u + v).abs()))
    } else if is_square(u, v) {
        let along = if u == Vec2::ZERO { v.perp() } else { u };
        Ok(Form { angle: libm::atan2f(along.y, along.x), ..form(Shape::rect([u.length(), v.length()]))? })
    } else {
        polygon([-u - v, u - v, u + v, v - u].map(|corner| corner * 0.5).into())
    }
}

fn polygon(mut points: Vec<Vec2>) -> Converted {
    match Shape::polygon(points.iter().copied()) {
        Ok(shape) => form(Ok(shape)),
        // A wall that is hollow is a smaller surprise than one that is missing.
        Err(error) => {
            points.extend(points.first().copied());
            changed(form(Shape::polyline(points)), &format!("only its outline was kept ({error})"))
        }
    }
}

/// An ellipse with these radii, whose halves lie `end` away from the center on either side.
fn oval(end: Vec2, radii: Vec2, to_map: Transform) -> Converted {
    let spoke = |step: u8| Pose::new(Vec2::ZERO, TAU * f32::from(step) / f32::from(OVAL_CORNERS)).rotation() * radii;
    let first = if end.x > 0.0 { OVAL_CORNERS * 3 / 4 } else { 0 };
    let steps = first..first + OVAL_CORNERS / 2 + u8::from(end != Vec2::ZERO);
    let mut points: Vec<_> = steps.map(|step| to_map.vector(end + spoke(step))).collect();
    points.extend(points.clone().into_iter().map(|point| -point));
    if radii.min_element() == 0.0 {
        let tip = to_map.vector(end + radii);
        return form(Shape::segment(-tip, tip));
    }
    let change = format!("the oval became a polygon of {} corners", points.len());
    changed(form(Shape::polygon(points)), &change)
}

fn is_square(u: Vec2, v: Vec2) -> bool {
    u.dot(v).abs() <= ROUNDING * u.length() * v.length()
}

fn form(shape: Result<Shape, narrow::Error>) -> Converted {
    Ok(Form { shape: shape.map_err(|error| error.to_string())?, angle: 0.0, anchor: Vec2::ZERO, change: None })
}

fn changed(converted: Converted, change: &str) -> Converted {
    converted.map(|form| Form { change: Some(change.into()), ..form })
}
