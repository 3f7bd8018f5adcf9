use std::f32::consts::TAU;

use glam::Vec2;
use jostle_narrow::internal::{distance_to_point, only_part, part_manifold};
use jostle_narrow::{self as narrow, Shape};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::manifolds::PairPoint;
use super::*;
use crate::base::simd::vector_widths;
use crate::base::slot_of;
use crate::bodies::Body;

/// 16 ulps of the size of a heap.
const ROUNDING: f32 = 16.0 * 8.0 * f32::EPSILON;

/// Returns a heap of every form, and all its pairs in no order. On the grid, exact touches and ties are common.
fn heap(seed: u64, on_grid: bool) -> (Bodies, Vec<[Slot; 2]>) {
    let random = &mut Pcg64::seed_from_u64(seed);
    let snap = |value: f32| if on_grid { (value * 2.0).round() / 2.0 } else { value };
    let mut bodies = Bodies::default();
    let mut slots = Vec::new();
    for _ in 0..120 {
        let [size, end, position] =
            [(); 3].map(|()| Vec2::from([(); 2].map(|()| snap(random.random_range(-2.0..2.0)))));
        let count = random.random_range(3..=9);
        let corners = (0..count).map(|at| {
            let corner = Vec2::from_angle((at as f32 + random.random_range(0.0..0.8)) * TAU / count as f32) * size;
            corner.to_array().map(snap)
        });
        let polygon = Shape::polygon(corners);
        let shape = match random.random_range(0..9) {
            0 => Shape::circle(size.x.abs()),
            1 => Shape::rect(size.abs()),
            2 | 3 => Shape::capsule(size, end, snap(random.random_range(0.0..1.0))),
            4 => Shape::segment(size, end),
            _ => polygon,
        };
        let angle = if on_grid { 0.0 } else { [0.0, 1e-6, random.random_range(-4.0..4.0)][random.random_range(0..3)] };
        let body = Body::new(shape.unwrap_or(Shape::point())).at(position * 2.0).with_angle(angle);
        slots.push(slot_of(bodies.insert(body).unwrap()));
    }
    let mut pairs: Vec<_> = slots.iter().flat_map(|&a| slots.iter().map(move |&b| [a, b])).collect();
    pairs.shuffle(random);
    (bodies, pairs)
}

fn heaps() -> impl Iterator<Item = (Bodies, Vec<[Slot; 2]>)> {
    let factor = std::env::var("JOSTLE_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    (0..6 * factor).map(|seed| heap(seed, seed % 2 == 0))
}

#[test]
fn a_lane_gives_the_bits_of_a_lone_contact_whatever_its_neighbors() {
    for (bodies, pairs) in heaps() {
        let lone = pairs.iter().filter_map(|&[a, b]| {
            let contact = narrow::contact(bodies.shape(a), bodies.pose(a), bodies.shape(b), bodies.pose(b))?;
            let (normal, point) = (contact.normal(), contact.point());
            Some(([a, b], [normal.x, normal.y, point.x, point.y].map(f32::to_bits), contact.depth().to_bits()))
        });
        let lone: Vec<_> = lone.collect();
        assert!(lone.len() > 1_000);
        let (a, b): (Vec<_>, Vec<_>) = pairs.iter().map(|&[a, b]| (a, b)).unzip();
        for width in vector_widths() {
            let mut list = ContactList::default();
            test_pairs(width, &bodies, [&a, &b], &mut list);
            assert_eq!(list.len, lone.len());
            for (at, expected) in lone.iter().enumerate() {
                let found = (list.slots[at], list.spots[at].map(f32::to_bits), list.depths[at].to_bits());
                assert_eq!(&found, expected, "{:?}", expected.0.map(|slot| (bodies.shape(slot), bodies.pose(slot))));
            }
        }
    }
}

fn manifolds_of(width: VectorWidth, bodies: &Bodies, pairs: &[[Slot; 2]], margin: f32) -> Vec<PairManifold> {
    let mut found = Vec::new();
    manifolds(width, bodies, pairs, &vec![margin; pairs.len()], &mut found);
    found
}

fn points(manifold: &PairManifold) -> &[PairPoint] {
    &manifold.points[..manifold.count.into()]
}

fn bits(manifold: &PairManifold) -> Vec<([u32; 5], u8)> {
    let normal = manifold.normal;
    let numbers = |point: &PairPoint| [normal.x, normal.y, point.anchor.x, point.anchor.y, point.separation];
    points(manifold).iter().map(|point| (numbers(point).map(f32::to_bits), point.id)).collect()
}

#[test]
fn a_manifold_depends_on_no_width_and_no_neighbor() {
    for (bodies, mut pairs) in heaps() {
        let expected = manifolds_of(VectorWidth::default(), &bodies, &pairs, 0.25);
        pairs.reverse();
        pairs.pop();
        for width in vector_widths() {
            for (found, expected) in manifolds_of(width, &bodies, &pairs, 0.25).iter().zip(expected.iter().rev()) {
                assert_eq!(bits(found), bits(expected), "{found:?} {expected:?}");
            }
        }
    }
}

#[test]
fn a_manifold_has_the_exact_distance_and_points_between_the_surfaces() {
    const MARGIN: f32 = 0.25;
    let mut two_points = 0;
    for (bodies, pairs) in heaps() {
        for (&[a, b], found) in pairs.iter().zip(manifolds_of(VectorWidth::default(), &bodies, &pairs, MARGIN)) {
            let placed = [a, b].map(|slot| (bodies.shape(slot), bodies.pose(slot)));
            if !(has_manifold(&bodies, a) && has_manifold(&bodies, b)) {
                assert_eq!(found.count, 0);
                continue;
            }
            let [part_a, part_b] = placed.map(|(shape, pose)| only_part(shape, pose).unwrap());
            let exact = part_manifold(&part_a, &part_b, f32::INFINITY).unwrap();
            let least = points(&found).iter().map(|point| point.separation).fold(MARGIN, f32::min);
            assert!((least - MARGIN.min(-exact.depth())).abs() <= ROUNDING, "{placed:?} {found:?} {exact:?}");
            for point in points(&found) {
                assert!(
                    point.separation < MARGIN && (found.normal.length() - 1.0).abs() < 1e-6,
                    "{placed:?} {found:?}"
                );
                for ((shape, pose), side) in placed.into_iter().zip([-0.5, 0.5]) {
                    let on_surface = bodies.position(a) + point.anchor + found.normal * (side * point.separation);
                    // A rounded shape's second point is a radius along the normal from its core, and so inside it.
                    assert!(distance_to_point(shape, pose, on_surface) <= ROUNDING, "{placed:?} {found:?}");
                }
            }
            two_points += usize::from(found.count == 2);
        }
    }
    assert!(two_points > 1_000, "{two_points}");
}

#[test]
fn a_rocking_box_keeps_its_two_ids_whichever_face_is_the_reference() {
    let mut bodies = Bodies::default();
    let square = Body::new(Shape::rect([2.0, 2.0]).unwrap());
    let pair = [[0.0, 0.0], [0.5, 1.99]].map(|at| slot_of(bodies.insert(square.clone().at(at)).unwrap()));
    let mut seen = Vec::new();
    for angle in [-0.004, 0.0, 0.004] {
        bodies.set_angle(pair[1], angle);
        let found = manifolds_of(VectorWidth::default(), &bodies, &[pair], 0.1)[0];
        seen.push((
            found.normal.x != 0.0,
            points(&found).iter().map(|point| (point.id, point.anchor.x > 0.0)).collect::<Vec<_>>(),
        ));
    }
    assert!(seen[0].0 != seen[2].0 && seen[0].1.len() == 2 && seen[0].1[0].0 != seen[0].1[1].0, "{seen:?}");
    assert!(seen.iter().all(|(_, ids)| *ids == seen[0].1), "{seen:?}");
}
