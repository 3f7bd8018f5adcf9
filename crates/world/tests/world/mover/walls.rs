//! Walls, ceilings, corners and tight places.

use jostle::{Body, Mover, Ray, Shape, Vec2, narrow};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{FIGURES, Figure, METRES, STAGES, Stage, each_case};

#[test]
fn a_tiled_wall_is_never_a_floor_or_a_ceiling() {
    each_case(|stage, figure| {
        let tiles = (0..24).map(|at| stage.tile(at % 2, at / 2)).collect();
        for wall in [tiles, vec![stage.polyline((0..=12).map(|y| [0.0, y as f32]))]] {
            for (push, speed, gap) in
                [(0.1, -0.043f32, 0.0), (0.004, -0.25, -0.002), (2.0, -0.9, 0.3), (0.1, 0.125, 0.0)]
            {
                let mut game = stage.game(Vec::clone(&wall), figure, [-0.4 - gap, 5.0 - 4.5 * speed.signum()]);
                game.mover = game.mover.with_step_height(0.3 * stage.tile);
                for _ in 0..((9.0 / speed.abs()) as usize).min(80) {
                    let (before, slide) = (game.feet(), game.go([push, speed]));
                    assert!(!slide.on_floor() && !slide.on_ceiling(), "{game}: {slide:?}");
                    assert!(slide.on_wall(), "{game}: {slide:?}");
                    assert!((game.feet().y - before.y - speed).abs() < 2.0 * game.ulp() + 1e-5, "{game}: {slide:?}");
                }
                assert!(!game.overlaps_anything(), "{game}");
            }
        }
    });
}

#[test]
fn a_ceiling_ends_a_jump_but_not_a_run() {
    each_case(|stage, figure| {
        let mut game = stage.game((0..9).map(|x| stage.tile(x, 2)), figure, [1.0, 0.0]);
        let slide = game.go([6.0, 3.0]);
        assert!(slide.on_ceiling() && !slide.on_wall() && !slide.on_floor(), "{game}");
        assert!((game.feet().x - 7.0).abs() < 0.01);
        assert_eq!(slide.slide_velocity(stage.vector([2.0, 1.0])), stage.vector([2.0, 0.0]));
    });
}

#[test]
fn from_above_everything_is_a_wall() {
    for figure in FIGURES {
        let mut game = METRES.game([METRES.polyline([[-9.0, 0.0], [9.0, 0.0], [0.0, 4.0]])], figure, [0.0, 1.0]);
        game.mover = Mover::top_down();
        let slide = game.go([2.0, -2.0]);
        assert!(slide.on_wall() && !slide.on_floor() && slide.floor_body().is_none() && game.feet().x == 2.0);
        assert_eq!(slide.slide_velocity([2.0, -2.0]), Vec2::new(2.0, 0.0));
        let cornered = game.go([20.0, -1.0]).position();
        for _ in 0..10 {
            let slide = game.go([1.0, -0.1]);
            assert_eq!((slide.position(), slide.slide_velocity([1.0, -0.1])), (cornered, Vec2::ZERO), "{game}");
        }
        assert_eq!(game.go([-1.0, 0.0]).position(), cornered - Vec2::X);
    }
}

#[test]
fn a_corridor_as_wide_as_the_body_can_be_walked() {
    each_case(|stage, figure| {
        let sides = (0..20).map(|at| (at as f32 / 2.0).floor()).zip([[-1.4, -0.4], [0.4, 1.4]].into_iter().cycle());
        let mut game = stage.game(sides.map(|(y, x)| stage.block(x, [y, y + 1.0])), figure, [0.0, 8.0]);
        for push in [0.0, 0.1, -0.1].into_iter().cycle().take(50) {
            let (before, slide) = (game.feet(), game.go([push, -0.13]));
            assert!(
                game.feet().distance(before - Vec2::Y * 0.13) < game.skin() && !slide.on_floor(),
                "{game}: {slide:?}"
            );
        }
    });
}

#[test]
fn a_crusher_pushes_nobody_through_a_wall() {
    each_case(|stage, figure| {
        let crusher = Body::new(stage.block([0.0, 2.0], [0.0, 4.0]).shape().clone()).at(stage.point([-3.0, 0.0]));
        let mut game = stage.game([crusher, stage.polyline([[0.0, -9.0], [0.0, 9.0]])], figure, [-1.0, 0.0]);
        for tick in 0..40 {
            game.world.set_position(game.ground[0], stage.point([-3.0 + tick as f32 * 0.07, 0.0])).unwrap();
            game.go([0.0, 0.0]);
            assert!(game.feet().x < -0.4 + game.skin(), "{game}");
        }
    });
}

#[test]
fn a_body_that_a_fixed_crusher_buries_does_not_escape_through_a_wall() {
    each_case(|stage, figure| {
        let (thin, thick) = (stage.polyline([[0.0, -9.0], [0.0, 9.0]]), stage.block([0.0, 1.0], [-9.0, 9.0]));
        let loose = Body::new(stage.shape(Figure::Box)).at(stage.point([-0.4, figure.half_height()]));
        for walls in [vec![thin.clone()], vec![thick], vec![thin, loose]] {
            let ground = [stage.block([-11.0, -2.0], [-9.0, 9.0])].into_iter().chain(walls);
            let mut game = stage.game(ground, figure, [-1.3, 0.0]);
            for tick in 0..28 {
                game.world.set_position(game.ground[0], stage.point([-6.5 + tick as f32 * 0.07, 0.0])).unwrap();
                game.go([0.0, 0.0]);
                assert!(game.feet().x < 0.0, "{game}");
            }
        }
    });
}

#[test]
fn a_buried_body_does_not_escape_through_the_corner_of_a_wall() {
    each_case(|stage, figure| {
        for spread in [2.0, 9.0] {
            let wall = stage.polyline([[-9.0, spread], [0.0, 0.0], [-9.0, -spread]]);
            let wedge = stage.polygon([-0.3, 0.0], [[-9.0, spread], [0.0, 0.0], [-9.0, -spread]]);
            let mut game = stage.game([wall, wedge], figure, [-0.5, -figure.half_height()]);
            game.go([0.0, 0.0]);
            assert!(game.feet().x < 0.0, "{game}");
        }
    });
}

/// A closed star of thin segments with sharp corners, and a jumble of solids and slivers in it.
fn cell(stage: Stage, rng: &mut Pcg32) -> Vec<Body> {
    let count = rng.random_range(5..24);
    let corner =
        |at: i32| Vec2::from_angle(at as f32 * std::f32::consts::TAU / count as f32) * rng.random_range(3.0..12.0);
    let mut corners: Vec<[f32; 2]> = (0..count).map(corner).map(Vec2::into).collect();
    corners.push(corners[0]);
    let mut bodies = vec![stage.polyline(corners)];
    for _ in 0..rng.random_range(0..25) {
        let at = Vec2::from_angle(rng.random_range(0.0..6.3)) * rng.random_range(3.5..8.0);
        let [a, b] = [(); 2].map(|()| rng.random_range(0.01..1.5) * stage.tile);
        let shape = match rng.random_range(0..5) {
            0 => Shape::circle(a),
            1 => Shape::rect([a, b]),
            2 => Shape::segment([-a, 0.0], [b, 0.0]),
            3 => Shape::capsule([-a, 0.0], [a, 0.0], b / 4.0),
            _ => Shape::polygon([[-a, 0.0], [a, 0.0], [a, b], [a / 2.0, b / 8.0]]),
        };
        let angle = if rng.random_bool(0.3) { 0.0 } else { rng.random_range(0.0..6.3) };
        bodies.push(Body::new(shape.unwrap()).at(stage.point(at.into())).with_angle(angle).fixed());
    }
    bodies
}

/// Wanders at random, and calls `check` after each move.
fn wander(stage: Stage, figure: Figure, seed: u64, mut check: impl FnMut(&super::Game, &jostle::Slide)) {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let mut game = stage.game(cell(stage, rng), figure, [0.0, -0.5]);
    let stepper = stage.mover().with_step_height(0.3 * stage.tile).with_snap(0.5 * stage.tile);
    game.mover = [Mover::top_down(), stage.mover(), stepper][seed as usize % 3];
    game.world.set_angle(game.player, if seed.is_multiple_of(2) { 0.0 } else { rng.random_range(0.0..6.3) }).unwrap();
    for _ in 0..25 {
        let length = [0.002, 0.05, 0.3, 0.3, 2.0, 30.0, 1e5][rng.random_range(0..7)];
        let by = Vec2::from_angle(rng.random_range(0.0..6.3)) * length;
        for _ in 0..rng.random_range(1..8) {
            let slide = game.go(by.into());
            check(&game, &slide);
        }
    }
}

#[test]
fn a_mover_never_ends_inside_or_beyond_a_wall() {
    for seed in 0..432 {
        let (stage, figure) = (STAGES[seed as usize / 3 % 6], FIGURES[seed as usize / 18 % 4]);
        wander(stage, figure, seed, |game, slide| {
            assert!(!game.overlaps_anything(), "seed {seed}: {game}: {slide:?}");
            // Every wall of a star can be seen from its middle.
            let (star, sight) =
                (game.world.body(game.ground[0]).unwrap(), Ray::between(stage.origin, slide.position()));
            assert!(narrow::cast_ray(star.shape(), star.pose(), sight.unwrap()).is_none(), "seed {seed}: {game}");
        });
    }
}

#[test]
fn a_scene_scaled_by_a_power_of_two_gives_exactly_scaled_moves() {
    for seed in 0..24 {
        let trace = |tile: f32| {
            let mut trace = Vec::new();
            wander(Stage { tile, ..METRES }, FIGURES[seed as usize / 6], seed, |_, slide| {
                let hits: Vec<_> =
                    slide.hits().iter().map(|hit| (hit.body(), hit.normal(), hit.point() / tile)).collect();
                trace.push((slide.position() / tile, slide.floor_normal(), hits));
            });
            trace
        };
        assert!(trace(1.0) == trace(1024.0) && trace(1.0) == trace(1.0 / 128.0), "seed {seed}");
    }
}

#[test]
fn a_top_down_mover_can_always_go_back_the_way_it_came() {
    for seed in 0..288 {
        let (rng, stage) = (&mut Pcg32::seed_from_u64(seed as u64), STAGES[seed % 4]);
        let mut game = stage.game(cell(stage, rng), FIGURES[seed / 4 % 4], [0.0, -0.5]);
        game.mover = Mover::top_down();
        let heading = Vec2::from_angle(rng.random_range(0.0..6.3)) * 0.2;
        let mut trail = vec![game.feet()];
        for _ in 0..80 {
            game.go(heading.into());
            trail.push(game.feet());
        }
        let end = game.feet();
        let earlier = *trail.iter().rfind(|earlier| earlier.distance(end) > 0.05).expect("it starts in the open");
        game.go((earlier - end).into());
        assert!(game.feet().distance(end) > 0.02, "seed {seed}: {game}");
    }
}

#[test]
fn a_fixed_crusher_that_reaches_a_wall_takes_nobody_through_it() {
    each_case(|stage, figure| {
        for (thickness, pace) in [0.1, 0.5, 2.0].into_iter().flat_map(|wall| [0.02, 0.2, 2.0].map(|pace| (wall, pace)))
        {
            let ground = [stage.block([-12.0, -2.0], [-50.0, 50.0]), stage.block([0.0, thickness], [-50.0, 50.0])];
            let mut game = stage.game(ground, figure, [-0.5, 0.0]);
            game.mover = Mover::top_down();
            // It stays shut for a few steps, when nothing but the mover's memory tells that it ever moved.
            for tick in 1..=(2.0 / pace) as i32 + 4 {
                let front = (pace * tick as f32 - 2.0).min(0.0);
                game.world.set_position(game.ground[0], stage.point([front - 5.0, 0.0])).unwrap();
                game.world.step(1.0).unwrap();
                let slide = game.go([0.0, 0.0]);
                assert!(game.feet().x < 0.0, "{thickness} at {pace}: {game}");
                assert!(slide.is_crushed() == (front > -0.8) || (front + 0.8).abs() < 0.03, "at {front}: {game}");
            }
        }
    });
}

#[test]
fn two_movers_that_start_in_one_place_part() {
    each_case(|stage, figure| {
        for (has_floor, apart) in [(false, 0.0), (true, 0.0), (true, 0.01), (true, 0.3)] {
            let mut game = stage.game(has_floor.then(|| stage.block([-30.0, 30.0], [-1.0, 0.0])), figure, [0.0, 0.01]);
            let twin = game.world.body(game.player).unwrap().to_body();
            let twin = game.world.insert(twin.at(stage.point([apart, 0.01 + figure.half_height()]))).unwrap();
            for id in [game.player, twin] {
                game.world.move_and_slide(id, stage.vector([0.0, -0.01]), &game.mover).unwrap();
            }
            assert_eq!(game.world.step(0.0).unwrap().contacts().len(), 0, "{has_floor}, {apart}: {game}");
        }
    });
}

#[test]
fn a_corner_of_any_angle_takes_the_velocity_that_it_stops() {
    for spread in [1.0, 4.0, 8.0, 30.0] {
        let corner = METRES.polyline([[-4.0, spread], [0.0, 0.0], [-4.0, -spread]]);
        let mut game = METRES.game([corner], Figure::Circle, [-3.0, -0.4]);
        game.mover = Mover::top_down();
        let slide = game.go([4.0, 0.0]);
        assert_eq!(slide.slide_velocity([10.0, 0.0]), Vec2::ZERO, "{spread}");
        // What leads out along one side is kept.
        let along = Vec2::new(-4.0, spread);
        assert!(slide.slide_velocity(along - along.perp()).distance(along) < 1e-4, "{spread}");
    }
}
