//! The reference cases in `tests/cases`, whose README explains each field.

use jostle_narrow::{Hit, Pose, Shape, Vec2, overlaps};
use serde_json::Value;

use crate::kit::Thing;

fn each_case(lines: &str, count: usize, check: impl Fn(&Value) -> Result<(), String>) {
    let failures: Vec<String> = lines
        .lines()
        .filter_map(|line| check(&serde_json::from_str(line).unwrap()).err().map(|why| format!("{why}\n{line}")))
        .collect();
    assert_eq!(lines.lines().count(), count);
    assert!(
        failures.is_empty(),
        "{} cases fail, such as:\n{}",
        failures.len(),
        failures[..failures.len().min(4)].join("\n")
    );
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn vector(value: &Value) -> Vec2 {
    Vec2::new(number(&value[0]), number(&value[1]))
}

fn thing(value: &Value) -> Thing {
    let shape = match value["kind"].as_str().unwrap() {
        "point" => Ok(Shape::point()),
        "circle" => Shape::circle(number(&value["radius"])),
        "rect" => Shape::rect(vector(&value["size"])),
        "segment" => Shape::segment(vector(&value["a"]), vector(&value["b"])),
        "capsule" => Shape::capsule(vector(&value["a"]), vector(&value["b"]), number(&value["radius"])),
        "polygon" => Shape::polygon(value["points"].as_array().unwrap().iter().map(vector)),
        other => panic!("unknown kind {other}"),
    };
    Thing(shape.unwrap(), Pose::new(vector(&value["at"]), value.get("angle").map_or(0.0, number)))
}

/// Holds a length, and a normal if the case gives one, to the case's tolerances.
fn compare(case: &Value, field: &str, value: f64, normal: Vec2) -> Result<(), String> {
    let is_near = (value - case[field].as_f64().unwrap()).abs() <= case["tolerance"].as_f64().unwrap();
    let is_along = case["normal"].is_null() || normal.distance(vector(&case["normal"])) <= 0.02;
    if is_near && is_along && (normal.length() - 1.0).abs() < 1e-6 {
        Ok(())
    } else {
        Err(format!("got {value} along {normal}"))
    }
}

fn check_pair(case: &Value) -> Result<(), String> {
    let (a, b) = (thing(&case["a"]), thing(&case["b"]));
    for (a, b, sign) in [(&a, &b, 1.0), (&b, &a, -1.0)] {
        let (contact, manifold, separation) = (a.contact(b), a.manifold(b), a.separation(b));
        let verdicts =
            [overlaps(&a.0, a.1, &b.0, b.1), contact.is_some(), manifold.is_some(), separation.distance() < 0.0];
        if verdicts != [case["overlap"] == true; 4] || (case["distance"] == 0.0 && separation.distance() != 0.0) {
            return Err(format!("got {verdicts:?} and {separation:?}"));
        }
        compare(case, "distance", separation.distance().into(), separation.normal() * sign)?;
        if let Some((contact, manifold)) = contact.zip(manifold) {
            compare(case, "distance", (-contact.depth()).into(), contact.normal() * sign)?;
            compare(case, "distance", (-manifold.depth()).into(), manifold.normal() * sign)?;
        }
    }
    Ok(())
}

fn check_hit(case: &Value, field: &str, hit: Option<Hit>, unit: f64, sign: f32) -> Result<(), String> {
    let is_inside = case["tag"] == "inside" || case["tag"] == "overlapped";
    match hit {
        None if case[field].is_null() => Ok(()),
        Some(hit) if !case[field].is_null() && hit.started_inside() == is_inside => {
            compare(case, field, f64::from(hit.distance()) / unit, hit.normal() * sign)
        }
        _ => Err(format!("got {hit:?}")),
    }
}

#[test]
fn pairs_of_points_circles_and_rects() {
    each_case(include_str!("../cases/pairs-basic.jsonl"), 2500, check_pair);
}

#[test]
fn pairs_with_capsules_segments_and_polygons() {
    each_case(include_str!("../cases/pairs-more.jsonl"), 2500, check_pair);
}

#[test]
fn rays() {
    each_case(include_str!("../cases/rays.jsonl"), 1000, |case| {
        let hit = thing(&case["shape"]).ray(vector(&case["origin"]), vector(&case["direction"]));
        check_hit(case, "distance", hit, 1.0, 1.0)
    });
}

#[test]
fn casts() {
    each_case(include_str!("../cases/casts.jsonl"), 1000, |case| {
        let by = vector(&case["translation"]);
        let hit = thing(&case["a"]).cast(by, &thing(&case["b"]));
        check_hit(case, "fraction", hit, f64::from(by.x).hypot(by.y.into()), -1.0)
    });
}
