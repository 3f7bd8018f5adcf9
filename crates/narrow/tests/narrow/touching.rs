//! The table of touching rules in `docs/shapes.md`.

use jostle_narrow::{Pose, Shape, Vec2, rect_circle, rect_rect};

use crate::kit::{Thing, at, block, disc, dot, line, polygon, rounds};

fn squares() -> [Thing; 2] {
    [block([0.0, 2.0], [0.0, 2.0]), polygon(&[[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]])]
}

#[test]
fn a_touch_is_exact_for_sizes_that_are_not_round_numbers() {
    rounds(30, 10_000, |dice| {
        dice.on_grid = false;
        let (half, thickness) = (dice.between(0.01, 3.0), dice.between(0.01, 3.0) * [1.0, 1e4][dice.below(2)]);
        let floor = Thing(Shape::rect([9.0, 2.0 * thickness]).unwrap(), at(0.1, -thickness));
        let corners = [[-half, -half], [half, -half], [0.0, half]];
        let capsule = Shape::capsule([-0.3, 0.0], [0.7, 0.0], half);
        for shape in [Shape::circle(half), Shape::rect([0.3, 2.0 * half]), capsule, Shape::polygon(corners)] {
            let placed = |y: f32| Thing(shape.clone().unwrap(), at(0.7, y));
            let (resting, sunk) = (placed(half), placed(half.next_down()));
            assert_eq!((resting.contact(&floor), floor.contact(&resting)), (None, None), "{resting:?} {floor:?}");
            assert!(sunk.contact(&floor).and(floor.contact(&sunk)).is_some(), "{sunk:?} {floor:?}");
            assert_eq!(resting.cast([0.3, 0.0], &floor), None, "{resting:?} {floor:?}");
            assert_eq!(resting.cast([0.3, 0.1], &floor), None, "{resting:?} {floor:?}");
            let hit = resting.cast([0.3, -0.1], &floor).unwrap();
            assert_eq!(
                (hit.distance(), hit.normal(), hit.started_inside()),
                (0.0, Vec2::Y, false),
                "{resting:?} {floor:?}"
            );
        }
        assert!(!rect_rect([0.1, -thickness], [9.0, 2.0 * thickness], [0.7, half], [0.3, 2.0 * half]));
        assert!(!rect_circle([0.1, -thickness], [9.0, 2.0 * thickness], [0.7, half], half));
        assert!(floor.ray_between([half, half], [0.3, 0.0]).is_some(), "{floor:?} {half}");
    });
}

#[test]
fn a_ray_from_the_surface_hits_unless_it_points_away() {
    let capsule = Thing(Shape::capsule([0.0, 1.0], [2.0, 1.0], 1.0).unwrap(), Pose::IDENTITY);
    for target in squares().into_iter().chain([disc(1.0, 1.0, 1.0), capsule]) {
        assert_eq!((target.ray([1.0, 2.0], Vec2::Y), target.ray([1.0, 2.0], [3.0, 0.1])), (None, None));
        for direction in [Vec2::NEG_Y, Vec2::X, Vec2::NEG_X] {
            let hit = target.ray([1.0, 2.0], direction).unwrap();
            assert_eq!((hit.distance(), hit.normal(), hit.started_inside()), (0.0, Vec2::Y, false), "{target:?}");
        }
        assert!(!target.ray_between([1.0, 2.0], [1.0, 2.0]).unwrap().started_inside());
        assert_eq!(target.ray_between([4.0, 6.0], [1.0, 2.0]).unwrap().distance(), 5.0);
    }
    assert_eq!(squares().map(|square| square.ray([2.0, 2.0], [1.0, -1.0])), [None; 2]);
    assert_eq!(line([0.0, 0.0], [2.0, 0.0]).ray([1.0, 0.0], Vec2::Y), None);
}

#[test]
fn a_ray_hits_what_it_only_grazes() {
    for target in [disc(5.0, 1.0, 1.0), dot(5.0, 0.0), line([5.0, 0.0], [9.0, 0.0]), line([5.0, 3.0], [5.0, 0.0])] {
        assert_eq!(target.ray([0.0, 0.0], Vec2::X).unwrap().distance(), 5.0);
    }
    let slope = polygon(&[[3.0, 1.0], [6.0, 2.0], [6.0, 0.0]]);
    assert_eq!(slope.ray([0.0, 0.0], [3.0, 1.0]).unwrap().point(), Vec2::new(3.0, 1.0));
}

#[test]
fn a_cast_that_only_comes_to_touch_is_free() {
    for square in squares() {
        for body in [disc(-3.0, 3.0, 1.0), block([-4.0, -2.0], [2.0, 4.0])] {
            assert_eq!(body.cast([9.0, 0.0], &square), None);
            assert_eq!(body.moved(Vec2::new(0.0, -2.0)).cast([2.0, 0.0], &square), None);
        }
        assert_eq!(block([-1.0, 0.0], [-1.0, 0.0]).cast([-1.0, 1.0], &square), None);
        assert_eq!(block([-1.0, 0.0], [-1.0, 0.0]).cast([1.0, 1.0], &square).unwrap().distance(), 0.0);
    }
}

#[test]
fn a_shape_with_no_extent_is_cast_as_a_ray() {
    let specks = [dot(-3.0, 2.0), disc(-3.0, 2.0, 0.0), block([-3.0; 2], [2.0; 2]), line([-3.0, 2.0], [-3.0, 2.0])];
    for speck in specks.into_iter().chain([polygon(&[[-3.0, 2.0]; 3])]) {
        assert_eq!(squares().map(|square| speck.cast([3.0, 0.0], &square).unwrap().distance()), [3.0; 2]);
    }
}

#[test]
fn a_path_across_or_onto_a_segment_hits_it() {
    let wall = line([4.0, -5.0], [4.0, 5.0]);
    for bullet in
        [dot(0.0, 0.0), line([0.0, -1.0], [0.0, 1.0]), line([-1.0, 0.0], [0.0, 0.0]), block([0.0; 2], [0.0, 1.0])]
    {
        let hit = bullet.cast([1e6, 0.0], &wall).unwrap();
        assert_eq!((hit.distance(), hit.normal()), (4.0, Vec2::NEG_X));
        // A move that ends on the wall, or else the next, must hit.
        assert!(bullet.cast([4.0, 0.0], &wall).or(bullet.moved(Vec2::new(4.0, 0.0)).cast([4.0, 0.0], &wall)).is_some());
    }
}

#[test]
fn shapes_without_area_overlap_only_by_crossing() {
    let rail = line([0.0, 0.0], [4.0, 2.0]);
    for other in [dot(2.0, 1.0), line([2.0, 1.0], [6.0, 3.0]), line([2.0, 1.0], [2.0, 5.0]), rail.clone()] {
        assert_eq!((rail.contact(&other), rail.separation(&other).distance()), (None, 0.0));
    }
    assert!(rail.contact(&line([2.0, 0.0], [2.0, 5.0])).is_some());
}

#[test]
fn the_seam_between_parts_of_a_compound_is_boundary() {
    let tile = Shape::rect([1.0, 1.0]).unwrap();
    let pair = Thing(Shape::compound([(tile.clone(), at(-0.5, 0.0)), (tile, at(0.5, 0.0))]).unwrap(), Pose::IDENTITY);
    assert_eq!(pair.contact(&dot(0.0, 0.0)), None);
    let hit = pair.ray([0.0, 3.0], Vec2::NEG_Y).unwrap();
    assert_eq!((hit.distance(), hit.normal()), (2.5, Vec2::Y));
}
