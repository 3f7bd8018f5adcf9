//! `pairs_within`, held against a double loop over `narrow::separation`.

use jostle::internal::measure;
use jostle::{Body, BodyId, BodyRef, Error, Joint, Neighbors, Shape, Tiles, Vec2, World, narrow};

use crate::any::Any;
use crate::heap::allocations;
use crate::support::{assert_linear, circle, counts, rect, setups, worlds};

/// A pair's ids and tags, and the bits of its distance and offset.
type Row = ([BodyId; 2], [u64; 2], [u32; 3]);

fn row(pair: Neighbors) -> Row {
    ([pair.a(), pair.b()], pair.tags(), [pair.distance(), pair.offset().x, pair.offset().y].map(f32::to_bits))
}

fn exact_row(world: &World, a: &BodyRef, b: &BodyRef, within: f32) -> Option<Row> {
    let distance = narrow::separation(a.shape(), a.pose(), b.shape(), b.pose())?.distance();
    let offset = b.position() - a.position();
    let row = ([a.id(), b.id()], [a.tag(), b.tag()], [distance, offset.x, offset.y].map(f32::to_bits));
    (distance < within && counts(world, a, b)).then_some(row)
}

fn double_loop(world: &World, within: f32, keep: impl Fn(&BodyRef) -> bool) -> Vec<Row> {
    let bodies: Vec<_> = world.bodies().filter(keep).collect();
    let pairs = bodies.iter().enumerate().flat_map(|(at, a)| bodies[at + 1..].iter().map(move |b| (a, b)));
    pairs.filter_map(|(a, b)| exact_row(world, a, b, within)).collect()
}

fn rows(world: &World, within: f32) -> Vec<Row> {
    world.query().pairs_within(within).unwrap().map(row).collect()
}

fn edit(world: &mut World, any: &mut Any, body: impl Fn(&mut Any) -> Body) {
    let ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
    let [id, other] = [(); 2].map(|()| ids[any.below(ids.len())]);
    match any.below(8) {
        0 => {
            world.remove(id).unwrap();
            world.insert(body(any)).unwrap();
        }
        1 => world.set_enabled(id, any.one_in(2)).unwrap(),
        2 => _ = world.set_pair_ignored(id, other, true),
        3 => _ = world.attach(id, other, jostle::Pose::new(any.vector(1.0), 0.0)),
        4 => world.set_tag(id, any.below(99) as u64).unwrap(),
        _ => world.teleport(id, any.point()).unwrap(),
    }
}

#[test]
fn pairs_within_a_distance_match_the_double_loop() {
    let setups = setups();
    let mut total = 0;
    for seed in 0..36 {
        let any = &mut Any::new(seed, 15.0);
        let body = |any: &mut Any| match seed / 12 {
            0 => any.body(),
            1 => circle(0.0, 0.0, any.length(0.0, 1.0)).at(any.point()).with_tag(any.below(99) as u64),
            _ => Body::new(any.shape()).at(any.point()).with_angle(any.angle()),
        };
        let mut world = setups[(seed / 2) as usize % setups.len()].clone().build().unwrap();
        (0..[2, 40, 110, 70, 150][seed as usize % 5]).for_each(|_| _ = world.insert(body(any)).unwrap());
        for _ in 0..6 {
            (0..any.below(12)).for_each(|_| edit(&mut world, any, body));
            if any.one_in(3) {
                world.step(0.25).unwrap();
            }
            let within = [0.0, any.length(-1.0, 0.0), any.length(0.0, 2.0), any.length(0.0, 9.0)][any.below(4)];
            let expected = double_loop(&world, within, |_| true);
            assert_eq!(rows(&world, within), expected, "seed {seed}, within {within}");
            total += expected.len();

            let mask = any.layers();
            let skipped = world.bodies().next().unwrap().id();
            let query = world.query().mask(mask).except(skipped).solid().filter(|body| body.tag() % 5 != 1);
            let is_kept = |body: &BodyRef| {
                body.member() & mask != 0 && body.id() != skipped && !body.is_sensor() && body.tag() % 5 != 1
            };
            let found: Vec<_> = query.pairs_within(within).unwrap().map(row).collect();
            assert_eq!(found, double_loop(&world, within, is_kept), "seed {seed}, within {within}, mask {mask}");
        }
    }
    assert!(total > 10_000, "{total}");
}

#[test]
fn a_pair_is_found_from_just_past_its_own_distance() {
    for seed in 0..600 {
        let any = &mut Any::new(seed, 9.0);
        let mut world = World::new();
        for _ in 0..2 {
            let shape = if seed % 4 < 2 { Shape::circle(any.length(0.0, 3.0)).unwrap() } else { any.shape() };
            // Along an axis, boxes are as far apart as the shapes are.
            world.insert(Body::new(shape).at(any.center + Vec2::X * any.length(-9.0, 9.0))).unwrap();
        }
        let all = double_loop(&world, f32::MAX, |_| true);
        let distance = f32::from_bits(all[0].2[0]);
        assert_eq!(rows(&world, distance), [], "seed {seed}");
        assert_eq!(rows(&world, distance.next_up()), all, "seed {seed}");
        assert_eq!(rows(&world, f32::MAX), all, "seed {seed}");
    }
}

#[test]
fn the_pairs_within_no_distance_are_the_contacts_and_joined_bodies_are_none() {
    for mut world in worlds() {
        let any = &mut Any::new(3, 12.0);
        (0..300).for_each(|_| _ = world.insert(any.body()).unwrap());
        let [a, b] = [0.0, 0.5].map(|x| world.insert(circle(x, 0.0, 1.0).dynamic(1.0)).unwrap());
        world.insert_joint(Joint::revolute(a, b, [0.0, 0.0])).unwrap();
        world.insert(Body::new(Shape::tiles(Tiles::new([1.0, 1.0], [4, 4], [Shape::point()]).unwrap()))).unwrap();
        let frame = world.step(0.0).unwrap();
        let contacts: Vec<_> = frame.contacts().map(|contact| (contact.a(), contact.b(), -contact.depth())).collect();
        let pairs = world.query().pairs_within(0.0).unwrap().map(|pair| (pair.a(), pair.b(), pair.distance()));
        assert_eq!(pairs.collect::<Vec<_>>(), contacts);
        assert!(contacts.len() > 50 && !contacts.iter().any(|pair| (pair.0, pair.1) == (a, b)));
    }
}

#[test]
fn neighbors_are_sorted_across_pages_of_slots_and_cost_linear_work() {
    const SIDE: usize = 190;
    for mut world in worlds() {
        // Shuffled, so that most pairs span two pages.
        for cell in (0..SIDE * SIDE).map(|at| at * 7919 % (SIDE * SIDE)) {
            world.insert(circle((cell % SIDE) as f32, (cell / SIDE) as f32, 0.25).with_tag(cell as u64)).unwrap();
        }
        let found = rows(&world, 0.75);
        assert_eq!(found.len(), 2 * SIDE * (SIDE - 1));
        assert!(found.is_sorted_by(|a, b| a.0 < b.0));
        let is_right = |found: &Row| {
            let [a, b] = found.0.map(|id| world.body(id).unwrap());
            a.id() < b.id() && exact_row(&world, &a, &b, 0.75) == Some(*found)
        };
        assert!(found.iter().all(is_right));
        assert_linear(measure(|| _ = rows(&world, 0.75)), world.len());
    }
}

#[test]
fn more_neighbors_than_max_pairs_are_refused_and_so_is_a_distance_that_is_not_finite() {
    for mut world in worlds() {
        // The boxes of diagonal neighbors meet too, but they are no pairs.
        (0..100).for_each(|at| _ = world.insert(circle((at % 10) as f32, (at / 10) as f32, 0.0)).unwrap());
        world.set_max_pairs(180);
        assert_eq!(rows(&world, 1.25).len(), 180);
        world.set_max_pairs(179);
        assert!(matches!(world.query().pairs_within(1.25), Err(Error::TooManyPairs { max_pairs: 179, .. })));
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert!(matches!(world.query().pairs_within(bad), Err(Error::InvalidNumber { name: "distance", .. })));
        }

        (0..20_000).for_each(|at| _ = world.insert(rect(at as f32, 50.0, 0.5, 0.5)).unwrap());
        let work = measure(|| assert!(world.query().pairs_within(1e9).is_err()));
        assert!(work.pairs_formed < 4 << 20, "a flood is stopped early: {work:?}");
    }
}

#[test]
fn a_warm_search_for_neighbors_allocates_only_its_answer_and_threads_can_search_at_once() {
    let (mut world, any) = (World::new(), &mut Any::new(3, 30.0));
    (0..1000).for_each(|_| _ = world.insert(circle(0.0, 0.0, 0.5).at(any.point())).unwrap());
    let expected = double_loop(&world, 1.0, |_| true);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..10).for_each(|_| assert_eq!(rows(&world, 1.0), expected)));
        }
    });
    (0..10).for_each(|_| _ = rows(&world, 1.0));
    assert_eq!(allocations(|| assert_eq!(world.query().pairs_within(1.0).unwrap().len(), expected.len())), 1);
}

#[test]
fn circles_in_a_world_that_wraps_are_measured_to_their_nearest_images_at_any_distance() {
    for (seed, setup) in (0..).zip(setups()) {
        let any = &mut Any::new(6 * seed, 8.0);
        any.center = Vec2::ZERO;
        let mut world = setup.wrap_x(-8.0, 8.0).wrap_y(-8.0, 8.0).build().unwrap();
        // On whole halves, so that an image's position is exact.
        (0..90).for_each(|_| _ = world.insert(circle(0.0, 0.0, any.length(0.0, 1.0)).at(any.point())).unwrap());
        let bodies: Vec<_> = world.bodies().collect();
        for within in [-0.5, 0.0, 2.0, 7.5, 40.0, f32::MAX] {
            let pairs = bodies.iter().enumerate().flat_map(|(at, a)| bodies[at + 1..].iter().map(move |b| (a, b)));
            let expected = pairs.filter_map(|(a, b)| {
                let offset = world.offset(a.position(), b.position());
                let image = jostle::Pose::new(a.position() + offset, 0.0);
                let distance = narrow::separation(a.shape(), a.pose(), b.shape(), image)?.distance();
                (distance < within).then_some((
                    [a.id(), b.id()],
                    [0; 2],
                    [distance, offset.x, offset.y].map(f32::to_bits),
                ))
            });
            assert_eq!(rows(&world, within), expected.collect::<Vec<_>>(), "seed {seed}, within {within}");
        }
        let work = measure(|| _ = rows(&world, 1e9));
        assert!(work.pairs_formed < 9 * 90 * 90, "a long distance brings in no more images: {work:?}");
    }
}
