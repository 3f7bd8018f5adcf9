//! Being pushed by solids that move, with `with_carry`.

use jostle::{Body, Mover, Shape, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::riders::{DRIVES, DT, Drive};
use super::{FIGURES, Figure, Game, METRES, Stage, each_case};
use crate::support::{circle, rect};

/// Returns a rider with its feet at the origin, and a thin wall at `x` as the first of the ground.
fn before_a_wall(stage: Stage, figure: Figure, x: f32, ground: impl IntoIterator<Item = Body>) -> Game {
    let wall = Shape::segment(stage.vector([0.0, -40.0]), stage.vector([0.0, 40.0])).unwrap();
    let wall = Body::new(wall).at(stage.point([x, 0.0]));
    let mut game = stage.game([wall].into_iter().chain(ground), figure, [0.0, 0.0]);
    game.mover = game.mover.with_carry(true);
    game
}

fn wall_x(game: &Game) -> f32 {
    (game.world.body(game.ground[0]).unwrap().position().x - game.stage.origin.x) / game.stage.tile
}

#[test]
fn a_thin_wall_at_any_speed_pushes_a_mover_and_never_passes_it() {
    each_case(|stage, figure| {
        let paces = [0.001, 0.3, 0.9, 7.0, 300.0, 1e5].into_iter();
        for (pace, drive) in paces.flat_map(|pace| DRIVES.map(|drive| (pace, drive))) {
            for has_floor in [false, true] {
                let floor = has_floor.then(|| stage.polyline([[-9.0, -0.01], [8.0 * pace + 9.0, -0.01]]));
                let start = -0.402 - 0.6 * pace;
                let mut game = before_a_wall(stage, figure, start, floor);
                // Only a rider looks back on more than one step.
                if matches!(drive, Drive::HandAndDetect | Drive::Halves) {
                    game.go([0.0, 0.0]);
                }
                for tick in 1..=6 {
                    drive.apply(&mut game.world, game.ground[0], stage.point([start + pace * tick as f32, 0.0]), 0.0);
                    let slide = game.go([[0.0, -0.5][tick % 2], -0.01]);
                    let gap = game.feet().x - 0.4 - wall_x(&game);
                    let context = || format!("{pace} by {drive:?}, gap {gap}: {game}: {slide:?}");
                    assert!(gap > -game.ulp() && gap < 3.0 * game.skin(), "{}", context());
                    assert!(!slide.is_crushed() && (slide.on_wall() || pace < 0.1), "{}", context());
                    assert!(!has_floor || game.feet().y > -0.01 - game.ulp(), "{}", context());
                }
            }
        }
    });
}

#[test]
fn a_wall_pushes_a_mover_over_a_hill_and_crushes_it_at_the_end() {
    for (figure, pace) in FIGURES.into_iter().flat_map(|figure| [0.13, 1.7, 11.0, 99.0].map(|pace| (figure, pace))) {
        let hill = [[-9.0, 0.0], [3.0, 0.0], [8.0, 4.0], [12.0, 4.0], [15.0, 1.0], [30.0, 1.0], [30.0, 40.0]];
        let mut game = before_a_wall(METRES, figure, -1.0, [METRES.polyline(hill)]);
        while wall_x(&game) < 29.3 {
            let goal = Vec2::X * (wall_x(&game) + pace);
            Drive::Velocity.apply(&mut game.world, game.ground[0], goal, 0.0);
            let slide = game.go([0.0, -0.1]);
            assert_eq!(slide.is_crushed(), wall_x(&game) > 29.2, "{pace}: {game}: {slide:?}");
            assert!(
                game.feet().x > if slide.is_crushed() { 28.7 } else { wall_x(&game) + 0.4 } && game.feet().x < 29.6,
                "{pace}: {game}"
            );
            assert!((0.0..4.5).contains(&game.feet().y), "{pace}: {game}");
        }
    }
}

#[test]
fn a_door_that_swings_at_any_speed_sweeps_a_mover_before_it() {
    for (figure, turn) in FIGURES.into_iter().flat_map(|figure| [0.02, 0.5, 2.0, -3.0].map(|turn| (figure, turn))) {
        for drive in [Drive::Velocity, Drive::HandThenStep, Drive::StepThenHand] {
            let door = Body::new(Shape::segment([0.0, 0.0], [400.0, 0.0]).unwrap());
            let mut game = METRES.game([door], figure, [3.0, f32::signum(turn) - figure.half_height()]);
            game.mover = Mover::top_down().with_carry(true);
            for tick in 1..=(3.0 / turn.abs()) as i32 {
                let angle = turn * tick as f32;
                drive.apply(&mut game.world, game.ground[0], Vec2::ZERO, angle);
                let slide = game.go([0.0, 0.0]);
                let ahead = Vec2::from_angle(angle).angle_to(slide.position()) * turn.signum();
                assert!((0.0..0.35).contains(&ahead) && !game.overlaps_anything(), "{turn} by {drive:?}: {game}");
                assert!(!slide.is_crushed(), "{turn} by {drive:?}: {game}");
            }
        }
    }
}

#[test]
fn a_graze_moves_a_body_aside_and_does_not_fling_it() {
    let mut game =
        METRES.game([circle(-500.0, 0.0, 0.5).with_velocity([1000.0 / DT, 0.0])], Figure::Circle, [0.0, 0.2]);
    game.mover = Mover::top_down().with_carry(true);
    game.world.step(DT).unwrap();
    let moved = game.go([0.0, 0.0]).translation();
    assert!(moved.y > 0.3 && moved.length() < 1.0, "{moved}");
}

#[test]
fn only_what_blocks_pushes() {
    type Change = fn(&mut Game);
    let changes: [(Change, bool); 9] = [
        (|_| {}, true),
        (|game| game.world.set_one_way(game.ground[0], Some(Vec2::X)).unwrap(), true),
        (|game| game.world.set_one_way(game.ground[0], Some(-Vec2::X)).unwrap(), false),
        (|game| game.world.set_sensor(game.ground[0], true).unwrap(), false),
        (|game| game.world.set_mass(game.ground[0], Some(1.0)).unwrap(), false),
        (|game| game.world.set_enabled(game.ground[0], false).unwrap(), false),
        (|game| game.world.set_pair_ignored(game.ground[0], game.player, true).unwrap(), false),
        (|game| game.mover = game.mover.with_mask(2), false),
        (|game| game.mover = game.mover.with_carry(false), false),
    ];
    for (number, (change, pushes)) in changes.into_iter().enumerate() {
        let mut game = before_a_wall(METRES, Figure::Box, -5.0, []);
        game.world.set_shape(game.ground[0], Shape::rect([0.1, 9.0]).unwrap()).unwrap();
        change(&mut game);
        game.go([0.0, 0.0]);
        Drive::HandThenStep.apply(&mut game.world, game.ground[0], Vec2::X * 5.0, 0.0);
        assert_eq!(game.go([0.0, 0.0]).position().x > 5.0, pushes, "change {number}");
    }
}

#[test]
fn a_wall_that_has_gone_by_does_not_push_what_comes_after() {
    for drive in DRIVES {
        // It walks into the wall's path, and moves again before anything else does.
        let mut game = before_a_wall(METRES, Figure::Box, 2.0, []);
        game.go([0.0, 0.0]);
        drive.apply(&mut game.world, game.ground[0], Vec2::X * 20.0, 0.0);
        game.world.set_velocity(game.ground[0], Vec2::ZERO).unwrap();
        assert_eq!([game.go([9.0, 0.0]), game.go([0.0, 0.0])].map(|slide| slide.position().x), [9.0; 2], "{drive:?}");
        game.world.step(DT).unwrap();
        assert_eq!(game.go([0.0, 0.0]).position().x, 9.0, "{drive:?}");

        let mut game = before_a_wall(METRES, Figure::Box, -9.0, []);
        game.go([0.0, 0.0]);
        drive.apply(&mut game.world, game.ground[0], Vec2::X * 20.0, 0.0);
        game.world.teleport(game.player, [1.0, 0.0]).unwrap();
        assert_eq!(game.go([0.0, 0.0]).position().x, 1.0, "{drive:?}");
    }
    let mut game = before_a_wall(METRES, Figure::Box, -9.0, []);
    Drive::Velocity.apply(&mut game.world, game.ground[0], Vec2::X * 20.0, 0.0);
    game.player = game.world.insert(rect(3.0, 0.0, 1.0, 1.0)).unwrap();
    assert_eq!(game.go([0.0, 0.0]).position().x, 3.0);
}

#[test]
fn a_wall_pushes_a_row_of_riders_and_crates() {
    let mut game = before_a_wall(METRES, Figure::Box, -1.0, [rect(2.0, 0.4, 0.8, 0.8).dynamic(1.0)]);
    game.world.set_velocity(game.ground[0], [3.0, 0.0]).unwrap();
    let other = game.world.insert(rect(1.0, 0.4, 0.8, 0.8)).unwrap();
    for _ in 0..200 {
        game.world.step(DT).unwrap();
        let slides = [game.go([0.0, 0.0]), game.world.move_and_slide(other, [0.0, 0.0], &game.mover).unwrap()];
        assert!(slides.iter().all(|slide| !slide.is_crushed()), "{game}");
        assert!(game.feet().x > wall_x(&game) + 0.4 && slides[1].position().x > game.feet().x + 0.7, "{game}");
    }
}

#[test]
fn snapshots_and_files_remember_what_is_to_push() {
    for (drive, has_moved) in DRIVES.into_iter().flat_map(|drive| [(drive, false), (drive, true)]) {
        let mut game = before_a_wall(METRES, Figure::Box, -5.0, []);
        if has_moved || matches!(drive, Drive::HandAndDetect | Drive::Halves) {
            game.go([0.0, 0.0]);
        }
        drive.apply(&mut game.world, game.ground[0], Vec2::X * 9.0, 0.1);
        let expected = game.world.test_move(game.player, [0.0, 0.0], &game.mover).unwrap();
        game.world = game.world.clone();
        #[cfg(feature = "serde")]
        {
            game.world = serde_json::from_str(&serde_json::to_string(&game.world).unwrap()).unwrap();
        }
        assert!(game.go([0.0, 0.0]) == expected && game.feet().x > 9.0, "{drive:?}: {game}");
    }
}

#[test]
fn among_solids_that_move_a_rider_is_clear_or_crushed_and_never_leaves_the_room() {
    let mut crushed = 0;
    for seed in 0..200 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let room = METRES.polyline([[-6.0, -6.0], [6.0, -6.0], [6.0, 6.0], [-6.0, 6.0], [-6.0, -6.0]]);
        let mut game = METRES.game([room], FIGURES[seed as usize % 4], [0.0, 0.0]);
        game.mover = if seed % 3 == 0 { Mover::top_down() } else { game.mover }.with_carry(true);
        for _ in 0..3 {
            let [a, b] = [(); 2].map(|()| rng.random_range(0.05..4.0));
            let shapes = [Shape::rect([a, b]), Shape::circle(a / 2.0), Shape::segment([-a, 0.0], [b, 0.0])];
            let body =
                Body::new(shapes[rng.random_range(0..3)].clone().unwrap()).with_spin(rng.random_range(-9.0..9.0));
            game.ground.push(game.world.insert(body.at(Vec2::from_angle(rng.random_range(0.0..6.3)) * 5.5)).unwrap());
        }
        for _ in 0..60 {
            for &id in &game.ground[1..] {
                let goal = Vec2::new(rng.random_range(-6.0..6.0), rng.random_range(-6.0..6.0));
                let way = goal - game.world.body(id).unwrap().position();
                game.world.set_velocity(id, way * [1.0, 5.0, 60.0][seed as usize / 4 % 3]).unwrap();
            }
            game.world.step(DT).unwrap();
            let slide = game.go([rng.random_range(-0.2..0.2), -0.1]);
            let contacts = game.world.step(0.0).unwrap();
            let depth = contacts.contacts_of(game.player).map(|contact| contact.depth()).fold(0.0, f32::max);
            assert!(slide.position().abs().max_element() < 5.61, "seed {seed}: {game}");
            assert!(slide.is_crushed() || depth < 2.0 * game.skin(), "seed {seed}, {depth} deep: {game}");
            crushed += usize::from(slide.is_crushed());
        }
    }
    assert!((1..1200).contains(&crushed), "{crushed} of 12,000 moves");
}

#[test]
fn a_wall_pushes_a_long_row_of_riders_in_any_order_of_moves() {
    for (figure, order) in
        FIGURES.into_iter().flat_map(|figure| [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]].map(|order| (figure, order)))
    {
        let mut game = before_a_wall(METRES, figure, -1.0, []);
        game.mover = Mover::top_down().with_carry(true);
        let first = game.world.body(game.player).unwrap().to_body();
        let mut row = vec![game.player];
        row.extend([1.0, 2.0, 3.0].map(|x| game.world.insert(first.clone().at([x, first.position().y])).unwrap()));
        for tick in 0..320 {
            game.world.set_velocity(game.ground[0], [if tick < 300 { 1.0 } else { 0.0 }, 0.0]).unwrap();
            game.world.step(DT).unwrap();
            for nth in order {
                assert!(!game.world.move_and_slide(row[nth], [0.0, 0.0], &game.mover).unwrap().is_crushed());
            }
        }
        let places = Vec::from_iter(row.iter().map(|&id| game.world.body(id).unwrap().position()));
        // Hexagons meet tip to tip, and so slip past each other.
        let is_next = |way: Vec2| {
            if figure == Figure::Hexagon { way.length() > 0.79 } else { way.distance(Vec2::X * 0.8) < 0.01 }
        };
        assert!(places[0].x > wall_x(&game) + 0.4, "{figure:?}, {order:?}: {places:?}");
        assert!(places.windows(2).all(|pair| is_next(pair[1] - pair[0])), "{figure:?}, {order:?}: {places:?}");
    }
}

#[test]
fn a_pushed_body_goes_up_a_step_and_is_crushed_by_what_is_higher() {
    for (height, pace) in [0.02, 0.25, 0.5].into_iter().flat_map(|height| [0.017, 0.3, 5.0].map(|pace| (height, pace)))
    {
        let ground = [METRES.block([-9.0, 99.0], [-1.0, -0.01]), METRES.block([2.0, 99.0], [-0.01, height])];
        let mut game = before_a_wall(METRES, Figure::Box, -1.0, ground);
        game.mover = game.mover.with_step_height(0.3);
        let mut was_crushed = false;
        while wall_x(&game) < 4.0 {
            let goal = Vec2::X * (wall_x(&game) + pace);
            Drive::Velocity.apply(&mut game.world, game.ground[0], goal, 0.0);
            was_crushed |= game.go([0.0, -0.05]).is_crushed();
        }
        assert_eq!(was_crushed, height > 0.3, "{height}, {pace}: {game}");
        assert!(was_crushed || (game.feet().x > 4.4 && game.stands_at(height)), "{height}, {pace}: {game}");
    }
}
