//! What must hold for every pair of shapes, on seeded random ones.

use jostle_narrow::internal::{covers_point, distance_to_point, local_bounds};
use jostle_narrow::{self as narrow, Pose, Ray, Shape, Vec2};

use crate::kit::{Dice, Thing, at, block, disc, rounds};
use crate::slow;

/// 16 ulps of the size of a scene made by `Dice`.
pub const ROUNDING: f64 = 16.0 * 16.0 * f32::EPSILON as f64;

fn is_unit(normal: Vec2) -> bool {
    (normal.length() - 1.0).abs() < 1e-6
}

/// Holds the four pair tests against each other and against the slow geometry.
pub fn check_pair(a: &Thing, b: &Thing, rounding: f64) {
    let (contact, manifold, separation, gap) = (a.contact(b), a.manifold(b), a.separation(b), slow::gap(a, b));
    let scene = || format!("{a:?}\n{b:?}\n{contact:?}\n{manifold:?}\n{separation:?}\nslow gap {gap}");
    let verdicts = [narrow::overlaps(&a.0, a.1, &b.0, b.1), manifold.is_some(), separation.distance() < 0.0];
    assert_eq!(verdicts, [contact.is_some(); 3], "{}", scene());
    assert!((f64::from(separation.distance()).max(0.0) - gap.max(0.0)).abs() <= rounding, "{}", scene());
    assert!(f64::from(separation.distance()) <= gap + rounding && is_unit(separation.normal()), "{}", scene());
    let [on_a, on_b] = separation.points();
    let miss = on_a + separation.normal() * separation.distance() - on_b;
    assert!(f64::from(miss.length()) <= rounding, "{}", scene());
    assert!(slow::to_point(a, on_a) <= rounding && slow::to_point(b, on_b) <= rounding, "{}", scene());

    let Some((contact, manifold)) = contact.zip(manifold) else { return };
    assert!(contact.depth() > 0.0 && is_unit(contact.normal()), "{}", scene());
    assert_eq!((manifold.depth(), manifold.normal()), (contact.depth(), contact.normal()), "{}", scene());
    assert_eq!((-separation.distance(), separation.normal()), (contact.depth(), contact.normal()), "{}", scene());
    assert!(manifold.points().iter().all(|point| 0.0 < point.depth() && point.depth() <= contact.depth()));
    for point in manifold.points().iter().map(|point| point.point()).chain([contact.point()]) {
        assert!(slow::to_point(a, point).max(slow::to_point(b, point)) <= rounding, "{point} in {}", scene());
    }
}

#[test]
fn every_pair_agrees_with_the_slow_geometry() {
    rounds(1, 15_000, |dice| check_pair(&dice.thing(), &dice.thing(), ROUNDING));
}

#[test]
fn a_convex_contact_is_the_shortest_way_out() {
    rounds(2, 20_000, |dice| {
        let pick = if dice.below(2) == 0 { Dice::basic } else { Dice::convex };
        let a = Thing(pick(dice), dice.pose(2.0));
        let b = Thing(
            pick(dice),
            if dice.below(4) == 0 { Pose::new(dice.vector(2.0), a.1.angle()) } else { dice.pose(2.0) },
        );
        check_pair(&a, &b, ROUNDING);
        let Some(contact) = a.contact(&b) else { return assert!(slow::depth(&a, &b) <= ROUNDING, "{a:?} {b:?}") };
        for depth in [slow::depth(&a, &b), slow::depth_along(&a, &b, slow::wide(contact.normal()))] {
            assert!((depth - f64::from(contact.depth())).abs() <= ROUNDING, "{a:?} {b:?} {contact:?} {depth}");
        }
    });
}

#[test]
fn nearly_tied_faces_give_points_along_the_normal() {
    let rect = |size: [f32; 2], at: [f32; 2], angle: f32| Thing(Shape::rect(size).unwrap(), Pose::new(at, angle));
    let a = rect([2.7289245, 5.8621507], [-0.2963848, -0.22345114], -9.444992e-6);
    check_pair(&a, &rect([5.6831713, 5.695939], [-0.4507265, -0.31744146], std::f32::consts::FRAC_PI_2), ROUNDING);
}

#[test]
fn a_speck_within_rounding_of_a_sliver_gets_one_verdict() {
    let speck = disc(2.3770744e-12, 4.3312243e-11, 1e-20);
    let sliver = Shape::polygon([[2.3032385e-33, 5e8], [0.0, -1.0], [4.347484e-33, -1.0]]).unwrap();
    let sliver = Thing(sliver, Pose::new([-1e-20, 0.0], 7291831.5));
    assert_eq!(speck.separation(&sliver).distance() < 0.0, speck.contact(&sliver).is_some());
}

#[test]
fn swapping_the_shapes_keeps_the_verdict_and_the_distance() {
    rounds(3, 15_000, |dice| {
        let (a, b) = (dice.thing(), dice.thing());
        let (forth, back) = (a.separation(&b).distance(), b.separation(&a).distance());
        assert!(
            (forth < 0.0) == (back < 0.0) && f64::from(forth - back).abs() <= ROUNDING,
            "{a:?} {b:?} {forth} {back}"
        );
    });
}

#[test]
fn a_cast_stops_where_the_shapes_meet_and_not_before() {
    rounds(4, 15_000, |dice| {
        let (a, b, by) = (dice.thing().moved(dice.vector(6.0)), dice.thing(), dice.vector(12.0));
        let hit = a.cast(by, &b);
        let scene = || format!("{a:?}\nby {by}\n{b:?}\n{hit:?}");
        if hit.is_some_and(|hit| hit.started_inside()) || a.contact(&b).is_some() {
            let is_inside = hit.is_some_and(|hit| hit.started_inside() && hit.distance() == 0.0);
            return assert!(is_inside && a.contact(&b).is_some(), "{}", scene());
        }
        let free = hit.map_or(by, |hit| by.normalize_or_zero() * hit.distance());
        for step in 0..=16 {
            let depth = a.moved(free * (step as f32 / 16.0)).contact(&b).map_or(0.0, |contact| contact.depth());
            assert!(f64::from(depth) <= ROUNDING, "{}", scene());
        }
        let Some(hit) = hit else {
            // Off the grid, a path that misses does not touch either.
            return assert!(dice.on_grid || slow::gap_on_path(&a, by, &b) > 0.0, "{}", scene());
        };
        assert!(
            is_unit(hit.normal()) && hit.normal().dot(by) <= 1e-5 && hit.distance() <= by.length() * 1.000_001,
            "{}",
            scene()
        );
        assert!(slow::to_point(&b, hit.point()).abs() <= ROUNDING, "{}", scene());
        assert!(slow::to_point(&a.moved(free), hit.point()).abs() <= ROUNDING, "{}", scene());
        assert!(dice.on_grid || hit.distance() < 0.01 || slow::gap_on_path(&a, free * 0.99, &b) > 0.0, "{}", scene());
    });
}

#[test]
fn point_tests_agree_with_the_slow_geometry_and_with_rays() {
    rounds(5, 20_000, |dice| {
        let (thing, point) = (dice.thing(), dice.vector(6.0));
        let (slow, covered) = (slow::to_point(&thing, point), covers_point(&thing.0, thing.1, point));
        assert_eq!(covered, slow <= 0.0, "{thing:?} {point}");
        assert_eq!(covered, thing.ray_between(point, point).is_some(), "{thing:?} {point}");
        assert!((f64::from(distance_to_point(&thing.0, thing.1, point)) - slow.max(0.0)).abs() <= ROUNDING);
        let (to, tip) = (dice.vector(6.0), Thing(Shape::point(), Pose::new(point, 0.0)));
        let hit = thing.ray_between(point, to);
        assert_eq!(hit.is_some_and(|hit| hit.started_inside()), slow < 0.0, "{thing:?} {point} {to}");
        assert!(
            slow == 0.0 || hit.is_some() == (slow::gap_on_path(&tip, to - point, &thing) <= 0.0),
            "{thing:?} {point} {to}"
        );
        assert!(!dice.on_grid || hit == tip.cast(to - point, &thing), "{thing:?} {point} {to}");
    });
}

/// Returns every number that the tests give for a pair, with lengths divided by `unit`.
pub fn answers(a: &Thing, b: &Thing, by: Vec2, unit: f32) -> Vec<u32> {
    let mut numbers = Vec::new();
    let mut note = |length: f32, normal: Vec2, point: Vec2| {
        numbers.extend([length / unit, normal.x, normal.y, point.x / unit, point.y / unit].map(f32::to_bits));
    };
    a.contact(b).into_iter().for_each(|contact| note(contact.depth(), contact.normal(), contact.point()));
    if let Some(manifold) = a.manifold(b) {
        manifold.points().iter().for_each(|point| note(point.depth(), manifold.normal(), point.point()));
    }
    let separation = a.separation(b);
    separation.points().into_iter().for_each(|point| note(separation.distance(), separation.normal(), point));
    let hits = [a.cast(by, b), b.ray_between(a.1.position(), by)];
    hits.into_iter().flatten().for_each(|hit| note(hit.distance(), hit.normal(), hit.point()));
    numbers.extend(local_bounds(&a.0, a.1.rotation()).map(|side| (side / unit).to_bits()));
    numbers
}

#[test]
fn scaling_by_a_power_of_two_scales_every_answer_exactly() {
    rounds(6, 6_000, |dice| {
        let (a, b, by) = (dice.thing(), dice.thing(), dice.vector(9.0));
        let scale = 2f32.powi([-16, -7, 1, 11, 25][dice.below(5)]);
        let scaled = answers(&a.scaled(scale), &b.scaled(scale), by * scale, scale);
        assert_eq!(answers(&a, &b, by, 1.0), scaled, "{a:?} {b:?} {by} {scale}");
    });
}

#[test]
fn far_from_the_origin_only_points_lose_digits() {
    rounds(7, 6_000, |dice| {
        let far = Vec2::new(1_048_576.0, -524_288.0);
        let [far_a, far_b] = [dice.thing().moved(far), dice.thing().moved(far)];
        let lengths = |a: &Thing, b: &Thing, by: Vec2| {
            let hits = [a.cast(by, b), b.ray_between(a.1.position(), b.1.position())];
            let separation = a.separation(b);
            (separation.distance(), separation.normal(), hits.map(|hit| hit.map(|hit| (hit.distance(), hit.normal()))))
        };
        let by = dice.vector(9.0);
        assert_eq!(lengths(&far_a, &far_b, by), lengths(&far_a.moved(-far), &far_b.moved(-far), by));
    });
}

#[test]
fn a_tiny_shape_is_not_lost_against_a_huge_one() {
    let corners = [[-5e8, -1e9], [5e8, -1e9], [5e8, 0.0], [-5e8, 0.0]];
    let grounds = [Thing(Shape::rect([1e9, 1e9]).unwrap(), at(0.0, -5e8)), crate::kit::polygon(&corners)];
    let size = 1.0 / 1024.0;
    for ground in &grounds {
        let capsule = Thing(Shape::capsule([-size, 0.0], [size, 0.0], size).unwrap(), at(0.0, 0.0));
        for tiny in [disc(0.0, 0.0, size), block([-size, size], [-size, size]), capsule] {
            let raised = |height: f32| tiny.moved(Vec2::new(3.0, height * size));
            assert_eq!((ground.contact(&raised(1.0)), raised(1.5).contact(ground)), (None, None));
            let contact = ground.contact(&raised(0.5)).unwrap();
            assert_eq!((contact.depth(), contact.normal()), (size / 2.0, Vec2::Y));
            for point in [contact.point(), raised(0.5).contact(ground).unwrap().point()] {
                assert!(point.y <= 0.0 && slow::to_point(&raised(0.5), point) <= 1e-6, "{tiny:?} {point}");
            }
            assert_eq!(raised(3.0).cast([0.0, -1.0], ground).unwrap().distance(), 2.0 * size);
        }
    }
    rounds(8, 6_000, |dice| {
        let (huge, tiny) = (dice.thing(), dice.thing().scaled(1.0 / 65_536.0));
        let tiny = tiny.moved(huge.separation(&tiny).points()[0]);
        check_pair(&huge, &tiny, ROUNDING);
        check_pair(&tiny, &huge, ROUNDING);
    });
}

/// Returns the box that the world would keep.
fn padded_box(Thing(shape, pose): &Thing) -> [Vec2; 2] {
    let [min_x, min_y, max_x, max_y] = local_bounds(shape, pose.rotation());
    [pose.position() + Vec2::new(min_x, min_y), pose.position() + Vec2::new(max_x, max_y)]
}

#[test]
fn shapes_that_barely_overlap_have_boxes_that_meet() {
    let mut contacts = 0;
    rounds(9, 20_000, |dice| {
        let (a, b) = (dice.thing(), dice.thing().scaled([1.0, 1e-3, 1e4][dice.below(3)]));
        let ([bounds_a, bounds_b], axis) = ([&a, &b].map(|thing| thing.0.bounds(thing.1).unwrap()), dice.below(2));
        // Puts the extreme points together, where a box has least to spare.
        let mut away = Vec2::ZERO;
        away[axis] = bounds_a.max()[axis] - bounds_b.min()[axis];
        let b = b.moved(away);
        let [on_a, on_b] = a.separation(&b).points();
        let b = b.moved((on_a - on_b) + dice.vector(1e-6));
        if a.contact(&b).or(b.contact(&a)).is_some() {
            let ([min_a, max_a], [min_b, max_b]) = (padded_box(&a), padded_box(&b));
            assert!(min_a.cmple(max_b).all() && min_b.cmple(max_a).all(), "{a:?} {b:?}");
            contacts += 1;
        }
    });
    assert!(contacts > 3_000);
}

#[test]
fn bounds_are_tight_and_reach_holds_them() {
    rounds(10, 10_000, |dice| {
        let thing = Thing(dice.shape(), dice.pose(0.001));
        let (bounds, [min, max]) = (thing.0.bounds(thing.1).unwrap(), padded_box(&thing));
        for (axis, direction) in [[1.0, 0.0], [0.0, 1.0]].into_iter().enumerate() {
            let origin = disc(0.0, 0.0, 0.0);
            let (low, high) =
                (-slow::depth_along(&origin, &thing, direction), slow::depth_along(&thing, &origin, direction));
            let spare = [low - f64::from(bounds.min()[axis]), f64::from(bounds.max()[axis]) - high];
            assert!(spare.iter().all(|spare| (-1e-12..ROUNDING).contains(spare)), "{thing:?}");
            assert!(min[axis] <= low as f32 && high as f32 <= max[axis], "{thing:?}");
        }
    });
}

#[test]
fn the_classic_tests_give_the_verdict_of_overlaps() {
    rounds(11, 20_000, |dice| {
        let ([a, b], [radius_a, radius_b]) = ([dice.pose(3.0), dice.pose(3.0)], [0; 2].map(|_| dice.between(0.0, 3.0)));
        let ([size_a, size_b], [at_a, at_b]) =
            ([0; 2].map(|_| dice.vector(6.0).abs()), [a, b].map(|pose| pose.position()));
        let rect = |size: Vec2, at: Vec2, angle: f32| Thing(Shape::rect(size).unwrap(), Pose::new(at, angle));
        let (round, point, flat) = (disc(at_b.x, at_b.y, radius_b), disc(at_b.x, at_b.y, 0.0), rect(size_a, at_a, 0.0));
        let turned = rect(size_a, at_a, a.angle());
        for (verdict, first, second) in [
            (narrow::point_in_rect(at_b, at_a, size_a), &flat, &point),
            (narrow::circle_circle(at_a, radius_a, at_b, radius_b), &disc(at_a.x, at_a.y, radius_a), &round),
            (narrow::rect_rect(at_a, size_a, at_b, size_b), &flat, &rect(size_b, at_b, 0.0)),
            (narrow::rect_circle(at_a, size_a, at_b, radius_b), &flat, &round),
            (narrow::point_in_rotated_rect(at_b, at_a, size_a, a.angle()), &turned, &point),
            (narrow::rotated_rect_circle(at_a, size_a, a.angle(), at_b, radius_b), &turned, &round),
            (
                narrow::rotated_rect_rect(at_a, size_a, a.angle(), at_b, size_b, b.angle()),
                &turned,
                &rect(size_b, at_b, b.angle()),
            ),
        ] {
            assert_eq!(verdict, first.contact(second).is_some(), "{first:?} {second:?}");
        }
    });
}

fn wild(dice: &mut Dice) -> f32 {
    let edges = [0.0, 1.0, 1e9, 5e8, 1e-20, 1e-38, 1e-45, 3e-6, f32::MAX, f32::INFINITY, f32::NAN];
    match dice.below(12) {
        0 => f32::from_bits(dice.bits()),
        1 => edges[dice.below(11)],
        2..6 => edges[dice.below(8)] * [1.0, -1.0][dice.below(2)],
        6..9 => f32::from_bits(dice.bits() % 1e9f32.to_bits()),
        _ => dice.between(-3.0, 3.0),
    }
}

fn wild_vector(dice: &mut Dice) -> Vec2 {
    Vec2::new(wild(dice), wild(dice))
}

fn wild_thing(dice: &mut Dice) -> Thing {
    loop {
        let shape = match dice.below(9) {
            0 => Shape::circle(wild(dice)),
            1 | 2 => Shape::rect(wild_vector(dice)),
            3 => Shape::capsule(wild_vector(dice), wild_vector(dice), wild(dice)),
            4 => Shape::segment(wild_vector(dice), wild_vector(dice)),
            5 | 6 => Shape::polygon((0..dice.below(8)).map(|_| wild_vector(dice))),
            7 => Shape::polyline((0..dice.below(6)).map(|_| wild_vector(dice))),
            _ => Shape::compound((0..dice.below(4)).map(|_| wild_thing(dice)).map(|Thing(shape, pose)| (shape, pose))),
        };
        if let Ok(shape) = shape {
            return Thing(shape, Pose::new(wild_vector(dice), wild(dice)));
        }
    }
}

#[test]
fn any_floats_give_a_sound_answer_or_none() {
    rounds(12, 40_000, |dice| {
        let (a, b, by) = (wild_thing(dice), wild_thing(dice), wild_vector(dice));
        let (contact, manifold, cast) = (a.contact(&b), a.manifold(&b), a.cast(by, &b));
        let separation = narrow::separation(&a.0, a.1, &b.0, b.1);
        let rays = [Ray::new(a.1.position(), by), Ray::between(a.1.position(), by)];
        let rays = rays.map(|ray| narrow::cast_ray(&b.0, b.1, ray.ok()?));
        let scene = || format!("{a:?}\n{b:?}\nby {by}\n{contact:?}\n{manifold:?}\n{separation:?}\n{cast:?}\n{rays:?}");
        if !(a.1.is_finite() && b.1.is_finite()) {
            assert!(b.1.is_finite() || rays == [None; 2], "{}", scene());
            return assert!((contact, manifold, separation, cast) == (None, None, None, None), "{}", scene());
        }
        let separation = separation.unwrap();
        assert!(is_unit(separation.normal()) && (separation.distance() < 0.0) == contact.is_some(), "{}", scene());
        assert_eq!(narrow::overlaps(&a.0, a.1, &b.0, b.1), contact.is_some(), "{}", scene());
        assert!(manifold.is_some() == contact.is_some() && (by.is_finite() || cast.is_none()), "{}", scene());
        if let Some((contact, manifold)) = contact.zip(manifold) {
            assert!(contact.depth() > 0.0 && is_unit(contact.normal()) && contact.point().is_finite(), "{}", scene());
            assert!(manifold.points().iter().all(|point| point.point().is_finite()), "{}", scene());
            let ([min_a, max_a], [min_b, max_b]) = (padded_box(&a), padded_box(&b));
            assert!(min_a.cmple(max_b).all() && min_b.cmple(max_a).all(), "{}", scene());
        }
        for hit in rays.into_iter().chain([cast]).flatten() {
            assert!(hit.distance() >= 0.0 && is_unit(hit.normal()) && !hit.point().is_nan(), "{}", scene());
        }
    });
}
