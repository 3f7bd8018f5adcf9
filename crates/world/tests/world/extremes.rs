//! Inputs that make a careless broad phase quadratic, or exhaust its memory.

use jostle::internal::measure;
use jostle::{Body, Error, Ray, Shape, World};

use crate::support::{assert_linear, circle, rect, worlds};

/// Returns how many contacts the bodies have, which both broad phases must agree on, step after step.
///
/// No step may do more than a fixed amount of work for each body and contact.
fn contacts(count: u32, body: impl Fn(u32) -> Body) -> usize {
    let counts = worlds().map(|mut world| {
        let ids: Vec<_> = (0..count).map(|at| world.insert(body(at)).unwrap()).collect();
        let mut first = None;
        for step in 0..6 {
            // By now the bodies are still, and some wake to probe the rest.
            if step == 5 {
                ids.iter().step_by(7).for_each(|&id| world.set_tag(id, 1).unwrap());
            }
            let work = measure(|| _ = world.step(0.0).unwrap());
            let frame = world.frame();
            assert_linear(work, count as usize + frame.contacts().len());
            assert_eq!(frame.contacts().len(), *first.get_or_insert(frame.contacts().len()));
            assert!(step == 0 || frame.began().len() + frame.ended().len() == 0);
        }
        world.validate();
        first.unwrap()
    });
    assert_eq!(counts[0], counts[1]);
    counts[0]
}

fn spread(at: u32) -> Body {
    circle((at % 400) as f32 * 3.0, (at / 400) as f32 * 3.0, 1.0)
}

#[test]
fn bodies_at_one_point_all_meet() {
    assert_eq!(contacts(700, |_| circle(3.0, 4.0, 1.0)), 700 * 699 / 2);
}

#[test]
fn far_too_many_bodies_at_one_point_are_refused() {
    for mut world in worlds() {
        world.set_max_pairs(1 << 18);
        (0..200_000).for_each(|_| _ = world.insert(circle(0.0, 0.0, 1.0)).unwrap());
        let work = measure(|| assert!(matches!(world.step(0.0), Err(Error::TooManyPairs { .. }))));
        assert_linear(work, 200_000 + (1 << 18));
    }
}

/// The points lie within the boxes' margins, and no pair that counts has overlapping bounds.
#[test]
fn a_flood_of_near_pairs_is_refused_too() {
    for mut world in worlds() {
        world.set_max_pairs(0);
        let mut add = |count: usize| {
            for _ in 0..count {
                world.insert(rect(0.0, 0.0, 16.0, 16.0).dynamic(1.0).with_group(1)).unwrap();
                world.insert(Body::new(Shape::point()).at([8.5, 0.0]).fixed()).unwrap();
            }
            world.step(0.0).map(|frame| frame.contacts().len())
        };
        assert_eq!(add(100), Ok(0));
        assert!(matches!(add(20_000), Err(Error::TooManyPairs { .. })));
    }
}

#[test]
fn pairs_that_do_not_count_cost_nothing() {
    let crowd = |at, member| if at == 0 { circle(0.0, 0.0, 1.0) } else { circle(0.0, 0.0, 1.0).with_layers(member, 1) };
    assert_eq!(contacts(100_001, |at| crowd(at, 2)), 100_000);
    assert_eq!(contacts(100_001, |at| crowd(at, 2 << (at % 63))), 100_000);
    assert_eq!(
        contacts(100_001, |at| if at == 0 { circle(0.0, 0.0, 1.0) } else { circle(0.0, 0.0, 1.0).fixed() }),
        100_000
    );
}

#[test]
fn a_crowd_of_one_group_costs_nothing() {
    assert_eq!(contacts(100_001, |at| circle(0.0, 0.0, 1.0).with_group(at.min(1))), 100_000);
}

#[test]
fn every_body_may_have_its_own_mask() {
    assert_eq!(contacts(100_000, |at| spread(at / 2).with_layers(1, u64::from(at) << 1 | 1)), 50_000);
}

#[test]
fn points_have_no_size_to_choose_cells_by() {
    assert_eq!(contacts(100_000, |at| Body::new(Shape::point()).at(spread(at).position())), 0);
    assert_eq!(contacts(100_000, |at| Body::new(Shape::point()).at([0.0, at as f32 * 1e-3])), 0);
}

#[test]
fn long_planks_cost_no_more_than_short_ones() {
    assert_eq!(contacts(20_000, |at| rect((at * 7919 % 1000) as f32, at as f32 * 2.0, 200_000.0, 1.0)), 0);
    assert_eq!(contacts(20_000, |at| rect(at as f32 * 2.0, 0.0, 1.0, 200_000.0)), 0);
    let either_way =
        |at: u32| if at.is_multiple_of(2) { rect(-2e5, at as f32, 2e5, 1.0) } else { rect(at as f32, 0.0, 1.0, 2e5) };
    assert_eq!(contacts(40_000, either_way), 0);
}

#[test]
fn far_bodies_break_nothing() {
    let body =
        |at: u32| [circle(1.0, 0.0, 1.0), circle(1e9, 0.0, 1.0), circle(-1e9, 1e9, 1.0)].get(at as usize).cloned();
    assert_eq!(contacts(4, |at| body(at).unwrap_or(spread(0))), 1);
    assert_eq!(contacts(10_000, |at| body(at).unwrap_or_else(|| spread(at - 3))), 1);
}

#[test]
fn a_huge_shape_adds_only_its_contacts() {
    assert_eq!(contacts(10_001, |at| if at == 5_000 { rect(0.0, 0.0, 1e9, 1e9) } else { spread(at) }), 10_000);
}

#[test]
fn dust_among_boulders_is_not_quadratic() {
    let body = |at: u32| {
        let scale = if at.is_multiple_of(2) { 1e4 } else { -1e-4 };
        circle((spread(at).position().x + 3.0) * scale, spread(at).position().y * scale, scale.abs())
    };
    assert_eq!(contacts(100_000, body), 0);
}

#[test]
fn a_query_costs_what_it_passes_even_straight_after_an_edit() {
    let mut world = World::new();
    let ids: Vec<_> = (0..100_000).map(|at| world.insert(spread(at)).unwrap()).collect();
    assert_eq!(world.query().at_point([0.0, 0.0]).len(), 1);
    for (at, &id) in (0..).zip(&ids).step_by(997) {
        let position = spread(at).position() + 0.25;
        let work = measure(|| {
            world.set_position(id, position).unwrap();
            assert!(world.query().at_point(position).eq([id]));
            assert_eq!(world.query().nearest(position, 1).next().unwrap().body(), id);
            assert_eq!(world.query().ray(Ray::new(position, [1.0, 0.3]).unwrap()).unwrap().body(), id);
        });
        // The tree has about 25,000 nodes on 7 levels.
        assert!((3..=64).contains(&work.nodes_visited) && (3..=16).contains(&work.parts_tested), "{work:?}");
    }
}
