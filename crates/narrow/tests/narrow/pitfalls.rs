//! Faults that users have reported against other libraries, or that a fuzzer found, each as a small input with its right answer.

use jostle_narrow::{Error, Pose, Shape, Vec2, circle_circle, contact, point_in_rect, rect_circle, rect_rect};

use crate::kit::{Thing, assert_along, assert_near, block, disc, dot, line, polygon};

#[track_caller]
fn assert_contact(a: &Thing, b: &Thing, depth: f32, normal: [f32; 2]) {
    let contact = a.contact(b).expect("a contact");
    assert_near(contact.depth(), depth);
    assert_along(contact.normal(), normal);
}

#[test]
fn a_point_is_tested_against_all_four_sides() {
    let inside = |point: [f32; 2]| point_in_rect(point, [0.0, 0.0], [4.0, 2.0]);
    assert_eq!(
        [[1.0, 0.5], [3.0, 2.0], [2.0, 0.0], [-3.0, 0.0], [0.0, -1.0]].map(inside),
        [true, false, false, false, false]
    );
}

#[test]
fn circles_are_measured_between_both_centers() {
    assert_eq!([5.0, 2.0, 1.5].map(|x| circle_circle([0.0, 0.0], 1.0, [x, 0.0], 1.0)), [false, false, true]);
    assert_contact(&disc(0.0, 0.0, 1.0), &disc(1.5, 0.0, 1.0), 0.5, [1.0, 0.0]);
}

#[test]
fn rects_compare_y_the_right_way_round() {
    assert_eq!([1.0, 4.0].map(|y| rect_rect([0.0, 0.0], [2.0, 2.0], [1.0, y], [2.0, 2.0])), [true, false]);
}

#[test]
fn a_cross_overlaps_with_no_corner_inside() {
    assert!(rect_rect([0.0, 0.0], [6.0, 1.0], [0.0, 0.0], [1.0, 6.0]));
    assert_eq!(block([-3.0, 3.0], [-0.5, 0.5]).contact(&block([-0.5, 0.5], [-3.0, 3.0])).unwrap().depth(), 3.5);
}

#[test]
fn a_rect_grows_by_the_whole_radius_with_round_corners() {
    let square = block([-2.0, 2.0], [-2.0, 2.0]);
    let centers = [[2.75, 0.0], [2.6, 2.6], [2.8, 2.8]];
    assert_eq!(centers.map(|center| rect_circle([0.0, 0.0], [4.0, 4.0], center, 1.0)), [true, true, false]);
    assert_contact(&square, &disc(2.75, 0.0, 1.0), 0.25, [1.0, 0.0]);
    assert_contact(&square, &disc(2.6, 2.6, 1.0), 0.1515, [0.5f32.sqrt(); 2]);
    assert_eq!(square.contact(&disc(2.8, 2.8, 1.0)), None);
}

#[test]
fn circles_with_one_center_have_a_normal() {
    assert_contact(&disc(2.0, 3.0, 1.0), &disc(2.0, 3.0, 0.5), 1.5, [1.0, 0.0]);
}

#[test]
fn a_center_on_a_corner_or_an_edge_is_found() {
    let square = block([0.0, 2.0], [0.0, 2.0]);
    assert_eq!(square.contact(&disc(2.0, 2.0, 0.5)).unwrap().depth(), 0.5);
    assert_contact(&square, &disc(2.0, 1.0, 0.5), 0.5, [1.0, 0.0]);
}

#[test]
fn the_point_lies_in_the_overlap() {
    let point = disc(0.0, 0.0, 3.0).contact(&disc(3.5, 0.0, 1.0)).unwrap().point();
    assert!(point.y == 0.0 && (2.5..=3.0).contains(&point.x));

    let (a, b) = (block([0.0, 10.0], [0.0, 10.0]), block([9.0, 12.0], [9.5, 12.0]));
    assert_contact(&a, &b, 0.5, [0.0, 1.0]);
    let manifold = a.manifold(&b).unwrap();
    assert_eq!(manifold.points().len(), 2);
    for point in manifold.points().iter().map(|point| point.point()).chain([a.contact(&b).unwrap().point()]) {
        assert!((9.0..=10.0).contains(&point.x) && (9.5..=10.0).contains(&point.y));
    }
}

#[test]
fn a_contained_shape_is_found() {
    assert_contact(&block([0.0, 10.0], [0.0, 10.0]), &block([1.0, 2.0], [4.0, 5.0]), 2.0, [-1.0, 0.0]);
}

#[test]
fn a_flat_rect_hits_only_what_it_meets() {
    let flat = block([100.0, 104.0], [100.0, 100.0]);
    assert_eq!(flat.contact(&disc(0.0, 0.0, 1.0)), None);
    assert_contact(&flat, &disc(102.0, 100.5, 1.0), 0.5, [0.0, 1.0]);
}

#[test]
fn equal_rotated_squares_part_along_a_face() {
    let square = Thing(Shape::rect([2.0, 2.0]).unwrap(), Pose::new([5.0, 5.0], 0.3));
    let contact = square.contact(&square).unwrap();
    assert_near(contact.depth(), 2.0);
    assert_near(square.1.rotation().dot(contact.normal()) * square.1.rotation().perp_dot(contact.normal()), 0.0);
    assert_near(contact.normal().length(), 1.0);
}

#[test]
fn a_mirrored_size_is_an_error() {
    assert!(matches!(Shape::rect([-2.0, 2.0]), Err(Error::InvalidSize { name: "rect width", value: -2.0, .. })));
}

#[test]
fn a_repeated_corner_changes_nothing() {
    let wedge = polygon(&[[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [4.0, 4.0]]);
    assert_contact(&wedge, &disc(3.0, -0.5, 1.0), 0.5, [0.0, -1.0]);
}

#[test]
fn clockwise_corners_change_nothing() {
    let wedge = polygon(&[[0.0, 0.0], [0.0, 4.0], [4.0, 0.0]]);
    assert!(wedge.contact(&dot(1.0, 1.0)).is_some());
    assert_eq!(wedge.contact(&disc(10.0, 10.0, 1.0)), None);
}

#[test]
fn a_capsules_spine_may_lie_inside_a_rect() {
    let capsule = Thing(Shape::capsule([0.0, -3.0], [0.0, 3.0], 0.5).unwrap(), Pose::IDENTITY);
    assert_contact(&capsule, &block([-0.25, 1.75], [-1.0, 1.0]), 0.75, [1.0, 0.0]);
}

#[test]
fn a_long_segment_is_found() {
    assert!(line([-1000.0, -999.0], [1000.0, 1001.0]).contact(&block([-2.0, 2.0], [-2.0, 2.0])).is_some());
}

#[test]
fn a_ray_gets_the_normal_of_the_face_it_meets() {
    let hit = block([10.0, 11.0], [-20.0, 0.0]).ray([9.0, -18.0], Vec2::X).unwrap();
    assert_eq!((hit.distance(), hit.normal()), (1.0, Vec2::NEG_X));
}

#[test]
fn a_ray_that_ends_on_a_face_hits() {
    assert_eq!(block([3.0, 5.0], [-1.0, 1.0]).ray_between([0.0, 0.0], [3.0, 0.0]).unwrap().distance(), 3.0);
}

#[test]
fn a_ray_along_an_edge_hits_only_if_it_gets_there() {
    let square = block([5.0, 7.0], [0.0, 2.0]);
    assert_eq!(square.ray_between([0.0, 0.0], [2.0, 0.0]), None);
    assert_eq!(square.ray_between([0.0, 0.0], [10.0, 0.0]).unwrap().distance(), 5.0);
}

#[test]
fn a_ray_checks_both_axes() {
    for direction in [[0.0, 1.0], [-0.0, 1.0], [1.0, 0.0]] {
        assert_eq!(block([5.0, 7.0], [5.0, 7.0]).ray([0.0, 0.0], direction), None);
    }
}

#[test]
fn a_ray_misses_parallel_and_zero_length_segments_beside_it() {
    assert_eq!(line([0.0, 3.0], [5.0, 3.0]).ray([0.0, 0.0], Vec2::X), None);
    assert_eq!(line([6.0, 4.0], [6.0, 4.0]).ray([0.0, 0.0], Vec2::X), None);
}

#[test]
fn a_ray_that_starts_inside_hits_at_zero() {
    for target in [disc(0.0, 0.0, 2.0), block([-2.0, 2.0], [-2.0, 2.0])] {
        let hit = target.ray([0.0, 1.0], Vec2::Y).unwrap();
        assert_eq!((hit.distance(), hit.started_inside(), hit.normal()), (0.0, true, Vec2::NEG_Y));
    }
}

#[test]
fn a_directions_length_does_not_scale_the_answer() {
    for length in [4.0, f32::MAX, f32::from_bits(1)] {
        assert_eq!(disc(10.0, 0.0, 2.0).ray([0.0, 0.0], [length, 0.0]).unwrap().distance(), 8.0);
    }
}

#[test]
fn a_ray_does_not_slip_in_at_a_corner() {
    assert_near(block([2.0, 4.0], [2.0, 4.0]).ray([0.0, 0.0], [1.0, 1.0]).unwrap().distance(), 2.8284);
}

#[test]
fn a_zero_length_ray_misses_what_is_not_there() {
    assert_eq!(disc(5.0, 3.0, 1.0).ray_between([3.0, 3.0], [3.0, 3.0]), None);
}

#[test]
fn a_resting_shape_is_blocked_only_inward() {
    let (body, floor) = (block([0.0, 1.0], [0.0, 1.0]), block([-9.0, 9.0], [-1.0, 0.0]));
    assert_eq!((body.cast([3.0, 0.0], &floor), body.cast([0.0, 1.0], &floor)), (None, None));
    let hit = body.cast([0.0, -1.0], &floor).unwrap();
    assert_eq!((hit.distance(), hit.normal(), hit.started_inside()), (0.0, Vec2::Y, false));
}

#[test]
fn a_circle_meets_a_corner_with_its_own_normal() {
    let hit = disc(1.6, 5.0, 1.0).cast([0.0, -9.0], &block([-1.0, 1.0], [-2.0, 0.0])).unwrap();
    assert_near(hit.distance(), 4.2);
    assert_along(hit.normal(), [0.6, 0.8]);
}

#[test]
fn a_head_on_cast_hits() {
    let hit = block([-1.0, 1.0], [-1.0, 1.0]).cast([9.0, 0.0], &block([7.0, 9.0], [-2.0, 2.0])).unwrap();
    assert_eq!((hit.distance(), hit.point()), (6.0, Vec2::new(7.0, 0.0)));
}

#[test]
fn a_cast_that_starts_overlapped_hits_at_zero() {
    let hit = block([0.0, 2.0], [0.0, 2.0]).cast([1.0, 0.0], &block([1.0, 3.0], [0.0, 2.0])).unwrap();
    assert_eq!((hit.distance(), hit.started_inside()), (0.0, true));
}

#[test]
fn a_speck_on_a_capsule_s_core_is_the_point_of_their_contact() {
    let specks = [0.0, 1e-44, 1e-30].into_iter().flat_map(|size| {
        [Shape::rect([size, size]), Shape::rect([size, 0.0]), Shape::segment([0.0, 0.0], [size, 0.0])]
    });
    for speck in specks.map(Result::unwrap) {
        // Rounding puts some of these just inside the core.
        for x in (0..100).map(|step| -2.1248055 + 0.01 * step as f32) {
            let capsule = Shape::capsule([x, 0.0], [0.0, 1.0], 0.5).unwrap();
            let end = Pose::new([0.0, 1.0], 0.0);
            for found in
                [contact(&capsule, Pose::IDENTITY, &speck, end), contact(&speck, end, &capsule, Pose::IDENTITY)]
            {
                let point = found.unwrap().point();
                assert!(point.distance(end.position()) < 1e-6, "{point} for {speck:?} on {capsule:?}");
            }
        }
    }
}
