//! Ignored pairs and disabled bodies.

use jostle::{Body, BodyId, Error, Frame, Mover, Pose, Ray, Shape, Tiles, Vec2, World};

use crate::support::{circle, rect, worlds};

pub const DT: f32 = 1.0 / 60.0;

/// Takes the first body out of its pair with the second, or puts it back.
type Exclude = fn(&mut World, [BodyId; 2], bool);
const WAYS: [Exclude; 2] = [
    |world, [a, b], is_out| world.set_pair_ignored(a, b, is_out).unwrap(),
    |world, [a, _], is_out| world.set_enabled(a, !is_out).unwrap(),
];

pub fn add<const N: usize>(world: &mut World, bodies: [Body; N]) -> [BodyId; N] {
    bodies.map(|body| world.insert(body).unwrap())
}

pub fn falling() -> World {
    World::builder().gravity([0.0, -10.0]).build().unwrap()
}

pub fn run(world: &mut World, steps: usize) -> Frame {
    for _ in 0..steps {
        world.step(DT).unwrap();
        world.validate();
    }
    world.frame().clone()
}

pub fn position(world: &World, id: BodyId) -> Vec2 {
    world.body(id).unwrap().position()
}

fn tally(frame: &Frame) -> [usize; 3] {
    [frame.contacts().len(), frame.began().count(), frame.ended().count()]
}

#[test]
fn excluding_a_pair_ends_its_contact_and_undoing_that_begins_it() {
    let disc = circle(0.0, 0.0, 1.0);
    for (exclude, mut world) in WAYS.into_iter().flat_map(|way| worlds().map(|world| (way, world))) {
        for bodies in
            [[disc.clone(), disc.clone()], [disc.clone().fixed(), disc.clone()], [disc.clone(), disc.clone().fixed()]]
        {
            world.clear();
            let ids = add(&mut world, bodies);
            assert_eq!(tally(&run(&mut world, 200)), [1, 0, 0]);
            assert_eq!(world.stats().active(), 0);
            exclude(&mut world, ids, true);
            assert_eq!(tally(&run(&mut world, 1)), [0, 0, 1]);
            assert_eq!(tally(&run(&mut world, 200)), [0, 0, 0]);
            exclude(&mut world, ids, false);
            assert_eq!(tally(&run(&mut world, 1)), [1, 1, 0]);
            exclude(&mut world, ids, true);
            exclude(&mut world, ids, false);
            assert_eq!(tally(&run(&mut world, 1)), [1, 0, 0]);
        }
    }
}

#[test]
fn a_sleeper_falls_at_once_through_a_support_that_is_excluded() {
    let shelf = rect(0.0, -0.5, 4.0, 1.0);
    for exclude in WAYS {
        for (support, is_swept) in [
            (shelf.clone().fixed(), false),
            (shelf.clone().fixed(), true),
            (shelf.clone(), false),
            (shelf.clone().dynamic(5.0), true),
        ] {
            let mut world = falling();
            let load = rect(0.0, 0.5, 1.0, 1.0).rigid(1.0);
            let load = if is_swept { load.swept() } else { load };
            let [_, support, load] = add(&mut world, [rect(0.0, -1.5, 20.0, 1.0).fixed(), support, load]);
            run(&mut world, 200);
            assert_eq!(world.stats().active(), 0);
            exclude(&mut world, [support, load], true);
            let frame = run(&mut world, 1);
            assert!(world.body(load).unwrap().velocity().y < -0.1);
            assert!(frame.impulses().all(|impulse| impulse.a() != load && impulse.b() != load));
            run(&mut world, 120);
            assert!((position(&world, load).y + 0.5).abs() < 0.02, "{:?}", world.body(load));
        }
    }
}

#[test]
fn ignoring_a_floor_leaves_the_others_on_it_asleep() {
    let mut world = falling();
    let crates = [-2.0, 2.0].map(|x| rect(x, 0.5, 1.0, 1.0).dynamic(1.0));
    let [floor, ghost, _] = add(&mut world, [rect(0.0, -0.5, 20.0, 1.0).fixed(), crates[0].clone(), crates[1].clone()]);
    run(&mut world, 200);
    world.set_pair_ignored(floor, ghost, true).unwrap();
    assert_eq!(run(&mut world, 1).impulses().count(), 0);
}

#[test]
fn sweeps_and_movers_pass_what_is_excluded() {
    let wall = rect(5.0, 0.0, 0.1, 40.0);
    let bullet = circle(0.0, 0.0, 0.1).swept().with_velocity([600.0, 0.0]);
    for exclude in WAYS {
        for wall in
            [wall.clone().fixed(), wall.clone().with_spin(1.0), wall.clone().with_velocity([-60.0, 0.0]).swept()]
        {
            for bullet in [bullet.clone(), bullet.clone().dynamic(1.0)] {
                for is_out in [false, true] {
                    let mut world = World::new();
                    let ids = add(&mut world, [wall.clone(), bullet.clone()]);
                    exclude(&mut world, ids, is_out);
                    let slide = world.clone().move_and_slide(ids[1], [10.0, 0.0], &Mover::top_down()).unwrap();
                    assert_eq!(slide.position().x == 10.0, is_out);
                    assert_eq!(run(&mut world, 1).hits().len() == 0, is_out);
                    assert_eq!(position(&world, ids[1]).x > 9.0, is_out || !bullet.is_dynamic());
                }
            }
        }
    }
}

#[test]
fn excluded_pairs_do_not_count_toward_max_pairs() {
    for mut world in worlds() {
        let ids: Vec<_> = (0..100).map(|_| world.insert(circle(0.0, 0.0, 1.0)).unwrap()).collect();
        ids[1..].iter().for_each(|&other| world.set_pair_ignored(ids[0], other, true).unwrap());
        world.set_enabled(ids[1], false).unwrap();
        let pairs = 98 * 97 / 2;
        world.set_max_pairs(pairs - 1);
        assert!(matches!(world.step(DT), Err(Error::TooManyPairs { .. })));
        world.set_max_pairs(pairs);
        assert_eq!(run(&mut world, 40).contacts().len(), pairs);
        world.set_pair_ignored(ids[0], ids[50], false).unwrap();
        assert!(matches!(world.step(DT), Err(Error::TooManyPairs { .. })));
    }
}

#[test]
fn a_reused_slot_is_neither_ignored_nor_disabled() {
    let mut world = World::new();
    let [a, b] = add(&mut world, [circle(0.0, 0.0, 1.0), circle(0.0, 0.0, 1.0)]);
    world.set_pair_ignored(a, b, true).unwrap();
    world.set_enabled(a, false).unwrap();
    assert!(world.is_pair_ignored(b, a) && !world.body(a).unwrap().is_enabled());
    let body = world.remove(a).unwrap();
    let again = world.insert(body).unwrap();
    assert!(!world.is_pair_ignored(a, b) && !world.is_pair_ignored(again, b));
    assert_eq!(run(&mut world, 1).contacts().len(), 1);

    assert_eq!(world.set_pair_ignored(b, a, true), Err(Error::StaleId(a)));
    assert_eq!(world.set_enabled(a, true), Err(Error::StaleId(a)));
    let message = world.set_pair_ignored(b, b, true).unwrap_err().to_string();
    assert_eq!(message, format!("body {b:?} cannot be both bodies of a pair; give two bodies"));
}

#[test]
fn no_query_or_drawing_finds_a_disabled_body() {
    let disc = circle(0.0, 0.0, 1.0);
    for body in [disc.clone(), disc.clone().fixed(), disc.clone().swept(), disc.dynamic(1.0)] {
        let mut world = World::new();
        let id = world.insert(body).unwrap();
        for (x, is_enabled) in [(0.0, true), (10.0, false), (20.0, false), (30.0, true)] {
            world.set_enabled(id, is_enabled).unwrap();
            world.set_position(id, [x, 0.0]).unwrap();
            let query = world.query();
            let found = [
                query.at_point([x, 0.0]).count(),
                query.overlapping(&Shape::point(), Pose::new([x, 0.0], 0.0)).count(),
                query.nearest([x, 0.0], 3).count(),
                query.ray_all(Ray::new([-5.0, 0.0], [1.0, 0.0]).unwrap()).count(),
            ];
            assert_eq!(found, [usize::from(is_enabled); 4]);
            let mut is_drawn = false;
            world.draw(|_| is_drawn = true);
            assert_eq!([is_drawn, world.svg().to_string().contains("data-tag")], [is_enabled; 2]);
            world.validate();
        }
    }
}

#[test]
fn a_disabled_body_keeps_its_place_and_its_velocity() {
    let disc = circle(0.0, 0.0, 1.0).with_velocity([6.0, 0.0]).with_spin(1.0);
    for body in [disc.clone(), disc.rigid(1.0)] {
        let mut world = falling();
        let id = world.insert(body.clone()).unwrap();
        world.set_enabled(id, false).unwrap();
        world.apply_force(id, [100.0, 0.0]).unwrap();
        assert_eq!(run(&mut world, 10).moved().count(), 0);
        assert_eq!(world.body(id).unwrap().to_body(), body);
        world.set_enabled(id, true).unwrap();
        run(&mut world, 10);
        assert!((position(&world, id).x - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_bullet_from_a_pool_has_no_path_from_where_it_waited() {
    let mut world = World::new();
    let [bullet, _] = add(&mut world, [circle(0.0, 0.0, 0.1).swept(), rect(5.0, 0.0, 1.0, 4.0).fixed()]);
    world.set_enabled(bullet, false).unwrap();
    run(&mut world, 1);
    world.set_position(bullet, [10.0, 0.0]).unwrap();
    world.set_enabled(bullet, true).unwrap();
    assert_eq!(run(&mut world, 1).hits().len(), 0);
    world.set_position(bullet, [0.0, 0.0]).unwrap();
    world.set_enabled(bullet, true).unwrap();
    assert_eq!(run(&mut world, 1).hits().len(), 1);
}

#[test]
fn a_disabled_grid_that_is_dynamic_still_needs_a_tile() {
    let mut tiles = Tiles::new([1.0, 1.0], [2, 1], [Shape::rect([1.0, 1.0]).unwrap()]).unwrap();
    tiles.set([0, 0], Some(0)).unwrap();
    let mut world = World::new();
    let id = world.insert(Body::new(Shape::tiles(tiles)).rigid(1.0)).unwrap();
    world.set_enabled(id, false).unwrap();
    assert!(world.set_tile(id, [0, 0], None).is_err());
    world.set_tile(id, [1, 0], Some(0)).unwrap();
    world.validate();
}
