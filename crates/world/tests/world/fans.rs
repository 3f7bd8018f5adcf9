//! `rays`, held against `ray`.

use std::f32::consts::TAU;

use jostle::{Body, BodyId, CastHit, Ray, Shape, Vec2, World};

use jostle::internal::measure;

use crate::any::Any;
use crate::support::{circle, rect, setups};

type Row = (BodyId, u64, [u32; 5], bool, u32);

fn row(hit: Option<CastHit>) -> Option<Row> {
    let hit = hit?;
    let numbers = [hit.distance(), hit.point().x, hit.point().y, hit.normal().x, hit.normal().y];
    Some((hit.body(), hit.tag(), numbers.map(f32::to_bits), hit.started_inside(), hit.part()))
}

/// Returns a fan that is even, or aimed at corners and centers, or of any rays: some endless, and some of no length.
fn fan(world: &World, any: &mut Any) -> Vec<Ray> {
    let bounds: Vec<_> = world.bodies().filter_map(|body| body.shape().bounds(body.pose())).collect();
    let landmark = |any: &mut Any| match bounds.get(any.below(bounds.len() + 1)) {
        Some(bounds) => [bounds.min(), bounds.max(), (bounds.min() + bounds.max()) / 2.0][any.below(3)],
        None => any.point(),
    };
    let origin = if any.one_in(3) { landmark(any) } else { any.point() };
    let count = [1, 3, 8, 13, 64, 65, 200][any.below(7)];
    let reach = any.length(0.0, 20.0);
    let kind = any.below(3);
    let endless_share = [1, 8, usize::MAX, usize::MAX][any.below(4)];
    let ray = |at: usize| {
        let end = match kind {
            0 => origin + Vec2::from_angle(TAU * at as f32 / count as f32) * reach,
            1 => landmark(any),
            _ => origin + any.vector(8.0),
        };
        let endless = Ray::new(origin, end - origin).ok().filter(|_| any.one_in(endless_share));
        endless.unwrap_or(Ray::between(origin, end).unwrap())
    };
    (0..count).map(ray).collect()
}

#[test]
fn many_rays_give_the_bits_of_each_alone() {
    let setups = setups();
    let [mut hits, mut misses] = [0; 2];
    for seed in 0..180 {
        let any = &mut Any::new(seed, [15.0, 40.0][seed as usize / 90]);
        let mut world = setups[(seed / 3) as usize % setups.len()].clone().build().unwrap();
        let [min, max] = [-1.0, 1.0].map(|side| any.center + side * any.field * any.scale);
        world.set_wrap_x(any.one_in(2).then_some((min.x, max.x))).unwrap();
        world.set_wrap_y(any.one_in(3).then_some((min.y, max.y))).unwrap();
        // Where the ends of a floor as long as the period meet, two of its images tie.
        let floor = Shape::polyline(
            [min, min.midpoint(max).with_y(min.y + any.scale), max.with_y(min.y)].map(|at| at - any.center),
        );
        world.insert(Body::new(floor.unwrap()).at(any.center).fixed()).unwrap();
        for _ in 0..[0, 5, 60, 300, 1500, 100, 200][seed as usize % 7] {
            let body =
                if any.one_in(6) { Body::new(any.shape()).at(any.point()).with_one_way(Vec2::Y) } else { any.body() };
            _ = world.insert(body);
        }
        for _ in 0..8 {
            let rays: Vec<_> = (0..any.below(4)).flat_map(|_| fan(&world, any)).collect();
            let query = if any.one_in(3) { world.query().mask(any.layers()) } else { world.query() };
            let query = if any.one_in(2) { query.solid() } else { query };
            let query = world.bodies().take(any.below(3)).fold(query, |query, body| query.except(body.id()));
            let query = query.filter(|body| body.tag() % 7 != 1);
            let found: Vec<_> = query.rays(&rays).map(row).collect();
            assert_eq!(found.len(), rays.len());
            for (found, &ray) in found.into_iter().zip(&rays) {
                assert_eq!(found, row(query.ray(ray)), "seed {seed}, {ray:?}");
                *(if found.is_some() { &mut hits } else { &mut misses }) += 1;
            }
        }
    }
    assert!(hits > 10_000 && misses > 10_000, "{hits} hits, {misses} misses");
}

#[test]
fn a_fan_hits_what_it_grazes_or_just_reaches_and_a_tie_goes_to_the_lower_id() {
    let mut world = World::new();
    let bodies = [circle(5.0, 1.0, 1.0), rect(1.0, 5.0, 2.0, 2.0), circle(-9.0, 0.0, 1.0), circle(0.0, -4.0, 0.0)];
    let ids = bodies.clone().map(|body| world.insert(body).unwrap());
    bodies.into_iter().for_each(|body| _ = world.insert(body.fixed()).unwrap());
    let rays = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| Ray::between(Vec2::ZERO, way * 8.0).unwrap());
    let found: Vec<_> = world.query().rays(&rays.repeat(4)).flatten().map(|hit| (hit.body(), hit.distance())).collect();
    assert_eq!(found, [(ids[0], 5.0), (ids[1], 4.0), (ids[2], 8.0), (ids[3], 4.0)].repeat(4));
}

#[test]
fn a_fan_shares_its_search_and_endless_rays_do_not_gather_the_whole_world() {
    let (mut world, any) = (World::new(), &mut Any::new(3, 100.0));
    (0..20_000).for_each(|_| _ = world.insert(circle(0.0, 0.0, 0.4).at(any.point())).unwrap());
    let origin = (0..).map(|_| any.point()).find(|&point| world.query().at_point(point).len() == 0).unwrap();
    let ways = (0..64).map(|at| Vec2::from_angle(TAU * at as f32 / 64.0));
    let short: Vec<_> = ways.clone().map(|way| Ray::between(origin, origin + way * 5.0).unwrap()).collect();
    let endless: Vec<_> = ways.map(|way| Ray::new(origin, way).unwrap()).collect();
    for (rays, gain) in [(short, 8), (endless, 2)] {
        let alone = measure(|| rays.iter().for_each(|&ray| _ = world.query().ray(ray))).nodes_visited;
        let together = measure(|| _ = world.query().rays(&rays)).nodes_visited;
        assert!(gain * together < alone, "{together} nodes against {alone}");
    }
}
