//! The per-part interface that the world builds on, and manifolds.

use jostle_narrow::internal::{
    has_area, is_convex, only_part, padded_hull, part_cast, part_manifold, part_separation, parts_near, smallest_extent,
};
use jostle_narrow::{Pose, Shape, Vec2};

use crate::concave::all_parts;
use crate::kit::{Thing, assert_near, at, block, disc, line, polygon, rounds};
use crate::properties::{ROUNDING, check_pair};
use crate::slow;

#[test]
fn a_search_finds_every_part_that_meets_the_box() {
    rounds(40, 5_000, |dice| {
        let (thing, min) = (dice.thing(), dice.vector(6.0));
        let max = min + dice.vector(3.0).abs();
        let (window, mut found) = (block([min.x, max.x], [min.y, max.y]), Vec::new());
        parts_near(&thing.0, thing.1, [min.x, min.y, max.x, max.y], |part| found.push(part.index()));
        for part in all_parts(&thing) {
            let meets = part_separation(&part, &only_part(&window.0, window.1).unwrap()).distance() <= 0.0;
            assert!(!meets || found.contains(&part.index()), "{thing:?} {window:?}");
        }
    });
}

#[test]
fn a_small_box_visits_few_of_many_parts() {
    let ground = Shape::polyline((0..=1000).map(|i| [i as f32, (i % 2) as f32])).unwrap();
    let tiles =
        Shape::compound((0..1000).map(|i| (Shape::rect([1.0, 1.0]).unwrap(), at((i % 40) as f32, (i / 40) as f32))));
    for (shape, angle) in [(&ground, 0.0), (&ground, 0.7), (&tiles.unwrap(), 0.7)] {
        let (pose, mut visits) = (Pose::new([50.0, 9.0], angle), 0);
        let Vec2 { x, y } = pose.transform_point([20.2, 0.5]);
        parts_near(shape, pose, [x - 0.5, y - 0.5, x + 0.5, y + 0.5], |_| visits += 1);
        assert!((1..=6).contains(&visits), "{visits} visits");
    }
}

#[test]
fn the_tree_gives_what_a_loop_over_the_parts_gives() {
    rounds(41, 3_000, |dice| {
        let mut scatter = |count| Shape::compound((0..count).map(|_| (dice.convex(), dice.pose(20.0)))).unwrap();
        let shapes = [scatter(3), scatter(20)];
        let [a, b] = shapes.map(|shape| Thing(shape, dice.pose(20.0)));
        let (parts_a, parts_b, by) = (all_parts(&a), all_parts(&b), dice.vector(40.0));
        let pairs = || parts_a.iter().flat_map(|a| parts_b.iter().map(move |b| (a, b)));
        let distance = pairs().map(|(a, b)| part_separation(a, b).distance()).reduce(f32::min).unwrap();
        assert_near(a.separation(&b).distance(), distance);
        let travel = pairs().filter_map(|(a, b)| part_cast(a, by, b)).map(|hit| hit.distance()).reduce(f32::min);
        assert_near(a.cast(by, &b).map_or(-1.0, |hit| hit.distance()), travel.unwrap_or(-1.0));
    });
}

#[test]
fn faces_that_lie_together_give_the_two_ends_of_their_stretch() {
    let floors = [block([-9.0, 2.0], [-1.0, 0.0]), line([-9.0, 0.0], [2.0, 0.0])];
    let capsule = Thing(Shape::capsule([1.0, 1.0], [4.0, 1.0], 1.0).unwrap(), Pose::IDENTITY);
    for body in [block([1.0, 4.0], [0.0, 1.0]), capsule, polygon(&[[1.0, 0.0], [4.0, 0.0], [2.0, 2.0]])] {
        for (floor, height) in floors.iter().flat_map(|floor| [-0.125, 0.0, 0.125].map(|height| (floor, height))) {
            let body = body.moved(Vec2::new(0.0, height));
            let [a, b] = [floor, &body].map(|thing| only_part(&thing.0, thing.1).unwrap());
            let manifold = part_manifold(&a, &b, 0.125).unwrap();
            let mut ends: Vec<_> = manifold.points().iter().map(|point| (point.point().x, point.depth())).collect();
            ends.sort_by(|a, b| a.0.total_cmp(&b.0));
            // The triangle's corner sinks right through the segment, so their overlap begins on its slanted side.
            let is_through = height < 0.0 && a.corner_count() == 2 && b.corner_count() == 3;
            let left = if is_through { 1.0625 } else { 1.0 };
            assert_eq!((manifold.normal(), ends), (Vec2::Y, vec![(left, -height), (2.0, -height)]));
            assert_eq!(floor.manifold(&body), (height < 0.0).then_some(manifold));
            assert_eq!(part_manifold(&a, &b, 0.1).is_some(), height < 0.1);
        }
    }
}

#[test]
fn a_stack_of_equal_boxes_has_two_points_at_any_angle() {
    rounds(42, 3_000, |dice| {
        let (pose, square) = (dice.pose(3.0), polygon(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]).0);
        for shape in [Shape::rect([2.0, 2.0]).unwrap(), square] {
            let lower = Thing(shape, pose);
            let manifold = lower.manifold(&lower.moved(pose.rotation().perp() * 1.9)).unwrap();
            let [first, second] = manifold.points() else { panic!("{lower:?} {manifold:?}") };
            assert_near(first.point().distance(second.point()), 2.0);
            assert_near(second.depth(), 0.1);
        }
    });
}

#[test]
fn a_corner_or_a_circle_gives_one_point() {
    let floor = block([-9.0, 9.0], [-1.0, 0.0]);
    let tilted = Thing(Shape::rect([2.0, 2.0]).unwrap(), Pose::new([0.0, 1.1], 0.3));
    assert_eq!([tilted, disc(0.0, 0.5, 1.0)].map(|body| floor.manifold(&body).unwrap().points().len()), [1, 1]);
}

#[test]
fn the_smallest_extent_is_the_least_width() {
    rounds(43, 3_000, |dice| {
        let thing = Thing(dice.convex(), Pose::IDENTITY);
        // A shape must move by its width to leave a copy of itself.
        let width = slow::depth(&thing, &thing);
        assert!((f64::from(smallest_extent(&thing.0)) - width).abs() <= ROUNDING, "{thing:?}");
        assert_eq!(has_area(&thing.0), width > 1e-9, "{thing:?}");
    });
    let fence = Shape::polyline([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap();
    assert!(!has_area(&fence) && !is_convex(&fence));
}

#[test]
fn single_precision_never_changes_the_verdict_on_a_hull() {
    let mut overlaps = 0;
    rounds(44, 20_000, |dice| {
        let (a, b) = (Thing(dice.convex(), dice.pose(3.0)), Thing(dice.convex(), dice.pose(3.0)));
        if padded_hull(&a.0).or(padded_hull(&b.0)).is_none() {
            return;
        }
        // From a touch to well past what is left to the exact path, on either side.
        let apart = a.separation(&b);
        let gap = [1.0, -1.0][dice.below(2)] * 0.5_f32.powi(8 + dice.below(18) as i32);
        let b = b.moved(apart.normal() * (gap - apart.distance()));
        let [part_a, part_b] = [&a, &b].map(|thing| only_part(&thing.0, thing.1).unwrap());
        let exact = part_separation(&part_a, &part_b).distance();
        assert_eq!([a.contact(&b).is_some(), b.contact(&a).is_some()], [exact < 0.0; 2], "{a:?} {b:?} {exact}");
        check_pair(&a, &b, ROUNDING);
        overlaps += usize::from(exact < 0.0);
    });
    assert!(overlaps > 3_000, "{overlaps}");
}
