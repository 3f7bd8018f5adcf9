//! Sweeps, held against a loop over all pairs.

use std::collections::{BTreeMap, BTreeSet};

use jostle::internal::measure;
use jostle::narrow::internal::cast_shape_exactly;
use jostle::{Body, BodyId, Frame, Pose, Shape, SweptHit, Vec2, World, narrow};
use rand::RngExt;

use crate::any::Any;
use crate::heap::{allocations, live_bytes};
use crate::support::{assert_linear, circle, counts, rect, worlds};

fn point(x: f32, y: f32) -> Body {
    Body::new(Shape::point()).at([x, y])
}

fn wall(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Body {
    Body::new(Shape::segment(a, b).unwrap()).fixed()
}

fn fractions(frame: &Frame) -> Vec<(BodyId, BodyId, f32)> {
    frame.hits().map(|hit| (hit.body(), hit.target(), hit.fraction())).collect()
}

/// Holds a frame against a cast of each swept body at each other body. `arrived` are the pairs that lie where they hit.
fn check_hits(world: &World, starts: &BTreeMap<BodyId, Pose>, arrived: &mut BTreeSet<[BodyId; 2]>) -> usize {
    let frame = world.frame();
    let listed: BTreeMap<_, _> = frame.hits().map(|hit| ((hit.body(), hit.target()), hit)).collect();
    assert_eq!(listed.len(), frame.hits().len());
    assert!(frame.hits().is_sorted_by_key(|hit| (hit.body(), hit.fraction(), hit.target())));
    let mut firsts: Vec<_> = frame.hits().collect();
    firsts.dedup_by_key(|hit| hit.body());
    assert!(frame.first_hits().eq(firsts));

    let mut seen = 0;
    for body in world.bodies().filter(|body| body.is_swept()) {
        for target in world.bodies().filter(|target| target.id() != body.id() && counts(world, &body, target)) {
            let found = listed.get(&(body.id(), target.id()));
            seen += usize::from(found.is_some());
            if target.is_swept() {
                let mirrored = listed.get(&(target.id(), body.id()));
                let turned = |hit: &SweptHit, sign: f32| (hit.fraction(), hit.point(), sign * hit.normal());
                assert_eq!(found.map(|hit| turned(hit, 1.0)), mirrored.map(|hit| turned(hit, -1.0)));
                let rank = |body: &jostle::BodyRef| (narrow::internal::has_area(body.shape()), body.id());
                if rank(&target) < rank(&body) {
                    continue;
                }
            }
            let (shape, other, ends) = (body.shape(), target.shape(), [body.pose(), target.pose()]);
            let began = [starts[&body.id()], starts[&target.id()]];
            let from = [0, 1].map(|at| Pose::new(began[at].position(), ends[at].angle()));
            let moves = [0, 1].map(|at| ends[at].position().as_dvec2() - from[at].position().as_dvec2());
            let relative = moves[0] - moves[1];
            if narrow::overlaps(shape, began[0], other, began[1]) {
                assert_eq!(found, None);
                continue;
            }
            let was_listed = arrived.contains(&[body.id(), target.id()]);
            if relative.length() == 0.0 {
                let turned_in = narrow::contact(shape, from[0], other, from[1]).filter(|_| !was_listed);
                let expected = turned_in.map(|contact| (0.0, contact.point(), -contact.normal()));
                assert_eq!(found.map(|hit| (hit.fraction(), hit.point(), hit.normal())), expected);
                continue;
            }
            let Some(cast) = cast_shape_exactly(shape, from[0], relative.to_array(), other, from[1]) else {
                // Only rounding can leave a body that missed in or on the target.
                let gap = narrow::separation(shape, ends[0], other, ends[1]).unwrap().distance();
                assert!(found.map_or(gap >= 0.0, |hit| hit.fraction() == 1.0 && gap <= 0.0), "{found:?} {gap}");
                continue;
            };
            if cast.distance() == 0.0 && was_listed {
                assert_eq!(found, None);
                continue;
            }
            let hit = found.unwrap_or_else(|| panic!("{body:?} missed {target:?}"));
            assert_eq!((hit.fraction(), hit.normal()), (cast.distance() / relative.length() as f32, cast.normal()));
            assert_eq!(hit.point(), (cast.point().as_dvec2() + moves[1] * f64::from(hit.fraction())).as_vec2());
            assert_eq!(hit.tags(), [body.tag(), target.tag()]);
        }
    }
    assert_eq!(seen, listed.len());
    arrived.retain(|ids| {
        let [Some(a), Some(b)] = ids.map(|id| world.body(id)) else { return false };
        let moves = [a, b].map(|body| body.position().as_dvec2() - starts[&body.id()].position().as_dvec2());
        let gap = narrow::separation(a.shape(), a.pose(), b.shape(), b.pose()).unwrap().distance();
        let rounding = 1e-6 * a.position().abs().max(b.position().abs()).max_element();
        moves[0] == moves[1]
            && [a, b].iter().all(|body| body.angle() == starts[&body.id()].angle())
            && (0.0..=rounding).contains(&gap)
    });
    arrived.extend(frame.hits().filter(|hit| hit.fraction() > 0.9991).map(|hit| [hit.body(), hit.target()]));
    seen
}

#[test]
fn hits_match_a_loop_over_all_pairs() {
    let mut total = 0;
    for seed in 0..30 {
        let any = &mut Any::new(seed, 20.0);
        let (mut world, mut starts) = (worlds()[seed as usize / 2 % 2].clone(), BTreeMap::new());
        let mut arrived = BTreeSet::new();
        let (count, few_swept) = ([5, 60, 250][seed as usize / 10], seed % 4 == 3);
        for _ in 0..12 {
            while world.len() < count {
                let velocity = if any.one_in(3) { any.vector(4.0) } else { Vec2::ZERO };
                let spin = if any.one_in(4) { any.angle() } else { 0.0 };
                let id = world.insert(any.body().with_velocity(velocity).with_spin(spin)).unwrap();
                if few_swept && !any.one_in(10) {
                    world.set_swept(id, false).unwrap();
                }
                starts.insert(id, world.body(id).unwrap().pose());
            }
            let calm = [1, 1, 10][any.below(3)];
            for (id, position) in world.bodies().map(|body| (body.id(), body.position())).collect::<Vec<_>>() {
                match any.below(16 * calm) {
                    0 => _ = world.remove(id),
                    1 => {
                        world.teleport(id, any.point()).unwrap();
                        starts.insert(id, world.body(id).unwrap().pose());
                    }
                    2..5 => world.set_position(id, any.point()).unwrap(),
                    5..10 => world.set_position(id, position + any.vector(0.6)).unwrap(),
                    10 => world.set_angle(id, any.angle()).unwrap(),
                    _ => {}
                }
            }
            if any.one_in(4) {
                world = world.clone();
            }
            let mut refused = world.clone();
            let frame = world.step(0.25).unwrap();
            total += check_hits(&world, &starts, &mut arrived);
            starts = world.bodies().map(|body| (body.id(), body.pose())).collect();

            refused.set_max_pairs(0);
            if refused.step(0.5).is_err() {
                refused.set_max_pairs(usize::MAX);
                assert!(refused.step(0.25).unwrap().hits().eq(frame.hits()));
            }
        }
    }
    assert!(total > 5000, "{total}");
}

#[test]
fn a_fast_sensor_reports_what_it_passed_once_and_begins_no_contact() {
    for mut world in worlds() {
        let bullet = world.insert(circle(0.0, 0.0, 0.1).sensor().swept().with_tag(1)).unwrap();
        let target = world.insert(rect(5.0, 0.0, 0.2, 2.0).with_tag(2)).unwrap();
        world.set_position(bullet, [10.0, 0.0]).unwrap();
        let frame = world.step(0.0).unwrap();
        let [hit] = frame.hits().collect::<Vec<_>>()[..] else { panic!("{frame:?}") };
        assert_eq!((hit.body(), hit.target(), hit.tags(), hit.normal()), (bullet, target, [1, 2], Vec2::NEG_X));
        assert!((hit.fraction() - 0.48).abs() < 1e-6 && hit.point().abs_diff_eq(Vec2::new(4.9, 0.0), 1e-6));
        assert_eq!(frame.began().count(), 0);
        assert_eq!(world.step(0.0).unwrap().hits().len(), 0);
        world.teleport(bullet, [0.0, 0.0]).unwrap();
        assert_eq!(world.step(0.0).unwrap().hits().len(), 0);
    }
}

#[test]
fn paths_that_cross_meet_only_if_both_bodies_are_there_at_once() {
    for (start, expected) in [(-50.0, 2), (-80.0, 0)] {
        let mut world = World::new();
        world.insert(circle(-50.0, 0.0, 0.1).with_velocity([100.0, 0.0]).swept()).unwrap();
        world.insert(circle(0.0, start, 0.1).with_velocity([0.0, 100.0]).swept()).unwrap();
        assert_eq!(world.step(1.0).unwrap().hits().len(), expected);
    }
}

#[test]
fn a_wall_that_passes_over_a_resting_swept_body_is_hit() {
    let mut world = World::new();
    let (dot, blade) =
        (world.insert(point(3.0, 0.0).swept()).unwrap(), world.insert(wall([0., -1.], [0., 1.])).unwrap());
    (0..20).for_each(|_| _ = world.step(1.0).unwrap());
    world.set_position(blade, [4.0, 0.0]).unwrap();
    let frame = world.step(1.0).unwrap();
    assert_eq!(fractions(&frame), [(dot, blade, 0.75)]);
    assert_eq!(frame.hits().map(|hit| (hit.point(), hit.normal())).next(), Some((Vec2::new(3.0, 0.0), Vec2::X)));
}

#[test]
fn a_path_that_ends_exactly_on_a_surface_hits_it_in_one_step_of_the_two() {
    let square = Body::new(Shape::rect([1.0, 1.0]).unwrap()).at([-0.5, 0.0]);
    for bullet in [point(0.0, 0.0), circle(-0.5, 0.0, 0.5), square, wall([0.0, -0.5], [0.0, 0.5])] {
        for target in
            [wall([4.0, -1.0], [4.0, 1.0]), rect(4.0, 0.0, 0.0, 2.0), rect(5.0, 0.0, 2.0, 2.0), circle(5., 0., 1.)]
        {
            let mut world = World::new();
            let id = world.insert(bullet.clone().with_velocity([4.0, 0.0]).swept()).unwrap();
            world.set_fixed(id, false).unwrap();
            world.insert(target.clone()).unwrap();
            let hits: usize = (0..3).map(|_| world.step(1.0).unwrap().hits().len()).sum();
            assert_eq!(hits, 1, "{bullet:?} {target:?}");
        }
    }
}

#[test]
fn no_bullet_passes_a_wall_of_no_thickness_even_if_a_step_ends_within_rounding_of_it() {
    for seed in 0..40 {
        let any = &mut Any::new(2 * seed + 1, 1.0);
        let (angle, half) = (any.rng.random_range(-3.0..3.0) * (seed % 4) as f32, [10.0, 1e3, 1e8][seed as usize % 3]);
        let shapes = [
            Shape::segment([0.0, -half], [0.0, half]),
            Shape::rect([0.0, 2.0 * half]),
            Shape::polyline([[0.0, -half], [0.0, 0.0], [0.0, half]]),
        ];
        let (mut world, pose) =
            (World::new(), Pose::new(if seed % 2 == 0 { Vec2::ZERO } else { any.vector(1.0) }, angle));
        let shape = shapes[seed as usize / 3 % 3].clone().unwrap();
        world.insert(Body::new(shape).at(pose.position()).with_angle(angle).fixed()).unwrap();
        let mut paths = Vec::new();
        for at in 0..500 {
            let radius = [0.0, 0.0, 1e-6, 0.1, 1.0][at % 5];
            let height = if at % 7 == 0 { 0.0 } else { any.rng.random_range(-4.0..4.0) };
            let reach = 2.0_f32.powf(any.rng.random_range(-8.0..17.0));
            let mut touch = pose.transform_point([-radius, height]);
            touch.x = [touch.x, touch.x.next_up(), touch.x.next_down()][any.below(3)];
            let side = |x: f32, y: f32| pose.transform_point([x * (radius + reach), height + y]);
            let slant = any.rng.random_range(-4.0..4.0);
            let bullet = circle(0.0, 0.0, radius).at(side(-1.0, slant)).with_layers(2, 1).swept();
            paths.push((world.insert(bullet).unwrap(), [touch, side(1.0, -slant)]));
        }
        let mut hit = std::collections::BTreeSet::new();
        for leg in 0..2 {
            paths.iter().for_each(|(id, stops)| world.set_position(*id, stops[leg]).unwrap());
            hit.extend(world.step(0.0).unwrap().hits().map(|hit| hit.body()));
        }
        assert_eq!(hit.len(), paths.len(), "seed {seed}");
    }
}

#[test]
fn a_body_cannot_turn_its_way_through_a_wall() {
    let mut world = World::new();
    let blade = rect(0.0, 0.0, 0.1, 4.0).with_velocity([10.0, 0.0]).with_spin(1.5).swept();
    let (blade, thin) = (world.insert(blade).unwrap(), world.insert(wall([1.0, -9.0], [1.0, 9.0])).unwrap());
    assert_eq!(fractions(&world.step(1.0).unwrap()), [(blade, thin, 0.0)]);
}

#[test]
fn a_turn_in_place_that_ends_in_an_overlap_is_a_hit_whichever_body_turns() {
    // With enough resting bodies, targets come from the query trees and not from a scan.
    for (blade_is_swept, bystanders) in [(true, 0), (true, 100), (false, 0), (false, 100)] {
        let mut world = World::new();
        let blade = world.insert(rect(0.0, 0.0, 4.0, 0.2).with_angle(std::f32::consts::FRAC_PI_2)).unwrap();
        let thin = world.insert(wall([1.5, -9.0], [1.5, 9.0])).unwrap();
        let (body, target) = if blade_is_swept { (blade, thin) } else { (thin, blade) };
        world.set_swept(body, true).unwrap();
        (0..bystanders).for_each(|at| _ = world.insert(circle(at as f32, 50.0, 0.1).fixed()).unwrap());
        (0..300).for_each(|_| assert_eq!(world.step(1.0).unwrap().hits().len(), 0));
        world.set_angle(blade, 0.0).unwrap();
        assert_eq!(fractions(&world.step(1.0).unwrap()), [(body, target, 0.0)]);
        world.set_angle(blade, 0.1).unwrap();
        assert_eq!(fractions(&world.step(1.0).unwrap()), []);
        world.set_position(blade, [10.0, 0.0]).unwrap();
        assert_eq!(fractions(&world.step(1.0).unwrap()), []);
    }
}

#[test]
fn a_point_that_pauses_on_a_surface_hits_it_only_on_arriving() {
    let mut world = World::new();
    let dot = world.insert(point(0.0, 0.0).with_velocity([4.0, 0.0]).swept()).unwrap();
    let block = world.insert(rect(5.0, 0.0, 2.0, 2.0).fixed()).unwrap();
    let hits = [1.0, 0.0, 1.0].map(|dt| fractions(&world.step(dt).unwrap()));
    assert_eq!(hits, [vec![(dot, block, 1.0)], vec![], vec![]]);
}

#[test]
fn frames_after_a_burst_of_hits_do_not_each_take_room_for_it() {
    let mut world = World::new();
    (0..200).for_each(|at| _ = world.insert(wall([1.0 + at as f32, -1.0], [1.0 + at as f32, 200.0])).unwrap());
    (0..200).for_each(|at| _ = world.insert(point(0.0, at as f32).with_velocity([300.0, 0.0]).swept()).unwrap());
    let burst = world.step(1.0).unwrap();
    assert_eq!(burst.hits().len(), 40_000);
    let before = live_bytes();
    let kept: Vec<_> = (0..20).map(|_| world.step(1.0).unwrap()).collect();
    let taken = live_bytes() - before;
    assert!(taken < (burst.hits().len() * size_of::<SweptHit>()) as isize, "{taken} bytes in {} frames", kept.len());
}

#[test]
fn bullets_that_ignore_each_other_hit_only_their_target() {
    for bullet in [point(0.0, 0.0).with_layers(2, 1), point(0.0, 0.0).with_group(7)] {
        let mut world = World::new();
        let target = world.insert(rect(5.0, 0.0, 1.0, 100.0).fixed()).unwrap();
        for at in 0..20_000 {
            world.insert(bullet.clone().with_velocity([10.0, at as f32 * 1e-3]).swept()).unwrap();
        }
        assert_linear(measure(|| _ = world.step(1.0).unwrap()), world.len());
        let frame = world.frame();
        assert_eq!(frame.hits().len(), 20_000);
        assert!(frame.hits().all(|hit| hit.target() == target));
    }
}

#[test]
fn bullets_pass_a_crowd_of_mixed_layers_and_hit_the_one_body_in_it_that_counts() {
    let mut world = World::new();
    for _ in 0..20_000 {
        world.insert(circle(5.0, 0.0, 1.0).with_layers(2, 8)).unwrap();
        world.insert(circle(5.0, 0.0, 1.0).with_layers(4, 1)).unwrap();
        world.insert(point(0.0, 0.0).with_layers(1, 2).with_velocity([10.0, 0.0]).swept()).unwrap();
    }
    let target = world.insert(circle(5.0, 0.0, 1.0).with_layers(2, 1)).unwrap();
    assert_linear(measure(|| _ = world.step(1.0).unwrap()), world.len());
    let frame = world.frame();
    assert_eq!(frame.hits().len(), 20_000);
    assert!(frame.hits().all(|hit| hit.target() == target));
}

#[test]
fn a_warm_step_with_swept_bodies_allocates_nothing() {
    let (mut world, any) = (World::new(), &mut Any::new(3, 30.0));
    let bullet = |any: &mut Any| circle(0.0, 0.0, 0.1).at(any.point()).with_velocity(any.vector(3.0)).swept();
    let targets: Vec<_> = (0..1000).map(|_| world.insert(rect(0.0, 0.0, 1.0, 1.0).at(any.point())).unwrap()).collect();
    let mut bullets: Vec<_> = (0..300).map(|_| world.insert(bullet(any)).unwrap()).collect();
    let mut run = |steps| {
        for step in 0..steps {
            for id in bullets.iter_mut().skip(step % 10).step_by(10) {
                world.remove(*id).unwrap();
                *id = world.insert(bullet(any)).unwrap();
            }
            targets.iter().skip(step % 7).step_by(7).for_each(|&id| world.set_position(id, any.point()).unwrap());
            assert!(world.step(1.0).unwrap().hits().len() > 0);
        }
    };
    assert!(allocations(|| run(40)) > 0);
    assert_eq!(allocations(|| run(200)), 0);
}
