//! Outlines and SVG.

use jostle::draw::{Mark, outlines};
use jostle::{Body, Pose, Shape, Vec2, World, narrow};

fn traced(shape: &Shape, pose: Pose) -> Vec<(Vec<Vec2>, bool, usize)> {
    let mut found = Vec::new();
    outlines(shape, pose, |outline| {
        found.push((outline.points().to_vec(), outline.is_closed(), outline.lines().len()))
    });
    found
}

/// One of each kind, times `scale`. The compound's parts lie apart.
fn shapes(scale: f32) -> Vec<Shape> {
    let at = |x: f32, y: f32| Vec2::new(x, y) * scale;
    let corners = [at(0.0, 0.0), at(4.0, 0.0), at(1.0, 1.0), at(0.0, 3.0)];
    let mut shapes = vec![
        Shape::point(),
        Shape::circle(2.0 * scale).unwrap(),
        Shape::rect(at(4.0, 2.0)).unwrap(),
        Shape::capsule(at(-1.0, 2.0), at(3.0, 0.5), scale).unwrap(),
        Shape::segment(at(1.0, 1.0), at(2.0, -3.0)).unwrap(),
        Shape::polygon(corners).unwrap(),
        Shape::polyline(corners).unwrap(),
    ];
    let parts =
        shapes.iter().zip(0u8..).map(|(shape, n)| (shape.clone(), Pose::new(at(n as f32 * 12.0, 1.0), n as f32)));
    let inner = Shape::compound(parts).unwrap();
    shapes.push(Shape::compound([(inner, Pose::new(at(2.0, 5.0), 0.7))]).unwrap());
    shapes
}

fn world_of(bodies: impl IntoIterator<Item = Body>) -> World {
    let mut world = World::new();
    for body in bodies {
        world.insert(body).unwrap();
    }
    world.step(0.0).unwrap();
    world
}

/// A fixed rect, and a circle sunk into its +y side.
fn ball_on_floor(shift: Vec2) -> World {
    let floor = Body::new(Shape::rect([512.0, 128.0]).unwrap()).at(shift).fixed().with_tag(7);
    world_of([floor, Body::new(Shape::circle(80.0).unwrap()).at(shift + Vec2::new(64.0, 128.0))])
}

#[test]
fn outlines_follow_the_surface_that_collides() {
    let pose = Pose::new([3.0, -2.0], 2.1);
    for shape in shapes(1.0) {
        let distance =
            |point| narrow::separation(&shape, pose, &Shape::point(), Pose::new(point, 0.0)).unwrap().distance().abs();
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        outlines(&shape, pose, |outline| {
            for [from, to] in outline.lines() {
                assert!(distance(from) < 1e-4 && distance(to) < 1e-4, "{shape:?} at {from}");
                assert!(distance(from.midpoint(to)) < 0.01, "{shape:?} from {from} to {to}");
                (min, max) = (min.min(from).min(to), max.max(from).max(to));
            }
        });
        let bounds = shape.bounds(pose).unwrap();
        assert!(min.abs_diff_eq(bounds.min(), 0.01) && max.abs_diff_eq(bounds.max(), 0.01), "{shape:?}");
    }
}

#[test]
fn only_shapes_with_an_inside_are_closed() {
    let summary = |shape| Vec::from_iter(traced(shape, Pose::IDENTITY).into_iter().map(|o| (o.0.len(), o.1, o.2)));
    let expected =
        [(1, false, 1), (32, true, 32), (4, true, 4), (34, true, 34), (2, false, 1), (4, true, 4), (4, false, 3)];
    let shapes = shapes(1.0);
    assert_eq!(Vec::from_iter(shapes[..7].iter().flat_map(summary)), expected);
    assert_eq!(summary(&shapes[7]), expected);
}

#[test]
fn a_shape_with_no_extent_is_one_point() {
    let zero = Vec2::ZERO;
    for shape in [Shape::circle(0.0), Shape::rect(zero), Shape::capsule(zero, zero, 0.0), Shape::polygon([zero; 3])] {
        assert_eq!(traced(&shape.unwrap(), Pose::new([1.0, 2.0], 1.0)), [(vec![Vec2::new(1.0, 2.0)], false, 1)]);
    }
}

#[test]
fn a_pose_that_is_not_finite_draws_nothing() {
    assert_eq!(traced(&Shape::point(), Pose::new([0.0, f32::NAN], 0.0)), []);
}

#[test]
fn a_world_draws_its_bodies_and_then_its_contacts() {
    let mut marks = Vec::new();
    ball_on_floor(Vec2::ZERO).draw(|mark| match mark {
        Mark::Outline(body, outline) => marks.push(format!("tag {} from {}", body.tag(), outline.points()[0])),
        Mark::Contact(contact) => marks.push(format!("contact {}", contact.normal() + Vec2::ZERO)),
        _ => unreachable!(),
    });
    assert_eq!(marks, ["tag 7 from [-256, -64]", "tag 0 from [64, 48]", "contact [0, 1]"]);
}

#[test]
fn svg_puts_y_up_or_down() {
    let world = ball_on_floor(Vec2::ZERO);
    let picture = world.svg().view([256.0, -64.0], [-256.0, 192.0]).pixels(512);
    let (up, down) = (picture.to_string(), picture.y_down().to_string());
    let point = world.frame().contacts().next().unwrap().point();
    let (x, y) = (point.x + 256.0, point.y + 64.0);
    for (svg, expected) in [
        (&down, r#"width="512" height="256""#.to_owned()),
        (&down, r#"<g class="fixed" data-tag="7"><polygon points="0,0 512,0 512,128 0,128"/></g>"#.to_owned()),
        (&down, r#"<g class="free" data-tag="0"><circle cx="320" cy="192" r="80"/></g>"#.to_owned()),
        (&down, format!(r#"<polyline points="{x},{y} {x},{}"/>"#, y + 10.0)),
        (&up, r#"<polygon points="0,256 512,256 512,128 0,128"/>"#.to_owned()),
        (&up, r#"<circle cx="320" cy="64" r="80"/>"#.to_owned()),
        (&up, format!(r#"<polyline points="{x},{} {x},{}"/>"#, 256.0 - y, 246.0 - y)),
    ] {
        assert!(svg.contains(&expected), "no {expected} in {svg}");
    }
}

#[test]
fn a_capsules_arcs_bulge_outward_either_way_up() {
    let world = world_of([Body::new(Shape::capsule([-1.0, 0.0], [1.0, 0.0], 1.0).unwrap())]);
    let picture = world.svg().view([-2.0, -1.0], [2.0, 1.0]).pixels(4);
    let path = "M3,0 A1,1 0 0 1 4,1 A1,1 0 0 1 3,2 L1,2 A1,1 0 0 1 0,1 A1,1 0 0 1 1,0 Z";
    assert!(picture.to_string().contains(path) && picture.y_down().to_string().contains(path), "{picture}");
}

#[test]
fn svg_is_the_same_at_any_scale() {
    let picture = |scale: f32| {
        let place = |(shape, n)| Body::new(shape).at(Vec2::new(n as f32, 0.5) * scale).with_angle(0.3);
        world_of(shapes(scale).into_iter().zip(0u8..).map(place)).svg().to_string()
    };
    assert!(picture(1.0).contains(r#"class="contact""#));
    assert_eq!(picture(1.0 / 65536.0), picture(1.0));
    assert_eq!(picture(1048576.0), picture(1.0));
}

#[test]
fn a_small_body_far_away_keeps_its_form() {
    let picture = |x: f32| {
        let world = world_of([Body::new(Shape::rect([10.0, 10.0]).unwrap()).at([x, 0.0])]);
        world.svg().view([x - 64.0, -64.0], [x + 64.0, 64.0]).to_string()
    };
    assert_eq!(picture(9e8), picture(0.0));
}

#[test]
fn a_view_leaves_out_what_it_does_not_show() {
    let svg = ball_on_floor(Vec2::splat(1024.0)).svg().view([700.0, 900.0], [800.0, 1000.0]).to_string();
    assert!(svg.contains("<polygon") && !svg.contains("<circle"), "{svg}");
}

#[test]
fn degenerate_pictures_are_still_documents() {
    let (empty, lone) = (World::new(), world_of([Body::new(Shape::point()).at([5.0, 5.0])]));
    assert!(lone.svg().to_string().contains(r#"<circle cx="500" cy="500""#));
    let widest = lone.svg().view(Vec2::MIN, Vec2::MAX);
    for picture in [empty.svg(), lone.svg().pixels(0), lone.svg().view(Vec2::NAN, Vec2::ONE), widest] {
        let svg = picture.to_string();
        assert!(svg.ends_with("</svg>\n") && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        assert!(!svg.contains(r#"width="0""#) && !svg.contains(r#"height="0""#), "{svg}");
    }
}
