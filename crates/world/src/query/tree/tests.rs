use glam::Vec4;

use super::{Beam, padded};
use crate::filter::Filter;
use crate::query::Tier;
use crate::{Body, Shape, World};

/// Counts the bodies that each kind of search visits for a bullet along the x axis.
fn visits(world: &World, member: u64, mask: u64) -> [usize; 2] {
    let (tree, beam) = (&world.bodies.tree(Tier::Free).tree, Beam::by(padded(Vec4::ZERO), [1e6, 0.0]));
    let wanted = |other: &Filter| Filter { member, mask, ..Filter::DEFAULT }.meets(other);
    let (mut counts, mut limit) = ([0; 2], f32::INFINITY);
    tree.each(&beam, &wanted, &mut |slots| counts[0] += slots.len());
    tree.nearest_first(&beam, &wanted, &mut limit, &mut |_, _| counts[1] += 1);
    counts
}

#[test]
fn a_search_visits_nothing_among_64_layer_values_that_each_exclude_it() {
    // Half fail by their member and half by their mask, so a union of the two kinds would pass.
    let layers = |at: usize| [(2, 8 << (at % 64 / 2)), (4 << (at % 64 / 2), 1)][at % 2];
    for spacing in [0.0, 1e-3, 3.0] {
        let mut world = World::new();
        let body = |at: usize| Body::new(Shape::circle(1.0).unwrap()).at([5.0 + at as f32 * spacing, 0.0]);
        // The first batch is built into a tree, and the second is inserted into it.
        for batch in [0..4000, 4000..4200] {
            batch.for_each(|at| _ = world.insert(body(at).with_layers(layers(at).0, layers(at).1)).unwrap());
            assert_eq!(visits(&world, 1, 2), [0; 2], "{spacing}");
            assert_eq!(visits(&world, u64::MAX, u64::MAX), [world.len(); 2]);
        }
    }
}

#[test]
fn a_search_finds_bodies_of_any_number_of_layer_values() {
    let mut world = World::new();
    for at in 0..1000 {
        let (member, mask) = (1 << (at % 50), 1 << (at / 50));
        world.insert(Body::new(Shape::point()).at([1.0 + at as f32, 0.0]).with_layers(member, mask)).unwrap();
        assert!(visits(&world, mask, member).iter().all(|&count| count > 0), "{at}");
    }
    for at in 0..1000 {
        assert!(visits(&world, 1 << (at / 50), 1 << (at % 50)).iter().all(|&count| count > 0), "{at}");
    }
}
