//! Shapes that are made from points or from other shapes, and the numbers of their parts.

use jostle_narrow::internal::{distance_to_point, is_convex};
use jostle_narrow::{Error, Pose, Shape, ShapeView, Tiles, Vec2};

use crate::kit::{Thing, at, disc, rounds};

#[test]
fn a_hull_is_convex_holds_every_point_and_has_no_other_corners() {
    rounds(81, 600, |dice| {
        let points: Vec<Vec2> = (0..3 + dice.below(4) * dice.below(12)).map(|_| dice.vector(2.0)).collect();
        let hull = Shape::convex_hull(points.iter().copied()).unwrap();
        let ShapeView::Polygon { points: corners } = hull.view() else { panic!("{hull:?}") };
        assert!(is_convex(&hull) && corners.iter().all(|corner| points.contains(corner)), "{points:?}");
        assert!(points.iter().all(|&point| distance_to_point(&hull, Pose::IDENTITY, point) < 1e-12), "{points:?}");
    });
    assert_eq!(Shape::convex_hull([[1.0, 2.0]; 5]), Shape::polygon([[1.0, 2.0]; 3]));
    assert!(matches!(Shape::convex_hull([[1.0, 2.0]; 2]), Err(Error::TooFew { .. })));
    assert!(matches!(Shape::convex_hull([[0.0, f32::NAN]; 3]), Err(Error::InvalidCorner { index: 0, .. })));
}

fn has_curves(shape: &Shape) -> bool {
    match shape.view() {
        ShapeView::Circle { radius } | ShapeView::Capsule { radius, .. } => radius > 0.0,
        ShapeView::Compound { parts } => parts.iter().any(|(part, _)| has_curves(part)),
        _ => false,
    }
}

#[test]
fn a_scaled_shape_is_met_where_the_scaled_ray_meets_it() {
    let mut hits = 0;
    rounds(82, 3000, |dice| {
        dice.on_grid = false;
        let shape = Shape::compound([(dice.shape(), dice.pose(2.0)), (dice.shape(), dice.pose(2.0))]).unwrap();
        let factors = Vec2::from([(); 2].map(|()| [-3.0, -0.5, 0.5, 3.0][dice.below(4)]));
        let scaled = shape.scaled(factors);
        if has_curves(&shape) && factors.x.abs() != factors.y.abs() {
            return assert!(matches!(scaled, Err(Error::InvalidScale { .. })), "{shape:?}");
        }
        let [from, to] = [dice.vector(9.0), dice.vector(3.0)];
        let hit = Thing(shape.clone(), Pose::IDENTITY).ray_between(from, to);
        let scaled_hit = Thing(scaled.unwrap(), Pose::IDENTITY).ray_between(from * factors, to * factors);
        assert_eq!(hit.is_some(), scaled_hit.is_some(), "{shape:?} by {factors}");
        if let Some((hit, scaled_hit)) = hit.zip(scaled_hit) {
            assert!((hit.point() * factors).distance(scaled_hit.point()) < 2e-3, "{shape:?} by {factors}");
            assert!(hit.started_inside() || hit.part() == scaled_hit.part());
            hits += 1;
        }
    });
    assert!(hits > 500, "{hits}");
    assert!(matches!(Shape::point().scaled([1.0, f32::NAN]), Err(Error::InvalidScale { .. })));
    assert!(matches!(Shape::rect([2.0, 2.0]).unwrap().scaled([1e9, 1.0]), Err(Error::InvalidSize { .. })));
}

#[test]
fn a_scaled_grid_keeps_its_cells() {
    let grid = |size: [f32; 2]| {
        let mut tiles = Tiles::new(size, [4, 4], [Shape::rect(size).unwrap()]).unwrap();
        tiles.set([2, 3], Some(0)).unwrap();
        Shape::tiles(tiles)
    };
    assert_eq!(grid([1.0, 2.0]).scaled([3.0, 0.5]), Ok(grid([3.0, 1.0])));
    assert!(matches!(grid([1.0, 2.0]).scaled([-1.0, 1.0]), Err(Error::InvalidScale { .. })));
}

#[test]
fn parts_are_numbered_as_they_were_given() {
    let stairs = Shape::polyline([[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0]]).unwrap();
    let cup = Shape::polygon([[0.0, -1.0], [3.0, -1.0], [3.0, 0.0], [1.5, -0.5], [0.0, 0.0]]).unwrap();
    let inner = Shape::compound([(cup.clone(), at(0.0, 0.0)), (stairs.clone(), at(3.0, 0.0))]).unwrap();
    let outer = Shape::compound([(cup.clone(), at(0.0, 0.0)), (inner, at(3.0, 0.0)), (stairs.clone(), at(9.0, 0.0))]);
    let cases: [(_, &[u32]); 3] =
        [(stairs, &[0, 2, 3]), (cup, &[0; 3]), (outer.unwrap(), &[0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2])];
    for (shape, numbers) in cases {
        let ground = Thing(shape, Pose::IDENTITY);
        for (x, &number) in (0..).map(|nth| nth as f32 + 0.5).zip(numbers) {
            let hit = ground.ray([x, 5.0], [0.0, -1.0]).unwrap();
            let sunk = disc(x, hit.point().y, 0.1);
            let casts = [Some(hit), disc(x, 5.0, 0.1).cast([0.0, -9.0], &ground), sunk.cast([1.0, 0.0], &ground)];
            assert_eq!(casts.map(|hit| hit.unwrap().part()), [number; 3]);
            assert_eq!(ground.contact(&sunk).unwrap().parts(), [number, 0]);
            assert_eq!(sunk.contact(&ground).unwrap().parts(), [0, number]);
        }
    }
}

#[test]
fn a_sliver_of_a_hull_can_be_scaled() {
    rounds(83, 600, |dice| {
        let start = dice.vector(2.0) * 1000.0;
        let points: Vec<Vec2> = (0..12).map(|_| start + Vec2::new(0.7, 0.3) * (dice.below(999) as f32 / 7.0)).collect();
        let hull = Shape::convex_hull(points.iter().copied()).unwrap();
        let factors = Vec2::new(0.3, -1.7);
        let scaled = hull.scaled(factors).unwrap();
        assert!(points.iter().all(|&point| distance_to_point(&scaled, Pose::IDENTITY, point * factors) < 1e-3));
    });
}
