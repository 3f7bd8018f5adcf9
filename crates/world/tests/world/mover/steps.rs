//! Stairs.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{FIGURES, Figure, METRES, STAGES, each_case};

#[test]
fn stairs_are_climbed_and_descended_at_any_speed() {
    each_case(|stage, figure| {
        for (rise, tread) in [(0.15, 0.3), (0.3, 0.3), (0.3, 0.5), (0.5, 1.0)] {
            for (speed, fall) in [(0.02f32, 0.003), (0.11, 0.003), (0.35, 0.0), (0.7, 0.003), (1.3, 0.2), (3.1, 0.0)] {
                let stairs =
                    (0..4).map(|at| at as f32).map(|at| stage.block([at * tread, 9.0], [at * rise, (at + 1.0) * rise]));
                let mut game = stage.game(stairs.chain([stage.block([-9.0, 9.0], [-1.0, 0.0])]), figure, [-1.0, 0.0]);
                game.mover = game.mover.with_step_height(rise * stage.tile);
                for (speed, goal, height) in [(speed, 4.0, 4.0 * rise), (-speed, -1.0, 0.0)] {
                    // Half the level pace, at the least.
                    let mut moves = 0..(2.0 * 5.0 / speed.abs()) as usize;
                    while (goal - game.feet().x) * speed > 0.0 {
                        let slide = game.go([speed, -fall]);
                        let context = || format!("{rise} by {tread} at {speed}: {game}: {slide:?}");
                        assert!(moves.next().is_some() && !game.overlaps_anything(), "{}", context());
                        assert!(slide.on_floor() && !slide.on_wall(), "{}", context());
                    }
                    assert!(game.stands_at(height), "{game}");
                }
            }
        }
    });
}

#[test]
fn uneven_stairs_are_descended_on_foot() {
    for seed in 0..960 {
        let rng = &mut Pcg32::seed_from_u64(seed as u64);
        let stage = STAGES[seed % 6];
        let step_height = rng.random_range(0.1..0.5);
        let mut corner = [0.0, 0.0];
        let mut stairs = Vec::new();
        for _ in 0..8 {
            stairs.push(stage.block([-9.0, corner[0]], [-9.0, corner[1]]));
            corner[0] += step_height * rng.random_range(1.0..3.0);
            corner[1] -= step_height * rng.random_range(0.3..1.0);
        }
        stairs.push(stage.block([-9.0, 30.0], [-9.0, corner[1]]));
        let mut game = stage.game(stairs, FIGURES[seed / 6 % 4], [-1.0, 0.05]);
        game.mover = game.mover.with_step_height(step_height * stage.tile);
        assert!(game.go([0.0, -0.1]).on_floor());
        let speed = 0.05 * rng.random_range(0.0f32..7.0).exp2();
        let fall = [0.0, 0.003, 0.2][rng.random_range(0..3)];
        while game.feet().x < corner[0] + 0.5 {
            let before = game.feet();
            let slide = game.go([speed, -fall]);
            assert!(slide.on_floor() && game.feet().x > before.x, "seed {seed} at {speed}: {game}: {slide:?}");
            assert!(!game.overlaps_anything(), "seed {seed}: {game}");
        }
        assert!(game.stands_at(corner[1]), "seed {seed}: {game}");
    }
}

#[test]
fn a_fast_body_that_follows_stairs_still_leaves_ledges_and_slopes() {
    each_case(|stage, figure| {
        let (top, bottom) = (stage.block([-9.0, 0.0], [-2.0, 0.0]), stage.block([-9.0, 9.0], [-2.0, -1.2]));
        let stairs = |count: u8| {
            (1..=count).map(f32::from).map(move |at| stage.block([0.0, 0.5 * at], [-2.0, -0.3 * at])).collect()
        };
        let slope = vec![stage.polygon([0.0, 0.0], [[0.0, 0.0], [0.0, -1.2], [2.0, -1.2]])];
        let stepper = stage.mover().with_step_height(0.3 * stage.tile);
        // Each way down is 1.2 deep.
        let ways_down = [
            ("stairs", stairs(3), stepper, true),
            ("stairs, with no step height", stairs(3), stage.mover(), false),
            ("stairs, with a chosen snap", stairs(3), stepper.with_snap(0.5 * stage.tile), false),
            ("a step and then a ledge", stairs(1), stepper, false),
            ("a ledge", vec![], stepper, false),
            ("a slope", slope, stepper, false),
        ];
        for (name, way_down, mover, is_followed) in ways_down {
            let mut game = stage.game([top.clone(), bottom.clone()].into_iter().chain(way_down), figure, [-1.0, 0.05]);
            game.mover = mover;
            assert!(game.go([0.0, -0.1]).on_floor());
            let slide = game.go([4.0, 0.0]);
            assert_eq!(slide.on_floor(), is_followed, "{name}: {game}");
            assert!(game.stands_at(if is_followed { -1.2 } else { 0.0 }), "{name}: {game}");
            assert!((game.feet().x - 3.0).abs() < game.skin(), "{name}: {game}");
        }
    });
}

#[test]
fn a_step_that_is_too_high_or_has_no_headroom_is_a_wall() {
    each_case(|stage, figure| {
        let (floor, head) = (stage.block([-9.0, 9.0], [-1.0, 0.0]), 2.0 * figure.half_height());
        let too_high = vec![floor.clone(), stage.block([0.0, 9.0], [0.0, 0.45])];
        let too_low = vec![floor, stage.block([0.0, 9.0], [0.0, 0.3]), stage.block([-9.0, 9.0], [head + 0.1, 9.0])];
        for ground in [too_high, too_low] {
            let mut game = stage.game(ground, figure, [-1.0, 0.0]);
            game.mover = game.mover.with_step_height(0.35 * stage.tile);
            let slide = (0..40).map(|_| game.go([0.05, -0.003])).last().unwrap();
            assert!(slide.on_floor() && game.feet().x < -0.2 && !game.overlaps_anything(), "{game}: {slide:?}");
            assert!(slide.on_wall(), "{game}: {slide:?}");
        }
    });
}

#[test]
fn no_step_is_taken_in_the_air_or_by_default() {
    let ground = [METRES.block([-9.0, 9.0], [-1.0, 0.0]), METRES.block([0.0, 9.0], [0.0, 0.2])];
    let mut game = METRES.game(ground.clone(), Figure::Box, [-1.0, 0.0]);
    assert!(game.go([2.0, -0.01]).on_wall() && game.stands_at(0.0));
    let mut game = METRES.game(ground, Figure::Box, [-1.0, 0.1]);
    game.mover = game.mover.with_step_height(0.3);
    assert!(game.go([2.0, -0.01]).on_wall() && game.feet().x < 0.0);
}
