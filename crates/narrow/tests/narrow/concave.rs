//! Concave polygons are judged by their outlines: the cuts between their parts never show.

use jostle_narrow::internal::{Part, covers_point, parts_near};
use jostle_narrow::{Pose, Shape, Vec2};

use crate::kit::{Thing, disc, dot, line, rounds};
use crate::properties::ROUNDING;
use crate::slow;

pub fn all_parts(Thing(shape, pose): &Thing) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    parts_near(shape, *pose, [f32::NEG_INFINITY, f32::NEG_INFINITY, f32::INFINITY, f32::INFINITY], |part| {
        parts.push(part)
    });
    parts
}

fn cuts(thing: &Thing) -> Vec<[Vec2; 2]> {
    let edges = all_parts(thing).into_iter().flat_map(|part| (0..part.corner_count()).map(move |edge| (part, edge)));
    edges
        .filter(|(part, edge)| part.is_cut(*edge))
        .map(|(part, edge)| [edge, (edge + 1) % part.corner_count()].map(|corner| part.at(corner).as_vec2()))
        .collect()
}

fn twice_area(points: &[Vec2]) -> f64 {
    (0..points.len())
        .map(|i| slow::side([[0.0; 2], slow::wide(points[i])], slow::wide(points[(i + 1) % points.len()])))
        .sum()
}

fn assert_tiled(points: &[Vec2]) {
    let mut area = 0.0;
    for part in all_parts(&Thing(Shape::polygon(points.iter().copied()).unwrap(), Pose::IDENTITY)) {
        let corners: Vec<Vec2> = part.corners().map(|corner| corner.as_vec2()).collect();
        assert!(
            (0..corners.len()).all(|i| twice_area(&[i, i + 1, i + 2].map(|i| corners[i % corners.len()])) > 0.0),
            "{points:?}"
        );
        area += twice_area(&corners);
    }
    assert!((area / twice_area(points).abs() - 1.0).abs() < 1e-9, "{points:?}");
}

#[test]
fn the_parts_are_convex_and_tile_the_polygon() {
    rounds(20, 3_000, |dice| assert_tiled(&dice.outline()));
}

#[test]
fn polygons_at_the_limit_are_cut_correctly() {
    let count = Shape::MAX_POLYGON_POINTS;
    let around = |turns: f32, radius: f32| Vec2::from_angle(turns * std::f32::consts::TAU) * radius;
    let star = (0..count).map(|i| around(i as f32 / count as f32, [100.0, 60.0][i % 2]));
    let arm = |i: usize, width: f32| around(i as f32 / 100.0, 10.0 + i as f32 / 10.0 + width);
    let spiral = (0..count / 2).map(|i| arm(i, 0.0)).chain((0..count / 2).rev().map(|i| arm(i, 4.0)));
    let comb = (0..count - 2).map(|i| Vec2::new((i / 2) as f32, [1.0, 9.0, 9.0, 1.0][i % 4]));
    assert_tiled(&star.collect::<Vec<_>>());
    assert_tiled(&spiral.collect::<Vec<_>>());
    assert_tiled(&comb.chain([Vec2::new(3000.0, 0.0), Vec2::ZERO]).collect::<Vec<_>>());
}

#[test]
fn points_circles_and_segments_on_a_cut_are_measured_from_the_outline() {
    rounds(21, 1_500, |dice| {
        let alone = Thing(Shape::polygon(dice.outline()).unwrap(), dice.pose(3.0));
        let parts = [(Shape::circle(1.0).unwrap(), Pose::new([40.0, 0.0], 0.0)), (alone.0.clone(), alone.1)];
        for thing in [&Thing(Shape::compound(parts).unwrap(), Pose::IDENTITY), &alone] {
            for [from, to] in cuts(thing) {
                let middle = (from + to) / 2.0;
                let depth = -slow::to_point(thing, middle);
                if depth < ROUNDING {
                    continue;
                }
                assert!(covers_point(&thing.0, thing.1, middle));
                assert!(thing.ray(middle, to - from).unwrap().started_inside());
                for (other, radius) in [(dot(middle.x, middle.y), 0.0), (disc(middle.x, middle.y, 0.25), 0.25)] {
                    for contact in [thing.contact(&other), other.contact(thing)] {
                        assert!(
                            (f64::from(contact.unwrap().depth()) - depth - radius).abs() <= ROUNDING,
                            "{thing:?} {other:?}"
                        );
                    }
                }
                let segment = line(from.into(), to.into());
                assert!(thing.contact(&segment).and(segment.contact(thing)).is_some(), "{thing:?} {segment:?}");
            }
        }
    });
}

#[test]
fn a_segment_along_the_outline_only_touches() {
    rounds(22, 1_500, |dice| {
        let points = dice.outline();
        let thing = Thing(Shape::polygon(points.iter().copied()).unwrap(), Pose::IDENTITY);
        for ends in points.windows(2) {
            assert_eq!(thing.contact(&line(ends[0].into(), ends[1].into())), None, "{thing:?} {ends:?}");
        }
    });
}

#[test]
fn a_ray_aimed_at_a_corner_meets_the_outline_with_its_normal() {
    rounds(23, 1_500, |dice| {
        let thing = Thing(Shape::polygon(dice.outline()).unwrap(), dice.pose(3.0));
        let edges = slow::figures(&thing).remove(0).edges;
        for [from, to] in cuts(&thing) {
            let middle = (from + to) / 2.0;
            if slow::to_point(&thing, middle) > -1e-3 {
                continue;
            }
            for origin in [from, from + (from - to) * 0.25, dice.vector(9.0)] {
                // Off the grid, `from` is a rounded corner, and the cut's middle is the surer aim.
                let target = if dice.on_grid && origin != from { from } else { middle };
                let hit = thing.ray_between(origin, target).unwrap_or_else(|| panic!("{thing:?} {origin} {target}"));
                let has_normal = |edge @ [a, b]: [slow::Point; 2]| {
                    let along = Vec2::new((b[0] - a[0]) as f32, (b[1] - a[1]) as f32).normalize_or_zero();
                    slow::to_edge(edge, slow::wide(hit.point())) <= ROUNDING
                        && along.perp_dot(hit.normal()).abs() > 0.999_999
                };
                assert!(
                    hit.started_inside() || edges.iter().copied().any(has_normal),
                    "{thing:?} {origin} {target} {hit:?}"
                );
            }
        }
    });
}

#[test]
fn a_segment_cannot_slide_in_along_a_cut() {
    rounds(24, 500, |dice| {
        dice.on_grid = true;
        let thing = Thing(Shape::polygon(dice.outline()).unwrap(), Pose::IDENTITY);
        for [from, to] in cuts(&thing) {
            let needle = line((from + (from - to) * 0.5).into(), (from + (from - to) * 0.25).into());
            let hit = needle.cast(to - from, &thing).unwrap_or_else(|| panic!("{thing:?} {needle:?}"));
            assert!(hit.distance() <= from.distance(to) * 0.250_01, "{thing:?} {needle:?}");
        }
    });
}

#[test]
fn a_segment_that_moves_along_itself_cannot_cross_a_polyline_at_a_joint() {
    let fence = |points: &[[f32; 2]]| Thing(Shape::polyline(points.iter().copied()).unwrap(), Pose::IDENTITY);
    let wall = fence(&[[4.0, -2.0], [4.0, 0.0], [4.0, 2.0]]);
    let ring = fence(&[[4.0, 0.0], [0.0, 4.0], [-4.0, 0.0], [0.0, -4.0], [4.0, 0.0]]);
    let spike = fence(&[[3.0, -2.0], [4.0, 0.0], [5.0, -2.0]]);
    for needle in [line([0.0, 0.0], [1.0, 0.0]), line([1.0, 0.0], [0.0, 0.0])] {
        let travel = |target: &Thing| needle.cast([9.0, 0.0], target).map(|hit| hit.distance());
        assert_eq!([&wall, &ring, &spike].map(travel), [Some(3.0), Some(3.0), None]);
    }
}

#[test]
fn nothing_leaves_a_closed_polyline_through_a_joint() {
    rounds(25, 2_000, |dice| {
        let mut points = dice.outline();
        let (pose, origin) = (dice.pose(3.0), dice.vector(4.0));
        if slow::to_point(&Thing(Shape::polygon(points.iter().copied()).unwrap(), pose), origin) > -1e-3 {
            return;
        }
        points.push(points[0]);
        let fence = Thing(Shape::polyline(points.iter().copied()).unwrap(), pose);
        for aim in points.iter().map(|&joint| pose.transform_point(joint) - origin) {
            assert!(fence.ray(origin, aim).is_some(), "{fence:?} {origin} {aim}");
            for bullet in [dot(origin.x, origin.y), disc(origin.x, origin.y, 1e-6), disc(origin.x, origin.y, 1e-20)] {
                assert!(bullet.cast(aim * 65_536.0, &fence).is_some(), "{fence:?} {bullet:?} {aim}");
            }
        }
    });
}
