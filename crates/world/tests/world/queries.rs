//! Queries, held against a loop over all bodies.

use jostle::narrow::internal::{covers_point, distance_to_point};
use jostle::narrow::{self, Hit};
use jostle::{Body, BodyId, BodyRef, CastHit, Pose, Ray, Shape, Vec2, World};

use crate::any::Any;
use crate::heap::allocations;
use crate::support::{circle, rect, worlds};

type HitRow = (BodyId, u64, f32, Vec2, Vec2, bool);

fn row(hit: CastHit) -> HitRow {
    (hit.body(), hit.tag(), hit.distance(), hit.point(), hit.normal(), hit.started_inside())
}

fn hits_in_order(bodies: &[BodyRef], cast: impl Fn(&BodyRef) -> Option<Hit>) -> Vec<HitRow> {
    let row = |body: &BodyRef| {
        cast(body).map(|hit| (body.id(), body.tag(), hit.distance(), hit.point(), hit.normal(), hit.started_inside()))
    };
    let mut rows: Vec<_> = bodies.iter().filter_map(row).collect();
    rows.sort_by(|a, b| a.2.partial_cmp(&b.2).unwrap());
    rows
}

/// Asks each kind of question once, of one random choice of bodies.
fn check_queries(world: &World, any: &mut Any) {
    let mask = any.one_in(3).then(|| any.layers());
    let (solid, skipped_tags) = (any.one_in(4), if any.one_in(4) { 3 } else { u64::MAX });
    let except: Vec<_> = world.bodies().map(|body| body.id()).filter(|_| any.one_in(30)).collect();
    let mut query = except.iter().rev().fold(world.query(), |query, &id| query.except(id));
    query = if let Some(mask) = mask { query.mask(mask) } else { query };
    query = if solid { query.solid() } else { query };
    let query = query.filter(|body| body.tag() % skipped_tags != 1);
    let kept = |body: &BodyRef| {
        mask.is_none_or(|mask| body.member() & mask != 0)
            && !(solid && body.is_sensor() || except.contains(&body.id()) || body.tag() % skipped_tags == 1)
    };
    let bodies: Vec<_> = world.bodies().filter(kept).collect();
    let ids = |test: &dyn Fn(&&BodyRef) -> bool| bodies.iter().filter(test).map(BodyRef::id).collect::<Vec<_>>();

    let (point, shape, pose, translation) = (any.point(), any.shape(), any.pose(), any.vector(20.0));
    let covering = ids(&|body| covers_point(body.shape(), body.pose(), point));
    assert_eq!(query.at_point(point).collect::<Vec<_>>(), covering);
    let overlapping = ids(&|body| narrow::overlaps(&shape, pose, body.shape(), body.pose()));
    assert_eq!(query.overlapping(&shape, pose).collect::<Vec<_>>(), overlapping);

    let endless = Ray::new(point, translation).ok().filter(|_| any.one_in(2));
    let ray = endless.unwrap_or(Ray::between(point, point + translation).unwrap());
    let hits = hits_in_order(&bodies, |body| narrow::cast_ray(body.shape(), body.pose(), ray));
    assert_eq!(query.ray(ray).map(row), hits.first().copied());
    assert_eq!(query.ray_all(ray).map(row).collect::<Vec<_>>(), hits);
    let hits = hits_in_order(&bodies, |body| narrow::cast_shape(&shape, pose, translation, body.shape(), body.pose()));
    assert_eq!(query.cast(&shape, pose, translation).map(row), hits.first().copied());

    let count = [0, 1, 2, 7, 50, usize::MAX][any.below(6)];
    let mut nearest: Vec<_> = bodies
        .iter()
        .map(|body| (distance_to_point(body.shape(), body.pose(), point), body.id(), body.tag()))
        .collect();
    nearest.sort_by(|a, b| a.partial_cmp(b).unwrap());
    nearest.truncate(count);
    let found = query.nearest(point, count).map(|near| (near.distance(), near.body(), near.tag()));
    assert_eq!(found.collect::<Vec<_>>(), nearest);
}

fn edit(world: &mut World, any: &mut Any) {
    if world.is_empty() || any.one_in(6) {
        let body = any.body();
        let velocity = if any.one_in(3) { any.vector(3.0) } else { Vec2::ZERO };
        world.insert(body.with_velocity(velocity).with_spin(any.angle())).unwrap();
        return;
    }
    let (id, position) = world.bodies().nth(any.below(world.len())).map(|body| (body.id(), body.position())).unwrap();
    match any.below(15) {
        0..3 => assert!(world.remove(id).is_some()),
        3 => world.teleport(id, any.point()).unwrap(),
        4 => world.set_position(id, any.center + any.vector(1e4)).unwrap(),
        5 => world.set_angle(id, any.angle()).unwrap(),
        6 => world.set_shape(id, any.shape()).unwrap(),
        7 => world.set_layers(id, any.layers(), u64::MAX).unwrap(),
        8 => world.set_fixed(id, any.one_in(2)).unwrap(),
        9 => world.set_swept(id, any.one_in(3)).unwrap(),
        _ => world.set_position(id, position + any.vector(1.0)).unwrap(),
    }
}

#[test]
fn every_query_matches_a_loop_over_all_bodies_through_edits_steps_and_snapshots() {
    for seed in 0..24 {
        let any = &mut Any::new(seed, 15.0);
        let mut world = worlds()[seed as usize / 2 % 2].clone();
        (0..[0, 30, 150, 600][seed as usize / 6]).for_each(|_| _ = world.insert(any.body()).unwrap());
        let mut snapshot = world.clone();
        for _ in 0..150 {
            (0..[0, 1, 1, 2, 5, 12, 40, 200][any.below(8)]).for_each(|_| edit(&mut world, any));
            match any.below(24) {
                0..4 => _ = world.step(0.25).unwrap(),
                4 => snapshot = world.clone(),
                5 => world.clone_from(&snapshot),
                6 => std::mem::swap(&mut world, &mut snapshot),
                7 => {
                    world.set_max_pairs(0);
                    _ = world.step(0.25);
                    world.set_max_pairs(usize::MAX);
                }
                _ => {}
            }
            if !any.one_in(5) {
                check_queries(&world, any);
            }
        }
    }
}

#[test]
fn a_tree_edited_one_body_at_a_time_loses_none() {
    let layouts: [fn(usize) -> Body; 4] = [
        |at| circle(at as f32, 0.0, 0.25),
        |_| circle(0.0, 0.0, 0.0),
        |at| circle(1.01_f32.powi(at as i32) * if at % 2 == 0 { 1.0 } else { -1.0 }, 0.0, 0.0),
        |at| rect(0.0, 0.0, 1.01_f32.powi(at as i32), 1.0),
    ];
    for layout in layouts {
        let (mut world, mut ids) = (World::new(), Vec::new());
        let finds = |world: &World, at: usize, id| {
            world.query().filter(|body| body.id() == id).at_point(layout(at).position()).eq([id])
        };
        for at in 0..2000 {
            ids.push(world.insert(layout(at)).unwrap());
            assert!(finds(&world, at, ids[at]) && finds(&world, at / 2, ids[at / 2]));
        }
        for (at, id) in ids.into_iter().enumerate() {
            assert!(finds(&world, at, id));
            world.remove(id).unwrap();
            assert!(!finds(&world, at, id));
        }
    }
}

#[test]
fn queries_never_see_the_past() {
    for mut world in worlds() {
        let id = world.insert(circle(0.0, 0.0, 1.0)).unwrap();
        assert!(world.query().at_point([0.0, 0.0]).eq([id]));
        world.step(1.0).unwrap();
        world.set_position(id, [50.0, 0.0]).unwrap();
        assert_eq!(world.query().at_point([0.0, 0.0]).len(), 0);
        assert!(world.query().at_point([50.0, 0.0]).eq([id]));
        for id in world.query().at_point([50.0, 0.0]) {
            world.remove(id);
        }
        assert_eq!(world.query().nearest([50.0, 0.0], 1).len(), 0);
    }
}

#[test]
fn a_query_finds_only_what_it_overlaps() {
    let mut world = World::new();
    world.insert(rect(51.0, 51.0, 2.0, 2.0)).unwrap();
    let touching = world.insert(rect(11.0, 5.0, 2.0, 2.0)).unwrap();
    assert_eq!(world.query().overlapping(&Shape::rect([10.0, 10.0]).unwrap(), Pose::new([5.0, 5.0], 0.0)).len(), 0);
    assert!(world.query().at_point([10.0, 5.0]).eq([touching]));
}

#[test]
fn rays_keep_their_rules_at_edges_ends_and_corners() {
    let distance = |body: Body, ray: Result<Ray, _>| {
        let mut world = World::new();
        world.insert(body).unwrap();
        world.query().ray(ray.unwrap()).map(|hit| hit.distance())
    };
    assert_eq!(distance(rect(4.0, 0.0, 2.0, 2.0), Ray::between([0.0, 0.0], [3.0, 0.0])), Some(3.0));
    assert_eq!(distance(rect(6.0, 1.0, 2.0, 2.0), Ray::between([0.0, 0.0], [2.0, 0.0])), None);
    assert_eq!(distance(rect(6.0, 1.0, 2.0, 2.0), Ray::between([0.0, 0.0], [10.0, 0.0])), Some(5.0));
    for direction in [[0.0, 1.0], [-0.0, 1.0], [1.0, 0.0]] {
        assert_eq!(distance(rect(6.0, 6.0, 2.0, 2.0), Ray::new([0.0, 0.0], direction)), None);
    }
    assert_eq!(distance(circle(0.0, 0.0, 2.0), Ray::new([0.0, 1.0], [0.0, 1.0])), Some(0.0));
    assert_eq!(distance(circle(10.0, 0.0, 2.0), Ray::new([0.0, 0.0], [4.0, 0.0])), Some(8.0));
    assert_eq!(distance(rect(3.0, 3.0, 2.0, 2.0), Ray::new([0.0, 0.0], [1.0, 1.0])), Some(8.0_f32.sqrt()));
    assert_eq!(distance(circle(0.0, 0.0, 1.0), Ray::between([3.0, 3.0], [3.0, 3.0])), None);
    assert_eq!(distance(circle(0.0, 0.0, 0.0), Ray::new([-1e9, 0.0], [1e-30, -0.0])), Some(1e9));
    // The rounded bounds of this circle stop short of it.
    let ray = Ray::between([1e8 - 8.0, -8.0], [1e8 + 8.0, 12.0]);
    assert!(distance(circle(1e8, 0.0, 1.5), ray).is_some());
}

#[test]
fn a_solid_query_passes_sensors_and_the_open_sides_of_one_way_bodies() {
    let mut world = World::new();
    let sensor = world.insert(rect(0.0, 3.0, 4.0, 1.0).sensor()).unwrap();
    let turned = rect(0.0, 0.0, 1.0, 4.0).with_angle(std::f32::consts::FRAC_PI_2);
    let platform = world.insert(turned.with_one_way([1.0, 0.0]).fixed()).unwrap();
    let ball = Shape::circle(0.25).unwrap();
    for (from, by, plain, solid) in [
        ([0.0, 5.0], [0.0, -9.0], sensor, Some(platform)),
        ([0.0, -5.0], [0.0, 9.0], platform, None),
        ([-5.0, 0.25], [9.0, -0.25], platform, None),
        ([0.0, 0.0], [0.0, -9.0], platform, None),
    ] {
        let ray = Ray::new(from, by).unwrap();
        for (query, expected) in [(world.query(), Some(plain)), (world.query().solid(), solid)] {
            assert_eq!(query.ray(ray).map(|hit| hit.body()), expected);
            assert_eq!(query.ray_all(ray).next().map(|hit| hit.body()), expected);
            assert_eq!(query.cast(&ball, Pose::new(from, 0.0), by).map(|hit| hit.body()), expected);
        }
    }
}

#[test]
fn values_that_are_not_finite_find_nothing_and_huge_ones_do_not_panic() {
    let mut world = World::new();
    (0..100).for_each(|at| _ = world.insert(rect(at as f32, 0.0, 1e9, 1e9)).unwrap());
    let (query, ball) = (world.query(), Shape::circle(1.0).unwrap());
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(query.at_point([bad, 0.0]).len() + query.nearest([0.0, bad], 3).len(), 0);
        for pose in [Pose::new([bad, 0.0], 0.0), Pose::new([0.0, 0.0], bad)] {
            assert_eq!(query.overlapping(&ball, pose).len(), 0);
            assert_eq!(query.cast(&ball, pose, [1.0, 0.0]), None);
        }
        assert_eq!(query.cast(&ball, Pose::IDENTITY, [bad, 0.0]), None);
    }
    assert_eq!(query.nearest([f32::MAX, f32::MIN], 3).len(), 3);
    assert_eq!(query.overlapping(&ball, Pose::new([f32::MAX, 0.0], 0.0)).len(), 0);
    assert_eq!(query.cast(&ball, Pose::new([f32::MAX, 0.0], 0.0), [f32::MAX, f32::MAX]), None);
    assert!(query.cast(&ball, Pose::new([-1e9, 0.0], 0.0), [f32::MAX, 0.0]).is_some());
}

#[test]
fn threads_can_query_and_clone_at_once_straight_after_edits() {
    let (mut world, any) = (World::new(), &mut Any::new(1, 15.0));
    (0..400).for_each(|_| _ = world.insert(any.body()).unwrap());
    for round in 0..20 {
        (0..round * round).for_each(|_| edit(&mut world, any));
        let world = &world;
        std::thread::scope(|scope| {
            for seed in [1, 7, 13] {
                scope.spawn(move || check_queries(world, &mut Any::new(seed + 30 * round, 15.0)));
            }
            let mut clone = world.clone();
            (0..5).for_each(|_| edit(&mut clone, any));
            check_queries(&clone, any);
        });
    }
}

#[test]
fn warm_queries_with_few_answers_allocate_nothing() {
    let (mut world, any) = (World::new(), &mut Any::new(3, 40.0));
    let ids: Vec<_> = (0..2000).map(|_| world.insert(circle(0.0, 0.0, 0.5).at(any.point())).unwrap()).collect();
    let ball = Shape::circle(1.0).unwrap();
    let mut run = |rounds| {
        for round in 0..rounds {
            for &id in &ids[..[1, 20, 2000][round % 3]] {
                world.set_position(id, any.point()).unwrap();
            }
            let (query, point) = (world.query().except(ids[0]).solid(), any.point());
            let ray = Ray::between(point, point + 5.0).unwrap();
            assert_eq!(query.ray(ray), query.ray_all(ray).next());
            assert!(query.at_point(point).len() <= query.overlapping(&ball, Pose::new(point, 0.0)).len());
            assert_eq!(query.nearest(point, 8).len(), 8);
        }
    };
    assert!(allocations(|| run(30)) > 0);
    assert_eq!(allocations(|| run(150)), 0);
}
