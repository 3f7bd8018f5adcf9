//! Swept dynamic bodies against each other, against what turns, and along curves.

use jostle::internal::measure;
use jostle::{Error, Pose};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::support::circle;

#[test]
fn a_half_ball_hit_cuts_at_thirty_degrees_at_any_speed() {
    let radius = 0.028575;
    for (speed, at) in [0.1, 1.0, 2.0, 8.0, 300.0].into_iter().flat_map(|speed| (0..40).map(move |at| (speed, at))) {
        let mut world = World::new();
        let ball = |x, y| circle(x, y, radius).dynamic(0.17).with_restitution(1.0).swept();
        let [_, object] =
            add(&mut world, [ball(-0.1 - at as f32 * 0.003, 0.0).with_velocity([speed, 0.0]), ball(0.0, radius)]);
        run(&mut world, 150);
        let leaving = velocity(&world, object);
        assert!((leaving.to_angle().to_degrees() - 30.0).abs() < 0.3, "{speed}, {at}: {leaving}");
        assert!((leaving.length() / speed - 0.75f32.sqrt()).abs() < 0.005, "{speed}, {at}: {leaving}");
    }
}

#[test]
fn two_swept_bodies_stop_at_each_other_with_one_hit_each() {
    for (speed, e, rigid) in [(30.0, 0.0, false), (1e4, 1.0, false), (500.0, 0.5, true)] {
        let mut world = World::new();
        let ids = add(
            &mut world,
            [-1.0, 1.0].map(|side: f32| {
                let body =
                    rect(3.3 * side, 0.0, 0.2, 0.2).with_velocity([-speed * side, 0.0]).with_restitution(e).swept();
                if rigid { body.rigid(1.0) } else { body.dynamic(1.0) }
            }),
        );
        let hits: usize = (0..30).map(|_| run(&mut world, 1).hits().len()).sum();
        assert!(hits == 2 && position(&world, ids[0]).x < position(&world, ids[1]).x, "{speed}: {hits}");
        assert!((velocity(&world, ids[1]).x - e * speed).abs() <= 1e-4 * speed, "{}", velocity(&world, ids[1]));
    }
}

#[test]
fn swept_balls_in_a_row_keep_their_order_though_they_touch() {
    for (count, speed, e) in [(2, 600.0, 0.0), (5, 600.0, 0.0), (2, 600.0, 1.0), (5, 100.0, 1.0), (5, 600.0, 1.0)] {
        for seed in 0..10 {
            let rng = &mut Pcg32::seed_from_u64(seed);
            let mut world = World::new();
            add(&mut world, [-8.0, 8.0].map(|x| rect(x, 0.0, 0.0, 9.0).fixed()));
            let mut ball = |at: usize| {
                let speed = if seed == 0 { speed } else { rng.random_range(-speed..speed) };
                let ball = circle(0.998 * at as f32, 0.0, 0.5).with_velocity([speed, 0.0]).with_restitution(e);
                world.insert(ball.dynamic(1.0).swept()).unwrap()
            };
            let ids: Vec<_> = (0..count).map(&mut ball).collect();
            for step in 0..60 {
                run(&mut world, 1);
                let places: Vec<_> = ids.iter().map(|&id| position(&world, id).x).collect();
                assert!(places.is_sorted_by(|a, b| b - a > 0.7), "{speed}, {e}, seed {seed}, step {step}: {places:?}");
            }
        }
    }
}

#[test]
fn a_swept_point_does_not_pass_a_crack_narrower_than_its_skin() {
    let mut world = World::new();
    let crack = 5f32.next_up();
    let walls =
        [[0.0, 5.0], [crack.next_up(), 10.0]].map(|[low, high]| Shape::segment([10.0, low], [10.0, high]).unwrap());
    add(&mut world, walls.map(|wall| Body::new(wall).fixed()));
    let point = Body::new(Shape::point()).at([9.0, crack]).with_velocity([120.0, 0.0]);
    let [point] = add(&mut world, [point.dynamic(1.0).swept()]);
    run(&mut world, 1);
    assert!(position(&world, point).x <= 10.0);
}

#[test]
fn nothing_leaves_a_room_that_turns() {
    let sides = [[0.0, 5.5], [0.0, -5.5], [5.5, 0.0], [-5.5, 0.0]];
    let side =
        |at: [f32; 2]| (Shape::rect(if at[0] == 0.0 { [12.0, 1.0] } else { [1.0, 12.0] }).unwrap(), Pose::new(at, 0.0));
    let outline = [[-5.0, -5.0], [5.0, -5.0], [5.0, 5.0], [-5.0, 5.0], [-5.0, -5.0]];
    let shapes =
        [Ok(Shape::point()), Shape::circle(0.02), Shape::circle(0.1), Shape::rect([0.05, 0.1])].map(Result::unwrap);
    for room in [Shape::compound(sides.map(side)), Shape::polyline(outline)].map(Result::unwrap) {
        for spin in [0.01, 0.5, 2.0, -9.0] {
            let rng = &mut Pcg32::seed_from_u64(1);
            let mut world = falling(10.0);
            let [drum] = add(&mut world, [Body::new(room.clone()).with_spin(spin)]);
            for shape in shapes.iter().cycle().take(24) {
                let body = Body::new(shape.clone()).at([(); 2].map(|()| rng.random_range(-4.0..4.0)));
                add(&mut world, [body.dynamic(1.0).swept().with_group(1)]);
            }
            for step in 0..400 {
                run(&mut world, 1);
                let back = Pose::new(Vec2::ZERO, -world.body(drum).unwrap().angle());
                let escaped =
                    world.bodies().find(|body| back.transform_point(body.position()).abs().max_element() > 5.0);
                assert!(escaped.is_none(), "{spin}, step {step}: {escaped:?}");
            }
        }
    }
}

#[test]
fn a_tumbling_body_stays_in_a_room_with_thin_walls_and_gains_no_energy() {
    let rng = &mut Pcg32::seed_from_u64(1);
    let mut world = World::new();
    let outline = [[-4.0, -4.0], [4.0, -4.0], [4.0, 4.0], [-4.0, 4.0], [-4.0, -4.0]];
    add(&mut world, [Body::new(Shape::polyline(outline).unwrap()).fixed().with_friction(0.3)]);
    let shapes = [Shape::rect([1.0, 0.1]), Shape::rect([0.3, 0.3]), Shape::capsule([0.0, 0.0], [0.6, 0.0], 0.05)];
    for (at, shape) in shapes.map(Result::unwrap).iter().cycle().take(36).enumerate() {
        let velocity = Vec2::from_angle(rng.random_range(0.0..6.3)) * 10f32.powf(rng.random_range(0.0..4.0));
        let body = Body::new(shape.clone()).with_velocity(velocity).with_spin(rng.random_range(-60.0..60.0));
        let body = body.with_restitution([0.0, 0.5, 1.0][at / 3 % 3]).with_friction((at % 2) as f32);
        add(&mut world, [body.rigid(1.0).swept().with_group(1)]);
    }
    let energy =
        |body: jostle::BodyRef| body.velocity().length_squared() + body.inertia().unwrap_or(0.0) * body.spin().powi(2);
    let before: Vec<_> = world.bodies().map(energy).collect();
    for step in 0..300 {
        let depth = deepest(&run(&mut world, 1));
        assert!(depth < 2.0 * 0.3 / 256.0, "step {step}: {depth}");
        for (body, most) in world.bodies().zip(&before) {
            assert!(body.position().abs().max_element() < 4.0 && energy(body) <= most * 1.001, "step {step}: {body:?}");
        }
    }
}

#[test]
fn a_swept_body_loses_no_distance_along_a_curve() {
    for pace in [5.0, 20.0, 60.0, 200.0] {
        let mut world = World::new();
        let track = (0..=251).map(|at| Vec2::from_angle((at % 251) as f32 / 251.0 * std::f32::consts::TAU) * 20.0);
        let ball = circle(0.0, -19.47, 0.5).with_velocity([pace, 0.0]).dynamic(1.0).swept();
        let [_, ball] = add(&mut world, [Body::new(Shape::polyline(track).unwrap()).fixed(), ball]);
        let [mut went, mut due] = [0.0; 2];
        for _ in 0..120 {
            let before = position(&world, ball);
            run(&mut world, 1);
            went += position(&world, ball).distance(before);
            due += velocity(&world, ball).length() * DT;
        }
        assert!((went / due - 1.0).abs() < 0.01 && due > pace, "{pace}: {went} of {due}");
    }
}

#[test]
fn a_long_slide_over_tiles_costs_in_proportion_to_them() {
    let [short, long] = [300, 3000].map(|tiles| {
        let mut world = falling(10.0);
        (-5..3100).for_each(|x| _ = add(&mut world, [rect(x as f32, -0.5, 1.0, 1.0).fixed()]));
        let [id] = add(&mut world, [rect(0.0, 0.91, 0.8, 1.8).dynamic(1.0).swept()]);
        run(&mut world, 30);
        world.set_velocity(id, [tiles as f32 / DT, 0.0]).unwrap();
        let work = measure(|| _ = run(&mut world, 1));
        assert!((position(&world, id).x - tiles as f32).abs() < 0.01, "{}", position(&world, id));
        work.parts_tested + work.boxes_compared + work.nodes_visited
    });
    // Halving the path adds a logarithm. Comparing every tile with every other would make it 100 times.
    assert!(long < 15 * short, "{short}, {long}");
}

#[test]
fn a_dynamic_body_whose_way_is_clear_is_cast_no_more_than_any_other() {
    let casts = |shape: &Shape, mass| {
        let mut world = World::new();
        // Its path crosses the box of each, and misses them all.
        let slat = |at: i32| Shape::segment([at as f32, 1.0 + at as f32], [at as f32 + 5.0, 6.0 + at as f32]).unwrap();
        (10..60).for_each(|at| _ = add(&mut world, [Body::new(slat(at)).fixed()]));
        let [id] = add(&mut world, [Body::new(shape.clone()).with_velocity([99.0, 99.0]).swept()]);
        world.set_mass(id, mass).unwrap();
        measure(|| assert_eq!(world.step(1.0).unwrap().hits().len(), 0)).parts_tested
    };
    for shape in [Shape::circle(0.1).unwrap(), Shape::point()] {
        let [plain, dynamic] = [None, Some(1.0)].map(|mass| casts(&shape, mass));
        assert!(plain >= 50 && dynamic <= plain, "{shape:?}: {plain}, {dynamic}");
    }
}

#[test]
fn a_step_is_refused_exactly_past_max_hits_and_changes_nothing() {
    let mut world = World::builder().max_hits(9899).build().unwrap();
    for at in 0..100 {
        let way = Vec2::from_angle(at as f32 / 100.0 * std::f32::consts::TAU);
        add(&mut world, [circle(0.0, 0.0, 0.1).at(way * 500.0).with_velocity(way * -1000.0 / DT).swept()]);
    }
    let before: Vec<_> = world.bodies().map(|body| body.to_body()).collect();
    assert!(matches!(world.step(DT), Err(Error::TooManyHits { max_hits: 9899, .. })));
    assert!(world.bodies().map(|body| body.to_body()).eq(before));
    world.set_max_hits(9900);
    assert_eq!(run(&mut world, 1).hits().len(), 9900);
}

#[test]
fn a_fast_wall_sweeps_a_sleeper_along_and_a_refused_step_lets_it_sleep() {
    for shape in [Shape::point(), Shape::circle(0.1).unwrap()] {
        let mut world = World::new();
        let [id, wall] = add(&mut world, [Body::new(shape).dynamic(1.0).swept(), rect(-3.0, 0.0, 0.0, 9.0)]);
        run(&mut world, 60);
        world.set_velocity(wall, [300.0, 0.0]).unwrap();
        world.set_max_hits(0);
        assert!(world.step(DT).is_err() && position(&world, id) == Vec2::ZERO);
        world.validate();
        world.set_max_hits(9);
        assert!(run(&mut world, 1).moved().eq([id, wall]));
        world.validate();
        run(&mut world, 5);
        assert!(position(&world, id).x > position(&world, wall).x && (velocity(&world, id).x - 300.0).abs() < 0.01);
    }
}

#[test]
fn a_swept_blade_and_the_body_that_it_stops_each_list_their_hit_once() {
    let mut struck = 0;
    for (spin, place) in [30.0, -60.0, 120.0].into_iter().flat_map(|spin| (0..144).map(move |place| (spin, place))) {
        let mut world = World::new();
        let block = rect((place % 12) as f32 - 5.5, (place / 12) as f32 - 5.5, 0.5, 0.5).dynamic(1.0);
        add(&mut world, [rect(0.0, 0.0, 20.0, 0.2).with_spin(spin).swept(), block.swept()]);
        let hits: Vec<_> = run(&mut world, 1).hits().map(|hit| (hit.fraction(), hit.point())).collect();
        assert!(hits.is_empty() || (hits.len() == 2 && hits[0] == hits[1]), "spin {spin}, place {place}: {hits:?}");
        struck += hits.len() / 2;
    }
    assert!(struck > 100, "{struck}");
}
