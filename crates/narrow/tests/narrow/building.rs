//! What the constructors take and refuse.

use std::iter::repeat;

use jostle_narrow::{Error, Pose, Ray, Shape, ShapeView, Vec2};

use crate::kit::{Thing, at, disc, line, polygon, rounds};
use crate::properties::answers;

#[test]
fn errors_name_the_value() {
    let (square, nan) = (|| Shape::rect([1.0, 1.0]).unwrap(), f32::NAN);
    for (result, words) in [
        (Shape::circle(-1.5), "circle radius is -1.5"),
        (Shape::rect([1.0, 2e9]), "rect height is 2000000000.0"),
        (Shape::capsule([0.0, 0.0], [1.0, 0.0], nan), "capsule radius is NaN"),
        (Shape::segment([0.0, 0.0], [f32::INFINITY, 0.0]), "segment end b is (inf, 0.0)"),
        (Shape::polygon([[0.0, 0.0], [1.0, 0.0], [nan, 1.0]]), "polygon point 2 is (NaN, 1.0)"),
        (Shape::polygon([[0.0, 0.0], [1.0, 0.0]]), "polygon has 2 points; it needs at least 3"),
        (Shape::polyline([[0.0, 0.0]]), "polyline has 1 points; it needs at least 2"),
        (Shape::compound([]), "compound has 0 parts"),
        (Shape::compound([(square(), at(0.0, -2e9))]), "compound part position is (0.0, -2000000000.0)"),
        (Shape::compound([(square(), Pose::new([0.0, 0.0], nan))]), "compound part 0 has the angle NaN"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.starts_with(words), "{message}");
    }
    assert!(matches!(Ray::new([0.0, 0.0], [0.0, -0.0]), Err(Error::InvalidDirection { .. })));
    assert!(matches!(Ray::between([0.0, 0.0], [nan, 0.0]), Err(Error::InvalidPoint { name: "ray end", .. })));
}

#[test]
fn an_outline_that_meets_itself_names_the_edges() {
    let edges = |points: &[[i8; 2]]| match Shape::polygon(points.iter().map(|point| point.map(f32::from))) {
        Err(Error::SelfCrossing { edge, other_edge, .. }) => (edge, other_edge),
        other => panic!("{other:?}"),
    };
    assert_eq!(edges(&[[0, 0], [2, 0], [0, 2], [2, 2]]), (1, 3), "a bow tie");
    assert_eq!(edges(&[[0, 0], [0, 0], [2, 0], [0, 2], [2, 2], [0, 0]]), (2, 4), "repeats keep their numbers");
    assert_eq!(edges(&[[0, 9], [-5, -7], [8, 3], [-8, 3], [5, -7]]), (0, 2), "a star that turns one way");
    assert_eq!(edges(&[[0, 0], [4, 0], [2, 0], [2, 2]]), (0, 1), "a spike");
    assert_eq!(edges(&[[0, 0], [4, 0], [4, 4], [2, 0], [0, 4]]), (0, 2), "a pinch");
    assert_eq!(edges(&[[0, 0], [4, 0], [0, 4], [0, 0], [4, 0], [0, 4]]), (0, 2), "two laps");
}

#[test]
fn winding_repeats_and_collinear_corners_change_no_distance() {
    rounds(50, 1_000, |dice| {
        dice.on_grid = true;
        let points = dice.outline();
        let mut padded: Vec<Vec2> = (0..points.len())
            .flat_map(|i| [points[i], points[i], (points[i] + points[(i + 1) % points.len()]) / 2.0])
            .chain([points[0]])
            .collect();
        padded.reverse();
        let [plain, padded] = [points, padded].map(|points| Thing(Shape::polygon(points).unwrap(), Pose::IDENTITY));
        let probe = disc(0.0, 0.0, 1.0).moved(dice.vector(6.0));
        crate::kit::assert_near(plain.separation(&probe).distance(), padded.separation(&probe).distance());
    });
}

#[test]
fn a_polygon_on_one_line_acts_as_a_segment() {
    let (flat, probe) = (polygon(&[[1.0, 1.0], [3.0, 3.0], [0.0, 0.0]]), disc(2.0, 1.0, 1.0));
    assert_eq!(answers(&flat, &probe, Vec2::X, 1.0), answers(&line([0.0, 0.0], [3.0, 3.0]), &probe, Vec2::X, 1.0));
}

#[test]
fn limits_stop_endless_input() {
    assert!(matches!(Shape::polygon(repeat([0.0, 0.0])), Err(Error::TooMany { limit: Shape::MAX_POLYGON_POINTS, .. })));
    assert!(matches!(
        Shape::polyline(repeat([0.0, 0.0])),
        Err(Error::TooMany { limit: Shape::MAX_POLYLINE_POINTS, .. })
    ));
    let part = (Shape::polyline((0..1000).map(|i| [i as f32, 0.0])).unwrap(), Pose::IDENTITY);
    assert!(matches!(Shape::compound(repeat(part)), Err(Error::TooMany { limit: Shape::MAX_COMPOUND_CORNERS, .. })));
}

pub fn nested(depth: usize) -> Result<Shape, Error> {
    (0..depth).try_fold(Shape::circle(1.0)?, |shape, _| Shape::compound([(shape, at(1.0, 0.0))]))
}

#[test]
fn compounds_nest_up_to_the_limit() {
    let deepest = Thing(nested(Shape::MAX_COMPOUND_DEPTH).unwrap(), Pose::IDENTITY);
    assert_eq!(deepest.ray([0.0, 0.0], Vec2::X).unwrap().distance(), 7.0);
    assert!(matches!(nested(Shape::MAX_COMPOUND_DEPTH + 1), Err(Error::TooDeep { .. })));
}

#[test]
fn a_view_gives_back_the_points_as_they_were_given() {
    let points = [[0.0, 0.0], [0.0, 4.0], [0.0, 4.0], [4.0, 0.0], [0.0, 0.0]].map(Vec2::from);
    assert_eq!(Shape::polygon(points).unwrap().view(), ShapeView::Polygon { points: &points });
    assert_ne!(Shape::polygon(points), Shape::polyline(points));
}
