//! What the fuzzer found, each with its right answer.

use crate::kit::{Thing, assert_near, dot, line, polygon};
use jostle_narrow::{Pose, Vec2};

#[test]
fn a_cast_from_within_rounding_of_an_inner_corner_is_stopped() {
    let notched = polygon(&[
        [-2.384181, -2.384181],
        [-2.1645968, -0.5],
        [-1.0, -0.183699],
        [-1.8250499e-26, 0.0],
        [-1.0, -0.00012205914],
        [-2.1645958, 1.8250502e-26],
        [0.9999999, 2.4060292],
        [2.3841805, 2.3841805],
        [2.1645963, -1.8250505e-26],
        [0.9999999, 0.18369897],
        [-1.0, -2.4060297],
    ]);
    assert_near(notched.cast([-8.0, 0.0], &dot(0.0, 0.0)).unwrap().distance(), 0.0);
}

#[test]
fn a_slivers_manifold_lies_where_it_is_crossed() {
    let sliver = polygon(&[[-97.38039, 1.6575e-41], [-1e-45, 1e-45], [0.0, 0.0]]).moved(Vec2::new(0.0, -0.5));
    let crossing = line([-1.0, 0.0], [0.0, -97.39601]).moved(Vec2::new(-1e-45, 0.0));
    for point in crossing.manifold(&sliver).unwrap().points() {
        assert!(point.point().abs_diff_eq(Vec2::new(-1.0 + 0.5 / 97.39601, -0.5), 1e-5), "{point:?}");
    }
}

#[test]
fn slivers_within_rounding_of_a_touch_get_one_verdict_in_either_order() {
    let sliver = |tip: f32, pose: Pose| Thing(polygon(&[[-1e-45, 0.0], [-1.5, tip], [-1e-45, -1e-45]]).0, pose);
    let (a, b) = (sliver(-1e-20, Pose::new([-1e-20, -1e-45], -1e-45)), sliver(-1e-45, Pose::new([-1e-45; 2], 0.0)));
    assert_eq!(a.contact(&b).is_some(), b.contact(&a).is_some());
    assert_eq!(a.separation(&b).distance(), b.separation(&a).distance());
    assert!(a.separation(&b).distance().abs() < 1e-19);
}
