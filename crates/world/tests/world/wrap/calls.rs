//! What each call means in a world that wraps.

use jostle::draw::Mark;
use jostle::{Body, Pose, Ray, Shape, Vec2, World};

use super::{DT, PERIOD, add, cylinder, position, run, torus};
use crate::heap::allocations;
use crate::support::{circle, rect};

#[test]
fn every_way_to_place_a_body_brings_it_into_the_range() {
    let mut world = cylinder(0.0);
    let ids: Vec<_> = (0..130).map(|at| world.insert(circle(20.0 * at as f32, 70.0, 0.1)).unwrap()).collect();
    assert!(ids.iter().all(|&id| position(&world, id) == Vec2::new(0.0, 70.0)));
    for (given, brought) in [(20.0, 0.0), (-0.25, 19.75), (-1e-9, 0.0), (1e9, 0.0), (-61.0, 19.0), (0.1, 0.1)] {
        let ways: [&dyn Fn(&mut World); 4] = [
            &|world| ids.iter().for_each(|&id| world.set_position(id, [given, -70.0]).unwrap()),
            &|world| ids.iter().for_each(|&id| world.teleport(id, [given, -70.0]).unwrap()),
            &|world| world.set_positions(ids.iter().map(|&id| (id, [given, -70.0]))).unwrap(),
            &|world| world.set_positions_from(&ids, &[[given, -70.0]; 130]).unwrap(),
        ];
        for place in ways {
            let mut world = world.clone();
            world.step(0.0).unwrap();
            place(&mut world);
            assert!(world.bodies().all(|body| body.position() == Vec2::new(brought, -70.0)), "{given}");
        }
    }
    for bad in [f32::NAN, f32::INFINITY, 2e9] {
        let mut places = [[-1.0, 0.0]; 130];
        places[100][0] = bad;
        let before = world.checksum();
        assert!(world.set_positions_from(&ids, &places).is_err());
        assert!(world.set_positions(ids.iter().copied().zip(places)).is_err());
        assert_eq!(world.checksum(), before);
    }
}

#[test]
fn a_bad_range_or_a_body_longer_than_the_period_is_refused_by_name() {
    for (min, max, name) in [
        (f32::NAN, 1.0, "min is NaN"),
        (1.0, 1.0, "max is 1.0"),
        (0.0, 2e9, "max is 2000000000"),
        (0.0, 1e-20, "max is 1e-20"),
        (1e8, 1e8 + 8.0, "max is 1"),
    ] {
        let error = World::builder().wrap_y(min, max).build().unwrap_err().to_string();
        assert!(error.starts_with(&format!("wrap_y's {name}")), "{error}");
    }
    let mut world = cylinder(0.0);
    let [floor, _] = add(&mut world, [rect(3.0, 0.0, PERIOD, 1.0), rect(0.0, 0.0, 1.0, 1e4)]);
    let before = world.checksum();
    let too_long = Shape::rect([20.01, 1.0]).unwrap();
    let errors = [
        world.insert(Body::new(too_long.clone())).unwrap_err(),
        world.insert(rect(0.0, 0.0, 1.0, 30.0).with_angle(1.5)).unwrap_err(),
        world.set_shape(floor, too_long).unwrap_err(),
        world.set_wrap_x(Some((0.0, 19.0))).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.to_string().starts_with("shape's width is")), "{errors:?}");
    assert!(world.insert(Body::new(Shape::segment([400.0, 0.0], [401.0, 0.0]).unwrap())).is_err());
    assert_eq!((world.checksum(), world.wrap_x(), world.wrap_y()), (before, Some((0.0, PERIOD)), None));

    // Neither the rounding of a range's ends nor a later turn counts against a body.
    world.set_angle(floor, 0.02).unwrap();
    world.set_wrap_x(Some((0.0, PERIOD + 0.001))).unwrap();
    let mut world = World::builder().wrap_x(1000.7, 1000.7 + 1.6).build().unwrap();
    world.insert(rect(0.0, 0.0, 1.6, 1.0)).unwrap();
}

#[test]
fn crossing_an_edge_raises_no_event_and_no_hit() {
    let mut world = torus(PERIOD);
    let moving = |body: Body| body.with_velocity([7.0, 0.0]).swept();
    add(&mut world, [moving(circle(1.0, 9.0, 0.5)), moving(rect(1.7, 9.0, 1.0, 1.0))]);
    add(&mut world, [rect(4.0, 0.0, PERIOD, 1.0).fixed(), moving(rect(1.0, 0.9, 1.0, 1.0))]);
    assert_eq!(run(&mut world, 1), 2);
    for _ in 0..400 {
        assert_eq!((run(&mut world, 1), world.frame().hits().len()), (0, 0));
    }
}

#[test]
fn set_position_takes_the_shorter_way_and_a_velocity_its_own() {
    let mut world = cylinder(0.0);
    let wall = |x: f32| Body::new(Shape::segment([0.0, -1.0], [0.0, 1.0]).unwrap()).at([x, 0.0]).fixed();
    let [edge, middle, bullet] =
        add(&mut world, [wall(0.0), wall(10.0), Body::new(Shape::point()).at([19.0, 0.0]).swept()]);
    let hits = |world: &mut World, dt| {
        let frame = world.step(dt).unwrap();
        frame.hits().map(|hit| (hit.target(), hit.fraction(), hit.point().x)).collect::<Vec<_>>()
    };
    world.set_position(bullet, [3.0, 0.0]).unwrap();
    assert_eq!(hits(&mut world, 0.0), [(edge, 0.25, 0.0)]);

    // Exactly two laps, which end where they began.
    world.set_velocity(bullet, [40.0, 0.0]).unwrap();
    assert_eq!(hits(&mut world, 1.0), [(middle, 7.0 / 40.0, 10.0), (edge, 17.0 / 40.0, 0.0)]);
    assert_eq!(position(&world, bullet).x, 3.0);

    world.set_max_hits(1);
    assert!(world.step(1.0).is_err());
    assert_eq!(hits(&mut world, 0.0), []);
}

#[test]
fn a_step_that_ends_on_a_wall_and_one_that_crosses_the_edge_have_one_hit_between_them() {
    let shapes = [(Shape::point(), 0.0), (Shape::circle(0.1).unwrap(), 0.1), (Shape::rect([0.2, 0.2]).unwrap(), 0.1)];
    for (period, (shape, reach)) in
        [100.0, 640.0, 37.3].into_iter().flat_map(|it| shapes.clone().map(|shape| (it, shape)))
    {
        for (wall, stride, side) in
            (0..80).map(|at| ((at % 10) as f32 / 10.0, (1 + at / 10 % 4) as f32, [1.0, -1.0][at / 40]))
        {
            for mass in [None, Some(1.0)] {
                let mut world = World::builder().wrap_x(0.0, period).build().unwrap();
                let line = Body::new(Shape::segment([0.0, -1.0], [0.0, 1.0]).unwrap()).at([side * wall, 0.0]);
                let shot = Body::new(shape.clone()).at([side * (wall + reach + stride), 0.0]).swept();
                let [_, shot] = add(&mut world, [line.fixed(), shot.with_velocity([-side * 60.0 * stride, 0.0])]);
                world.set_mass(shot, mass).unwrap();
                let hits: usize = (0..4).map(|_| world.step(DT).unwrap().hits().len()).sum();
                let ahead = side * world.offset([side * wall, 0.0], position(&world, shot)).x;
                let context = (period, &shape, wall, stride, side, mass);
                assert!(hits == 1 && (ahead >= 0.0) == mass.is_some(), "{hits} hits, {ahead} ahead: {context:?}");
            }
        }
    }
}

#[test]
fn a_child_goes_round_as_often_as_its_parent() {
    let mut world = cylinder(0.0);
    let tip = circle(0.0, 0.0, 0.1).swept();
    let [parent, child, target] =
        add(&mut world, [circle(19.5, 0.0, 0.1).with_velocity([19.0, 0.0]), tip, circle(9.0, 2.0, 0.5)]);
    world.attach(child, parent, Pose::new([1.0, 2.0], 0.0)).unwrap();
    assert_eq!(position(&world, child), Vec2::new(0.5, 2.0));
    assert!(world.step(1.0).unwrap().hits().map(|hit| hit.target()).eq([target]));
}

#[test]
fn a_ray_and_a_swept_path_are_cut_at_16_periods() {
    for (height, is_met) in [(15.5, true), (16.5, false)] {
        let mut world = cylinder(0.0);
        add(&mut world, [rect(0.0, height + 0.5, PERIOD, 1.0).fixed()]);
        let hit = world.query().ray(Ray::new([0.0, 0.0], [PERIOD, 1.0]).unwrap());
        assert_eq!(hit.is_some(), is_met);
        assert!(hit.is_none_or(|hit| hit.point().abs_diff_eq(Vec2::new(10.0, height), 1e-3)), "{hit:?}");

        let fast = Body::new(Shape::point()).with_velocity([1001.0, 50.0]);
        let [swept, plain] = add(&mut world, [fast.clone().swept(), fast.with_layers(0, 0)]);
        assert_eq!(world.step(1.0).unwrap().hits().len(), usize::from(is_met));
        assert!((position(&world, swept).y - 16.0).abs() < 0.1);
        assert_eq!(position(&world, plain), Vec2::new(1.0, 50.0));
    }
    let mut world = torus(PERIOD);
    add(&mut world, [circle(5.0, 15.0, 1.0)]);
    assert_eq!(world.query().ray(Ray::new([1e9, -1e9], [1.0, 1.0]).unwrap()), None);
}

#[test]
fn a_new_range_takes_effect_at_once() {
    let mut world = World::new();
    let [_, far] = add(&mut world, [circle(0.2, 0.0, 0.5).fixed(), circle(59.8, 0.0, 0.5).swept()]);
    assert_eq!(run(&mut world, 300), 0);
    world.set_wrap_x(Some((0.0, PERIOD))).unwrap();
    assert!((position(&world, far).x - 19.8).abs() < 1e-5);
    assert_eq!((run(&mut world, 300), world.frame().contacts().len()), (1, 1));
    world.set_wrap_x(None).unwrap();
    assert_eq!((run(&mut world, 1), world.frame().contacts().len()), (1, 0));
}

#[test]
fn a_body_is_drawn_on_each_side_that_it_reaches() {
    let mut world = torus(PERIOD);
    let ids = add(&mut world, [circle(0.5, 19.5, 1.0), circle(9.0, 9.0, 1.0), rect(10.0, 5.0, PERIOD, 1.0)]);
    let mut drawn = Vec::new();
    world.draw(|mark| drawn.extend(if let Mark::Outline(body, _) = mark { Some(body.id()) } else { None }));
    assert_eq!(drawn, [0, 0, 0, 0, 1, 2].map(|at| ids[at]));
    assert_eq!(world.svg().to_string().matches("<circle").count(), 5);
}

#[test]
fn a_warm_step_of_a_world_that_wraps_allocates_nothing() {
    let mut world = torus(PERIOD);
    for at in 0..400 {
        let body = circle((at % 20) as f32, (at / 20) as f32, 0.6).with_layers(1, 1).with_velocity([6.0, 6.0]);
        world.insert(if at % 9 == 0 { body.swept().with_velocity([66.0, 6.0]) } else { body }).unwrap();
    }
    for y in [3.0, 9.0] {
        let ball = |x: f32| circle(x, y, 0.3).rigid(1.0).with_restitution(1.0).with_layers(2, 2).swept();
        add(&mut world, [ball(1.0).with_velocity([-90.0, 0.0]), ball(11.0)]);
    }
    run(&mut world, 400);
    assert_eq!(allocations(|| (0..200).for_each(|_| _ = world.step(DT).unwrap())), 0);
}
